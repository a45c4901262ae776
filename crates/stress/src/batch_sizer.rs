//! Deciding how many cases the program gets in one run, from how fast it has been.
//!
//! Starting a process costs far more than answering a small case, so batches should be large. But a
//! long batch overruns the budget and delays a failure. So the time of each passing run is split into
//! the program's start-up and a time for each case, and the next batch of that stage is sized from
//! them. A C program that takes 4 µs for a case gets 16,384 at a time: the largest power of two that
//! fits in 0.1 s.
//!
//! The same timings show a program that pays a high fixed cost for each case, such as clearing a huge
//! table. Small batches would hide that, so [`BatchSizer::many_cases_input`] asks for one large input.

use std::time::Duration;

use crate::{series::Batch, stage::Stage};

/// A batch should take this long, or [`START_UPS_PER_BATCH`] times the program's start-up if that is
/// more.
const TARGET_TIME: Duration = Duration::from_millis(100);
const START_UPS_PER_BATCH: u32 = 8;

/// A batch is stopped and split when it takes this many times as long as it should.
const OVERRUN_FACTOR: u32 = 4;

const MAX_BATCH_CASES: u64 = 1 << 16;

/// The most bytes of a batch. It may always have two cases, since one may spoil the next.
const MAX_BATCH_BYTES: u64 = 4 << 20;

/// With fewer cases than this in a batch, noise in the start-up can hide the time of a case.
const MIN_CASES_TO_MEASURE: u32 = 256;

/// A program that takes milliseconds for a tiny case never gets so many. Its batch is measured if it
/// takes this many times the start-up, and at least this long.
const MIN_START_UPS_TO_MEASURE: u32 = 4;
const MIN_TIME_TO_MEASURE: Duration = Duration::from_millis(25);
const TINY_CASE_BYTES: u64 = 64;

/// A case counts as one of the largest if it has this percentage of the largest one's bytes.
const NEARLY_LARGEST_PERCENT: u64 = 90;

/// An input of many cases has at most the length of the largest case, divided by this. So a program that fails
/// on it would take twice the limit on a file that a judge could have. Nearer to the limit, where a right
/// program in Python is, noise would decide the verdict.
const MANY_CASES_MARGIN: u64 = 2;

/// It has no more cases than should take this many times the limit, which keeps it short.
const MAX_OVERSHOOT: f64 = 3.0;

pub(crate) struct BatchSizer {
    time_limit: Duration,
    max_cases_per_input: u64,
    /// The bytes of the largest case of all stages.
    largest_bytes: u64,
    stages: Vec<StageCost>,
    /// The time of the quickest run so far, which is taken for the program's start-up.
    start_up: Duration,
    /// The measured run with the least time for each case. It is kept whole, because the start-up that
    /// must be taken from its time is known only later: the first run is often slow.
    quickest_run: Option<MeasuredRun>,
    has_passed_largest: bool,
    /// The most cases of a [`ManyCasesInput`] that was tried.
    most_cases_tried: u32,
}

#[derive(Clone, Copy)]
struct MeasuredRun {
    stage: usize,
    count: u32,
    time: Duration,
}

struct StageCost {
    mean_bytes: u64,
    /// The time for a case in the stage's latest batch.
    case_time: Duration,
    /// The most cases of a batch, which falls when a batch breaks the memory limit.
    max_cases: u64,
}

/// One input of `count` cases of a stage, on which the program is expected to break its time limit.
#[derive(Clone, Copy)]
pub(crate) struct ManyCasesInput {
    pub(crate) stage: usize,
    pub(crate) count: u32,
}

impl BatchSizer {
    pub(crate) fn new<Source>(
        stages: &[Stage<Source>],
        time_limit: Duration,
        max_cases_per_input: u64,
    ) -> Self {
        let unmeasured = |stage: &Stage<Source>| StageCost {
            mean_bytes: stage.mean_bytes,
            case_time: Duration::ZERO,
            max_cases: MAX_BATCH_CASES,
        };
        Self {
            time_limit,
            max_cases_per_input,
            largest_bytes: stages.iter().map(|stage| stage.largest_bytes).max().unwrap_or(0),
            stages: stages.iter().map(unmeasured).collect(),
            start_up: time_limit,
            quickest_run: None,
            has_passed_largest: false,
            most_cases_tried: 0,
        }
    }

    /// The time after which a batch of several cases is stopped and split, to see whether one of them
    /// hangs. It is never more than the program's own time limit.
    pub(crate) fn batch_time_limit(&self) -> Duration {
        let target = TARGET_TIME.max(self.start_up.saturating_mul(START_UPS_PER_BATCH));
        target.saturating_mul(OVERRUN_FACTOR).min(self.time_limit)
    }

    /// The most cases for the next batch of `stage`.
    pub(crate) fn max_cases(&self, stage: usize) -> u32 {
        let cost = &self.stages[stage];
        let target = self.batch_time_limit() / OVERRUN_FACTOR;
        let by_time = target.as_nanos() / cost.case_time.as_nanos().max(1);
        let by_size = (MAX_BATCH_BYTES / cost.mean_bytes).max(2).min(cost.max_cases);
        let cases = by_time.clamp(1, by_size.into()) as u64;
        // Rounding down to a power of two keeps noise in the timings from moving the cuts.
        (1 << cases.ilog2()).min(self.max_cases_per_input) as u32
    }

    /// Learns from a batch of `bytes` that passed in `time`.
    pub(crate) fn record_pass(&mut self, batch: Batch, bytes: u64, time: Duration) {
        self.start_up = self.start_up.min(time);
        let case_time = (time - self.start_up) / batch.count;
        self.stages[batch.stage].case_time = case_time;
        let is_long =
            time >= MIN_TIME_TO_MEASURE.max(self.start_up.saturating_mul(MIN_START_UPS_TO_MEASURE));
        let is_tiny = self.stages[batch.stage].mean_bytes <= TINY_CASE_BYTES;
        if batch.count >= MIN_CASES_TO_MEASURE || (is_long && is_tiny) {
            self.record_run(MeasuredRun { stage: batch.stage, count: batch.count, time });
        }
        self.has_passed_largest |=
            bytes / u64::from(batch.count) >= self.largest_bytes * NEARLY_LARGEST_PERCENT / 100;
    }

    /// Learns that `input` has kept to the time limit after all, and passed in `time` if it did pass.
    /// Cases get quicker as Java warms up, so a longer input may still be worth a try.
    pub(crate) fn record_many_cases(&mut self, input: ManyCasesInput, time: Option<Duration>) {
        match time {
            Some(time) => {
                self.most_cases_tried = input.count;
                self.record_run(MeasuredRun { stage: input.stage, count: input.count, time });
            }
            None => self.most_cases_tried = u32::MAX,
        }
    }

    fn record_run(&mut self, run: MeasuredRun) {
        let runs = self.quickest_run.into_iter().chain([run]);
        self.quickest_run = runs.min_by_key(|run| run.time / run.count);
    }

    /// Learns that `batch` was too large for the memory limit.
    pub(crate) fn record_too_large(&mut self, batch: Batch) {
        let cost = &mut self.stages[batch.stage];
        cost.max_cases = u64::from(batch.count / 2).clamp(1, cost.max_cases);
    }

    pub(crate) fn has_passed_largest(&self) -> bool {
        self.has_passed_largest
    }

    /// An input of very many small cases, if their measured time says that it will break the time limit.
    /// The input is fair, because it is shorter than the largest case alone.
    pub(crate) fn many_cases_input(&self) -> Option<ManyCasesInput> {
        let MeasuredRun { stage, count, time } = self.quickest_run?;
        let case_time = time.saturating_sub(self.start_up) / count;
        let cases_in_time_limit = self.time_limit.div_duration_f64(case_time);
        let fair_cases = (self.largest_bytes / self.stages[stage].mean_bytes)
            .min(self.max_cases_per_input)
            / MANY_CASES_MARGIN;
        let wanted = (MAX_OVERSHOOT * cases_in_time_limit).ceil() as u64;
        let count = u32::try_from(wanted.min(fair_cases)).unwrap_or(u32::MAX);
        let is_too_slow = f64::from(count) >= cases_in_time_limit;
        (is_too_slow && count > self.most_cases_tried).then_some(ManyCasesInput { stage, count })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stage::Extent;

    const START_UP: Duration = Duration::from_millis(1);

    /// A sizer with a limit of 1 s, whose largest case is as long as 100,000 tiny ones.
    fn unmeasured() -> BatchSizer {
        let stage = |bytes: u64| {
            Stage::new(String::new(), (), Extent::Endless { variants: 1 }, 0, |(), _| bytes)
                .unwrap()
        };
        BatchSizer::new(&[stage(10), stage(1_000_000)], Duration::from_secs(1), u64::MAX)
    }

    fn batch(stage: usize, count: u32) -> Batch {
        Batch { stage, first: 0, step: 1, count }
    }

    /// That sizer, once `count` tiny cases have taken `micros` each and the largest `large_millis`.
    fn measured(count: u32, micros: u64, large_millis: u64) -> BatchSizer {
        let mut sizer = unmeasured();
        sizer.record_pass(batch(0, 1), 10, START_UP);
        let time = START_UP + Duration::from_micros(micros) * count;
        sizer.record_pass(batch(0, count), 10 * u64::from(count), time);
        sizer.record_pass(batch(1, 1), 1_000_000, Duration::from_millis(large_millis));
        sizer
    }

    fn wanted_cases(sizer: &BatchSizer) -> Option<u32> {
        sizer.many_cases_input().map(|input| input.count)
    }

    #[test]
    fn the_time_of_a_small_case_alone_decides_on_an_input_of_many() {
        for large_millis in [10, 900] {
            for (count, micros, wanted) in [
                (512, 0, None),
                (512, 12, None),
                (512, 25, Some(50_000)),
                (512, 100, Some(30_000)),
                (16, 5000, Some(600)),
                (2, 5000, None),
            ] {
                assert_eq!(
                    wanted_cases(&measured(count, micros, large_millis)),
                    wanted,
                    "{micros}"
                );
            }
        }
    }

    #[test]
    fn a_slow_first_run_does_not_hide_the_time_of_a_case() {
        let mut sizer = unmeasured();
        sizer.record_pass(batch(0, 1), 10, Duration::from_millis(50));
        sizer.record_pass(batch(0, 500), 5000, Duration::from_millis(21));
        sizer.record_pass(batch(0, 1), 10, START_UP);
        assert_eq!(wanted_cases(&sizer), Some(50_000));
    }

    #[test]
    fn an_input_that_was_quicker_than_expected_is_followed_only_by_a_longer_one() {
        for (millis, next) in [(Some(301), Some(30_000)), (Some(4), None), (None, None)] {
            let mut sizer = measured(512, 1000, 10);
            let input = sizer.many_cases_input().unwrap();
            sizer.record_many_cases(input, millis.map(Duration::from_millis));
            assert_eq!(wanted_cases(&sizer), next);
        }
    }
}
