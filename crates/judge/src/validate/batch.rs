//! A worker's part of validation: the spacing, the bounds and the legality of the cases in one batch.

use casemill_io::{BatchIssues, Bounds, Case, CaseGroup, Cases, SpacingChecker, Visitor};

use super::{
    case_faults::CaseFaults,
    repeats::{BoardHashes, Spacing},
};
use crate::problem::Bounded;

/// Checks the cases of one batch, which it must be given in order.
pub(super) struct BatchValidator<'a> {
    bounds: &'a Bounds,
    spacing: SpacingChecker<'a>,
    faults: CaseFaults,
    boards: BoardHashes,
    /// That of the cases so far, if `spacing` has found nothing in them.
    allowed_spacing: Spacing,
    /// The index in the batch of the case that comes next.
    case_index: u64,
}

/// What is wrong in one batch, and its first boards.
pub(super) struct BatchResult {
    pub(super) spacing: BatchIssues,
    pub(super) faults: CaseFaults,
    pub(super) boards: BoardHashes,
}

impl<'a> BatchValidator<'a> {
    /// It hashes up to `hashed_boards` boards.
    pub(super) fn new<'text: 'a, F: Bounded>(
        cases: &Cases<'text, F>,
        bounds: &'a Bounds,
        crlf: bool,
        hashed_boards: usize,
    ) -> Self {
        Self {
            bounds,
            spacing: SpacingChecker::new(cases, crlf),
            faults: CaseFaults::default(),
            boards: BoardHashes::with_room(hashed_boards),
            allowed_spacing: if crlf { Spacing::TidyButForCrlf } else { Spacing::Tidy },
            case_index: 0,
        }
    }

    /// Checks the cases that come next, up to the end of the batch or an illegal one.
    #[inline(never)]
    pub(super) fn check_legal_cases<F: Bounded>(&mut self, cases: &mut Cases<F>) {
        cases.show(self);
    }

    /// Checks the rest of the batch, if `cases` has stopped at an illegal board. It can go on past each
    /// such board whose lines show where it ends, so that one run reports them all.
    pub(super) fn finish<F: Bounded>(mut self, cases: &mut Cases<F>) -> BatchResult {
        while let Some(illegal) = cases.pass_illegal() {
            self.spacing.read_illegal(&illegal);
            if let Some(violation) = self.bounds.size_violation(illegal.size) {
                self.faults.add_violation(violation, illegal.case.header(), self.case_index);
            }
            self.faults.add_illegal(illegal.fault, self.case_index);
            self.case_index += 1;
            self.check_legal_cases(cases);
        }
        BatchResult { spacing: self.spacing.finish(), faults: self.faults, boards: self.boards }
    }

    /// Checks the bounds of the next case and hashes it, once its spacing is checked.
    #[inline(always)]
    fn check_board<F: Bounded>(&mut self, case: Case<F::Board>) {
        let size = F::size(case.board);
        if let Some(violation) = self.bounds.size_violation(size) {
            self.faults.add_violation(violation, case.header(), self.case_index);
        }
        if let Some(violation) = F::content_violation(case.board, self.bounds) {
            self.faults.add_violation(violation, case.header(), self.case_index);
        }
        if self.boards.room() > 0 {
            let is_allowed = self.spacing.has_found_nothing();
            let spacing = if is_allowed { self.allowed_spacing } else { Spacing::Any };
            self.boards.add(case.without_board(), size, self.case_index, spacing);
        }
        self.case_index += 1;
    }
}

impl<F: Bounded> Visitor<F> for BatchValidator<'_> {
    #[inline(always)]
    fn visit(&mut self, case: Case<F::Board>) {
        self.spacing.check(&case, F::size(case.board));
        self.check_board::<F>(case);
    }

    /// A group that is valid needs only to be counted, once no more boards are hashed.
    #[inline(always)]
    fn visit_group(&mut self, cases: &mut CaseGroup<F>) {
        if !self.spacing.pass_if_tidy(cases) {
            cases.visit_each(self);
        } else if self.boards.room() == 0
            && cases.are_sizes_within(self.bounds)
            && F::are_contents_within(cases, self.bounds)
        {
            self.case_index += cases.len() as u64;
        } else {
            cases.visit_each(&mut |case: Case<F::Board>| self.check_board::<F>(case));
        }
    }
}
