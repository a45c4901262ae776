//! The text that no worker sees whole: before the first case, between two batches' cases, and after
//! the last case.

use std::ops::Range;

use super::flaw::{Due, Flaw, Page};
use crate::{Accepted, Problem, words::Words};

/// A tidy seam has a few bytes, so this many always show a flaw of a longer one.
const KEPT: usize = 256;

const BOM: &[u8] = "\u{FEFF}".as_bytes();

/// What follows a seam.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sequel {
    /// A case at this offset of the input.
    Case(u64),
    End,
    /// A fault, which leaves open what the seam should have been.
    Fault,
}

/// The start of the text from `start` on, gathered from the batches that hold it.
#[derive(Debug, Default)]
pub(super) struct Seam {
    start: u64,
    pub(super) text: Vec<u8>,
    /// The batches, each with the place in `text` from which it gave bytes.
    sources: Vec<(usize, Accepted)>,
}

impl Seam {
    pub(super) fn at(start: u64) -> Self {
        Self { start, ..Self::default() }
    }

    /// Takes what is new in the batch of `accepted`.
    pub(super) fn extend(&mut self, accepted: &Accepted) {
        let known = (self.start + self.text.len() as u64).checked_sub(accepted.offset);
        let new = known.and_then(|known| accepted.batch.text().get(known as usize..));
        if let Some(new) = new.filter(|_| self.text.len() < KEPT) {
            self.sources.push((self.text.len(), accepted.clone()));
            self.text.extend(new.iter().take(KEPT - self.text.len()));
        }
    }

    /// The batch in which `span` of the seam starts, and the span there.
    pub(super) fn place(&self, span: Range<usize>) -> (&Accepted, Range<usize>) {
        let source = self.sources.iter().rfind(|(from, _)| *from <= span.start);
        let (_, accepted) = source.expect("a seam starts in a batch");
        let start = (self.start + span.start as u64 - accepted.offset) as usize;
        (accepted, start..start + span.len())
    }

    pub(super) fn proofread(
        &self,
        problem: Problem,
        crlf: bool,
        sequel: Sequel,
        note: &mut impl FnMut(Flaw, Range<usize>),
    ) {
        let is_first = self.start == 0;
        let bom = if is_first && self.text.starts_with(BOM) { BOM.len() } else { 0 };
        if bom > 0 {
            note(Flaw::Bom, 0..0);
        }
        let (length, lacking) = match sequel {
            Sequel::Case(offset) => {
                ((offset - self.start).min(KEPT as u64) as usize, Flaw::MissingBreak)
            }
            Sequel::End => (self.text.len(), Flaw::NoFinalNewline),
            Sequel::Fault => {
                let page = Page { text: &self.text, crlf };
                return before_a_fault(page, is_first.then_some(bom), note);
            }
        };
        let numbers = match problem.counts_cases() {
            true => usize::from(is_first),
            false => 2 * usize::from(sequel == Sequel::End),
        };
        let page = Page { text: &self.text[..length], crlf };
        frame(page, is_first.then_some(bom), numbers, lacking, note);
    }
}

/// The flaws of a gap between two cases of one batch. It is judged exactly as a seam is, so that
/// nothing depends on where batches are cut.
pub(super) fn between(page: Page, gap: Range<usize>, note: &mut impl FnMut(Flaw, Range<usize>)) {
    let page = Page { text: &page.text[gap.start..gap.end.min(gap.start + KEPT)], ..page };
    frame(page, None, 0, Flaw::MissingBreak, &mut |flaw, span| {
        note(flaw, gap.start + span.start..gap.start + span.end);
    });
}

/// The flaws of `page`, which runs on into a case that cannot be read, that are flaws in any gap. They
/// show how a file was saved, even if its very first case is at fault.
fn before_a_fault(page: Page, origin: Option<usize>, note: &mut impl FnMut(Flaw, Range<usize>)) {
    let mut end = origin.unwrap_or(0);
    for word in Words::new(page.text, end, false).iter().take_while(|word| word.value.is_some()) {
        let due = if origin == Some(end) { Due::Nothing } else { Due::Space(None) };
        page.gap(end..word.span.start, due, note);
        end = word.span.end;
    }
}

/// The flaws of `page`, a line of `numbers` numbers between line ends, cut at [`KEPT`] bytes. If the
/// input starts in it, at `origin`, no line end comes first. Without the last one it has `lacking`.
fn frame(
    page: Page,
    origin: Option<usize>,
    numbers: usize,
    lacking: Flaw,
    note: &mut impl FnMut(Flaw, Range<usize>),
) {
    // A cut must not part a CR from its LF.
    let is_cut = page.text.len() == KEPT;
    let length = page.text.len() - usize::from(is_cut && page.text.ends_with(b"\r"));
    let page = Page { text: &page.text[..length], ..page };
    let line_end =
        |at, lacking| if origin == Some(at) { Due::Nothing } else { Due::LineEnd(lacking) };
    let mut end = origin.unwrap_or(0);
    for (nth, word) in Words::new(page.text, end, true).iter().enumerate() {
        if nth == numbers || word.value.is_none() {
            // Titles and trailing text are the reader's to report.
            let page = Page { text: &page.text[..word.span.start], ..page };
            return page.gap(end..word.span.start, line_end(end, None), note);
        }
        let due = match nth {
            0 => line_end(end, Some(Flaw::MissingBreak)),
            _ => Due::Space(Some(Flaw::ExtraBreak)),
        };
        page.gap(end..word.span.start, due, note);
        end = word.span.end;
        page.number(&word, note);
    }
    page.gap(end..length, line_end(end, (!is_cut).then_some(lacking)), note);
}
