//! Using all cores on one input, with results that do not depend on the number of threads.
//!
//! A [`Mill`] is a pool of threads with its settings. It cuts an input into batches, lets the threads read
//! and solve them in any order, and gives the results back in the order of the input, on the calling thread.
//! Only a bounded window of batches is in flight, so memory does not grow with the file. A single case that
//! is very large or very hard is shared among the threads too.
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
//!
//! # Where to read next
//!
//! `pipeline.rs` has [`Mill::read`] and its hidden form `read_in_segments`, on which every command that reads
//! cases is built: `solve.rs`, `pick.rs` and `extract.rs` are three such jobs. Beneath them, `job_window.rs` runs jobs and keeps their order, and
//! `batch_source.rs` chooses the size of batches. `puzzle.rs` and `knight/` have what is particular to a
//! problem.
#![forbid(unsafe_code)]

mod answers;
mod batch_source;
mod extract;
mod job_window;
mod knight;
mod mill;
mod pick;
mod pipeline;
mod pool;
mod progress;
mod puzzle;
mod solve;

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use casemill_io::{Diagnostic, Document};

pub use self::{
    answers::Answers,
    mill::{Config, Mill},
    progress::{Progress, Proving},
};
#[doc(hidden)]
pub use self::{pipeline::Collected, solve::Solve};

/// Why a run ended early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input cannot be read, or the output written.
    #[error(transparent)]
    Io(#[from] casemill_io::Error),
    /// The system gives no threads. No job fails for that any more: it runs on the calling thread.
    #[doc(hidden)]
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
        let (_, cases) = document.accepted();
        Self::NoSuchCase { case, cases }
    }
}

/// Locks `mutex` even if a thread has panicked with it. That panic reaches the caller through rayon, and need
/// not be raised a second time.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
