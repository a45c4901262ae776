//! The buffers of a stream, which are used again and again. Fresh memory for every batch would have to be
//! mapped and cleared by the system each time.

use std::{
    mem,
    ops::Range,
    sync::{Arc, Mutex},
};

use crate::sys;

/// Makes room for at least `capacity` bytes in all. If the room must grow, it at least doubles. Nothing is
/// written to it.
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
pub(super) struct Spares {
    buffers: Arc<Mutex<Vec<Vec<u8>>>>,
    /// A buffer with a longer text is freed instead.
    longest_kept: usize,
}

impl Spares {
    pub(super) fn new(longest_kept: usize) -> Self {
        Self { buffers: Arc::default(), longest_kept }
    }

    /// A spare buffer, which may still hold old bytes, or else a new one.
    pub(super) fn buffer(&self) -> Buffer {
        let bytes = self.buffers.lock().ok().and_then(|mut buffers| buffers.pop());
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
        if self.bytes.len() <= self.spares.longest_kept
            && let Ok(mut buffers) = self.spares.buffers.lock()
        {
            buffers.push(mem::take(&mut self.bytes));
        }
    }
}

/// Some text in a buffer, which other texts may share.
#[derive(Default)]
pub(super) struct SharedText {
    pub(super) buffer: Arc<Buffer>,
    pub(super) range: Range<usize>,
}

impl SharedText {
    /// The first `length` bytes of `buffer`.
    pub(super) fn new(buffer: Buffer, length: usize) -> Self {
        Self { buffer: Arc::new(buffer), range: 0..length }
    }

    pub(super) fn text(&self) -> &[u8] {
        &self.buffer.bytes[self.range.clone()]
    }

    /// Moves its start on by `length` bytes, and returns those.
    pub(super) fn split_to(&mut self, length: usize) -> Self {
        let range = self.range.start..self.range.start + length;
        self.range.start = range.end;
        Self { buffer: Arc::clone(&self.buffer), range }
    }
}
