//! Cases that are illegal or outside the bounds. The first few of each rule are listed, and the rest
//! counted.

use std::ops::Range;

use casemill_io::{Accepted, Breach, Diagnostic, Fault};

use super::Finding;

const LISTED: usize = 10;

/// The first such cases of each rule in a batch.
#[derive(Debug, Default)]
pub(super) struct Breaches(Vec<Listed>);

#[derive(Debug)]
struct Listed {
    fault: Fault,
    is_illegal: bool,
    /// Its case in the batch, from 0.
    case: u64,
    /// The cases that it stands for.
    count: u64,
}

/// The entry that counts further breaches of a rule, once `of_rule` has as many as are listed.
fn last_listed<T>(mut of_rule: impl Iterator<Item = T>) -> Option<T> {
    of_rule.nth(LISTED - 1)
}

/// Adds `count` breaches of `rule` to `findings`. Only one that is listed is located.
pub(super) fn list(
    findings: &mut Vec<Finding>,
    rule: &str,
    count: u64,
    locate: impl FnOnce() -> Diagnostic,
) {
    match last_listed(findings.iter_mut().filter(|finding| finding.rule == rule)) {
        Some(finding) => finding.count += count,
        None => findings.push(Finding::located(locate(), count)),
    }
}

impl Breaches {
    #[cold]
    pub(super) fn add(&mut self, breach: Breach, header: Range<usize>, case: u64) {
        self.push(Fault::new(breach.rule, header, breach.message), false, case);
    }

    pub(super) fn add_illegal(&mut self, fault: Fault, case: u64) {
        self.push(fault, true, case);
    }

    fn push(&mut self, fault: Fault, is_illegal: bool, case: u64) {
        match last_listed(self.0.iter_mut().filter(|listed| listed.fault.rule() == fault.rule())) {
            Some(listed) => listed.count += 1,
            None => self.0.push(Listed { fault, is_illegal, case, count: 1 }),
        }
    }

    pub(super) fn has_illegal_case(&self) -> bool {
        self.0.iter().any(|listed| listed.is_illegal)
    }

    pub(super) fn append_to(self, findings: &mut Vec<Finding>, accepted: &Accepted) {
        for Listed { fault, is_illegal, case, count } in self.0 {
            let case = accepted.first_case() + case;
            list(findings, fault.rule(), count, || match is_illegal {
                true => accepted.locate_illegal(fault, case),
                false => accepted.locate(fault, Some(case)),
            });
        }
    }
}
