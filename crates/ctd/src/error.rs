//! What can be wrong with a description, and with an input.

use std::fmt;

use casemill_io::{Diagnostic, Excerpt};

use crate::syntax::Span;

/// Why a job could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read or written.
    #[error(transparent)]
    Io(#[from] casemill_io::Error),
    /// The description is at fault, at this place in it. Some mistakes show only on some inputs, such as a
    /// division by zero.
    #[error("{0}")]
    Mistake(Box<Diagnostic>),
    /// The job needs a valid input, and this one is not.
    #[error("{0}")]
    Invalid(Box<Violation>),
    /// The job needs cases, and the description of this name has none, for this reason.
    #[error("{0} has no loop over cases: {1}")]
    NoCases(String, &'static str),
    /// No input was found that passes the command at this place in the description.
    #[error("{0}")]
    Unmet(Box<Diagnostic>),
    /// A [pin](crate::Pins) is misspelt, or does not fit the description.
    #[error("{0}")]
    Pin(String),
}

/// A place where an input does not follow its description.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// The place in the input, and what is wrong there.
    pub data: Diagnostic,
    /// The command that found it.
    pub command: CommandPlace,
}

/// A command of a description.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CommandPlace {
    /// The description's name.
    pub file: String,
    /// The line, from 1.
    pub line: u64,
    /// The column, from 1.
    pub column: u64,
    /// The command on one line, without the body of a block. The end of the description is an `EOF`.
    pub text: String,
    /// A piece of its line.
    pub excerpt: Excerpt,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.data, self.command)
    }
}

impl fmt::Display for CommandPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: {}", self.file, self.line, self.column, self.text)
    }
}

/// Something wrong at some bytes of a description, whose line and column are not known yet.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub(crate) span: Span,
    pub(crate) message: String,
}

impl Mistake {
    /// It is boxed to keep the results of the hot paths small.
    #[cold]
    pub(crate) fn at(span: &Span, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { span: span.clone(), message: message.into() })
    }
}
