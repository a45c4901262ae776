//! The constant vectors and shuffles that the vector kernels share.

use crate::{BLOCK, GAPS, LOOKBACK};

/// Each gap at the index of its low four bits, so that shuffling this table by a byte gives that
/// byte back exactly when it is a gap. The other entries are 0, and NUL is not mistaken for a gap
/// because index 0 holds the space. The table is repeated for each 16 bytes of a vector.
pub(crate) const GAP_BY_NIBBLE: [u8; 64] = {
    let mut table = [0; 64];
    let mut entry = 0;
    while entry < 4 * GAPS.len() {
        let gap = GAPS[entry / 4];
        table[entry % 4 * 16 + gap as usize % 16] = gap;
        entry += 1;
    }
    table
};

/// For each pattern of ends in eight bytes, the shuffle that gathers its (at most four) words from
/// those bytes and the eight before.
#[repr(align(64))]
pub(crate) struct GatherShuffles(pub(crate) [[u8; 32]; 256]);

impl GatherShuffles {
    const fn new(width: usize) -> Self {
        let mut table = [[0; 32]; 256];
        let mut pattern = 0;
        while pattern < 256 {
            let mut ends = pattern;
            let mut lane = 0;
            while ends != 0 && lane < 4 * width {
                let end = LOOKBACK + usize::trailing_zeros(ends) as usize;
                table[pattern][lane] = (end - 1 - lane % width) as u8;
                lane += 1;
                if lane % width == 0 {
                    ends &= ends - 1;
                }
            }
            pattern += 1;
        }
        Self(table)
    }
}

pub(crate) static SHUFFLES_4: GatherShuffles = GatherShuffles::new(4);
pub(crate) static SHUFFLES_8: GatherShuffles = GatherShuffles::new(8);

/// For each set of eight 16-bit lanes, the shuffle that moves those lanes to the front.
#[repr(align(64))]
pub(crate) struct KeepShuffles(pub(crate) [[u8; 16]; 256]);

pub(crate) static KEEP_SHUFFLES: KeepShuffles = {
    let mut table = [[0; 16]; 256];
    let mut entry = 0;
    while entry < 16 * table.len() {
        let (set, byte) = (entry / 16, entry % 16);
        if set >> (byte / 2) & 1 == 1 {
            let kept_before = (set % (1 << (byte / 2))).count_ones() as usize;
            table[set][2 * kept_before + byte % 2] = byte as u8;
        }
        entry += 1;
    }
    KeepShuffles(table)
};

/// Ten times each digit, at the index of that digit.
pub(crate) const TIMES_TEN: [u8; BLOCK] = lane_pattern(1, 16, 10);

/// Twice the place of each byte, which is how [`NumberEnd`](crate::NumberEnd) stores an offset.
pub(crate) const DOUBLE_PLACES: [u8; BLOCK] = lane_pattern(1, BLOCK, 2);

/// `lane / divisor % modulus * factor` in each lane.
pub(crate) const fn lane_pattern(divisor: usize, modulus: usize, factor: usize) -> [u8; BLOCK] {
    let mut lanes = [0; BLOCK];
    let mut lane = 0;
    while lane < BLOCK {
        lanes[lane] = (lane / divisor % modulus * factor) as u8;
        lane += 1;
    }
    lanes
}
