//! A board that is small enough to have a bit for each square.
//!
//! Listing a board's enemies takes a loop whose length the processor cannot predict, and on a small board a wrong
//! guess costs as much as all the rest. In this form a board can be checked, counted and copied without a loop.

use std::iter;

use crate::Square;

/// A legal board of up to [`SmallBoard::MAX_CELLS`] squares. A *place* counts the squares in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SmallBoard {
    /// A bit for the place of each enemy, low word first.
    enemies: [u64; 2],
    rows: u8,
    cols: u8,
    knight: u8,
}

impl Default for SmallBoard {
    /// The knight alone on a single square.
    fn default() -> Self {
        Self { enemies: [0; 2], rows: 1, cols: 1, knight: 0 }
    }
}

impl SmallBoard {
    /// The most squares.
    pub const MAX_CELLS: u32 = u128::BITS;

    /// The board with these sets of `pieces` and `enemies`, each with a bit for every place. The knight is the piece
    /// that is no enemy. It is `None` unless the board is small and has one knight. Bits past its end are ignored.
    #[inline(always)]
    pub fn new(rows: u8, cols: u8, pieces: u128, enemies: u128) -> Option<Self> {
        /// For each number of cells, the set of all their places.
        static ALL_PLACES: [u128; SmallBoard::MAX_CELLS as usize + 1] = {
            let (mut table, mut cells) = ([0; _], 1);
            while cells < table.len() {
                table[cells] = table[cells - 1] << 1 | 1;
                cells += 1;
            }
            table
        };
        let pieces = pieces & ALL_PLACES.get(usize::from(rows) * usize::from(cols))?;
        let (knights, enemies) = (pieces & !enemies, pieces & enemies);
        let enemies = [enemies as u64, (enemies >> 64) as u64];
        let knight = knights.trailing_zeros() as u8;
        (knights.count_ones() == 1).then_some(Self { enemies, rows, cols, knight })
    }

    /// The rows and the columns.
    #[inline(always)]
    pub fn size(self) -> (u32, u32) {
        (self.rows.into(), self.cols.into())
    }

    /// The number of enemies.
    #[inline(always)]
    pub fn enemy_count(self) -> usize {
        self.enemy_set().count_ones() as usize
    }

    /// The knight, and then the enemies in reading order.
    #[inline(always)]
    pub(crate) fn pieces(self) -> impl Iterator<Item = Square> {
        let (width, mut set) = (self.width(), self.enemy_set());
        let enemies = (0..self.enemy_count()).map(move |_| {
            let place;
            (place, set) = split_first(set);
            place
        });
        iter::once(self.knight.into()).chain(enemies).map(move |place| {
            let (row, col) = width.row_and_col(place);
            Square::new(row.into(), col.into())
        })
    }

    /// The place of the knight.
    #[inline(always)]
    pub fn knight_place(self) -> u8 {
        self.knight
    }

    #[inline(always)]
    pub(crate) fn width(self) -> Width {
        Width::new(self.cols)
    }

    #[inline(always)]
    pub(crate) fn enemy_set(self) -> u128 {
        u128::from(self.enemies[1]) << 64 | u128::from(self.enemies[0])
    }
}

/// The lowest place of `set`, and the set without it.
#[inline(always)]
pub(crate) fn split_first(set: u128) -> (u16, u128) {
    (set.trailing_zeros() as u16, set & set.wrapping_sub(1))
}

/// [`split_first`] for a set of places below 64, in a third of the instructions.
#[inline(always)]
pub(crate) fn split_first_of_word(set: u128) -> (u16, u128) {
    let word = set as u64;
    (word.trailing_zeros() as u16, (word & word.wrapping_sub(1)).into())
}

/// The columns of a small board, ready to turn places into squares without a division.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Width {
    pub(crate) cols: u16,
    /// About 2¹⁵ divided by `cols`.
    pub(crate) reciprocal: u16,
}

impl Width {
    /// The reciprocal is too large by at most 2⁻¹⁵, so the quotient of a place is too large by less than 1/256, which
    /// is never enough to reach the next row.
    #[inline(always)]
    fn new(cols: u8) -> Self {
        static RECIPROCALS: [u16; 256] = {
            let (mut table, mut cols) = ([0; _], 1);
            while cols < table.len() {
                table[cols] = (1 << 15) / cols as u16 + 1;
                cols += 1;
            }
            table
        };
        Self { cols: cols.into(), reciprocal: RECIPROCALS[usize::from(cols)] }
    }

    #[inline(always)]
    pub(crate) fn row_and_col(self, place: u16) -> (u16, u16) {
        let row = ((u32::from(2 * place) * u32::from(self.reciprocal)) >> 16) as u16;
        (row, place - row * self.cols)
    }
}
