//! The result of a comparison.

use std::fmt;

use super::tokens::{MAX_WORD_BYTES, Token};

/// How an output departs from the right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MismatchKind {
    /// It has an answer here, but not the right one.
    Wrong,
    /// It has something that is no answer, ends too soon or goes on too long.
    Malformed,
}

/// A place where an output departs from the right one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// How it departs.
    pub kind: MismatchKind,
    /// The case, from 1; `None` for text after the last answer.
    pub case: Option<u64>,
    /// The line of the output, from 1.
    pub line: u64,
    /// The column, from 1.
    pub column: u64,
    /// What belongs here; `None` for the end of the output.
    pub expected: Option<String>,
    /// What stands here, clipped and with control characters spelled out; `None` for the end.
    pub found: Option<String>,
}

impl Mismatch {
    #[cold]
    pub(super) fn new(
        kind: MismatchKind,
        case: Option<u64>,
        expected: Option<&[u8]>,
        found: &Token,
    ) -> Self {
        Self {
            kind,
            case,
            line: found.line,
            column: found.column,
            expected: expected.map(printable),
            found: (!found.text.is_empty()).then(|| printable(found.text)),
        }
    }

    /// What was expected and what was found, in words. `Display` puts the case before this.
    pub fn message(&self) -> String {
        let shown = |word: &Option<String>| match (word, self.kind) {
            (None, _) => "the end of the output".into(),
            (Some(word), MismatchKind::Wrong) => word.clone(),
            (Some(word), MismatchKind::Malformed) => format!("`{word}`"),
        };
        format!("expected {}, found {}", shown(&self.expected), shown(&self.found))
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.case {
            Some(case) => write!(f, "case {case}: {}", self.message()),
            None => write!(f, "after the last case: {}", self.message()),
        }
    }
}

/// How a whole output compares.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// The number of cases.
    pub cases: u64,
    /// The number of wrong answers, up to the place where the output is malformed.
    pub wrong: u64,
    /// The first of them.
    pub first_wrong: Option<Mismatch>,
    /// Where the output is malformed. Nothing after it is compared.
    pub malformed: Option<Mismatch>,
}

impl Verdict {
    /// The earliest mismatch, which decides the verdict; `None` if the output is right.
    pub fn first(&self) -> Option<&Mismatch> {
        self.first_wrong.as_ref().or(self.malformed.as_ref())
    }
}

/// A word as a message shows it: clipped, and with control characters spelled out.
pub(super) fn printable(word: &[u8]) -> String {
    let start = String::from_utf8_lossy(&word[..word.len().min(MAX_WORD_BYTES)]);
    let ellipsis = if word.len() > MAX_WORD_BYTES { "…" } else { "" };
    format!("{}{ellipsis}", start.escape_debug())
}
