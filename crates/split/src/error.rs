//! Why an input could not be split or solved.

use std::{env, io, ops::RangeInclusive, path::Path};

use casemill_ctd::Violation;
use casemill_run::Outcome;

/// Why an input could not be split or solved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read or written, a built-in problem's input is not legal, or a case does not exist.
    #[error(transparent)]
    Judge(#[from] casemill_judge::Error),
    /// A description is at fault or has no cases, or the input does not follow it.
    #[error("{0}")]
    Description(#[from] casemill_ctd::Error),
    /// Some cases of a valid input do not follow its description without the others.
    #[error(
        "these cases are not a valid input of their own: in line {} of that input, {} ({})",
        .0.data.line, .0.data.message, .0.command
    )]
    InvalidAlone(Box<Violation>),
    /// The program cannot be started.
    #[error(transparent)]
    Start(casemill_run::Error),
    /// A helper process, its temporary files or its thread have failed.
    #[error("cannot work in {folder}: {0}", folder = env::temp_dir().display())]
    Run(casemill_run::Error),
    /// The program has crashed or broken a limit.
    #[error("the program fails on {}", name_cases(&.0.cases))]
    Failed(Box<Failure>),
    /// The program's output for some cases is not that for their parts, joined.
    #[error("splitting changes the program's output for {}", name_cases(&.0.cases))]
    Differs(Box<Difference>),
    /// The program begins its answers with labels such as `Case #1`, but wrote none for the case of this number.
    #[error("the program wrote no line `Case {0}`, as it did for the cases before that one")]
    Unanswered(u64),
    /// The program has written nothing to the file of this name, which was to hold its output.
    #[error(
        "the program wrote nothing to {0}; if it uses standard output, leave out --output-file"
    )]
    NoOutputFile(String),
}

/// A run of the program that has crashed or broken a limit.
#[derive(Debug)]
#[non_exhaustive]
pub struct Failure {
    /// The numbers of the cases that it ran on, from 1. If there are several, the program passes each
    /// half of them. There are none if the input has none.
    pub cases: RangeInclusive<u64>,
    /// How it ended.
    pub outcome: Outcome,
}

/// The first line that splitting changes in the output for some cases.
#[derive(Debug)]
#[non_exhaustive]
pub struct Difference {
    /// The numbers of the cases, from 1.
    pub cases: RangeInclusive<u64>,
    /// The number of the line, from 1.
    pub line: u64,
    /// The line from one run on all those cases, with its line end. It is empty past the end of the
    /// output, and a very long line is only the piece that differs.
    pub together: Vec<u8>,
    /// The same of the joined outputs of their parts.
    pub split: Vec<u8>,
}

fn name_cases(cases: &RangeInclusive<u64>) -> String {
    match (cases.start(), cases.end()) {
        _ if cases.is_empty() => "an input without cases".into(),
        (first, last) if first == last => format!("case {first}"),
        (first, last) => format!("cases {first} to {last}"),
    }
}

impl From<casemill_io::Error> for Error {
    fn from(error: casemill_io::Error) -> Self {
        Self::Judge(error.into())
    }
}

impl From<casemill_par::Error> for Error {
    fn from(error: casemill_par::Error) -> Self {
        Self::Judge(error.into())
    }
}

impl From<casemill_run::Error> for Error {
    fn from(error: casemill_run::Error) -> Self {
        match error {
            casemill_run::Error::Start { .. } => Self::Start(error),
            _ => Self::Run(error),
        }
    }
}

impl Error {
    /// For `map_err`: says that the error came from reading `path`.
    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| casemill_judge::Error::reading(&path.display().to_string())(error).into()
    }

    /// For `map_err`: says that the error came from writing `path`.
    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| casemill_judge::Error::writing(path)(error).into()
    }
}
