//! A group of small knight's boards, from the arrays of their cells.
//!
//! Two comparisons give the sets of the pieces and of the enemies, with a bit for each square. A board is legal
//! if just one piece is no enemy, and that one is the knight.

use casemill_knight::Board;
use casemill_simd::{BLOCK, LANES, Lanes, Simd};

use super::Knight;
use crate::read::{Group, Numbers, SmallCells};

/// The most cells of a small board, which take two words. Past this, the scan is quicker, since it only
/// counts the blocks that have no piece.
pub(super) const SMALL_CELLS: u64 = 128;

/// Among the first `count` of 64 `cells`, the enemies and the other squares that are not empty.
#[inline(always)]
fn enemies_and_others<S: Simd>(simd: S, cells: &[u16; 64], count: u64) -> [u64; 2] {
    let mut bytes = [0; BLOCK];
    let halves = cells.as_chunks().0.as_chunks().0;
    for (half, [low, high]) in bytes.as_chunks_mut().0.iter_mut().zip(halves) {
        *half = simd.narrow([low, high]).bytes();
    }
    let (empty, enemies) = (simd.find(&bytes, 0), simd.find(&bytes, 1));
    let board = !u64::MAX.unbounded_shl(count as u32);
    [enemies & board, !(empty | enemies) & board]
}

/// The knight's place and the set of the enemies, if the first `count` of `cells` are a legal board. They are
/// within the first `words` × 64.
#[inline(always)]
fn pieces<S: Simd>(
    simd: S,
    cells: &SmallCells,
    count: u64,
    words: usize,
) -> Option<(u8, [u64; 2])> {
    let [low, high, ..] = cells.as_chunks().0 else { return None };
    let [low_enemies, low_others] = enemies_and_others(simd, low, count);
    let [high_enemies, high_others] = match words {
        ..=1 => [0, 0],
        _ => enemies_and_others(simd, high, count.saturating_sub(64)),
    };
    let others = u128::from(high_others) << 64 | u128::from(low_others);
    let knight = others.trailing_zeros() as u8;
    (others.is_power_of_two() && cells[usize::from(knight)] == 3)
        .then_some((knight, [low_enemies, high_enemies]))
}

impl Knight {
    /// Shows `visit` the boards of `group`, up to the first that is not legal. Returns their number.
    #[inline(always)]
    pub(super) fn read_group<S: Simd>(
        &mut self,
        simd: S,
        group: &Group,
        numbers: &Numbers,
        mut visit: impl FnMut(usize, &Board),
    ) -> usize {
        // The number of enemies cannot be predicted. The sets are found in a loop of their own, so that the
        // processor knows that number as soon as it starts on a board, and so loses little by a wrong guess.
        let (mut knights, mut enemies) = ([0; LANES], [[0; 2]; LANES]);
        let (mut legal, words) = (0, group.most_cells().div_ceil(64));
        while legal < group.len().min(LANES)
            && let Some(found) =
                pieces(simd, group.cells(numbers, legal), group.size(legal).cells(), words)
        {
            (knights[legal], enemies[legal]) = found;
            legal += 1;
        }
        for lane in 0..legal {
            let [rows, cols] = group.sides().map(|sides| sides[lane] as u8);
            if !self.board.assign_small(rows, cols, knights[lane], enemies[lane]) {
                return lane;
            }
            visit(lane, &self.board);
        }
        legal
    }
}
