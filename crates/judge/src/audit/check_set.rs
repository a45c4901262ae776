//! A set of a problem's checks, in one machine word.

use super::catalogue::{Audited, Check};

/// Some of a problem's checks. Bit `i` stands for [`Audited::check`] number `i`.
#[derive(Clone, Copy)]
pub(crate) struct CheckSet(pub(crate) u64);

impl CheckSet {
    pub(crate) const EMPTY: Self = Self(0);

    pub(super) fn all<F: Audited>() -> Self {
        const {
            assert!(
                F::MISTAKES.len() + F::KINDS.len() <= u64::BITS as usize,
                "a set holds at most 64 checks"
            )
        };
        Self(u64::MAX >> (u64::BITS as usize - F::checks().count()))
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn contains(self, check: usize) -> bool {
        self.0 & (1 << check) != 0
    }

    pub(crate) fn insert(&mut self, check: usize) {
        self.0 |= 1 << check;
    }

    pub(super) fn remove(&mut self, check: usize) {
        self.0 &= !(1 << check);
    }

    pub(super) fn toggle(&mut self, check: usize) {
        self.0 ^= 1 << check;
    }

    #[inline(always)]
    pub(crate) fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Those of its checks that are `wanted`.
    pub(super) fn filter<F: Audited>(self, wanted: impl Fn(&Check<F>) -> bool) -> Self {
        let mut kept = Self::EMPTY;
        for check in self.iter().filter(|&check| wanted(F::check(check))) {
            kept.insert(check);
        }
        kept
    }

    /// The numbers of its checks, in ascending order.
    pub(crate) fn iter(self) -> impl Iterator<Item = usize> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            lowest
        })
    }
}
