//! The closed form of a distance, on boards with both sides of at least [`MIN_SIDE`].
//!
//! A move gains at most 2 along one axis and 3 along both, and changes colour. The least number
//! that respects these three facts is the distance on an endless board, but for two near squares.
//! Edges matter only to a corner and its diagonal neighbour: a long route can be reordered to stay
//! inside its ends' bounding box (widened to five lines), and the tests compare the short ones with
//! breadth-first search on every board up to 12 × 12.

use std::hint::select_unpredictable;

use crate::coordinate::{Coordinate, Pair};

/// The shortest side on which the formula holds.
pub(crate) const MIN_SIDE: u32 = 5;

/// The distance between `a` and `b` on a board of `rows` × `cols`. It has no branch, so that a loop
/// over boards becomes vector code.
#[inline(always)]
pub(crate) fn distance<N: Coordinate>((rows, cols): Pair<N>, a: Pair<N>, b: Pair<N>) -> N {
    let [zero, one, two, three, four] = [0, 1, 2, 3, 4].map(N::from);
    let (down, right) = (a.0.gap(b.0), a.1.gap(b.1));
    let long = down.max(right);
    let both = down + right;
    // Both quotients are rounded up.
    let least = ((long + one) / two).max((both + two) / three);
    let is_at_edge = |line, lines| (line == zero) | (line + one == lines);
    let is_corner = |(row, col)| is_at_edge(row, rows) & is_at_edge(col, cols);
    let cornered = (long == one) & (both == two) & (is_corner(a) | is_corner(b));
    let detour = (both == one) | (long == two) & (both == four) | cornered;
    least + (least + both) % two + select_unpredictable(detour, two, zero)
}
