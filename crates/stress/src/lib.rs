//! Running another program on many cases under limits, and shrinking what it fails on. A program that
//! hangs or takes too much memory is stopped, but this is no sandbox against hostile code.
//!
//! A test has two steps. [`Stress::search`] gives the program ever larger cases, many to an input and
//! on all cores, and compares its output with the right answers. The first input that it fails on is
//! a [`Suspect`], which may hold thousands of cases. [`Stress::shrink`] confirms the failure, and then
//! drops and simplifies cases for as long as the program fails in the same way. The result is a
//! [`Finding`], often a single board of six cells. [`Stress::diagnose`] can then often say why it fails.
//!
//! ```no_run
//! use casemill_io::Problem;
//! use casemill_par::{Config, Mill};
//! use casemill_stress::{Program, Stress, serve_if_helper};
//!
//! serve_if_helper();
//! let stress = Stress::new(Problem::Puzzle, Program::new("./solution", ["--fast"]));
//! match stress.search(&Mill::new(Config::default()))? {
//!     (_, Some(suspect)) => println!("{}", stress.shrink(suspect)?.verdict),
//!     (coverage, None) => println!("{} cases are right", coverage.cases),
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`DescribedStress`] takes the same steps for any other problem. Its inputs come from a description or
//! from the user's generator, and its right answers from a reference program.
//!
//! # The source
//!
//! Start with `subject.rs`. Its trait `Subject` is all that searching and shrinking know of a problem.
//!
//! | Modules | Their job |
//! |---|---|
//! | `series`, `batch_sizer`, `search` | Which cases come in which order, how many go into one input, and feeding them on all cores |
//! | `shrink` | Making a failing input small |
//! | `diagnosis` | Why the program fails: how it is set up, or a known mistake |
//! | `tester` | One run: write the input, have `casemill-run` run the program, and judge the output |
//! | `boards` | What the two built-in subjects share: sizes, and stages from small boards to large |
//! | `puzzle`, `knight` | Those two subjects |
//! | `stress`, `finding`, `coverage` | Their public entry, and its results |
//! | `described` | The subject for any other problem, with its own entry and results |
//! | `save` | The files of a finding |
#![forbid(unsafe_code)]

mod batch_sizer;
mod boards;
mod coverage;
mod described;
mod diagnosis;
mod finding;
mod halving;
mod knight;
mod puzzle;
mod save;
mod search;
mod series;
mod shrink;
mod stage;
mod stress;
mod subject;
mod tester;
mod usage;

use std::io;

pub use casemill_grade::{NamedFiles, Verdict};
pub use casemill_judge::MistakeMatch;
pub use casemill_run::{Program, abandon_all, serve_if_helper};

pub use self::{
    coverage::Coverage,
    described::{
        DescribedCoverage, DescribedFinding, DescribedStress, DescribedSuspect, Inputs, ToolFailure,
    },
    diagnosis::{Cause, Diagnosis},
    finding::Finding,
    save::SavedFiles,
    stress::{Stress, Suspect},
    usage::Usage,
};

/// Why a program could not be tested.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No board has the sizes that were asked for.
    #[error(transparent)]
    Recipe(#[from] casemill_gen::Error),
    /// The program cannot be started.
    #[error("cannot start {name}: {reason}")]
    Start {
        /// The program's name.
        name: String,
        /// The system's reason.
        reason: String,
    },
    /// A case's right answer was not proven within the mill's time limit for a case.
    #[error(transparent)]
    Solve(casemill_par::Error),
    /// The search ended before the program was given any case, for this reason.
    #[error("no case was tested: {0}")]
    NothingTested(String),
    /// The program's answers could not be compared with those of the known mistakes.
    #[error("cannot compare with the known mistakes: {0}")]
    Diagnosis(casemill_judge::Error),
    /// A description is faulty, or no input could be made from it.
    #[error("{0}")]
    Description(#[from] casemill_ctd::Error),
    /// A reference, a generator or a checker has failed.
    #[error("{}", .0.message)]
    Tool(Box<ToolFailure>),
    /// An output could not be judged.
    #[error(transparent)]
    Check(casemill_grade::Error),
    /// The search has shown too little to call it a pass, for this reason.
    #[error("{0}")]
    Inconclusive(String),
    /// The helper process or its temporary files fail.
    #[error("cannot run the test in {folder}: {0}", folder = std::env::temp_dir().display())]
    Helper(#[from] io::Error),
}

impl Error {
    fn from_run(error: casemill_run::Error) -> Self {
        match error {
            casemill_run::Error::Start { name, reason } => Self::Start { name, reason },
            casemill_run::Error::Helper(error) => Self::Helper(error),
            other => Self::Helper(io::Error::other(other)),
        }
    }
}
