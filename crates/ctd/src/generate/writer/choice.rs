//! Choosing one integer from a range: a number, the last digits of a float, a string's length or a loop's rounds.
//!
//! There are two steps. The range is *narrowed* to the candidates with which a forecast can still finish the input.
//! Among those, the *preferred* ones keep to the size and the magnitude that were ordered, and leave later rounds
//! their share. A preference gives way if it must.

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::{Failure, Writer, Written};
use crate::{
    generate::{
        Role, Unit,
        estimate::{Estimate, is_less},
        forecast::{ENDLESS, Forecast, Foreseen},
        range::Range,
        strategy::Style,
    },
    syntax::{Command, CommandId, Loop, Reference, Rounds},
    value::Value,
};

/// After a refusal come so many uniform draws, and then up to so many neighbours in turn.
const REDRAWS: usize = 3;
const NEIGHBOURS: usize = 2000;

/// A number may always have this many digits. More count towards the size of the input.
const FREE_DIGITS: usize = 20;

/// A float stays within what programs can read, if its bounds allow.
const MAX_FLOAT_DIGITS: usize = 300;

/// In an input of no given size, a string may always be this much longer than its shortest.
const FREE_LENGTH: u8 = 7;

/// What the integer stands for.
#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    Integer,
    /// A float with so many decimals, without its point.
    Float(usize),
    Length,
    /// The rounds of a `WHILE`.
    Rounds(&'a Loop),
}

#[derive(Clone, Copy)]
pub(super) struct Choice<'a> {
    command: &'a Command,
    target: Option<&'a Reference>,
    kind: Kind<'a>,
    /// A `WHILE` that the value can end, and whether it should go on.
    wish: Option<(CommandId, bool)>,
}

impl<'a> Choice<'a> {
    pub(super) fn new(command: &'a Command, target: Option<&'a Reference>, kind: Kind<'a>) -> Self {
        Self { command, target, kind, wish: None }
    }
}

/// What a command remembers from its last value. Neighbouring rounds are alike, so each search starts where the
/// last one ended.
#[derive(Clone, Default)]
pub(super) struct Memory {
    narrowed: [IBig; 2],
    fitting: [IBig; 2],
    most_of_total: IBig,
    /// Whether its values must rise or fall from round to round.
    trend: Option<Trend>,
}

#[derive(Clone, Copy)]
enum Trend {
    Rising,
    Falling,
}

impl<'a> Writer<'a> {
    /// An integer of `range` with which the input can be finished, as far as a forecast tells. In a replay it is the
    /// nearest to the `recorded` one.
    pub(super) fn choose(
        &mut self,
        mut choice: Choice<'a>,
        range: &Range,
        recorded: Option<IBig>,
    ) -> Written<IBig> {
        let role = self.role(choice);
        let is_constrained = role.is_constrained || matches!(choice.kind, Kind::Rounds(_));
        if self.replay.is_some() {
            let wanted = range.nearest(recorded.unwrap_or_default());
            let is_refused =
                is_constrained && self.foresee(choice, &Range::only(wanted.clone())).is_err();
            let narrowed = is_refused.then(|| self.narrow(choice, range).ok()).flatten();
            return Ok(narrowed.map_or(wanted.clone(), |narrowed| narrowed.nearest(wanted)));
        }
        if range.is_single() {
            return Ok(range.least.clone());
        }
        let is_swept = role.may_repeat && self.round().is_sweeping;
        if !is_constrained && !is_swept {
            return Ok(self.draw(choice, range).0);
        }

        // Most candidates pass most assertions, so one draw often saves the narrowing.
        let needs_range =
            is_swept || self.is_size(choice) || role.outlives > 0 || role.ends.is_some();
        if !needs_range
            && let (number, _) = self.draw(choice, range)
            && self.foresee(choice, &Range::only(number.clone())).is_ok()
        {
            return Ok(number);
        }
        choice.wish = role.ends.map(|id| (id, self.wants_more_rounds(id)));
        if choice.wish.is_some() && self.foresee(choice, range).is_err() {
            choice.wish = None;
        }
        let narrowed = if is_constrained { self.narrow(choice, range)? } else { range.clone() };
        if is_swept {
            let count = narrowed.count().try_into().unwrap_or(u64::MAX);
            return Ok(
                narrowed.least + self.round_mut().sweep.get_or_insert_default().choose(count)
            );
        }
        self.draw_until_accepted(choice, &narrowed)
    }

    /// Fails if the input cannot be finished once the target of `choice` has this `value`.
    pub(super) fn require_accepted(
        &self,
        choice: Choice,
        value: impl FnOnce() -> Value,
    ) -> Written {
        let (Some(target), true) = (choice.target, self.role(choice).is_constrained) else {
            return Ok(());
        };
        let mut forecast = Forecast::new(&self.premises, &self.state);
        forecast.variables.assign(target, Estimate::exactly(value()));
        self.finish(&mut forecast, self.role(choice).outlives).map_err(|span| Failure::unmet(&span))
    }

    /// How often the rounds that are under way have failed, without the whole input. The more, the less the
    /// preferences count.
    pub(super) fn pressure(&self) -> usize {
        self.rounds[1..].iter().map(|round| round.tries as usize).sum()
    }

    fn role(&self, choice: Choice) -> &'a Role {
        &self.generator.roles[choice.command.id]
    }

    fn is_size(&self, choice: Choice) -> bool {
        matches!(choice.kind, Kind::Length | Kind::Rounds(_))
            || !self.role(choice).counts.is_empty()
    }

    /// Whether the `WHILE` with this `id` should go on at its next test. One that has not started should.
    fn wants_more_rounds(&self, id: CommandId) -> bool {
        let round =
            self.rounds.iter().find(|round| round.owner.is_some_and(|(owner, _)| owner.id == id));
        round.is_none_or(|round| round.later_rounds() > 0)
    }

    fn narrow(&mut self, choice: Choice, range: &Range) -> Written<Range> {
        self.foresee(choice, range).map_err(|span| Failure::unmet(&span))?;
        let passes = |part: &Range| self.foresee(choice, part).is_ok();
        let [first, last] = &self.memories[choice.command.id].narrowed;
        let is_open = |end: &IBig| passes(&Range::only(end.clone()));
        let least = if is_open(&range.least) {
            range.least.clone()
        } else {
            range.first_passing(first, passes)
        };
        let range = range.from(least);
        let most = if is_open(&range.most) {
            range.most.clone()
        } else {
            range.last_passing(last, passes)
        };
        self.memories[choice.command.id].narrowed = [range.least.clone(), most.clone()];
        Ok(range.up_to(most))
    }

    /// Narrowing leaves gaps in the range, as for `a != b` or `n % 2 == 0`.
    fn draw_until_accepted(&mut self, choice: Choice, range: &Range) -> Written<IBig> {
        let (mut number, preferred) = self.draw(choice, range);
        let last_try = REDRAWS + NEIGHBOURS.min(range.count().try_into().unwrap_or(usize::MAX));
        let mut tries = 0;
        while let Err(span) = self.foresee(choice, &Range::only(number.clone())) {
            if tries == last_try {
                return Err(Failure::unmet(&span));
            }
            number = match tries {
                ..REDRAWS => self.random.within(&preferred),
                _ if number == range.most => range.least.clone(),
                _ => number + 1,
            };
            tries += 1;
        }
        self.memories[choice.command.id].narrowed[0] = number.clone();
        Ok(number)
    }

    /// One of the preferred integers of `range`, in the command's style; and all of those.
    fn draw(&mut self, choice: Choice, range: &Range) -> (IBig, Range) {
        let (id, is_size) = (choice.command.id, self.is_size(choice));
        let share = self.share(choice, range);
        let preferred = if is_size {
            self.fitting(choice, &share)
        } else {
            self.within_magnitude(choice, &share)
        };
        let style = match () {
            () if self.pressure() > 0 || self.is_free_in_pin(choice) => Style::Uniform,
            () if is_size => self.strategy.size_style(id),
            () => self.strategy.value_style(id),
        };
        (style.draw(&preferred, self.round().position(), &mut self.random), preferred)
    }

    /// Whether the user has given a range for it, and no size that would choose within that.
    fn is_free_in_pin(&self, choice: Choice) -> bool {
        !self.order.is_varied
            && self.order.unit == Unit::Values
            && self.generator.pinned[choice.command.id].is_some()
    }

    /// The part of `range` that takes at most twice this round's share of what it has in common with later ones: a
    /// bounded total, or the room for values that must rise or fall.
    fn share(&mut self, choice: Choice, range: &Range) -> Range {
        let role = self.role(choice);
        if !role.is_constrained || role.outlives == 0 || !self.strategy.shares || range.is_single()
        {
            return range.clone();
        }
        let outlived = self.rounds.iter().rev().take(role.outlives);
        let (later, _) = outlived.fold((0, 1), |(later, each): (i64, i64), round| {
            (
                later.saturating_add(round.later_rounds().saturating_mul(each)),
                each.saturating_mul(round.planned()),
            )
        });
        let id = choice.command.id;
        let (room, rounds, trend) = if role.is_summed {
            // The total may have room for far more than one value's own bound.
            let all = Range {
                least: range.least.clone(),
                most: &range.least + range.count() * later.saturating_add(1),
            };
            let most = all.last_passing(&self.memories[id].most_of_total, |part| {
                self.foresee(choice, part).is_ok()
            });
            self.memories[id].most_of_total = most.clone();
            (most - &range.least, later, Some(Trend::Rising))
        } else {
            if self.round().number < 2 {
                self.memories[id].trend = self.trend(choice, range).or(self.memories[id].trend);
            }
            (range.count() - 1, self.round().later_rounds(), self.memories[id].trend)
        };
        let Some(trend) = trend.filter(|_| rounds > 0) else { return range.clone() };
        // Rounding at random lets a share of less than one count too.
        let share = (2 * room + self.random.below(rounds as u64 + 1)) / (rounds as u64 + 1);
        match trend {
            Trend::Rising => range.up_to(&range.least + share),
            Trend::Falling => range.from(&range.most - share),
        }
    }

    /// Whether a value from the middle of `range` forces the next one up or down.
    fn trend(&self, choice: Choice, range: &Range) -> Option<Trend> {
        let middle = Range::only((&range.least + &range.most) >> 1);
        let mut forecast =
            self.suppose(choice, &middle).ok().filter(|_| middle.least > range.least)?;
        let variable = choice.target?.variable;
        let value = forecast.variables.latest(variable)?.ends()?[0].clone();
        self.finish_next_round(&mut forecast).ok()?;
        match forecast.variables.latest(variable)?.ends()? {
            [least, most] if !is_less(least, &value) && is_less(&value, most) => {
                Some(Trend::Rising)
            }
            [least, most] if is_less(least, &value) && !is_less(&value, most) => {
                Some(Trend::Falling)
            }
            _ => None,
        }
    }

    /// The sizes of `range` with which the innermost round fits in its room, and can fill it if it should.
    fn fitting(&mut self, choice: Choice, range: &Range) -> Range {
        if self.is_free_in_pin(choice) {
            return range.clone();
        }
        let round = self.round();
        // A header that is read ahead gives the size of the next round.
        let is_for_next = round.owner.is_some_and(|(owner, _)| {
            self.role(choice).counts.iter().any(|&it| owner.id < it && it < choice.command.id)
        }) && self.role(choice).outlives > 0;
        let room = if is_for_next { round.size_at_end - round.size_at_start } else { self.room() };
        let size = |part: &Range| {
            let mut forecast = self.suppose(choice, part).ok()?;
            let finished = if is_for_next {
                self.finish_next_round(&mut forecast)
            } else {
                self.finish(&mut forecast, 0)
            };
            finished.ok().map(|()| forecast.size)
        };
        let [first, last] = &self.memories[choice.command.id].fitting;
        let most =
            range.last_passing(last, |part| size(part).is_some_and(|[least, _]| least <= room));
        let mut fitting = range.up_to(most);
        if self.strategy.fills {
            fitting = fitting.from(
                fitting
                    .first_passing(first, |part| size(part).is_some_and(|[_, most]| most >= room)),
            );
        }
        self.memories[choice.command.id].fitting = [fitting.least.clone(), fitting.most.clone()];

        let least_of_most = match choice.kind {
            // A loop that has no case at all is seldom what a setter means, even if the description allows it.
            Kind::Rounds(_) => {
                fitting = range
                    .from(
                        fitting.least.clone().max(self.least_useful_rounds(choice.command).into()),
                    )
                    .up_to(fitting.most);
                fitting.most.clone()
            }
            Kind::Length if !self.order.is_varied && self.order.unit == Unit::Values => {
                &range.least + FREE_LENGTH
            }
            _ => range.least.clone(),
        };
        let widened = fitting.most.clone().max(least_of_most)
            + (self.pressure() + self.rounds[0].tries as usize) / 2;
        range.from(fitting.least).up_to(widened)
    }

    /// The rounds that `command` needs for one case.
    fn least_useful_rounds(&self, command: &Command) -> u64 {
        let case_loop = self.generator.description.case_loop.as_ref().ok();
        case_loop.filter(|it| it.commands.start == command.id).map_or(1, |it| it.rounds_for(1))
    }

    /// The part of `range` whose numbers are no larger than was ordered, and no longer than there is room for.
    fn within_magnitude(&self, choice: Choice, range: &Range) -> Range {
        let role = self.role(choice);
        let is_plain_bound =
            !self.order.is_varied && !role.bounds.is_empty() && !self.is_free_in_pin(choice);
        let distance = match self.order.magnitude {
            Some(magnitude) => IBig::from(magnitude),
            // A graph with a few edges is easier to read if it has a few vertices.
            None if is_plain_bound => IBig::from(
                (self.room() / if self.order.unit == Unit::Bytes { 16.0 } else { 2.0 }).max(2.0)
                    as u64,
            ),
            None if range.bits() <= u64::BITS as usize => return range.clone(),
            None => {
                let most = if let Kind::Float(_) = choice.kind {
                    MAX_FLOAT_DIGITS
                } else {
                    range.bits() / 3 + 1
                };
                IBig::from(10).pow((self.room() as usize).min(most).max(FREE_DIGITS))
            }
        };
        let scale = if let Kind::Float(decimals) = choice.kind {
            IBig::from(10).pow(decimals)
        } else {
            IBig::ONE
        };
        let doublings = self.pressure() + self.rounds[0].tries.min(u64::BITS) as usize;
        range.near_zero(&((distance * scale) << doublings))
    }

    /// Whether the input can be finished with some integer of `range`.
    fn foresee(&self, choice: Choice, range: &Range) -> Foreseen {
        self.finish(&mut self.suppose(choice, range)?, self.role(choice).outlives)
    }

    /// A forecast that stands just after the command of `choice`, which has had some integer of `range`.
    fn suppose(&self, choice: Choice, range: &Range) -> Foreseen<Forecast<'_>> {
        let mut forecast = Forecast::new(&self.premises, &self.state);
        forecast.wish = choice.wish;
        let ends = [&range.least, &range.most];
        let small_ends = || ends.map(|end| i64::try_from(end).unwrap_or(ENDLESS));
        match choice.kind {
            Kind::Integer => {
                forecast.number(choice.target, ends.map(|end| end.clone().into()), false)
            }
            Kind::Float(decimals) => {
                forecast.number(choice.target, ends.map(|end| float(end.clone(), decimals)), true)
            }
            Kind::Length => forecast.string(choice.target, small_ends()),
            Kind::Rounds(inner) => forecast.repeat(inner, 0, small_ends())?,
        }
        Ok(forecast)
    }

    /// Runs `forecast` to the end of the innermost round, and then out of so many `loops` and to the end of the round
    /// around those.
    fn finish(&self, forecast: &mut Forecast, loops: usize) -> Foreseen {
        let mut blocks = &self.blocks[..];
        for (left, round) in self.rounds.iter().rev().enumerate() {
            let own;
            (blocks, own) = blocks.split_at(round.first_block);
            own.iter().rev().try_for_each(|block| forecast.commands(block))?;
            let Some((command, inner)) = round.owner.filter(|_| left < loops) else { break };
            let is_fixed = self.premises.allowed_rounds[command.id]
                .is_some_and(|[fewest, most]| fewest == most);
            let later = match &inner.rounds {
                Rounds::While(test) if !self.generator.roles[command.id].is_counting => {
                    let by_test =
                        forecast.rounds_by_test(command, inner, test, round.number + 1)?;
                    if is_fixed { [round.later_rounds(); 2] } else { by_test }
                }
                Rounds::While(_) if self.replay.is_some() => [0, ENDLESS],
                _ => [round.later_rounds(); 2],
            };
            forecast.repeat(inner, round.number + 1, later)?;
        }
        Ok(())
    }

    /// Runs `forecast` to the end of the round after the innermost one.
    fn finish_next_round(&self, forecast: &mut Forecast) -> Foreseen {
        self.finish(forecast, 0)?;
        let round = self.round();
        round.owner.map_or(Ok(()), |(_, inner)| forecast.round(inner, round.number + 1))
    }
}

/// The float whose `digits` end with so many `decimals`.
pub(super) fn float(digits: IBig, decimals: usize) -> Value {
    RBig::from_parts(digits, UBig::from(10_u8).pow(decimals)).into()
}
