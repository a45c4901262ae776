//! Whether an M × N sliding puzzle can be solved, and how. No I/O and no threads.
//!
//! ```
//! use casemill_puzzle::Board;
//!
//! let board = Board::new(3, 3, vec![1, 0, 3, 4, 2, 5, 7, 8, 6])?;
//! assert!(board.is_solvable());
//! assert_eq!(board.inversions(), 4);
//! assert!(Board::new(2, 2, vec![1, 1, 2, 0]).is_err());
//! # Ok::<(), casemill_puzzle::Error>(())
//! ```
#![forbid(unsafe_code)]

mod board;
mod inversions;
mod moves;
mod summary;
mod tally;
mod tiny;

pub use board::{Board, Error, MAX_CELLS};
pub use inversions::Inversions;
pub use moves::Move;
pub use summary::Summary;
pub use tally::Tally;
pub use tiny::Tiny;
