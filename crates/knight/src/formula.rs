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

/// The distance between `a` and `b` on a board of `rows` × `cols`. It has no branch, so that a loop
/// over boards becomes vector code.
#[inline(always)]
pub(crate) fn distance((rows, cols): (u32, u32), a: Square, b: Square) -> u32 {
    let (down, right) = (a.row.abs_diff(b.row), a.col.abs_diff(b.col));
    let long = down.max(right);
    let both = down + right;
    let least = long.div_ceil(2).max(both.div_ceil(3));
    let corner =
        |s: Square| ((s.row == 0) | (s.row + 1 == rows)) & ((s.col == 0) | (s.col + 1 == cols));
    let cornered = (long == 1) & (both == 2) & (corner(a) | corner(b));
    let detour = (both == 1) | (long == 2) & (both == 4) | cornered;
    least + (least + both) % 2 + 2 * u32::from(detour)
}
