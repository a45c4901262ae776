//! Making sure of the times that a time limit follows from.
//!
//! The first times may mislead in two ways. A run that must pass was slowed by the runs beside it. A too-slow
//! run was stopped early, and might end within a limit that is longer than the one it was judged by. So both
//! kinds are run again, alone.

use std::time::Duration;

use super::{
    SlowestRun, TimeLimitAdvice,
    expectations::{Bound, Rule},
    time_limit::Margins,
    verify::Graded,
};
use crate::{Error, Grade, Grader, Test, TestResult, Verdict};

/// Once the slowest accepted run has been timed alone, another may be the slowest. So many are timed at most.
const MAX_RETIMED_RUNS: usize = 5;

/// What is needed to run a package's submissions again.
pub(super) struct Timer<'a> {
    pub(super) tests: &'a [Test],
    pub(super) grader: &'a Grader,
    pub(super) margins: Margins,
}

/// A run, by the indices of its submission and its test.
struct Run<'a> {
    submission: usize,
    test: usize,
    result: &'a TestResult,
}

impl Timer<'_> {
    /// Repeats the slowest run that must be within the limit. The second run counts, if its verdict is the same.
    pub(super) fn retime_slowest_accepted(&self, graded: &mut [Graded]) -> Result<(), Error> {
        for _ in 0..MAX_RETIMED_RUNS {
            let slowest = self.accepted_runs(graded).max_by_key(|run| length(run.result));
            let is_doubtful = |run: &Run| !run.result.was_repeated && !run.result.was_stopped;
            let Some(Run { submission, test, .. }) = slowest.filter(is_doubtful) else { break };
            let Graded { submission, grade, .. } = &mut graded[submission];
            let again = self.grader.run_alone(submission, &self.tests[test])?;
            match (&mut grade.results[test], again) {
                (Some(result), Some(again)) if again.verdict() == result.verdict() => {
                    (result.time, result.was_repeated) = (again.time, true);
                }
                _ => break,
            }
        }
        Ok(())
    }

    /// The least round limit that keeps its margin above the runs that must pass, and have ended.
    pub(super) fn limit_above_accepted(&self, graded: &[Graded]) -> Duration {
        let ended = self.accepted_runs(graded).filter(|run| !run.result.was_stopped);
        self.margins.limit_above(ended.map(|run| run.result.time).max().unwrap_or_default())
    }

    /// The advice that follows from `graded`, which were judged by `time_limit`. It is `None` if no submission
    /// that must pass was run.
    pub(super) fn advise(
        &self,
        graded: &[Graded],
        time_limit: Duration,
    ) -> Result<Option<TimeLimitAdvice>, Error> {
        let Some(run) = self.accepted_runs(graded).max_by_key(|run| length(run.result)) else {
            return Ok(None);
        };
        let accepted = self.described(&graded[run.submission].grade, run.test, run.result);
        // A suggestion that keeps both margins is this, or is below a run that has ended.
        let longest = self.margins.limit_above(accepted.time);
        let untried_limit = (longest > time_limit && !accepted.was_stopped).then_some(longest);
        let mut too_slow = Vec::new();
        for graded in graded {
            for rule in graded.rules_that_give(Bound::Upper) {
                too_slow.extend(self.longest_too_slow(graded, rule, untried_limit)?);
            }
        }
        let fastest = too_slow.into_iter().min_by_key(|run| (run.was_stopped, run.time));
        Ok(Some(self.margins.advise(accepted, fastest, time_limit)))
    }

    fn accepted_runs<'a>(&'a self, graded: &'a [Graded]) -> impl Iterator<Item = Run<'a>> {
        graded.iter().enumerate().flat_map(move |(submission, graded)| {
            let rules = graded.rules_that_give(Bound::Lower);
            let runs = rules.flat_map(|rule| rule.runs(&graded.grade, self.tests));
            runs.map(move |(test, result)| Run { submission, test, result })
        })
    }

    /// The longest run of a submission that `rule` wants to be too slow. With an `untried_limit`, its stopped
    /// runs are repeated until one is too slow for that too.
    fn longest_too_slow(
        &self,
        graded: &Graded,
        rule: &Rule,
        untried_limit: Option<Duration>,
    ) -> Result<Option<SlowestRun>, Error> {
        let runs = rule.runs(&graded.grade, self.tests);
        let mut runs: Vec<_> = runs.map(|(test, result)| (test, result.clone())).collect();
        // A too-slow program that only crashes early says nothing about time.
        let first_longest = runs.iter().max_by_key(|(_, result)| length(result));
        if first_longest.and_then(|run| run.1.verdict()).is_some_and(|it| it != Verdict::TimeLimit)
        {
            return Ok(None);
        }
        if let Some(limit) = untried_limit {
            self.repeat_stopped_runs(graded, &mut runs, limit)?;
        }
        let longest = runs.iter().max_by_key(|(_, result)| length(result));
        Ok(longest.map(|(test, result)| self.described(&graded.grade, *test, result)))
    }

    /// Repeats those of `runs` that were stopped, until one of them keeps its margin above `limit`.
    fn repeat_stopped_runs(
        &self,
        graded: &Graded,
        runs: &mut [(usize, TestResult)],
        limit: Duration,
    ) -> Result<(), Error> {
        let margin = self.margins.limit_to_too_slow;
        let keeps_margin =
            |run: &TestResult| run.time.as_secs_f64() >= limit.as_secs_f64() * margin;
        if runs.iter().any(|(_, result)| keeps_margin(result)) {
            return Ok(());
        }
        let mut submission = graded.submission.clone();
        if let Ok(program) = &mut submission.program {
            program.time_limit = limit;
        }
        let grader = Grader { overtime: (margin - 1.0).max(0.0), ..self.grader.clone() };
        for (test, result) in runs.iter_mut().filter(|(_, result)| result.was_stopped) {
            if let Some(again) = grader.run_alone(&submission, &self.tests[*test])? {
                *result = again;
            }
            if result.was_stopped || keeps_margin(result) {
                break;
            }
        }
        Ok(())
    }

    fn described(&self, grade: &Grade, test: usize, result: &TestResult) -> SlowestRun {
        SlowestRun {
            program: grade.name.clone(),
            test: self.tests[test].name.clone(),
            time: result.time,
            was_stopped: result.was_stopped,
            was_idle: result.was_idle,
        }
    }
}

/// A key by which a stopped run is longer than any that has ended.
fn length(result: &TestResult) -> (bool, Duration) {
    (result.was_stopped, result.time)
}
