//! How a board's cells lie on lines, and whether that shows where the board ends.
//!
//! Boards are read by counting numbers. In a legal board the count is surely right, but an illegal
//! one may lack a number or have one too many, which shifts every later case. Reading goes on after
//! an illegal board only if its lines confirm the count.

use casemill_simd::Simd;

use super::{Incremental, Outline};
use crate::{
    Fault,
    cases::{FAULT_MARGIN, private::Cells},
    words::{Halt, Word, Words},
};

/// What the line breaks among a board's cells have been so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Layout {
    /// The first cell, from 0, that starts a line but no row, or a row but no line.
    out_of_step: Option<u64>,
    /// Whether a cell after the first starts a line.
    pub(crate) has_lines: bool,
}

impl Layout {
    pub(super) fn note_word(&mut self, cell: u64, cols: u32, starts_line: bool) {
        self.has_lines |= starts_line && cell > 0;
        if self.out_of_step.is_none() && starts_line != cell.is_multiple_of(cols.into()) {
            self.out_of_step = Some(cell);
        }
    }

    /// False if the first cell that is out of step lies in the stretch: only its words can tell which.
    pub(super) fn can_take(&self, outline: &Outline) -> bool {
        outline.lines_are_rows || self.out_of_step.is_some()
    }

    pub(super) fn note_stretch(&mut self, outline: &Outline) {
        self.has_lines |= outline.has_line_break;
    }

    /// Whether each row has a line of its own, or else all cells share one.
    fn is_regular(&self) -> bool {
        self.out_of_step.is_none() || !self.has_lines
    }

    /// Words that name the first row of the wrong length, if rows of the right length came before it.
    pub(crate) fn odd_row(&self, cols: u32) -> Option<String> {
        let (cell, cols) = (self.out_of_step?, u64::from(cols));
        let (row, how) = (cell.div_ceil(cols), if cell % cols == 0 { "more" } else { "fewer" });
        (row > 1).then(|| format!("row {row} has {how} numbers than the header says"))
    }
}

/// A reader that takes any words as cells, and accepts a board whose lines confirm where it ends: they
/// are regular, and the last cell ends a line.
pub(crate) struct LayoutCheck;

impl LayoutCheck {
    /// No user sees this fault: the one that made the board illegal is reported instead.
    fn require(holds: bool, cells: &Cells) -> Result<(), Fault> {
        let message = "the board's lines do not show where it ends";
        if holds { Ok(()) } else { Err(Fault::new("row-length", cells.header.clone(), message)) }
    }
}

impl Incremental for LayoutCheck {
    fn begin(&mut self, _: &Cells) {}

    #[inline(always)]
    fn take_stretch<S: Simd>(&mut self, _: S, cells: &Cells, _: &[u8], _: &Outline) -> bool {
        cells.layout.is_regular()
    }

    fn take_word(&mut self, cells: &Cells, _: &Word) -> Result<(), Fault> {
        Self::require(cells.layout.is_regular(), cells)
    }

    fn finish(&mut self, cells: &Cells) -> Result<(), Halt> {
        Self::require(cells.layout.is_regular(), cells)?;
        // Only a fixed length is looked at, so that the outcome cannot depend on where the text is cut.
        let Words { text, at, last } = cells.words;
        let seen = &text[..text.len().min(at + FAULT_MARGIN / 2)];
        let is_all = at + FAULT_MARGIN / 2 > text.len();
        let mut after = Words::new(seen, at, last && is_all);
        let ends_line = after.skip_gap() || after.last && after.at == seen.len();
        if !ends_line && is_all && !last {
            return Err(Halt::Incomplete);
        }
        Ok(Self::require(ends_line, cells)?)
    }
}
