//! Asking a forecast whether the input can be finished from where the writer stands.

use super::{
    Writer,
    choice::{Choice, Kind, float},
};
use crate::{
    generate::{
        forecast::{ENDLESS, Forecast, Foreseen},
        range::Range,
    },
    syntax::Rounds,
};

impl Writer<'_> {
    /// Whether the input can be finished with some integer of `range`.
    pub(super) fn foresee(&self, choice: Choice, range: &Range) -> Foreseen {
        self.finish(&mut self.suppose(choice, range)?, self.role(choice).outlives)
    }

    /// A forecast that stands just after the command of `choice`, which has had some integer of `range`.
    pub(super) fn suppose(&self, choice: Choice, range: &Range) -> Foreseen<Forecast<'_>> {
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
    pub(super) fn finish(&self, forecast: &mut Forecast, loops: usize) -> Foreseen {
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
    pub(super) fn finish_next_round(&self, forecast: &mut Forecast) -> Foreseen {
        self.finish(forecast, 0)?;
        let round = self.round();
        round.owner.map_or(Ok(()), |(_, inner)| forecast.round(inner, round.number + 1))
    }
}
