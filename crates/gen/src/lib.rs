//! Makes test cases for both problems from a seed, from one board to a complete test set.
//!
//! A failing test must be reproducible, and a gigabyte of cases should be made on all cores. Both
//! follow from one rule: a case depends only on its [`Recipe`], the seed and its index, on any
//! machine and in every release. Each case has random numbers of its own, so the millionth is made
//! without the ones before it, and threads or machines can share a run without talking.
//!
//! A [`Recipe`] says what kind of cases are wanted. A [`Generator`] adds a seed and gives the case
//! at any index. A [`Stream`] writes an [`Amount`] of them as one file, and a [`Suite`] is a set of
//! files that is planned to catch wrong programs.
//!
//! In the source, begin with `generator.rs`. What belongs to one problem is in `puzzle/` or
//! `knight/`, and `problem.rs` chooses between them. The order and the bounds of all random draws
//! are frozen, so a new way of drawing must be a new [`Shape`].
//!
//! ```
//! use casemill_gen::{Generator, Only, Recipe};
//! use casemill_io::{Answer, Problem};
//!
//! let mut recipe = Recipe::new(Problem::Puzzle);
//! (recipe.rows, recipe.cols, recipe.only) = (Some(2..=2), Some(3..=3), Some(Only::No));
//! let board = Generator::new(&recipe, 7)?.board(1_000_000);
//! assert_eq!(board.answer(), Answer::Solvable(false));
//!
//! let mut text = Vec::new();
//! board.write(&mut text);
//! assert!(text.starts_with(b"2 3\n"));
//! # Ok::<(), casemill_gen::Error>(())
//! ```
#![forbid(unsafe_code)]

mod board;
mod generator;
mod knight;
mod plan;
mod problem;
mod puzzle;
mod random;
mod recipe;
mod shape;
mod sizes;
mod stream;
mod suite;

pub use board::Board;
pub use generator::{Generator, Scratch};
pub use puzzle::Blank;
pub use recipe::{Only, Recipe};
pub use shape::Shape;
pub use stream::{Amount, Shard, Stream};
#[doc(hidden)]
pub use suite::{Part, Series};
pub use suite::{Subtask, Suite, SuiteInput};

/// Why a request cannot be met. It names the flags of `casemill gen` that would change that.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// Refuses the request with a formatted reason, unless the condition holds.
macro_rules! require {
    ($holds:expr, $($reason:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::Error(format!($($reason)+)));
        }
    };
}
use require;
