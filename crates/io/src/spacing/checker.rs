//! A worker's share of the check of spacing: the cases of one batch, and the gaps between them.

use std::ops::Range;

use casemill_simd::{Kernel, dispatch};

use super::{
    boundary,
    rules::{SpacedText, SpacingRule},
    small::{self, Spaces},
    vector,
};
use crate::{Case, CaseGroup, Cases, Format, IllegalCase, Problem, Size, text::first_line_length};

/// The places in a batch that break one rule.
#[derive(Clone, Debug)]
pub(super) struct BatchIssue {
    pub(super) rule: SpacingRule,
    /// The first of the places.
    pub(super) span: Range<usize>,
    /// The case of that place, counted from 0 in the batch.
    pub(super) case: u64,
    pub(super) count: u64,
}

/// What a [`SpacingChecker`] found in a batch.
#[derive(Clone, Debug, Default)]
pub struct BatchIssues {
    /// The text that was checked: from the start of the first case to the end of the last.
    pub(super) checked: Range<usize>,
    pub(super) issues: Vec<BatchIssue>,
}

impl BatchIssues {
    fn add(&mut self, rule: SpacingRule, span: Range<usize>, case: u64) {
        match self.issues.iter_mut().find(|issue| issue.rule == rule) {
            Some(issue) => issue.count += 1,
            None => self.issues.push(BatchIssue { rule, span, case, count: 1 }),
        }
    }
}

/// Checks the spacing of one batch. It must be shown every case of the batch in order, alone or in its group.
#[derive(Debug)]
pub struct SpacingChecker<'a> {
    text: SpacedText<'a>,
    problem: Problem,
    kernel: Kernel,
    cases: u64,
    found: BatchIssues,
    /// Scratch memory for a group of small cases.
    spaces: Spaces,
}

impl<'a> SpacingChecker<'a> {
    /// A checker for `cases`. `crlf` lets a line end with CRLF as well as LF.
    pub fn new<F: Format>(cases: &Cases<'a, F>, crlf: bool) -> Self {
        Self::of_text(cases.text(), F::PROBLEM, cases.kernel(), crlf)
    }

    /// A checker for the cases in `text`, which need not be a batch.
    pub(crate) fn of_text(text: &'a [u8], problem: Problem, kernel: Kernel, crlf: bool) -> Self {
        Self {
            text: SpacedText { bytes: text, allows_crlf: crlf },
            problem,
            kernel,
            cases: 0,
            found: BatchIssues::default(),
            spaces: Spaces::default(),
        }
    }

    /// Checks the next case, whose header says `size`.
    #[inline(always)]
    pub fn check<Board>(&mut self, case: &Case<Board>, size: Size) {
        self.check_legal(case.span(), size);
    }

    /// Takes the next `cases` at once if they are all tidy with one kind of line end, and returns whether it did. If
    /// not, each must be [checked](SpacingChecker::check).
    #[doc(hidden)]
    #[inline(always)]
    pub fn pass_if_tidy<F: Format>(&mut self, cases: &CaseGroup<F>) -> bool {
        let (text, span, spaces) = (self.text, cases.span(), &mut self.spaces);
        if !dispatch!(self.kernel, |simd| small::are_tidy(simd, text, span.clone(), cases, spaces))
        {
            return false;
        }
        self.check_gap_before(span.start);
        self.found.checked.end = span.end;
        self.cases += cases.len() as u64;
        true
    }

    /// Checks the next case, which is illegal. That is done word by word, since the vector code relies on
    /// a legal board's number of digits.
    pub fn read_illegal(&mut self, illegal: &IllegalCase) {
        let span = illegal.case.span();
        self.check_gap_before(span.start);
        self.check_words(span.clone(), illegal.size);
        self.found.checked.end = span.end;
        self.cases += 1;
    }

    /// Whether all cases so far were tidy.
    #[doc(hidden)]
    #[inline(always)]
    pub fn has_found_nothing(&self) -> bool {
        self.found.issues.is_empty()
    }

    /// What it found.
    pub fn finish(self) -> BatchIssues {
        self.found
    }

    /// It takes no [`Case`], so that the caller's loop can keep that in registers.
    #[inline(never)]
    fn check_legal(&mut self, span: Range<usize>, size: Size) {
        self.check_gap_before(span.start);
        let Self { text, problem, .. } = *self;
        if !dispatch!(self.kernel, |simd| vector::is_tidy(simd, text, span.clone(), problem, size))
        {
            self.check_words(span.clone(), size);
        }
        self.found.checked.end = span.end;
        self.cases += 1;
    }

    /// Checks the gap before the case at the offset `start`. The gap before a batch's first case is left
    /// to the report.
    #[inline(always)]
    fn check_gap_before(&mut self, start: usize) {
        let gap = self.found.checked.end..start;
        let is_tidy = match self.text.bytes[gap.clone()] {
            [b'\n'] => true,
            [b'\r', b'\n'] => self.text.allows_crlf,
            _ => false,
        };
        if self.cases == 0 {
            self.found.checked.start = start;
        } else if !is_tidy {
            self.check_untidy_gap(gap);
        }
    }

    #[cold]
    fn check_untidy_gap(&mut self, gap: Range<usize>) {
        // Up to its first line end, a gap belongs to the case before it.
        let line_end = gap.start + first_line_length(&self.text.bytes[gap.clone()]);
        boundary::check_between_cases(self.text, gap, &mut |rule, span| {
            let case = if span.start <= line_end { self.cases - 1 } else { self.cases };
            self.found.add(rule, span, case);
        });
    }

    #[cold]
    fn check_words(&mut self, span: Range<usize>, size: Size) {
        self.text.check_case(span, size, &mut |rule, span| self.found.add(rule, span, self.cases));
    }
}
