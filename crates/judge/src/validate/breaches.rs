//! Cases outside the bounds. The first few of each rule are listed, and the rest counted.

use std::ops::Range;

use casemill_io::{Accepted, Breach, Fault};

use super::Finding;

const LISTED: usize = 10;

/// The first breaches of each rule in a batch, with their headers and their cases there from 0.
#[derive(Debug, Default)]
pub(super) struct Breaches(Vec<(Breach, Range<usize>, u64, u64)>);

/// The entry that counts further breaches of a rule, once `of_rule` has as many as are listed.
fn last_listed<T>(mut of_rule: impl Iterator<Item = T>) -> Option<T> {
    of_rule.nth(LISTED - 1)
}

impl Breaches {
    #[cold]
    pub(super) fn add(&mut self, breach: Breach, header: Range<usize>, case: u64) {
        match last_listed(self.0.iter_mut().filter(|entry| entry.0.rule == breach.rule)) {
            Some((.., count)) => *count += 1,
            None => self.0.push((breach, header, case, 1)),
        }
    }

    pub(super) fn append_to(self, findings: &mut Vec<Finding>, accepted: &Accepted) {
        for (Breach { rule, message, .. }, header, case, count) in self.0 {
            match last_listed(findings.iter_mut().filter(|finding| finding.rule == rule)) {
                Some(finding) => finding.count += count,
                None => {
                    let case = Some(accepted.first_case() + case);
                    let diagnostic = accepted.locate(Fault::new(rule, header, message), case);
                    findings.push(Finding::located(diagnostic, count));
                }
            }
        }
    }
}
