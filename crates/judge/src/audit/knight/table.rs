//! A table of the distances between the pieces, and the ways in which programs order captures by it.
//!
//! A mistaken table need not be symmetric or keep to the triangle inequality, so the real solver cannot
//! take it. A *tour* here is a list of pieces by their index, and starts with 0, the knight.

use std::collections::BTreeSet;

use casemill_knight::{Board, Square};

/// The most enemies that the subset DP is run on.
pub(super) const MAX_DP_ENEMIES: usize = 16;

/// The distance where there is no route. It is longer than any tour, and a sum of many does not overflow.
const NO_ROUTE: i64 = 1 << 48;

/// Which enemy a greedy program takes, of several that are equally near.
#[derive(Clone, Copy)]
pub(super) enum Tie {
    First,
    Last,
}

/// The steps from each piece to each other. The knight is piece 0.
pub(super) struct DistanceTable {
    pub(super) pieces: usize,
    steps: Vec<i64>,
}

impl DistanceTable {
    /// The table of `board`, where `steps` gives a distance, or `None` if there is no route.
    pub(super) fn new(board: &Board, steps: impl Fn(Square, Square) -> Option<i64>) -> Self {
        let pieces = board.pieces();
        let steps = &steps;
        let row = |&from| {
            pieces.iter().map(move |&to| if from == to { Some(0) } else { steps(from, to) })
        };
        Self::from_rows(pieces.len(), pieces.iter().flat_map(row))
    }

    /// A table from its entries, row by row.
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
    pub(super) fn nearest_first(&self, start: &[usize], tie: Tie) -> Vec<usize> {
        let rest = (0..self.pieces).filter(|piece| !start.contains(piece));
        let mut tour: Vec<_> = start.iter().copied().chain(rest).collect();
        for done in start.len()..tour.len() {
            let tie_break = |piece: usize| match tie {
                Tie::First => piece,
                Tie::Last => usize::MAX - piece,
            };
            let key = |&at: &usize| (self.step(tour[done - 1], tour[at]), tie_break(tour[at]));
            let nearest = (done..tour.len()).min_by_key(key).expect("an enemy is left");
            tour.swap(done, nearest);
        }
        tour
    }

    /// The lengths of all the tours that always go to a nearest enemy, however they break ties. There
    /// must be at most [`MAX_DP_ENEMIES`].
    pub(super) fn nearest_first_lengths(&self) -> BTreeSet<i64> {
        // An unfinished tour is its last piece, a bit for each enemy that it has taken, and its length.
        let mut tours = BTreeSet::from([(0, 0_u32, 0)]);
        for _ in 1..self.pieces {
            let mut longer = BTreeSet::new();
            for (last, taken, length) in tours {
                let left = (1..self.pieces).filter(|enemy| taken & (1 << enemy) == 0);
                let least = left.clone().map(|enemy| self.step(last, enemy)).min();
                for enemy in left.filter(|&enemy| Some(self.step(last, enemy)) == least) {
                    longer.insert((enemy, taken | (1 << enemy), length + self.step(last, enemy)));
                }
            }
            tours = longer;
        }
        tours.into_iter().map(|(_, _, length)| length).collect()
    }

    /// The length of the nearest-first tour once no reversal of a stretch shortens it.
    pub(super) fn two_opt(&self) -> i64 {
        let mut tour = self.nearest_first(&[0], Tie::First);
        let mut improved = true;
        while improved {
            improved = false;
            for first in 1..tour.len() {
                for last in first + 1..tour.len() {
                    // The true distances are symmetric, so a reversal changes only the steps into
                    // and out of the stretch.
                    let onward = |from| tour.get(last + 1).map_or(0, |&next| self.step(from, next));
                    let in_and_out = |head, tail| self.step(tour[first - 1], head) + onward(tail);
                    if in_and_out(tour[last], tour[first]) < in_and_out(tour[first], tour[last]) {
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
        // These are the pieces not yet in the tree, each after its least distance from the tree.
        let mut outside: Vec<_> =
            (1..self.pieces).map(|piece| (self.step(0, piece), piece)).collect();
        let mut length = 0;
        while let Some(nearest) = (0..outside.len()).min_by_key(|&at| outside[at]) {
            let (step, joined) = outside.swap_remove(nearest);
            for (least, piece) in &mut outside {
                *least = self.step(joined, *piece).min(*least);
            }
            length += step;
        }
        length
    }

    /// The length of a shortest tour, or `None` if there is no tour.
    pub(super) fn shortest_tour(&self) -> Option<i64> {
        self.subset_dp(vec![0; self.pieces])
    }

    /// The same for a tour that ends back at the knight's square.
    pub(super) fn shortest_round_trip(&self) -> Option<i64> {
        self.subset_dp((0..self.pieces).map(|from| self.step(from, 0)).collect())
    }

    /// The length of a shortest tour, where ending at a piece costs its entry in `final_steps`.
    fn subset_dp(&self, final_steps: Vec<i64>) -> Option<i64> {
        let enemies = self.pieces - 1;
        let bit_of = |enemy: usize| 1_usize << (enemy - 1);
        // There is a row for each set of enemies that are left, starting with the empty set. It has, for
        // each piece to stand on, the fewest steps that remain.
        let mut remaining = final_steps;
        for left in 1..1_usize << enemies {
            remaining.resize((left + 1) * self.pieces, NO_ROUTE);
            let (smaller_sets, row) = remaining.split_at_mut(left * self.pieces);
            for next in (1..=enemies).filter(|&next| left & bit_of(next) != 0) {
                let onward = smaller_sets[(left ^ bit_of(next)) * self.pieces + next];
                for (from, best) in row.iter_mut().enumerate() {
                    *best = (self.step(from, next) + onward).min(*best);
                }
            }
        }
        // The last row has every enemy left, and its first entry is for standing on the knight's square.
        let length = remaining[remaining.len() - self.pieces];
        // Mistaken distances can be negative, so a sum with `NO_ROUTE` in it may be a little below that.
        (length < NO_ROUTE / 2).then_some(length)
    }

    /// No tour is shorter than this, because a tour must arrive at each enemy from some other piece.
    pub(super) fn lower_bound(&self) -> i64 {
        let cheapest_arrival =
            |to| (0..self.pieces).filter(|&from| from != to).map(|from| self.step(from, to)).min();
        (1..self.pieces).filter_map(cheapest_arrival).sum()
    }

    pub(super) fn has_unreachable_enemy(&self) -> bool {
        (1..self.pieces).any(|enemy| self.step(0, enemy) == NO_ROUTE)
    }
}
