//! The fewest moves in which a chess knight captures every enemy. No I/O and no threads.
//!
//! The answer comes in two steps. The first finds the [`Distances`] between all pieces, in constant
//! time for a pair however large the board is. The second finds the best order of captures, which
//! is a travelling salesman's problem on that table. Up to 12 enemies, a dynamic program over the
//! subsets of enemies (the *subset DP*) solves it. With more, a [`Search`] does, by branch and cut.
//! Both are exact.
//!
//! [`Board::tour`] does all of that for one board, and [`Board::route`] lists the squares on the
//! way. For many boards, a [`Solver`] is far quicker, because it runs the subset DP on 32 at once,
//! which pays up to 15 enemies.
//!
//! In the source, `solver.rs` chooses the method. Distances come from `formula.rs`, or from
//! `strip.rs` on a narrow board, and both work in `u16` or `u32` (`coordinate.rs`). The subset DP is
//! plain in `subset.rs` and vectorised in `lanes.rs`, and `search/mod.rs` introduces the search.
//! `small.rs` has a board as a set of bits.
//!
//! ```
//! use casemill_knight::{Board, Square};
//!
//! let enemies = [Square::new(2, 0), Square::new(2, 1), Square::new(2, 3)];
//! let tour = Board::new(3, 4, Square::new(0, 0), &enemies)?.tour().expect("all can be reached");
//! assert_eq!(tour.moves, 7);
//! assert_eq!(tour.order.len(), 3);
//! # Ok::<(), casemill_knight::Error>(())
//! ```
#![forbid(unsafe_code)]

mod bfs;
mod board;
mod coordinate;
mod distances;
mod formula;
mod group;
mod lanes;
mod limit;
mod route;
mod search;
mod small;
mod solver;
mod strip;
mod subset;

pub use board::{Board, Error, MAX_CELLS, MAX_ENEMIES, Square};
#[doc(hidden)]
pub use distances::Source;
pub use distances::{DistanceMethod, Distances};
#[doc(hidden)]
pub use limit::{SearchLimit, Unproven};
pub use search::Search;
#[doc(hidden)]
pub use small::SmallBoard;
pub use solver::Solver;

/// An order of captures and its length.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tour {
    /// The number of moves.
    pub moves: u64,
    /// The enemies in the order of their capture, as indices into [`Board::pieces`].
    pub order: Vec<usize>,
}
