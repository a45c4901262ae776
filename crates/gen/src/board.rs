//! A board of either problem.

use casemill_io::{Answer, Bounds, Problem, Size, write_knight, write_puzzle};
use casemill_knight::{SearchLimit, Unproven};

use crate::problem::Definition;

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
    /// The boards of the sample in the statement of `problem`.
    #[doc(hidden)]
    pub fn sample(problem: Problem) -> Vec<Self> {
        (Definition::of(problem).sample)()
    }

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

    /// The number of its enemies, which is 0 for a puzzle.
    #[doc(hidden)]
    pub fn enemies(&self) -> usize {
        if let Self::Knight(board) = self { board.enemies().len() } else { 0 }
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
        match self {
            Self::Puzzle(_) => Ok(self.answer()),
            Self::Knight(board) => {
                Ok(Answer::Moves(board.tour_within(limit)?.map(|tour| tour.moves)))
            }
        }
    }

    /// Whether its size and its pieces keep to `bounds`.
    #[doc(hidden)]
    pub fn is_within(&self, bounds: &Bounds) -> bool {
        bounds.admits(self.size())
            && match self {
                Self::Puzzle(_) => true,
                Self::Knight(board) => bounds.enemy_violation(board).is_none(),
            }
    }

    /// Appends its case, spaced as a judge requires.
    pub fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Puzzle(board) => write_puzzle(self.size(), board.tiles(), out),
            Self::Knight(board) => write_knight(board, out),
        }
    }
}
