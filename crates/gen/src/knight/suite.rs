//! What a suite for the knight holds.

use casemill_io::{Bounds, Problem, Size};
use casemill_knight::Square;

use super::RING_SQUARES;
use crate::{
    Board, Only, Shape,
    plan::{PlannedPart, extreme_sizes, sizes_up_to},
    problem::NamedBoards,
};

/// Trying every order of this many enemies takes seconds, while any solver still proves the answer at once.
const MAX_HEAVY_ENEMIES: usize = 12;

/// The side of a board that is quick to read and to search, and has room for that many.
const HEAVY_SIDE: u32 = 6;

pub(crate) const PREFERRED_PARTS: &[&str] = &[
    "random-small",
    "slowest",
    "nearest-trap",
    "corners",
    "narrow",
    "random-large",
    "largest-corners",
    "clusters",
    "one-enemy",
];

pub(crate) fn sample() -> Vec<Board> {
    vec![
        board(5, 7, &[(1, 1), (2, 3), (3, 5), (4, 3)]),
        board(10, 10, &[(6, 6), (0, 0), (3, 7), (4, 1), (9, 9)]),
    ]
}

pub(crate) fn listed_boards(bounds: &Bounds) -> Vec<NamedBoards> {
    let up_to_9_cells = sizes_up_to(9, bounds).filter(|size| size.cells() <= 9);
    vec![
        ("all-up-to-9-cells", up_to_9_cells.flat_map(all_boards).collect()),
        ("all-pairs-up-to-6x6", sizes_up_to(6, bounds).flat_map(all_with_one_enemy).collect()),
        ("four-corners", four_corners(bounds.max_side)),
    ]
}

pub(crate) fn planned_parts(bounds: &Bounds) -> Vec<PlannedPart> {
    let part = |name, cases| PlannedPart::new(Problem::Knight, bounds, name, cases);
    let side = bounds.max_side;
    // Three limits on the enemies: this suite's, that of most tests, and the statement's.
    let allowed = bounds.max_enemies as u32;
    let usual = Bounds::USUAL_ENEMIES as u32;
    let stated = Bounds::of(Problem::Knight).max_enemies as u32;
    // Boards with more than the usual enemies are few, and are left out if the bounds allow no
    // more. A program that tries every order of ten enemies then passes.
    let many = |name, shape| {
        part(name, 5 * u64::from(allowed > usual)).shape(shape).enemies(stated, stated)
    };
    // Hundreds of scattered enemies can take minutes to prove, but as many in the corners take a
    // second. So past the statement's limit, the slowest part is one board of that shape.
    let (cases, shape) = if allowed > stated { (1, Shape::Corners) } else { (10, Shape::Random) };
    let fits = u64::from(side).pow(2) > u64::from(allowed) + 1;
    let small = vec![
        part("no-enemy", 5).enemies(0, 0),
        part("one-enemy", 300).enemies(1, 1),
        part("random-small", 500).sides(3..=9).enemies(2, 6),
        part("three-by-three", 50).size(3, 3).enemies(1, 7),
        part("corners", 300).shape(Shape::Corners).enemies(1, 4),
        part("narrow", 500).shape(Shape::Narrow).enemies(1, 5),
        part("clusters", 50).shape(Shape::Clusters).enemies(4, 8),
        part("one-colour", 50).shape(Shape::OneColour).enemies(4, 8),
        part("nearest-trap", 100).shape(Shape::NearestTrap).enemies(5, 8),
        part("unreachable", 200 * u64::from(bounds.allow_unreachable))
            .only(Only::Unreachable)
            .enemies(1, 4),
    ];
    let large = vec![
        part("full", 10).shape(Shape::Full).sides(3..=10).enemies(0, stated),
        part("random-large", 10).sides(50..=99).enemies(2, usual),
        many("many-clusters", Shape::Clusters),
        many("many-one-colour", Shape::OneColour),
        many("many-narrow", Shape::Narrow),
        part("largest-corners", 15).shape(Shape::Corners).size(side, side).enemies(5, 8),
        part("slowest", cases)
            .shape(shape)
            .size(side, side)
            .enemies(if fits { allowed } else { 0 }, allowed),
    ];
    let extremes = extreme_sizes(Problem::Knight, bounds).map(|part| part.enemies(0, 5));
    small.into_iter().chain(extremes).chain(large).collect()
}

pub(crate) fn lean_parts(bounds: &Bounds, easier_side: Option<u32>) -> Vec<PlannedPart> {
    let part = |name, cases| PlannedPart::new(Problem::Knight, bounds, name, cases);
    let most = most_enemies(bounds) as u32;
    let [_, tall, wide] = extreme_sizes(Problem::Knight, bounds);
    let few = most.min(Bounds::USUAL_ENEMIES as u32);
    let in_corners = |part: PlannedPart| part.shape(Shape::Corners).enemies(1, few);
    // The enemies take up to half of this board, or more if the bounds allow no larger one.
    let side = ((2 * most).isqrt() + 2).max(bounds.min_side).min(bounds.max_side);
    // Hundreds of scattered enemies can take minutes to prove, so they are left to `slowest` where it has them.
    let is_wanted = most as usize <= Bounds::of(Problem::Knight).max_enemies
        || u64::from(bounds.max_side).pow(2) <= bounds.max_enemies as u64 + 1;
    let most_enemies = part("most-enemies", is_wanted.into()).size(side, side).enemies(most, most);
    let more_cells = easier_side.map(|side| in_corners(part("more-cells", 1).size(side + 1, side)));
    [in_corners(tall), in_corners(wide), most_enemies].into_iter().chain(more_cells).collect()
}

pub(crate) fn heavy_parts(bounds: &Bounds) -> Vec<PlannedPart> {
    let enemies = most_enemies(bounds).min(MAX_HEAVY_ENEMIES) as u32;
    let side = HEAVY_SIDE.max(bounds.min_side).min(bounds.max_side);
    let part = PlannedPart::new(Problem::Knight, bounds, "many-orders", 1);
    vec![part.size(side, side).enemies(enemies, enemies)]
}

pub(crate) fn most_enemies(bounds: &Bounds) -> usize {
    let squares = match bounds.max_side {
        // A knight has no move on 2 × 2, and never gets to the centre of 3 × 3.
        ..=2 if !bounds.allow_unreachable => 1,
        3 if !bounds.allow_unreachable => RING_SQUARES.into(),
        side => u64::from(side).pow(2),
    };
    squares.saturating_sub(1).min(bounds.max_enemies as u64) as usize
}

/// The first of `pieces` is the knight.
fn board(rows: u32, cols: u32, pieces: &[(u32, u32)]) -> Board {
    let pieces: Vec<_> = pieces.iter().map(|&(row, col)| Square::new(row, col)).collect();
    let board = casemill_knight::Board::new(rows, cols, pieces[0], &pieces[1..]);
    Board::Knight(board.expect("each piece has a square of its own"))
}

/// A board from places that count the squares in reading order.
fn board_from_places(size: Size, knight: u32, enemies: impl IntoIterator<Item = u32>) -> Board {
    let places = [knight].into_iter().chain(enemies);
    let pieces: Vec<_> = places.map(|place| (place / size.cols(), place % size.cols())).collect();
    board(size.rows(), size.cols(), &pieces)
}

/// Square boards with a piece in every corner, the knight in each corner in turn.
fn four_corners(side: u32) -> Vec<Board> {
    if side < 2 || Size::new(side.into(), side.into()).is_none() {
        return Vec::new();
    }
    let last = side - 1;
    let mut corners = [(0, 0), (0, last), (last, last), (last, 0)];
    let mut boards = Vec::new();
    for _ in 0..corners.len() {
        boards.push(board(side, side, &corners));
        corners.rotate_left(1);
    }
    boards
}

fn all_boards(size: Size) -> Vec<Board> {
    let cells = size.cells() as u32;
    let mut boards = Vec::new();
    for knight in 0..cells {
        for enemy_bits in (0..1_u32 << cells).filter(|bits| bits >> knight & 1 == 0) {
            let enemies = (0..cells).filter(|place| enemy_bits >> place & 1 == 1);
            boards.push(board_from_places(size, knight, enemies));
        }
    }
    boards
}

fn all_with_one_enemy(size: Size) -> Vec<Board> {
    let cells = size.cells() as u32;
    let mut boards = Vec::new();
    for knight in 0..cells {
        for enemy in (0..cells).filter(|&enemy| enemy != knight) {
            boards.push(board_from_places(size, knight, [enemy]));
        }
    }
    boards
}
