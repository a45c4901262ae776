//! How a case lies on lines, and whether that shows where it ends.
//!
//! Boards are read by counting numbers. In a legal board the count is surely right. An illegal one may lack a
//! number or have one too many, and reading on would then give later cases the wrong numbers, or make up
//! cases that are not there. So an illegal board is passed only on the evidence of its lines:
//!
//! - It is written in one of three regular [styles](Styles), and starts and ends with a line.
//! - The next case starts in the same style, or the data ends.
//!
//! The second test is needed because a wrong count can end with a line by chance. Here the first board lacks a
//! row, and the next header stands in for it. Only the "case" after it, whose rows are too short, shows that:
//!
//! ```text
//! 2 2
//! 2 0
//! 3 2    the second case's header, taken for a row
//! 2 3    its first row, taken for a header
//! 5 1
//! ```

use std::ops::Range;

use casemill_simd::Simd;

use super::{Incremental, StretchCounts};
use crate::{
    Batch, Fault, Size,
    read::{Cells, FAULT_MARGIN},
    text::{
        first_line_length,
        words::{Halt, Word, Words},
    },
};

/// The bytes after an illegal board that are looked at. A fixed length, and one within the margin of a
/// segment, keeps the outcome from depending on where the text is cut.
const LOOK_AHEAD: usize = FAULT_MARGIN / 2;

/// The regular styles that a case fits. A board of one row fits the first two.
#[derive(Clone, Copy)]
struct Styles {
    /// The header has a line, and so has each row.
    line_per_row: bool,
    /// The header has a line, and all cells share the next.
    line_per_board: bool,
    /// The header and all cells share a line.
    line_per_case: bool,
}

impl Styles {
    fn overlap(self, other: Self) -> bool {
        self.line_per_row && other.line_per_row
            || self.line_per_board && other.line_per_board
            || self.line_per_case && other.line_per_case
    }
}

/// What the line breaks in a case have been so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LinesSoFar {
    /// Whether the header starts a line, and has both its numbers on that line.
    is_header_whole: bool,
    /// Whether a line ends after the header.
    is_header_alone: bool,
    /// The first cell, from 0, that starts a line but no row, or a row but no line.
    out_of_step: Option<u64>,
    /// Whether a cell after the first starts a line.
    pub(crate) has_rows: bool,
}

impl LinesSoFar {
    /// The lines of a case of which only the `header` in `batch` has been read.
    pub(crate) fn after(batch: &Batch, header: Range<usize>) -> Self {
        let is_header_whole = batch.starts_line_at(header.start)
            && first_line_length(&batch.text()[header.clone()]) == header.len();
        Self { is_header_whole, ..Self::default() }
    }

    pub(super) fn note_word(&mut self, cell: u64, cols: u32, starts_line: bool) {
        self.is_header_alone |= starts_line && cell == 0;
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

    fn styles(&self) -> Styles {
        let is_header_whole = self.is_header_whole;
        Styles {
            line_per_row: is_header_whole && self.out_of_step.is_none(),
            line_per_board: is_header_whole && self.is_header_alone && !self.has_rows,
            line_per_case: is_header_whole && !self.is_header_alone && !self.has_rows,
        }
    }

    /// Whether it still fits any style.
    fn is_regular(&self) -> bool {
        self.styles().overlap(self.styles())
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

/// A reader that takes any words as cells, and accepts a board whose lines confirm where it ends.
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
        let sees_the_end = at + LOOK_AHEAD > text.len();
        if sees_the_end && !ends_input {
            return Err(Halt::Incomplete);
        }
        let after = Words::new(&text[..text.len().min(at + LOOK_AHEAD)], at, sees_the_end);
        Ok(Self::require(is_followed_in_step(cells, after), cells)?)
    }
}

/// What stands where a case should start.
enum NextCase<'a> {
    /// The data ends here.
    End,
    /// A case of this size, which is in step as far as it can be seen. The words are its cells.
    InStep(Size, Words<'a>),
    OutOfStep,
    /// The text that is looked at ends before a whole header.
    Unseen,
}

/// Whether `after`, the text after the board of `cells`, ends the data or starts a case in the same style.
fn is_followed_in_step(cells: &Cells, mut after: Words) -> bool {
    let has_two_numbers_per_line =
        cells.size.cols() == 2 || (cells.size.cells() == 2 && !cells.lines.has_rows);
    match next_case(cells, &mut after) {
        NextCase::End => true,
        NextCase::OutOfStep | NextCase::Unseen => false,
        NextCase::InStep(..) if !has_two_numbers_per_line => true,
        // Where every line looks like a header, one case is too little evidence.
        // Its numbers must look legal too, and all other cases in sight must be in step.
        NextCase::InStep(size, next_cells) => {
            cells.problem.could_follow(size, next_cells)
                && loop {
                    match next_case(cells, &mut after) {
                        NextCase::InStep(..) => {}
                        NextCase::OutOfStep => break false,
                        NextCase::End | NextCase::Unseen => break true,
                    }
                }
        }
    }
}

/// Moves `words` past a case, and tells whether it is written in a style of the board of `cells`.
fn next_case<'a>(cells: &Cells, words: &mut Words<'a>) -> NextCase<'a> {
    let (rows, cols) = match (words.next(), words.next()) {
        (Ok(None), _) => return NextCase::End,
        (Ok(Some(rows)), Ok(Some(cols))) if rows.starts_line && !cols.starts_line => (rows, cols),
        (Err(_), _) | (Ok(Some(Word { starts_line: true, .. })), Err(_)) => {
            return NextCase::Unseen;
        }
        _ => return NextCase::OutOfStep,
    };
    let sides = rows.value.zip(cols.value);
    if sides == Some((0, 0)) && !cells.problem.counts_cases() {
        let ends_line = words.clone().iter().next().is_none_or(|word| word.starts_line);
        return if ends_line { NextCase::End } else { NextCase::OutOfStep };
    }
    let Some(size) = sides.and_then(|(rows, cols)| Size::new(rows, cols)) else {
        return NextCase::OutOfStep;
    };
    let next_cells = words.clone();
    let mut lines = LinesSoFar { is_header_whole: true, ..LinesSoFar::default() };
    for cell in 0..size.cells() {
        match words.next() {
            Ok(Some(word)) => lines.note_word(cell, size.cols(), word.starts_line),
            Ok(None) => return NextCase::OutOfStep,
            Err(_) if cell == 0 => return NextCase::Unseen,
            Err(_) => break,
        }
    }
    let ends_line = words.clone().iter().next().is_none_or(|word| word.starts_line);
    if ends_line && cells.lines.styles().overlap(lines.styles()) {
        NextCase::InStep(size, next_cells)
    } else {
        NextCase::OutOfStep
    }
}
