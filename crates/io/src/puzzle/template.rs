//! Reading a run of tiny boards of one size, each in a few instructions.
//!
//! The tiles of a board of up to ten cells are single digits. So in a file that a program has written, each
//! case is the one before with other digits in the same places. The first case, the *model*, gives a pattern:
//!
//! ```text
//! model      "2 2\n1 2\n3 0\n"
//! pattern    "2 2\n0 0\n0 0\n"
//! ```
//!
//! An exclusive or of the next case with the pattern leaves 0 wherever its header and gaps are right, and the
//! value of each tile in that tile's place. One comparison checks the former, and one shuffle collects the
//! latter.

use std::ops::Range;

use casemill_puzzle::{Summary, TinySize};
use casemill_simd::{BLOCK, Lanes, Simd};

use crate::{Case, text::window::PREFETCH};

/// In a shuffle, this gives 0.
const NO_LANE: u8 = 0x80;

/// A shuffle moves bytes only within groups of this many.
const SHUFFLE_BYTES: usize = 16;

/// A template is made only if the next case starts with the same bytes as the model, as `3 3\n` would.
const HEADER_BYTES: usize = 4;

#[derive(Debug)]
pub(super) struct Template {
    size: TinySize,
    /// The model's bytes, with `0` for each tile.
    pattern: [u8; BLOCK],
    /// The places that must equal the pattern.
    fixed: u64,
    /// For each group of bytes, the shuffle that moves tile number `n` to lane `n`, if it is in that group.
    picks: [u8; BLOCK],
    /// The length of a case.
    length: usize,
    /// The distance from the start of one case to the next.
    period: usize,
}

impl Template {
    /// The template of the case at `model`, if it is tiny and the case at `next` looks like it.
    #[inline(always)]
    pub(super) fn learn(
        board: Summary,
        text: &[u8],
        model: Range<usize>,
        next: usize,
    ) -> Option<Self> {
        let size = TinySize::new(board.rows(), board.cols())?;
        let case = text.get(model.start..)?.first_chunk::<BLOCK>()?;
        let period = next - model.start;
        if period > BLOCK || text.get(next..next + HEADER_BYTES)? != &case[..HEADER_BYTES] {
            return None;
        }
        let mut template = Self {
            size,
            pattern: *case,
            fixed: u64::MAX >> (BLOCK - period),
            picks: [NO_LANE; BLOCK],
            length: model.len(),
            period,
        };
        // The tiles are the last digits of the model, so they are taken from its end.
        let digits = (0..model.len()).rev().filter(|&place| case[place].is_ascii_digit());
        for (tile, place) in (0..(board.rows() * board.cols()) as usize).rev().zip(digits) {
            template.pattern[place] = b'0';
            template.fixed ^= 1 << place;
            let group = place / SHUFFLE_BYTES * SHUFFLE_BYTES;
            template.picks[group + tile] = (place - group) as u8;
        }
        Some(template)
    }

    /// Visits up to `most` cases from `next` on while they fit, and returns their number.
    #[inline(always)]
    pub(super) fn read<S: Simd>(
        &self,
        simd: S,
        text: &[u8],
        next: &mut usize,
        most: u64,
        visit: &mut impl FnMut(Case<Summary>),
    ) -> u64 {
        let pattern = simd.load_halves(&self.pattern);
        let picks = simd.load_halves(&self.picks);
        let mut count = 0;
        let mut at = *next;
        while count < most
            && let Some(case) = text[at..].first_chunk()
        {
            simd.prefetch(text, at + PREFETCH);
            let [low, high] = simd.load_halves(case);
            let (low, high) = (low ^ pattern[0], high ^ pattern[1]);
            let zero = simd.splat(0);
            let same =
                u64::from(low.equals(zero).mask()) | u64::from(high.equals(zero).mask()) << 32;
            let tiles = low.shuffle(picks[0]) | high.shuffle(picks[1]);
            let summary = self.size.summary(simd, tiles | tiles.swap_halves());
            let Some(summary) = summary.filter(|_| same & self.fixed == self.fixed) else { break };
            visit(Case::new(&summary, text, at..at + self.length));
            count += 1;
            at += self.period;
        }
        *next = at;
        count
    }
}
