//! Choosing one integer from a range: a number, the last digits of a float, a string's length or a loop's rounds.
//!
//! There are two steps. Here the range is *narrowed* to the candidates with which a forecast can still finish the
//! input. Then [`prefer`](super::prefer) draws one of those.

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::{Failure, Writer, Written, prefer::Trend};
use crate::{
    generate::{Role, estimate::Estimate, forecast::Forecast, range::Range},
    syntax::{Command, CommandId, Loop, Reference},
    value::Value,
};

/// So many candidates are drawn before a range is narrowed, which costs some dozen forecasts.
const DRAWS_BEFORE_NARROWING: usize = 8;

/// After a refusal come so many uniform draws, and then up to so many neighbours in turn.
const REDRAWS: usize = 3;
const NEIGHBOURS: usize = 2000;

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
    pub(super) command: &'a Command,
    pub(super) target: Option<&'a Reference>,
    pub(super) kind: Kind<'a>,
    /// A `WHILE` that the value can end, and whether it should go on.
    pub(super) wish: Option<(CommandId, bool)>,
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
    pub(super) fitting: [IBig; 2],
    pub(super) most_of_total: IBig,
    /// Whether its values must rise or fall from round to round.
    pub(super) trend: Option<Trend>,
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

        // Most candidates pass most assertions, so a few draws often save the narrowing.
        let needs_range =
            is_swept || self.is_size(choice) || role.outlives > 0 || role.ends.is_some();
        if !needs_range && let Some(number) = self.lucky_draw(choice, range) {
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
        if narrowed.is_single() {
            return Ok(narrowed.least);
        }
        self.draw_until_accepted(choice, &narrowed)
    }

    /// The first of a few draws from `range` with which the input can be finished.
    fn lucky_draw(&mut self, choice: Choice, range: &Range) -> Option<IBig> {
        let mut refused = None;
        for _ in 0..DRAWS_BEFORE_NARROWING {
            // Some styles draw the same number every time.
            let number =
                Some(self.draw(choice, range).0).filter(|it| refused.as_ref() != Some(it))?;
            if self.foresee(choice, &Range::only(number.clone())).is_ok() {
                return Some(number);
            }
            refused = Some(number);
        }
        None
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

    pub(super) fn role(&self, choice: Choice) -> &'a Role {
        &self.generator.roles[choice.command.id]
    }

    pub(super) fn is_size(&self, choice: Choice) -> bool {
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
}

/// The float whose `digits` end with so many `decimals`.
pub(super) fn float(digits: IBig, decimals: usize) -> Value {
    RBig::from_parts(digits, UBig::from(10_u8).pow(decimals)).into()
}
