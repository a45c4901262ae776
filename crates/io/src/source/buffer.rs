//! The buffers of a stream, which are used again and again. Fresh memory for every batch would have to be
//! mapped and cleared by the system each time.

use std::sync::{Arc, Mutex};

/// A larger buffer is not kept for another use. This is room for a batch of the statement's largest boards.
const MAX_KEPT: usize = 16 << 20;

/// Bytes that return to their stream when they are dropped.
#[derive(Default)]
pub(super) struct Buffer {
    pub(super) bytes: Vec<u8>,
    spares: Arc<Mutex<Vec<Vec<u8>>>>,
}

impl Buffer {
    /// Another buffer of the same stream, which may still hold old bytes.
    pub(super) fn another(&self) -> Self {
        let bytes = self.spares.lock().ok().and_then(|mut spares| spares.pop());
        Self { bytes: bytes.unwrap_or_default(), spares: Arc::clone(&self.spares) }
    }

    /// The bytes, at least `length` of them.
    pub(super) fn grown_to(&mut self, length: usize) -> &mut [u8] {
        self.bytes.resize(length.max(self.bytes.len()), 0);
        &mut self.bytes
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if let (..=MAX_KEPT, Ok(mut spares)) = (self.bytes.len(), self.spares.lock()) {
            spares.push(std::mem::take(&mut self.bytes));
        }
    }
}
