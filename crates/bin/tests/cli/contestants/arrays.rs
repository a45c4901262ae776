//! The programs, for either problem, that read the board into an array that is too small for it.

use super::input::{Case, Failure, Input, Outcome::OverrunsArray, Problem};

/// Judges a program that reads each cell with `store`, which gives `None` past the end of its
/// array. If the whole board fits, the program goes on as the right one does.
///
/// A knight's program marks only the pieces, so an empty square beyond its array does no harm.
fn judge(
    input: &Input,
    mut store: impl FnMut(&Case, usize, usize, i64) -> Option<()>,
) -> Option<Failure> {
    let mut read = |case: &Case| {
        for (row, cells) in case.cells.chunks(case.cols).enumerate() {
            for (col, &cell) in cells.iter().enumerate() {
                if cell != 0 || input.statement.problem == Problem::Puzzle {
                    store(case, row, col, cell)?;
                }
            }
        }
        Some(())
    };
    input.judge(input.cases.iter().zip(1..).map(|(case, number)| match read(case) {
        Some(()) => input.answer(number),
        None => OverrunsArray,
    }))
}

fn with_array(input: &Input, rows: usize, cols: usize) -> Option<Failure> {
    let mut array = vec![vec![0; cols]; rows];
    judge(input, |_, row, col, cell| {
        *array.get_mut(row)?.get_mut(col)? = cell;
        Some(())
    })
}

pub(super) fn one_row_short(input: &Input) -> Option<Failure> {
    with_array(input, input.statement.max_side - 1, input.statement.max_side)
}

pub(super) fn one_column_short(input: &Input) -> Option<Failure> {
    with_array(input, input.statement.max_side, input.statement.max_side - 1)
}

pub(super) fn one_cell_short(input: &Input) -> Option<Failure> {
    let mut array = vec![0; input.statement.max_cells() - 1];
    judge(input, |case, row, col, cell| {
        *array.get_mut(row * case.cols + col)? = cell;
        Some(())
    })
}
