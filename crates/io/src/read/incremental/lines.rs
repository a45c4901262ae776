//! How a board's cells lie on lines, and whether that shows where the board ends.
//!
//! Boards are read by counting numbers. In a legal board the count is surely right, but an illegal
//! one may lack a number or have one too many, which shifts every later case. Reading goes on after
//! an illegal board only if its lines confirm the count.

use casemill_simd::Simd;

use super::{Incremental, StretchCounts};
use crate::{
    Fault,
    read::{Cells, FAULT_MARGIN},
    text::words::{Halt, Word, Words},
};

/// The line of a board's last cell must end within this many bytes. A fixed length, and one within the
/// margin of a segment, keeps the outcome from depending on where the text is cut.
const LINE_END_REACH: usize = FAULT_MARGIN / 2;

/// What the line breaks among a board's cells have been so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LinesSoFar {
    /// The first cell, from 0, that starts a line but no row, or a row but no line.
    out_of_step: Option<u64>,
    /// Whether a cell after the first starts a line.
    pub(crate) has_rows: bool,
}

impl LinesSoFar {
    pub(super) fn note_word(&mut self, cell: u64, cols: u32, starts_line: bool) {
        self.has_rows |= starts_line && cell > 0;
        if self.out_of_step.is_none() && starts_line != cell.is_multiple_of(cols.into()) {
            self.out_of_step = Some(cell);
        }
    }

    /// False if the first cell that is out of step lies in the stretch: only its words can tell which.
    pub(super) fn can_take(&self, counts: &StretchCounts) -> bool {
        counts.lines_are_rows || self.out_of_step.is_some()
    }

    pub(super) fn note_stretch(&mut self, counts: &StretchCounts) {
        self.has_rows |= counts.has_line_break;
    }

    /// Whether each row has a line of its own, or else all cells share one.
    fn is_regular(&self) -> bool {
        self.out_of_step.is_none() || !self.has_rows
    }

    /// Words that name the first row of the wrong length, if rows of the right length came before it.
    pub(crate) fn describe_odd_row(&self, cols: u32) -> Option<String> {
        let cell = self.out_of_step?;
        // The row, from 1, of the cell before. Its line went on past the row, or else ended inside it.
        let row = cell.div_ceil(cols.into());
        let how = if cell.is_multiple_of(cols.into()) { "more" } else { "fewer" };
        (row > 1).then(|| format!("row {row} has {how} numbers than the header says"))
    }
}

/// A reader that takes any words as cells, and accepts a board whose lines confirm where it ends: they
/// are regular, and the last cell ends a line.
pub(crate) struct LineCheck;

impl LineCheck {
    /// No user sees this fault: the one that made the board illegal is reported instead.
    fn require(holds: bool, cells: &Cells) -> Result<(), Fault> {
        let message = "the board's lines do not show where it ends";
        if holds { Ok(()) } else { Err(Fault::new("row-length", cells.header.clone(), message)) }
    }
}

impl Incremental for LineCheck {
    fn begin(&mut self, _: &Cells) {}

    #[inline(always)]
    fn take_stretch<S: Simd>(&mut self, _: S, cells: &Cells, _: &[u8], _: &StretchCounts) -> bool {
        cells.lines.is_regular()
    }

    fn take_word(&mut self, cells: &Cells, _: &Word) -> Result<(), Fault> {
        Self::require(cells.lines.is_regular(), cells)
    }

    fn finish(&mut self, cells: &Cells) -> Result<(), Halt> {
        Self::require(cells.lines.is_regular(), cells)?;
        let Words { text, at, ends_input } = cells.words;
        let is_cut_short = at + LINE_END_REACH > text.len();
        let seen = &text[..text.len().min(at + LINE_END_REACH)];
        let mut after = Words::new(seen, at, ends_input && is_cut_short);
        let ends_line = after.skip_gap() || after.ends_input && after.at == seen.len();
        if !ends_line && is_cut_short && !ends_input {
            return Err(Halt::Incomplete);
        }
        Ok(Self::require(ends_line, cells)?)
    }
}
