//! Deciding whether an output is right.

use std::{fs::File, path::Path};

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

impl Check {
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
                    return Ok(Judgement::Wrong(failure(&difference, test)));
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
fn failure(difference: &Difference, test: &Test) -> Failure {
    match test.problem.map(|problem| difference.to_mismatch(problem)) {
        Some(mismatch) => Failure::new(Verdict::of_mismatch(&mismatch), mismatch.to_string()),
        None => {
            let differs_in_case = (difference.expected.as_ref().zip(difference.found.as_ref()))
                .is_some_and(|(expected, found)| expected.eq_ignore_ascii_case(found));
            let hint = if differs_in_case { " (letter case counts)" } else { "" };
            Failure::new(Verdict::WrongAnswer, format!("{difference}{hint}"))
        }
    }
}
