//! Unpacking one zstd frame after another, on one thread.
//!
//! How far the library gets in a damaged frame, and what it then says, depends on how it is called. The
//! reading of a file must not, so three things are fixed here:
//!
//! - The library gets just the bytes that it asks for, however many have been read.
//! - A call either takes bytes or gives text, because one that fails does not say how much text it gave.
//! - Each frame gets a new decoder, because a used one keeps the buffers of earlier frames.

use std::io;

use zstd::{
    bulk::Decompressor,
    stream::raw::{DParameter, Decoder, Operation},
    zstd_safe::{MAGICNUMBER, WriteBuf, find_frame_compressed_size},
};

/// The most text that a zstd block holds.
pub(super) const BLOCK_BYTES: usize = 128 << 10;

/// The window of `zstd --long=31`. Memory is taken only if a file asks for it.
const WINDOW_LOG: u32 = 31;

/// Compressed bytes that are read in order.
pub(super) trait Packed {
    /// The bytes ahead: at least `wanted`, unless they end first.
    fn peek(&mut self, wanted: usize) -> io::Result<&[u8]>;

    /// Moves on by `length` of the bytes ahead.
    fn skip(&mut self, length: usize);
}

/// A decoder that stops at the end of each frame, and gives out all the text before a fault.
pub(super) struct FrameDecoder {
    /// `None` between frames.
    open: Option<OpenFrame>,
    shortcut: Decompressor<'static>,
}

impl FrameDecoder {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self { open: None, shortcut: Decompressor::new()? })
    }

    pub(super) fn is_inside_frame(&self) -> bool {
        self.open.is_some()
    }

    /// Unpacks some text into `text`, which must not be empty, and returns its length. Between frames, it
    /// begins the next one. It returns 0 only at the end of a frame, and may not do so for every frame.
    pub(super) fn read(&mut self, packed: &mut impl Packed, text: &mut [u8]) -> io::Result<usize> {
        let frame = match &mut self.open {
            Some(frame) => frame,
            None => match self.read_whole_frame(packed, text) {
                Some(length) => return Ok(length),
                None => self.open.insert(OpenFrame::new()?),
            },
        };
        let length = frame.read(packed, text)?;
        self.open.take_if(|frame| frame.wanted == 0);
        Ok(length)
    }

    /// Unpacks the next frame in one step, if it is at hand and its text fits. That saves a new decoder, a
    /// window and a copy. It is only a shortcut: if it fails for any reason, no byte has been taken.
    pub(super) fn read_whole_frame(
        &mut self,
        packed: &mut impl Packed,
        text: &mut (impl WriteBuf + ?Sized),
    ) -> Option<usize> {
        let ahead = packed.peek(0).ok()?;
        let frame = &ahead[..find_frame_compressed_size(ahead).ok()?];
        if !is_checked_whole(frame, text.capacity()) {
            return None;
        }
        let (taken, length) = (frame.len(), self.shortcut.decompress_to_buffer(frame, text).ok()?);
        packed.skip(taken);
        Some(length)
    }
}

/// Whether the text that one step gives for `frame` can be trusted. That step accepts a reference to text
/// from before the window, which only a damaged frame has. So the frame needs a checksum, or a window that
/// holds all the text that there is `room` for.
fn is_checked_whole(frame: &[u8], room: usize) -> bool {
    const HAS_CHECKSUM: u8 = 1 << 2;
    const WINDOW_IS_ALL_TEXT: u8 = 1 << 5;
    match frame.strip_prefix(&MAGICNUMBER.to_le_bytes()) {
        Some(&[flags, window, ..]) => {
            let least_window = 1024_u64 << (window >> 3);
            flags & (HAS_CHECKSUM | WINDOW_IS_ALL_TEXT) != 0 || room as u64 <= least_window
        }
        // A skippable frame has no text.
        _ => true,
    }
}

/// A frame that is unpacked a block at a time.
struct OpenFrame {
    decoder: Decoder<'static>,
    /// The bytes that the decoder asks for next, or 0 at the end of the frame.
    wanted: usize,
    may_hold_text: bool,
}

impl OpenFrame {
    fn new() -> io::Result<Self> {
        let mut decoder = Decoder::new()?;
        decoder.set_parameter(DParameter::WindowLogMax(WINDOW_LOG))?;
        Ok(Self { decoder, wanted: 1, may_hold_text: false })
    }

    fn read(&mut self, packed: &mut impl Packed, text: &mut [u8]) -> io::Result<usize> {
        loop {
            let status = if self.may_hold_text {
                let status = self.decoder.run_on_buffers(&[], text)?;
                self.may_hold_text = status.bytes_written == text.len();
                status
            } else {
                let ahead = packed.peek(self.wanted)?;
                if ahead.is_empty() {
                    return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "incomplete frame"));
                }
                // With no room for text, the decoder stops after a block and keeps it.
                let bytes = &ahead[..self.wanted.min(ahead.len())];
                let status = self.decoder.run_on_buffers(bytes, &mut [])?;
                packed.skip(status.bytes_read);
                self.may_hold_text = true;
                status
            };
            // A skippable frame is asked for whole, and may have gigabytes.
            self.wanted = status.remaining.min(2 * BLOCK_BYTES);
            if status.bytes_written > 0 || self.wanted == 0 {
                return Ok(status.bytes_written);
            }
        }
    }
}
