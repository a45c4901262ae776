//! The values of one variable.
//!
//! To the language, a variable maps any lists of integers to values. Nearly always those are `a[0]`, `a[1]`
//! and so on, or the same from 1, and they are then kept in a vector. Only other indices go into a map.
//!
//! Each element with an index also has a *slot*: its number in the order in which they first got a value.
//! Slots do not change, which lets `UNIQUE` go on from where it last stopped.

use std::{
    collections::{HashMap, hash_map::Entry},
    mem,
    sync::Arc,
};

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use smallvec::{SmallVec, smallvec};

use crate::{syntax::Variable, text::Place, value::Value};

/// The indices of an element, which are integers.
pub(crate) type Index = SmallVec<[Value; 2]>;

#[derive(Default)]
pub(crate) struct Array {
    /// The element without an index.
    plain: Option<Value>,
    /// The elements from `first_position` on, without a gap. It grows only while `others` is empty, so no
    /// index is in both, and its slots come first.
    run: Vec<Value>,
    first_position: i64,
    others: IndexMap<Index, Value, RandomState>,
    /// Raised whenever an element with an index changes or goes.
    version: u64,

    is_used: bool,
    /// Where each element was read, if messages need that.
    places: Option<Box<Places>>,
    /// How many elements have each value, if it is searched.
    counts: Option<HashMap<Value, usize, RandomState>>,
}

#[derive(Default)]
struct Places {
    plain: (u64, u64),
    by_slot: Vec<(u64, u64)>,
}

impl Array {
    pub(super) fn new(variable: &Variable) -> Self {
        Self {
            is_used: variable.is_used,
            places: variable.keeps_places.then(Box::default),
            counts: variable.is_searched.then(HashMap::default),
            ..Self::default()
        }
    }

    #[inline]
    pub(crate) fn is_used(&self) -> bool {
        self.is_used
    }

    #[inline]
    pub(super) fn plain(&self) -> Option<&Value> {
        self.plain.as_ref()
    }

    /// The element with the one index `position`.
    #[inline(always)]
    pub(super) fn at_position(&self, position: i64) -> Option<&Value> {
        self.run.get(self.slot_in_run(position)).or_else(|| self.outside_run(position))
    }

    #[inline(never)]
    fn outside_run(&self, position: i64) -> Option<&Value> {
        self.others.get::<Index>(&smallvec![Value::Small(position)])
    }

    pub(crate) fn at(&self, index: &Index) -> Option<&Value> {
        match index[..] {
            [] => self.plain(),
            [Value::Small(position)] => self.at_position(position),
            _ => self.others.get(index),
        }
    }

    /// The slot that `position` has if the run reaches it. For one before the run, that is past any run.
    #[inline]
    fn slot_in_run(&self, position: i64) -> usize {
        position.checked_sub(self.first_position).map_or(usize::MAX, |slot| slot as usize)
    }

    /// Whether some element equals `value`. The variable must be [searched](Variable::is_searched).
    pub(crate) fn contains(&self, value: &Value) -> bool {
        self.plain() == Some(value)
            || self.counts.as_ref().is_some_and(|counts| counts.contains_key(value))
    }

    #[inline(always)]
    pub(super) fn set_plain(&mut self, value: Value, place: &Place) {
        self.plain = Some(value);
        if let Some(places) = &mut self.places {
            places.plain = place.line_and_column();
        }
    }

    /// The buffer of its plain value, if that is a string that nothing else holds and whose place is not kept.
    pub(super) fn plain_string_to_reuse(&mut self) -> Option<&mut Vec<u8>> {
        match &mut self.plain {
            Some(Value::String(bytes)) if self.places.is_none() => Arc::get_mut(bytes),
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn set_at_position(&mut self, position: i64, value: Value, place: &Place) {
        if self.slot_in_run(position) != self.run.len()
            || !self.others.is_empty()
            || self.counts.is_some()
        {
            return self.set_elsewhere(position, value, place);
        }
        self.run.push(value);
        if let Some(places) = &mut self.places {
            places.by_slot.push(place.line_and_column());
        }
    }

    #[inline(never)]
    fn set_elsewhere(&mut self, position: i64, value: Value, place: &Place) {
        self.set(smallvec![Value::Small(position)], value, place);
    }

    /// Sets the element with this `index`, which must not be empty.
    pub(super) fn set(&mut self, index: Index, value: Value, place: &Place) {
        if let Some(counts) = &mut self.counts {
            *counts.entry(value.clone()).or_default() += 1;
        }
        let (slot, old) = self.insert(index, value);
        if let Some(places) = &mut self.places {
            places.by_slot.resize(self.run.len() + self.others.len(), (0, 0));
            places.by_slot[slot] = place.line_and_column();
        }
        let Some(old) = old else { return };
        self.version += 1;
        self.uncount(old);
    }

    fn uncount(&mut self, value: Value) {
        if let Some(counts) = &mut self.counts
            && let Entry::Occupied(mut count) = counts.entry(value)
        {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }

    /// Takes back its last assignment, which was to the element at `index` and replaced `old`.
    pub(super) fn restore(&mut self, index: Index, old: Option<Value>) {
        match old {
            old if index.is_empty() => self.plain = old,
            Some(old) => self.set(index, old, &Place::default()),
            None => {
                let last = self.others.pop().map(|(_, value)| value).or_else(|| self.run.pop());
                self.uncount(last.expect("the element was added last"));
                let slots = self.slots();
                self.places.iter_mut().for_each(|places| places.by_slot.truncate(slots));
            }
        }
    }

    /// Gives it a later version than the array whose place it takes.
    pub(super) fn succeed(&mut self, other: &Self) {
        self.version = other.version + 1;
    }

    /// Returns the element's slot and its old value.
    fn insert(&mut self, index: Index, value: Value) -> (usize, Option<Value>) {
        if let [Value::Small(position)] = index[..] {
            if self.slots() == 0 {
                self.first_position = position;
            }
            let slot = self.slot_in_run(position);
            if let Some(element) = self.run.get_mut(slot) {
                return (slot, Some(mem::replace(element, value)));
            } else if slot == self.run.len() && self.others.is_empty() {
                self.run.push(value);
                return (slot, None);
            }
        }
        let (number, old) = self.others.insert_full(index, value);
        (self.run.len() + number, old)
    }

    /// Removes all its elements.
    pub(crate) fn clear(&mut self) {
        self.plain = None;
        self.run.clear();
        self.version += 1;
        // Clearing a map takes time for all its room, so after one large case it would slow every small one.
        self.others = IndexMap::default();
        self.counts.iter_mut().for_each(|counts| *counts = HashMap::default());
        self.places.iter_mut().for_each(|places| places.by_slot.clear());
    }

    pub(super) fn version(&self) -> u64 {
        self.version
    }

    /// The number of its elements that have an index.
    #[inline]
    pub(super) fn slots(&self) -> usize {
        self.run.len() + self.others.len()
    }

    /// The index of the element in `slot`, where `None` is the plain one.
    pub(super) fn index_of(&self, slot: Option<usize>) -> Index {
        match slot {
            None => Index::new(),
            Some(slot) if slot < self.run.len() => {
                smallvec![Value::Small(self.first_position + slot as i64)]
            }
            Some(slot) => {
                self.others.get_index(slot - self.run.len()).expect("a slot is full").0.clone()
            }
        }
    }

    /// Its element with the index that `slot` has in `other`.
    #[inline(always)]
    pub(super) fn beside(&self, other: &Self, slot: Option<usize>) -> Option<&Value> {
        match slot {
            Some(slot) if slot < other.run.len() => {
                self.at_position(other.first_position + slot as i64)
            }
            _ => self.beside_elsewhere(other, slot),
        }
    }

    #[inline(never)]
    fn beside_elsewhere(&self, other: &Self, slot: Option<usize>) -> Option<&Value> {
        self.at(&other.index_of(slot))
    }

    /// The line and column where the element in `slot` was read. The variable must [keep](Variable::keeps_places) them.
    pub(super) fn place_of(&self, slot: Option<usize>) -> (u64, u64) {
        let places = self.places.as_ref().expect("the variable keeps places");
        slot.map_or(places.plain, |slot| places.by_slot[slot])
    }
}

/// Such as `a[3, 4]`.
pub(crate) fn element_name(variable: &str, index: &[Value]) -> String {
    let parts: Vec<_> = index.iter().map(Value::to_string).collect();
    if parts.is_empty() { variable.into() } else { format!("{variable}[{}]", parts.join(", ")) }
}
