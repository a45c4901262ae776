//! The knight as a subject: all its small boards, and the boards simpler than a given one.
//!
//! A board is made simpler in three ways, which are tried in this order: enemies are removed, a band
//! of rows or columns is cut out, or one piece moves towards the top left. Cutting out a band keeps
//! the pieces on either side of it as they stand to their edges, which is where formulas for a
//! knight's distance go wrong:
//!
//! ```text
//! K . . . . .        K . . .
//! . . . . . .   →    . . . .
//! . . . . E .        . . E .
//! ```

use std::iter;

use casemill_gen::{Board as AnyBoard, Recipe};
use casemill_io::{Bounds, Size};
use casemill_knight::{Board, Square, Unproven};

use crate::{
    Error,
    boards::{BoardProblem, BoardSource, Exhaustive, Scope, Span, clamped, shorter_sides},
    halving::halving_steps,
};

/// All boards of a size and a number of enemies are tried if no side is longer than
/// [`EXHAUSTIVE_SIDE`], the enemies are at most [`EXHAUSTIVE_ENEMIES`], and the boards are at most
/// [`EXHAUSTIVE_BOARDS`].
const EXHAUSTIVE_SIDE: u32 = 6;
const EXHAUSTIVE_ENEMIES: u32 = 8;
const EXHAUSTIVE_BOARDS: u64 = 1000;

/// The most enemies in the easiest level of difficulty.
const FEW_ENEMIES: u32 = 5;

/// Past the usual number of enemies, each level has twice as many, for up to this many levels.
const DOUBLING_LEVELS: u32 = 8;

pub(crate) struct Knight {
    scope: Scope,
    /// The numbers of enemies that every board keeps to.
    enemies: Span,
}

impl Knight {
    pub(crate) fn new(recipe: &Recipe) -> Self {
        let enemies = recipe.enemies.clone().unwrap_or(0..=recipe.bounds.max_enemies as u32);
        Self { scope: Scope::new(recipe), enemies }
    }

    fn admits(&self, board: &Board) -> bool {
        self.scope.size(board.rows(), board.cols()).is_some()
            && self.enemies.contains(&(board.enemies().len() as u32))
            && self.scope.recipe.bounds.enemy_violation(board).is_none()
    }

    /// Every board with so many enemies, of each small size that has few such boards.
    fn all_small_boards(&self, enemies: u32) -> Exhaustive {
        let mut boards = Vec::new();
        for size in self.scope.sizes_up_to(EXHAUSTIVE_SIDE) {
            if (1..=EXHAUSTIVE_BOARDS).contains(&count_placements(size, enemies)) {
                add_placements(size, enemies as usize + 1, &mut Vec::new(), &mut boards);
            }
        }
        boards.retain(|board| self.admits(board));
        let count = boards.len() as u64;
        let board_at = Box::new(move |index| AnyBoard::Knight(boards[index as usize].clone()));
        Exhaustive { boards: BoardSource::Listed { count, board_at }, round: 0 }
    }
}

impl BoardProblem for Knight {
    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn admits_pieces(&self, board: &AnyBoard) -> bool {
        matches!(board, AnyBoard::Knight(board) if self.admits(board))
    }

    fn exhaustive(&self) -> Vec<Exhaustive> {
        let counts = self.enemies.clone().take_while(|&enemies| enemies <= EXHAUSTIVE_ENEMIES);
        counts.map(|enemies| self.all_small_boards(enemies)).collect()
    }

    /// Numbers of enemies that grow from level to level. The last level has exactly the most.
    fn difficulty_levels(&self) -> Vec<Recipe> {
        let usual = Bounds::USUAL_ENEMIES as u32;
        let most = *self.enemies.end();
        let doubling =
            (0..DOUBLING_LEVELS).map(|power| (usual << power) + 1..=usual << (power + 1));
        let mut levels: Vec<_> = [0..=FEW_ENEMIES, FEW_ENEMIES + 1..=usual]
            .into_iter()
            .chain(doubling)
            .take_while(|level| *level.start() <= most)
            .chain([most..=most])
            .map(|level| clamped(level, &self.enemies))
            .collect();
        levels.dedup();
        let with_enemies = |enemies| {
            let mut recipe = self.scope.recipe.clone();
            recipe.enemies = Some(enemies);
            recipe
        };
        levels.into_iter().map(with_enemies).collect()
    }

    /// A proof that was stopped because the search is over is no error, unless nothing was tested.
    fn unproven_error(&self, unproven: Unproven, case: u64) -> Option<Error> {
        let Unproven { lower, upper, exceeded } = unproven;
        if exceeded.is_some() {
            Some(Error::Solve(casemill_par::Error::time_limit(case, unproven)))
        } else if case == 1 {
            Some(Error::NothingTested(format!(
                "--time ran out while casemill was proving its own answer to case 1, which is at \
                 least {lower} and at most {upper}; give it more --time, or fewer --enemies"
            )))
        } else {
            None
        }
    }

    fn simpler_boards<'a>(
        &'a self,
        board: &'a AnyBoard,
    ) -> Box<dyn Iterator<Item = AnyBoard> + 'a> {
        let AnyBoard::Knight(board) = board else { return Box::new(iter::empty()) };
        let candidates = with_fewer_enemies(board)
            .chain(with_a_band_cut(board, Axis::Rows, *self.scope.rows.start()))
            .chain(with_a_band_cut(board, Axis::Cols, *self.scope.cols.start()))
            .chain(with_a_piece_moved(board));
        Box::new(candidates.filter(|board| self.admits(board)).map(AnyBoard::Knight))
    }
}

/// The board with `pieces`, of which the first is the knight, unless two of them share a square.
fn board_of(rows: u32, cols: u32, pieces: &[Square]) -> Option<Board> {
    Board::new(rows, cols, pieces[0], &pieces[1..]).ok()
}

/// The ways to place the knight, times the ways to choose the enemies' squares among the rest.
fn count_placements(size: Size, enemies: u32) -> u64 {
    let cells = size.cells();
    (1..=u64::from(enemies)).fold(cells, |count, nth| count * cells.saturating_sub(nth) / nth)
}

/// Adds to `boards` every way to complete `pieces` to `count` pieces. The knight comes first and may
/// stand anywhere. Enemies are placed in reading order, so that each set of them is made once.
fn add_placements(size: Size, count: usize, pieces: &mut Vec<Square>, boards: &mut Vec<Board>) {
    let (rows, cols) = (size.rows(), size.cols());
    if pieces.len() == count {
        boards.extend(board_of(rows, cols, pieces));
        return;
    }
    let first_free = match pieces[..] {
        [_knight, .., last_enemy] => last_enemy.row * cols + last_enemy.col + 1,
        _ => 0,
    };
    for place in first_free..rows * cols {
        pieces.push(Square::new(place / cols, place % cols));
        add_placements(size, count, pieces, boards);
        pieces.pop();
    }
}

/// `board` without a block of its enemies: first all of them, then each half, and so on.
fn with_fewer_enemies(board: &Board) -> impl Iterator<Item = Board> {
    let pieces = board.pieces();
    let blocks = halving_steps(board.enemies().len()).flat_map(move |length| {
        (1..pieces.len()).step_by(length).map(move |start| start..pieces.len().min(start + length))
    });
    blocks.filter_map(move |block| {
        let kept = [&pieces[..block.start], &pieces[block.end..]].concat();
        board_of(board.rows(), board.cols(), &kept)
    })
}

#[derive(Clone, Copy)]
enum Axis {
    Rows,
    Cols,
}

impl Axis {
    /// Whichever of the two values lies along this axis.
    fn pick<T>(self, row: T, col: T) -> T {
        match self {
            Self::Rows => row,
            Self::Cols => col,
        }
    }
}

/// `board` with a band cut out of `axis`, leaving a side of at least `least`. The band is at the far
/// edge, at the near edge, or just past one of the pieces.
fn with_a_band_cut(board: &Board, axis: Axis, least: u32) -> impl Iterator<Item = Board> {
    let side = axis.pick(board.rows(), board.cols());
    shorter_sides(side, least).into_iter().flat_map(move |new_side| {
        let past_pieces =
            board.pieces().iter().map(move |piece| axis.pick(piece.row, piece.col) + 1);
        let starts = [new_side, 0].into_iter().chain(past_pieces.filter(move |&at| at < new_side));
        starts.filter_map(move |start| cut_band(board, axis, start, side - new_side))
    })
}

/// `board` without the `width` rows or columns from `start`. Pieces inside the band move to the line
/// that follows it, or to the last line if there is none.
fn cut_band(board: &Board, axis: Axis, start: u32, width: u32) -> Option<Board> {
    let (mut rows, mut cols) = (board.rows(), board.cols());
    let side = axis.pick(&mut rows, &mut cols);
    *side -= width;
    let mut pieces = board.pieces().to_vec();
    for piece in &mut pieces {
        let line = axis.pick(&mut piece.row, &mut piece.col);
        let lines_cut_before = line.saturating_sub(start).min(width);
        *line = (*line - lines_cut_before).min(*side - 1);
    }
    board_of(rows, cols, &pieces)
}

/// `board` with one piece moved straight up, straight left, or up by a knight's move.
fn with_a_piece_moved(board: &Board) -> impl Iterator<Item = Board> {
    board.pieces().iter().enumerate().flat_map(move |(nth, &piece)| {
        let Square { row, col } = piece;
        let up = halving_steps(row as usize).map(move |step| Square::new(row - step as u32, col));
        let left = halving_steps(col as usize).map(move |step| Square::new(row, col - step as u32));
        let jumps = piece.jumps(board.rows(), board.cols()).filter(move |jump| jump.row < row);
        up.chain(left).chain(jumps).filter_map(move |square| {
            let mut pieces = board.pieces().to_vec();
            pieces[nth] = square;
            board_of(board.rows(), board.cols(), &pieces)
        })
    })
}
