//! Boards with equally many enemies, collected until there is one for each lane of a vector.
//!
//! The boards are stored transposed: one array has the first enemy's row on every board, the next
//! its column, and so on. A distance is then found on all boards at once. Strips need another way
//! to find it than the formula, so they have groups of their own.
//!
//! A [`SmallBoard`]'s enemies wait as a set until the group is solved. By then they can be listed in a
//! loop that has the same length for all boards.

use std::hint::select_unpredictable;

use casemill_simd::LANES;

use crate::{
    Board, SmallBoard, Square,
    coordinate::Pair,
    formula,
    lanes::{LaneDistances, MAX_LANE_ENEMIES, SATURATED},
    small::{Width, split_first, split_first_of_word},
    strip,
};

/// The longest side of a board in a lane, whose coordinates have 16 bits.
pub(crate) const MAX_LANE_SIDE: u32 = u16::MAX as u32 / 4;

/// Marks a lane whose board is not small. As a reciprocal it gives row 0, and so leaves a column as it is.
const NOT_SMALL: u16 = 0;

/// A size or a square for each board.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Pairs {
    rows: [u16; LANES],
    cols: [u16; LANES],
}

impl Pairs {
    #[inline(always)]
    fn set(&mut self, lane: usize, (row, col): Pair<u32>) {
        (self.rows[lane], self.cols[lane]) = (row as u16, col as u16);
    }

    #[inline(always)]
    fn get(&self, lane: usize) -> Pair<u16> {
        (self.rows[lane], self.cols[lane])
    }
}

/// A lane that is not in use keeps an earlier board, or has one of a single square. So all lanes can be measured.
#[derive(Debug)]
pub(crate) struct Group {
    sizes: Pairs,
    /// Until a small board is unpacked, its lane has only the knight's place, which is kept in `cols`.
    pieces: [Pairs; MAX_LANE_ENEMIES + 1],
    answer_indices: [usize; LANES],
    filled: usize,
    /// For a small board, [`Width::reciprocal`]. For any other, [`NOT_SMALL`].
    reciprocals: [u16; LANES],
    /// For a small board, its enemies.
    enemy_sets: [u128; LANES],
}

impl Group {
    #[cold]
    pub(crate) fn boxed() -> Box<Self> {
        Box::new(Self {
            sizes: Pairs { rows: [1; _], cols: [1; _] },
            pieces: Default::default(),
            answer_indices: [0; _],
            filled: 0,
            reciprocals: [NOT_SMALL; _],
            enemy_sets: [0; _],
        })
    }

    /// Adds `board`, whose answer belongs at `answer_index`. Returns whether the group is now full.
    #[inline(always)]
    pub(crate) fn push(&mut self, board: &Board, answer_index: usize) -> bool {
        let lane = self.filled % LANES;
        self.sizes.set(lane, (board.rows(), board.cols()));
        for (pairs, piece) in self.pieces.iter_mut().zip(board.pieces()) {
            pairs.set(lane, (piece.row, piece.col));
        }
        self.reciprocals[lane] = NOT_SMALL;
        self.fill_lane(answer_index)
    }

    /// [`Group::push`] for a small board.
    #[inline(always)]
    pub(crate) fn push_small(&mut self, board: &SmallBoard, answer_index: usize) -> bool {
        let lane = self.filled % LANES;
        self.sizes.set(lane, board.size());
        self.reciprocals[lane] = board.width().reciprocal;
        self.pieces[0].cols[lane] = board.knight_place().into();
        self.enemy_sets[lane] = board.enemy_set();
        self.fill_lane(answer_index)
    }

    #[inline(always)]
    fn fill_lane(&mut self, answer_index: usize) -> bool {
        self.answer_indices[self.filled % LANES] = answer_index;
        self.filled += 1;
        self.filled == LANES
    }

    /// Enters the pieces of the small boards, which must be done before any are read.
    #[inline(always)]
    pub(crate) fn unpack_small_boards(&mut self, enemies: usize) {
        if self.reciprocals == [NOT_SMALL; LANES] {
            return;
        }
        let all_places = self.enemy_sets.iter().fold(0, |all, set| all | set);
        if all_places <= u64::MAX.into() {
            self.list_enemies(enemies, split_first_of_word);
        } else {
            self.list_enemies(enemies, split_first);
        }
        // The local copies show the compiler that nothing overlaps, which lets the inner loop become vector code.
        let (cols, reciprocals) = (self.sizes.cols, self.reciprocals);
        for pairs in &mut self.pieces[..=enemies] {
            let mut squares = *pairs;
            for lane in 0..LANES {
                let width = Width { cols: cols[lane], reciprocal: reciprocals[lane] };
                let (row, col) = width.row_and_col(squares.cols[lane]);
                squares.rows[lane] =
                    select_unpredictable(width.reciprocal != NOT_SMALL, row, squares.rows[lane]);
                squares.cols[lane] = col;
            }
            *pairs = squares;
        }
    }

    /// Keeps the place of each enemy of a small board in `cols`, until it is split into a row and a column.
    #[inline(always)]
    fn list_enemies(&mut self, enemies: usize, split: impl Fn(u128) -> (u16, u128)) {
        for lane in (0..LANES).filter(|&lane| self.reciprocals[lane] != NOT_SMALL) {
            let mut set = self.enemy_sets[lane];
            for pairs in &mut self.pieces[1..=enemies] {
                (pairs.cols[lane], set) = split(set);
            }
        }
    }

    /// Where the answer of each lane in use belongs.
    pub(crate) fn answer_indices(&self) -> &[usize] {
        &self.answer_indices[..self.filled]
    }

    pub(crate) fn clear(&mut self) {
        self.filled = 0;
    }

    pub(crate) fn board(&self, lane: usize, enemies: usize) -> Board {
        let square = |(row, col): Pair<u16>| Square::new(row.into(), col.into());
        let pieces: Vec<_> =
            self.pieces[..=enemies].iter().map(|pairs| square(pairs.get(lane))).collect();
        let (rows, cols) = self.sizes.get(lane);
        Board::new(rows.into(), cols.into(), pieces[0], &pieces[1..]).expect("it was a board")
    }

    /// Fills in `steps` for boards that are no strips.
    #[inline(always)]
    pub(crate) fn measure(&self, enemies: usize, steps: &mut LaneDistances) {
        self.measure_with(
            enemies,
            steps,
            #[inline(always)]
            |a, b| {
                let mut moves = [0; LANES];
                for (lane, moves) in moves.iter_mut().enumerate() {
                    let size = self.sizes.get(lane);
                    *moves = clamp(formula::distance(size, a.get(lane), b.get(lane)));
                }
                moves
            },
        );
    }

    /// Fills in `steps` for strips. Returns which of them have an enemy out of reach.
    #[inline(always)]
    pub(crate) fn measure_strips(
        &self,
        enemies: usize,
        steps: &mut LaneDistances,
    ) -> [bool; LANES] {
        let mut is_unreachable = [false; LANES];
        self.measure_with(
            enemies,
            steps,
            #[inline(always)]
            |a, b| {
                // The loops are apart so that only the middle one, with its loads, goes lane by lane.
                let (mut entries, mut moves, mut found) = ([0; LANES], [0; LANES], [0; LANES]);
                for lane in 0..LANES {
                    let pair = strip::reduce(self.sizes.get(lane), a.get(lane), b.get(lane));
                    (entries[lane], moves[lane]) = (pair.entry, clamp(pair.extra_moves));
                }
                for lane in 0..LANES {
                    found[lane] = strip::look_up(entries[lane]);
                }
                for lane in 0..LANES {
                    is_unreachable[lane] |= found[lane] == strip::NO_ROUTE;
                    moves[lane] = found[lane].saturating_add(moves[lane]);
                }
                moves
            },
        );
        is_unreachable
    }

    #[inline(always)]
    fn measure_with(
        &self,
        enemies: usize,
        steps: &mut LaneDistances,
        mut distances: impl FnMut(&Pairs, &Pairs) -> [u8; LANES],
    ) {
        for (from, a) in self.pieces[..=enemies].iter().enumerate() {
            for (to, b) in self.pieces[..from].iter().enumerate() {
                let moves = distances(a, b);
                (steps[from][to].0, steps[to][from].0) = (moves, moves);
            }
        }
    }
}

#[inline(always)]
fn clamp(steps: u16) -> u8 {
    steps.min(SATURATED.into()) as u8
}
