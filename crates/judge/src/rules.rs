//! What a judge's data is held to.

use casemill_io::{Bounds, Breach, Knight, Problem, Puzzle, Size};
use casemill_par::Solve;

/// What a judge's data is held to. By default, the statements to the letter.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Rules {
    /// The problem; by default the content of each file tells.
    pub problem: Option<Problem>,
    /// Whether a line may end with CRLF as well as LF.
    pub crlf: bool,
    bounds: [(Problem, Bounds); 2],
}

impl Default for Rules {
    fn default() -> Self {
        let bounds = [Problem::Puzzle, Problem::Knight].map(|one| (one, Bounds::of(one)));
        Self { problem: None, crlf: false, bounds }
    }
}

impl Rules {
    /// The bounds of `problem`.
    pub fn bounds(&self, problem: Problem) -> Bounds {
        self.bounds.iter().find(|entry| entry.0 == problem).expect("every problem has bounds").1
    }

    /// The bounds of each problem, to change them.
    pub fn bounds_mut(&mut self) -> impl Iterator<Item = (Problem, &mut Bounds)> {
        self.bounds.iter_mut().map(|(problem, bounds)| (*problem, bounds))
    }
}

/// How bounds apply to a problem's boards.
pub(crate) trait Bounded: Solve {
    fn size(board: &Self::Board) -> Size;

    /// How `board` is outside `bounds`, apart from its size.
    #[inline(always)]
    fn breach(_board: &Self::Board, _bounds: &Bounds) -> Option<Breach> {
        None
    }
}

#[inline(always)]
fn size(rows: u32, cols: u32) -> Size {
    Size::new(rows.into(), cols.into()).expect("a legal board has a legal size")
}

impl Bounded for Puzzle {
    #[inline(always)]
    fn size(board: &Self::Board) -> Size {
        size(board.rows(), board.cols())
    }
}

impl Bounded for Knight {
    #[inline(always)]
    fn size(board: &Self::Board) -> Size {
        size(board.rows(), board.cols())
    }

    #[inline(always)]
    fn breach(board: &Self::Board, bounds: &Bounds) -> Option<Breach> {
        bounds.enemy_breach(board)
    }
}
