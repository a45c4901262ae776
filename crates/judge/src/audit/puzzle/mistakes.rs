//! The mistakes that people make with the puzzle.
//!
//! To add one, add an entry here, and a program that makes it in `crates/bin/tests/cli/contestants`.

use casemill_io::{Answer::Solvable, Puzzle};

use super::{
    one_digit,
    overflow::{compares_remainders, tests_for_one, with_narrow_tiles},
    rule::{Terms, by_sum, is_line},
};
use crate::audit::{
    catalogue::{
        Behaviour::{Passes, Prints},
        Check,
        Criterion::{KeptCount, Misreads, Slow, Wrong},
        FIRST_OVERFLOWING_FACTORIAL, OVERRUNS, wrong_answer,
    },
    slow::SlowMethod,
};

/// The parts of the suite with small boards, which catch most mistakes.
const SMALL: &[&str] = &["random-small", "blank-first", "blank-last", "solved", "one-swap"];

pub(super) const MISTAKES: &[Check<Puzzle>] = &[
    Check {
        name: "always-yes",
        about: "every board is taken as solvable",
        criterion: Wrong(|_| Prints(Solvable(true))),
        parts: SMALL,
    },
    Check {
        name: "always-no",
        about: "no board is taken as solvable",
        criterion: Wrong(|_| Prints(Solvable(false))),
        parts: SMALL,
    },
    Check {
        name: "blank-counted",
        about: "the blank is counted as a tile",
        criterion: Wrong(|case| by_sum(case.board, |t| t.sum() + t.index)),
        parts: SMALL,
    },
    Check {
        name: "blank-row-ignored",
        about: "the blank's row is ignored",
        criterion: Wrong(|case| by_sum(case.board, |t| t.inversions)),
        parts: SMALL,
    },
    Check {
        name: "blank-row-always-added",
        about: "the blank's row counts on odd widths too",
        criterion: Wrong(|case| by_sum(case.board, |t| t.inversions + t.below)),
        parts: SMALL,
    },
    Check {
        name: "even-rule-inverted",
        about: "the rule for even widths is inverted",
        criterion: Wrong(|case| by_sum(case.board, |t| t.sum() + t.if_even_width(1))),
        parts: SMALL,
    },
    Check {
        name: "parity-of-rows",
        about: "the parity of M is tested, not that of N",
        criterion: Wrong(|case| by_sum(case.board, |t| Terms { cols: t.rows, ..t }.sum())),
        parts: SMALL,
    },
    Check {
        name: "distance-from-columns",
        about: "the blank's distance to the last row is taken from the column count",
        criterion: Wrong(|case| {
            by_sum(case.board, |t| Terms { below: t.cols - 1 - t.row, ..t }.sum())
        }),
        parts: SMALL,
    },
    Check {
        name: "distance-from-top",
        about: "the rows above the blank are counted, not those below",
        criterion: Wrong(|case| by_sum(case.board, |t| Terms { below: t.row, ..t }.sum())),
        parts: SMALL,
    },
    Check {
        name: "blank-column-used",
        about: "the blank's column is taken for its row",
        criterion: Wrong(|case| {
            by_sum(case.board, |t| Terms { below: t.rows - 1 - t.col, ..t }.sum())
        }),
        parts: SMALL,
    },
    Check {
        name: "index-split-by-rows",
        about: "a flat index is split into row and column by M, not N",
        // This program uses another statement of the rule: the parity of the whole permutation, blank
        // included, plus the blank's steps to the last cell.
        criterion: Wrong(|case| {
            by_sum(case.board, |t| {
                let steps = t.rows - 1 - t.index / t.rows + t.cols - 1 - t.index % t.rows;
                t.inversions + (t.rows * t.cols - 1 - t.index) + steps
            })
        }),
        parts: SMALL,
    },
    Check {
        name: "sides-swapped",
        about: "the header is read as columns, then rows",
        criterion: Wrong(|case| {
            by_sum(case.board, |t| {
                Terms { cols: t.rows, below: t.cols - 1 - t.index / t.rows, ..t }.sum()
            })
        }),
        parts: SMALL,
    },
    Check {
        name: "last-cell-skipped",
        about: "the loop that counts inversions stops one cell short",
        criterion: Wrong(|case| match case.last_tile() {
            0 => Passes,
            tile => by_sum(case.board, |t| t.sum() - (t.rows * t.cols - 1 - tile)),
        }),
        parts: SMALL,
    },
    Check {
        name: "parity-on-a-line",
        about: "the parity rule is used on one row or column, where tiles cannot pass",
        criterion: Wrong(|case| Prints(Solvable(Terms::of(case.board).sum() % 2 == 0))),
        parts: &["one-row", "one-column"],
    },
    Check {
        name: "count-not-reset",
        about: "the count of inversions is never reset",
        criterion: KeptCount {
            adds_odd: |board| board.has_odd_inversions(),
            after_odd: |board| {
                let right = board.is_solvable();
                (!is_line(board)).then(|| wrong_answer(Solvable(!right), Solvable(right)))
            },
        },
        parts: SMALL,
    },
    Check::ONE_CASE_ONLY,
    Check {
        name: "one-digit-tiles",
        about: "tiles are read as single characters",
        criterion: Misreads(one_digit::start),
        parts: SMALL,
    },
    Check {
        name: "tiles-in-8-bits",
        about: "tiles are kept in 8 bits",
        criterion: Wrong(|case| with_narrow_tiles(case, 8)),
        parts: &["random-medium"],
    },
    Check {
        name: "tiles-in-16-bits",
        about: "tiles are kept in 16 bits",
        criterion: Wrong(|case| with_narrow_tiles(case, 16)),
        parts: &["random-large"],
    },
    Check {
        name: "overflow-16",
        about: "the count overflows 16 bits, and its remainder is compared with the blank's row's",
        criterion: Wrong(|case| compares_remainders(case, 16)),
        parts: &["random-medium"],
    },
    Check {
        name: "overflow-32",
        about: "the count overflows 32 bits, and its remainder is compared with the blank's row's",
        criterion: Wrong(|case| compares_remainders(case, 32)),
        parts: &["overflow-yes"],
    },
    Check {
        name: "overflow-32-odd",
        about: "the count plus the blank's row overflows 32 bits, and is odd only if its remainder is 1",
        criterion: Wrong(|case| tests_for_one(case, 32)),
        parts: &["overflow-no"],
    },
    Check {
        name: "one-row-short",
        about: "arrays have one row too few for the tallest board",
        criterion: Wrong(
            |case| if case.board.rows() >= case.bounds.max_side { OVERRUNS } else { Passes },
        ),
        parts: &["tall", "largest-yes"],
    },
    Check {
        name: "one-column-short",
        about: "arrays have one column too few for the widest board",
        criterion: Wrong(
            |case| if case.board.cols() >= case.bounds.max_side { OVERRUNS } else { Passes },
        ),
        parts: &["wide", "largest-yes"],
    },
    Check {
        name: "one-cell-short",
        about: "a flat array is one cell too short for the largest board",
        criterion: Wrong(|case| if case.is_largest() { OVERRUNS } else { Passes }),
        parts: &["largest-yes"],
    },
    Check {
        name: "pair-by-pair",
        about: "inversions are counted pair by pair: cells² / 2 operations a case",
        criterion: Slow(SlowMethod {
            operations: |workload| workload.cells * workload.cells / 2,
            per_second: 2_500_000_000,
        }),
        parts: &["largest-yes", "many-largest"],
    },
    Check {
        name: "table-cleared",
        about: "a 4 MB table is cleared for every case: 10⁶ operations a case",
        criterion: Slow(SlowMethod { operations: |_| 1_000_000, per_second: 20_000_000_000 }),
        parts: &["many-tiny"],
    },
    Check {
        name: "states-searched",
        about: "the arrangements are searched: cells! / 2 operations a case, or cells on one row or column",
        criterion: Slow(SlowMethod {
            operations: |workload| match workload.is_line {
                true => workload.cells,
                false => (3..=workload.cells.min(FIRST_OVERFLOWING_FACTORIAL.into()))
                    .fold(1, u64::saturating_mul),
            },
            per_second: 10_000_000,
        }),
        parts: &["random-small", "blank-first", "blank-last", "solved", "one-swap", "many-largest"],
    },
];
