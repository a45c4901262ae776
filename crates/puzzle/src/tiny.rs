//! Boards of single-digit tiles, decided in a register by comparing all pairs at once.
//!
//! Ten cells make 45 pairs, which fit in two vectors. One shuffle puts each pair's earlier tile in
//! its lane, and another the later tile. An equal pair is then a repeated tile, and a pair with the
//! earlier tile larger is an inversion.

use casemill_simd::{Lanes, Simd};

use crate::Summary;

/// The pairs of places, ordered by the later one: a board of n cells uses the first n(n − 1)/2.
/// Each entry has 32 pairs, as a vector of the earlier places and one of the later.
const PAIRS: [[[u8; 32]; 2]; 2] = {
    let mut pairs = [[[0; 32]; 2]; 2];
    let mut pair = 0;
    let (mut earlier, mut later) = (0, 1);
    while later < TinySize::MAX_CELLS as u8 {
        pairs[pair / 32][0][pair % 32] = earlier;
        pairs[pair / 32][1][pair % 32] = later;
        pair += 1;
        (earlier, later) = if earlier + 1 < later { (earlier + 1, later) } else { (0, later + 1) };
    }
    pairs
};

/// A size of at most ten cells, with both sides at least 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TinySize {
    rows: u32,
    cols: u32,
}

impl TinySize {
    /// The most cells.
    pub const MAX_CELLS: u32 = 10;

    /// The size `rows` × `cols`, if it is tiny.
    #[inline]
    pub fn new(rows: u32, cols: u32) -> Option<Self> {
        let fits = rows.min(cols) >= 2 && rows.saturating_mul(cols) <= Self::MAX_CELLS;
        fits.then_some(Self { rows, cols })
    }

    /// The board whose tiles fill the first lanes of both halves of `tiles`, if it is legal.
    #[inline(always)]
    pub fn summary<S: Simd>(self, simd: S, tiles: S::Lanes) -> Option<Summary> {
        let cells = self.rows * self.cols;
        let (mut equal, mut inverted) = (0, 0);
        for (half, [earlier, later]) in PAIRS.iter().enumerate() {
            let earlier = tiles.shuffle(simd.load(earlier));
            let later = tiles.shuffle(simd.load(later));
            equal |= u64::from(earlier.equals(later).mask()) << (32 * half);
            inverted |= u64::from(earlier.exceeds(later).mask()) << (32 * half);
        }
        // Masks of the lanes that this size uses.
        let places = (1 << cells) - 1;
        let pairs = (1 << (cells * (cells - 1) / 2)) - 1;
        let in_range = tiles.min(simd.splat(cells as u8 - 1)).equals(tiles).mask();
        if in_range & places != places || equal & pairs != 0 {
            return None;
        }
        let blank = tiles.equals(simd.splat(0)).mask().trailing_zeros();
        let odd = (inverted & pairs).count_ones() % 2 == 1;
        Some(Summary::new(self.rows, self.cols, blank, odd, false))
    }
}
