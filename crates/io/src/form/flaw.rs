//! The ways in which a legal input can depart from the judge's form, found a word at a time.

use std::ops::Range;

use crate::{
    Size,
    words::{Word, Words, first_char},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flaw {
    Bom,
    Crlf,
    LoneReturn,
    Tab,
    Separator,
    Stray,
    LeadingSpace,
    DoubleSpace,
    TrailingSpace,
    BlankLine,
    LeadingZero,
    MissingBreak,
    ExtraBreak,
    NoFinalNewline,
    ShortRow,
    LongRow,
}

impl Flaw {
    /// Its rule and its message.
    pub(super) fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::Bom => ("bom", "the file starts with a byte order mark"),
            Self::Crlf => ("crlf", "the line ends with CRLF, not LF (--crlf allows it)"),
            Self::LoneReturn => ("line-end", "a carriage return stands without a line feed"),
            Self::Tab => ("tab", "a tab; numbers take one space between them"),
            Self::Separator => ("separator", "a comma or semicolon; numbers take one space"),
            Self::Stray => ("stray-character", "a character that is no digit, space or line feed"),
            Self::LeadingSpace => ("leading-space", "the line starts with a space"),
            Self::DoubleSpace => ("double-space", "more than one space between two numbers"),
            Self::TrailingSpace => ("trailing-space", "the line ends with a space"),
            Self::BlankLine => ("blank-line", "a blank line"),
            Self::LeadingZero => ("leading-zero", "a number with a leading zero"),
            Self::MissingBreak => ("line-break", "the line should end here"),
            Self::ExtraBreak => ("line-break", "the line should not end here"),
            Self::NoFinalNewline => ("final-newline", "the last line has no newline at its end"),
            Self::ShortRow => ("row-length", "this row has fewer numbers than the header says"),
            Self::LongRow => ("row-length", "this row has more numbers than the header says"),
        }
    }

    /// Rows that disagree with their header may mean another board, so only their writer can mend them.
    pub(super) fn is_harmless(self) -> bool {
        !matches!(self, Self::ShortRow | Self::LongRow)
    }
}

/// What belongs in a gap, with the flaw of having a line end or lacking one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Due {
    Nothing,
    Space(Option<Flaw>),
    LineEnd(Option<Flaw>),
}

/// A text that the reader has accepted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Page<'a> {
    pub(super) text: &'a [u8],
    pub(super) crlf: bool,
}

/// A place among the words of a case.
#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    /// The number of words before it, with the header's.
    pub(super) word: u64,
    /// Whether the board has a line break among its cells.
    pub(super) has_rows: bool,
    /// Whether all rows so far had the right length. After one that has not, all are out of step.
    pub(super) rows_agree: bool,
}

impl Page<'_> {
    /// The flaws of the case at `span`.
    pub(super) fn case(
        self,
        span: Range<usize>,
        size: Size,
        note: &mut impl FnMut(Flaw, Range<usize>),
    ) {
        let words = Words::new(&self.text[..span.end], span.start, true);
        let has_rows = words.iter().skip(3).any(|word| word.starts_line);
        self.words(span, size, Position { word: 0, has_rows, rows_agree: true }, note);
    }

    /// The flaws of the words at `span`, each with the gap before it. Returns whether the rows still
    /// agree with the header.
    pub(super) fn words(
        self,
        span: Range<usize>,
        size: Size,
        Position { word: first, has_rows, mut rows_agree }: Position,
        note: &mut impl FnMut(Flaw, Range<usize>),
    ) -> bool {
        let mut end = span.start;
        for (nth, word) in (first..).zip(Words::new(&self.text[..span.end], end, true).iter()) {
            let starts_row = nth >= 2 && (nth - 2).is_multiple_of(size.cols().into());
            let due = match (nth, starts_row) {
                (0, _) => Due::Nothing,
                (1, _) => Due::Space(Some(Flaw::ExtraBreak)),
                (_, true) if nth == 2 || !has_rows => Due::LineEnd(Some(Flaw::MissingBreak)),
                (_, true) => Due::LineEnd(rows_agree.then_some(Flaw::LongRow)),
                (_, false) => Due::Space(rows_agree.then_some(Flaw::ShortRow)),
            };
            rows_agree &= nth <= 2 || starts_row == word.starts_line;
            self.gap(end..word.span.start, due, note);
            end = word.span.end;
            self.number(&word, note);
        }
        rows_agree
    }

    pub(super) fn number(self, word: &Word, note: &mut impl FnMut(Flaw, Range<usize>)) {
        if word.value.is_some() && word.span.len() > 1 && self.text[word.span.start] == b'0' {
            note(Flaw::LeadingZero, word.span.clone());
        }
    }

    pub(super) fn gap(
        self,
        span: Range<usize>,
        due: Due,
        note: &mut impl FnMut(Flaw, Range<usize>),
    ) {
        let has_space = |part: &Range<usize>| self.text[part.clone()].contains(&b' ');
        let (mut at, mut line, mut line_ends) = (span.start, span.start, 0);
        while at < span.end {
            let rest = &self.text[at..span.end];
            let (length, flaw) = match rest {
                [b' ' | b'\n', ..] => (1, None),
                [b'\r', b'\n', ..] => (2, (!self.crlf).then_some(Flaw::Crlf)),
                [b'\r', ..] => (1, Some(Flaw::LoneReturn)),
                [b'\t', ..] => (1, Some(Flaw::Tab)),
                [b',' | b';', ..] => (1, Some(Flaw::Separator)),
                _ => (first_char(rest).map_or(1, char::len_utf8), Some(Flaw::Stray)),
            };
            if let Some(flaw) = flaw {
                note(flaw, at..at + length);
            }
            if matches!(rest[0], b'\n' | b'\r') {
                if line_ends > 0 || due == Due::Nothing {
                    note(Flaw::BlankLine, line..at);
                } else if let Due::Space(Some(flaw)) = due {
                    note(flaw, line..at);
                } else if has_space(&(line..at)) {
                    note(Flaw::TrailingSpace, line..at);
                }
                (line, line_ends) = (at + length, line_ends + 1);
            }
            at += length;
        }
        let (last, starts_line) = (line..span.end, line_ends > 0 || due == Due::Nothing);
        match due {
            _ if starts_line && has_space(&last) => note(Flaw::LeadingSpace, last),
            _ if starts_line => {}
            Due::Space(_) if last.len() > 1 && has_space(&last) => note(Flaw::DoubleSpace, last),
            Due::LineEnd(Some(Flaw::NoFinalNewline)) => {
                self.gap_ends_text(last.clone(), note);
                note(Flaw::NoFinalNewline, last.end..last.end);
            }
            Due::LineEnd(Some(flaw)) => note(flaw, last),
            Due::LineEnd(None) if last.end == self.text.len() => self.gap_ends_text(last, note),
            _ => {}
        }
    }

    fn gap_ends_text(self, span: Range<usize>, note: &mut impl FnMut(Flaw, Range<usize>)) {
        if self.text[span.clone()].contains(&b' ') {
            note(Flaw::TrailingSpace, span);
        }
    }
}
