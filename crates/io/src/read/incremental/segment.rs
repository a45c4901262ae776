//! A large case of a stream, read one batch at a time so that its text is never held whole.
//!
//! The part of the case in one batch is a [`Segment`]. Each is accepted as text without any case, and the
//! last as text with one, so lines are counted and progress is shown as for any other batch. A segment ends
//! after a whole word, and the few bytes after it are carried over to the next.

use std::ops::Range;

use super::{LineCheck, LinesSoFar};
use crate::{
    Accepted, Batch, Diagnostic, Document, Fault, Format, Next, ReadOptions, Size,
    read::{Cells, FAULT_MARGIN, rows},
    text::words::{Halt, Words},
};

/// The part of a large case that one batch holds. Its offsets count in that batch.
#[derive(Debug)]
pub struct Segment<'a, Board> {
    /// The case's number, from 1.
    pub case: u64,
    /// What its header says.
    pub size: Size,
    /// Whether the case ends here.
    pub is_last: bool,
    /// The board, if the case ends here and is legal.
    pub board: Option<&'a Board>,
    /// Why the board is illegal, from the segment that shows it on. Reading goes on for as long as the
    /// board's lines may confirm where it ends.
    pub fault: Option<&'a Diagnostic>,
    /// The header, if the case starts here.
    pub(crate) header: Option<Range<usize>>,
    /// The cells, each with the gap before it.
    pub(crate) cells: Range<usize>,
    pub(crate) cells_before: u64,
    /// Whether a cell after the first has started a line, here or earlier.
    pub(crate) has_rows: bool,
    start: &'a Start,
}

impl<Board> Segment<'_, Board> {
    /// A diagnostic at the case's header, in whichever batch that stands.
    pub fn at_header(&self, rule: &'static str, message: String) -> Diagnostic {
        let Start { text, header } = self.start;
        text.locate(Fault::new(rule, header.clone(), message), Some(self.case))
    }
}

/// The batch in which a case starts is kept, since some faults show only at the end of the case but
/// are placed at its header.
#[derive(Debug)]
struct Start {
    text: Accepted,
    header: Range<usize>,
}

/// The state of a large case between two batches.
#[derive(Debug)]
pub struct SegmentReader<F> {
    format: F,
    size: Size,
    start: Start,
    /// Whether no segment has been read yet.
    is_at_header: bool,
    /// The number of cells that were read.
    read: u64,
    lines: LinesSoFar,
    /// The first fault, once the board has proven illegal.
    fault: Option<Diagnostic>,
    /// The warning for a first case whose lines disagree with its header. It is given once the case ends.
    warning: Option<Diagnostic>,
}

impl<F: Format> SegmentReader<F> {
    /// A reader for the case at the start of `batch`, the text that `document` is to accept next.
    /// `None` unless that is a large case of a stream, and enough of it is there to begin.
    pub fn open(document: &Document, batch: &Batch, options: &ReadOptions) -> Option<Self> {
        if !batch.is_streamed() || document.cases_left() == 0 {
            return None;
        }
        let mut words = Words::new(batch.text(), 0, batch.is_last());
        words.skip_gap();
        let case = words.clone();
        let size = words.size().filter(|&size| options.is_large(size))?;
        let start = Start { text: document.place_of(batch), header: case.at..words.at };
        let is_first = start.text.first_case() == 1;
        // The header is quoted in messages, and the first case's lines are compared with it.
        let lacks_text = words.at + FAULT_MARGIN > batch.text().len()
            || is_first && words.clone().iter().nth(rows::SHAPE_WORDS).is_none();
        if lacks_text && !batch.is_last() {
            return None;
        }
        let warning = is_first.then(|| rows::check_shape(case)).flatten();
        let warning = warning.map(|fault| start.text.locate(fault, Some(1)));
        let mut format = F::default();
        format.begin(&Cells::new(F::PROBLEM, size, start.header.clone(), words));
        let lines = LinesSoFar::after(batch, start.header.clone());
        Some(Self { format, size, start, is_at_header: true, read: 0, lines, fault: None, warning })
    }

    /// Reads the case's part of `batch`, and has `document` accept it. Until the case ends, what comes
    /// next is to extend the rest of the batch and to read that here.
    pub fn read<'a>(
        &'a mut self,
        document: &mut Document,
        batch: Batch,
        options: &ReadOptions,
    ) -> (Accepted, Segment<'a, F::Board>, Next) {
        let header = std::mem::take(&mut self.is_at_header).then(|| self.start.header.clone());
        let from = header.as_ref().map_or(0, |header| header.end);
        let place = document.place_of(&batch);
        let words = Words::new(batch.text(), from, batch.is_last());
        let mut cells = Cells::new(F::PROBLEM, self.size, NOT_IN_BATCH, words);
        cells.read = self.read;
        cells.lines = self.lines;
        cells.can_point_back = false;

        // A word is read only with the margin after it that a fault needs.
        let margin = if batch.is_last() { 0 } else { FAULT_MARGIN };
        let limit = batch.text().len().saturating_sub(margin);
        let mut outcome = Ok(());
        if self.fault.is_none() {
            outcome = super::read(&mut self.format, &mut cells, options.kernel, limit);
            if let Err(Halt::Fault(found)) = &outcome {
                let fault = cells.naming_odd_row(Fault::clone(found));
                self.fault = Some(self.locate(&place, fault));
            }
        }
        if self.fault.is_some() {
            outcome = super::read(&mut LineCheck, &mut cells, options.kernel, limit);
        }
        let cells_before = std::mem::replace(&mut self.read, cells.read);
        let end = cells.words.at;
        let is_last = outcome.is_ok();
        self.lines = cells.lines;

        if let Some(warning) = self.warning.take_if(|_| is_last) {
            document.warn(warning);
        }
        let (accepted, mut next) = document.accept_segment(batch, end, is_last);
        if let (Err(Halt::Fault(_)), Some(fault)) = (outcome, &self.fault) {
            let case_start = self.start.text.offset + self.start.header.start as u64;
            next = document.fail(case_start, fault.clone());
        }
        let segment = Segment {
            case: place.first_case(),
            size: self.size,
            is_last,
            board: (is_last && self.fault.is_none()).then(|| self.format.board()),
            fault: self.fault.as_ref(),
            header,
            cells: from..end,
            cells_before,
            has_rows: self.lines.has_rows,
            start: &self.start,
        };
        (accepted, segment, next)
    }

    fn locate(&self, batch: &Accepted, mut fault: Fault) -> Diagnostic {
        let case = batch.first_case();
        if fault.span != NOT_IN_BATCH {
            return batch.locate_illegal(fault, case);
        }
        fault.span = self.start.header.clone();
        self.start.text.locate_illegal(fault, case)
    }
}

/// Stands for the header while a segment is read. No word has an empty span.
const NOT_IN_BATCH: Range<usize> = 0..0;
