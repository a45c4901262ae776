//! The rule that decides a puzzle, taken apart so that a mistake can change one piece of it.
//!
//! A board with at least two rows and two columns can be solved exactly if a sum is even: its
//! inversions, plus the rows below the blank if the width is even. A program that forgets the second
//! term is then `by_sum(board, |t| t.inversions)`.

use casemill_io::Answer;
use casemill_puzzle::Summary;

use crate::audit::catalogue::Behaviour;

/// The numbers that the rule, or a mistaken one, is made of. They are signed so that any difference fits.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    pub(super) rows: i64,
    pub(super) cols: i64,
    /// The blank's index in reading order, its row and its column, all from 0.
    pub(super) index: i64,
    pub(super) row: i64,
    pub(super) col: i64,
    /// The rows below the blank.
    pub(super) below: i64,
    /// The inversions, modulo 2.
    pub(super) inversions: i64,
}

impl Terms {
    pub(super) fn of(board: &Summary) -> Self {
        let (row, col) = (board.blank() / board.cols(), board.blank() % board.cols());
        Self {
            rows: board.rows().into(),
            cols: board.cols().into(),
            index: board.blank().into(),
            row: row.into(),
            col: col.into(),
            below: (board.rows() - 1 - row).into(),
            inversions: board.has_odd_inversions().into(),
        }
    }

    /// The right rule's sum, which is even exactly for YES.
    pub(super) fn sum(self) -> i64 {
        self.inversions + self.if_even_width(self.below)
    }

    pub(super) fn if_even_width(self, term: i64) -> i64 {
        if self.cols % 2 == 0 { term } else { 0 }
    }
}

/// Whether the board is one row or column, where tiles cannot pass each other and the rule does not hold.
pub(super) fn is_line(board: &Summary) -> bool {
    board.rows() == 1 || board.cols() == 1
}

/// A program that says YES if its `sum` is even. It is taken to be right on one row or column, because
/// using the rule there is a mistake of its own.
pub(super) fn by_sum(board: &Summary, sum: impl FnOnce(Terms) -> i64) -> Behaviour {
    if is_line(board) {
        return Behaviour::Passes;
    }
    Behaviour::Prints(Answer::Solvable(sum(Terms::of(board)) % 2 == 0))
}
