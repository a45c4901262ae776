//! Distances on boards with a side too short for the formula.
//!
//! On such a strip a far target is approached two columns a move, so four more columns between the
//! squares cost exactly two more moves, and a shortest route strays at most [`MARGIN`] columns
//! beyond its ends. Every pair therefore reduces to one on a short strip, which is searched once.
//! For example, squares 1,000 columns apart are looked up as 8 apart, and the 248 periods that were
//! taken out add 496 moves.

use std::sync::OnceLock;

use bumpalo::Bump;

use crate::{Square, bfs, formula::MIN_SIDE};

/// The most columns that a shortest route needs beyond either of its ends.
const MARGIN: u32 = 4;
/// So many more columns between two far squares cost two more moves.
const PERIOD: u32 = 4;
/// The gap in columns from which on distances are periodic.
const PERIODIC_FROM: u32 = 8;
/// The longest strip that a pair reduces to.
const MAX_LENGTH: u32 = MARGIN + PERIODIC_FROM + PERIOD + MARGIN;

/// All distances on one short strip, by the reading order of source and target.
fn all_pairs(rows: u32, cols: u32) -> &'static [u32] {
    static TABLES: [[OnceLock<Vec<u32>>; MAX_LENGTH as usize]; MIN_SIDE as usize - 1] =
        [const { [const { OnceLock::new() }; _] }; _];
    TABLES[rows as usize - 1][cols as usize - 1].get_or_init(|| {
        let squares: Vec<_> =
            (0..rows * cols).map(|at| Square::new(at / cols, at % cols)).collect();
        let mut table = vec![0; squares.len() * squares.len()];
        let arena = Bump::new();
        for (&source, steps) in squares.iter().zip(table.chunks_mut(squares.len())) {
            bfs::search((rows, cols), source, &squares, steps, &arena);
        }
        table
    })
}

/// The distance between `a` and `b` on a board of `rows` × `cols`, or [`bfs::UNREACHABLE`].
pub(crate) fn distance((rows, cols): (u32, u32), a: Square, b: Square) -> u32 {
    if rows > cols {
        return distance((cols, rows), a.transposed(), b.transposed());
    }
    let (left, right) = if a.col <= b.col { (a, b) } else { (b, a) };
    let periods = (right.col - left.col).saturating_sub(PERIODIC_FROM) / PERIOD;
    let from = left.col.min(MARGIN);
    let to = from + right.col - left.col - periods * PERIOD;
    let length = to + 1 + (cols - 1 - right.col).min(MARGIN);
    let entry = (left.row * length + from) * rows * length + right.row * length + to;
    all_pairs(rows, length)[entry as usize].saturating_add(2 * periods)
}
