//! One very large board, read in parts that threads can share.
//!
//! A legal board has a least length, so that much text surely belongs to it and can be cut at any
//! gap. What wider spacing pushes beyond it is read afterwards, on one thread.

use std::ops::Range;

use casemill_puzzle::Tally;
use casemill_simd::{BLOCK, Kernel, dispatch};

use super::scanner::Scanner;
use crate::{
    Problem, Size,
    cases::{is_plain_gap, private::Scanned},
    source::release,
};

/// The least text that is worth a part. Boards of the statement's sizes stay whole: a file has many.
const PART_BYTES: u64 = 4 << 20;

/// The most memory that the parts of one board take together, unless one part takes more.
const ALL_PARTS_BYTES: u64 = 128 << 20;

/// The text that surely belongs to a very large puzzle.
#[derive(Debug)]
pub struct LargeBoard<'a> {
    kernel: Kernel,
    size: Size,
    text: &'a [u8],
    sure: Range<usize>,
}

/// What some consecutive parts of a [`LargeBoard`] hold.
#[derive(Debug)]
pub struct Run {
    tally: Tally,
    digits: u64,
    end: usize,
}

impl<'a> LargeBoard<'a> {
    #[inline(always)]
    pub(super) fn new(kernel: Kernel, size: Size, text: &'a [u8], at: usize) -> Option<Self> {
        if size.cells() < PART_BYTES / 4 || size.rows().min(size.cols()) == 1 {
            return None;
        }
        // The last tiles are left to the caller, who finds the board's end by counting.
        let end = at + Problem::Puzzle.board_bytes(size) as usize - 2 * BLOCK;
        let board = Self { kernel, size, text, sure: at..end };
        (board.sure.len() as u64 >= 2 * PART_BYTES && end + BLOCK < text.len()).then_some(board)
    }

    /// The most parts that it is worth cutting into. Each takes a bit of memory a cell.
    pub fn most_parts(&self) -> usize {
        let affordable = ALL_PARTS_BYTES / (self.size.cells() / 8);
        (self.sure.len() as u64 / PART_BYTES).min(affordable.max(1)) as usize
    }

    /// Reads part `index` of `parts`. `None` leaves the board to the plain reader.
    pub fn part(&self, index: usize, parts: usize) -> Option<Run> {
        let gap_from = |near: usize| {
            Some(
                near + self
                    .text
                    .get(near..near + BLOCK)?
                    .iter()
                    .position(|&byte| is_plain_gap(byte))?,
            )
        };
        let edge = |index: usize| gap_from(self.sure.start + self.sure.len() / parts * index);
        let (mut at, end) = (edge(index)?, edge(index + 1)?);
        let (mut tally, mut digits, mut scanner) = (Tally::default(), 0, Scanner::default());
        tally.start(self.size.rows(), self.size.cols()).ok()?;
        // In pieces, whose pages are given back as they are done.
        while at < end {
            let piece = &self.text[..gap_from(end.min(at + PART_BYTES as usize))?];
            let scanned = dispatch!(self.kernel, |simd| {
                scanner.scan(
                    simd,
                    self.size,
                    piece,
                    at,
                    usize::MAX,
                    &mut digits,
                    #[inline(always)]
                    |tiles| tally.feed(simd, tiles),
                )
            });
            let Scanned::RanOut = scanned else { return None };
            release(&piece[at..]);
            at = piece.len();
        }
        Some(Run { tally, digits, end })
    }
}

impl Run {
    /// This run followed by `next`.
    pub fn join(self, next: Self) -> Option<Self> {
        Some(Self {
            tally: self.tally.join(&next.tally)?,
            digits: self.digits + next.digits,
            end: next.end,
        })
    }

    pub(super) fn into_parts(self) -> (Tally, u64, usize) {
        (self.tally, self.digits, self.end)
    }
}
