//! Reading a knight's board.

use std::hint::select_unpredictable;

use casemill_knight::{Board, MAX_ENEMIES};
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
#[derive(Debug)]
pub struct Knight {
    board: Board,
    /// The enemies' places, with room for one more block's after the limit.
    enemies: [u32; MAX_ENEMIES + BLOCK + 1],
}

impl Default for Knight {
    fn default() -> Self {
        Self { board: Board::default(), enemies: [0; _] }
    }
}

impl Format for Knight {
    const PROBLEM: Problem = Problem::Knight;
    type Board = Board;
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
        let (cells, mut spare) = (size.cells() as u32, [0; LOOKBACK + BLOCK]);
        let (mut read, mut touching, mut carry) = (0, 0, 0);
        let (mut enemies, mut others, mut other) = (0, 0, (0, 0));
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
            if pieces != 0 {
                while pieces != 0 {
                    // Whether a piece is an enemy cannot be predicted, so both sorts do the same.
                    let place = read + (filled & (pieces - 1) & !pieces).count_ones();
                    let byte = block[pieces.trailing_zeros() as usize % BLOCK];
                    self.enemies[enemies] = place;
                    other = select_unpredictable(byte == b'1', other, (place, byte));
                    enemies += usize::from(byte == b'1');
                    others += usize::from(byte != b'1');
                    pieces &= pieces - 1;
                }
                if enemies > MAX_ENEMIES || others > 1 {
                    return Scanned::Unsure;
                }
            }
            if let Some(last) = last {
                break at + last as usize + 1;
            }
            (read, carry, at) = (read + filled.count_ones(), filled >> 63, at + BLOCK);
        };
        let ends_word = text.get(end).is_none_or(|&byte| is_plain_gap(byte));
        let ((knight, byte), enemies) = (other, &self.enemies[..enemies]);
        if touching == 0
            && ends_word
            && byte == b'3'
            && self.board.assign(size.rows(), size.cols(), knight, enemies).is_ok()
        {
            Scanned::Legal(end)
        } else {
            Scanned::Unsure
        }
    }

    fn read(&mut self, cells: &mut Cells) -> Result<(), Halt> {
        let (size, mut knight, mut enemies, mut place) = (cells.size, None, 0, 0);
        while let Some(word) = cells.next()? {
            match (cells.words.number(&word)?, knight) {
                (0, _) => {}
                (1, _) if enemies < MAX_ENEMIES => {
                    (self.enemies[enemies], enemies) = (place, enemies + 1)
                }
                (1, _) => {
                    let message =
                        format!("this enemy is past the limit of {MAX_ENEMIES} on a board");
                    return Err(Fault::new("too-many-enemies", word.span, message).into());
                }
                (3, None) => knight = Some((place, word.span.start)),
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
        self.board
            .assign(size.rows(), size.cols(), knight, &self.enemies[..enemies])
            .expect("it was checked");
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
