//! The exact number of inversions, in runs that can be counted apart and joined.
//!
//! A tile makes an inversion with each larger tile before it, so the count needs the set of tiles
//! seen so far. Runs of a board can be counted on different threads: the inversions of two runs
//! together are those within each, plus the pairs with a tile of the first above a tile of the
//! second. That last number follows from the two sets alone. For the runs `3 1` and `4 2`, it is 1
//! + 1 + 1.

use std::ops::Range;

use bitvec::prelude::*;

use crate::Board;

/// The inversions among a run of a board's tiles, without the blank, and the set of those tiles.
///
/// A board has fewer than 2⁵⁹ inversions, so the count cannot overflow.
#[derive(Clone, Debug)]
pub struct Inversions {
    count: u64,
    seen: BitVec<u32>,
}

impl Inversions {
    /// Counts among the tiles at `places`, in O(log cells) time a tile and two bits a cell.
    ///
    /// A binary tree counts the tiles seen in each word of a bit set, and a population count does
    /// the rest, so the tree is small enough to stay in cache.
    ///
    /// # Panics
    /// If `places` reaches past the board.
    pub fn among(board: &Board, places: Range<usize>) -> Self {
        let mut seen = bitvec![u32, Lsb0; 0; board.tiles().len()];
        let words = seen.as_raw_mut_slice();
        let mut tree = vec![0_u32; words.len().next_power_of_two()];
        let mut count = 0;
        for &tile in board.tiles()[places].iter().filter(|&&tile| tile != 0) {
            let (word, bit) = (tile as usize / 32, tile % 32);
            let mut larger = (words[word] >> bit).count_ones();
            words[word] |= 1 << bit;
            // From the leaf up, without a branch: a node counts the tiles under its right child.
            let mut node = tree.len() + word;
            while node > 1 {
                let right = node as u32 % 2;
                node /= 2;
                larger += tree[node] & right.wrapping_sub(1);
                tree[node] += right;
            }
            count += u64::from(larger);
        }
        Self { count, seen }
    }

    /// The count for this run followed by `next`, a later run of the same board.
    pub fn join(mut self, next: &Self) -> Self {
        // The tiles of `next` in the words before the current one.
        let mut smaller = 0;
        for (ours, &theirs) in self.seen.as_raw_mut_slice().iter_mut().zip(next.seen.as_raw_slice())
        {
            let mut tiles = *ours;
            while tiles != 0 {
                let below = (1 << tiles.trailing_zeros()) - 1;
                self.count += smaller + u64::from((theirs & below).count_ones());
                tiles &= tiles - 1;
            }
            smaller += u64::from(theirs.count_ones());
            *ours |= theirs;
        }
        self.count += next.count;
        self
    }

    /// The number of inversions.
    pub fn count(&self) -> u64 {
        self.count
    }
}
