//! Writing a case that was read once more, with the same numbers and tidy spacing.

use casemill_simd::{Kernel, dispatch};

use super::{rules::SpacedText, vector};
use crate::{
    Accepted, Case, Problem, Segment, read::HEADER, source::note_change, text::words::Words,
};

impl<'a, Board> Case<'a, Board> {
    /// Its text and place alone. A call that gets only those lets the caller's loop keep the board in registers.
    #[doc(hidden)]
    #[inline(always)]
    pub fn without_board(&self) -> Case<'a, ()> {
        Case { board: &(), text: self.text, offset: self.offset }
    }

    /// Appends it, a case of `problem`, spaced as a judge requires. If it is so already, this is a copy.
    pub fn write(&self, problem: Problem, kernel: Kernel, out: &mut Vec<u8>) {
        let text = SpacedText { bytes: self.text, allows_crlf: false };
        let is_tidy = Words::new(self.text, 0, true).size().is_some_and(|size| {
            dispatch!(kernel, |simd| vector::is_tidy(simd, text, 0..self.text.len(), problem, size))
        });
        if is_tidy {
            out.extend_from_slice(self.text);
            out.push(b'\n');
        } else {
            self.write_tidy(b"\n", out);
        }
    }

    /// Appends it spaced as a judge requires, with `line_end` after each line.
    pub fn write_tidy(&self, line_end: &[u8], out: &mut Vec<u8>) {
        match Words::new(self.text, 0, true).size() {
            Some(size) => write_numbers(self.text, HEADER as u32, size.cols(), line_end, out),
            None => note_change(self.text, ()),
        }
    }
}

impl<Board> Segment<'_, Board> {
    /// Appends it, spaced as a judge requires. `accepted` is its text.
    pub fn write(&self, accepted: &Accepted, out: &mut Vec<u8>) {
        let cols = self.size.cols();
        let column_after = |cells: u64| (cells % u64::from(cols)) as u32;
        if let Some(header) = &self.header {
            write_numbers(&accepted.text()[header.clone()], HEADER as u32, cols, b"\n", out);
        }
        let text = &accepted.text()[self.cells.clone()];
        match self.counts_if_tidy(accepted, false) {
            // A segment has the gap before each cell, but a cell is written with the gap after it.
            Some(counts) => {
                let ends_row = column_after(self.cells_before + counts.words) == 0;
                out.extend_from_slice(&text[1..]);
                out.push(if ends_row { b'\n' } else { b' ' });
            }
            None => write_numbers(text, cols - column_after(self.cells_before), cols, b"\n", out),
        }
    }
}

/// Appends the numbers of `text` without leading zeros: `left_on_line` of them on the current line, and
/// then `cols` on each.
fn write_numbers(
    text: &[u8],
    mut left_on_line: u32,
    cols: u32,
    line_end: &[u8],
    out: &mut Vec<u8>,
) {
    for word in Words::new(text, 0, true).iter() {
        let digits = &text[word.span];
        let zeros = digits.iter().take_while(|&&digit| digit == b'0').count();
        out.extend_from_slice(&digits[zeros.min(digits.len() - 1)..]);
        out.extend_from_slice(if left_on_line == 1 { line_end } else { b" " });
        left_on_line = if left_on_line == 1 { cols } else { left_on_line - 1 };
    }
}
