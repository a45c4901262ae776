//! What a judge does with its test data: find it, validate it, audit it, package it, and check a
//! program's output against it.
//!
//! A contest goes wrong if a test breaks the statement's promises, if an answer file is wrong, or if the
//! tests are so weak that wrong programs pass. This crate guards against each. It trusts no answer file,
//! and solves each input itself on a [`Mill`](casemill_par::Mill). Inputs and outputs are streamed, and
//! nothing is printed: every job returns a value for the caller to show.
//!
//! | To | Start at | Source folder |
//! |---|---|---|
//! | Find the tests in folders and zips | [`TestSet::find`] | `find` |
//! | Compare an output with the right answers | [`Checker`], or [`Comparison`] if the answers are at hand | `compare` |
//! | Compare an output with an answer file, for any problem | [`WordComparison`] | `compare` |
//! | Check the spacing, bounds and answer files of tests, and repair them | [`Validator`], with [`Descriptions`] for other problems | `validate` |
//! | Learn which known mistakes the tests catch | [`Audit::of`] | `audit` |
//! | Fit a suite to subtasks, budgets and a time limit | [`SuitePlan`] | `plan` |
//! | Write a generated suite in a judge's layout | [`Package`] | `package` |
//! | Write many files as one new folder or zip | `Destination` | `destination` |
//!
//! Each folder's `mod.rs` explains its approach. [`Rules`] holds the bounds for validating and auditing.
//!
//! For example, this compares an output with the right answers of two puzzles. Letter case and line ends
//! do not count, so only the second answer is wrong:
//!
//! ```
//! use casemill_io::Answer;
//! use casemill_judge::Comparison;
//!
//! let mut comparison = Comparison::new("yes\r\nYES".as_bytes());
//! comparison.expect(Answer::Solvable(true))?;
//! comparison.expect(Answer::Solvable(false))?;
//! let verdict = comparison.finish()?;
//! assert_eq!(verdict.first().expect("a mismatch").to_string(), "case 2: expected NO, found YES");
//! # Ok::<(), std::io::Error>(())
//! ```
#![forbid(unsafe_code)]

mod audit;
mod compare;
mod compat;
mod destination;
mod find;
mod package;
mod plan;
mod problem;
mod record;
mod rules;
mod validate;

use std::{io, path::Path};

#[doc(hidden)]
pub use audit::MistakeMatcher;
pub use audit::{
    Audit, Coverage, Histogram, Item, ItemKind, ItemStatus, MistakeMatch, OPERATION_BUDGET,
    SubtaskAudit, Witness,
};
pub use compare::{
    Checker, Comparison, Difference, Mismatch, MismatchKind, Strictness, Verdict, WordComparison,
};
#[doc(hidden)]
pub use compat::*;
#[doc(hidden)]
pub use destination::{Destination, is_zip_name};
#[doc(hidden)]
pub use find::{Constants, is_hidden, scalar_text, skipped_files_note, unpack_if_zip_has};
pub use find::{Descriptions, Entry, MAX_ZIP_BYTES, MAX_ZIP_ENTRIES, Test, TestSet};
pub use package::{Layout, Package};
pub use plan::{Gap, PlannedSuite, SuitePlan};
#[doc(hidden)]
pub use problem::can_begin_output;
#[doc(hidden)]
pub use record::{Record, Recorded};
pub use rules::{BoundFlags, Rules};
#[doc(hidden)]
pub use validate::EntryText;
pub use validate::{Finding, Remedy, Repeat, Repeats, Report, Severity, Validator};

/// Why a job could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read or written, or an input is not legal.
    #[error(transparent)]
    Io(#[from] casemill_io::Error),
    /// A description has a mistake, or refuses an input that must be valid.
    #[error("{0}")]
    Description(#[source] casemill_ctd::Error),
    /// The package of this name has input validators, but none that is a description.
    #[error(
        "cannot validate {0}: none of its input validators is a .ctd file, and no others are run"
    )]
    NoDescription(String),
    /// An input could not be solved.
    #[error(transparent)]
    Solve(casemill_par::Error),
    /// A case of a named file was not proven within the mill's `case_time_limit`.
    #[error(
        "{file}: {}{cause}",
        .mistake.map(|name| format!("a board that `{name}` needs for ")).unwrap_or_default()
    )]
    #[non_exhaustive]
    TimeLimit {
        /// The input's name.
        file: String,
        /// The mistake of an audit that needs the answer, if the board is not the case's own.
        mistake: Option<&'static str>,
        /// The [`casemill_par::Error::TimeLimit`] with the case and the bounds of the answer.
        cause: casemill_par::Error,
    },
    /// The answer file of this name is not right.
    #[error("the jury's answer is wrong: {}:{}:{}: {}", .0, .1.line, .1.column, .1)]
    Jury(String, Box<Mismatch>),
    /// The inputs of these names are for different problems.
    #[error("{0} and {1} are for different problems; audit one at a time")]
    Mixed(String, String),
    /// Writing a suite would replace the file of this name, which is the user's own or was edited.
    #[error(
        "{0} is not as casemill wrote it, and will not be overwritten; move it, or choose another name"
    )]
    Foreign(String),
    /// The user's version of a judge's settings is never overwritten, and does not fit the suite that is to be written.
    #[error(
        "{file} is not as casemill wrote it, and is kept, but {reason}; correct it, or move it to get a new one"
    )]
    #[non_exhaustive]
    UnfitSettings {
        /// The file's name.
        file: String,
        /// What is wrong with it.
        reason: String,
    },
    /// No suite is as a [`SuitePlan`] asks. The text says why, and names the flags of `casemill gen` to change.
    #[error("{0}")]
    Plan(String),
    /// The record of a suite, in the file of this name, cannot be understood for this reason.
    #[error(
        "the suite's record in {0} is damaged: {1}; write the suite again, or remove that file"
    )]
    Record(String, String),
}

impl From<casemill_par::Error> for Error {
    fn from(error: casemill_par::Error) -> Self {
        match error {
            casemill_par::Error::Io(error) => Self::Io(error),
            other => Self::Solve(other),
        }
    }
}

impl From<casemill_gen::Error> for Error {
    fn from(error: casemill_gen::Error) -> Self {
        Self::Plan(error.to_string())
    }
}

impl From<casemill_ctd::Error> for Error {
    fn from(error: casemill_ctd::Error) -> Self {
        match error {
            casemill_ctd::Error::Io(error) => Self::Io(error),
            other => Self::Description(other),
        }
    }
}

impl Error {
    /// Adds the `name` of the input to an error that has only the number of its case.
    #[doc(hidden)]
    pub fn in_file(self, name: &str) -> Self {
        match self {
            Self::Solve(cause @ casemill_par::Error::TimeLimit(..)) => {
                Self::TimeLimit { file: name.into(), mistake: None, cause }
            }
            other => other,
        }
    }

    /// For `map_err`: says that the error came from reading the file with this `name`.
    #[doc(hidden)]
    pub fn reading(name: &str) -> impl FnOnce(io::Error) -> Self {
        move |source| casemill_io::Error::Read { name: name.into(), source }.into()
    }

    /// For `map_err`: says that the error came from writing the file at `path`.
    #[doc(hidden)]
    pub fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| casemill_io::Error::Write { name: path.display().to_string(), source }.into()
    }
}
