//! The sliding puzzle. A board holds each number below its count of cells once, and 0 is the blank.

use casemill_io::{Answer, Problem};

use super::{Framing, ProblemSpec};

pub(crate) static SPEC: ProblemSpec = ProblemSpec {
    problem: Problem::Puzzle,
    framing: Framing::ClosingZeros,
    sides: 2..=999,
    legal_cells: |cells, _| (0..cells).collect(),
    // A tile that grows either repeats another or is out of range.
    illegal_increment: 1,
    answer,
    is_valid_board,
    words_per_answer: 1,
    is_answer_word: |word| word == "yes" || word == "no",
};

fn answer(rows: usize, cols: usize, cells: &[u64]) -> Option<Answer> {
    let mut sorted = cells.to_vec();
    sorted.sort_unstable();
    if !sorted.into_iter().eq(0..cells.len() as u64) {
        return None;
    }
    let mut tiles: Vec<u64> = cells.iter().copied().filter(|&tile| tile != 0).collect();
    // Sorting by swaps takes as many as there are inversions, modulo 2.
    let mut swaps = 0_usize;
    for place in 0..tiles.len() {
        while let home = tiles[place] as usize - 1
            && home != place
        {
            tiles.swap(place, home);
            swaps += 1;
        }
    }
    let rows_below = rows - 1 - cells.iter().position(|&tile| tile == 0)? / cols;
    Some(Answer::Solvable(match (rows.min(cols), cols % 2) {
        // In a single row or column, no tile can pass another.
        (1, _) => swaps == 0,
        (_, 1) => swaps.is_multiple_of(2),
        _ => (swaps + rows_below).is_multiple_of(2),
    }))
}

/// The statement promises that at least one side is odd.
fn is_valid_board(rows: usize, cols: usize, mut tiles: Vec<usize>) -> bool {
    tiles.sort_unstable();
    (rows % 2 == 1 || cols % 2 == 1) && tiles.into_iter().eq(0..rows * cols)
}
