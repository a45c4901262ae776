//! Reading multi-case judge files: map or stream an input, cut it into batches, read the cases of a
//! batch, and say where a fault is. No threads: `casemill-par` reads the batches concurrently.
//!
//! One plain reader defines what a file means. The vector code only ever vouches for a legal board;
//! whatever else it meets, it hands over.
//!
//! ```
//! use casemill_io::{Cases, Document, Input, Puzzle, ReadOptions};
//!
//! let options = ReadOptions::default();
//! let input = Input::from_bytes("example", b"2 2\n1 2\n3 0\n2 2\n2 1\n3 0\n0 0\n".to_vec());
//! let batch = Document::open(input, None, options.kernel)?.next_batch(1 << 20)?.expect("some text");
//!
//! let mut solvable = Vec::new();
//! Cases::new(&mut Puzzle::default(), &batch, u64::MAX, &options)
//!     .for_each(|case| solvable.push(case.board.is_solvable()));
//! assert_eq!(solvable, [true, false]);
//! # Ok::<(), casemill_io::Error>(())
//! ```

mod answer;
mod bounds;
mod cases;
mod diagnostic;
mod document;
mod form;
#[cfg(test)]
mod guarded_tests;
mod incremental;
mod knight;
mod lines;
mod output;
mod preamble;
mod problem;
mod puzzle;
mod rows;
mod skim;
mod source;
mod split;
mod window;
mod words;
mod write;

pub use answer::Answer;
pub use bounds::{Bounds, Breach};
#[doc(hidden)]
pub use cases::IllegalCase;
pub use cases::{Case, Cases, Format, ReadOptions, Reading};
pub use diagnostic::{Diagnostic, Error, Excerpt, Fault};
pub use document::{Accepted, Document, Next};
pub use form::{Blemish, Form, Proofreader, Proofs};
#[doc(hidden)]
pub use incremental::{Segment, SegmentReader};
pub use knight::Knight;
pub use output::Output;
pub use problem::{MAX_CELLS, Problem, Size};
pub use puzzle::{LargeBoard, Puzzle, Run};
pub use skim::Skim;
pub use source::{Batch, Input, Packing};
pub use write::{write_knight, write_puzzle};
