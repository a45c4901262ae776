//! Answers, as the judges print them.

use std::fmt;

/// The answer of one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Answer {
    /// Whether a puzzle can be solved.
    Solvable(bool),
    /// The knight's fewest moves; `None`, printed as -1, if an enemy cannot be reached.
    Moves(Option<u64>),
}

impl Answer {
    /// Appends the judge's lines for this as the answer of case number `case`, from 1.
    #[inline]
    pub fn write(self, case: u64, out: &mut Vec<u8>) {
        match self {
            Self::Solvable(solvable) => {
                out.extend_from_slice(if solvable { b"YES\n" } else { b"NO\n" })
            }
            Self::Moves(moves) => {
                let mut digits = itoa::Buffer::new();
                out.extend_from_slice(b"Case #");
                out.extend_from_slice(digits.format(case).as_bytes());
                out.push(b'\n');
                out.extend_from_slice(moves.map_or("-1", |moves| digits.format(moves)).as_bytes());
                out.push(b'\n');
            }
        }
    }
}

/// The value alone: `YES`, `NO` or the number.
impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Solvable(solvable) => f.pad(if solvable { "YES" } else { "NO" }),
            Self::Moves(Some(moves)) => moves.fmt(f),
            Self::Moves(None) => f.pad("-1"),
        }
    }
}
