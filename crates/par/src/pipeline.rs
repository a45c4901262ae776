//! The one pipeline: cut an input into batches, read them concurrently, accept them in order.

use std::{ops::ControlFlow, time::Instant};

use casemill_io::{Accepted, Batch, Cases, Document, Format, Next, Segment, SegmentReader};

use crate::{
    Error, Mill,
    in_order::{InOrder, Shared},
    supply::Supply,
};

/// What the pipeline has made of some accepted text.
#[derive(Debug)]
pub enum Collected<'a, T, Board> {
    /// A worker's result for the whole cases of a batch.
    Batch(T),
    /// A part of a large case of a stream. No worker sees it, since it depends on the part before.
    Segment(Segment<'a, Board>),
}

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
        self.read_in_segments(document, &|_| true, work, |accepted, collected| match collected {
            Collected::Batch(result) => collect(accepted, result),
            Collected::Segment(_) => unreachable!("every case is held whole"),
        })
    }

    /// [`Mill::read`], except that a large case of a stream may come in segments, unless the job
    /// `needs_whole` the case with that number.
    #[doc(hidden)]
    pub fn read_in_segments<F: Format, Scratch: Default + Send, T: Send, E: From<Error>>(
        &self,
        document: &mut Document,
        needs_whole: &dyn Fn(u64) -> bool,
        work: impl Fn(&mut Cases<F>, &mut Scratch) -> T + Sync,
        mut collect: impl FnMut(&Accepted, Collected<T, F::Board>) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E> {
        assert_eq!(document.problem(), F::PROBLEM);
        let (options, shared, work) = (&self.read_options(), Shared::default(), &work);
        let job = |batch: &Batch, most: u64| {
            let batch = batch.clone();
            move |(format, scratch): &mut (F, Scratch)| {
                let (started, mut cases) =
                    (Instant::now(), Cases::new(format, &batch, most, options));
                (work(&mut cases, scratch), cases.finish(), started.elapsed())
            }
        };
        let mut supply = Supply::new(self);
        let outcome = self.scope(document.length(), |scope| {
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
                let (mut batch, ticket) = window.pop().ok_or_else(|| supply.failure())?;
                // Until the accepted text ends where a batch does, the rest is read step by step.
                let (mut ticket, mut large) = (Some(ticket), None::<SegmentReader<F>>);
                loop {
                    let (accepted, collected, next) = if let Some(reader) = &mut large {
                        let (accepted, segment, next) = reader.read(document, batch, options);
                        (accepted, Collected::Segment(segment), next)
                    } else {
                        let start = || window.start(job(&batch, document.cases_left()));
                        let (mut result, mut reading, time) =
                            ticket.take().unwrap_or_else(start).wait();
                        supply.pace(batch.text().len(), time);
                        if document.is_overrun_by(&reading) {
                            (result, reading, _) = start().wait();
                        }
                        let (accepted, next) = document.accept(batch, reading);
                        (accepted, Collected::Batch(result), next)
                    };
                    let flow = collect(&accepted, collected)?;
                    supply.count(document, accepted.cases());
                    batch = match next {
                        _ if flow.is_break() => return Ok(()),
                        Next::Batch => break,
                        Next::Extend(rest) => rest,
                        Next::Fail(error) => return Err(Error::Io(error).into()),
                        _ => return Ok(()),
                    };

                    // Where a large case ends or begins, the text at hand is read before any is added.
                    if large.take_if(|_| accepted.cases() > 0).is_some() {
                        continue;
                    } else if large.is_none() && !needs_whole(document.accepted().1 + 1) {
                        large = SegmentReader::open(document, &batch, options);
                        if large.is_some() {
                            continue;
                        }
                    }
                    let next = || match window.pop() {
                        Some((next, _)) => Some(next),
                        None if large.is_some() => supply.next_segment(document),
                        None => supply.next(document),
                    };
                    if !extend(&mut batch, next) {
                        return Err(supply.failure().into());
                    }
                }
            }
        });
        // A file that changes under its map explains any fault, and spoils any result.
        document.confirm().map_err(Error::Io)?;
        outcome
    }
}

/// Appends the `next` batches to `batch`, and returns false if there are none. At least doubling it
/// keeps the total of all attempts to read it linear.
fn extend(batch: &mut Batch, mut next: impl FnMut() -> Option<Batch>) -> bool {
    let unread = batch.text().len();
    while batch.text().len() <= 2 * unread && !batch.is_last() {
        match next() {
            Some(next) => batch.append(&next),
            None => return batch.text().len() > unread,
        }
    }
    true
}
