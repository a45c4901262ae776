//! The ways in which a run fails.

use std::fmt;

use casemill_judge::{Mismatch, MismatchKind};
use casemill_run::{Ending, signal_name};
use serde::{Deserialize, Serialize};

/// How a run fails. Two crashes are the same verdict only if their signals or statuses are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    /// An answer is not the right one.
    WrongAnswer,
    /// The output has something that is no answer, ends too soon or goes on too long.
    MalformedOutput,
    /// A signal killed the program.
    Signal(i32),
    /// It exited with a status other than 0.
    Status(i32),
    /// It worked, or waited, for too long.
    TimeLimit,
    /// It held too much memory.
    MemoryLimit,
    /// It wrote far more than any answer needs.
    OutputLimit,
    /// Its source does not compile, so it was never run.
    CompileError,
}

impl Verdict {
    /// The verdict of a run that ended so, or `None` if its output decides.
    #[doc(hidden)]
    pub fn of_ending(ending: Ending) -> Option<Self> {
        match ending {
            Ending::Exited(0) => None,
            Ending::Exited(status) => Some(Self::Status(status)),
            Ending::Signal(number) => Some(Self::Signal(number)),
            Ending::TimeLimit => Some(Self::TimeLimit),
            Ending::MemoryLimit => Some(Self::MemoryLimit),
            Ending::OutputLimit => Some(Self::OutputLimit),
            other => unreachable!("the ending {other:?} has no verdict"),
        }
    }

    /// The verdict of an output with this `mismatch`.
    #[doc(hidden)]
    pub fn of_mismatch(mismatch: &Mismatch) -> Self {
        if mismatch.kind == MismatchKind::Wrong { Self::WrongAnswer } else { Self::MalformedOutput }
    }

    /// A stable name, such as `wrong-answer`.
    pub fn name(self) -> &'static str {
        match self {
            Self::WrongAnswer => "wrong-answer",
            Self::MalformedOutput => "malformed-output",
            Self::Signal(_) | Self::Status(_) => "crash",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::OutputLimit => "output-limit",
            Self::CompileError => "compile-error",
        }
    }

    /// The name of the signal, such as `SIGSEGV`, if one ended the program.
    pub fn signal(self) -> Option<String> {
        let Self::Signal(number) = self else { return None };
        Some(signal_name(number).map_or_else(|| format!("signal {number}"), Into::into))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongAnswer => f.write_str("wrong answer"),
            Self::MalformedOutput => f.write_str("malformed output"),
            Self::Signal(_) => write!(f, "crash ({})", self.signal().unwrap_or_default()),
            Self::Status(status) => write!(f, "crash (exit status {status})"),
            Self::TimeLimit => f.write_str("time limit exceeded"),
            Self::MemoryLimit => f.write_str("memory limit exceeded"),
            Self::OutputLimit => f.write_str("too much output"),
            Self::CompileError => f.write_str("compile error"),
        }
    }
}
