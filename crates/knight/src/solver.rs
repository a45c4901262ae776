//! Chooses the method for each board: the subset DP for few enemies, on many boards at once where
//! it can, and the search for more.

use std::time::{Duration, Instant};

use bumpalo::Bump;
use casemill_simd::{Kernel, LANES, dispatch};

use crate::{
    Board, DistanceMethod, Distances, Search, SearchLimit, SmallBoard, Tour, Unproven, formula,
    group::{Group, MAX_LANE_SIDE},
    lanes::{self, SATURATED, Tables},
};

/// Many times what a full group of boards with the most enemies takes.
const AMPLE_LANE_TIME: Duration = Duration::from_millis(50);

impl Distances {
    /// The most enemies for which the subset DP is quicker than a [`Search`], on a single board.
    pub const CROSSOVER: usize = 12;

    /// A shortest tour, found on this thread by the quickest exact method.
    pub fn tour(self, arena: &Bump) -> Tour {
        let tour = self.tour_within(arena, SearchLimit::NONE);
        tour.expect("a search that is not stopped ends with a proof")
    }

    /// [`Distances::tour`], unless its search reaches `limit`.
    #[doc(hidden)]
    pub fn tour_within(self, arena: &Bump, limit: SearchLimit) -> Result<Tour, Unproven> {
        if self.pieces() - 1 <= Self::CROSSOVER {
            return Ok(self.subset_tour(arena));
        }
        limit.run(&Search::new(self), Instant::now())
    }
}

impl Board {
    /// A shortest tour, or `None` if an enemy cannot be reached.
    pub fn tour(&self) -> Option<Tour> {
        Some(Distances::new(self, DistanceMethod::Auto)?.tour(&Bump::new()))
    }

    /// [`Board::tour`], unless its search reaches `limit`.
    #[doc(hidden)]
    pub fn tour_within(&self, limit: SearchLimit) -> Result<Option<Tour>, Unproven> {
        let distances = Distances::new(self, DistanceMethod::Auto);
        distances.map(|distances| distances.tour_within(&Bump::new(), limit)).transpose()
    }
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
    /// For each number of enemies, the wide boards and the strips.
    groups: [[Option<Box<Group>>; 2]; lanes::MAX_LANE_ENEMIES + 1],
    tables: Tables,
    arena: Bump,
    answers: Vec<Option<u64>>,
}

impl Solver {
    /// The most enemies of a board that can go to [`Solver::push`] under `time_limit`. That method never gives
    /// up. So it gets boards past the crossover only if they are sure to be done long before the limit.
    #[doc(hidden)]
    pub fn most_enemies_within(time_limit: Option<Duration>) -> usize {
        match time_limit {
            Some(limit) if limit < AMPLE_LANE_TIME => Distances::CROSSOVER,
            _ => lanes::MAX_LANE_ENEMIES,
        }
    }

    /// A solver that runs on `kernel`.
    pub fn new(kernel: Kernel) -> Self {
        Self { kernel, ..Self::default() }
    }

    /// Adds a board.
    #[inline(always)]
    pub fn push(&mut self, board: &Board) {
        let enemies = board.enemies().len();
        if enemies > lanes::MAX_LANE_ENEMIES || board.rows().max(board.cols()) > MAX_LANE_SIDE {
            return self.push_distances(Distances::new(board, DistanceMethod::Auto));
        }
        let index = self.answers.len();
        self.answers.push(None);
        self.push_to_group(
            (board.rows(), board.cols()),
            enemies,
            #[inline(always)]
            |group| group.push(board, index),
        );
    }

    /// [`Solver::push`] for small boards, up to the first that has more than `most_enemies`, or too many for a
    /// lane. Returns how many were added.
    #[doc(hidden)]
    #[inline(always)]
    pub fn push_small(&mut self, boards: &[SmallBoard], most_enemies: usize) -> usize {
        let first_index = self.answers.len();
        self.answers.resize(first_index + boards.len(), None);
        for (nth, board) in boards.iter().enumerate() {
            let enemies = board.enemy_count();
            if enemies > most_enemies.min(lanes::MAX_LANE_ENEMIES) {
                self.answers.truncate(first_index + nth);
                return nth;
            }
            self.push_to_group(
                board.size(),
                enemies,
                #[inline(always)]
                |group| group.push_small(board, first_index + nth),
            );
        }
        boards.len()
    }

    /// Has `push` add a board to its group, and solves the group if `push` says that it is full.
    #[inline(always)]
    fn push_to_group(
        &mut self,
        (rows, cols): (u32, u32),
        enemies: usize,
        push: impl FnOnce(&mut Group) -> bool,
    ) {
        let is_strip = rows.min(cols) < formula::MIN_SIDE;
        let group = self.groups[enemies][usize::from(is_strip)].get_or_insert_with(Group::boxed);
        if push(group) {
            self.solve_group(enemies, is_strip);
        }
    }

    /// Adds a board, unless its search reaches `limit`. One of [few enemies](Solver::most_enemies_within) is
    /// always added.
    #[doc(hidden)]
    #[inline]
    pub fn push_within(&mut self, board: &Board, limit: SearchLimit) -> Result<(), Unproven> {
        if board.enemies().len() <= Self::most_enemies_within(limit.time) {
            self.push(board);
        } else {
            self.answers.push(board.tour_within(limit)?.map(|tour| tour.moves));
        }
        Ok(())
    }

    /// Adds a board by its distances; `None` stands for one with an enemy out of reach.
    #[doc(hidden)]
    pub fn push_distances(&mut self, distances: Option<Distances>) {
        self.arena.reset();
        self.answers.push(distances.map(|distances| distances.tour(&self.arena).moves));
    }

    /// The number of boards added since the last [`Solver::finish`].
    #[doc(hidden)]
    pub fn board_count(&self) -> usize {
        self.answers.len()
    }

    /// The fewest moves for each board added since the last call, in order; `None` where an enemy
    /// cannot be reached.
    pub fn finish(&mut self) -> Vec<Option<u64>> {
        for enemies in 0..self.groups.len() {
            self.solve_group(enemies, false);
            self.solve_group(enemies, true);
        }
        // The next use will have about as many boards, so its room is made at once, with some to spare.
        let room = Vec::with_capacity(self.answers.len() * 3 / 2);
        std::mem::replace(&mut self.answers, room)
    }

    #[inline(never)]
    fn solve_group(&mut self, enemies: usize, are_strips: bool) {
        let Some(group) = &mut self.groups[enemies][usize::from(are_strips)] else { return };
        dispatch!(self.kernel, |_simd| group.unpack_small_boards(enemies));
        let answer_indices = group.answer_indices();
        let mut solve_alone = |lane| {
            self.arena.reset();
            let distances = Distances::new(&group.board(lane, enemies), DistanceMethod::Auto);
            distances.map(|distances| distances.tour(&self.arena).moves)
        };
        // The DP takes as long for one lane as for all, and twice as long with each enemy. Past the
        // crossover, a few boards are searched sooner.
        if answer_indices.len() < 1 << enemies.saturating_sub(Distances::CROSSOVER) {
            for (lane, &index) in answer_indices.iter().enumerate() {
                self.answers[index] = solve_alone(lane);
            }
            return group.clear();
        }
        let mut is_unreachable = [false; LANES];
        let moves = dispatch!(self.kernel, |simd| {
            if are_strips {
                is_unreachable = group.measure_strips(enemies, self.tables.steps());
            } else {
                group.measure(enemies, self.tables.steps());
            }
            self.tables.solve(simd, enemies)
        });
        for (lane, (&index, moves)) in answer_indices.iter().zip(moves.0).enumerate() {
            self.answers[index] = match moves {
                SATURATED if is_unreachable[lane] => None,
                SATURATED => solve_alone(lane),
                moves => Some(moves.into()),
            };
        }
        group.clear();
    }
}
