//! The knight's cases and answers.
//!
//! A board is a grid of `0` (empty), `1` (an enemy) and one `3` (the knight). The reader keeps only the
//! places of the pieces, so its memory does not grow with the board. This file has the plain reader, which
//! defines a legal board, and `scan.rs` and `small.rs` have the vector code.

mod answers;
mod bounds;
mod scan;
mod small;
mod write;

use casemill_knight::{Board, MAX_ENEMIES, SmallBoard};
use casemill_simd::{BLOCK, LANES, Simd};

pub use self::write::write_knight;
use crate::{
    Fault, Format, Problem, ReadOptions, Size,
    read::{
        Cells, Group, Numbers, ReadBoard, Scanned,
        incremental::{Incremental, StretchCounts},
    },
    text::words::{Halt, Word},
};

/// The reader of the knight problem.
#[derive(Debug)]
pub struct Knight {
    board: Board,
    /// The boards of the last group, as far as they are legal.
    small_boards: [SmallBoard; LANES],
    enemy_places: EnemyPlaces,
    /// While a board is read word by word, the number of enemies so far.
    enemy_count: usize,
    /// While a board is read word by word, the knight's place once it is found.
    knight: Option<u32>,
}

/// The enemies' places in reading order. The scan checks their limit only after a whole block, so there is
/// room for a block's worth more.
type EnemyPlaces = [u32; MAX_ENEMIES + BLOCK + 1];

impl Default for Knight {
    fn default() -> Self {
        Self {
            board: Board::default(),
            small_boards: Default::default(),
            enemy_places: [0; _],
            enemy_count: 0,
            knight: None,
        }
    }
}

impl Format for Knight {
    const PROBLEM: Problem = Problem::Knight;
    type Board = Board;
}

impl ReadBoard<Board> for Knight {
    /// Past this, the scan is quicker, since it only counts the blocks that have no piece.
    const SMALL_CELLS: u64 = SmallBoard::MAX_CELLS as u64;

    /// Knight's boards are proven legal one by one, whatever their size.
    const GROUPED_CELLS: usize = 0;

    #[inline(always)]
    fn scan<S: Simd>(
        &mut self,
        simd: S,
        size: Size,
        text: &[u8],
        at: usize,
        _: &ReadOptions,
    ) -> Scanned {
        simd.vectorize(
            #[inline(always)]
            || self.scan_blocks(simd, size, text, at),
        )
    }

    #[inline(always)]
    fn read_group<S: Simd>(&mut self, simd: S, group: &Group, numbers: &Numbers) -> usize {
        match group.most_cells() {
            ..=64 => self.read_small_boards::<S, 1>(simd, group, numbers),
            _ => self.read_small_boards::<S, 2>(simd, group, numbers),
        }
    }

    #[inline(always)]
    fn board_in_lane(&mut self, lane: usize) -> &Board {
        self.board.assign_small(self.small_boards[lane]);
        &self.board
    }

    fn read_plainly(&mut self, cells: &mut Cells) -> Result<(), Halt> {
        self.begin(cells);
        while let Some(word) = cells.next()? {
            self.take_word(cells, &word)?;
        }
        self.finish(cells)
    }

    #[inline(always)]
    fn board(&self) -> &Board {
        &self.board
    }
}

impl Incremental for Knight {
    fn begin(&mut self, _: &Cells) {
        (self.enemy_count, self.knight) = (0, None);
    }

    /// Only a stretch of empty squares is taken whole. A board has at most 1,001 pieces, so few stretches
    /// are left to be read word by word.
    #[inline(always)]
    fn take_stretch<S: Simd>(&mut self, _: S, _: &Cells, _: &[u8], counts: &StretchCounts) -> bool {
        counts.zeros == counts.digits
    }

    #[inline]
    fn take_word(&mut self, cells: &Cells, word: &Word) -> Result<(), Fault> {
        let place = cells.read as u32 - 1;
        match (cells.words.number(word)?, self.knight) {
            (0, _) => {}
            (1, _) if self.enemy_count < MAX_ENEMIES => {
                self.enemy_places[self.enemy_count] = place;
                self.enemy_count += 1;
            }
            (1, _) => {
                let message = format!("this enemy is past the limit of {MAX_ENEMIES} on a board");
                return Err(Fault::new("too-many-enemies", word.span.clone(), message));
            }
            (3, None) => self.knight = Some(place),
            (3, Some(_)) => {
                let fault = Fault::new("two-knights", word.span.clone(), "a second knight (3)");
                return Err(cells.pointing_to_first(3, "the first is at", fault));
            }
            _ => return Err(bad_cell(cells, word)),
        }
        Ok(())
    }

    fn finish(&mut self, cells: &Cells) -> Result<(), Halt> {
        let none = || Fault::new("no-knight", cells.header.clone(), "the board has no knight (3)");
        let knight = self.knight.ok_or_else(none)?;
        let enemies = &self.enemy_places[..self.enemy_count];
        let assigned = self.board.assign(cells.size.rows(), cells.size.cols(), knight, enemies);
        assigned.expect("each piece has a cell of its own");
        Ok(())
    }
}

fn bad_cell(cells: &Cells, word: &Word) -> Fault {
    let digits = &cells.words.text[word.span.clone()];
    let shown = cells.words.show(word);
    let run_together = digits.len() > 1 && digits.iter().all(|digit| b"013".contains(digit));
    let hint = if run_together { "; cells need a space between them" } else { "" };
    let message = format!("{shown} is not 0 (empty), 1 (an enemy) or 3 (the knight){hint}");
    Fault::new("bad-cell", word.span.clone(), message)
}

/// Whether a legal file could start with `numbers`, the first of which is the number of cases.
pub(crate) fn could_start(numbers: &[u64]) -> bool {
    Size::with_cells(&numbers[1..]).is_some_and(|(size, cells)| {
        let knights = cells.iter().filter(|&&cell| cell == 3).count();
        let knight_may_follow = knights == 0 && (cells.len() as u64) < size.cells();
        cells.iter().all(|cell| [0, 1, 3].contains(cell)) && (knights == 1 || knight_may_follow)
    })
}
