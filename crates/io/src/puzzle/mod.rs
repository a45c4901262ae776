//! Reading a puzzle's board.

mod large;
mod scanner;
mod template;

use std::ops::Range;

use bumpalo::Bump;
use casemill_puzzle::{Board, Summary, Tally};
use casemill_simd::{Kernel, Simd, dispatch};

pub use self::large::{LargeBoard, Run};
use self::{scanner::Scanner, template::Template};
use crate::{
    Case, Fault, Format, Problem, ReadOptions, Size,
    cases::private::{Cells, Read, Scanned},
    incremental::{Incremental, Outline},
    source::note_change,
    words::{Halt, Word, Words},
};

/// The reader of the sliding puzzle. It keeps a board's [`Summary`] and not its tiles.
#[derive(Debug, Default)]
pub struct Puzzle {
    summary: Option<Summary>,
    scanner: Scanner,
    tally: Tally,
    /// Of a whole board that is read the plain way, or of one stretch of a large board.
    tiles: Vec<u32>,
    arena: Bump,
}

impl Format for Puzzle {
    const PROBLEM: Problem = Problem::Puzzle;
    type Board = Summary;
}

impl Read<Summary> for Puzzle {
    #[inline(always)]
    fn scan<S: Simd>(
        &mut self,
        simd: S,
        size: Size,
        text: &[u8],
        mut at: usize,
        options: &ReadOptions,
    ) -> Scanned {
        // The tally takes a bit a cell: never more memory than there is text.
        if size.cells() / 8 > (text.len() - at) as u64 {
            return Scanned::Unsure;
        }
        let mut digits = 0;
        if let Some(board) = LargeBoard::new(options.kernel, size, text, at) {
            let run =
                options.share_large_board.map_or_else(|| board.part(0, 1), |share| share(&board));
            let Some(run) = run else { return Scanned::Unsure };
            (self.tally, digits, at) = run.into_parts();
        } else if self.tally.start(size.rows(), size.cols()).is_err() {
            return Scanned::Unsure;
        }
        let Some(wanted @ 1..) = (size.cells() as usize).checked_sub(self.tally.fed()) else {
            return Scanned::Unsure;
        };
        let tally = &mut self.tally;
        let scanned = self.scanner.scan(
            simd,
            size,
            text,
            at,
            wanted,
            &mut digits,
            #[inline(always)]
            |tiles| tally.feed(simd, tiles),
        );
        let Scanned::Legal(_) = scanned else { return scanned };
        self.summary = self.tally.finish();
        if self.summary.is_some() && digits == Self::PROBLEM.digits(size) {
            scanned
        } else {
            Scanned::Unsure
        }
    }

    fn read(&mut self, cells: &mut Cells) -> Result<(), Halt> {
        let (size, board) = (cells.size, cells.words.clone());
        self.tiles.clear();
        let halt = loop {
            match cells.next().map(|word| word.map(|word| tile(cells, &word))) {
                Ok(Some(Ok(tile))) => self.tiles.push(tile),
                Ok(Some(Err(fault))) => break fault.into(),
                Err(Halt::Incomplete) => return Err(Halt::Incomplete),
                Err(halt) => break halt,
                Ok(None) => {
                    self.arena.reset();
                    self.summary =
                        Summary::of(size.rows(), size.cols(), &self.tiles, &self.arena).ok();
                    return match self.summary {
                        Some(_) => Ok(()),
                        None => Err(first_repeat(&self.tiles, size, board)
                            .expect("no other fault is left")
                            .into()),
                    };
                }
            }
        };
        Err(first_repeat(&self.tiles, size, board).map_or(halt, Halt::from))
    }

    #[inline(always)]
    fn board(&self) -> &Summary {
        self.summary.as_ref().expect("a board was read")
    }

    #[inline(always)]
    fn repeat<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        model: Range<usize>,
        next: &mut usize,
        most: u64,
        visit: &mut impl FnMut(Case<Summary>),
    ) -> u64 {
        let Some(summary) = self.summary.filter(|_| S::SHUFFLES) else { return 0 };
        match Template::learn(summary, text, model, *next) {
            Some(template) => template.read(simd, text, next, most, visit),
            None => 0,
        }
    }
}

impl Incremental for Puzzle {
    fn begin(&mut self, cells: &Cells) {
        self.tally.start(cells.size.rows(), cells.size.cols()).expect("the size is legal");
    }

    #[inline(always)]
    fn take_stretch<S: Simd>(
        &mut self,
        simd: S,
        cells: &Cells,
        stretch: &[u8],
        outline: &Outline,
    ) -> bool {
        self.tiles.clear();
        let keep = |tiles: &[u32]| {
            self.tiles.extend_from_slice(tiles);
            true
        };
        let scanned = self.scanner.scan(simd, cells.size, stretch, 0, usize::MAX, &mut 0, keep);
        // The scanner keeps only a number's last digits, so every digit must be accounted for.
        matches!(scanned, Scanned::RanOut)
            && self.tiles.len() as u64 == outline.words
            && u64::from(digits_of(&self.tiles)) == outline.digits
            && self.tally.feed_if_new(simd, &self.tiles)
    }

    fn take_word(&mut self, cells: &Cells, word: &Word) -> Result<(), Fault> {
        let tile = tile(cells, word)?;
        if dispatch!(Kernel::SCALAR, |simd| self.tally.feed_if_new(simd, &[tile])) {
            return Ok(());
        }
        let fault =
            Fault::new("repeated-tile", word.span.clone(), format!("tile {tile} stands twice"));
        Err(cells.pointing_to_first(tile.into(), &format!("the first {tile} is at"), fault))
    }

    fn finish(&mut self, _: &Cells) -> Result<(), Halt> {
        self.summary = Some(self.tally.finish().expect("every cell had a new tile"));
        Ok(())
    }
}

/// The digits of `tiles` without leading zeros, counted by comparisons, which become vector code.
#[inline(always)]
fn digits_of(tiles: &[u32]) -> u32 {
    let mut digits = tiles.len() as u32;
    for &tile in tiles {
        for exponent in 1..9 {
            digits += u32::from(tile >= 10_u32.pow(exponent));
        }
    }
    digits
}

fn tile(cells: &Cells, word: &Word) -> Result<u32, Fault> {
    let negative = matches!(&cells.words.text[word.span.clone()], [b'-', b'1'..=b'9', rest @ ..] if rest.iter().all(u8::is_ascii_digit));
    if !negative
        && let tile = cells.words.number(word)?
        && tile < cells.size.cells()
    {
        return Ok(tile as u32);
    }
    let (shown, count) = (cells.words.show(word), cells.size.cells());
    let hint = if negative || word.value == Some(count) { "; the blank is written 0" } else { "" };
    let message = format!("tile {shown} is outside 0..{}{hint}", count - 1);
    Err(Fault::new("tile-range", word.span.clone(), message))
}

/// The first of `tiles` that stands for the second time. Sorting needs no memory for the cells that
/// a header only promises.
fn first_repeat(tiles: &[u32], size: Size, board: Words) -> Option<Fault> {
    let mut sorted: Vec<(u32, u32)> = tiles.iter().copied().zip(0..).collect();
    sorted.sort_unstable();
    let repeats = sorted.array_windows().filter(|[a, b]| a.0 == b.0);
    let &[(tile, first), (_, second)] = repeats.min_by_key(|[_, second]| second.1)?;
    let mut message = format!("tile {tile} stands twice");
    if tiles.len() as u64 == size.cells() {
        sorted.dedup_by_key(|entry| entry.0);
        let missing = sorted.iter().zip(0..).take_while(|(entry, value)| entry.0 == *value).count();
        message += &format!(" and {missing} is missing");
    }
    let span = |place: u32| {
        let word = board.clone().iter().nth(place as usize);
        word.map_or_else(|| note_change(board.text, board.at..board.at), |word| word.span)
    };
    let fault = Fault::new("repeated-tile", span(second), message);
    Some(fault.pointing_to(&format!("the first {tile} is at"), span(first).start))
}

impl Case<'_, Summary> {
    /// Reads the text again for the whole board, into the memory of `tiles`.
    pub fn to_board(&self, kernel: Kernel, mut tiles: Vec<u32>) -> Board {
        let mut words = Words::new(self.text, 0, true);
        let (rows, cols) = (self.board.rows(), self.board.cols());
        let size = Size::new(rows.into(), cols.into()).expect("a legal board has a legal size");
        words.size();
        let (cells, mut digits) = (size.cells() as usize, 0);
        tiles.clear();
        tiles.reserve(cells);
        let mut keep = |scanned: &[u32]| {
            tiles.extend_from_slice(scanned);
            true
        };
        let scanned = dispatch!(kernel, |simd| {
            Scanner::default().scan(simd, size, self.text, words.at, cells, &mut digits, &mut keep)
        });
        if !matches!(scanned, Scanned::Legal(_)) || digits != Puzzle::PROBLEM.digits(size) {
            tiles.clear();
            tiles.extend(words.iter().filter_map(|word| word.value).map(|tile| tile as u32));
        }
        Board::new(rows, cols, tiles).unwrap_or_else(|_| {
            let stand_in = Board::new(rows, cols, (0..cells as u32).collect());
            note_change(self.text, stand_in.expect("each tile is there once"))
        })
    }
}
