//! Jobs that run in any order and are collected in the order they were given.
//!
//! The calling thread only hands out and collects. The pool's threads never block, so any of them is
//! free to take a share of a large case.

use std::{
    collections::VecDeque,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver},
    },
};

use rayon::ScopeFifo;

use crate::{Mill, progress::lock};

/// The most bytes in flight, but for a single job that is larger.
pub(crate) const WINDOW_BYTES: usize = 128 << 20;

/// A shorter input is one batch, and is done before a thread could start.
const LEAST_SHARED_INPUT: u64 = 32 << 10;

/// A bounded window of jobs. Each has a tag, which stays with the calling thread, and gets a scratch
/// value that earlier jobs have used.
pub(crate) struct InOrder<'q, 'scope, Scratch, Tag, T> {
    /// Without one, a job runs at once on the calling thread.
    scope: Option<&'q ScopeFifo<'scope>>,
    shared: &'scope Shared<Scratch>,
    waiting: VecDeque<(Tag, usize, Ticket<T>)>,
    bytes: usize,
    most_jobs: usize,
}

pub(crate) struct Shared<Scratch> {
    scratch: Mutex<Vec<Scratch>>,
    abandoned: AtomicBool,
}

impl<Scratch> Default for Shared<Scratch> {
    fn default() -> Self {
        Self { scratch: Mutex::default(), abandoned: AtomicBool::default() }
    }
}

/// The result of a job, now or later.
pub(crate) struct Ticket<T> {
    receiver: Receiver<T>,
    received: Option<T>,
}

impl<T> Ticket<T> {
    fn is_ready(&mut self) -> bool {
        self.received = self.received.take().or_else(|| self.receiver.try_recv().ok());
        self.received.is_some()
    }

    pub(crate) fn wait(self) -> T {
        self.received.unwrap_or_else(|| self.receiver.recv().expect("a job panicked"))
    }
}

impl<'q, 'scope, Scratch: Default + Send, Tag, T: Send + 'scope>
    InOrder<'q, 'scope, Scratch, Tag, T>
{
    pub(crate) fn new(
        mill: &Mill,
        scope: Option<&'q ScopeFifo<'scope>>,
        shared: &'scope Shared<Scratch>,
    ) -> Self {
        // Two jobs a thread, so that none waits for the calling thread to wake.
        Self {
            scope,
            shared,
            waiting: VecDeque::new(),
            bytes: 0,
            most_jobs: 2 * mill.threads() + 1,
        }
    }

    /// Starts a job outside the order.
    pub(crate) fn start(&self, job: impl FnOnce(&mut Scratch) -> T + Send + 'scope) -> Ticket<T> {
        let ((sender, receiver), shared) = (mpsc::sync_channel(1), self.shared);
        let run = move || {
            if !shared.abandoned.load(Relaxed) {
                let spare = lock(&shared.scratch).pop();
                let mut scratch = spare.unwrap_or_default();
                let result = job(&mut scratch);
                lock(&shared.scratch).push(scratch);
                let _ = sender.send(result);
            }
        };
        match self.scope {
            Some(scope) => scope.spawn_fifo(|_| run()),
            None => run(),
        }
        Ticket { receiver, received: None }
    }

    /// Starts a job that holds `bytes` of memory until it is collected.
    pub(crate) fn push(
        &mut self,
        tag: Tag,
        bytes: usize,
        job: impl FnOnce(&mut Scratch) -> T + Send + 'scope,
    ) {
        self.bytes += bytes;
        self.waiting.push_back((tag, bytes, self.start(job)));
    }

    /// Whether to give another job before collecting one. A finished job goes first, because the
    /// next may be slow to come, as from a pipe.
    pub(crate) fn wants_more(&mut self) -> bool {
        let has_room = self.waiting.len() < self.most_jobs && self.bytes < WINDOW_BYTES;
        has_room && !self.waiting.front_mut().is_some_and(|(.., ticket)| ticket.is_ready())
    }

    /// The oldest job.
    pub(crate) fn pop(&mut self) -> Option<(Tag, Ticket<T>)> {
        let (tag, bytes, ticket) = self.waiting.pop_front()?;
        self.bytes -= bytes;
        Some((tag, ticket))
    }
}

impl<Scratch, Tag, T> Drop for InOrder<'_, '_, Scratch, Tag, T> {
    fn drop(&mut self) {
        self.shared.abandoned.store(true, Relaxed);
    }
}

impl Mill {
    /// Runs `body` on this thread, with a scope for jobs unless the input's `length` is too short.
    pub(crate) fn scope<'scope, T>(
        &self,
        length: Option<u64>,
        body: impl FnOnce(Option<&ScopeFifo<'scope>>) -> T,
    ) -> T {
        match length.is_none_or(|length| length >= LEAST_SHARED_INPUT).then(|| self.pool()) {
            Some(Ok(pool)) => pool.in_place_scope_fifo(|scope| body(Some(scope))),
            _ => body(None),
        }
    }

    /// Runs `work` on each of `jobs` and gives `collect` the results in order, on this thread.
    ///
    /// A job comes with the bytes that it and its result will hold. Only a bounded window of jobs is
    /// in flight, so a slow `collect` slows the rest. `Scratch` is kept from job to job.
    pub fn map_in_order<Job: Send, Scratch: Default + Send, T: Send, E>(
        &self,
        jobs: impl IntoIterator<Item = (Job, usize)>,
        work: impl Fn(Job, &mut Scratch) -> T + Sync,
        mut collect: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut jobs, shared, work) = (jobs.into_iter().fuse(), Shared::default(), &work);
        self.scope(None, |scope| {
            let mut window = InOrder::new(self, scope, &shared);
            loop {
                while window.wants_more()
                    && let Some((job, bytes)) = jobs.next()
                {
                    window.push((), bytes, move |scratch| work(job, scratch));
                }
                let Some(((), ticket)) = window.pop() else { return Ok(()) };
                collect(ticket.wait())?;
            }
        })
    }
}
