//! Collecting the cases that are illegal or violate a bound.
//!
//! A file can have millions of such cases, so only the first [`MAX_LISTED`] of each rule are listed.
//! The last of those also counts all later ones, and its message ends "and 990 more like it". The cap
//! is applied twice: by a worker to the faults of its batch, and then to the findings of the file.

use std::ops::Range;

use casemill_io::{Accepted, BoundsViolation, Diagnostic, Fault};

use super::Finding;

/// The most cases that are listed for one rule.
const MAX_LISTED: usize = 10;

/// The faults of the cases in one batch.
#[derive(Debug, Default)]
pub(super) struct CaseFaults(Vec<CaseFault>);

#[derive(Debug)]
struct CaseFault {
    fault: Fault,
    kind: Kind,
    /// Its case in the batch, from 0.
    case: u64,
    /// The cases that it stands for: its own, and later ones that are not listed.
    count: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// The case is no board at all, so it has no answer.
    Illegal,
    BoundsViolation,
}

/// Given the entries of one rule, returns the one that counts further cases if the list is full.
fn last_if_full<T>(mut same_rule: impl Iterator<Item = T>) -> Option<T> {
    same_rule.nth(MAX_LISTED - 1)
}

/// Adds `count` cases that break `rule` to `findings`. `locate` can be slow, because it counts lines,
/// and is called only if the case is listed.
pub(super) fn list_or_count(
    findings: &mut Vec<Finding>,
    rule: &str,
    count: u64,
    locate: impl FnOnce() -> Diagnostic,
) {
    match last_if_full(findings.iter_mut().filter(|finding| finding.rule == rule)) {
        Some(finding) => finding.count += count,
        None => findings.push(Finding::located(locate(), count)),
    }
}

impl CaseFaults {
    /// Adds a bounds violation, which is shown at the `header` of its case.
    #[cold]
    pub(super) fn add_violation(
        &mut self,
        violation: BoundsViolation,
        header: Range<usize>,
        case: u64,
    ) {
        let fault = Fault::new(violation.rule, header, violation.message);
        self.add(fault, Kind::BoundsViolation, case);
    }

    pub(super) fn add_illegal(&mut self, fault: Fault, case: u64) {
        self.add(fault, Kind::Illegal, case);
    }

    fn add(&mut self, fault: Fault, kind: Kind, case: u64) {
        match last_if_full(self.0.iter_mut().filter(|listed| listed.fault.rule() == fault.rule())) {
            Some(listed) => listed.count += 1,
            None => self.0.push(CaseFault { fault, kind, case, count: 1 }),
        }
    }

    pub(super) fn has_illegal_case(&self) -> bool {
        self.0.iter().any(|listed| listed.kind == Kind::Illegal)
    }

    /// Adds the faults to the file's `findings`, now that their batch is `accepted`.
    pub(super) fn append_to(self, findings: &mut Vec<Finding>, accepted: &Accepted) {
        for CaseFault { fault, kind, case, count } in self.0 {
            let case = accepted.first_case() + case;
            list_or_count(findings, fault.rule(), count, || match kind {
                Kind::Illegal => accepted.locate_illegal(fault, case),
                Kind::BoundsViolation => accepted.locate(fault, Some(case)),
            });
        }
    }
}
