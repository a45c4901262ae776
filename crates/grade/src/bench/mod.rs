//! Timing programs on generated inputs of growing size.
//!
//! Each input is a [`Test`], so it is run and checked as any other. Runs go one at a time, and the programs
//! take turns, so that a change in the machine's speed falls on all of them alike. The inputs come from
//! `boards.rs` for a built-in problem, and from `described.rs` for any other.

mod boards;
mod described;
mod growth;

use std::{path::Path, slice, time::Duration};

use casemill_run::TemporaryFolder;

pub use self::{
    boards::{Bench, BenchInput},
    described::{BenchStep, DescribedBench, DescribedInput},
};
use crate::{
    Error, Failure, Grade, Grader, LikelyCause, NotRun, Submission, Test, TestResult, Verdict,
    grade::PASSED,
    run_test::{length, output_limit},
};

/// How one program did on the inputs of a benchmark.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Curve<Input = BenchInput> {
    /// The program's name.
    pub name: String,
    /// Its results, up to where it was dropped for breaking the time limit. The tiny input is among them
    /// only if it has failed there.
    pub points: Vec<Point<Input>>,
    /// Why it was not run at all, or not to the end.
    pub not_run: Option<NotRun>,
    /// Its processor time on one tiny input.
    pub start_time: Duration,
    /// What is probably behind its failure on that input.
    pub likely_cause: Option<LikelyCause>,
}

/// How one program did on one input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Point<Input = BenchInput> {
    /// The input.
    pub input: Input,
    /// Its first run that failed, or else the run with the median time.
    pub result: TestResult,
}

/// The numbered inputs of a benchmark. Each is written over the one before it.
trait Inputs {
    /// What a report says of one.
    type Input: Clone;

    fn count(&self) -> usize;

    /// Whether a program that is too slow for the input `other` must be too slow for `one` as well.
    fn is_at_least(&self, one: usize, other: usize) -> bool;

    /// Writes a tiny input in `folder`, which is none of the numbered ones. It tells how long a program takes
    /// to start.
    fn write_tiny(&mut self, folder: &Path) -> Result<(Test, Self::Input), Error>;

    fn write(&mut self, nth: usize, folder: &Path) -> Result<(Test, Self::Input), Error>;
}

/// The curve of each of `submissions`, from so many `runs` on each of `inputs`.
fn measure_all<I: Inputs>(
    inputs: &mut I,
    submissions: &[Submission],
    grader: &Grader,
    runs: usize,
) -> Result<Vec<Curve<I::Input>>, Error> {
    let temporary = TemporaryFolder::new()?;
    let folder = temporary.path();

    let (test, input) = inputs.write_tiny(&folder)?;
    let everyone: Vec<_> = submissions.iter().collect();
    let mut curves = Vec::new();
    for (submission, result) in submissions.iter().zip(measure(&everyone, &test, grader, runs)?) {
        curves.push(Curve::starting(submission, result, &test, input.clone(), grader)?);
    }

    // For each program, the inputs on which it has broken the time limit.
    let mut too_large = vec![Vec::new(); submissions.len()];
    for nth in 0..inputs.count() {
        let is_running = |&program: &usize| {
            curves[program].not_run.is_none()
                && !too_large[program].iter().any(|&other| inputs.is_at_least(nth, other))
        };
        let running: Vec<_> = (0..submissions.len()).filter(is_running).collect();
        let (test, input) = inputs.write(nth, &folder)?;
        let chosen: Vec<_> = running.iter().map(|&program| &submissions[program]).collect();
        for (program, result) in running.into_iter().zip(measure(&chosen, &test, grader, runs)?) {
            match result {
                Ok(result) => {
                    if result.verdict() == Some(Verdict::TimeLimit) {
                        too_large[program].push(nth);
                    }
                    curves[program].points.push(Point { input: input.clone(), result });
                }
                Err(not_run) => curves[program].not_run = Some(not_run),
            }
        }
    }
    Ok(curves)
}

/// Runs each of `submissions` on `test` several times, or until it fails.
fn measure(
    submissions: &[&Submission],
    test: &Test,
    grader: &Grader,
    repeats: usize,
) -> Result<Vec<Result<TestResult, NotRun>>, Error> {
    let mut grader = Grader { jobs: 1, ..grader.clone() };
    if !test.has_answer {
        // The input is then the only sign of how long a right output may be.
        grader.output_limit.get_or_insert_with(|| output_limit(length(&test.input)));
    }
    let mut runs: Vec<Result<Vec<TestResult>, NotRun>> = vec![Ok(Vec::new()); submissions.len()];
    for _ in 0..repeats.max(1) {
        for (&submission, runs) in submissions.iter().zip(&mut runs) {
            let Ok(results) = runs else { continue };
            if results.last().is_some_and(|result| result.failure.is_some()) {
                continue;
            }
            let grade = grader.grade(slice::from_ref(submission), slice::from_ref(test))?.remove(0);
            match grade.not_run {
                Some(not_run) => *runs = Err(not_run),
                None => results.extend(grade.results.into_iter().flatten()),
            }
        }
    }
    Ok(runs.into_iter().map(|results| results.map(failure_or_median)).collect())
}

/// Only the last of `results` can be a failure.
fn failure_or_median(mut results: Vec<TestResult>) -> TestResult {
    results.pop_if(|last| last.failure.is_some()).unwrap_or_else(|| {
        results.sort_by_key(|result| result.time);
        results.swap_remove((results.len() - 1) / 2)
    })
}

impl<Input> Curve<Input> {
    /// The curve of a program that has come to `result` on the tiny input, which is `test` and `input`.
    fn starting(
        submission: &Submission,
        result: Result<TestResult, NotRun>,
        test: &Test,
        input: Input,
        grader: &Grader,
    ) -> Result<Self, Error> {
        let name = submission.name.clone();
        let mut curve = Self {
            name: name.clone(),
            points: Vec::new(),
            not_run: None,
            start_time: Duration::ZERO,
            likely_cause: None,
        };
        match result {
            Ok(result) if result.failure.is_none() => curve.start_time = result.time,
            Ok(result) => {
                let grade = Grade { name, results: vec![Some(result.clone())], not_run: None };
                curve.likely_cause =
                    grader.likely_cause(submission, slice::from_ref(test), &grade)?;
                curve.points.push(Point { input, result });
            }
            Err(not_run) => curve.not_run = Some(not_run),
        }
        Ok(curve)
    }

    /// The first input on which it has failed in another way than by its time, if there is one.
    pub fn first_fault(&self) -> Option<(&Input, &Failure)> {
        let mut failures = self
            .points
            .iter()
            .filter_map(|point| Some((&point.input, point.result.failure.as_ref()?)));
        failures.find(|(_, failure)| failure.verdict != Verdict::TimeLimit)
    }

    /// `passed`, or the name of what kept it from that. A time-out counts only if nothing else is wrong.
    pub fn verdict_name(&self) -> &'static str {
        let verdicts = self.points.iter().map(|point| point.result.verdict());
        match (&self.not_run, self.first_fault()) {
            (Some(not_run), _) => not_run.verdict_name(),
            (None, Some((_, failure))) => failure.verdict.name(),
            (None, None) => verdicts.flatten().next().map_or(PASSED, Verdict::name),
        }
    }
}
