//! The knight on many threads.
//!
//! A board with few enemies takes microseconds, and is solved by the worker that reads it. A board with more
//! needs a search, which may take anything from a millisecond to hours. The worker tries those too, but only
//! briefly. What is left goes to `search_queue.rs` once the batch is accepted, where all threads can work on
//! one case and a time limit can name it.

mod search_queue;

use std::time::{Duration, Instant};

use bumpalo::Bump;
use casemill_io::{Case, Cases, Knight};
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

    fn draft(
        mill: &Mill,
        cases: &mut Cases<Self>,
        scratch: &mut Scratch,
        mut inspect: impl FnMut(Case<Board>),
    ) -> PartialAnswers {
        let solver = scratch.solver.get_or_insert_with(|| Solver::new(mill.config.kernel));
        let search_time =
            mill.config.case_time_limit.unwrap_or(Duration::MAX).min(BATCH_SEARCH_TIME);
        let most_enemies = match mill.config.distances {
            DistanceMethod::Auto => Solver::most_enemies_within(mill.config.case_time_limit),
            // The solver's lanes find their own distances.
            _ => Distances::CROSSOVER,
        };
        let mut index = 0;
        let mut searched = Vec::new();
        let mut unproven = Vec::new();
        // The clock is not read until a board needs a search.
        let mut deadline = None;
        cases.for_each(
            #[inline(always)]
            |case| {
                let board = case.board;
                if board.enemies().len() > most_enemies {
                    let deadline = *deadline.get_or_insert_with(|| Instant::now() + search_time);
                    match mill.try_search(board, deadline, &mut scratch.arena) {
                        Some(moves) => searched.push((index, moves)),
                        None => unproven.push((index, board.clone())),
                    }
                    // This only keeps the board's place among the answers.
                    solver.push_distances(None);
                } else if mill.config.distances == DistanceMethod::Auto {
                    solver.push(board);
                } else {
                    solver.push_distances(mill.distances(board, &mut scratch.arena));
                }
                index += 1;
                inspect(case);
            },
        );
        let mut moves = solver.finish();
        searched.into_iter().for_each(|(index, answer)| moves[index] = answer);
        PartialAnswers { moves, unproven }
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
    #[inline(never)]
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
