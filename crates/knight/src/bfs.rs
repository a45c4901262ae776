//! Breadth-first search: the definition of a distance, in O(cells) time and one bit a square.

use bitvec::prelude::*;
use bumpalo::{Bump, collections::Vec};

use crate::Square;

/// The distance between two squares that no route joins.
pub(crate) const UNREACHABLE: u32 = u32::MAX;

/// Writes the distance from `source` to each of `targets` into `steps`.
pub(crate) fn search(
    (rows, cols): (u32, u32),
    source: Square,
    targets: &[Square],
    steps: &mut [u32],
    arena: &Bump,
) {
    let index = |square: Square| square.row as usize * cols as usize + square.col as usize;
    let words = (rows as usize * cols as usize).div_ceil(usize::BITS as usize);
    let visited = arena.alloc_slice_fill_copy(words, 0_usize).view_bits_mut::<Lsb0>();
    let wanted = arena.alloc_slice_fill_copy(words, 0_usize).view_bits_mut::<Lsb0>();
    targets.iter().for_each(|&target| wanted.set(index(target), true));
    steps.fill(UNREACHABLE);

    let (mut frontier, mut next) = (Vec::new_in(arena), Vec::new_in(arena));
    frontier.push(source);
    visited.set(index(source), true);
    let mut depth = 0;
    let mut missing = targets.len();
    while missing > 0 && !frontier.is_empty() {
        for square in frontier.drain(..) {
            if wanted[index(square)] {
                for (_, step) in targets.iter().zip(&mut *steps).filter(|(t, _)| **t == square) {
                    *step = depth;
                    missing -= 1;
                }
            }
            next.extend(square.jumps(rows, cols).filter(|&to| !visited.replace(index(to), true)));
        }
        std::mem::swap(&mut frontier, &mut next);
        depth += 1;
    }
}
