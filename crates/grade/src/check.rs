//! Deciding whether an output is right.

use std::{
    fs::{self, File},
    path::Path,
};

use casemill_io::Problem;
use casemill_judge::{Difference, WordComparison};
use casemill_run::Runner;

use crate::{Checker, Error, Failure, NoVerdict, Test, Verdict};

/// How the output of a test is judged.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Check {
    /// It is compared with the answer file.
    Words(WordComparison),
    /// Each of these programs must accept it.
    Checkers(Vec<Checker>),
}

/// What a [`Check`] says of an output.
pub(crate) enum Judgement {
    Right {
        /// What the checkers have said of it, which may be nothing.
        remark: String,
    },
    Wrong(Failure),
}

/// What a [`Check`] says of an output whose right answer is in no [`Test`].
#[doc(hidden)]
#[derive(Clone, Debug)]
pub enum Assessment {
    Right,
    /// It has this failure, and this first difference if its words were compared.
    Wrong(Failure, Option<Difference>),
    /// A checker gave no verdict, for this reason.
    CheckerFailed(String),
}

/// Words are compared exactly, as they are for any problem that is not built in.
impl Default for Check {
    fn default() -> Self {
        let mut comparison = WordComparison::default();
        comparison.strictness.letter_case = true;
        Self::Words(comparison)
    }
}

impl Check {
    /// Judges the file `output` that a program wrote for the file `input`. Checkers are run by `runner`,
    /// which must not be the one that holds `output`.
    #[doc(hidden)]
    pub fn assess(
        &self,
        runner: &mut Runner,
        input: &Path,
        output: &Path,
        answer: &[u8],
    ) -> Result<Assessment, Error> {
        if let Self::Words(comparison) = self {
            let difference = File::open(output).and_then(|file| comparison.compare(file, answer));
            return Ok(match difference.map_err(Error::reading(output))? {
                None => Assessment::Right,
                Some(it) => Assessment::Wrong(failure(&it, None), Some(it)),
            });
        }
        let answer_path = runner.scratch_folder().join("answer");
        fs::write(&answer_path, answer).map_err(Error::writing(&answer_path))?;
        let test = Test::new("an input".into(), input.into(), answer_path, None);
        match self.apply(runner, &test, output) {
            Ok(Judgement::Right { .. }) => Ok(Assessment::Right),
            Ok(Judgement::Wrong(failure)) => Ok(Assessment::Wrong(failure, None)),
            Err(NoVerdict::NotRun(why)) => Ok(Assessment::CheckerFailed(why.message().into())),
            Err(NoVerdict::Fatal(error)) => Err(error),
        }
    }

    pub(crate) fn apply(
        &self,
        runner: &mut Runner,
        test: &Test,
        output: &Path,
    ) -> Result<Judgement, NoVerdict> {
        let mut remarks = Vec::new();
        match self {
            Self::Words(comparison) => {
                if let Some(difference) = compare_files(comparison, output, &test.answer)? {
                    return Ok(Judgement::Wrong(failure(&difference, test.problem)));
                }
            }
            Self::Checkers(checkers) => {
                for checker in checkers {
                    match checker.run(runner, test, output)? {
                        Judgement::Right { remark } => remarks.push(remark),
                        wrong @ Judgement::Wrong(_) => return Ok(wrong),
                    }
                }
            }
        }
        Ok(Judgement::Right { remark: remarks.join("\n") })
    }
}

pub(crate) fn compare_files(
    comparison: &WordComparison,
    output: &Path,
    answer: &Path,
) -> Result<Option<Difference>, Error> {
    let open = |path| File::open(path).map_err(Error::reading(path));
    comparison.compare(open(output)?, open(answer)?).map_err(Error::reading(answer))
}

/// Only for a built-in problem is it known what an answer looks like. For any other, an output that is too
/// short or too long may be a well-formed wrong answer.
fn failure(difference: &Difference, problem: Option<Problem>) -> Failure {
    match problem.map(|problem| difference.to_mismatch(problem)) {
        Some(mismatch) => Failure::new(Verdict::of_mismatch(&mismatch), mismatch.to_string()),
        None => {
            let differs_in_case = (difference.expected.as_ref().zip(difference.found.as_ref()))
                .is_some_and(|(expected, found)| expected.eq_ignore_ascii_case(found));
            let hint = if differs_in_case { " (letter case counts)" } else { "" };
            Failure::new(Verdict::WrongAnswer, format!("{difference}{hint}"))
        }
    }
}
