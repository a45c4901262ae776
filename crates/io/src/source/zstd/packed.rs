//! The compressed bytes of a zstd file, and cutting whole frames off them.
//!
//! A frame does not say how long it is, but each of its blocks does. So its end is found without unpacking
//! anything, once all of it has been read.

use std::{
    io::{self, Read},
    mem,
};

use zstd::zstd_safe::find_frame_compressed_size;

use super::frame::Packed;
use crate::source::{buffer::make_room, decode::Reader};

/// The most bytes that one call reads.
const READ_STEP: usize = 128 << 10;

/// Short frames are cut off together until they have this many bytes, so that a job is worth its cost.
const LEAST_CUT: usize = 32 << 10;

/// The search for the end of a frame is given up after this many bytes.
const LONGEST_FRAME: usize = 32 << 20;

pub(super) struct PackedBytes<'r> {
    /// `None` once it has ended or failed.
    file: Option<Reader<'r>>,
    /// Why it failed. That is reported only after the bytes before it are used.
    failure: Option<io::Error>,
    buffer: Vec<u8>,
    /// `buffer[start..end]` is read and not yet used.
    start: usize,
    end: usize,
}

impl<'r> PackedBytes<'r> {
    pub(super) fn new(file: Reader<'r>) -> Self {
        Self { file: Some(file), failure: None, buffer: Vec::new(), start: 0, end: 0 }
    }

    /// Moves the next whole frames into `frames`, and says whether there were any. There are none if the
    /// next frame is very long, damaged or cut short.
    pub(super) fn cut_frames(&mut self, frames: &mut Vec<u8>) -> bool {
        let mut length = 0;
        while length < LEAST_CUT {
            let rest = &self.buffer[self.start + length..self.end];
            match find_frame_compressed_size(rest) {
                Ok(frame) => length += frame,
                Err(_) if self.file.is_none() || rest.len() >= LONGEST_FRAME => break,
                // Each search starts again, so growing by a share keeps their total linear.
                Err(_) => self.read_until(length + rest.len() + rest.len() / 32 + 1),
            }
        }
        if self.start == 0 && length > self.end / 2 {
            // The frames take the buffer with them, so that only the bytes after them are copied.
            mem::swap(&mut self.buffer, frames);
            // The next frames are probably about as long.
            make_room(&mut self.buffer, self.end + READ_STEP);
            let rest = &frames[length..self.end];
            self.buffer.resize(self.buffer.len().max(rest.len()), 0);
            self.buffer[..rest.len()].copy_from_slice(rest);
            self.end = rest.len();
            frames.truncate(length);
        } else {
            self.buffer[self.start..][..length].clone_into(frames);
            self.start += length;
        }
        length > 0
    }

    /// Reads until `wanted` bytes are at hand, or the file ends or fails.
    fn read_until(&mut self, wanted: usize) {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            self.end -= mem::take(&mut self.start);
        }
        while self.end < wanted
            && let Some(file) = &mut self.file
        {
            self.buffer.resize(self.buffer.len().max(self.end + READ_STEP), 0);
            match file.read(&mut self.buffer[self.end..][..READ_STEP]) {
                Ok(0) => self.file = None,
                Ok(read) => self.end += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => (self.file, self.failure) = (None, Some(error)),
            }
        }
    }
}

impl Packed for PackedBytes<'_> {
    fn peek(&mut self, wanted: usize) -> io::Result<&[u8]> {
        if self.end - self.start < wanted {
            self.read_until(wanted);
        }
        match self.failure.take_if(|_| wanted > 0 && self.start == self.end) {
            Some(error) => Err(error),
            None => Ok(&self.buffer[self.start..self.end]),
        }
    }

    fn skip(&mut self, length: usize) {
        self.start += length;
    }
}
