//! The threads and settings that every job runs with.

use std::{num::NonZeroUsize, sync::Arc, thread, time::Duration};

use casemill_io::{Document, Input, Output, Problem, ReadOptions};
use casemill_knight::DistanceMethod;
use casemill_simd::Kernel;
use rayon::ThreadPool;

use crate::{Error, Progress, pool::Pool};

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
    pool: Arc<Pool>,
    pub(crate) config: Config,
    pub(crate) progress: Progress,
}

impl Mill {
    /// A mill whose threads start when they are first needed.
    pub fn new(config: Config) -> Self {
        let threads = config.threads.or_else(|| thread::available_parallelism().ok());
        let threads = threads.map_or(1, NonZeroUsize::get);
        Self { pool: Arc::new(Pool::new(threads)), config, progress: Progress::default() }
    }

    /// The number of working threads.
    pub fn threads(&self) -> usize {
        self.pool.threads
    }

    /// The threads, which are started at the first call. `None` if the system lets none start, as a judge's
    /// sandbox may. Every job then runs on the calling thread.
    pub(crate) fn pool(&self) -> Option<&ThreadPool> {
        self.pool.get()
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
        mut input: Input<'r>,
        problem: Option<Problem>,
    ) -> Result<Document<'r>, Error> {
        input.unpack_on(self.pool.clone());
        Ok(Document::open(input, problem, self.config.kernel)?)
    }

    /// Has its threads compress `output`, if that is a `.gz` or `.zst` file. The bytes stay the same.
    pub fn compress(&self, output: &mut Output) {
        output.compress_on(self.pool.clone());
    }

    pub(crate) fn read_options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.kernel = self.config.kernel;
        options.large_cells = self.config.large_cells;
        options
    }
}
