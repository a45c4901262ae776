//! Recognising a tidy small case from the list of numbers that it was read from.
//!
//! As in `vector.rs`, a case of the least length has no leading zero and no long gap. The list tells which
//! numbers have a space after them, and those must be all but the last of each line. That the other gaps are
//! line ends is checked for the text as a whole, in which there must be no other kind of gap at all.

use std::{array, ops::Range};

use casemill_simd::{BLOCK, LOOKBACK, Lanes, NumberEnd, Simd};

use crate::{
    Problem, Size,
    text::window::{block, window},
};

/// The numbers whose gaps are compared at once.
const GROUP: u32 = 32;

/// For each width, a bit at each of its multiples. The last entry also serves all greater widths.
const MULTIPLES: [u32; GROUP as usize + 1] = {
    let mut table = [0; _];
    let mut entry = GROUP;
    while entry < GROUP * (GROUP + 1) {
        let (width, bit) = (entry / GROUP, entry % GROUP);
        table[width as usize] |= (bit.is_multiple_of(width) as u32) << bit;
        entry += 1;
    }
    table
};

/// What is known of the gaps in the text of a list of numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SmallSpacing {
    /// Whether every gap so far is made of spaces and line feeds.
    has_only_lf: bool,
    /// Whether every gap so far is made of spaces and CRLFs, and that is allowed.
    has_only_crlf: bool,
}

impl SmallSpacing {
    pub(crate) fn new(allows_crlf: bool) -> Self {
        Self { has_only_lf: true, has_only_crlf: allows_crlf }
    }

    /// Takes in the whole blocks at `span`, which have just been listed.
    #[inline(always)]
    pub(crate) fn note_gaps<S: Simd>(&mut self, simd: S, text: &[u8], span: Range<usize>) {
        let (mut against_lf, mut against_crlf) = (0, 0);
        let mut spare = [0; LOOKBACK + BLOCK];
        for at in span.step_by(BLOCK) {
            let window = window(text, at, &mut spare);
            let feeds = simd.find(block(window), b'\n');
            let others = simd.classify(block(window)).gaps ^ simd.find(block(window), b' ') ^ feeds;
            against_lf |= others;
            if self.has_only_crlf {
                let returns = simd.find(block(window), b'\r');
                let after_returns = returns << 1 | u64::from(window[LOOKBACK - 1] == b'\r');
                against_crlf |= (others ^ returns) | (feeds ^ after_returns);
            }
        }
        self.has_only_lf &= against_lf == 0;
        self.has_only_crlf &= against_crlf == 0;
    }

    /// Whether a legal case of so many `bytes` is surely tidy. `ends` starts with those of its numbers.
    #[inline(always)]
    pub(crate) fn is_tidy<S: Simd>(
        self,
        simd: S,
        problem: Problem,
        size: Size,
        bytes: usize,
        ends: &[NumberEnd],
    ) -> bool {
        let returns = if self.has_only_lf { 0 } else { u64::from(size.rows()) };
        let has_least_length = bytes as u64 + 1 == problem.case_bytes(size) + returns;

        let row_ends = MULTIPLES[size.cols().min(GROUP) as usize];
        // The place in the group of the next number that ends a line. The first is the header's second.
        let mut line_end = 1;
        let mut left = 2 + size.cells() as u32;
        let mut differences = 0;
        for group in ends.as_chunks::<{ GROUP as usize }>().0 {
            let found = !simd
                .load(&array::from_fn(|at| if group[at].is_space() { 0xFF } else { 0 }))
                .mask();
            let expected = row_ends.unbounded_shl(line_end);
            if left <= GROUP {
                differences |= (found ^ expected) << (GROUP - left);
                break;
            }
            differences |= found ^ expected;
            line_end = line_end + expected.count_ones() * size.cols() - GROUP;
            left -= GROUP;
        }
        (self.has_only_lf | self.has_only_crlf) & has_least_length & (differences == 0)
    }
}
