//! Jobs that run in any order and are collected in the order in which they were given.
//!
//! The calling thread starts jobs until a *window* of them is in flight, waits for the oldest, and starts
//! more. The window is bounded in jobs and in bytes, so a slow consumer slows the workers and results cannot
//! pile up. Only the calling thread ever waits. The pool's threads never block, so any of them is free to
//! take a share of a large case.

use std::{
    collections::VecDeque,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver},
    },
};

use rayon::ScopeFifo;

use crate::{Mill, lock};

/// No further job is started once those in flight hold this many bytes.
pub(crate) const WINDOW_BYTES: usize = 128 << 20;

/// A shorter input is read on the calling thread, which is done with it before another could start.
const LEAST_SHARED_INPUT: u64 = 32 << 10;

/// The jobs in flight. Each gives a `T`, and may use a `Scratch` that earlier jobs have used. Its `Tag` is
/// whatever the calling thread wants to remember about it.
pub(crate) struct JobWindow<'a, 'scope, Scratch, Tag, T> {
    /// Without one, a job runs at once on the calling thread.
    scope: Option<&'a ScopeFifo<'scope>>,
    shared: &'scope Shared<Scratch>,
    /// The oldest job first, each with its tag and the bytes that it holds.
    waiting: VecDeque<(Tag, usize, Pending<T>)>,
    /// The sum of those bytes.
    bytes: usize,
    most_jobs: usize,
}

/// What the jobs of one window share. It must outlive the scope in which they run.
pub(crate) struct Shared<Scratch> {
    /// The values that no job is using.
    scratch: Mutex<Vec<Scratch>>,
    /// Set when the window is dropped, so that jobs which have not begun are skipped.
    abandoned: AtomicBool,
}

impl<Scratch> Default for Shared<Scratch> {
    fn default() -> Self {
        Self { scratch: Mutex::default(), abandoned: AtomicBool::default() }
    }
}

/// The result of a job, now or later.
pub(crate) struct Pending<T> {
    receiver: Receiver<T>,
    received: Option<T>,
}

impl<T> Pending<T> {
    fn is_ready(&mut self) -> bool {
        self.received = self.received.take().or_else(|| self.receiver.try_recv().ok());
        self.received.is_some()
    }

    pub(crate) fn wait(self) -> T {
        self.received.unwrap_or_else(|| self.receiver.recv().expect("a job panicked"))
    }
}

impl<'a, 'scope, Scratch: Default + Send, Tag, T: Send + 'scope>
    JobWindow<'a, 'scope, Scratch, Tag, T>
{
    pub(crate) fn new(
        mill: &Mill,
        scope: Option<&'a ScopeFifo<'scope>>,
        shared: &'scope Shared<Scratch>,
    ) -> Self {
        // With two jobs a thread, none has to wait for the calling thread to wake and give it more.
        Self {
            scope,
            shared,
            waiting: VecDeque::new(),
            bytes: 0,
            most_jobs: 2 * mill.threads() + 1,
        }
    }

    /// Starts a job that is not part of the window. The caller waits for it by itself.
    pub(crate) fn start(&self, job: impl FnOnce(&mut Scratch) -> T + Send + 'scope) -> Pending<T> {
        let (sender, receiver) = mpsc::sync_channel(1);
        let shared = self.shared;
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
        Pending { receiver, received: None }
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

    /// Whether to start another job before collecting one. If the oldest is finished it is collected first,
    /// because getting the next job may mean a long wait for a pipe.
    pub(crate) fn wants_more(&mut self) -> bool {
        let has_room = self.waiting.len() < self.most_jobs && self.bytes < WINDOW_BYTES;
        has_room && !self.waiting.front_mut().is_some_and(|(.., pending)| pending.is_ready())
    }

    /// The oldest job.
    pub(crate) fn pop(&mut self) -> Option<(Tag, Pending<T>)> {
        let (tag, bytes, pending) = self.waiting.pop_front()?;
        self.bytes -= bytes;
        Some((tag, pending))
    }
}

impl<Scratch, Tag, T> Drop for JobWindow<'_, '_, Scratch, Tag, T> {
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
        if length.is_none_or(|length| length >= LEAST_SHARED_INPUT)
            && let Some(pool) = self.pool()
        {
            pool.in_place_scope_fifo(|scope| body(Some(scope)))
        } else {
            body(None)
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
        let mut jobs = jobs.into_iter().fuse();
        let shared = Shared::default();
        let work = &work;
        self.scope(None, |scope| {
            let mut window = JobWindow::new(self, scope, &shared);
            loop {
                while window.wants_more()
                    && let Some((job, bytes)) = jobs.next()
                {
                    window.push((), bytes, move |scratch| work(job, scratch));
                }
                let Some(((), pending)) = window.pop() else { return Ok(()) };
                collect(pending.wait())?;
            }
        })
    }
}
