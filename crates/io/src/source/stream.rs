//! Input that cannot be mapped: pipes, compressed files and UTF-16.
//!
//! Text is read into a buffer until the caller has seen enough to choose a cut. The batch then shares that buffer,
//! and only the few bytes after the cut are copied into the next one. Text that a worker has unpacked is seldom
//! copied: the batches that lie within it share the worker's buffer, if that is at least half full.

use std::{
    io::{self, Read},
    sync::Arc,
};

use super::{
    Batch, Packing,
    buffer::{SharedText, Spares, make_room},
    decode::{Decoded, Text, decode},
};
use crate::workers::LentWorkers;

/// The most bytes that one call reads. A pipe is locked while it is read, so its writer would have to wait
/// for a longer one.
const READ_STEP: usize = 256 << 10;

/// A longer buffer is not kept for another use. This is room for a batch of the statement's largest boards.
const LONGEST_KEPT: usize = 16 << 20;

enum State {
    Open,
    Ended,
    /// Reading has failed, with this error unless it was reported already. The text before the failure is
    /// still given out, so that the cases in it are answered.
    Failed(Option<io::Error>),
}

pub(super) struct Stream<'r> {
    reader: Text<'r>,
    /// The text that is read and not taken.
    ahead: SharedText,
    spares: Spares,
    state: State,
    pub(super) packing: Packing,
    pub(super) workers: LentWorkers,
}

impl<'r> Stream<'r> {
    pub(super) fn new(reader: impl Read + 'r) -> io::Result<Self> {
        let workers = LentWorkers::default();
        let Decoded { text, packing } = decode(reader, &workers)?;
        let (reader, state) = match text {
            Ok(reader) => (reader, State::Open),
            Err(error) => (Text::Other(Box::new(io::empty())), State::Failed(Some(error))),
        };
        let spares = Spares::new(LONGEST_KEPT);
        let ahead = SharedText::new(spares.buffer(), 0);
        Ok(Self { reader, ahead, spares, state, packing, workers })
    }

    pub(super) fn peek(&mut self, wanted: usize) -> (&[u8], bool) {
        while self.ahead.range.len() < wanted && matches!(self.state, State::Open) {
            match self.reader.share(self.ahead.range.len()) {
                Some(longer) => self.ahead = longer,
                None => self.read_more(wanted),
            }
        }
        (self.ahead.text(), matches!(self.state, State::Ended))
    }

    /// Reads once, towards `wanted` bytes ahead.
    fn read_more(&mut self, wanted: usize) {
        let filled = self.ahead.range.len();
        // Once some of a buffer has been given out, the rest moves to another.
        if self.ahead.range.start > 0 || Arc::get_mut(&mut self.ahead.buffer).is_none() {
            let mut buffer = self.spares.buffer();
            make_room(&mut buffer.bytes, wanted);
            buffer.grown_to(filled)[..filled].copy_from_slice(self.ahead.text());
            self.ahead = SharedText::new(buffer, filled);
        }
        let buffer = Arc::get_mut(&mut self.ahead.buffer).expect("it is not shared");
        make_room(&mut buffer.bytes, wanted);
        // The buffer is written a step at a time, since `wanted` may rest on a header's false promise.
        let end = wanted.min(filled + READ_STEP);
        match self.reader.read(&mut buffer.grown_to(end)[filled..end]) {
            Ok(0) => self.state = State::Ended,
            Ok(read) => self.ahead.range.end += read,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => self.state = State::Failed(Some(error)),
        }
    }

    pub(super) fn take(&mut self, length: usize, starts_line: bool) -> Batch {
        let text = self.ahead.split_to(length);
        let last = self.ahead.range.is_empty() && matches!(self.state, State::Ended);
        Batch::streamed(text, last, starts_line)
    }

    pub(super) fn check(&mut self) -> io::Result<()> {
        match &mut self.state {
            State::Failed(error) => {
                Err(error.take().unwrap_or_else(|| io::Error::other("it broke off")))
            }
            _ => Ok(()),
        }
    }
}
