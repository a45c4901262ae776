//! The puzzle's proof: the rule, and then moves or a mending swap.

mod picture;
mod text;

use std::fmt::{self, Formatter};

use casemill_puzzle::{Board, Move};

use crate::{MAX_JSON_MOVES, Options, Proof, or_null, page::Page};

#[derive(Debug)]
pub(crate) struct Puzzle {
    pub(crate) board: Board,
    pub(crate) inversions: u64,
}

impl Puzzle {
    fn answer(&self) -> &'static str {
        if self.board.is_solvable() { "YES" } else { "NO" }
    }

    /// The blank's row and column.
    fn blank(&self) -> (u32, u32) {
        let place = self.board.summary().blank();
        (place / self.board.cols(), place % self.board.cols())
    }

    /// The letters of a solution in strings of `length`, unless there are none or more than `most`.
    fn moves(&self, most: Option<usize>, length: usize) -> Option<impl Iterator<Item = String>> {
        if most.is_some_and(|most| self.board.least_moves() > most as u64) {
            return None;
        }
        let mut rest = self.board.moves()?.map(Move::letter);
        let first: String = rest.by_ref().take(most.map_or(0, |most| most + 1)).collect();
        if most.is_some_and(|most| first.len() > most) {
            return None;
        }
        let mut letters = first.into_bytes().into_iter().map(char::from).chain(rest);
        let strings = std::iter::repeat_with(move || letters.by_ref().take(length).collect());
        Some(strings.take_while(|string: &String| !string.is_empty()))
    }
}

impl Proof for Puzzle {
    fn headline(&self) -> String {
        format!("{} × {} puzzle, {}", self.board.rows(), self.board.cols(), self.answer())
    }

    fn text(&self, page: &mut Page, options: Options) -> fmt::Result {
        text::write(self, page, options)
    }

    fn json(&self, out: &mut Formatter, options: Options) -> fmt::Result {
        let (Self { board, inversions }, (row, col)) = (self, self.blank());
        let moves = self.moves(options.most_moves(MAX_JSON_MOVES), 1 << 16);
        write!(
            out,
            r#""problem":"puzzle","rows":{},"columns":{},"answer":"{}","inversions":{inversions},"blank":[{row},{col}],"swap":{},"moves_left_out":{},"moves":"#,
            board.rows(),
            board.cols(),
            self.answer(),
            or_null(board.mending_swap().map(|[a, b]| format!("[{a},{b}]"))),
            board.is_solvable() && moves.is_none(),
        )?;
        let Some(mut moves) = moves else { return write!(out, "null") };
        write!(out, "\"")?;
        moves.try_for_each(|letters| out.write_str(&letters))?;
        write!(out, "\"")
    }

    fn svg(&self, out: &mut Formatter, title: &str) -> fmt::Result {
        picture::draw(self, out, title)
    }
}
