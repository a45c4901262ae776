//! Finds a shortest tour and proves it, for more enemies than the subset DP can take.
//!
//! The board is a travelling salesman's problem (`graph.rs`), and two bounds close in on its
//! answer. Local search finds ever shorter tours, which give the upper bound. Branch and cut raises
//! the lower bound: it solves a linear program in which edges may be used in part, adds
//! inequalities (*cuts*) that all tours obey and this solution does not, and splits the tours into
//! two subproblems (*nodes*) when cuts no longer help. When the bounds meet, the best tour is
//! proven.
//!
//! For example, let the best tour have 63 moves. A node whose program gives 60.4 has no tour below
//! 61, so the work on it goes on. Once cuts lift that past 62, it holds nothing better and is
//! dropped. When no node is left, 63 is the answer.
//!
//! # Terms
//!
//! - A *fractional tour* gives each edge a *share* from 0 to 1, with a sum of 2 at each vertex. Its
//!   *support* is the edges whose share is above 0.
//! - The *border* of a set of vertices is the edges with one end in it. A tour *crosses* it by the
//!   sum of their shares.
//! - To *separate* is to find cuts that a fractional tour violates.
//! - A *kick* is a small random change to a tour, which gets local search out of a local optimum.
//! - A *scan* finishes a node by a dynamic program that takes the vertices one by one.
//! - *Effort* is a rough count of arithmetic operations. It takes the place of a clock, so that a
//!   search on one thread always goes the same way.
//!
//! # Where to read next
//!
//! This file shares the work among threads. `node_solver.rs` has the steps for one node, and leads
//! to everything else. `certificate.rs` says why floating point cannot make an answer wrong.
//! `docs/knight-search.md` has a table of all the files.

mod branching;
mod certificate;
mod cut;
mod frontier;
mod graph;
mod lines;
mod local_search;
mod node;
mod node_solver;
mod parity;
mod relaxation;
mod reshape;
mod scan;
mod simplex;
mod stars;
mod subtours;
mod union_find;

use std::fmt;
use std::sync::{Mutex, MutexGuard};

use crate::{Distances, Tour};
use frontier::Frontier;
use graph::Graph;
use local_search::LocalSearch;
use node::Node;
use node_solver::{NodeSolver, Outcome};
use relaxation::Relaxation;

/// The effort of one step, in arithmetic operations: about a millisecond.
const STEP_EFFORT: u64 = 1 << 20;

/// A worker with a node spends this many times as much effort on the proof as on kicks.
const KICK_RATIO: u64 = 5;
/// Likewise for the effort of improving rounded solutions.
const ROUNDING_RATIO: u64 = 3;

/// The effort of one turn of kicks, for a worker that has no node and for one that has.
const IDLE_KICK_EFFORT: u64 = STEP_EFFORT / 8;
const BUSY_KICK_EFFORT: u64 = STEP_EFFORT / 16;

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

/// What the threads have in common, behind one lock.
struct Shared {
    /// The shortest cycle so far, and its length.
    best: Vec<u16>,
    upper: u64,
    frontier: Frontier,
    /// The workers whose threads have left. One may still have an unfinished node.
    idle_workers: Vec<Worker>,
    /// The seed of the latest local search, so that no two make the same kicks.
    seed: u64,
}

impl Shared {
    fn bounds(&self) -> (u64, u64) {
        (self.frontier.bound().map_or(self.upper, |bound| bound.min(self.upper)), self.upper)
    }
}

/// One thread's state. It is kept when the thread leaves [`Search::work`], so stopping loses
/// nothing.
#[derive(Default)]
struct Worker {
    /// The node that it is working on, if it has one.
    solver: Option<NodeSolver>,
    /// Its linear program, which is kept from node to node because the next is mostly similar.
    relaxation: Option<Relaxation>,
    local: Option<LocalSearch>,
    /// The effort that has gone into local search.
    local_effort: u64,
}

impl Search {
    /// A search that has yet to begin. O(pieces²).
    pub fn new(distances: Distances) -> Self {
        let graph = Graph::new(&distances);
        let best = local_search::round(&graph, &[]);
        // Each enemy is reached from some other piece, so the distances to their nearest neighbours
        // add up to a first lower bound. Subtracting 1 wraps an enemy's 0 from itself out of the
        // way.
        let nearest = |enemy| graph.row(enemy).iter().map(|steps| steps.wrapping_sub(1)).min();
        let lower = (1..graph.exit()).filter_map(nearest).map(|steps| u64::from(steps) + 1).sum();
        let mut frontier = Frontier::default();
        frontier.push(Node::root(&graph, lower));
        let shared = Shared {
            upper: graph.cycle_length(&best),
            best,
            frontier,
            idle_workers: Vec::new(),
            seed: 0,
        };
        Self { graph, shared: Mutex::new(shared) }
    }

    /// Works on the proof until it is complete or `stop` returns true.
    ///
    /// `stop` is asked every few milliseconds, or tenths of a second on a hard board of hundreds of
    /// enemies. Threads may join and leave at any time, and a later call goes on where an earlier
    /// one stopped.
    pub fn work(&self, stop: &(dyn Fn() -> bool + Sync)) {
        let mut worker = self.lock().idle_workers.pop().unwrap_or_default();
        while let Some(bounds) = self.assign_node(&mut worker) {
            if stop() {
                return self.lock().idle_workers.push(worker);
            }
            let proof_effort =
                worker.relaxation.as_ref().map_or(0, |relaxation| relaxation.simplex.effort);
            if worker.solver.is_none() {
                self.kick_and_descend(&mut worker, bounds.1, IDLE_KICK_EFFORT);
            } else if proof_effort / KICK_RATIO > worker.local_effort + BUSY_KICK_EFFORT {
                worker.local_effort += BUSY_KICK_EFFORT;
                self.kick_and_descend(&mut worker, bounds.1, BUSY_KICK_EFFORT);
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
    fn assign_node(&self, worker: &mut Worker) -> Option<(u64, u64)> {
        let shared = &mut *self.lock();
        let (lower, upper) = shared.bounds();
        if lower == upper {
            return None;
        }
        if worker.solver.is_none() {
            // A node that was left unfinished comes first, along with its linear program.
            match shared.idle_workers.iter_mut().find(|idle| idle.solver.is_some()) {
                Some(idle) => std::mem::swap(worker, idle),
                None => worker.solver = shared.frontier.pop(upper).map(NodeSolver::new),
            }
        }
        Some((lower, upper))
    }

    /// Takes one step on the worker's node, and publishes any better tour or bound.
    fn prove(&self, worker: &mut Worker, bounds: (u64, u64)) {
        let Some(solver) = &mut worker.solver else { return };
        let graph = &self.graph;
        let relaxation = worker.relaxation.get_or_insert_with(|| {
            let best = self.lock().best.clone();
            Relaxation::new(graph, graph::edges(&best))
        });
        let before = solver.bound();
        match solver.step(graph, relaxation, bounds) {
            Outcome::Unfinished => {}
            Outcome::Solution(support) => {
                let cycle = local_search::round(graph, support);
                self.keep_if_shorter(&cycle);
                // A rounded solution is worth improving unless it is as short as the program
                // allows.
                let goal = (relaxation.simplex.objective().ceil() as u64).max(bounds.0);
                if graph.cycle_length(&cycle) > goal
                    && worker.local_effort <= relaxation.simplex.effort / ROUNDING_RATIO
                {
                    let mut local = self.new_local_search(cycle);
                    local.descend(graph, goal, STEP_EFFORT);
                    worker.local_effort += local.effort;
                    self.keep_if_shorter(local.cycle());
                    if worker.local.as_ref().is_none_or(|old| local.length() <= old.best_length()) {
                        worker.local = Some(local);
                    }
                }
            }
            Outcome::Replaced(nodes) => {
                let frontier = &mut self.lock().frontier;
                nodes.into_iter().for_each(|node| frontier.push(node));
                frontier.release(before);
                worker.solver = None;
                return;
            }
        }
        if solver.bound() > before {
            let frontier = &mut self.lock().frontier;
            frontier.hold(solver.bound());
            frontier.release(before);
        }
    }

    /// Spends `budget` effort on looking for a tour below `upper`. A worker whose own cycle has
    /// fallen behind starts again from the best one.
    fn kick_and_descend(&self, worker: &mut Worker, upper: u64, budget: u64) {
        worker.local.take_if(|local| local.best_length() > upper);
        let local = worker.local.get_or_insert_with(|| {
            let best = self.lock().best.clone();
            self.new_local_search(best)
        });
        local.kick_and_descend(&self.graph, upper, budget);
        if local.length() < upper {
            self.keep_if_shorter(local.cycle());
        }
    }

    fn new_local_search(&self, cycle: Vec<u16>) -> LocalSearch {
        let shared = &mut *self.lock();
        shared.seed += 1;
        LocalSearch::new(&self.graph, cycle, shared.seed)
    }

    /// Keeps `cycle` if it is the shortest so far.
    fn keep_if_shorter(&self, cycle: &[u16]) {
        let length = self.graph.cycle_length(cycle);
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
