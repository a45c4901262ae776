//! The order in which a search takes its cases, and cutting that series into batches.
//!
//! A mistake may show only on large cases, or only on one small case in a million. So the series goes
//! in *rounds*. Each round passes through all stages, from the smallest cases to the largest, and
//! takes four times as many bytes from each as the round before. For example, an endless stage with
//! cases of 16 bytes gives 64 of them in the first round, 256 in the second and 1,024 in the third.
//! An exhaustive stage gives all its cases in one round, and none in the others. A steady one gives
//! equally many in each.
//!
//! The series depends only on the subject, the seed and the amount. A program's speed decides only
//! where it is cut into batches. Shards take its cases in turn, so that together they test what a
//! single search would.

use std::cmp::Reverse;

use casemill_gen::{Amount, Shard};

use crate::{
    stage::{Extent, Stage},
    subject::Subject,
};

/// The bytes that an endless stage gives in the first round.
const FIRST_ROUND_BYTES: u64 = 1 << 10;

/// Each round takes this many times as many bytes as the one before, up to [`MAX_ROUND_BYTES`].
const ROUND_GROWTH: u64 = 4;
const MAX_ROUND_BYTES: u64 = 16 << 20;

/// An exhaustive stage is left out unless the amount would pay for it this many times. So a small
/// amount is spread over all sizes, and not spent on the smallest.
const MIN_AMOUNT_PER_EXHAUSTIVE: u64 = 8;

/// The cases of one run of the program: `count` of one stage, at the indices `first`, `first + step`
/// and so on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Batch {
    pub(crate) stage: usize,
    pub(crate) first: u64,
    pub(crate) step: u64,
    pub(crate) count: u32,
}

impl Batch {
    pub(crate) fn indices(self) -> impl ExactSizeIterator<Item = u64> + Clone {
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

/// One shard's position in the series.
pub(crate) struct Series<'a, S: Subject + ?Sized> {
    subject: &'a S,
    stages: &'a [Stage<S::Source>],
    shard: Shard,
    amount: Option<Amount>,
    round: u32,
    stage: usize,
    /// The cases that this stage has yet to give in this round, to all shards together.
    left_in_stage: u64,
    /// The cases that each stage has given, to all shards together.
    taken: Vec<u64>,
    /// The bytes that this shard has had. They are counted only if the amount is in bytes.
    shard_bytes: u64,
    /// For each stage, whether this shard has had cases of it in the first round.
    has_given: Vec<bool>,
}

impl<'a, S: Subject + ?Sized> Series<'a, S> {
    pub(crate) fn new(
        subject: &'a S,
        stages: &'a [Stage<S::Source>],
        shard: Shard,
        amount: Option<Amount>,
    ) -> Self {
        let mut series = Self {
            subject,
            stages,
            shard,
            amount,
            round: 0,
            stage: 0,
            left_in_stage: 0,
            taken: vec![0; stages.len()],
            shard_bytes: 0,
            has_given: vec![false; stages.len()],
        };
        series.left_in_stage = series.quota(0, 0);
        series
    }

    /// The shard's next cases, at most as many as `max_cases` gives for the number of their stage.
    /// Returns `None` once the amount is spent.
    pub(crate) fn next_batch(&mut self, max_cases: impl Fn(usize) -> u32) -> Option<Batch> {
        let shards = self.shard.parts();
        loop {
            let position: u64 = self.taken.iter().sum();
            let left_in_amount = match self.amount {
                Some(Amount::Cases(cases)) => cases - position,
                Some(Amount::Bytes(bytes)) if self.has_had_its_share_of(bytes) => 0,
                _ => u64::MAX,
            };
            if left_in_amount == 0 {
                return None;
            }
            while self.left_in_stage == 0 {
                self.enter_next_stage();
            }

            // The series moves on by `span` cases, of which this shard takes those that are its own.
            let wanted = shards.saturating_mul(max_cases(self.stage).into());
            let span = wanted.min(self.left_in_stage).min(left_in_amount);
            let skipped = self.cases_before_own_turn(position);
            let batch = Batch {
                stage: self.stage,
                first: self.taken[self.stage] + skipped,
                step: shards,
                count: span.saturating_sub(skipped).div_ceil(shards) as u32,
            };
            self.taken[self.stage] += span;
            self.left_in_stage -= span;
            if batch.count > 0 {
                self.has_given[self.stage] |= self.round == 0;
                return Some(self.cut_to_share_of_bytes(batch));
            }
        }
    }

    /// Whether `stage` has cases for this shard in the first round. Until the series has moved past
    /// the stage, it is taken to have some.
    pub(crate) fn is_in_first_round(&self, stage: usize) -> bool {
        let is_past = self.round > 0 || stage < self.stage + usize::from(self.left_in_stage == 0);
        self.has_given[stage] || (!is_past && self.quota(stage, 0) > 0)
    }

    /// The cases that the first round takes from the stage with the longest ones, for all shards
    /// together. Of several such stages it is the first, whose cases are the easiest.
    pub(crate) fn largest_batch(&self) -> Option<Batch> {
        let stages = (0..self.stages.len()).filter(|&stage| self.quota(stage, 0) > 0);
        let stage = stages.min_by_key(|&stage| Reverse(self.stages[stage].mean_bytes))?;
        let count = self.quota(stage, 0).min(self.subject.max_cases()) as u32;
        Some(Batch { stage, first: 0, step: 1, count })
    }

    fn enter_next_stage(&mut self) {
        self.stage += 1;
        if self.stage == self.stages.len() {
            self.stage = 0;
            self.round += 1;
        }
        self.left_in_stage = self.quota(self.stage, self.round);
    }

    /// How many cases `stage` gives in `round`.
    fn quota(&self, stage: usize, round: u32) -> u64 {
        let stage = &self.stages[stage];
        // How many of this stage's cases the whole amount would pay for.
        let affordable = match self.amount {
            Some(Amount::Cases(cases)) => cases,
            Some(Amount::Bytes(bytes)) => bytes / stage.mean_bytes,
            _ => u64::MAX,
        };
        let fair_share = (affordable / self.stages.len() as u64).max(1);
        match stage.extent {
            Extent::Exhaustive { cases }
                if round == stage.first_round
                    && cases <= affordable / MIN_AMOUNT_PER_EXHAUSTIVE =>
            {
                cases
            }
            Extent::Endless { variants } if round >= stage.first_round => {
                let growth = ROUND_GROWTH.saturating_pow(round);
                let bytes = FIRST_ROUND_BYTES.saturating_mul(growth).min(MAX_ROUND_BYTES);
                let wanted = (bytes / stage.mean_bytes).max(variants);
                wanted.min(fair_share)
            }
            Extent::Steady { cases_per_round, .. } => cases_per_round.min(fair_share),
            _ => 0,
        }
    }

    /// How many cases, from `position` in the series, belong to other shards before one is ours.
    fn cases_before_own_turn(&self, position: u64) -> u64 {
        let shards = self.shard.parts();
        let own_turn = self.shard.part() - 1;
        let turn = position % shards;
        if own_turn >= turn { own_turn - turn } else { shards - turn + own_turn }
    }

    fn has_had_its_share_of(&self, bytes: u64) -> bool {
        self.shard_bytes >= bytes.div_ceil(self.shard.parts())
    }

    /// If the amount is in bytes, counts those of `batch`, and ends it with the case that completes
    /// this shard's share. Lengths that are not known beforehand are left for the search to count.
    fn cut_to_share_of_bytes(&mut self, batch: Batch) -> Batch {
        let Some(Amount::Bytes(bytes)) = self.amount else { return batch };
        let source = &self.stages[batch.stage].source;
        let mut count = 0;
        for index in batch.indices() {
            if self.has_had_its_share_of(bytes) {
                break;
            }
            self.shard_bytes += self.subject.case_bytes(source, index).unwrap_or(0);
            count += 1;
        }
        Batch { count, ..batch }
    }
}
