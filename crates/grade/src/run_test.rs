//! One run of one program on one test, and its verdict.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use casemill_run::{Limits, Outcome, Program, Runner};

use crate::{
    Error, Failure, Grade, Grader, NamedFiles, NotRun, Submission, Test, TestResult, Verdict, save,
};

/// Unless it is told otherwise, a run may write this much, and [`OUTPUT_PER_ANSWER_BYTE`] for each byte of
/// the answer file. That leaves room for more digits than the answer has, or for another right answer.
const OUTPUT_BYTES: u64 = 64_000_000;
const OUTPUT_PER_ANSWER_BYTE: u64 = 4;

/// The most time of a run that only tries out the name of a file, on the shortest test.
const TRIAL_TIME: Duration = Duration::from_secs(1);

impl Grader {
    /// The inner error concerns only this program, and the outer one ends all testing.
    pub(crate) fn run_test(
        &self,
        runner: &mut Runner,
        submission: &Submission,
        test: &Test,
    ) -> Result<Result<TestResult, NotRun>, Error> {
        let program = match &submission.program {
            Ok(program) => program.with_arguments(&test.arguments),
            Err(not_run) => return Ok(Err(not_run.clone())),
        };
        let limits = self.limits(&program, test);
        let outcome = match runner.run(&program, &test.input, limits) {
            Err(error @ casemill_run::Error::Start { .. }) => {
                return Ok(Err(NotRun::NotTested(error.to_string())));
            }
            outcome => outcome?,
        };

        // A checker is run by the same runner, and its output would take the place of this one.
        let output = runner.scratch_folder().join("output");
        fs::rename(runner.output_path(), &output).map_err(Error::writing(&output))?;
        let mut failure = match Verdict::of_ending(outcome.ending) {
            Some(verdict) => {
                Some(Failure::new(verdict, cause(verdict, &program, limits, &outcome)))
            }
            None => match test.check.apply(runner, test, &output)? {
                Ok(failure) => failure,
                Err(not_run) => return Ok(Err(not_run)),
            },
        };
        // A run that has failed its time limit without ending in overtime was working still, or idle.
        let overtime = limits.time..limits.time.saturating_add(limits.overtime);
        let was_stopped = failure.as_ref().is_some_and(|it| it.verdict == Verdict::TimeLimit)
            && !overtime.contains(&outcome.processor_time);

        if let Some(failure) = &mut failure {
            failure.stderr = outcome.stderr;
        }
        if let Some(folder) = &self.save {
            save::record(folder, &submission.name, &test.name, failure.as_mut(), &output)?;
        }
        Ok(Ok(TestResult {
            failure,
            time: outcome.processor_time,
            memory: outcome.peak_memory,
            was_stopped,
            was_repeated: false,
        }))
    }

    /// The files that `submission` opens by name, if that is why it has failed every one of `tests`.
    pub fn find_named_files(
        &self,
        submission: &Submission,
        tests: &[Test],
        grade: &Grade,
    ) -> Result<Option<NamedFiles>, Error> {
        let has_failed_all =
            grade.not_run.is_none() && grade.runs().all(|(_, run)| run.failure.is_some());
        let shortest = tests.iter().min_by_key(|test| length(&test.input));
        let (true, Ok(program), Some(test)) = (has_failed_all, &submission.program, shortest)
        else {
            return Ok(None);
        };
        let mut limits = self.limits(program, test);
        limits.time = limits.time.min(TRIAL_TIME);
        limits.overtime = Duration::ZERO;

        let (mut runner, mut checker_runner) = (Runner::new()?, Runner::new()?);
        let is_right = |output: &Path| {
            matches!(test.check.apply(&mut checker_runner, test, output), Ok(Ok(None)))
        };
        // The name is usually the path of its source, where the names of its files are easiest to find.
        let source = [PathBuf::from(&submission.name)];
        Ok(NamedFiles::discover(&mut runner, program, &test.input, limits, &source, is_right)?)
    }

    fn limits(&self, program: &Program, test: &Test) -> Limits {
        let mut limits = Limits::of(program);
        limits.overtime = Duration::try_from_secs_f64(limits.time.as_secs_f64() * self.overtime)
            .unwrap_or(Duration::MAX);
        limits.output_bytes = self
            .output_limit
            .unwrap_or_else(|| OUTPUT_BYTES + OUTPUT_PER_ANSWER_BYTE * length(&test.answer));
        limits
    }
}

fn length(file: &Path) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}

/// What there is to say of a run that did not end well, besides its `verdict`.
fn cause(verdict: Verdict, program: &Program, limits: Limits, outcome: &Outcome) -> String {
    let megabytes = |bytes: u64| bytes as f64 / 1e6;
    match verdict {
        Verdict::TimeLimit if outcome.processor_time <= limits.time => {
            format!("it slept or waited for {:.1} s", outcome.idle_time.as_secs_f64())
        }
        Verdict::TimeLimit => format!("more than {} s", limits.time.as_secs_f64()),
        Verdict::MemoryLimit => format!("more than {:.0} MB", megabytes(program.memory_limit)),
        Verdict::OutputLimit => format!("more than {} bytes", limits.output_bytes),
        _ => String::new(),
    }
}
