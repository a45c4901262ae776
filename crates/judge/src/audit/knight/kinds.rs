//! The kinds of knight's board that a strong set has, and the facets of its histograms.

use casemill_io::Knight;
use casemill_knight::Board;

use super::{by_formula, is_corner, is_corner_pair, is_narrow, pairs};
use crate::audit::catalogue::{Check, Facet, View, bar, kind};

const NARROW: &[&str] = &["narrow"];

/// The bars of the facet `distances`: the worst that the edges do to any two pieces.
#[derive(PartialEq)]
enum Edges {
    Harmless,
    Corner,
    Detour,
    Unreachable,
}

fn edges(board: &Board) -> Edges {
    let is_detour = |(a, b)| board.distance(a, b) != Some(by_formula(board, a, b));
    if is_narrow(board) && pairs(board).any(is_detour) {
        return if board.unreachable_enemy().is_some() {
            Edges::Unreachable
        } else {
            Edges::Detour
        };
    }
    let mut corners = board.pieces().iter().filter(|&&piece| is_corner(board, piece));
    let has_neighbour =
        |&corner| board.pieces().iter().any(|&other| is_corner_pair(board, corner, other));
    if corners.any(has_neighbour) { Edges::Corner } else { Edges::Harmless }
}

/// Whether the shorter side is `side`, and the knight has something to do.
fn is_narrow_as(case: &View<Knight>, side: u32) -> bool {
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
        |c| is_corner(c.board, c.board.knight()),
        &["corners"],
    ),
    kind("side-of-2", "enemies on a board with a side of 2", |case| is_narrow_as(case, 2), NARROW),
    kind("side-of-3", "enemies on a board with a side of 3", |case| is_narrow_as(case, 3), NARROW),
    kind("side-of-4", "enemies on a board with a side of 4", |case| is_narrow_as(case, 4), NARROW),
    kind(
        "three-by-three",
        "enemies on 3 × 3, whose centre is cut off",
        |case| case.sides() == (3, 3) && case.enemies() > 0,
        &["three-by-three"],
    ),
];

pub(super) const FACETS: &[Facet<Knight>] = &[
    Facet {
        name: "enemies",
        bars: &["0", "1", "2–3", "4–6", "7–9", "10", "11–20", "21 or more"],
        of: |board| bar(board.enemies().len() as u32, &[1, 2, 4, 7, 10, 11, 21]),
    },
    Facet::PARITIES,
    Facet::SHORTER_SIDE,
    Facet::LONGER_SIDE,
    Facet {
        name: "distances",
        bars: &[
            "as on an endless board",
            "longer in a corner",
            "longer on a narrow board",
            "unreachable",
        ],
        of: |board| edges(board) as usize,
    },
];
