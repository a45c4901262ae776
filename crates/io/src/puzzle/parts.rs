//! One very large board, read in parts that threads can share.
//!
//! Where a board ends is known only once its tiles are counted, but its header gives a least length. So
//! that much text surely belongs to it, and can be cut at any gaps into parts. Each part gets a [`Tally`] of
//! its own, and tallies can be joined in order.
//!
//! The parts stop a little short of that length. The scan then goes on from there, on one thread, and finds
//! the end by counting. If the board is spaced more widely than a judge's, that last piece is longer.

use std::ops::Range;

use casemill_puzzle::Tally;
use casemill_simd::{BLOCK, Kernel, dispatch};

use super::scanner::Scanner;
use crate::{Problem, Size, read::Scanned, source::release_pages, text::is_plain_gap};

/// The least text that is worth a part. A board of the statement's largest size is less than two parts,
/// and stays whole, since a file has enough of those for all threads.
const PART_BYTES: u64 = 4 << 20;

/// The most memory that the tallies of one board take together, unless one alone takes more.
const ALL_TALLIES_BYTES: u64 = 128 << 20;

/// The parts end this far before the board's least end, so that its last tiles are in none of them.
const LEFT_TO_THE_SCAN: u64 = 2 * BLOCK as u64;

/// The text that surely belongs to a very large puzzle.
#[derive(Debug)]
pub struct LargeBoard<'a> {
    kernel: Kernel,
    size: Size,
    text: &'a [u8],
    /// The part of `text` that is shared out.
    shared: Range<usize>,
}

/// What one part of a [`LargeBoard`] holds, or several consecutive parts that were joined.
#[derive(Debug)]
pub struct BoardPart {
    pub(super) tally: Tally,
    /// The number of digits in it.
    pub(super) digits: u64,
    /// The offset of the gap at which it ends.
    pub(super) end: usize,
}

impl<'a> LargeBoard<'a> {
    /// Whether a board of `size` has at least two parts. The tallies of a single row or column cannot be
    /// joined, since its answer depends on each tile's place.
    #[inline(always)]
    pub(crate) fn is_worth_sharing(size: Size) -> bool {
        // The first test is implied by the last, and spares every ordinary board the others.
        size.cells() >= PART_BYTES / 4
            && size.rows().min(size.cols()) > 1
            && Problem::Puzzle.board_bytes(size) >= 2 * PART_BYTES + LEFT_TO_THE_SCAN
    }

    /// The board whose header ends at `text[at]`, if it is worth sharing and `text` has its least length.
    #[inline(always)]
    pub(super) fn new(kernel: Kernel, size: Size, text: &'a [u8], at: usize) -> Option<Self> {
        if !Self::is_worth_sharing(size) {
            return None;
        }
        let end = at + (Problem::Puzzle.board_bytes(size) - LEFT_TO_THE_SCAN) as usize;
        (end + BLOCK < text.len()).then_some(Self { kernel, size, text, shared: at..end })
    }

    /// The most parts that it is worth cutting into. Each takes a bit of memory a cell.
    pub fn most_parts(&self) -> usize {
        let affordable = ALL_TALLIES_BYTES / (self.size.cells() / 8);
        (self.shared.len() as u64 / PART_BYTES).min(affordable.max(1)) as usize
    }

    /// Reads part number `index`, from 0, of `parts`. `None` means that the vector code is unsure of it.
    pub fn part(&self, index: usize, parts: usize) -> Option<BoardPart> {
        let edge =
            |index: usize| self.gap_from(self.shared.start + self.shared.len() / parts * index);
        let mut at = edge(index)?;
        let end = edge(index + 1)?;
        let mut part = BoardPart { tally: Tally::default(), digits: 0, end };
        part.tally.start(self.size.rows(), self.size.cols()).ok()?;
        part.tally.claim_memory();
        let mut scanner = Scanner::default();
        // A part is read in pieces, so that the pages of a mapped file can be given back as it goes.
        while at < end {
            let piece = &self.text[..self.gap_from(end.min(at + PART_BYTES as usize))?];
            let scanned = dispatch!(self.kernel, |simd| {
                scanner.scan(
                    simd,
                    self.size,
                    piece,
                    at,
                    usize::MAX,
                    &mut part.digits,
                    #[inline(always)]
                    |tiles| part.tally.feed(simd, tiles),
                )
            });
            let Scanned::RanOut = scanned else { return None };
            release_pages(&piece[at..]);
            at = piece.len();
        }
        Some(part)
    }

    /// The offset of the first gap from `near` on, if there is one within a block.
    fn gap_from(&self, near: usize) -> Option<usize> {
        let block = self.text.get(near..near + BLOCK)?;
        Some(near + block.iter().position(|&byte| is_plain_gap(byte))?)
    }
}

impl BoardPart {
    /// This part followed by `next`.
    pub fn join(self, next: Self) -> Option<Self> {
        let tally = self.tally.join(&next.tally)?;
        Some(Self { tally, digits: self.digits + next.digits, end: next.end })
    }
}
