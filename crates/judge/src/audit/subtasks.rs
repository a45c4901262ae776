//! Auditing a suite by its record.
//!
//! A program earns the points of a subtask on that subtask's tests alone. So each is audited by itself,
//! within its own bounds, and a mistake that any of them lets through makes the suite weak.

use casemill_gen::Subtask;
use casemill_par::Mill;

use super::{Audit, ItemStatus};
use crate::{Error, Record, Rules, Test};

/// How strong one subtask of a suite is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SubtaskAudit {
    /// Its number, from 1.
    pub number: usize,
    /// Its points, and the bounds that it was audited within.
    pub subtask: Subtask,
    /// The names of its inputs.
    pub files: Vec<String>,
    /// What they catch and cover.
    pub audit: Audit,
}

/// Audits `tests`, which are of the suite with this `record`.
pub(super) fn audit_suite(
    mill: &Mill,
    tests: &[Test],
    record: &Record,
    rules: &Rules,
) -> Result<Audit, Error> {
    let mut whole: Option<(Audit, &Test)> = None;
    let mut subtasks = Vec::new();
    // The tests that are in no subtask come last.
    for index in (0..record.subtasks.len()).map(Some).chain([None]) {
        let is_in_group = |test: &&Test| test.recorded.as_ref().and_then(|it| it.subtask) == index;
        let group: Vec<_> = tests.iter().filter(is_in_group).collect();
        let Some(&first) = group.first() else { continue };
        let rules = rules.for_suite(record, index);
        let audit = Audit::of_group(mill, &group, &rules)?;
        if let Some(index) = index {
            subtasks.push(SubtaskAudit {
                number: index + 1,
                subtask: Subtask::new(record.subtasks[index].points, rules.bounds(audit.problem)),
                files: group.iter().map(|test| test.input.name()).collect(),
                audit: audit.clone(),
            });
        }
        match &mut whole {
            None => whole = Some((audit, first)),
            Some((whole, earlier)) if whole.problem != audit.problem => {
                return Err(Error::Mixed(earlier.input.name(), first.input.name()));
            }
            Some((whole, _)) => whole.merge(audit, index.is_some()),
        }
    }
    let (whole, _) = whole.expect("there is a test");
    Ok(Audit { subtasks, ..whole })
}

impl Audit {
    /// Adds the audit of a `later` group. If that is no subtask, it decides no points, and is only counted.
    fn merge(&mut self, later: Self, is_subtask: bool) {
        self.coverage.merge(later.coverage);
        self.warnings.extend(later.warnings);
        let weight = |status: &ItemStatus| match status {
            ItemStatus::OutOfBounds => 0,
            ItemStatus::DependsOnTimeLimit { .. } => 1,
            ItemStatus::Met(_) => 2,
            ItemStatus::Open(_) => 3,
        };
        for (item, later) in self.items.iter_mut().zip(later.items) {
            if is_subtask && weight(&later.standing) >= weight(&item.standing) {
                *item = later;
            }
        }
    }
}
