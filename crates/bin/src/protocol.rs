//! How judges call a validator or a checker, and what they take for a verdict.

use std::{ffi::OsString, fs, path::Path};

use anyhow::{Result, anyhow};
use clap::ValueEnum;

use crate::{Outcome, report};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Protocol {
    /// Polygon, Codeforces, DMOJ, Hydro and others
    Testlib,
    /// Kattis, DOMjudge, problemtools and BAPCtools
    Kattis,
}

/// What a judge can be told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ruling {
    /// The output is right, or the input valid.
    Accepted,
    Wrong,
    Malformed,
    /// The input is invalid, says a validator.
    Invalid,
    /// The fault is the jury's or ours.
    Failed,
}

impl Protocol {
    /// The protocol that a command line asks for, even if the rest of it cannot be parsed. A misspelt
    /// one counts as testlib, whose status for a failure is no verdict under either.
    pub(crate) fn asked_by(arguments: &[OsString]) -> Option<Self> {
        let command =
            arguments.iter().skip(1).find(|word| !word.as_encoded_bytes().starts_with(b"-"))?;
        let mut words =
            arguments.iter().map(|word| word.to_string_lossy()).take_while(|word| word != "--");
        let flag = words.find(|word| word == "--protocol" || word.starts_with("--protocol="))?;
        let name = flag.split_once('=').map(|(_, name)| name.into()).or_else(|| words.next());
        let protocol = name.and_then(|name| Self::from_str(&name, false).ok());
        (command == "check" || command == "validate").then_some(protocol.unwrap_or(Self::Testlib))
    }

    /// `arguments` as our parser takes them: without testlib's labels of the test, which come anywhere.
    pub(crate) fn translate(self, arguments: Vec<OsString>) -> Vec<OsString> {
        let (mut words, mut kept) = (arguments.into_iter().peekable(), Vec::new());
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            let flag = text.split('=').next().unwrap_or_default();
            if self != Self::Testlib {
                kept.push(word);
            } else if flag.starts_with("--test") || flag == "--group" {
                words.next_if(|value| flag == text && !value.as_encoded_bytes().starts_with(b"--"));
            } else {
                kept.push(if text.eq_ignore_ascii_case("-appes") {
                    "--appes".into()
                } else {
                    word
                });
            }
        }
        kept
    }

    /// The exit status for `ruling`, and the words that its message starts with.
    pub(crate) fn status_and_prefix(self, ruling: Ruling) -> (u8, &'static str) {
        match (self, ruling) {
            (Self::Testlib, Ruling::Accepted) => (0, "ok "),
            (Self::Testlib, Ruling::Wrong) => (1, "wrong answer "),
            (Self::Testlib, Ruling::Malformed) => (2, "wrong output format "),
            (Self::Testlib, Ruling::Invalid | Ruling::Failed) => (3, "FAIL "),
            (Self::Kattis, Ruling::Accepted) => (42, ""),
            (Self::Kattis, Ruling::Wrong | Ruling::Malformed | Ruling::Invalid) => (43, ""),
            (Self::Kattis, Ruling::Failed) => (2, "error: "),
        }
    }

    /// Tells the judge: one line on standard error, unless `message` is empty, and the exit status.
    pub(crate) fn rule(self, ruling: Ruling, message: &str) -> Outcome {
        let (status, start) = self.status_and_prefix(ruling);
        if !message.is_empty() {
            report::print(&format!("{start}{}", report::escaped(message)));
        }
        Outcome::Status(status)
    }
}

/// Leaves `message` at `path`: as it is, or in the XML that testlib writes for `-appes`.
pub(crate) fn write_report(path: &Path, ruling: Ruling, message: &str, as_xml: bool) -> Result<()> {
    let outcome = match ruling {
        Ruling::Accepted => "accepted",
        Ruling::Wrong => "wrong-answer",
        Ruling::Malformed => "presentation-error",
        Ruling::Invalid | Ruling::Failed => "fail",
    };
    let mut text = report::escaped(message);
    if as_xml {
        text = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?><result outcome="{outcome}">{}</result>"#,
            quick_xml::escape::escape(&text)
        );
    }
    // In place, not by a rename: a judge may hold the file open, or allow no other in its folder.
    fs::write(path, text + "\n")
        .map_err(|error| anyhow!("cannot write {}: {error}", path.display()))
}
