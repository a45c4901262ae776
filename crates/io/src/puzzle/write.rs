//! Writing a puzzle's case.

use casemill_simd::{Kernel, dispatch};

use crate::{
    CaseWriter, Problem, Size,
    problem::word::{NUMBER_ROOM, ONE_WORD, SHORT, WORDS_AT_ONCE, Word, put_number, put_words},
};

/// The number of words that are made before any is written.
const BLOCK: usize = 8 * WORDS_AT_ONCE;

/// Appends the case of a puzzle whose `tiles` are in reading order.
///
/// # Panics
/// It may, unless `tiles` holds each of 0 … cells − 1 once.
#[inline]
pub fn write_puzzle(size: Size, tiles: &[u32], out: &mut Vec<u8>) {
    CaseWriter::for_one_case(out).puzzle(size, tiles);
}

impl CaseWriter<'_> {
    /// The same as [`write_puzzle`].
    pub fn puzzle(&mut self, size: Size, tiles: &[u32]) {
        self.header(size);
        let cols = size.cols() as usize;
        if tiles.len() <= SHORT as usize {
            return self.words(tiles, cols, Word::short);
        }
        self.reserve(Problem::Puzzle.board_bytes(size) as usize);
        if tiles.len() <= ONE_WORD as usize {
            return match self.kernel {
                Kernel::SCALAR => self.words(tiles, cols, Word::from_tables),
                kernel => dispatch!(kernel, |_simd| self.words(tiles, cols, Word::new)),
            };
        }
        for row in tiles.chunks(cols) {
            for (index, tiles) in row.chunks(BLOCK).enumerate() {
                self.append(BLOCK * NUMBER_ROOM, |text| {
                    let end = tiles.iter().fold(0, |at, &tile| put_number(tile, text, at));
                    text[end - 1] = if (index + 1) * BLOCK < cols { b' ' } else { b'\n' };
                    end
                });
            }
        }
    }

    /// Appends `tiles` in rows of `cols`, where each fits in a `word`.
    #[inline(always)]
    fn words(&mut self, tiles: &[u32], cols: usize, word: impl Fn(u32) -> Word) {
        let mut words = [Word::EMPTY; BLOCK + WORDS_AT_ONCE];
        let mut row_end = cols - 1;
        for tiles in tiles.chunks(BLOCK) {
            words.iter_mut().zip(tiles).for_each(|(slot, &tile)| *slot = word(tile));
            words[tiles.len()..][..WORDS_AT_ONCE].fill(Word::EMPTY);
            while row_end < tiles.len() {
                words[row_end] = words[row_end].ending_line();
                row_end += cols;
            }
            row_end -= tiles.len();
            let groups = &words.as_chunks().0[..tiles.len().div_ceil(WORDS_AT_ONCE)];
            self.append(size_of_val(groups), |text| {
                groups.iter().fold(0, |at, &group| put_words(group, text, at))
            });
        }
    }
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
