//! Recognising a tidy small case from the list of numbers that it was read from.
//!
//! As in `vector.rs`, a case of the least length has no leading zero and no long gap. The list tells which
//! numbers have a space after them, and those must be all but the last of each line. That the other gaps are
//! line ends is checked for the text as a whole, in which there must be no other kind of gap at all.

use std::{array, ops::Range};

use casemill_simd::{BLOCK, LOOKBACK, Lanes, NumberEnd, Simd};

use crate::{
    Format, Problem, Size,
    read::VIEW,
    text::window::{block, window},
};

/// The numbers whose gaps are compared at once.
const CHUNK: u32 = 32;

/// For each width, a bit at each of its multiples. The last entry also serves all greater widths.
static MULTIPLES: [u32; CHUNK as usize + 1] = {
    let mut table = [0; _];
    let mut entry = CHUNK;
    while entry < CHUNK * (CHUNK + 1) {
        let (width, bit) = (entry / CHUNK, entry % CHUNK);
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

/// Whether a case, if it is legal, is tidy and has just one line end before it. `ends` starts with the end of the
/// case before it. All gaps are made of spaces, and of line ends that take `line_end_bytes`.
#[inline(always)]
pub(crate) fn follows_tidily<F: Format, S: Simd>(
    simd: S,
    size: Size,
    ends: &[NumberEnd; VIEW],
    line_end_bytes: usize,
) -> bool {
    let (rows, cols) = (size.rows(), size.cols());
    let table = const { &tidy_cases(F::PROBLEM) };
    let tidy = match rows | cols {
        ..CHUNK => table[rows as usize][cols as usize],
        _ => TidyCase::of(F::PROBLEM, size),
    };
    // The number before the case, the header, and the cells.
    let numbers = 3 + size.cells() as u32;
    let bytes = ends[(numbers - 1) as usize % VIEW].offset().wrapping_sub(ends[0].offset());
    let least_bytes = usize::from(tidy.bytes[usize::from(line_end_bytes == 2)]);

    let chunks = ends.as_chunks().0;
    let mut differences = line_ends(simd, &chunks[0]) ^ tidy.first_line_ends;
    // The numbers from the start of the chunk that `differences` speaks of.
    let mut left = numbers;
    if left > CHUNK {
        let row_ends = MULTIPLES[cols.min(CHUNK) as usize];
        // The place in the chunk of the first number that ends the header or a row.
        let mut first_row_end = 2;
        for chunk in &chunks[1..numbers.div_ceil(CHUNK) as usize] {
            if differences != 0 {
                return false;
            }
            first_row_end += row_ends.unbounded_shl(first_row_end).count_ones() * cols;
            (first_row_end, left) = (first_row_end - CHUNK, left - CHUNK);
            differences = line_ends(simd, chunk) ^ row_ends.unbounded_shl(first_row_end);
        }
    }
    (differences << (CHUNK - left) == 0) & (bytes == least_bytes)
}

/// A bit for each number of `chunk` that has no space after it.
#[inline(always)]
fn line_ends<S: Simd>(simd: S, chunk: &[NumberEnd; CHUNK as usize]) -> u32 {
    simd.load(&array::from_fn(|at| if chunk[at].is_space() { 0 } else { 0xFF })).mask()
}

/// What a tidy case of some size looks like.
#[derive(Clone, Copy)]
struct TidyCase {
    /// [`line_ends`] for the first chunk, which starts with the number before the case.
    first_line_ends: u32,
    /// Its length with one line end, if that is LF and if it is CRLF.
    bytes: [u16; 2],
}

impl TidyCase {
    #[inline(always)]
    const fn of(problem: Problem, size: Size) -> Self {
        let cols = if size.cols() < CHUNK { size.cols() } else { CHUNK };
        let bytes = problem.case_bytes(size) as u16;
        Self {
            // Lines end after the case before, after the header, and then after every row.
            first_line_ends: 1 | MULTIPLES[cols as usize] << 2,
            bytes: [bytes, bytes + size.rows() as u16 + 1],
        }
    }
}

/// [`TidyCase::of`] for all sides below [`CHUNK`].
const fn tidy_cases(problem: Problem) -> [[TidyCase; CHUNK as usize]; CHUNK as usize] {
    let mut table = [[TidyCase { first_line_ends: 0, bytes: [0; 2] }; _]; _];
    let mut entry = 0;
    while entry < CHUNK * CHUNK {
        let (rows, cols) = (entry / CHUNK, entry % CHUNK);
        if let Some(size) = Size::new(rows as u64, cols as u64) {
            table[rows as usize][cols as usize] = TidyCase::of(problem, size);
        }
        entry += 1;
    }
    table
}
