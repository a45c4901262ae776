//! Splitting text into words, a character at a time. This defines what a gap and a number are.
//!
//! A *gap* is a run of white space, commas and semicolons, and a *word* is whatever lies between two gaps.
//! A word of digits only is a *number*. So `"3,  03 x7\n"` has the numbers 3 and 3, and the word `x7`.
//!
//! The text at hand is often only a part of the input. A word that touches its end might go on in the next
//! part, so it is not given out: the result is [`Halt::Incomplete`], and the caller must get more text.

use std::ops::Range;

use casemill_simd::GAPS;

use crate::{Fault, Size, diagnostic::clip};

/// The longest word, gap inside a case, or run of title lines. It bounds the memory that an endless
/// input can take.
pub(crate) const MAX_STRETCH: usize = 16 << 20;

/// Ctrl-Z, with which DOS programs close a text file.
const END_MARK: u8 = 0x1A;

/// An [`END_MARK`] closes the text only this near its end. Without a limit, a text of many marks would
/// take quadratic time.
const END_MARK_REACH: usize = 1024;

/// The no-break space of Latin-1 and the Windows code pages.
const LEGACY_NO_BREAK_SPACE: u8 = 0xA0;

/// Why reading cannot go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The text stops here, but the input does not.
    Incomplete,
    /// The input is wrong here.
    Fault(Box<Fault>),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Fault(Box::new(fault))
    }
}

/// A run of characters between gaps.
#[derive(Clone, Debug)]
pub struct Word {
    pub(crate) span: Range<usize>,
    /// Its value if it is all digits. A value that does not fit is `u64::MAX`, which no board allows.
    pub(crate) value: Option<u64>,
    /// Whether the gap before it holds a line end.
    pub(crate) starts_line: bool,
}

/// A place in a text, from which words are read.
#[derive(Clone, Debug)]
pub(crate) struct Words<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) at: usize,
    /// Whether the input ends with the text.
    pub(crate) ends_input: bool,
}

impl<'a> Words<'a> {
    pub(crate) fn new(text: &'a [u8], at: usize, ends_input: bool) -> Self {
        Self { text, at, ends_input }
    }

    /// The length of the gap character at `at`: 0 if a word goes on there.
    #[inline]
    fn gap_at(&self, at: usize) -> usize {
        match self.text[at] {
            b'0'..=b'9' => 0,
            byte if GAPS.contains(&byte) => 1,
            _ => self.rare_gap_at(at),
        }
    }

    #[cold]
    fn rare_gap_at(&self, at: usize) -> usize {
        let rest = &self.text[at..];
        match (rest[0], first_char(rest)) {
            (END_MARK, _) => {
                let is_blank = |byte: &u8| *byte == END_MARK || byte.is_ascii_whitespace();
                let closes =
                    self.ends_input && rest.len() <= END_MARK_REACH && rest.iter().all(is_blank);
                if closes { rest.len() } else { 0 }
            }
            (_, Some(space)) if space.is_whitespace() => space.len_utf8(),
            (LEGACY_NO_BREAK_SPACE, None) => 1,
            _ => 0,
        }
    }

    /// Moves to the next word or the end of the text. Returns whether a line ended on the way.
    #[inline]
    pub(crate) fn skip_gap(&mut self) -> bool {
        let mut line_ended = false;
        while self.at < self.text.len()
            && let length @ 1.. = self.gap_at(self.at)
        {
            line_ended |= matches!(self.text[self.at], b'\n' | b'\r');
            self.at += length;
        }
        line_ended
    }

    /// The next word, or `None` at the end of the input.
    #[inline]
    pub(crate) fn next(&mut self) -> Result<Option<Word>, Halt> {
        let gap = self.at;
        let starts_line = self.skip_gap();
        let start = self.at;
        if start - gap > MAX_STRETCH {
            self.at = gap + MAX_STRETCH;
            return Err(too_long("gap", gap));
        }
        let mut value = Some(0_u64);
        while self.at < self.text.len() && self.gap_at(self.at) == 0 {
            if let digit @ b'0'..=b'9' = self.text[self.at] {
                value =
                    value.map(|high| high.saturating_mul(10).saturating_add((digit - b'0').into()));
                self.at += 1;
            } else {
                value = None;
                self.at += first_char(&self.text[self.at..]).map_or(1, char::len_utf8);
            }
            if self.at - start > MAX_STRETCH {
                return Err(too_long("word", start));
            }
        }
        if self.at == self.text.len() && !self.ends_input {
            return Err(Halt::Incomplete);
        }
        Ok((self.at > start).then_some(Word { span: start..self.at, value, starts_line }))
    }

    /// The words up to the first that cannot be read.
    pub(crate) fn iter(mut self) -> impl Iterator<Item = Word> + 'a {
        std::iter::from_fn(move || self.next().ok().flatten())
    }

    /// The number of words on each line from here on, with the span of those words. A line of more than
    /// `most` words is given in pieces of `most`, so that one look at a huge line is cheap.
    pub(crate) fn lines(self, most: usize) -> impl Iterator<Item = (usize, Range<usize>)> + 'a {
        let mut words = self.iter().peekable();
        std::iter::from_fn(move || {
            let mut span = words.next()?.span;
            let mut count = 1;
            while count < most
                && let Some(word) = words.next_if(|word| !word.starts_line)
            {
                count += 1;
                span.end = word.span.end;
            }
            Some((count, span))
        })
    }

    /// The size in the next two words, if they are one.
    pub(crate) fn size(&mut self) -> Option<Size> {
        let mut number = || self.next().ok()??.value;
        Size::new(number()?, number()?)
    }

    /// The start of `word`, escaped, for a message.
    pub(crate) fn show(&self, word: &Word) -> String {
        clip(&self.text[word.span.clone()]).escape_debug().to_string()
    }

    /// The value of `word`, which must be a number.
    pub(crate) fn number(&self, word: &Word) -> Result<u64, Fault> {
        word.value.ok_or_else(|| {
            let hint = match &self.text[word.span.clone()] {
                bytes if bytes.contains(&0) => ": this is binary data, or UTF-16 without a BOM",
                [b'-' | b'+', rest @ ..] if rest.first().is_some_and(u8::is_ascii_digit) => {
                    " without a sign"
                }
                _ => "",
            };
            let message = format!("`{}` is not a number{hint}", self.show(word));
            Fault::new("not-a-number", word.span.clone(), message)
        })
    }
}

/// The first character of `text`, unless it is empty or does not start with valid UTF-8.
pub(crate) fn first_char(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// The fault of something that starts at the offset `start` and is longer than [`MAX_STRETCH`].
#[cold]
pub(crate) fn too_long(what: &str, start: usize) -> Halt {
    let message = format!("this {what} is longer than the limit of {} MiB", MAX_STRETCH >> 20);
    Fault::new("too-long", start..start + 1, message).into()
}
