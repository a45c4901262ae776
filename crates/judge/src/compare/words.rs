//! Comparing an output with an answer file word by word, for any problem.
//!
//! Both files are streams, and either may be gigabytes long or one endless word, so words are compared in
//! pieces of bounded length. Most outputs equal their answers to the byte. So before each word, whatever
//! the two files have in common is passed in one step, up to the last white space in it.

use std::{
    fmt,
    io::{self, Read},
};

use casemill_io::Problem;

use super::{
    MAX_WORD_BYTES, Mismatch, MismatchKind, Strictness,
    dos_end::WithoutDosEnd,
    tokens::{Tokens, is_space},
    verdict::printable,
};
use crate::problem;

/// Words are compared in pieces of this length. A word that fills one is never read as a number.
const PIECE_BYTES: usize = 4096;

/// How an output is compared with an answer file. By default any white space separates words, letter case
/// does not count, and numbers are words like any other. A leading BOM and a final Ctrl-Z are always skipped.
///
/// ```
/// use casemill_judge::WordComparison;
///
/// let mut comparison = WordComparison::default();
/// comparison.absolute_tolerance = Some(0.01);
/// let difference = comparison.compare("3.141\r\n2.5".as_bytes(), "3.14 2.72\n".as_bytes())?;
/// assert_eq!(difference.expect("2.5 is too far off").to_string(), "line 2: expected `2.72`, found `2.5`");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WordComparison {
    /// Which differences count, besides different words.
    pub strictness: Strictness,
    /// A number is right if it is at most this far from the answer's.
    pub absolute_tolerance: Option<f64>,
    /// A number is right too if it is off by at most this fraction of the answer's.
    pub relative_tolerance: Option<f64>,
}

/// The first place where an output departs from an answer file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The line of the output, from 1.
    pub line: u64,
    /// The column of the output, from 1, where the word starts.
    pub column: u64,
    /// The line of the answer file, from 1.
    pub answer_line: u64,
    /// The answer's word, with control characters spelled out; `None` at its end. Of a long word, this is
    /// the part around the difference.
    pub expected: Option<String>,
    /// The output's word, in the same form.
    pub found: Option<String>,
}

impl WordComparison {
    /// The first difference between `output` and `answer`, or `None` if the output is right.
    pub fn compare(&self, output: impl Read, answer: impl Read) -> io::Result<Option<Difference>> {
        let mut output = Tokens::new(WithoutDosEnd::new(output));
        let mut answer = Tokens::new(WithoutDosEnd::new(answer));
        loop {
            pass_common_text(&mut output, &mut answer)?;
            if !self.strictness.spacing {
                output.skip_space()?;
                answer.skip_space()?;
            }
            if output.peek(1)?.is_empty() && answer.peek(1)?.is_empty() {
                return Ok(None);
            }
            if let Some(difference) = self.compare_word(&mut output, &mut answer)? {
                return Ok(Some(difference));
            }
        }
    }

    /// Takes one word from each file. Where spacing counts, a byte of white space is a word of its own.
    fn compare_word(
        &self,
        output: &mut Tokens<impl Read>,
        answer: &mut Tokens<impl Read>,
    ) -> io::Result<Option<Difference>> {
        let (line, column) = output.place();
        let (answer_line, _) = answer.place();
        let mut is_start = true;
        loop {
            let found = piece_of_word(output.peek(PIECE_BYTES)?, is_start);
            let expected = piece_of_word(answer.peek(PIECE_BYTES)?, is_start);
            let ends_word = found.len() < PIECE_BYTES && expected.len() < PIECE_BYTES;
            let matches = self.strictness.words_match(found, expected)
                || (is_start && ends_word && self.is_close(found, expected));
            if !matches {
                let [found, expected] = self.shown([found, expected], is_start);
                return Ok(Some(Difference { line, column, answer_line, expected, found }));
            }
            let lengths = (found.len(), expected.len());
            output.take(lengths.0);
            answer.take(lengths.1);
            if ends_word {
                return Ok(None);
            }
            is_start = false;
        }
    }

    /// Whether both words are numbers, and `found` is within a tolerance of `expected`.
    fn is_close(&self, found: &[u8], expected: &[u8]) -> bool {
        let (Some(value), Some(right)) = (number(found), number(expected)) else { return false };
        let relative = self.relative_tolerance.map(|fraction| fraction * right.abs());
        let mut tolerances = self.absolute_tolerance.into_iter().chain(relative);
        if let Some(distance) = distance_of_integers(found, expected) {
            // Only the tolerance has been rounded: 0.29 times 100 comes out just under 29.
            return tolerances.any(|tolerance| distance <= tolerance * (1.0 + 2.0 * f64::EPSILON));
        }
        // Reading the numbers has rounded them. Without this, 0.101 would not be within 0.001 of 0.1.
        let rounding = f64::EPSILON * value.abs().max(right.abs());
        tolerances.any(|tolerance| (value - right).abs() <= tolerance + rounding)
    }

    /// Two pieces that differ, as a message shows them. `is_start` tells whether they start their words.
    fn shown(&self, [a, b]: [&[u8]; 2], is_start: bool) -> [Option<String>; 2] {
        let is_same = |(a, b): &(&u8, &u8)| self.strictness.words_match(&[**a], &[**b]);
        let common = a.iter().zip(b).take_while(is_same).count();
        // A long word is shown from a little before the difference.
        let from = if common < MAX_WORD_BYTES { 0 } else { common - MAX_WORD_BYTES / 2 };
        let ellipsis = if is_start && from == 0 { "" } else { "…" };
        [a, b].map(|piece| {
            let is_end_of_file = is_start && piece.is_empty();
            (!is_end_of_file).then(|| format!("{ellipsis}{}", printable(&piece[from..])))
        })
    }
}

/// Takes the buffered text that both files start with, up to its last white space. The cut must fall
/// between words, because `0.5` and `0.49` may be the same number.
fn pass_common_text(
    output: &mut Tokens<impl Read>,
    answer: &mut Tokens<impl Read>,
) -> io::Result<()> {
    const BLOCK: usize = 32;
    let (a, b) = (output.peek(1)?, answer.peek(1)?);
    let blocks = a.as_chunks::<BLOCK>().0.iter().zip(b.as_chunks::<BLOCK>().0);
    let common = blocks.take_while(|(a, b)| a == b).count() * BLOCK;
    if let Some(last_space) = a[..common].iter().rposition(|&byte| is_space(byte)) {
        output.take(last_space + 1);
        answer.take(last_space + 1);
    }
    Ok(())
}

/// The start of `text` up to the end of its word, or [`PIECE_BYTES`] of it. If a word is due, as
/// `is_start` says, and white space stands there, it is one byte of that.
fn piece_of_word(text: &[u8], is_start: bool) -> &[u8] {
    let length = text.iter().take(PIECE_BYTES).take_while(|&&byte| !is_space(byte)).count();
    &text[..length.max(is_start.into()).min(text.len())]
}

/// The value of a decimal number. `inf` and `nan` are mere words.
fn number(word: &[u8]) -> Option<f64> {
    str::from_utf8(word).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

/// How far apart two numbers are, if both are plain integers. They are subtracted digit by digit, so a small
/// distance is exact however long they are.
fn distance_of_integers(a: &[u8], b: &[u8]) -> Option<f64> {
    let (a, b) = (signed_digits(a)?, signed_digits(b)?);
    let digit = |digits: &[i8], place: usize| digits.get(place).copied().unwrap_or(0);
    let places = (0..a.len().max(b.len())).rev();
    let differences = places.map(|place| f64::from(digit(&a, place) - digit(&b, place)));
    Some(differences.fold(0.0, |sum, difference| 10.0 * sum + difference).abs())
}

/// The digits of an integer from its last to its first, each with the integer's sign.
fn signed_digits(word: &[u8]) -> Option<Vec<i8>> {
    let (sign, digits) = match word {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let value = |digit: &u8| digit.is_ascii_digit().then(|| sign * (digit - b'0').cast_signed());
    digits.iter().rev().map(value).collect()
}

impl Difference {
    /// The same place as [`Comparison`](super::Comparison) reports it. The answer file must be as casemill
    /// writes it for `problem`.
    #[doc(hidden)]
    pub fn to_mismatch(&self, problem: Problem) -> Mismatch {
        let answer = problem::any_answer(problem);
        let is_answer = |word: &Option<String>| {
            let word = word.as_deref().unwrap_or_default().as_bytes();
            problem::is_possible_answer(word, answer, Strictness::default())
        };
        let is_wrong = is_answer(&self.expected) && is_answer(&self.found);
        let case = self.answer_line.div_ceil(problem::lines_per_case(answer));
        Mismatch {
            kind: if is_wrong { MismatchKind::Wrong } else { MismatchKind::Malformed },
            case: self.expected.is_some().then_some(case),
            line: self.line,
            column: self.column,
            expected: self.expected.clone(),
            found: self.found.clone(),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [expected, found] = [&self.expected, &self.found].map(|word| {
            word.as_ref().map_or("the end of the output".into(), |word| format!("`{word}`"))
        });
        write!(f, "line {}: expected {expected}, found {found}", self.line)
    }
}
