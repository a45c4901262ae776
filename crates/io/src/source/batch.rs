//! A piece of an input that a thread can take away.

use std::{fmt, ops::Range, sync::Arc};

use super::{
    InputBytes,
    buffer::{Buffer, SharedText},
    release_pages,
};
use crate::text::BOM;

/// A shorter batch does not give its own pages back, because doing so interrupts every other thread.
const LEAST_RELEASED: usize = 1 << 20;

/// Consecutive text of an input, guessed to hold whole cases. Cloning it copies no text.
#[derive(Clone)]
pub struct Batch {
    store: Store,
    range: Range<usize>,
    last: bool,
    /// Whether nothing but blanks stands before it on its first line.
    starts_line: bool,
}

#[derive(Clone)]
enum Store {
    InMemory(Arc<InputBytes>),
    Buffer(Arc<Buffer>),
}

impl Batch {
    pub(super) fn mapped(input: Arc<InputBytes>, range: Range<usize>, starts_line: bool) -> Self {
        Self {
            last: range.end == input.text().len(),
            store: Store::InMemory(input),
            range,
            starts_line,
        }
    }

    pub(super) fn streamed(text: SharedText, last: bool, starts_line: bool) -> Self {
        Self { range: text.range, store: Store::Buffer(text.buffer), last, starts_line }
    }

    /// The text.
    #[inline]
    pub fn text(&self) -> &[u8] {
        match &self.store {
            Store::InMemory(input) => &input.text()[self.range.clone()],
            Store::Buffer(buffer) => &buffer.bytes[self.range.clone()],
        }
    }

    /// Whether the input ends with it.
    pub fn is_last(&self) -> bool {
        self.last
    }

    /// Continues it with `next`, the batch that follows it in the input.
    #[doc(hidden)]
    pub fn append(&mut self, next: &Self) {
        // In a map the two are neighbours already. A stream's buffer is first made our own, if need be.
        if let Store::Buffer(buffer) = &mut self.store {
            if Arc::get_mut(buffer).is_none() {
                let mut own = buffer.spares.buffer();
                buffer.bytes[self.range.clone()].clone_into(&mut own.bytes);
                *buffer = Arc::new(own);
                self.range = 0..self.range.len();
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
        let range = self.range.start + length..self.range.end;
        Self { range, starts_line: self.starts_line_at(length), ..self.clone() }
    }

    /// Whether nothing but blanks stands before the offset `at` on its line, which may have begun in an
    /// earlier batch.
    pub(crate) fn starts_line_at(&self, at: usize) -> bool {
        let before = &self.text()[..at];
        let before = before.strip_prefix(BOM).unwrap_or(before);
        match before.iter().rfind(|byte| !matches!(byte, b' ' | b'\t')) {
            Some(byte) => matches!(byte, b'\n' | b'\r'),
            None => self.starts_line,
        }
    }

    pub(crate) fn is_streamed(&self) -> bool {
        matches!(self.store, Store::Buffer(_))
    }

    /// All text of the input before it, unless it is streamed.
    pub(crate) fn text_before(&self) -> Option<&[u8]> {
        match &self.store {
            Store::InMemory(input) => Some(&input.text()[..self.range.start]),
            Store::Buffer(_) => None,
        }
    }

    /// Notes that no text before it will be read again.
    pub(crate) fn mark_earlier_text_finished(&self) {
        if let Store::InMemory(input) = &self.store {
            input.finish_before(self.range.start);
        }
    }

    /// Gives pages of a map back, on the thread that has read the batch. These are its own if they are many,
    /// and those of all finished text, which takes care of short batches and of pages that were read again.
    pub(crate) fn release_pages(&self) {
        if let Store::InMemory(input) = &self.store {
            if self.range.len() >= LEAST_RELEASED {
                release_pages(self.text());
            }
            input.release_finished();
        }
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("range", &self.range).field("last", &self.last).finish()
    }
}
