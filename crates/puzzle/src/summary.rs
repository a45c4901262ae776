//! The rule that decides a board.

/// All that the answer of a legal board depends on. It can be had only from tiles that were proven
/// to be a legal board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Summary {
    pub(crate) rows: u32,
    pub(crate) cols: u32,
    pub(crate) blank: u32,
    pub(crate) odd: bool,
    pub(crate) solvable: bool,
}

/// What the tiles of a legal board come to, whatever its shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Permutation {
    /// The blank's place in reading order.
    pub(crate) blank: u32,
    /// Whether the inversions are odd, with the blank taken as tile 0.
    pub(crate) is_odd: bool,
    /// Whether the tiles rise. It need only be known for a board of one row or column.
    pub(crate) is_in_order: bool,
}

impl Summary {
    #[inline(always)]
    pub(crate) fn new(rows: u32, cols: u32, tiles: Permutation) -> Self {
        Self::with_blank_row(rows, cols, tiles, tiles.blank / cols)
    }

    /// [`Summary::new`] for a caller that can find the blank's row without a division.
    #[inline(always)]
    pub(crate) fn with_blank_row(rows: u32, cols: u32, tiles: Permutation, blank_row: u32) -> Self {
        let Permutation { blank, is_odd, is_in_order } = tiles;
        // As tile 0, the blank makes one inversion with each tile before it. Those are taken out
        // again.
        let odd = is_odd ^ (blank % 2 == 1);
        // A move up or down passes a tile over `cols - 1` others and moves the blank by one row, so the
        // rows below the blank count if the width is even. Widths may come in any order, hence no branch.
        let rows_below = rows.wrapping_sub(blank_row + 1);
        let must_be_odd = cols.is_multiple_of(2) & (rows_below % 2 == 1);
        let solvable = if (rows == 1) | (cols == 1) { is_in_order } else { odd == must_be_odd };
        Self { rows, cols, blank, odd, solvable }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(self) -> u32 {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn cols(self) -> u32 {
        self.cols
    }

    /// The blank's place in reading order, from 0.
    #[inline]
    pub fn blank(self) -> u32 {
        self.blank
    }

    /// Whether the tiles, without the blank, have an odd number of inversions.
    #[inline]
    pub fn has_odd_inversions(self) -> bool {
        self.odd
    }

    /// Whether the goal can be reached.
    #[inline]
    pub fn is_solvable(self) -> bool {
        self.solvable
    }
}
