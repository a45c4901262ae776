//! A board that is legal by construction.

use bitvec::prelude::*;
use bumpalo::Bump;
use casemill_simd::{Kernel, dispatch};

use crate::{Inversions, Summary, Tally, summary::Permutation};

/// The most cells on a board.
pub const MAX_CELLS: u64 = 1_000_000_000;

/// Why some tiles do not make a board. Places count from 0 in reading order.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board has no cells, or more than [`MAX_CELLS`].
    #[error("a board has from 1 to {MAX_CELLS} cells")]
    Size,
    /// There is not one tile for each cell.
    #[error("the board has {cells} cells and {tiles} tiles")]
    Count {
        /// Rows times columns.
        cells: usize,
        /// The tiles given.
        tiles: usize,
    },
    /// A tile is not below the number of cells.
    #[error("tile {tile} is too large")]
    Range {
        /// Its value.
        tile: u32,
        /// Where it stands.
        place: usize,
    },
    /// A tile stands twice.
    #[error("tile {tile} stands twice")]
    Repeated {
        /// Its value.
        tile: u32,
        /// Where it stands for the second time.
        place: usize,
    },
}

/// A frame that holds each of 0 … cells − 1 once. 0 is the blank.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    tiles: Vec<u32>,
    summary: Summary,
}

impl Board {
    /// The board of `rows` × `cols` with `tiles` in reading order. O(cells).
    pub fn new(rows: u32, cols: u32, tiles: Vec<u32>) -> Result<Self, Error> {
        let mut tally = Tally::default();
        if tiles.len() == cells(rows, cols)? {
            tally.start(rows, cols)?;
            dispatch!(Kernel::default(), |simd| tally.feed(simd, &tiles));
        }
        // The tally is quick, but only notices that the tiles are illegal. `Summary::of` then says
        // why.
        let summary =
            tally.finish().map_or_else(|| Summary::of(rows, cols, &tiles, &Bump::new()), Ok)?;
        Ok(Self { tiles, summary })
    }

    /// The number of rows.
    pub fn rows(&self) -> u32 {
        self.summary.rows()
    }

    /// The number of columns.
    pub fn cols(&self) -> u32 {
        self.summary.cols()
    }

    /// The tiles in reading order.
    pub fn tiles(&self) -> &[u32] {
        &self.tiles
    }

    /// Gives the tiles' memory back.
    pub fn into_tiles(self) -> Vec<u32> {
        self.tiles
    }

    /// All that the answer depends on.
    pub fn summary(&self) -> Summary {
        self.summary
    }

    /// Whether the goal can be reached.
    pub fn is_solvable(&self) -> bool {
        self.summary.is_solvable()
    }

    /// The pairs of tiles, without the blank, in which the larger comes first. O(cells log cells).
    pub fn inversions(&self) -> u64 {
        Inversions::among(self, 0..self.tiles.len()).count()
    }
}

/// The number of cells of `rows` × `cols`, if a board may have that size.
#[inline]
pub(crate) fn cells(rows: u32, cols: u32) -> Result<usize, Error> {
    let cells = u64::from(rows) * u64::from(cols);
    if (1..=MAX_CELLS).contains(&cells) { Ok(cells as usize) } else { Err(Error::Size) }
}

impl Summary {
    /// Checks `tiles` the plain way and finds their parity, with scratch memory from `arena`.
    ///
    /// The parity comes from the permutation's cycles: one of length k is k − 1 swaps, and each
    /// swap changes the parity of the inversions.
    #[doc(hidden)]
    pub fn of(rows: u32, cols: u32, tiles: &[u32], arena: &Bump) -> Result<Self, Error> {
        let cells = cells(rows, cols)?;
        if tiles.len() != cells {
            return Err(Error::Count { cells, tiles: tiles.len() });
        }
        let words = cells.div_ceil(usize::BITS as usize);
        let unvisited = arena.alloc_slice_fill_copy(words, 0_usize).view_bits_mut::<Lsb0>();
        let mut blank = 0;
        for (place, &tile) in tiles.iter().enumerate() {
            if tile as usize >= cells {
                return Err(Error::Range { tile, place });
            } else if unvisited.replace(tile as usize, true) {
                return Err(Error::Repeated { tile, place });
            } else if tile == 0 {
                blank = place as u32;
            }
        }
        // Every tile's bit is set now. Each cycle is walked once, and saves one swap.
        let mut swaps = cells;
        for start in 0..cells {
            swaps -= usize::from(unvisited[start]);
            let mut place = start;
            while unvisited.replace(place, false) {
                place = tiles[place] as usize;
            }
        }
        let is_in_order = tiles.iter().filter(|&&tile| tile != 0).is_sorted();
        Ok(Self::new(rows, cols, Permutation { blank, is_odd: swaps % 2 == 1, is_in_order }))
    }
}
