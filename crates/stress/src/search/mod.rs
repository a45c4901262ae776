//! Feeding batches to the program on all cores, until one fails or the budget is spent.
//!
//! The calling thread takes batches from the [`Series`], as large as the [`BatchSizer`] allows, and
//! the mill's threads test them (`job.rs`). Results come back in the order of the series. So if
//! batch 7 fails while batch 5 is still running, the search waits for batch 5, and reports it instead
//! if it fails too. That makes the finding the same for any number of threads. Once a failure is
//! collected, the runs that are still under way are cancelled (`shared.rs`).
//!
//! Three inputs are no part of the series. A slow program gets the largest cases ahead of their turn
//! (`preview.rs`), one that pays a high price for each case gets very many small ones, and one that has
//! passed everything gets the statement's sample.
//!
//! Where each case takes a run of its own, no stage may use up the time of the others (`time_shares.rs`).

mod job;
mod preview;
mod shared;
mod time_shares;

use std::{
    cell::RefCell,
    cmp::Reverse,
    collections::HashSet,
    iter,
    time::{Duration, Instant},
};

use casemill_gen::{Amount, Shard};
use casemill_par::Mill;
use casemill_run::Program;

pub(crate) use self::job::Found;
use self::{
    job::{Job, JobStats, Stop, Worker},
    preview::{PlannedPreview, Preview},
    shared::Shared,
    time_shares::TimeShares,
};
use crate::{
    Error, Usage, Verdict,
    batch_sizer::BatchSizer,
    series::{Batch, Series},
    subject::Subject,
    tester::Tester,
};

/// What to search with, and for how long. The fields are those of [`Stress`](crate::Stress).
pub(crate) struct Plan<'a> {
    pub(crate) program: &'a Program,
    pub(crate) seed: u64,
    pub(crate) shard: Shard,
    pub(crate) time: Option<Duration>,
    pub(crate) amount: Option<Amount>,
}

/// What the program has got right.
pub(crate) struct Passed<Class> {
    pub(crate) cases: u64,
    pub(crate) bytes: u64,
    pub(crate) runs: u64,
    /// The cases among them whose output was not checked.
    pub(crate) unchecked: u64,
    pub(crate) classes: HashSet<Class>,
    pub(crate) usage: Usage,
    /// The names of the stages of the first round that it has not been through, the largest first.
    pub(crate) not_reached: Vec<String>,
    /// The classes of the first cases of those stages, without the ones that it has passed elsewhere.
    pub(crate) missing_classes: Vec<Class>,
}

/// What the program got right, and the input that it then failed on, if there is one.
type Searched<S> = (Passed<<S as Subject>::Class>, Option<FoundIn<S>>);

type FoundIn<S> = Found<<S as Subject>::Case, <S as Subject>::Answer>;

/// Tests the program of `plan` on cases of `subject`, and moves the mill's progress.
pub(crate) fn search<S: Subject + ?Sized>(
    subject: &S,
    plan: &Plan,
    mill: &Mill,
) -> Result<Searched<S>, Error> {
    let deadline = plan.time.and_then(|time| Instant::now().checked_add(time));
    let stages = subject.stages(plan.seed)?;
    let shared =
        Shared::new(subject, &stages, plan.program, deadline, mill.config().case_time_limit);
    let sizer =
        RefCell::new(BatchSizer::new(&stages, plan.program.time_limit, subject.max_cases()));
    let mut series = Series::new(subject, &stages, plan.shard, plan.amount);
    let planned_preview =
        plan.time.and_then(|time| PlannedPreview::new(series.largest_batch()?, time));
    // An amount promises certain cases, so none may be passed over then.
    let time_shares =
        RefCell::new(TimeShares::new(if plan.amount.is_none() { &stages } else { &[] }));
    let is_length_known = subject.case_bytes(&stages[0].source, 0).is_some();
    let mut coordinator = Coordinator {
        shared: &shared,
        mill,
        sizer: &sizer,
        time_shares: &time_shares,
        wanted_bytes: match plan.amount {
            Some(Amount::Bytes(bytes)) if !is_length_known => bytes.div_ceil(plan.shard.parts()),
            _ => u64::MAX,
        },
        worker: Worker::default(),
        passed: Passed {
            cases: 0,
            bytes: 0,
            runs: 0,
            unchecked: 0,
            classes: HashSet::new(),
            usage: Usage::default(),
            not_reached: Vec::new(),
            missing_classes: Vec::new(),
        },
        is_reached: vec![false; stages.len()],
        planned_preview,
        preview: None,
    };
    let mut found = match coordinator.run(&mut series).and_then(|()| coordinator.settle_preview()) {
        Ok(()) | Err(Stop::OutOfTime | Stop::Unanswered(_)) => None,
        Err(Stop::Failed(found)) => Some(*found),
        Err(Stop::Error(error)) => return Err(error),
    };
    if found.is_none() {
        found = failure_on_many_cases(&shared, &mut sizer.borrow_mut())?;
    }
    // One shard is enough to try the sample.
    if found.is_none() && plan.shard.part() == 1 {
        found = failure_on_sample(&shared)?;
    }
    coordinator.record_missed_stages(&series);
    Ok((coordinator.passed, found))
}

/// Runs an input of very many small cases, for as long as `sizer` asks for one.
fn test_many_cases<'a, S: Subject + ?Sized>(
    shared: &'a Shared<'a, S>,
    worker: &mut Worker<'a, S>,
    sizer: &mut BatchSizer,
) -> Result<(), Stop<S>> {
    while let Some(input) = sizer.many_cases_input() {
        let job = Job::new(shared, worker, shared.program.time_limit);
        sizer.record_many_cases(input, job.test_many_cases(input)?);
    }
    Ok(())
}

/// Runs the input of very many small cases after the series, if it is still owed. The deadline does not
/// hold for it, or the very slowness that it tests would let a program pass.
fn failure_on_many_cases<S: Subject + ?Sized>(
    shared: &Shared<S>,
    sizer: &mut BatchSizer,
) -> Result<Option<FoundIn<S>>, Error> {
    let untimed =
        Shared::new(shared.subject, shared.stages, shared.program, None, shared.case_time_limit);
    match test_many_cases(&untimed, &mut Worker::default(), sizer) {
        Ok(()) | Err(Stop::OutOfTime | Stop::Unanswered(_)) => Ok(None),
        Err(Stop::Failed(found)) => Ok(Some(*found)),
        Err(Stop::Error(error)) => Err(error),
    }
}

/// Runs the program on the statement's sample, if that is within the bounds. It is not counted.
fn failure_on_sample<S: Subject + ?Sized>(shared: &Shared<S>) -> Result<Option<FoundIn<S>>, Error> {
    let Some(sample) = shared.subject.sample() else { return Ok(None) };
    let failure = Tester::new(shared.subject, shared.program)?.failure_on(sample)?;
    Ok(failure.map(|failure| Found {
        failure,
        stage: None,
        batch_time_limit: shared.program.time_limit,
        case_time_limit: shared.case_time_limit,
        is_many_cases_input: false,
        has_repeated: false,
    }))
}

/// The calling thread's part of a search: it hands out batches and collects their results.
struct Coordinator<'a, S: Subject + ?Sized> {
    shared: &'a Shared<'a, S>,
    mill: &'a Mill,
    /// Handing out reads it and collecting updates it. The mill does those in turn, on this thread.
    sizer: &'a RefCell<BatchSizer>,
    /// The same holds for this.
    time_shares: &'a RefCell<TimeShares>,
    /// The search ends once so many bytes have passed. This is for cases whose lengths the series cannot
    /// tell beforehand.
    wanted_bytes: u64,
    /// For the tests that this thread runs itself: the first case, the preview and the input of very
    /// many small cases.
    worker: Worker<'a, S>,
    passed: Passed<S::Class>,
    /// For each stage, whether the program has passed a run of it.
    is_reached: Vec<bool>,
    planned_preview: Option<PlannedPreview>,
    preview: Option<Preview<S>>,
}

impl<'a, S: Subject + ?Sized> Coordinator<'a, S> {
    fn run(&mut self, series: &mut Series<S>) -> Result<(), Stop<S>> {
        let Self { shared, mill, sizer, time_shares, .. } = *self;

        // The first case runs alone, to show whether the program starts and how long that takes.
        let Some(first) = series.next_batch(|_| 1) else { return Ok(()) };
        let job = Job::new(shared, &mut self.worker, shared.program.time_limit);
        let (stats, result) = job.test(first);
        self.collect(first, stats, result)?;

        let batches = iter::from_fn(|| {
            let sizer = sizer.borrow();
            let next = || series.next_batch(|stage| sizer.max_cases(stage));
            let batch = time_shares.borrow().first_due(iter::from_fn(next))?;
            (!shared.is_past_deadline()).then(|| (batch, sizer.batch_time_limit()))
        });
        // A batch that waits for a thread is only a few numbers, so it counts as 0 bytes in flight.
        mill.map_in_order(
            batches.map(|job| (job, 0)),
            |(batch, time_limit), worker: &mut Worker<'a, S>| {
                let _side_by_side = shared.share_machine();
                if shared.is_over() {
                    return (batch, (JobStats::default(), Ok(())));
                }
                (batch, Job::new(shared, worker, time_limit).test(batch))
            },
            |(batch, (stats, result))| self.collect(batch, stats, result),
        )
    }

    /// Takes in the result of the next job in the series. An error ends the search.
    fn collect(
        &mut self,
        batch: Batch,
        mut stats: JobStats<S::Class>,
        result: Result<(), Stop<S>>,
    ) -> Result<(), Stop<S>> {
        let result = self.confirm_time_out(batch, &mut stats, result);
        self.time_shares.borrow_mut().record(batch.stage, stats.elapsed);
        self.record(stats);
        let stop = match result
            .and_then(|()| self.test_many_cases_if_due())
            .and_then(|()| self.preview_if_due())
        {
            // An empty input counts as one byte, or a series of them would never end.
            Ok(()) if self.passed.bytes.max(self.passed.runs) >= self.wanted_bytes => {
                Stop::OutOfTime
            }
            // A later batch may have failed before the time ran out, so collecting goes on.
            Ok(()) | Err(Stop::OutOfTime) => return Ok(()),
            Err(Stop::Unanswered(reason)) => {
                match self.shared.subject.unanswered_error(reason, self.passed.cases + 1) {
                    Some(error) => Stop::Error(error),
                    None => return Ok(()),
                }
            }
            Err(stop) => stop,
        };
        self.shared.cancellation.cancel();
        Err(stop)
    }

    /// The `result` of `batch`, or that of a second run if it is a time-out that cannot be believed yet.
    fn confirm_time_out(
        &mut self,
        batch: Batch,
        stats: &mut JobStats<S::Class>,
        result: Result<(), Stop<S>>,
    ) -> Result<(), Stop<S>> {
        let shared = self.shared;
        match result {
            Err(Stop::Failed(found))
                if found.failure.verdict == Verdict::TimeLimit
                    && shared.subject.may_be_near_time_limit() =>
            {
                let job = Job::new(shared, &mut self.worker, shared.program.time_limit);
                job.repeat_alone(batch, *found, stats)
            }
            result => result,
        }
    }

    fn record(&mut self, stats: JobStats<S::Class>) {
        let mut sizer = self.sizer.borrow_mut();
        for batch in stats.too_large {
            sizer.record_too_large(batch);
        }
        for run in stats.passed {
            sizer.record_pass(run.batch, run.bytes, run.usage.time());
            self.is_reached[run.batch.stage] = true;
            self.passed.usage = self.passed.usage.max(run.usage);
            self.mill.progress().advance(run.bytes, run.batch.count.into());
            self.passed.cases += u64::from(run.batch.count);
            self.passed.bytes += run.bytes;
            self.passed.runs += 1;
            self.passed.unchecked += run.unchecked;
        }
        self.passed.classes.extend(stats.classes);
    }

    /// Runs the preview when its time has come, unless the series has got there first.
    fn preview_if_due(&mut self) -> Result<(), Stop<S>> {
        if let Some(PlannedPreview { batch, .. }) = self.planned_preview.take_if(|it| it.is_due())
            && !self.is_reached[batch.stage]
            && !self.shared.is_past_deadline()
        {
            let time_limit = self.sizer.borrow().batch_time_limit();
            self.preview =
                Some(Job::new(self.shared, &mut self.worker, time_limit).preview(batch)?);
        }
        Ok(())
    }

    /// At the end of a series without a failure, returns that of the preview. Its cases are counted if
    /// the time ended before the series came to them.
    fn settle_preview(&mut self) -> Result<(), Stop<S>> {
        let Some(Preview { batch, mut stats, found }) = self.preview.take() else { return Ok(()) };
        let result = found.map_or(Ok(()), |found| Err(Stop::Failed(found)));
        let result = self.confirm_time_out(batch, &mut stats, result);
        if !self.is_reached[batch.stage] && self.shared.is_past_deadline() {
            self.record(stats);
        }
        result
    }

    /// Fills in [`Passed::not_reached`] and [`Passed::missing_classes`].
    fn record_missed_stages(&mut self, series: &Series<S>) {
        let is_missed = |&stage: &usize| series.is_in_first_round(stage) && !self.is_reached[stage];
        let stages = self.shared.stages;
        let mut missed: Vec<_> =
            (0..stages.len()).filter(is_missed).map(|nth| &stages[nth]).collect();
        missed.sort_by_key(|stage| Reverse(stage.mean_bytes));
        let mut seen = HashSet::new();
        missed.retain(|stage| seen.insert(&stage.name));
        self.passed.not_reached = missed.iter().map(|stage| stage.name.clone()).collect();

        let mut known = self.passed.classes.clone();
        let classes = missed.iter().filter_map(|stage| self.shared.subject.class(&stage.source, 0));
        self.passed.missing_classes = classes.filter(|&class| known.insert(class)).collect();
    }

    /// Tests the cost of each case once the largest has passed. Until then, a wrong answer or a slow
    /// algorithm is the likelier finding, and the more useful one.
    fn test_many_cases_if_due(&mut self) -> Result<(), Stop<S>> {
        let mut sizer = self.sizer.borrow_mut();
        if sizer.has_passed_largest() {
            test_many_cases(self.shared, &mut self.worker, &mut sizer)?;
        }
        Ok(())
    }
}
