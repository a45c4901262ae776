//! Deciding a small board, where setting up a [`Tally`] would take longer than its tiles do.
//!
//! Up to 16 tiles fit in one register, and all their pairs are compared at once. Up to 255, the set of the
//! tiles so far fits in one, and the tiles are taken one by one. Either way the size is only a number that
//! masks some lanes, so it may change from one board to the next at no cost.

use casemill_simd::{Lanes, Simd};

use crate::{Summary, Tally, root::Root, summary::Permutation};

/// The most cells of a board whose pairs are all compared.
const PAIRED_CELLS: u32 = 16;

/// The most cells of a board whose tiles are bytes. 255 itself stands for every larger number.
const BYTE_CELLS: u32 = 255;

/// A small board has fewer cells than this.
const SMALL_CELLS: usize = 1024;

/// The tiles of a small board, each below 2¹⁵, followed by any numbers.
pub type SmallTiles = [u16; SMALL_CELLS];

/// The place of each lane, when both halves of a vector hold the same 16 tiles.
const PLACES: [u8; 32] = partners(0, 0);

/// The shuffles that bring each tile its partners. In round k, from 1 to 8, the partner of a place is k places
/// further on, round the end, so every pair meets. Each half of a vector plays one round.
const PARTNERS: [[u8; 32]; 4] = [partners(1, 2), partners(3, 4), partners(5, 6), partners(7, 8)];

const fn partners(low_round: u8, high_round: u8) -> [u8; 32] {
    let mut partners = [0; 32];
    let mut lane = 0;
    while lane < 32 {
        let (place, round) = (lane % 16, if lane < 16 { low_round } else { high_round });
        // The second half of round 8 would repeat the first. Its places meet their neighbours instead, in
        // both orders, which adds four to the count of larger tiles and so leaves its parity.
        partners[lane as usize] =
            if round == 8 && place >= 8 { place ^ 1 } else { (place + round) % 16 };
        lane += 1;
    }
    partners
}

/// 2²⁰ divided by each width, and a little more. A product with it divides a place by that width exactly, since
/// place × width is below 2²⁰.
static RECIPROCALS: [u32; SMALL_CELLS] = {
    let mut table = [0; _];
    let mut width = 1;
    while width < table.len() {
        table[width] = (1 << 20) / width as u32 + 1;
        width += 1;
    }
    table
};

impl Permutation {
    /// The first `cells` lanes of `tiles`, whose halves are equal, if they are a permutation.
    #[inline(always)]
    pub(crate) fn of_register<S: Simd>(simd: S, cells: u32, tiles: S::Lanes) -> Option<Self> {
        // The other lanes get their own places as tiles, which adds no inversion and no repeat.
        let places = simd.load(&PLACES);
        let tiles = places ^ ((tiles ^ places) & simd.splat(cells as u8).exceeds(places));
        // The top bit of a lane is set by a tile above 15, or by one that equals a partner.
        let mut is_wrong = tiles.saturating_add(simd.splat(128 - 16));
        let mut is_larger = simd.splat(0);
        for partners in &PARTNERS {
            let partners = tiles.shuffle(simd.load(partners));
            is_wrong = is_wrong | tiles.equals(partners);
            is_larger = is_larger ^ tiles.exceeds(partners);
        }
        // For the 28 pairs that go round the end, a larger tile means *no* inversion. 28 is even.
        let is_odd = is_larger.mask().count_ones() % 2 == 1;
        let blank = tiles.equals(simd.splat(0)).mask().trailing_zeros();
        (is_wrong.mask() == 0).then_some(Self { blank, is_odd, is_in_order: false })
    }

    /// The first `cells` of `tiles`, at most [`BYTE_CELLS`], if they are a permutation.
    #[inline(always)]
    fn of_bytes<S: Simd>(simd: S, cells: u32, tiles: &SmallTiles) -> Option<Self> {
        let board = &tiles[..cells as usize];
        let (distinct, is_odd) = if cells <= u64::BITS {
            let (mut seen, mut larger) = (0_u64, 0);
            for &tile in board {
                larger ^= seen.wrapping_shr(tile.into());
                seen |= 1_u64.wrapping_shl(tile.into());
            }
            (seen.count_ones(), larger.count_ones() % 2 == 1)
        } else {
            let mut root = Root::new(simd, &Default::default());
            board.iter().for_each(|&tile| root.add(usize::from(tile as u8)));
            (root.count(), root.has_odd_inversions())
        };

        let (mut out_of_range, mut blank) = (0, 0);
        let groups = tiles.as_chunks::<16>().0.as_chunks::<2>().0;
        for ([low, high], first) in groups.iter().zip((0..cells).step_by(32)) {
            let group = simd.narrow([low, high]);
            let on_board = ((1_u64 << (cells - first).min(32)) - 1) as u32;
            out_of_range |= !group.min(simd.splat(cells as u8 - 1)).equals(group).mask() & on_board;
            let blanks = group.equals(simd.splat(0)).mask() & on_board;
            blank |=
                std::hint::select_unpredictable(blanks != 0, first + blanks.trailing_zeros(), 0);
        }
        (distinct == cells && out_of_range == 0).then_some(Self {
            blank,
            is_odd,
            is_in_order: false,
        })
    }
}

impl Tally {
    /// The board of `rows` × `cols` that `tiles` start with, if it is small and legal. The tally's own memory
    /// serves for the larger ones, and whatever it held is forgotten.
    #[inline(always)]
    pub fn small_board<S: Simd>(
        &mut self,
        simd: S,
        rows: u32,
        cols: u32,
        tiles: &SmallTiles,
    ) -> Option<Summary> {
        let cells = u64::from(rows) * u64::from(cols);
        if !(1..SMALL_CELLS as u64).contains(&cells) {
            return None;
        }
        let (cells, is_line) = (cells as u32, rows == 1 || cols == 1);
        let permutation = if S::SHUFFLES && cells <= PAIRED_CELLS && !is_line {
            let first = &tiles.as_chunks().0[0];
            Permutation::of_register(simd, cells, simd.narrow([first, first]))?
        } else if cells <= BYTE_CELLS && !is_line {
            Permutation::of_bytes(simd, cells, tiles)?
        } else {
            simd.vectorize(
                #[inline(always)]
                || {
                    self.start(rows, cols).ok()?;
                    self.feed_any(simd, &tiles[..cells as usize]);
                    self.permutation()
                },
            )?
        };
        let blank_row = (permutation.blank * RECIPROCALS[cols as usize % SMALL_CELLS]) >> 20;
        Some(Summary::with_blank_row(rows, cols, permutation, blank_row))
    }
}
