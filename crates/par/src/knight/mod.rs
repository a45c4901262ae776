//! The knight on many threads: batches of boards, and the searches from one board's pieces.

use std::time::{Duration, Instant};

use bumpalo::Bump;
use casemill_io::{Case, Cases, Knight};
use casemill_knight::{Board, DistanceMethod, Distances, Search, Solver};
use rayon::prelude::*;

use crate::{Answers, Error, Mill, Solve, answers::List};

/// How long a batch may search before it leaves its other searches to [`Mill::prove`]. Until it is
/// accepted it has no case numbers to report, and may not even be part of the input.
const BATCH_PATIENCE: Duration = Duration::from_millis(50);

/// The fewest squares, over all sources of a board, that are worth sharing among threads.
const LEAST_SHARED_SQUARES: u64 = 1 << 18;

/// The answers of a batch of knight boards.
#[derive(Debug)]
pub struct Draft {
    moves: Vec<Option<u64>>,
    /// The boards whose entries of `moves` are still open.
    open: Vec<(usize, Board)>,
}

/// A worker's memory.
#[derive(Debug, Default)]
pub struct Scratch {
    solver: Option<Solver>,
    arena: Bump,
}

impl Solve for Knight {
    type Scratch = Scratch;
    type Draft = Draft;

    fn draft(
        mill: &Mill,
        cases: &mut Cases<Self>,
        scratch: &mut Scratch,
        mut inspect: impl FnMut(Case<Board>),
    ) -> Draft {
        let solver = scratch.solver.get_or_insert_with(|| Solver::new(mill.config.kernel));
        let patience = mill.config.case_time_limit.unwrap_or(Duration::MAX).min(BATCH_PATIENCE);
        let (mut index, mut open, mut searched, mut deadline) = (0, Vec::new(), Vec::new(), None);
        cases.for_each(
            #[inline(always)]
            |case| {
                let board = case.board;
                if board.enemies().len() > Distances::CROSSOVER {
                    let deadline = *deadline.get_or_insert_with(|| Instant::now() + patience);
                    match mill.try_search(board, deadline, &mut scratch.arena) {
                        Some(moves) => searched.push((index, moves)),
                        None => open.push((index, board.clone())),
                    }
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
        Draft { moves, open }
    }

    fn draft_of(board: &Board) -> Draft {
        Draft { moves: vec![None], open: vec![(0, board.clone())] }
    }

    fn settle<E: From<Error>>(
        mill: &Mill,
        Draft { mut moves, open }: Draft,
        first_case: u64,
        mut emit: impl FnMut(Answers) -> Result<(), E>,
    ) -> Result<(), E> {
        if open.is_empty() {
            return emit(Answers { first_case, list: List::Moves(moves) });
        }
        let boards: Vec<_> =
            open.iter().map(|(index, board)| (first_case + *index as u64, board)).collect();
        let (mut proven, mut emitted) = (0, 0);
        mill.prove(&boards, |tours| {
            for tour in tours {
                moves[open[proven].0] = tour.map(|tour| tour.moves);
                proven += 1;
            }
            let ready = emitted..open.get(proven).map_or(moves.len(), |(index, _)| *index);
            emitted = ready.end;
            emit(Answers {
                first_case: first_case + ready.start as u64,
                list: List::Moves(moves[ready].to_vec()),
            })
        })
    }
}

impl Mill {
    /// The table of `board`. On a large one, each piece's breadth-first search is a job of its own.
    pub(crate) fn distances(&self, board: &Board, arena: &mut Bump) -> Option<Distances> {
        let method = self.config.distances;
        let squares = board.cells() * board.enemies().len() as u64;
        Distances::by_sources(board, method, |sources| {
            if method == DistanceMethod::Bfs
                && squares >= LEAST_SHARED_SQUARES
                && let Ok(pool) = self.pool()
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

    /// The answer, if this thread can prove it by `deadline`.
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
