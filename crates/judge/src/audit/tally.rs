//! An audit's running result, which takes one document after another through the pipeline.

use std::{
    ops::ControlFlow::Continue,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use casemill_io::{Accepted, Bounds, Cases, Document, ReadOptions};
use casemill_knight::SearchLimit;
use casemill_par::{Config, Mill};
use casemill_simd::Kernel;

use super::{
    Coverage, OPERATION_BUDGET, Witness,
    catalogue::{Audited, Load, Probe, Reader, Unsolved},
    scan::{self, Checks, KeptCount, Scan, Scanned, Undecided},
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
        // After an error, the searches of later batches must end too, or the error would wait for them.
        let has_failed = AtomicBool::new(false);
        let Config { kernel, case_time_limit, .. } = *mill.config();
        let limit = SearchLimit { time: case_time_limit, stop: &|| has_failed.load(Relaxed) };
        let scan = |cases: &mut Cases<F>, open| {
            let mut scan = Scan::<F>::new(cases.text(), open, bounds, kernel, limit);
            cases.for_each(
                #[inline(always)]
                |case| scan.visit(case),
            );
            scan.finish()
        };
        let (mut previous, mut operations) = (None, vec![0; F::MISTAKES.len()]);
        // These are the checks whose kept count is odd after the batches so far.
        let mut odd_counts: Checks = 0;
        let mut readers: Vec<_> = scan::each(self.open)
            .filter_map(|check| match scan::probe::<F>(check) {
                Probe::Misreads(start) => Some((check, start(bounds))),
                _ => None,
            })
            .collect();
        let mut accept = |accepted: &Accepted, mut scanned: Scanned<F>| {
            if let Some((before, board)) = previous.as_ref().zip(scanned.first.as_ref()) {
                for (check, outcome) in scan::stale::<F>(self.open, before, board, limit) {
                    let undecided = |unsolved| Undecided { check, case: 0, unsolved };
                    self.close(check, file, accepted.first_case(), outcome.map_err(undecided)?);
                }
            }
            // A search that gave up is no error if an earlier batch has satisfied its check meanwhile.
            // But the worker ran no check after it, so the batch is scanned again.
            if scanned.undecided.is_some_and(|undecided| self.open >> undecided.check & 1 == 0) {
                scanned = read_again(accepted, kernel, |cases| scan(cases, self.open));
            }
            let Scanned { mut hits, undecided, counts, loads, coverage, last, .. } = scanned;
            undecided.map_or(Ok(()), Err)?;
            hits.extend(too_slow::<F>(self.open, &loads, &mut operations));
            for KeptCount { check, adds_odd, failures: [if_even, if_odd] } in counts {
                let failure = if odd_counts >> check & 1 == 1 { if_odd } else { if_even };
                hits.extend(failure.map(|(case, how)| (check, case, how)));
                odd_counts ^= Checks::from(adds_odd) << check;
            }
            for (check, case, how) in hits {
                self.close(check, file, accepted.first_case() + case, how);
            }
            for (check, reader) in &mut readers {
                if self.open >> *check & 1 == 1
                    && reader.needs(&loads)
                    && let Some((case, how)) = run_reader::<F>(reader.as_mut(), accepted, kernel)
                {
                    self.close(*check, file, case, how);
                }
            }
            open.store(self.open, Relaxed);
            self.coverage.merge(coverage);
            previous = last.or(previous.take());
            Ok(Continue(()))
        };
        mill.read(
            document,
            |cases: &mut Cases<F>, (): &mut ()| scan(cases, open.load(Relaxed)),
            |accepted, scanned| {
                accept(accepted, scanned).map_err(|undecided| {
                    has_failed.store(true, Relaxed);
                    time_limit_error::<F>(file, accepted, undecided)
                })
            },
        )?;
        for (check, mut reader) in readers {
            if self.open >> check & 1 == 1
                && let Some((case, how)) = reader.finish()
            {
                self.close(check, file, case, how);
            }
        }
        Ok(())
    }

    /// Notes that `case` of `file` satisfies `check`, unless an earlier case has.
    fn close(&mut self, check: usize, file: &str, case: u64, how: String) {
        self.witnesses[check].get_or_insert(Witness { file: file.into(), case, how });
        self.open &= !(1 << check);
    }
}

fn read_again<F: Audited, T>(
    accepted: &Accepted,
    kernel: Kernel,
    read: impl FnOnce(&mut Cases<F>) -> T,
) -> T {
    let (mut format, mut options) = (F::default(), ReadOptions::default());
    options.kernel = kernel;
    read(&mut Cases::new(&mut format, accepted.batch(), accepted.cases(), &options))
}

/// Gives `reader` the cases of a batch until it fails.
fn run_reader<F: Audited>(
    reader: &mut dyn Reader<F::Board>,
    accepted: &Accepted,
    kernel: Kernel,
) -> Option<(u64, String)> {
    let (mut number, mut failure) = (accepted.first_case(), None);
    read_again::<F, _>(accepted, kernel, |cases| {
        cases.for_each(|case| {
            if failure.is_none() {
                failure = reader.read(number, &case);
            }
            number += 1;
        });
    });
    failure
}

fn time_limit_error<F: Audited>(file: &str, accepted: &Accepted, undecided: Undecided) -> Error {
    let (mistake, unproven) = match undecided.unsolved {
        Unsolved::Case(unproven) => (None, unproven),
        Unsolved::Other(unproven) => (Some(F::MISTAKES[undecided.check].name), unproven),
    };
    let cause = casemill_par::Error::time_limit(accepted.first_case() + undecided.case, unproven);
    Error::TimeLimit { file: file.into(), mistake, cause }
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
