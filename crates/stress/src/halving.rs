//! The step sizes of shrinking, which tries a large change first and halves it when that is too much.

use std::iter;

/// `largest`, half of it rounded up, and so on down to 1. For 5 that is 5, 3, 2, 1; for 0, nothing.
pub(crate) fn halving_steps(largest: usize) -> impl Iterator<Item = usize> {
    let first = (largest > 0).then_some(largest);
    iter::successors(first, |&step| (step > 1).then_some(step.div_ceil(2)))
}
