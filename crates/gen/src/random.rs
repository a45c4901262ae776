//! The random numbers of one case. Every draw here decides released bytes: none may ever change.

use rand_xoshiro::{
    SplitMix64,
    rand_core::{Rng, SeedableRng},
};

/// SplitMix64 has one word of state, so starting a new generator for every case costs next to
/// nothing.
pub(crate) struct Random(SplitMix64);

impl Random {
    /// The stream of case `index`.
    #[inline]
    pub(crate) fn new(seed: u64, index: u64) -> Self {
        let mix = |word| SplitMix64::seed_from_u64(word).next_u64();
        Self(SplitMix64::seed_from_u64(mix(mix(seed) ^ index)))
    }

    /// A number below each of `bounds`, exactly uniform, all from one word.
    ///
    /// They are the digits, in a mixed radix, of a number below the product of the bounds, which must
    /// fit a word. That number is drawn by Lemire's multiplication and rejection.
    #[inline(always)]
    pub(crate) fn below_each<const N: usize>(&mut self, bounds: [u32; N]) -> [u32; N] {
        let product = bounds.iter().fold(1, |product, &bound| product * u64::from(bound));
        loop {
            let mut rest = self.0.next_u64();
            let mut digits = bounds;
            for digit in &mut digits {
                let wide = u128::from(rest) * u128::from(*digit);
                (*digit, rest) = ((wide >> 64) as u32, wide as u64);
            }
            // A rest below 2⁶⁴ mod `product` would bias the result. The first test mostly saves the
            // division.
            if rest >= product || rest >= product.wrapping_neg() % product {
                return digits;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn below(&mut self, bound: u32) -> u32 {
        self.below_each([bound])[0]
    }

    #[inline(always)]
    pub(crate) fn between(&mut self, least: u32, most: u32) -> u32 {
        least + self.below(most - least + 1)
    }
}
