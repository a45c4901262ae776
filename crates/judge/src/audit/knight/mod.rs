//! The knight's catalogue, and the distances that its mistaken programs work with.

mod kinds;
mod mistakes;
mod tours;

use std::{cell::OnceCell, collections::VecDeque};

use casemill_io::{Answer, Knight};
use casemill_knight::{Board, SearchLimit, Square, Tour, Unproven};

use self::tours::{MOST_EXACT, Table};
use super::catalogue::{Audited, Behaviour, Check, Facet, Unsolved, View};

/// A mistaken search is not run on a board with more squares.
const MOST_SEARCHED: u64 = 1 << 20;

#[derive(Default)]
pub(super) struct Memo {
    /// The true distances.
    distances: OnceCell<Table>,
    tour: OnceCell<Result<Option<Tour>, Unproven>>,
}

impl Audited for Knight {
    type Memo = Memo;

    const MISTAKES: &'static [Check<Self>] = mistakes::MISTAKES;
    const KINDS: &'static [Check<Self>] = kinds::KINDS;
    const FACETS: &'static [Facet<Self>] = kinds::FACETS;

    fn answer(board: &Board, limit: SearchLimit) -> Result<Answer, Unproven> {
        Ok(Answer::Moves(board.tour_within(limit)?.map(|tour| tour.moves)))
    }

    fn answer_of(case: &View<Self>) -> Result<Answer, Unproven> {
        Ok(Answer::Moves(case.tour()?.map(|tour| tour.moves)))
    }

    #[inline(always)]
    fn enemies(board: &Board) -> usize {
        board.enemies().len()
    }

    #[inline(always)]
    fn digest(board: &Board) -> u64 {
        let mix = |sum: u64, at: &Square| sum.rotate_left(11) ^ u64::from(at.row << 5 ^ at.col);
        board.pieces().iter().fold(0, mix)
    }
}

fn pairs(board: &Board) -> impl Iterator<Item = (Square, Square)> {
    let pieces = board.pieces();
    pieces.iter().enumerate().flat_map(move |(at, &a)| pieces[..at].iter().map(move |&b| (a, b)))
}

/// How far apart two squares are: the longer way, then the shorter.
fn offset(a: Square, b: Square) -> (u32, u32) {
    let (down, right) = (a.row.abs_diff(b.row), a.col.abs_diff(b.col));
    (down.max(right), down.min(right))
}

fn is_corner(board: &Board, at: Square) -> bool {
    (at.row == 0 || at.row == board.rows() - 1) && (at.col == 0 || at.col == board.cols() - 1)
}

/// Whether one square is a corner and the other its diagonal neighbour, where the edges cost two moves.
fn is_corner_pair(board: &Board, a: Square, b: Square) -> bool {
    offset(a, b) == (1, 1) && (is_corner(board, a) || is_corner(board, b))
}

fn is_narrow(board: &Board) -> bool {
    board.rows().min(board.cols()) < 5
}

/// The distance that the formula for an endless board gives, with its exception for corners.
fn by_formula(board: &Board, a: Square, b: Square) -> u32 {
    let (long, short) = offset(a, b);
    match (long, short) {
        (1, 0) => 3,
        (2, 2) => 4,
        _ if is_corner_pair(board, a, b) => 4,
        _ => {
            let least = long.div_ceil(2).max((long + short).div_ceil(3));
            least + (least + long + short) % 2
        }
    }
}

impl View<'_, Knight> {
    fn enemies(&self) -> usize {
        self.board.enemies().len()
    }

    fn distances(&self) -> &Table {
        let steps = |a, b| self.board.distance(a, b).map(i64::from);
        self.memo.distances.get_or_init(|| Table::new(self.board, steps))
    }

    /// A shortest tour. It is searched on one thread, because with several it could vary which one is
    /// found, and with it the result of a check.
    fn tour(&self) -> Result<Option<&Tour>, Unproven> {
        let tour = self.memo.tour.get_or_init(|| self.board.tour_within(self.limit));
        tour.as_ref().map(Option::as_ref).map_err(|unproven| *unproven)
    }

    /// A program whose distances are right and whose `method` of ordering is sure to be right only up to
    /// `exact` enemies.
    fn ordered_by(&self, exact: usize, method: impl FnOnce(&Table) -> i64) -> Behaviour {
        if self.enemies() <= exact || self.board.unreachable_enemy().is_some() {
            return Behaviour::Passes;
        }
        tours::prints(Some(method(self.distances())))
    }

    /// An exact program whose distance is `mistaken` wherever that gives one.
    fn measured_by(&self, mistaken: impl Fn(Square, Square) -> Option<i64>) -> Behaviour {
        let right = |a, b| self.board.distance(a, b).map(i64::from);
        if pairs(self.board)
            .all(|(a, b)| mistaken(a, b).is_none_or(|steps| Some(steps) == right(a, b)))
        {
            return Behaviour::Passes;
        }
        Table::new(self.board, |a, b| mistaken(a, b).or_else(|| right(a, b))).solve(self)
    }

    /// An exact program whose breadth-first search has only the moves, down and right, that it `knows`.
    fn searched_with(&self, knows: fn(i64, i64) -> bool) -> Behaviour {
        let (board, (rows, cols)) = (self.board, (self.board.rows(), self.board.cols()));
        if self.enemies() == 0 || board.cells() > MOST_SEARCHED {
            return Behaviour::Passes;
        }
        let (place, mut table) = (|at: Square| (at.row * cols + at.col) as usize, Vec::new());
        for &source in board.pieces() {
            let (mut steps, mut queue) =
                (vec![None; board.cells() as usize], VecDeque::from([(source, 0)]));
            steps[place(source)] = Some(0);
            while let Some((from, so_far)) = queue.pop_front() {
                for to in from.jumps(rows, cols) {
                    let along = |a: u32, b: u32| i64::from(b) - i64::from(a);
                    if knows(along(from.row, to.row), along(from.col, to.col))
                        && steps[place(to)].is_none()
                    {
                        steps[place(to)] = Some(so_far + 1);
                        queue.push_back((to, so_far + 1));
                    }
                }
            }
            table.extend(board.pieces().iter().map(|&target| steps[place(target)]));
        }
        Table::from_rows(board.pieces().len(), table).solve(self)
    }

    /// A program that is right up to an answer of `most`, and prints what `beyond` makes of a larger one.
    fn capped_at(&self, most: u64, beyond: fn(u64) -> i64) -> Behaviour {
        // No distance is more than 4 over the longer side, and no tour longer than a greedy one.
        if self.enemies() as u64 * u64::from(self.sides().1 + 4) <= most
            || self.board.unreachable_enemy().is_some()
            || self.distances().length(&self.distances().nearest_first(&[0], false)) <= most as i64
        {
            return Behaviour::Passes;
        } else if self.enemies() > MOST_EXACT && self.distances().spanning_tree() > most as i64 {
            // No tour is shorter than the tree, which spares a proof that could take long.
            return Behaviour::Fails("prints too little");
        }
        match self.tour() {
            Ok(Some(tour)) if tour.moves > most => tours::prints(Some(beyond(tour.moves))),
            Ok(_) => Behaviour::Passes,
            Err(unproven) => Behaviour::Unknown(Unsolved::Case(unproven)),
        }
    }
}
