//! The input, as a window that moves over a stream.
//!
//! The matcher looks at a few bytes and moves on, billions of times. So no step here can fail: if reading or
//! copying does, the text seems to end, and [`Text::finish`] gives the error. And the buffer always has zeros
//! after its text, so a fixed number of bytes can be looked at without asking how many are left.

use std::io::{self, Read, Write};

use casemill_io::Excerpt;

/// The bytes that one call reads. They stay in the processor's cache until they have been matched.
const READ_BYTES: usize = 128 << 10;

/// The zeros after the text.
pub(crate) const PADDING: usize = 128;

/// The bytes before the position that are kept, for the excerpt under a message.
const HISTORY: usize = 1024;

/// Some bytes of the input that do not go past the end of a line.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    /// The bytes before them, in the input and in their line.
    pub(crate) offset: u64,
    line_offset: u64,
    line: u64,
    pub(crate) length: usize,
}

impl Place {
    /// Both count from 1, and the column counts bytes.
    #[inline]
    pub(crate) fn line_and_column(&self) -> (u64, u64) {
        (self.line, self.line_offset + 1)
    }

    /// The place so many `bytes` further on. If they hold any `lines`, it must be at the start of one.
    #[inline]
    pub(crate) fn after(&self, bytes: usize, lines: u64) -> Self {
        let line_offset = if lines == 0 { self.line_offset + bytes as u64 } else { 0 };
        Self { offset: self.offset + bytes as u64, line_offset, line: self.line + lines, length: 0 }
    }
}

/// Why a [`Text`] ended early, or its copy is not complete.
pub(crate) enum Failure {
    Read(io::Error),
    Write(io::Error),
}

pub(crate) struct Text<'a> {
    reader: &'a mut dyn Read,
    buffer: Vec<u8>,
    /// The text that has not been matched yet is `buffer[position..end]`.
    position: usize,
    end: usize,
    /// The offset of `buffer[0]` in the input.
    buffer_offset: u64,
    is_exhausted: bool,
    failure: Option<Failure>,
    line: u64,
    /// The offset at which the current line starts.
    line_start: u64,
    /// Gets all text that is matched, but not what is [left out](Self::leave_out).
    copy: Option<&'a mut dyn Write>,
    /// The text before this place in `buffer` has been copied, or left out.
    copied: usize,
}

impl<'a> Text<'a> {
    pub(crate) fn new(reader: &'a mut dyn Read, copy: Option<&'a mut dyn Write>) -> Self {
        Self {
            reader,
            buffer: vec![0; PADDING],
            position: 0,
            end: 0,
            buffer_offset: 0,
            is_exhausted: false,
            failure: None,
            line: 1,
            line_start: 0,
            copy,
            copied: 0,
        }
    }

    /// The text ahead: at least `wanted` bytes, unless the input ends first.
    #[inline(always)]
    pub(crate) fn peek(&mut self, wanted: usize) -> &[u8] {
        if self.end - self.position < wanted {
            self.fill(wanted);
        }
        &self.buffer[self.position..self.end]
    }

    /// [`Text::peek`], with the length of the text and with [`PADDING`] zeros after it.
    #[inline(always)]
    pub(crate) fn peek_padded(&mut self, wanted: usize) -> (&[u8], usize) {
        let length = self.peek(wanted).len();
        (&self.buffer[self.position..], length)
    }

    /// Takes `byte`, which must be neither a line feed nor zero, if it comes next.
    #[inline(always)]
    pub(crate) fn take(&mut self, byte: u8) -> bool {
        // At the end of the buffer the padding differs from `byte`, so the usual case takes one comparison.
        let is_next = self.buffer[self.position] == byte || self.peek(1).first() == Some(&byte);
        self.position += usize::from(is_next);
        is_next
    }

    #[inline(always)]
    pub(crate) fn take_line_feed(&mut self) -> bool {
        let is_next = self.take(b'\n');
        if is_next {
            self.line += 1;
            self.line_start = self.offset();
        }
        is_next
    }

    /// Moves past `length` bytes that were peeked at, among which is no line feed.
    #[inline(always)]
    pub(crate) fn advance(&mut self, length: usize) {
        self.position += length;
    }

    /// Moves past any `length` bytes that were peeked at.
    pub(crate) fn advance_over_lines(&mut self, length: usize) {
        let passed = &self.buffer[self.position..][..length];
        if let Some(last) = memchr::memrchr(b'\n', passed) {
            self.line += memchr::memchr_iter(b'\n', passed).count() as u64;
            self.line_start = self.offset() + last as u64 + 1;
        }
        self.position += length;
    }

    /// Moves past `length` bytes that were peeked at, and keeps them out of the copy.
    pub(crate) fn leave_out(&mut self, length: usize) {
        self.write_copy();
        self.advance_over_lines(length);
        self.copied = self.position;
    }

    /// The number of bytes that are all `is_wanted`, from `start` bytes ahead. It counts no further than `most`.
    pub(crate) fn count_ahead(
        &mut self,
        start: usize,
        most: usize,
        is_wanted: impl Fn(&u8) -> bool,
    ) -> usize {
        let mut count = 0;
        loop {
            // Asking for twice as much each time keeps the total of the copying linear.
            let text = self.peek(start + 2 * count + 1);
            let rest = text.get(start + count..).unwrap_or_default();
            let more = rest.iter().take(most - count).take_while(|byte| is_wanted(byte)).count();
            count += more;
            if more < rest.len() || rest.is_empty() {
                return count;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn offset(&self) -> u64 {
        self.buffer_offset + self.position as u64
    }

    /// The place of the next `length` bytes.
    #[inline(always)]
    pub(crate) fn place(&self, length: usize) -> Place {
        let offset = self.offset();
        Place { offset, line_offset: offset - self.line_start, line: self.line, length }
    }

    /// The last bytes before the position. It is empty only at the start.
    pub(crate) fn behind(&self) -> &[u8] {
        &self.buffer[..self.position]
    }

    /// The line around `place`, or nothing if that has left the buffer.
    pub(crate) fn excerpt(&mut self, place: &Place) -> Excerpt {
        self.peek(PADDING);
        match place.offset.checked_sub(self.buffer_offset) {
            Some(start) if start > 0 || self.buffer_offset == 0 => {
                let (before, from) = self.buffer[..self.end].split_at(start as usize);
                Excerpt::new(before, from, place.length)
            }
            _ => Excerpt::default(),
        }
    }

    /// Completes the copy, and tells whether all reading and copying has succeeded.
    pub(crate) fn finish(mut self) -> Result<(), Failure> {
        self.write_copy();
        self.failure.map_or(Ok(()), Err)
    }

    fn write_copy(&mut self) {
        if let Some(copy) = &mut self.copy
            && let Err(error) = copy.write_all(&self.buffer[self.copied..self.position])
        {
            self.failure = Some(Failure::Write(error));
            self.copy = None;
            self.is_exhausted = true;
        }
        self.copied = self.position;
    }

    #[cold]
    fn fill(&mut self, wanted: usize) {
        if self.is_exhausted {
            return;
        }
        self.write_copy();
        let dropped = self.position.saturating_sub(HISTORY);
        self.buffer.copy_within(dropped..self.end, 0);
        self.buffer_offset += dropped as u64;
        self.position -= dropped;
        self.copied = self.position;
        self.end -= dropped;

        while self.end - self.position < wanted && !self.is_exhausted {
            // Most inputs are short, so the first reads are too, and need not clear a large buffer.
            let read_bytes =
                (self.buffer_offset as usize + self.end).clamp(HISTORY * 4, READ_BYTES);
            let room_end = self.end + read_bytes;
            self.buffer.resize(self.buffer.len().max(room_end + PADDING), 0);
            match self.reader.read(&mut self.buffer[self.end..room_end]) {
                Ok(0) => self.is_exhausted = true,
                Ok(length) => self.end += length,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => {
                    self.failure = Some(Failure::Read(error));
                    self.is_exhausted = true;
                }
            }
        }
        self.buffer[self.end..][..PADDING].fill(0);
    }
}
