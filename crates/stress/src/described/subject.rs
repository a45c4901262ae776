//! Any problem as a [`Subject`], in which each whole input is one case.
//!
//! An input is made, shown to the validator, and answered by the reference. All of that happens on the
//! thread that will run the program, through one more runner, which lasts as long as the thread does. So an
//! input costs no process but those of the user's programs.

use std::{
    fs, iter,
    path::Path,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use casemill_ctd::{Generator, Options, Sample};
use casemill_grade::{Assessment, Check};
use casemill_run::{Cancellation, Program, Runner};

use super::{
    DescribedCoverage, DescribedStress, Inputs, SEARCH_TIME,
    reference::Reference,
    stages::{self, Source, grouped},
    tools::{self, ToolFailure},
};
use crate::{
    Error,
    search::Passed,
    stage::Stage,
    subject::{AnswerLimit, Subject},
    tester::WrongOutput,
};

/// A search ends at once if so many inputs were passed over before any could be used.
const MAX_PASSED_OVER_AT_START: u64 = 500;

/// A pass means too little if fewer inputs than this were used, and for each of them
/// [`MAX_PASSED_OVER_PER_INPUT`] were not.
const ENOUGH_INPUTS: u64 = 100;
const MAX_PASSED_OVER_PER_INPUT: u64 = 20;

/// Without a description, the looking for a shorter failure ends after so many seeds without one, or
/// after [`FRUITLESS_SEEDS_PER_SEARCHED`] times as many as the first failure took if that is more.
const MIN_FRUITLESS_SEEDS: u64 = 1000;
const FRUITLESS_SEEDS_PER_SEARCHED: u64 = 100;

/// The seeds of the user's generator stay below this, so that it may read them into an `int`.
const GENERATOR_SEEDS: u64 = 1 << 31;

/// The generator's seeds for two neighbouring seeds of the search lie this far apart.
const GENERATOR_SEED_STRIDE: u64 = 10_000_019;

/// One valid input.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Input {
    /// Its description has read it, so it can be made simpler.
    Described(Sample),
    Plain(Arc<[u8]>),
}

impl Input {
    pub(super) fn text(&self) -> &[u8] {
        match self {
            Self::Described(sample) => sample.text(),
            Self::Plain(text) => text,
        }
    }
}

/// What an output is judged against.
#[derive(Clone, Debug)]
pub(crate) enum RightOutput {
    /// The reference wrote this, in this time.
    Written(Arc<[u8]>, Duration),
    /// There is a checker, and no reference.
    LeftToChecker,
    /// Any output passes.
    Unknown,
}

impl RightOutput {
    pub(super) fn text(&self) -> Option<&[u8]> {
        if let Self::Written(text, _) = self { Some(text) } else { None }
    }

    pub(super) fn is_checked(&self) -> bool {
        !matches!(self, Self::Unknown)
    }
}

/// Why the program is not run on an input.
pub(crate) enum Unusable {
    /// The description's generator could not meet an assertion with this seed.
    NotGenerated(casemill_ctd::Error),
    /// The validator rejects it, for this reason.
    Rejected(String),
    /// It is a candidate of the shrinker, and too much for the reference.
    Unanswered,
    Error(Error),
}

impl<E: Into<Error>> From<E> for Unusable {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

/// What a report says of an input that has passed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Class {
    bytes: u64,
    is_checked: bool,
}

/// The inputs of a search that were passed over, and the last reason of each kind.
#[derive(Default)]
struct PassedOver {
    rejected: u64,
    rejection: String,
    not_generated: u64,
    unmet: Option<casemill_ctd::Error>,
}

pub(crate) struct Described<'a> {
    stress: &'a DescribedStress,
    reference: Option<Reference<'a>>,
    /// Whether outputs are judged at all.
    wants_answers: bool,
    passed_over: Mutex<PassedOver>,
    /// How many inputs the search has been through, if it is over.
    searched: u64,
    /// The index of the next input of the user's generator that may be shorter than a failing one.
    next_index: AtomicU64,
}

impl<'a> Described<'a> {
    pub(super) fn new(stress: &'a DescribedStress) -> Result<Self, Error> {
        let sources = stages_of(&stress.inputs)?.into_iter().map(|stage| stage.source);
        let time = stress.time.unwrap_or(SEARCH_TIME);
        Ok(Self {
            stress,
            reference: stress
                .reference
                .as_ref()
                .map(|program| Reference::new(program, sources, time)),
            wants_answers: true,
            passed_over: Mutex::default(),
            searched: 0,
            next_index: AtomicU64::new(0),
        })
    }

    /// The same subject, for shrinking what a search has found within its first `searched` inputs.
    pub(super) fn after(self, searched: u64) -> Self {
        Self { searched, next_index: AtomicU64::new(searched), ..self }
    }

    /// The same subject, for which every output is right.
    pub(super) fn without_answers(self) -> Self {
        Self { reference: None, wants_answers: false, ..self }
    }

    /// What the reference makes of `input`, or `None` if it crashes.
    pub(super) fn answer_if_able(
        &self,
        input: &Input,
        limit: AnswerLimit,
    ) -> Result<Option<RightOutput>, Error> {
        match self.answer(input, &mut self.scratch(&Cancellation::default())?, limit) {
            Ok(right) => Ok(Some(right)),
            Err(Unusable::Error(Error::Tool(_))) => Ok(None),
            Err(Unusable::Error(error)) => Err(error),
            Err(_) => Ok(Some(RightOutput::Unknown)),
        }
    }

    /// Whether there is a reference whose words are compared, and it has not written any.
    pub(super) fn is_reference_silent(&self) -> bool {
        matches!(self.stress.check, Check::Words(_))
            && self.reference.as_ref().is_some_and(|reference| !reference.has_printed())
    }

    /// The report of a search that has `passed` these inputs.
    pub(super) fn coverage(&self, passed: Passed<Class>) -> DescribedCoverage {
        let checked = passed.classes.iter().filter(|class| class.is_checked);
        let PassedOver { rejected, not_generated, .. } = *self.passed_over();
        let described =
            if let Inputs::Described(it) = &self.stress.inputs { Some(it) } else { None };
        let reference = self.reference.as_ref().filter(|_| described.is_some());
        // A description's largest scale is only an upper bound. If even the largest stage has given inputs with
        // far fewer bytes than the cap has values, then the cap has cut nothing off.
        let longest = passed.classes.iter().map(|class| class.bytes).max().unwrap_or(0);
        let cap = described.and_then(|generator| stages::cap_on_values(generator.scales()));
        let max_values = cap.filter(|&cap| longest >= cap / 2 || !passed.not_reached.is_empty());
        DescribedCoverage {
            cases: passed.cases,
            bytes: passed.bytes,
            lengths: passed.classes.iter().map(|class| class.bytes).collect(),
            usage: passed.usage,
            checked: passed.cases - passed.unchecked,
            longest_checked: checked.map(|class| class.bytes).max(),
            beyond_reference: reference.map(Reference::least_unmanaged).unwrap_or_default(),
            not_reached: if described.is_some() { passed.not_reached } else { Vec::new() },
            rejected,
            not_generated,
            max_values,
        }
    }

    /// Fails if a search without a failure has shown too little to be called a pass.
    pub(super) fn require_conclusive(&self, coverage: &DescribedCoverage) -> Result<(), Error> {
        let &DescribedCoverage { cases, checked, rejected, not_generated, .. } = coverage;
        if cases < ENOUGH_INPUTS && rejected + not_generated > MAX_PASSED_OVER_PER_INPUT * cases {
            return Err(self.passed_over().error(cases));
        }
        let is_given = matches!(self.stress.inputs, Inputs::Given(..));
        let reason = if cases == 0 || self.reference.is_none() {
            return Ok(());
        } else if checked == 0 {
            "the reference is too slow or needs too much memory, so no output was checked; a longer --time gives it longer"
        } else if self.is_reference_silent() && !is_given {
            "the reference wrote nothing for any input; if it opens files by name, give --input-file and --output-file"
        } else {
            return Ok(());
        };
        Err(Error::Inconclusive(reason.into()))
    }

    fn passed_over(&self) -> MutexGuard<'_, PassedOver> {
        self.passed_over.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn description(&self) -> Option<&Generator> {
        match &self.stress.inputs {
            Inputs::Described(generator) | Inputs::Given(_, generator) => Some(generator),
            Inputs::Program(_, generator) => generator.as_deref(),
        }
    }

    /// The text of the input of `source` at `index`.
    fn make(&self, source: Source, index: u64, runner: &mut Runner) -> Result<Vec<u8>, Unusable> {
        match &self.stress.inputs {
            Inputs::Given(text, _) => Ok(text.clone()),
            Inputs::Program(program, _) => Ok(self.generate(program, index, runner)?),
            Inputs::Described(generator) => {
                let scale = source.scale.expect("the stages of a description have scales");
                let seed = mixed(mixed(self.stress.seed, source.number as u64), index);
                generator.varied(seed, scale).map_err(|error| match error {
                    casemill_ctd::Error::Unmet(..) => Unusable::NotGenerated(error),
                    error => error.into(),
                })
            }
        }
    }

    /// The input at `index` of the user's generator, with its layout mended if there is a description.
    fn generate(
        &self,
        program: &Program,
        index: u64,
        runner: &mut Runner,
    ) -> Result<Vec<u8>, Error> {
        let first =
            self.stress.seed.wrapping_sub(1).wrapping_mul(GENERATOR_SEED_STRIDE).wrapping_add(1);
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

    /// Makes `text` the input of `runner` if any tool will read it, and has the validator accept it.
    fn validate(&self, text: &[u8], runner: &mut Runner) -> Result<(), Unusable> {
        if self.stress.validator.is_some() || self.reference.is_some() {
            tools::set_input(runner, text)?;
        }
        let Some(validator) = &self.stress.validator else { return Ok(()) };
        tools::rejection(runner, validator)?
            .map_or(Ok(()), |reason| Err(Unusable::Rejected(reason)))
    }

    /// What outputs are judged against if there is no reference.
    fn without_reference(&self) -> RightOutput {
        match self.stress.check {
            Check::Checkers(_) if self.wants_answers => RightOutput::LeftToChecker,
            _ => RightOutput::Unknown,
        }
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

impl Subject for Described<'_> {
    type Case = Input;
    type Answer = RightOutput;
    type Unanswered = Unusable;
    type Source = Source;
    type Class = Class;
    /// It runs the tools.
    type Scratch = Runner;

    fn scratch(&self, cancellation: &Cancellation) -> Result<Runner, Error> {
        let runner = Runner::new().map_err(Error::from_run)?;
        cancellation.register(&runner);
        Ok(runner)
    }

    fn stages(&self, _seed: u64) -> Result<Vec<Stage<Source>>, Error> {
        stages_of(&self.stress.inputs)
    }

    fn sample(&self) -> Option<Vec<(Input, RightOutput)>> {
        None
    }

    fn cases(
        &self,
        _: &Source,
        _: &mut dyn Iterator<Item = u64>,
        input: Vec<u8>,
    ) -> Result<Vec<Input>, Error> {
        // The text is read back and not made again, since the user's generator may ignore its seed.
        Ok(vec![match self.description() {
            Some(generator) => Input::Described(generator.sample(input)?),
            None => Input::Plain(input.into()),
        }])
    }

    fn class(&self, _: &Source, _: u64) -> Option<Class> {
        None
    }

    fn case_bytes(&self, _: &Source, _: u64) -> Option<u64> {
        None
    }

    fn append(
        &self,
        &source: &Source,
        index: u64,
        text: &mut Vec<u8>,
        answers: Option<&mut Vec<RightOutput>>,
        runner: &mut Runner,
        _: AnswerLimit,
    ) -> Result<Class, Unusable> {
        let input = self.make(source, index, runner)?;
        self.validate(&input, runner)?;
        let right = match (&self.reference, &self.stress.inputs) {
            (None, _) => self.without_reference(),
            // There is no other input to save the time for.
            (Some(reference), Inputs::Given(..)) => {
                reference.answer(runner, &input, self.stress.time.unwrap_or(SEARCH_TIME))?
            }
            (Some(reference), _) => reference.answer_in_stage(runner, &input, source)?,
        };
        let class = Class { bytes: input.len() as u64, is_checked: right.is_checked() };
        text.extend(input);
        if let Some(answers) = answers {
            answers.push(right);
        }
        Ok(class)
    }

    fn max_cases(&self) -> u64 {
        1
    }

    fn write_opening(&self, _: u64, _: &mut Vec<u8>) {}

    fn write_case(&self, input: &Input, text: &mut Vec<u8>) {
        text.extend_from_slice(input.text());
    }

    fn write_closing(&self, _: &mut Vec<u8>) {}

    fn answer(
        &self,
        input: &Input,
        runner: &mut Runner,
        limit: AnswerLimit,
    ) -> Result<RightOutput, Unusable> {
        self.validate(input.text(), runner)?;
        let Some(reference) = &self.reference else { return Ok(self.without_reference()) };
        let right = reference.answer(runner, input.text(), limit.time.unwrap_or(SEARCH_TIME))?;
        if right.is_checked() { Ok(right) } else { Err(Unusable::Unanswered) }
    }

    fn unanswered_error(&self, reason: Unusable, case: u64) -> Option<Error> {
        let mut passed_over = self.passed_over();
        match reason {
            Unusable::Error(error) => return Some(error),
            Unusable::Unanswered => {}
            Unusable::Rejected(reason) => {
                passed_over.rejected += 1;
                passed_over.rejection = reason;
            }
            Unusable::NotGenerated(error) => {
                passed_over.not_generated += 1;
                passed_over.unmet = Some(error);
            }
        }
        let is_hopeless = case == 1
            && passed_over.rejected + passed_over.not_generated >= MAX_PASSED_OVER_AT_START;
        is_hopeless.then(|| passed_over.error(0))
    }

    fn count_unchecked(&self, answers: &[RightOutput]) -> u64 {
        answers.iter().filter(|right| !right.is_checked()).count() as u64
    }

    fn output_limit(&self, answers: &[RightOutput]) -> u64 {
        let text = answers.first().and_then(RightOutput::text);
        text.map_or(tools::MAX_OUTPUT_BYTES, |text| casemill_grade::output_limit(text.len() as u64))
    }

    fn compare(
        &self,
        input: &Path,
        output: &Path,
        answers: &[RightOutput],
        runner: &mut Runner,
    ) -> Result<Option<WrongOutput>, Error> {
        let Some(right) = answers.first().filter(|right| right.is_checked()) else {
            return Ok(None);
        };
        let assessment =
            self.stress.check.assess(runner, input, output, right.text().unwrap_or_default());
        match assessment.map_err(Error::Check)? {
            Assessment::Right => Ok(None),
            Assessment::Wrong(failure, difference) => {
                Ok(Some(WrongOutput::Refused(failure, difference)))
            }
            Assessment::CheckerFailed(message) => {
                Err(ToolFailure::error(message, Some(fs::read(input)?), Vec::new()))
            }
        }
    }

    fn may_be_near_time_limit(&self) -> bool {
        true
    }

    fn simpler<'a>(
        &'a self,
        input: &'a Input,
        stop: &'a (dyn Fn() -> bool + Sync),
    ) -> Box<dyn Iterator<Item = Input> + 'a> {
        match (input, self.description(), &self.stress.inputs) {
            (Input::Described(sample), Some(generator), _) => {
                Box::new(generator.simpler(sample).map(Input::Described))
            }
            (_, _, Inputs::Program(program, _)) => {
                Box::new(self.shorter_inputs(program, input.text().len(), stop))
            }
            _ => Box::new(iter::empty()),
        }
    }
}

impl PassedOver {
    /// The error for a search that could use only `used` inputs beside these.
    fn error(&mut self, used: u64) -> Error {
        if let Some(unmet) = self.unmet.take().filter(|_| self.not_generated > self.rejected) {
            return unmet.into();
        }
        Error::Inconclusive(match self.rejected + used {
            1 => format!("the validator rejects the input ({})", self.rejection),
            all => format!(
                "the validator rejected {} of {} inputs, the last with {}. It must accept with exit status 0 \
                 or 42; if legal inputs are rare, make them with --generator",
                grouped(self.rejected),
                grouped(all),
                self.rejection
            ),
        })
    }
}

fn stages_of(inputs: &Inputs) -> Result<Vec<Stage<Source>>, Error> {
    match inputs {
        Inputs::Described(generator) => stages::described(generator.scales()),
        Inputs::Program(..) | Inputs::Given(..) => Ok(stages::supplied()),
    }
}

/// A seed that depends on both `seed` and `index`, so that neighbours of either give unrelated inputs. This
/// is one step of SplitMix64.
fn mixed(seed: u64, index: u64) -> u64 {
    let mut bits = seed.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
