//! The files of a suite whose boards are listed rather than drawn.

use casemill_io::{Bounds, Problem, Size};
use casemill_knight::Square;

use crate::Board;

/// The samples of the statements.
pub(super) fn sample(problem: Problem) -> Vec<Board> {
    if problem == Problem::Puzzle {
        let tiles = [vec![1, 0, 3, 4, 2, 5, 7, 8, 6], vec![1, 2, 5, 4, 6, 9, 11, 8, 10, 3, 7, 0]];
        return tiles.map(|tiles| puzzle(tiles.len() as u32 / 3, 3, tiles)).into();
    }
    vec![
        knight(5, 7, &[(1, 1), (2, 3), (3, 5), (4, 3)]),
        knight(10, 10, &[(6, 6), (0, 0), (3, 7), (4, 1), (9, 9)]),
    ]
}

/// Exhaustive small cases and fixed edges, each list with its name. Some may be outside `bounds`.
pub(super) fn lists(problem: Problem, bounds: &Bounds) -> Vec<(&'static str, Vec<Board>)> {
    let sizes = |most: u64| {
        (1..=most).flat_map(move |rows| (1..=most).filter_map(move |cols| Size::new(rows, cols)))
    };
    let admitted = |most| sizes(most).filter(|&size| bounds.admits(size));
    if problem == Problem::Puzzle {
        let all =
            |wanted: fn(&Size) -> bool| admitted(6).filter(wanted).flat_map(arrangements).collect();
        return vec![
            ("all-up-to-6-cells", all(|size| size.cells() <= 6)),
            ("all-3x3", all(|size| (size.rows(), size.cols()) == (3, 3))),
        ];
    }
    let (side, last) = (bounds.max_side, bounds.max_side - 1);
    let corners = [(0, 0), (0, last), (last, last), (last, 0)];
    let from_each_corner =
        (0..corners.len()).filter(|_| last > 0 && Size::new(side.into(), side.into()).is_some());
    let four_corners = from_each_corner
        .map(|first| knight(side, side, &[&corners[first..], &corners[..first]].concat()));
    vec![
        (
            "all-up-to-9-cells",
            admitted(9).filter(|size| size.cells() <= 9).flat_map(placings).collect(),
        ),
        ("all-pairs-up-to-6x6", admitted(6).flat_map(pairs).collect()),
        ("four-corners", four_corners.collect()),
    ]
}

fn puzzle(rows: u32, cols: u32, tiles: Vec<u32>) -> Board {
    Board::Puzzle(casemill_puzzle::Board::new(rows, cols, tiles).expect("each tile stands once"))
}

/// The first of `pieces` is the knight.
fn knight(rows: u32, cols: u32, pieces: &[(u32, u32)]) -> Board {
    let pieces: Vec<_> = pieces.iter().map(|&(row, col)| Square::new(row, col)).collect();
    let board = casemill_knight::Board::new(rows, cols, pieces[0], &pieces[1..]);
    Board::Knight(board.expect("each piece has a square of its own"))
}

/// Every puzzle of `size`, in lexical order: the digits of a rank, in factorial base, pick the tiles.
fn arrangements(size: Size) -> impl Iterator<Item = Board> {
    let cells = size.cells() as usize;
    let count: usize = (1..=cells).product();
    (0..count).map(move |rank| {
        let (mut tiles, mut block) = (Vec::from_iter(0..cells as u32), count);
        for done in 0..cells {
            block /= cells - done;
            tiles[done..=done + rank / block % (cells - done)].rotate_right(1);
        }
        puzzle(size.rows(), size.cols(), tiles)
    })
}

fn at_places(size: Size, places: impl IntoIterator<Item = u32>) -> Board {
    let pieces: Vec<_> =
        places.into_iter().map(|place| (place / size.cols(), place % size.cols())).collect();
    knight(size.rows(), size.cols(), &pieces)
}

/// Every knight's board of `size`.
fn placings(size: Size) -> impl Iterator<Item = Board> {
    let cells = size.cells() as u32;
    (0..cells).flat_map(move |knight| {
        (0..1 << cells).filter(move |enemies| enemies >> knight & 1 == 0).map(
            move |enemies: u32| {
                at_places(
                    size,
                    [knight]
                        .into_iter()
                        .chain((0..cells).filter(|place| enemies >> place & 1 == 1)),
                )
            },
        )
    })
}

/// Every knight's board of `size` with one enemy.
fn pairs(size: Size) -> impl Iterator<Item = Board> {
    let cells = size.cells() as u32;
    let others = move |knight| {
        (0..cells).filter(move |&enemy| enemy != knight).map(move |enemy| [knight, enemy])
    };
    (0..cells).flat_map(others).map(move |places| at_places(size, places))
}
