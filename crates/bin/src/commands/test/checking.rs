//! The flags of `test` that say when an output is right.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use casemill_compile::Compiler;
use casemill_grade::{Answers, Check, Checker, CheckerProtocol, Test};
use casemill_io::Problem;

use crate::{args::problem_parser, protocol::Protocol, text::counted};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "When an output is right")]
pub(super) struct CheckArgs {
    /// A number is right within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "E", value_parser = parse_tolerance, conflicts_with = "checker")]
    float_tolerance: Option<f64>,

    /// Letter case does not count
    #[arg(long, conflicts_with = "checker")]
    ignore_case: bool,

    /// This program judges each output
    #[arg(long, value_name = "PROGRAM")]
    checker: Option<PathBuf>,

    /// How the checker is called
    #[arg(long, value_name = "PROTOCOL", default_value = "testlib", requires = "checker")]
    checker_protocol: Protocol,

    /// Compute the answers of this built-in problem, even if the tests are not recognised as its
    #[arg(short, long, value_parser = problem_parser())]
    problem: Option<Problem>,

    /// Use the answer files, even if the tests look like those of a built-in problem
    #[arg(long, conflicts_with = "problem")]
    trust_answers: bool,
}

fn parse_tolerance(text: &str) -> Result<f64> {
    let tolerance: f64 = text.parse()?;
    ensure!(tolerance.is_finite() && tolerance >= 0.0, "expected a number such as 1e-6");
    Ok(tolerance)
}

impl CheckArgs {
    pub(super) fn answers(&self) -> Answers {
        match self.problem {
            Some(problem) => Answers::Computed(problem),
            None if self.trust_answers => Answers::Trusted,
            None => Answers::Recognised,
        }
    }

    pub(super) fn checker(&self, compiler: &Compiler) -> Result<Option<Checker>> {
        let protocol = match self.checker_protocol {
            Protocol::Testlib => CheckerProtocol::Testlib,
            Protocol::Kattis => CheckerProtocol::Kattis,
        };
        Ok(self.checker.as_ref().map(|path| Checker::new(path, protocol, compiler)).transpose()?)
    }

    /// Has `tests` judged by `checker`, or else changes their comparison as the flags say. It is an error if
    /// one is then left with nothing to be judged by.
    pub(super) fn apply(&self, tests: &mut [Test], checker: Option<Checker>) -> Result<()> {
        for test in tests.iter_mut() {
            if let Some(checker) = &checker {
                test.check = Check::Checkers(vec![checker.clone()]);
            } else if let Check::Words(comparison) = &mut test.check {
                comparison.strictness.letter_case &= !self.ignore_case;
                comparison.absolute_tolerance =
                    self.float_tolerance.or(comparison.absolute_tolerance);
                comparison.relative_tolerance =
                    self.float_tolerance.or(comparison.relative_tolerance);
            } else if self.ignore_case || self.float_tolerance.is_some() {
                bail!("the package has an output validator, which alone says what is right");
            }
        }

        let mut unanswered =
            tests.iter().filter(|test| !test.has_answer && matches!(test.check, Check::Words(_)));
        let Some(first) = unanswered.next() else { return Ok(()) };
        let others = match unanswered.count() {
            0 => String::new(),
            count => format!(" and {}", counted(count, "other test")),
        };
        bail!(
            "there is no answer file for {}{others}; add one, or give --checker, \
             or -p for a built-in problem",
            first.name
        )
    }
}
