//! The table of distances between a board's pieces.

use bumpalo::Bump;

use crate::{Board, SmallBoard, Square, bfs, formula, strip};

/// How distances are found. Both methods give the same table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DistanceMethod {
    /// O(1) a pair: the closed form, or on narrow boards a table of short strips.
    #[default]
    Auto,
    /// O(cells) a piece: one breadth-first search from each.
    Bfs,
}

impl Board {
    /// The fewest moves between two squares of this board, if any route joins them. O(1).
    #[inline]
    pub fn distance(&self, a: Square, b: Square) -> Option<u32> {
        let size = (self.rows(), self.cols());
        if a.row.max(b.row) >= size.0 || a.col.max(b.col) >= size.1 {
            None
        } else if size.0.min(size.1) >= formula::MIN_SIDE {
            Some(formula::distance(size, (a.row, a.col), (b.row, b.col)))
        } else {
            Some(strip::distance(size, (a.row, a.col), (b.row, b.col)))
                .filter(|&steps| steps != bfs::UNREACHABLE)
        }
    }

    /// The first enemy that the knight cannot reach.
    #[inline]
    pub fn unreachable_enemy(&self) -> Option<Square> {
        if is_surely_connected((self.rows(), self.cols())) {
            return None;
        }
        self.enemies().iter().copied().find(|&enemy| self.distance(self.knight(), enemy).is_none())
    }
}

impl SmallBoard {
    /// Whether the knight is sure to reach every square, wherever it stands.
    #[inline(always)]
    pub fn is_surely_connected(self) -> bool {
        is_surely_connected(self.size())
    }
}

/// A knight reaches every square of a board of 3 × 4 or more.
#[inline(always)]
fn is_surely_connected((rows, cols): (u32, u32)) -> bool {
    (rows.min(cols) >= 3) & (rows * cols >= 12)
}

/// The fewest moves between every two pieces, numbered as in [`Board::pieces`].
///
/// The table is symmetric and obeys the triangle inequality, and a distance is odd exactly when
/// its two squares differ in colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Distances {
    pieces: usize,
    steps: Vec<u32>,
}

impl Distances {
    /// The table of `board`, or `None` if an enemy cannot be reached.
    pub fn new(board: &Board, method: DistanceMethod) -> Option<Self> {
        let mut arena = Bump::new();
        Self::by_sources(board, method, |sources| {
            sources.into_iter().for_each(|source| source.measure(&mut arena));
        })
    }

    /// [`Distances::new`] with the caller's schedule: `run` must measure every source, in any
    /// order and on any threads.
    #[doc(hidden)]
    pub fn by_sources(
        board: &Board,
        method: DistanceMethod,
        run: impl FnOnce(Vec<Source<'_>>),
    ) -> Option<Self> {
        let pieces = board.pieces().len();
        let mut steps = vec![bfs::UNREACHABLE; pieces * pieces];
        let rows = steps.chunks_mut(pieces).enumerate();
        run(rows.map(|(piece, row)| Source { board, method, piece, row }).collect());
        for from in 0..pieces {
            for to in 0..from {
                steps[to * pieces + from] = steps[from * pieces + to];
            }
        }
        (!steps.contains(&bfs::UNREACHABLE)).then_some(Self { pieces, steps })
    }

    /// The number of pieces: the enemies and the knight.
    #[inline]
    pub fn pieces(&self) -> usize {
        self.pieces
    }

    /// The distances from piece `from` to every piece.
    #[inline]
    pub fn row(&self, from: usize) -> &[u32] {
        &self.steps[from * self.pieces..][..self.pieces]
    }
}

/// One piece's share of a table: its distances to the pieces before it.
#[derive(Debug)]
pub struct Source<'a> {
    board: &'a Board,
    method: DistanceMethod,
    piece: usize,
    row: &'a mut [u32],
}

impl Source<'_> {
    /// Fills in this share. `arena` is scratch memory and is reset.
    pub fn measure(self, arena: &mut Bump) {
        let Self { board, method, piece, row } = self;
        let source = board.pieces()[piece];
        let targets = &board.pieces()[..=piece];
        match method {
            DistanceMethod::Auto => {
                for (step, &target) in row.iter_mut().zip(targets) {
                    *step = board.distance(source, target).unwrap_or(bfs::UNREACHABLE);
                }
            }
            DistanceMethod::Bfs => {
                arena.reset();
                let size = (board.rows(), board.cols());
                bfs::search(size, source, targets, &mut row[..=piece], arena);
            }
        }
    }
}
