//! Keeping a slow stage from using up the time of a search.
//!
//! Where each case takes a run of its own, one large case may cost as much as a thousand small ones, and
//! only running it shows how much. Most mistakes need many small cases. So each such stage has a share of
//! the time, and its cases are passed over for as long as it has had more than that. Those of its first
//! round never are.

use std::time::Duration;

use crate::{
    series::Batch,
    stage::{Extent, Stage},
};

pub(super) struct TimeShares {
    stages: Vec<StageTime>,
    total: Duration,
}

struct StageTime {
    share: f64,
    first_round_cases: u64,
    spent: Duration,
}

impl TimeShares {
    /// The shares of `stages`. A stage that is not among them is never passed over.
    pub(super) fn new<Source>(stages: &[Stage<Source>]) -> Self {
        let unspent = |stage: &Stage<Source>| {
            let (share, first_round_cases) = match stage.extent {
                Extent::Steady { time_share, cases_per_round } => (time_share, cases_per_round),
                _ => (1.0, 0),
            };
            StageTime { share, first_round_cases, spent: Duration::ZERO }
        };
        Self { stages: stages.iter().map(unspent).collect(), total: Duration::ZERO }
    }

    pub(super) fn record(&mut self, stage: usize, time: Duration) {
        if let Some(stage) = self.stages.get_mut(stage) {
            stage.spent += time;
            self.total += time;
        }
    }

    /// The first of `batches` whose stage is within its share. A shard may get cases of only a few stages,
    /// which are then all over their shares, so the looking ends after a while.
    pub(super) fn first_due(&self, batches: impl Iterator<Item = Batch>) -> Option<Batch> {
        let most_skipped = 4 * self.stages.len();
        let mut batches = batches.enumerate();
        let due = batches.find(|(nth, batch)| *nth == most_skipped || self.is_due(batch));
        due.map(|(_, batch)| batch)
    }

    fn is_due(&self, batch: &Batch) -> bool {
        let StageTime { share, first_round_cases, spent } = self.stages[batch.stage];
        batch.first < first_round_cases || spent.as_secs_f64() <= share * self.total.as_secs_f64()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How often each of two stages is run in 1,000 runs, if a run of the second takes 100 times as long.
    fn runs(offered: impl Fn(u64) -> usize) -> [u32; 2] {
        let stages = [1.0, 0.5].map(|time_share| {
            let extent = Extent::Steady { cases_per_round: 1, time_share };
            Stage::new(String::new(), (), extent, 0, |(), _| 1).unwrap()
        });
        let mut shares = TimeShares::new(&stages);
        let mut batches =
            (0..).map(|first| Batch { stage: offered(first), first, step: 1, count: 1 });
        let mut runs = [0; 2];
        for _ in 0..1000 {
            let stage = shares.first_due(&mut batches).unwrap().stage;
            shares.record(stage, Duration::from_millis([1, 100][stage]));
            runs[stage] += 1;
        }
        runs
    }

    #[test]
    fn a_slow_stage_gets_its_share_of_the_time_and_no_more() {
        assert_eq!(runs(|nth| nth as usize % 2), [990, 10]);
    }

    #[test]
    fn a_stage_over_its_share_is_run_if_no_other_is_offered() {
        assert_eq!(runs(|_| 1), [0, 1000]);
    }
}
