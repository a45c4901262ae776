//! Checking that an input is spaced as a judge requires: one space between numbers, a line for each
//! header and each row, no leading zeros, and nothing else. A case that is so spaced is called *tidy*.
//!
//! This is no second parser. The reader has already found each case and its size, so only the gaps are
//! left to look at. As in the reader, vector code recognises a tidy case (`vector.rs`, `small.rs`), and any
//! other is gone through word by word to find which rules it breaks (`rules.rs`).
//!
//! The work is shared like this:
//!
//! ```text
//! "2\n"   case case case   "\n"   case case   "\n"
//!   |     \--- batch ---/    |    \ batch /     |
//!   |      SpacingChecker    |  SpacingChecker  |      on the workers
//!   +------------------------+------------------+
//!                      BoundaryText                    on the calling thread
//! ```
//!
//! A [`SpacingChecker`] takes the cases of one batch and the gaps between them. The [`SpacingReport`]
//! adds up the batches in order, and itself checks the text that no worker sees whole (`boundary.rs`).

mod boundary;
mod checker;
mod large;
mod report;
mod rewrite;
mod rules;
mod small;
mod vector;

pub use self::{
    checker::{BatchIssues, SpacingChecker},
    report::{SpacingIssue, SpacingReport},
};
