//! The reasons for a failure that lie in no one case of the input.

use std::{path::PathBuf, time::Duration};

use casemill_grade::NamedFiles;

use crate::{
    Error, Finding, Verdict,
    subject::Subject,
    tester::{Failure, Tester},
};

/// What interpreters and loaders say when they cannot start a program.
const START_UP_ERRORS: [&str; 14] = [
    // Java.
    "Could not find or load main class",
    "Unable to access jarfile",
    "no main manifest attribute",
    "Main method not found",
    "UnsupportedClassVersionError",
    "error: compilation failed",
    // Python and Node.
    "can't open file",
    "No module named",
    "SyntaxError",
    "IndentationError",
    "Cannot find module",
    // Perl, dash and the dynamic loader.
    "Can't open perl script",
    ": 0: cannot open",
    "error while loading shared libraries",
];

/// A shell exits with one of these if a command cannot be executed, or is not found.
const START_UP_STATUSES: [i32; 2] = [126, 127];

/// A run that tries a file's name may take this much longer than the failing run, or only this long if
/// that timed out. The limit is short because a program may hang on every wrong name.
const TRIAL_TIME: Duration = Duration::from_secs(2);

/// The likely reason for a failure, where that is not any one case.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The command ran, but did not get as far as the program: a class, script or module is missing.
    NotStarted,
    /// The program opens files by name, and was not given them.
    NamedFiles(NamedFiles),
    /// It ends well but prints nothing, and no file was found that it opens instead.
    NoOutput,
    /// It pays a high price for each case, however small, so a file of very many is too slow.
    CostPerCase,
    /// Several quick cases hang together, because one leaves something behind for a later one.
    EarlierCase,
}

impl Cause {
    /// Why the cases of `finding` break the time limit together, if that is how it fails.
    pub(super) fn of_many_cases(finding: &Finding) -> Option<Self> {
        if finding.is_many_cases_input {
            Some(Self::CostPerCase)
        } else {
            // The search blames several cases only after their parts have been quick. It has no such
            // proof for the sample.
            let has_several = finding.boards.len() > 1 && finding.stage.is_some();
            (finding.verdict == Verdict::TimeLimit && has_several).then_some(Self::EarlierCase)
        }
    }

    /// A stable name, such as `named-files`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::NotStarted => "not-started",
            Self::NamedFiles(_) => "named-files",
            Self::NoOutput => "no-output",
            Self::CostPerCase => "cost-per-case",
            Self::EarlierCase => "earlier-case",
        }
    }

    /// Whether the program would have failed on any input, so that the one in hand shows nothing.
    pub fn is_setup(&self) -> bool {
        matches!(self, Self::NotStarted | Self::NamedFiles(_))
    }
}

/// Looks for a fault in how the program is set up, given a `failure` on an input that any working
/// program should pass. That input must be the last that `tester` has run.
pub(super) fn find_cause<S: Subject + ?Sized>(
    tester: &mut Tester<S>,
    failure: &Failure<S::Case, S::Answer>,
    sources: &[PathBuf],
) -> Result<Option<Cause>, Error> {
    if has_not_started(failure.verdict, &failure.output, &failure.stderr) {
        return Ok(Some(Cause::NotStarted));
    }
    let has_timed_out = failure.verdict == Verdict::TimeLimit;
    let time_limit = if has_timed_out { TRIAL_TIME } else { TRIAL_TIME + failure.usage.time() };
    if let Some(files) = tester.discover_named_files(sources, time_limit)? {
        return Ok(Some(Cause::NamedFiles(files)));
    }
    let is_silent = failure.verdict == Verdict::MalformedOutput && failure.output.is_empty();
    Ok(is_silent.then_some(Cause::NoOutput))
}

fn has_not_started(verdict: Verdict, output: &[u8], stderr: &[u8]) -> bool {
    let Verdict::Status(status) = verdict else { return false };
    let stderr = String::from_utf8_lossy(stderr);
    let is_shell_error = START_UP_STATUSES.contains(&status) && !stderr.is_empty();
    output.is_empty()
        && (is_shell_error || START_UP_ERRORS.iter().any(|error| stderr.contains(error)))
}
