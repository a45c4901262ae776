//! The judge's form: one space between numbers, a line for each header and row, and nothing else.
//!
//! The reader has proven a case legal by the time its form is looked at, so this is no second parser.
//! Vector code vouches for a tidy case; the flaws of any other are found a word at a time.

mod flaw;
mod large;
mod rewrite;
mod seam;
mod tidy;

use std::ops::Range;

use casemill_simd::{BLOCK, Kernel, dispatch};

use self::{
    flaw::{Flaw, Page},
    large::LargeCase,
    seam::{Seam, Sequel},
    tidy::{Mould, Stencil},
};
use crate::{
    Accepted, Case, Cases, Diagnostic, Document, Fault, Format, IllegalCase, Problem, Size,
    words::Words,
};

/// The length of the first line. Of the text between two cases, that much belongs to the earlier.
fn first_line(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

/// One way in which an input departs from the judge's form.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blemish {
    /// The first place where it does.
    pub first: Diagnostic,
    /// The number of such places.
    pub count: u64,
    /// Whether [`Case::write_tidy`] mends it without a guess at what the writer meant.
    pub is_harmless: bool,
}

/// The first place of a flaw in a batch, its case there from 0, and the number of its places.
#[derive(Clone, Debug)]
struct Mark {
    flaw: Flaw,
    span: Range<usize>,
    case: u64,
    count: u64,
}

/// What a [`Proofreader`] found in a batch.
#[derive(Clone, Debug, Default)]
pub struct Proofs {
    /// From the start of the first case to the end of the last.
    covered: Range<usize>,
    marks: Vec<Mark>,
}

impl Proofs {
    fn mark(&mut self, flaw: Flaw, span: Range<usize>, case: u64) {
        match self.marks.iter_mut().find(|mark| mark.flaw == flaw) {
            Some(mark) => mark.count += 1,
            None => self.marks.push(Mark { flaw, span, case, count: 1 }),
        }
    }
}

/// A worker's share of a [`Form`]: the cases of one batch and the gaps between them.
#[derive(Debug)]
pub struct Proofreader<'a> {
    page: Page<'a>,
    problem: Problem,
    kernel: Kernel,
    /// Of the case before.
    latest: Option<Mould>,
    stencil: Option<Stencil>,
    cases: u64,
    proofs: Proofs,
}

impl<'a> Proofreader<'a> {
    /// A proofreader for `cases`. `crlf` lets a line end with CRLF as well as LF.
    pub fn new<F: Format>(cases: &Cases<'a, F>, crlf: bool) -> Self {
        Self {
            page: Page { text: cases.text(), crlf },
            problem: F::PROBLEM,
            kernel: cases.options.kernel,
            latest: None,
            stencil: None,
            cases: 0,
            proofs: Proofs::default(),
        }
    }

    /// Looks at the next case, whose header says `size`. Returns true if that was quick, because the
    /// case has the very header and layout of the one before.
    #[inline(always)]
    pub fn read<Board>(&mut self, case: &Case<Board>, size: impl FnOnce() -> Size) -> bool {
        let span = case.offset..case.offset + case.text.len();
        let with_gap = self.proofs.covered.end..span.end;
        let repeats =
            self.stencil.as_ref().is_some_and(|model| model.fits(self.page.text, with_gap));
        if !repeats {
            self.read_afresh(span.clone(), size());
        }
        (self.proofs.covered.end, self.cases) = (span.end, self.cases + 1);
        repeats
    }

    /// Looks at the next case, which is illegal. No vector code can vouch for it, since that relies on
    /// the digits of a legal board.
    #[doc(hidden)]
    pub fn read_illegal(&mut self, IllegalCase { case, size, .. }: &IllegalCase) {
        let span = case.offset..case.offset + case.text.len();
        self.read_gap_before(span.start);
        self.mark_case(span.clone(), *size);
        (self.proofs.covered.end, self.cases) = (span.end, self.cases + 1);
    }

    /// Returns whether the case at `start` follows the one before with just a line end between them.
    #[inline(always)]
    fn read_gap_before(&mut self, start: usize) -> bool {
        let gap = self.proofs.covered.end..start;
        let follows = match self.page.text[gap.clone()] {
            [b'\n'] => true,
            [b'\r', b'\n'] => self.page.crlf,
            _ => false,
        };
        if self.cases == 0 {
            self.proofs.covered.start = start;
        } else if !follows {
            self.mark_gap(gap);
        }
        follows
    }

    #[inline(never)]
    fn read_afresh(&mut self, span: Range<usize>, size: Size) {
        let (page, problem, gap_start) = (self.page, self.problem, self.proofs.covered.end);
        let follows = self.read_gap_before(span.start);
        let known = self.latest.filter(|latest| latest.size == size);
        let mould = known.unwrap_or_else(|| Mould::new(problem, size));
        (self.latest, self.stencil) = (Some(mould), None);
        if !dispatch!(self.kernel, |simd| tidy::is_tidy(simd, page, span.clone(), mould)) {
            self.mark_case(span, size);
        } else if known.is_some() && follows && mould.has_one_digit_cells && span.len() < BLOCK {
            // Only a run of one size, with one digit to a cell, repays the making of a stencil.
            self.stencil = Stencil::of(page.text, gap_start..span.end);
        }
    }

    #[cold]
    fn mark_gap(&mut self, gap: Range<usize>) {
        let line_end = gap.start + first_line(&self.page.text[gap.clone()]);
        seam::between(self.page, gap, &mut |flaw, span| {
            let case = self.cases - u64::from(span.start <= line_end);
            self.proofs.mark(flaw, span, case);
        });
    }

    #[cold]
    fn mark_case(&mut self, span: Range<usize>, size: Size) {
        self.page.case(span, size, &mut |flaw, span| self.proofs.mark(flaw, span, self.cases));
    }

    /// What it found.
    pub fn finish(self) -> Proofs {
        self.proofs
    }
}

/// The check of a whole document's form, on the thread that accepts its batches.
#[derive(Debug)]
pub struct Form {
    problem: Problem,
    crlf: bool,
    cases: u64,
    seam: Seam,
    large: Option<LargeCase>,
    blemishes: Blemishes,
}

#[derive(Debug, Default)]
struct Blemishes(Vec<(Flaw, Blemish)>);

impl Blemishes {
    /// Only the first place of each flaw is located, because that can mean counting all lines before it.
    fn add(&mut self, flaw: Flaw, count: u64, place: (&Accepted, Range<usize>), case: Option<u64>) {
        let ((rule, message), (accepted, span)) = (flaw.wording(), place);
        self.add_located(flaw, count, || accepted.locate(Fault::new(rule, span, message), case));
    }

    fn add_located(&mut self, flaw: Flaw, count: u64, first: impl FnOnce() -> Diagnostic) {
        if let Some((_, known)) = self.0.iter_mut().find(|(known, _)| *known == flaw) {
            known.count += count;
        } else {
            self.0.push((flaw, Blemish { first: first(), count, is_harmless: flaw.is_harmless() }));
        }
    }
}

impl Form {
    /// Starts on a `document` that was just opened. `crlf` must be that of the proofreaders.
    pub fn new(document: &Document, crlf: bool) -> Self {
        let mut seam = Seam::at(0);
        seam.extend(&document.latest);
        let (problem, blemishes) = (document.problem(), Blemishes::default());
        Self { problem, crlf, cases: 0, seam, large: None, blemishes }
    }

    /// Takes the proofs of the next accepted text.
    pub fn accept(&mut self, accepted: &Accepted, Proofs { covered, marks }: Proofs) {
        self.seam.extend(accepted);
        if accepted.cases() > 0 {
            self.close_seam(Sequel::Case(accepted.offset + covered.start as u64));
            for Mark { flaw, span, case, count } in marks {
                self.blemishes.add(flaw, count, (accepted, span), Some(self.cases + case + 1));
            }
            self.begin_seam(accepted, covered.end);
        }
    }

    /// Moves past the cases of `accepted`, the last of which ends at the offset `end`.
    fn begin_seam(&mut self, accepted: &Accepted, end: usize) {
        self.cases += accepted.cases();
        self.seam = Seam::at(accepted.offset + end as u64);
        self.seam.extend(accepted);
    }

    /// All blemishes. `is_whole` says that the document was read to its end without a fault.
    pub fn finish(mut self, is_whole: bool) -> Vec<Blemish> {
        self.close_seam(if is_whole { Sequel::End } else { Sequel::Fault });
        self.blemishes.0.into_iter().map(|(_, blemish)| blemish).collect()
    }

    fn close_seam(&mut self, sequel: Sequel) {
        self.seam.proofread(self.problem, self.crlf, sequel, &mut |flaw, span| {
            let case = match span.start > first_line(&self.seam.text) {
                true => (sequel != Sequel::End).then_some(self.cases + 1),
                false => (self.cases > 0).then_some(self.cases),
            };
            self.blemishes.add(flaw, 1, self.seam.place(span), case);
        });
    }
}

impl<Board> Case<'_, Board> {
    /// The span of its header in the batch.
    #[inline]
    pub fn header(&self) -> Range<usize> {
        let mut words = Words::new(self.text, 0, true);
        words.size();
        self.offset..self.offset + words.at
    }
}

impl Accepted {
    /// The span of the header of case number `case`, if that is one of its cases. O(text).
    pub fn header_of(&self, case: u64) -> Option<Range<usize>> {
        let before = case.checked_sub(self.first_case()).filter(|&before| before < self.cases())?;
        let mut words = Words::new(self.text(), 0, true);
        for _ in 0..before {
            (0..words.size()?.cells()).for_each(|_| drop(words.next()));
        }
        words.skip_gap();
        let start = words.at;
        words.size().map(|_| start..words.at)
    }
}
