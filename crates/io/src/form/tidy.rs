//! Vouching for the form of a legal case with vector masks.
//!
//! A legal case has at least a known number of digits, and a gap between every two numbers. If it is
//! no longer than that, no number has a leading zero and each gap is one byte. What is left to see is
//! that the right number of spaces stands before each line feed.

use std::ops::Range;

use casemill_simd::{BLOCK, LOOKBACK, Simd};

use crate::{
    Problem, Size,
    window::{block, through, window},
};

/// The length of a case in the judge's form, without its last line end.
#[inline(always)]
fn least_length(problem: Problem, size: Size) -> u64 {
    let digits = |side: u32| u64::from(side.max(1).ilog10()) + 1;
    digits(size.rows()) + digits(size.cols()) + 1 + problem.board_bytes(size)
}

/// Knows tidy cases. It remembers the last short one, which a run of tiny boards repeats.
#[derive(Debug, Default)]
pub(super) struct Tidiness {
    model: Option<(Size, usize, [u64; 2])>,
}

impl Tidiness {
    /// Whether the legal case at `span` is in the judge's form.
    #[inline(always)]
    pub(super) fn holds<S: Simd>(
        &mut self,
        simd: S,
        problem: Problem,
        text: &[u8],
        span: Range<usize>,
        size: Size,
        crlf: bool,
    ) -> bool {
        let mut outline = None;
        if span.len() <= BLOCK
            && !crlf
            && let Some(block) = text[span.start..].first_chunk()
        {
            let inside = through(span.len() as u32 - 1);
            let gaps = [simd.find(block, b' ') & inside, simd.find(block, b'\n') & inside];
            outline = Some((size, span.len(), gaps));
            if outline == self.model {
                return true;
            }
        }
        let returns = span.len() as u64 - least_length(problem, size);
        let tidy = (crlf || returns == 0) && has_rows(simd, text, span, size, returns);
        self.model = outline.filter(|_| tidy);
        tidy
    }
}

/// Whether the spaces and line feeds at `span` are those of `size`, with CR before `returns` of the feeds.
#[inline(always)]
fn has_rows<S: Simd>(simd: S, text: &[u8], span: Range<usize>, size: Size, returns: u64) -> bool {
    let (mut spaces, mut lines, mut due, mut astray, mut pairs) = (0, 0, 1, 0, 0);
    let mut spare = [0; LOOKBACK + BLOCK];
    let mut at = span.start;
    while at < span.end {
        let block = block(window(text, at, &mut spare));
        let inside = through((span.end - at).min(BLOCK) as u32 - 1);
        let (here, mut feeds) = (simd.find(block, b' ') & inside, simd.find(block, b'\n') & inside);
        while feeds != 0 {
            astray |= due ^ (spaces + (here & (feeds - 1) & !feeds).count_ones());
            if returns > 0 {
                pairs += u64::from(text[at + feeds.trailing_zeros() as usize - 1] == b'\r');
            }
            (lines, due, feeds) =
                (lines + 1, due.wrapping_add(size.cols() - 1), feeds & (feeds - 1));
        }
        (spaces, at) = (spaces + here.count_ones(), at + BLOCK);
    }
    astray == 0 && lines == size.rows() && spaces == due && pairs == returns
}
