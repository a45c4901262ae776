//! An input as a whole: batches go out on a guess, and their readings come back in order.

use std::sync::Arc;

use casemill_simd::Kernel;

use crate::{
    Batch, Diagnostic, Error, Excerpt, Fault, Input, Problem, Reading,
    cases::{FAULT_MARGIN, Stop},
    diagnostic::CLIP,
    lines::Extent,
    preamble, rows,
    source::release,
    split::{self, REACH, Wanted},
    words::{Halt, Words},
};

/// The most that a stream buffers on a header's word alone.
const MAX_UNREAD: usize = 2 * REACH;

/// Text whose place in the input is certain, with the cases in it.
#[derive(Clone, Debug)]
pub struct Accepted {
    name: Arc<str>,
    pub(crate) kernel: Kernel,
    /// The problem, if it was told from the content.
    guess: Option<Problem>,
    pub(crate) batch: Batch,
    /// Where the batch starts in the input.
    pub(crate) offset: u64,
    length: usize,
    cases_before: u64,
    cases: u64,
    /// Of a stream, which cannot be read again: the extent of all earlier text, and its last bytes.
    earlier: (Extent, Vec<u8>),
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

    /// Locates the `fault` that makes case number `case` illegal. Until one case has been read, the
    /// cause may be that the input is for another problem than was guessed.
    #[doc(hidden)]
    pub fn reject(&self, fault: Fault, case: u64) -> Diagnostic {
        let mut diagnostic = self.locate(fault, Some(case));
        if let (Some(problem), 1) = (self.guess, case) {
            diagnostic.message += &format!("; the input was taken for the {problem} (see -p)");
        }
        diagnostic
    }

    /// Gives `fault` its line and column. In a mapped file this counts all lines before it.
    pub fn locate(&self, fault: Fault, case: Option<u64>) -> Diagnostic {
        let text = self.batch.text();
        let (start, tail) = match self.batch.in_whole() {
            None => (self.earlier.0, self.earlier.1.as_slice()),
            Some((whole, offset)) => {
                let (before, mut extent, mut at) = (&whole.text()[..offset], Extent::default(), 0);
                while at < offset {
                    // In steps that split no character, to keep the resident set small.
                    let near = offset.min(at + REACH);
                    let end =
                        near + before[near..].iter().take_while(|byte| !byte.is_ascii()).count();
                    extent = extent.then(Extent::of(self.kernel, &before[at..end]));
                    release(&before[at..end]);
                    at = end;
                }
                (extent, before)
            }
        };
        let place = |offset: usize| {
            let extent = start.then(Extent::of(self.kernel, &text[..offset]));
            (extent.lines + 1, extent.columns + 1)
        };
        let Fault { rule, span, mut message, related } = fault;
        if let Some((line, column)) = related.map(place) {
            message += &format!(" line {line}, column {column}");
        }
        let (line, column) = place(span.start);
        let (before, from) = text.split_at(span.start);
        let excerpt = Excerpt::new(&last_bytes(tail, before), from, span.len());
        Diagnostic { file: self.name.to_string(), line, column, case, rule, message, excerpt }
    }
}

/// As much of the end of `first` and `second` together as an excerpt shows.
fn last_bytes(first: &[u8], second: &[u8]) -> Vec<u8> {
    let second = &second[second.len().saturating_sub(CLIP + 1)..];
    [&first[first.len().saturating_sub(CLIP + 1 - second.len())..], second].concat()
}

/// What to do after a reading was accepted.
#[derive(Debug)]
#[non_exhaustive]
pub enum Next {
    /// The guess was right: go on with the next batch.
    Batch,
    /// The guess was wrong. Append the next batches to this rest and read it again.
    Extend(Batch),
    /// The input is read to its end.
    End,
    /// The earliest fault of the input.
    Fail(Error),
}

/// An input whose problem is known.
#[derive(Debug)]
pub struct Document<'r> {
    input: Input<'r>,
    problem: Problem,
    /// The number of cases, once it is known: from the first line, or from `0 0`.
    total: Option<u64>,
    all_given_out: bool,
    /// No text yet, at the place after all accepted text.
    frontier: Accepted,
    accepted_bytes: u64,
    /// The offset of the illegal case or the trailing text at which reading has stopped. Unlike the end
    /// of the accepted text, it does not depend on where batches were cut.
    stopped_at: Option<u64>,
    /// The latest text that holds a number.
    pub(crate) latest: Accepted,
    warnings: Vec<Diagnostic>,
}

impl<'r> Document<'r> {
    /// Reads up to the first case. Without `problem`, the content decides.
    pub fn open(input: Input<'r>, problem: Option<Problem>, kernel: Kernel) -> Result<Self, Error> {
        Self::try_open(input, problem, kernel).map_err(|refused| refused.0)
    }

    /// [`Document::open`], which gives the input back with an error.
    #[doc(hidden)]
    pub fn try_open(
        mut input: Input<'r>,
        problem: Option<Problem>,
        kernel: Kernel,
    ) -> Result<Self, Box<(Error, Input<'r>)>> {
        let mut wanted = 4 * FAULT_MARGIN;
        let (preamble, peeked) = loop {
            let (text, ended) = input.peek(wanted);
            match preamble::read(text, ended, problem) {
                Err(Halt::Incomplete) if text.len() >= wanted => wanted = 2 * text.len(),
                outcome => break (outcome, text.len()),
            }
        };
        let length = preamble.as_ref().map_or(peeked, |preamble| preamble.length);
        let (name, batch) = (input.shared_name(), input.take(length));
        let start = Accepted {
            name,
            kernel,
            guess: preamble.as_ref().ok().filter(|_| problem.is_none()).map(|found| found.problem),
            batch,
            offset: 0,
            length,
            cases_before: 0,
            cases: 0,
            earlier: Default::default(),
        };
        let preamble = match preamble {
            Ok(preamble) => preamble,
            Err(halt) => {
                let error = match (input.check(), halt) {
                    (Err(error), _) => error,
                    (_, Halt::Fault(fault)) => Error::Invalid(start.locate(*fault, None).into()),
                    _ => unreachable!("only a failed stream stays incomplete"),
                };
                return Err((error, input).into());
            }
        };
        let mut document = Self {
            input,
            problem: preamble.problem,
            total: preamble.promised,
            all_given_out: false,
            frontier: start.clone(),
            accepted_bytes: 0,
            stopped_at: None,
            warnings: preamble.titles.map(|fault| start.locate(fault, None)).into_iter().collect(),
            latest: start.clone(),
        };
        document
            .advance(&start, start.batch.is_streamed().then(|| Extent::of(kernel, start.text())));
        Ok(document)
    }

    /// The problem that it is for.
    pub fn problem(&self) -> Problem {
        self.problem
    }

    /// The length of its text, if that is known in advance.
    pub fn length(&self) -> Option<u64> {
        self.input.length()
    }

    /// The bytes given out in batches so far.
    pub fn given_out(&self) -> u64 {
        self.input.taken()
    }

    /// The bytes and the cases accepted so far.
    pub fn accepted(&self) -> (u64, u64) {
        (self.accepted_bytes, self.frontier.cases_before)
    }

    /// The length of the text, once reading has stopped. A stream is read on to learn it, but for no more
    /// than `most` bytes past the fault or the trailing text at which reading stopped.
    #[doc(hidden)]
    pub fn measure(self, most: u64) -> u64 {
        self.input.measure(self.stopped_at.unwrap_or(self.accepted_bytes).saturating_add(most))
    }

    /// The most cases that the next reading to be accepted may hold.
    pub fn cases_left(&self) -> u64 {
        self.total.map_or(u64::MAX, |total| total - self.frontier.cases_before)
    }

    /// Whether `reading` went past the last case, and must be redone with [`Document::cases_left`].
    pub fn is_overrun_by(&self, reading: &Reading) -> bool {
        reading.cases + u64::from(reading.stop == Stop::Terminator) > self.cases_left()
    }

    /// The warnings that have come up since the last call.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.warnings)
    }

    /// The next batch, of about `target` bytes or one larger case; `None` after the last.
    pub fn next_batch(&mut self, target: usize) -> Result<Option<Batch>, Error> {
        if self.all_given_out {
            return Ok(None);
        }
        // A case that no batch of a stream could hold is not waited for.
        let worth = |more: usize| if more <= MAX_UNREAD { more } else { target.min(MAX_UNREAD) };
        let mut wanted = 1;
        let length = loop {
            let (text, ended) = self.input.peek(wanted);
            match split::cut(self.problem, text, target.max(1)) {
                Ok(length) => break length,
                Err(Wanted(more)) if !ended && (wanted..worth(more)).contains(&text.len()) => {
                    wanted = worth(more);
                }
                Err(_) if text.is_empty() && !ended => return self.input.check().map(|()| None),
                Err(_) => break text.len(),
            }
        };
        Ok(Some(self.give_out(length)))
    }

    /// The next `length` bytes, for a place that is known to be inside a case; `None` after the last.
    #[doc(hidden)]
    pub fn next_bytes(&mut self, length: usize) -> Result<Option<Batch>, Error> {
        if self.all_given_out {
            return Ok(None);
        }
        let (text, ended) = self.input.peek(length.max(1));
        if text.is_empty() && !ended {
            return self.input.check().map(|()| None);
        }
        let length = text.len().min(length.max(1));
        Ok(Some(self.give_out(length)))
    }

    fn give_out(&mut self, length: usize) -> Batch {
        let batch = self.input.take(length);
        self.all_given_out = batch.is_last();
        batch
    }

    /// `batch`, which starts where the accepted text ends, with its place but none of it accepted.
    pub(crate) fn unread(&self, batch: &Batch) -> Accepted {
        Accepted { batch: batch.clone(), length: 0, cases: 0, ..self.frontier.clone() }
    }

    /// Takes the first `length` bytes of `batch` as a part of a large case, which may end with them.
    pub(crate) fn accept_segment(
        &mut self,
        batch: Batch,
        length: usize,
        ends_case: bool,
        warning: Option<Diagnostic>,
    ) -> (Accepted, Next) {
        let accepted = Accepted { length, cases: ends_case.into(), ..self.unread(&batch) };
        self.warnings.extend(warning);
        self.advance(&accepted, Some(Extent::of(accepted.kernel, accepted.text())));
        if ends_case {
            self.latest = accepted.clone();
        }
        let next = match self.cases_left() {
            0 => self.after_last_case(),
            _ => Next::Extend(self.frontier.batch.clone()),
        };
        (accepted, next)
    }

    /// Takes the reading of the batch that starts where the accepted text ends.
    ///
    /// # Panics
    /// If the reading [overruns](Document::is_overrun_by) the document.
    pub fn accept(&mut self, batch: Batch, reading: Reading) -> (Accepted, Next) {
        assert!(!self.is_overrun_by(&reading), "the batch must be read again with a limit");
        let Reading { cases, consumed, stop, extent } = reading;
        let accepted = Accepted { batch, length: consumed, cases, ..self.frontier.clone() };
        if cases > 0 {
            if accepted.cases_before == 0 {
                let shape = rows::check_shape(Words::new(accepted.text(), 0, true));
                self.warnings.extend(shape.map(|fault| accepted.locate(fault, Some(1))));
            }
            self.latest = accepted.clone();
        }
        self.advance(&accepted, extent);
        if stop == Stop::Terminator {
            self.total = Some(self.frontier.cases_before);
        }
        let next = match stop {
            _ if self.cases_left() == 0 => self.after_last_case(),
            Stop::Halt(Halt::Incomplete) => Next::Extend(self.frontier.batch.clone()),
            Stop::Halt(Halt::Fault(fault)) => {
                self.fail(self.accepted_bytes, accepted.reject(*fault, self.frontier.first_case()))
            }
            _ if accepted.batch.is_last() => self.ends_early(),
            _ => Next::Batch,
        };
        (accepted, next)
    }

    /// Fails if the text that was read cannot be trusted, because a mapped file has shrunk since.
    /// Whoever stops before the end asks this.
    pub fn confirm(&mut self) -> Result<(), Error> {
        if self.input.whole().is_some() { self.input.check() } else { Ok(()) }
    }

    fn advance(&mut self, accepted: &Accepted, extent: Option<Extent>) {
        self.accepted_bytes += accepted.length as u64;
        self.frontier.offset = self.accepted_bytes;
        self.frontier.batch = accepted.batch.after(accepted.length);
        self.frontier.cases_before += accepted.cases;
        if let Some(extent) = extent {
            let (earlier, tail) = &self.frontier.earlier;
            self.frontier.earlier = (earlier.then(extent), last_bytes(tail, accepted.text()));
        } else if let Some(whole) = self.input.whole() {
            whole.finish_before(self.accepted_bytes as usize - accepted.length);
        }
    }

    fn after_last_case(&mut self) -> Next {
        let rest = &self.frontier.batch;
        let mut words = Words::new(rest.text(), 0, rest.is_last());
        words.skip_gap();
        let (start, length) = (words.at, rest.text().len());
        if start == length && !rest.is_last() {
            let gap = Accepted { length, cases: 0, ..self.frontier.clone() };
            self.advance(&gap, gap.batch.is_streamed().then(|| Extent::of(gap.kernel, gap.text())));
            return Next::Batch;
        } else if start + FAULT_MARGIN > length && !rest.is_last() {
            return Next::Extend(rest.clone());
        } else if start < length {
            let end = if self.problem.counts_cases() {
                "the last case that the first line promises"
            } else {
                "the closing `0 0`"
            };
            let fault =
                Fault::new("trailing-text", start..length, format!("ignored the text after {end}"));
            self.warnings.push(self.frontier.locate(fault, None));
            self.stopped_at = Some(self.accepted_bytes + start as u64);
        } else {
            self.accepted_bytes += length as u64;
        }
        self.end()
    }

    fn ends_early(&mut self) -> Next {
        let text = self.latest.text();
        let at = text.iter().rposition(u8::is_ascii_digit).unwrap_or(0);
        let cases = self.frontier.cases_before;
        let Some(promised) = self.total else {
            let fault = Fault::new(
                "no-terminator",
                at..at + 1,
                "the input ends without `0 0`, so it may be cut short",
            );
            self.warnings.push(self.latest.locate(fault, None));
            return self.end();
        };
        let plural = if promised == 1 { "" } else { "s" };
        let message = format!(
            "the first line promises {promised} case{plural}, but the input ends after {cases}"
        );
        let fault = Fault::new("too-few-cases", at..at + 1, message);
        self.fail(self.accepted_bytes, self.latest.reject(fault, cases + 1))
    }

    fn end(&mut self) -> Next {
        self.input.check().map_or_else(Next::Fail, |()| Next::End)
    }

    /// Ends the reading with `diagnostic`, about the case at the offset `case_start` of the input.
    pub(crate) fn fail(&mut self, case_start: u64, diagnostic: Diagnostic) -> Next {
        self.stopped_at = Some(case_start);
        // A truncated map reads as NULs, and the fault that they cause is not the text's.
        Next::Fail(self.confirm().err().unwrap_or_else(|| Error::Invalid(diagnostic.into())))
    }
}
