//! Whole frames that a worker unpacks ahead of the reader.

use std::{
    io::{self, BufRead, Cursor, Read},
    mem,
};

use super::frame::{BLOCK_BYTES, FrameDecoder, Packed};
use crate::source::buffer::{Buffer, SharedText, make_room};

/// Some frames and their text. Its decoder and its room for frames are used again for later ones.
pub(super) struct Piece {
    pub(super) frames: Cursor<Vec<u8>>,
    /// The text that is unpacked and not read yet. What was read stands before it in its buffer.
    pub(super) unread: SharedText,
    /// The fault that follows the text.
    failure: Option<io::Error>,
    decoder: FrameDecoder,
}

impl Piece {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self {
            frames: Cursor::default(),
            unread: SharedText::default(),
            failure: None,
            decoder: FrameDecoder::new()?,
        })
    }

    /// Unpacks the frames from their start into `buffer`, but no more than `limit` bytes of text. The rest is
    /// unpacked as it is read.
    pub(super) fn unpack(&mut self, mut buffer: Buffer, limit: usize) {
        self.frames.set_position(0);
        // The decoder fills all the room that it finds, so a buffer is used again only if its capacity is
        // exactly `limit`.
        let mut bytes = mem::take(&mut buffer.bytes);
        if bytes.capacity() != limit {
            bytes = Vec::new();
            make_room(&mut bytes, limit);
        }
        bytes.clear();
        let mut text = Cursor::new(bytes);
        self.failure = self.unpack_up_to(&mut text, limit).err();
        buffer.bytes = text.into_inner();
        let length = buffer.bytes.len();
        self.unread = SharedText::new(buffer, length);
    }

    /// Counts all unpacked text as read, and returns it with the last `bytes_before` that were read. It is
    /// `None` if no text is left, or if some of those bytes are not from this piece.
    ///
    /// A batch keeps all of a shared buffer alive. So one that is less than half full is not shared, and the
    /// memory that batches hold stays in proportion to their text.
    pub(super) fn share(&mut self, bytes_before: usize) -> Option<SharedText> {
        let bytes = &self.unread.buffer.bytes;
        if self.unread.range.is_empty() || bytes.len() < bytes.capacity() / 2 {
            return None;
        }
        let start = self.unread.range.start.checked_sub(bytes_before)?;
        let mut text = self.unread.split_to(self.unread.range.len());
        text.range.start = start;
        Some(text)
    }

    fn is_all_unpacked(&self) -> bool {
        let is_all_taken = self.frames.position() == self.frames.get_ref().len() as u64;
        is_all_taken && !self.decoder.is_inside_frame()
    }

    fn unpack_up_to(&mut self, text: &mut Cursor<Vec<u8>>, limit: usize) -> io::Result<()> {
        while text.get_ref().len() < limit && !self.is_all_unpacked() {
            let start = text.get_ref().len();
            text.set_position(start as u64);
            if self.decoder.is_inside_frame()
                || self.decoder.read_whole_frame(&mut self.frames, text).is_none()
            {
                let text = text.get_mut();
                text.resize(limit.min(start + BLOCK_BYTES), 0);
                let read = self.decoder.read(&mut self.frames, &mut text[start..]);
                text.truncate(start + read.as_ref().unwrap_or(&0));
                read?;
            }
        }
        Ok(())
    }
}

impl Packed for Cursor<Vec<u8>> {
    fn peek(&mut self, _wanted: usize) -> io::Result<&[u8]> {
        self.fill_buf()
    }

    fn skip(&mut self, length: usize) {
        self.consume(length);
    }
}

impl Read for Piece {
    fn read(&mut self, text: &mut [u8]) -> io::Result<usize> {
        let mut length = self.unread.text().read(text)?;
        self.unread.range.start += length;
        if let Some(error) = self.failure.take_if(|_| length == 0) {
            return Err(error);
        }
        while length == 0 && !self.is_all_unpacked() {
            length = self.decoder.read(&mut self.frames, text)?;
        }
        Ok(length)
    }
}
