//! Reading the cases of one batch.

use std::ops::Range;

use casemill_simd::{GAPS, Kernel, Simd, dispatch};

use crate::{
    Batch, Fault, LargeBoard, MAX_CELLS, Problem, Run, Size,
    incremental::{self, Incremental, Layout, LayoutCheck},
    lines::Extent,
    rows,
    words::{Halt, Word, Words},
};

/// A fault stands only with this much text after it, so that neither it nor its excerpt can depend
/// on where a batch was cut.
pub(crate) const FAULT_MARGIN: usize = 2048;

/// A board with more cells is large. The statements' boards are not.
const LARGE_CELLS: u64 = 1 << 20;

/// How boards are read.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The vector code to use.
    pub kernel: Kernel,
    /// Reads all parts of a very large puzzle, on several threads, and joins them in order.
    pub share_large_board: Option<fn(&LargeBoard) -> Option<Run>>,
    /// A board with more cells than this is checked as it arrives, and its faults are named without
    /// reading on. Only tests change it from the default of 2²⁰.
    #[doc(hidden)]
    pub large_cells: Option<u64>,
}

impl ReadOptions {
    #[inline(always)]
    pub(crate) fn is_large(&self, size: Size) -> bool {
        size.cells() > self.large_cells.unwrap_or(LARGE_CELLS)
    }
}

/// A problem's reader of boards, with its scratch memory.
pub trait Format: Default + Send + 'static + private::Read<<Self as Format>::Board> {
    /// The problem that it reads.
    const PROBLEM: Problem;
    /// What it keeps of a legal board.
    type Board;
}

pub(crate) mod private {
    use super::*;

    /// What the vector code makes of a board.
    pub enum Scanned {
        /// It is legal, and its last digit is just before this offset.
        Legal(usize),
        /// The text ends inside it.
        RanOut,
        /// The plain reader must decide.
        Unsure,
    }

    pub trait Read<Board>: Incremental {
        /// Tries the board whose header ends at `text[at]`.
        fn scan<S: Simd>(
            &mut self,
            simd: S,
            size: Size,
            text: &[u8],
            at: usize,
            options: &ReadOptions,
        ) -> Scanned;

        /// Reads a board that is not large the plain way.
        fn read(&mut self, cells: &mut Cells) -> Result<(), Halt>;

        /// The board that was last found legal.
        fn board(&self) -> &Board;

        /// Reads up to `most` cases from `next` on that are laid out like the one just scanned at
        /// `model`, if the format has a quicker way for those. Returns their number.
        #[inline(always)]
        fn repeat<S: Simd>(
            &mut self,
            _simd: S,
            _text: &[u8],
            _model: Range<usize>,
            _next: &mut usize,
            _most: u64,
            _visit: &mut impl FnMut(Case<Board>),
        ) -> u64 {
            0
        }
    }

    /// The words of one board.
    pub struct Cells<'a> {
        pub(crate) words: Words<'a>,
        pub(crate) size: Size,
        pub(crate) header: Range<usize>,
        pub(super) problem: Problem,
        /// The number of words read, and the span of the last.
        pub(crate) read: u64,
        pub(crate) latest: Range<usize>,
        /// Kept up only while the board is read [incrementally](incremental).
        pub(crate) layout: Layout,
        /// Whether a fault must be named without the words before it. That holds for every large board
        /// of a stream, even one that is held whole, so that no message depends on the size of batches.
        pub(super) forgets: bool,
    }
}

use private::{Cells, Scanned};

impl<'a> Cells<'a> {
    pub(crate) fn new(
        problem: Problem,
        size: Size,
        header: Range<usize>,
        words: Words<'a>,
    ) -> Self {
        let (latest, layout) = (header.clone(), Layout::default());
        Self { words, size, header, problem, read: 0, latest, layout, forgets: false }
    }

    pub(crate) fn forgetting(self, forgets: bool) -> Self {
        Self { forgets, ..self }
    }

    pub(crate) fn left(&self) -> u64 {
        self.size.cells() - self.read
    }

    /// `fault`, ending with `lead` and the place of the board's first word of `value` if that is known.
    pub(crate) fn pointing_to_first(&self, value: u64, lead: &str, fault: Fault) -> Fault {
        let mut board = Words::new(self.words.text, self.header.end, true).iter();
        match (!self.forgets).then(|| board.find(|word| word.value == Some(value))).flatten() {
            Some(first) => fault.pointing_to(lead, first.span.start),
            None => fault,
        }
    }

    /// `fault` with the row that may have caused it, where that row cannot be pointed to.
    pub(crate) fn without_earlier_text(&self, mut fault: Fault) -> Fault {
        if let Some(row) = self.layout.odd_row(self.size.cols()).filter(|_| self.forgets) {
            fault.message += &format!("; {row}");
        }
        fault
    }

    /// Has `format` read the board the plain way or, if it is large, incrementally.
    pub(crate) fn read_with<F: Format>(
        &mut self,
        format: &mut F,
        options: &ReadOptions,
    ) -> Result<(), Halt> {
        if !options.is_large(self.size) {
            return format.read(self);
        }
        // A reader of its own, so that the memory for a board that is not finished is freed at once.
        let mut reader = F::default();
        reader.begin(self);
        incremental::read(&mut reader, self, options.kernel, self.words.text.len())?;
        *format = reader;
        Ok(())
    }

    /// Moves to the end of the board, and fails unless its lines confirm that it ends there.
    pub(crate) fn check_layout(&mut self, kernel: Kernel) -> Result<(), Halt> {
        incremental::read(&mut LayoutCheck, self, kernel, self.words.text.len())
    }

    /// The next cell's word, or `None` after the last.
    #[inline]
    pub(crate) fn next(&mut self) -> Result<Option<Word>, Halt> {
        if self.left() == 0 {
            return Ok(None);
        }
        let word = self.words.next()?.ok_or_else(|| self.cut_short())?;
        (self.read, self.latest) = (self.read + 1, word.span.clone());
        Ok(Some(word))
    }

    pub(crate) fn cut_short(&self) -> Fault {
        let (read, cells, noun) = (self.read, self.size.cells(), self.problem.cell_noun());
        if read < self.size.cols().into() {
            let message =
                format!("the header promises {cells} {noun}, but the input ends after {read}");
            Fault::new("cut-short", self.header.clone(), message)
        } else {
            let message = format!("the input ends after {read} of {cells} {noun}");
            let place = if self.forgets { &self.header } else { &self.latest };
            Fault::new("cut-short", place.clone(), message)
        }
    }
}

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
    /// The text, or the number of cases allowed, is used up.
    Exhausted,
    /// `0 0` was read.
    Terminator,
    Halt(Halt),
}

/// How far a batch was read, on the guess that a case starts at its first word.
#[derive(Clone, Debug)]
pub struct Reading {
    pub(crate) cases: u64,
    pub(crate) consumed: usize,
    pub(crate) stop: Stop,
    /// Of the consumed text, if that cannot be counted again later.
    pub(crate) extent: Option<Extent>,
}

impl Reading {
    /// The number of cases.
    pub fn cases(&self) -> u64 {
        self.cases
    }
}

/// The legal cases at the start of a batch.
#[derive(Debug)]
pub struct Cases<'a, F> {
    format: &'a mut F,
    batch: &'a Batch,
    pub(crate) options: &'a ReadOptions,
    most: u64,
    /// The cases up to the last illegal one that was passed, and the offset after them.
    passed: (u64, usize),
    /// The cases read, the bytes that they take, and why there are no more.
    outcome: Option<(u64, usize, Stop)>,
}

impl<'a, F: Format> Cases<'a, F> {
    /// Up to `most` cases of `batch`.
    pub fn new(format: &'a mut F, batch: &'a Batch, most: u64, options: &'a ReadOptions) -> Self {
        Self { format, batch, options, most, passed: (0, 0), outcome: None }
    }

    /// The text of the batch, which [`Case::offset`] counts in.
    pub fn text(&self) -> &'a [u8] {
        self.batch.text()
    }

    /// Visits the cases in order. Mark `visit` `#[inline(always)]` if tiny cases matter.
    pub fn for_each(&mut self, mut visit: impl FnMut(Case<F::Board>)) {
        self.outcome = Some(dispatch!(self.options.kernel, |simd| self.read(simd, &mut visit)));
    }

    /// If [`Cases::for_each`] has stopped at an illegal board whose lines show where it ends, counts
    /// that case as read. `for_each` then goes on after it.
    #[doc(hidden)]
    pub fn pass_illegal(&mut self) -> Option<IllegalCase<'a>> {
        let text = self.text();
        let Some((count, start, Stop::Halt(halt @ Halt::Fault(_)))) = &mut self.outcome else {
            return None;
        };
        let mut words = Words::new(text, *start, self.batch.is_last());
        let size = words.size()?;
        let mut cells = Cells::new(F::PROBLEM, size, *start..words.at, words);
        let confirmed = match cells.check_layout(self.options.kernel) {
            Err(Halt::Fault(_)) => return None,
            other => other.is_ok(),
        };
        let (Halt::Fault(fault), true) = (std::mem::replace(halt, Halt::Incomplete), confirmed)
        else {
            return None;
        };
        let case = Case::new(&(), text, *start..cells.words.at);
        (self.passed, self.outcome) = ((*count + 1, cells.words.at), None);
        Some(IllegalCase { case, size, fault: *fault })
    }

    /// How far the batch reads.
    pub fn finish(mut self) -> Reading {
        if self.outcome.is_none() {
            self.for_each(|_| {});
        }
        let (cases, consumed, stop) = self.outcome.take().expect("the batch was read");
        let extent = || Extent::of(self.options.kernel, &self.text()[..consumed]);
        let reading =
            Reading { cases, consumed, stop, extent: self.batch.is_streamed().then(extent) };
        self.batch.release();
        reading
    }

    #[inline(always)]
    fn read<S: Simd>(
        &mut self,
        simd: S,
        visit: &mut impl FnMut(Case<F::Board>),
    ) -> (u64, usize, Stop) {
        let (text, last) = (self.text(), self.batch.is_last());
        let (mut count, mut start) = (self.passed.0, skip_plain_gaps(text, self.passed.1));
        while count < self.most && start < text.len() {
            let scanned = match quick_header(text, start) {
                Some((size, at)) => self.format.scan(simd, size, text, at, self.options),
                _ => Scanned::Unsure,
            };
            let (span, vouched) = match scanned {
                Scanned::Legal(end) if end < text.len() || last => (start..end, true),
                Scanned::Legal(_) | Scanned::RanOut if !last && !self.is_arriving(start) => {
                    return (count, start, Stop::Halt(Halt::Incomplete));
                }
                _ => match self.read_plainly(start) {
                    Ok(span) => (span, false),
                    Err((consumed, stop)) => return (count, consumed, stop),
                },
            };
            visit(Case::new(self.format.board(), text, span.clone()));
            (count, start) = (count + 1, skip_plain_gaps(text, span.end));
            if vouched {
                count += self.format.repeat(simd, text, span, &mut start, self.most - count, visit);
                start = skip_plain_gaps(text, start);
            }
        }
        (count, start, Stop::Exhausted)
    }

    /// Whether the case at `start` is a large one of a stream. What has come of it is then checked
    /// without waiting for the rest.
    #[cold]
    fn is_arriving(&self, start: usize) -> bool {
        let is_large = |(size, _)| self.options.is_large(size);
        self.batch.is_streamed() && quick_header(self.text(), start).is_some_and(is_large)
    }

    /// The span of the next case, or else how much is consumed and why reading stops.
    #[inline(never)]
    fn read_plainly(&mut self, at: usize) -> Result<Range<usize>, (usize, Stop)> {
        let mut words = Words::new(self.text(), at, self.batch.is_last());
        words.skip_gap();
        let (start, from_start) = (words.at, words.clone());
        if start == words.text.len() {
            return Err((start, Stop::Exhausted));
        }
        let mut forgets = false;
        let halt = match read_header(F::PROBLEM, &mut words) {
            Ok(None) => return Err((words.at, Stop::Terminator)),
            Ok(Some(size)) => {
                forgets = self.batch.is_streamed() && self.options.is_large(size);
                let mut cells =
                    Cells::new(F::PROBLEM, size, start..words.at, words).forgetting(forgets);
                let outcome = cells.read_with(self.format, self.options);
                words = cells.words.clone();
                match outcome {
                    Ok(()) => return Ok(start..words.at),
                    Err(Halt::Fault(fault)) => cells.without_earlier_text(*fault).into(),
                    Err(halt) => halt,
                }
            }
            Err(halt) => halt,
        };
        let halt = match halt {
            _ if !words.last && words.at + FAULT_MARGIN > words.text.len() => Halt::Incomplete,
            Halt::Fault(fault) if !forgets => {
                let seen = &words.text[..words.text.len().min(words.at + FAULT_MARGIN)];
                let ends_input = words.at + FAULT_MARGIN > words.text.len() && words.last;
                rows::blame_row(Words::new(seen, from_start.at, ends_input), *fault).into()
            }
            halt => halt,
        };
        Err((start, Stop::Halt(halt)))
    }
}

/// A case's size, or `None` for the `0 0` that ends the input.
fn read_header(problem: Problem, words: &mut Words) -> Result<Option<Size>, Halt> {
    // There is a word, unless a mapped file has changed since the caller saw it.
    let first = words.next()?.ok_or(Halt::Incomplete)?;
    let rows = words.number(&first)?;
    let lone = || Fault::new("cut-short", first.span.clone(), "the input ends inside a header");
    let second = words.next()?.ok_or_else(lone)?;
    let cols = words.number(&second)?;
    let (shown, span) =
        (format!("{} × {}", words.show(&first), words.show(&second)), first.span.start..words.at);
    match (Size::new(rows, cols), rows.min(cols)) {
        (Some(size), _) => Ok(Some(size)),
        _ if (rows, cols) == (0, 0) && !problem.counts_cases() => Ok(None),
        (_, 0) => {
            Err(Fault::new("empty-board", span, format!("a board of {shown} has no cells")).into())
        }
        _ => {
            let message = format!("a board of {shown} is past the limit of {MAX_CELLS} cells");
            Err(Fault::new("too-large", span, message).into())
        }
    }
}

#[inline(always)]
pub(crate) fn is_plain_gap(byte: u8) -> bool {
    const MASK: u64 = {
        let (mut mask, mut gap) = (0, 0);
        while gap < GAPS.len() {
            mask |= 1 << GAPS[gap];
            gap += 1;
        }
        mask
    };
    byte < 64 && MASK >> byte & 1 == 1
}

#[inline(always)]
fn skip_plain_gaps(text: &[u8], mut at: usize) -> usize {
    while text.get(at).is_some_and(|&byte| is_plain_gap(byte)) {
        at += 1;
    }
    at
}

/// An everyday header at `text[at]`, and the offset of the gap after it.
#[inline(always)]
fn quick_header(text: &[u8], at: usize) -> Option<(Size, usize)> {
    #[inline(always)]
    fn number(text: &[u8], start: usize) -> Option<(u64, usize)> {
        let mut value = 0;
        for at in start..start + 10 {
            match *text.get(at)? {
                digit @ b'0'..=b'9' => value = value * 10 + u64::from(digit - b'0'),
                byte => return is_plain_gap(byte).then_some((value, at)),
            }
        }
        None
    }
    let (rows, gap) = number(text, at)?;
    let second = skip_plain_gaps(text, gap + 1);
    let (cols, end) = number(text, second).filter(|_| second - gap < 64)?;
    Some((Size::new(rows, cols)?, end))
}
