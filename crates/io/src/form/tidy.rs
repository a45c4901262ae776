//! Vouching for the form of a legal case with vector masks.
//!
//! A legal case has at least a known number of digits, and a gap between every two numbers. If it is
//! no longer than that, no number has a leading zero and each gap is one byte. What is left to see is
//! that the right number of spaces stands before each line feed.

use std::{array, ops::Range};

use casemill_simd::{BLOCK, LOOKBACK, Simd};

use super::flaw::Page;
use crate::{
    Problem, Size,
    window::{block, through, window},
};

/// What the judge's form makes of a size.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mould {
    pub(super) size: Size,
    /// The bytes of a case.
    least: u64,
    pub(super) has_one_digit_cells: bool,
}

impl Mould {
    pub(super) fn new(problem: Problem, size: Size) -> Self {
        let has_one_digit_cells = problem.digits(size) == size.cells();
        Self { size, least: problem.case_bytes(size), has_one_digit_cells }
    }
}

/// Whether the legal case at `span` is in the judge's form.
#[inline(always)]
pub(super) fn is_tidy<S: Simd>(
    simd: S,
    page: Page,
    span: Range<usize>,
    Mould { least, has_one_digit_cells, size }: Mould,
) -> bool {
    // Only a mapped file that has changed can have a case that is too short for its header.
    let Some(returns) = (span.len() as u64 + 1).checked_sub(least) else { return false };
    if returns == 0 && has_one_digit_cells {
        return has_even_rows(simd, page.text, span, size);
    }
    (page.crlf || returns == 0) && has_rows(simd, page.text, span, size, returns)
}

/// With one digit to a cell, the line feeds have fixed places, and all other gaps must be spaces.
#[inline(always)]
fn has_even_rows<S: Simd>(simd: S, text: &[u8], span: Range<usize>, size: Size) -> bool {
    let (row, mut spare) = (2 * size.cols() as usize, [0; LOOKBACK + BLOCK]);
    let (blocks, rest) = text[span.clone()].as_chunks();
    let last = simd.find(block(window(text, span.end - rest.len(), &mut spare)), b' ');
    let mut spaces = u64::from((last & ((1 << rest.len()) - 1)).count_ones());
    for block in blocks {
        spaces += u64::from(simd.find(block, b' ').count_ones());
    }
    let (mut at, mut astray) = (span.end - row * size.rows() as usize, 0);
    while at < span.end {
        (astray, at) = (astray | text[at] ^ b'\n', at + row);
    }
    astray == 0 && spaces == 1 + size.cells() - u64::from(size.rows())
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

/// The header and gaps of a tiny, tidy case, with the line end before it. A legal case of the same
/// length that has them too is as tidy, and one comparison shows it.
#[derive(Debug)]
pub(super) struct Stencil {
    length: usize,
    pattern: [u8; BLOCK],
    /// `0xFF` where the pattern counts.
    mask: [u8; BLOCK],
}

impl Stencil {
    /// The stencil of `span`, a line end and a tidy case, if that is short enough.
    pub(super) fn of(text: &[u8], span: Range<usize>) -> Option<Self> {
        let pattern = *text[span.start..].first_chunk().filter(|_| span.len() <= BLOCK)?;
        let header = 2 + pattern[2..].iter().position(|&byte| byte == b'\n')?;
        let counts = |at: usize| at < span.len() && (at < header || !pattern[at].is_ascii_digit());
        Some(Self {
            length: span.len(),
            pattern,
            mask: array::from_fn(|at| 0xFF * u8::from(counts(at))),
        })
    }

    #[inline(always)]
    pub(super) fn fits(&self, text: &[u8], span: Range<usize>) -> bool {
        let Some(bytes) = text[span.start..].first_chunk::<BLOCK>() else { return false };
        let differs = |at: usize| (bytes[at] ^ self.pattern[at]) & self.mask[at] != 0;
        span.end - span.start == self.length && !(0..BLOCK).fold(false, |any, at| any | differs(at))
    }
}
