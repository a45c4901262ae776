//! What the tests of a subtask must have, whatever the budget.
//!
//! They must reach the subtask's bounds: its most rows, columns, enemies and cases. And they must have all
//! else that the subtask before does not allow, so that a program which is made only for that one fails.

use casemill_gen::{Board, Suite};
use casemill_io::{Bounds, Problem};

use super::pool::Pool;
use crate::Error;

// Each is one bit of a set of the ways in which a board can be at the edge of its bounds.
const MOST_ROWS: u8 = 1 << 0;
const MOST_COLUMNS: u8 = 1 << 1;
const MOST_ENEMIES: u8 = 1 << 2;
const LEAST_SIDE: u8 = 1 << 3;
const EVEN_SIDES: u8 = 1 << 4;
const UNREACHABLE_ENEMY: u8 = 1 << 5;
/// A tall and a wide board would both fit into one flat array for the subtask before.
const MORE_CELLS: u8 = 1 << 6;

/// The ways in which `board` is at the edge of `bounds`, or past the `easier_side` of the subtask before.
pub(super) fn edges(
    board: &Board,
    problem: Problem,
    bounds: &Bounds,
    easier_side: Option<u32>,
) -> u8 {
    let (rows, cols) = (board.size().rows(), board.size().cols());
    let mut all_reachable = *bounds;
    all_reachable.allow_unreachable = false;
    set_of([
        (MOST_ROWS, rows == bounds.max_side),
        (MOST_COLUMNS, cols == bounds.max_side),
        (MOST_ENEMIES, board.enemies() == Suite::most_enemies(problem, bounds)),
        (LEAST_SIDE, rows.min(cols) == bounds.min_side),
        (EVEN_SIDES, rows.is_multiple_of(2) && cols.is_multiple_of(2)),
        (UNREACHABLE_ENEMY, !board.is_within(&all_reachable)),
        (
            MORE_CELLS,
            easier_side
                .is_some_and(|side| u64::from(rows) * u64::from(cols) > u64::from(side).pow(2)),
        ),
    ])
}

/// Sets what is required of `pool`, which is that of subtask `index`, after one with the `previous` bounds.
/// It fails if the subtask allows nothing more than those.
pub(super) fn require(
    pool: &mut Pool,
    index: usize,
    previous: Option<&Bounds>,
) -> Result<(), Error> {
    let bounds = pool.trial.bounds;
    let before = previous.unwrap_or(&bounds);
    // Bounds can allow what no board within them has, such as an enemy out of reach on a large one.
    let possible = pool.runs.iter().fold(LEAST_SIDE, |edges, run| edges | run.worth.edges);
    let newly_allowed = possible
        & set_of([
            (LEAST_SIDE, bounds.min_side < before.min_side),
            (EVEN_SIDES, bounds.allow_even && !before.allow_even),
            (UNREACHABLE_ENEMY, bounds.allow_unreachable && !before.allow_unreachable),
        ]);
    let allows_more = newly_allowed != 0
        || pool.easier_side.is_some()
        || bounds.max_cases > before.max_cases
        || Suite::most_enemies(pool.trial.problem, &bounds) > before.max_enemies;
    if previous.is_some() && !allows_more {
        return Err(Error::Plan(format!(
            "subtask {} allows no test that subtask {index} does not; give the subtasks from the easiest up",
            index + 1
        )));
    }
    let more_cells = set_of([(MORE_CELLS, pool.easier_side.is_some())]);
    pool.required_edges = MOST_ROWS | MOST_COLUMNS | MOST_ENEMIES | more_cells | newly_allowed;
    pool.required_cases = match (bounds.max_cases, before.max_cases) {
        (u64::MAX, u64::MAX) => 0,
        (u64::MAX, before) => before.saturating_mul(2),
        (own, _) => own,
    };
    Ok(())
}

fn set_of<const N: usize>(edges: [(u8, bool); N]) -> u8 {
    edges.into_iter().filter(|(_, holds)| *holds).fold(0, |set, (edge, _)| set | edge)
}
