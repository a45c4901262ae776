//! The kinds of knight's board that a strong set has, and the histograms of its boards.

use casemill_io::Knight;
use casemill_knight::Board;

use super::geometry::{by_formula, is_corner, is_corner_pair, is_narrow, pairs};
use crate::audit::{
    case_view::CaseView,
    catalogue::{Check, kind},
    coverage::{HistogramSpec, bar},
};

const NARROW: &[&str] = &["narrow"];

/// The most that the edges of a board lengthen the route between two pieces, in the order of the bars
/// of the histogram `distances`.
#[derive(PartialEq)]
enum EdgeEffect {
    None,
    Corner,
    Detour,
    Unreachable,
}

fn edge_effect(board: &Board) -> EdgeEffect {
    let is_detour = |(a, b)| board.distance(a, b) != Some(by_formula(board, a, b));
    if is_narrow(board) && pairs(board).any(is_detour) {
        return if board.unreachable_enemy().is_some() {
            EdgeEffect::Unreachable
        } else {
            EdgeEffect::Detour
        };
    }
    let mut corners = board.pieces().iter().filter(|&&piece| is_corner(board, piece));
    let has_neighbour =
        |&corner| board.pieces().iter().any(|&other| is_corner_pair(board, corner, other));
    if corners.any(has_neighbour) { EdgeEffect::Corner } else { EdgeEffect::None }
}

fn has_enemies_and_shorter_side(case: &CaseView<Knight>, side: u32) -> bool {
    case.sides().0 == side && case.enemies() > 0
}

pub(super) const KINDS: &[Check<Knight>] = &[
    Check::SMALLEST,
    Check::TALL,
    Check::WIDE,
    kind(
        "largest-and-fullest",
        "the largest board, with the most enemies",
        |case| case.is_largest() && case.enemies() >= case.bounds.max_enemies,
        &["slowest"],
    ),
    kind("one-enemy", "a single enemy", |case| case.enemies() == 1, &["one-enemy"]),
    kind(
        "knight-in-a-corner",
        "the knight in a corner",
        |case| is_corner(case.board, case.board.knight()),
        &["corners"],
    ),
    kind(
        "side-of-2",
        "enemies on a board with a side of 2",
        |case| has_enemies_and_shorter_side(case, 2),
        NARROW,
    ),
    kind(
        "side-of-3",
        "enemies on a board with a side of 3",
        |case| has_enemies_and_shorter_side(case, 3),
        NARROW,
    ),
    kind(
        "side-of-4",
        "enemies on a board with a side of 4",
        |case| has_enemies_and_shorter_side(case, 4),
        NARROW,
    ),
    kind(
        "three-by-three",
        "enemies on 3 × 3, whose centre is cut off",
        |case| case.sides() == (3, 3) && case.enemies() > 0,
        &["three-by-three"],
    ),
];

pub(super) const HISTOGRAMS: &[HistogramSpec<Knight>] = &[
    HistogramSpec {
        name: "enemies",
        bars: &["0", "1", "2–3", "4–6", "7–9", "10", "11–20", "21 or more"],
        bar_of: |board| bar(board.enemies().len() as u32, &[1, 2, 4, 7, 10, 11, 21]),
    },
    HistogramSpec::PARITIES,
    HistogramSpec::SHORTER_SIDE,
    HistogramSpec::LONGER_SIDE,
    HistogramSpec {
        name: "distances",
        bars: &[
            "as on an endless board",
            "longer in a corner",
            "longer on a narrow board",
            "unreachable",
        ],
        bar_of: |board| edge_effect(board) as usize,
    },
];
