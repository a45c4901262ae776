//! The knight on many threads.
//!
//! A board with few enemies takes microseconds, and is solved by the worker that reads it. A board with more
//! needs a search, which may take anything from a millisecond to hours. The worker tries those too, but only
//! briefly. What is left goes to `search_queue.rs` once the batch is accepted, where all threads can work on
//! one case and a time limit can name it.

mod search_queue;

use std::time::{Duration, Instant};

use bumpalo::Bump;
use casemill_io::{Case, CaseGroup, Cases, Knight, Visitor};
use casemill_knight::{Board, DistanceMethod, Distances, Search, Solver};
use rayon::prelude::*;

use crate::{Answers, Error, Mill, Solve, answers::List};

/// How long a worker may search in one batch, before it leaves the rest to [`Mill::prove`]. It must be short,
/// because the batch may rest on a wrong cut and have cases that are no part of the input.
const BATCH_SEARCH_TIME: Duration = Duration::from_millis(50);

/// The breadth-first searches of a board are shared among threads if they visit this many squares in all.
const LEAST_SHARED_SQUARES: u64 = 1 << 18;

/// The answers of a batch of knight boards.
#[derive(Debug)]
pub struct PartialAnswers {
    moves: Vec<Option<u64>>,
    /// The boards whose entries of `moves` are not known yet, each with its index there.
    unproven: Vec<(usize, Board)>,
}

/// A worker's memory.
#[derive(Debug, Default)]
pub struct Scratch {
    solver: Option<Solver>,
    arena: Bump,
}

impl Solve for Knight {
    type Scratch = Scratch;
    type Draft = PartialAnswers;

    fn draft_and_show(
        mill: &Mill,
        cases: &mut Cases<Self>,
        scratch: &mut Scratch,
        inspector: &mut impl Visitor<Self>,
    ) -> PartialAnswers {
        let mut drafter = Drafter {
            mill,
            solver: scratch.solver.get_or_insert_with(|| Solver::new(mill.config.kernel)),
            arena: &mut scratch.arena,
            most_enemies: match mill.config.distances {
                DistanceMethod::Auto => Solver::most_enemies_within(mill.config.case_time_limit),
                // The solver's lanes find their own distances.
                _ => Distances::CROSSOVER,
            },
            deadline: None,
            searched: Vec::new(),
            unproven: Vec::new(),
            inspector,
        };
        cases.show(&mut drafter);
        let mut moves = drafter.solver.finish();
        drafter.searched.into_iter().for_each(|(index, answer)| moves[index] = answer);
        PartialAnswers { moves, unproven: drafter.unproven }
    }

    fn draft_of(board: &Board) -> PartialAnswers {
        PartialAnswers { moves: vec![None], unproven: vec![(0, board.clone())] }
    }

    fn settle<E: From<Error>>(
        mill: &Mill,
        PartialAnswers { mut moves, unproven }: PartialAnswers,
        first_case: u64,
        mut emit: impl FnMut(Answers) -> Result<(), E>,
    ) -> Result<(), E> {
        if unproven.is_empty() {
            return emit(Answers { first_case, list: List::Moves(moves) });
        }
        let boards: Vec<_> =
            unproven.iter().map(|(index, board)| (first_case + *index as u64, board)).collect();
        let mut proven = 0;
        let mut emitted = 0;
        mill.prove(&boards, |tours| {
            for tour in tours {
                moves[unproven[proven].0] = tour.map(|tour| tour.moves);
                proven += 1;
            }
            // The answers are known up to the first board that is still unproven.
            let ready = emitted..unproven.get(proven).map_or(moves.len(), |(index, _)| *index);
            emitted = ready.end;
            emit(Answers {
                first_case: first_case + ready.start as u64,
                list: List::Moves(moves[ready].to_vec()),
            })
        })
    }
}

/// Answers the boards of a batch as far as it can, and passes its cases on.
struct Drafter<'a, Inspector> {
    mill: &'a Mill,
    solver: &'a mut Solver,
    arena: &'a mut Bump,
    /// The most enemies of a board that goes to the solver. One with more needs a search.
    most_enemies: usize,
    /// When searching must end. The clock is not read until a board needs a search.
    deadline: Option<Instant>,
    /// The answers that a search has found, each with its index in the batch.
    searched: Vec<(usize, Option<u64>)>,
    unproven: Vec<(usize, Board)>,
    inspector: &'a mut Inspector,
}

impl<Inspector> Drafter<'_, Inspector> {
    #[inline(always)]
    fn add(&mut self, board: &Board) {
        if board.enemies().len() > self.most_enemies {
            self.search(board);
        } else if self.mill.config.distances == DistanceMethod::Auto {
            self.solver.push(board);
        } else {
            self.solver.push_distances(self.mill.distances(board, self.arena));
        }
    }

    #[inline(never)]
    fn search(&mut self, board: &Board) {
        let time = self.mill.config.case_time_limit.unwrap_or(Duration::MAX).min(BATCH_SEARCH_TIME);
        let deadline = *self.deadline.get_or_insert_with(|| Instant::now() + time);
        let index = self.solver.board_count();
        match self.mill.try_search(board, deadline, self.arena) {
            Some(moves) => self.searched.push((index, moves)),
            None => self.unproven.push((index, board.clone())),
        }
        // This only keeps the board's place among the answers.
        self.solver.push_distances(None);
    }
}

impl<Inspector: Visitor<Knight>> Visitor<Knight> for Drafter<'_, Inspector> {
    #[inline(always)]
    fn visit(&mut self, case: Case<Board>) {
        self.add(case.board);
        self.inspector.visit(case);
    }

    #[inline(always)]
    fn visit_group(&mut self, cases: &mut CaseGroup<Knight>) {
        let uses_lanes = self.mill.config.distances == DistanceMethod::Auto;
        let mut lane = 0;
        while lane < cases.len() {
            if uses_lanes {
                lane += self.solver.push_small(&cases.boards()[lane..], self.most_enemies);
            }
            if lane < cases.len() {
                self.add(cases.board(lane));
                lane += 1;
            }
        }
        self.inspector.visit_group(cases);
    }
}

impl Mill {
    /// The distances between the pieces of `board`. On a large one, each piece's breadth-first search is a job of its own.
    pub(crate) fn distances(&self, board: &Board, arena: &mut Bump) -> Option<Distances> {
        let method = self.config.distances;
        let squares = board.cells() * board.enemies().len() as u64;
        Distances::by_sources(board, method, |sources| {
            if method == DistanceMethod::Bfs
                && squares >= LEAST_SHARED_SQUARES
                && let Some(pool) = self.pool()
            {
                let sources = sources.into_par_iter();
                pool.install(|| {
                    sources.for_each_init(Bump::new, |arena, source| source.measure(arena))
                });
            } else {
                sources.into_iter().for_each(|source| source.measure(arena));
            }
        })
    }

    /// The answer, if this thread can prove it by `deadline`. The inner `None` is the answer −1.
    fn try_search(
        &self,
        board: &Board,
        deadline: Instant,
        arena: &mut Bump,
    ) -> Option<Option<u64>> {
        let late = || Instant::now() >= deadline;
        if late() {
            return None;
        }
        let Some(distances) = self.distances(board, arena) else { return Some(None) };
        let search = Search::new(distances);
        search.work(&late);
        search.tour().map(|tour| Some(tour.moves))
    }
}
