//! What a suite for the puzzle holds.

use casemill_io::{Bounds, Problem, Size};

use crate::{
    Blank, Board, Only, Shape,
    plan::{PlannedPart, extreme_sizes, parity_adjustment, sizes_up_to},
    problem::NamedBoards,
};

/// The width that `overflow-yes` has if the bounds allow it.
const OVERFLOW_WIDTH: u32 = 300;

/// The odd sides at which a square board first has tiles beyond 8 bits, inversions beyond 16 bits and tiles
/// beyond 16 bits, and at which counting pair by pair takes 1, 2, 4 and 10 seconds.
const LEAN_SIDES: [u32; 7] = [17, 21, 257, 267, 317, 377, 473];

pub(crate) const PREFERRED_PARTS: &[&str] = &[
    "random-small",
    "random-medium",
    "largest-yes",
    "largest-no",
    "one-swap",
    "random-large",
    "few-moves",
    "many-tiny",
    "tall",
    "wide",
];

pub(crate) fn sample() -> Vec<Board> {
    vec![
        board(3, 3, vec![1, 0, 3, 4, 2, 5, 7, 8, 6]),
        board(4, 3, vec![1, 2, 5, 4, 6, 9, 11, 8, 10, 3, 7, 0]),
    ]
}

pub(crate) fn listed_boards(bounds: &Bounds) -> Vec<NamedBoards> {
    let up_to_6_cells = sizes_up_to(6, bounds).filter(|size| size.cells() <= 6);
    let three_by_three = sizes_up_to(3, bounds).filter(|size| size.cells() == 9);
    vec![
        ("all-up-to-6-cells", up_to_6_cells.flat_map(all_boards).collect()),
        ("all-3x3", three_by_three.flat_map(all_boards).collect()),
    ]
}

pub(crate) fn planned_parts(bounds: &Bounds) -> Vec<PlannedPart> {
    let part = |name, cases| PlannedPart::new(Problem::Puzzle, bounds, name, cases);
    let most = bounds.max_side;
    let largest =
        |name, cases| part(name, cases).size(most - parity_adjustment(bounds, most), most);
    // The longest odd side and the longest even side.
    let (odd, even) = (most - 1 + most % 2, most - most % 2);
    // A count that has overflowed is negative, so its remainder is -1 and not 1. A YES depends on
    // that only if the width is even and an odd number of rows is below the blank.
    let width = even.min(bounds.min_side.max(OVERFLOW_WIDTH).saturating_add(1) & !1);
    let overflow = |name| part(name, 1).shape(Shape::Overflow);
    // Beyond the statement's bounds the largest boards take so much room that the optional ones
    // get no case.
    let optional = u64::from(most <= Bounds::of(Problem::Puzzle).max_side);
    let small = vec![
        part("random-small", 2000),
        part("solved", 100).shape(Shape::Solved).sides(2..=12),
        part("reversed", 100).shape(Shape::Reversed).sides(2..=12),
        part("few-moves", 100).shape(Shape::FewMoves).sides(2..=12),
        part("one-swap", 100).shape(Shape::OneSwap).sides(2..=12),
        part("one-cycle", 100).shape(Shape::OneCycle).sides(2..=12),
        part("blank-first", 100).blank(Blank::First),
        part("blank-last", 100).blank(Blank::Last),
        part("one-row", 100).rows(1..=1),
        part("one-column", 100).cols(1..=1),
        part("random-medium", 200).sides(20..=40),
    ];
    let large = vec![
        part("many-tiny", 50_000).sides(2..=3),
        overflow("overflow-yes").cols(width..=width).blank(Blank::OddRow).only(Only::Yes),
        overflow("overflow-no").blank(Blank::EvenRow).only(Only::No),
        part("random-large", 12).sides(200..=250),
        largest("largest-yes", 1).only(Only::Yes),
        largest("largest-no", 1).only(Only::No),
        largest("largest-reversed", optional).shape(Shape::Reversed),
        largest("largest-one-cycle", optional).shape(Shape::OneCycle),
        part("largest-even-width", optional).size(odd, even).blank(Blank::OddRow).only(Only::Yes),
        part("largest-even-height", optional).size(even, odd).shape(Shape::OneSwap),
    ];
    small.into_iter().chain(extreme_sizes(Problem::Puzzle, bounds)).chain(large).collect()
}

pub(crate) fn lean_parts(bounds: &Bounds, easier_side: Option<u32>) -> Vec<PlannedPart> {
    let part = |side| PlannedPart::new(Problem::Puzzle, bounds, "random", 1).size(side, side);
    // A random board of this size has just over 1.5 × 2³² inversions, which are negative in 32 bits. It also
    // fails the count pair by pair, and so takes the place of two boards.
    let overflowing = part(403).cols(404..=404).blank(Blank::OddRow).only(Only::Yes);
    let more_cells = easier_side.map(|side| part(side).rows(side + 1..=side + 1));
    LEAN_SIDES.map(part).into_iter().chain([overflowing]).chain(more_cells).collect()
}

pub(crate) fn heavy_parts(bounds: &Bounds) -> Vec<PlannedPart> {
    let part = |name| PlannedPart::new(Problem::Puzzle, bounds, name, 1);
    let most = bounds.max_side;
    vec![
        part("many-largest").size(most - parity_adjustment(bounds, most), most),
        part("many-tiny").sides(2..=3),
    ]
}

fn board(rows: u32, cols: u32, tiles: Vec<u32>) -> Board {
    Board::Puzzle(casemill_puzzle::Board::new(rows, cols, tiles).expect("each tile stands once"))
}

/// Every board of `size`, in lexical order. Each digit of a board's rank, written in the factorial
/// number system, says which of the remaining tiles comes next.
fn all_boards(size: Size) -> impl Iterator<Item = Board> {
    let cells = size.cells() as usize;
    let count: usize = (1..=cells).product();
    (0..count).map(move |rank| {
        let mut tiles = Vec::from_iter(0..cells as u32);
        let mut digit_value = count;
        for place in 0..cells {
            let remaining = cells - place;
            digit_value /= remaining;
            let digit = rank / digit_value % remaining;
            tiles[place..=place + digit].rotate_right(1);
        }
        board(size.rows(), size.cols(), tiles)
    })
}
