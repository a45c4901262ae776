//! The kinds of puzzle that a strong set has, and the histograms of its boards.

use casemill_io::Puzzle;
use casemill_puzzle::Summary;

use super::rule::Terms;
use crate::audit::{
    case_view::CaseView,
    catalogue::{Check, kind},
    coverage::HistogramSpec,
};

/// The parts of the suite that have boards of every parity, with both answers.
const SMALL: &[&str] = &["random-small", "random-medium", "solved", "one-swap"];

/// Where the blank is, in the order of the bars of the histogram `blank`.
#[derive(PartialEq)]
enum BlankPosition {
    First,
    Last,
    Edge,
    Inside,
}

fn blank_position(board: &Summary) -> BlankPosition {
    match Terms::of(board) {
        Terms { index: 0, .. } => BlankPosition::First,
        t if t.index == t.rows * t.cols - 1 => BlankPosition::Last,
        t if t.row == 0 || t.below == 0 || t.col == 0 || t.col == t.cols - 1 => BlankPosition::Edge,
        _ => BlankPosition::Inside,
    }
}

/// Whether the sides have these remainders by 2, and the answer is `solvable`.
fn has_parities_and_answer(case: &CaseView<Puzzle>, sides: (u32, u32), solvable: bool) -> bool {
    (case.board.rows() % 2, case.board.cols() % 2) == sides && case.board.is_solvable() == solvable
}

pub(super) const KINDS: &[Check<Puzzle>] = &[
    Check::SMALLEST,
    Check::TALL,
    Check::WIDE,
    kind(
        "largest-yes",
        "the largest board, with YES",
        |case| case.is_largest() && case.board.is_solvable(),
        &["largest-yes"],
    ),
    kind(
        "largest-no",
        "the largest board, with NO",
        |case| case.is_largest() && !case.board.is_solvable(),
        &["largest-no"],
    ),
    kind(
        "odd-odd-yes",
        "odd × odd, with YES",
        |case| has_parities_and_answer(case, (1, 1), true),
        SMALL,
    ),
    kind(
        "odd-odd-no",
        "odd × odd, with NO",
        |case| has_parities_and_answer(case, (1, 1), false),
        SMALL,
    ),
    kind(
        "odd-even-yes",
        "odd × even, with YES",
        |case| has_parities_and_answer(case, (1, 0), true),
        SMALL,
    ),
    kind(
        "odd-even-no",
        "odd × even, with NO",
        |case| has_parities_and_answer(case, (1, 0), false),
        SMALL,
    ),
    kind(
        "even-odd-yes",
        "even × odd, with YES",
        |case| has_parities_and_answer(case, (0, 1), true),
        SMALL,
    ),
    kind(
        "even-odd-no",
        "even × odd, with NO",
        |case| has_parities_and_answer(case, (0, 1), false),
        SMALL,
    ),
    kind(
        "even-even-yes",
        "even × even, with YES",
        |case| has_parities_and_answer(case, (0, 0), true),
        SMALL,
    ),
    kind(
        "even-even-no",
        "even × even, with NO",
        |case| has_parities_and_answer(case, (0, 0), false),
        SMALL,
    ),
    kind(
        "blank-first",
        "the blank at the top left",
        |case| blank_position(case.board) == BlankPosition::First,
        &["blank-first"],
    ),
    kind(
        "blank-last",
        "the blank at the bottom right",
        |case| blank_position(case.board) == BlankPosition::Last,
        &["blank-last"],
    ),
    kind(
        "blank-inside",
        "the blank on no edge",
        |case| blank_position(case.board) == BlankPosition::Inside,
        SMALL,
    ),
];

pub(super) const HISTOGRAMS: &[HistogramSpec<Puzzle>] = &[
    HistogramSpec {
        name: "answer",
        bars: &["YES", "NO"],
        bar_of: |board| (!board.is_solvable()).into(),
    },
    HistogramSpec::PARITIES,
    HistogramSpec::SHORTER_SIDE,
    HistogramSpec::LONGER_SIDE,
    HistogramSpec {
        name: "blank",
        bars: &["top left", "bottom right", "elsewhere on an edge", "inside"],
        bar_of: |board| blank_position(board) as usize,
    },
    HistogramSpec {
        name: "rows below the blank",
        bars: &["even", "odd"],
        bar_of: |board| Terms::of(board).below as usize % 2,
    },
];
