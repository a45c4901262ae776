//! Recognising a tidy group of small cases from the list of numbers that it was read from.
//!
//! The headers tell which gaps must be line ends. The group is tidy if all of these hold:
//!
//! 1. None of those gaps starts with a space. This alone is tested case by case.
//! 2. As many gaps start with a space as are left, so all the rest do.
//! 3. The text has the least length that legal cases can have. As in `vector.rs`, that leaves no room for a leading
//!    zero or a gap of two bytes.
//! 4. The text has as many LFs as it must have line ends. Each LF is a whole gap and is not a space, so it is in the
//!    place of a line end. Since they are equally many, none of those places is left for a tab or a comma.
//!
//! With CRLF, the fourth test counts CRLFs, and the third allows one more byte for each. A gap that has anything beside
//! its CRLF would take more than that byte, so again each is a whole gap.
//!
//! The gap after the group's last number counts in the first two tests only. The rest of it is checked with the next case.

use std::{array, ops::Range};

use casemill_simd::{BLOCK, LANES, LOOKBACK, Lanes, Simd};

use super::rules::SpacedText;
use crate::{
    CaseGroup, Format, Problem, Size,
    read::{HEADER, LIST_NUMBERS, VIEW},
    text::window::{bits_through, block, window},
};

/// The gaps that are tested at once. A word of 8 bytes has 7 whole ones left after a shift within the first.
const STRIDE: usize = 56;

/// For each width, a bit at each of its multiples below [`STRIDE`]. The last entry also serves all greater widths.
static MULTIPLES: [u64; STRIDE + 1] = {
    let mut table = [0; _];
    let mut entry = STRIDE;
    while entry < STRIDE * (STRIDE + 1) {
        let (width, bit) = (entry / STRIDE, entry % STRIDE);
        table[width] |= (bit.is_multiple_of(width) as u64) << bit;
        entry += 1;
    }
    table
};

/// A bit for each number of a group, which is set if a space comes after it.
#[derive(Debug)]
pub(super) struct Spaces([u8; LIST_NUMBERS / 8 + size_of::<u64>()]);

impl Default for Spaces {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Spaces {
    /// Takes the bits of `cases`, and returns how many are set.
    #[inline(always)]
    fn fill<F: Format, S: Simd>(&mut self, simd: S, cases: &CaseGroup<F>) -> usize {
        let listed = cases.listed();
        let (mut spaces, mut bits) = (0, 0);
        for (nth, word) in self.0.as_chunks_mut().0[..=listed.len() / LANES].iter_mut().enumerate()
        {
            let ends = cases.numbers.ends(listed.start + nth * LANES);
            bits =
                simd.load(&array::from_fn(|at| if ends[at].is_space() { 0xFF } else { 0 })).mask();
            *word = bits.to_le_bytes();
            spaces += bits.count_ones();
        }
        // The last word runs past the group.
        (spaces - (bits >> (listed.len() % LANES)).count_ones()) as usize
    }

    /// At least [`STRIDE`] bits from `index` on.
    #[inline(always)]
    fn starting_at(&self, index: usize) -> u64 {
        // The remainder shows the compiler that the word is in bounds.
        let bytes = self.0[index % LIST_NUMBERS / 8..].first_chunk().expect("room for a word");
        u64::from_le_bytes(*bytes) >> (index % 8)
    }

    /// Not 0 if one case has a space where a line must end. Its header ends with number `index`.
    #[inline(always)]
    fn misplaced(&self, mut index: usize, cells: usize, cols: usize) -> u64 {
        let (line_ends, last) = (MULTIPLES[cols.min(STRIDE)], index + cells);
        let mut found = 0;
        // Each round starts at the end of a line, so the same bits serve them all.
        while last - index >= STRIDE {
            found |= self.starting_at(index) & line_ends;
            index += line_ends.count_ones() as usize * cols;
        }
        found | self.starting_at(index) & line_ends & bits_through((last - index) as u32)
    }
}

/// Whether `cases`, which lie at `span`, are tidy, with one line end between every two and no space after the last.
/// Their line ends must be all LF or all CRLF. `spaces` is scratch memory.
#[inline(always)]
pub(super) fn are_tidy<F: Format, S: Simd>(
    simd: S,
    text: SpacedText,
    span: Range<usize>,
    cases: &CaseGroup<F>,
    spaces: &mut Spaces,
) -> bool {
    let listed = cases.listed();
    let space_count = spaces.fill(simd, cases);
    let (lines, mut digits) = lines_and_header_digits(cases);
    let board_digits = const { &board_digits(F::PROBLEM) };
    let mut misplaced = 0;
    // The `min` and the remainder change nothing, but spare the checks of bounds.
    for lane in 0..cases.len().min(LANES) {
        let case = cases.group.span(lane);
        let (cells, cols) = (case.end - case.start - HEADER, cases.group.size(lane).cols());
        misplaced |= spaces.misplaced(case.start + HEADER - 1 - listed.start, cells, cols as usize);
        digits += usize::from(board_digits[cells % VIEW]);
    }
    if misplaced != 0 || space_count + lines != listed.len() {
        return false;
    }

    // The gap after the last number is not part of `span`.
    let (least_bytes, line_ends) = (digits + listed.len() - 1, lines - 1);
    if span.len() == least_bytes {
        count_line_ends::<S, false>(simd, text.bytes, span) == line_ends
    } else {
        text.allows_crlf
            && span.len() == least_bytes + line_ends
            && count_line_ends::<S, true>(simd, text.bytes, span) == line_ends
    }
}

/// The lines of all `cases` and the digits of their headers, if they are tidy.
#[inline(always)]
fn lines_and_header_digits<F: Format>(cases: &CaseGroup<F>) -> (usize, usize) {
    // A listed number has at most three digits, so the sums fit in 16 bits.
    let digits_of = |side: u16| 1 + u16::from(side >= 10) + u16::from(side >= 100);
    let [rows, cols] = cases.group.sides();
    let (mut lines, mut digits) = (0_u16, 0_u16);
    // Going through the lanes without a case too lets the loop become vector code.
    for lane in 0..LANES {
        let mask = if (lane as u16) < cases.len() as u16 { u16::MAX } else { 0 };
        lines += (1 + rows[lane]) & mask;
        digits += (digits_of(rows[lane]) + digits_of(cols[lane])) & mask;
    }
    (lines.into(), digits.into())
}

/// The least digits of a legal board, for each number of cells that a small one can have.
const fn board_digits(problem: Problem) -> [u16; VIEW] {
    let mut table = [0; _];
    let mut cells = 1;
    while cells < VIEW {
        table[cells] = problem.digits(Size::new(1, cells as u64).expect("a small size")) as u16;
        cells += 1;
    }
    table
}

/// The LFs at `span`, or with `CRLF` only those that come after a CR.
#[inline(always)]
fn count_line_ends<S: Simd, const CRLF: bool>(simd: S, text: &[u8], span: Range<usize>) -> usize {
    let (mut count, mut found) = (0, 0);
    let mut spare = [0; LOOKBACK + BLOCK];
    for nth in 0..=span.len() / BLOCK {
        let window = window(text, span.start + nth * BLOCK, &mut spare);
        found = simd.find(block(window), b'\n');
        if CRLF {
            found &= simd.find(window[LOOKBACK - 1..].first_chunk().expect("a block"), b'\r');
        }
        count += found.count_ones();
    }
    // The last block runs past the span.
    (count - (found >> (span.len() % BLOCK)).count_ones()) as usize
}
