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

/// A program has a high fixed cost if even its quickest case takes [`COSTLY_CASE_TIME`], and a byte of
/// such cases costs it [`COSTLY_BYTE_RATIO`] times as much as a byte of the largest. For interpreters
/// that ratio stays near 10. Clearing megabytes for each case puts it in the hundreds or thousands.
const COSTLY_CASE_TIME: Duration = Duration::from_micros(10);
const COSTLY_BYTE_RATIO: f64 = 100.0;

/// With fewer cases than this in a batch, noise in the start-up hides the time of a case.
const MIN_CASES_TO_MEASURE: u32 = 256;

/// A case counts as one of the largest if it has this percentage of the largest one's bytes.
const NEARLY_LARGEST_PERCENT: u64 = 90;

/// The probe has enough cases to take this many times the time limit, so that it is no near thing.
const PROBE_OVERSHOOT: f64 = 3.0;

pub(crate) struct BatchSizer {
    time_limit: Duration,
    max_cases_per_input: u64,
    /// The bytes of the largest case of all stages.
    largest_bytes: u64,
    stages: Vec<StageCost>,
    /// The time of the quickest run so far, which is taken for the program's start-up.
    start_up: Duration,
    /// The least time for a case that was measured, and the number of its stage.
    quickest_case: Option<(Duration, usize)>,
    /// The most seconds that a byte of the largest cases has taken.
    seconds_per_large_byte: Option<f64>,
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
            quickest_case: None,
            seconds_per_large_byte: None,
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
        if batch.count >= MIN_CASES_TO_MEASURE
            && self.quickest_case.is_none_or(|(least, _)| case_time < least)
        {
            self.quickest_case = Some((case_time, batch.stage));
        }
        if bytes / u64::from(batch.count) >= self.largest_bytes * NEARLY_LARGEST_PERCENT / 100 {
            let seconds = time.as_secs_f64() / bytes as f64;
            let most = self.seconds_per_large_byte.map_or(seconds, |most| most.max(seconds));
            self.seconds_per_large_byte = Some(most);
        }
    }

    /// Learns that `batch` was too large for the memory limit.
    pub(crate) fn record_too_large(&mut self, batch: Batch) {
        let cost = &mut self.stages[batch.stage];
        cost.max_cases = u64::from(batch.count / 2).clamp(1, cost.max_cases);
    }

    /// If the program has a high fixed cost for each case, an input that should break its time limit.
    /// The input is fair, because it is no longer than the largest case alone.
    pub(crate) fn many_cases_input(&self) -> Option<ManyCasesInput> {
        let (case_time, stage) = self.quickest_case?;
        let case_bytes = self.stages[stage].mean_bytes;
        let seconds_per_small_byte = case_time.as_secs_f64() / case_bytes as f64;
        let is_costly = case_time >= COSTLY_CASE_TIME
            && seconds_per_small_byte >= COSTLY_BYTE_RATIO * self.seconds_per_large_byte?;
        if !is_costly {
            return None;
        }
        let cases_in_time_limit = self.time_limit.div_duration_f64(case_time);
        let fair_cases = (self.largest_bytes / case_bytes).min(self.max_cases_per_input);
        let wanted = (PROBE_OVERSHOOT * cases_in_time_limit) as u64;
        let count = u32::try_from(wanted.min(fair_cases)).unwrap_or(u32::MAX);
        (f64::from(count) > cases_in_time_limit).then_some(ManyCasesInput { stage, count })
    }
}
