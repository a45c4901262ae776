//! Faults of layout that an editor or another system has put into an input, and mending them.
//!
//! A description does not know CRLF from any other wrong byte. So when it stops, the bytes around that place
//! are looked at for a [`Repair`] that might help, and the input is read again with it. Only repairs that some
//! error has asked for are made, and none touches a byte that a command has read as data:
//!
//! - The BOM, line ends and the final newline are mended in the stream, before the matcher sees them. Once a
//!   CR has been found to end a line, every CR of that kind is taken to.
//! - A space at the end of a line may be part of a string. So white space is left out only where the
//!   description itself looks for the end of a line or of the file. A `MATCH` or an `ISEOF` only asks, and a
//!   string may come next. So they leave a trailing space alone if any command could read it as data.
//! - Blank lines at the end are left out only from where the description has stopped at one.

use std::io::{self, Read};

use casemill_io::BOM;

use crate::{syntax::CommandKind, text::Text};

/// White space that goes on for longer than this is not taken for a slip.
const MAX_BLANK_BYTES: usize = 1 << 20;

/// What DOS editors put at the end of a file.
const CTRL_Z: u8 = 0x1A;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Repair {
    Bom,
    Crlf,
    LoneCr,
    TrailingSpace,
    FinalNewline,
    BlankEnd,
}

/// A set of repairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Repairs {
    /// A bit for each repair.
    kinds: u8,
    /// The line and column that asked for [`Repair::BlankEnd`]. White space before them was read as data.
    blank_end_start: (u64, u64),
}

impl Repairs {
    #[inline]
    pub(crate) fn has(self, repair: Repair) -> bool {
        self.kinds & 1 << repair as u8 != 0
    }

    pub(crate) fn with(self, repair: Repair) -> Self {
        Self { kinds: self.kinds | 1 << repair as u8, ..self }
    }

    /// These and `repair`, which a fault at `line_and_column` has asked for.
    pub(crate) fn with_at(self, repair: Repair, line_and_column: (u64, u64)) -> Self {
        match repair {
            Repair::BlankEnd => Self { blank_end_start: line_and_column, ..self.with(repair) },
            _ => self.with(repair),
        }
    }
}

/// A repair that may help where a description has stopped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Suspicion {
    pub(crate) repair: Repair,
    /// Whether the layout is surely at fault. If not, only reading again can tell.
    pub(crate) is_sure: bool,
}

impl Repair {
    /// The stable name of the fault that it mends, and that fault in words.
    pub(crate) fn fault(self) -> (&'static str, &'static str) {
        match self {
            Self::Bom => ("bom", "the file starts with a byte order mark (BOM)"),
            Self::Crlf => ("crlf", "the line ends in CRLF, not LF"),
            Self::LoneCr => ("line-end", "there is a CR with no LF after it"),
            Self::TrailingSpace => ("trailing-space", "the line has a trailing space"),
            Self::FinalNewline => ("final-newline", "the last line has no final newline"),
            Self::BlankEnd => ("blank-line", "a blank line or other white space follows the data"),
        }
    }
}

/// The repair that may help `command`, which has failed at the position of `text`, other than those `made`.
pub(crate) fn suspect(text: &mut Text, command: &CommandKind, made: Repairs) -> Option<Suspicion> {
    let expects_bytes =
        !matches!(command, CommandKind::Assert(_) | CommandKind::If(..) | CommandKind::Loop(_));
    let is_eof = matches!(command, CommandKind::Eof);
    let (has_blank_end, has_trailing_space) = (blank_end(text) > 0, trailing_spaces(text) > 0);
    let is_at_start = text.offset() == 0;
    let behind = text.behind();
    let is_after_cr = behind.ends_with(b"\r") || behind.ends_with(b"\r\n");
    let is_after_space = behind.ends_with(b" ");
    let is_in_line = behind.last().is_some_and(|&byte| byte != b'\n');
    let ahead = text.peek(BOM.len());

    // Each is a repair, whether it may help, and whether it then surely does.
    let candidates = [
        (Repair::Bom, is_at_start && ahead.starts_with(BOM), true),
        (Repair::Crlf, ahead.starts_with(b"\r\n"), expects_bytes),
        (Repair::LoneCr, ahead.starts_with(b"\r") && !ahead.starts_with(b"\r\n"), expects_bytes),
        // A regular expression has taken the CR for data.
        (Repair::Crlf, is_after_cr, false),
        (Repair::TrailingSpace, has_trailing_space, expects_bytes),
        // A loop has taken the space for a separator.
        (Repair::TrailingSpace, is_after_space && matches!(ahead, [] | [b'\n', ..]), false),
        (Repair::BlankEnd, has_blank_end && (is_eof || !is_in_line), is_eof),
        (
            Repair::FinalNewline,
            ahead.is_empty() && is_in_line,
            matches!(command, CommandKind::Newline),
        ),
    ];
    let (repair, _, is_sure) =
        candidates.into_iter().find(|&(repair, may_help, _)| may_help && !made.has(repair))?;
    Some(Suspicion { repair, is_sure })
}

/// Leaves out the white space ahead that `repairs` mend. Call it where the end of a line is looked for.
#[inline]
pub(crate) fn skip_before_line_end(text: &mut Text, repairs: Repairs) {
    if repairs.has(Repair::TrailingSpace) {
        let length = trailing_spaces(text);
        text.leave_out(length);
    }
}

/// Leaves out the rest of the input, if it is white space that `repairs` mend.
#[inline]
pub(crate) fn skip_before_file_end(text: &mut Text, repairs: Repairs) {
    if repairs.has(Repair::BlankEnd) && text.place(0).line_and_column() >= repairs.blank_end_start {
        let length = blank_end(text);
        text.leave_out(length);
    }
}

/// The number of spaces and tabs ahead, if they follow something on their line and nothing follows them.
fn trailing_spaces(text: &mut Text) -> usize {
    let length = text.count_ahead(0, MAX_BLANK_BYTES, |byte| matches!(byte, b' ' | b'\t'));
    let ends_line = matches!(text.peek(length + 1).get(length), None | Some(b'\n' | b'\r'));
    if ends_line && text.behind().last().is_some_and(|&byte| byte != b'\n') { length } else { 0 }
}

/// The length of the rest of the input, if that is all white space.
fn blank_end(text: &mut Text) -> usize {
    let length =
        text.count_ahead(0, MAX_BLANK_BYTES, |&byte| byte.is_ascii_whitespace() || byte == CTRL_Z);
    if text.peek(length + 1).len() == length { length } else { 0 }
}

/// A stream with its BOM, line ends and final newline mended, as far as its repairs say.
pub(crate) struct Mended<R> {
    reader: R,
    repairs: Repairs,
    /// The bytes that were taken from `reader`.
    pub(crate) bytes_read: u64,
    last_byte: Option<u8>,
    /// Mended text that has not been given out yet.
    ready: io::Cursor<Vec<u8>>,
    has_ended: bool,
}

impl<R: Read> Mended<R> {
    pub(crate) fn new(reader: R, repairs: Repairs) -> Self {
        let ready = io::Cursor::default();
        Self { reader, repairs, bytes_read: 0, last_byte: None, ready, has_ended: false }
    }

    /// Reads some more into `ready`, which may still be empty then.
    fn mend_more(&mut self) -> io::Result<()> {
        const CHUNK_BYTES: u64 = 64 << 10;
        let mut chunk = Vec::new();
        self.reader.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk)?;
        self.has_ended = (chunk.len() as u64) < CHUNK_BYTES;
        let has_bom =
            self.bytes_read == 0 && self.repairs.has(Repair::Bom) && chunk.starts_with(BOM);
        self.bytes_read += chunk.len() as u64;

        // A CR is held back until the byte after it tells what it is.
        let holds_cr = self.repairs.has(Repair::Crlf) || self.repairs.has(Repair::LoneCr);
        let lone_cr = if self.repairs.has(Repair::LoneCr) { b'\n' } else { b'\r' };
        let mut mended = Vec::with_capacity(chunk.len() + 2);
        for &byte in &chunk[if has_bom { BOM.len() } else { 0 }..] {
            if holds_cr && self.last_byte == Some(b'\r') && byte != b'\n' {
                mended.push(lone_cr);
            }
            if !holds_cr || byte != b'\r' {
                mended.push(byte);
            }
            self.last_byte = Some(byte);
        }
        if self.has_ended && holds_cr && self.last_byte == Some(b'\r') {
            mended.push(lone_cr);
            self.last_byte = Some(lone_cr);
        }
        if self.has_ended && self.repairs.has(Repair::FinalNewline) && self.last_byte != Some(b'\n')
        {
            mended.push(b'\n');
        }
        self.ready = io::Cursor::new(mended);
        Ok(())
    }
}

impl<R: Read> Read for Mended<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.repairs == Repairs::default() {
            let length = self.reader.read(buffer)?;
            self.bytes_read += length as u64;
            return Ok(length);
        }
        loop {
            let length = self.ready.read(buffer)?;
            if length > 0 || self.has_ended {
                return Ok(length);
            }
            self.mend_more()?;
        }
    }
}
