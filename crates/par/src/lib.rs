//! All cores on one input: batches are read concurrently and their results come back in order, and a
//! single large or hard case is shared out. No result depends on the number of threads.
//!
//! ```
//! use casemill_io::{Answer, Input};
//! use casemill_par::{Config, Error, Mill};
//!
//! let mill = Mill::new(Config::default());
//! let input = Input::from_reader("example", "1\n2 3\n3 0 0\n0 0 1\n".as_bytes())?;
//! let mut document = mill.open(input, None)?;
//!
//! let mut all = Vec::new();
//! mill.solve(&mut document, |answers| {
//!     all.extend(answers.iter());
//!     Ok::<(), Error>(())
//! })?;
//! assert_eq!(all, [Answer::Moves(Some(1))]);
//! # Ok::<(), Error>(())
//! ```
#![forbid(unsafe_code)]

mod answers;
mod extract;
mod in_order;
mod knight;
mod mill;
mod pick;
mod pipeline;
mod progress;
mod proof;
mod puzzle;
mod solve;
mod supply;

use std::time::Duration;

pub use answers::Answers;
use casemill_io::{Diagnostic, Document};
pub use mill::{Config, Mill};
#[doc(hidden)]
pub use pipeline::Collected;
pub use progress::{Progress, Proving};
pub use solve::Solve;

/// Why a run ended early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input cannot be read, or the output written.
    #[error(transparent)]
    Io(#[from] casemill_io::Error),
    /// The system gives no threads.
    #[error("cannot start the threads: {0}")]
    Threads(String),
    /// A case's shortest tour was not proven within [`Config::case_time_limit`].
    #[error(
        "case {} is not proven after {}: its answer is at least {} and at most {}",
        .0.case, humantime::format_duration(*.1), .0.lower, .0.upper
    )]
    TimeLimit(Proving, Duration),
    /// The input ends before a case that was asked for by its number.
    #[error("there is no case {case}: the input has {cases} case{}", if *.cases == 1 { "" } else { "s" })]
    NoSuchCase {
        /// The number asked for.
        case: u64,
        /// The number of cases in the input.
        cases: u64,
    },
}

impl Error {
    fn invalid(diagnostic: Diagnostic) -> Self {
        Self::Io(casemill_io::Error::Invalid(diagnostic.into()))
    }

    fn no_such_case(case: u64, document: &Document) -> Self {
        Self::NoSuchCase { case, cases: document.accepted().1 }
    }
}
