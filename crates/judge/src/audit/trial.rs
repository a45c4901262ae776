//! Auditing inputs that are only in memory: a remedy before it is named, or cases that a suite might take.
//!
//! It is the same audit as that of a user's files, so what a trial finds, `casemill audit` will find too.

use std::{ops::RangeInclusive, time::Duration};

use casemill_gen::{Part, Series};
use casemill_io::{Bounds, Input, Problem, with_format};
use casemill_par::Mill;

use super::{
    Item, ItemKind,
    catalogue::{Audited, Workload},
    check_set::CheckSet,
    slow::fair_cases,
    state::AuditState,
};
use crate::Error;

/// About the most that a heavy part takes. A limit of hours could otherwise call for gigabytes.
const MAX_HEAVY_BYTES: u64 = 32 << 20;

/// What inputs are audited under.
#[derive(Clone, Copy)]
pub(crate) struct Trial<'a> {
    pub(crate) mill: &'a Mill,
    pub(crate) problem: Problem,
    pub(crate) bounds: Bounds,
    pub(crate) time_limit: Option<Duration>,
}

/// A part that makes a slow method exceed the time limit.
pub(crate) struct HeavyPart {
    /// The check of the method.
    pub(crate) check: usize,
    pub(crate) part: Part,
    /// The cases that it needs for that: from the fewest, to those that leave a safe margin.
    pub(crate) cases: RangeInclusive<u64>,
}

impl Trial<'_> {
    /// All checks of the problem.
    pub(crate) fn checks(&self) -> CheckSet {
        with_format!(self.problem, |F| CheckSet::all::<F>())
    }

    pub(crate) fn checks_of(&self, kind: ItemKind) -> CheckSet {
        with_format!(self.problem, |F| {
            self.checks().filter::<F>(|check| check.criterion.item_kind() == kind)
        })
    }

    /// Those of `checks` that the input with this `name` and `text` satisfies.
    pub(crate) fn satisfied(
        &self,
        name: &str,
        text: Vec<u8>,
        checks: CheckSet,
    ) -> Result<CheckSet, Error> {
        Ok(checks.without(self.read([(name, text)], checks)?.pending))
    }

    /// For each of `checks` that the input satisfies, the number of the first case that does.
    pub(crate) fn first_cases(
        &self,
        name: &str,
        text: Vec<u8>,
        checks: CheckSet,
    ) -> Result<Vec<u64>, Error> {
        let witnesses = self.read([(name, text)], checks)?.witnesses;
        Ok(witnesses.into_iter().flatten().map(|witness| witness.case).collect())
    }

    /// The items of a full audit of `inputs`, each of which is a name and a text.
    pub(crate) fn items<'a>(
        &self,
        inputs: impl IntoIterator<Item = (&'a str, Vec<u8>)>,
    ) -> Result<Vec<Item>, Error> {
        let state = self.read(inputs, self.checks())?;
        with_format!(self.problem, |F| super::items::<F>(&state, self))
    }

    /// Runs `checks` on `inputs`.
    fn read<'a>(
        &self,
        inputs: impl IntoIterator<Item = (&'a str, Vec<u8>)>,
        checks: CheckSet,
    ) -> Result<AuditState, Error> {
        with_format!(self.problem, |F| {
            let mut state = AuditState::new::<F>(checks, self.time_limit);
            for (name, text) in inputs {
                let input = Input::from_bytes(name, text);
                let mut document = self.mill.open(input, Some(self.problem))?;
                state.read::<F>(self.mill, &self.bounds, name, &mut document)?;
            }
            Ok(state)
        })
    }

    /// A part for each slow method that the bounds let one take past the time limit.
    pub(crate) fn heavy_parts(&self, seed: u64) -> Vec<HeavyPart> {
        let mut heavy = Vec::new();
        for part in Part::heavy(self.problem, &self.bounds, seed) {
            let checks = with_format!(self.problem, |F| {
                self.checks().filter::<F>(|check| check.parts.contains(&part.name()))
            });
            for check in checks.iter() {
                let Some(cases) = self.failing_cases(check, &Series::from(&part), 0) else {
                    continue;
                };
                let cases = *cases.start()..=(MAX_HEAVY_BYTES / part.bytes()).min(*cases.end());
                if !cases.is_empty() {
                    heavy.push(HeavyPart { check, part: part.clone(), cases });
                }
            }
        }
        heavy
    }

    /// How many boards like number `index` of `series` take the slow method of `check` past the time limit:
    /// from the fewest, to those that leave a safe margin. It is `None` if no fair test has so many.
    pub(crate) fn failing_cases(
        &self,
        check: usize,
        series: &Series,
        index: u64,
    ) -> Option<RangeInclusive<u64>> {
        with_format!(self.problem, |F| {
            let method = F::check(check).criterion.slow_method()?;
            method.failing_cases::<F>(
                workload(series, index),
                self.time_limit?,
                self.bounds.max_cases,
            )
        })
    }

    /// The most boards like the first of `series` that leave a right solution well within `time_limit`.
    pub(crate) fn fair_cases(&self, series: &Series, time_limit: Duration) -> u64 {
        with_format!(self.problem, |F| fair_cases::<F>(workload(series, 0), time_limit))
    }
}

fn workload(series: &Series, index: u64) -> Workload {
    Workload::new(series.size(index), series.max_enemies(index))
}
