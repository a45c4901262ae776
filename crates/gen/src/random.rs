//! The random numbers of one case. Every draw here decides released bytes: none may ever change.

/// What SplitMix64 adds to its state for each word.
const STEP: u64 = 0x9E37_79B9_7F4A_7C15;

/// A seed, with the mixing done that all its cases share.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seed(u64);

impl Seed {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Random(seed).next_word())
    }
}

/// SplitMix64. It has one word of state, so starting a new generator for every case costs next to
/// nothing. It is written out here so that the compiler can run many side by side in a vector.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Random(u64);

impl Random {
    /// The stream of case `index`.
    #[inline(always)]
    pub(crate) fn new(seed: Seed, index: u64) -> Self {
        Self(Self(seed.0 ^ index).next_word())
    }

    #[inline(always)]
    fn next_word(&mut self) -> u64 {
        self.next_word_if(true)
    }

    /// The next word if it is `wanted`. If not, the stream stays where it is and the result means nothing.
    #[inline(always)]
    fn next_word_if(&mut self, wanted: bool) -> u64 {
        self.0 = self.0.wrapping_add(if wanted { STEP } else { 0 });
        let word = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let word = (word ^ word >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        word ^ word >> 31
    }

    /// A number below each of `bounds`, exactly uniform, all from one word.
    ///
    /// They are the digits, in a mixed radix, of a number below the product of the bounds, which must
    /// fit a word. That number is drawn by Lemire's multiplication and rejection.
    #[inline(always)]
    pub(crate) fn below_each<const N: usize>(&mut self, bounds: [u32; N]) -> [u32; N] {
        let product = bounds.iter().fold(1, |product, &bound| product * u64::from(bound));
        loop {
            let mut rest = self.next_word();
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

/// The draws of one [`Random::below_each`], from only the upper half of its word, as vector code can
/// multiply it. They are the true ones unless they are [in doubt](Estimate::is_in_doubt).
pub(crate) struct Estimate {
    rest: u32,
}

impl Estimate {
    /// Takes the next word of `random` if it is `wanted`. If not, the draws mean nothing.
    #[inline(always)]
    pub(crate) fn new(random: &mut Random, wanted: bool) -> Self {
        Self { rest: (random.next_word_if(wanted) >> 32) as u32 }
    }

    #[inline(always)]
    pub(crate) fn below(&mut self, bound: u32) -> u64 {
        let wide = u64::from(self.rest) * u64::from(bound);
        self.rest = wide as u32;
        wide >> 32
    }

    /// Whether the draws may be wrong, given that the product of their bounds is at most `product`.
    ///
    /// The lower half of the word would add less than that to the rest, which changes no draw unless it
    /// carries. And the word is not rejected unless the rest is 0.
    #[inline(always)]
    pub(crate) fn is_in_doubt(&self, product: u32) -> bool {
        self.rest.wrapping_add(product) <= product
    }
}
