//! How fast the program is, and so how many cases it gets at a time.

use std::time::Duration;

use crate::{Stress, series::Batch, stages::Stage};

/// A batch should take this long, or many times the program's start-up if that is more.
const TARGET: Duration = Duration::from_millis(100);

/// The most cases of a batch, and its most bytes unless two of its cases are more.
const MOST_CASES: u64 = 1 << 16;
const MOST_BYTES: u64 = 4 << 20;

/// A program has a heavy fixed cost if even its quickest case takes this long…
const HEAVY_CASE: Duration = Duration::from_micros(10);
/// …and a byte of small boards costs it this many times as much as a byte of the largest. Interpreters
/// stay near 10, and clearing a table of megabytes for each case is in the hundreds or thousands.
const HEAVY_RATIO: f64 = 100.0;
/// The fewest cases over which the start-up does not blur that.
const MANY: u32 = 256;

pub(crate) struct Pace<'a> {
    stress: &'a Stress,
    stages: &'a [Stage],
    start_up: Duration,
    /// The latest time for a case of each stage.
    case_times: Vec<Duration>,
    /// The most cases of each stage that fit in memory.
    ceilings: Vec<u64>,
    /// The least time for a case in a batch of many, with its stage.
    quickest: Option<(Duration, usize)>,
    /// The most seconds for a byte of the largest boards.
    largest: Option<f64>,
}

impl<'a> Pace<'a> {
    pub(crate) fn new(stress: &'a Stress, stages: &'a [Stage]) -> Self {
        Self {
            stress,
            stages,
            start_up: stress.program.time_limit,
            case_times: vec![Duration::ZERO; stages.len()],
            ceilings: vec![MOST_CASES; stages.len()],
            quickest: None,
            largest: None,
        }
    }

    /// The time after which a batch of several cases is cut up, to see whether one of them hangs.
    pub(crate) fn patience(&self) -> Duration {
        (4 * TARGET).max(self.start_up.saturating_mul(32)).min(self.stress.program.time_limit)
    }

    /// The most cases for a batch of `stage`. Powers of two keep noise from moving the cuts.
    pub(crate) fn most(&self, stage: usize) -> u32 {
        let in_time = (self.patience() / 4).as_nanos() / self.case_times[stage].as_nanos().max(1);
        let in_bytes = (MOST_BYTES / self.stages[stage].case_bytes).max(2);
        let most = in_time.clamp(1, in_bytes.min(self.ceilings[stage]).into()) as u64;
        (1 << most.ilog2()).min(self.stress.recipe.bounds.max_cases) as u32
    }

    /// Learns from a batch of `bytes` that passed in `time`.
    pub(crate) fn note(&mut self, batch: Batch, bytes: u64, time: Duration) {
        self.start_up = self.start_up.min(time);
        let case_time = (time - self.start_up) / batch.count;
        self.case_times[batch.stage] = case_time;
        if batch.count >= MANY && self.quickest.is_none_or(|(least, _)| case_time < least) {
            self.quickest = Some((case_time, batch.stage));
        }
        if bytes / u64::from(batch.count) >= self.largest_bytes() * 9 / 10 {
            let byte_time = time.as_secs_f64() / bytes as f64;
            self.largest = Some(self.largest.map_or(byte_time, |most| most.max(byte_time)));
        }
    }

    /// Learns that `batch` was too large for the memory limit.
    pub(crate) fn note_too_large(&mut self, batch: Batch) {
        let ceiling = &mut self.ceilings[batch.stage];
        *ceiling = u64::from(batch.count / 2).clamp(1, *ceiling);
    }

    /// If the program has a heavy fixed cost for each case: a stage, and so many of its cases that they
    /// should break the time limit, though they are shorter than the largest board alone.
    pub(crate) fn crowd(&self) -> Option<(usize, u32)> {
        let ((case_time, stage), largest) = (self.quickest?, self.largest?);
        let case_bytes = self.stages[stage].case_bytes;
        let is_heavy = case_time >= HEAVY_CASE
            && case_time.as_secs_f64() / case_bytes as f64 >= HEAVY_RATIO * largest;
        let just_enough = self.stress.program.time_limit.div_duration_f64(case_time);
        let most = (self.largest_bytes() / case_bytes).min(self.stress.recipe.bounds.max_cases);
        let count = most.min((3.0 * just_enough) as u64).min(u32::MAX.into());
        (is_heavy && count as f64 > just_enough).then_some((stage, count as u32))
    }

    fn largest_bytes(&self) -> u64 {
        self.stages.iter().map(|stage| stage.largest_bytes).max().unwrap_or(0)
    }
}
