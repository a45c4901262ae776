//! The threads and settings that every job runs with.

use std::{num::NonZeroUsize, sync::OnceLock, thread, time::Duration};

use casemill_io::{Document, Input, Problem, ReadOptions};
use casemill_knight::DistanceMethod;
use casemill_simd::Kernel;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Progress};

/// How a [`Mill`] works. None of it changes an answer.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Config {
    /// The number of working threads; by default, one for each core.
    pub threads: Option<NonZeroUsize>,
    /// The vector code.
    pub kernel: Kernel,
    /// How the knight's distances are found.
    pub distances: DistanceMethod,
    /// How long one knight case may be searched.
    pub case_time_limit: Option<Duration>,
    /// The size of a batch; by default it suits the input and the threads.
    pub batch_bytes: Option<usize>,
    /// For tests: the number of cells past which a board is read as a large one.
    #[doc(hidden)]
    pub large_cells: Option<u64>,
    /// For tests: every batch is cut after exactly [`Config::batch_bytes`], which is the worst guess.
    #[doc(hidden)]
    pub cuts_blindly: bool,
}

/// A pool of threads that reads, solves and writes cases in order.
#[derive(Debug)]
pub struct Mill {
    threads: usize,
    pool: OnceLock<Option<ThreadPool>>,
    pub(crate) config: Config,
    pub(crate) progress: Progress,
}

impl Mill {
    /// A mill whose threads start when they are first needed.
    pub fn new(config: Config) -> Self {
        let threads = config.threads.or_else(|| thread::available_parallelism().ok());
        let threads = threads.map_or(1, NonZeroUsize::get);
        Self { threads, pool: OnceLock::new(), config, progress: Progress::default() }
    }

    /// The number of working threads.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The threads, which are started at the first call. `None` if the system lets none start, as a judge's
    /// sandbox may. Every job then runs on the calling thread.
    pub(crate) fn pool(&self) -> Option<&ThreadPool> {
        let start = || ThreadPoolBuilder::new().num_threads(self.threads).build().ok();
        self.pool.get_or_init(start).as_ref()
    }

    /// Its settings.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// How far the work has come. A clone can be watched from any thread.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Reads `input` up to its first case. Without `problem`, the content decides.
    pub fn open<'r>(
        &self,
        input: Input<'r>,
        problem: Option<Problem>,
    ) -> Result<Document<'r>, Error> {
        Ok(Document::open(input, problem, self.config.kernel)?)
    }

    pub(crate) fn read_options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.kernel = self.config.kernel;
        options.large_cells = self.config.large_cells;
        options
    }
}
