//! Deciding a small board, where setting up a [`Tally`] would take longer than its tiles do.
//!
//! Up to 255 tiles, the set of the tiles so far fits in a register, and they are taken one by one.

use std::hint::select_unpredictable;

use casemill_simd::{BLOCK, LANES, Lanes, Simd};

use crate::{Summary, Tally, root::Root, summary::Permutation};

/// The most cells of a board whose tiles are bytes. 255 itself stands for every larger number.
const BYTE_CELLS: u32 = 255;

impl Permutation {
    /// The first `cells` of `tiles`, if they are a permutation. `cells` is at most [`BYTE_CELLS`] and at most
    /// `BLOCKS` × 64, and `tiles` is at least `BLOCKS` × 64 long.
    #[inline(always)]
    pub(crate) fn of_bytes<S: Simd, const BLOCKS: usize>(
        simd: S,
        cells: u32,
        tiles: &[u16],
    ) -> Option<Self> {
        // The end of the loop over the tiles is usually mispredicted. This work comes first, to overlap with that.
        let (mut first_too_large, mut blank) = (u32::MAX, u32::MAX);
        for (nth, block) in tiles.as_chunks::<BLOCK>().0[..BLOCKS].iter().enumerate().rev() {
            let [too_large, blanks] = too_large_and_blanks(simd, block, cells);
            let first = |set: u64, later| {
                select_unpredictable(set != 0, (nth * BLOCK) as u32 + set.trailing_zeros(), later)
            };
            (first_too_large, blank) = (first(too_large, first_too_large), first(blanks, blank));
        }
        if first_too_large < cells || blank >= cells {
            return None;
        }

        let board = &tiles[..cells as usize];
        let (distinct, is_odd) = if BLOCKS == 1 {
            // The tiles are taken in pairs. One that is left over is the first, which makes no inversion yet.
            let (_, pairs) = board.as_rchunks::<2>();
            let (mut seen, mut larger) = (u64::from(cells % 2).wrapping_shl(tiles[0].into()), 0);
            for pair in pairs {
                for &tile in pair {
                    larger ^= seen.wrapping_shr(tile.into());
                    // Adding a bit is quicker than setting it. If it is set already, the sum carries, and fewer
                    // bits are left than there are tiles.
                    seen = seen.wrapping_add(1_u64.wrapping_shl(tile.into()));
                }
            }
            (seen.count_ones(), larger.count_ones() % 2 == 1)
        } else {
            let mut root = Root::new(simd, &Default::default());
            board.iter().for_each(|&tile| root.add(usize::from(tile as u8)));
            (root.count(), root.has_odd_inversions())
        };
        (distinct == cells).then_some(Self { blank, is_odd, is_in_order: false })
    }
}

/// The places of `block` with a number that is too large for a board of `cells`, and those with 0.
#[inline(always)]
fn too_large_and_blanks<S: Simd>(simd: S, block: &[u16; BLOCK], cells: u32) -> [u64; 2] {
    let (mut too_large, mut blanks) = (0, 0);
    for (half, [low, high]) in block.as_chunks().0.as_chunks().0.iter().enumerate() {
        let (bytes, cells) = (simd.narrow([low, high]), simd.splat(cells as u8));
        too_large |= u64::from(bytes.min(cells).equals(cells).mask()) << (half * LANES);
        blanks |= u64::from(bytes.equals(simd.splat(0)).mask()) << (half * LANES);
    }
    [too_large, blanks]
}

impl Tally {
    /// The board of `rows` × `cols` that `tiles` start with, if it is small and legal. Its tiles are below
    /// 2¹⁵, and any numbers follow them. The tally's own memory serves for the larger boards, and whatever it
    /// held is forgotten.
    #[inline(always)]
    pub fn small_board<S: Simd>(
        &mut self,
        simd: S,
        rows: u32,
        cols: u32,
        tiles: &[u16; 1024],
    ) -> Option<Summary> {
        let board = tiles.get(..(rows as usize).checked_mul(cols as usize)?)?;
        let permutation = if board.len() <= BYTE_CELLS as usize && rows.min(cols) > 1 {
            match board.len() as u32 {
                cells @ ..=64 => Permutation::of_bytes::<S, 1>(simd, cells, tiles)?,
                cells @ 65..=128 => Permutation::of_bytes::<S, 2>(simd, cells, tiles)?,
                cells => Permutation::of_bytes::<S, 4>(simd, cells, tiles)?,
            }
        } else {
            simd.vectorize(
                #[inline(always)]
                || {
                    self.start(rows, cols).ok()?;
                    self.feed_any(simd, board);
                    self.permutation()
                },
            )?
        };
        Some(Summary::new(rows, cols, permutation))
    }
}
