//! Recognising a tidy case with vector masks.
//!
//! Most of the proof is a comparison of lengths. The header of a legal case tells how many digits its
//! numbers have at the least, and there is at least one byte between every two numbers. A case that is no
//! longer than that sum can therefore have no leading zero and no gap of two bytes. A 2 × 3 puzzle, for
//! example, has 8 numbers of one digit and 7 gaps, so it is tidy only at 15 bytes.
//!
//! What is left to check is that the gaps are spaces and line feeds, with the right number of spaces before
//! each line feed.

use std::ops::Range;

use casemill_simd::{BLOCK, LOOKBACK, Simd};

use super::rules::SpacedText;
use crate::{
    Problem, Size,
    text::window::{bits_through, block, window},
};

/// Whether the legal case at `span` is tidy.
#[inline(always)]
pub(super) fn is_tidy<S: Simd>(
    simd: S,
    text: SpacedText,
    span: Range<usize>,
    problem: Problem,
    size: Size,
) -> bool {
    // Only a mapped file that has changed can have a case that is too short for its header.
    let Some(extra_bytes) = (span.len() as u64 + 1).checked_sub(problem.case_bytes(size)) else {
        return false;
    };
    if extra_bytes == 0 && problem.digits(size) == size.cells() {
        return has_rows_of_equal_length(simd, text.bytes, span, size);
    }
    // The only extra bytes that a tidy case can have are the returns of CRLFs.
    (text.allows_crlf || extra_bytes == 0) && has_rows(simd, text.bytes, span, size, extra_bytes)
}

/// With one digit to a cell, the line feeds have fixed places. If they are there, all other gaps must be
/// spaces, and it is enough to count those.
#[inline(always)]
fn has_rows_of_equal_length<S: Simd>(simd: S, text: &[u8], span: Range<usize>, size: Size) -> bool {
    let mut spare = [0; LOOKBACK + BLOCK];
    let (blocks, rest) = text[span.clone()].as_chunks();
    let last = simd.find(block(window(text, span.end - rest.len(), &mut spare)), b' ');
    let mut spaces = u64::from((last & ((1 << rest.len()) - 1)).count_ones());
    for block in blocks {
        spaces += u64::from(simd.find(block, b' ').count_ones());
    }

    let row_bytes = 2 * size.cols() as usize;
    let mut at = span.end - row_bytes * size.rows() as usize;
    // Differences are gathered and tested once, so that the loop has no branch to mispredict.
    let mut differences = 0;
    while at < span.end {
        differences |= text[at] ^ b'\n';
        at += row_bytes;
    }
    // The header has one space, and each row one fewer than it has cells.
    differences == 0 && spaces == 1 + size.cells() - u64::from(size.rows())
}

/// Whether the spaces and line feeds at `span` are those of `size`, and exactly `returns` of the line feeds
/// have a carriage return before them.
#[inline(always)]
fn has_rows<S: Simd>(simd: S, text: &[u8], span: Range<usize>, size: Size, returns: u64) -> bool {
    let (mut spaces, mut line_feeds, mut crlfs) = (0, 0, 0);
    // The number of spaces that must come before the next line feed. The first ends the header.
    let mut expected_spaces = 1;
    let mut differences = 0;
    let mut spare = [0; LOOKBACK + BLOCK];
    let mut at = span.start;
    while at < span.end {
        let block = block(window(text, at, &mut spare));
        let inside = bits_through((span.end - at).min(BLOCK) as u32 - 1);
        let spaces_here = simd.find(block, b' ') & inside;
        let mut feeds = simd.find(block, b'\n') & inside;
        while feeds != 0 {
            let before_feed = (feeds - 1) & !feeds;
            differences |= expected_spaces ^ (spaces + (spaces_here & before_feed).count_ones());
            if returns > 0 {
                crlfs += u64::from(text[at + feeds.trailing_zeros() as usize - 1] == b'\r');
            }
            line_feeds += 1;
            expected_spaces = expected_spaces.wrapping_add(size.cols() - 1);
            feeds &= feeds - 1;
        }
        spaces += spaces_here.count_ones();
        at += BLOCK;
    }
    differences == 0 && line_feeds == size.rows() && spaces == expected_spaces && crlfs == returns
}
