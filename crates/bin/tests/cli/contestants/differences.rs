//! The cases on which audit is known to differ from a program that makes the mistake.
//!
//! The comparison excuses a disagreement only if it begins at a case that is described here. Each
//! entry has an example on which the two must still disagree, so correcting audit makes a test fail
//! until the entry is removed.

use super::{
    input::{Case, Statement},
    knight::{distances, pieces},
    sets::{knight_board, reversed_puzzle},
};

/// What audit gets wrong at the case where it first differs from a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Discrepancy {
    /// Audit reports a failure, but the program gets the case right.
    FalseCatch,
    /// The program fails, but audit reports no failure there, or a different one.
    MissedFailure,
}

pub(super) struct Difference {
    pub(super) mistakes: &'static [&'static str],
    pub(super) discrepancy: Discrepancy,
    /// Whether the two may differ at a case, given the cases before it in its file.
    pub(super) applies: fn(&Case, &[Case], Statement) -> bool,
    /// The bounds of the example, which also tell the problem.
    pub(super) statement: Statement,
    /// A file on which the two differ about each of the mistakes.
    pub(super) example: fn() -> Vec<Case>,
}

const fn puzzle_up_to(max_side: usize) -> Statement {
    Statement { max_side, allows_any_board: true, ..Statement::PUZZLE }
}

const fn knight_up_to(max_side: usize) -> Statement {
    Statement { max_side, ..Statement::KNIGHT }
}

fn puzzle(cols: usize, cells: impl IntoIterator<Item = i64>) -> Case {
    let cells = Vec::from_iter(cells);
    Case { rows: cells.len() / cols, cols, cells }
}

fn is_line(case: &Case) -> bool {
    case.rows == 1 || case.cols == 1
}

fn follows_a_line_that_is_not_first(_: &Case, before: &[Case], _: Statement) -> bool {
    matches!(before, [_, .., last] if is_line(last))
}

/// Whether there are several orders of the enemies, and one of them could be longer than `moves`.
fn some_order_may_pass(case: &Case, moves: i64) -> bool {
    let enemies = pieces(case).len() as i64 - 1;
    enemies > 1 && distances(case).concat().iter().any(|distance| distance * enemies > moves)
}

pub(super) const DIFFERENCES: &[Difference] = &[
    // Audit takes the first tile of two digits as a failure. The program may still guess that
    // case's answer, and it passes the whole file if the digits that are left over read as the end.
    Difference {
        mistakes: &["one-digit-tiles"],
        discrepancy: Discrepancy::FalseCatch,
        applies: |case, _, _| case.cells.contains(&10),
        statement: puzzle_up_to(4),
        example: || vec![puzzle(3, [1, 2, 3, 4, 5, 6, 7, 8, 11, 9, 10, 0])],
    },
    // Audit passes every board with an even width and an odd number of rows below the blank. There
    // a count that is negative and even makes a sum whose remainder is −1.
    Difference {
        mistakes: &["overflow-32-odd"],
        discrepancy: Discrepancy::MissedFailure,
        applies: |case, _, _| {
            let mut rows_upwards = case.cells.chunks(case.cols).rev();
            let rows_below = rows_upwards.position(|row| row.contains(&0)).unwrap();
            case.cells.len() > 1 << 16 && case.cols % 2 == 0 && rows_below % 2 == 1
        },
        statement: puzzle_up_to(258),
        example: || vec![reversed_puzzle(255, 258, 258, false)],
    },
    // Audit passes every board of one row or column, but narrow tiles spoil its order too.
    Difference {
        mistakes: &["tiles-in-8-bits"],
        discrepancy: Discrepancy::MissedFailure,
        applies: |case, _, _| is_line(case) && case.cells.contains(&128),
        statement: puzzle_up_to(129),
        example: || vec![puzzle(129, (1..=128).chain([0]))],
    },
    // Audit counts cells! / 2 arrangements on one row or column too, where only the blank can move.
    Difference {
        mistakes: &["states-searched"],
        discrepancy: Discrepancy::FalseCatch,
        applies: |case, before, _| before.iter().chain([case]).any(is_line),
        statement: puzzle_up_to(14),
        example: || vec![puzzle(14, (0..14).rev())],
    },
    // Audit keeps the count of only one case. A board of one row or column does not show an odd
    // count, and so hands it on. That can make audit wrong in either direction.
    Difference {
        mistakes: &["count-not-reset"],
        discrepancy: Discrepancy::MissedFailure,
        applies: follows_a_line_that_is_not_first,
        statement: puzzle_up_to(3),
        example: || vec![puzzle(2, [2, 1, 3, 0]), puzzle(3, [1, 2, 0]), puzzle(2, [1, 2, 3, 0])],
    },
    Difference {
        mistakes: &["count-not-reset"],
        discrepancy: Discrepancy::FalseCatch,
        applies: follows_a_line_that_is_not_first,
        statement: puzzle_up_to(3),
        example: || vec![puzzle(2, [2, 1, 3, 0]), puzzle(3, [2, 1, 0]), puzzle(2, [1, 2, 3, 0])],
    },
    // Audit keeps the enemies of only one case, but the program's list holds those of all earlier
    // ones.
    Difference {
        mistakes: &["enemies-not-reset"],
        discrepancy: Discrepancy::MissedFailure,
        applies: |_, before, _| before.len() > 1,
        statement: knight_up_to(5),
        example: || {
            let pieces = [[(0, 0), (1, 2)], [(0, 0), (2, 4)], [(4, 3), (2, 4)]];
            pieces.map(|pieces| knight_board(5, 5, &pieces)).into()
        },
    },
    // Audit changes only the distances that the missing exception concerns. On a narrow board the
    // program's formula is wrong about others too.
    Difference {
        mistakes: &["formula-next-square", "formula-diagonal", "formula-in-a-corner"],
        discrepancy: Discrepancy::MissedFailure,
        applies: |case, _, _| case.rows.min(case.cols) < 5,
        statement: knight_up_to(4),
        example: || vec![knight_board(3, 4, &[(1, 0), (1, 2)])],
    },
    // Audit wraps only the best total. The program wraps the total of every tour that it tries, so
    // a long tour can look like the best.
    Difference {
        mistakes: &["total-in-8-bits"],
        discrepancy: Discrepancy::MissedFailure,
        applies: |case, _, _| some_order_may_pass(case, i8::MAX.into()),
        statement: Statement::KNIGHT,
        example: || vec![knight_board(5, 105, &[(0, 0), (0, 4), (0, 100), (0, 104)])],
    },
    Difference {
        mistakes: &["total-in-a-byte"],
        discrepancy: Discrepancy::MissedFailure,
        applies: |case, _, _| some_order_may_pass(case, u8::MAX.into()),
        statement: Statement::KNIGHT,
        example: || {
            let pieces = [0, 52, 104].map(|row| [0, 52, 104].map(|col| (row, col)));
            vec![knight_board(105, 105, pieces.as_flattened())]
        },
    },
    // Audit asks for a piece in the part that the array lacks. The program overruns the array when
    // it reads that part, even if it is empty.
    Difference {
        mistakes: &["one-row-short"],
        discrepancy: Discrepancy::MissedFailure,
        applies: |case, _, statement| {
            case.rows == statement.max_side
                && pieces(case).iter().all(|&(row, _)| row + 1 < case.rows as i64)
        },
        statement: knight_up_to(5),
        example: || vec![knight_board(5, 5, &[(0, 0), (1, 2)])],
    },
    Difference {
        mistakes: &["one-column-short"],
        discrepancy: Discrepancy::MissedFailure,
        applies: |case, _, statement| {
            case.cols == statement.max_side
                && pieces(case).iter().all(|&(_, col)| col + 1 < case.cols as i64)
        },
        statement: knight_up_to(5),
        example: || vec![knight_board(5, 5, &[(0, 0), (1, 2)])],
    },
    Difference {
        mistakes: &["one-cell-short"],
        discrepancy: Discrepancy::MissedFailure,
        applies: |case, _, statement| {
            case.cells.len() == statement.max_cells() && case.cells.last() == Some(&0)
        },
        statement: knight_up_to(5),
        example: || vec![knight_board(5, 5, &[(0, 0), (1, 2)])],
    },
];
