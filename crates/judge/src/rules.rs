//! The settings that validation and the audit share.

use std::time::Duration;

use casemill_io::{Bounds, Problem};
use serde::{Deserialize, Serialize};

use crate::{Record, Test, problem};

/// Some bounds that take the place of others. Each field is the flag of `casemill` with its name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct BoundFlags {
    /// The fewest rows or columns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_side: Option<u32>,
    /// The most rows or columns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_side: Option<u32>,
    /// The most cases in a file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_cases: Option<u64>,
    /// The most enemies on a knight's board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_enemies: Option<usize>,
    /// Whether to allow two even sides, where they are not allowed already.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub allow_even: bool,
    /// Whether to allow enemies out of reach, where they are not allowed already.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub allow_unreachable: bool,
}

impl BoundFlags {
    /// The flags that state all of `bounds`, but for what means nothing in `problem`.
    pub fn stating(bounds: &Bounds, problem: Problem) -> Self {
        let stated = Bounds::of(problem);
        Self {
            min_side: Some(bounds.min_side),
            max_side: Some(bounds.max_side),
            max_cases: (bounds.max_cases != stated.max_cases).then_some(bounds.max_cases),
            max_enemies: (stated.max_enemies > 0).then_some(bounds.max_enemies),
            allow_even: bounds.allow_even && !stated.allow_even,
            allow_unreachable: bounds.allow_unreachable,
        }
    }

    /// `bounds`, with each flag that is given in the place of its own.
    pub fn apply(&self, mut bounds: Bounds) -> Bounds {
        bounds.min_side = self.min_side.unwrap_or(bounds.min_side);
        bounds.max_side = self.max_side.unwrap_or(bounds.max_side);
        bounds.max_cases = self.max_cases.unwrap_or(bounds.max_cases);
        bounds.max_enemies = self.max_enemies.unwrap_or(bounds.max_enemies);
        bounds.allow_even |= self.allow_even;
        bounds.allow_unreachable |= self.allow_unreachable;
        bounds
    }

    /// Each flag that is given, without its dashes: `max-side=8`, or `allow-even`.
    pub fn words(&self) -> Vec<String> {
        let numbers = [
            ("min-side", self.min_side.map(u64::from)),
            ("max-side", self.max_side.map(u64::from)),
            ("max-cases", self.max_cases),
            ("max-enemies", self.max_enemies.map(|enemies| enemies as u64)),
        ];
        let numbers = numbers.into_iter().filter_map(|(name, n)| Some(format!("{name}={}", n?)));
        let switches =
            [("allow-even", self.allow_even), ("allow-unreachable", self.allow_unreachable)];
        let switches = switches.into_iter().filter(|(_, is_given)| *is_given);
        numbers.chain(switches.map(|(name, _)| name.into())).collect()
    }
}

/// What a judge's data is held to. The default is each problem's own bounds, and LF as the line end.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Rules {
    /// The problem. If it is `None`, each file's problem is detected from its content.
    pub problem: Option<Problem>,
    /// Whether a line may end with CRLF as well as LF.
    pub crlf: bool,
    /// The judge's time limit, by which an audit tells what is too slow. Without one, that is
    /// [`OPERATION_BUDGET`](crate::OPERATION_BUDGET).
    pub time_limit: Option<Duration>,
    /// If this is given, a test of a suite is held to the bounds in the suite's record, as these flags
    /// change them, and to its time limit unless there is one here. If not, records are ignored.
    pub over_records: Option<BoundFlags>,
    bounds: [(Problem, Bounds); problem::ALL.len()],
}

impl Default for Rules {
    fn default() -> Self {
        let bounds = problem::ALL.map(|problem| (problem, Bounds::of(problem)));
        Self { problem: None, crlf: false, time_limit: None, over_records: None, bounds }
    }
}

impl Rules {
    /// The bounds of `problem`.
    pub fn bounds(&self, problem: Problem) -> Bounds {
        let found = self.bounds.iter().find(|(known, _)| *known == problem);
        let (_, bounds) = found.expect("every problem has bounds");
        *bounds
    }

    /// The rules for `test`, which differ from these if [its suite has a record](Self::over_records).
    pub fn for_test(&self, test: &Test) -> Self {
        test.recorded.as_ref().map_or(*self, |it| self.for_suite(&it.record, it.subtask))
    }

    /// The rules for a `subtask` of the suite with this `record`, or for all of it.
    pub(crate) fn for_suite(&self, record: &Record, subtask: Option<usize>) -> Self {
        let Some(flags) = self.over_records else { return *self };
        let mut rules = Self { time_limit: self.time_limit.or(record.time_limit), ..*self };
        let recorded = subtask.map_or(record.bounds, |subtask| record.subtasks[subtask].bounds);
        let of_suite = rules.bounds_mut().filter(|(problem, _)| *problem == record.problem);
        of_suite.for_each(|(_, bounds)| *bounds = flags.apply(recorded));
        rules
    }

    /// The bounds of each problem, to change them.
    pub fn bounds_mut(&mut self) -> impl Iterator<Item = (Problem, &mut Bounds)> {
        self.bounds.iter_mut().map(|(problem, bounds)| (*problem, bounds))
    }
}
