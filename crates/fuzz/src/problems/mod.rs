//! All that the fuzzer knows of each problem, as one [`ProblemSpec`] for each.
//!
//! The rules are written out again here on purpose. A reference that took them from the libraries would
//! share their mistakes.

pub(crate) mod knight;
pub(crate) mod puzzle;

use std::ops::RangeInclusive;

use casemill_io::{Answer, Problem};
use rand::seq::IndexedRandom;

use crate::Random;

pub(crate) struct ProblemSpec {
    pub(crate) problem: Problem,
    pub(crate) framing: Framing,
    /// The numbers of rows and of columns that the statement allows.
    pub(crate) sides: RangeInclusive<usize>,
    /// The cells of a legal board, which stays legal when they are shuffled.
    pub(crate) legal_cells: fn(cells: u64, enemies: u64) -> Vec<u64>,
    /// Adding this, or a multiple of it, to any cell of a legal board makes the board illegal.
    pub(crate) illegal_increment: u64,
    /// A board's answer, or `None` if the board is illegal.
    pub(crate) answer: fn(rows: usize, cols: usize, cells: &[u64]) -> Option<Answer>,
    /// Whether a board is legal and keeps the statement's bounds, other than `sides`.
    pub(crate) is_valid_board: fn(rows: usize, cols: usize, cells: Vec<usize>) -> bool,
    /// The number of words that a program prints for a case. The last of them is the answer.
    pub(crate) words_per_answer: usize,
    /// Whether a word in lower case has the form of an answer, right or wrong.
    pub(crate) is_answer_word: fn(&str) -> bool,
}

/// How a file tells where its cases end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Framing {
    /// The first line is the number of cases.
    LeadingCount,
    /// The last line is `0 0`.
    ClosingZeros,
}

pub(crate) fn any(random: &mut Random) -> &'static ProblemSpec {
    [&puzzle::SPEC, &knight::SPEC].choose(random).unwrap()
}
