//! All small knight's boards, and the boards that are simpler than a given one.

use std::ops::RangeInclusive;

use casemill_io::{Bounds, Size};
use casemill_knight::{Board, Square};

use crate::{
    shrink::{halves, shorter_sides},
    stages::{Scope, Source, clamped},
};

/// The longest side, and the most boards of one size and number of enemies, that are gone through.
const FEW: (u32, u64) = (6, 1000);

/// Every board of each small size and number of enemies that has few, the fewest enemies first.
pub(crate) fn exhaustive(scope: &Scope) -> Vec<(Source, u32)> {
    let every = |enemies: u32| {
        let mut boards = Vec::new();
        for size in scope.sizes_up_to(FEW.0) {
            let cells = size.cells();
            let placings = (1..=u64::from(enemies))
                .fold(cells, |count, nth| count * cells.saturating_sub(nth) / nth);
            if (1..=FEW.1).contains(&placings) {
                place(size, enemies as usize + 1, &mut Vec::new(), &mut boards);
            }
        }
        boards.retain(|board| is_within(board, scope));
        let count = boards.len() as u64;
        let nth = move |index| casemill_gen::Board::Knight(boards[index as usize].clone());
        (Source::Every(count, Box::new(nth)), 0)
    };
    scope.enemies.clone().take_while(|&enemies| enemies <= 8).map(every).collect()
}

/// Adds every board that has `pieces` and, up to `count`, later squares.
fn place(size: Size, count: usize, pieces: &mut Vec<Square>, boards: &mut Vec<Board>) {
    let (rows, cols) = (size.rows(), size.cols());
    if pieces.len() == count {
        return boards.extend(Board::new(rows, cols, pieces[0], &pieces[1..]));
    }
    let first = pieces.iter().skip(1).last().map_or(0, |enemy| enemy.row * cols + enemy.col + 1);
    for at in first..rows * cols {
        pieces.push(Square::new(at / cols, at % cols));
        place(size, count, pieces, boards);
        pieces.pop();
    }
}

/// Numbers of enemies that grow from step to step, up to the very most.
pub(crate) fn enemy_steps(scope: &Scope) -> Vec<Option<RangeInclusive<u32>>> {
    let (usual, most) = (Bounds::USUAL_ENEMIES as u32, *scope.enemies.end());
    let beyond = (0..8).map(|power| (usual << power) + 1..=usual << (power + 1));
    let steps =
        [0..=5, 6..=usual].into_iter().chain(beyond).take_while(|step| *step.start() <= most);
    let steps = steps.chain([most..=most]).map(|step| Some(clamped(step, &scope.enemies)));
    let mut steps: Vec<_> = steps.collect();
    steps.dedup();
    steps
}

fn is_within(board: &Board, scope: &Scope) -> bool {
    scope.size(board.rows(), board.cols()).is_some()
        && scope.enemies.contains(&(board.enemies().len() as u32))
        && scope.recipe.bounds.enemy_breach(board).is_none()
}

/// Boards inside `scope` with fewer enemies, fewer squares, or a piece nearer to the top left than
/// `board` has, the boldest first.
pub(crate) fn simpler(board: &Board, scope: &Scope) -> impl Iterator<Item = Board> {
    let (sides, pieces) = ([board.rows(), board.cols()], board.pieces());
    let build = |[rows, cols]: [u32; 2], pieces: Vec<Square>| {
        Board::new(rows, cols, pieces[0], &pieces[1..]).ok()
    };
    let fewer = halves(pieces.len() - 1).flat_map(move |run| {
        (1..pieces.len()).step_by(run).filter_map(move |start| {
            build(sides, [&pieces[..start], pieces.get(start + run..).unwrap_or(&[])].concat())
        })
    });
    // A band of rows or columns is cut out, and the pieces in it gather at the seam.
    let least = [*scope.rows.start(), *scope.cols.start()];
    let smaller = [0, 1].into_iter().flat_map(move |axis| {
        shorter_sides(sides[axis], least[axis]).into_iter().flat_map(move |side| {
            let cut = sides[axis] - side;
            let after = pieces.iter().map(move |piece| [piece.row, piece.col][axis] + 1);
            [side, 0].into_iter().chain(after.filter(move |&seam| seam < side)).filter_map(
                move |seam| {
                    let shifted = |piece: &Square| {
                        let mut at = [piece.row, piece.col];
                        at[axis] =
                            (at[axis] - at[axis].saturating_sub(seam).min(cut)).min(side - 1);
                        Square::new(at[0], at[1])
                    };
                    let mut sides = sides;
                    sides[axis] = side;
                    build(sides, pieces.iter().map(shifted).collect())
                },
            )
        })
    });
    let nearer = pieces.iter().enumerate().flat_map(move |(nth, &Square { row, col })| {
        let up = halves(row as usize).map(move |step| Square::new(row - step as u32, col));
        let left = halves(col as usize).map(move |step| Square::new(row, col - step as u32));
        let jumps = pieces[nth].jumps(sides[0], sides[1]).filter(move |jump| jump.row < row);
        up.chain(left).chain(jumps).filter_map(move |square| {
            let mut pieces = pieces.to_vec();
            pieces[nth] = square;
            build(sides, pieces)
        })
    });
    fewer.chain(smaller).chain(nearer).filter(|board| is_within(board, scope))
}
