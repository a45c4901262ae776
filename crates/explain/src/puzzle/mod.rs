//! The puzzle's proof: the rule, and then the moves that solve the board or a swap of two tiles
//! that would make it solvable.

mod json;
mod picture;
mod text;

use std::fmt::{self, Formatter};

use casemill_puzzle::Board;

use crate::{Options, Proof, page::Page};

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

    /// The letters of a solution, in strings of `length`. `None` if there is no solution, or if it
    /// has more than `most` moves.
    fn moves(&self, most: Option<usize>, length: usize) -> Option<impl Iterator<Item = String>> {
        if most.is_some_and(|most| self.board.least_moves() > most as u64) {
            return None;
        }
        // The length is known only once the moves are made, so up to `most` of them are held back.
        let mut rest = self.board.moves()?.map(|slide| slide.letter() as u8);
        let first: Vec<u8> = rest.by_ref().take(most.map_or(0, |most| most + 1)).collect();
        if most.is_some_and(|most| first.len() > most) {
            return None;
        }
        let mut letters = first.into_iter().chain(rest);
        Some(std::iter::from_fn(move || {
            let mut chunk = Vec::with_capacity(length);
            letters.by_ref().take(length).for_each(|letter| chunk.push(letter));
            (!chunk.is_empty()).then(|| String::from_utf8(chunk).expect("the letters are ASCII"))
        }))
    }
}

impl Proof for Puzzle {
    fn headline(&self) -> String {
        format!("{} × {} puzzle, {}", self.board.rows(), self.board.cols(), self.answer())
    }

    fn text(&self, page: &mut Page, options: Options) -> fmt::Result {
        text::write(self, page, options)
    }

    fn json(&self, case: u64, out: &mut Formatter, options: Options) -> fmt::Result {
        json::write(self, case, out, options)
    }

    fn svg(&self, out: &mut Formatter, title: &str) -> fmt::Result {
        picture::draw(self, out, title)
    }
}
