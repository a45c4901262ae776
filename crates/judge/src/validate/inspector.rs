//! A worker's look at the cases of one batch: their form, their bounds and their faults.

use casemill_io::{Bounds, Case, Cases, Proofreader, Proofs};

use super::breaches::Breaches;
use crate::rules::Bounded;

pub(super) struct Inspector<'a> {
    bounds: &'a Bounds,
    proofreader: Proofreader<'a>,
    breaches: Breaches,
    /// Whether the size of the case before is within the bounds.
    admits_latest: bool,
    cases: u64,
}

impl<'a> Inspector<'a> {
    pub(super) fn new<F: Bounded>(cases: &Cases<'a, F>, bounds: &'a Bounds, crlf: bool) -> Self {
        let proofreader = Proofreader::new(cases, crlf);
        Self { bounds, proofreader, breaches: Breaches::default(), admits_latest: false, cases: 0 }
    }

    #[inline(always)]
    pub(super) fn inspect<F: Bounded>(&mut self, case: Case<F::Board>) {
        if !(self.proofreader.read(&case, || F::size(case.board)) && self.admits_latest) {
            let breach = self.bounds.size_breach(F::size(case.board));
            self.admits_latest = breach.is_none();
            if let Some(breach) = breach {
                self.breaches.add(breach, case.header(), self.cases);
            }
        }
        if let Some(breach) = F::breach(case.board, self.bounds) {
            self.breaches.add(breach, case.header(), self.cases);
        }
        self.cases += 1;
    }

    /// Inspects the legal cases that come next.
    #[inline(never)]
    pub(super) fn inspect_all<F: Bounded>(&mut self, cases: &mut Cases<F>) {
        cases.for_each(
            #[inline(always)]
            |case| self.inspect::<F>(case),
        );
    }

    /// Goes on past the illegal boards at which `cases` stops, for as long as that is possible.
    pub(super) fn finish<F: Bounded>(mut self, cases: &mut Cases<F>) -> (Proofs, Breaches) {
        while let Some(illegal) = cases.pass_illegal() {
            self.proofreader.read_illegal(&illegal);
            if let Some(breach) = self.bounds.size_breach(illegal.size) {
                self.breaches.add(breach, illegal.case.header(), self.cases);
            }
            self.breaches.add_illegal(illegal.fault, self.cases);
            (self.admits_latest, self.cases) = (false, self.cases + 1);
            self.inspect_all(cases);
        }
        (self.proofreader.finish(), self.breaches)
    }
}
