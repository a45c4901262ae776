//! Reading a knight's board.

use casemill_knight::{Board, MAX_ENEMIES, Square};
use casemill_simd::{BLOCK, LOOKBACK, Simd};

use crate::{
    Fault, Format, Problem, ReadOptions, Size,
    cases::{
        is_plain_gap,
        private::{Cells, Read, Scanned},
    },
    window::{PREFETCH, block, through, window},
    words::{Halt, MAX_STRETCH, Word},
};

/// The reader of the knight problem.
#[derive(Debug, Default)]
pub struct Knight {
    board: Board,
    enemies: Vec<Square>,
}

impl Format for Knight {
    const PROBLEM: Problem = Problem::Knight;
    type Board = Board;
}

#[inline(always)]
fn square(size: Size, place: u32) -> Square {
    Square::new(place / size.cols(), place % size.cols())
}

impl Read<Board> for Knight {
    /// Nearly every byte is a gap or a lone `0`, and blocks of those are only counted.
    #[inline(always)]
    fn scan<S: Simd>(
        &mut self,
        simd: S,
        size: Size,
        text: &[u8],
        mut at: usize,
        _: &ReadOptions,
    ) -> Scanned {
        self.enemies.clear();
        let (cells, mut knight, mut spare) = (size.cells() as u32, None, [0; LOOKBACK + BLOCK]);
        let (mut read, mut touching, mut carry) = (0, 0, 0);
        // A cell takes two bytes at least, so no gap in a board this short is over the limit.
        let horizon = text.len().min(at + MAX_STRETCH + cells as usize * 2 - 2 * BLOCK);
        let end = loop {
            if at >= horizon {
                return if horizon == text.len() { Scanned::RanOut } else { Scanned::Unsure };
            }
            simd.prefetch(text, at + PREFETCH);
            let block = block(window(text, at, &mut spare));
            let mut filled = !simd.classify(block).gaps;
            let last = (filled.count_ones() >= cells - read)
                .then(|| simd.select(filled, cells - read - 1));
            if let Some(last) = last {
                filled &= through(last);
            }
            touching |= filled & (filled << 1 | carry);
            let mut pieces = filled & !simd.find(block, b'0');
            while pieces != 0 {
                let before = (filled & (pieces - 1) & !pieces).count_ones();
                let square = square(size, read + before);
                match block[pieces.trailing_zeros() as usize % BLOCK] {
                    b'1' if self.enemies.len() < MAX_ENEMIES => self.enemies.push(square),
                    b'3' if knight.is_none() => knight = Some(square),
                    _ => return Scanned::Unsure,
                }
                pieces &= pieces - 1;
            }
            if let Some(last) = last {
                break at + last as usize + 1;
            }
            (read, carry, at) = (read + filled.count_ones(), filled >> 63, at + BLOCK);
        };
        let ends_word = text.get(end).is_none_or(|&byte| is_plain_gap(byte));
        let mut assign =
            |knight| self.board.assign(size.rows(), size.cols(), knight, &self.enemies);
        if touching == 0 && ends_word && knight.is_some_and(|knight| assign(knight).is_ok()) {
            Scanned::Legal(end)
        } else {
            Scanned::Unsure
        }
    }

    fn read(&mut self, cells: &mut Cells) -> Result<(), Halt> {
        self.enemies.clear();
        let (size, mut knight, mut place) = (cells.size, None, 0);
        while let Some(word) = cells.next()? {
            match (cells.words.number(&word)?, knight) {
                (0, _) => {}
                (1, _) if self.enemies.len() < MAX_ENEMIES => {
                    self.enemies.push(square(size, place))
                }
                (1, _) => {
                    let message =
                        format!("this enemy is past the limit of {MAX_ENEMIES} on a board");
                    return Err(Fault::new("too-many-enemies", word.span, message).into());
                }
                (3, None) => knight = Some((square(size, place), word.span.start)),
                (3, Some((_, first))) => {
                    let fault = Fault::new("two-knights", word.span, "a second knight (3)");
                    return Err(fault.pointing_to("the first is at", first).into());
                }
                _ => return Err(bad_cell(cells, word).into()),
            }
            place += 1;
        }
        let none = || Fault::new("no-knight", cells.header.clone(), "the board has no knight (3)");
        let (knight, _) = knight.ok_or_else(none)?;
        self.board.assign(size.rows(), size.cols(), knight, &self.enemies).expect("it was checked");
        Ok(())
    }

    #[inline(always)]
    fn board(&self) -> &Board {
        &self.board
    }
}

fn bad_cell(cells: &Cells, word: Word) -> Fault {
    let (digits, shown) = (&cells.words.text[word.span.clone()], cells.words.show(&word));
    let run_together = digits.len() > 1 && digits.iter().all(|digit| b"013".contains(digit));
    let hint = if run_together { "; cells need a space between them" } else { "" };
    let message = format!("{shown} is not 0 (empty), 1 (an enemy) or 3 (the knight){hint}");
    Fault::new("bad-cell", word.span, message)
}
