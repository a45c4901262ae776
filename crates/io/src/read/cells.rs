//! The words of one board, as the plain reader and the incremental reader take them.

use std::ops::Range;

use casemill_simd::Kernel;

use super::incremental::{self, LineCheck, LinesSoFar};
use crate::{
    Batch, Fault, Format, Problem, ReadOptions, Size,
    text::words::{Halt, Word, Words},
};

/// A place among the cells of a board.
pub struct Cells<'a> {
    pub(crate) problem: Problem,
    pub(crate) size: Size,
    /// The span of the case's header.
    pub(crate) header: Range<usize>,
    /// Stands just after the last cell that was read.
    pub(crate) words: Words<'a>,
    /// The number of cells that were read.
    pub(crate) read: u64,
    /// The span of the last cell that was read, or at first the header's.
    pub(crate) latest: Range<usize>,
    /// Only the incremental reader keeps this up to date.
    pub(crate) lines: LinesSoFar,
    /// Whether a fault may point back to earlier cells of the board.
    ///
    /// A large board of a stream may be read in segments, and then its earlier text is gone. This is
    /// false for every such board, even one that happens to lie in a single batch, because a message
    /// must not depend on where batches are cut.
    pub(crate) can_point_back: bool,
}

impl<'a> Cells<'a> {
    /// The cells that follow `header`. `words` stands at the header's end.
    pub(crate) fn new(
        problem: Problem,
        size: Size,
        header: Range<usize>,
        words: Words<'a>,
    ) -> Self {
        Self {
            problem,
            size,
            latest: header.clone(),
            header,
            words,
            read: 0,
            lines: LinesSoFar::default(),
            can_point_back: true,
        }
    }

    /// The number of cells that are not read yet.
    pub(crate) fn left(&self) -> u64 {
        self.size.cells() - self.read
    }

    /// The next cell's word, or `None` after the last.
    #[inline]
    pub(crate) fn next(&mut self) -> Result<Option<Word>, Halt> {
        if self.left() == 0 {
            return Ok(None);
        }
        let word = self.words.next()?.ok_or_else(|| self.cut_short())?;
        self.read += 1;
        self.latest = word.span.clone();
        Ok(Some(word))
    }

    /// Has `format` read the board a word at a time or, if it is large, incrementally.
    pub(crate) fn read_with<F: Format>(
        &mut self,
        format: &mut F,
        options: &ReadOptions,
    ) -> Result<(), Halt> {
        if !options.is_large(self.size) {
            return format.read_plainly(self);
        }
        // A fresh reader is used, so that its memory is freed at once if the board is not finished.
        let mut reader = F::default();
        reader.begin(self);
        let outcome = incremental::read(&mut reader, self, options.kernel, self.words.text.len());
        match outcome {
            Ok(()) => *format = reader,
            Err(Halt::Fault(fault)) => return Err(self.naming_odd_row(*fault).into()),
            Err(Halt::Incomplete) => return Err(Halt::Incomplete),
        }
        Ok(())
    }

    /// Moves to the end of the board whatever its words are, and fails unless its lines confirm that it
    /// ends there. `batch` is the one that its text is from.
    pub(crate) fn check_lines(&mut self, batch: &Batch, kernel: Kernel) -> Result<(), Halt> {
        self.lines = LinesSoFar::after(batch, self.header.clone());
        incremental::read(&mut LineCheck, self, kernel, self.words.text.len())
    }

    /// The fault of an input that ends here.
    pub(crate) fn cut_short(&self) -> Fault {
        let read = self.read;
        let cells = self.size.cells();
        let noun = self.problem.cell_noun();
        // With less than a row there, the header is more likely to be wrong than the rest to be lost.
        if read < self.size.cols().into() {
            let message =
                format!("the header promises {cells} {noun}, but the input ends after {read}");
            return Fault::new("cut-short", self.header.clone(), message);
        }
        let place = if self.can_point_back { &self.latest } else { &self.header };
        Fault::new(
            "cut-short",
            place.clone(),
            format!("the input ends after {read} of {cells} {noun}"),
        )
    }

    /// Ends the message of `fault` with `lead` and the place of the first cell that holds `value`, if a
    /// fault may point back.
    pub(crate) fn pointing_to_first(&self, value: u64, lead: &str, fault: Fault) -> Fault {
        if !self.can_point_back {
            return fault;
        }
        let mut board = Words::new(self.words.text, self.header.end, true).iter();
        match board.find(|word| word.value == Some(value)) {
            Some(first) => fault.pointing_to(lead, first.span.start),
            None => fault,
        }
    }

    /// Adds the number of a row of the wrong length, the likely cause of `fault`, to its message. That is
    /// only done where [`blame_row`](super::rows::blame_row) cannot point to the row itself.
    pub(crate) fn naming_odd_row(&self, mut fault: Fault) -> Fault {
        if !self.can_point_back
            && let Some(row) = self.lines.describe_odd_row(self.size.cols())
        {
            fault.message += &format!("; {row}");
        }
        fault
    }
}
