//! Writing one input: walking the description's tree, and adding the text of each command.
//!
//! This file has the commands that hold no choice.
//!
//! | Modules | Their job |
//! |---|---|
//! | [`values`], [`digits`] | Writing numbers and strings |
//! | [`choice`], [`foresee`], [`prefer`] | Narrowing a range by forecasts, and drawing from what is left |
//! | [`decide`] | Making a test come out as wished, where it looks at text that is still to be written |
//! | [`loops`], [`retry`] | Running rounds, and writing one again if it has failed |
//! | [`repeats`], [`sweep`] | Seeing a repeated value at once, and going through all values when few are left |
//! | [`replay`] | Keeping to the values of another input, for the shrinker |
//! | [`output`], [`failure`] | The text so far, and why an attempt has failed |

mod choice;
mod decide;
mod digits;
mod failure;
mod foresee;
mod loops;
mod output;
mod prefer;
mod repeats;
mod replay;
mod retry;
mod sweep;
mod values;

use std::sync::mpsc::SyncSender;

pub(super) use self::failure::Failure;
use self::{choice::Memory, loops::Round, output::Output, repeats::Repeats, replay::Replay};
use super::{
    Generator, Shape, Unit,
    forecast::Premises,
    random::Random,
    strategy::{Strategy, Style},
};
use crate::{
    matcher::Reading,
    shrink::Token,
    state::{Journal, State, UniqueTuples},
    syntax::{Command, CommandKind, Expr, Reference, Test},
    value::Value,
};

type Written<T = ()> = Result<T, Box<Failure>>;

/// After so many attempts with uniform values have failed, the next ones have other styles. That meets assertions
/// which no forecast understands, and which sorted or equal values happen to satisfy.
const PLAIN_ATTEMPTS: u32 = 3;

/// Every so many attempts, one does not trust the trends of loops.
const DISTRUST_PERIOD: u32 = 4;

/// The effort between two questions whether to stop, which is about a millisecond.
const EFFORT_BETWEEN_STOPS: u64 = 10_000;

/// What input is wanted.
#[derive(Clone, Copy)]
pub(super) struct Order {
    pub(super) seed: u64,
    pub(super) unit: Unit,
    pub(super) size: f64,
    /// How far numbers may be from zero.
    pub(super) magnitude: Option<u64>,
    /// Whether the seed chooses the styles, which are otherwise plain.
    pub(super) is_varied: bool,
    pub(super) shape: Shape,
}

pub(super) struct Writer<'a> {
    generator: &'a Generator,
    order: Order,
    premises: Premises<'a>,
    strategy: Strategy,
    random: Random,
    /// The values to keep to, if this is a changed copy of another input.
    replay: Option<Replay<'a>>,
    /// Says whether to give up, and the effort at which it is next asked.
    stop: &'a dyn Fn() -> bool,
    effort_at_next_stop: u64,

    output: Output,
    state: State<'a>,
    journal: Journal,
    unique_tuples: Vec<UniqueTuples>,
    repeats: Repeats<'a>,

    /// The commands that are still to come in each block that is under way, from the outermost.
    blocks: Vec<&'a [Command]>,
    /// The rounds that are under way. The first stands for the whole input.
    rounds: Vec<Round<'a>>,
    /// By command, what is remembered from its last value.
    memories: Vec<Memory>,
}

impl<'a> Writer<'a> {
    /// A long input goes to `sink` in pieces. Without one, it must fit in memory.
    pub(super) fn new(
        generator: &'a Generator,
        order: Order,
        sink: Option<SyncSender<Vec<u8>>>,
    ) -> Self {
        let tree = &generator.description.tree;
        Self {
            generator,
            order,
            premises: Premises::new(generator, order.unit),
            strategy: Strategy::simplest(tree.command_count),
            random: Random::new(order.seed, 0),
            replay: None,
            stop: &|| false,
            effort_at_next_stop: EFFORT_BETWEEN_STOPS,
            output: Output::new(sink),
            state: State::new(tree),
            journal: Journal::default(),
            unique_tuples: (0..tree.unique_count).map(|_| UniqueTuples::default()).collect(),
            repeats: Repeats::new(tree),
            blocks: Vec::new(),
            rounds: vec![Round::whole_input(order.size)],
            memories: vec![Memory::default(); tree.command_count],
        }
    }

    /// The same writer, which fails soon after `stop` has become true.
    pub(super) fn until(self, stop: &'a dyn Fn() -> bool) -> Self {
        Self { stop, ..self }
    }

    /// Writes the input. Returns what has not gone to the sink, and the number of all its values.
    pub(super) fn write(mut self) -> Written<(Vec<u8>, u64)> {
        self.with_retries(Self::attempt)?;
        Ok(self.into_text_and_values())
    }

    /// The input with the values of `tokens`, each moved into its range, and its number of values.
    pub(super) fn replay(mut self, tokens: &'a [Token]) -> Option<(Vec<u8>, u64)> {
        self.replay = Some(Replay::new(tokens));
        self.commands(&self.generator.description.tree.commands).ok()?;
        Some(self.into_text_and_values())
    }

    fn into_text_and_values(self) -> (Vec<u8>, u64) {
        let values = self.output.size(Unit::Values) as u64;
        (self.output.into_text(), values)
    }

    fn attempt(&mut self) -> Written {
        let description = &self.generator.description;
        let number = self.round().tries;
        self.premises.trusts_trends = !(number + 1).is_multiple_of(DISTRUST_PERIOD);
        self.strategy = self.strategy_of_attempt(number);
        self.commands(&description.tree.commands)?;

        // Two values may run together, as a number does with a digit after it, and are then read as others.
        let Some(mut text) = self.output.whole_text() else { return Ok(()) };
        self.premises.add_effort(text.len() as u64 / 16);
        let attempt = description
            .attempt(&mut text, Reading::strict(), &mut (), None)
            .map_err(Failure::error)?;
        if let Some(span) = attempt.failed_command() {
            return Err(Failure::unmet(span));
        }
        match (self.generator.cases, &description.case_loop) {
            (Some(cases), Ok(case_loop)) if case_loop.cases_in(attempt.rounds, true) != cases => {
                let span = &description.tree.all_commands()[case_loop.commands.start].span;
                Err(Failure::because(
                    span,
                    format!("cannot make this loop end after {cases} cases"),
                ))
            }
            _ => Ok(()),
        }
    }

    fn strategy_of_attempt(&mut self, number: u32) -> Strategy {
        let commands = self.generator.description.tree.command_count;
        let is_varied = self.order.is_varied || (number >= PLAIN_ATTEMPTS && number % 2 == 1);
        let mut strategy = match is_varied {
            true => Strategy::varied(commands, &mut self.random),
            false => Strategy::plain(commands),
        };
        strategy.fills |= !self.order.is_varied;
        // No forecast sees all that a later loop asserts of an array. Most often it is that the array is sorted.
        let has_later_loop = || {
            let commands = self.generator.description.tree.all_commands();
            commands.iter().any(|it| matches!(it.kind, CommandKind::Loop(_)) && !it.can_read())
        };
        let strategy = match number {
            1 if has_later_loop() => strategy.with_values(Style::Rising),
            2 if has_later_loop() => strategy.with_values(Style::Falling),
            _ => strategy,
        };
        strategy.with_shape(self.order.shape, self.generator)
    }

    fn commands(&mut self, commands: &'a [Command]) -> Written {
        self.blocks.push(commands);
        let result = (0..commands.len()).try_for_each(|nth| {
            *self.blocks.last_mut().expect("it was just pushed") = &commands[nth + 1..];
            self.command(&commands[nth])
        });
        self.blocks.pop();
        result
    }

    fn command(&mut self, command: &'a Command) -> Written {
        self.premises.add_effort(1);
        match &command.kind {
            CommandKind::Space => self.output.write(b" ", command),
            CommandKind::Newline => self.output.write(b"\n", command),
            CommandKind::String(text) => self.output.write(self.state.string(text)?, command),
            CommandKind::Eof => self
                .output
                .promise_end(true)
                .then_some(())
                .ok_or_else(|| Failure::unmet(&command.span)),
            CommandKind::Int(number) => self.integer(command, number),
            CommandKind::Float(number, form) => self.float(command, number, form),
            CommandKind::Regex(pattern, target) => self.string(command, pattern, target.as_ref()),
            CommandKind::Assert(test) => self.assertion(command, test),
            CommandKind::Set(assignments) => {
                assignments.iter().try_for_each(|(target, value)| self.set(target, value))
            }
            CommandKind::Unset(variables) => {
                variables.iter().for_each(|&it| self.journal.unset(&mut self.state, it));
                Ok(())
            }
            CommandKind::Loop(inner) => self.repeat(command, inner),
            CommandKind::If(test, [then, otherwise]) => {
                self.repeats.start_at(command.id);
                let wish = match &mut self.replay {
                    _ if !test.looks_ahead() => true,
                    Some(replay) => replay.branch(command.id).unwrap_or(false),
                    None => self.random.one_in(2),
                };
                let holds = self.decide(command, test, wish)?;
                self.commands(if holds { then } else { otherwise })
            }
        }
    }

    /// Fails if the caller no longer wants the input. It is called between two rounds of `command`.
    fn require_wanted(&mut self, command: &Command) -> Written {
        let effort = self.premises.effort.get();
        if effort >= self.effort_at_next_stop {
            self.effort_at_next_stop = effort.saturating_add(EFFORT_BETWEEN_STOPS);
            if (self.stop)() {
                return Err(Failure::fatal(&command.span, "stopped in this loop".into()));
            }
        }
        Ok(())
    }

    fn assertion(&mut self, command: &Command, test: &Test) -> Written {
        self.repeats.stop_at(command.id);
        if self.decide(command, test, true)? {
            return Ok(());
        }
        let is_about_repeats =
            test.leaves().iter().any(|leaf| matches!(leaf, Test::Unique(..) | Test::InArray(..)));
        Err(if is_about_repeats {
            Failure::repeat(&command.span)
        } else {
            Failure::unmet(&command.span)
        })
    }

    fn set(&mut self, target: &Reference, expression: &Expr) -> Written {
        let value = match self.state.small(expression) {
            Some(small) => Value::Small(small),
            None => self.state.value(expression)?.into_owned(),
        };
        if !target.indices.is_empty() {
            self.state.count_storing(&value, &expression.span)?;
        }
        self.assign(target, value)
    }

    fn assign(&mut self, target: &Reference, value: Value) -> Written {
        self.repeats.note(&self.state, target)?;
        Ok(self.journal.assign(&mut self.state, target, value)?)
    }

    /// The innermost round.
    fn round(&self) -> &Round<'a> {
        self.rounds.last().expect("the whole input is a round")
    }

    fn round_mut(&mut self) -> &mut Round<'a> {
        self.rounds.last_mut().expect("the whole input is a round")
    }

    /// How much more the innermost round should write.
    fn room(&self) -> f64 {
        self.round().size_at_end - self.output.size(self.order.unit)
    }
}
