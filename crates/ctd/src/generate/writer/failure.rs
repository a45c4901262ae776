//! Why some part of an input could not be written.

use crate::{
    Description, Error,
    error::Mistake,
    syntax::{CommandId, Span},
};

pub(in crate::generate) struct Failure {
    reason: Reason,
    /// The loop that could not go on for this reason, with the rounds that it had by then.
    pub(super) stuck_loop: Option<(CommandId, i64)>,
}

enum Reason {
    /// No value was found that the command at this span accepts.
    Unmet(Span),
    /// The same, where the values were refused for being there already.
    Repeat(Span),
    Other(Span, String),
    Fatal(Span, String),
    /// With other values, such as a divisor that is not zero, the description may not run into it.
    Mistake(Box<Mistake>),
    /// A mistake in the description that other values could only hide.
    SureMistake(Box<Mistake>),
    Error(Error),
}

impl Failure {
    fn new(reason: Reason) -> Box<Self> {
        Box::new(Self { reason, stuck_loop: None })
    }

    pub(super) fn unmet(span: &Span) -> Box<Self> {
        Self::new(Reason::Unmet(span.clone()))
    }

    pub(super) fn repeat(span: &Span) -> Box<Self> {
        Self::new(Reason::Repeat(span.clone()))
    }

    /// A failure that no other values would mend.
    pub(super) fn fatal(span: &Span, message: String) -> Box<Self> {
        Self::new(Reason::Fatal(span.clone(), message))
    }

    pub(super) fn sure_mistake(mistake: Box<Mistake>) -> Box<Self> {
        Self::new(Reason::SureMistake(mistake))
    }

    pub(super) fn because(span: &Span, message: String) -> Box<Self> {
        Self::new(Reason::Other(span.clone(), message))
    }

    pub(super) fn error(error: Error) -> Box<Self> {
        Self::new(Reason::Error(error))
    }

    pub(super) fn is_repeat(&self) -> bool {
        matches!(self.reason, Reason::Repeat(_))
    }

    pub(super) fn is_fatal(&self) -> bool {
        matches!(self.reason, Reason::Fatal(..) | Reason::SureMistake(_))
    }

    pub(in crate::generate) fn into_error(self, description: &Description) -> Error {
        let (span, message) = match self.reason {
            Reason::Unmet(span) | Reason::Repeat(span) => {
                let message = format!(
                    "cannot generate an input that meets {}",
                    description.place(&span).text
                );
                (span, message)
            }
            Reason::Other(span, message) | Reason::Fatal(span, message) => (span, message),
            Reason::Mistake(mistake) | Reason::SureMistake(mistake) => {
                return description.error(*mistake);
            }
            Reason::Error(error) => return error,
        };
        Error::Unmet(description.locate(&span, message).into())
    }
}

impl From<Box<Mistake>> for Box<Failure> {
    fn from(mistake: Box<Mistake>) -> Self {
        Failure::new(Reason::Mistake(mistake))
    }
}
