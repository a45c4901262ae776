//! Any problem as a [`Subject`], in which each whole input is one case.
//!
//! An input is made, shown to the validator, and answered by the reference. All of that happens on the
//! thread that will run the program, through one more runner, which lasts as long as the thread does. So an
//! input costs no process but those of the user's programs.

use std::{
    fs,
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};

use casemill_grade::{Assessment, Check};
use casemill_run::{Cancellation, Runner};

use super::{
    DescribedCoverage, DescribedStress, Inputs, SEARCH_TIME,
    case::{Input, RightOutput},
    passed_over::{PassedOver, Unusable},
    reference::Reference,
    stages::{self, Source},
    supply::Supply,
    tools::{self, ToolFailure},
};
use crate::{
    Error,
    search::Passed,
    stage::Stage,
    subject::{AnswerLimit, Subject},
    tester::WrongOutput,
};

/// What a report says of an input that has passed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Class {
    bytes: u64,
    is_checked: bool,
}

pub(crate) struct Described<'a> {
    stress: &'a DescribedStress,
    supply: Supply<'a>,
    reference: Option<Reference<'a>>,
    /// Whether outputs are judged at all.
    wants_answers: bool,
    passed_over: Mutex<PassedOver>,
}

impl<'a> Described<'a> {
    /// The subject of `stress`, whose search has been through `searched` inputs so far.
    pub(super) fn new(stress: &'a DescribedStress, searched: u64) -> Result<Self, Error> {
        let supply = Supply::new(stress, searched);
        let sources = supply.stages()?.into_iter().map(|stage| stage.source);
        let time = stress.time.unwrap_or(SEARCH_TIME);
        Ok(Self {
            stress,
            supply,
            reference: stress
                .reference
                .as_ref()
                .map(|program| Reference::new(program, sources, time)),
            wants_answers: true,
            passed_over: Mutex::default(),
        })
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
        // far fewer values than the cap, then that has cut nothing off.
        let cap = described.and_then(|generator| stages::cap_on_values(generator.scales()));
        let max_values = cap.filter(|&cap| self.supply.most_values() >= cap / 2);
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
        let &DescribedCoverage { cases, checked, .. } = coverage;
        self.passed_over().require_few(cases)?;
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
        self.supply.stages()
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
        Ok(vec![self.supply.read(input)?])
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
        limit: AnswerLimit,
    ) -> Result<Class, Unusable> {
        let input = self.supply.make(source, index, runner, limit.stop)?;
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
        if right.is_checked() { Ok(right) } else { Err(Unusable::TooSlow) }
    }

    fn unanswered_error(&self, reason: Unusable, case: u64) -> Option<Error> {
        self.passed_over().record(reason, case - 1)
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
        self.supply.simpler(input, stop)
    }
}
