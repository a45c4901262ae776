//! The puzzle's proof as JSON.

use std::{
    cell::RefCell,
    fmt::{self, Formatter},
};

use serde::{Serialize, Serializer};

use super::Puzzle;
use crate::{Options, json::write_line};

/// The most moves that are listed without [`Options::all_moves`].
const MAX_MOVES: usize = 10_000_000;

/// The letters that are made and written at a time.
const CHUNK_LENGTH: usize = 1 << 16;

/// The names and the order of these fields are part of the released output.
#[derive(Serialize)]
struct Object<Moves> {
    case: u64,
    problem: &'static str,
    rows: u32,
    columns: u32,
    answer: &'static str,
    inversions: u64,
    blank: (u32, u32),
    swap: Option<[u32; 2]>,
    moves_left_out: bool,
    moves: Option<Moves>,
}

/// One string that is written chunk by chunk. Writing it uses the chunks up.
struct LazyString<I>(RefCell<I>);

impl<I: Iterator<Item = String>> Serialize for LazyString<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text =
            fmt::from_fn(|out| self.0.borrow_mut().try_for_each(|chunk| out.write_str(&chunk)));
        serializer.collect_str(&text)
    }
}

pub(super) fn write(
    puzzle: &Puzzle,
    case: u64,
    out: &mut Formatter,
    options: Options,
) -> fmt::Result {
    let board = &puzzle.board;
    let moves = puzzle.moves(options.most_moves(MAX_MOVES), CHUNK_LENGTH);
    let object = Object {
        case,
        problem: "puzzle",
        rows: board.rows(),
        columns: board.cols(),
        answer: puzzle.answer(),
        inversions: puzzle.inversions,
        blank: puzzle.blank(),
        swap: board.mending_swap(),
        moves_left_out: board.is_solvable() && moves.is_none(),
        moves: moves.map(|chunks| LazyString(RefCell::new(chunks))),
    };
    write_line(out, &object)
}
