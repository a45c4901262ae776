//! The parity of the inversions among values below 256, kept in two vector registers.
//!
//! One has a bit for each value, set if that value has come an odd number of times. A new value makes an
//! inversion with each bit above its own. Those bits are folded into the other register with exclusive or,
//! and counted once, at the end. This decides a small board alone, and is the root of a larger one's tree.

use casemill_simd::{Lanes, Simd};

pub(crate) const ROOT_BITS: usize = 256;

/// A bit for each value.
pub(crate) type RootBits = [u8; ROOT_BITS / 8];

/// For each value, its own bit and the bits above it.
#[repr(align(64))]
struct RootMasks([[RootBits; 2]; ROOT_BITS]);

static ROOT_MASKS: RootMasks = {
    let mut masks = [[[0; _]; 2]; ROOT_BITS];
    let mut value = ROOT_BITS;
    let mut above = [0; _];
    while value > 0 {
        value -= 1;
        masks[value][0][value / 8] = 1 << (value % 8);
        masks[value][1] = above;
        above[value / 8] |= 1 << (value % 8);
    }
    RootMasks(masks)
};

pub(crate) struct Root<S: Simd> {
    simd: S,
    seen: S::Lanes,
    larger: S::Lanes,
}

impl<S: Simd> Root<S> {
    /// A root that has `seen` some values already, whose inversions among themselves do not count.
    #[inline(always)]
    pub(crate) fn new(simd: S, seen: &RootBits) -> Self {
        Self { simd, seen: simd.load(seen), larger: simd.splat(0) }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, value: usize) {
        let [own, above] = &ROOT_MASKS.0[value];
        self.larger = self.larger ^ (self.seen & self.simd.load(above));
        self.seen = self.seen ^ self.simd.load(own);
    }

    #[inline(always)]
    pub(crate) fn seen(&self) -> RootBits {
        self.seen.bytes()
    }

    /// The number of values that have come an odd number of times.
    #[inline(always)]
    pub(crate) fn count(&self) -> u32 {
        ones(&words(&self.seen()))
    }

    #[inline(always)]
    pub(crate) fn has_odd_inversions(&self) -> bool {
        words(&self.larger.bytes()).into_iter().fold(0, |all, word| all ^ word).count_ones() % 2
            == 1
    }
}

#[inline(always)]
pub(crate) fn ones(words: &[u64]) -> u32 {
    let mut count = 0;
    for word in words {
        count += word.count_ones();
    }
    count
}

#[inline(always)]
pub(crate) fn words(root: &RootBits) -> [u64; ROOT_BITS / 64] {
    std::array::from_fn(|word| u64::from_le_bytes(root.as_chunks().0[word]))
}
