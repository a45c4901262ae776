//! A loop that only reads integers, such as `REP(n, SPACE) INT(1, 10^9) END`, as one step.
//!
//! Most bytes of most large inputs are read by such loops. Read one by one, each number must wait for the length
//! of the one before it. Here vector code finds all separators of a block at once, so the processor can work on
//! several numbers at the same time.
//!
//! This code can only accept. It stops before anything else, and the plain code then goes on from there.

use casemill_simd::{BLOCK, Simd, dispatch};

use super::{
    Matcher, Observer,
    digits::{WINDOW, short_integer},
};
use crate::{
    state::State,
    syntax::{CommandId, CommandKind, Expr, Loop, Rounds, VariableId},
    value::Value,
};

/// A shorter loop is not worth setting up.
const MIN_ROUNDS: i64 = 8;

/// A loop whose rounds, up to the last, are each an integer and one byte after it.
pub(crate) struct IntegerList {
    /// The `INT`.
    pub(crate) command: CommandId,
    pub(crate) least: i64,
    pub(crate) most: i64,
    pub(crate) separator: u8,
    /// The array that gets each integer at the number of its round.
    pub(crate) array: Option<VariableId>,
}

impl IntegerList {
    /// The loop `inner` of `count` rounds as a list, if it is one.
    #[inline]
    pub(crate) fn of(inner: &Loop, count: i64, state: &State) -> Option<Self> {
        if count < MIN_ROUNDS || matches!(inner.rounds, Rounds::While(_)) {
            return None;
        }
        let (([command], Some(after)) | ([command, after], None)) =
            (&inner.body[..], &inner.separator)
        else {
            return None;
        };
        let CommandKind::Int(number) = &command.kind else { return None };
        let separator = match after.kind {
            CommandKind::Space => b' ',
            CommandKind::Newline => b'\n',
            _ => return None,
        };

        let counter = match &inner.counter {
            Some(counter) if counter.indices.is_empty() => Some(counter.variable),
            Some(_) => return None,
            None => None,
        };
        let target =
            number.target.as_ref().filter(|target| state.arrays[target.variable].is_used());
        let array = match target.map(|target| (target.variable, &target.indices[..])) {
            // The last round overwrites a plain variable, so the others need not set it.
            None | Some((_, [])) => None,
            Some((array, [index])) if counter.is_some() && index.as_plain_variable() == counter => {
                Some(array)
            }
            Some(_) => return None,
        };
        let changes = |variable| {
            Some(variable) == counter || target.is_some_and(|it| it.variable == variable)
        };
        if number.least.uses(&changes) || number.most.uses(&changes) {
            return None;
        }
        // An array that is never used is not stored, but only the plain code finds a mistake in its indices.
        let is_safe = |index: &Expr| {
            (counter.is_some() && index.as_plain_variable() == counter)
                || (!index.uses(&changes) && state.small(index).is_some())
        };
        if !number.target.iter().flat_map(|target| &target.indices).all(is_safe) {
            return None;
        }
        let (least, most) = (state.small(&number.least)?, state.small(&number.most)?);
        Some(Self { command: command.id, least, most, separator, array })
    }
}

impl<O: Observer> Matcher<'_, O> {
    /// Takes the integers of the rounds from `first` up to at most `end`, each with the separator after it.
    /// Returns how many it took.
    pub(super) fn take_integers(&mut self, list: &IntegerList, first: i64, end: i64) -> i64 {
        let wanted = end - first;
        let start = self.text.place(0);
        let (bytes, available) = self.text.peek_padded(BLOCK);
        let kernel = self.reading.kernel;

        let (count, length) = if list.array.is_none() && !O::WATCHES_NUMBERS {
            dispatch!(kernel, |simd| list.scan(simd, bytes, available, wanted, |_, _| {}))
        } else {
            let mut array = list.array.map(|array| &mut self.state.arrays[array]);
            let mut round = first;
            let (mut least, mut greatest) = (i64::MAX, i64::MIN);
            let mut keep = |value: i64, at: usize| {
                (least, greatest) = (least.min(value), greatest.max(value));
                if let Some(array) = &mut array {
                    let lines = if list.separator == b'\n' { (round - first) as u64 } else { 0 };
                    array.set_at_position(round, Value::Small(value), &start.after(at, lines));
                }
                round += 1;
            };
            let taken =
                dispatch!(kernel, |simd| list.scan(simd, bytes, available, wanted, &mut keep));
            for value in [least, greatest].into_iter().filter(|_| least <= greatest) {
                let bounds = [list.least, list.most].map(Value::Small);
                self.observer.number(list.command, &Value::Small(value), bounds.each_ref());
            }
            taken
        };
        if list.separator == b'\n' {
            self.text.advance_over_lines(length)
        } else {
            self.text.advance(length)
        }
        count
    }
}

impl IntegerList {
    /// Gives `keep` up to `wanted` integers from the start of the padded `bytes`, each with its offset. Returns
    /// their number, and their length with their separators.
    #[inline(always)]
    fn scan<S: Simd>(
        &self,
        simd: S,
        bytes: &[u8],
        available: usize,
        wanted: i64,
        mut keep: impl FnMut(i64, usize),
    ) -> (i64, usize) {
        let (mut count, mut start) = (0, 0);
        for block_start in (0..available).step_by(BLOCK) {
            let block = bytes[block_start..].first_chunk().expect("the text is padded");
            let mut separators = simd.find(block, self.separator);
            // No integer here is as long as a block. Going on would make each later call scan as far again.
            if separators == 0 {
                break;
            }
            while separators != 0 {
                let end = block_start + separators.trailing_zeros() as usize;
                separators &= separators - 1;
                let window = bytes[start..].first_chunk::<WINDOW>().expect("the text is padded");
                match short_integer(window) {
                    Some((value, length))
                        if (count < wanted)
                            & (start + length == end)
                            & (self.least <= value)
                            & (value <= self.most) =>
                    {
                        keep(value, start)
                    }
                    _ => return (count, start),
                }
                count += 1;
                start = end + 1;
            }
        }
        (count, start)
    }
}
