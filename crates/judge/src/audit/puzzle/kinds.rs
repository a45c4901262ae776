//! The kinds of puzzle that a strong set has, and the facets of its histograms.

use casemill_io::Puzzle;
use casemill_puzzle::Summary;

use super::Terms;
use crate::audit::catalogue::{Check, Facet, View, kind};

const SMALL: &[&str] = &["random-small", "random-medium", "solved", "one-swap"];

/// The bars of the facet `blank`.
#[derive(PartialEq)]
enum Place {
    First,
    Last,
    Edge,
    Inside,
}

fn place(board: &Summary) -> Place {
    match Terms::of(board) {
        Terms { place: 0, .. } => Place::First,
        t if t.place == t.rows * t.cols - 1 => Place::Last,
        t if t.row == 0 || t.below == 0 || t.col == 0 || t.col == t.cols - 1 => Place::Edge,
        _ => Place::Inside,
    }
}

/// Whether the sides have these remainders by 2, and the answer is `solvable`.
fn is(case: &View<Puzzle>, sides: (u32, u32), solvable: bool) -> bool {
    (case.board.rows() % 2, case.board.cols() % 2) == sides && case.board.is_solvable() == solvable
}

pub(super) const KINDS: &[Check<Puzzle>] = &[
    Check::SMALLEST,
    Check::TALL,
    Check::WIDE,
    kind(
        "largest-yes",
        "the largest board, with YES",
        |c| c.is_largest() && c.board.is_solvable(),
        &["largest-yes"],
    ),
    kind(
        "largest-no",
        "the largest board, with NO",
        |c| c.is_largest() && !c.board.is_solvable(),
        &["largest-no"],
    ),
    kind("odd-odd-yes", "odd × odd, with YES", |case| is(case, (1, 1), true), SMALL),
    kind("odd-odd-no", "odd × odd, with NO", |case| is(case, (1, 1), false), SMALL),
    kind("odd-even-yes", "odd × even, with YES", |case| is(case, (1, 0), true), SMALL),
    kind("odd-even-no", "odd × even, with NO", |case| is(case, (1, 0), false), SMALL),
    kind("even-odd-yes", "even × odd, with YES", |case| is(case, (0, 1), true), SMALL),
    kind("even-odd-no", "even × odd, with NO", |case| is(case, (0, 1), false), SMALL),
    kind("even-even-yes", "even × even, with YES", |case| is(case, (0, 0), true), SMALL),
    kind("even-even-no", "even × even, with NO", |case| is(case, (0, 0), false), SMALL),
    kind(
        "blank-first",
        "the blank at the top left",
        |c| place(c.board) == Place::First,
        &["blank-first"],
    ),
    kind(
        "blank-last",
        "the blank at the bottom right",
        |c| place(c.board) == Place::Last,
        &["blank-last"],
    ),
    kind("blank-inside", "the blank on no edge", |c| place(c.board) == Place::Inside, SMALL),
];

pub(super) const FACETS: &[Facet<Puzzle>] = &[
    Facet { name: "answer", bars: &["YES", "NO"], of: |board| (!board.is_solvable()).into() },
    Facet::PARITIES,
    Facet::SHORTER_SIDE,
    Facet::LONGER_SIDE,
    Facet {
        name: "blank",
        bars: &["top left", "bottom right", "elsewhere on an edge", "inside"],
        of: |board| place(board) as usize,
    },
    Facet {
        name: "rows below the blank",
        bars: &["even", "odd"],
        of: |board| Terms::of(board).below as usize % 2,
    },
];
