//! Testing one batch, without blaming the program for the size of the batch.
//!
//! The search chooses how many cases go into a run, so a run that is too slow or too large may be the
//! search's own fault. Such a batch is split, and its parts are tested in the same way, until they pass
//! or a single case breaks the limit. For example, if case 70 of 512 hangs, the runs that are stopped
//! have 512, 64, 8 and 1 cases, and only the last is a failure.
//!
//! A batch as a whole is blamed only where its size cannot explain what happened: see
//! [`UNEXPLAINED_SLOWDOWN`] and [`MAX_MEMORY_PER_INPUT_BYTE`].

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use super::{preview::Preview, shared::Shared};
use crate::{
    Error, Usage, Verdict,
    batch_sizer::ManyCasesInput,
    series::Batch,
    stage::Extent,
    subject::{AnswerLimit, Subject},
    tester::{Failure, JudgedRun, Tester},
};

/// A batch that is too slow or too large is split into this many parts.
const PARTS: u32 = 8;

/// If a batch breaks a time limit that is this many times what its parts take together, one of its
/// cases must harm a later one. Even time that grows with the square of the input's length would make
/// the whole only [`PARTS`] times as slow as its parts.
const UNEXPLAINED_SLOWDOWN: u32 = 20;

/// No language needs more memory than this for each byte of its input. A batch that does is not too
/// large: the program leaks memory from case to case.
const MAX_MEMORY_PER_INPUT_BYTE: u64 = 1000;

/// While the right answers of a batch are found, the clock is read after so many cases. Reading it
/// after each would slow the smallest cases down.
const CASES_PER_CLOCK_CHECK: usize = 256;

/// A failure that the search has seen once, with what the shrinker needs to know of it.
#[derive(Clone, Debug)]
pub(crate) struct Found<Case, Answer> {
    pub(crate) failure: Failure<Case, Answer>,
    /// The stage that the cases are from, or `None` for the sample.
    pub(crate) stage: Option<usize>,
    /// Enough time for the program to get through a usual batch.
    pub(crate) batch_time_limit: Duration,
    /// How long the right answer of one case may take to find.
    pub(crate) case_time_limit: Option<Duration>,
    /// Whether this is the input of very many small cases that tests the cost of each. Its length is the
    /// cause, so it is not shrunk.
    pub(crate) is_many_cases_input: bool,
    /// Whether the program has already failed on it a second time.
    pub(crate) has_repeated: bool,
}

/// Why a batch has not passed as a whole.
pub(super) enum Stop<S: Subject + ?Sized> {
    Failed(Box<Found<S::Case, S::Answer>>),
    /// The budget is spent, perhaps before the batch had all its right answers.
    OutOfTime,
    /// The subject gave up on the right answer of one case.
    Unanswered(S::Unanswered),
    Error(Error),
}

impl<S: Subject + ?Sized, E: Into<Error>> From<E> for Stop<S> {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

/// What a job has measured, whether or not its whole batch passed.
pub(super) struct JobStats<Class> {
    pub(super) passed: Vec<PassedRun>,
    /// The classes of the cases that passed.
    pub(super) classes: HashSet<Class>,
    /// The batches that had to be split to keep to the memory limit.
    pub(super) too_large: Vec<Batch>,
    /// The classes of the cases of the run that failed, if one did.
    pub(super) failed_classes: HashSet<Class>,
    /// The time on the clock that the job took.
    pub(super) elapsed: Duration,
}

impl<Class> Default for JobStats<Class> {
    fn default() -> Self {
        Self {
            passed: Vec::new(),
            classes: HashSet::new(),
            too_large: Vec::new(),
            failed_classes: HashSet::new(),
            elapsed: Duration::ZERO,
        }
    }
}

pub(super) struct PassedRun {
    pub(super) batch: Batch,
    pub(super) bytes: u64,
    /// The cases whose output was not checked.
    pub(super) unchecked: u64,
    pub(super) usage: Usage,
}

/// What a thread keeps from one job to the next.
pub(super) struct Worker<'a, S: Subject + ?Sized> {
    /// It is made on first use, because it costs a process.
    tester: Option<Tester<'a, S>>,
}

impl<S: Subject + ?Sized> Default for Worker<'_, S> {
    fn default() -> Self {
        Self { tester: None }
    }
}

impl<'a, S: Subject + ?Sized> Worker<'a, S> {
    pub(super) fn tester(&mut self, shared: &Shared<'a, S>) -> Result<&mut Tester<'a, S>, Error> {
        let Shared { subject, program, ref cancellation, .. } = *shared;
        Ok(match &mut self.tester {
            Some(tester) => tester,
            none => none.insert(Tester::cancelled_by(cancellation, subject, program)?),
        })
    }
}

/// The testing of one batch, with all the runs that this takes.
pub(super) struct Job<'a, 'w, S: Subject + ?Sized> {
    shared: &'a Shared<'a, S>,
    worker: &'w mut Worker<'a, S>,
    /// The time limit of a run with several cases. A single case gets the program's whole limit.
    batch_time_limit: Duration,
    stats: JobStats<S::Class>,
    /// The classes of the cases in the last run.
    last_classes: HashSet<S::Class>,
}

impl<'a, 'w, S: Subject + ?Sized> Job<'a, 'w, S> {
    pub(super) fn new(
        shared: &'a Shared<'a, S>,
        worker: &'w mut Worker<'a, S>,
        batch_time_limit: Duration,
    ) -> Self {
        let stats = JobStats::default();
        Self { shared, worker, batch_time_limit, stats, last_classes: HashSet::new() }
    }

    /// Tests `batch`. If its right answers are not all found, the cases that have one are still tested.
    pub(super) fn test(mut self, batch: Batch) -> (JobStats<S::Class>, Result<(), Stop<S>>) {
        let started = Instant::now();
        let mut result = self.test_or_split(batch, None).map(drop);
        if matches!(result, Err(Stop::OutOfTime | Stop::Unanswered(_))) {
            let answers = self.tester().answers().to_vec();
            let answered = Batch { count: answers.len() as u32, ..batch };
            if answered.count > 0
                && let Err(stop) = self.test_or_split(answered, Some(&answers))
            {
                result = Err(stop);
            }
        }
        if matches!(result, Err(Stop::Failed(_))) {
            self.shared.record_failure();
            self.stats.failed_classes = self.last_classes;
        }
        self.stats.elapsed = started.elapsed();
        (self.stats, result)
    }

    /// Tests `batch` out of its turn. A failure does not stop the other jobs, and a case that cannot
    /// be answered is left for the series to report.
    pub(super) fn preview(mut self, batch: Batch) -> Result<Preview<S>, Error> {
        let found = match self.test_or_split(batch, None) {
            Ok(_) | Err(Stop::OutOfTime | Stop::Unanswered(_)) => None,
            Err(Stop::Failed(found)) => Some(found),
            Err(Stop::Error(error)) => return Err(error),
        };
        self.stats.failed_classes = self.last_classes;
        Ok(Preview { batch, stats: self.stats, found })
    }

    /// Tests the time-out `found` again while nothing else runs, and the second run counts. It was
    /// `batch`, and the job that met it has measured `stats`.
    pub(super) fn repeat_alone(
        self,
        batch: Batch,
        found: Found<S::Case, S::Answer>,
        stats: &mut JobStats<S::Class>,
    ) -> Result<(), Stop<S>> {
        let _alone = self.shared.take_machine();
        let tester = self.worker.tester(self.shared)?;
        let run = tester.test_cases(&found.failure.cases, self.shared.program.time_limit)?;
        if run.verdict.is_some() {
            let has_repeated = run.verdict == Some(found.failure.verdict);
            let failure = tester.failure(run, found.failure.cases)?;
            return Err(Stop::Failed(Box::new(Found { failure, has_repeated, ..found })));
        }
        self.shared.forget_failure();
        let unchecked = self.shared.subject.count_unchecked(tester.answers());
        stats.passed.push(PassedRun { batch, bytes: run.input_bytes, unchecked, usage: run.usage });
        stats.classes.extend(stats.failed_classes.drain());
        Ok(())
    }

    /// Runs `input` against the whole time limit, and returns its time if it passes. Any verdict but a
    /// time-out is left for the usual batches to find.
    pub(super) fn test_many_cases(
        mut self,
        input: ManyCasesInput,
    ) -> Result<Option<Duration>, Stop<S>> {
        // An exhaustive stage may have fewer cases than are wanted, and is then repeated.
        let period = match self.shared.stages[input.stage].extent {
            Extent::Exhaustive { cases } => cases,
            Extent::Endless { .. } | Extent::Steady { .. } => u64::MAX,
        };
        let indices = (0..input.count).map(|nth| u64::from(nth) % period);
        let run = self.run(input.stage, indices.clone(), None, self.shared.program.time_limit)?;
        if run.verdict != Some(Verdict::TimeLimit) {
            return Ok(run.verdict.is_none().then(|| run.usage.time()));
        }
        let found = self.found(run, input.stage, indices)?;
        Err(Stop::Failed(Box::new(Found { is_many_cases_input: true, ..found })))
    }

    /// Tests `batch`, in parts if its size may be what breaks a limit. Returns the time of the runs
    /// that passed. Its right answers are found first, unless they are `known`.
    fn test_or_split(
        &mut self,
        batch: Batch,
        known: Option<&[S::Answer]>,
    ) -> Result<Duration, Stop<S>> {
        let program = self.shared.program;
        let can_split = batch.count > 1;
        let time_limit = if can_split { self.batch_time_limit } else { program.time_limit };
        let run = self.run(batch.stage, batch.indices(), known, time_limit)?;
        let may_need_the_memory =
            run.input_bytes > program.memory_limit / MAX_MEMORY_PER_INPUT_BYTE;
        match run.verdict {
            None => {
                self.stats.passed.push(PassedRun {
                    batch,
                    bytes: run.input_bytes,
                    unchecked: self.shared.subject.count_unchecked(self.tester().answers()),
                    usage: run.usage,
                });
                self.stats.classes.extend(self.last_classes.drain());
                return Ok(run.usage.time());
            }
            Some(Verdict::TimeLimit) if can_split => {}
            Some(Verdict::MemoryLimit) if can_split && may_need_the_memory => {
                self.stats.too_large.push(batch);
            }
            Some(_) => return self.fail(run, batch),
        }

        let answers = self.tester().answers().to_vec();
        let time = self.test_parts(batch, &answers)?;
        if run.verdict == Some(Verdict::TimeLimit)
            && time < program.time_limit / UNEXPLAINED_SLOWDOWN
        {
            // So far the batch has broken only the shorter limit for batches.
            let run = self.run(batch.stage, batch.indices(), Some(&answers), program.time_limit)?;
            if run.verdict.is_some() {
                return self.fail(run, batch);
            }
        }
        Ok(time)
    }

    /// Tests the parts of `batch` one by one, and returns their total time.
    fn test_parts(&mut self, batch: Batch, mut answers: &[S::Answer]) -> Result<Duration, Stop<S>> {
        let mut time = Duration::ZERO;
        for part in batch.split(PARTS) {
            // Once the parts have taken as long as the batch was given, its time-out is explained
            // without a hang. Past the deadline, that is all that must be known.
            if self.shared.is_past_deadline() && time >= self.batch_time_limit {
                break;
            }
            let known = answers.split_off(..part.count as usize);
            time += self.test_or_split(part, known)?;
        }
        Ok(time)
    }

    /// Runs the program once, on the cases of `stage` at `indices`.
    fn run(
        &mut self,
        stage: usize,
        indices: impl ExactSizeIterator<Item = u64>,
        known: Option<&[S::Answer]>,
        time_limit: Duration,
    ) -> Result<JudgedRun, Stop<S>> {
        let shared = self.shared;
        let tester = self.worker.tester(shared)?;
        let source = &shared.stages[stage].source;
        let limit =
            AnswerLimit { time: shared.case_time_limit, stop: &|| shared.should_stop_answering() };
        self.last_classes.clear();
        let mut previous_class = None;

        let append = |index, text: &mut _, answers: &mut Vec<S::Answer>, scratch: &mut _| {
            let nth = answers.len();
            let wanted_answers = match known {
                Some(known) => {
                    answers.push(known[nth].clone());
                    None
                }
                // A subject need not look at `limit` for an easy case, but tens of thousands of those
                // add up.
                None if (nth + 1).is_multiple_of(CASES_PER_CLOCK_CHECK) && shared.is_over() => {
                    return Err(Stop::OutOfTime);
                }
                None => Some(answers),
            };
            let appended =
                shared.subject.append(source, index, text, wanted_answers, scratch, limit);
            let class = appended.map_err(Stop::Unanswered)?;
            // Neighbours often have the same class, and comparing is cheaper than hashing.
            if previous_class.replace(class) != Some(class) {
                self.last_classes.insert(class);
            }
            Ok(())
        };
        tester.test(indices, append, time_limit)
    }

    /// Ends the job because its last run, `run`, has failed on `batch`.
    fn fail<T>(&self, run: JudgedRun, batch: Batch) -> Result<T, Stop<S>> {
        Err(Stop::Failed(Box::new(self.found(run, batch.stage, batch.indices())?)))
    }

    /// The record of the last run, `run`, which has failed on the cases of `stage` at `indices`. Only
    /// their text was made for the run, so the cases are made now.
    fn found(
        &self,
        run: JudgedRun,
        stage: usize,
        mut indices: impl Iterator<Item = u64>,
    ) -> Result<Found<S::Case, S::Answer>, Error> {
        let source = &self.shared.stages[stage].source;
        let cases = self.shared.subject.cases(source, &mut indices, self.tester().input()?)?;
        let cases = cases.into_iter().zip(self.tester().answers().iter().cloned()).collect();
        Ok(Found {
            failure: self.tester().failure(run, cases)?,
            stage: Some(stage),
            batch_time_limit: self.batch_time_limit,
            case_time_limit: self.shared.case_time_limit,
            is_many_cases_input: false,
            has_repeated: false,
        })
    }

    fn tester(&self) -> &Tester<'a, S> {
        self.worker.tester.as_ref().expect("the first run has made it")
    }
}
