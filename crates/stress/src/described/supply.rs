//! Getting inputs, and simpler ones: from a description, from the user's generator, or from a file.

use std::{
    iter,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

use casemill_ctd::{Generator, Options, Shape};
use casemill_run::{Program, Runner};
use rand_xoshiro::{
    SplitMix64,
    rand_core::{Rng, SeedableRng},
};

use super::{
    DescribedStress, Inputs,
    case::Input,
    passed_over::Unusable,
    stages::{self, Source},
    tools::{self, ToolFailure},
};
use crate::{Error, stage::Stage};

/// Without a description, the looking for a shorter failure ends after so many seeds without one, or
/// after [`FRUITLESS_SEEDS_PER_SEARCHED`] times as many as the first failure took if that is more.
const MIN_FRUITLESS_SEEDS: u64 = 1000;
const FRUITLESS_SEEDS_PER_SEARCHED: u64 = 100;

/// The seeds of the user's generator stay below this, so that it may read them into an `int`.
const GENERATOR_SEEDS: u64 = 1 << 31;

/// The generator's seeds for two neighbouring seeds of the search lie this far apart.
const GENERATOR_SEED_STRIDE: u64 = 10_000_019;

/// Making one input from a description may take the time of the search divided by this.
const SEARCH_TIME_DIVISOR: u32 = 5;

pub(super) struct Supply<'a> {
    inputs: &'a Inputs,
    seed: u64,
    /// How many inputs the search has been through, if it is over.
    searched: u64,
    /// The index of the next input of the user's generator that may be shorter than a failing one.
    next_index: AtomicU64,
    /// The most values of an input that was made from the description.
    most_values: AtomicU64,
    /// How long making one may take, and the least scale of values at which that was not enough.
    time_per_input: Option<Duration>,
    too_slow_values: AtomicU64,
}

impl<'a> Supply<'a> {
    pub(super) fn new(stress: &'a DescribedStress, searched: u64) -> Self {
        // An amount promises certain inputs, so none may be given up then.
        let time = stress.time.filter(|_| stress.amount.is_none());
        Self {
            inputs: &stress.inputs,
            seed: stress.seed,
            searched,
            next_index: AtomicU64::new(searched),
            most_values: AtomicU64::new(0),
            time_per_input: time.map(|time| time / SEARCH_TIME_DIVISOR),
            too_slow_values: AtomicU64::new(u64::MAX),
        }
    }

    pub(super) fn most_values(&self) -> u64 {
        self.most_values.load(Relaxed)
    }

    pub(super) fn stages(&self) -> Result<Vec<Stage<Source>>, Error> {
        match self.inputs {
            Inputs::Described(generator) => stages::described(generator.scales()),
            Inputs::Program(..) | Inputs::Given(..) => Ok(stages::supplied()),
        }
    }

    /// The input whose valid text is `text`.
    pub(super) fn read(&self, text: Vec<u8>) -> Result<Input, Error> {
        Ok(match self.description() {
            Some(generator) => Input::Described(generator.sample(text)?),
            None => Input::Plain(text.into()),
        })
    }

    /// As [`Subject::simpler`](crate::subject::Subject::simpler).
    pub(super) fn simpler<'s>(
        &'s self,
        input: &'s Input,
        stop: &'s (dyn Fn() -> bool + Sync),
    ) -> Box<dyn Iterator<Item = Input> + 's> {
        match (input, self.description(), self.inputs) {
            (Input::Described(sample), Some(generator), _) => {
                Box::new(generator.simpler(sample, stop).map(Input::Described))
            }
            (_, _, Inputs::Program(program, _)) => {
                Box::new(self.shorter_inputs(program, input.text().len(), stop))
            }
            _ => Box::new(iter::empty()),
        }
    }

    fn description(&self) -> Option<&Generator> {
        match self.inputs {
            Inputs::Described(generator) | Inputs::Given(_, generator) => Some(generator),
            Inputs::Program(_, generator) => generator.as_deref(),
        }
    }

    /// The text of the input of `source` at `index`.
    pub(super) fn make(
        &self,
        source: Source,
        index: u64,
        runner: &mut Runner,
        stop: &dyn Fn() -> bool,
    ) -> Result<Vec<u8>, Unusable> {
        match self.inputs {
            Inputs::Given(text, _) => Ok(text.clone()),
            Inputs::Program(program, _) => Ok(self.generate(program, index, runner)?),
            Inputs::Described(generator) => self.draw(generator, source, index, stop),
        }
    }

    /// The input of `source` at `index` that is made from a description.
    ///
    /// Results are collected in order, so an input that is slow to make holds up all others. It is given up in
    /// time, and then no larger one is begun.
    fn draw(
        &self,
        generator: &Generator,
        source: Source,
        index: u64,
        stop: &dyn Fn() -> bool,
    ) -> Result<Vec<u8>, Unusable> {
        let scale = source.scale.expect("the stages of a description have scales");
        let shape = source.shape(index);
        // Many small cases are what is usually slow, so one large case is still worth a try.
        if scale.values > self.too_slow_values.load(Relaxed) && shape != Shape::FewestCases {
            return Err(Unusable::TooSlow);
        }
        let started = Instant::now();
        let is_too_slow = || self.time_per_input.is_some_and(|time| started.elapsed() > time);
        let seed = mixed(mixed(mixed(self.seed) ^ source.number as u64) ^ index);
        match generator.shaped(seed, scale, shape, &|| stop() || is_too_slow()) {
            Ok((text, values)) => {
                self.most_values.fetch_max(values, Relaxed);
                Ok(text)
            }
            Err(_) if is_too_slow() => {
                self.too_slow_values.fetch_min(scale.values, Relaxed);
                Err(Unusable::TooSlow)
            }
            Err(_) if stop() => Err(Unusable::TooSlow),
            Err(error @ casemill_ctd::Error::Unmet(..)) => Err(Unusable::NotGenerated(error)),
            Err(error) => Err(error.into()),
        }
    }

    /// The input at `index` of the user's generator, with its layout mended if there is a description.
    fn generate(
        &self,
        program: &Program,
        index: u64,
        runner: &mut Runner,
    ) -> Result<Vec<u8>, Error> {
        let first = self.seed.wrapping_sub(1).wrapping_mul(GENERATOR_SEED_STRIDE).wrapping_add(1);
        let seed = first.wrapping_add(index) % GENERATOR_SEEDS;
        let text = tools::generate(runner, program, seed)?;
        let Some(description) = self.description().map(Generator::description) else {
            return Ok(text);
        };
        let report = description.check(&mut &text[..], &Options::default())?;
        if let Some(violation) = &report.violation {
            let message =
                format!("the generator wrote an invalid input with seed {seed}: {violation}");
            return Err(ToolFailure::error(message, Some(text), Vec::new()));
        }
        if report.is_valid() {
            return Ok(text);
        }
        let mut mended = Vec::new();
        description.mend(&mut &text[..], &report, &mut mended)?;
        Ok(mended)
    }

    /// Further inputs of the user's generator that are shorter than `bytes`.
    fn shorter_inputs(
        &self,
        program: &Program,
        bytes: usize,
        stop: &dyn Fn() -> bool,
    ) -> impl Iterator<Item = Input> {
        // A failure is already in hand, so any error only ends the list.
        let mut runner = Runner::new().ok();
        let next = move || {
            let index = self.next_index.fetch_add(1, Relaxed);
            self.generate(program, index, runner.as_mut().filter(|_| !stop())?).ok()
        };
        let seeds =
            self.searched.saturating_mul(FRUITLESS_SEEDS_PER_SEARCHED).max(MIN_FRUITLESS_SEEDS);
        let texts = iter::from_fn(next).take(usize::try_from(seeds).unwrap_or(usize::MAX));
        texts.filter(move |text| text.len() < bytes).map(|text| Input::Plain(text.into()))
    }
}

/// A seed that is unrelated to those for the neighbours of `word`.
fn mixed(word: u64) -> u64 {
    SplitMix64::seed_from_u64(word).next_u64()
}
