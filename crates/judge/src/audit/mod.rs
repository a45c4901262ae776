//! Telling whether a test set is strong: which known mistakes it catches, and what it covers.
//!
//! Valid tests can still be weak: a wrong program may pass them all. Each problem therefore has a
//! *catalogue* of the mistakes that people make, and of the kinds of case that a good set has. An entry
//! of it is a *check*, and a case *satisfies* a check if it catches the mistake or is of the kind.
//!
//! No contestant's program is run. A mistake is a small function that says what a program with that
//! mistake would print. For example, `blank-row-ignored` answers the puzzle by the parity of the
//! inversions alone. That is right whenever the width is odd, so a set of 3 × 3 boards leaves the check
//! *pending*. The audit then looks for a *remedy*: a `casemill gen` command whose output satisfies it.
//!
//! - To add a mistake, see `mistakes.rs` in [`puzzle`] or [`knight`]. [`catalogue`] has their vocabulary.
//! - [`scan`] runs the checks on one batch, on a worker.
//! - [`state`] joins the batches in order, and runs the checks that span several.
//! - [`slow`] says when a method is too slow, and how many cases make it so.
//! - [`remedy`] finds the remedies. Each is put to a [`trial`], and so is each case of a suite under a budget.
//! - [`subtasks`] audits each subtask of a suite within its own bounds.
//! - [`matcher`] puts the catalogue to another use: telling which mistake a real program makes.

mod case_view;
mod catalogue;
mod check_set;
mod coverage;
mod item;
mod knight;
mod matcher;
mod puzzle;
mod remedy;
mod scan;
mod slow;
mod state;
mod subtasks;
mod trial;

use std::time::Duration;

use casemill_io::{Bounds, Diagnostic, Problem, with_format};
use casemill_par::Mill;

use self::{
    catalogue::{Audited, Workload},
    slow::SlowMethod,
    state::AuditState,
};
pub(crate) use self::{check_set::CheckSet, slow::MARGIN, trial::Trial};
pub use self::{
    coverage::{Coverage, Histogram},
    item::{Item, ItemKind, ItemStatus, Witness},
    matcher::{MistakeMatch, MistakeMatcher},
    subtasks::SubtaskAudit,
};
use crate::{Error, Record, Rules, Test};

/// Where no time limit is given, a program is taken to be too slow if one file costs it more operations than this.
pub const OPERATION_BUDGET: u64 = 10_000_000_000;

/// How strong a test set is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// The set's problem.
    pub problem: Problem,
    /// The catalogue: mistakes, and then kinds of case.
    pub items: Vec<Item>,
    /// How the cases are spread.
    pub coverage: Coverage,
    /// What the reader tolerated in the inputs, such as text after the last case.
    pub warnings: Vec<Diagnostic>,
    /// The time limit by which slow methods were judged, if there was one.
    pub time_limit: Option<Duration>,
    /// The audit of each subtask, if the tests are of a suite that has some. An item is then open if it is
    /// open in any of them.
    pub subtasks: Vec<SubtaskAudit>,
}

impl Audit {
    /// Audits the inputs of `tests`, which must be of one problem. Their spacing is not checked.
    ///
    /// If a check needs an answer that is not proven within the mill's `case_time_limit`, the error is
    /// [`Error::TimeLimit`].
    ///
    /// # Panics
    /// If there are no tests.
    pub fn of(mill: &Mill, tests: &[Test], rules: &Rules) -> Result<Self, Error> {
        match Record::common_to(tests).filter(|_| rules.over_records.is_some()) {
            None => Self::of_group(mill, &Vec::from_iter(tests), rules),
            Some(record) => subtasks::audit_suite(mill, tests, record, rules),
        }
    }

    /// Audits `tests` as one set, whatever their records say.
    fn of_group(mill: &Mill, tests: &[&Test], rules: &Rules) -> Result<Self, Error> {
        // The first input decides the problem, and with it the catalogue.
        let mut started = None;
        let mut warnings = Vec::new();
        for test in tests {
            let name = test.input.name();
            let mut entry = test.input.clone();
            let mut document = mill.open(entry.input()?, rules.problem)?;
            let problem = document.problem();
            with_format!(problem, |F| {
                let (first_problem, state) = started.get_or_insert_with(|| {
                    (problem, AuditState::new::<F>(CheckSet::all::<F>(), rules.time_limit))
                });
                if *first_problem != problem {
                    return Err(Error::Mixed(tests[0].input.name(), name));
                }
                state.read::<F>(mill, &rules.bounds(problem), &name, &mut document)?;
            });
            warnings.extend(document.take_warnings());
        }

        let (problem, state) = started.expect("there is a test");
        let time_limit = rules.time_limit;
        let trial = Trial { mill, problem, bounds: rules.bounds(problem), time_limit };
        let items = with_format!(problem, |F| items::<F>(&state, &trial)?);
        let coverage = state.coverage;
        Ok(Self { problem, items, coverage, warnings, time_limit, subtasks: Vec::new() })
    }

    /// Whether nothing is left that a remedy could catch or cover.
    pub fn is_strong(&self) -> bool {
        !self.items.iter().any(|item| matches!(item.standing, ItemStatus::Open(_)))
    }
}

/// The report's item for each check, once all files were read into `state`.
fn items<F: Audited>(state: &AuditState, trial: &Trial) -> Result<Vec<Item>, Error> {
    let remedies = remedy::find::<F>(trial, state.pending)?;
    let mut items = Vec::new();
    for ((check, witness), remedy) in F::checks().zip(&state.witnesses).zip(remedies) {
        let method = check.criterion.slow_method();
        let standing = match (witness, remedy, method) {
            (Some(witness), ..) => ItemStatus::Met(witness.clone()),
            (None, Some(arguments), _) => ItemStatus::Open(arguments),
            (None, None, Some(method)) if trial.time_limit.is_none() => {
                status_without_time_limit(method, &trial.bounds)
            }
            (None, None, _) => ItemStatus::OutOfBounds,
        };
        items.push(Item {
            name: check.name,
            about: check.about,
            kind: check.criterion.item_kind(),
            standing,
            operation_budget: method.map(|method| method.budget(trial.time_limit)),
        });
    }
    Ok(items)
}

/// The status of a slow method that neither the set nor a remedy takes past the fixed budget.
fn status_without_time_limit(method: SlowMethod, bounds: &Bounds) -> ItemStatus {
    let case_operations = (method.operations)(Workload::heaviest(bounds));
    if case_operations == 0 {
        return ItemStatus::OutOfBounds;
    }
    // Both a count of cases without a limit and a cost that has overflowed are `u64::MAX`.
    let total = case_operations.saturating_mul(bounds.max_cases);
    ItemStatus::DependsOnTimeLimit {
        case_operations,
        file_operations: (total < u64::MAX).then_some(total),
    }
}
