//! The one pipeline: cut an input into batches, read them concurrently, accept them in order.

use std::ops::ControlFlow;

use casemill_io::{Accepted, Batch, Cases, Document, Format, Next};

use crate::{
    Error, Mill,
    in_order::{InOrder, Shared, WINDOW_BYTES},
};

const LEAST_BATCH: u64 = 16 << 10;
/// Large enough that the calling thread's work on a batch is a small part of a worker's.
const MAPPED_BATCH: u64 = 16 << 20;
/// Small enough that a worker finds the text still in cache.
const STREAMED_BATCH: u64 = 1 << 20;

impl Mill {
    /// Runs `work` on the cases of each batch, and gives `collect` the results in input order, on this
    /// thread, until the input ends, `collect` breaks, or the earliest fault is reached.
    ///
    /// A batch is cut on a guess. `work` may therefore see cases again, or cases past the end, and
    /// must have no effect but its result: only results that are certain are collected.
    ///
    /// # Panics
    /// If `document` is not for the problem of `F`.
    pub fn read<F: Format, Scratch: Default + Send, T: Send, E: From<Error>>(
        &self,
        document: &mut Document,
        work: impl Fn(&mut Cases<F>, &mut Scratch) -> T + Sync,
        mut collect: impl FnMut(&Accepted, T) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E> {
        assert_eq!(document.problem(), F::PROBLEM);
        let (options, shared, work) = (&self.read_options(), Shared::default(), &work);
        let job = |batch: &Batch, most: u64| {
            let batch = batch.clone();
            move |(format, scratch): &mut (F, Scratch)| {
                let mut cases = Cases::new(format, &batch, most, options);
                (work(&mut cases, scratch), cases.finish())
            }
        };
        let mut supply = Supply { mill: self, failure: None, counted: 0 };
        self.scope(document.length(), |scope| {
            let mut window = InOrder::new(self, scope, &shared);
            loop {
                while window.wants_more()
                    && let Some(batch) = supply.next(document)
                {
                    window.push(
                        batch.clone(),
                        batch.text().len(),
                        job(&batch, document.cases_left()),
                    );
                }
                let (mut batch, mut ticket) = window.pop().ok_or_else(|| supply.failure())?;
                loop {
                    let (mut result, mut reading) = ticket.wait();
                    if document.is_overrun_by(&reading) {
                        (result, reading) = window.start(job(&batch, document.cases_left())).wait();
                    }
                    let (accepted, next) = document.accept(batch, reading);
                    let flow = collect(&accepted, result)?;
                    supply.count(document, accepted.cases());
                    batch = match next {
                        _ if flow.is_break() => {
                            return Ok(document.confirm().map_err(Error::Io)?);
                        }
                        Next::Batch => break,
                        Next::Extend(rest) => rest,
                        Next::Fail(error) => return Err(Error::Io(error).into()),
                        _ => return Ok(()),
                    };
                    // At least doubling it keeps the total of all attempts linear.
                    let unread = batch.text().len();
                    while batch.text().len() <= 2 * unread && !batch.is_last() {
                        match window.pop().map(|(next, _)| next).or_else(|| supply.next(document)) {
                            Some(next) => batch.append(&next),
                            None if batch.text().len() > unread => break,
                            None => return Err(supply.failure().into()),
                        }
                    }
                    ticket = window.start(job(&batch, document.cases_left()));
                }
            }
        })
    }
}

/// The batches of a document. A failure to read waits until the text before it is dealt with.
struct Supply<'a> {
    mill: &'a Mill,
    failure: Option<casemill_io::Error>,
    /// The bytes that the progress knows of.
    counted: u64,
}

impl Supply<'_> {
    fn next(&mut self, document: &mut Document) -> Option<Batch> {
        if self.failure.is_some() {
            return None;
        }
        // Batches shrink towards the end of a file, so that the threads finish together. Those of a
        // stream grow from its start, so that a short one is shared out too.
        let (basis, most) = match document.length() {
            Some(length) => (length - document.given_out(), MAPPED_BATCH),
            None => (document.given_out(), STREAMED_BATCH),
        };
        let threads = self.mill.threads() as u64;
        let most = most.min(WINDOW_BYTES as u64 / (2 * threads));
        let share = (basis / (4 * threads)).min(most).max(LEAST_BATCH);
        let batch = document.next_batch(self.mill.config.batch_bytes.unwrap_or(share as usize));
        batch.unwrap_or_else(|error| {
            self.failure = Some(error);
            None
        })
    }

    fn count(&mut self, document: &Document, cases: u64) {
        let (bytes, _) = document.accepted();
        self.mill.progress.advance(bytes - std::mem::replace(&mut self.counted, bytes), cases);
    }

    fn failure(&mut self) -> Error {
        self.failure.take().expect("batches run out before the end only if reading fails").into()
    }
}
