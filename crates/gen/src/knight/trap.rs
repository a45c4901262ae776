//! Tells that the nearest-first rule fails on a board, without solving the board.
//!
//! Any tour that is shorter than the rule's proves that. So the rule's own tour is tried with each
//! small change: one stretch reversed, or one enemy moved. A trap that needs a larger change is
//! missed, which only costs another draw.

use casemill_knight::{Board, DistanceMethod, Distances};

/// Whether some small change beats the rule with both ways of breaking ties. O(enemies²).
pub(super) fn is_trap(board: &Board) -> bool {
    let Some(distances) = Distances::new(board, DistanceMethod::Auto) else { return false };
    let tours = [TieWinner::First, TieWinner::Last].map(|tie| GreedyTour::new(&distances, tie));
    let to_beat = tours[0].length().min(tours[1].length());
    tours.iter().any(|tour| tour.can_save_more_than(tour.length() - to_beat))
}

/// Which of several equally near enemies, in reading order, is taken. The value is the sign with
/// which an enemy's number enters the comparison.
#[derive(Clone, Copy)]
enum TieWinner {
    First = 1,
    Last = -1,
}

/// The tour that always takes the nearest enemy.
struct GreedyTour<'a> {
    distances: &'a Distances,
    /// The pieces in the order of the tour, the knight first.
    order: Vec<usize>,
}

impl<'a> GreedyTour<'a> {
    fn new(distances: &'a Distances, tie: TieWinner) -> Self {
        let mut order: Vec<usize> = (0..distances.pieces()).collect();
        for done in 1..order.len() {
            let from_last = distances.row(order[done - 1]);
            let key = |&at: &usize| (from_last[order[at]], tie as i64 * order[at] as i64);
            let nearest = (done..order.len()).min_by_key(key).expect("an enemy is left");
            order.swap(done, nearest);
        }
        Self { distances, order }
    }

    /// The distance between the pieces at two places of the tour. It is 0 if `to` is past the end,
    /// because a tour does not return.
    fn leg(&self, from: usize, to: usize) -> i64 {
        self.order.get(to).map_or(0, |&piece| self.distances.row(self.order[from])[piece].into())
    }

    fn length(&self) -> i64 {
        (1..self.order.len()).map(|at| self.leg(at - 1, at)).sum()
    }

    fn can_save_more_than(&self, moves: i64) -> bool {
        (1..self.order.len()).any(|at| {
            let mut elsewhere = (0..at - 1).chain(at + 1..self.order.len());
            (1..at).any(|first| self.saving_by_reversal(first, at) > moves)
                || elsewhere.any(|after| self.saving_by_move(at, after) > moves)
        })
    }

    fn saving_by_reversal(&self, first: usize, last: usize) -> i64 {
        let removed = self.leg(first - 1, first) + self.leg(last, last + 1);
        let added = self.leg(first - 1, last) + self.leg(first, last + 1);
        removed - added
    }

    /// What is saved if the enemy at place `at` is taken right after place `after`.
    fn saving_by_move(&self, at: usize, after: usize) -> i64 {
        let detour = |from, to| self.leg(from, at) + self.leg(at, to) - self.leg(from, to);
        detour(at - 1, at + 1) - detour(after, after + 1)
    }
}
