//! Running every program on every test: first on all cores, and then the doubtful time-outs alone.
//!
//! Programs that run side by side slow each other down, even in processor time, since they share caches
//! and memory. A first run may also wait for a cold disk or a virus scanner. So no time-out of the first
//! pass is believed as it stands:
//!
//! - A run may go on into *overtime*, half its limit again. One that ends there is near the limit, and is
//!   repeated alone once all other runs are over.
//! - One that has to be stopped is repeated too, until one such time-out of that program has happened
//!   alone as well. Its others are then believed, so that a program which hangs on every test does not
//!   cost twice the time.

use std::{
    path::PathBuf,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use casemill_run::Runner;

use crate::{Error, Grade, NoVerdict, NotRun, Submission, Test, TestResult, Verdict, parallel};

/// The usual [`Grader::overtime`].
const OVERTIME: f64 = 0.5;

/// Runs programs on tests. The limits on time and memory are each program's own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Grader {
    /// How many runs go on at a time.
    pub jobs: usize,
    /// The most bytes that a run may write. By default it is 64 MB plus four times the answer file.
    pub output_limit: Option<u64>,
    /// A folder for the output and the standard error of each run that fails.
    pub save: Option<PathBuf>,
    /// Moved by each run.
    pub progress: Progress,
    /// How far a run may go past its time limit before it is stopped, as a fraction of that limit.
    pub(crate) overtime: f64,
    /// Whether a program's first time-out is final, and ends its testing.
    pub(crate) stops_at_time_out: bool,
}

/// Counters of runs that any thread may read. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    done: Arc<AtomicU64>,
    planned: Arc<AtomicU64>,
}

impl Progress {
    /// The runs that are over, and those that are known to be needed.
    pub fn done_and_planned(&self) -> (u64, u64) {
        (self.done.load(Relaxed), self.planned.load(Relaxed))
    }

    fn plan(&self, runs: usize) {
        self.planned.fetch_add(runs as u64, Relaxed);
    }

    fn finish_one(&self) {
        self.done.fetch_add(1, Relaxed);
    }
}

/// Why the testing of a program has ended before its last test.
#[derive(Clone)]
enum EarlyEnd {
    NotRun(NotRun),
    /// See [`Grader::stops_at_time_out`].
    TimeOut,
}

impl Grader {
    /// A grader with `jobs` runs at a time, which saves nothing.
    pub fn new(jobs: usize) -> Self {
        Self {
            jobs,
            output_limit: None,
            save: None,
            progress: Progress::default(),
            overtime: OVERTIME,
            stops_at_time_out: false,
        }
    }

    /// The grade of each of `submissions` on `tests`.
    pub fn grade(&self, submissions: &[Submission], tests: &[Test]) -> Result<Vec<Grade>, Error> {
        let jobs = self.jobs.min(submissions.len() * tests.len()).max(1);
        let mut runners = (0..jobs).map(|_| Runner::new()).collect::<Result<Vec<_>, _>>()?;
        let mut grades = self.run_side_by_side(&mut runners, submissions, tests)?;
        if !self.stops_at_time_out {
            for (submission, grade) in submissions.iter().zip(&mut grades) {
                self.repeat_time_outs(&mut runners[0], submission, tests, grade)?;
            }
        }
        Ok(grades)
    }

    /// One more run, which is not saved, to learn something besides a grade. It is `None` if it has no verdict.
    pub(crate) fn run_alone(
        &self,
        submission: &Submission,
        test: &Test,
    ) -> Result<Option<TestResult>, Error> {
        self.progress.plan(1);
        let grader = Self { save: None, ..self.clone() };
        let result = grader.run_test(&mut Runner::new()?, submission, test);
        self.progress.finish_one();
        match result {
            Ok(result) => Ok(Some(result)),
            Err(NoVerdict::NotRun(_)) => Ok(None),
            Err(NoVerdict::Fatal(error)) => Err(error),
        }
    }

    fn run_side_by_side(
        &self,
        runners: &mut [Runner],
        submissions: &[Submission],
        tests: &[Test],
    ) -> Result<Vec<Grade>, Error> {
        let ended: Vec<OnceLock<EarlyEnd>> = vec![OnceLock::new(); submissions.len()];
        let run_count = submissions.len() * tests.len();
        self.progress.plan(run_count);
        let results = parallel::map(runners, run_count, |runner, index| {
            let (program, test) = (index / tests.len(), index % tests.len());
            let mut result = None;
            if ended[program].get().is_none() {
                match self.run_test(runner, &submissions[program], &tests[test]) {
                    Ok(ran) => result = Some(ran),
                    Err(NoVerdict::NotRun(why)) => _ = ended[program].set(EarlyEnd::NotRun(why)),
                    Err(NoVerdict::Fatal(error)) => return Err(error),
                }
            }
            if self.stops_at_time_out && result.as_ref().is_some_and(is_time_out) {
                _ = ended[program].set(EarlyEnd::TimeOut);
            }
            self.progress.finish_one();
            Ok(result)
        })?;

        let mut results = results.into_iter();
        let grade = |(submission, ended): (&Submission, OnceLock<_>)| Grade {
            name: submission.name.clone(),
            results: results.by_ref().take(tests.len()).collect(),
            not_run: match ended.into_inner() {
                Some(EarlyEnd::NotRun(why)) => Some(why),
                Some(EarlyEnd::TimeOut) | None => None,
            },
        };
        Ok(submissions.iter().zip(ended).map(grade).collect())
    }

    /// Repeats the time-outs of `grade` that may be due to the machine. The second run counts.
    fn repeat_time_outs(
        &self,
        runner: &mut Runner,
        submission: &Submission,
        tests: &[Test],
        grade: &mut Grade,
    ) -> Result<(), Error> {
        let mut was_stopped_alone = false;
        for (test, result) in tests.iter().zip(&mut grade.results) {
            let Some(result) = result.as_mut().filter(|result| is_time_out(result)) else {
                continue;
            };
            if result.was_stopped && was_stopped_alone {
                continue;
            }
            self.progress.plan(1);
            match self.run_test(runner, submission, test) {
                Ok(again) => *result = TestResult { was_repeated: true, ..again },
                Err(NoVerdict::NotRun(why)) => grade.not_run = Some(why),
                Err(NoVerdict::Fatal(error)) => return Err(error),
            }
            self.progress.finish_one();
            was_stopped_alone |= result.was_stopped;
        }
        Ok(())
    }
}

fn is_time_out(result: &TestResult) -> bool {
    result.verdict() == Some(Verdict::TimeLimit)
}
