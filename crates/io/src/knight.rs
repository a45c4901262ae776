//! Reading a knight's board.

use std::{
    hint::{cold_path, select_unpredictable},
    ops::ControlFlow,
};

use casemill_knight::{Board, MAX_ENEMIES};
use casemill_simd::{BLOCK, Simd};

use crate::{
    Fault, Format, Problem, ReadOptions, Size,
    cases::{
        is_plain_gap,
        private::{Cells, Read, Scanned},
    },
    incremental::{Incremental, Outline},
    window::{PREFETCH, through},
    words::{Halt, MAX_STRETCH, Word},
};

/// The reader of the knight problem.
#[derive(Debug)]
pub struct Knight {
    board: Board,
    enemies: Places,
    /// While a board is read word by word: the enemies so far, and the knight's place.
    enemy_count: usize,
    knight: Option<u32>,
}

/// The enemies' places, with room for one more block's after the limit.
type Places = [u32; MAX_ENEMIES + BLOCK + 1];

impl Default for Knight {
    fn default() -> Self {
        Self { board: Board::default(), enemies: [0; _], enemy_count: 0, knight: None }
    }
}

impl Format for Knight {
    const PROBLEM: Problem = Problem::Knight;
    type Board = Board;
}

/// What the blocks of a board have shown so far.
struct Census<'a> {
    cells: u32,
    left: u32,
    /// Not 0 once two bytes that are no gaps were neighbours.
    touching: u64,
    /// 1 if the last block ended with such a byte.
    carry: u64,
    places: &'a mut Places,
    enemies: usize,
    /// The cells that are neither 0 nor 1, and the place and byte of the last.
    others: usize,
    other: (u32, u8),
}

impl Census<'_> {
    /// Takes the next block. Breaks with the board's length in it, or `None` if it cannot be legal.
    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, block: &[u8; BLOCK]) -> ControlFlow<Option<usize>> {
        let (filled, zeros) = (!simd.classify(block).gaps, simd.find(block, b'0'));
        if filled.count_ones() >= self.left {
            cold_path();
            let last = simd.select(filled, self.left - 1);
            self.note(block, filled & through(last), zeros & through(last))?;
            return ControlFlow::Break(Some(last as usize + 1));
        }
        self.note(block, filled, zeros)
    }

    /// Nearly every byte is a gap or a lone `0`, and blocks of those are only counted.
    #[inline(always)]
    fn note(&mut self, block: &[u8; BLOCK], filled: u64, zeros: u64) -> ControlFlow<Option<usize>> {
        let mut pieces = filled ^ zeros;
        if pieces != 0 {
            cold_path();
            while pieces != 0 {
                // Whether a piece is an enemy cannot be predicted, so both sorts do the same.
                let place = self.cells - self.left + (filled & (pieces - 1) & !pieces).count_ones();
                let byte = block[pieces.trailing_zeros() as usize % BLOCK];
                self.places[self.enemies] = place;
                self.other = select_unpredictable(byte == b'1', self.other, (place, byte));
                self.enemies += usize::from(byte == b'1');
                self.others += usize::from(byte != b'1');
                pieces &= pieces - 1;
            }
            if self.enemies > MAX_ENEMIES || self.others > 1 {
                return ControlFlow::Break(None);
            }
        }
        self.touching |= filled & (filled << 1).wrapping_add(self.carry);
        (self.left, self.carry) = (self.left - filled.count_ones(), filled >> 63);
        ControlFlow::Continue(())
    }
}

impl Knight {
    #[inline(always)]
    fn scan_blocks<S: Simd>(&mut self, simd: S, size: Size, text: &[u8], at: usize) -> Scanned {
        let (cells, places) = (size.cells() as u32, &mut self.enemies);
        let mut census = Census {
            cells,
            left: cells,
            touching: 0,
            carry: 0,
            places,
            enemies: 0,
            others: 0,
            other: (0, 0),
        };
        // A cell takes two bytes at least, so no gap in a board this short is over the limit.
        let horizon = text.len().min(at + MAX_STRETCH + cells as usize * 2 - 2 * BLOCK);
        let mut rest = &text[at..horizon];
        let length = loop {
            let Some((block, after)) = rest.split_first_chunk() else {
                let mut padded = [b' '; BLOCK];
                padded[..rest.len()].copy_from_slice(rest);
                match census.take(simd, &padded) {
                    ControlFlow::Break(length) => break length,
                    _ if horizon == text.len() => return Scanned::RanOut,
                    _ => return Scanned::Unsure,
                }
            };
            simd.prefetch(rest, PREFETCH);
            if let ControlFlow::Break(length) = census.take(simd, block) {
                break length;
            }
            rest = after;
        };
        let (Some(length), 0, (knight, b'3')) = (length, census.touching, census.other) else {
            return Scanned::Unsure;
        };
        let (end, enemies) = (horizon - rest.len() + length, &census.places[..census.enemies]);
        let ends_word = text.get(end).is_none_or(|&byte| is_plain_gap(byte));
        if ends_word && self.board.assign(size.rows(), size.cols(), knight, enemies).is_ok() {
            Scanned::Legal(end)
        } else {
            Scanned::Unsure
        }
    }
}

impl Read<Board> for Knight {
    #[inline(always)]
    fn scan<S: Simd>(
        &mut self,
        simd: S,
        size: Size,
        text: &[u8],
        at: usize,
        _: &ReadOptions,
    ) -> Scanned {
        simd.vectorize(
            #[inline(always)]
            || self.scan_blocks(simd, size, text, at),
        )
    }

    fn read(&mut self, cells: &mut Cells) -> Result<(), Halt> {
        self.begin(cells);
        while let Some(word) = cells.next()? {
            self.take_word(cells, &word)?;
        }
        self.finish(cells)
    }

    #[inline(always)]
    fn board(&self) -> &Board {
        &self.board
    }
}

impl Incremental for Knight {
    fn begin(&mut self, _: &Cells) {
        (self.enemy_count, self.knight) = (0, None);
    }

    /// Only empty squares are vouched for. The stretches that hold a piece are about a thousand at most.
    #[inline(always)]
    fn take_stretch<S: Simd>(&mut self, _: S, _: &Cells, _: &[u8], outline: &Outline) -> bool {
        outline.zeros == outline.digits
    }

    #[inline]
    fn take_word(&mut self, cells: &Cells, word: &Word) -> Result<(), Fault> {
        let place = cells.read as u32 - 1;
        match (cells.words.number(word)?, self.knight) {
            (0, _) => {}
            (1, _) if self.enemy_count < MAX_ENEMIES => {
                self.enemies[self.enemy_count] = place;
                self.enemy_count += 1;
            }
            (1, _) => {
                let message = format!("this enemy is past the limit of {MAX_ENEMIES} on a board");
                return Err(Fault::new("too-many-enemies", word.span.clone(), message));
            }
            (3, None) => self.knight = Some(place),
            (3, Some(_)) => {
                let fault = Fault::new("two-knights", word.span.clone(), "a second knight (3)");
                return Err(cells.pointing_to_first(3, "the first is at", fault));
            }
            _ => return Err(bad_cell(cells, word)),
        }
        Ok(())
    }

    fn finish(&mut self, cells: &Cells) -> Result<(), Halt> {
        let none = || Fault::new("no-knight", cells.header.clone(), "the board has no knight (3)");
        let (knight, enemies) = (self.knight.ok_or_else(none)?, &self.enemies[..self.enemy_count]);
        let assigned = self.board.assign(cells.size.rows(), cells.size.cols(), knight, enemies);
        assigned.expect("it was checked");
        Ok(())
    }
}

fn bad_cell(cells: &Cells, word: &Word) -> Fault {
    let (digits, shown) = (&cells.words.text[word.span.clone()], cells.words.show(word));
    let run_together = digits.len() > 1 && digits.iter().all(|digit| b"013".contains(digit));
    let hint = if run_together { "; cells need a space between them" } else { "" };
    let message = format!("{shown} is not 0 (empty), 1 (an enemy) or 3 (the knight){hint}");
    Fault::new("bad-cell", word.span.clone(), message)
}
