//! A piece of an input that a thread can take away.

use std::{fmt, ops::Range, sync::Arc};

use super::{Whole, buffer::Buffer, release};

/// Giving pages back interrupts every other thread.
const LEAST_RELEASED: usize = 1 << 20;

/// Consecutive text of an input, guessed to hold whole cases. Cloning it copies no text.
#[derive(Clone)]
pub struct Batch {
    store: Store,
    range: Range<usize>,
    last: bool,
}

#[derive(Clone)]
enum Store {
    Whole(Arc<Whole>),
    Buffer(Arc<Buffer>),
}

impl Batch {
    pub(super) fn mapped(whole: Arc<Whole>, range: Range<usize>) -> Self {
        Self { last: range.end == whole.text().len(), store: Store::Whole(whole), range }
    }

    pub(super) fn streamed(buffer: Buffer, length: usize, last: bool) -> Self {
        Self { range: 0..length, store: Store::Buffer(Arc::new(buffer)), last }
    }

    /// The text.
    #[inline]
    pub fn text(&self) -> &[u8] {
        match &self.store {
            Store::Whole(whole) => &whole.text()[self.range.clone()],
            Store::Buffer(buffer) => &buffer.bytes[self.range.clone()],
        }
    }

    /// Whether the input ends with it.
    pub fn is_last(&self) -> bool {
        self.last
    }

    /// Continues it with `next`, the batch that follows it in the input.
    pub fn append(&mut self, next: &Self) {
        if let Store::Buffer(buffer) = &mut self.store {
            if Arc::get_mut(buffer).is_none() {
                let mut own = buffer.another();
                buffer.bytes[self.range.clone()].clone_into(&mut own.bytes);
                (self.range, *buffer) = (0..self.range.len(), Arc::new(own));
            }
            let bytes = &mut Arc::get_mut(buffer).expect("it is not shared").bytes;
            bytes.truncate(self.range.end);
            bytes.extend_from_slice(next.text());
        }
        self.range.end += next.range.len();
        self.last = next.last;
    }

    /// What follows the first `length` bytes.
    pub(crate) fn after(&self, length: usize) -> Self {
        Self { range: self.range.start + length..self.range.end, ..self.clone() }
    }

    pub(crate) fn is_streamed(&self) -> bool {
        matches!(self.store, Store::Buffer(_))
    }

    /// The whole input and the batch's offset in it, unless it is streamed.
    pub(crate) fn in_whole(&self) -> Option<(&Whole, usize)> {
        match &self.store {
            Store::Whole(whole) => Some((whole, self.range.start)),
            Store::Buffer(_) => None,
        }
    }

    /// The upkeep of a map, done by the thread that has read the batch. Its own pages go at once if they
    /// are many, and those that were touched again go when the accepted text has passed them.
    pub(crate) fn release(&self) {
        if let Store::Whole(whole) = &self.store {
            if self.range.len() >= LEAST_RELEASED {
                release(self.text());
            }
            whole.release_finished();
        }
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("range", &self.range).field("last", &self.last).finish()
    }
}
