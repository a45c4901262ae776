//! Finding and renumbering *labels*: the `Case #3` or `Case 3` with which a line of output begins.
//!
//! A program numbers the cases of every part from 1. Only labels that count 1, 2, 3 are taken for those
//! numbers, since other lines may look the same by chance.

use std::{ops::Range, path::Path};

use crate::{Error, PIECE_BYTES, lines::Lines};

const WORDS: [&[u8]; 3] = [b"Case", b"case", b"CASE"];

/// What may stand between the word and the number.
const GAPS: [&[u8]; 3] = [b" #", b" ", b"#"];

/// The labels in the output for one part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Labels {
    /// How many count 1, 2, 3 in order.
    pub(crate) in_order: u64,
    /// How many others have a number that a case of the part has too.
    pub(crate) stray: u64,
}

impl Labels {
    /// Those in the `output` for a part with this many `cases`.
    pub(crate) fn count(output: &Path, cases: u64) -> Result<Self, Error> {
        let mut labels = Self::default();
        for_each_line(output, |_, label| {
            match label.filter(|label| label.number <= cases) {
                Some(label) if label.number == labels.in_order + 1 => labels.in_order += 1,
                Some(_) => labels.stray += 1,
                None => {}
            }
            Ok(())
        })?;
        Ok(labels)
    }
}

/// Gives `emit` the `output` for a part with this many `cases`, with `shift` added to each label that is in
/// order.
pub(crate) fn renumber(
    output: &Path,
    cases: u64,
    shift: u64,
    mut emit: impl FnMut(&[u8]) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut text = Vec::new();
    let mut numbers = (1..=cases).peekable();
    for_each_line(output, |line, label| {
        match label.filter(|label| numbers.next_if_eq(&label.number).is_some()) {
            Some(Label { number, digits }) => {
                text.extend_from_slice(&line[..digits.start]);
                text.extend_from_slice(itoa::Buffer::new().format(number + shift).as_bytes());
                text.extend_from_slice(&line[digits.end..]);
            }
            None => text.extend_from_slice(line),
        }
        if text.len() >= PIECE_BYTES {
            emit(&text)?;
            text.clear();
        }
        Ok(())
    })?;
    emit(&text)
}

#[derive(Debug, PartialEq, Eq)]
struct Label {
    number: u64,
    /// Where the number stands in its line.
    digits: Range<usize>,
}

impl Label {
    fn at_start_of(line: &[u8]) -> Option<Self> {
        let rest = WORDS.iter().find_map(|word| line.strip_prefix(*word))?;
        let rest = GAPS.iter().find_map(|gap| rest.strip_prefix(*gap))?;
        let length = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        // A number with leading zeros would lose them, so it is no label.
        let digits = str::from_utf8(&rest[..length]).ok().filter(|text| !text.starts_with('0'))?;
        let start = line.len() - rest.len();
        Some(Self { number: digits.parse().ok()?, digits: start..start + length })
    }
}

/// Visits each line of the file at `path` with its label. A long line comes in several pieces.
fn for_each_line(
    path: &Path,
    mut visit: impl FnMut(&[u8], Option<Label>) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut lines = Lines::open(path)?;
    let mut starts_line = true;
    while let line @ [.., last] = lines.next_piece()? {
        visit(line, if starts_line { Label::at_start_of(line) } else { None })?;
        starts_line = *last == b'\n';
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_a_word_and_a_number_at_the_start() {
        let label =
            |line: &str| Label::at_start_of(line.as_bytes()).map(|it| (it.number, it.digits));
        assert_eq!(label("Case #12: 7\n"), Some((12, 6..8)));
        assert_eq!(label("case 3"), Some((3, 5..6)));
        assert_eq!(label("CASE#1\r\n"), Some((1, 5..6)));
        for line in [" Case 1", "Cases 1", "Case #", "Case 01", "Case 99999999999999999999"] {
            assert_eq!(label(line), None, "{line}");
        }
    }
}
