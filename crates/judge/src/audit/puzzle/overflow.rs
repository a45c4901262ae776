//! Programs that keep the tiles, or the count of inversions, in too few bits.
//!
//! A count that wraps around keeps its parity, so overflow alone does no harm. The harm comes from C's
//! `%`, which gives −1 for an odd negative number. For example, 40,001 inversions are −25,535 in 16
//! bits, and `count % 2 == 1` is then false.

use casemill_io::{Answer::Solvable, Puzzle};

use super::rule::{Terms, by_sum, is_line};
use crate::audit::{
    case_view::CaseView,
    catalogue::Behaviour::{self, Passes, Prints},
};

/// `inversions % 2 == below % 2`, in C, with a count of this many `bits`.
pub(super) fn compares_remainders(case: &CaseView<Puzzle>, bits: u32) -> Behaviour {
    let Terms { below, cols, .. } = Terms::of(case.board);
    let is_compared_with_one = cols % 2 == 0 && below % 2 == 1 && !is_line(case.board);
    if is_compared_with_one && has_negative_remainder(case, bits, 0) {
        Prints(Solvable(false))
    } else {
        Passes
    }
}

/// `sum % 2 == 1 ? "NO" : "YES"`, in C, with the right rule's sum in this many `bits`.
pub(super) fn tests_for_one(case: &CaseView<Puzzle>, bits: u32) -> Behaviour {
    let terms = Terms::of(case.board);
    let added = terms.if_even_width(terms.below) as u64;
    if !is_line(case.board) && has_negative_remainder(case, bits, added) {
        Prints(Solvable(true))
    } else {
        Passes
    }
}

/// Whether the inversions plus `added` are odd and, in a signed integer of `bits`, negative.
///
/// Counting the inversions exactly is costly, so two upper bounds on them are tried first.
fn has_negative_remainder(case: &CaseView<Puzzle>, bits: u32, added: u64) -> bool {
    let sign_bit = 1 << (bits - 1);
    let tiles = case.size().cells() - 1;
    let is_odd = case.board.has_odd_inversions() != (added % 2 == 1);
    // There is at most one inversion for each pair of tiles.
    if !is_odd || tiles * (tiles - 1) / 2 + added < sign_bit {
        return false;
    }
    // Nor are there more than the total distance of the tiles from their places in sorted order.
    let order = case.full_board().tiles().iter().filter(|&&tile| tile != 0);
    let displacement: u64 = order.zip(1..).map(|(tile, goal)| u64::from(tile.abs_diff(goal))).sum();
    displacement + added >= sign_bit && (case.inversions() + added) & sign_bit != 0
}

/// The right rule, on tiles that are cut to signed integers of `bits`, at most 16. Tiles can then be
/// negative or equal, and each that becomes 0 is taken for the blank.
pub(super) fn with_narrow_tiles(case: &CaseView<Puzzle>, bits: u32) -> Behaviour {
    let sign_bit = 1 << (bits - 1);
    let mask = (1 << bits) - 1;
    if case.size().cells() <= u64::from(sign_bit) {
        return Passes;
    }
    let tiles = case.full_board().tiles().iter().map(|tile| tile & mask);
    // Flipping the sign bit gives unsigned numbers the order of signed ones.
    let rank = |tile: u32| tile ^ sign_bit;
    if is_line(case.board) {
        return Prints(Solvable(tiles.filter(|&tile| tile != 0).is_sorted_by_key(rank)));
    }
    let mut parity = InversionParity::new(mask);
    let mut blank = 0;
    for (tile, index) in tiles.zip(0..) {
        if tile == 0 {
            blank = index;
        } else {
            parity.push(rank(tile));
        }
    }
    let inversions = parity.is_odd().into();
    by_sum(case.board, |t| Terms { inversions, below: t.rows - 1 - blank / t.cols, ..t }.sum())
}

/// The parity of the inversions in a sequence of numbers below 2¹⁸. Numbers may repeat, which the real
/// solver does not allow.
///
/// It is a tree of bits with 64 children to a node. A bit of the lowest level tells whether one number
/// has come an odd number of times, and a bit of a higher level tells the same of a range of 64 or 4,096
/// numbers. The earlier numbers above a new one are thus covered by part of one word on each level.
struct InversionParity {
    levels: [Vec<u64>; 3],
    /// The XOR of those parts so far. XOR keeps the parity of the total of set bits, which is the result.
    larger: u64,
}

impl InversionParity {
    /// For each level, the shift that turns a number into the index of its bit.
    const SHIFTS: [u32; 3] = [0, 6, 12];

    fn new(max_number: u32) -> Self {
        let levels = Self::SHIFTS.map(|shift| vec![0; (max_number as usize >> shift) / 64 + 1]);
        Self { levels, larger: 0 }
    }

    #[inline]
    fn push(&mut self, number: u32) {
        for (level, shift) in self.levels.iter_mut().zip(Self::SHIFTS) {
            let bit = number as usize >> shift;
            let word = &mut level[bit / 64];
            let higher_bits = !1 << (bit % 64);
            self.larger ^= *word & higher_bits;
            *word ^= 1 << (bit % 64);
        }
    }

    fn is_odd(&self) -> bool {
        self.larger.count_ones() % 2 == 1
    }
}
