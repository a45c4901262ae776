//! A worker's part of validation: the spacing, the bounds and the legality of the cases in one batch.

use casemill_io::{BatchIssues, Bounds, Case, Cases, SpacingChecker};

use super::case_faults::CaseFaults;
use crate::problem::Bounded;

/// Checks the cases of one batch, which it must be given in order.
pub(super) struct BatchValidator<'a> {
    bounds: &'a Bounds,
    spacing: SpacingChecker<'a>,
    faults: CaseFaults,
    /// Whether the size of the previous case is within the bounds.
    previous_size_fits: bool,
    /// The index in the batch of the case that comes next.
    case_index: u64,
}

/// What is wrong in one batch.
pub(super) struct BatchResult {
    pub(super) spacing: BatchIssues,
    pub(super) faults: CaseFaults,
}

impl<'a> BatchValidator<'a> {
    pub(super) fn new<F: Bounded>(cases: &Cases<'a, F>, bounds: &'a Bounds, crlf: bool) -> Self {
        Self {
            bounds,
            spacing: SpacingChecker::new(cases, crlf),
            faults: CaseFaults::default(),
            previous_size_fits: false,
            case_index: 0,
        }
    }

    /// Checks the next case, which is legal.
    #[inline(always)]
    pub(super) fn check<F: Bounded>(&mut self, case: Case<F::Board>) {
        // Files of tiny cases often repeat one size, which then needs to be checked only once.
        let repeats_size = self.spacing.read(&case, || F::size(case.board));
        if !(repeats_size && self.previous_size_fits) {
            let violation = self.bounds.size_violation(F::size(case.board));
            self.previous_size_fits = violation.is_none();
            if let Some(violation) = violation {
                self.faults.add_violation(violation, case.header(), self.case_index);
            }
        }
        if let Some(violation) = F::content_violation(case.board, self.bounds) {
            self.faults.add_violation(violation, case.header(), self.case_index);
        }
        self.case_index += 1;
    }

    /// Checks the cases that come next, up to the end of the batch or an illegal one.
    #[inline(never)]
    pub(super) fn check_legal_cases<F: Bounded>(&mut self, cases: &mut Cases<F>) {
        cases.for_each(
            #[inline(always)]
            |case| self.check::<F>(case),
        );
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
            self.previous_size_fits = false;
            self.case_index += 1;
            self.check_legal_cases(cases);
        }
        BatchResult { spacing: self.spacing.finish(), faults: self.faults }
    }
}
