//! Taking the cases of a batch one by one, or small ones a group at a time.
//!
//! Showing a small case by itself takes about as long as reading it did: its text must be found, and its board
//! taken out of its lane. So a [`Visitor`] gets each [`CaseGroup`] whole, and can do its work on all lanes at once.

use std::ops::Range;

use casemill_simd::LANES;

use super::{Group, Numbers};
use crate::{Bounds, Case, Format, text::skip_plain_gaps};

/// What is shown the cases of a batch, in order. A closure is one, and so is `()`, which ignores them.
pub trait Visitor<F: Format> {
    /// Takes the next case.
    fn visit(&mut self, case: Case<F::Board>);

    /// Takes the next cases. It must have the same effect as [`Visitor::visit`] for each.
    #[inline(always)]
    fn visit_group(&mut self, cases: &mut CaseGroup<F>) {
        cases.visit_each(self);
    }
}

impl<F: Format, Closure: FnMut(Case<F::Board>)> Visitor<F> for Closure {
    #[inline(always)]
    fn visit(&mut self, case: Case<F::Board>) {
        self(case);
    }
}

impl<F: Format> Visitor<F> for () {
    #[inline(always)]
    fn visit(&mut self, _: Case<F::Board>) {}

    #[inline(always)]
    fn visit_group(&mut self, _: &mut CaseGroup<F>) {}
}

/// From 1 to 32 consecutive small cases, all legal. Each problem adds a method that gives their boards at once.
#[derive(Debug)]
pub struct CaseGroup<'a, F> {
    /// It has just read `group`, and holds the boards.
    pub(super) format: &'a mut F,
    pub(crate) group: &'a Group,
    pub(crate) numbers: &'a Numbers,
    /// The number of legal cases at the start of `group`.
    pub(super) len: usize,
    /// The batch up to the end of the last of them.
    pub(super) text: &'a [u8],
    /// The offset at which the case before them ends, or the first of them starts.
    pub(super) start: usize,
}

impl<F: Format> CaseGroup<'_, F> {
    /// The number of cases.
    #[inline(always)]
    #[expect(clippy::len_without_is_empty, reason = "a group is never empty")]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The board of the case in `lane`, counted from 0.
    ///
    /// # Panics
    /// If there is no such case.
    #[inline(always)]
    pub fn board(&mut self, lane: usize) -> &F::Board {
        assert!(lane < self.len);
        self.format.board_in_lane(lane)
    }

    /// Shows `visitor` the cases one by one.
    #[inline(always)]
    pub fn visit_each(&mut self, visitor: &mut (impl Visitor<F> + ?Sized)) {
        let Self { group, numbers, text, start: mut before, .. } = *self;
        for lane in 0..self.len.min(LANES) {
            let offset = skip_plain_gaps(text, before);
            // A mapped file may have changed since it was listed. Even so, the cases must lie in the text and in
            // order, since visitors rely on that.
            before = group.end(numbers, lane).max(before).min(text.len());
            let offset = offset.min(before);
            let (board, text) = (self.format.board_in_lane(lane), &text[offset..before]);
            visitor.visit(Case { board, text, offset });
        }
    }

    /// Whether `bounds` admit the size of every board.
    #[inline(always)]
    pub fn are_sizes_within(&self, bounds: &Bounds) -> bool {
        let [rows, cols] = self.group.sides();
        self.holds_in_all_lanes(|lane| bounds.admits_sides(rows[lane].into(), cols[lane].into()))
    }

    /// Their span in the batch, from the first header's first digit to the last board's last.
    #[inline(always)]
    pub(crate) fn span(&self) -> Range<usize> {
        skip_plain_gaps(self.text, self.start)..self.text.len()
    }

    /// The indices of their numbers in the list.
    #[inline(always)]
    pub(crate) fn listed(&self) -> Range<usize> {
        self.group.span(0).start..self.group.span(self.len - 1).end
    }

    #[inline(always)]
    pub(crate) fn format(&self) -> &F {
        self.format
    }

    /// Whether `holds` is true of every case. It is asked of the lanes without a case too, and those are ignored,
    /// which lets the loop become vector code.
    #[inline(always)]
    fn holds_in_all_lanes(&self, holds: impl Fn(usize) -> bool) -> bool {
        let mut all = true;
        for lane in 0..LANES {
            all &= holds(lane) | (lane as u8 >= self.len as u8);
        }
        all
    }
}
