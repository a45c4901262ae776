//! The spacing outside the cases: before the first, between two, and after the last.
//!
//! Such text is a *boundary*. It may hold the knight's number of cases or the puzzle's closing `0 0`, and
//! it may lie across several batches, so its bytes are gathered as the batches are accepted.

use std::ops::Range;

use super::rules::{ExpectedGap, Note, SpacedText, SpacingRule};
use crate::{
    Accepted, Problem,
    text::{BOM, first_line_length, words::Words},
};

/// Only this much of a boundary is checked, so that a gigabyte of blank lines need not be kept. No
/// invalid file passes for that reason: a tidy boundary is at most a few dozen bytes long, so a longer
/// one always breaks a rule within this limit.
const CHECKED_BYTES: usize = 256;

/// What follows a boundary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum AfterBoundary {
    /// A case, at this offset of the input.
    Case(u64),
    /// The end of the input.
    End,
    /// Something that cannot be read, so it is not known what the boundary should have been.
    Fault,
}

/// The first [`CHECKED_BYTES`] from the start of a boundary. They may run on into the next case.
#[derive(Debug)]
pub(super) struct BoundaryText {
    /// Where it starts in the input.
    start: u64,
    bytes: Vec<u8>,
    /// The batches that gave the bytes, each with the index in `bytes` of the first that it gave.
    sources: Vec<(usize, Accepted)>,
}

impl BoundaryText {
    /// The boundary that starts at the offset `at` of `accepted`.
    pub(super) fn starting_in(accepted: &Accepted, at: usize) -> Self {
        let start = accepted.offset + at as u64;
        let mut boundary = Self { start, bytes: Vec::new(), sources: Vec::new() };
        boundary.extend(accepted);
        boundary
    }

    /// Takes those bytes of the batch of `accepted` that it does not have yet.
    pub(super) fn extend(&mut self, accepted: &Accepted) {
        let room = CHECKED_BYTES - self.bytes.len();
        let end = self.start + self.bytes.len() as u64;
        if room > 0
            && let Some(known) = end.checked_sub(accepted.offset)
            && let Some(new) = accepted.batch.text().get(known as usize..)
        {
            self.sources.push((self.bytes.len(), accepted.clone()));
            self.bytes.extend(new.iter().take(room));
        }
    }

    pub(super) fn first_line_length(&self) -> usize {
        first_line_length(&self.bytes)
    }

    /// The batch in which `span` of the boundary starts, and the span there.
    pub(super) fn place_in_batch(&self, span: Range<usize>) -> (&Accepted, Range<usize>) {
        let source = self.sources.iter().rfind(|(first, _)| *first <= span.start);
        let (_, accepted) = source.expect("a boundary starts in a batch");
        let start = (self.start + span.start as u64 - accepted.offset) as usize;
        (accepted, start..start + span.len())
    }

    /// Notes each rule that it breaks, now that it is known what comes `after` it.
    pub(super) fn check(
        &self,
        problem: Problem,
        allows_crlf: bool,
        after: AfterBoundary,
        note: &mut impl Note,
    ) {
        let starts_input = self.start == 0;
        let has_bom = starts_input && self.bytes.starts_with(BOM);
        if has_bom {
            note(SpacingRule::Bom, 0..0);
        }
        let input_start = starts_input.then_some(if has_bom { BOM.len() } else { 0 });
        let text = SpacedText { bytes: &self.bytes, allows_crlf };
        let (text, without_line_end) = match after {
            AfterBoundary::Case(offset) => {
                let length = (offset - self.start).min(CHECKED_BYTES as u64) as usize;
                (text.up_to(length), SpacingRule::MissingBreak)
            }
            AfterBoundary::End => (text, SpacingRule::NoFinalNewline),
            AfterBoundary::Fault => return check_before_a_fault(text, input_start, note),
        };
        let numbers = match problem.counts_cases() {
            true if starts_input => 1,
            false if after == AfterBoundary::End => 2,
            _ => 0,
        };
        check_line(text, ExpectedLine { input_start, numbers, without_line_end }, note);
    }
}

/// Checks a `gap` between two cases of one batch. It is judged exactly as a boundary between two batches
/// is, up to the same limit, so that no result depends on where batches are cut.
pub(super) fn check_between_cases(text: SpacedText, gap: Range<usize>, note: &mut impl Note) {
    let bytes = &text.bytes[gap.start..gap.end.min(gap.start + CHECKED_BYTES)];
    let expected =
        ExpectedLine { input_start: None, numbers: 0, without_line_end: SpacingRule::MissingBreak };
    check_line(SpacedText { bytes, ..text }, expected, &mut |rule, span: Range<usize>| {
        note(rule, gap.start + span.start..gap.start + span.end);
    });
}

/// Checks `text`, which runs on into a case that cannot be read, for what is wrong in any gap, such as a
/// CRLF or a tab. That tells how a file was saved even if its very first case is at fault.
fn check_before_a_fault(text: SpacedText, input_start: Option<usize>, note: &mut impl Note) {
    let mut end = input_start.unwrap_or(0);
    for word in Words::new(text.bytes, end, false).iter().take_while(|word| word.value.is_some()) {
        let starts_input = input_start == Some(end);
        let expected = if starts_input { ExpectedGap::Nothing } else { ExpectedGap::Space(None) };
        text.check_gap(end..word.span.start, expected, note);
        end = word.span.end;
    }
}

/// What a tidy boundary holds: a line end, and then perhaps one line of numbers with its own line end.
struct ExpectedLine {
    /// If the input starts in the boundary, the offset after any BOM. No line end comes first there.
    input_start: Option<usize>,
    /// The numbers on that line.
    numbers: usize,
    /// The rule that is broken if the last line end is missing.
    without_line_end: SpacingRule,
}

fn check_line(text: SpacedText, expected: ExpectedLine, note: &mut impl Note) {
    // Where the boundary was cut off, a last CR may have lost its LF, and a line end may still follow.
    let is_cut_off = text.bytes.len() == CHECKED_BYTES;
    let text =
        text.up_to(text.bytes.len() - usize::from(is_cut_off && text.bytes.ends_with(b"\r")));
    let line_end = |at, otherwise| match expected.input_start == Some(at) {
        true => ExpectedGap::Nothing,
        false => ExpectedGap::LineEnd(otherwise),
    };
    let mut end = expected.input_start.unwrap_or(0);
    for (index, word) in Words::new(text.bytes, end, true).iter().enumerate() {
        let gap = end..word.span.start;
        if index == expected.numbers || word.value.is_none() {
            // This is a title or trailing text, which the reader reports.
            return text.up_to(gap.end).check_gap(gap, line_end(end, None), note);
        }
        let expected_gap = match index {
            0 => line_end(end, Some(SpacingRule::MissingBreak)),
            _ => ExpectedGap::Space(Some(SpacingRule::ExtraBreak)),
        };
        text.check_gap(gap, expected_gap, note);
        text.check_number(&word, note);
        end = word.span.end;
    }
    let otherwise = (!is_cut_off).then_some(expected.without_line_end);
    text.check_gap(end..text.bytes.len(), line_end(end, otherwise), note);
}
