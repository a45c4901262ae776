//! Reading a zstd file, on all cores if it has many frames.
//!
//! A zstd file is a series of frames that do not depend on each other. `zstd` writes one, while `pzstd` and
//! casemill write one for every few megabytes. The calling thread cuts whole frames off the file
//! (`packed.rs`), workers unpack them (`piece.rs`), and their text is read in order.
//!
//! Any frame that cannot be cut off is *streamed* instead: the calling thread unpacks it as it arrives. So
//! is the first frame with text, since it may well be the only one. Either way, one decoder (`frame.rs`)
//! decides where a damaged file ends and why, so neither the text nor an error depends on the workers.
//!
//! The length that a frame claims for its text is never trusted. A worker stops at a limit that follows the
//! text of earlier frames, and leaves any more to the calling thread.

mod frame;
mod packed;
mod piece;
#[cfg(test)]
mod tests;

use std::{
    io::{self, Read},
    mem,
};

use self::{
    frame::{FrameDecoder, Packed},
    packed::PackedBytes,
    piece::Piece,
};
use super::{
    buffer::{SharedText, Spares},
    decode::Reader,
};
use crate::workers::{JobQueue, LentWorkers};

/// The bounds on the text that a worker may unpack of one piece.
const LEAST_TEXT_LIMIT: usize = 1 << 20;
const MOST_TEXT_LIMIT: usize = 48 << 20;

/// No further piece is started once those in flight may hold this many bytes, packed and unpacked.
const BYTES_AHEAD: usize = 128 << 20;

/// The text of all frames of a zstd file.
pub(super) struct ZstdFrames<'r> {
    packed: PackedBytes<'r>,
    current: Current,
    /// The text that `current` has given.
    current_length: usize,
    /// The most text that a piece or a streamed frame has given.
    longest_text: usize,
    /// The pieces in flight, each with the bytes that it may hold.
    pieces: JobQueue<(Piece, usize)>,
    /// The sum of those bytes.
    bytes_ahead: usize,
    spare: Option<Piece>,
    /// The buffers for the text of pieces. Batches may use one for longer than its piece does.
    spare_buffers: Spares,
}

/// Where the next text comes from.
enum Current {
    Streamed(FrameDecoder),
    Unpacked(Piece),
}

impl<'r> ZstdFrames<'r> {
    pub(super) fn new(file: Reader<'r>, workers: &LentWorkers) -> io::Result<Self> {
        Ok(Self {
            packed: PackedBytes::new(file),
            current: Current::Streamed(FrameDecoder::new()?),
            current_length: 0,
            longest_text: 0,
            pieces: JobQueue::new(workers.clone()),
            bytes_ahead: 0,
            spare: None,
            spare_buffers: Spares::new(MOST_TEXT_LIMIT),
        })
    }

    /// Reads on without a copy, if [`Piece::share`] allows it for the text ahead. The result is the last
    /// `bytes_before` that were read, followed by at least one new byte.
    pub(super) fn share(&mut self, bytes_before: usize) -> Option<SharedText> {
        let Current::Unpacked(piece) = &mut self.current else { return None };
        let text = piece.share(bytes_before)?;
        self.current_length += text.range.len() - bytes_before;
        Some(text)
    }

    fn read_current(&mut self, text: &mut [u8]) -> io::Result<usize> {
        match &mut self.current {
            Current::Streamed(decoder) => decoder.read(&mut self.packed, text),
            Current::Unpacked(piece) => piece.read(text),
        }
    }

    /// Goes on to the next piece or streamed frame, and says whether there is one.
    fn advance(&mut self) -> io::Result<bool> {
        if self.pieces.len() == 0 && self.packed.peek(1)?.is_empty() {
            return Ok(false);
        }
        self.longest_text = self.longest_text.max(mem::take(&mut self.current_length));
        if let Current::Unpacked(piece) = &mut self.current {
            // Its buffer can then serve one of the next pieces, as soon as no batch has it either.
            piece.unread = SharedText::default();
        }
        if self.longest_text > 0 && self.pieces.workers().count() > 0 {
            self.start_pieces()?;
        }
        let next = match self.pieces.next_result() {
            Some((piece, bytes)) => {
                self.bytes_ahead -= bytes;
                Current::Unpacked(piece)
            }
            None if matches!(self.current, Current::Streamed(_)) => return Ok(true),
            None => Current::Streamed(FrameDecoder::new()?),
        };
        if let Current::Unpacked(piece) = mem::replace(&mut self.current, next) {
            self.spare = Some(piece);
        }
        Ok(true)
    }

    fn start_pieces(&mut self) -> io::Result<()> {
        let limit = self.longest_text.saturating_add(self.longest_text / 4);
        let limit = limit.clamp(LEAST_TEXT_LIMIT, MOST_TEXT_LIMIT);
        while !self.pieces.is_full() && self.bytes_ahead < BYTES_AHEAD {
            let mut piece = self.spare.take().map_or_else(Piece::new, Ok)?;
            if !self.packed.cut_frames(piece.frames.get_mut()) {
                self.spare = Some(piece);
                break;
            }
            let bytes = piece.frames.get_ref().capacity() + limit;
            self.bytes_ahead += bytes;
            let buffers = self.spare_buffers.clone();
            self.pieces.start(move || {
                piece.unpack(buffers.buffer(), limit);
                (piece, bytes)
            });
        }
        Ok(())
    }
}

impl Read for ZstdFrames<'_> {
    fn read(&mut self, text: &mut [u8]) -> io::Result<usize> {
        if text.is_empty() {
            return Ok(0);
        }
        let mut length = match &self.current {
            Current::Streamed(decoder) if !decoder.is_inside_frame() => 0,
            _ => self.read_current(text)?,
        };
        while length == 0 && self.advance()? {
            length = self.read_current(text)?;
        }
        self.current_length = self.current_length.saturating_add(length);
        Ok(length)
    }
}
