//! Writing a round again after it has failed.
//!
//! The remedies go from the cheapest:
//!
//! 1. If a loop inside the round got stuck, as when a graph of three vertices has no fourth edge, the round is written
//!    again from the same random numbers, with that loop held to the rounds that it managed.
//! 2. The round is written with new values, from ever wider ranges.
//! 3. If they are refused as repeats, a [sweep](super::sweep) goes through all that there are.
//! 4. The round's own loop is stuck, and the same goes on in the round around it, up to the whole input.
//!
//! Effort is counted in commands and not in time, so that every machine gives up at the same point.

use super::{Failure, Writer, Written, output::TextMark};
use crate::state::{Journal, State, UniqueTuples};

/// The tries with new values that a round gets.
const ROUND_TRIES: u32 = 32;

/// A round gets no more tries after this much effort, which takes a few tenths of a second.
const ROUND_EFFORT: u64 = 3_000_000;

/// The whole input gets tries for this much effort, but no fewer and no more than these.
const INPUT_EFFORT: u64 = 10_000_000;
const LEAST_INPUT_TRIES: u32 = 4;
const MOST_INPUT_TRIES: u32 = 1000;

/// What a try costs even if it fails at its first command.
const EFFORT_PER_TRY: u64 = 20;

/// A place in the writing to go back to.
#[derive(Clone, Copy)]
struct Mark {
    text: TextMark,
    journal: usize,
    repeats: usize,
}

impl Writer<'_> {
    /// Runs `write` as the innermost round, until it succeeds or is given up.
    pub(super) fn with_retries<T>(
        &mut self,
        write: impl Fn(&mut Self) -> Written<T>,
    ) -> Written<T> {
        let mark = Mark {
            text: self.output.mark(),
            journal: self.journal.len(),
            repeats: self.repeats.mark(),
        };
        let is_whole_input = self.rounds.len() == 1;
        let effort_at_start = self.premises.effort.get();
        let mut tries = 0;
        loop {
            self.round_mut().tries = tries;
            let failure = match self.try_with_shorter_loop(mark, &write)? {
                Ok(result) => return Ok(result),
                Err(failure) => failure,
            };
            tries += 1;
            let effort = self.premises.effort.get() - effort_at_start;
            let tries_again = match is_whole_input {
                true => {
                    tries < LEAST_INPUT_TRIES || (tries < MOST_INPUT_TRIES && effort < INPUT_EFFORT)
                }
                false => tries < ROUND_TRIES && effort < ROUND_EFFORT,
            };
            if !tries_again {
                let can_sweep =
                    failure.is_repeat() && failure.stuck_loop.is_none() && !is_whole_input;
                return if can_sweep {
                    self.sweep(mark, &write)?.ok_or(failure)
                } else {
                    Err(failure)
                };
            }
        }
    }

    /// One try, and a second if holding a stuck loop to fewer rounds may help.
    fn try_with_shorter_loop<T>(
        &mut self,
        mark: Mark,
        write: &impl Fn(&mut Self) -> Written<T>,
    ) -> Written<Written<T>> {
        let random = self.random.clone();
        let result = self.try_once(mark, write)?;
        let Some((id, rounds)) = result.as_ref().err().and_then(|failure| failure.stuck_loop)
        else {
            return Ok(result);
        };
        let allowed = self.premises.allowed_rounds[id];
        if allowed.is_some() {
            return Ok(result);
        }
        let next_random = std::mem::replace(&mut self.random, random);
        self.premises.allowed_rounds[id] = Some([0, rounds]);
        let second = self.try_once(mark, write)?;
        self.premises.allowed_rounds[id] = None;
        if second.is_err() {
            self.random = next_random;
        }
        Ok(second.or(result))
    }

    /// Tries all choices of the innermost round, from where its last sweep ended.
    fn sweep<T>(
        &mut self,
        mark: Mark,
        write: &impl Fn(&mut Self) -> Written<T>,
    ) -> Written<Option<T>> {
        // What one round has passed over may suit a later one, as under `ASSERT(a[i] != i)`. So a sweep that has not
        // started at the first choices comes round to them once.
        let mut may_start_over = self.round().sweep.is_some();
        let mut other_failures = 0;
        self.round_mut().is_sweeping = true;
        let found = loop {
            self.round_mut().sweep.get_or_insert_default().start_try();
            let effort = self.premises.effort.get();
            match self.try_once(mark, write)? {
                Ok(result) => break Some(result),
                // There are only as many repeats as earlier rounds, but other failures may be without end.
                Err(failure) if !failure.is_repeat() => {
                    other_failures += self.premises.effort.get() - effort
                }
                Err(_) => {}
            }
            let has_more = self.round_mut().sweep.as_mut().is_some_and(|sweep| sweep.advance());
            if other_failures > ROUND_EFFORT || (!has_more && !std::mem::take(&mut may_start_over))
            {
                break None;
            }
        };
        self.round_mut().is_sweeping = false;
        Ok(found)
    }

    /// Runs `write`, and goes back to `mark` if it fails. The outer error is for a failure that cannot be taken back.
    fn try_once<T>(
        &mut self,
        mark: Mark,
        write: &impl Fn(&mut Self) -> Written<T>,
    ) -> Written<Written<T>> {
        let failure: Box<Failure> = match write(self) {
            Ok(result) => match self.repeats.check_since(mark.repeats, &self.state) {
                Ok(()) => return Ok(Ok(result)),
                Err(failure) => failure,
            },
            Err(failure) => failure,
        };
        self.premises.add_effort(EFFORT_PER_TRY + self.state.work.take_steps());
        if self.replay.is_some() || failure.is_fatal() || !self.output.rewind(mark.text) {
            return Err(failure);
        }
        self.repeats.rewind(mark.repeats);
        if self.rounds.len() == 1 {
            // The journal does not go back so far.
            (self.state, self.journal) =
                (State::new(&self.generator.description.tree), Journal::default());
            self.unique_tuples.fill_with(UniqueTuples::default);
        } else {
            self.journal.undo(&mut self.state, mark.journal);
            self.unique_tuples.iter_mut().for_each(|tuples| tuples.forget_removed(&self.state));
        }
        Ok(Err(failure))
    }
}
