//! Drawing one integer among those with which the input can be finished.
//!
//! The *preferred* ones keep to the size and the magnitude that were ordered, and leave later rounds their share. A
//! preference gives way if it must.

use dashu_int::IBig;

use super::{
    Writer,
    choice::{Choice, Kind},
};
use crate::{
    generate::{Unit, estimate::is_less, range::Range, strategy::Style},
    syntax::Command,
};

/// A number may always have this many digits. More count towards the size of the input.
const FREE_DIGITS: usize = 20;

/// A float stays within what programs can read, if its bounds allow.
const MAX_FLOAT_DIGITS: usize = 300;

/// In an input of no given size, a string may always be this much longer than its shortest.
const FREE_LENGTH: u8 = 7;

/// The way in which a command's values must go from round to round.
#[derive(Clone, Copy)]
pub(super) enum Trend {
    Rising,
    Falling,
}

impl Writer<'_> {
    /// One of the preferred integers of `range`, in the command's style; and all of those.
    pub(super) fn draw(&mut self, choice: Choice, range: &Range) -> (IBig, Range) {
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
        if let Kind::Rounds(_) = choice.kind {
            // Any number of rounds that write nothing would fit.
            fitting = fitting.up_to(&range.least + room as u64);
        }
        if self.strategy.fills {
            // The room differs from round to round, but the number of sizes that fill it hardly does.
            let guess = &fitting.most - (last - first);
            fitting = fitting
                .from(fitting.first_passing(&guess, |part| {
                    size(part).is_some_and(|[_, most]| most >= room)
                }));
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
        let divisor = self
            .strategy
            .room_per_bound
            .filter(|_| self.order.is_varied && !role.bounds.is_empty());
        let by_room = divisor.map(|it| (self.room() / f64::from(it)).max(2.0) as u64);
        let distance = match self.order.magnitude.into_iter().chain(by_room).min() {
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

    /// How often the rounds that are under way have failed, without the whole input. The more, the less the
    /// preferences count.
    pub(super) fn pressure(&self) -> usize {
        self.rounds[1..].iter().map(|round| round.tries as usize).sum()
    }
}
