//! Noticing a repeat in the round that writes it, though its `ASSERT(UNIQUE(…))` stands after the loop.

use std::{
    collections::HashMap,
    hash::{BuildHasher, Hash, Hasher},
};

use foldhash::fast::RandomState;

use super::{Failure, Written};
use crate::{
    state::{Index, State},
    syntax::{Command, CommandId, CommandKind, Reference, Test, Tree, VariableId},
};

/// A `UNIQUE` that is asserted after the loop that fills its arrays.
struct Watch<'a> {
    assertion: &'a Command,
    variables: &'a [VariableId],
    /// The array that is filled last, and so completes each tuple; and the first loop or `IF` that fills it.
    last_variable: VariableId,
    first_block: CommandId,
    /// From that block to the assertion, the index of each tuple by its hash. An entry may have been taken back
    /// since, so it is only a hint of where to look.
    seen: Option<HashMap<u64, Index, RandomState>>,
}

pub(super) struct Repeats<'a> {
    watches: Vec<Watch<'a>>,
    /// The tuples that are written and not yet checked: the number of the watch, and the index.
    unchecked: Vec<(usize, Index)>,
    hasher: RandomState,
}

impl<'a> Repeats<'a> {
    pub(super) fn new(tree: &'a Tree) -> Self {
        let mut blocks = vec![&tree.commands[..]];
        for command in tree.all_commands().into_iter().filter(|_| tree.unique_count > 0) {
            match &command.kind {
                CommandKind::Loop(inner) => blocks.push(&inner.body),
                CommandKind::If(_, branches) => blocks.extend(branches.iter().map(Vec::as_slice)),
                _ => {}
            }
        }
        let mut watches = Vec::new();
        for (block, nth) in
            blocks.into_iter().flat_map(|block| (0..block.len()).map(move |nth| (block, nth)))
        {
            let CommandKind::Assert(test) = &block[nth].kind else { continue };
            watches.extend(
                required_uniques(test)
                    .into_iter()
                    .filter_map(|it| Watch::new(&block[..nth], &block[nth], it)),
            );
        }
        Self { watches, unchecked: Vec::new(), hasher: RandomState::default() }
    }

    /// The loop or `IF` with this `id` is about to start.
    pub(super) fn start_at(&mut self, id: CommandId) {
        self.watches
            .iter_mut()
            .filter(|it| it.first_block == id)
            .for_each(|it| it.seen = Some(HashMap::default()));
    }

    /// The assertion `id` is about to be tested.
    pub(super) fn stop_at(&mut self, id: CommandId) {
        self.watches.iter_mut().filter(|it| it.assertion.id == id).for_each(|it| it.seen = None);
    }

    /// `target` is about to be assigned.
    pub(super) fn note(&mut self, state: &State, target: &Reference) -> Written {
        for (number, watch) in self.watches.iter().enumerate() {
            if watch.last_variable == target.variable && watch.seen.is_some() {
                self.unchecked.push((number, state.index(target)?));
            }
        }
        Ok(())
    }

    pub(super) fn mark(&self) -> usize {
        self.unchecked.len()
    }

    pub(super) fn rewind(&mut self, mark: usize) {
        self.unchecked.truncate(mark);
    }

    /// Fails if a tuple that was noted since `mark` equals an earlier one.
    pub(super) fn check_since(&mut self, mark: usize, state: &State) -> Written {
        for (number, index) in self.unchecked.drain(mark..) {
            let Watch { assertion, variables, seen: Some(seen), .. } = &mut self.watches[number]
            else {
                continue;
            };
            let tuple = |index| variables.iter().map(move |&it| state.arrays[it].at(index));
            let mut hasher = self.hasher.build_hasher();
            tuple(&index).for_each(|value| value.hash(&mut hasher));
            let hash = hasher.finish();
            if seen
                .get(&hash)
                .is_some_and(|other| *other != index && tuple(other).eq(tuple(&index)))
            {
                return Err(Failure::repeat(&assertion.span));
            }
            seen.insert(hash, index.clone());
        }
        Ok(())
    }
}

impl<'a> Watch<'a> {
    /// The watch for the `variables` of `assertion`, if a loop among the commands `before` it fills them.
    fn new(
        before: &[Command],
        assertion: &'a Command,
        variables: &'a [VariableId],
    ) -> Option<Self> {
        let filled = |command: &Command| {
            let inside = command.with_descendants().into_iter().skip(1);
            let storing = inside.filter(|it| !matches!(it.kind, CommandKind::Unset(_)));
            Vec::from_iter(
                storing.flat_map(Command::assigned_variables).filter(|it| variables.contains(it)),
            )
        };
        // The arrays may have had another use before they were last emptied.
        let empties = |it: &Command| matches!(&it.kind, CommandKind::Unset(unset) if unset.contains(&variables[0]));
        let before = &before[before.iter().rposition(empties).map_or(0, |at| at + 1)..];
        let last_variable = before.iter().rev().find_map(|command| filled(command).pop())?;
        let first_block =
            before.iter().find(|command| filled(command).contains(&last_variable))?.id;
        Some(Self { assertion, variables, last_variable, first_block, seen: None })
    }
}

/// The variables of each `UNIQUE` that must hold for `test` to.
fn required_uniques(test: &Test) -> Vec<&[VariableId]> {
    match test {
        Test::Unique(variables, _) => vec![variables],
        Test::And(parts) => parts.iter().flat_map(required_uniques).collect(),
        _ => Vec::new(),
    }
}
