//! Random numbers that are the same on every machine.

use dashu_int::{IBig, UBig, ops::BitTest};
use rand_xoshiro::{
    SplitMix64,
    rand_core::{Rng, SeedableRng},
};

use super::range::Range;

#[derive(Clone)]
pub(super) struct Random(SplitMix64);

impl Random {
    /// The stream with this `number` among those of `seed`.
    pub(super) fn new(seed: u64, number: u64) -> Self {
        let mix = |word| SplitMix64::seed_from_u64(word).next_u64();
        Self(SplitMix64::seed_from_u64(mix(mix(seed) ^ number)))
    }

    #[inline(always)]
    pub(super) fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number below `bound`, exactly uniform, by Lemire's multiplication and rejection.
    #[inline(always)]
    pub(super) fn below(&mut self, bound: u64) -> u64 {
        loop {
            let product = u128::from(self.word()) * u128::from(bound);
            let rest = product as u64;
            // A rest below 2⁶⁴ mod `bound` would bias the result. The first test mostly saves the division.
            if rest >= bound || rest >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    pub(super) fn one_in(&mut self, times: u64) -> bool {
        self.below(times) == 0
    }

    /// A number from 0 up to 1.
    pub(super) fn fraction(&mut self) -> f64 {
        (self.word() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub(super) fn one_of<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u64) as usize].clone()
    }

    /// Any number of `range`. In one of over 2⁶⁴ numbers, the chances differ by less than one part in 2⁶⁴.
    pub(super) fn within(&mut self, range: &Range) -> IBig {
        let count = range.count();
        if let Ok(count) = u64::try_from(&count) {
            return &range.least + self.below(count);
        }
        let words = count.bit_len().div_ceil(64) + 1;
        let bytes: Vec<_> = (0..words).flat_map(|_| self.word().to_le_bytes()).collect();
        &range.least + IBig::from(UBig::from_le_bytes(&bytes)) % count
    }
}
