//! Choosing how many cases a part has.
//!
//! Small parts keep all cores busy to the end, whatever each case costs. But every part pays for a start of
//! the program, which takes a millisecond in C and a hundred times as long in Java. So there are as many
//! parts as a small share of the whole work pays for. Both costs are learned from the runs so far.

use std::time::Duration;

/// The starts of the program may cost this share of the work, or [`FREE_START_TIME`] on each thread if that
/// is more.
const START_SHARE: f64 = 0.02;
const FREE_START_TIME: Duration = Duration::from_millis(50);

/// Writing a part and starting any program takes about this long.
const LEAST_START_TIME: Duration = Duration::from_millis(1);

/// Each thread gets at least this many parts, however slowly the program starts.
const LEAST_PARTS_PER_THREAD: u64 = 2;

/// Until the check has told a slow start from costly cases, parts are as small as for this many a thread.
const EARLY_PARTS_PER_THREAD: u64 = 16;

/// Towards the end parts shrink, so that the threads finish together: at most by this factor.
const LAST_PARTS_SHRINK: u64 = 4;

/// A part is stopped and cut up once it has taken this many times as long as expected, and at least
/// [`LEAST_PATIENCE`]. It may hold all the costly cases, and would then keep the other cores waiting.
const PATIENCE_FACTOR: f64 = 8.0;
const LEAST_PATIENCE: Duration = Duration::from_millis(200);

/// No more parts are stopped once that has lost this much time, and this share of the work that is done.
const FREE_LOST_TIME: Duration = Duration::from_millis(300);
const LOST_SHARE: f64 = 0.03;

/// The starts for the pieces of a stopped part may cost this share of the time that it had.
const PIECES_SHARE: f64 = 0.5;

pub(crate) struct PartSizer {
    cases: u64,
    threads: u64,
    /// The finished runs, their cases and their cost.
    runs: u64,
    cases_run: u64,
    cost: Duration,
    /// The cost of the parts that were stopped.
    lost: Duration,
    /// The most that a start of the program can cost, by all that was seen.
    start_time: Duration,
    is_checked: bool,
}

impl PartSizer {
    pub(crate) fn new(cases: u64, threads: usize) -> Self {
        Self {
            cases,
            threads: threads as u64,
            runs: 0,
            cases_run: 0,
            cost: Duration::ZERO,
            lost: Duration::ZERO,
            start_time: Duration::MAX,
            is_checked: false,
        }
    }

    /// Learns from a run that has ended well.
    pub(crate) fn record_run(&mut self, cases: u64, cost: Duration) {
        self.runs += 1;
        self.cases_run += cases;
        self.cost += cost;
        self.start_time = self.start_time.min(cost).max(LEAST_START_TIME);
    }

    /// Learns from the check. Its parts have the same cases as its run on them `together`, so whatever more
    /// their `costs` add up to is that of the additional starts.
    pub(crate) fn record_check(&mut self, costs: &[Duration], together: Duration) {
        let saved = costs.iter().sum::<Duration>().saturating_sub(together);
        let start_time = saved.div_f64((costs.len() - 1) as f64);
        self.start_time = self.start_time.min(start_time).max(LEAST_START_TIME);
        self.is_checked = true;
    }

    /// Learns that a part of this many `cases` was stopped at this `cost`. Returns the cases of each piece.
    pub(crate) fn record_stop(&mut self, cases: u64, cost: Duration) -> u64 {
        self.lost += cost;
        let pieces = cost.mul_f64(PIECES_SHARE).div_duration_f64(self.start_time) as u64;
        cases.div_ceil(pieces.max(self.threads * LEAST_PARTS_PER_THREAD))
    }

    /// The number of equal parts that the whole input should have.
    pub(crate) fn parts(&self) -> u64 {
        let budget = (START_SHARE * self.seconds_per_case() * self.cases as f64)
            .max(FREE_START_TIME.as_secs_f64() * self.threads as f64);
        let least = if self.is_checked { LEAST_PARTS_PER_THREAD } else { EARLY_PARTS_PER_THREAD };
        ((budget / self.start_time.as_secs_f64()) as u64).max(self.threads * least)
    }

    /// The cases of the part that begins after `cases_before`, which are not all.
    pub(crate) fn next_size(&self, cases_before: u64) -> u64 {
        let left = self.cases - cases_before;
        let size = self.cases.div_ceil(self.parts());
        let size = (left / self.threads).clamp(size.div_ceil(LAST_PARTS_SHRINK), size).min(left);
        // The first parts have 1, 1, 2, 4, … cases, which gives the check cheap ones to choose from.
        if self.is_checked { size } else { size.min(cases_before.max(1)) }
    }

    /// How long a part of this many `cases` may take before it is stopped and cut up, if it ever is.
    pub(crate) fn patience(&self, cases: u64) -> Option<Duration> {
        let may_lose_more = self.lost < FREE_LOST_TIME + self.cost.mul_f64(LOST_SHARE);
        (may_lose_more && cases > 1 && self.threads > 1 && self.runs > 0).then(|| {
            let expected = self.start_time.as_secs_f64() + self.seconds_per_case() * cases as f64;
            let patience = Duration::try_from_secs_f64(PATIENCE_FACTOR * expected);
            patience.unwrap_or(Duration::MAX).max(LEAST_PATIENCE)
        })
    }

    /// The mean cost of a case, without the starts.
    fn seconds_per_case(&self) -> f64 {
        let starts = self.start_time.as_secs_f64() * self.runs as f64;
        (self.cost.as_secs_f64() - starts).max(0.0) / self.cases_run.max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sizes of all parts on two threads, for a program that takes so many microseconds to `start`, and
    /// for `each` case.
    fn sizes(cases: u64, start: u64, each: u64) -> Vec<u64> {
        let cost = |cases: u64| Duration::from_micros(start + each * cases);
        let mut sizer = PartSizer::new(cases, 2);
        let (mut sizes, mut done) = (Vec::new(), 0);
        while done < cases {
            let size = sizer.next_size(done);
            sizer.record_run(size, cost(size));
            sizes.push(size);
            done += size;
            if sizes.len() == 4 {
                sizer.record_check(&[cost(1), cost(1)], cost(2));
            }
        }
        assert_eq!(done, cases);
        sizes
    }

    #[test]
    fn few_costly_cases_are_run_nearly_one_by_one() {
        assert!(sizes(100, 1_000, 100_000).iter().all(|&size| size <= 4));
    }

    #[test]
    fn a_slow_starter_is_started_few_times() {
        assert!(sizes(1_000_000, 300_000, 5).len() <= 12);
    }

    #[test]
    fn parts_are_stopped_only_until_that_has_lost_too_much() {
        let mut sizer = PartSizer::new(10_000, 2);
        sizer.record_run(1, LEAST_START_TIME);
        assert_eq!(sizer.patience(1), None);
        assert_eq!(sizer.patience(100), Some(LEAST_PATIENCE));
        assert_eq!(sizer.record_stop(50, LEAST_PATIENCE), 1);
        sizer.record_stop(50, LEAST_PATIENCE);
        assert_eq!(sizer.patience(100), None);
    }
}
