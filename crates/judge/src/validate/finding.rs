//! The results of validation: a report for each test, with its findings.

use std::fmt;

use casemill_ctd::CommandPlace;
use casemill_io::{Diagnostic, Excerpt, Problem};

use super::Repeats;
use crate::{Error, Mismatch};

/// How serious a finding is. The variants are ordered from the least serious.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The data is valid, but perhaps not as it was meant.
    Warning,
    /// The data had this fault, and has been mended.
    Fixed,
    /// The data is invalid.
    Error,
    /// The data could not be judged.
    Failure,
}

/// The repair that would mend a finding. A file in a zip needs [a copy](crate::Validator::set_into_copy) for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// [`Validator::fixing`](crate::Validator::fixing), which is `--fix`.
    Fix,
    /// [`Validator::fixing_answers`](crate::Validator::fixing_answers), which is `--fix-answers`.
    FixAnswers,
}

/// Something that is wrong with a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// How serious it is.
    pub severity: Severity,
    /// The file's name.
    pub file: String,
    /// The line and the column, from 1, unless it concerns the file as a whole.
    pub place: Option<(u64, u64)>,
    /// The case, from 1, if it concerns one.
    pub case: Option<u64>,
    /// A stable name for what is wrong, such as `trailing-space`.
    pub rule: &'static str,
    /// What is wrong, in words.
    pub message: String,
    /// A short piece of the line, or nothing.
    pub excerpt: Excerpt,
    /// The number of places that it stands for: this one, and later ones that are not listed.
    pub count: u64,
    /// The command of a description that has refused the input.
    pub command: Option<CommandPlace>,
    /// The repair that would mend it, if there is one.
    pub remedy: Option<Remedy>,
}

impl Finding {
    /// A finding about `file` as a whole.
    pub(super) fn new(
        severity: Severity,
        file: String,
        rule: &'static str,
        message: impl Into<String>,
    ) -> Self {
        let message = message.into();
        let excerpt = Excerpt::default();
        Self {
            severity,
            file,
            place: None,
            case: None,
            rule,
            message,
            excerpt,
            count: 1,
            command: None,
            remedy: None,
        }
    }

    /// An error that is shown at the start of `file`.
    pub(super) fn at_start(file: &str, rule: &'static str, message: &str) -> Self {
        Self { place: Some((1, 1)), ..Self::new(Severity::Error, file.into(), rule, message) }
    }

    /// An error at the place of `diagnostic`, which stands for `count` places.
    pub(super) fn located(diagnostic: Diagnostic, count: u64) -> Self {
        let Diagnostic { file, line, column, case, rule, message, excerpt, .. } = diagnostic;
        let place = Some((line, column));
        Self {
            severity: Severity::Error,
            file,
            place,
            case,
            rule,
            message,
            excerpt,
            count,
            command: None,
            remedy: None,
        }
    }

    /// An error in an answer file, which stands for `count` cases.
    pub(super) fn from_mismatch(
        file: &str,
        rule: &'static str,
        mismatch: Mismatch,
        count: u64,
    ) -> Self {
        Self {
            place: Some((mismatch.line, mismatch.column)),
            case: mismatch.case,
            count,
            ..Self::new(Severity::Error, file.into(), rule, mismatch.message())
        }
    }

    /// The finding for the `error` that stopped the work on `file`.
    pub(super) fn from_error(file: String, error: &Error) -> Self {
        let failure = |rule| Self::new(Severity::Failure, file, rule, error.to_string());
        match error {
            Error::Io(casemill_io::Error::Invalid(diagnostic)) => {
                Self::located(*diagnostic.clone(), 1)
            }
            Error::Io(casemill_io::Error::Read { .. }) => failure("unreadable"),
            Error::Io(_) => failure("unwritable"),
            _ => failure("unfinished"),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Some((line, column)) => write!(f, "{}:{line}:{column}: ", self.file)?,
            // A message such as "cannot read 1.in: …" names the file already.
            None if self.message.contains(&format!(" {}: ", self.file)) => {}
            None => write!(f, "{}: ", self.file)?,
        }
        if let Some(case) = self.case {
            write!(f, "case {case}: ")?;
        }
        f.write_str(&self.message)?;
        if self.count > 1 {
            write!(f, " (and {} more like it)", self.count - 1)?;
        }
        write!(f, " [{}]", self.rule)
    }
}

/// The result of validating one test, or a file that belongs to no test.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The name of the input, or of that file.
    pub file: String,
    /// The names of the answers.
    pub answers: Vec<String>,
    /// The input's problem, if it could be told.
    pub problem: Option<Problem>,
    /// The name of the description that it was last held to, if its problem is not a built-in one.
    pub description: Option<String>,
    /// The number of cases that were read. That is all of them, unless a fault hides where the next
    /// one starts.
    pub cases: u64,
    /// The length of its text, in bytes.
    pub bytes: u64,
    /// The findings in the input, ordered by place, and then those in the answers.
    pub findings: Vec<Finding>,
    /// Its boards that are the same as earlier ones. They are counted only in a set of a built-in problem.
    pub repeats: Repeats,
}

impl Report {
    pub(super) fn with_only(finding: Finding) -> Self {
        Self { file: finding.file.clone(), findings: vec![finding], ..Self::default() }
    }

    /// The severity of the worst finding.
    pub fn severity(&self) -> Option<Severity> {
        self.findings.iter().map(|finding| finding.severity).max()
    }

    /// Whether a judge can use the test as it now is.
    pub fn is_valid(&self) -> bool {
        self.severity() < Some(Severity::Error)
    }
}
