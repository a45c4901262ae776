//! Judging and timing programs on tests.
#![forbid(unsafe_code)]

mod verdict;

pub use self::verdict::Verdict;
