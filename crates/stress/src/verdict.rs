//! The ways in which a run fails.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How a run fails. Shrinking keeps it, with its signal or status.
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
}

impl Verdict {
    /// A stable name, such as `wrong-answer`.
    pub fn name(self) -> &'static str {
        match self {
            Self::WrongAnswer => "wrong-answer",
            Self::MalformedOutput => "malformed-output",
            Self::Signal(_) | Self::Status(_) => "crash",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::OutputLimit => "output-limit",
        }
    }

    /// The name of the signal, such as `SIGSEGV`, if one ended the program.
    pub fn signal(self) -> Option<String> {
        let Self::Signal(number) = self else { return None };
        let name = signal_hook::low_level::signal_name(number);
        Some(name.map_or_else(|| format!("signal {number}"), Into::into))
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
        }
    }
}
