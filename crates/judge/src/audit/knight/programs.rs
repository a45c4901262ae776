//! What a program prints if one step of its solution is mistaken and the rest is right.

use std::collections::VecDeque;

use casemill_io::{Answer, Knight};
use casemill_knight::{Board, Square};

use super::{
    geometry::pairs,
    table::{DistanceTable, MAX_DP_ENEMIES, Tie},
};
use crate::audit::{
    case_view::CaseView,
    catalogue::{Behaviour, Unsolved},
};

/// A mistaken breadth-first search is not run on a board with more cells.
const MAX_SEARCHED_CELLS: u64 = 1 << 20;

/// No distance on a board exceeds its longer side by more than this.
const MAX_DETOUR: u32 = 4;

/// A program prints `moves`, or −1 if it finds no tour.
pub(super) fn prints(moves: Option<i64>) -> Behaviour {
    match moves {
        None | Some(-1) => Behaviour::Prints(Answer::Moves(None)),
        Some(moves @ ..0) => Behaviour::PrintsNonsense(moves),
        Some(moves) => Behaviour::Prints(Answer::Moves(Some(moves as u64))),
    }
}

impl CaseView<'_, Knight> {
    /// A program with the right distances, whose `method` gives the length of its tour. The method is
    /// known to be right for up to `right_up_to` enemies, so it is not run on those.
    pub(super) fn ordered_by(
        &self,
        right_up_to: usize,
        method: impl FnOnce(&DistanceTable) -> i64,
    ) -> Behaviour {
        if self.enemies() <= right_up_to || self.board.unreachable_enemy().is_some() {
            return Behaviour::Passes;
        }
        prints(Some(method(self.distances())))
    }

    /// A program that finds the best order, but for wrong distances. `mistaken` gives its distance between
    /// two squares, or `None` where it has the right one.
    pub(super) fn measured_by(
        &self,
        mistaken: impl Fn(Square, Square) -> Option<i64>,
    ) -> Behaviour {
        let right = |a, b| self.board.distance(a, b).map(i64::from);
        let is_right = |(a, b)| mistaken(a, b).is_none_or(|steps| Some(steps) == right(a, b));
        if pairs(self.board).all(is_right) {
            return Behaviour::Passes;
        }
        self.solved_with(&DistanceTable::new(self.board, |a, b| {
            mistaken(a, b).or_else(|| right(a, b))
        }))
    }

    /// A program that finds the best order, but whose breadth-first search lacks some moves. `has_move`
    /// tells whether it has the move that goes so many rows down and so many columns to the right.
    pub(super) fn searched_with(&self, has_move: fn(i64, i64) -> bool) -> Behaviour {
        let board = self.board;
        if self.enemies() == 0 || board.cells() > MAX_SEARCHED_CELLS {
            return Behaviour::Passes;
        }
        let rows = board.pieces().iter().flat_map(|&source| search_from(source, board, has_move));
        self.solved_with(&DistanceTable::from_rows(board.pieces().len(), rows))
    }

    /// A program that is right up to an answer of `cap`, and prints what `beyond` makes of a larger one.
    pub(super) fn capped_at(&self, cap: u64, beyond: fn(u64) -> i64) -> Behaviour {
        // The exact answer can be costly, so upper bounds on it come first: each capture at the greatest
        // distance, and then the greedy tour.
        let (_, longer_side) = self.sides();
        if self.enemies() as u64 * u64::from(longer_side + MAX_DETOUR) <= cap
            || self.board.unreachable_enemy().is_some()
        {
            return Behaviour::Passes;
        }
        let table = self.distances();
        if table.length(&table.nearest_first(&[0], Tie::First)) <= cap as i64 {
            return Behaviour::Passes;
        }
        // No tour is shorter than a minimum spanning tree, which can spare a long search.
        if self.enemies() > MAX_DP_ENEMIES && table.spanning_tree() > cap as i64 {
            return Behaviour::Fails("prints too little");
        }
        match self.tour() {
            Ok(Some(tour)) if tour.moves > cap => prints(Some(beyond(tour.moves))),
            Ok(_) => Behaviour::Passes,
            Err(unproven) => Behaviour::Unknown(Unsolved::Case(unproven)),
        }
    }

    /// A program that finds the best order for the distances in `table`.
    ///
    /// With too many enemies for the subset DP, its answer is not computed. It then counts as caught only
    /// if a bound on its answer excludes the right one.
    fn solved_with(&self, table: &DistanceTable) -> Behaviour {
        if self.enemies() <= MAX_DP_ENEMIES {
            return prints(table.shortest_tour());
        }
        let right = match self.tour() {
            Ok(Some(right)) => right,
            Ok(None) => return Behaviour::Passes,
            Err(unproven) => return Behaviour::Unknown(Unsolved::Case(unproven)),
        };
        let right_moves = right.moves as i64;
        let upper_bound = table.length(&[&[0], right.order.as_slice()].concat());
        if upper_bound < right_moves {
            Behaviour::Fails("prints too little")
        } else if table.lower_bound() > right_moves || table.has_unreachable_enemy() {
            Behaviour::Fails("prints too much, or finds no tour")
        } else {
            Behaviour::Passes
        }
    }
}

/// The distance from `source` to each piece, by a breadth-first search with only some of the moves.
fn search_from(
    source: Square,
    board: &Board,
    has_move: fn(i64, i64) -> bool,
) -> impl Iterator<Item = Option<i64>> {
    let (rows, cols) = (board.rows(), board.cols());
    let index = move |at: Square| (at.row * cols + at.col) as usize;
    let mut distances = vec![None; board.cells() as usize];
    distances[index(source)] = Some(0);
    let mut queue = VecDeque::from([(source, 0)]);
    while let Some((from, distance)) = queue.pop_front() {
        for to in from.jumps(rows, cols) {
            let down = i64::from(to.row) - i64::from(from.row);
            let right = i64::from(to.col) - i64::from(from.col);
            if has_move(down, right) && distances[index(to)].is_none() {
                distances[index(to)] = Some(distance + 1);
                queue.push_back((to, distance + 1));
            }
        }
    }
    board.pieces().iter().map(move |&target| distances[index(target)])
}
