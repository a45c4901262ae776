//! A group of small knight's boards, from the arrays of their cells.
//!
//! Two comparisons give the sets of the pieces and of the enemies, with a bit for each square. A board is legal
//! if just one piece is no enemy, and that one is the knight.

use casemill_knight::SmallBoard;
use casemill_simd::{BLOCK, Lanes, Simd};

use super::Knight;
use crate::{
    Size,
    read::{CaseGroup, Group, Numbers, SmallCells},
};

/// Among 64 `cells`, those that are not empty and the enemies.
#[inline(always)]
fn pieces_and_enemies<S: Simd>(simd: S, cells: &[u16; 64]) -> [u128; 2] {
    let mut bytes = [0; BLOCK];
    let halves = cells.as_chunks().0.as_chunks().0;
    for (half, [low, high]) in bytes.as_chunks_mut().0.iter_mut().zip(halves) {
        *half = simd.narrow([low, high]).bytes();
    }
    [!simd.find(&bytes, 0), simd.find(&bytes, 1)].map(u128::from)
}

/// The board of `size` that `cells` start with, if it is legal. It is within the first `WORDS` × 64.
#[inline(always)]
fn board<S: Simd, const WORDS: usize>(
    simd: S,
    size: Size,
    cells: &SmallCells,
) -> Option<SmallBoard> {
    let (mut pieces, mut enemies) = (0, 0);
    for (word, cells) in cells.as_chunks().0[..WORDS].iter().enumerate() {
        let sets = pieces_and_enemies(simd, cells);
        pieces |= sets[0] << (64 * word);
        enemies |= sets[1] << (64 * word);
    }
    let board = SmallBoard::new(size.rows() as u8, size.cols() as u8, pieces, enemies)?;
    (cells[usize::from(board.knight_place())] == 3).then_some(board)
}

impl Knight {
    /// Keeps the boards of `group` up to the first that is not legal, and returns their number. None has more than
    /// `WORDS` × 64 cells.
    #[inline(always)]
    pub(super) fn read_small_boards<S: Simd, const WORDS: usize>(
        &mut self,
        simd: S,
        group: &Group,
        numbers: &Numbers,
    ) -> usize {
        for (lane, kept) in self.small_boards.iter_mut().enumerate().take(group.len()) {
            match board::<S, WORDS>(simd, group.size(lane), group.cells(numbers, lane)) {
                Some(legal) => *kept = legal,
                None => return lane,
            }
        }
        group.len()
    }
}

impl CaseGroup<'_, Knight> {
    /// The boards.
    #[inline(always)]
    pub fn boards(&self) -> &[SmallBoard] {
        &self.format().small_boards[..self.len()]
    }
}
