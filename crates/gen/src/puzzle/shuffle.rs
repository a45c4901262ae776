//! Shuffling tiles, which is most of the work for a random board.
//!
//! This is Fisher and Yates's shuffle inside out: each new tile takes a random place, whose tile moves to
//! the end. The places of three tiles come from one random word, and those of the last one or two from a
//! word each. `small.rs` does the same for many small boards at once.

use std::ops::Range;

use casemill_simd::{Kernel, Simd, dispatch};

use crate::random::Random;

/// Up to this tile, three draws come from one random word. The product of their bounds is at most 2⁶⁰, so
/// a rejection stays rare.
const MAX_SHARED_DRAW: usize = 1 << 20;

/// So many tiles fit in a core's own cache.
const CACHED_TILES: usize = 3 << 14;

/// Beyond those, this many places are drawn before any tile moves, and the tiles there are fetched
/// meanwhile.
const BLOCK: usize = 3 * 64;

/// The number of places that are loaded together. A processor may hold a load back until it knows where all
/// earlier stores go, so loading each place in its turn would make it wait for the one before.
const PLACES_AT_ONCE: usize = 6;

/// Fills `order` with the tiles from 1 on, uniformly, and returns whether the order is odd.
pub(super) fn shuffle(order: &mut [u32], random: &mut Random, kernel: Kernel) -> bool {
    let cached = order.len().min(CACHED_TILES);
    let mut swaps = draw_places(0..cached, random, |end, place| add_tile(order, end, place));
    if cached < order.len() {
        swaps += shuffle_in_blocks(order, random, kernel);
    }
    swaps % 2 == 1
}

/// Adds the tiles after the first [`CACHED_TILES`], and returns the number of swaps.
#[inline(never)]
fn shuffle_in_blocks(order: &mut [u32], random: &mut Random, kernel: Kernel) -> u32 {
    let mut places = [0; BLOCK];
    let mut swaps = 0;
    for start in (CACHED_TILES..order.len()).step_by(BLOCK) {
        let ends = start..order.len().min(start + BLOCK);
        let bytes = bytemuck::cast_slice(order);
        swaps += dispatch!(kernel, |simd| draw_places(
            ends.clone(),
            random,
            #[inline(always)]
            |end, place| {
                places[end - start] = place;
                simd.prefetch(bytes, size_of::<u32>() * place as usize);
            }
        ));
        let (groups, rest) = places[..ends.len()].as_chunks::<PLACES_AT_ONCE>();
        let mut end = start;
        let mut add = |place| {
            add_tile(order, end, place);
            end += 1;
        };
        groups.iter().for_each(|&group| group.into_iter().for_each(&mut add));
        rest.iter().copied().for_each(add);
    }
    swaps
}

/// Draws a place for each of `ends`, which must start at a multiple of three: that cell, or any before it.
/// Returns how many are before it, and so make a swap.
#[inline(always)]
fn draw_places(ends: Range<usize>, random: &mut Random, mut put: impl FnMut(usize, u32)) -> u32 {
    // A copy can stay in a register.
    let mut copy = *random;
    let (mut end, mut swaps) = (ends.start, 0);
    let mut put = |end: usize, place: u32| {
        put(end, place);
        swaps += u32::from(place < end as u32);
    };
    while end + 3 <= ends.end.min(MAX_SHARED_DRAW) {
        let places = copy.below_each([1, 2, 3].map(|nth| (end + nth) as u32));
        put(end, places[0]);
        put(end + 1, places[1]);
        put(end + 2, places[2]);
        end += 3;
    }
    (end..ends.end).for_each(|end| put(end, copy.below(end as u32 + 1)));
    *random = copy;
    swaps
}

/// Puts the tile after the first `end` at `place`.
#[inline(always)]
fn add_tile(order: &mut [u32], end: usize, place: u32) {
    order[end] = order[place as usize];
    order[place as usize] = end as u32 + 1;
}
