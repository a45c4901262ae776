//! Choosing a method for each board.

use bumpalo::Bump;
use casemill_simd::{Kernel, dispatch};

use crate::{
    Board, DistanceMethod, Distances, Search, Tour,
    lanes::{self, LANES, Steps, TOO_FAR, Tables},
};

impl Distances {
    /// The most enemies for which the subset DP is quicker than a [`Search`].
    pub const CROSSOVER: usize = lanes::MAX_ENEMIES;

    /// A shortest tour, found on this thread by the quickest exact method.
    pub fn tour(self, arena: &Bump) -> Tour {
        if self.pieces() - 1 <= Self::CROSSOVER {
            return self.subset_tour(arena);
        }
        let search = Search::new(self);
        search.work(&|| false);
        search.tour().expect("a search that is not stopped ends with a proof")
    }
}

impl Board {
    /// A shortest tour, or `None` if an enemy cannot be reached.
    pub fn tour(&self) -> Option<Tour> {
        Some(Distances::new(self, DistanceMethod::Auto)?.tour(&Bump::new()))
    }
}

/// Boards with equally many enemies that wait for a vector to fill.
#[derive(Debug, Default)]
struct Group {
    steps: Box<Steps>,
    /// For each lane in use, the number of its answer.
    numbers: Vec<usize>,
}

/// Solves many boards, those with few enemies 32 at a time. Keeps its memory from use to use.
///
/// ```
/// use casemill_knight::{Board, Solver, Square};
///
/// let mut solver = Solver::default();
/// solver.push(&Board::new(2, 3, Square::new(0, 0), &[Square::new(1, 2)])?);
/// solver.push(&Board::new(3, 3, Square::new(0, 0), &[Square::new(1, 1)])?);
/// assert_eq!(solver.finish(), [Some(1), None]);
/// # Ok::<(), casemill_knight::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Solver {
    kernel: Kernel,
    groups: [Option<Group>; lanes::MAX_ENEMIES + 1],
    tables: Tables,
    arena: Bump,
    answers: Vec<Option<u64>>,
}

impl Solver {
    /// A solver that runs on `kernel`.
    pub fn new(kernel: Kernel) -> Self {
        Self { kernel, ..Self::default() }
    }

    /// Adds a board.
    #[inline]
    pub fn push(&mut self, board: &Board) {
        let enemies = board.enemies().len();
        if let Some(group) = self.groups.get_mut(enemies) {
            let group = group.get_or_insert_default();
            let lane = group.numbers.len() % LANES;
            let mut farthest = 0;
            board.each_distance(|from, to, steps| {
                farthest = farthest.max(steps);
                group.steps[from % lanes::SIDE][to % lanes::SIDE].0[lane] = steps as u8;
            });
            if farthest < TOO_FAR.into() {
                group.numbers.push(self.answers.len());
                self.answers.push(None);
                if group.numbers.len() == LANES {
                    self.solve_group(enemies);
                }
                return;
            }
        }
        self.push_distances(Distances::new(board, DistanceMethod::Auto));
    }

    /// Adds a board by its distances; `None` stands for one with an enemy out of reach.
    pub fn push_distances(&mut self, distances: Option<Distances>) {
        self.arena.reset();
        self.answers.push(distances.map(|distances| distances.tour(&self.arena).moves));
    }

    /// The fewest moves for each board added since the last call, in order; `None` where an enemy
    /// cannot be reached.
    pub fn finish(&mut self) -> Vec<Option<u64>> {
        (0..self.groups.len()).for_each(|enemies| self.solve_group(enemies));
        let room = Vec::with_capacity(self.answers.len());
        std::mem::replace(&mut self.answers, room)
    }

    fn solve_group(&mut self, enemies: usize) {
        let Some(Group { steps, numbers }) = &mut self.groups[enemies] else { return };
        if numbers.is_empty() {
            return;
        }
        let moves = dispatch!(self.kernel, |simd| self.tables.solve(simd, steps, enemies));
        for (lane, number) in numbers.drain(..).enumerate() {
            self.answers[number] = Some(match moves.0[lane] {
                TOO_FAR => {
                    self.arena.reset();
                    let step = |from: usize, to: usize| steps[from][to].0[lane].into();
                    Distances::from_fn(enemies + 1, step).tour(&self.arena).moves
                }
                moves => moves.into(),
            });
        }
    }
}
