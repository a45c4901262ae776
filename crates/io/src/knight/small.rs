//! A small knight's board, from the array of its cells.
//!
//! Three comparisons give the sets of the empty squares, the enemies and the knights, with a bit for each
//! square. The board is legal if they cover it and there is one knight.

use casemill_simd::{Lanes, Simd};

use super::Knight;
use crate::{Size, read::SmallCells};

impl Knight {
    /// Makes the board that `cells` start with the current one and returns true, if it is legal.
    #[inline(always)]
    pub(super) fn assign_small<S: Simd>(
        &mut self,
        simd: S,
        size: Size,
        cells: &SmallCells,
    ) -> bool {
        let (mut known, mut enemies, mut knights) = (0, 0, 0);
        // All four groups are taken whatever the size, which is quicker than a branch on it.
        for (group, [low, high]) in cells.as_chunks().0.as_chunks().0[..4].iter().enumerate() {
            let cells = simd.narrow([low, high]);
            let places = |value| u128::from(cells.equals(simd.splat(value)).mask()) << (32 * group);
            enemies |= places(1);
            knights |= places(3);
            known |= places(0) | places(1) | places(3);
        }
        let squares = u128::MAX >> (128 - size.cells());
        let (enemies, knights) = (enemies & squares, knights & squares);
        known & squares == squares
            && knights.count_ones() == 1
            && self.board.assign_small(size.rows(), size.cols(), knights.trailing_zeros(), enemies)
    }
}
