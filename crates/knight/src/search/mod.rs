//! A proof of the shortest tour, for more enemies than the subset DP can take.
//!
//! Branch and cut raises a lower bound and local search lowers an upper one until they meet.
//! `docs/knight-search.md` describes the method.

mod branching;
mod certificate;
mod cut;
mod frontier;
mod graph;
mod local;
mod parity;
mod prover;
mod relaxation;
mod simplex;
mod stars;
mod subtours;

use std::fmt;
use std::sync::{Mutex, MutexGuard};

use crate::{Distances, Tour};
use frontier::{Frontier, Node};
use graph::Graph;
use local::LocalSearch;
use prover::{Outcome, Prover};
use relaxation::Relaxation;

/// The effort of one step, in arithmetic operations: a millisecond or two.
const STEP: u64 = 1 << 20;

/// The proof gets this many times the effort of kicks, and of improving rounded solutions.
const KICK_RATIO: u64 = 5;
const ROUNDING_RATIO: u64 = 3;

/// The search for a board's shortest tour, which any number of threads may work on.
///
/// ```
/// use casemill_knight::{Board, DistanceMethod, Distances, Search, Square};
///
/// let enemies: Vec<_> = (1..64).map(|at| Square::new(at / 8, at % 8)).collect();
/// let board = Board::new(8, 8, Square::new(0, 0), &enemies)?;
/// let search = Search::new(Distances::new(&board, DistanceMethod::Auto).unwrap());
/// search.work(&|| false);
/// assert_eq!(search.tour().unwrap().moves, 63);
/// # Ok::<(), casemill_knight::Error>(())
/// ```
pub struct Search {
    graph: Graph,
    shared: Mutex<Shared>,
}

struct Shared {
    /// The shortest cycle so far, and its length.
    best: Vec<u16>,
    upper: u64,
    frontier: Frontier,
    /// The workers that no thread runs.
    parked: Vec<Worker>,
    seed: u64,
}

impl Shared {
    fn bounds(&self) -> (u64, u64) {
        (self.frontier.bound().map_or(self.upper, |bound| bound.min(self.upper)), self.upper)
    }
}

/// What a thread works with. It outlives the thread's call, so stopping loses nothing.
#[derive(Default)]
struct Worker {
    prover: Option<Prover>,
    relaxation: Option<Relaxation>,
    local: Option<LocalSearch>,
    /// The effort that has gone into local search.
    searched: u64,
}

impl Search {
    /// A search that has yet to begin. O(pieces²).
    pub fn new(distances: Distances) -> Self {
        let graph = Graph::new(&distances);
        let best = local::round(&graph, &[]);
        // Each enemy is reached from some other piece.
        let nearest = |enemy| graph.row(enemy).iter().map(|steps| steps.wrapping_sub(1)).min();
        let lower = (1..graph.exit()).filter_map(nearest).map(|steps| u64::from(steps) + 1).sum();
        let mut frontier = Frontier::default();
        frontier.push(Node::root(&graph, lower));
        let shared =
            Shared { upper: graph.measure(&best), best, frontier, parked: Vec::new(), seed: 0 };
        Self { graph, shared: Mutex::new(shared) }
    }

    /// Works on the proof until it is complete or `stop` returns true.
    ///
    /// `stop` is asked every few milliseconds. Threads may join and leave at any time, and a later
    /// call goes on where an earlier one stopped.
    pub fn work(&self, stop: &(dyn Fn() -> bool + Sync)) {
        let mut worker = self.lock().parked.pop().unwrap_or_default();
        while let Some(bounds) = self.assign(&mut worker) {
            if stop() {
                return self.lock().parked.push(worker);
            }
            let proving =
                worker.relaxation.as_ref().map_or(0, |relaxation| relaxation.simplex.effort);
            if worker.prover.is_none() {
                self.wander(&mut worker, bounds.1, STEP / 8);
            } else if proving / KICK_RATIO > worker.searched + STEP / 16 {
                worker.searched += STEP / 16;
                self.wander(&mut worker, bounds.1, STEP / 16);
            } else {
                self.prove(&mut worker, bounds);
            }
        }
    }

    /// A number of moves that no tour is below, and the moves of the best tour so far.
    pub fn bounds(&self) -> (u64, u64) {
        self.lock().bounds()
    }

    /// A shortest tour, once that is proven. With several threads, which one may vary.
    pub fn tour(&self) -> Option<Tour> {
        let shared = self.lock();
        let (lower, upper) = shared.bounds();
        (lower == upper).then(|| self.graph.tour(&shared.best))
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().expect("no worker has panicked")
    }

    /// Finds `worker` a node if it has none. Returns the bounds, unless they have met.
    fn assign(&self, worker: &mut Worker) -> Option<(u64, u64)> {
        let shared = &mut *self.lock();
        let (lower, upper) = shared.bounds();
        if lower == upper {
            return None;
        }
        if worker.prover.is_none() {
            match shared.parked.iter_mut().find(|parked| parked.prover.is_some()) {
                Some(parked) => std::mem::swap(worker, parked),
                None => worker.prover = shared.frontier.pop(upper).map(Prover::new),
            }
        }
        Some((lower, upper))
    }

    /// One step on the worker's node.
    fn prove(&self, worker: &mut Worker, bounds: (u64, u64)) {
        let Some(prover) = &mut worker.prover else { return };
        let graph = &self.graph;
        let relaxation = worker.relaxation.get_or_insert_with(|| {
            let best = self.lock().best.clone();
            Relaxation::new(graph, graph::edges(&best))
        });
        let before = prover.bound();
        match prover.step(graph, relaxation, bounds) {
            Outcome::Unfinished => {}
            Outcome::Solution(support) => {
                let cycle = local::round(graph, support);
                self.offer(&cycle);
                let goal = (relaxation.simplex.objective().ceil() as u64).max(bounds.0);
                if graph.measure(&cycle) > goal
                    && worker.searched <= relaxation.simplex.effort / ROUNDING_RATIO
                {
                    let mut local = self.local_search(cycle);
                    local.descend(graph, goal, STEP);
                    worker.searched += local.effort;
                    self.offer(local.cycle());
                    if worker.local.as_ref().is_none_or(|old| local.length() <= old.best_length()) {
                        worker.local = Some(local);
                    }
                }
            }
            Outcome::Replaced(nodes) => {
                let frontier = &mut self.lock().frontier;
                nodes.into_iter().for_each(|node| frontier.push(node));
                frontier.release(before);
                worker.prover = None;
                return;
            }
        }
        if prover.bound() > before {
            let frontier = &mut self.lock().frontier;
            frontier.hold(prover.bound());
            frontier.release(before);
        }
    }

    /// Spends `budget` effort on kicks, from a cycle as short as the best.
    fn wander(&self, worker: &mut Worker, upper: u64, budget: u64) {
        worker.local.take_if(|local| local.best_length() > upper);
        let local = worker.local.get_or_insert_with(|| {
            let best = self.lock().best.clone();
            self.local_search(best)
        });
        local.wander(&self.graph, upper, budget);
        if local.length() < upper {
            self.offer(local.cycle());
        }
    }

    fn local_search(&self, cycle: Vec<u16>) -> LocalSearch {
        let shared = &mut *self.lock();
        shared.seed += 1;
        LocalSearch::new(&self.graph, cycle, shared.seed)
    }

    /// Keeps `cycle` if it is the shortest so far.
    fn offer(&self, cycle: &[u16]) {
        let length = self.graph.measure(cycle);
        let shared = &mut *self.lock();
        if length < shared.upper {
            shared.upper = length;
            shared.best.copy_from_slice(cycle);
        }
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Search").field("bounds", &self.bounds()).finish_non_exhaustive()
    }
}
