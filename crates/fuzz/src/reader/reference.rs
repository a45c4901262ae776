//! The manual's rules for reading, written as plainly as they can be.

use casemill_io::Answer;

use crate::problems::{Framing, ProblemSpec};

const MAX_CELLS: u64 = 1_000_000_000;

/// The Ctrl-Z with which DOS ended a file is looked for in this many bytes at the end.
const TAIL_BYTES: usize = 1024;

pub(super) struct Outcome {
    /// The answers of the cases before the first fault.
    pub(super) answers: Vec<Answer>,
    pub(super) has_fault: bool,
}

pub(super) fn solve(spec: &ProblemSpec, text: &[u8]) -> Outcome {
    let mut answers = Vec::new();
    let has_fault = read_cases(spec, text, &mut answers).is_none();
    Outcome { answers, has_fault }
}

/// Adds each case's answer to `answers`, and returns `None` at the first fault. In `words.next()??`, the
/// first `?` fails at the end of the file, and the second at a word that is no number.
fn read_cases(spec: &ProblemSpec, text: &[u8], answers: &mut Vec<Answer>) -> Option<()> {
    let mut words = words(text).into_iter().peekable();
    // An empty file is a fault under either framing.
    words.peek()?;
    let cases = match spec.framing {
        Framing::LeadingCount => words.next()??,
        Framing::ClosingZeros => u64::MAX,
    };
    let ends_with_zeros = spec.framing == Framing::ClosingZeros;
    for _ in 0..cases {
        // The reader forgives a missing `0 0`.
        if ends_with_zeros && words.peek().is_none() {
            break;
        }
        let (rows, cols) = (words.next()??, words.next()??);
        if ends_with_zeros && (rows, cols) == (0, 0) {
            break;
        }
        let count = rows.checked_mul(cols).filter(|count| (1..=MAX_CELLS).contains(count))?;
        let cells: Vec<u64> = (0..count).map(|_| words.next()?).collect::<Option<_>>()?;
        answers.push((spec.answer)(rows as usize, cols as usize, &cells)?);
    }
    Some(())
}

/// Each word's value, if it is a number.
fn words(bytes: &[u8]) -> Vec<Option<u64>> {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        // Bytes that are not UTF-8 count as Latin-1: a no-break space, a letter, or some other sign.
        text.extend(chunk.invalid().iter().map(|byte| match byte {
            0xA0 => ' ',
            0xC0.. => 'x',
            _ => '?',
        }));
    }
    let blank =
        text.bytes().rev().take(TAIL_BYTES).take_while(|byte| b"\x1A \t\n\x0C\r".contains(byte));
    text.truncate(text.len() - blank.count());

    let is_gap = |c: char| c.is_whitespace() || c == ',' || c == ';';
    let mut rest = text.strip_prefix('\u{FEFF}').unwrap_or(&text).trim_start_matches(is_gap);
    // Titles and comments before the first number are skipped, a line at a time.
    while rest.starts_with(|c: char| c.is_alphabetic() || c == '#') {
        rest = rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_start_matches(is_gap);
    }
    let value = |word: &str| {
        word.bytes().all(|byte| byte.is_ascii_digit()).then(|| word.parse().unwrap_or(u64::MAX))
    };
    rest.split(is_gap).filter(|word| !word.is_empty()).map(value).collect()
}
