//! What `casemill gen --suite` says of the mistakes that its suite does not catch.

use casemill_judge::{Gap, ItemKind, PlannedSuite};

use crate::{messages, text::counted};

/// The messages on where a suite falls short, to be shown once it is written.
pub(super) struct SuiteGaps {
    warnings: Vec<String>,
    notes: Vec<String>,
}

impl SuiteGaps {
    pub(super) fn of(planned: &PlannedSuite) -> Self {
        let mut gaps = Self { warnings: Vec::new(), notes: Vec::new() };
        for group in planned.let_go.chunk_by(is_same_subtask) {
            let (kinds, mistakes): (Vec<_>, Vec<_>) =
                group.iter().partition(|gap| gap.item.kind == ItemKind::Coverage);
            let place = place(&group[0]);
            if !mistakes.is_empty() {
                let (count, names) = (counted(mistakes.len(), "known mistake"), names(mistakes));
                gaps.warnings.push(format!("{place}the budget had to let go of {count}: {names}"));
            }
            if !kinds.is_empty() {
                gaps.notes.push(format!("{place}the budget has no room for {}", names(kinds)));
            }
        }
        let limit = humantime::format_duration(planned.suite.time_limit.unwrap_or_default());
        for group in planned.fast_enough.chunk_by(is_same_subtask) {
            let (place, names) = (place(&group[0]), names(group));
            gaps.notes.push(format!("{place}the bounds let these finish within {limit}: {names}"));
        }
        gaps
    }

    pub(super) fn print(&self) {
        self.warnings.iter().for_each(|warning| messages::warn(warning));
        self.notes.iter().for_each(|note| messages::note(note));
    }
}

fn is_same_subtask(first: &Gap, second: &Gap) -> bool {
    first.subtask == second.subtask
}

/// The start of a message about `gap`.
fn place(gap: &Gap) -> String {
    gap.subtask.map(|index| format!("subtask {}: ", index + 1)).unwrap_or_default()
}

fn names<'a>(gaps: impl IntoIterator<Item = &'a Gap>) -> String {
    gaps.into_iter().map(|gap| gap.item.name).collect::<Vec<_>>().join(", ")
}
