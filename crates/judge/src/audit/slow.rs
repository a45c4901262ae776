//! When a method is too slow, and how many cases make it so.
//!
//! A slow method counts its own kind of operation, and those differ a thousandfold in their time: clearing
//! a word of a table is not like visiting a state of a search. So under a time limit each method has a
//! budget of its own.
//!
//! Enough cases make any program too slow, the right one too. A file counts against a method only where
//! that is much slower than the usual right solution: trying every order of 8 enemies is, and of 6 is not.

use std::{ops::RangeInclusive, time::Duration};

use super::{
    OPERATION_BUDGET,
    catalogue::{Audited, Workload},
};

/// Judges and programs differ in speed, so a test aims at this many times the limit.
pub(crate) const MARGIN: u32 = 5;

/// A test that is made to fail a slow method takes a right solution at most the limit divided by this.
const RIGHT_SOLUTION_MARGIN: u32 = 10;

const NANOSECONDS_PER_SECOND: u128 = 1_000_000_000;

/// The cost of a method that may be too slow.
#[derive(Clone, Copy)]
pub(super) struct SlowMethod {
    /// An estimate of its operations on one case.
    pub(super) operations: fn(Workload) -> u64,
    /// How many of them a plain program in C does in a second. `docs/audit.md` has the measurements.
    pub(super) per_second: u64,
}

impl SlowMethod {
    /// The most operations that one file may cost it.
    pub(super) fn budget(&self, time_limit: Option<Duration>) -> u64 {
        let Some(time_limit) = time_limit else { return OPERATION_BUDGET };
        let operations = time_limit.as_nanos().saturating_mul(self.per_second.into());
        // A count that has overflowed is `u64::MAX`, and must exceed every budget.
        (operations / NANOSECONDS_PER_SECOND).min((u64::MAX - 1).into()) as u64
    }

    /// The numbers of cases with this `workload` that fail it and no right solution: from the fewest, to
    /// those that do so by the [`MARGIN`]. It is `None` if there is no such number up to `max_cases`.
    pub(super) fn failing_cases<F: Audited>(
        &self,
        workload: Workload,
        time_limit: Duration,
        max_cases: u64,
    ) -> Option<RangeInclusive<u64>> {
        let per_case = (self.operations)(workload);
        let cases_past = |time| Some(self.budget(Some(time)).checked_div(per_case)? + 1);
        let most = fair_cases::<F>(workload, time_limit).min(max_cases);
        let cases =
            cases_past(time_limit)?..=cases_past(time_limit.saturating_mul(MARGIN))?.min(most);
        (!cases.is_empty()).then_some(cases)
    }
}

/// The most cases with this `workload` that leave a right solution well within `time_limit`.
pub(super) fn fair_cases<F: Audited>(workload: Workload, time_limit: Duration) -> u64 {
    let time = (time_limit / RIGHT_SOLUTION_MARGIN).as_nanos();
    (time / u128::from(F::right_nanoseconds(workload))).try_into().unwrap_or(u64::MAX)
}
