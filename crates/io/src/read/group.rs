//! The second stage of reading small boards: walking along a list of numbers from header to header.
//!
//! ```text
//! list     2 2 1 2 3 0 1 3 2 0 1 2 2 3
//! starts   0           6                  and the case at 11 needs more numbers
//! ```

use std::ops::Range;

use casemill_simd::LANES;

use super::numbers::{Numbers, VIEW};
use crate::Size;

/// The numbers of a header.
pub(crate) const HEADER: usize = 2;

/// The cells of a small board, each below 1,000, followed by any numbers.
pub(crate) type SmallCells = [u16; VIEW];

/// Why a [`Group`] has stopped growing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum GroupEnd {
    /// It has as many cases as it may.
    Full,
    /// The next case is not all in the list, which needs at least this many numbers.
    Needs(usize),
    /// The next header is not that of a small board.
    NotSmall,
}

/// The headers of consecutive small cases, at most one for each lane of a vector. Their cells stay in the list.
#[derive(Debug)]
pub struct Group {
    rows: [u16; LANES],
    cols: [u16; LANES],
    /// The index in the list of each header, and then of the header after the group.
    starts: [u16; LANES + 1],
    len: usize,
    most_cells: usize,
}

impl Default for Group {
    fn default() -> Self {
        Self { rows: [0; _], cols: [0; _], starts: [0; _], len: 0, most_cells: 0 }
    }
}

impl Group {
    /// Empties the group. Its next header is at the index `next` of the list.
    #[inline(always)]
    pub(super) fn restart(&mut self, next: usize) {
        (self.len, self.starts[0], self.most_cells) = (0, next as u16, 0);
    }

    /// Adds the next cases of `numbers`, up to `most` in all, for as long as they have at most `small_cells`.
    #[inline(always)]
    pub(super) fn extend(&mut self, numbers: &Numbers, most: usize, small_cells: u64) -> GroupEnd {
        // Copies can live in registers.
        let (mut len, mut next, mut most_cells) = (self.len, self.next(), self.most_cells);
        let most = most.min(LANES);
        let is_small = |cells: usize| cells.wrapping_sub(1) < small_cells as usize;

        // The place of a header depends on the one before it, which makes the processor wait at each. While the
        // size stays that of the first lane, it can run ahead.
        let size = [self.rows[0], self.cols[0]];
        let cells = usize::from(size[0]) * usize::from(size[1]);
        if is_small(cells) {
            // Compared as arrays, the size would be stored in halves and loaded whole, which stalls each round.
            let as_word = |header: &[u16]| u32::from(header[0]) | u32::from(header[1]) << 16;
            let first = len;
            while len < most
                && next + HEADER + cells <= numbers.len()
                && as_word(numbers.values(next)) == as_word(&size)
            {
                ([self.rows[len], self.cols[len]], self.starts[len]) = (size, next as u16);
                (len, next) = (len + 1, next + HEADER + cells);
            }
            most_cells = most_cells.max(if len > first { cells } else { 0 });
        }

        let end = loop {
            if len >= most {
                break GroupEnd::Full;
            }
            let [rows, cols, ..] = *numbers.values(next);
            let cells = usize::from(rows) * usize::from(cols);
            let after = next + HEADER + cells;
            if after > numbers.len() || !is_small(cells) {
                break if next + HEADER > numbers.len() {
                    GroupEnd::Needs(next + HEADER)
                } else if is_small(cells) {
                    GroupEnd::Needs(after)
                } else {
                    GroupEnd::NotSmall
                };
            }
            (self.rows[len], self.cols[len], self.starts[len]) = (rows, cols, next as u16);
            (len, next, most_cells) = (len + 1, after, most_cells.max(cells));
        };
        (self.len, self.starts[len], self.most_cells) = (len, next as u16, most_cells);
        end
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The index in the list of the header after the group.
    #[inline(always)]
    pub(super) fn next(&self) -> usize {
        self.starts[self.len].into()
    }

    /// The cells of the largest board.
    #[inline(always)]
    pub(crate) fn most_cells(&self) -> usize {
        self.most_cells
    }

    /// How many numbers all its cases have.
    #[inline(always)]
    pub(crate) fn number_count(&self) -> usize {
        self.next() - self.span(0).start
    }

    /// The rows and the columns of every lane. Those past [`Group::len`] mean nothing.
    #[inline(always)]
    pub(crate) fn sides(&self) -> [&[u16; LANES]; 2] {
        [&self.rows, &self.cols]
    }

    #[inline(always)]
    pub(crate) fn size(&self, lane: usize) -> Size {
        Size::new_unchecked(self.rows[lane % LANES].into(), self.cols[lane % LANES].into())
    }

    /// The indices in the list of the case in `lane`, with its header.
    #[inline(always)]
    pub(crate) fn span(&self, lane: usize) -> Range<usize> {
        self.starts[lane % LANES].into()..self.starts[lane % LANES + 1].into()
    }

    /// The offset in the text at which the case in `lane` ends.
    #[inline(always)]
    pub(super) fn end(&self, numbers: &Numbers, lane: usize) -> usize {
        numbers.end(self.span(lane).end - 1)
    }

    #[inline(always)]
    pub(crate) fn cells<'a>(&self, numbers: &'a Numbers, lane: usize) -> &'a SmallCells {
        numbers.values(self.span(lane).start + HEADER)
    }
}
