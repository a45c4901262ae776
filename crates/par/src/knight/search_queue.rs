//! Proving hard knight cases on all threads.
//!
//! The cases wait in a queue. Each thread takes the next one that nobody has begun. When there is none, it
//! joins the search of the earliest that is not proven, so one very hard case ends up with all threads.
//!
//! The calling thread does no searching. It passes tours on in order as they are proven, shows the bounds of
//! the case that it is waiting for, and reports a case that has used up its time.

use std::{
    sync::{
        Arc, Condvar, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use bumpalo::Bump;
use casemill_knight::{Board, Distances, Search, SearchLimit, Tour, Unproven};
use rayon::ScopeFifo;

use crate::{Error, Mill, Proving, lock};

/// How often proven cases are passed on and the bounds shown.
const TICK: Duration = Duration::from_millis(20);

enum State {
    /// No thread has taken it, or its distances are still being measured.
    Waiting,
    /// Its search, and when that began.
    Searching(Arc<Search>, Instant),
    Proven(Option<Tour>),
    TimedOut(Unproven),
}

struct Cases {
    states: Vec<State>,
    /// The first case that no thread has taken.
    first_waiting: usize,
    /// The first case that was not passed on.
    first_open: usize,
}

struct SearchQueue<'a> {
    mill: &'a Mill,
    /// Each board with its case's number.
    boards: &'a [(u64, &'a Board)],
    cases: Mutex<Cases>,
    /// Wakes the calling thread early. It is signalled only once all cases are taken, so that the end of the
    /// queue is noticed at once and a long queue does not wake it for every case.
    changed: Condvar,
    /// Set when the calling thread stops, which ends all searches.
    abandoned: AtomicBool,
}

impl Error {
    /// The error for a `case` whose search has used up [`Config::case_time_limit`](crate::Config).
    #[doc(hidden)]
    pub fn time_limit(case: u64, Unproven { lower, upper, exceeded }: Unproven) -> Self {
        Self::TimeLimit(Proving { case, lower, upper }, exceeded.unwrap_or_default())
    }
}

impl Mill {
    /// A shortest tour of `board`, on all threads; `None` if an enemy cannot be reached. `case` names
    /// it in the progress and in an error.
    pub fn tour(&self, case: u64, board: &Board) -> Result<Option<Tour>, Error> {
        let mut found = None;
        self.prove(&[(case, board)], |mut tours| {
            found = tours.pop().flatten();
            Ok::<(), Error>(())
        })?;
        Ok(found)
    }

    /// Gives `emit` the tours of the numbered `boards` in order. It is called at least every [`TICK`], with
    /// the tours that have been proven since, which may be none.
    pub(crate) fn prove<E: From<Error>>(
        &self,
        boards: &[(u64, &Board)],
        emit: impl FnMut(Vec<Option<Tour>>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(pool) = self.pool() else { return self.prove_on_this_thread(boards, emit) };
        let states = boards.iter().map(|_| State::Waiting).collect();
        let cases = Mutex::new(Cases { states, first_waiting: 0, first_open: 0 });
        let searches = &SearchQueue {
            mill: self,
            boards,
            cases,
            changed: Condvar::new(),
            abandoned: false.into(),
        };
        pool.in_place_scope_fifo(|scope| {
            searches.start_workers(self.threads(), scope);
            let outcome = searches.collect(emit);
            searches.abandoned.store(true, Relaxed);
            self.progress.set_proving(None);
            outcome
        })
    }

    /// [`Mill::prove`] for a system that gives no threads.
    fn prove_on_this_thread<E: From<Error>>(
        &self,
        boards: &[(u64, &Board)],
        mut emit: impl FnMut(Vec<Option<Tour>>) -> Result<(), E>,
    ) -> Result<(), E> {
        let limit = SearchLimit { time: self.config.case_time_limit, ..SearchLimit::NONE };
        // The caller may hold answers that come before the first of these boards.
        emit(Vec::new())?;
        for &(case, board) in boards {
            let mut arena = Bump::new();
            let distances = self.distances(board, &mut arena);
            let tour = distances.map(|distances| distances.tour_within(&arena, limit)).transpose();
            emit(vec![tour.map_err(|unproven| Error::time_limit(case, unproven))?])?;
        }
        Ok(())
    }
}

impl SearchQueue<'_> {
    fn collect<E: From<Error>>(
        &self,
        mut emit: impl FnMut(Vec<Option<Tour>>) -> Result<(), E>,
    ) -> Result<(), E> {
        loop {
            let cases = lock(&self.cases);
            let busy = |cases: &mut Cases| {
                !matches!(cases.states[cases.first_open], State::Proven(_) | State::TimedOut(..))
            };
            let waited = self.changed.wait_timeout_while(cases, TICK, busy);
            let mut cases = waited.unwrap_or_else(PoisonError::into_inner).0;
            let Cases { states, first_open, .. } = &mut *cases;
            let mut tours = Vec::new();
            while let Some(State::Proven(tour)) = states.get_mut(*first_open) {
                tours.push(tour.take());
                *first_open += 1;
            }
            let case = || self.boards[*first_open].0;
            let outcome = match states.get(*first_open) {
                None => Some(Ok(())),
                Some(&State::TimedOut(unproven)) => {
                    Some(Err(Error::time_limit(case(), unproven).into()))
                }
                Some(State::Searching(search, _)) => {
                    let (lower, upper) = search.bounds();
                    self.mill.progress.set_proving(Some(Proving { case: case(), lower, upper }));
                    None
                }
                Some(_) => None,
            };
            drop(cases);
            emit(tours)?;
            if let Some(outcome) = outcome {
                return outcome;
            }
        }
    }

    /// A worker's loop. It must never wait for another worker: while a thread waits for its share of a
    /// board's distances, rayon may have it run this, and it would then wait for itself.
    fn work<'s>(&'s self, scope: &ScopeFifo<'s>) {
        let mut arena = Bump::new();
        while !self.abandoned.load(Relaxed) {
            let mut cases = lock(&self.cases);
            let index = cases.first_waiting;
            if index < self.boards.len() {
                cases.first_waiting += 1;
                drop(cases);
                self.begin(index, &mut arena, scope);
            } else {
                let open = (cases.first_open..index).find_map(|index| match &cases.states[index] {
                    State::Searching(search, since) => Some((index, Arc::clone(search), *since)),
                    _ => None,
                });
                drop(cases);
                let Some((index, search, since)) = open else { return };
                self.search(index, &search, since);
            }
        }
    }

    fn start_workers<'s>(&'s self, threads: usize, scope: &ScopeFifo<'s>) {
        (0..threads).for_each(|_| scope.spawn_fifo(|scope| self.work(scope)));
    }

    fn begin<'s>(&'s self, index: usize, arena: &mut Bump, scope: &ScopeFifo<'s>) {
        match self.mill.distances(self.boards[index].1, arena) {
            Some(distances) if distances.pieces() - 1 > Distances::CROSSOVER => {
                let search = Arc::new(Search::new(distances));
                let since = Instant::now();
                self.set(index, State::Searching(Arc::clone(&search), since));
                // The other workers may have left while there was no search to join, so new ones start.
                if lock(&self.cases).first_waiting == self.boards.len() {
                    self.start_workers(self.mill.threads() - 1, scope);
                }
                self.search(index, &search, since);
            }
            easy => self.set(index, State::Proven(easy.map(|distances| distances.tour(arena)))),
        }
    }

    fn search(&self, index: usize, search: &Search, since: Instant) {
        let stop = &|| self.abandoned.load(Relaxed);
        let tour = SearchLimit { time: self.mill.config.case_time_limit, stop }.run(search, since);
        self.set(index, tour.map_or_else(State::TimedOut, |tour| State::Proven(Some(tour))));
    }

    /// Several threads may end the same search, and the first outcome stands.
    fn set(&self, index: usize, state: State) {
        let mut cases = lock(&self.cases);
        if !matches!(cases.states[index], State::Proven(_) | State::TimedOut(..)) {
            cases.states[index] = state;
        }
        if cases.first_waiting == self.boards.len() {
            self.changed.notify_one();
        }
    }
}
