//! Reading and writing judge files that hold many cases and may be gigabytes long.
//!
//! A case's place in a file is known only once all cases before it are read, and yet the reading should
//! be shared among threads. So an input is cut into *batches* at places where a case probably starts.
//! Any thread can read a batch on that guess, and its result counts once the batch before it has ended
//! exactly there. This crate has each of those steps, and starts no threads: `casemill-par` runs them
//! in parallel, and most programs should start there.
//!
//! One plain reader, which takes a word at a time, defines what a file means. The vector code is only
//! a shortcut. It may declare a board legal, and it leaves anything else to the plain reader, so errors
//! are always the plain reader's.
//!
//! ```
//! use casemill_io::{Cases, Document, Input, Puzzle, ReadOptions};
//!
//! let options = ReadOptions::default();
//! let input = Input::from_bytes("example", b"2 2\n1 2\n3 0\n2 2\n2 1\n3 0\n0 0\n".to_vec());
//! let mut document = Document::open(input, None, options.kernel)?;
//! let batch = document.next_batch(1 << 20)?.expect("some text");
//!
//! let mut solvable = Vec::new();
//! Cases::new(&mut Puzzle::default(), &batch, u64::MAX, &options)
//!     .for_each(|case| solvable.push(case.board.is_solvable()));
//! assert_eq!(solvable, [true, false]);
//! # Ok::<(), casemill_io::Error>(())
//! ```
//!
//! # Where to read next
//!
//! The folders are listed in the order in which text passes through them.
//!
//! | Folder | Its job | Start at |
//! |---|---|---|
//! | `source` | Get the bytes of a file, a pipe or a compressed stream | [`Input`] |
//! | `document` | Cut an input into batches, and accept them in order | [`Document`] |
//! | `read` | Read the cases of one batch | [`Cases`] |
//! | `puzzle`, `knight` | Read and write the boards and answers of one problem | [`Puzzle`], [`Knight`] |
//! | `spacing` | Check that legal cases are spaced as a judge requires | |
//! | `output` | Write a file so that it appears only when it is complete | [`Output`] |
//!
//! All of them use `text` (words, lines and blocks of bytes), `problem` (sizes, bounds and answers) and
//! `diagnostic` (errors and their places). `source` and `output` hand compressed data to the caller's threads
//! through `workers`, and leave what differs between operating systems to `sys`.

mod compat;
mod diagnostic;
mod document;
mod knight;
mod names;
mod output;
mod problem;
mod puzzle;
mod read;
mod source;
mod spacing;
#[doc(hidden)]
pub mod sys;
mod text;
mod workers;

#[doc(hidden)]
pub use self::{
    compat::*,
    diagnostic::clip,
    document::Next,
    names::{has_extension, stays_inside, with_slashes},
    output::TemporaryFolder,
    problem::write::CaseWriter,
    puzzle::{BoardPart, LargeBoard},
    read::{CaseGroup, IllegalCase, Reading, Segment, SegmentReader, Skim, Visitor},
    spacing::{BatchIssues, SpacingChecker, SpacingIssue, SpacingReport},
    text::BOM,
    workers::Workers,
};
pub use self::{
    diagnostic::{Diagnostic, Error, Excerpt, Fault},
    document::{Accepted, Document},
    knight::{Knight, write_knight},
    output::Output,
    problem::{Answer, Bounds, BoundsViolation, MAX_CELLS, Problem, Size},
    puzzle::{Puzzle, write_puzzle},
    read::{Case, Cases, Format, ReadOptions},
    source::{Batch, Input, Packing},
};
