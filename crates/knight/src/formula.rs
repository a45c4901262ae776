//! The closed form of a distance, on boards with both sides of at least [`MIN_SIDE`].
//!
//! A move gains at most 2 along one axis and 3 along both, and changes colour. The least number
//! that respects these three facts is the distance on an endless board, but for two near squares.
//! Edges matter only to a corner and its diagonal neighbour: a long route can be reordered to stay
//! inside its ends' bounding box (widened to five lines), and the tests compare the short ones with
//! breadth-first search on every board up to 12 × 12.

use crate::Square;

/// The shortest side on which the formula holds.
pub(crate) const MIN_SIDE: u32 = 5;

const TABLE_SIDE: usize = 128;

static TABLE: [[u8; TABLE_SIDE]; TABLE_SIDE] = {
    let mut table = [[0; TABLE_SIDE]; TABLE_SIDE];
    let mut entry = 0;
    while entry < TABLE_SIDE * TABLE_SIDE {
        let (down, right) = (entry / TABLE_SIDE, entry % TABLE_SIDE);
        table[down][right] = endless(down as u32, right as u32) as u8;
        entry += 1;
    }
    table
};

const fn endless(down: u32, right: u32) -> u32 {
    let (long, short) = if down > right { (down, right) } else { (right, down) };
    match (long, short) {
        (1, 0) => 3,
        (2, 2) => 4,
        _ => {
            let (along, across) = (long.div_ceil(2), (long + short).div_ceil(3));
            let least = if along > across { along } else { across };
            least + (least + long + short) % 2
        }
    }
}

/// The distance between `a` and `b` on a board of `rows` × `cols`.
#[inline]
pub(crate) fn distance((rows, cols): (u32, u32), a: Square, b: Square) -> u32 {
    let (down, right) = (a.row.abs_diff(b.row), a.col.abs_diff(b.col));
    let corner = |s: Square| (s.row == 0 || s.row == rows - 1) && (s.col == 0 || s.col == cols - 1);
    if (down, right) == (1, 1) && (corner(a) || corner(b)) {
        4
    } else if ((down | right) as usize) < TABLE_SIDE {
        TABLE[down as usize][right as usize].into()
    } else {
        endless(down, right)
    }
}
