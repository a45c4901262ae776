//! The endless series of a run, and cutting it into batches.
//!
//! A run goes through all stages lap after lap, and each lap gives a stage four times as much. The
//! series depends only on the scope, the seed and the amount. A program's speed decides only where it
//! is cut, and shards take its cases in turn.

use casemill_gen::{Amount, Shard};
use casemill_io::Problem;

use crate::stages::{Source, Stage};

/// The bytes of a stage in the first lap, and the most in any.
const ROUND_BYTES: (u64, u64) = (1 << 10, 16 << 20);

/// Evenly spaced cases of one stage, for one run of the program.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Batch {
    pub(crate) stage: usize,
    pub(crate) first: u64,
    pub(crate) step: u64,
    pub(crate) count: u32,
}

impl Batch {
    pub(crate) fn indices(self) -> impl ExactSizeIterator<Item = u64> {
        (0..self.count).map(move |nth| self.first + u64::from(nth) * self.step)
    }

    /// Its cases in up to `parts` batches.
    pub(crate) fn split(self, parts: u32) -> impl Iterator<Item = Self> {
        let count = self.count.div_ceil(parts);
        (0..self.count).step_by(count as usize).map(move |done| Self {
            first: self.first + u64::from(done) * self.step,
            count: count.min(self.count - done),
            ..self
        })
    }
}

pub(crate) struct Series<'a> {
    problem: Problem,
    stages: &'a [Stage],
    shard: Shard,
    amount: Option<Amount>,
    lap: u32,
    stage: usize,
    /// The cases of all shards: those left in this stage and lap, and those taken from each stage.
    left: u64,
    taken: Vec<u64>,
    /// The bytes of this shard, if the amount is in bytes.
    bytes: u64,
}

impl<'a> Series<'a> {
    pub(crate) fn new(
        problem: Problem,
        stages: &'a [Stage],
        shard: Shard,
        amount: Option<Amount>,
    ) -> Self {
        let taken = vec![0; stages.len()];
        let mut series =
            Self { problem, stages, shard, amount, lap: 0, stage: 0, left: 0, taken, bytes: 0 };
        series.left = series.round();
        series
    }

    /// The shard's next cases, at most as many as `most` says for their stage.
    pub(crate) fn next(&mut self, most: impl Fn(usize) -> u32) -> Option<Batch> {
        let parts = self.shard.parts();
        loop {
            let done: u64 = self.taken.iter().sum();
            let allowed = match self.amount {
                Some(Amount::Cases(cases)) => cases - done,
                Some(Amount::Bytes(bytes)) if self.bytes >= bytes.div_ceil(parts) => 0,
                _ => u64::MAX,
            };
            if allowed == 0 {
                return None;
            }
            while self.left == 0 {
                self.stage = (self.stage + 1) % self.stages.len();
                self.lap += u32::from(self.stage == 0);
                self.left = self.round();
            }
            let span = self.left.min(allowed).min(parts.saturating_mul(most(self.stage).into()));
            let (turn, own) = (done % parts, self.shard.part() - 1);
            let wait = if own >= turn { own - turn } else { parts - turn + own };
            let batch = Batch {
                stage: self.stage,
                first: self.taken[self.stage] + wait,
                step: parts,
                count: span.saturating_sub(wait).div_ceil(parts) as u32,
            };
            self.taken[self.stage] += span;
            self.left -= span;
            if batch.count > 0 {
                return Some(self.within_bytes(batch));
            }
        }
    }

    /// The cases of this stage in this lap.
    fn round(&self) -> u64 {
        let stage = &self.stages[self.stage];
        let affordable = match self.amount {
            Some(Amount::Cases(cases)) => cases,
            Some(Amount::Bytes(bytes)) => bytes / stage.case_bytes,
            _ => u64::MAX,
        };
        let bytes = (ROUND_BYTES.0 << (2 * self.lap.min(16))).min(ROUND_BYTES.1);
        match &stage.source {
            // A small amount is spread over all sizes, and not spent on the smallest.
            Source::Every(count, _) if self.lap == stage.first_lap && *count <= affordable / 8 => {
                *count
            }
            Source::Drawn(all) if self.lap >= stage.first_lap => {
                let wanted = (bytes / stage.case_bytes).max(all.len() as u64);
                wanted.min((affordable / self.stages.len() as u64).max(1))
            }
            _ => 0,
        }
    }

    /// `batch` up to the case with which the shard has its share of the bytes.
    fn within_bytes(&mut self, batch: Batch) -> Batch {
        let Some(Amount::Bytes(bytes)) = self.amount else { return batch };
        let count = batch.indices().take_while(|&index| {
            let has_room = self.bytes < bytes.div_ceil(self.shard.parts());
            self.bytes += self.problem.case_bytes(self.stages[batch.stage].size(index));
            has_room
        });
        Batch { count: count.count() as u32, ..batch }
    }
}
