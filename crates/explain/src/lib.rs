//! Shows why a case has its answer: as text for a person, as JSON for a program, or as a picture.
//!
//! A bare YES, or a number of moves, does not help someone whose program says otherwise. An
//! [`Explanation`] adds what can be checked by hand. For a puzzle that is the count of inversions
//! and the rule, with moves that solve it or a swap that would make it solvable. For a knight it is
//! the route, or an enemy out of reach.
//!
//! The caller finds the answer, and this crate only presents it: it does no I/O and starts no
//! threads. A solution can be far longer than its board, so each form is a [`Display`] that makes
//! the moves while it is written.
//!
//! In the source, `puzzle/` and `knight/` each have a file for each form. What both share is in
//! `page.rs` for text, `json.rs` for JSON and `canvas.rs` for pictures.
//!
//! ```
//! use casemill_explain::{Explanation, Options};
//! use casemill_puzzle::Board;
//!
//! let board = Board::new(2, 2, vec![0, 1, 3, 2])?;
//! let inversions = board.inversions();
//! let json = Explanation::puzzle(1, board, inversions).json(Options::default()).to_string();
//! assert!(json.contains(r#""moves":"LU""#));
//! # Ok::<(), casemill_puzzle::Error>(())
//! ```
#![forbid(unsafe_code)]

mod canvas;
mod json;
mod knight;
mod page;
mod puzzle;

use std::fmt::{self, Display, Formatter};

use casemill_knight::Tour;

use crate::{knight::Knight, page::Page, puzzle::Puzzle};

/// The most moves that text lists without [`Options::all_moves`].
const MAX_TEXT_MOVES: usize = 10_000;

/// What goes into text and JSON.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Marks text with a terminal's colours. They add nothing that the text does not say.
    pub colour: bool,
    /// Lists the moves however many they are. Otherwise text leaves out more than 10,000, and a
    /// puzzle's JSON more than 10,000,000.
    pub all_moves: bool,
}

impl Options {
    /// The most moves to list, or `None` for no limit.
    fn most_moves(self, by_default: usize) -> Option<usize> {
        (!self.all_moves).then_some(by_default)
    }
}

/// How a problem shows its proof.
trait Proof: fmt::Debug + Send + Sync {
    /// The board and its answer, in a line.
    fn headline(&self) -> String;
    fn text(&self, page: &mut Page, options: Options) -> fmt::Result;
    /// The whole object, for case number `case`.
    fn json(&self, case: u64, out: &mut Formatter, options: Options) -> fmt::Result;
    fn svg(&self, out: &mut Formatter, title: &str) -> fmt::Result;
}

/// The proof of one case's answer.
#[derive(Debug)]
pub struct Explanation {
    case: u64,
    proof: Box<dyn Proof>,
}

impl Explanation {
    /// For the puzzle that is number `case` of its file, and has so many `inversions`.
    pub fn puzzle(case: u64, board: casemill_puzzle::Board, inversions: u64) -> Self {
        Self { case, proof: Box::new(Puzzle { board, inversions }) }
    }

    /// For the knight's board that is number `case` of its file.
    ///
    /// # Panics
    /// If `tour` is not a shortest one of `board`, or is `None` though the board has one.
    pub fn knight(case: u64, board: casemill_knight::Board, tour: Option<Tour>) -> Self {
        Self { case, proof: Box::new(Knight::new(board, tour)) }
    }

    /// Lines for a person, with a large board clipped or scaled down.
    pub fn text(&self, options: Options) -> impl Display {
        fmt::from_fn(move |out| {
            let mut page = Page::new(out, options.colour);
            page.title(&self.title())?;
            self.proof.text(&mut page, options)
        })
    }

    /// One object on one line.
    pub fn json(&self, options: Options) -> impl Display {
        fmt::from_fn(move |out| self.proof.json(self.case, out, options))
    }

    /// An SVG picture, whose size is bounded whatever the board's.
    pub fn svg(&self) -> impl Display {
        fmt::from_fn(|out| self.proof.svg(out, &self.title()))
    }

    fn title(&self) -> String {
        format!("Case {}: {}", self.case, self.proof.headline())
    }
}

/// A count with its noun in the right number: `1 row`, `2 rows`.
fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
