//! The threads and settings that every job runs with.

use std::{num::NonZeroUsize, sync::OnceLock, thread, time::Duration};

use casemill_io::{Document, Input, Problem, ReadOptions};
use casemill_knight::DistanceMethod;
use casemill_simd::Kernel;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::{Error, Progress, puzzle};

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
    /// [`ReadOptions::large_cells`], for tests.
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
    pool: OnceLock<Result<ThreadPool, ThreadPoolBuildError>>,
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

    /// A judge's sandbox may give no threads. Every job then runs on the calling one.
    pub(crate) fn pool(&self) -> Result<&ThreadPool, Error> {
        let pool =
            self.pool.get_or_init(|| ThreadPoolBuilder::new().num_threads(self.threads).build());
        pool.as_ref().map_err(|error| Error::Threads(error.to_string()))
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
        options.share_large_board = Some(puzzle::share_large_board);
        options
    }
}
