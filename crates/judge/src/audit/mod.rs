//! Telling whether a test set is strong: which known mistakes it catches, and what it covers.

mod catalogue;
mod coverage;
mod knight;
mod puzzle;
mod scan;
mod tally;

use casemill_gen::Part;
use casemill_io::{Bounds, Diagnostic, Input, Problem, with_format};
use casemill_par::Mill;

pub use self::coverage::{Coverage, Histogram};
use self::{
    catalogue::{Audited, Load, Probe},
    scan::Checks,
    tally::Tally,
};
use crate::{Error, Rules, Test};

/// A program is taken to be too slow if one file costs it more operations than this.
pub const OPERATION_BUDGET: u64 = 10_000_000_000;

/// The seed of the remedies, and the default of `casemill gen`.
const SEED: u64 = 1;

/// A remedy larger than this, which only very wide bounds call for, is trusted without a trial.
const MOST_TRIED: u64 = 64 << 20;

/// What an [`Item`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ItemKind {
    /// A mistake that gives a wrong answer or a crash.
    Wrong,
    /// A method that is too slow, by an estimate.
    Slow,
    /// A kind of case that a strong set has.
    Coverage,
}

/// The first case that catches a mistake, or is of some kind.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Witness {
    /// The input's name.
    pub file: String,
    /// The case, from 1.
    pub case: u64,
    /// What the mistaken program does there.
    pub how: String,
}

/// How a test set does on an [`Item`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// It has such a case.
    Met(Witness),
    /// It has none. `casemill gen` with these arguments makes one, which was tried unless the file is
    /// over 64 MiB.
    Open(Vec<String>),
    /// It has none, and none is known within the bounds.
    OutOfBounds,
    /// No remedy costs this slow method more than [`OPERATION_BUDGET`], so whether it passes depends on
    /// the judge's time limit.
    #[non_exhaustive]
    DependsOnTimeLimit {
        /// Its operations on the heaviest case within the bounds.
        case_operations: u64,
        /// Its operations on the heaviest file within the bounds; `None` if they set no limit below 2⁶⁴.
        file_operations: Option<u64>,
    },
}

/// A mistake to catch, or a kind of case to have.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// A stable name, such as `blank-row-ignored`.
    pub name: &'static str,
    /// What it is, in words.
    pub about: &'static str,
    /// Whether it is a mistake.
    pub kind: ItemKind,
    /// How the set does on it.
    pub standing: Standing,
}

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
    /// The oddities that the generous reader met.
    pub warnings: Vec<Diagnostic>,
}

impl Audit {
    /// Audits the inputs of `tests`, which are read generously and must be of one problem.
    ///
    /// If a check needs an answer that is not proven within the mill's `case_time_limit`, the error is
    /// [`Error::TimeLimit`].
    ///
    /// # Panics
    /// If there are no tests.
    pub fn of(mill: &Mill, tests: &[Test], rules: &Rules) -> Result<Self, Error> {
        let (mut state, mut warnings) = (None, Vec::new());
        for test in tests {
            let (name, mut entry) = (test.input.name(), test.input.clone());
            let mut document = mill.open(entry.input()?, rules.problem)?;
            let (problem, bounds) = (document.problem(), rules.bounds(document.problem()));
            with_format!(problem, |F| {
                let (first, tally) =
                    state.get_or_insert_with(|| (problem, Tally::new::<F>(all::<F>())));
                if *first != problem {
                    return Err(Error::Mixed(tests[0].input.name(), name));
                }
                tally.read::<F>(mill, &bounds, &name, &mut document)?;
            });
            warnings.extend(document.take_warnings());
        }
        let (problem, Tally { open, witnesses, coverage }) = state.expect("there is a test");
        let bounds = rules.bounds(problem);
        let items = with_format!(problem, |F| items::<F>(
            witnesses,
            remedies::<F>(mill, &bounds, open)?,
            &bounds
        ));
        Ok(Self { problem, items, coverage, warnings })
    }

    /// Whether nothing is left that a remedy could catch or cover.
    pub fn is_strong(&self) -> bool {
        !self.items.iter().any(|item| matches!(item.standing, Standing::Open(_)))
    }
}

fn all<F: Audited>() -> Checks {
    Checks::MAX >> (Checks::BITS as usize - F::checks().count())
}

/// For each of the `open` checks, the first of its parts of the suite that satisfies it. A part of up
/// to [`MOST_TRIED`] bytes is made and audited first. A larger one is named on the catalogue's word.
fn remedies<F: Audited>(
    mill: &Mill,
    bounds: &Bounds,
    mut open: Checks,
) -> Result<Vec<Option<Vec<String>>>, Error> {
    let mut remedies: Vec<_> = F::checks().map(|_| None).collect();
    for part in Part::all(F::PROBLEM, bounds, SEED) {
        let naming = F::checks().zip(0..).filter(|(check, _)| check.parts.contains(&part.name()));
        let mut closed = open & naming.map(|(_, bit)| 1 << bit).sum::<Checks>();
        if closed != 0 && part.bytes() <= MOST_TRIED {
            // The name is for the error of a case that is not proven in time.
            let name = format!("<casemill gen {}>", part.arguments().join(" "));
            let (mut trial, input) =
                (Tally::new::<F>(closed), Input::from_bytes(&name, part.text(mill)));
            trial.read::<F>(mill, bounds, &name, &mut mill.open(input, Some(F::PROBLEM))?)?;
            closed &= !trial.open;
        }
        scan::each(closed).for_each(|check| remedies[check] = Some(part.arguments()));
        open &= !closed;
    }
    Ok(remedies)
}

fn items<F: Audited>(
    witnesses: Vec<Option<Witness>>,
    remedies: Vec<Option<Vec<String>>>,
    bounds: &Bounds,
) -> Vec<Item> {
    let items = F::checks().zip(witnesses).zip(remedies).map(|((check, witness), remedy)| Item {
        name: check.name,
        about: check.about,
        kind: match check.probe {
            Probe::Wrong(_) | Probe::Stale(_) | Probe::KeptCount { .. } | Probe::Misreads(_) => {
                ItemKind::Wrong
            }
            Probe::Slow(_) => ItemKind::Slow,
            Probe::Covers(_) => ItemKind::Coverage,
        },
        standing: witness
            .map(Standing::Met)
            .or(remedy.map(Standing::Open))
            .unwrap_or_else(|| without_remedy(&check.probe, bounds)),
    });
    items.collect()
}

/// The standing of a check that neither the set nor a remedy satisfies.
fn without_remedy<F: Audited>(probe: &Probe<F>, bounds: &Bounds) -> Standing {
    let Probe::Slow(cost) = probe else { return Standing::OutOfBounds };
    let case_operations = cost(Load::heaviest(bounds));
    if case_operations == 0 {
        return Standing::OutOfBounds;
    }
    // Both a count of cases without a limit and a cost that has overflowed are `u64::MAX`.
    let total = case_operations.saturating_mul(bounds.max_cases);
    Standing::DependsOnTimeLimit {
        case_operations,
        file_operations: (total < u64::MAX).then_some(total),
    }
}
