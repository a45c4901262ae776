//! Distances on boards with a side too short for the formula.
//!
//! On such a strip a far target is approached two columns a move, so four more columns between the
//! squares cost exactly two more moves, and a shortest route strays at most [`MARGIN`] columns
//! beyond its ends. Every pair therefore reduces to one on a short strip, and those are in a table.
//! For example, squares 1,000 columns apart are looked up as 8 apart, and the 248 periods that were
//! taken out add 496 moves.

use std::hint::select_unpredictable;

use crate::{
    bfs,
    coordinate::{Coordinate, Pair},
    formula::MIN_SIDE,
};

/// The most rows of a strip, which lies on its long side.
const MAX_ROWS: u16 = MIN_SIDE as u16 - 1;
/// The most columns that a shortest route needs beyond either of its ends.
const MARGIN: u16 = 4;
/// So many more columns between two far squares cost two more moves.
const PERIOD: u16 = 4;
/// The gap in columns from which on distances are periodic.
const PERIODIC_FROM: u16 = 8;
/// The gaps of the table are below this.
const GAPS: u16 = PERIODIC_FROM + PERIOD;

/// The table's entry for two squares that no route joins.
pub(crate) const NO_ROUTE: u8 = u8::MAX;

/// A short strip with the left square of a pair on it. The number of rows and the margins define the strip.
#[derive(Clone, Copy)]
struct Start {
    rows: u16,
    row: u16,
    left_margin: u16,
}

/// Where the table has the distance from `start` to the square in `row` that is `gap` columns further on.
#[inline(always)]
const fn entry(start: Start, gap: u16, row: u16, right_margin: u16) -> u16 {
    let start = ((start.rows - 1) * MAX_ROWS + start.row) * (MARGIN + 1) + start.left_margin;
    ((start * GAPS + gap) * (MARGIN + 1) + right_margin) * MAX_ROWS + row
}

const STARTS: u16 = MAX_ROWS * MAX_ROWS * (MARGIN + 1);

static TABLE: [u8; (STARTS * GAPS * (MARGIN + 1) * MAX_ROWS) as usize] = {
    let mut table = [NO_ROUTE; _];
    // Every start, on a strip of every length that a gap and a right margin can give it.
    let mut search = 0;
    while search < STARTS * (GAPS + MARGIN) {
        let (start, cols_after) = (search % STARTS, search / STARTS);
        let (rows, row) = (start % MAX_ROWS + 1, start / MAX_ROWS % MAX_ROWS);
        if row < rows {
            fill(
                &mut table,
                Start { rows, row, left_margin: start / (MAX_ROWS * MAX_ROWS) },
                cols_after,
            );
        }
        search += 1;
    }
    table
};

/// Enters the distances from `start` on the strip that ends `cols_after` columns after it. This is a
/// breadth-first search on sets of squares, in which each column has [`MAX_ROWS`] bits.
const fn fill(table: &mut [u8], start: Start, cols_after: u16) {
    const TOP_ROW: u128 = u128::MAX / 0xF;
    let cols = start.left_margin + 1 + cols_after;
    let mut unseen = (TOP_ROW * ((1 << start.rows) - 1)) % (1 << (MAX_ROWS * cols));
    let mut frontier: u128 = 1 << (MAX_ROWS * start.left_margin + start.row);
    let mut moves = 0;
    while frontier != 0 {
        let mut targets = frontier >> (MAX_ROWS * start.left_margin);
        while targets != 0 {
            let target = targets.trailing_zeros() as u16;
            let (gap, row) = (target / MAX_ROWS, target % MAX_ROWS);
            if gap < GAPS && cols_after - gap <= MARGIN {
                table[entry(start, gap, row, cols_after - gap) as usize] = moves;
            }
            targets &= targets - 1;
        }
        unseen &= !frontier;
        let one_row_off =
            (frontier & (TOP_ROW * 0b0111)) << 1 | (frontier & (TOP_ROW * 0b1110)) >> 1;
        let two_rows_off =
            (frontier & (TOP_ROW * 0b0011)) << 2 | (frontier & (TOP_ROW * 0b1100)) >> 2;
        let two_cols_off = one_row_off << (2 * MAX_ROWS) | one_row_off >> (2 * MAX_ROWS);
        frontier = unseen & (two_cols_off | two_rows_off << MAX_ROWS | two_rows_off >> MAX_ROWS);
        moves += 1;
    }
}

/// A pair of squares, reduced to one of the table.
#[derive(Clone, Copy)]
pub(crate) struct Reduced<N> {
    /// Its place in the table, for [`look_up`].
    pub(crate) entry: u16,
    /// The moves that the columns which were taken out add.
    pub(crate) extra_moves: N,
}

/// Reduces `a` and `b` on a strip of `rows` × `cols`. It has no branch, so that a loop over boards becomes
/// vector code.
#[inline(always)]
pub(crate) fn reduce<N: Coordinate>((rows, cols): Pair<N>, a: Pair<N>, b: Pair<N>) -> Reduced<N> {
    let lying = |(row, col)| {
        (select_unpredictable(rows > cols, col, row), select_unpredictable(rows > cols, row, col))
    };
    let ((a_row, a_col), (b_row, b_col)) = (lying(a), lying(b));
    let (left_col, right_col) = (a_col.min(b_col), a_col.max(b_col));
    let left_row = select_unpredictable(a_col <= b_col, a_row, b_row).as_u16();
    let right_row = select_unpredictable(a_col <= b_col, b_row, a_row).as_u16();

    let gap = right_col - left_col;
    let periodic = gap - gap.min(PERIODIC_FROM.into());
    let periods = periodic / PERIOD.into();
    let short_gap = gap - periodic + periodic % PERIOD.into();

    let margin = |cols_beyond: N| cols_beyond.min(MARGIN.into()).as_u16();
    let start =
        Start { rows: rows.min(cols).as_u16(), row: left_row, left_margin: margin(left_col) };
    let right_margin = margin(rows.max(cols) - right_col - 1.into());
    let entry = entry(start, short_gap.as_u16(), right_row, right_margin);
    Reduced { entry, extra_moves: periods + periods }
}

/// The distance of a reduced pair, or [`NO_ROUTE`].
#[inline(always)]
pub(crate) fn look_up(entry: u16) -> u8 {
    TABLE[usize::from(entry)]
}

/// The distance between `a` and `b` on a strip of `size`, or [`bfs::UNREACHABLE`].
#[inline]
pub(crate) fn distance(size: Pair<u32>, a: Pair<u32>, b: Pair<u32>) -> u32 {
    let Reduced { entry, extra_moves } = reduce(size, a, b);
    match look_up(entry) {
        NO_ROUTE => bfs::UNREACHABLE,
        moves => u32::from(moves) + extra_moves,
    }
}
