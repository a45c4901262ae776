//! The spacing of a large case that comes in segments.
//!
//! The issues must be those that the same case would give if it were read whole. Two things are known
//! only at its end: whether it can be read at all, and whether it has rows or is all on one line. So its
//! issues are kept apart until then.

use casemill_simd::dispatch;

use super::{
    SpacingReport,
    boundary::AfterBoundary,
    report::IssueList,
    rules::{Position, SpacedText, SpacingRule},
};
use crate::{Accepted, Segment, Size, read::incremental::StretchCounts};

/// What the segments of a case have shown so far.
#[derive(Debug)]
pub(super) struct LargeCase {
    /// Where its header starts in the input.
    start: u64,
    rows_agree: bool,
    issues: IssueList,
}

impl LargeCase {
    fn check<Board>(&mut self, accepted: &Accepted, segment: &Segment<Board>, allows_crlf: bool) {
        let text = SpacedText { bytes: accepted.text(), allows_crlf };
        let mut check_words = |span, word| {
            // The board is taken to have rows. If it ends without any, `finish` corrects that.
            let start = Position { word, has_rows: true, rows_agree: self.rows_agree };
            self.rows_agree = text.check_words(span, segment.size, start, &mut |rule, span| {
                self.issues.add(rule, 1, (accepted, span), Some(segment.case));
            });
        };
        if let Some(header) = segment.header.clone() {
            check_words(header, 0);
        }
        if segment.counts_if_tidy(accepted, allows_crlf).is_none() {
            check_words(segment.cells.clone(), 2 + segment.cells_before);
        }
    }

    /// Adds its issues to `all`.
    fn finish(self, size: Size, has_rows: bool, all: &mut IssueList) {
        for (mut rule, mut issue) in self.issues.0 {
            if rule == SpacingRule::LongRow && !has_rows {
                // All cells share one line. So no row is too long, but each after the first lacks a break.
                rule = SpacingRule::MissingBreak;
                let (name, message) = rule.name_and_message();
                issue.first.rule = name;
                issue.first.message = message.into();
                issue.count = u64::from(size.rows()) - 1;
            }
            all.add_with(rule, issue.count, || issue.first);
        }
    }
}

impl<Board> Segment<'_, Board> {
    /// The counts of its cells, if it has any and they are tidy. `accepted` is its text.
    pub(super) fn counts_if_tidy(&self, accepted: &Accepted, crlf: bool) -> Option<StretchCounts> {
        let text = &accepted.text()[self.cells.clone()];
        let counts = dispatch!(accepted.kernel, |simd| {
            StretchCounts::of(simd, text, self.size.cols(), self.cells_before)
        });
        counts.filter(|counts| counts.words > 0 && counts.is_tidy(crlf))
    }
}

impl SpacingReport {
    /// Takes the next accepted text, which is `segment`.
    pub fn accept_segment<Board>(&mut self, accepted: &Accepted, segment: &Segment<Board>) {
        self.boundary.extend(accepted);
        if let Some(header) = &segment.header {
            let start = accepted.offset + header.start as u64;
            self.large = Some(LargeCase { start, rows_agree: true, issues: IssueList::default() });
        }
        let case = self.large.as_mut().expect("the first segment has the header");
        case.check(accepted, segment, self.allows_crlf);

        if let Some(case) = self.large.take_if(|_| segment.is_last) {
            self.check_boundary(AfterBoundary::Case(case.start));
            case.finish(segment.size, segment.has_rows, &mut self.issues);
            self.move_past(accepted, segment.cells.end);
        }
    }
}
