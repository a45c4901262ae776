//! What vector masks tell of a stretch of a board, without reading its numbers.
//!
//! The stretch `" 10 7\n3"` has 3 words, 4 digits, one zero, two spaces and one line feed. Such counts are
//! enough to move on among the cells, to see that a knight's squares are empty, and to check the spacing.

use casemill_simd::{BLOCK, LOOKBACK, Simd};

use crate::text::window::{bits_through, block, window};

/// The counts of a stretch that starts with a gap, ends with a number, and holds only digits and
/// plain gaps.
#[derive(Clone, Copy, Debug, Default)]
pub struct StretchCounts {
    pub(crate) words: u64,
    pub(crate) digits: u64,
    /// The digits that are `0`.
    pub(crate) zeros: u64,
    pub(crate) has_line_break: bool,
    /// Whether a line ends before each cell that starts a row, and nowhere else.
    pub(crate) lines_are_rows: bool,
    has_leading_zero: bool,
    bytes: u64,
    spaces: u64,
    line_feeds: u64,
    /// The line feeds that have a carriage return before them.
    crlfs: u64,
    /// The cells that start a row, if the lines are rows.
    rows_begun: u64,
}

impl StretchCounts {
    /// The counts of `stretch`, which follows `cells_before` cells of a board with `cols` columns.
    /// `None` if it holds any other byte.
    #[inline(always)]
    pub(crate) fn of<S: Simd>(
        simd: S,
        stretch: &[u8],
        cols: u32,
        cells_before: u64,
    ) -> Option<Self> {
        let count = |mask: u64| u64::from(mask.count_ones());
        let cols = u64::from(cols);
        let mut counts = Self { bytes: stretch.len() as u64, ..Self::default() };
        // The words of the stretch before the next row that has not had its line break.
        let mut next_row = cells_before.next_multiple_of(cols) - cells_before;
        // Each of these masks becomes nonzero at the first such byte.
        let (mut strays, mut leading_zeros) = (0, 0);
        let mut breaks_inside_a_row = false;
        // Each carry is 1 if the block before ended with a digit, a number's first digit 0, or a CR.
        let (mut digit_carry, mut zero_carry, mut return_carry) = (0, 0, 0);
        let mut spare = [0; LOOKBACK + BLOCK];
        for at in (0..stretch.len()).step_by(BLOCK) {
            let block = block(window(stretch, at, &mut spare));
            let inside = bits_through((stretch.len() - at).min(BLOCK) as u32 - 1);
            let (classes, zeros) = (simd.classify(block), simd.find(block, b'0'));
            let (feeds, returns) = (simd.find(block, b'\n'), simd.find(block, b'\r'));
            let starts = classes.digits & !(classes.digits << 1 | digit_carry);
            strays |= !(classes.digits | classes.gaps);
            leading_zeros |= classes.digits & ((starts & zeros) << 1 | zero_carry);

            let mut breaks = feeds | returns;
            counts.has_line_break |= breaks != 0;
            while breaks != 0 {
                let words_before =
                    counts.words + count(starts & bits_through(breaks.trailing_zeros()));
                if words_before == next_row {
                    next_row += cols;
                    counts.rows_begun += 1;
                }
                // A second break at the same place is a CRLF or a blank line.
                breaks_inside_a_row |= words_before + cols != next_row;
                breaks &= breaks - 1;
            }
            counts.words += count(starts);
            counts.digits += count(classes.digits);
            counts.zeros += count(zeros);
            counts.spaces += count(simd.find(block, b' ') & inside);
            counts.line_feeds += count(feeds);
            counts.crlfs += count(feeds & (returns << 1 | return_carry));
            digit_carry = classes.digits >> 63;
            zero_carry = (starts & zeros) >> 63;
            return_carry = returns >> 63;
        }
        counts.has_leading_zero = leading_zeros != 0;
        counts.lines_are_rows = !breaks_inside_a_row && next_row >= counts.words;
        (strays == 0).then_some(counts)
    }

    /// Whether the stretch is spaced as a judge requires. `crlf` lets a line end with CRLF as well as LF.
    ///
    /// Each word has a gap before it. If the spaces and line feeds are as many as the words, and the
    /// only other bytes are the returns of CRLFs, then each gap has exactly one.
    pub(crate) fn is_tidy(&self, crlf: bool) -> bool {
        let returns = if crlf { self.crlfs } else { 0 };
        self.lines_are_rows
            && !self.has_leading_zero
            && self.line_feeds == self.rows_begun
            && self.spaces + self.line_feeds == self.words
            && self.bytes == self.digits + self.words + returns
    }
}
