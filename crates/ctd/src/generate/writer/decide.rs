//! The outcome of a test, which the writer may choose where it looks at the text ahead.

use super::{Writer, Written};
use crate::{
    state::Uniqueness,
    syntax::{Command, Test},
};

impl Writer<'_> {
    /// Whether `test`, which belongs to `command`, holds. Where the writer has a choice, that is as it wishes.
    pub(super) fn decide(&mut self, command: &Command, test: &Test, wish: bool) -> Written<bool> {
        Ok(match test {
            Test::Not(test) => !self.decide(command, test, !wish)?,
            Test::And(parts) | Test::Or(parts) => {
                let decisive = matches!(test, Test::Or(_));
                let is_put_off = wish == decisive && self.should_put_off_end(&parts[0]);
                match self.decide(command, &parts[0], wish != is_put_off)? {
                    first if first == decisive => first,
                    _ => self.decide(command, &parts[1], wish)?,
                }
            }
            Test::IsEof => self.output.promise_end(wish) == wish,
            Test::Match(bytes) => {
                self.output.promise_match(wish, self.state.string(bytes)?) == wish
            }
            Test::Compare(comparison, sides) => {
                comparison.holds(self.state.compare(&sides[0], &sides[1])?)
            }
            Test::Unique(variables, number) => {
                self.state.work.reset_if_moved(self.output.bytes());
                let uniqueness =
                    self.unique_tuples[*number].test(&self.state, variables, &command.span)?;
                matches!(uniqueness, Uniqueness::Unique)
            }
            Test::InArray(wanted, array) => {
                self.state.arrays[*array].contains(&*self.state.value(wanted)?)
            }
        })
    }

    /// A loop such as `WHILE(!ISEOF && !MATCH("\n"))` has two ways to stop, and `first` is the first. If that ends the
    /// input, the other is better while an outer loop has rounds to come. Else only trying tells which one is right.
    fn should_put_off_end(&mut self, first: &Test) -> bool {
        if !first.leaves().iter().any(|leaf| matches!(leaf, Test::IsEof))
            || self.round().is_overdue()
        {
            return false;
        }
        match &self.replay {
            Some(replay) => replay.has_more_values(),
            None => {
                self.rounds.iter().any(|round| round.later_rounds() > 0) || self.random.one_in(2)
            }
        }
    }
}
