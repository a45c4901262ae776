//! The fewest moves in which a chess knight captures every enemy. No I/O and no threads.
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
mod distances;
mod formula;
mod group;
mod lanes;
mod limit;
mod route;
mod search;
mod solver;
mod strip;
mod subset;

pub use board::{Board, Error, MAX_CELLS, MAX_ENEMIES, Square};
pub use distances::{DistanceMethod, Distances, Source};
#[doc(hidden)]
pub use limit::{SearchLimit, Unproven};
pub use search::Search;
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
