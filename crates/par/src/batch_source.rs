//! How large the next batch is.

use std::time::Duration;

use casemill_io::{Batch, Document};

use crate::{Error, Mill, in_order::WINDOW_BYTES};

/// A worker's time on a batch: long beside the calling thread's tens of microseconds on it, and short
/// enough that its results are small.
const BATCH_TIME: Duration = Duration::from_millis(4);

const LEAST_BATCH: u64 = 16 << 10;
const FIRST_BATCH: u64 = 2 << 20;
const MOST_MAPPED: u64 = 16 << 20;
/// Small enough that a worker finds the text still in cache.
const MOST_STREAMED: u64 = 1 << 20;

/// Less than a pipe holds, so that its writer goes on while a segment is read.
const SEGMENT_BYTES: usize = 256 << 10;

/// The batches of a document. A failure to read waits until the text before it is dealt with.
pub(crate) struct Supply<'a> {
    mill: &'a Mill,
    failure: Option<casemill_io::Error>,
    /// The bytes that take about [`BATCH_TIME`].
    paced: u64,
    /// The bytes that the progress knows of.
    counted: u64,
}

impl<'a> Supply<'a> {
    pub(crate) fn new(mill: &'a Mill) -> Self {
        Self { mill, failure: None, paced: FIRST_BATCH, counted: 0 }
    }

    pub(crate) fn next(&mut self, document: &mut Document) -> Option<Batch> {
        if self.mill.config.cuts_blindly {
            return self.next_segment(document);
        }
        // Batches shrink towards the end of a file, so that the threads finish together. Those of a
        // stream grow from its start, so that a short one is shared out too.
        let (basis, most) = match document.length() {
            Some(length) => (length - document.given_out(), MOST_MAPPED),
            None => (document.given_out(), MOST_STREAMED),
        };
        let threads = self.mill.threads() as u64;
        let most = most.min(self.paced).min(WINDOW_BYTES as u64 / (2 * threads));
        let share = (basis / (4 * threads)).min(most).max(LEAST_BATCH);
        let bytes = self.mill.config.batch_bytes.unwrap_or(share as usize);
        self.unless_failed(|| document.next_batch(bytes))
    }

    /// The next batch of a large case of a stream, in which there is no header to look for.
    pub(crate) fn next_segment(&mut self, document: &mut Document) -> Option<Batch> {
        let bytes = self.mill.config.batch_bytes.unwrap_or(SEGMENT_BYTES);
        self.unless_failed(|| document.next_bytes(bytes))
    }

    fn unless_failed(
        &mut self,
        read: impl FnOnce() -> Result<Option<Batch>, casemill_io::Error>,
    ) -> Option<Batch> {
        if self.failure.is_some() {
            return None;
        }
        read().unwrap_or_else(|error| {
            self.failure = Some(error);
            None
        })
    }

    /// Learns that a worker took `time` for `bytes`.
    pub(crate) fn pace(&mut self, bytes: usize, time: Duration) {
        let fitting = (bytes as f64 * BATCH_TIME.div_duration_f64(time)) as u64;
        self.paced = self.paced.midpoint(fitting.min(MOST_MAPPED));
    }

    /// Moves the progress on, after `cases` were accepted.
    pub(crate) fn count(&mut self, document: &Document, cases: u64) {
        let (bytes, _) = document.accepted();
        self.mill.progress.advance(bytes - std::mem::replace(&mut self.counted, bytes), cases);
    }

    pub(crate) fn failure(&mut self) -> Error {
        self.failure.take().expect("batches run out before the end only if reading fails").into()
    }
}
