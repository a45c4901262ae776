//! Distances on boards with a side too short for the formula.
//!
//! On such a strip a far target is approached two columns a move, so four more columns between the
//! squares cost exactly two more moves, and a shortest route strays at most [`MARGIN`] columns
//! beyond its ends. Every pair therefore reduces to one on a short strip, and those are in a table.
//! For example, squares 1,000 columns apart are looked up as 8 apart, and the 248 periods that were
//! taken out add 496 moves.

use std::hint::select_unpredictable;

use crate::{Square, bfs, formula::MIN_SIDE};

/// The most rows of a strip, which lies on its long side.
const MAX_ROWS: u32 = MIN_SIDE - 1;
/// The most columns that a shortest route needs beyond either of its ends.
const MARGIN: u32 = 4;
/// So many more columns between two far squares cost two more moves.
const PERIOD: u32 = 4;
/// The gap in columns from which on distances are periodic.
const PERIODIC_FROM: u32 = 8;
/// The gaps of the table are below this.
const GAPS: u32 = PERIODIC_FROM + PERIOD;

/// The table's entry for two squares that no route joins.
pub(crate) const NO_ROUTE: u8 = u8::MAX;

/// A short strip with the left square of a pair on it. The number of rows and the margins define the strip.
#[derive(Clone, Copy)]
struct Start {
    rows: u32,
    row: u32,
    left_margin: u32,
}

/// Where the table has the distance from `start` to the square in `row` that is `gap` columns further on.
#[inline(always)]
const fn entry(start: Start, gap: u32, row: u32, right_margin: u32) -> u32 {
    let start = ((start.rows - 1) * MAX_ROWS + start.row) * (MARGIN + 1) + start.left_margin;
    ((start * GAPS + gap) * (MARGIN + 1) + right_margin) * MAX_ROWS + row
}

const STARTS: u32 = MAX_ROWS * MAX_ROWS * (MARGIN + 1);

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
const fn fill(table: &mut [u8], start: Start, cols_after: u32) {
    const TOP_ROW: u128 = u128::MAX / 0xF;
    let cols = start.left_margin + 1 + cols_after;
    let mut unseen = (TOP_ROW * ((1 << start.rows) - 1)) % (1 << (MAX_ROWS * cols));
    let mut frontier: u128 = 1 << (MAX_ROWS * start.left_margin + start.row);
    let mut moves = 0;
    while frontier != 0 {
        let mut targets = frontier >> (MAX_ROWS * start.left_margin);
        while targets != 0 {
            let (gap, row) =
                (targets.trailing_zeros() / MAX_ROWS, targets.trailing_zeros() % MAX_ROWS);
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
pub(crate) struct Reduced {
    /// Its place in the table, for [`look_up`].
    pub(crate) entry: u32,
    /// The moves that the columns which were taken out add.
    pub(crate) extra_moves: u32,
}

/// Reduces `a` and `b` on a board of `rows` × `cols`. It has no branch, so that a loop over boards becomes
/// vector code. On a board that is no strip, the result means nothing.
#[inline(always)]
pub(crate) fn reduce((rows, cols): (u32, u32), a: Square, b: Square) -> Reduced {
    let lying = |square: Square| {
        let Square { row, col } = square;
        Square::new(
            select_unpredictable(rows > cols, col, row),
            select_unpredictable(rows > cols, row, col),
        )
    };
    let (a, b) = (lying(a), lying(b));
    let (left_col, right_col) = (a.col.min(b.col), a.col.max(b.col));
    let left_row = select_unpredictable(a.col <= b.col, a.row, b.row) % MAX_ROWS;
    let right_row = select_unpredictable(a.col <= b.col, b.row, a.row) % MAX_ROWS;
    let periods = (right_col - left_col).saturating_sub(PERIODIC_FROM) / PERIOD;
    let start = Start {
        rows: rows.min(cols).clamp(1, MAX_ROWS),
        row: left_row,
        left_margin: left_col.min(MARGIN),
    };
    let right_margin = rows.max(cols).wrapping_sub(right_col + 1).min(MARGIN);
    let entry = entry(start, right_col - left_col - periods * PERIOD, right_row, right_margin);
    Reduced { entry, extra_moves: 2 * periods }
}

/// The distance of a reduced pair, or [`NO_ROUTE`].
#[inline(always)]
pub(crate) fn look_up(entry: u32) -> u8 {
    TABLE[entry as usize]
}

/// The distance between `a` and `b` on a strip of `size`, or [`bfs::UNREACHABLE`].
#[inline]
pub(crate) fn distance(size: (u32, u32), a: Square, b: Square) -> u32 {
    let Reduced { entry, extra_moves } = reduce(size, a, b);
    match look_up(entry) {
        NO_ROUTE => bfs::UNREACHABLE,
        moves => u32::from(moves) + extra_moves,
    }
}
