//! An audit's running result, and the part of the work that needs the batches in order.
//!
//! Workers [`scan`](super::scan) the batches of a file in any order, each knowing nothing of the others.
//! Their results come back here in the order of the file, so the first hit for a check is the earliest
//! case that satisfies it, however many threads there are.
//!
//! Some mistaken programs carry something from one batch to the next: the previous board, a count, the
//! time used so far, or their position in the text. A [`FileAudit`] holds all that. It starts afresh for
//! each file, as a judge starts a program afresh.

use std::{
    ops::ControlFlow::Continue,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use casemill_io::{Accepted, Bounds, Cases, Document, ReadOptions};
use casemill_knight::SearchLimit;
use casemill_par::{Config, Mill};
use casemill_simd::Kernel;

use super::{
    Coverage, Witness,
    catalogue::{Audited, Criterion, MisreadingProgram, Unsolved, Workload, WorkloadRun},
    check_set::CheckSet,
    scan::{BatchResult, BatchScanner, Hit, KeptCount, Undecided, stale_failure},
};
use crate::Error;

/// What the files that were read so far have shown.
pub(super) struct AuditState {
    /// The checks that no case has satisfied yet.
    pub(super) pending: CheckSet,
    /// For each check, the first case that has satisfied it.
    pub(super) witnesses: Vec<Option<Witness>>,
    pub(super) coverage: Coverage,
    /// The judge's time limit, if it is known.
    time_limit: Option<Duration>,
}

impl AuditState {
    /// The start of an audit that runs only the `pending` checks.
    pub(super) fn new<F: Audited>(pending: CheckSet, time_limit: Option<Duration>) -> Self {
        let witnesses = vec![None; F::checks().count()];
        Self { pending, witnesses, coverage: Coverage::new::<F>(), time_limit }
    }

    /// Audits one more file.
    pub(super) fn read<F: Audited>(
        &mut self,
        mill: &Mill,
        bounds: &Bounds,
        file: &str,
        document: &mut Document,
    ) -> Result<(), Error> {
        // This copy lets the workers skip the checks that are satisfied. Only an accepted batch changes it,
        // and that lies before any batch still being scanned, so no worker skips the earliest hit.
        let shared_pending = AtomicU64::new(self.pending.0);
        // After an error, the searches of later batches must end too, or the error would wait for them.
        let has_failed = AtomicBool::new(false);
        let Config { kernel, case_time_limit, .. } = *mill.config();
        let limit = SearchLimit { time: case_time_limit, stop: &|| has_failed.load(Relaxed) };
        let settings = ScanSettings { bounds, kernel, limit };

        let mut audit = FileAudit::<F>::new(self, file, settings);
        mill.read(
            document,
            |cases: &mut Cases<F>, (): &mut ()| {
                settings.scan(cases, CheckSet(shared_pending.load(Relaxed)))
            },
            |accepted, result| {
                if let Err(undecided) = audit.accept(accepted, result) {
                    has_failed.store(true, Relaxed);
                    return Err(time_limit_error::<F>(file, accepted, undecided));
                }
                shared_pending.store(audit.state.pending.0, Relaxed);
                Ok(Continue(()))
            },
        )?;
        audit.finish();
        Ok(())
    }

    /// Notes that `case` of `file` satisfies `check`, unless an earlier case has.
    fn satisfy(&mut self, check: usize, file: &str, case: u64, how: String) {
        self.witnesses[check].get_or_insert(Witness { file: file.into(), case, how });
        self.pending.remove(check);
    }
}

/// What is the same for the scans of all batches.
#[derive(Clone, Copy)]
struct ScanSettings<'a> {
    bounds: &'a Bounds,
    kernel: Kernel,
    limit: SearchLimit<'a>,
}

impl ScanSettings<'_> {
    fn scan<F: Audited>(&self, cases: &mut Cases<F>, pending: CheckSet) -> BatchResult<F> {
        let mut scanner =
            BatchScanner::new(cases.text(), pending, self.bounds, self.kernel, self.limit);
        cases.for_each(
            #[inline(always)]
            |case| scanner.visit(case),
        );
        scanner.finish()
    }
}

/// The audit of one file, on the thread that accepts its batches.
struct FileAudit<'a, F: Audited> {
    state: &'a mut AuditState,
    file: &'a str,
    settings: ScanSettings<'a>,
    /// The last board of the batches so far.
    previous_board: Option<F::Board>,
    /// For each slow method, by the number of its check, the operations that it has used so far.
    operations: Vec<u64>,
    /// The checks whose kept count is odd after the batches so far.
    odd_counts: CheckSet,
    misreaders: Vec<Misreader<F::Board>>,
}

/// The running program of a [`Criterion::Misreads`] check.
struct Misreader<Board> {
    check: usize,
    program: Box<dyn MisreadingProgram<Board>>,
}

impl<'a, F: Audited> FileAudit<'a, F> {
    fn new(state: &'a mut AuditState, file: &'a str, settings: ScanSettings<'a>) -> Self {
        let mut misreaders = Vec::new();
        for check in state.pending.iter() {
            if let Criterion::Misreads(start) = F::check(check).criterion {
                misreaders.push(Misreader { check, program: start(settings.bounds) });
            }
        }
        Self {
            state,
            file,
            settings,
            previous_board: None,
            operations: vec![0; F::MISTAKES.len()],
            odd_counts: CheckSet::EMPTY,
            misreaders,
        }
    }

    /// Takes the `result` of the next batch.
    fn accept(&mut self, accepted: &Accepted, mut result: BatchResult<F>) -> Result<(), Undecided> {
        if let Some(first_board) = &result.first_board {
            self.check_across_batches(first_board, accepted.first_case())?;
        }
        // A search that gave up is no error if an earlier batch has satisfied its check meanwhile.
        // But the worker ran no check after it, so the batch is scanned again.
        let pending = self.state.pending;
        if result.undecided.is_some_and(|undecided| !pending.contains(undecided.check)) {
            result = read_again(accepted, self.settings.kernel, |cases| {
                self.settings.scan(cases, pending)
            });
        }
        if let Some(undecided) = result.undecided {
            return Err(undecided);
        }

        let mut hits = result.hits;
        hits.extend(self.run_slow_methods(&result.workloads));
        hits.extend(result.kept_counts.into_iter().filter_map(|count| self.add_kept_count(count)));
        for Hit { check, case, how } in hits {
            self.state.satisfy(check, self.file, accepted.first_case() + case, how);
        }
        self.run_misreaders(accepted, &result.workloads);
        self.state.coverage.merge(result.coverage);
        if result.last_board.is_some() {
            self.previous_board = result.last_board;
        }
        Ok(())
    }

    /// Runs the checks of stale state on the first `board` of a batch, which is case number `case`. The
    /// worker could not, because the board before it is in another batch.
    fn check_across_batches(&mut self, board: &F::Board, case: u64) -> Result<(), Undecided> {
        let Some(previous) = &self.previous_board else { return Ok(()) };
        for check in self.state.pending.iter() {
            match stale_failure::<F>(check, previous, board, self.settings.limit) {
                Ok(None) => {}
                Ok(Some(how)) => self.state.satisfy(check, self.file, case, how),
                Err(unsolved) => return Err(Undecided { check, case: 0, unsolved }),
            }
        }
        Ok(())
    }

    /// Charges each slow method for a batch, and returns the cases at which one exceeds the budget.
    fn run_slow_methods(&mut self, workloads: &[WorkloadRun]) -> Vec<Hit> {
        let mut hits = Vec::new();
        for check in self.state.pending.iter() {
            if let Criterion::Slow(method) = F::check(check).criterion
                && let budget = method.budget(self.state.time_limit)
                && let Some((case, total)) =
                    charge(&mut self.operations[check], budget, method.operations, workloads)
            {
                let bound = if total == u64::MAX { "over" } else { "about" };
                let how = format!(
                    "needs {bound} {:.1e} operations up to here (an estimate)",
                    total as f64
                );
                hits.push(Hit { check, case, how });
            }
        }
        hits
    }

    /// Picks the failure, if any, for the parity that the count really had at the start of the batch.
    fn add_kept_count(&mut self, count: KeptCount) -> Option<Hit> {
        let was_odd = self.odd_counts.contains(count.check);
        if count.adds_odd {
            self.odd_counts.toggle(count.check);
        }
        if was_odd { count.if_odd } else { count.if_even }
    }

    fn run_misreaders(&mut self, accepted: &Accepted, workloads: &[WorkloadRun]) {
        for Misreader { check, program } in &mut self.misreaders {
            if self.state.pending.contains(*check)
                && program.needs(workloads)
                && let Some((case, how)) =
                    feed_batch::<F>(program.as_mut(), accepted, self.settings.kernel)
            {
                self.state.satisfy(*check, self.file, case, how);
            }
        }
    }

    /// Gives the programs that misread the end of the file.
    fn finish(self) {
        for Misreader { check, mut program } in self.misreaders {
            if self.state.pending.contains(check)
                && let Some((case, how)) = program.finish()
            {
                self.state.satisfy(check, self.file, case, how);
            }
        }
    }
}

/// Adds the `cost` of a batch's cases to the operations `spent`. If that exceeds the `budget`, returns
/// the case at which it does, from 0 in the batch, and the operations up to and including that case.
fn charge(
    spent: &mut u64,
    budget: u64,
    cost: fn(Workload) -> u64,
    workloads: &[WorkloadRun],
) -> Option<(u64, u64)> {
    let mut cases_before = 0;
    for run in workloads {
        let per_case = cost(run.workload);
        let remaining = budget - *spent;
        if per_case.saturating_mul(run.cases) > remaining {
            let affordable_cases = remaining / per_case;
            let total = spent.saturating_add(per_case.saturating_mul(affordable_cases + 1));
            return Some((cases_before + affordable_cases, total));
        }
        *spent += per_case * run.cases;
        cases_before += run.cases;
    }
    None
}

/// Lets `read` go through the cases of an accepted batch a second time, on this thread.
fn read_again<F: Audited, T>(
    accepted: &Accepted,
    kernel: Kernel,
    read: impl FnOnce(&mut Cases<F>) -> T,
) -> T {
    let mut format = F::default();
    let mut options = ReadOptions::default();
    options.kernel = kernel;
    read(&mut Cases::new(&mut format, accepted.batch(), accepted.cases(), &options))
}

/// Gives `program` the cases of a batch until it fails, and returns its failure.
fn feed_batch<F: Audited>(
    program: &mut dyn MisreadingProgram<F::Board>,
    accepted: &Accepted,
    kernel: Kernel,
) -> Option<(u64, String)> {
    let mut number = accepted.first_case();
    let mut failure = None;
    read_again::<F, _>(accepted, kernel, |cases| {
        cases.for_each(|case| {
            if failure.is_none() {
                failure = program.read(number, &case);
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
