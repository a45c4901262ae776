//! Writing cases in the judge's form: single spaces, and a line feed after each line.

use casemill_knight::Board;

use crate::{Problem, Size};

/// The three digits of each number below 1,000, the first in the lowest byte.
static TRIPLES: [u32; 1000] = {
    let (mut triples, mut value) = ([0; 1000], 0);
    while value < 1000 {
        triples[value as usize] = (value / 100) | (value / 10 % 10) << 8 | (value % 10) << 16;
        value += 1;
    }
    triples
};

/// The numbers that [`word`] takes are below this.
const SHORT: u32 = 1_000_000;

/// The bytes past its end that writing a number may touch.
const SLACK: usize = 8;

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

    /// The bytes of a legal case in the judge's form, with its header.
    #[inline]
    pub fn case_bytes(self, size: Size) -> u64 {
        u64::from(size.rows().ilog10() + size.cols().ilog10() + 4) + self.board_bytes(size)
    }
}

/// Appends the case of a puzzle whose `tiles` are in reading order.
///
/// # Panics
/// It may, unless `tiles` holds each of 0 … cells − 1 once.
#[inline]
pub fn write_puzzle(size: Size, tiles: &[u32], out: &mut Vec<u8>) {
    write_case(Problem::Puzzle, size, out, |text| match size.cells() {
        ..=10 => put_rows(size, tiles, text, put_digits),
        cells if cells <= SHORT.into() => put_rows(size, tiles, text, put_shorts),
        _ => put_rows(size, tiles, text, |row, text, at| {
            row.iter().fold(at, |at, &tile| put(tile, text, at))
        }),
    });
}

/// Appends the case of a knight's board.
#[inline]
pub fn write_knight(board: &Board, out: &mut Vec<u8>) {
    let size = Size::new(board.rows().into(), board.cols().into()).expect("a board has cells");
    write_case(Problem::Knight, size, out, |text| {
        let line = 2 * size.cols() as usize;
        text.as_chunks_mut().0.fill(*b"0 ");
        (1..=size.rows() as usize).for_each(|row| text[row * line - 1] = b'\n');
        for (nth, piece) in board.pieces().iter().enumerate() {
            text[piece.row as usize * line + 2 * piece.col as usize] =
                if nth == 0 { b'3' } else { b'1' };
        }
    });
}

/// A legal case's length is known in advance, so `fill` gets the room for its board at once.
#[inline(always)]
fn write_case(problem: Problem, size: Size, out: &mut Vec<u8>, fill: impl FnOnce(&mut [u8])) {
    let (start, end) = (out.len(), out.len() + problem.case_bytes(size) as usize);
    out.resize(end + SLACK, 0);
    let gap = put(size.rows(), out, start);
    let board = put(size.cols(), out, gap);
    out[board - 1] = b'\n';
    fill(&mut out[board..]);
    out.truncate(end);
}

#[inline(always)]
fn put_rows(
    size: Size,
    tiles: &[u32],
    text: &mut [u8],
    put_row: impl Fn(&[u32], &mut [u8], usize) -> usize,
) {
    let mut at = 0;
    for row in tiles.chunks(size.cols() as usize) {
        at = put_row(row, text, at);
        text[at - 1] = b'\n';
    }
}

/// Writes `value` and a space at `text[at]`, and returns the offset after them.
#[inline(always)]
fn put(value: u32, text: &mut [u8], at: usize) -> usize {
    if value < SHORT {
        return put_word(word(value), text, at);
    }
    let at = put_word(word(value / SHORT), text, at) - 1;
    text[at..at + 8].copy_from_slice(&(six_digits(value % SHORT) | TO_TEXT).to_le_bytes());
    at + 7
}

/// Turns six digits into their characters, and adds the space.
const TO_TEXT: u64 = u64::from_le_bytes(*b"000000 \0");

#[inline(always)]
fn six_digits(value: u32) -> u64 {
    u64::from(TRIPLES[value as usize / 1000]) | u64::from(TRIPLES[value as usize % 1000]) << 24
}

/// The digits of `value` and a space, with their length in the last byte. The lengths of shuffled tiles
/// cannot be predicted, so leading zeros go by a shift, not a branch.
#[inline(always)]
fn word(value: u32) -> u64 {
    let digits = six_digits(value);
    let zeros = (digits | 1 << 40).trailing_zeros() / 8;
    (digits | TO_TEXT) >> (8 * zeros) | u64::from(7 - zeros) << 56
}

#[inline(always)]
fn put_word(word: u64, text: &mut [u8], at: usize) -> usize {
    text[at..at + 8].copy_from_slice(&word.to_le_bytes());
    at + (word >> 56) as usize
}

/// Words are made a block at a time, so that no division waits for the place of an earlier word.
#[inline(always)]
fn put_shorts(values: &[u32], text: &mut [u8], mut at: usize) -> usize {
    let mut words = [0; 16];
    for values in values.chunks(words.len()) {
        words.iter_mut().zip(values).for_each(|(slot, &value)| *slot = word(value));
        at = words[..values.len()].iter().fold(at, |at, &word| put_word(word, text, at));
    }
    at
}

#[inline(always)]
fn put_digits(values: &[u32], text: &mut [u8], at: usize) -> usize {
    let pairs = text[at..].as_chunks_mut().0.iter_mut();
    pairs.zip(values).for_each(|(pair, &value)| *pair = [b'0' + value as u8, b' ']);
    at + 2 * values.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_of_every_length_are_written_as_the_standard_library_does() {
        for (rows, cols) in [(1, 1), (2, 5), (11, 1), (999, 999), (1000, 1000), (1, 1_000_123)] {
            let tiles: Vec<u32> = (0..rows * cols).rev().collect();
            let mut expected = format!("before\n{rows} {cols}\n");
            for row in tiles.chunks(cols as usize) {
                expected += &(row.iter().map(u32::to_string).collect::<Vec<_>>().join(" ") + "\n");
            }
            let mut text = b"before\n".to_vec();
            write_puzzle(Size::new(rows.into(), cols.into()).unwrap(), &tiles, &mut text);
            assert!(text == expected.as_bytes(), "{rows} × {cols}");
        }
    }
}
