//! How mistaken programs order their captures. A mistaken table of distances need not be symmetric or
//! keep to the triangle inequality, so the real solver cannot take it.

use casemill_io::{Answer, Knight};
use casemill_knight::{Board, Square};

use crate::audit::catalogue::{Behaviour, Unsolved, View};

/// The most enemies for the subset DP. With more, a mistake counts as caught only if bounds show it.
pub(super) const MOST_EXACT: usize = 16;

/// Longer than any tour, and small enough to add up.
const NO_ROUTE: i64 = 1 << 48;

/// A program prints `moves`, or −1 if it finds no tour.
pub(super) fn prints(moves: Option<i64>) -> Behaviour {
    match moves {
        None | Some(-1) => Behaviour::Prints(Answer::Moves(None)),
        Some(moves @ ..0) => Behaviour::PrintsNonsense(moves),
        Some(moves) => Behaviour::Prints(Answer::Moves(Some(moves as u64))),
    }
}

/// The steps from each piece to each other. The knight is piece 0.
pub(in crate::audit) struct Table {
    pub(super) pieces: usize,
    steps: Vec<i64>,
}

impl Table {
    pub(super) fn new(board: &Board, steps: impl Fn(Square, Square) -> Option<i64>) -> Self {
        let (pieces, steps) = (board.pieces(), &steps);
        let row = |&from| {
            pieces.iter().map(move |&to| if from == to { Some(0) } else { steps(from, to) })
        };
        Self::from_rows(pieces.len(), pieces.iter().flat_map(row))
    }

    pub(super) fn from_rows(pieces: usize, rows: impl IntoIterator<Item = Option<i64>>) -> Self {
        let mut steps = Vec::with_capacity(pieces * pieces);
        rows.into_iter().for_each(|step| steps.push(step.unwrap_or(NO_ROUTE)));
        Self { pieces, steps }
    }

    fn step(&self, from: usize, to: usize) -> i64 {
        self.steps[from * self.pieces + to]
    }

    pub(super) fn length(&self, tour: &[usize]) -> i64 {
        tour.array_windows().map(|&[from, to]| self.step(from, to)).sum()
    }

    /// The tour that begins with `start` and then always takes the nearest enemy.
    pub(super) fn nearest_first(&self, start: &[usize], last_wins_a_tie: bool) -> Vec<usize> {
        let rest = (0..self.pieces).filter(|piece| !start.contains(piece));
        let mut tour: Vec<_> = start.iter().copied().chain(rest).collect();
        for done in start.len()..tour.len() {
            let tie = |piece: usize| if last_wins_a_tie { !piece } else { piece };
            let key = |&at: &usize| (self.step(tour[done - 1], tour[at]), tie(tour[at]));
            let nearest = (done..tour.len()).min_by_key(key).expect("an enemy is left");
            tour.swap(done, nearest);
        }
        tour
    }

    /// The length of the nearest-first tour once no reversal of a stretch shortens it.
    pub(super) fn two_opt(&self) -> i64 {
        let (mut tour, mut improved) = (self.nearest_first(&[0], false), true);
        while std::mem::take(&mut improved) {
            for first in 1..tour.len() {
                for last in first + 1..tour.len() {
                    let onward = |from| tour.get(last + 1).map_or(0, |&next| self.step(from, next));
                    let joined = |a, b| self.step(tour[first - 1], a) + onward(b);
                    if joined(tour[last], tour[first]) < joined(tour[first], tour[last]) {
                        tour[first..=last].reverse();
                        improved = true;
                    }
                }
            }
        }
        self.length(&tour)
    }

    /// The length of a shortest spanning tree, by Prim's method.
    pub(super) fn spanning_tree(&self) -> i64 {
        let mut outside: Vec<_> =
            (1..self.pieces).map(|piece| (self.step(0, piece), piece)).collect();
        let mut length = 0;
        while let Some(nearest) = (0..outside.len()).min_by_key(|&at| outside[at]) {
            let (step, joined) = outside.swap_remove(nearest);
            outside
                .iter_mut()
                .for_each(|(least, piece)| *least = self.step(joined, *piece).min(*least));
            length += step;
        }
        length
    }

    /// The length of a shortest tour by the subset DP, with the way home if it `returns`.
    pub(super) fn shortest(&self, returns: bool) -> Option<i64> {
        let enemies = self.pieces - 1;
        // For the enemies that are left, and each piece to stand on, the steps that remain.
        let mut remaining: Vec<_> =
            (0..self.pieces).map(|from| if returns { self.step(from, 0) } else { 0 }).collect();
        for left in 1..1_usize << enemies {
            remaining.resize((left + 1) * self.pieces, NO_ROUTE);
            let (known, row) = remaining.split_at_mut(left * self.pieces);
            for next in (1..=enemies).filter(|next| left >> (next - 1) & 1 == 1) {
                let onward = known[(left ^ 1 << (next - 1)) * self.pieces + next];
                for (from, best) in row.iter_mut().enumerate() {
                    *best = (self.step(from, next) + onward).min(*best);
                }
            }
        }
        Some(remaining[remaining.len() - self.pieces]).filter(|&length| length < NO_ROUTE / 2)
    }

    /// What an exact program with this table does on `case`.
    pub(super) fn solve(&self, case: &View<Knight>) -> Behaviour {
        if self.pieces - 1 <= MOST_EXACT {
            return prints(self.shortest(false));
        }
        let right = match case.tour() {
            Ok(Some(right)) => right,
            Ok(None) => return Behaviour::Passes,
            Err(unproven) => return Behaviour::Unknown(Unsolved::Case(unproven)),
        };
        let cheapest_way_in =
            |to| (0..self.pieces).filter(|&from| from != to).map(|from| self.step(from, to)).min();
        if self.length(&[&[0], right.order.as_slice()].concat()) < right.moves as i64 {
            Behaviour::Fails("prints too little")
        } else if (1..self.pieces).filter_map(cheapest_way_in).sum::<i64>() > right.moves as i64
            || (1..self.pieces).any(|to| self.step(0, to) == NO_ROUTE)
        {
            Behaviour::Fails("prints too much, or finds no tour")
        } else {
            Behaviour::Passes
        }
    }
}
