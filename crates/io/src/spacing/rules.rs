//! The rules of spacing, and finding the places that break them a word at a time.
//!
//! To add a rule that every tidy case keeps, give it a variant and a message here, note it in
//! [`SpacedText::check_gap`], and list it in `docs/validate.md`. A tidy case never gets here, so a rule that
//! one could break, such as a longest line, is a bound and belongs in `problem/bounds.rs`.

use std::ops::Range;

use crate::{
    Size,
    text::words::{Word, Words, first_char},
};

/// A way in which a readable input can differ from a tidy one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SpacingRule {
    Bom,
    Crlf,
    LoneReturn,
    Tab,
    Separator,
    StrayCharacter,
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

impl SpacingRule {
    /// The rule's stable name, which several rules may share, and its message.
    pub(super) fn name_and_message(self) -> (&'static str, &'static str) {
        match self {
            Self::Bom => ("bom", "the file starts with a byte order mark"),
            Self::Crlf => ("crlf", "the line ends with CRLF, not LF (--crlf allows it)"),
            Self::LoneReturn => ("line-end", "a carriage return stands without a line feed"),
            Self::Tab => ("tab", "a tab; numbers take one space between them"),
            Self::Separator => ("separator", "a comma or semicolon; numbers take one space"),
            Self::StrayCharacter => {
                ("stray-character", "a character that is no digit, space or line feed")
            }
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

    /// Whether writing the same numbers again, tidily, is sure to give what the writer meant. It is not if
    /// the rows disagree with the header, since the header may be the part that is wrong.
    pub(super) fn is_harmless(self) -> bool {
        match self {
            Self::ShortRow | Self::LongRow => false,
            Self::Bom
            | Self::Crlf
            | Self::LoneReturn
            | Self::Tab
            | Self::Separator
            | Self::StrayCharacter
            | Self::LeadingSpace
            | Self::DoubleSpace
            | Self::TrailingSpace
            | Self::BlankLine
            | Self::LeadingZero
            | Self::MissingBreak
            | Self::ExtraBreak
            | Self::NoFinalNewline => true,
        }
    }
}

/// A callback for each place that breaks a rule.
pub(super) trait Note: FnMut(SpacingRule, Range<usize>) {}

impl<F: FnMut(SpacingRule, Range<usize>)> Note for F {}

/// What a tidy input has in some gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ExpectedGap {
    /// No byte at all, as before the first number of the input.
    Nothing,
    /// One space. A line end in its place breaks this rule, if one is given.
    Space(Option<SpacingRule>),
    /// One line end. A gap without any breaks this rule, if one is given.
    LineEnd(Option<SpacingRule>),
}

/// A place among the words of a case.
#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    /// The number of words before it, with the header's two.
    pub(super) word: u64,
    /// Whether the board has a line break among its cells. If not, it is all on one line, which is a
    /// harmless lack of line breaks and not a row that is too long.
    pub(super) has_rows: bool,
    /// Whether all rows so far had the right length. After a wrong one, all later rows are out of step
    /// with the header too, and are not reported.
    pub(super) rows_agree: bool,
}

/// Text whose spacing is checked.
#[derive(Clone, Copy, Debug)]
pub(super) struct SpacedText<'a> {
    pub(super) bytes: &'a [u8],
    /// Whether a line may end with CRLF as well as LF.
    pub(super) allows_crlf: bool,
}

impl SpacedText<'_> {
    pub(super) fn up_to(self, end: usize) -> Self {
        Self { bytes: &self.bytes[..end], ..self }
    }

    /// Checks the whole case at `span`.
    pub(super) fn check_case(self, span: Range<usize>, size: Size, note: &mut impl Note) {
        let words = Words::new(&self.bytes[..span.end], span.start, true);
        // The header's two words and the first cell are skipped.
        let has_rows = words.iter().skip(3).any(|word| word.starts_line);
        self.check_words(span, size, Position { word: 0, has_rows, rows_agree: true }, note);
    }

    /// Checks the words of a case that are at `span`, each with the gap before it. Returns whether the
    /// rows still agree with the header.
    pub(super) fn check_words(
        self,
        span: Range<usize>,
        size: Size,
        start: Position,
        note: &mut impl Note,
    ) -> bool {
        let mut rows_agree = start.rows_agree;
        let mut end = span.start;
        let words = Words::new(&self.bytes[..span.end], span.start, true).iter();
        for (index, word) in (start.word..).zip(words) {
            let starts_row = index >= 2 && (index - 2).is_multiple_of(size.cols().into());
            let expected = match (index, starts_row) {
                (0, _) => ExpectedGap::Nothing,
                (1, _) => ExpectedGap::Space(Some(SpacingRule::ExtraBreak)),
                (_, true) if index == 2 || !start.has_rows => {
                    ExpectedGap::LineEnd(Some(SpacingRule::MissingBreak))
                }
                (_, true) => ExpectedGap::LineEnd(rows_agree.then_some(SpacingRule::LongRow)),
                (_, false) => ExpectedGap::Space(rows_agree.then_some(SpacingRule::ShortRow)),
            };
            rows_agree &= index <= 2 || starts_row == word.starts_line;
            self.check_gap(end..word.span.start, expected, note);
            self.check_number(&word, note);
            end = word.span.end;
        }
        rows_agree
    }

    pub(super) fn check_number(self, word: &Word, note: &mut impl Note) {
        if word.value.is_some() && word.span.len() > 1 && self.bytes[word.span.start] == b'0' {
            note(SpacingRule::LeadingZero, word.span.clone());
        }
    }

    /// Checks the gap at `span`: each of its characters, each line that ends in it, and then the part
    /// after the last line end.
    pub(super) fn check_gap(self, span: Range<usize>, expected: ExpectedGap, note: &mut impl Note) {
        // Whether nothing but this gap stands on the current line.
        let mut is_line_empty = expected == ExpectedGap::Nothing;
        let mut line_start = span.start;
        let mut at = span.start;
        while at < span.end {
            let (length, broken) = self.character(&self.bytes[at..span.end]);
            if let Some(rule) = broken {
                note(rule, at..at + length);
            }
            if matches!(self.bytes[at], b'\n' | b'\r') {
                let before_end = line_start..at;
                if is_line_empty {
                    note(SpacingRule::BlankLine, before_end);
                } else if let ExpectedGap::Space(Some(rule)) = expected {
                    note(rule, before_end);
                } else {
                    self.note_any_space(SpacingRule::TrailingSpace, before_end, note);
                }
                is_line_empty = true;
                line_start = at + length;
            }
            at += length;
        }

        let rest = line_start..span.end;
        match expected {
            _ if is_line_empty => self.note_any_space(SpacingRule::LeadingSpace, rest, note),
            ExpectedGap::Space(_) if rest.len() > 1 => {
                self.note_any_space(SpacingRule::DoubleSpace, rest, note);
            }
            ExpectedGap::LineEnd(Some(SpacingRule::NoFinalNewline)) => {
                self.note_any_space(SpacingRule::TrailingSpace, rest, note);
                note(SpacingRule::NoFinalNewline, span.end..span.end);
            }
            ExpectedGap::LineEnd(Some(rule)) => note(rule, rest),
            ExpectedGap::LineEnd(None) if span.end == self.bytes.len() => {
                self.note_any_space(SpacingRule::TrailingSpace, rest, note);
            }
            _ => {}
        }
    }

    /// The length of the character that `gap` starts with, where a CRLF counts as one, and the rule that
    /// it breaks wherever it stands.
    fn character(self, gap: &[u8]) -> (usize, Option<SpacingRule>) {
        match gap {
            [b' ' | b'\n', ..] => (1, None),
            [b'\r', b'\n', ..] => (2, (!self.allows_crlf).then_some(SpacingRule::Crlf)),
            [b'\r', ..] => (1, Some(SpacingRule::LoneReturn)),
            [b'\t', ..] => (1, Some(SpacingRule::Tab)),
            [b',' | b';', ..] => (1, Some(SpacingRule::Separator)),
            _ => (first_char(gap).map_or(1, char::len_utf8), Some(SpacingRule::StrayCharacter)),
        }
    }

    /// Notes `rule` at `span` if that holds a space. Its other characters have been noted one by one.
    fn note_any_space(self, rule: SpacingRule, span: Range<usize>, note: &mut impl Note) {
        if self.bytes[span.clone()].contains(&b' ') {
            note(rule, span);
        }
    }
}
