//! The parity of a board and the proof that it is legal, in one pass over tiles that are not kept.
//!
//! A tile makes an inversion with each larger tile before it. Write tiles in base 64: a larger one
//! shares some leading digits and exceeds the next. So each level of a 64-ary tree keeps one bit a
//! node, the parity of the tiles seen below it, and a tile reads the bits above its own in one word
//! a level. All those words are folded with exclusive or and counted once, at the end. The root is
//! 256 bits wide and lives in a vector register, so up to 256 cells need no memory at all.
//!
//! The lowest level toggles one bit a value. If n tiles leave n bits set, none stood twice.

use casemill_simd::Simd;

use crate::{
    Error, Summary, board,
    root::{ROOT_BITS, Root, RootBits, ones, words},
    summary::Permutation,
};

/// 256 × 64⁴ values cover `MAX_CELLS`.
const MAX_LEVELS: usize = 4;

/// The words of the level below the root, and of the level below that. Those two always have so many, which
/// spares their bounds checks. They are all the levels of a board within the statement's bounds.
const TOP_WORDS: usize = ROOT_BITS;
const SECOND_WORDS: usize = 64 * TOP_WORDS;

/// A run of a board's tiles, reduced to the set of its values and the parity of its inversions.
///
/// O(1) time a tile and one bit of memory a cell. The memory is kept from board to board.
///
/// ```
/// use casemill_puzzle::Tally;
/// use casemill_simd::{Kernel, dispatch};
///
/// let mut tally = Tally::default();
/// tally.start(2, 2)?;
/// dispatch!(Kernel::best(), |simd| tally.feed(simd, &[1, 2, 0, 3]));
/// assert!(tally.finish().is_some_and(|board| board.is_solvable()));
/// # Ok::<(), casemill_puzzle::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Tally {
    rows: u32,
    cols: u32,
    depth: usize,
    levels: [Vec<u64>; MAX_LEVELS],
    root: RootBits,
    odd: bool,
    fed: usize,
    blank: usize,
    out_of_range: bool,
    /// On a board of one row or column, whether some tile is neither its place nor one more.
    displaced: bool,
}

impl Tally {
    /// Forgets all tiles and begins a board of `rows` × `cols`.
    #[inline(always)]
    pub fn start(&mut self, rows: u32, cols: u32) -> Result<(), Error> {
        let mut nodes = board::cells(rows, cols)?;
        (self.rows, self.cols, self.depth, self.root) = (rows, cols, 0, RootBits::default());
        (self.fed, self.blank) = (0, 0);
        (self.odd, self.out_of_range, self.displaced) = (false, false, false);
        while nodes > ROOT_BITS {
            nodes = nodes.div_ceil(64);
            let level = &mut self.levels[self.depth];
            let room = nodes.max(if nodes > TOP_WORDS { SECOND_WORDS } else { TOP_WORDS });
            if level.len() < room {
                // Memory that comes zeroed from the system costs nothing until a tile falls in it.
                *level = vec![0; room];
            } else {
                level[..nodes].fill(0);
            }
            self.depth += 1;
        }
        Ok(())
    }

    /// Takes all the memory of a board that was just started, for a caller that is sure to fill it.
    ///
    /// Otherwise each new page is first read and then written. That takes two page faults, and the second
    /// interrupts every other thread of the process.
    #[inline(never)]
    pub fn claim_memory(&mut self) {
        assert_eq!(self.fed, 0, "the board has tiles already");
        self.levels[..self.depth].iter_mut().for_each(|level| level.fill(0));
    }

    /// The number of tiles fed.
    #[inline]
    pub fn fed(&self) -> usize {
        self.fed
    }

    #[inline]
    fn cells(&self) -> u32 {
        self.rows * self.cols
    }

    #[inline]
    fn is_line(&self) -> bool {
        self.rows == 1 || self.cols == 1
    }

    /// One bit a value, on a board that is deeper than the root.
    #[inline]
    fn leaves(&self) -> &[u64] {
        &self.levels[0][..self.cells().div_ceil(64) as usize]
    }

    /// Takes the next tiles. Returns false once one is out of range.
    #[inline(always)]
    pub fn feed<S: Simd>(&mut self, simd: S, tiles: &[u32]) -> bool {
        self.feed_any(simd, tiles)
    }

    /// [`Tally::feed`] for tiles of any width.
    #[inline(always)]
    pub(crate) fn feed_any<S: Simd>(&mut self, simd: S, tiles: &[impl Copy + Into<u32>]) -> bool {
        let mut largest = 0;
        let mut blank = 0;
        for (&tile, place) in tiles.iter().zip(self.fed as u32..u32::MAX) {
            let tile = tile.into();
            largest = largest.max(tile);
            blank |= if tile == 0 { place } else { 0 };
        }
        self.blank |= blank as usize;
        self.out_of_range |= largest >= self.cells();
        if self.out_of_range {
            return false;
        }
        if self.is_line() {
            self.check_order(tiles);
        }
        self.fed += tiles.len();
        match self.depth {
            0 => self.descend::<S, 0>(simd, tiles),
            depth => simd.vectorize(
                #[inline(always)]
                || match depth {
                    1 => self.descend::<S, 1>(simd, tiles),
                    2 => self.descend::<S, 2>(simd, tiles),
                    3 => self.descend::<S, 3>(simd, tiles),
                    _ => self.descend::<S, MAX_LEVELS>(simd, tiles),
                },
            ),
        }
        true
    }

    /// Takes the next tiles if they are all in range and all new. If not, it takes none and returns
    /// false, so that a repeat is known at once and not only at [`Tally::finish`].
    #[doc(hidden)]
    #[inline(always)]
    pub fn feed_if_new<S: Simd>(&mut self, simd: S, tiles: &[u32]) -> bool {
        self.are_new(tiles) && self.feed(simd, tiles)
    }

    /// Whether `tiles` are in range and not fed yet. Their bits are set during the test and cleared
    /// after it, so that a repeat among `tiles` is found too.
    fn are_new(&mut self, tiles: &[u32]) -> bool {
        let cells = self.cells();
        let mut root = words(&self.root);
        let seen = if self.depth == 0 { &mut root[..] } else { &mut self.levels[0][..] };
        let bit = |tile: u32| (tile as usize / 64, 1_u64 << (tile % 64));
        let mut new = 0;
        for &tile in tiles {
            let (word, mask) = bit(tile);
            if tile >= cells || seen[word] & mask != 0 {
                break;
            }
            seen[word] |= mask;
            new += 1;
        }
        for (word, mask) in tiles[..new].iter().copied().map(bit) {
            seen[word] &= !mask;
        }
        new == tiles.len()
    }

    /// Enters `tiles` in a tree of `DEPTH` levels below the root, and updates the parity.
    #[inline(always)]
    fn descend<S: Simd, const DEPTH: usize>(&mut self, simd: S, tiles: &[impl Copy + Into<u32>]) {
        let mut root = Root::new(simd, &self.root);
        // The bits of larger tiles that were read in the levels, folded with exclusive or.
        let mut larger = 0;
        // The lower levels of a deep tree miss the nearer caches. A loop that does nothing else waits for many
        // words at once.
        let (lower, upper) = self.levels[..DEPTH].split_at_mut(DEPTH.saturating_sub(2));
        for (height, level) in lower.iter_mut().enumerate() {
            for &tile in tiles {
                larger ^= simd.toggle(level, tile.into() as usize >> (6 * height));
            }
        }
        let mut upper = upper.iter_mut().rev();
        let mut top = upper.next().map(|level| level.first_chunk_mut::<TOP_WORDS>().expect("room"));
        let mut second =
            upper.next().map(|level| level.first_chunk_mut::<SECOND_WORDS>().expect("room"));
        macro_rules! visit {
            ($tiles:expr) => {
                for &tile in $tiles {
                    let mut node = tile.into() as usize >> (6 * lower.len());
                    if let Some(level) = &mut second {
                        let (bits, parent) = simd.toggle_wrapping(level, node);
                        (larger, node) = (larger ^ bits, parent);
                    }
                    if let Some(level) = &mut top {
                        let (bits, parent) = simd.toggle_wrapping(level, node);
                        (larger, node) = (larger ^ bits, parent);
                    }
                    root.add(node % ROOT_BITS);
                }
            };
        }
        // Unrolled, since the loop's own upkeep would be up to a quarter of the work. The compiler reliably unrolls
        // only short loops, so each round is two loops of four.
        let (eights, rest) = tiles.as_chunks::<8>();
        for eight in eights {
            visit!(&eight[..4]);
            visit!(&eight[4..]);
        }
        visit!(rest);
        self.root = root.seen();
        // Bit 0 of `larger` folds each tile's own node, which holds no larger value.
        self.odd ^= root.has_odd_inversions() ^ ((larger >> 1).count_ones() % 2 == 1);
    }

    /// Notes whether a single row or column is out of order. In order, the tile at place p is p + 1
    /// before the blank and p after it. Conversely, a permutation in which every tile is one of
    /// those two values is in order.
    #[cold]
    fn check_order(&mut self, tiles: &[impl Copy + Into<u32>]) {
        let displaced = |(tile, place)| tile != 0 && (tile as usize).wrapping_sub(place) > 1;
        self.displaced |= tiles.iter().map(|&tile| tile.into()).zip(self.fed..).any(displaced);
    }

    /// Continues this run with `next`, which was started on the same size, in O(cells / 64).
    /// A board of one row or column cannot be put together from runs, and gives `None`.
    pub fn join(mut self, next: &Self) -> Option<Self> {
        if (self.rows, self.cols) != (next.rows, next.cols) || self.is_line() {
            return None;
        }
        let (root, next_root) = (words(&self.root), words(&next.root));
        self.odd ^= next.odd
            ^ match self.depth {
                0 => odd_pairs(&root, &next_root),
                _ => odd_pairs(self.leaves(), next.leaves()),
            };
        let next_has_blank =
            if self.depth == 0 { next_root[0] } else { next.levels[0][0] } & 1 == 1;
        if next_has_blank {
            self.blank = self.fed + next.blank;
        }
        for (ours, theirs) in self.levels[..self.depth].iter_mut().zip(&next.levels) {
            ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| *ours ^= theirs);
        }
        self.root.iter_mut().zip(next.root).for_each(|(ours, theirs)| *ours ^= theirs);
        self.fed += next.fed;
        self.out_of_range |= next.out_of_range;
        Some(self)
    }

    /// The board, if exactly the tiles of a legal one were fed.
    #[inline(always)]
    pub fn finish(&self) -> Option<Summary> {
        Some(Summary::new(self.rows, self.cols, self.permutation()?))
    }

    #[inline(always)]
    pub(crate) fn permutation(&self) -> Option<Permutation> {
        let distinct = if self.depth == 0 { ones(&words(&self.root)) } else { ones(self.leaves()) };
        let complete = self.fed == distinct as usize && distinct == self.cells() && distinct > 0;
        if !complete || self.out_of_range {
            return None;
        }
        Some(Permutation {
            blank: self.blank as u32,
            is_odd: self.odd,
            is_in_order: !self.displaced,
        })
    }
}

/// Whether an odd number of pairs has a value from `earlier` above a value from `later`.
fn odd_pairs(earlier: &[u64], later: &[u64]) -> bool {
    let mut pairs = 0;
    // All ones if the words so far hold an odd number of `later`'s values.
    let mut carried = 0_u64;
    for (&earlier, &later) in earlier.iter().zip(later) {
        // Bit i becomes the parity of `later`'s values up to i.
        let up_to = [1, 2, 4, 8, 16, 32].iter().fold(later, |sums, shift| sums ^ sums << shift);
        pairs ^= earlier & (up_to ^ later ^ carried);
        carried ^= (up_to >> 63).wrapping_neg();
    }
    pairs.count_ones() % 2 == 1
}
