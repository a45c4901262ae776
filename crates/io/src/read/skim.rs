//! Finding where cases end by counting, without proving their boards legal.
//!
//! To reach case 1,000,000, the cases before it need only be passed over. Counting the ends of numbers is
//! several times quicker than decoding them. But a board that lacks a number must not go unnoticed, since it
//! would shift every later case. So the digits and the lines are counted too, and a board is read in full
//! unless it has as many of each as a legal one, and ends with a line. One that lacks a number fails that test,
//! because it reaches into the line of the next header.

use casemill_simd::{BLOCK, LOOKBACK, Simd, dispatch};

use super::{
    Cells, Group, Numbers, ReadBoard, Scanned,
    incremental::{Incremental, StretchCounts},
};
use crate::{
    Batch, Case, Fault, Format, Problem, ReadOptions, Size,
    source::note_change,
    text::{
        window::{PREFETCH, bits_through, block, window},
        words::{Halt, MAX_STRETCH, Word, Words},
    },
};

/// On a board of fewer cells than this, the full reader is as quick as counting.
const LEAST_COUNTED: u64 = 64;

/// A reader that passes over a board if it has the numbers, the digits and the lines of a legal one. It hands
/// any other board to `F`.
#[derive(Debug, Default)]
pub struct Skim<F> {
    full: F,
    is_streamed: bool,
}

impl<F: Format> Format for Skim<F> {
    const PROBLEM: Problem = F::PROBLEM;
    type Board = ();
}

impl<F: Format> ReadBoard<()> for Skim<F> {
    /// Somewhat more than [`LEAST_COUNTED`], since ending a run of small boards has a cost too.
    const SMALL_CELLS: u64 = 2 * LEAST_COUNTED;

    const GROUPED_CELLS: usize = F::GROUPED_CELLS;

    fn begin_batch(&mut self, is_streamed: bool) {
        self.is_streamed = is_streamed;
    }

    #[inline(always)]
    fn scan<S: Simd>(
        &mut self,
        simd: S,
        size: Size,
        text: &[u8],
        at: usize,
        options: &ReadOptions,
    ) -> Scanned {
        // With two columns, a header can stand in for a missing row. And a large board of a stream is read in
        // full when it comes in segments, so the same must be done when it comes whole.
        let is_counted = size.cells() >= LEAST_COUNTED
            && size.cols() != 2
            && !(self.is_streamed && options.is_large(size));
        let counted =
            if is_counted { count(simd, F::PROBLEM, size, text, at) } else { Scanned::Unsure };
        match counted {
            Scanned::Unsure => self.full.scan(simd, size, text, at, options),
            counted => counted,
        }
    }

    fn read_plainly(&mut self, cells: &mut Cells) -> Result<(), Halt> {
        self.full.read_plainly(cells)
    }

    fn board(&self) -> &() {
        &()
    }

    #[inline(always)]
    fn read_group<S: Simd>(&mut self, simd: S, group: &Group, numbers: &Numbers) -> usize {
        const { assert!(Self::SMALL_CELLS <= F::SMALL_CELLS) };
        self.full.read_group(simd, group, numbers)
    }

    fn board_in_lane(&mut self, _: usize) -> &() {
        &()
    }
}

impl<F: Format> Incremental for Skim<F> {
    fn begin(&mut self, cells: &Cells) {
        self.full.begin(cells);
    }

    #[inline(always)]
    fn take_stretch<S: Simd>(
        &mut self,
        simd: S,
        cells: &Cells,
        stretch: &[u8],
        counts: &StretchCounts,
    ) -> bool {
        self.full.take_stretch(simd, cells, stretch, counts)
    }

    fn take_word(&mut self, cells: &Cells, word: &Word) -> Result<(), Fault> {
        self.full.take_word(cells, word)
    }

    fn finish(&mut self, cells: &Cells) -> Result<(), Halt> {
        self.full.finish(cells)
    }
}

/// Finds the end of the board whose header ends at `text[at]`.
#[inline(always)]
fn count<S: Simd>(simd: S, problem: Problem, size: Size, text: &[u8], mut at: usize) -> Scanned {
    // Gaps are not measured, but a board that ends before this offset has no room for one past the limit.
    let scan_end = at + problem.board_bytes(size) as usize + MAX_STRETCH - 2 * BLOCK;
    let mut left = size.cells() as u32;
    let (mut digits, mut line_feeds) = (0, 0);
    // 1 if the block before ended with a digit.
    let mut carry = 0;
    let mut spare = [0; LOOKBACK + BLOCK];
    while at <= text.len() {
        simd.prefetch(text, at + PREFETCH);
        let block = block(window(text, at, &mut spare));
        let classes = simd.classify(block);
        let ends = (classes.digits << 1 | carry) & !classes.digits;
        let last = (ends.count_ones() >= left).then(|| simd.select(ends, left - 1));
        let inside = last.map_or(u64::MAX, bits_through);
        if !(classes.digits | classes.gaps) & inside != 0 || at > scan_end {
            return Scanned::Unsure;
        }
        digits += u64::from((classes.digits & inside).count_ones());
        // The gap after the last number is left out, since it may be a line feed or only lead up to one.
        let before_last = last.map_or(u64::MAX, |last| bits_through(last) >> 1);
        line_feeds += (simd.find(block, b'\n') & before_last).count_ones();
        match last {
            Some(last) if digits == problem.digits(size) && line_feeds == size.rows() => {
                let end = at + last as usize;
                return match text[end..] {
                    [b'\n' | b'\r', ..] | [b' ', b'\n' | b'\r', ..] => Scanned::Legal(end),
                    [] | [b' '] => Scanned::RanOut,
                    _ => Scanned::Unsure,
                };
            }
            Some(_) => return Scanned::Unsure,
            None => {
                left -= ends.count_ones();
                carry = classes.digits >> 63;
                at += BLOCK;
            }
        }
    }
    Scanned::RanOut
}

impl<F: Format> Skim<F> {
    /// Proves a skimmed `case` legal. A fault's place counts in the case's batch.
    pub fn prove<'a>(
        &'a mut self,
        case: &Case<'a, ()>,
        options: &ReadOptions,
    ) -> Result<Case<'a, F::Board>, Fault> {
        self.read_in_full(case, options, false)
    }

    /// [`Skim::prove`], with a fault named as any other reading of `batch` would name it.
    #[doc(hidden)]
    pub fn prove_in<'a>(
        &'a mut self,
        batch: &Batch,
        case: &Case<'a, ()>,
        options: &ReadOptions,
    ) -> Result<Case<'a, F::Board>, Fault> {
        self.read_in_full(case, options, batch.is_streamed())
    }

    fn read_in_full<'a>(
        &'a mut self,
        case: &Case<'a, ()>,
        options: &ReadOptions,
        is_streamed: bool,
    ) -> Result<Case<'a, F::Board>, Fault> {
        let mut words = Words::new(case.text, 0, true);
        let Some(size) = words.size() else {
            let fault = Fault::new("cut-short", case.offset..case.offset, "the header is gone");
            return Err(note_change(case.text, fault));
        };
        let scanned = dispatch!(options.kernel, |simd| {
            self.full.scan(simd, size, case.text, words.at, options)
        });
        let mut cells = Cells::new(F::PROBLEM, size, 0..words.at, words);
        cells.can_point_back = !(is_streamed && options.is_large(size));
        if !matches!(scanned, Scanned::Legal(_))
            && let Err(Halt::Fault(mut fault)) = cells.read_with(&mut self.full, options)
        {
            fault.span = fault.span.start + case.offset..fault.span.end + case.offset;
            fault.related = fault.related.map(|at| at + case.offset);
            return Err(*fault);
        }
        Ok(Case { board: self.full.board(), text: case.text, offset: case.offset })
    }
}
