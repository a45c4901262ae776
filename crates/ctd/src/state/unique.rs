//! `UNIQUE`: whether the tuples that some arrays have at each index all differ.
//!
//! The tuples are not copied. A hash table holds only their slots in the first array. It is kept from one
//! test to the next, so `ASSERT(UNIQUE(a))` after each new element takes constant time, as long as no old
//! element has changed.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::RandomState;
use hashbrown::{HashTable, hash_table::Entry};
use smallvec::SmallVec;

use super::{Array, Evaluated, State, element_name};
use crate::syntax::{Span, VariableId};

/// A table is given up, and not cleared, if it has this many times the room that is needed.
const MAX_SPARE_ROOM: usize = 8;

/// What one `UNIQUE` of the description has seen so far.
#[derive(Default)]
pub(crate) struct UniqueTuples {
    table: HashTable<usize>,
    hasher: RandomState,
    /// The sum of the arrays' versions when the table was begun. Versions only rise, so the same sum means
    /// that none has.
    version: u64,
    /// The array whose slots the table holds.
    first_variable: VariableId,
}

pub(crate) enum Uniqueness {
    Unique,
    /// The slots of two equal tuples, where `None` is the elements without an index.
    Repeated(Option<usize>, Option<usize>),
    /// The arrays do not have the same indices, in these words.
    Uneven(String),
}

impl UniqueTuples {
    /// Starts anew if an element that it has seen was taken back, which raises no version.
    pub(crate) fn forget_removed(&mut self, state: &State) {
        if self.table.len() > state.arrays[self.first_variable].slots() {
            self.table.clear();
        }
    }

    /// Tests `variables`, for the command at `span`.
    pub(crate) fn test(
        &mut self,
        state: &State,
        variables: &[VariableId],
        span: &Span,
    ) -> Evaluated<Uniqueness> {
        let arrays: SmallVec<[&Array; 4]> = variables.iter().map(|&it| &state.arrays[it]).collect();
        let first = arrays[0];
        self.first_variable = variables[0];
        let size = |array: &Array| (array.slots(), array.plain().is_some());
        if let Some(odd) = arrays.iter().position(|array| size(array) != size(first)) {
            return Ok(uneven(state, [variables[0], variables[odd]]));
        }
        let version = arrays.iter().map(|array| array.version()).sum();
        if version != self.version {
            self.version = version;
            self.table.clear();
            if self.table.capacity() > MAX_SPARE_ROOM * first.slots() {
                self.table = HashTable::new();
            }
        }
        let new_slots = self.table.len()..first.slots();
        state.work.add(new_slots.len() as u64, span)?;

        let hash = |slot| hash_of_tuple(&self.hasher, &arrays, slot);
        let are_equal =
            |a, b| arrays.iter().all(|array| array.beside(first, a) == array.beside(first, b));
        let hash_again = |&slot: &usize| hash(Some(slot)).expect("it was hashed before");
        self.table.reserve(new_slots.len(), hash_again);
        let mut repeat = None;
        for slot in new_slots {
            let Some(hash) = hash_of_tuple(&self.hasher, &arrays, Some(slot)) else {
                let odd = arrays.iter().position(|array| array.beside(first, Some(slot)).is_none());
                return Ok(uneven(state, [variables[0], variables[odd.unwrap_or(0)]]));
            };
            // After a repeat the table stays as it is, so that the next test meets that repeat first. The other
            // slots are gone through only to see that they are there.
            if repeat.is_none() {
                match self.table.entry(
                    hash,
                    |&other| are_equal(Some(other), Some(slot)),
                    hash_again,
                ) {
                    Entry::Occupied(other) => {
                        repeat = Some(Uniqueness::Repeated(Some(*other.get()), Some(slot)))
                    }
                    Entry::Vacant(place) => _ = place.insert(slot),
                }
            }
        }
        let like_plain = || self.table.find(hash(None)?, |&other| are_equal(Some(other), None));
        let repeat =
            repeat.or_else(|| like_plain().map(|&slot| Uniqueness::Repeated(Some(slot), None)));
        Ok(repeat.unwrap_or(Uniqueness::Unique))
    }
}

/// The hash of the tuple in `slot` of the first of `arrays`. It is `None` if another lacks that element.
#[inline(always)]
fn hash_of_tuple(hasher: &RandomState, arrays: &[&Array], slot: Option<usize>) -> Option<u64> {
    let mut hasher = hasher.build_hasher();
    for array in arrays {
        array.beside(arrays[0], slot)?.hash(&mut hasher);
    }
    Some(hasher.finish())
}

fn uneven(state: &State, [a, b]: [VariableId; 2]) -> Uniqueness {
    Uniqueness::Uneven(format!(
        "{} and {} do not have the same indices",
        state.name(a),
        state.name(b)
    ))
}

impl State<'_> {
    /// The tuple of `variables` in `slot`: its name such as `(u[3], v[3])`, its value, and its line and column.
    pub(crate) fn describe_tuple(
        &self,
        variables: &[VariableId],
        slot: Option<usize>,
    ) -> (String, String, (u64, u64)) {
        let first = &self.arrays[variables[0]];
        let joined = |part: &dyn Fn(VariableId) -> String| match variables {
            &[only] => part(only),
            _ => {
                format!("({})", variables.iter().map(|&it| part(it)).collect::<Vec<_>>().join(", "))
            }
        };
        let value = |it: VariableId| self.arrays[it].beside(first, slot).map(ToString::to_string);
        (
            joined(&|it| element_name(self.name(it), &first.index_of(slot))),
            joined(&|it| value(it).unwrap_or_default()),
            first.place_of(slot),
        )
    }
}
