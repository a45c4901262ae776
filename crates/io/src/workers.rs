//! Handing work to threads that the caller lends.
//!
//! Compressed data is made and read in pieces that do not depend on each other. This crate starts no
//! thread for them. It gives each piece as a job to some [`Workers`], and takes the results in order.
//! Without workers, each job runs on the calling thread and gives the same result.

use std::{
    collections::VecDeque,
    panic::RefUnwindSafe,
    sync::{
        Arc, Mutex, OnceLock, PoisonError,
        mpsc::{self, Receiver},
    },
    time::Duration,
};

/// How long the calling thread waits for a job before it does the job itself, if no worker has begun it.
/// The workers may all be in long searches, which only the calling thread can call off.
const PATIENCE: Duration = Duration::from_millis(20);

type Job = Box<dyn FnOnce() + Send>;

/// Threads that run jobs.
pub trait Workers: Send + Sync + RefUnwindSafe {
    /// The number of jobs that can run at once.
    fn count(&self) -> usize;

    /// Runs `job` soon, on any thread.
    fn spawn(&self, job: Box<dyn FnOnce() + Send>);
}

/// The place for the workers of one input or output. They are lent after it is opened, so every clone sees
/// them.
#[derive(Clone, Default)]
pub(crate) struct LentWorkers(Arc<OnceLock<Arc<dyn Workers>>>);

impl LentWorkers {
    /// Only the first call counts.
    pub(crate) fn lend(&self, workers: Arc<dyn Workers>) {
        self.0.get_or_init(|| workers);
    }

    /// The number of jobs that can run at once, which is 0 until workers are lent.
    pub(crate) fn count(&self) -> usize {
        self.0.get().map_or(0, |workers| workers.count())
    }
}

/// Jobs that run in any order, and whose results are taken in the order in which they were started.
pub(crate) struct JobQueue<T> {
    workers: LentWorkers,
    /// The oldest first.
    started: VecDeque<Started<T>>,
}

struct Started<T> {
    /// The job, until a thread begins it.
    job: Arc<Mutex<Option<Job>>>,
    /// The lock is never taken. It keeps an [`Output`](crate::Output) `Sync`, which a receiver is not.
    result: Mutex<Receiver<T>>,
}

impl<T: Send + 'static> JobQueue<T> {
    pub(crate) fn new(workers: LentWorkers) -> Self {
        Self { workers, started: VecDeque::new() }
    }

    pub(crate) fn workers(&self) -> &LentWorkers {
        &self.workers
    }

    /// The number of jobs whose results have not been taken.
    pub(crate) fn len(&self) -> usize {
        self.started.len()
    }

    /// Whether each worker has a job, and half as many more are ready for those that finish first.
    pub(crate) fn is_full(&self) -> bool {
        self.len() >= (3 * self.workers.count().max(1)).div_ceil(2)
    }

    pub(crate) fn start(&mut self, work: impl FnOnce() -> T + Send + 'static) {
        let (sender, result) = mpsc::sync_channel(1);
        let job = Arc::new(Mutex::new(Some(Box::new(move || _ = sender.send(work())) as Job)));
        match self.workers.0.get() {
            Some(workers) => {
                // A job whose queue has been dropped is skipped.
                let job = Arc::downgrade(&job);
                workers.spawn(Box::new(move || _ = job.upgrade().as_deref().map(run_unless_begun)));
            }
            None => run_unless_begun(&job),
        }
        self.started.push_back(Started { job, result: Mutex::new(result) });
    }

    /// Waits for the result of the oldest job, if there is one.
    pub(crate) fn next_result(&mut self) -> Option<T> {
        let Started { job, result } = self.started.pop_front()?;
        let result = result.into_inner().unwrap_or_else(PoisonError::into_inner);
        Some(result.recv_timeout(PATIENCE).unwrap_or_else(|_| {
            run_unless_begun(&job);
            result.recv().expect("a job panicked")
        }))
    }
}

fn run_unless_begun(job: &Mutex<Option<Job>>) {
    let job = job.lock().unwrap_or_else(PoisonError::into_inner).take();
    if let Some(job) = job {
        job();
    }
}

/// Workers for tests: so many that each job gets a thread of its own, or with 0, ones that never get to it.
#[cfg(test)]
pub(crate) struct TestWorkers(pub(crate) usize);

#[cfg(test)]
impl Workers for TestWorkers {
    fn count(&self) -> usize {
        self.0
    }

    fn spawn(&self, job: Job) {
        if self.0 > 0 {
            std::thread::spawn(job);
        }
    }
}
