//! Hard knight cases. Each thread takes the next case that nobody has begun, and when there is none,
//! helps with the earliest that is not proven. The calling thread watches the clock, or does all
//! the work if no thread can be started.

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

use crate::{Error, Mill, Proving, progress::lock};

/// How often proven cases are passed on and the bounds shown.
const TICK: Duration = Duration::from_millis(20);

enum State {
    Waiting,
    Searching(Arc<Search>, Instant),
    Proven(Option<Tour>),
    Expired(Unproven),
}

struct Queue {
    states: Vec<State>,
    /// The cases before this one are taken.
    next: usize,
    /// The cases before this one were passed on.
    front: usize,
}

struct Proofs<'a> {
    mill: &'a Mill,
    boards: &'a [(u64, &'a Board)],
    queue: Mutex<Queue>,
    /// Signalled when a case changes state while none is left to take.
    changed: Condvar,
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

    /// Gives `emit` the tours of the numbered `boards` in order: at every tick those that are new, and
    /// last those that end the list.
    pub(crate) fn prove<E: From<Error>>(
        &self,
        boards: &[(u64, &Board)],
        emit: impl FnMut(Vec<Option<Tour>>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Ok(pool) = self.pool() else { return self.prove_on_this_thread(boards, emit) };
        let states = boards.iter().map(|_| State::Waiting).collect();
        let queue = Mutex::new(Queue { states, next: 0, front: 0 });
        let proofs =
            &Proofs { mill: self, boards, queue, changed: Condvar::new(), abandoned: false.into() };
        pool.in_place_scope_fifo(|scope| {
            proofs.hire(self.threads(), scope);
            let outcome = proofs.watch(emit);
            proofs.abandoned.store(true, Relaxed);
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

impl Proofs<'_> {
    fn watch<E: From<Error>>(
        &self,
        mut emit: impl FnMut(Vec<Option<Tour>>) -> Result<(), E>,
    ) -> Result<(), E> {
        loop {
            let queue = lock(&self.queue);
            let busy = |queue: &mut Queue| {
                !matches!(queue.states[queue.front], State::Proven(_) | State::Expired(..))
            };
            let waited = self.changed.wait_timeout_while(queue, TICK, busy);
            let mut queue = waited.unwrap_or_else(PoisonError::into_inner).0;
            let (Queue { states, front, .. }, mut tours) = (&mut *queue, Vec::new());
            while let Some(State::Proven(tour)) = states.get_mut(*front) {
                tours.push(tour.take());
                *front += 1;
            }
            let case = || self.boards[*front].0;
            let outcome = match states.get(*front) {
                None => Some(Ok(())),
                Some(&State::Expired(unproven)) => {
                    Some(Err(Error::time_limit(case(), unproven).into()))
                }
                Some(State::Searching(search, _)) => {
                    let (lower, upper) = search.bounds();
                    self.mill.progress.set_proving(Some(Proving { case: case(), lower, upper }));
                    None
                }
                Some(_) => None,
            };
            drop(queue);
            emit(tours)?;
            if let Some(outcome) = outcome {
                return outcome;
            }
        }
    }

    /// Never waits: a thread may run this while it is itself in the middle of measuring a case.
    fn work<'s>(&'s self, scope: &ScopeFifo<'s>) {
        let mut arena = Bump::new();
        while !self.abandoned.load(Relaxed) {
            let mut queue = lock(&self.queue);
            let index = queue.next;
            if index < self.boards.len() {
                queue.next += 1;
                drop(queue);
                self.begin(index, &mut arena, scope);
            } else {
                let open = (queue.front..index).find_map(|index| match &queue.states[index] {
                    State::Searching(search, since) => Some((index, Arc::clone(search), *since)),
                    _ => None,
                });
                drop(queue);
                let Some((index, search, since)) = open else { return };
                self.search(index, &search, since);
            }
        }
    }

    fn hire<'s>(&'s self, threads: usize, scope: &ScopeFifo<'s>) {
        (0..threads).for_each(|_| scope.spawn_fifo(|scope| self.work(scope)));
    }

    fn begin<'s>(&'s self, index: usize, arena: &mut Bump, scope: &ScopeFifo<'s>) {
        match self.mill.distances(self.boards[index].1, arena) {
            Some(distances) if distances.pieces() - 1 > Distances::CROSSOVER => {
                let (search, since) = (Arc::new(Search::new(distances)), Instant::now());
                self.set(index, State::Searching(Arc::clone(&search), since));
                // The others may have left while there was no search to join.
                if lock(&self.queue).next == self.boards.len() {
                    self.hire(self.mill.threads() - 1, scope);
                }
                self.search(index, &search, since);
            }
            easy => self.set(index, State::Proven(easy.map(|distances| distances.tour(arena)))),
        }
    }

    fn search(&self, index: usize, search: &Search, since: Instant) {
        let stop = &|| self.abandoned.load(Relaxed);
        let tour = SearchLimit { time: self.mill.config.case_time_limit, stop }.run(search, since);
        self.set(index, tour.map_or_else(State::Expired, |tour| State::Proven(Some(tour))));
    }

    fn set(&self, index: usize, state: State) {
        let mut queue = lock(&self.queue);
        if !matches!(queue.states[index], State::Proven(_) | State::Expired(..)) {
            queue.states[index] = state;
        }
        if queue.next == self.boards.len() {
            self.changed.notify_one();
        }
    }
}
