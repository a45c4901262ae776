//! Writing a case that was read again, in the judge's form.

use casemill_simd::{Kernel, dispatch};

use super::{
    flaw::Page,
    tidy::{self, Mould},
};
use crate::{Accepted, Case, Problem, Segment, source::note_change, words::Words};

impl<Board> Case<'_, Board> {
    /// Appends it, a case of `problem`, in the judge's form. If it has that form, this is a copy.
    pub fn write(&self, problem: Problem, kernel: Kernel, out: &mut Vec<u8>) {
        let (page, span) = (Page { text: self.text, crlf: false }, 0..self.text.len());
        let size = Words::new(self.text, 0, true).size();
        let mould = size.map(|size| Mould::new(problem, size));
        if mould
            .is_some_and(|mould| dispatch!(kernel, |simd| tidy::is_tidy(simd, page, span, mould)))
        {
            out.extend_from_slice(self.text);
            out.push(b'\n');
        } else {
            self.write_tidy(b"\n", out);
        }
    }

    /// Appends it in the judge's form, with `line_end` after each line.
    pub fn write_tidy(&self, line_end: &[u8], out: &mut Vec<u8>) {
        match Words::new(self.text, 0, true).size() {
            Some(size) => write_numbers(self.text, 2, size.cols(), line_end, out),
            None => note_change(self.text, ()),
        }
    }
}

impl<Board> Segment<'_, Board> {
    /// Appends it in the judge's form. `accepted` is its text.
    pub fn write(&self, accepted: &Accepted, out: &mut Vec<u8>) {
        let cols = self.size.cols();
        let left_in_row = |cells: u64| cols - (cells % u64::from(cols)) as u32;
        if let Some(header) = &self.header {
            write_numbers(&accepted.text()[header.clone()], 2, cols, b"\n", out);
        }
        let text = &accepted.text()[self.cells.clone()];
        match self.tidy_outline(accepted, false) {
            // A segment has the gap before each cell, and what is written has the gap after.
            Some(outline) => {
                let ends_row = left_in_row(self.cells_before + outline.words) == cols;
                out.extend_from_slice(&text[1..]);
                out.push(if ends_row { b'\n' } else { b' ' });
            }
            None => write_numbers(text, left_in_row(self.cells_before), cols, b"\n", out),
        }
    }
}

/// Appends the numbers of `text` without leading zeros: `left` of them on this line, and then `cols` on
/// each.
fn write_numbers(text: &[u8], mut left: u32, cols: u32, line_end: &[u8], out: &mut Vec<u8>) {
    for word in Words::new(text, 0, true).iter() {
        let digits = &text[word.span];
        let zeros = digits.iter().take_while(|&&digit| digit == b'0').count();
        out.extend_from_slice(&digits[zeros.min(digits.len() - 1)..]);
        out.extend_from_slice(if left == 1 { line_end } else { b" " });
        left = if left == 1 { cols } else { left - 1 };
    }
}
