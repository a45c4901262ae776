//! The form of a large case that comes in segments. Its findings are those of the same case read whole.

use casemill_simd::dispatch;

use super::{
    Blemishes, Form,
    flaw::{Flaw, Page, Position},
};
use crate::{Accepted, Segment, incremental::Outline};

/// What the segments of a case have shown so far. It counts only once the case has ended.
#[derive(Debug)]
pub(super) struct LargeCase {
    /// Where its header starts in the input.
    start: u64,
    rows_agree: bool,
    blemishes: Blemishes,
}

impl<Board> Segment<'_, Board> {
    /// The outline of its cells, if there are any and vector code vouches for their form.
    pub(super) fn tidy_outline(&self, accepted: &Accepted, crlf: bool) -> Option<Outline> {
        let text = &accepted.text()[self.cells.clone()];
        let outline = dispatch!(accepted.kernel, |simd| {
            Outline::of(simd, text, self.size.cols(), self.cells_before)
        });
        outline.filter(|outline| outline.words > 0 && outline.is_tidy(crlf))
    }
}

impl Form {
    /// Takes the next accepted text, which is `segment`.
    #[doc(hidden)]
    pub fn accept_segment<Board>(&mut self, accepted: &Accepted, segment: &Segment<Board>) {
        self.seam.extend(accepted);
        let is_tidy = segment.tidy_outline(accepted, self.crlf).is_some();
        let LargeCase { rows_agree, blemishes, .. } = self.large.get_or_insert_with(|| LargeCase {
            start: accepted.offset + segment.header.as_ref().map_or(0, |at| at.start as u64),
            rows_agree: true,
            blemishes: Blemishes::default(),
        });
        let page = Page { text: accepted.text(), crlf: self.crlf };
        let mut check = |span, word| {
            // Whether the board has rows at all may show only later. Until then it is taken to.
            let position = Position { word, has_rows: true, rows_agree: *rows_agree };
            *rows_agree = page.words(span, segment.size, position, &mut |flaw, span| {
                blemishes.add(flaw, 1, (accepted, span), Some(segment.case));
            });
        };
        if let Some(header) = segment.header.clone() {
            check(header, 0);
        }
        if !is_tidy {
            check(segment.cells.clone(), 2 + segment.cells_before);
        }

        let Some(case) = self.large.take_if(|_| segment.is_last) else { return };
        self.close_seam(super::Sequel::Case(case.start));
        for (mut flaw, mut blemish) in case.blemishes.0 {
            if flaw == Flaw::LongRow && !segment.has_lines {
                // All cells share one line, so no row is too long, but each lacks its line break.
                flaw = Flaw::MissingBreak;
                let (rule, message) = flaw.wording();
                (blemish.first.rule, blemish.first.message) = (rule, message.into());
                blemish.count = u64::from(segment.size.rows()) - 1;
            }
            self.blemishes.add_located(flaw, blemish.count, || blemish.first);
        }
        self.begin_seam(accepted, segment.cells.end);
    }
}
