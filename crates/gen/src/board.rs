//! A board of either problem.

use casemill_io::{Answer, Problem, Size, write_knight, write_puzzle};
use casemill_knight::{SearchLimit, Unproven};

/// A legal board of either problem.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Board {
    /// A sliding puzzle.
    Puzzle(casemill_puzzle::Board),
    /// A knight and its enemies.
    Knight(casemill_knight::Board),
}

impl Board {
    /// The problem that it is for.
    pub fn problem(&self) -> Problem {
        match self {
            Self::Puzzle(_) => Problem::Puzzle,
            Self::Knight(_) => Problem::Knight,
        }
    }

    /// Its rows and columns.
    pub fn size(&self) -> Size {
        let (rows, cols) = match self {
            Self::Puzzle(board) => (board.rows(), board.cols()),
            Self::Knight(board) => (board.rows(), board.cols()),
        };
        Size::new(rows.into(), cols.into()).expect("a board has cells")
    }

    /// Its answer, found on this thread.
    pub fn answer(&self) -> Answer {
        match self {
            Self::Puzzle(board) => Answer::Solvable(board.is_solvable()),
            Self::Knight(board) => Answer::Moves(board.tour().map(|tour| tour.moves)),
        }
    }

    /// [`Board::answer`], unless its search reaches `limit`.
    #[doc(hidden)]
    pub fn answer_within(&self, limit: SearchLimit) -> Result<Answer, Unproven> {
        let Self::Knight(board) = self else { return Ok(self.answer()) };
        Ok(Answer::Moves(board.tour_within(limit)?.map(|tour| tour.moves)))
    }

    /// Appends its case in the judge's form.
    pub fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Puzzle(board) => write_puzzle(self.size(), board.tiles(), out),
            Self::Knight(board) => write_knight(board, out),
        }
    }
}
