//! Getting right answers from the user's reference, which may be a brute force.
//!
//! A reference is never blamed for its time or memory, and it must not use up the search either. So it gets a
//! short time for each input. Once it often fails to manage a stage, it is no longer asked there, nor in any
//! stage that is at least as large in both the number of values and their magnitude. The program is still run
//! on those inputs, for crashes and limits.

use std::{
    fs,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use casemill_grade::ReferenceProgram;
use casemill_run::{Limits, Program, Runner};

use super::{
    case::RightOutput,
    stages::Source,
    tools::{self, ToolFailure},
};
use crate::{Error, Usage, Verdict};

/// Beyond its start-up, the reference gets the time of the search divided by this for one input.
const SEARCH_TIME_DIVISOR: u32 = 20;

/// That is never less than this, or a short search would take noise for slowness.
const MIN_TIME: Duration = Duration::from_millis(250);

/// Until it has answered once, its start-up is not known, and is taken to be at most this long.
const MAX_START_UP: Duration = Duration::from_secs(5);

/// A stage is too much for the reference if it answers fewer than so many inputs for each that it does not.
const MIN_ANSWERS_PER_MISS: u64 = 4;

/// One miss may be chance, so the reference is asked in a stage until it has missed this often there.
const MIN_MISSES: u64 = 2;

pub(super) struct Reference<'a> {
    program: ReferenceProgram<'a>,
    limits: Limits,
    /// Its time for one input, beyond its start-up.
    time: Duration,
    record: Mutex<Record>,
    has_printed: AtomicBool,
}

/// What the reference has managed so far.
#[derive(Default)]
struct Record {
    stages: Vec<StageRecord>,
    /// The time of its quickest run.
    start_up: Option<Duration>,
}

struct StageRecord {
    source: Source,
    answers: u64,
    misses: u64,
}

/// The time for the reference on an input that is simpler than one whose `right` output is known, while
/// shrinking has `budget` in all.
pub(super) fn time_for_candidates(right: &RightOutput, budget: Duration) -> Duration {
    match right {
        RightOutput::Written(_, time) => time.saturating_mul(2).min(budget) + MIN_TIME,
        RightOutput::LeftToChecker | RightOutput::Unknown => {
            super::SEARCH_TIME / SEARCH_TIME_DIVISOR
        }
    }
}

impl<'a> Reference<'a> {
    /// The reference of a search in the stages of `sources`, which lasts for `search_time`.
    pub(super) fn new(
        program: &'a Program,
        sources: impl Iterator<Item = Source>,
        search_time: Duration,
    ) -> Self {
        let stages = sources.map(|source| StageRecord { source, answers: 0, misses: 0 }).collect();
        Self {
            program: ReferenceProgram::new(program),
            limits: tools::limits(program),
            time: MIN_TIME.max(search_time / SEARCH_TIME_DIVISOR),
            record: Mutex::new(Record { stages, start_up: None }),
            has_printed: AtomicBool::new(false),
        }
    }

    /// The answer for `input`, which is from `source` and is the input of `runner`. It is unknown if that
    /// stage is too much for the reference.
    pub(super) fn answer_in_stage(
        &self,
        runner: &mut Runner,
        input: &[u8],
        source: Source,
    ) -> Result<RightOutput, Error> {
        let start_up = {
            let record = self.record();
            if !record.is_worth_asking(source) {
                return Ok(RightOutput::Unknown);
            }
            record.start_up.map_or(MAX_START_UP, |quickest| quickest * 2)
        };
        let right = self.answer(runner, input, self.time.saturating_add(start_up))?;
        self.record().learn(source, &right);
        Ok(right)
    }

    /// The answer for `input`, which is the input of `runner`. It is unknown if it takes more than `time`.
    pub(super) fn answer(
        &self,
        runner: &mut Runner,
        input: &[u8],
        time: Duration,
    ) -> Result<RightOutput, Error> {
        let mut limits = self.limits;
        limits.time = time;
        let outcome =
            self.program.run(runner, &runner.input_path(), limits).map_err(Error::from_run)?;
        match Verdict::of_ending(outcome.ending) {
            None => {
                let text = fs::read(runner.output_path())?;
                self.has_printed.fetch_or(!text.trim_ascii().is_empty(), Relaxed);
                Ok(RightOutput::Written(text.into(), Usage::of(&outcome).time()))
            }
            Some(Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit) => {
                Ok(RightOutput::Unknown)
            }
            Some(verdict) => {
                let message = format!("the reference failed: {verdict}");
                Err(ToolFailure::error(message, Some(input.into()), outcome.stderr))
            }
        }
    }

    /// Whether any of its answers has had more than white space.
    pub(super) fn has_printed(&self) -> bool {
        self.has_printed.load(Relaxed)
    }

    /// The names of the least stages that are too much for it.
    pub(super) fn least_unmanaged(&self) -> Vec<String> {
        let record = self.record();
        let is_least =
            |stage: &&StageRecord| stage.is_too_much() && !record.is_past_too_much(stage.source);
        record.stages.iter().filter(is_least).map(|stage| stage.source.name()).collect()
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Record {
    fn learn(&mut self, source: Source, right: &RightOutput) {
        let stage = &mut self.stages[source.number];
        if let RightOutput::Written(_, time) = *right {
            stage.answers += 1;
            self.start_up = Some(self.start_up.map_or(time, |quickest| quickest.min(time)));
        } else {
            stage.misses += 1;
        }
    }

    fn is_worth_asking(&self, source: Source) -> bool {
        let stage = &self.stages[source.number];
        // The user's generator may write inputs of any size in its one stage, so that is never given up.
        let is_given_up =
            source.scale.is_some() && stage.is_too_much() && stage.misses >= MIN_MISSES;
        !is_given_up && !self.is_past_too_much(source)
    }

    /// Whether another stage is too much, and `source` is at least as large.
    fn is_past_too_much(&self, source: Source) -> bool {
        let mut others = self.stages.iter().filter(|other| other.source.number != source.number);
        others.any(|other| other.is_too_much() && source.is_at_least(other.source))
    }
}

impl StageRecord {
    fn is_too_much(&self) -> bool {
        self.answers < MIN_ANSWERS_PER_MISS * self.misses
    }
}

#[cfg(test)]
mod tests {
    use casemill_ctd::Scale;

    use super::*;

    /// Stages of 5 and 50 values, each within ±10 and ±1000.
    fn sources() -> [Source; 4] {
        [0, 1, 2, 3].map(|number| {
            let scale = Scale { values: [5, 50][number / 2], magnitude: [10, 1000][number % 2] };
            Source { number, scale: Some(scale), is_largest: false }
        })
    }

    /// In which stages the reference is still asked, after it has answered or missed inputs of `stage`.
    fn asked_after(stage: usize, answered: &[bool]) -> [bool; 4] {
        let stages = sources().map(|source| StageRecord { source, answers: 0, misses: 0 });
        let mut record = Record { stages: stages.into(), start_up: None };
        for &is_answered in answered {
            let written = RightOutput::Written([].into(), Duration::ZERO);
            record.learn(
                sources()[stage],
                if is_answered { &written } else { &RightOutput::Unknown },
            );
        }
        sources().map(|source| record.is_worth_asking(source))
    }

    #[test]
    fn a_miss_ends_the_asking_only_where_inputs_are_larger_in_both_ways() {
        assert_eq!(asked_after(1, &[false]), [true, true, true, false]);
        assert_eq!(asked_after(1, &[false, false]), [true, false, true, false]);
    }

    #[test]
    fn a_rare_miss_is_forgiven() {
        assert_eq!(asked_after(0, &[false, true, true, true, true]), [true; 4]);
    }
}
