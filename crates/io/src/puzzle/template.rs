//! Runs of tiny boards. Their tiles are single digits, so in a machine-written file each case is
//! the one before with other digits in the same places: one comparison checks the header and all
//! gaps, and one shuffle collects the tiles.

use std::ops::Range;

use casemill_puzzle::{Summary, Tiny};
use casemill_simd::{BLOCK, Lanes, Simd};

use crate::{Case, window::PREFETCH};

const NO_LANE: u8 = 0x80;

#[derive(Debug)]
pub(super) struct Template {
    size: Tiny,
    /// The model's bytes, with `0` for each tile.
    pattern: [u8; BLOCK],
    /// The places that must equal the pattern.
    fixed: u64,
    /// For each 16 bytes, the shuffle that moves the tiles in them to their own lanes.
    picks: [u8; BLOCK],
    length: usize,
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
        let size = Tiny::new(board.rows(), board.cols())?;
        let case = text.get(model.start..)?.first_chunk::<BLOCK>()?;
        let period = next - model.start;
        if period > BLOCK || text.get(next..next + 4)? != &case[..4] {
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
        let digits = (0..model.len()).rev().filter(|&place| case[place].is_ascii_digit());
        for (tile, place) in (0..(board.rows() * board.cols()) as usize).rev().zip(digits) {
            template.pattern[place] = b'0';
            template.fixed ^= 1 << place;
            template.picks[place / 16 * 16 + tile] = place as u8 % 16;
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
        let (pattern, picks) = (halves(simd, &self.pattern), halves(simd, &self.picks));
        let (mut count, mut at) = (0, *next);
        while count < most
            && let Some(case) = text[at..].first_chunk()
        {
            simd.prefetch(text, at + PREFETCH);
            let [low, high] = halves(simd, case);
            // Against the pattern, a tile's digit leaves its value and a right byte leaves 0.
            let (low, high, zero) = (low ^ pattern[0], high ^ pattern[1], simd.splat(0));
            let same =
                u64::from(low.equals(zero).mask()) | u64::from(high.equals(zero).mask()) << 32;
            let tiles = low.shuffle(picks[0]) | high.shuffle(picks[1]);
            let summary = self.size.summary(simd, tiles | tiles.swap_halves());
            let Some(summary) = summary.filter(|_| same & self.fixed == self.fixed) else { break };
            visit(Case::new(&summary, text, at..at + self.length));
            (count, at) = (count + 1, at + self.period);
        }
        *next = at;
        count
    }
}

#[inline(always)]
fn halves<S: Simd>(simd: S, block: &[u8; BLOCK]) -> [S::Lanes; 2] {
    let halves = block.as_chunks().0;
    [simd.load(&halves[0]), simd.load(&halves[1])]
}
