//! Whole frames that a worker unpacks ahead of the reader.

use std::io::{self, BufRead, Cursor, Read};

use super::frame::{BLOCK_BYTES, FrameDecoder, Packed};

/// Some frames and their text. Its memory is used again for later frames.
pub(super) struct Piece {
    pub(super) frames: Cursor<Vec<u8>>,
    text: Cursor<Vec<u8>>,
    /// The fault that follows the text.
    failure: Option<io::Error>,
    decoder: FrameDecoder,
}

impl Piece {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self {
            frames: Cursor::default(),
            text: Cursor::default(),
            failure: None,
            decoder: FrameDecoder::new()?,
        })
    }

    /// Unpacks the frames from their start, but no more than `limit` bytes of text. The rest is unpacked as
    /// it is read. `limit` must be no less than in any earlier call.
    pub(super) fn unpack(&mut self, limit: usize) {
        self.frames.set_position(0);
        self.text.get_mut().clear();
        self.text.get_mut().reserve_exact(limit);
        self.failure = self.unpack_up_to(limit).err();
        self.text.set_position(0);
    }

    fn is_all_unpacked(&self) -> bool {
        let is_all_taken = self.frames.position() == self.frames.get_ref().len() as u64;
        is_all_taken && !self.decoder.is_inside_frame()
    }

    fn unpack_up_to(&mut self, limit: usize) -> io::Result<()> {
        while self.text.get_ref().len() < limit && !self.is_all_unpacked() {
            let start = self.text.get_ref().len();
            self.text.set_position(start as u64);
            if self.decoder.is_inside_frame()
                || self.decoder.read_whole_frame(&mut self.frames, &mut self.text).is_none()
            {
                let text = self.text.get_mut();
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
        let mut length = self.text.read(text)?;
        if let Some(error) = self.failure.take_if(|_| length == 0) {
            return Err(error);
        }
        while length == 0 && !self.is_all_unpacked() {
            length = self.decoder.read(&mut self.frames, text)?;
        }
        Ok(length)
    }
}
