//! The vector scan of a knight's board.
//!
//! Every cell of a legal board is one character, so the scan need not read numbers. In each block of 64
//! bytes, the bytes that are not gaps are the cells. Those among them that are not `0` are the pieces, and
//! the number of cells before a piece is its place:
//!
//! ```text
//! text     0 0 3 0 1 0
//! cells    ^ ^ ^ ^ ^ ^
//! pieces       ^   ^      at the places 2 and 4
//! ```
//!
//! Most blocks have no piece, and are only counted. The board is legal if no two cells touch, and if exactly
//! one piece is not `1` and that one is `3`.

use std::{
    hint::{cold_path, select_unpredictable},
    ops::ControlFlow,
};

use casemill_knight::MAX_ENEMIES;
use casemill_simd::{BLOCK, Simd};

use super::{EnemyPlaces, Knight};
use crate::{
    Size,
    read::Scanned,
    text::{
        is_plain_gap,
        window::{PREFETCH, bits_through},
        words::MAX_STRETCH,
    },
};

/// What the blocks of a board have shown so far.
struct ScanState<'a> {
    cells: u32,
    cells_left: u32,
    /// Not 0 once two cells had no gap between them, as in `10`.
    touching: u64,
    /// 1 if the last block ended with a cell.
    carry: u64,
    enemy_places: &'a mut EnemyPlaces,
    enemies: usize,
    /// The number of cells that are neither `0` nor `1`. A legal board has one, the knight.
    others: usize,
    /// The place and the byte of the last such cell.
    other: (u32, u8),
}

impl ScanState<'_> {
    /// Takes the next block. It breaks with the number of bytes that the board takes of this block, or with
    /// `None` if the board cannot be legal.
    #[inline(always)]
    fn take_block<S: Simd>(&mut self, simd: S, block: &[u8; BLOCK]) -> ControlFlow<Option<usize>> {
        let cells = !simd.classify(block).gaps;
        let zeros = simd.find(block, b'0');
        if cells.count_ones() >= self.cells_left {
            cold_path();
            let last = simd.select(cells, self.cells_left - 1);
            self.take_cells(block, cells & bits_through(last), zeros & bits_through(last))?;
            return ControlFlow::Break(Some(last as usize + 1));
        }
        self.take_cells(block, cells, zeros)
    }

    /// `cells` is the mask of the board's cells in `block`, and `zeros` that of the empty ones.
    #[inline(always)]
    fn take_cells(
        &mut self,
        block: &[u8; BLOCK],
        cells: u64,
        zeros: u64,
    ) -> ControlFlow<Option<usize>> {
        let mut pieces = cells ^ zeros;
        if pieces != 0 {
            cold_path();
            while pieces != 0 {
                let cells_before = (cells & (pieces - 1) & !pieces).count_ones();
                let place = self.cells - self.cells_left + cells_before;
                let byte = block[pieces.trailing_zeros() as usize % BLOCK];
                // Whether a piece is an enemy cannot be predicted, so there is no branch on it. Every
                // place is stored, and only an enemy's is kept by counting it.
                self.enemy_places[self.enemies] = place;
                self.other = select_unpredictable(byte == b'1', self.other, (place, byte));
                self.enemies += usize::from(byte == b'1');
                self.others += usize::from(byte != b'1');
                pieces &= pieces - 1;
            }
            if self.enemies > MAX_ENEMIES || self.others > 1 {
                return ControlFlow::Break(None);
            }
        }
        self.touching |= cells & (cells << 1).wrapping_add(self.carry);
        self.cells_left -= cells.count_ones();
        self.carry = cells >> 63;
        ControlFlow::Continue(())
    }
}

impl Knight {
    /// Scans the board whose header ends at `text[at]`.
    #[inline(always)]
    pub(super) fn scan_blocks<S: Simd>(
        &mut self,
        simd: S,
        size: Size,
        text: &[u8],
        at: usize,
    ) -> Scanned {
        let cells = size.cells() as u32;
        let mut state = ScanState {
            cells,
            cells_left: cells,
            touching: 0,
            carry: 0,
            enemy_places: &mut self.enemy_places,
            enemies: 0,
            others: 0,
            other: (0, 0),
        };
        // The scan does not measure gaps, but it must not accept one that is past the limit. Each cell
        // takes two bytes, so a board that ends before this offset has no room for such a gap.
        let scan_end = text.len().min(at + MAX_STRETCH + cells as usize * 2 - 2 * BLOCK);
        let mut rest = &text[at..scan_end];
        let bytes_of_last_block = loop {
            let Some((block, after)) = rest.split_first_chunk() else {
                let mut padded = [b' '; BLOCK];
                padded[..rest.len()].copy_from_slice(rest);
                match state.take_block(simd, &padded) {
                    ControlFlow::Break(bytes) => break bytes,
                    ControlFlow::Continue(()) if scan_end == text.len() => return Scanned::RanOut,
                    ControlFlow::Continue(()) => return Scanned::Unsure,
                }
            };
            simd.prefetch(rest, PREFETCH);
            if let ControlFlow::Break(bytes) = state.take_block(simd, block) {
                break bytes;
            }
            rest = after;
        };
        let (Some(bytes), 0, (knight, b'3')) = (bytes_of_last_block, state.touching, state.other)
        else {
            return Scanned::Unsure;
        };
        let end = scan_end - rest.len() + bytes;
        let enemies = &state.enemy_places[..state.enemies];
        let ends_word = text.get(end).is_none_or(|&byte| is_plain_gap(byte));
        if ends_word && self.board.assign(size.rows(), size.cols(), knight, enemies).is_ok() {
            Scanned::Legal(end)
        } else {
            Scanned::Unsure
        }
    }
}
