//! Telling the user that a broken bound may come from a suite's record, and not from the statement or a flag.

use super::Report;
use crate::{Rules, Test};

/// The rules of the findings that say that a bound is broken.
const BOUND_RULES: [&str; 5] =
    ["side-range", "even-sides", "enemy-count", "unreachable", "case-count"];

/// Adds the source of its bounds to each such finding in the `report` on `test`, if that is a record.
pub(super) fn name_source_of_bounds(report: &mut Report, test: &Test, rules: &Rules) {
    let Some(recorded) = test.recorded.as_ref().filter(|_| rules.over_records.is_some()) else {
        return;
    };
    let source = match recorded.subtask {
        Some(index) => format!("subtask {} in the suite's record", index + 1),
        None => "the suite's record".into(),
    };
    for finding in report.findings.iter_mut().filter(|it| BOUND_RULES.contains(&it.rule)) {
        finding.message += &format!("; bounds that no flag gives are those of {source}");
    }
}
