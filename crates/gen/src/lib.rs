//! Seeded cases. A case depends only on its [`Recipe`], the seed and its index, on any machine and in
//! every release.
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
pub use suite::{Part, Suite, SuiteInput};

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
