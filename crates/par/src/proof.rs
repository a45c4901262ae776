//! Hard knight cases. Each thread takes the next case that nobody has begun, and when there is none,
//! helps with the earliest that is not proven. The calling thread watches the clock.

use std::{
    sync::{
        Arc, Condvar, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use bumpalo::Bump;
use casemill_knight::{Board, Distances, Search, Tour};
use rayon::ScopeFifo;

use crate::{Error, Mill, Proving, progress::lock};

/// How often proven cases are passed on and the bounds shown.
const TICK: Duration = Duration::from_millis(20);

enum State {
    Waiting,
    Searching(Arc<Search>, Instant),
    Proven(Option<Tour>),
    Expired(u64, u64),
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
        let states = boards.iter().map(|_| State::Waiting).collect();
        let queue = Mutex::new(Queue { states, next: 0, front: 0 });
        let proofs =
            &Proofs { mill: self, boards, queue, changed: Condvar::new(), abandoned: false.into() };
        self.pool()?.in_place_scope_fifo(|scope| {
            proofs.hire(self.threads(), scope);
            let outcome = proofs.watch(emit);
            proofs.abandoned.store(true, Relaxed);
            self.progress.set_proving(None);
            outcome
        })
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
            let proving = |(lower, upper)| Proving { case: self.boards[*front].0, lower, upper };
            let outcome = match states.get(*front) {
                None => Some(Ok(())),
                Some(&State::Expired(lower, upper)) => {
                    let limit = self.mill.config.case_time_limit.unwrap_or_default();
                    Some(Err(Error::TimeLimit(proving((lower, upper)), limit).into()))
                }
                Some(State::Searching(search, _)) => {
                    self.mill.progress.set_proving(Some(proving(search.bounds())));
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
        let expired =
            || self.mill.config.case_time_limit.is_some_and(|limit| since.elapsed() >= limit);
        search.work(&|| self.abandoned.load(Relaxed) || expired());
        let (lower, upper) = search.bounds();
        self.set(
            index,
            search.tour().map_or(State::Expired(lower, upper), |tour| State::Proven(Some(tour))),
        );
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
