//! The mistakes that people make with the knight.
//!
//! To add one, add an entry here, and a program that makes it in `crates/bin/tests/cli/contestants`.

use casemill_io::{Answer, Knight};
use casemill_knight::{Board, SearchLimit, Square};

use super::{
    geometry::{by_formula, is_corner_pair, is_narrow, offset},
    programs::prints,
    table::{DistanceTable, MAX_DP_ENEMIES, Tie},
};
use crate::audit::{
    case_view::CaseView,
    catalogue::{
        Audited,
        Behaviour::{self, Fails, Passes, Prints, Unknown},
        Check,
        Criterion::{Slow, Stale, Wrong},
        FIRST_OVERFLOWING_FACTORIAL, OVERRUNS, Unsolved, Variations, Workload,
    },
    slow::SlowMethod,
};

// These are the parts of the suite that are tried as remedies for several mistakes.
const SMALL: &[&str] = &["one-enemy", "random-small", "narrow"];
const TRAPS: &[&str] = &["random-small", "nearest-trap", "clusters"];
const LARGEST: &[&str] = &["largest-corners", "slowest"];

/// A program whose arrays have no room for a piece that `is_beyond` them. That function also gets the
/// index of the last row or column that the bounds allow.
fn overruns_if_a_piece(
    case: &CaseView<Knight>,
    is_beyond: impl Fn(Square, u32) -> bool,
) -> Behaviour {
    let last = case.bounds.max_side - 1;
    if case.board.pieces().iter().any(|&piece| is_beyond(piece, last)) { OVERRUNS } else { Passes }
}

/// A program whose distance formula is right, except where `mistaken` gives a distance. It is taken to
/// be right on narrow boards, because using a formula on those is a mistake of its own.
fn with_formula(
    case: &CaseView<Knight>,
    mistaken: impl Fn(Square, Square) -> Option<i64>,
) -> Behaviour {
    if is_narrow(case.board) { Passes } else { case.measured_by(mistaken) }
}

/// A program that rightly solves `board`, which is not the board of its case.
fn solves_instead(board: &Board, limit: SearchLimit) -> Behaviour {
    Knight::answer(board, limit).map_or_else(|unproven| Unknown(Unsolved::Other(unproven)), Prints)
}

/// A program that fills the cells, in reading order, into a board with rows and columns exchanged.
fn with_sides_swapped(case: &CaseView<Knight>) -> Behaviour {
    let (rows, cols) = (case.board.rows(), case.board.cols());
    if rows == cols {
        return Passes;
    }
    let moved = |at: &Square| {
        let index = at.row * cols + at.col;
        Square::new(index / rows, index % rows)
    };
    let pieces: Vec<_> = case.board.pieces().iter().map(moved).collect();
    let swapped = Board::new(cols, rows, pieces[0], &pieces[1..]).expect("the cells are the same");
    solves_instead(&swapped, case.limit)
}

/// A program whose best total starts at the answer of the case `before`, and not at infinity.
fn with_old_best(before: &Board, board: &Board, limit: SearchLimit) -> Behaviour {
    let moves = match Knight::answer(board, limit) {
        Ok(Answer::Moves(Some(moves))) => moves,
        Ok(_) => u64::MAX,
        Err(unproven) => return Unknown(Unsolved::Case(unproven)),
    };
    match solves_instead(before, limit) {
        old @ Prints(Answer::Moves(Some(best))) if best < moves => old,
        unknown @ Unknown(_) => unknown,
        _ => Passes,
    }
}

/// A program that also hunts the enemies of the case `before`.
fn with_old_enemies(before: &Board, board: &Board, limit: SearchLimit) -> Behaviour {
    let old = before.enemies().iter().filter(|enemy| !board.pieces().contains(enemy));
    let enemies: Vec<_> = board.enemies().iter().chain(old).copied().collect();
    match Board::new(board.rows(), board.cols(), board.knight(), &enemies) {
        _ if enemies.len() == board.enemies().len() => Passes,
        Ok(board) => solves_instead(&board, limit),
        Err(_) => Fails("looks for an enemy off the board"),
    }
}

/// A program that always takes a nearest enemy, and breaks ties in any way.
fn with_any_nearest_first(case: &CaseView<Knight>) -> Vec<Behaviour> {
    if case.enemies() > MAX_DP_ENEMIES || case.board.unreachable_enemy().is_some() {
        return Vec::new();
    }
    case.distances().nearest_first_lengths().into_iter().map(Some).map(prints).collect()
}

/// The operations of the subset DP on one case.
pub(super) fn subset_operations(workload: Workload) -> u64 {
    u64::from(workload.enemies).pow(2).saturating_mul(1 << workload.enemies.min(u64::BITS - 1))
}

pub(super) const VARIATIONS: &[Variations<Knight>] =
    &[Variations { mistake: "nearest-first", behaviours: with_any_nearest_first }];

pub(super) const MISTAKES: &[Check<Knight>] = &[
    Check {
        name: "nearest-first",
        about: "the nearest enemy is always taken first",
        criterion: Wrong(|case| {
            case.ordered_by(2, |table| table.length(&table.nearest_first(&[0], Tie::First)))
        }),
        parts: TRAPS,
    },
    Check {
        name: "nearest-last-tie",
        about: "the nearest enemy is always taken first, and the last one wins a tie",
        criterion: Wrong(|case| {
            case.ordered_by(2, |table| table.length(&table.nearest_first(&[0], Tie::Last)))
        }),
        parts: TRAPS,
    },
    Check {
        name: "nearest-after-any",
        about: "every first enemy is tried, and then the nearest is always taken",
        criterion: Wrong(|case| {
            case.ordered_by(3, |table| {
                let tours =
                    (1..table.pieces).map(|first| table.nearest_first(&[0, first], Tie::First));
                tours.map(|tour| table.length(&tour)).min().unwrap_or(0)
            })
        }),
        parts: TRAPS,
    },
    Check {
        name: "two-opt",
        about: "a greedy tour is improved by reversals, and taken for the best",
        criterion: Wrong(|case| case.ordered_by(2, DistanceTable::two_opt)),
        parts: TRAPS,
    },
    Check {
        name: "reading-order",
        about: "the enemies are taken in reading order",
        criterion: Wrong(|case| {
            case.ordered_by(1, |table| table.length(&Vec::from_iter(0..table.pieces)))
        }),
        parts: TRAPS,
    },
    Check {
        name: "spanning-tree",
        about: "the length of a shortest spanning tree is printed",
        criterion: Wrong(|case| case.ordered_by(1, DistanceTable::spanning_tree)),
        parts: TRAPS,
    },
    Check {
        name: "returns-to-start",
        about: "the knight returns to its start",
        criterion: Wrong(|case| match case.enemies() {
            0..=MAX_DP_ENEMIES => prints(case.distances().shortest_round_trip()),
            _ if case.board.unreachable_enemy().is_some() => Passes,
            _ => Fails("prints too much"),
        }),
        parts: SMALL,
    },
    Check {
        name: "formula-next-square",
        about: "the distance formula for sides of 5 or more lacks its exception for the next square",
        criterion: Wrong(|case| with_formula(case, |a, b| (offset(a, b) == (1, 0)).then_some(1))),
        parts: SMALL,
    },
    Check {
        name: "formula-diagonal",
        about: "the distance formula for sides of 5 or more lacks its exception for two diagonal steps",
        criterion: Wrong(|case| with_formula(case, |a, b| (offset(a, b) == (2, 2)).then_some(2))),
        parts: SMALL,
    },
    Check {
        name: "formula-in-a-corner",
        about: "the distance formula for sides of 5 or more lacks its exception for corners",
        criterion: Wrong(|case| {
            with_formula(case, |a, b| is_corner_pair(case.board, a, b).then_some(2))
        }),
        parts: &["corners"],
    },
    Check {
        name: "formula-on-a-narrow-board",
        about: "a formula that is right in corners is used with a side under 5 too",
        criterion: Wrong(|case| match is_narrow(case.board) {
            true => case.measured_by(|a, b| Some(by_formula(case.board, a, b).into())),
            false => Passes,
        }),
        parts: SMALL,
    },
    Check {
        name: "forward-moves-only",
        about: "only forward moves are tried",
        criterion: Wrong(|case| case.searched_with(|down, _| down > 0)),
        parts: SMALL,
    },
    Check {
        name: "one-move-missing",
        about: "the table of moves lacks the one that goes two up and one to the left",
        criterion: Wrong(|case| case.searched_with(|down, right| (down, right) != (-2, -1))),
        parts: SMALL,
    },
    Check {
        name: "sides-swapped",
        about: "the header is read as columns, then rows",
        criterion: Wrong(with_sides_swapped),
        parts: SMALL,
    },
    Check {
        name: "unreachable-added",
        about: "an unreachable enemy is added up as distance −1",
        criterion: Wrong(|case| match case.board.unreachable_enemy() {
            Some(_) => case.measured_by(|a, b| case.board.distance(a, b).is_none().then_some(-1)),
            None => Passes,
        }),
        parts: &["unreachable"],
    },
    Check {
        name: "no-enemy-unhandled",
        about: "without an enemy, the best so far stays at infinity",
        criterion: Wrong(
            |case| if case.enemies() == 0 { Fails("prints its infinity") } else { Passes },
        ),
        parts: &["no-enemy"],
    },
    Check {
        name: "best-not-reset",
        about: "the best so far is kept from the case before",
        criterion: Stale(with_old_best),
        parts: SMALL,
    },
    Check {
        name: "enemies-not-reset",
        about: "the enemies of the case before, but of no earlier one, are still on the list",
        criterion: Stale(with_old_enemies),
        parts: SMALL,
    },
    Check::ONE_CASE_ONLY,
    Check {
        name: "infinity-of-100",
        about: "the best so far starts at 100",
        criterion: Wrong(|case| case.capped_at(100, |_| 100)),
        parts: LARGEST,
    },
    Check {
        name: "total-in-8-bits",
        about: "the best total is cut to a signed byte when it is printed",
        criterion: Wrong(|case| case.capped_at(127, |moves| (moves as i8).into())),
        parts: LARGEST,
    },
    Check {
        name: "total-in-a-byte",
        about: "the best total is cut to an unsigned byte when it is printed",
        criterion: Wrong(|case| case.capped_at(255, |moves| (moves as u8).into())),
        parts: &["slowest"],
    },
    Check {
        name: "one-row-short",
        about: "arrays have no room for a piece in the largest board's last row",
        criterion: Wrong(|case| overruns_if_a_piece(case, |piece, last| piece.row >= last)),
        parts: LARGEST,
    },
    Check {
        name: "one-column-short",
        about: "arrays have no room for a piece in the largest board's last column",
        criterion: Wrong(|case| overruns_if_a_piece(case, |piece, last| piece.col >= last)),
        parts: LARGEST,
    },
    Check {
        name: "one-cell-short",
        about: "a flat array has no room for a piece in the largest board's last cell",
        criterion: Wrong(|case| {
            overruns_if_a_piece(case, |piece, last| piece.row.min(piece.col) >= last)
        }),
        parts: LARGEST,
    },
    Check {
        name: "one-enemy-short",
        about: "arrays have room for the most enemies, but not for the knight too",
        criterion: Wrong(
            |case| if case.enemies() >= case.bounds.max_enemies { OVERRUNS } else { Passes },
        ),
        parts: &["slowest"],
    },
    Check {
        name: "every-order",
        about: "every order of the enemies is tried: enemies! operations a case",
        criterion: Slow(SlowMethod {
            operations: |workload| {
                (2..=workload.enemies.min(FIRST_OVERFLOWING_FACTORIAL).into())
                    .fold(1, u64::saturating_mul)
            },
            per_second: 100_000_000,
        }),
        parts: &["slowest", "many-orders"],
    },
    Check {
        name: "every-subset",
        about: "the subset DP is used on many enemies: 2^enemies × enemies² operations a case",
        criterion: Slow(SlowMethod { operations: subset_operations, per_second: 1_000_000_000 }),
        parts: &["slowest"],
    },
];
