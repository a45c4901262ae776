//! The words of a program's output, read as a stream in bounded memory.

use std::io::{self, Read};

use casemill_io::BOM;

/// No answer is nearly this long. A longer word is cut one byte later, so that a program which prints
/// one endless word cannot fill the memory.
pub(crate) const MAX_WORD_BYTES: usize = 32;

/// How much is read ahead each time the buffer is filled.
const READ_BYTES: usize = 64 << 10;

/// A word, with the line and column where it starts.
#[derive(Debug)]
pub(crate) struct Token<'a> {
    /// Empty at the end of the output, and longer than [`MAX_WORD_BYTES`] only if it was cut.
    pub(crate) text: &'a [u8],
    pub(super) line: u64,
    pub(super) column: u64,
}

/// Splits a stream into words, and counts lines and columns. A line may end with LF, CRLF or CR.
#[derive(Debug)]
pub(crate) struct Tokens<R> {
    reader: R,
    buffer: Vec<u8>,
    /// Where the unread part of `buffer` starts.
    position: usize,
    /// Whether `reader` has reached its end.
    is_exhausted: bool,
    line: u64,
    column: u64,
    /// Whether the latest byte was a CR, in which case an LF starts no further line.
    after_cr: bool,
}

/// C's `isspace`, which judges split by.
pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

impl<R: Read> Tokens<R> {
    pub(crate) fn new(reader: R) -> Self {
        let buffer = Vec::new();
        Self {
            reader,
            buffer,
            position: 0,
            is_exhausted: false,
            line: 1,
            column: 1,
            after_cr: false,
        }
    }

    /// The unread text: at least `wanted` bytes, unless the output ends first.
    #[inline]
    pub(crate) fn peek(&mut self, wanted: usize) -> io::Result<&[u8]> {
        if self.buffer.len() - self.position < wanted && !self.is_exhausted {
            self.fill(wanted)?;
        }
        Ok(&self.buffer[self.position..])
    }

    /// Drops the text that was read and buffers more. The first call also skips a BOM.
    #[cold]
    fn fill(&mut self, wanted: usize) -> io::Result<()> {
        let is_start = self.buffer.is_empty();
        self.buffer.drain(..self.position);
        let missing = wanted + READ_BYTES - self.buffer.len();
        let read = self.reader.by_ref().take(missing as u64).read_to_end(&mut self.buffer)?;
        self.is_exhausted = read < missing;
        self.position = if is_start && self.buffer.starts_with(BOM) { BOM.len() } else { 0 };
        Ok(())
    }

    /// Takes one byte of white space, if one comes next and `is_wanted`. Returns whether it did.
    #[inline]
    pub(crate) fn take_space(&mut self, is_wanted: impl Fn(u8) -> bool) -> io::Result<bool> {
        let space =
            self.peek(1)?.first().copied().filter(|&byte| is_space(byte) && is_wanted(byte));
        match space {
            None => return Ok(false),
            Some(b'\n') if self.after_cr => {}
            Some(b'\n' | b'\r') => (self.line, self.column) = (self.line + 1, 1),
            Some(_) => self.column += 1,
        }
        self.position += 1;
        self.after_cr = space == Some(b'\r');
        Ok(true)
    }

    #[inline]
    pub(super) fn skip_space(&mut self) -> io::Result<()> {
        while self.take_space(|_| true)? {}
        Ok(())
    }

    /// Takes `lines` if exactly these bytes come next, and returns the number of lines. They must
    /// start with a word and end with LF.
    pub(super) fn take_lines(&mut self, lines: &[u8]) -> io::Result<Option<u64>> {
        if !self.peek(lines.len())?.starts_with(lines) {
            return Ok(None);
        }
        let line_before = self.line;
        self.take(lines.len());
        Ok(Some(self.line - line_before))
    }

    /// The line and the column of the next byte.
    pub(crate) fn place(&self) -> (u64, u64) {
        (self.line, self.column)
    }

    /// Takes the next `length` bytes, whatever they are. They must have been peeked at.
    #[inline]
    pub(crate) fn take(&mut self, length: usize) {
        let text = &self.buffer[self.position..][..length];
        self.position += length;
        match memchr::memrchr2(b'\n', b'\r', text) {
            None => self.column += length as u64,
            Some(last_line_end) => {
                let lacks_line_feed = |cr: &usize| text.get(cr + 1) != Some(&b'\n');
                let ends_a_counted_line = self.after_cr && text[0] == b'\n';
                let line_ends = memchr::memchr_iter(b'\n', text).count()
                    + memchr::memchr_iter(b'\r', text).filter(lacks_line_feed).count()
                    - usize::from(ends_a_counted_line);
                self.line += line_ends as u64;
                self.column = (length - last_line_end) as u64;
            }
        }
        self.after_cr = text.last().map_or(self.after_cr, |&byte| byte == b'\r');
    }

    /// Takes the word that starts here. If white space comes first, the token is one byte of it, so
    /// that a strict comparison can show what it found.
    #[inline]
    pub(crate) fn next(&mut self) -> io::Result<Token<'_>> {
        let rest = self.peek(MAX_WORD_BYTES + 1)?;
        let word_length =
            rest.iter().take(MAX_WORD_BYTES + 1).take_while(|&&byte| !is_space(byte)).count();
        let length = word_length.max(1).min(rest.len());
        let start = self.position;
        let column = self.column;
        self.position += length;
        self.column += length as u64;
        self.after_cr = false;
        Ok(Token { text: &self.buffer[start..self.position], line: self.line, column })
    }
}
