//! What a program got, on each test and in all.

use std::{path::PathBuf, time::Duration};

use crate::{NotRun, Verdict};

/// The name of the verdict of a run without a failure.
pub(crate) const PASSED: &str = "passed";

/// How one program did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Grade {
    /// The program's name.
    pub name: String,
    /// Its results in the order of the tests, with `None` where it was not run.
    pub results: Vec<Option<TestResult>>,
    /// Why it was not run at all, or not to the end.
    pub not_run: Option<NotRun>,
}

/// How one program did on one test.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestResult {
    /// `None` if it passed.
    pub failure: Option<Failure>,
    /// Its processor time.
    pub time: Duration,
    /// Its peak of resident memory, in bytes.
    pub memory: u64,
    /// Whether casemill stopped it for its time, so that it needs longer than `time`.
    pub was_stopped: bool,
    /// Whether it was stopped for sleeping or waiting, so that `time` says nothing.
    pub was_idle: bool,
    /// Whether it was run a second time, alone, because the first run broke the time limit or would have set it.
    pub was_repeated: bool,
    /// What the checkers have said of an output that they accepted.
    pub(crate) remark: String,
}

/// What went wrong in a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// How it failed.
    pub verdict: Verdict,
    /// The first difference, the checker's message, or the limit that was broken. It may be empty.
    pub message: String,
    /// The end of the program's standard error.
    pub stderr: Vec<u8>,
    /// Where its output was [saved](crate::Grader::save).
    pub saved_output: Option<PathBuf>,
    /// Why its output could not be saved.
    pub save_error: Option<String>,
    /// Whether it ended well without making its output file, and wrote to standard output instead.
    pub(crate) has_ignored_output_file: bool,
}

impl Grade {
    /// The results that it has, each with the index of its test.
    pub fn runs(&self) -> impl Iterator<Item = (usize, &TestResult)> {
        self.results.iter().enumerate().filter_map(|(test, result)| Some((test, result.as_ref()?)))
    }

    /// The first test that it failed, which decides its verdict as it would on a judge.
    pub fn first_failure(&self) -> Option<(usize, &Failure)> {
        self.runs().find_map(|(test, result)| Some((test, result.failure.as_ref()?)))
    }

    /// Whether it ran on every test and failed none.
    pub fn has_passed(&self) -> bool {
        self.not_run.is_none() && self.first_failure().is_none()
    }

    /// `passed`, `not-tested` or the [name](Verdict::name) of its verdict.
    pub fn verdict_name(&self) -> &'static str {
        match (&self.not_run, self.first_failure()) {
            (Some(not_run), _) => not_run.verdict_name(),
            (None, Some((_, failure))) => failure.verdict.name(),
            (None, None) => PASSED,
        }
    }

    /// The name of its verdict on only the tests with these indices.
    pub fn verdict_name_on(&self, tests: impl IntoIterator<Item = usize>) -> &'static str {
        let mut names = tests.into_iter().map(|test| match &self.results[test] {
            Some(result) => result.verdict_name(),
            None => self.not_run.as_ref().map_or(NotRun::NOT_TESTED, NotRun::verdict_name),
        });
        names.find(|&name| name != PASSED).unwrap_or(PASSED)
    }
}

impl NotRun {
    const NOT_TESTED: &str = "not-tested";

    /// `compile-error` or `not-tested`.
    pub fn verdict_name(&self) -> &'static str {
        match self {
            Self::CompileError(_) => Verdict::CompileError.name(),
            Self::NotTested(_) => Self::NOT_TESTED,
        }
    }

    /// The compiler's message, or the reason why the program was not tested.
    pub fn message(&self) -> &str {
        let (Self::CompileError(message) | Self::NotTested(message)) = self;
        message
    }
}

impl TestResult {
    /// How it failed, if it did.
    pub fn verdict(&self) -> Option<Verdict> {
        self.failure.as_ref().map(|failure| failure.verdict)
    }

    /// `passed`, or the [name](Verdict::name) of its verdict.
    pub fn verdict_name(&self) -> &'static str {
        self.verdict().map_or(PASSED, Verdict::name)
    }

    /// What was said of the run, whether it has failed or not.
    pub(crate) fn message(&self) -> &str {
        self.failure.as_ref().map_or(&self.remark, |failure| &failure.message)
    }
}

impl Failure {
    pub(crate) fn new(verdict: Verdict, message: String) -> Self {
        Self {
            verdict,
            message,
            stderr: Vec::new(),
            saved_output: None,
            save_error: None,
            has_ignored_output_file: false,
        }
    }
}
