//! The mistakes that people make with the puzzle. To add one, add an entry.

use casemill_io::{Answer::Solvable, Puzzle};

use super::{Terms, by_sum, is_line, one_digit};
use crate::audit::catalogue::{
    Behaviour::{self, Passes, Prints},
    Check, OVERRUNS,
    Probe::{KeptCount, Misreads, Slow, Wrong},
    View, wrong_answer,
};

const SMALL: &[&str] = &["random-small", "blank-first", "blank-last", "solved", "one-swap"];

/// `inversions % 2 == below % 2`, in C.
fn compares_remainders(case: &View<Puzzle>, bits: u32) -> Behaviour {
    let Terms { below, cols, .. } = Terms::of(case.board);
    let is_compared_with_one = cols % 2 == 0 && below % 2 == 1 && !is_line(case.board);
    if is_compared_with_one && case.has_negative_remainder(bits, 0) {
        Prints(Solvable(false))
    } else {
        Passes
    }
}

/// `sum % 2 == 1 ? "NO" : "YES"`, in C, where the sum has the rows below the blank on an even width.
fn tests_for_one(case: &View<Puzzle>, bits: u32) -> Behaviour {
    let terms = Terms::of(case.board);
    let added = terms.if_even_width(terms.below) as u64;
    if !is_line(case.board) && case.has_negative_remainder(bits, added) {
        Prints(Solvable(true))
    } else {
        Passes
    }
}

pub(super) const MISTAKES: &[Check<Puzzle>] = &[
    Check {
        name: "always-yes",
        about: "every board is taken as solvable",
        probe: Wrong(|_| Prints(Solvable(true))),
        parts: SMALL,
    },
    Check {
        name: "always-no",
        about: "no board is taken as solvable",
        probe: Wrong(|_| Prints(Solvable(false))),
        parts: SMALL,
    },
    Check {
        name: "blank-counted",
        about: "the blank is counted as a tile",
        probe: Wrong(|case| by_sum(case.board, |t| t.sum() + t.place)),
        parts: SMALL,
    },
    Check {
        name: "blank-row-ignored",
        about: "the blank's row is ignored",
        probe: Wrong(|case| by_sum(case.board, |t| t.inversions)),
        parts: SMALL,
    },
    Check {
        name: "blank-row-always-added",
        about: "the blank's row counts on odd widths too",
        probe: Wrong(|case| by_sum(case.board, |t| t.inversions + t.below)),
        parts: SMALL,
    },
    Check {
        name: "even-rule-inverted",
        about: "the rule for even widths is inverted",
        probe: Wrong(|case| by_sum(case.board, |t| t.sum() + t.if_even_width(1))),
        parts: SMALL,
    },
    Check {
        name: "parity-of-rows",
        about: "the parity of M is tested, not that of N",
        probe: Wrong(|case| by_sum(case.board, |t| Terms { cols: t.rows, ..t }.sum())),
        parts: SMALL,
    },
    Check {
        name: "distance-from-columns",
        about: "the blank's distance to the last row is taken from the column count",
        probe: Wrong(|case| by_sum(case.board, |t| Terms { below: t.cols - 1 - t.row, ..t }.sum())),
        parts: SMALL,
    },
    Check {
        name: "distance-from-top",
        about: "the rows above the blank are counted, not those below",
        probe: Wrong(|case| by_sum(case.board, |t| Terms { below: t.row, ..t }.sum())),
        parts: SMALL,
    },
    Check {
        name: "blank-column-used",
        about: "the blank's column is taken for its row",
        probe: Wrong(|case| by_sum(case.board, |t| Terms { below: t.rows - 1 - t.col, ..t }.sum())),
        parts: SMALL,
    },
    Check {
        name: "index-split-by-rows",
        about: "a flat index is split into row and column by M, not N",
        // The form of the rule that adds the blank's steps home to the parity of the whole permutation.
        probe: Wrong(|case| {
            by_sum(case.board, |t| {
                let steps = t.rows - 1 - t.place / t.rows + t.cols - 1 - t.place % t.rows;
                t.inversions + (t.rows * t.cols - 1 - t.place) + steps
            })
        }),
        parts: SMALL,
    },
    Check {
        name: "sides-swapped",
        about: "the header is read as columns, then rows",
        probe: Wrong(|case| {
            by_sum(case.board, |t| {
                Terms { cols: t.rows, below: t.cols - 1 - t.place / t.rows, ..t }.sum()
            })
        }),
        parts: SMALL,
    },
    Check {
        name: "last-cell-skipped",
        about: "the loop that counts inversions stops one cell short",
        probe: Wrong(|case| match case.last_tile() {
            0 => Passes,
            tile => by_sum(case.board, |t| t.sum() - (t.rows * t.cols - 1 - tile)),
        }),
        parts: SMALL,
    },
    Check {
        name: "parity-on-a-line",
        about: "the parity rule is used on one row or column, where tiles cannot pass",
        probe: Wrong(|case| Prints(Solvable(Terms::of(case.board).sum() % 2 == 0))),
        parts: &["one-row", "one-column"],
    },
    Check {
        name: "count-not-reset",
        about: "the count of inversions is never reset",
        probe: KeptCount {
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
        probe: Misreads(one_digit::start),
        parts: SMALL,
    },
    Check {
        name: "tiles-in-8-bits",
        about: "tiles are kept in 8 bits",
        probe: Wrong(|case| case.with_narrow_tiles(8)),
        parts: &["random-medium"],
    },
    Check {
        name: "tiles-in-16-bits",
        about: "tiles are kept in 16 bits",
        probe: Wrong(|case| case.with_narrow_tiles(16)),
        parts: &["random-large"],
    },
    Check {
        name: "overflow-16",
        about: "the count overflows 16 bits, and its remainder is compared with the blank's row's",
        probe: Wrong(|case| compares_remainders(case, 16)),
        parts: &["random-medium"],
    },
    Check {
        name: "overflow-32",
        about: "the count overflows 32 bits, and its remainder is compared with the blank's row's",
        probe: Wrong(|case| compares_remainders(case, 32)),
        parts: &["overflow-yes"],
    },
    Check {
        name: "overflow-32-odd",
        about: "the count plus the blank's row overflows 32 bits, and is odd only if its remainder is 1",
        probe: Wrong(|case| tests_for_one(case, 32)),
        parts: &["overflow-no"],
    },
    Check {
        name: "one-row-short",
        about: "arrays have one row too few for the tallest board",
        probe: Wrong(
            |case| if case.board.rows() >= case.bounds.max_side { OVERRUNS } else { Passes },
        ),
        parts: &["tall", "largest-yes"],
    },
    Check {
        name: "one-column-short",
        about: "arrays have one column too few for the widest board",
        probe: Wrong(
            |case| if case.board.cols() >= case.bounds.max_side { OVERRUNS } else { Passes },
        ),
        parts: &["wide", "largest-yes"],
    },
    Check {
        name: "one-cell-short",
        about: "a flat array is one cell too short for the largest board",
        probe: Wrong(|case| if case.is_largest() { OVERRUNS } else { Passes }),
        parts: &["largest-yes"],
    },
    Check {
        name: "pair-by-pair",
        about: "inversions are counted pair by pair: cells² / 2 operations a case",
        probe: Slow(|load| load.cells * load.cells / 2),
        parts: &["largest-yes"],
    },
    Check {
        name: "table-cleared",
        about: "a 4 MB table is cleared for every case: 10⁶ operations a case",
        probe: Slow(|_| 1_000_000),
        parts: &["many-tiny"],
    },
    Check {
        name: "states-searched",
        about: "the arrangements are searched: cells! / 2 operations a case, or cells on one row or column",
        probe: Slow(|load| match load.is_line {
            true => load.cells,
            false => (3..=load.cells.min(21)).fold(1, u64::saturating_mul),
        }),
        parts: SMALL,
    },
];
