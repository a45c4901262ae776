//! The puzzle's catalogue.
//!
//! [`mistakes`] and [`kinds`] are its two lists. Most mistakes get one term of the [`rule`] wrong. Those
//! that keep numbers in too few bits are worked out in [`overflow`], and the one that misreads its input
//! in [`one_digit`].

mod kinds;
mod mistakes;
mod one_digit;
mod overflow;
mod rule;

use std::cell::OnceCell;

use casemill_io::{Answer, Puzzle};
use casemill_knight::{SearchLimit, Unproven};
use casemill_puzzle::{Board, Summary};

use super::{
    case_view::CaseView,
    catalogue::{Audited, Check, Workload},
    coverage::HistogramSpec,
};

/// The facts about a case that its summary lacks.
#[derive(Default)]
pub(super) struct Cache {
    board: OnceCell<Board>,
    inversions: OnceCell<u64>,
}

impl Audited for Puzzle {
    type Cache = Cache;

    const MISTAKES: &'static [Check<Self>] = mistakes::MISTAKES;
    const KINDS: &'static [Check<Self>] = kinds::KINDS;
    const HISTOGRAMS: &'static [HistogramSpec<Self>] = kinds::HISTOGRAMS;

    fn answer(board: &Summary, _: SearchLimit) -> Result<Answer, Unproven> {
        Ok(Answer::Solvable(board.is_solvable()))
    }

    #[inline(always)]
    fn enemies(_: &Summary) -> usize {
        0
    }

    #[inline(always)]
    fn digest(board: &Summary) -> u64 {
        u64::from(board.blank()) << 1 | u64::from(board.has_odd_inversions())
    }

    /// The solution reads the tiles with `scanf`, and counts inversions in a Fenwick tree.
    fn right_nanoseconds(workload: Workload) -> u64 {
        100 * (workload.cells + 2)
    }
}

impl CaseView<'_, Puzzle> {
    /// The board with all its tiles, read again from the text.
    fn full_board(&self) -> &Board {
        // `case` is called even if the board is cached, since it notes that this check needs the text.
        let case = self.case();
        self.cache.board.get_or_init(|| case.to_board(self.kernel, Vec::new()))
    }

    /// The exact number of inversions.
    fn inversions(&self) -> u64 {
        let board = self.full_board();
        *self.cache.inversions.get_or_init(|| board.inversions())
    }

    /// The number in the last cell, which is 0 for the blank. Only the end of the text is read.
    fn last_tile(&self) -> i64 {
        if u64::from(self.board.blank()) + 1 == self.size().cells() {
            return 0;
        }
        // A tile fits in 32 bits, so any further digits are leading zeros.
        const MAX_DIGITS: u32 = 10;
        let digits = self.case().text.iter().rev().take_while(|byte| byte.is_ascii_digit());
        digits
            .zip(0..MAX_DIGITS)
            .map(|(digit, power)| i64::from(digit - b'0') * 10_i64.pow(power))
            .sum()
    }
}
