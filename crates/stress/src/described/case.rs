//! An input and its right output, as the search and the shrinker carry them.

use std::{sync::Arc, time::Duration};

use casemill_ctd::Sample;

/// One valid input.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Input {
    /// Its description has read it, so it can be made simpler.
    Described(Sample),
    Plain(Arc<[u8]>),
}

impl Input {
    pub(super) fn text(&self) -> &[u8] {
        match self {
            Self::Described(sample) => sample.text(),
            Self::Plain(text) => text,
        }
    }
}

/// What an output is judged against.
#[derive(Clone, Debug)]
pub(crate) enum RightOutput {
    /// The reference wrote this, in this time.
    Written(Arc<[u8]>, Duration),
    /// There is a checker, and no reference.
    LeftToChecker,
    /// Any output passes.
    Unknown,
}

impl RightOutput {
    pub(super) fn text(&self) -> Option<&[u8]> {
        if let Self::Written(text, _) = self { Some(text) } else { None }
    }

    pub(super) fn is_checked(&self) -> bool {
        !matches!(self, Self::Unknown)
    }
}
