//! An input as a whole: cutting it into batches, and accepting their readings in order.
//!
//! A [`Document`] has two places in its input. Batches are *given out* from the later one, each cut where
//! a case probably starts ([`split`]). The earlier one is the end of the *accepted* text, which is known
//! to be a true boundary between cases.
//!
//! ```text
//! |------ accepted ------|-- batch 3 --|-- batch 4 --|-- batch 5 --|---- not cut yet ----
//! ```
//!
//! Batch 3 starts at a true boundary, so its reading is right, and [`Document::accept`] takes it. If that
//! reading ended exactly at the end of the batch, batch 4 starts at a true boundary too. If it stopped
//! inside a case, the guess was wrong: the reading of batch 4 is thrown away, and its text is appended to
//! the rest of batch 3 and read again.
//!
//! The document also handles what no single batch can see: the text before the first case
//! ([`preamble`]), the number of cases, and the text after the last.

mod accepted;
mod preamble;
mod split;

use casemill_simd::Kernel;

pub use self::accepted::Accepted;
use self::split::{NeedsBytes, SEARCH_BYTES};
use crate::{
    Batch, Diagnostic, Error, Fault, Input, Problem, Reading,
    read::{FAULT_MARGIN, Stop, rows},
    text::{
        lines::Extent,
        words::{Halt, Words},
    },
};

/// The text that is first looked at for the preamble. It is doubled for as long as that is too little.
const FIRST_LOOK: usize = 4 * FAULT_MARGIN;

/// The most that a stream reads ahead to find the end of a batch. A header can promise any amount.
const MAX_READ_AHEAD: usize = 2 * SEARCH_BYTES;

/// What to do after a reading was accepted.
#[derive(Debug)]
#[non_exhaustive]
pub enum Next {
    /// The reading ended with its batch, so go on with the reading of the next batch.
    Batch,
    /// The reading stopped before the end of its batch. Append the next batches to this rest, and read
    /// that.
    Extend(Batch),
    /// The input is read to its end.
    End,
    /// This is the earliest fault of the input.
    Fail(Error),
}

/// An input whose problem is known.
#[derive(Debug)]
pub struct Document<'r> {
    input: Input<'r>,
    problem: Problem,
    /// The number of cases, once it is known from the first line or from the closing `0 0`.
    total_cases: Option<u64>,
    is_all_given_out: bool,
    accepted_bytes: u64,
    /// The place after all accepted text. Its batch is the rest of the last one that was accepted.
    rest: Accepted,
    /// The last accepted text that holds a number. An input that ends too early is reported there.
    pub(crate) latest: Accepted,
    /// The offset of the illegal case or the trailing text at which reading has stopped. Unlike the end
    /// of the accepted text, it does not depend on where batches were cut.
    stopped_at: Option<u64>,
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
        let mut wanted = FIRST_LOOK;
        let (preamble, looked_at) = loop {
            let (text, ends_input) = input.peek(wanted);
            match preamble::read(text, ends_input, problem) {
                Err(Halt::Incomplete) if text.len() >= wanted => wanted = 2 * text.len(),
                outcome => break (outcome, text.len()),
            }
        };
        let length = preamble.as_ref().map_or(looked_at, |preamble| preamble.length);
        let mut start = Accepted {
            name: input.shared_name(),
            kernel,
            guess: None,
            batch: input.take(length),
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
                    (_, Halt::Incomplete) => unreachable!("only a failed stream stays incomplete"),
                };
                return Err((error, input).into());
            }
        };
        start.guess = problem.is_none().then_some(preamble.problem);
        let mut document = Self {
            input,
            problem: preamble.problem,
            total_cases: preamble.promised_cases,
            is_all_given_out: false,
            accepted_bytes: 0,
            rest: start.clone(),
            latest: start.clone(),
            stopped_at: None,
            warnings: Vec::from_iter(preamble.titles.map(|fault| start.locate(fault, None))),
        };
        document.move_past(&start, None);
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

    /// The bytes and the cases accepted so far.
    pub fn accepted(&self) -> (u64, u64) {
        (self.accepted_bytes, self.rest.cases_before)
    }

    /// The number of cases that are not accepted yet, or `u64::MAX` while that is not known.
    pub fn cases_left(&self) -> u64 {
        self.total_cases.map_or(u64::MAX, |total| total - self.rest.cases_before)
    }

    /// The warnings that have come up since the last call.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.warnings)
    }

    /// Fails if the text that was read cannot be trusted, because a mapped file has changed since.
    #[doc(hidden)]
    pub fn check_unchanged(&mut self) -> Result<(), Error> {
        if self.input.length().is_some() { self.input.check() } else { Ok(()) }
    }

    /// The length of the text, once reading has stopped. A stream is read on to learn it, but for no more
    /// than `most` bytes past the fault or the trailing text at which reading stopped.
    #[doc(hidden)]
    pub fn measure(self, most: u64) -> u64 {
        let stopped_at = self.stopped_at.unwrap_or(self.accepted_bytes);
        self.input.measure(stopped_at.saturating_add(most))
    }
}

/// Giving batches out.
impl Document<'_> {
    /// The next batch, of about `target` bytes or of one larger case; `None` after the last.
    pub fn next_batch(&mut self, target: usize) -> Result<Option<Batch>, Error> {
        if self.is_all_given_out {
            return Ok(None);
        }
        let mut wanted = 1;
        let length = loop {
            let (text, ends_input) = self.input.peek(wanted);
            let needed = match split::cut(self.problem, text, target.max(1)) {
                Ok(length) => break length,
                Err(NeedsBytes(needed)) if needed <= MAX_READ_AHEAD => needed,
                // A case that no batch of a stream could hold is not waited for.
                Err(_) => target.min(MAX_READ_AHEAD),
            };
            let has_failed = !ends_input && text.len() < wanted;
            if has_failed && text.is_empty() {
                return self.input.check().map(|()| None);
            } else if has_failed || ends_input || text.len() >= needed {
                break text.len();
            }
            wanted = needed;
        };
        Ok(Some(self.give_out(length)))
    }

    /// The next `length` bytes, for a place that is known to be inside a case; `None` after the last.
    #[doc(hidden)]
    pub fn next_bytes(&mut self, length: usize) -> Result<Option<Batch>, Error> {
        if self.is_all_given_out {
            return Ok(None);
        }
        let (text, ends_input) = self.input.peek(length.max(1));
        if text.is_empty() && !ends_input {
            return self.input.check().map(|()| None);
        }
        let length = text.len().min(length.max(1));
        Ok(Some(self.give_out(length)))
    }

    /// The bytes given out in batches so far.
    #[doc(hidden)]
    pub fn given_out(&self) -> u64 {
        self.input.taken()
    }

    fn give_out(&mut self, length: usize) -> Batch {
        let batch = self.input.take(length);
        self.is_all_given_out = batch.is_last();
        batch
    }
}

/// Accepting their readings.
impl Document<'_> {
    /// Whether `reading` went past the last case. A worker cannot know how many cases come before its
    /// batch, so this can happen, and the batch must then be read again with [`Document::cases_left`].
    #[doc(hidden)]
    pub fn is_overrun_by(&self, reading: &Reading) -> bool {
        reading.cases + u64::from(reading.stop == Stop::Terminator) > self.cases_left()
    }

    /// Takes the reading of the batch that starts where the accepted text ends.
    ///
    /// # Panics
    /// If the reading [overruns](Document::is_overrun_by) the document.
    #[doc(hidden)]
    pub fn accept(&mut self, batch: Batch, reading: Reading) -> (Accepted, Next) {
        assert!(!self.is_overrun_by(&reading), "the batch must be read again with a limit");
        let Reading { cases, consumed, stop, extent } = reading;
        let accepted = Accepted { batch, length: consumed, cases, ..self.rest.clone() };
        if cases > 0 && accepted.cases_before == 0 {
            let warning = rows::check_shape(Words::new(accepted.text(), 0, true));
            self.warnings.extend(warning.map(|fault| accepted.locate(fault, Some(1))));
        }
        self.move_past(&accepted, extent);
        if stop == Stop::Terminator {
            self.total_cases = Some(self.rest.cases_before);
        }
        let next = match stop {
            _ if self.cases_left() == 0 => self.after_last_case(),
            Stop::Halt(Halt::Incomplete) => Next::Extend(self.rest.batch.clone()),
            Stop::Halt(Halt::Fault(fault)) => {
                let diagnostic = accepted.locate_illegal(*fault, self.rest.first_case());
                self.fail(self.accepted_bytes, diagnostic)
            }
            _ if accepted.batch.is_last() => self.ends_early(),
            _ => Next::Batch,
        };
        (accepted, next)
    }

    /// `batch`, which starts where the accepted text ends, with its place but none of it accepted.
    pub(crate) fn place_of(&self, batch: &Batch) -> Accepted {
        Accepted { batch: batch.clone(), length: 0, cases: 0, ..self.rest.clone() }
    }

    /// Takes the first `length` bytes of `batch` as a segment of a large case.
    pub(crate) fn accept_segment(
        &mut self,
        batch: Batch,
        length: usize,
        ends_case: bool,
    ) -> (Accepted, Next) {
        let accepted = Accepted { batch, length, cases: ends_case.into(), ..self.rest.clone() };
        self.move_past(&accepted, None);
        let next = match self.cases_left() {
            0 => self.after_last_case(),
            _ => Next::Extend(self.rest.batch.clone()),
        };
        (accepted, next)
    }

    pub(crate) fn warn(&mut self, warning: Diagnostic) {
        self.warnings.push(warning);
    }

    /// Ends the reading with `diagnostic`, about the case at the offset `case_start` of the input.
    pub(crate) fn fail(&mut self, case_start: u64, diagnostic: Diagnostic) -> Next {
        self.stopped_at = Some(case_start);
        // A truncated map reads as NULs. The fault that they cause is not the text's, so it gives way.
        Next::Fail(
            self.check_unchanged().err().unwrap_or_else(|| Error::Invalid(diagnostic.into())),
        )
    }

    /// Moves the end of the accepted text past `accepted`. A worker may have counted its `extent`.
    fn move_past(&mut self, accepted: &Accepted, extent: Option<Extent>) {
        if accepted.batch.is_streamed() {
            let extent = extent.unwrap_or_else(|| Extent::of(accepted.kernel, accepted.text()));
            self.rest.earlier = self.rest.earlier.then(accepted.text(), extent);
        } else {
            accepted.batch.mark_earlier_text_finished();
        }
        if accepted.cases > 0 {
            self.latest = accepted.clone();
        }
        self.accepted_bytes += accepted.length as u64;
        self.rest.offset = self.accepted_bytes;
        self.rest.batch = accepted.batch.after(accepted.length);
        self.rest.cases_before += accepted.cases;
    }

    /// All cases are read, and only white space should be left.
    fn after_last_case(&mut self) -> Next {
        let rest = &self.rest.batch;
        let length = rest.text().len();
        let mut words = Words::new(rest.text(), 0, rest.is_last());
        words.skip_gap();
        let next_word = words.at;

        if next_word == length {
            let ends_input = rest.is_last();
            self.move_past(&Accepted { length, cases: 0, ..self.rest.clone() }, None);
            return if ends_input { self.end() } else { Next::Batch };
        } else if next_word + FAULT_MARGIN > length && !rest.is_last() {
            return Next::Extend(rest.clone());
        }
        let message = format!("ignored the text after {}", self.problem.end_of_data());
        let fault = Fault::new("trailing-text", next_word..length, message);
        self.warnings.push(self.rest.locate(fault, None));
        self.stopped_at = Some(self.accepted_bytes + next_word as u64);
        self.end()
    }

    /// The input has ended after a whole case, but without `0 0` or with fewer cases than it promised.
    fn ends_early(&mut self) -> Next {
        let last_digit = self.latest.text().iter().rposition(u8::is_ascii_digit).unwrap_or(0);
        let place = last_digit..last_digit + 1;
        let cases = self.rest.cases_before;
        let Some(promised) = self.total_cases else {
            let message = "the input ends without `0 0`, so it may be cut short";
            self.warnings
                .push(self.latest.locate(Fault::new("no-terminator", place, message), None));
            return self.end();
        };
        let plural = if promised == 1 { "" } else { "s" };
        let message = format!(
            "the first line promises {promised} case{plural}, but the input ends after {cases}"
        );
        let fault = Fault::new("too-few-cases", place, message);
        self.fail(self.accepted_bytes, self.latest.locate_illegal(fault, cases + 1))
    }

    fn end(&mut self) -> Next {
        self.input.check().map_or_else(Next::Fail, |()| Next::End)
    }
}
