//! Facts about the squares of a board, and the distance formula that many programs use.

use casemill_knight::{Board, Square};

/// If both sides are at least this long, the edges lengthen no route except next to a corner.
const MIN_WIDE_SIDE: u32 = 5;

/// Every two pieces of `board`, once.
pub(super) fn pairs(board: &Board) -> impl Iterator<Item = (Square, Square)> {
    let pieces = board.pieces();
    pieces
        .iter()
        .enumerate()
        .flat_map(move |(index, &a)| pieces[..index].iter().map(move |&b| (a, b)))
}

/// How far apart two squares are along each axis, with the larger number first.
pub(super) fn offset(a: Square, b: Square) -> (u32, u32) {
    let (down, right) = (a.row.abs_diff(b.row), a.col.abs_diff(b.col));
    (down.max(right), down.min(right))
}

pub(super) fn is_corner(board: &Board, at: Square) -> bool {
    (at.row == 0 || at.row == board.rows() - 1) && (at.col == 0 || at.col == board.cols() - 1)
}

/// Whether one square is a corner and the other its diagonal neighbour. Both routes of two moves between
/// them leave the board, so the knight needs four.
pub(super) fn is_corner_pair(board: &Board, a: Square, b: Square) -> bool {
    offset(a, b) == (1, 1) && (is_corner(board, a) || is_corner(board, b))
}

/// Whether the board is so narrow that [`by_formula`] can be wrong on it.
pub(super) fn is_narrow(board: &Board) -> bool {
    board.rows().min(board.cols()) < MIN_WIDE_SIDE
}

/// The distance that the formula for an endless board gives, with its exception for corners.
pub(super) fn by_formula(board: &Board, a: Square, b: Square) -> u32 {
    let (long, short) = offset(a, b);
    match (long, short) {
        (1, 0) => 3,
        (2, 2) => 4,
        _ if is_corner_pair(board, a, b) => 4,
        _ => {
            // A move covers at most 2 along one axis, and 3 along both together. It also changes the
            // colour of the square, so the count is rounded up to the parity of the offset.
            let least = long.div_ceil(2).max((long + short).div_ceil(3));
            least + (least + long + short) % 2
        }
    }
}
