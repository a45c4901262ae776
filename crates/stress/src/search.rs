//! Feeding batches on all cores until one fails or the budget is spent.

use std::{
    cell::RefCell,
    collections::HashSet,
    iter,
    os::unix::net::UnixStream,
    sync::{Mutex, OnceLock, Weak},
    time::{Duration, Instant},
};

use casemill_gen::Scratch;
use casemill_io::{Answer, Size};
use casemill_knight::{SearchLimit, Unproven};
use casemill_par::Mill;

use crate::{
    Coverage, Error, Stress, Verdict,
    pace::Pace,
    runner::{Run, Runner, dismiss, lock},
    series::{Batch, Series},
    shrink::Case,
    stages::{Scope, Source, Stage, stages},
};

/// A batch that is too slow or too large is cut into so many parts.
const PARTS: u32 = 8;

/// If a batch runs out of time that is this many times what its parts took, its size is not to blame:
/// even time that grows with the square of the size would stay below that.
const UNEXPLAINED: u32 = 20;

/// No language needs this many bytes of memory for a byte of input.
const MEMORY_PER_BYTE: u64 = 1000;

/// Once the program has failed, the proofs for earlier batches get this much longer. Nearly all end
/// by then, so the earliest failure is still the one that is reported, and a hard proof cannot hold it up.
const WAIT_FOR_PROOFS: Duration = Duration::from_secs(1);

/// While a batch is answered, the clock is read after so many cases. It would slow the smallest boards
/// down to read it after each.
const CASES_PER_CLOCK_CHECK: usize = 256;

/// An input on which the program has failed once.
#[derive(Debug)]
pub struct Suspect {
    pub(crate) cases: Vec<Case>,
    pub(crate) run: Run,
    pub(crate) output: Vec<u8>,
    /// Enough time for the program to get through a usual batch.
    pub(crate) patience: Duration,
    /// How long the right answer of one board may take to prove.
    pub(crate) case_time_limit: Option<Duration>,
    /// Whether it is the number of cases that it fails on.
    pub(crate) is_crowd: bool,
}

impl Suspect {
    /// How the program failed.
    pub fn verdict(&self) -> Verdict {
        self.run.verdict.expect("a suspect has failed")
    }
}

/// Why a batch has not passed as a whole.
enum Stop {
    Failed(Box<Suspect>),
    /// Its right answers were not all found in time. This holds the bounds of a proof that gave up.
    Unanswered(Option<Unproven>),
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
    case_time_limit: Option<Duration>,
    /// When a worker first saw the program fail.
    failed_at: OnceLock<Instant>,
    /// The workers' helpers; `None` once the search is over.
    helpers: Mutex<Option<Vec<Weak<UnixStream>>>>,
}

/// A worker's memory.
#[derive(Default)]
struct Worker {
    runner: Option<Runner>,
    scratch: Scratch,
}

impl Worker {
    fn last_run(&self) -> &Runner {
        self.runner.as_ref().expect("it has been given a batch")
    }
}

impl Stress {
    /// Feeds the program until it fails or the budget is spent, and moves the mill's progress. The
    /// failure is the earliest in the series, whatever the number of threads, unless the right answer
    /// of an earlier case is still being proven a second after the failure was seen.
    ///
    /// It is an error if a case is not proven within the mill's `case_time_limit`, or if the time ends
    /// during the proof of the first.
    pub fn search(&self, mill: &Mill) -> Result<(Coverage, Option<Suspect>), Error> {
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        let stages = stages(&Scope::new(&self.recipe), self.seed)?;
        let search = Search {
            stress: self,
            stages: &stages,
            deadline,
            case_time_limit: mill.config().case_time_limit,
            failed_at: OnceLock::new(),
            helpers: Mutex::new(Some(Vec::new())),
        };
        let mut coverage = Coverage::default();
        match search.run(mill, &mut coverage) {
            Ok(()) | Err(Stop::Unanswered(_)) => Ok((coverage, None)),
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
            let outcome = self.test(batch, patience, worker, &mut lessons);
            if matches!(outcome, Err(Stop::Failed(_))) {
                self.failed_at.get_or_init(Instant::now);
            }
            (lessons, outcome)
        };
        let (mut own, mut has_crowded) = (Worker::default(), false);
        // One case alone shows whether the program starts, and how long that takes.
        let Some(first) = series.next(|_| 1) else { return Ok(()) };
        let first = work((first, Duration::MAX), &mut own);
        if let (_, Err(Stop::Unanswered(Some(Unproven { lower, upper, exceeded: None })))) = first {
            let reason = format!(
                "--time ran out while casemill was proving its own answer to case 1, which is at \
                 least {lower} and at most {upper}; give it more --time, or fewer --enemies"
            );
            return Err(Error::NothingTested(reason).into());
        }

        let mut collect = |(lessons, outcome): (Lessons, Result<(), Stop>)| {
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
            let outcome = outcome.and_then(|()| {
                crowd.map_or(Ok(()), |(stage, count)| self.crowd(stage, count, &mut own))
            });
            let outcome = match outcome {
                Err(Stop::Unanswered(Some(unproven))) if unproven.exceeded.is_some() => {
                    let error = casemill_par::Error::time_limit(coverage.cases + 1, unproven);
                    Err(Error::Solve(error).into())
                }
                // A later batch may have failed, so the rest is still collected.
                Err(Stop::Unanswered(_)) => Ok(()),
                other => other,
            };
            outcome.inspect_err(|_| self.call_off())
        };
        collect(first)?;
        let jobs = iter::from_fn(|| {
            let pace = pace.borrow();
            let batch = series.next(|stage| pace.most(stage)).filter(|_| !self.is_late())?;
            Some(((batch, pace.patience()), 0))
        });
        let work_in_time = |job, worker: &mut Worker| {
            if self.is_late() { (Lessons::default(), Ok(())) } else { work(job, worker) }
        };
        mill.map_in_order(jobs, work_in_time, collect)
    }

    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Whether the budget is spent or the search was called off.
    fn is_over(&self) -> bool {
        self.is_late() || lock(&self.helpers).is_none()
    }

    /// Stops the runs and the proofs that are under way.
    fn call_off(&self) {
        let helpers = lock(&self.helpers).take().into_iter().flatten();
        helpers.filter_map(|socket| socket.upgrade()).for_each(|socket| dismiss(&socket));
    }

    /// Examines `batch` or, if its right answers are not all found in time, the cases that have one.
    fn test(
        &self,
        batch: Batch,
        patience: Duration,
        worker: &mut Worker,
        lessons: &mut Lessons,
    ) -> Result<(), Stop> {
        let outcome = self.examine(batch, None, patience, worker, lessons);
        if matches!(outcome, Err(Stop::Unanswered(_))) && !worker.last_run().answers().is_empty() {
            let answers = worker.last_run().answers().to_vec();
            let answered = Batch { count: answers.len() as u32, ..batch };
            self.examine(answered, Some(&answers), patience, worker, lessons)?;
        }
        outcome.map(drop)
    }

    /// Runs `batch`, in parts if it is only its size that breaks a limit. Returns the time it takes.
    /// Its right answers are found first, unless they are `known`.
    fn examine(
        &self,
        batch: Batch,
        known: Option<&[Answer]>,
        patience: Duration,
        worker: &mut Worker,
        lessons: &mut Lessons,
    ) -> Result<Duration, Stop> {
        let program = &self.stress.program;
        let limit = if batch.count == 1 { program.time_limit } else { patience };
        let (run, sizes) = self.feed(batch.stage, batch.indices(), known, limit, worker)?;
        let failure = |run, worker: &mut Worker| {
            let patience = patience.min(program.time_limit);
            self.failure(batch.stage, batch.indices(), run, patience, false, worker)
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
        let answers = worker.last_run().answers().to_vec();
        let (mut time, mut rest) = (Duration::ZERO, answers.as_slice());
        for part in batch.split(PARTS) {
            // Past the deadline, it is enough to know that nothing hangs.
            if self.is_late() && time >= patience {
                break;
            }
            let known = rest.split_off(..part.count as usize);
            time += self.examine(part, known, patience, worker, lessons)?;
        }
        if run.verdict == Some(Verdict::TimeLimit) && time < program.time_limit / UNEXPLAINED {
            let (run, _) = self.feed(
                batch.stage,
                batch.indices(),
                Some(&answers),
                program.time_limit,
                worker,
            )?;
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
        let (run, _) = self.feed(stage, indices(), None, limit, worker)?;
        if run.verdict != Some(Verdict::TimeLimit) {
            return Ok(());
        }
        self.failure(stage, indices(), run, limit, true, worker)
    }

    fn feed(
        &self,
        stage: usize,
        indices: impl ExactSizeIterator<Item = u64>,
        known: Option<&[Answer]>,
        limit: Duration,
        Worker { runner, scratch }: &mut Worker,
    ) -> Result<(Run, HashSet<Size>), Stop> {
        let runner = match runner {
            Some(runner) => runner,
            None => runner.insert(self.hire()?),
        };
        let (mut sizes, mut last) = (HashSet::new(), None);
        let has_waited = || self.failed_at.get().is_some_and(|at| at.elapsed() >= WAIT_FOR_PROOFS);
        let search_limit =
            SearchLimit { time: self.case_time_limit, stop: &|| self.is_over() || has_waited() };
        let write = |index, text: &mut _, answers: &mut Vec<Answer>| {
            let nth = answers.len();
            if let Some(known) = known {
                answers.push(known[nth]);
            } else if (nth + 1).is_multiple_of(CASES_PER_CLOCK_CHECK) && self.is_over() {
                // Boards that need no search still add up: a batch may have tens of thousands.
                return Err(Stop::Unanswered(None));
            }
            let wanted = known.is_none().then_some(answers);
            let size = self.stages[stage]
                .append(index, text, wanted, scratch, search_limit)
                .map_err(|unproven| Stop::Unanswered(Some(unproven)))?;
            if last.replace(size) != Some(size) {
                sizes.insert(size);
            }
            Ok(())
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

    /// Stops the search for `run`, the last of `worker`, on the cases of `stage` at `indices`.
    fn failure<T>(
        &self,
        stage: usize,
        indices: impl Iterator<Item = u64>,
        run: Run,
        patience: Duration,
        is_crowd: bool,
        worker: &Worker,
    ) -> Result<T, Stop> {
        let boards = indices.map(|index| self.stages[stage].board(index));
        let cases = boards.zip(worker.last_run().answers().iter().copied()).collect();
        let (output, case_time_limit) = (worker.last_run().output()?, self.case_time_limit);
        let suspect = Suspect { cases, run, output, patience, case_time_limit, is_crowd };
        Err(Stop::Failed(suspect.into()))
    }
}
