//! Boards with equally many enemies, collected until there is one for each lane of a vector.
//!
//! The boards are stored transposed: one array has the first enemy's row on every board, the next
//! its column, and so on. The formula for a distance then runs on all boards at once.

use crate::{
    Board, Square, bfs, formula,
    lanes::{LANES, LaneDistances, MAX_LANE_ENEMIES, SATURATED},
    strip,
};

/// A size or a square for each board.
#[derive(Clone, Copy, Debug, Default)]
struct Pairs {
    rows: [u32; LANES],
    cols: [u32; LANES],
}

impl Pairs {
    #[inline(always)]
    fn set(&mut self, lane: usize, pair: (u32, u32)) {
        (self.rows[lane], self.cols[lane]) = pair;
    }

    #[inline(always)]
    fn size(&self, lane: usize) -> (u32, u32) {
        (self.rows[lane], self.cols[lane])
    }

    #[inline(always)]
    fn square(&self, lane: usize) -> Square {
        Square::new(self.rows[lane], self.cols[lane])
    }
}

#[derive(Debug, Default)]
pub(crate) struct Group {
    sizes: Pairs,
    pieces: [Pairs; MAX_LANE_ENEMIES + 1],
    answer_indices: [usize; LANES],
    filled: usize,
}

impl Group {
    #[cold]
    pub(crate) fn boxed() -> Box<Self> {
        Box::default()
    }

    /// Adds `board`, whose answer belongs at `answer_index`. Returns whether the group is now full.
    #[inline(always)]
    pub(crate) fn push(&mut self, board: &Board, answer_index: usize) -> bool {
        let lane = self.filled % LANES;
        self.sizes.set(lane, (board.rows(), board.cols()));
        for (pairs, piece) in self.pieces.iter_mut().zip(board.pieces()) {
            pairs.set(lane, (piece.row, piece.col));
        }
        (self.answer_indices[lane], self.filled) = (answer_index, lane + 1);
        self.filled == LANES
    }

    /// Where the answer of each lane in use belongs.
    pub(crate) fn answer_indices(&self) -> &[usize] {
        &self.answer_indices[..self.filled]
    }

    pub(crate) fn clear(&mut self) {
        self.filled = 0;
    }

    /// Whether the knight of `lane` has an enemy that it cannot reach.
    pub(crate) fn has_unreachable_enemy(&self, lane: usize, enemies: usize) -> bool {
        let (size, knight) = (self.sizes.size(lane), self.pieces[0].square(lane));
        let is_out_of_reach =
            |enemy: &Pairs| strip::distance(size, knight, enemy.square(lane)) == bfs::UNREACHABLE;
        size.0.min(size.1) < formula::MIN_SIDE
            && self.pieces[1..=enemies].iter().any(is_out_of_reach)
    }

    pub(crate) fn board(&self, lane: usize, enemies: usize) -> Board {
        let pieces: Vec<_> =
            self.pieces[..=enemies].iter().map(|pairs| pairs.square(lane)).collect();
        let (rows, cols) = self.sizes.size(lane);
        Board::new(rows, cols, pieces[0], &pieces[1..]).expect("it was a board")
    }

    /// Fills in `steps`, for all lanes at once.
    #[inline(always)]
    pub(crate) fn measure(&self, enemies: usize, steps: &mut LaneDistances) {
        let clamp = |steps: u32| steps.min(SATURATED.into()) as u8;
        let is_strip =
            |lane: usize| self.sizes.rows[lane].min(self.sizes.cols[lane]) < formula::MIN_SIDE;
        let has_strips = (0..self.filled).fold(false, |any, lane| any | is_strip(lane));
        for (from, a) in self.pieces[..=enemies].iter().enumerate() {
            for (to, b) in self.pieces[..from].iter().enumerate() {
                let mut moves = [0; LANES];
                for (lane, moves) in moves.iter_mut().enumerate() {
                    *moves = clamp(formula::distance(
                        self.sizes.size(lane),
                        a.square(lane),
                        b.square(lane),
                    ));
                }
                if has_strips {
                    // The loops are apart so that only the middle one, with its loads, goes lane by lane.
                    let (mut entries, mut extra_moves, mut found) =
                        ([0; LANES], [0; LANES], [0; LANES]);
                    for lane in 0..LANES {
                        let reduced =
                            strip::reduce(self.sizes.size(lane), a.square(lane), b.square(lane));
                        (entries[lane], extra_moves[lane]) =
                            (reduced.entry, clamp(reduced.extra_moves));
                    }
                    for lane in 0..LANES {
                        found[lane] = strip::look_up(entries[lane]);
                    }
                    for lane in 0..LANES {
                        let on_strip = found[lane].saturating_add(extra_moves[lane]);
                        moves[lane] = if is_strip(lane) { on_strip } else { moves[lane] };
                    }
                }
                (steps[from][to].0, steps[to][from].0) = (moves, moves);
            }
        }
    }
}
