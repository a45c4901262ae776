//! Drawing many small random boards side by side, whatever their sizes.
//!
//! The tiles of a board of up to 16 cells fit in one word, four bits each and the first in the lowest. A
//! step of the shuffle is then a few shifts, with no memory and no branch. Each step is a loop over all
//! boards, which the compiler turns into vector code. A board that needs no such step is left as it is.
//!
//! The boards are exactly those of [`Sampler::draw`]. But a vector cannot multiply whole words, so the draws
//! are [estimates](Estimate). About once in a million words one is in doubt, and its board is left to the
//! plain way, as larger boards are.

use casemill_io::Size;
use casemill_simd::{Kernel, dispatch};

use super::{Blank, Inversions, Sampler, is_line};
use crate::{
    Shape,
    random::{Estimate, Random},
};

/// The most cells of a small board.
const MAX_CELLS: u64 = 16;

/// No draws from one word have a larger product of bounds.
const MAX_PRODUCT: u32 = MAX_CELLS.pow(3) as u32;

/// The most boards that are drawn together.
pub(crate) const GROUP: usize = 128;

/// A group of boards. Each field has a word for each, as vectors need it.
#[derive(Debug)]
pub(super) struct SmallBoards {
    random: [Random; GROUP],
    /// The number of tiles, without the blank.
    count: [u64; GROUP],
    /// The cell of the blank.
    blank: [u64; GROUP],
    tiles: [u64; GROUP],
    /// 0 if the board can be solved, and 1 if not. Each swap changes it.
    parity: [u64; GROUP],
    /// Not 0 if the board is left to the plain way.
    skipped: [u64; GROUP],
}

impl Default for SmallBoards {
    fn default() -> Self {
        let [count, blank, tiles, parity, skipped] = [[0; GROUP]; _];
        Self { random: [Random::default(); GROUP], count, blank, tiles, parity, skipped }
    }
}

impl SmallBoards {
    /// Draws those boards of a group that it can. Each has its size, and its random numbers after the size.
    pub(super) fn draw(
        &mut self,
        sampler: &Sampler,
        sizes: &[Size],
        random: &[Random],
        kernel: Kernel,
    ) {
        if sampler.shape != Shape::Random || !sizes.iter().copied().any(is_small) {
            return self.skipped.fill(1);
        }
        self.random[..sizes.len()].copy_from_slice(random);
        dispatch!(kernel, |_simd| {
            match sampler.blank {
                // With the usual place as a constant, this step becomes vector code too.
                Blank::Any => self.place_blanks(Blank::Any, sizes),
                blank => self.place_blanks(blank, sizes),
            }
            let boards = sizes.len().min(GROUP);
            self.shuffle(boards);
            if let Some(wanted) = sampler.solvable {
                self.force_answer(wanted, boards);
            }
            self.insert_blanks(boards);
        });
    }

    /// The tiles of the boards from `first` on, up to `end` or to the first that was not drawn.
    pub(super) fn run(&self, first: usize, end: usize) -> &[u64] {
        let length = self.skipped[first..end].iter().take_while(|&&skipped| skipped == 0).count();
        &self.tiles[first..first + length]
    }

    pub(super) fn is_solvable(&self, board: usize) -> bool {
        self.parity[board] == 0
    }

    #[inline(always)]
    fn place_blanks(&mut self, blank: Blank, sizes: &[Size]) {
        for (board, &size) in sizes[..sizes.len().min(GROUP)].iter().enumerate() {
            let [rows, cols] = blank.lines(size);
            let mut draws = Estimate::new(&mut self.random[board], true);
            let row = rows.nth(draws.below(rows.count) as u32);
            let col = cols.nth(draws.below(cols.count) as u32);
            self.count[board] = if is_small(size) { size.cells() - 1 } else { 0 };
            self.blank[board] = (row * size.cols() + col).into();
            self.tiles[board] = 0;
            self.parity[board] = (!Inversions::None.are_solvable(size, row)).into();
            self.skipped[board] = (!is_small(size) | draws.is_in_doubt(MAX_PRODUCT)).into();
        }
    }

    #[inline(always)]
    fn shuffle(&mut self, boards: usize) {
        let most = self.count[..boards].iter().map(|&count| count as u32).max().unwrap_or(0);
        for triple in 0..u64::from(most) / 3 {
            for board in 0..boards {
                self.add_tiles::<3>(board, 3 * triple);
            }
        }
        for single in 0..2 {
            for board in 0..boards {
                // This is a division by 3, which is exact for such counts.
                let triples = (u64::from(self.count[board] as u8) * 43) >> 7;
                self.add_tiles::<1>(board, 3 * triples + single);
            }
        }
    }

    /// Adds `N` tiles after the first `start`, from one random word, if the board has that many.
    #[inline(always)]
    fn add_tiles<const N: u64>(&mut self, board: usize, start: u64) {
        let is_needed = start + N <= self.count[board];
        let mut draws = Estimate::new(&mut self.random[board], is_needed);
        let (mut changed, mut swaps) = (self.tiles[board], 0);
        for nth in 0..N {
            let end = (start + nth) % MAX_CELLS;
            let place = draws.below(end as u32 + 1);
            let moved = changed >> (4 * place) & 15;
            changed ^= (moved ^ (end + 1)) << (4 * place) | moved << (4 * end);
            swaps ^= u64::from(place != end);
        }
        let mask = u64::from(is_needed).wrapping_neg();
        self.tiles[board] ^= (self.tiles[board] ^ changed) & mask;
        self.parity[board] ^= swaps & mask;
        self.skipped[board] |= u64::from(draws.is_in_doubt(MAX_PRODUCT));
    }

    /// Swaps the first two tiles of each board that has the other answer.
    #[inline(always)]
    fn force_answer(&mut self, solvable: bool, boards: usize) {
        let wanted = u64::from(!solvable);
        for (tiles, parity) in self.tiles[..boards].iter_mut().zip(&mut self.parity) {
            let difference = (*tiles ^ *tiles >> 4) & if *parity == wanted { 0 } else { 15 };
            *tiles ^= difference | difference << 4;
            *parity = wanted;
        }
    }

    #[inline(always)]
    fn insert_blanks(&mut self, boards: usize) {
        for (tiles, blank) in self.tiles[..boards].iter_mut().zip(&self.blank) {
            let after_blank = *tiles & u64::MAX << (4 * (blank % MAX_CELLS));
            *tiles ^= after_blank ^ after_blank << 4;
        }
    }
}

/// A single row or column has a rule of its own for its answer.
#[inline(always)]
fn is_small(size: Size) -> bool {
    (size.cells() <= MAX_CELLS) & !is_line(size)
}
