//! A range of integers of any size, and finding the part of it that passes a test.

use dashu_int::{IBig, ops::BitTest};

/// The integers from `least` to `most`. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Range {
    pub(super) least: IBig,
    pub(super) most: IBig,
}

impl Range {
    pub(super) fn new(least: impl Into<IBig>, most: impl Into<IBig>) -> Option<Self> {
        let (least, most) = (least.into(), most.into());
        (least <= most).then_some(Self { least, most })
    }

    pub(super) fn only(number: IBig) -> Self {
        Self { least: number.clone(), most: number }
    }

    pub(super) fn count(&self) -> IBig {
        &self.most - &self.least + 1
    }

    pub(super) fn is_single(&self) -> bool {
        self.least == self.most
    }

    /// The bits of its longest number.
    pub(super) fn bits(&self) -> usize {
        self.least.bit_len().max(self.most.bit_len())
    }

    /// Its number that is nearest to `number`.
    pub(super) fn nearest(&self, number: impl Into<IBig>) -> IBig {
        number.into().max(self.least.clone()).min(self.most.clone())
    }

    /// Its numbers up to `most`, or else its least.
    pub(super) fn up_to(&self, most: impl Into<IBig>) -> Self {
        Self { least: self.least.clone(), most: self.nearest(most) }
    }

    /// Its numbers from `least` on, or else its greatest.
    pub(super) fn from(&self, least: impl Into<IBig>) -> Self {
        Self { least: self.nearest(least), most: self.most.clone() }
    }

    /// Its numbers that are at most `distance` from the one nearest to zero.
    pub(super) fn near_zero(&self, distance: &IBig) -> Self {
        let centre = self.nearest(0);
        self.from(&centre - distance).up_to(centre + distance)
    }

    /// The least `x` for which its numbers up to `x` pass, or else its greatest number. A range must pass if
    /// a part of it does. The tests are about twice as many as the bits of the distance between `x` and `guess`.
    pub(super) fn first_passing(
        &self,
        guess: &IBig,
        mut passes: impl FnMut(&Self) -> bool,
    ) -> IBig {
        let mut is_enough = |x: &IBig| *x == self.most || passes(&self.up_to(x.clone()));
        // The answer is always above `low`, and at most `high`.
        let (mut low, mut high) = (&self.least - 1, self.most.clone());
        let (mut probe, mut step) = (self.nearest(guess.clone()), IBig::ONE);
        while low < probe && probe <= high && &high - &low > IBig::ONE {
            if is_enough(&probe) {
                high = probe;
                probe = &high - &step;
            } else {
                low = probe;
                probe = &low + &step;
            }
            step <<= 1;
        }
        while &high - &low > IBig::ONE {
            let middle: IBig = (&low + &high) >> 1;
            if is_enough(&middle) { high = middle } else { low = middle }
        }
        high
    }

    /// The greatest `x` for which its numbers from `x` on pass, or else its least number.
    pub(super) fn last_passing(&self, guess: &IBig, mut passes: impl FnMut(&Self) -> bool) -> IBig {
        -self.negated().first_passing(&-guess, |range| passes(&range.negated()))
    }

    fn negated(&self) -> Self {
        Self { least: -&self.most, most: -&self.least }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ends_are_found_from_any_guess() {
        let range = Range::new(-5, 9).unwrap();
        for (wanted, guess) in (-7..12).flat_map(|x| (-7..12).map(move |y| (x, IBig::from(y)))) {
            let first = range.first_passing(&guess, |part| part.most >= wanted.into());
            let last = range.last_passing(&guess, |part| part.least <= wanted.into());
            assert_eq!([first, last], [range.nearest(wanted), range.nearest(wanted)]);
        }
    }
}
