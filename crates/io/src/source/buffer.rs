//! The buffers of a stream, which are used again and again. Fresh memory for every batch would have to be
//! mapped and cleared by the system each time.

use std::{
    mem,
    ops::Range,
    sync::{Arc, Mutex},
};

use crate::sys;

/// A larger buffer is not kept for another use. This is room for a batch of the statement's largest boards.
const MAX_KEPT: usize = 16 << 20;

/// Makes room for `capacity` bytes in all, most of which will soon be written.
///
/// The first write to each ordinary page is a fault, which takes longer than filling the page. So the room is in
/// huge pages, if it is long enough for any.
pub(super) fn make_room(bytes: &mut Vec<u8>, capacity: usize) {
    if capacity > bytes.capacity() {
        bytes.reserve(capacity - bytes.len());
        sys::prefer_huge_pages(bytes.spare_capacity_mut());
    }
}

/// The buffers that are not in use.
#[derive(Clone, Default)]
pub(super) struct Spares(Arc<Mutex<Vec<Vec<u8>>>>);

impl Spares {
    /// A buffer, which may still hold old bytes.
    pub(super) fn take(&self) -> Buffer {
        let bytes = self.0.lock().ok().and_then(|mut spares| spares.pop());
        Buffer { bytes: bytes.unwrap_or_default(), spares: self.clone() }
    }
}

/// Bytes that return to their spares when they are dropped.
#[derive(Default)]
pub(super) struct Buffer {
    pub(super) bytes: Vec<u8>,
    pub(super) spares: Spares,
}

impl Buffer {
    /// The bytes, at least `length` of them.
    pub(super) fn grown_to(&mut self, length: usize) -> &mut [u8] {
        self.bytes.resize(length.max(self.bytes.len()), 0);
        &mut self.bytes
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if let (..=MAX_KEPT, Ok(mut spares)) = (self.bytes.len(), self.spares.0.lock()) {
            spares.push(mem::take(&mut self.bytes));
        }
    }
}

/// Some text in a buffer. Cloning it copies no text.
#[derive(Clone, Default)]
pub(super) struct SharedText {
    pub(super) buffer: Arc<Buffer>,
    pub(super) range: Range<usize>,
}

impl SharedText {
    pub(super) fn text(&self) -> &[u8] {
        &self.buffer.bytes[self.range.clone()]
    }

    /// Takes off its first `length` bytes.
    pub(super) fn take(&mut self, length: usize) -> Self {
        let range = self.range.start..self.range.start + length;
        self.range.start = range.end;
        Self { buffer: Arc::clone(&self.buffer), range }
    }
}
