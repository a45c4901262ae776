//! The loop over the cases of one batch.

use std::ops::Range;

use casemill_simd::{Kernel, Simd, dispatch};

use super::{Cells, Scanned, Visitor, header, rows, small::SmallReader};
use crate::{
    Batch, BoardPart, Fault, Format, LargeBoard, ReadOptions, Size,
    text::{
        lines::Extent,
        skip_plain_gaps,
        words::{Halt, Words},
    },
};

/// A fault is reported only if the batch has this much text after it, or ends the input. Otherwise the
/// batch is extended first. A message quotes the text after the fault and may look at the next row, so
/// without this margin it could depend on where the batch was cut.
pub(crate) const FAULT_MARGIN: usize = 2048;

/// One legal case.
#[derive(Debug)]
#[non_exhaustive]
pub struct Case<'a, Board> {
    /// Its board.
    pub board: &'a Board,
    /// Its text, from the header's first digit to the board's last.
    pub text: &'a [u8],
    /// Where that text starts in the batch.
    pub offset: usize,
}

impl<'a, Board> Case<'a, Board> {
    #[inline(always)]
    pub(crate) fn new(board: &'a Board, batch: &'a [u8], span: Range<usize>) -> Self {
        Self { board, offset: span.start, text: &batch[span] }
    }

    /// The span of its text in the batch.
    #[inline(always)]
    pub(crate) fn span(&self) -> Range<usize> {
        self.offset..self.offset + self.text.len()
    }

    /// The span of its header in the batch.
    #[inline]
    pub fn header(&self) -> Range<usize> {
        let mut words = Words::new(self.text, 0, true);
        words.size();
        self.offset..self.offset + words.at
    }
}

/// A case whose board is illegal, but whose lines show where it ends.
#[derive(Debug)]
#[non_exhaustive]
pub struct IllegalCase<'a> {
    /// Its text and place.
    pub case: Case<'a, ()>,
    /// What its header says.
    pub size: Size,
    /// What is wrong with it.
    pub fault: Fault,
}

/// Why the reading of a batch ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// The text is used up, or the most cases that were allowed are read.
    Exhausted,
    /// The `0 0` that ends the input was read.
    Terminator,
    /// The next case is illegal, or the batch ends inside it.
    Halt(Halt),
}

/// How far a batch was read, on the guess that a case starts at its first word.
#[derive(Clone, Debug)]
pub struct Reading {
    pub(crate) cases: u64,
    /// The bytes up to the place where reading stopped, which is never inside a case.
    pub(crate) consumed: usize,
    pub(crate) stop: Stop,
    /// The lines and columns of those bytes. They are counted only in a stream, whose text will be gone
    /// by the time that a later fault needs its line number.
    pub(crate) extent: Option<Extent>,
}

impl Reading {
    /// The number of cases.
    pub fn cases(&self) -> u64 {
        self.cases
    }

    #[inline(always)]
    fn new(cases: u64, consumed: usize, stop: Stop) -> Self {
        Self { cases, consumed, stop, extent: None }
    }
}

/// The legal cases at the start of a batch.
#[derive(Debug)]
pub struct Cases<'a, F> {
    format: &'a mut F,
    batch: &'a Batch,
    options: &'a ReadOptions,
    /// The most cases that may be read.
    most: u64,
    /// The number of cases and the offset at which `for_each` starts. They move past an illegal case.
    start: (u64, usize),
    /// The outcome of the last `for_each`.
    reading: Option<Reading>,
    /// The outcome of reading the parts of [`Cases::large_board`], until `for_each` uses it.
    parts: Option<Option<BoardPart>>,
    small: SmallReader,
}

impl<'a, F: Format> Cases<'a, F> {
    /// Up to `most` cases of `batch`.
    pub fn new(format: &'a mut F, batch: &'a Batch, most: u64, options: &'a ReadOptions) -> Self {
        let small = SmallReader::default();
        Self { format, batch, options, most, start: (0, 0), reading: None, parts: None, small }
    }

    /// The text of the batch, which [`Case::offset`] counts in.
    pub fn text(&self) -> &'a [u8] {
        self.batch.text()
    }

    pub(crate) fn kernel(&self) -> Kernel {
        self.options.kernel
    }

    /// Visits the cases in order. Mark `visit` `#[inline(always)]` if tiny cases matter.
    pub fn for_each(&mut self, mut visit: impl FnMut(Case<F::Board>)) {
        self.show(&mut visit);
    }

    /// [`Cases::for_each`] for a `visitor` that may take small cases a group at a time.
    #[doc(hidden)]
    pub fn show(&mut self, visitor: &mut impl Visitor<F>) {
        self.format.begin_batch(self.batch.is_streamed());
        if let Some(parts) = self.parts.take() {
            self.format.use_parts(parts);
        }
        self.reading = Some(dispatch!(self.options.kernel, |simd| self.read(simd, visitor)));
    }

    /// The batch's first board, if it is so large that threads should share it. The caller may read its
    /// parts and hand them to [`Cases::use_parts`]. If it does not, `for_each` reads them in turn.
    #[doc(hidden)]
    pub fn large_board(&self) -> Option<LargeBoard<'a>> {
        let text = self.text();
        let (size, at) = header::read_quickly(text, skip_plain_gaps(text, 0))?;
        let is_unread = self.most > 0 && self.start == (0, 0);
        F::large_board(self.options.kernel, size, text, at).filter(|_| is_unread)
    }

    /// Takes all parts of [`Cases::large_board`], joined in order, or `None` if one could not be read.
    #[doc(hidden)]
    pub fn use_parts(&mut self, parts: Option<BoardPart>) {
        self.parts = self.large_board().map(|_| parts);
    }

    /// If [`Cases::for_each`] has stopped at an illegal board whose lines show where it ends, counts
    /// that case as read. The next `for_each` then goes on after it.
    #[doc(hidden)]
    pub fn pass_illegal(&mut self) -> Option<IllegalCase<'a>> {
        let text = self.text();
        let reading = self.reading.as_mut()?;
        let Stop::Halt(Halt::Fault(fault)) = &reading.stop else { return None };
        let start = reading.consumed;
        let mut words = Words::new(text, start, self.batch.is_last());
        let size = words.size()?;
        let mut cells = Cells::new(F::PROBLEM, size, start..words.at, words);
        match cells.check_lines(self.batch, self.options.kernel) {
            Ok(()) => {}
            Err(Halt::Fault(_)) => return None,
            Err(Halt::Incomplete) => {
                // Only more text can tell whether the fault ends the reading.
                reading.stop = Stop::Halt(Halt::Incomplete);
                return None;
            }
        }
        let case = Case::new(&(), text, start..cells.words.at);
        let illegal = IllegalCase { case, size, fault: Fault::clone(fault) };
        self.start = (reading.cases + 1, cells.words.at);
        self.reading = None;
        Some(illegal)
    }

    /// How far the batch reads, for [`Document::accept`](crate::Document::accept).
    #[doc(hidden)]
    pub fn finish(mut self) -> Reading {
        if self.reading.is_none() {
            self.show(&mut ());
        }
        let mut reading = self.reading.take().expect("the batch was read");
        if self.batch.is_streamed() {
            reading.extent = Some(Extent::of(self.kernel(), &self.text()[..reading.consumed]));
        }
        self.batch.release_pages();
        reading
    }

    #[inline(always)]
    fn read<S: Simd>(&mut self, simd: S, visitor: &mut impl Visitor<F>) -> Reading {
        let text = self.text();
        let ends_input = self.batch.is_last();
        let mut count = self.start.0;
        let mut start = skip_plain_gaps(text, self.start.1);
        while count < self.most && start < text.len() {
            let header = header::read_quickly(text, start);
            if header.is_some_and(|(size, _)| size.cells() <= F::SMALL_CELLS) {
                let (most, format) = (self.most - count, &mut *self.format);
                let (cases, end) = simd.vectorize(
                    #[inline(always)]
                    || self.small.read(simd, format, text, start, most, visitor),
                );
                if cases > 0 {
                    count += cases;
                    start = skip_plain_gaps(text, end);
                    continue;
                }
            }
            let scanned = match header {
                Some((size, at)) => self.format.scan(simd, size, text, at, self.options),
                None => Scanned::Unsure,
            };
            let span = match scanned {
                // At the very end of a batch, the last number might go on in the next.
                Scanned::Legal(end) if end < text.len() || ends_input => start..end,
                Scanned::Legal(_) | Scanned::RanOut
                    if !ends_input && !self.is_large_and_streamed(start) =>
                {
                    return Reading::new(count, start, Stop::Halt(Halt::Incomplete));
                }
                _ => match self.read_without_scan(start) {
                    Ok(span) => span,
                    Err((consumed, stop)) => return Reading::new(count, consumed, stop),
                },
            };
            visitor.visit(Case::new(self.format.board(), text, span.clone()));
            count += 1;
            start = skip_plain_gaps(text, span.end);
        }
        Reading::new(count, start, Stop::Exhausted)
    }

    /// Whether the case at `start` is a large one of a stream. What has arrived of such a case is checked
    /// at once, since the rest may be gigabytes that a fault makes needless.
    #[cold]
    fn is_large_and_streamed(&self, start: usize) -> bool {
        let header = header::read_quickly(self.text(), start);
        self.batch.is_streamed() && header.is_some_and(|(size, _)| self.options.is_large(size))
    }

    /// The span of the first case from the offset `at` on. If there is no legal one, the error has the
    /// bytes that are consumed and the reason to stop.
    #[inline(never)]
    fn read_without_scan(&mut self, at: usize) -> Result<Range<usize>, (usize, Stop)> {
        let mut words = Words::new(self.text(), at, self.batch.is_last());
        words.skip_gap();
        let start = words.at;
        if start == words.text.len() {
            return Err((start, Stop::Exhausted));
        }
        let size = match header::read(F::PROBLEM, &mut words) {
            Ok(Some(size)) => size,
            Ok(None) => return Err((words.at, Stop::Terminator)),
            Err(halt) => return Err((start, stop_for(halt, &words, None))),
        };
        let mut cells = Cells::new(F::PROBLEM, size, start..words.at, words);
        cells.can_point_back = !(self.batch.is_streamed() && self.options.is_large(size));
        match cells.read_with(self.format, self.options) {
            Ok(()) => Ok(start..cells.words.at),
            Err(halt) => {
                let case_start = cells.can_point_back.then_some(start);
                Err((start, stop_for(halt, &cells.words, case_start)))
            }
        }
    }
}

/// What `halt`, met at `words`, means for the batch. With the offset of its case, a fault is traced back
/// to a row of the wrong length if there is one.
fn stop_for(halt: Halt, words: &Words, case_start: Option<usize>) -> Stop {
    let margin_end = words.at + FAULT_MARGIN;
    let lacks_margin = margin_end > words.text.len();
    Stop::Halt(match (halt, case_start) {
        _ if lacks_margin && !words.ends_input => Halt::Incomplete,
        (Halt::Fault(fault), Some(start)) => {
            let seen = &words.text[..margin_end.min(words.text.len())];
            rows::blame_row(Words::new(seen, start, lacks_margin), *fault).into()
        }
        (halt, _) => halt,
    })
}
