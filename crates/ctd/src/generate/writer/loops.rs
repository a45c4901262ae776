//! The rounds of a loop, and sharing the room of the input among them.

use super::{
    Failure, Writer, Written,
    choice::{Choice, Kind},
    sweep::Sweep,
};
use crate::{
    generate::{
        forecast::{ENDLESS, Forecast},
        range::Range,
        strategy::{Position, Style},
    },
    limits::IDLE_STEPS,
    matcher::IntegerList,
    syntax::{Command, Loop, Rounds},
    value::Value,
};

/// A `WHILE` that has this many more rounds than were planned is taken never to end.
const MAX_EXTRA_ROUNDS: i64 = 1 << 20;

/// The integers of a list that are written in one go.
const LIST_PIECE: i64 = 1 << 14;

/// A round of a loop that is under way, or the whole input.
#[derive(Default)]
pub(super) struct Round<'a> {
    pub(super) owner: Option<(&'a Command, &'a Loop)>,
    /// From 0.
    pub(super) number: i64,
    /// The rounds that the loop should have. A `WHILE` may come to have others.
    planned: i64,
    /// Where its blocks start among the writer's.
    pub(super) first_block: usize,
    /// The size that the input should have at its start and at its end.
    pub(super) size_at_start: f64,
    pub(super) size_at_end: f64,
    /// How often it has failed.
    pub(super) tries: u32,
    pub(super) sweep: Option<Sweep>,
    pub(super) is_sweeping: bool,
}

impl Round<'_> {
    pub(super) fn whole_input(size: f64) -> Self {
        Self { planned: 1, size_at_end: size, ..Self::default() }
    }

    /// The rounds that are planned after this one.
    pub(super) fn later_rounds(&self) -> i64 {
        (self.planned - self.number - 1).max(0)
    }

    pub(super) fn planned(&self) -> i64 {
        self.planned
    }

    /// Whether its loop should have stopped before the last round.
    pub(super) fn is_overdue(&self) -> bool {
        self.number > self.planned
    }

    pub(super) fn position(&self) -> Position {
        Position { number: self.number as u64, count: self.planned.max(self.number + 1) as u64 }
    }
}

impl<'a> Writer<'a> {
    pub(super) fn repeat(&mut self, command: &'a Command, inner: &'a Loop) -> Written {
        self.repeats.start_at(command.id);
        let planned = self.plan_rounds(command, inner)?;
        let size_at_end = self.round().size_at_end;
        self.replay.iter_mut().for_each(|replay| replay.enter_loop(command.id));
        self.rounds.push(Round {
            owner: Some((command, inner)),
            planned,
            first_block: self.blocks.len(),
            ..Round::default()
        });
        let result = self.all_rounds(command, inner, size_at_end);
        self.rounds.pop();
        self.replay.iter_mut().for_each(|replay| replay.leave_loop());
        result
    }

    fn plan_rounds(&mut self, command: &'a Command, inner: &'a Loop) -> Written<i64> {
        let allowed = self.premises.allowed_rounds[command.id].unwrap_or([0, i64::MAX]);
        let rounds = match &inner.rounds {
            Rounds::Count(count) => match *self.state.integer(count)? {
                Value::Small(small) => small.max(0),
                ref big => (big.approximate() as i64).max(0),
            },
            Rounds::While(_) if self.replay.is_some() => return Ok(0),
            Rounds::While(_) => {
                let foreseen = Forecast::new(&self.premises, &self.state).rounds_of(command, inner);
                let [fewest, most] = foreseen.map_err(|span| Failure::unmet(&span))?;
                let range =
                    Range::new(fewest, most.min(ENDLESS).max(fewest)).expect("it is not empty");
                let chosen =
                    self.choose(Choice::new(command, None, Kind::Rounds(inner)), &range, None);
                // A forecast of so many rounds takes no note of the test, which may still end the loop in time.
                chosen.map_or(fewest, |rounds| rounds.try_into().expect("it is in the range"))
            }
        };
        if rounds > allowed[1] {
            return Err(Failure::unmet(&command.span));
        }
        // A loop that is bound to break the limit on work is refused before it starts.
        let steps = inner.steps.saturating_mul(rounds as u64);
        if steps > IDLE_STEPS && matches!(inner.rounds, Rounds::Count(_)) && !command.can_read() {
            self.state.work.add(steps, &command.span)?;
        }
        Ok(rounds)
    }

    /// Writes the rounds of the innermost loop, so that the input then has about `size_at_end`.
    fn all_rounds(&mut self, command: &'a Command, inner: &'a Loop, size_at_end: f64) -> Written {
        loop {
            if self.round().number == 1 {
                self.write_list(command, inner)?;
            }
            let is_recorded = self.replay.as_mut().is_some_and(|replay| replay.next_round());
            let Round { number, planned, .. } = *self.round();
            let is_while = matches!(inner.rounds, Rounds::While(_));
            if is_while && self.replay.is_some() {
                self.round_mut().planned = if is_recorded { number + 1 } else { planned };
            } else if !is_while && number == planned {
                return self.set_counter(inner);
            }
            if number - planned > MAX_EXTRA_ROUNDS {
                return Err(Failure::because(&command.span, "cannot make this loop end".into()));
            }

            self.require_wanted(command)?;
            self.share_room(command, size_at_end);
            match self.with_retries(|writer| writer.one_round(command, inner)) {
                Ok(true) => self.round_mut().number += 1,
                Ok(false) => return Ok(()),
                Err(mut failure) => {
                    failure.stuck_loop = Some((command.id, number));
                    return Err(failure);
                }
            }
            self.settle(command)?;
        }
    }

    /// Writes the next round, unless the loop's test ends it. Returns whether it did.
    fn one_round(&mut self, command: &'a Command, inner: &'a Loop) -> Written<bool> {
        self.set_counter(inner)?;
        let Round { number, planned, .. } = *self.round();
        if let Rounds::While(test) = &inner.rounds
            && !self.decide(command, test, number < planned)?
        {
            return Ok(false);
        }
        self.state.work.reset_if_moved(self.output.bytes());
        self.state.work.add(inner.steps, &command.span)?;
        if number > 0
            && let Some(separator) = &inner.separator
        {
            self.blocks.push(&inner.body);
            let result = self.command(separator);
            self.blocks.pop();
            result?;
        }
        self.commands(&inner.body).map(|()| true)
    }

    fn set_counter(&mut self, inner: &Loop) -> Written {
        let number = Value::Small(self.round().number);
        inner.counter.as_ref().map_or(Ok(()), |counter| self.assign(counter, number))
    }

    /// Gives the next round its part of the room up to `size_at_end`. If none is left, it is the last, where the
    /// writer can choose so.
    fn share_room(&mut self, command: &Command, size_at_end: f64) {
        let size = self.output.size(self.order.unit);
        let is_free_to_end = command.test().is_some()
            && !self.generator.roles[command.id].is_counting
            && self.premises.allowed_rounds[command.id].is_none();
        if is_free_to_end && size >= size_at_end && self.round().number > 0 {
            let round = self.round_mut();
            round.planned = round.planned.min(round.number + 1);
        }
        let later_rounds = self.round().later_rounds() as f64;
        let mut share = size_at_end - size;
        if later_rounds > 0.0 && self.strategy.shares {
            share /= later_rounds + 1.0;
            if self.generator.roles[command.id].has_varying_rounds {
                share *= 0.5 + self.random.fraction();
            }
        }
        let round = self.round_mut();
        (round.size_at_start, round.size_at_end) = (size, size + share);
    }

    /// Lets go of what is not needed to write a round again, between two rounds of `command`.
    fn settle(&mut self, command: &Command) -> Written {
        let is_outermost = self.rounds.len() == 2;
        if self.output.send_if_long(command, is_outermost)? || is_outermost {
            self.journal.clear();
        }
        Ok(())
    }

    /// If the innermost loop is only a list of uniform integers, writes all its rounds but the last at once. The
    /// bytes are the same as if they were written one by one.
    fn write_list(&mut self, command: &Command, inner: &Loop) -> Written {
        let Some(list) = IntegerList::of(inner, self.round().planned, &self.state) else {
            return Ok(());
        };
        let is_plain = self.strategy.value_style(list.command) == Style::Uniform
            && self.order.magnitude.is_none()
            && self.pressure() == 0
            && self.generator.pinned[list.command].is_none()
            && !self.generator.roles[list.command].is_constrained
            && list.array.is_none();
        let count = list
            .most
            .abs_diff(list.least)
            .checked_add(1)
            .filter(|_| is_plain && list.least <= list.most);
        let Some(count) = count else { return Ok(()) };
        let comes_first = inner.separator.is_some();

        while let rounds @ 1.. = self.round().later_rounds().min(LIST_PIECE)
            && let Some(text) = self.output.text_for(rounds as u64)
        {
            super::digits::write_list(text, rounds as usize, list.separator, comes_first, || {
                list.least.wrapping_add_unsigned(self.random.below(count))
            });
            self.round_mut().number += rounds;
            self.premises.add_effort(rounds as u64 / 4);
            self.settle(command)?;
        }
        Ok(())
    }
}
