//! The fewest moves in which a chess knight captures every enemy. No I/O and no threads.
#![forbid(unsafe_code)]

mod bfs;
mod board;
mod distances;
mod formula;
mod search;
mod strip;

pub use board::{Board, Error, MAX_CELLS, MAX_ENEMIES, Square};
pub use distances::{DistanceMethod, Distances, Source};
pub use search::Search;

/// An order of captures and its length.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tour {
    /// The number of moves.
    pub moves: u64,
    /// The enemies in the order of their capture, as indices into [`Board::pieces`].
    pub order: Vec<usize>,
}
