//! Recognising a tidy small case from the list of numbers that it was read from.
//!
//! As in `vector.rs`, a case of the least length has no leading zero and no long gap. The list tells which
//! numbers have a space after them, and those must be all but the last of each line. That the other gaps are
//! line ends is checked for the text as a whole, in which there must be no other kind of gap at all.

use std::{array, ops::Range};

use casemill_simd::{BLOCK, LOOKBACK, Lanes, NumberEnd, Simd};

use crate::{
    Format, Problem, Size,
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

    /// The bytes of a line end in the text so far, if that can be tidy.
    #[inline(always)]
    pub(crate) fn line_end_bytes(self) -> Option<usize> {
        if self.has_only_lf { Some(1) } else { self.has_only_crlf.then_some(2) }
    }
}

/// Whether a legal case is tidy, and has just one line end before it. `ends` starts with the end of the case
/// before it, and the case ends `bytes` after that. All gaps are made of spaces, and of line ends that take
/// `line_end_bytes`.
#[inline(always)]
pub(crate) fn follows_tidily<F: Format, S: Simd>(
    simd: S,
    size: Size,
    ends: &[NumberEnd],
    bytes: usize,
    line_end_bytes: usize,
) -> bool {
    let (rows, cols) = (size.rows(), size.cols());
    let table = const { &case_bytes(F::PROBLEM) };
    let least_bytes = match rows | cols {
        ..GROUP => table[rows as usize][cols as usize].into(),
        _ => F::PROBLEM.case_bytes(size) as usize,
    };
    let returns = (line_end_bytes - 1) * (rows as usize + 1);

    let row_ends = MULTIPLES[cols.min(GROUP) as usize];
    // Lines end after the case before, after the header, and then after every row.
    let mut expected = 1 | row_ends << 2;
    // The place in the group of the first number that ends the header or a row.
    let mut first_row_end = 2;
    let mut left = 3 + size.cells() as u32;
    let mut differences = 0;
    for group in ends.as_chunks::<{ GROUP as usize }>().0 {
        let spaces = simd.load(&array::from_fn(|at| if group[at].is_space() { 0xFF } else { 0 }));
        if left <= GROUP {
            differences |= (!spaces.mask() ^ expected) << (GROUP - left);
            break;
        }
        differences |= !spaces.mask() ^ expected;
        first_row_end =
            first_row_end + row_ends.unbounded_shl(first_row_end).count_ones() * cols - GROUP;
        expected = row_ends.unbounded_shl(first_row_end);
        left -= GROUP;
    }
    differences == 0 && bytes == least_bytes + returns
}

/// [`Problem::case_bytes`] for all sides below [`GROUP`].
const fn case_bytes(problem: Problem) -> [[u16; GROUP as usize]; GROUP as usize] {
    let mut table = [[0; _]; _];
    let mut entry = 0;
    while entry < GROUP * GROUP {
        let (rows, cols) = (entry / GROUP, entry % GROUP);
        if let Some(size) = Size::new(rows as u64, cols as u64) {
            table[rows as usize][cols as usize] = problem.case_bytes(size) as u16;
        }
        entry += 1;
    }
    table
}
