//! What earlier releases had, which programs written against them still use.

use casemill_simd::{Lanes, Simd};

use crate::{Summary, summary::Permutation};

/// A size of at most ten cells, with both sides at least 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiny {
    rows: u32,
    cols: u32,
}

impl Tiny {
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
        let tiles = [tiles.bytes().map(u16::from), [0; _]];
        let permutation =
            Permutation::of_bytes::<S, 1>(simd, self.rows * self.cols, tiles.as_flattened())?;
        Some(Summary::new(self.rows, self.cols, permutation))
    }
}
