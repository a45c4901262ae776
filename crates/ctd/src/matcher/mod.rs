//! One reading of an input: walking the description's tree, and matching each command with the text.
//!
//! This file has the commands that hold no number. [`number`] reads one `INT` or `FLOAT`, and [`integer_list`]
//! a whole loop of integers at once. When something does not match, [`fault`] finds the words for it; all of
//! that is off the hot path.

mod digits;
mod fault;
mod integer_list;
mod number;

use std::sync::Arc;

use casemill_simd::Kernel;

pub(crate) use self::{fault::Fault, integer_list::IntegerList};
use crate::{
    Description,
    error::Mistake,
    layout::{self, Repairs},
    limits::{BITS_PER_STEP, IDLE_STEPS},
    pattern::{Dialect, Pattern},
    state::{State, UniqueTuples, Uniqueness},
    syntax::{Command, CommandId, CommandKind, Expr, Loop, Reference, Rounds, Test},
    text::{Place, Text},
    value::Value,
};

/// Why a reading ends before the description does.
pub(crate) enum Stop {
    /// The input is at fault.
    Fault(Box<Fault>),
    Mistake(Box<Mistake>),
}

impl From<Box<Mistake>> for Stop {
    fn from(mistake: Box<Mistake>) -> Self {
        Self::Mistake(mistake)
    }
}

type Matched<T = ()> = Result<T, Stop>;

/// What is told of the steps of a reading. The observer `()` costs nothing.
pub(crate) trait Observer {
    /// Whether [`Observer::number`] is called. Of a list, it may get only the least and the greatest.
    const WATCHES_NUMBERS: bool = false;

    /// Whether [`Observer::string`] is called.
    const WATCHES_STRINGS: bool = false;

    /// Whether it must be told of every command in the loop `id`, even if that is a list of integers.
    fn watches_body_of(&self, _id: CommandId) -> bool {
        false
    }

    /// A command is about to run, at this offset of the input.
    fn command(&mut self, _id: CommandId, _offset: u64) {}

    /// An `INT` or `FLOAT` has read `value`, between `bounds`.
    fn number(&mut self, _id: CommandId, _value: &Value, _bounds: [&Value; 2]) {}

    /// A `REGEX` has read `text`.
    fn string(&mut self, _id: CommandId, _text: &[u8]) {}

    /// A round of a loop is about to start, with its separator. Of a list, only some rounds are told.
    fn round(&mut self, _id: CommandId) {}

    /// A loop has had its last round.
    fn loop_end(&mut self, _id: CommandId) {}

    /// The test of an `IF` has come out so.
    fn branch(&mut self, _id: CommandId, _holds: bool) {}
}

impl Observer for () {}

/// The choices that one reading is made with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    pub(crate) dialect: Dialect,
    pub(crate) repairs: Repairs,
    pub(crate) kernel: Kernel,
}

impl Reading {
    /// The first reading of any input: in the first dialect, and with nothing mended.
    pub(crate) fn strict() -> Self {
        Self { dialect: Dialect::ALL[0], repairs: Repairs::default(), kernel: Kernel::best() }
    }
}

pub(crate) struct Matcher<'a, O> {
    description: &'a Description,
    reading: Reading,
    pub(crate) text: Text<'a>,
    state: State<'a>,
    observer: &'a mut O,
    /// The last number or string that was read. An assertion that fails is shown there.
    last_value: Place,
    /// The loop over the cases, and the number of its rounds that have begun.
    case_loop: Option<CommandId>,
    pub(crate) case_rounds: u64,
    /// By command, the last expression of a `REGEX` and its pattern.
    patterns: Vec<Option<(Arc<Vec<u8>>, Pattern)>>,
    unique_tuples: Vec<UniqueTuples>,
    /// The text that a `REGEX` is matching. It is a field so that its memory is reused.
    matched: Vec<u8>,
}

impl<'a, O: Observer> Matcher<'a, O> {
    pub(crate) fn new(
        description: &'a Description,
        reading: Reading,
        text: Text<'a>,
        observer: &'a mut O,
    ) -> Self {
        let tree = &description.tree;
        Self {
            description,
            reading,
            last_value: text.place(0),
            text,
            state: State::new(tree),
            observer,
            case_loop: description.case_loop.as_ref().ok().map(|it| it.commands.start),
            case_rounds: 0,
            patterns: (0..tree.command_count).map(|_| None).collect(),
            unique_tuples: (0..tree.unique_count).map(|_| UniqueTuples::default()).collect(),
            matched: Vec::new(),
        }
    }

    /// Matches the whole input.
    pub(crate) fn run(&mut self) -> Matched {
        self.commands(&self.description.tree.commands)
    }

    fn commands(&mut self, commands: &[Command]) -> Matched {
        for command in commands {
            self.observer.command(command.id, self.text.offset());
            match &command.kind {
                CommandKind::Space if self.text.take(b' ') => {}
                CommandKind::Space => return Err(self.unexpected(command, "a space")),
                CommandKind::Newline if self.text.take_line_feed() => {}
                CommandKind::Newline => self.newline_after_repair(command)?,
                CommandKind::Eof => self.end_of_file(command)?,
                CommandKind::Int(number) => self.integer(command, number)?,
                CommandKind::Float(number, form) => self.float(command, number, form)?,
                CommandKind::String(expected) => self.string(command, expected)?,
                CommandKind::Regex(pattern, target) => {
                    self.regex(command, pattern, target.as_ref())?
                }
                CommandKind::Assert(test) if self.test(command, test)? => {}
                CommandKind::Assert(test) => return Err(self.failed_assertion(command, test)),
                CommandKind::Set(assignments) => self.set(assignments)?,
                CommandKind::Unset(variables) => {
                    variables.iter().for_each(|&it| self.state.arrays[it].clear())
                }
                CommandKind::Loop(inner) => {
                    self.repeat(command, inner)?;
                    self.observer.loop_end(command.id);
                }
                CommandKind::If(test, [then, otherwise]) => {
                    let holds = self.test(command, test)?;
                    self.observer.branch(command.id, holds);
                    self.commands(if holds { then } else { otherwise })?;
                }
            }
        }
        Ok(())
    }

    #[cold]
    fn newline_after_repair(&mut self, command: &Command) -> Matched {
        layout::skip_before_line_end(&mut self.text, self.reading.repairs);
        if self.text.take_line_feed() {
            Ok(())
        } else {
            Err(self.unexpected(command, "the end of the line"))
        }
    }

    #[inline(never)]
    fn end_of_file(&mut self, command: &Command) -> Matched {
        layout::skip_before_line_end(&mut self.text, self.reading.repairs);
        if self.is_at_end() { Ok(()) } else { Err(self.unexpected(command, "the end of the file")) }
    }

    /// Leaves out trailing spaces before a test looks at them, unless the next command may read them as data.
    fn skip_before_looking_ahead(&mut self) {
        if !self.description.tree.may_read_blanks {
            layout::skip_before_line_end(&mut self.text, self.reading.repairs);
        }
    }

    fn is_at_end(&mut self) -> bool {
        layout::skip_before_file_end(&mut self.text, self.reading.repairs);
        self.text.peek(1).is_empty()
    }

    #[inline(never)]
    fn string(&mut self, command: &Command, expected: &Expr) -> Matched {
        let expected = self.state.string(expected)?;
        let ahead = self.text.peek(expected.len());
        let common = ahead.iter().zip(expected.iter()).take_while(|(a, b)| a == b).count();
        self.text.advance_over_lines(common);
        if common < expected.len() {
            let rest = Value::String(expected[common..].to_vec().into());
            return Err(self.unexpected(command, &rest.to_string()));
        }
        Ok(())
    }

    #[inline(never)]
    fn regex(
        &mut self,
        command: &Command,
        expression: &Expr,
        target: Option<&Reference>,
    ) -> Matched {
        self.state.work.reset_if_moved(self.text.offset());
        let source = self.state.string(expression)?;
        let pattern = match &mut self.patterns[command.id] {
            Some((known, pattern)) if Arc::ptr_eq(known, source) || known == source => pattern,
            slot => {
                let pattern =
                    Pattern::new(source, self.reading.dialect, &self.state.work, &expression.span)?;
                &mut slot.insert((Arc::clone(source), pattern)).1
            }
        };
        let is_kept = O::WATCHES_STRINGS
            || target.is_some_and(|target| self.state.arrays[target.variable].is_used());
        let mut place = self.text.place(0);
        self.matched.clear();
        if !pattern.take(&mut self.text, is_kept.then_some(&mut self.matched), self.reading.kernel)
        {
            return Err(self.failed_regex(command, expression, target, &place));
        }
        place.length = (self.text.offset() - place.offset) as usize;
        self.last_value = place;
        self.observer.string(command.id, &self.matched);
        match target {
            Some(target) => Ok(self.state.assign_string(target, &mut self.matched, &place)?),
            None => Ok(()),
        }
    }

    #[inline(never)]
    fn set(&mut self, assignments: &[(Reference, Expr)]) -> Matched {
        for (target, expression) in assignments {
            let value = match self.state.small(expression) {
                Some(small) => Value::Small(small),
                None => self.state.value(expression)?.into_owned(),
            };
            if !target.indices.is_empty() {
                self.state.count_storing(&value, &expression.span)?;
            }
            self.state.assign(target, value, &self.last_value)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn repeat(&mut self, command: &Command, inner: &Loop) -> Matched {
        let count = match &inner.rounds {
            Rounds::Count(count) => self.count_of_rounds(command, inner, count)?,
            Rounds::While(_) => i64::MAX,
        };
        let list = IntegerList::of(inner, count, &self.state)
            .filter(|_| !self.observer.watches_body_of(command.id));
        let is_case_loop = self.case_loop == Some(command.id);
        let mut round = 0;
        while round < count {
            self.set_counter(inner, round)?;
            if let Rounds::While(test) = &inner.rounds
                && !self.test(command, test)?
            {
                return Ok(());
            }
            self.state.work.reset_if_moved(self.text.offset());
            self.state.work.add(inner.steps, &command.span)?;
            self.observer.round(command.id);
            if round > 0 {
                self.commands(inner.separator.as_slice())?;
            }
            if let Some(list) = &list {
                // The last round is left to the plain code, as is one that the list stops at.
                round += self.take_integers(list, round, count - 1);
                self.set_counter(inner, round)?;
            }
            round += 1;
            if is_case_loop {
                self.case_rounds = round as u64;
            }
            self.commands(&inner.body)?;
        }
        self.set_counter(inner, count)
    }

    /// The value of `count`. A negative one means no round, and one past 64 bits is more than any input has.
    fn count_of_rounds(&mut self, command: &Command, inner: &Loop, count: &Expr) -> Matched<i64> {
        let rounds = match self.state.small(count) {
            Some(small) => small,
            None => match &*self.state.integer(count)? {
                Value::Small(small) => *small,
                big if big.approximate() < 0.0 => i64::MIN,
                _ => i64::MAX,
            },
        };
        // A loop that is bound to break the limit on work is refused before it starts.
        let steps = inner.steps.saturating_mul(rounds.max(0) as u64);
        if steps > IDLE_STEPS && !command.can_read() {
            self.state.work.add(steps, &command.span)?;
        }
        Ok(rounds)
    }

    #[inline(always)]
    fn set_counter(&mut self, inner: &Loop, round: i64) -> Matched {
        match &inner.counter {
            Some(counter) => {
                Ok(self.state.assign(counter, Value::Small(round), &self.last_value)?)
            }
            None => Ok(()),
        }
    }

    /// Whether `test`, which belongs to `command`, holds.
    fn test(&mut self, command: &Command, test: &Test) -> Matched<bool> {
        Ok(match test {
            Test::Compare(comparison, sides) => {
                let [left, right] = &**sides;
                comparison.holds(match (self.state.small(left), self.state.small(right)) {
                    (Some(left), Some(right)) => left.cmp(&right),
                    _ => self.state.compare(left, right)?,
                })
            }
            Test::Not(test) => !self.test(command, test)?,
            Test::And(tests) => self.test(command, &tests[0])? && self.test(command, &tests[1])?,
            Test::Or(tests) => self.test(command, &tests[0])? || self.test(command, &tests[1])?,
            Test::IsEof => {
                self.skip_before_looking_ahead();
                self.is_at_end()
            }
            Test::Match(bytes) => {
                self.skip_before_looking_ahead();
                let bytes = self.state.string(bytes)?;
                self.state.work.add(8 * bytes.len() as u64 / BITS_PER_STEP, &command.span)?;
                self.text.peek(1).first().is_some_and(|next| bytes.contains(next))
            }
            Test::Unique(variables, number) => {
                self.state.work.reset_if_moved(self.text.offset());
                match self.unique_tuples[*number].test(&self.state, variables, &command.span)? {
                    Uniqueness::Unique => true,
                    Uniqueness::Repeated(..) => false,
                    Uniqueness::Uneven(message) => {
                        return Err(self.at_last_value(command, "unique", message));
                    }
                }
            }
            Test::InArray(wanted, array) => {
                let value = self.state.value(wanted)?;
                self.state.work.add_for_pass(value.bits(), &wanted.span)?;
                self.state.arrays[*array].contains(&value)
            }
        })
    }
}
