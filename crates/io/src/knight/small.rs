//! A small knight's board, from the array of its cells.
//!
//! Three comparisons give the sets of the empty squares, the enemies and the knights, with a bit for each
//! square. The board is legal if they cover it and there is one knight.

use casemill_simd::{Lanes, Simd};

use super::Knight;
use crate::{Size, read::SmallCells};

/// The most cells of a small board, which take two words. Past this, the scan is quicker, since it only
/// counts the blocks that have no piece.
pub(super) const SMALL_CELLS: u64 = 128;

/// Sets of up to 64 squares.
#[derive(Default)]
struct Squares {
    enemies: u64,
    knights: u64,
    /// Those that hold anything but 0, 1 or 3.
    illegal: u64,
}

impl Squares {
    /// The first `count` of `cells`, from 1 to 64.
    #[inline(always)]
    fn of<S: Simd>(simd: S, cells: &[u16; 64], count: u64) -> Self {
        let quarters = cells.as_chunks().0;
        let halves =
            [simd.narrow([&quarters[0], &quarters[1]]), simd.narrow([&quarters[2], &quarters[3]])];
        let (mut enemies, mut knights, mut legal) = (0, 0, 0);
        for (half, shift) in halves.into_iter().zip([0, 32]) {
            let (is_enemy, is_knight) = (half.equals(simd.splat(1)), half.equals(simd.splat(3)));
            enemies |= u64::from(is_enemy.mask()) << shift;
            knights |= u64::from(is_knight.mask()) << shift;
            legal |= u64::from((is_enemy | is_knight | half.equals(simd.splat(0))).mask()) << shift;
        }
        let board = u64::MAX >> (64 - count);
        Self { enemies: enemies & board, knights: knights & board, illegal: !legal & board }
    }
}

impl Knight {
    /// Makes the board that `cells` start with the current one and returns true, if it is legal.
    #[inline(always)]
    pub(super) fn assign_small<S: Simd>(
        &mut self,
        simd: S,
        size: Size,
        cells: &SmallCells,
    ) -> bool {
        let words = cells.as_chunks().0;
        let low = Squares::of(simd, &words[0], size.cells().min(64));
        let high = match size.cells() {
            ..=64 => Squares::default(),
            cells => Squares::of(simd, &words[1], cells - 64),
        };
        let knights = u128::from(high.knights) << 64 | u128::from(low.knights);
        let enemies = u128::from(high.enemies) << 64 | u128::from(low.enemies);
        low.illegal | high.illegal == 0
            && knights.count_ones() == 1
            && self.board.assign_small(size.rows(), size.cols(), knights.trailing_zeros(), enemies)
    }
}
