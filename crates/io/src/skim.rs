//! Finding where cases end by counting, without proving their boards legal.

use std::ops::Range;

use casemill_simd::{BLOCK, LOOKBACK, Simd, dispatch};

use crate::{
    Case, Fault, Format, Problem, ReadOptions, Size,
    cases::private::{Cells, Read, Scanned},
    window::{PREFETCH, block, through, window},
    words::{Halt, MAX_STRETCH, Words},
};

/// On a smaller board the full reader is as quick.
const LEAST_COUNTED: u64 = 64;

/// A reader that passes over a board if it has the numbers and the digits of a legal one, and hands
/// the others to `F`. A missing or extra number is therefore still a fault, but a repeated tile may
/// not be.
#[derive(Debug, Default)]
pub struct Skim<F> {
    full: F,
    /// Whether `full` has scanned the latest board.
    is_in_full: bool,
}

impl<F: Format> Format for Skim<F> {
    const PROBLEM: Problem = F::PROBLEM;
    type Board = ();
}

impl<F: Format> Read<()> for Skim<F> {
    #[inline(always)]
    fn scan<S: Simd>(
        &mut self,
        simd: S,
        size: Size,
        text: &[u8],
        at: usize,
        options: &ReadOptions,
    ) -> Scanned {
        let counted = if size.cells() < LEAST_COUNTED {
            Scanned::Unsure
        } else {
            count(simd, F::PROBLEM, size, text, at)
        };
        self.is_in_full = matches!(counted, Scanned::Unsure);
        if self.is_in_full { self.full.scan(simd, size, text, at, options) } else { counted }
    }

    fn read(&mut self, cells: &mut Cells) -> Result<(), Halt> {
        self.full.read(cells)
    }

    fn board(&self) -> &() {
        &()
    }

    #[inline(always)]
    fn repeat<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        model: Range<usize>,
        next: &mut usize,
        most: u64,
        visit: &mut impl FnMut(Case<()>),
    ) -> u64 {
        let mut visit =
            |Case { text, offset, .. }: Case<_>| visit(Case { board: &(), text, offset });
        if self.is_in_full {
            self.full.repeat(simd, text, model, next, most, &mut visit)
        } else {
            0
        }
    }
}

/// Finds the end of the board whose header ends at `text[at]`.
#[inline(always)]
fn count<S: Simd>(simd: S, problem: Problem, size: Size, text: &[u8], mut at: usize) -> Scanned {
    // No gap in a board this short is over the limit.
    let horizon = at + problem.board_bytes(size) as usize + MAX_STRETCH - 2 * BLOCK;
    let (mut left, mut digits, mut carry) = (size.cells() as u32, 0, 0);
    let mut spare = [0; LOOKBACK + BLOCK];
    while at <= text.len() {
        simd.prefetch(text, at + PREFETCH);
        let classes = simd.classify(block(window(text, at, &mut spare)));
        let ends = (classes.digits << 1 | carry) & !classes.digits;
        let last = (ends.count_ones() >= left).then(|| simd.select(ends, left - 1));
        let inside = last.map_or(u64::MAX, through);
        if !(classes.digits | classes.gaps) & inside != 0 || at > horizon {
            return Scanned::Unsure;
        }
        digits += u64::from((classes.digits & inside).count_ones());
        match last {
            Some(last) if digits == problem.digits(size) => {
                return Scanned::Legal(at + last as usize);
            }
            Some(_) => return Scanned::Unsure,
            None => {
                (left, carry, at) = (left - ends.count_ones(), classes.digits >> 63, at + BLOCK)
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
        let mut words = Words::new(case.text, 0, true);
        let size = words.size().expect("a case has a header");
        let scanned = dispatch!(options.kernel, |simd| self
            .full
            .scan(simd, size, case.text, words.at, options));
        if !matches!(scanned, Scanned::Legal(_))
            && let Err(Halt::Fault(mut fault)) =
                self.full.read(&mut Cells::new(F::PROBLEM, size, 0..words.at, words))
        {
            fault.span = fault.span.start + case.offset..fault.span.end + case.offset;
            fault.related = fault.related.map(|at| at + case.offset);
            return Err(*fault);
        }
        Ok(Case { board: self.full.board(), text: case.text, offset: case.offset })
    }
}
