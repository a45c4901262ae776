//! The puzzle's catalogue, and the counting that its mistaken programs do.

mod kinds;
mod mistakes;
mod one_digit;

use std::cell::OnceCell;

use casemill_io::{Answer, Puzzle};
use casemill_knight::{SearchLimit, Unproven};
use casemill_puzzle::{Board, Summary};

use super::catalogue::{Audited, Behaviour, Check, Facet, View};

#[derive(Default)]
pub(super) struct Memo {
    board: OnceCell<Board>,
    inversions: OnceCell<u64>,
}

impl Audited for Puzzle {
    type Memo = Memo;

    const MISTAKES: &'static [Check<Self>] = mistakes::MISTAKES;
    const KINDS: &'static [Check<Self>] = kinds::KINDS;
    const FACETS: &'static [Facet<Self>] = kinds::FACETS;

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
}

/// The terms of the rule, for a mistake to misuse.
#[derive(Clone, Copy)]
struct Terms {
    rows: i64,
    cols: i64,
    /// The blank's place, row and column, from 0.
    place: i64,
    row: i64,
    col: i64,
    /// The rows below the blank.
    below: i64,
    /// The inversions, modulo 2.
    inversions: i64,
}

impl Terms {
    fn of(board: &Summary) -> Self {
        let (row, col) = (board.blank() / board.cols(), board.blank() % board.cols());
        Self {
            rows: board.rows().into(),
            cols: board.cols().into(),
            place: board.blank().into(),
            row: row.into(),
            col: col.into(),
            below: (board.rows() - 1 - row).into(),
            inversions: board.has_odd_inversions().into(),
        }
    }

    /// The right rule's sum, which is even exactly for YES.
    fn sum(self) -> i64 {
        self.inversions + self.if_even_width(self.below)
    }

    fn if_even_width(self, term: i64) -> i64 {
        if self.cols % 2 == 0 { term } else { 0 }
    }
}

fn is_line(board: &Summary) -> bool {
    board.rows() == 1 || board.cols() == 1
}

/// A program that says YES if its `sum` is even. It knows that one row or column is another matter.
fn by_sum(board: &Summary, sum: impl FnOnce(Terms) -> i64) -> Behaviour {
    if is_line(board) {
        return Behaviour::Passes;
    }
    Behaviour::Prints(Answer::Solvable(sum(Terms::of(board)) % 2 == 0))
}

impl View<'_, Puzzle> {
    fn whole(&self) -> &Board {
        let case = self.case();
        self.memo.board.get_or_init(|| case.to_board(self.kernel, Vec::new()))
    }

    fn last_tile(&self) -> i64 {
        if u64::from(self.board.blank()) + 1 == self.size().cells() {
            return 0;
        }
        let digits = self.case().text.iter().rev().take_while(|byte| byte.is_ascii_digit());
        digits.zip(0..10).map(|(digit, place)| i64::from(digit - b'0') * 10_i64.pow(place)).sum()
    }

    /// Whether the number of inversions plus `added` is odd and, held in a signed integer of `bits`,
    /// negative: whether C's `% 2` makes −1 of it.
    fn has_negative_remainder(&self, bits: u32, added: u64) -> bool {
        let (sign, tiles) = (1 << (bits - 1), self.size().cells() - 1);
        let is_odd = self.board.has_odd_inversions() != (added % 2 == 1);
        if !is_odd || tiles * (tiles - 1) / 2 + added < sign {
            return false;
        }
        // The inversions are at most the tiles' total displacement, which is far cheaper to count.
        let order = self.whole().tiles().iter().filter(|&&tile| tile != 0);
        let displacement: u64 =
            order.zip(1..).map(|(tile, goal)| u64::from(tile.abs_diff(goal))).sum();
        displacement + added >= sign
            && (self.memo.inversions.get_or_init(|| self.whole().inversions()) + added) & sign != 0
    }

    /// The right rule on tiles that are cut to signed integers of `bits`, at most 16.
    fn with_narrow_tiles(&self, bits: u32) -> Behaviour {
        let (sign, mask) = (1 << (bits - 1), (1 << bits) - 1);
        if self.size().cells() <= u64::from(sign) {
            return Behaviour::Passes;
        }
        if is_line(self.board) {
            let tiles =
                self.whole().tiles().iter().map(|tile| tile & mask).filter(|&tile| tile != 0);
            // Flipping the sign bit gives unsigned numbers the order of signed ones.
            return Behaviour::Prints(Answer::Solvable(tiles.is_sorted_by_key(|tile| tile ^ sign)));
        }
        // Three levels of 64-way bit sets hold the parity of the count of each value, and each range.
        let mut levels = [6, 12, 18].map(|shift| vec![0_u64; (mask as usize >> shift) + 1]);
        let (mut larger, mut blank) = (0, 0);
        for (&tile, place) in self.whole().tiles().iter().zip(0..) {
            if tile & mask == 0 {
                blank = place;
                continue;
            }
            for (level, shift) in levels.iter_mut().zip([0, 6, 12]) {
                let rank = ((tile & mask) ^ sign) as usize >> shift;
                let word = &mut level[rank / 64];
                larger ^= *word & (!1 << (rank % 64));
                *word ^= 1 << (rank % 64);
            }
        }
        let inversions = larger.count_ones().into();
        by_sum(self.board, |t| Terms { inversions, below: t.rows - 1 - blank / t.cols, ..t }.sum())
    }
}
