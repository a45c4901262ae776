//! Running the rest of a description on ranges in place of values, before anything is drawn.
//!
//! A forecast answers two questions about a range of candidates for the next value. Can the input still be
//! completed? And how large may it get? With `h` from 400 to 500, for example, `INT(300, 1000, w)` makes `h * w`
//! at least 120,000, so `ASSERT(h * w <= 100000)` rules out that whole range.
//!
//! A loop is not run round by round. After three rounds, each variable that has changed by the same step twice is
//! taken to go on so, and only the last round is run again. That shows how many rising values still fit under their
//! bound, and what a sum over all cases comes to at least. It may be a wrong guess, as for `SET(x = i / 10)`, so the
//! writer also makes attempts that do not [trust trends](Premises::trusts_trends).

use std::{cell::Cell, f64::consts::LOG10_2, iter};

use super::{
    Generator, Unit,
    estimate::{Estimate, is_less},
    prospects::Prospects,
};
use crate::{
    state::State,
    syntax::{Command, CommandId, CommandKind, Loop, Number, Reference, Rounds, Span, Test},
    value::Value,
};

/// The rounds of a loop that has no known end.
pub(super) const ENDLESS: i64 = 1 << 40;

/// A forecast looks no further than so many commands. Each level of nested loops makes them four times as many.
const MAX_STEPS: u64 = 5000;

/// The first rounds of a loop, which show its trends.
const TRIAL_ROUNDS: i64 = 3;

/// A greater size is rounded down to this, so that no sum or product of sizes is infinite.
const MAX_SIZE: f64 = 1e30;

/// The error is the command that is sure to fail.
pub(super) type Foreseen<T = ()> = Result<T, Span>;

/// What all forecasts of one attempt share.
pub(super) struct Premises<'a> {
    pub(super) generator: &'a Generator,
    pub(super) unit: Unit,
    /// By command, the fewest and the most rounds that a loop is held to.
    pub(super) allowed_rounds: Vec<Option<[i64; 2]>>,
    pub(super) trusts_trends: bool,
    /// The commands that have been run or foreseen.
    pub(super) effort: Cell<u64>,
}

impl<'a> Premises<'a> {
    pub(super) fn new(generator: &'a Generator, unit: Unit) -> Self {
        let description = &generator.description;
        let mut allowed_rounds = vec![None; description.tree.command_count];
        if let (Some(cases), Ok(case_loop)) = (generator.cases, &description.case_loop) {
            allowed_rounds[case_loop.commands.start] =
                Some([case_loop.rounds_for(cases).min(ENDLESS as u64) as i64; 2]);
        }
        Self { generator, unit, allowed_rounds, trusts_trends: true, effort: Cell::new(0) }
    }

    #[inline]
    pub(super) fn add_effort(&self, effort: u64) {
        self.effort.set(self.effort.get().saturating_add(effort));
    }
}

#[derive(Clone)]
pub(super) struct Forecast<'a> {
    premises: &'a Premises<'a>,
    pub(super) variables: Prospects<'a>,
    /// The least and the most that the commands so far write.
    pub(super) size: [f64; 2],
    /// The greatest magnitude of any number that they may write.
    pub(super) magnitude: f64,
    /// A `WHILE`, and what its next test must come out as.
    pub(super) wish: Option<(CommandId, bool)>,
    last_step: u64,
}

impl<'a> Forecast<'a> {
    pub(super) fn new(premises: &'a Premises<'a>, state: &'a State<'a>) -> Self {
        let last_step = premises.effort.get() + MAX_STEPS;
        Self {
            premises,
            variables: Prospects::new(state),
            size: [0.0; 2],
            magnitude: 0.0,
            wish: None,
            last_step,
        }
    }

    pub(super) fn commands(&mut self, commands: &[Command]) -> Foreseen {
        commands.iter().try_for_each(|command| self.command(command))
    }

    fn command(&mut self, command: &Command) -> Foreseen {
        if self.premises.effort.get() >= self.last_step {
            // What was left out may have assigned anything.
            (0..self.premises.generator.description.tree.variables.len())
                .for_each(|it| self.variables.forget(it));
            return Ok(());
        }
        self.premises.add_effort(1);
        let counts_bytes = self.premises.unit == Unit::Bytes;
        match &command.kind {
            CommandKind::Space | CommandKind::Newline if counts_bytes => self.grow([1.0; 2]),
            CommandKind::String(text) if counts_bytes => {
                let length = self.variables.estimate(text).length().small_ends();
                self.grow(length.unwrap_or([1; 2]).map(|it| it as f64));
            }
            CommandKind::Space
            | CommandKind::Newline
            | CommandKind::String(_)
            | CommandKind::Eof => {}
            CommandKind::Int(number) | CommandKind::Float(number, _) => {
                self.any_number(command, number)?
            }
            CommandKind::Regex(_, target) => {
                let lengths = self.premises.generator.lengths[command.id];
                self.string(target.as_ref(), lengths);
            }
            CommandKind::Assert(test) => self.assertion(command, test)?,
            CommandKind::Set(assignments) => {
                for (target, value) in assignments {
                    self.variables.assign(target, self.variables.estimate(value));
                }
            }
            CommandKind::Unset(variables) => {
                variables.iter().for_each(|&it| self.variables.forget(it))
            }
            CommandKind::If(test, branches) => self.branches(command, test, branches)?,
            CommandKind::Loop(inner) => {
                let rounds = self.rounds_of(command, inner)?;
                self.repeat(inner, 0, rounds)?;
            }
        }
        Ok(())
    }

    fn grow(&mut self, size: [f64; 2]) {
        self.size = [self.size[0] + size[0], self.size[1] + size[1]];
    }

    fn any_number(&mut self, command: &Command, number: &Number) -> Foreseen {
        let [from, to] = [&number.least, &number.most].map(|bound| self.variables.estimate(bound));
        let pin = self.premises.generator.pinned[command.id].as_ref();
        let is_float = matches!(command.kind, CommandKind::Float(..));
        let (Some([least, _]), Some([lowest_most, most])) = (from.ends(), to.ends()) else {
            self.magnitude = f64::INFINITY;
            self.grow([1.0; 2]);
            number
                .target
                .iter()
                .for_each(|target| self.variables.assign(target, Estimate::Unknown));
            return Ok(());
        };
        let fits = |end: &&Value| is_float || end.is_integer();
        let least =
            pin.map(|it| &it[0]).filter(fits).filter(|it| is_less(least, it)).unwrap_or(least);
        let most = pin.map(|it| &it[1]).filter(fits).filter(|it| is_less(it, most)).unwrap_or(most);
        if is_less(most, least) {
            return Err(command.span.clone());
        }
        let size_before = self.size[0];
        self.number(number.target.as_ref(), [least.clone(), most.clone()], is_float);
        // Under a bound that is still open, as in `INT(1, n)`, the numbers may come out shorter.
        if self.premises.unit == Unit::Bytes && is_less(lowest_most, most) {
            let most = if is_less(lowest_most, least) { least } else { lowest_most };
            self.size[0] = size_before + usual_length(least, most, is_float);
        }
        Ok(())
    }

    /// A number between two bounds is written, and stored in `target`.
    pub(super) fn number(
        &mut self,
        target: Option<&Reference>,
        [least, most]: [Value; 2],
        is_float: bool,
    ) {
        self.magnitude = self.magnitude.max(-least.approximate()).max(most.approximate());
        self.grow(
            [if self.premises.unit == Unit::Bytes {
                usual_length(&least, &most, is_float)
            } else {
                1.0
            }; 2],
        );
        if let Some(target) = target {
            let typed = |end: Value| if is_float && !end.is_float() { end.to_float() } else { end };
            self.variables.assign(target, Estimate::between(typed(least), typed(most)));
        }
    }

    /// A string of such `lengths` is written, and stored in `target`.
    pub(super) fn string(&mut self, target: Option<&Reference>, lengths: [i64; 2]) {
        self.grow(lengths.map(|it| it as f64));
        if let Some(target) = target {
            self.variables.assign(target, Estimate::StringOfLength(lengths[0], lengths[1]));
        }
    }

    fn assertion(&mut self, command: &Command, test: &Test) -> Foreseen {
        let before = self.variables.length_of_latest_strings();
        if !self.variables.assume(test, true) {
            return Err(command.span.clone());
        }
        // A string was counted when it was read, and only now may its length have become known.
        let after = self.variables.length_of_latest_strings();
        self.grow([after[0] - before[0], after[1] - before[1]]);
        Ok(())
    }

    fn branches(
        &mut self,
        command: &Command,
        test: &Test,
        branches: &[Vec<Command>; 2],
    ) -> Foreseen {
        let take = |forecast: &mut Self, holds: bool| match forecast.variables.assume(test, holds) {
            true => forecast.commands(&branches[usize::from(!holds)]),
            false => Err(command.span.clone()),
        };
        let holds = self.variables.may_be(test, true);
        if !holds || !self.variables.may_be(test, false) {
            return take(self, holds);
        }
        let mut otherwise = self.clone();
        match (take(self, true), take(&mut otherwise, false)) {
            (Ok(()), Ok(())) => self.join(&otherwise),
            (Ok(()), Err(_)) => {}
            (Err(_), Ok(())) => *self = otherwise,
            (failure, Err(_)) => return failure,
        }
        Ok(())
    }

    fn join(&mut self, other: &Self) {
        self.variables.join(&other.variables);
        self.size = [self.size[0].min(other.size[0]), self.size[1].max(other.size[1])];
        self.magnitude = self.magnitude.max(other.magnitude);
    }

    /// The fewest and the most rounds of a loop that is about to start.
    pub(super) fn rounds_of(&mut self, command: &Command, inner: &Loop) -> Foreseen<[i64; 2]> {
        self.set_counter(inner, Estimate::integers(0, 0));
        let rounds = match &inner.rounds {
            Rounds::Count(count) => self.variables.estimate(count).small_ends(),
            Rounds::While(Test::Compare(comparison, sides))
                if self.premises.generator.roles[command.id].is_counting =>
            {
                let [left, right] =
                    sides.each_ref().map(|side| self.variables.estimate(side).small_ends());
                left.zip(right).map(|(left, right)| {
                    let rises = if comparison.if_less && comparison.if_greater {
                        left[0] <= right[0] && left[1] <= right[1]
                    } else {
                        comparison.if_less
                    };
                    let [low, high] = if rises { [left, right] } else { [right, left] };
                    let gaps = [high[0].saturating_sub(low[1]), high[1].saturating_sub(low[0])];
                    gaps.map(|gap| gap.saturating_add(comparison.if_equal.into()))
                })
            }
            Rounds::While(test) => Some(self.rounds_by_test(command, inner, test, 0)?),
        };
        let [fewest, most] = rounds.unwrap_or([0, ENDLESS]).map(|it| it.max(0));
        let allowed = self.premises.allowed_rounds[command.id].unwrap_or([0, i64::MAX]);
        let rounds = [fewest.max(allowed[0]), most.min(allowed[1])];
        if rounds[0] <= rounds[1] { Ok(rounds) } else { Err(command.span.clone()) }
    }

    /// The rounds that a `WHILE` may still have, by its `test` before the round with this `number`.
    pub(super) fn rounds_by_test(
        &mut self,
        command: &Command,
        inner: &Loop,
        test: &Test,
        number: i64,
    ) -> Foreseen<[i64; 2]> {
        self.set_counter(inner, Estimate::integers(number, number));
        match self.wish.take_if(|(id, _)| *id == command.id) {
            Some((_, outcome)) if !self.variables.assume(test, outcome) => {
                Err(command.span.clone())
            }
            Some((_, outcome)) => Ok(if outcome { [1, ENDLESS] } else { [0, 0] }),
            None if self.variables.may_be(test, true) => {
                Ok([(!self.variables.may_be(test, false)).into(), ENDLESS])
            }
            None => Ok([0, 0]),
        }
    }

    /// Goes through the rounds of a loop from number `first`, of which there are `fewest` to `most`.
    pub(super) fn repeat(
        &mut self,
        inner: &Loop,
        first: i64,
        [fewest, mut most]: [i64; 2],
    ) -> Foreseen {
        // The forecast before each of the trial rounds.
        let mut earlier = Vec::with_capacity(TRIAL_ROUNDS as usize);
        for done in 0..most.min(TRIAL_ROUNDS) {
            let before = self.clone();
            if let Err(failure) = self.round(inner, first + done) {
                if done < fewest {
                    return Err(failure);
                }
                (*self, most) = (before, done);
                break;
            }
            earlier.push(before);
        }
        if let ([_, first_done, second_done], true) = (&earlier[..], most > TRIAL_ROUNDS) {
            let after =
                |rounds: i64| self.continued([first_done, second_done], rounds - TRIAL_ROUNDS);
            let after_most = (most > fewest).then(|| after(most));
            if fewest > TRIAL_ROUNDS {
                *self = after(fewest - 1);
                self.round(inner, first.saturating_add(fewest - 1))?;
            }
            after_most.inspect(|after_most| self.join(after_most));
        }
        earlier.iter().skip(fewest as usize).for_each(|earlier| self.join(earlier));

        self.set_counter(
            inner,
            Estimate::integers(first.saturating_add(fewest), first.saturating_add(most)),
        );
        Ok(())
    }

    pub(super) fn round(&mut self, inner: &Loop, number: i64) -> Foreseen {
        self.set_counter(inner, Estimate::integers(number, number));
        let size_before = self.size[0];
        if number > 0 {
            self.commands(inner.separator.as_slice())?;
        }
        self.commands(&inner.body)?;
        // A round may have no value, and any number of them would then seem to fit in the smallest input.
        if self.size[0] < size_before + 1.0 && inner.body.iter().any(Command::can_read) {
            self.size = self.size.map(|size| size.max(size_before + 1.0));
        }
        Ok(())
    }

    fn set_counter(&mut self, inner: &Loop, number: Estimate) {
        if let Some(counter) = &inner.counter {
            self.variables.assign(counter, number);
        }
    }

    /// The forecast after so many more `rounds` like the last two. `earlier` has the forecast before each of those.
    fn continued(&self, earlier: [&Self; 2], rounds: i64) -> Self {
        let history = earlier.map(|it| &it.variables);
        let variables = self.variables.continued(history, rounds, self.premises.trusts_trends);
        let size = [0, 1].map(|end| {
            let per_round = self.size[end] - earlier[1].size[end];
            // The rows of a triangle grow. Less than a value or byte is only rounding.
            let growth =
                (per_round - (earlier[1].size[end] - earlier[0].size[end])).round().max(0.0);
            let rounds = rounds as f64;
            (self.size[end] + rounds * (per_round + growth * (rounds + 1.0) / 2.0)).min(MAX_SIZE)
        });
        Self { variables, size, ..*self }
    }
}

/// The mean length of a uniform number between two bounds, in bytes.
fn usual_length(least: &Value, most: &Value, is_float: bool) -> f64 {
    let (from, to) = (least.approximate() - 0.5, most.approximate() + 0.5);
    let decimals = if is_float { 1 + super::USUAL_DECIMALS } else { 0 } as f64;
    if !(to - from).is_normal() {
        return least.bits().max(most.bits()) as f64 * LOG10_2 + decimals;
    }
    let share_of_one = (to - from).recip();
    let share_above = |limit: f64| ((to - limit) * share_of_one).clamp(0.0, 1.0);
    let powers = iter::successors(Some(10.0), |power| Some(power * 10.0));
    let reached = powers.take_while(|&power| power <= to.max(-from));
    let more_digits =
        reached.map(|power| share_above(power - 0.5) + 1.0 - share_above(0.5 - power));
    1.0 + more_digits.sum::<f64>() + (1.0 - share_above(-0.5)) + decimals
}
