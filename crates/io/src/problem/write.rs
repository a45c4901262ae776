//! Writing cases as a judge requires them: single spaces, and a line feed after each line.
//!
//! The length of a legal case follows from its size, so its room is made in one step and then filled.
//! Numbers are written as whole 8-byte words, of which only the first bytes count. Each one runs past its
//! end, and the next one writes over that.

use crate::{Problem, Size};

/// The numbers below this fit in one [`word`].
pub(crate) const ONE_WORD: u32 = 1_000_000;

/// The bytes past its end that writing a number may touch.
const SLACK: usize = 8;

/// An `|` with this turns six digit values into their characters, and adds a space after them.
const TO_TEXT: u64 = u64::from_le_bytes(*b"000000 \0");

/// The three digits of each number below 1,000, the first in the lowest byte.
static TRIPLES: [u32; 1000] = {
    let (mut triples, mut value) = ([0; 1000], 0);
    while value < 1000 {
        triples[value as usize] = (value / 100) | (value / 10 % 10) << 8 | (value % 10) << 16;
        value += 1;
    }
    triples
};

impl Problem {
    /// Appends what stands before the first of `cases` cases.
    pub fn write_start(self, cases: u64, out: &mut Vec<u8>) {
        if self.counts_cases() {
            out.extend_from_slice(itoa::Buffer::new().format(cases).as_bytes());
            out.push(b'\n');
        }
    }

    /// Appends what stands after the last case.
    pub fn write_end(self, out: &mut Vec<u8>) {
        if !self.counts_cases() {
            out.extend_from_slice(b"0 0\n");
        }
    }

    /// The bytes of a legal case that is spaced as a judge requires, with its header.
    #[inline]
    pub fn case_bytes(self, size: Size) -> u64 {
        // Each side has one digit more than its logarithm, and a gap.
        u64::from(size.rows().ilog10() + size.cols().ilog10() + 4) + self.board_bytes(size)
    }
}

/// Appends the header of a case, and has `fill` write its board into the room after it.
#[inline(always)]
pub(crate) fn write_case(
    problem: Problem,
    size: Size,
    out: &mut Vec<u8>,
    fill: impl FnOnce(&mut [u8]),
) {
    let start = out.len();
    let end = start + problem.case_bytes(size) as usize;
    out.resize(end + SLACK, 0);
    let after_rows = put_number(size.rows(), out, start);
    let board = put_number(size.cols(), out, after_rows);
    out[board - 1] = b'\n';
    fill(&mut out[board..]);
    out.truncate(end);
}

/// Writes `value` and a space at `text[at]`, and returns the offset after them.
#[inline(always)]
pub(crate) fn put_number(value: u32, text: &mut [u8], at: usize) -> usize {
    if value < ONE_WORD {
        return put_word(word(value), text, at);
    }
    // The last six digits go over the space after the first ones.
    let at = put_word(word(value / ONE_WORD), text, at) - 1;
    text[at..at + 8].copy_from_slice(&(six_digits(value % ONE_WORD) | TO_TEXT).to_le_bytes());
    at + 7
}

/// The six digits of `value`, one to a byte, the first in the lowest.
#[inline(always)]
fn six_digits(value: u32) -> u64 {
    u64::from(TRIPLES[value as usize / 1000]) | u64::from(TRIPLES[value as usize % 1000]) << 24
}

/// The text of `value` and a space, with their length in the highest byte.
///
/// The lengths of shuffled tiles cannot be predicted, so leading zeros are dropped by a shift and not by a
/// branch.
#[inline(always)]
pub(crate) fn word(value: u32) -> u64 {
    let digits = six_digits(value);
    // The bit in the sixth byte keeps one digit of the number 0.
    let zeros = (digits | 1 << 40).trailing_zeros() / 8;
    (digits | TO_TEXT) >> (8 * zeros) | u64::from(7 - zeros) << 56
}

/// Writes a [`word`] at `text[at]`, and returns the offset after its space.
#[inline(always)]
pub(crate) fn put_word(word: u64, text: &mut [u8], at: usize) -> usize {
    text[at..at + 8].copy_from_slice(&word.to_le_bytes());
    at + (word >> 56) as usize
}
