//! The sliding puzzle as a subject: all its small boards, and the boards simpler than a given one.
//!
//! A board is simpler if it has fewer cells, or else fewer tiles out of order, or else its blank
//! nearer to the end. So shrinking moves towards a small solved board, and what is left out of order
//! is what the mistake needs:
//!
//! ```text
//! 7 2 5        1 2
//! 0 8 1   →    3 0
//! 4 6 3        4 5
//! ```
//!
//! Any change may flip the answer, and many mistakes show for only one of the answers. So each simpler
//! board is offered twice: as it is, and with its last two tiles exchanged.

use std::{iter, ops::Range};

use casemill_gen::{Blank, Board as AnyBoard, Recipe, Shape};
use casemill_io::Size;
use casemill_puzzle::Board;

use crate::{
    boards::{BoardProblem, BoardSource, Exhaustive, Scope, Span, Variant, clamped, shorter_sides},
    halving::halving_steps,
};

/// Every board of up to this many cells is tried in the first round.
const FIRST_ROUND_CELLS: u64 = 6;

/// Every board of up to this many cells is tried in [`LATE_ROUND`]. There are 362,880 for each size of
/// 9 cells, so they wait until every shape has been seen at every size.
const EXHAUSTIVE_CELLS: u64 = 9;
const LATE_ROUND: u32 = 2;

/// The sides at which a board's inversions can first pass 2³¹.
const OVERFLOW_SIDES: Span = 257..=280;

/// A round has at least this many such boards with the blank in an odd row, and as many in an even.
const OVERFLOW_BOARDS: usize = 8;

/// Shrinking tries every smaller size with sides of up to this length.
const TINY_SIDE: u32 = 5;

/// The most blocks of tiles that shrinking tries to put in order in one board. Each costs a copy of the
/// board, even if it is in order already.
const MAX_BLOCKS: usize = 256;

pub(crate) struct Puzzle {
    scope: Scope,
}

impl Puzzle {
    pub(crate) fn new(recipe: &Recipe) -> Self {
        Self { scope: Scope::new(recipe) }
    }

    /// The sizes to try in place of `size`, those with the fewest cells first.
    fn smaller_sizes(&self, size: Size) -> Vec<Size> {
        let scope = &self.scope;
        let fewer_rows = shorter_sides(size.rows(), *scope.rows.start());
        let fewer_cols = shorter_sides(size.cols(), *scope.cols.start());
        let sides = iter::zip(fewer_rows.iter().copied(), fewer_cols.iter().copied())
            .chain(fewer_rows.iter().map(|&rows| (rows, size.cols())))
            .chain(fewer_cols.iter().map(|&cols| (size.rows(), cols)));
        let mut sizes: Vec<_> = sides.filter_map(|(rows, cols)| scope.size(rows, cols)).collect();
        let tiny = scope.sizes_up_to(TINY_SIDE);
        sizes.extend(tiny.into_iter().filter(|tiny| tiny.cells() < size.cells()));
        sizes.sort_by_key(|size| size.cells());
        sizes
    }
}

impl BoardProblem for Puzzle {
    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn exhaustive(&self) -> Vec<Exhaustive> {
        let all_boards = |size: Size| Exhaustive {
            boards: BoardSource::Listed {
                count: (1..=size.cells()).product(),
                board_at: Box::new(move |index| nth_permutation(size, index)),
            },
            round: if size.cells() <= FIRST_ROUND_CELLS { 0 } else { LATE_ROUND },
        };
        let sizes = self.scope.sizes_up_to(EXHAUSTIVE_CELLS as u32);
        sizes.into_iter().filter(|size| size.cells() <= EXHAUSTIVE_CELLS).map(all_boards).collect()
    }

    /// A puzzle is only as hard as it is large.
    fn difficulty_levels(&self) -> Vec<Recipe> {
        vec![self.scope.recipe.clone()]
    }

    /// Boards whose inversions just overflow a signed 32-bit count.
    fn special_stage(&self) -> Option<(&'static str, Recipe, Vec<Variant>)> {
        let mut recipe = self.scope.recipe.clone();
        recipe.rows = Some(clamped(OVERFLOW_SIDES, &self.scope.rows));
        recipe.cols = Some(clamped(OVERFLOW_SIDES, &self.scope.cols));
        let variants = [Blank::OddRow, Blank::EvenRow]
            .map(|blank| Variant { shape: Shape::Overflow, blank: Some(blank) });
        Some(("boards that overflow 32 bits", recipe, variants.repeat(OVERFLOW_BOARDS)))
    }

    fn simpler_boards<'a>(
        &'a self,
        board: &'a AnyBoard,
    ) -> Box<dyn Iterator<Item = AnyBoard> + 'a> {
        let AnyBoard::Puzzle(puzzle) = board else { return Box::new(iter::empty()) };
        let current = Arrangement::new(board.size(), puzzle);
        let complexity = current.complexity();
        let candidates = iter::once(current.sorted())
            .chain(current.clone().resized_to_each(self.smaller_sizes(current.size)))
            .chain(current.clone().with_later_blanks())
            .chain(current.with_blocks_in_order());
        Box::new(
            candidates
                .flat_map(Arrangement::in_both_parities)
                .filter(move |candidate| candidate.complexity() < complexity)
                .map(Arrangement::into_board),
        )
    }
}

/// One of the cells! boards of `size`; the solved one has `index` 0. The index's digits in the
/// factorial number system are the choices of a Fisher–Yates shuffle.
fn nth_permutation(size: Size, mut index: u64) -> AnyBoard {
    let mut tiles: Vec<_> = (1..size.cells() as u32).chain([0]).collect();
    for place in 1..tiles.len() {
        let choices = place as u64 + 1;
        tiles.swap(place, place - (index % choices) as usize);
        index /= choices;
    }
    board_of(size, tiles)
}

fn board_of(size: Size, tiles: Vec<u32>) -> AnyBoard {
    AnyBoard::Puzzle(Board::new(size.rows(), size.cols(), tiles).expect("tiles are only moved"))
}

/// A board as the order of its tiles and the place of its blank, so that either can change alone.
#[derive(Clone)]
struct Arrangement {
    size: Size,
    /// The tiles in reading order, without the blank.
    order: Vec<u32>,
    /// The number of tiles before the blank.
    blank: usize,
}

impl Arrangement {
    fn new(size: Size, board: &Board) -> Self {
        let order = board.tiles().iter().copied().filter(|&tile| tile != 0).collect();
        Self { size, order, blank: board.summary().blank() as usize }
    }

    fn into_board(mut self) -> AnyBoard {
        self.order.insert(self.blank, 0);
        board_of(self.size, self.order)
    }

    fn tiles_after_blank(&self) -> usize {
        self.order.len() - self.blank
    }

    /// Every step of shrinking lowers this, so shrinking ends.
    fn complexity(&self) -> (u64, usize, usize) {
        let misplaced = self.order.iter().zip(1..).filter(|&(&tile, home)| tile != home).count();
        (self.size.cells(), misplaced, self.tiles_after_blank())
    }

    /// This arrangement, and the one with its last two tiles exchanged, which has the other parity.
    fn in_both_parities(self) -> [Self; 2] {
        let mut flipped = self.clone();
        flipped.order[self.order.len().saturating_sub(2)..].reverse();
        [self, flipped]
    }

    fn sorted(&self) -> Self {
        let mut sorted = self.clone();
        sorted.order.sort_unstable();
        sorted
    }

    fn resized_to_each(self, sizes: Vec<Size>) -> impl Iterator<Item = Self> {
        sizes.into_iter().flat_map(move |size| self.resized(size))
    }

    /// Six boards of a smaller `size`. Their tiles are sorted, in the relative order of this board's
    /// first tiles, or reversed. Their blank keeps its distance from the bottom right corner or from
    /// the top left, as far as it can.
    fn resized(&self, size: Size) -> impl Iterator<Item = Self> + use<> {
        let tiles = size.cells() as u32 - 1;
        let sorted = (1..=tiles).collect();
        let reversed = (1..=tiles).rev().collect();
        let orders = [sorted, ranks(&self.order[..tiles as usize]), reversed];

        let same_row_and_column = |place: usize| {
            let row = (place as u32 / self.size.cols()).min(size.rows() - 1);
            let col = (place as u32 % self.size.cols()).min(size.cols() - 1);
            (row * size.cols() + col) as usize
        };
        let from_bottom_right = tiles as usize - same_row_and_column(self.tiles_after_blank());
        let blanks = [from_bottom_right, same_row_and_column(self.blank)];
        orders
            .into_iter()
            .flat_map(move |order| blanks.map(|blank| Self { size, order: order.clone(), blank }))
    }

    /// The blank moved towards the end: by halving distances, then by two rows and by one.
    fn with_later_blanks(self) -> impl Iterator<Item = Self> {
        let room = self.tiles_after_blank();
        let row = self.size.cols() as usize;
        let steps = halving_steps(room).chain([2 * row, row]).filter(move |&step| step <= room);
        steps.map(move |step| Self { blank: self.blank + step, ..self.clone() })
    }

    /// One block of tiles sent to where they belong: first all tiles, then each half, and so on.
    fn with_blocks_in_order(self) -> impl Iterator<Item = Self> {
        let tiles = self.order.len();
        let blocks = halving_steps(tiles).flat_map(move |length| {
            (0..tiles).step_by(length).map(move |start| start..tiles.min(start + length))
        });
        blocks.take(MAX_BLOCKS).map(move |block| self.with_tiles_sent_home(block))
    }

    /// The tile at each of `places` is exchanged with the one that stands where it belongs.
    fn with_tiles_sent_home(&self, places: Range<usize>) -> Self {
        let mut changed = self.clone();
        for place in places {
            let home = changed.order[place] as usize - 1;
            changed.order.swap(place, home);
        }
        changed
    }
}

/// `tiles` renumbered from 1 in the same relative order: 7, 2, 5 becomes 3, 1, 2.
fn ranks(tiles: &[u32]) -> Vec<u32> {
    let mut places: Vec<_> = (0..tiles.len()).collect();
    places.sort_unstable_by_key(|&place| tiles[place]);
    let mut ranks = vec![0; tiles.len()];
    for (place, rank) in places.into_iter().zip(1..) {
        ranks[place] = rank;
    }
    ranks
}
