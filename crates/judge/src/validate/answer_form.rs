//! The form of an answer file: its encoding, its white space and the letter case of its words.
//!
//! Many judges overlook all of these, but some compare bytes, and then fail every right program. So a fault of
//! form is a warning. One reading both finds the faults and makes the mended text, so the two cannot disagree.

use std::io::{self, Read};

use casemill_io::{BOM, Input, Problem};

use super::{Finding, Severity};
use crate::{Entry, Error, compare::Tokens, find::has_compression_suffix, problem};

/// DOS ends a text file with it.
const CTRL_Z: u8 = 0x1a;

/// What an answer file should look like.
#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    /// The judge's output for this problem, to the byte. The file must have the right number of words.
    Output(Problem),
    /// Any lines of text. Spaces, blank lines and letter case may be part of an answer, and are left alone.
    Lines,
}

/// The name of a rule, and its message.
type Rule = (&'static str, &'static str);

const COMPRESSED: Rule = ("compressed", "the file is compressed, and a judge would not unpack it");
const ENCODING: Rule = ("encoding", "the file is UTF-16");
const STARTS_WITH_BOM: Rule = ("bom", "the file starts with a byte order mark");
const CRLF: Rule = ("crlf", "the line ends with CRLF, not LF (--crlf allows it)");
const LONE_RETURN: Rule = ("line-end", "a carriage return stands without a line feed");
const TAB: Rule = ("tab", "a tab");
const STRAY_CHARACTER: Rule = ("stray-character", "a control character");
const LEADING_SPACE: Rule = ("leading-space", "the line starts with a space");
const DOUBLE_SPACE: Rule = ("double-space", "more than one space between two words");
const TRAILING_SPACE: Rule = ("trailing-space", "the line ends with a space");
const BLANK_LINE: Rule = ("blank-line", "a blank line");
const MISSING_BREAK: Rule = ("line-break", "the line should end here");
const EXTRA_BREAK: Rule = ("line-break", "the line should not end here");
const FINAL_NEWLINE: Rule = ("final-newline", "the last line has no newline at its end");
const LETTER_CASE: Rule = ("letter-case", "the word's letter case is not the statement's");

/// The warnings for `answers`. Without a `form`, only the way in which its text is stored is checked. `crlf` lets
/// a line end with CRLF as well as LF.
pub(super) fn faults(
    answers: &Entry,
    form: Option<Form>,
    crlf: bool,
) -> Result<Vec<Finding>, Error> {
    scan(answers, form, crlf, |_| Ok(()))
}

/// Gives `write` the text of `answers` in its `form`, with LF line ends.
pub(super) fn mend(
    answers: &Entry,
    form: Form,
    write: impl FnMut(&[u8]) -> Result<(), Error>,
) -> Result<(), Error> {
    scan(answers, Some(form), false, write).map(drop)
}

/// Whether `entry` starts like a file of text. A program or a picture does not.
pub(super) fn is_text(entry: &Entry) -> bool {
    const SAMPLE_BYTES: u64 = 8 << 10;
    let mut sample = Vec::new();
    let mut entry = entry.clone();
    let read = entry.text().map(|text| text.take(SAMPLE_BYTES).read_to_end(&mut sample));
    matches!(read, Ok(Ok(_))) && !sample.contains(&0)
}

fn scan(
    answers: &Entry,
    form: Option<Form>,
    allows_crlf: bool,
    write: impl FnMut(&[u8]) -> Result<(), Error>,
) -> Result<Vec<Finding>, Error> {
    let name = answers.name();
    let mut answers = answers.clone();
    let (mut text, packing) =
        Input::decode_with_packing(answers.bytes()?).map_err(Error::reading(&name))?;
    let mut start = Vec::new();
    text.by_ref().take(BOM.len() as u64).read_to_end(&mut start).map_err(Error::reading(&name))?;

    let tokens = Tokens::new(start.as_slice().chain(text));
    let mut scanner = Scanner { name: &name, tokens, allows_crlf, write, findings: Vec::new() };
    if packing.compressed && !has_compression_suffix(&name) {
        scanner.note(COMPRESSED, (1, 1));
    }
    if packing.utf16 {
        scanner.note(ENCODING, (1, 1));
    } else if start == BOM {
        scanner.note(STARTS_WITH_BOM, (1, 1));
    }
    match form {
        Some(Form::Output(problem)) => scanner.read_output(problem)?,
        Some(Form::Lines) => scanner.read_lines()?,
        None => {}
    }
    scanner.findings.sort_by_key(|finding| finding.place);
    Ok(scanner.findings)
}

struct Scanner<'a, R, W> {
    name: &'a str,
    tokens: Tokens<R>,
    allows_crlf: bool,
    /// Gets the mended text.
    write: W,
    /// One for each rule, at its first place.
    findings: Vec<Finding>,
}

impl<R: Read, W: FnMut(&[u8]) -> Result<(), Error>> Scanner<'_, R, W> {
    fn note(&mut self, (rule, message): Rule, place: (u64, u64)) {
        match self.findings.iter_mut().find(|finding| finding.rule == rule) {
            Some(finding) => finding.count += 1,
            None => {
                let finding = Finding::new(Severity::Warning, self.name.into(), rule, message);
                self.findings.push(Finding { place: Some(place), ..finding });
            }
        }
    }

    fn read_output(&mut self, problem: Problem) -> Result<(), Error> {
        // In the judge's text, each word is followed by one byte of white space, the same in every case.
        let mut separators = Vec::new();
        problem::any_answer(problem).write(1, &mut separators);
        separators.retain(u8::is_ascii_whitespace);

        let mut previous = None;
        for &separator in separators.iter().cycle() {
            self.read_gap(previous).map_err(Error::reading(self.name))?;
            let place = self.tokens.place();
            let word = self.tokens.next().map_err(Error::reading(self.name))?.text;
            if word.is_empty() {
                break;
            }
            let spelling = problem::spelling_of(word).unwrap_or(word);
            (self.write)(spelling)?;
            (self.write)(&[separator])?;
            if spelling != word {
                self.note(LETTER_CASE, place);
            }
            previous = Some(separator);
        }
        Ok(())
    }

    /// Reads up to the next word. The judge has the byte `expected` here, or nothing at the start of the file.
    fn read_gap(&mut self, expected: Option<u8>) -> io::Result<()> {
        let mut is_line_empty = expected.is_none();
        loop {
            let start = self.tokens.place();
            let spaces = self.read_blanks()?;
            let end = self.tokens.place();
            let is_at_word = !matches!(self.tokens.peek(1)?, [] | [b'\n' | b'\r', ..]);
            let has_line_end = self.read_line_end()?;
            let broken = match (is_line_empty, is_at_word) {
                (true, true) => (spaces > 0).then_some(LEADING_SPACE),
                (true, false) => (has_line_end || spaces > 0).then_some(BLANK_LINE),
                (false, true) if expected == Some(b'\n') => Some(MISSING_BREAK),
                (false, true) => (spaces > 1).then_some(DOUBLE_SPACE),
                (false, false) if expected == Some(b' ') => Some(EXTRA_BREAK),
                (false, false) => (spaces > 0).then_some(TRAILING_SPACE),
            };
            if let Some(rule) = broken {
                self.note(rule, start);
            }
            if !has_line_end {
                if !is_at_word && !is_line_empty {
                    self.note(FINAL_NEWLINE, end);
                }
                return Ok(());
            }
            is_line_empty = true;
        }
    }

    /// Reads white space up to the end of the line, and returns the number of plain spaces in it.
    fn read_blanks(&mut self) -> io::Result<u64> {
        let mut spaces = 0;
        loop {
            let place = self.tokens.place();
            match self.tokens.peek(1)?.first() {
                Some(b' ') => spaces += 1,
                Some(b'\t') => self.note(TAB, place),
                Some(b'\x0b' | b'\x0c') => self.note(STRAY_CHARACTER, place),
                _ => return Ok(spaces),
            }
            self.tokens.take_space(|_| true)?;
        }
    }

    /// Reads a line end of any kind if one comes next, and returns whether it did.
    fn read_line_end(&mut self) -> io::Result<bool> {
        let (length, broken) = match self.tokens.peek(2)? {
            [b'\n', ..] => (1, None),
            [b'\r', b'\n', ..] => (2, (!self.allows_crlf).then_some(CRLF)),
            [b'\r', ..] => (1, Some(LONE_RETURN)),
            _ => return Ok(false),
        };
        if let Some(rule) = broken {
            self.note(rule, self.tokens.place());
        }
        for _ in 0..length {
            self.tokens.take_space(|_| true)?;
        }
        Ok(true)
    }

    fn read_lines(&mut self) -> Result<(), Error> {
        let mut is_line_open = false;
        loop {
            let place = self.tokens.place();
            let text = self.tokens.peek(2).map_err(Error::reading(self.name))?;
            // The last byte waits for the next round, which knows whether the file ends with it.
            let known = &text[..text.len().saturating_sub(1).max(1).min(text.len())];
            let plain = &known[..memchr::memchr(b'\r', known).unwrap_or(known.len())];
            if let [] | [CTRL_Z] = text {
                if !text.is_empty() {
                    self.note(STRAY_CHARACTER, place);
                }
                if is_line_open {
                    self.note(FINAL_NEWLINE, place);
                    (self.write)(b"\n")?;
                }
                return Ok(());
            } else if let [.., last] = *plain {
                (self.write)(plain)?;
                is_line_open = last != b'\n';
                let length = plain.len();
                self.tokens.take(length);
            } else {
                self.read_line_end().map_err(Error::reading(self.name))?;
                (self.write)(b"\n")?;
                is_line_open = false;
            }
        }
    }
}
