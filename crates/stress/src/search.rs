//! Feeding batches on all cores until one fails or the budget is spent.

use std::{
    cell::RefCell,
    collections::HashSet,
    iter,
    os::unix::net::UnixStream,
    sync::{Mutex, Weak},
    time::{Duration, Instant},
};

use casemill_gen::{Board, Scratch};
use casemill_io::Size;
use casemill_par::Mill;

use crate::{
    Coverage, Error, Stress, Verdict,
    pace::Pace,
    runner::{Run, Runner, dismiss, lock},
    series::{Batch, Series},
    stages::{Scope, Source, Stage, stages},
};

/// A batch that is too slow or too large is cut into so many parts.
const PARTS: u32 = 8;

/// If a batch runs out of time that is this many times what its parts took, its size is not to blame:
/// even time that grows with the square of the size would stay below that.
const UNEXPLAINED: u32 = 20;

/// No language needs this many bytes of memory for a byte of input.
const MEMORY_PER_BYTE: u64 = 1000;

/// An input on which the program has failed once.
#[derive(Debug)]
pub struct Suspect {
    pub(crate) boards: Vec<Board>,
    pub(crate) run: Run,
    pub(crate) output: Vec<u8>,
    /// Enough time for the program to get through a usual batch.
    pub(crate) patience: Duration,
    /// Whether it is the number of cases that it fails on.
    pub(crate) is_crowd: bool,
}

impl Suspect {
    /// How the program failed.
    pub fn verdict(&self) -> Verdict {
        self.run.verdict.expect("a suspect has failed")
    }
}

/// Why a search ends before its budget does.
enum Stop {
    Failed(Box<Suspect>),
    Error(Error),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

/// What a job has learnt before it ended or stopped.
#[derive(Default)]
struct Lessons {
    /// With their bytes and times.
    passed: Vec<(Batch, u64, Duration)>,
    sizes: HashSet<Size>,
    too_large: Vec<Batch>,
}

struct Search<'a> {
    stress: &'a Stress,
    stages: &'a [Stage],
    deadline: Option<Instant>,
    /// The workers' helpers; `None` once the search is over.
    helpers: Mutex<Option<Vec<Weak<UnixStream>>>>,
}

/// A worker's memory.
#[derive(Default)]
struct Worker {
    runner: Option<Runner>,
    scratch: Scratch,
}

impl Stress {
    /// Feeds the program until it fails or the budget is spent, and moves the mill's progress. The
    /// failure is the earliest in the series, whatever the number of threads.
    pub fn search(&self, mill: &Mill) -> Result<(Coverage, Option<Suspect>), Error> {
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        let stages = stages(&Scope::new(&self.recipe), self.seed)?;
        let helpers = Mutex::new(Some(Vec::new()));
        let mut coverage = Coverage::default();
        match (Search { stress: self, stages: &stages, deadline, helpers }).run(mill, &mut coverage)
        {
            Ok(()) => Ok((coverage, None)),
            Err(Stop::Failed(suspect)) => Ok((coverage, Some(*suspect))),
            Err(Stop::Error(error)) => Err(error),
        }
    }
}

impl Search<'_> {
    fn run(&self, mill: &Mill, coverage: &mut Coverage) -> Result<(), Stop> {
        let Stress { recipe, shard, amount, .. } = self.stress;
        let mut series = Series::new(recipe.problem, self.stages, *shard, *amount);
        let pace = RefCell::new(Pace::new(self.stress, self.stages));
        let work = |(batch, patience), worker: &mut Worker| {
            let mut lessons = Lessons::default();
            let outcome = self.examine(batch, patience, worker, &mut lessons);
            (lessons, outcome)
        };
        let (mut own, mut has_crowded) = (Worker::default(), false);
        // One case alone shows whether the program starts, and how long that takes.
        let Some(first) = series.next(|_| 1) else { return Ok(()) };
        let first = work((first, Duration::MAX), &mut own);

        let mut collect = |(lessons, outcome): (Lessons, Result<Duration, Stop>)| {
            let mut pace = pace.borrow_mut();
            lessons.too_large.into_iter().for_each(|batch| pace.note_too_large(batch));
            coverage.sizes.extend(lessons.sizes);
            for (batch, bytes, time) in lessons.passed {
                pace.note(batch, bytes, time);
                mill.progress().advance(bytes, batch.count.into());
                coverage.cases += u64::from(batch.count);
                coverage.bytes += bytes;
                coverage.runs += 1;
            }
            let crowd = pace.crowd().filter(|_| !has_crowded);
            has_crowded |= crowd.is_some();
            outcome
                .and_then(|_| {
                    crowd.map_or(Ok(()), |(stage, count)| self.crowd(stage, count, &mut own))
                })
                .inspect_err(|_| self.call_off())
        };
        collect(first)?;
        let jobs = iter::from_fn(|| {
            let pace = pace.borrow();
            let batch = series.next(|stage| pace.most(stage)).filter(|_| !self.is_late())?;
            Some(((batch, pace.patience()), 0))
        });
        let work_in_time = |job, worker: &mut Worker| {
            if self.is_late() {
                (Lessons::default(), Ok(Duration::ZERO))
            } else {
                work(job, worker)
            }
        };
        mill.map_in_order(jobs, work_in_time, collect)
    }

    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Stops the runs that are under way.
    fn call_off(&self) {
        let helpers = lock(&self.helpers).take().into_iter().flatten();
        helpers.filter_map(|socket| socket.upgrade()).for_each(|socket| dismiss(&socket));
    }

    /// Runs `batch`, in parts if it is only its size that breaks a limit. Returns the time it takes.
    fn examine(
        &self,
        batch: Batch,
        patience: Duration,
        worker: &mut Worker,
        lessons: &mut Lessons,
    ) -> Result<Duration, Stop> {
        let program = &self.stress.program;
        let limit = if batch.count == 1 { program.time_limit } else { patience };
        let (run, sizes) = self.feed(batch.stage, batch.indices(), limit, worker)?;
        let failure = |run, worker: &mut Worker| {
            let boards = batch.indices().map(|index| self.stages[batch.stage].board(index));
            self.failure(boards.collect(), run, patience.min(program.time_limit), false, worker)
        };
        match run.verdict {
            None => {
                lessons.passed.push((batch, run.bytes, run.time));
                lessons.sizes.extend(sizes);
                return Ok(run.time);
            }
            Some(Verdict::TimeLimit) if batch.count > 1 => {}
            Some(Verdict::MemoryLimit)
                if batch.count > 1 && run.bytes > program.memory_limit / MEMORY_PER_BYTE =>
            {
                lessons.too_large.push(batch);
            }
            Some(_) => return failure(run, worker),
        }
        let mut time = Duration::ZERO;
        for part in batch.split(PARTS) {
            // Past the deadline, it is enough to know that nothing hangs.
            if self.is_late() && time >= patience {
                break;
            }
            time += self.examine(part, patience, worker, lessons)?;
        }
        if run.verdict == Some(Verdict::TimeLimit) && time < program.time_limit / UNEXPLAINED {
            let (run, _) = self.feed(batch.stage, batch.indices(), program.time_limit, worker)?;
            if run.verdict.is_some() {
                return failure(run, worker);
            }
        }
        Ok(time)
    }

    /// Tries one file of `count` cases of `stage`, against the whole time limit.
    fn crowd(&self, stage: usize, count: u32, worker: &mut Worker) -> Result<(), Stop> {
        let limit = self.stress.program.time_limit;
        let distinct = match self.stages[stage].source {
            Source::Every(count, _) => count,
            Source::Drawn(_) => u64::MAX,
        };
        let indices = || (0..count).map(|nth| u64::from(nth) % distinct);
        let (run, _) = self.feed(stage, indices(), limit, worker)?;
        if run.verdict != Some(Verdict::TimeLimit) {
            return Ok(());
        }
        let boards = indices().map(|index| self.stages[stage].board(index));
        self.failure(boards.collect(), run, limit, true, worker)
    }

    fn feed(
        &self,
        stage: usize,
        indices: impl ExactSizeIterator<Item = u64>,
        limit: Duration,
        Worker { runner, scratch }: &mut Worker,
    ) -> Result<(Run, HashSet<Size>), Error> {
        let runner = match runner {
            Some(runner) => runner,
            None => runner.insert(self.hire()?),
        };
        let (mut sizes, mut last) = (HashSet::new(), None);
        let write = |index, text: &mut _, answers: &mut _| {
            let size = self.stages[stage].append(index, text, answers, scratch);
            if last.replace(size) != Some(size) {
                sizes.insert(size);
            }
        };
        Ok((runner.run(indices, write, limit)?, sizes))
    }

    fn hire(&self) -> Result<Runner, Error> {
        let runner = Runner::new(&self.stress.program, self.stress.recipe.problem)?;
        match &mut *lock(&self.helpers) {
            Some(helpers) => helpers.push(runner.socket()),
            None => runner.socket().upgrade().iter().for_each(|socket| dismiss(socket)),
        }
        Ok(runner)
    }

    /// Stops the search for `run`, the last of `worker`.
    fn failure<T>(
        &self,
        boards: Vec<Board>,
        run: Run,
        patience: Duration,
        is_crowd: bool,
        worker: &Worker,
    ) -> Result<T, Stop> {
        let output = worker.runner.as_ref().expect("it has run").output()?;
        Err(Stop::Failed(Suspect { boards, run, output, patience, is_crowd }.into()))
    }
}
