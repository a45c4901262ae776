//! How judges call a validator or a checker, and what they take for a verdict.
//!
//! With `--protocol`, `validate` and `check` stand in for a judge's own programs. A judge reads the
//! verdict from the exit status, and its statuses are not ours: under testlib, 2 blames the contestant
//! for malformed output, whereas we use it for our own errors. So `main` looks for the protocol before
//! it parses anything, and from then on every result is a [`JudgeVerdict`].
//! [`Protocol::status_and_prefix`] is the table of how each judge is told, and [`arguments`] deals with the
//! words that a judge adds to the command line.

mod arguments;

use std::{ffi::OsString, fs, path::Path};

use anyhow::{Result, anyhow};
use clap::{ValueEnum, builder::TypedValueParser};

pub(crate) use self::arguments::ValidatorWords;
use crate::{Outcome, args::one_of, messages, text::escaped};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Protocol {
    /// Polygon, Codeforces, DMOJ and others
    Testlib,
    /// Kattis, DOMjudge, problemtools, BAPCtools and Hydro
    Kattis,
    /// CMS, the Contest Management System
    Cms,
}

/// What a judge can be told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JudgeVerdict {
    /// The output is right, or the input valid.
    Accepted,
    /// The output has a wrong answer.
    Wrong,
    /// The output is not in the problem's format.
    Malformed,
    /// A validator found the input invalid.
    Invalid,
    /// No verdict could be reached, through an error of the jury's or of ours.
    Failed,
}

impl Protocol {
    /// The protocol that a command line asks for, even if the rest of it cannot be parsed. A misspelt
    /// one counts as testlib, whose status for a failure is no verdict under any.
    pub(crate) fn requested_by(arguments: &[OsString]) -> Option<Self> {
        let command =
            arguments.iter().skip(1).find(|word| !word.as_encoded_bytes().starts_with(b"-"))?;
        let mut words =
            arguments.iter().map(|word| word.to_string_lossy()).take_while(|word| word != "--");
        let flag = words.find(|word| word == "--protocol" || word.starts_with("--protocol="))?;
        if command != "check" && command != "validate" {
            return None;
        }
        let name = match flag.split_once('=') {
            Some((_, name)) => Some(name.into()),
            None => words.next(),
        };
        let protocol = name.and_then(|name| Self::from_str(&name, false).ok());
        Some(protocol.unwrap_or(Self::Testlib))
    }

    /// A parser for the flags that CMS's protocol is no choice for: it has no validator, and `test` gives no scores.
    pub(crate) fn parser_without_cms() -> impl TypedValueParser<Value = Self> {
        one_of([Self::Testlib, Self::Kattis], |it| it.to_possible_value().expect("none is skipped"))
    }

    /// The exit status for `verdict`, and the words that its message starts with.
    pub(crate) fn status_and_prefix(self, verdict: JudgeVerdict) -> (u8, &'static str) {
        match (self, verdict) {
            (Self::Testlib, JudgeVerdict::Accepted) => (0, "ok "),
            (Self::Testlib, JudgeVerdict::Wrong) => (1, "wrong answer "),
            (Self::Testlib, JudgeVerdict::Malformed) => (2, "wrong output format "),
            (Self::Testlib, JudgeVerdict::Invalid | JudgeVerdict::Failed) => (3, "FAIL "),
            (Self::Kattis, JudgeVerdict::Accepted) => (42, ""),
            (
                Self::Kattis,
                JudgeVerdict::Wrong | JudgeVerdict::Malformed | JudgeVerdict::Invalid,
            ) => (43, ""),
            (Self::Kattis | Self::Cms, JudgeVerdict::Failed) => (2, "error: "),
            // CMS shows the first line to the contestant, in their language if it is one of these two. Our
            // message gives away an answer, so it goes in a second line, which only the jury sees.
            (Self::Cms, JudgeVerdict::Accepted) => (0, "translate:success\nADMIN_MESSAGE: "),
            (Self::Cms, _) => (0, "translate:wrong\nADMIN_MESSAGE: "),
        }
    }

    /// Tells the judge: the `message` on standard error, unless it is empty, and the exit status.
    pub(crate) fn announce(self, verdict: JudgeVerdict, message: &str) -> Outcome {
        let (status, prefix) = self.status_and_prefix(verdict);
        let mut message = escaped(message);
        if self == Self::Cms {
            // CMS gives up the evaluation at some characters beyond ASCII, such as a no-break space, and the
            // message may quote one from the contestant's output.
            message = in_ascii(&message);
        }
        if !message.is_empty() {
            messages::print(&format!("{prefix}{message}"));
        }
        Outcome::Status(status)
    }
}

/// `text` with each character beyond ASCII spelled out, as in `\u{a0}`.
fn in_ascii(text: &str) -> String {
    let shown = |c: char| if c.is_ascii() { c.into() } else { c.escape_unicode().to_string() };
    text.chars().map(shown).collect()
}

/// Writes `message` to the judge's report file: as plain text, or in the XML that `-appes` asks for.
pub(crate) fn write_report(
    path: &Path,
    verdict: JudgeVerdict,
    message: &str,
    as_xml: bool,
) -> Result<()> {
    let outcome = match verdict {
        JudgeVerdict::Accepted => "accepted",
        JudgeVerdict::Wrong => "wrong-answer",
        JudgeVerdict::Malformed => "presentation-error",
        JudgeVerdict::Invalid | JudgeVerdict::Failed => "fail",
    };
    let mut text = escaped(message);
    if as_xml {
        text = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?><result outcome="{outcome}">{}</result>"#,
            quick_xml::escape::escape(&text)
        );
    }
    // This writes in place, not through `Output`, which renames a temporary file: a judge may hold the
    // report open, or allow no other file in its folder.
    fs::write(path, text + "\n")
        .map_err(|error| anyhow!("cannot write {}: {error}", path.display()))
}
