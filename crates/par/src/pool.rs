//! The threads of a [`Mill`](crate::Mill), which it also lends to its inputs and outputs.

use std::{panic::RefUnwindSafe, sync::OnceLock};

use casemill_io::Workers;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Threads that start when they are first needed.
#[derive(Debug)]
pub(crate) struct Pool {
    pub(crate) threads: usize,
    started: OnceLock<Option<ThreadPool>>,
}

impl Pool {
    pub(crate) fn new(threads: usize) -> Self {
        Self { threads, started: OnceLock::new() }
    }

    /// The threads, or `None` if the system lets none start.
    pub(crate) fn get(&self) -> Option<&ThreadPool> {
        // Whoever waits for a job that has panicked panics in turn. Without a handler, rayon would abort.
        let start =
            || ThreadPoolBuilder::new().num_threads(self.threads).panic_handler(drop).build().ok();
        self.started.get_or_init(start).as_ref()
    }
}

/// A panic leaves nothing half done here: rayon's threads go on with the next job.
impl RefUnwindSafe for Pool {}

impl Workers for Pool {
    fn count(&self) -> usize {
        self.get().map_or(1, ThreadPool::current_num_threads)
    }

    fn spawn(&self, job: Box<dyn FnOnce() + Send>) {
        match self.get() {
            Some(pool) => pool.spawn_fifo(job),
            None => job(),
        }
    }
}
