//! Writing many small puzzles, whose sizes may change from each to the next.
//!
//! The tiles of a board come in one word, four bits each and the first in the lowest. Each byte of it is two
//! tiles, whose text is in a table. All bytes are written whatever the size, and the next case writes over
//! what was too much.

use std::array;

use crate::{
    CaseWriter, Size,
    problem::word::{WORDS_ROOM, Word, put_words},
};

/// A side of a small board is one digit.
const MAX_SIDE: usize = 9;

/// On a board of up to so many cells, every tile is one digit.
const ONE_DIGIT_CELLS: usize = 10;

const HEADER_BYTES: usize = 4;
const CASE_ROOM: usize = HEADER_BYTES + WORDS_ROOM;

/// The text of the two tiles in each byte.
type Pairs = [Word; 256];

/// By which of the tiles end a row: neither, the first, the second, or both.
static PAIRS: [Pairs; 4] = {
    const fn tile(value: usize, ends_row: bool) -> Word {
        let word = Word::new(value as u32);
        if ends_row { word.ending_line() } else { word }
    }
    let (mut pairs, mut index) = ([[Word::EMPTY; _]; _], 0);
    while index < 4 * 256 {
        let (ends, byte) = (index / 256, index % 256);
        pairs[ends][byte] = tile(byte % 16, ends % 2 == 1).followed_by(tile(byte / 16, ends >= 2));
        index += 1;
    }
    pairs
};

/// For each number of columns, the table for each byte of a board.
static PAIRS_BY_COLS: [[&Pairs; 8]; MAX_SIDE + 1] = {
    let (mut tables, mut index) = ([[&PAIRS[0]; _]; _], 8);
    while index < 8 * tables.len() {
        let (cols, byte) = (index / 8, index % 8);
        let (first, second) = ((2 * byte + 1) % cols == 0, (2 * byte + 2) % cols == 0);
        tables[cols][byte] = &PAIRS[first as usize + 2 * second as usize];
        index += 1;
    }
    tables
};

impl CaseWriter<'_> {
    /// Appends the cases of puzzles that have at most 16 cells, and no side over 9.
    ///
    /// # Panics
    /// It may, for a larger board.
    pub fn small_puzzles(&mut self, sizes: &[Size], tiles: &[u64]) {
        self.append(sizes.len() * CASE_ROOM, |text| {
            sizes.iter().zip(tiles).fold(0, |at, (&size, &tiles)| {
                at + put_case(size, tiles, &mut text[at..][..CASE_ROOM])
            })
        });
    }
}

/// Returns the length of the case.
#[inline(always)]
fn put_case(size: Size, tiles: u64, text: &mut [u8]) -> usize {
    let cells = size.cells() as usize;
    let (bytes, tables) = (tiles.to_le_bytes(), &PAIRS_BY_COLS[size.cols() as usize]);
    let pair = |nth: usize| tables[nth][usize::from(bytes[nth])];
    let header = u32::from_le_bytes(*b"0 0\n") + size.rows() + (size.cols() << 16);
    text[..HEADER_BYTES].copy_from_slice(&header.to_le_bytes());
    if cells <= ONE_DIGIT_CELLS {
        for nth in 0..ONE_DIGIT_CELLS / 2 {
            pair(nth).put(text, HEADER_BYTES + 4 * nth);
        }
        HEADER_BYTES + 2 * cells
    } else {
        put_words(array::from_fn(pair), text, HEADER_BYTES);
        HEADER_BYTES + 3 * cells - ONE_DIGIT_CELLS
    }
}
