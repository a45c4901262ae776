//! The puzzle's proof in words: the board, the rule applied to it, and the moves or the swap.

use std::fmt;

use super::Puzzle;
use crate::{
    MAX_TEXT_MOVES, Options, counted,
    page::{GREEN, PLAIN, Page, RED, YELLOW, board_columns},
};

/// The most rows that the board takes on the page.
const MAX_ROWS: u32 = 21;

/// The moves are listed in groups of this many letters.
const GROUP_LENGTH: usize = 10;

pub(super) fn write(puzzle: &Puzzle, page: &mut Page, options: Options) -> fmt::Result {
    let swap = puzzle.board.mending_swap();
    write_board(puzzle, swap, page)?;
    page.paragraph(&rule(puzzle))?;
    match swap {
        Some([a, b]) => {
            page.paragraph(&format!("Swapping tiles {a} and {b} would make it solvable."))
        }
        None if puzzle.board.is_solvable() => write_moves(puzzle, page, options),
        None => page.paragraph("No single swap of two tiles would put them in order."),
    }
}

fn write_board(puzzle: &Puzzle, swap: Option<[u32; 2]>, page: &mut Page) -> fmt::Result {
    let board = &puzzle.board;
    let blank = puzzle.blank();
    let max_cols = board_columns(board.rows(), (board.rows() * board.cols()).into());
    let rows = clipped(board.rows(), MAX_ROWS, blank.0);
    let cols = clipped(board.cols(), max_cols, blank.1);
    page.board(&rows, &cols, |row, col| {
        let place = row * board.cols() + col;
        let tile = board.tiles()[place as usize];
        let (mark, colour) = if tile == place + 1 { (' ', PLAIN) } else { ('*', YELLOW) };
        match tile {
            0 => ("_ ".into(), GREEN),
            _ if swap.is_some_and(|swap| swap.contains(&tile)) => (format!("{tile}{mark}"), RED),
            _ => (format!("{tile}{mark}"), colour),
        }
    })?;
    page.paragraph(&format!(
        "The blank (_) is in row {}, column {}, counting from 0. Misplaced tiles (*): {}. Inversions, \
         the pairs of tiles with the larger one first in reading order: {}.",
        blank.0,
        blank.1,
        board.misplaced().count(),
        puzzle.inversions,
    ))
}

/// Chooses which of so many rows or columns to show, at most `most`: the first ones, the last ones
/// and the `blank`'s. `None` stands for a gap.
fn clipped(lines: u32, most: u32, blank: u32) -> Vec<Option<u32>> {
    if lines <= most {
        return (0..lines).map(Some).collect();
    }
    // The blank's line and two gaps take three places. The end gets most of the rest, because that is
    // where a board near its goal has its misplaced tiles.
    let at_ends = most - 3;
    let first = at_ends / 3;
    let last = at_ends - first;
    let mut shown: Vec<_> = (0..first).chain([blank]).chain(lines - last..lines).collect();
    shown.sort_unstable();
    shown.dedup();
    let runs =
        shown.chunk_by(|a, b| a + 1 == *b).map(|run| run.iter().copied().map(Some).collect());
    runs.collect::<Vec<Vec<_>>>().join(&None)
}

fn rule(puzzle: &Puzzle) -> String {
    let Puzzle { board, inversions } = puzzle;
    let parity = |number: u64| if number.is_multiple_of(2) { "even" } else { "odd" };
    let (reason, value) = if board.rows() == 1 || board.cols() == 1 {
        let reason = "In a single row or column no tile can pass another, so no move changes the \
                      number of inversions.";
        (reason.into(), format!("{inversions}"))
    } else if board.cols() % 2 == 1 {
        let reason = format!(
            "With {} columns, an odd number, no move changes the parity of the inversions.",
            board.cols()
        );
        (reason, format!("{inversions}, which is {}", parity(*inversions)))
    } else {
        let below = u64::from(board.rows() - 1 - puzzle.blank().0);
        let reason = format!(
            "With {} columns, an even number, no move changes the parity of the inversions plus the \
             rows below the blank.",
            board.cols()
        );
        let sum = inversions + below;
        (reason, format!("{inversions} + {below} = {sum}, which is {}", parity(sum)))
    };
    format!("{reason} The goal has 0 and this board has {value}: {}.", puzzle.answer())
}

fn write_moves(puzzle: &Puzzle, page: &mut Page, options: Options) -> fmt::Result {
    let least = puzzle.board.least_moves();
    if least == 0 {
        return page.paragraph("It is solved already, and needs no moves.");
    }
    let Some(moves) = puzzle.moves(options.most_moves(MAX_TEXT_MOVES), GROUP_LENGTH) else {
        return page.paragraph(&format!(
            "The moves are left out, as there are more than {MAX_TEXT_MOVES}. --all-moves lists them."
        ));
    };
    page.paragraph("These moves solve it. A tile slides Up, Down, Left or Right into the blank.")?;
    let mut count = 0;
    page.words(moves.inspect(|letters| count += letters.len() as u64))?;
    let bound = if count == least {
        "No solution is shorter.".into()
    } else {
        format!("They need not be the fewest; no solution has fewer than {least}.")
    };
    page.paragraph(&format!("That is {}. {bound}", counted(count, "move")))
}
