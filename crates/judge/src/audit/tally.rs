//! An audit's running result, which takes one document after another through the pipeline.

use std::{
    ops::ControlFlow::Continue,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use casemill_io::{Bounds, Cases, Document};
use casemill_par::Mill;

use super::{
    Coverage, OPERATION_BUDGET, Witness,
    catalogue::{Audited, Load, Probe},
    scan::{self, Checks, Scan, Scanned},
};
use crate::Error;

pub(super) struct Tally {
    /// The checks that no case has satisfied yet.
    pub(super) open: Checks,
    /// For each check, the first case that has.
    pub(super) witnesses: Vec<Option<Witness>>,
    pub(super) coverage: Coverage,
}

impl Tally {
    pub(super) fn new<F: Audited>(open: Checks) -> Self {
        let witnesses = F::checks().map(|_| None).collect();
        Self { open, witnesses, coverage: Coverage::new::<F>() }
    }

    pub(super) fn read<F: Audited>(
        &mut self,
        mill: &Mill,
        bounds: &Bounds,
        file: &str,
        document: &mut Document,
    ) -> Result<(), Error> {
        // Only accepted cases close a check, so a worker never skips one that could be the first.
        let open = AtomicU64::new(self.open);
        let (mut previous, mut operations) = (None, vec![0; F::MISTAKES.len()]);
        mill.read(
            document,
            |cases: &mut Cases<F>, (): &mut ()| {
                let mut scan =
                    Scan::<F>::new(cases.text(), open.load(Relaxed), bounds, mill.config().kernel);
                cases.for_each(
                    #[inline(always)]
                    |case| scan.visit(case),
                );
                scan.finish()
            },
            |accepted, Scanned { hits, loads, coverage, first, last }| {
                let seam = previous.as_ref().zip(first.as_ref());
                let across = seam.into_iter().flat_map(|(a, b)| scan::stale::<F>(self.open, a, b));
                let mut all: Vec<_> = across.map(|(check, how)| (check, 0, how)).collect();
                all.extend(hits);
                all.extend(too_slow::<F>(self.open, &loads, &mut operations));
                for (check, case, how) in all {
                    let case = accepted.first_case() + case;
                    self.witnesses[check].get_or_insert(Witness { file: file.into(), case, how });
                    self.open &= !(1 << check);
                }
                open.store(self.open, Relaxed);
                self.coverage.merge(coverage);
                previous = last.or(previous.take());
                Ok(Continue(()))
            },
        )
    }
}

/// Adds `loads` to each slow program's `operations`, and gives the case at which one passes the budget.
fn too_slow<F: Audited>(
    open: Checks,
    loads: &[(Load, u64)],
    operations: &mut [u64],
) -> impl Iterator<Item = (usize, u64, String)> {
    scan::each(open).filter_map(move |check| {
        let Probe::Slow(cost) = F::MISTAKES.get(check)?.probe else { return None };
        let (spent, mut cases) = (&mut operations[check], 0);
        for &(load, count) in loads {
            let (each, left) = (cost(load), OPERATION_BUDGET - *spent);
            if each.saturating_mul(count) > left {
                let total = spent.saturating_add(each.saturating_mul(left / each + 1));
                let bound = if total == u64::MAX { "over" } else { "about" };
                let how = format!(
                    "needs {bound} {:.1e} operations up to here (an estimate)",
                    total as f64
                );
                return Some((check, cases + left / each, how));
            }
            (*spent, cases) = (*spent + each * count, cases + count);
        }
        None
    })
}
