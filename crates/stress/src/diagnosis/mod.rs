//! Saying why a program fails, where its counterexample alone would mislead or say too little.
//!
//! A program that never reads its input fails on the first board, but that board is not the reason.
//! So a failing program is run on the statement's sample, and `cause.rs` looks for a reason outside its
//! algorithm. If there is none, `mistake.rs` compares its answers with those of the known mistakes.

mod cause;
mod mistake;

use casemill_judge::MistakeMatch;
use casemill_par::Mill;

pub use self::cause::Cause;
use self::{cause::find_cause, mistake::find_mistakes};
use crate::{Coverage, Error, Finding, Stress, boards::BoardSubject, tester::Tester};

/// What is known of a failure besides its input.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Diagnosis {
    /// Whether the program fails on the statement's sample. It is `None` if that was not tried, because
    /// the sample is outside the bounds or the failure did not repeat.
    pub fails_sample: Option<bool>,
    /// The reason for the failure, if it is not in any one case.
    pub cause: Option<Cause>,
    /// The known mistakes that give the same answers as the program. There are several only if the
    /// boards that were tried cannot tell them apart.
    pub mistakes: Vec<MistakeMatch>,
}

/// See [`Stress::diagnose`].
pub(crate) fn diagnose(
    stress: &Stress,
    subject: &BoardSubject,
    finding: &Finding,
    coverage: &Coverage,
    mill: &Mill,
) -> Result<Diagnosis, Error> {
    let mut diagnosis = Diagnosis::default();
    if !finding.repeats {
        return Ok(diagnosis);
    }
    let mut tester = Tester::new(subject, &stress.program)?;
    let mut basic_failure = None;
    if let Some(sample) = subject.sample() {
        basic_failure = tester.failure_on(sample)?;
        diagnosis.fails_sample = Some(basic_failure.is_some());
    }
    // The sample may be out of bounds. Or the program passes it only because it reads a copy of the
    // sample from a file of the user's. Either way, it then fails on the very first case.
    if basic_failure.is_none() && coverage.cases == 0 {
        let cases = finding.boards.iter().cloned().zip(finding.answers.iter().copied());
        basic_failure = tester.failure_on(cases.collect())?;
    }
    if let Some(failure) = basic_failure {
        diagnosis.cause = find_cause(&mut tester, &failure, &stress.sources)?;
    }
    if diagnosis.cause.is_none() {
        diagnosis.cause = Cause::of_many_cases(finding);
        diagnosis.mistakes = find_mistakes(stress, subject, finding, mill)?;
    }
    Ok(diagnosis)
}
