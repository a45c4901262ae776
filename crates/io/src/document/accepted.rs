//! Text whose place in the input is certain, and turning an offset in it into a line and a column.

use std::{ops::Range, sync::Arc};

use casemill_simd::Kernel;

use crate::{
    Batch, Diagnostic, Excerpt, Fault, Problem,
    diagnostic::EXCERPT_CONTEXT,
    source::release_pages,
    text::{lines::Extent, words::Words},
};

/// The lines before a fault in a mapped file are counted in steps of this size, and each step's pages are
/// given back, so that a fault at the end of a huge file does not bring all of it into memory.
const COUNTING_STEP: usize = 8 << 20;

/// The first part of a batch, once it is certain that a case starts there, with the cases in it.
#[derive(Clone, Debug)]
pub struct Accepted {
    /// The input's name.
    pub(super) name: Arc<str>,
    pub(crate) kernel: Kernel,
    /// The problem, if it was told from the content and not given by the user.
    pub(super) guess: Option<Problem>,
    pub(crate) batch: Batch,
    /// Where the batch starts in the input.
    pub(crate) offset: u64,
    /// The bytes of the batch that are accepted.
    pub(super) length: usize,
    pub(super) cases_before: u64,
    pub(super) cases: u64,
    pub(super) earlier: EarlierText,
}

/// What a message needs to know of the text before a batch. It is kept only for a stream, since a mapped
/// file can be read again.
#[derive(Clone, Debug, Default)]
pub(super) struct EarlierText {
    extent: Extent,
    /// Its last bytes, which an excerpt may show.
    tail: Vec<u8>,
}

impl EarlierText {
    /// This text followed by `text`, whose lines and columns are `extent`.
    pub(super) fn then(&self, text: &[u8], extent: Extent) -> Self {
        Self { extent: self.extent.then(extent), tail: excerpt_context(&self.tail, text) }
    }
}

impl Accepted {
    /// The text. Offsets are those of its batch.
    pub fn text(&self) -> &[u8] {
        &self.batch.text()[..self.length]
    }

    /// The batch that starts with the text, to read its cases again.
    pub fn batch(&self) -> &Batch {
        &self.batch
    }

    /// The number of the first case in it, from 1.
    pub fn first_case(&self) -> u64 {
        self.cases_before + 1
    }

    /// The number of cases in it.
    pub fn cases(&self) -> u64 {
        self.cases
    }

    /// The span of the header of case number `case`, if that is one of its cases. O(text).
    pub fn header_of(&self, case: u64) -> Option<Range<usize>> {
        let skipped = case.checked_sub(self.first_case()).filter(|&count| count < self.cases())?;
        let mut words = Words::new(self.text(), 0, true);
        for _ in 0..skipped {
            for _ in 0..words.size()?.cells() {
                words.next().ok()?;
            }
        }
        words.skip_gap();
        let start = words.at;
        words.size().map(|_| start..words.at)
    }

    /// Gives `fault` its line and column. In a mapped file this counts all lines before it.
    pub fn locate(&self, fault: Fault, case: Option<u64>) -> Diagnostic {
        let text = self.batch.text();
        let (start, tail) = match self.batch.text_before() {
            Some(before) => (count_lines(self.kernel, before), before),
            None => (self.earlier.extent, self.earlier.tail.as_slice()),
        };
        let line_and_column = |offset: usize| {
            let extent = start.then(Extent::of(self.kernel, &text[..offset]));
            (extent.lines + 1, extent.columns + 1)
        };
        let Fault { rule, span, mut message, related } = fault;
        if let Some((line, column)) = related.map(line_and_column) {
            message += &format!(" line {line}, column {column}");
        }
        let (line, column) = line_and_column(span.start);
        let (before, from) = text.split_at(span.start);
        let excerpt = Excerpt::new(&excerpt_context(tail, before), from, span.len());
        Diagnostic { file: self.name.to_string(), line, column, case, rule, message, excerpt }
    }

    /// [`Accepted::locate`] for the `fault` that makes case number `case` illegal. If that is the first
    /// case, the cause may be a wrong guess of the problem, so the message names the guess.
    #[doc(hidden)]
    pub fn locate_illegal(&self, fault: Fault, case: u64) -> Diagnostic {
        let mut diagnostic = self.locate(fault, Some(case));
        if let (Some(problem), 1) = (self.guess, case) {
            diagnostic.message += &format!("; the input was taken for the {problem} (see -p)");
        }
        diagnostic
    }
}

fn count_lines(kernel: Kernel, text: &[u8]) -> Extent {
    let mut extent = Extent::default();
    let mut rest = text;
    while !rest.is_empty() {
        // A step must not end inside a character, which would then be counted twice.
        let least = rest.len().min(COUNTING_STEP);
        let length = least + rest[least..].iter().take_while(|byte| !byte.is_ascii()).count();
        let (step, after) = rest.split_at(length);
        extent = extent.then(Extent::of(kernel, step));
        release_pages(step);
        rest = after;
    }
    extent
}

/// The last bytes of `first` and `second` together: as many as an excerpt shows before a fault, and one
/// more, which tells it that the line is clipped.
fn excerpt_context(first: &[u8], second: &[u8]) -> Vec<u8> {
    let wanted = EXCERPT_CONTEXT + 1;
    let second = &second[second.len().saturating_sub(wanted)..];
    let first = &first[first.len().saturating_sub(wanted - second.len())..];
    [first, second].concat()
}
