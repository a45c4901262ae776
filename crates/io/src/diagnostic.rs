//! What is wrong with an input, and where.
//!
//! Finding a line number means counting all lines before it, and a worker cannot do that for a batch whose
//! place is still a guess. So a worker reports a [`Fault`], which has only offsets in its batch. If the
//! batch is accepted, [`Accepted::locate`](crate::Accepted::locate) turns that into a [`Diagnostic`], with
//! the line, the column and an excerpt.

use std::{fmt, io, ops::Range};

use crate::text::BOM_CHAR;

/// Why an input cannot be read, or an output written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An output cannot be made or filled.
    #[error("cannot write {name}: {source}")]
    Write {
        /// The output's name.
        name: String,
        /// The system's reason.
        source: io::Error,
    },
    /// An input's bytes cannot be had.
    #[error("cannot read {name}: {source}")]
    Read {
        /// The input's name.
        name: String,
        /// The system's or the decompressor's reason.
        source: io::Error,
    },
    /// An input's text is not legal.
    #[error("{0}")]
    Invalid(Box<Diagnostic>),
}

/// Something wrong or odd at some bytes of a batch, whose line and column are not known yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub(crate) rule: &'static str,
    pub(crate) span: Range<usize>,
    pub(crate) message: String,
    /// A second place, whose line and column finish the message.
    pub(crate) related: Option<usize>,
}

impl Fault {
    /// The bytes `span` of a batch break `rule`.
    #[cold]
    pub fn new(rule: &'static str, span: Range<usize>, message: impl Into<String>) -> Self {
        Self { rule, span, message: message.into(), related: None }
    }

    /// The name of the rule that it breaks.
    #[doc(hidden)]
    pub fn rule(&self) -> &'static str {
        self.rule
    }

    /// Ends the message with `lead` and the line and column of `offset`.
    pub(crate) fn pointing_to(mut self, lead: &str, offset: usize) -> Self {
        self.message = format!("{}; {lead}", self.message);
        self.related = Some(offset);
        self
    }
}

/// An error or a warning, with its place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The input's name.
    pub file: String,
    /// The line, from 1.
    pub line: u64,
    /// The column in characters, from 1.
    pub column: u64,
    /// The case, from 1, if it concerns one.
    pub case: Option<u64>,
    /// A stable name for what is wrong, such as `repeated-tile`.
    pub rule: &'static str,
    /// What is wrong, in words.
    pub message: String,
    /// A short piece of the line.
    pub excerpt: Excerpt,
}

impl Diagnostic {
    /// A diagnostic at a line and a column of `file`, about no case.
    #[doc(hidden)]
    pub fn new(
        file: &str,
        (line, column): (u64, u64),
        rule: &'static str,
        message: String,
        excerpt: Excerpt,
    ) -> Self {
        Self { file: file.into(), line, column, case: None, rule, message, excerpt }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}: ", self.file, self.line, self.column)?;
        if let Some(case) = self.case {
            write!(f, "case {case}: ")?;
        }
        f.write_str(&self.message)
    }
}

/// A clipped piece of a line. It is the user's text: escape it before showing it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Excerpt {
    /// The piece, with `…` where it was clipped.
    pub text: String,
    /// The bytes of `text` that are at fault.
    pub marked: Range<usize>,
}

/// The most bytes that an excerpt shows before the marked part of a line, in it, and after it.
pub(crate) const EXCERPT_CONTEXT: usize = 32;

impl Excerpt {
    /// The excerpt of a fault of `length` bytes. `before` is the text up to the fault, and `from` the text
    /// from it on. Both may reach into other lines.
    #[doc(hidden)]
    pub fn new(before: &[u8], from: &[u8], length: usize) -> Self {
        let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
        // One byte more than is shown tells whether the line is clipped.
        let before = &before[before.len().saturating_sub(EXCERPT_CONTEXT + 1)..];
        let before = before.rsplit(is_break).next().unwrap_or_default();
        let mut text = if before.len() <= EXCERPT_CONTEXT {
            String::from_utf8_lossy(before).trim_start_matches(BOM_CHAR).to_owned()
        } else {
            // The cut may have gone through a character, whose remains are dropped.
            let shown = String::from_utf8_lossy(&before[1..]);
            format!("…{}", shown.trim_start_matches(char::REPLACEMENT_CHARACTER))
        };
        let line = from[..from.len().min(2 * EXCERPT_CONTEXT + 1)]
            .split(is_break)
            .next()
            .unwrap_or_default();
        let (marked, after) = line.split_at(length.min(EXCERPT_CONTEXT).min(line.len()));
        let start = text.len();
        text += &String::from_utf8_lossy(marked);
        let marked = start..text.len();
        text += &clip(after);
        Self { text, marked }
    }
}

/// The start of `text`, with `…` if there is more.
pub fn clip(text: &[u8]) -> String {
    let start = String::from_utf8_lossy(&text[..text.len().min(EXCERPT_CONTEXT)]);
    if text.len() > EXCERPT_CONTEXT {
        format!("{}…", start.trim_end_matches(char::REPLACEMENT_CHARACTER))
    } else {
        start.into()
    }
}
