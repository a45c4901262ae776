//! The one pipeline: cut an input into batches, read them concurrently, accept them in order.

use std::{ops::ControlFlow, time::Instant};

use casemill_io::{Accepted, Batch, Cases, Document, Format, Next};

use crate::{
    Error, Mill,
    in_order::{InOrder, Shared},
    supply::Supply,
};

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
                let (started, mut cases) =
                    (Instant::now(), Cases::new(format, &batch, most, options));
                (work(&mut cases, scratch), cases.finish(), started.elapsed())
            }
        };
        let mut supply = Supply::new(self);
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
                    let (mut result, mut reading, time) = ticket.wait();
                    supply.pace(batch.text().len(), time);
                    if document.is_overrun_by(&reading) {
                        (result, reading, _) =
                            window.start(job(&batch, document.cases_left())).wait();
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
