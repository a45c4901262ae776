//! Writing a puzzle's case.

use crate::{
    Problem, Size,
    problem::write::{ONE_WORD, put_number, put_word, word, write_case},
};

/// The number of words that are made before any is written. Making a word takes divisions, and writing it
/// needs the length of the one before, so doing them in turn would make each wait for the other.
const WORDS_AT_ONCE: usize = 16;

/// Appends the case of a puzzle whose `tiles` are in reading order.
///
/// # Panics
/// It may, unless `tiles` holds each of 0 … cells − 1 once.
#[inline]
pub fn write_puzzle(size: Size, tiles: &[u32], out: &mut Vec<u8>) {
    write_case(Problem::Puzzle, size, out, |text| match size.cells() {
        ..=10 => put_rows(size, tiles, text, put_digits),
        cells if cells <= ONE_WORD.into() => put_rows(size, tiles, text, put_words),
        _ => put_rows(size, tiles, text, |row, text, at| {
            row.iter().fold(at, |at, &tile| put_number(tile, text, at))
        }),
    });
}

/// `put_row` writes each tile of a row with a space after it, and returns the offset after the last.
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

#[inline(always)]
fn put_words(values: &[u32], text: &mut [u8], mut at: usize) -> usize {
    let mut words = [0; WORDS_AT_ONCE];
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
