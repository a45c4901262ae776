//! Changing variables so that the change can be taken back.

use std::mem;

use super::{Array, Evaluated, Index, State};
use crate::{
    syntax::{Reference, VariableId},
    text::Place,
    value::Value,
};

/// What was there before a change.
enum Entry {
    Element(VariableId, Index, Option<Value>),
    Array(VariableId, Box<Array>),
}

#[derive(Default)]
pub(crate) struct Journal {
    entries: Vec<Entry>,
    /// The number of earlier changes, which can no longer be taken back.
    forgotten: usize,
}

impl Journal {
    /// The number of changes so far.
    pub(crate) fn len(&self) -> usize {
        self.forgotten + self.entries.len()
    }

    pub(crate) fn clear(&mut self) {
        self.forgotten = self.len();
        self.entries.clear();
    }

    pub(crate) fn assign(
        &mut self,
        state: &mut State,
        target: &Reference,
        value: Value,
    ) -> Evaluated<()> {
        if state.arrays[target.variable].is_used() {
            let index = state.index(target)?;
            let old = state.arrays[target.variable].at(&index).cloned();
            self.entries.push(Entry::Element(target.variable, index, old));
        }
        state.assign(target, value, &Place::default())
    }

    pub(crate) fn unset(&mut self, state: &mut State, variable: VariableId) {
        let old = replace(state, variable, Array::new(&state.tree.variables[variable]));
        self.entries.push(Entry::Array(variable, old.into()));
    }

    /// Takes changes back until there are only `length`.
    pub(crate) fn undo(&mut self, state: &mut State, length: usize) {
        for entry in self.entries.drain(length.saturating_sub(self.forgotten)..).rev() {
            match entry {
                Entry::Element(variable, index, old) => state.arrays[variable].restore(index, old),
                Entry::Array(variable, old) => _ = replace(state, variable, *old),
            }
        }
    }
}

fn replace(state: &mut State, variable: VariableId, mut array: Array) -> Array {
    array.succeed(&state.arrays[variable]);
    mem::replace(&mut state.arrays[variable], array)
}
