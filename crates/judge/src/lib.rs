//! What a judge does with its data: check a program's output against the right answers.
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

mod compare;
mod tokens;

pub use compare::{Comparison, Mismatch, MismatchKind, Strictness, Verdict};
