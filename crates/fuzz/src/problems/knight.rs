//! The knight that captures every enemy. A board holds one knight, its enemies and empty squares.

use casemill_io::{Answer, Problem};
use casemill_knight::{Board, Square};

use super::{Framing, ProblemSpec};

const EMPTY: u64 = 0;
const ENEMY: u64 = 1;
const KNIGHT: u64 = 3;

const MAX_ENEMIES: usize = 104;

/// A longer word in an output is malformed, even if it is a number.
const MAX_ANSWER_BYTES: usize = 32;

const JUMPS: [(isize, isize); 8] =
    [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)];

pub(crate) static SPEC: ProblemSpec = ProblemSpec {
    problem: Problem::Knight,
    framing: Framing::LeadingCount,
    sides: 1..=105,
    legal_cells,
    // No cell may be greater than the knight.
    illegal_increment: KNIGHT + 1,
    answer,
    is_valid_board,
    // For example `Case`, `#7` and `12`.
    words_per_answer: 3,
    is_answer_word,
};

fn legal_cells(cells: u64, enemies: u64) -> Vec<u64> {
    let cell = |index| match index {
        0 => KNIGHT,
        _ if index <= enemies => ENEMY,
        _ => EMPTY,
    };
    (0..cells).map(cell).collect()
}

/// The tour comes from the library, whose own tests check it. Only the reading is checked here.
fn answer(rows: usize, cols: usize, cells: &[u64]) -> Option<Answer> {
    if !cells.iter().all(|cell| [EMPTY, ENEMY, KNIGHT].contains(cell)) {
        return None;
    }
    let square = |index: usize| Square::new((index / cols) as u32, (index % cols) as u32);
    let squares_of =
        |piece| Vec::from_iter((0..cells.len()).filter(|&index| cells[index] == piece).map(square));
    let [knight] = squares_of(KNIGHT)[..] else { return None };
    let board = Board::new(rows as u32, cols as u32, knight, &squares_of(ENEMY)).ok()?;
    Some(Answer::Moves(board.tour().map(|tour| tour.moves)))
}

/// The statement promises that the knight can reach every enemy.
fn is_valid_board(rows: usize, cols: usize, cells: Vec<usize>) -> bool {
    let indices_of =
        |piece| Vec::from_iter((0..cells.len()).filter(|&index| cells[index] as u64 == piece));
    let [knight] = indices_of(KNIGHT)[..] else { return false };
    let enemies = indices_of(ENEMY);
    if enemies.len() > MAX_ENEMIES || indices_of(EMPTY).len() + enemies.len() + 1 != cells.len() {
        return false;
    }
    let is_reachable = reachable_from(knight, rows, cols);
    enemies.iter().all(|&enemy| is_reachable[enemy])
}

/// For each square in reading order, whether a knight can get there from square number `start`.
fn reachable_from(start: usize, rows: usize, cols: usize) -> Vec<bool> {
    let mut is_reached = vec![false; rows * cols];
    is_reached[start] = true;
    let mut stack = vec![start];
    while let Some(index) = stack.pop() {
        for (down, right) in JUMPS {
            if let Some(row) = (index / cols).checked_add_signed(down).filter(|&row| row < rows)
                && let Some(col) =
                    (index % cols).checked_add_signed(right).filter(|&col| col < cols)
                && !is_reached[row * cols + col]
            {
                is_reached[row * cols + col] = true;
                stack.push(row * cols + col);
            }
        }
    }
    is_reached
}

/// Whether `word` is an integer in its shortest form: no `+`, no leading zero and no `-0`.
fn is_answer_word(word: &str) -> bool {
    word.len() <= MAX_ANSWER_BYTES
        && word.parse::<i128>().is_ok_and(|value| value.to_string() == word)
}
