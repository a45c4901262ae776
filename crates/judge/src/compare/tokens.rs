//! The words of a program's output, read as a stream in bounded memory.

use std::io::{self, Read};

/// No answer is nearly this long, so a longer word is cut here and an endless one is not read.
pub(crate) const LONGEST: usize = 32;

const CHUNK: usize = 64 << 10;
const BOM: &[u8] = "\u{FEFF}".as_bytes();

/// A word and its place.
#[derive(Debug)]
pub(crate) struct Token<'a> {
    /// Empty at the end of the output, and longer than [`LONGEST`] only if it was cut.
    pub(crate) text: &'a [u8],
    pub(crate) line: u64,
    pub(crate) column: u64,
}

#[derive(Debug)]
pub(crate) struct Tokens<R> {
    reader: R,
    buffer: Vec<u8>,
    at: usize,
    ended: bool,
    line: u64,
    column: u64,
    after_return: bool,
}

/// C's `isspace`, which judges split by.
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

impl<R: Read> Tokens<R> {
    pub(crate) fn new(reader: R) -> Self {
        let buffer = Vec::new();
        Self { reader, buffer, at: 0, ended: false, line: 1, column: 1, after_return: false }
    }

    /// The unread text: at least `wanted` bytes, unless the output ends first.
    #[inline]
    fn peek(&mut self, wanted: usize) -> io::Result<&[u8]> {
        if self.buffer.len() - self.at < wanted && !self.ended {
            self.fill(wanted)?;
        }
        Ok(&self.buffer[self.at..])
    }

    #[cold]
    fn fill(&mut self, wanted: usize) -> io::Result<()> {
        let is_start = self.buffer.is_empty();
        self.buffer.drain(..self.at);
        let missing = wanted + CHUNK - self.buffer.len();
        let read = self.reader.by_ref().take(missing as u64).read_to_end(&mut self.buffer)?;
        self.ended = read < missing;
        self.at = if is_start && self.buffer.starts_with(BOM) { BOM.len() } else { 0 };
        Ok(())
    }

    /// Takes one byte of white space, if one comes next and `admits` it.
    #[inline]
    pub(crate) fn take_space(&mut self, admits: impl Fn(u8) -> bool) -> io::Result<bool> {
        let space = self.peek(1)?.first().copied().filter(|&byte| is_space(byte) && admits(byte));
        match space {
            None => return Ok(false),
            Some(b'\n') if self.after_return => {}
            Some(b'\n' | b'\r') => (self.line, self.column) = (self.line + 1, 1),
            Some(_) => self.column += 1,
        }
        (self.at, self.after_return) = (self.at + 1, space == Some(b'\r'));
        Ok(true)
    }

    #[inline]
    pub(crate) fn skip_space(&mut self) -> io::Result<()> {
        while self.take_space(|_| true)? {}
        Ok(())
    }

    /// Takes `lines`, which end with LF and hold no CR, if they come next. Returns their number.
    pub(crate) fn take_lines(&mut self, lines: &[u8]) -> io::Result<Option<u64>> {
        if !self.peek(lines.len())?.starts_with(lines) {
            return Ok(None);
        }
        let count = memchr::memchr_iter(b'\n', lines).count() as u64;
        (self.at, self.line) = (self.at + lines.len(), self.line + count);
        (self.column, self.after_return) = (1, false);
        Ok(Some(count))
    }

    /// The word that starts here, or else one byte of white space.
    #[inline]
    pub(crate) fn next(&mut self) -> io::Result<Token<'_>> {
        let rest = self.peek(LONGEST + 1)?;
        let word = rest.iter().take(LONGEST + 1).take_while(|&&byte| !is_space(byte)).count();
        let length = word.max(1).min(rest.len());
        let (start, column) = (self.at, self.column);
        (self.at, self.column) = (start + length, column + length as u64);
        self.after_return = false;
        Ok(Token { text: &self.buffer[start..self.at], line: self.line, column })
    }
}
