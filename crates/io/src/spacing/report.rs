//! The spacing of a whole input, put together from its batches in order.

use std::ops::Range;

use super::{
    boundary::{AfterBoundary, BoundaryText},
    checker::{BatchIssue, BatchIssues},
    large::LargeCase,
    rules::SpacingRule,
};
use crate::{Accepted, Diagnostic, Document, Fault, Problem};

/// One rule of spacing that an input breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpacingIssue {
    /// The first place where it does.
    pub first: Diagnostic,
    /// The number of such places.
    pub count: u64,
    /// Whether [`Case::write_tidy`](crate::Case::write_tidy) mends it without a guess at what the writer
    /// meant.
    pub is_harmless: bool,
}

/// One issue for each rule that is broken, in the order in which they were found.
#[derive(Debug, Default)]
pub(super) struct IssueList(pub(super) Vec<(SpacingRule, SpacingIssue)>);

impl IssueList {
    /// Adds `count` places that break `rule`, the first of them at `span` of `text`.
    pub(super) fn add(
        &mut self,
        rule: SpacingRule,
        count: u64,
        (text, span): (&Accepted, Range<usize>),
        case: Option<u64>,
    ) {
        let (name, message) = rule.name_and_message();
        self.add_with(rule, count, || text.locate(Fault::new(name, span, message), case));
    }

    /// `locate` is called only for a rule's first place, because it may count all lines before that.
    pub(super) fn add_with(
        &mut self,
        rule: SpacingRule,
        count: u64,
        locate: impl FnOnce() -> Diagnostic,
    ) {
        match self.0.iter_mut().find(|(known, _)| *known == rule) {
            Some((_, issue)) => issue.count += count,
            None => {
                let is_harmless = rule.is_harmless();
                self.0.push((rule, SpacingIssue { first: locate(), count, is_harmless }));
            }
        }
    }
}

/// The check of a whole document's spacing, on the thread that accepts its batches.
#[derive(Debug)]
pub struct SpacingReport {
    problem: Problem,
    pub(super) allows_crlf: bool,
    /// The number of cases that have ended.
    cases: u64,
    /// The text since the last of those cases.
    pub(super) boundary: BoundaryText,
    /// The case that is coming in segments, if there is one.
    pub(super) large: Option<LargeCase>,
    pub(super) issues: IssueList,
}

impl SpacingReport {
    /// Starts on a `document` that was just opened. `crlf` must be the same as that of the checkers.
    pub fn new(document: &Document, crlf: bool) -> Self {
        Self {
            problem: document.problem(),
            allows_crlf: crlf,
            cases: 0,
            boundary: BoundaryText::starting_in(&document.latest, 0),
            large: None,
            issues: IssueList::default(),
        }
    }

    /// Takes the next accepted text, with what a checker `found` in it.
    pub fn accept(&mut self, accepted: &Accepted, found: BatchIssues) {
        self.boundary.extend(accepted);
        if accepted.cases() == 0 {
            return;
        }
        self.check_boundary(AfterBoundary::Case(accepted.offset + found.checked.start as u64));
        for BatchIssue { rule, span, case, count } in found.issues {
            self.issues.add(rule, count, (accepted, span), Some(self.cases + case + 1));
        }
        self.move_past(accepted, found.checked.end);
    }

    /// All issues. `is_whole` says that the document was read to its end.
    pub fn finish(mut self, is_whole: bool) -> Vec<SpacingIssue> {
        self.check_boundary(if is_whole { AfterBoundary::End } else { AfterBoundary::Fault });
        self.issues.0.into_iter().map(|(_, issue)| issue).collect()
    }

    /// Counts the cases of `accepted`, and begins the next boundary at the offset `end` of the last.
    pub(super) fn move_past(&mut self, accepted: &Accepted, end: usize) {
        self.cases += accepted.cases();
        self.boundary = BoundaryText::starting_in(accepted, end);
    }

    pub(super) fn check_boundary(&mut self, after: AfterBoundary) {
        // Up to its first line end, a boundary belongs to the case before it.
        let case_before = (self.cases > 0).then_some(self.cases);
        let case_after = (after != AfterBoundary::End).then_some(self.cases + 1);
        let line_end = self.boundary.first_line_length();
        self.boundary.check(self.problem, self.allows_crlf, after, &mut |rule, span| {
            let case = if span.start <= line_end { case_before } else { case_after };
            self.issues.add(rule, 1, self.boundary.place_in_batch(span), case);
        });
    }
}
