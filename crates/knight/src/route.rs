//! The squares that a tour steps on.

use std::iter;

use crate::{Board, Square, Tour};

impl Board {
    /// Every square of `tour`, the knight's own first. O(1) a square, and no memory.
    ///
    /// A leg may happen to step on an enemy whose turn in [`Tour::order`] is later.
    ///
    /// # Panics
    /// If `tour` is not one of this board.
    pub fn route(&self, tour: &Tour) -> impl Iterator<Item = Square> {
        let mut targets = tour.order.iter().map(|&piece| self.pieces()[piece]).peekable();
        iter::successors(Some(self.knight()), move |&at| {
            targets.next_if_eq(&at);
            Some(self.step(at, *targets.peek()?))
        })
    }

    /// Of the squares one move nearer to `target`, the one that keeps the line straightest.
    fn step(&self, from: Square, target: Square) -> Square {
        let squared = |a: u32, b: u32| u64::from(a.abs_diff(b)).pow(2);
        let rank = |&next: &Square| {
            let moves = self.distance(next, target).expect("a tour's enemies can be reached");
            (moves, squared(next.row, target.row) + squared(next.col, target.col))
        };
        from.jumps(self.rows(), self.cols()).min_by_key(rank).expect("the knight can move")
    }
}
