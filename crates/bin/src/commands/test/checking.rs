//! The flags of `test` that say when an output is right.

use anyhow::{Result, bail, ensure};
use casemill_compile::Compiler;
use casemill_grade::{Answers, Check, OutputRules, Tests};

use crate::{
    args::{ComparisonArgs, ProblemArgs},
    text::counted,
};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "When an output is right")]
pub(super) struct CheckArgs {
    #[command(flatten)]
    comparison: ComparisonArgs,

    #[command(flatten)]
    problem: ProblemArgs,

    /// Use the answer files, even if the tests look like those of a built-in problem
    #[arg(long, conflicts_with = "problem")]
    trust_answers: bool,
}

impl CheckArgs {
    pub(super) fn answers(&self) -> Answers {
        match self.problem.built_in() {
            Some(problem) => Answers::Computed(problem),
            // A checker is a sign of another problem, and must get the answer files as they are.
            None if self.trust_answers
                || self.comparison.has_checker()
                || self.problem.description_path().is_some() =>
            {
                Answers::Trusted
            }
            None => Answers::Recognised,
        }
    }

    /// Fails if `-p` names a description, and the input of one of `tests` does not follow it.
    pub(super) fn require_valid(&self, tests: &Tests) -> Result<()> {
        let Some(description) = self.problem.description()? else { return Ok(()) };
        Ok(tests.tests.iter().try_for_each(|test| test.require_valid(&description))?)
    }

    /// Whether a package's own validators are wanted.
    pub(super) fn output_rules<'a>(&self, compiler: &'a Compiler) -> OutputRules<'a> {
        if self.comparison.has_checker() {
            OutputRules::Replaced
        } else {
            OutputRules::Own(compiler)
        }
    }

    /// A note if `tests` were taken for those of a built-in problem, without the user's saying so.
    pub(super) fn recognition_note(&self, tests: &Tests) -> Option<String> {
        let problem = tests.tests.iter().find_map(|test| test.problem)?;
        self.problem.built_in().is_none().then(|| {
            format!(
                "these look like tests of the built-in {} problem, so the answers are computed; \
                 --trust-answers uses the answer files instead",
                problem.name()
            )
        })
    }

    /// Has `tests` judged by the checker, or else changes their comparison as the flags say. It is an error if
    /// one is then left with nothing to be judged by.
    pub(super) fn apply(&self, tests: &mut Tests, compiler: &Compiler) -> Result<()> {
        let checker = self.comparison.checker(compiler)?;
        for test in &mut tests.tests {
            if let Some(checker) = &checker {
                test.check = Check::Checkers(vec![checker.clone()]);
            } else if let Check::Words(comparison) = &mut test.check {
                self.comparison.apply(comparison);
            } else if self.comparison.flag_for_words().is_some() {
                bail!("the package has an output validator, which alone says what is right");
            }
        }

        let mut unanswered = tests.tests.iter().filter(|test| !test.has_answer);
        let Some(first) = unanswered.next() else { return Ok(()) };
        let others = match unanswered.count() {
            0 => String::new(),
            count => format!(" and {}", counted(count, "other test")),
        };
        let lack = format!("there is no answer file for {}{others}", first.name);
        ensure!(
            checker.is_some(),
            "{lack}; add one, or give --checker, or -p for a built-in problem"
        );
        tests.warnings.push(format!("{lack}, so the checker gets an empty one"));
        Ok(())
    }
}
