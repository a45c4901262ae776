//! Saying why a program fails, where its counterexample alone would mislead or say too little.
//!
//! A program that never reads its input fails on the first board, but that board is not the reason.
//! So a failing program is run on the statement's sample, and `setup.rs` looks for a reason outside its
//! algorithm. If there is none, `mistake.rs` compares its answers with those of the known mistakes.

mod cause;
mod mistake;
mod setup;

use std::path::PathBuf;

use casemill_judge::MistakeMatch;
use casemill_par::Mill;

pub use self::cause::Cause;
pub(crate) use self::cause::has_filled_heap;
use self::mistake::find_mistakes;
use crate::{
    Coverage, Error, Finding, Stress, Verdict, boards::BoardSubject, subject::Subject,
    tester::Tester,
};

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
    // A failure on an input that any working program should pass: the sample, or the first case.
    let mut easy_failure = None;
    if let Some(sample) = subject.sample() {
        easy_failure = tester.failure_on(sample)?;
        diagnosis.fails_sample = Some(easy_failure.is_some());
    }
    // The sample may be out of bounds. Or the program passes it only because it reads a copy of the
    // sample from a file of the user's. Either way, it then fails on the very first case.
    if easy_failure.is_none() && coverage.cases == 0 {
        easy_failure = tester.failure_on(finding.cases())?;
    }
    if let Some(failure) = easy_failure {
        diagnosis.cause = setup::find_fault(&mut tester, &stress.sources, &failure)?;
    }
    if diagnosis.cause.is_none()
        && has_only_a_wrong_status(&mut tester, finding.verdict, &finding.stderr, &finding.cases())?
    {
        diagnosis.cause = Some(Cause::ExitStatus);
    }
    if diagnosis.cause.is_none() {
        diagnosis.cause = Cause::of_broken_limit(finding, &stress.program);
        diagnosis.mistakes = find_mistakes(stress, subject, finding, mill)?;
    }
    Ok(diagnosis)
}

/// Why the program of `tester` fails on `cases`, for a subject with no sample and no known mistakes.
/// `is_easy` says that any working program should have passed them.
pub(crate) fn find_cause<S: Subject>(
    tester: &mut Tester<S>,
    sources: &[PathBuf],
    cases: Vec<(S::Case, S::Answer)>,
    is_easy: bool,
) -> Result<Option<Cause>, Error> {
    let Some(failure) = tester.failure_on(cases)? else { return Ok(None) };
    if is_easy && let Some(cause) = setup::find_fault(tester, sources, &failure)? {
        return Ok(Some(cause));
    }
    if failure.verdict == Verdict::MemoryLimit {
        return Ok(Cause::of_memory_limit(tester.program, &tester.input()?, &failure.stderr));
    }
    let is_only_status =
        has_only_a_wrong_status(tester, failure.verdict, &failure.stderr, &failure.cases)?;
    Ok(is_only_status.then_some(Cause::ExitStatus))
}

/// Whether the exit status is all that is wrong with a run on `cases`, as after `void main()` in C.
fn has_only_a_wrong_status<S: Subject + ?Sized>(
    tester: &mut Tester<S>,
    verdict: Verdict,
    stderr: &[u8],
    cases: &[(S::Case, S::Answer)],
) -> Result<bool, Error> {
    if !matches!(verdict, Verdict::Status(_)) || !stderr.is_empty() {
        return Ok(false);
    }
    tester.test_cases(cases, tester.program.time_limit)?;
    Ok(tester.subject.count_unchecked(tester.answers()) == 0 && tester.has_right_output()?)
}
