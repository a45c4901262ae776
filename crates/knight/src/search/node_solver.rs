//! Branch and cut on one node, in steps short enough to stop between.
//!
//! The work is a state machine, so that a thread can leave after any step. A node goes through
//! these [`Phase`]s:
//!
//! 1. **Load** the node into the worker's linear program.
//! 2. **Solve** the program.
//! 3. Add violated **subtour** cuts and solve again, until there are none.
//! 4. **Certify** the bound in integers, over all edges. That may drop the node, decide edges, or
//!    name edges that the program lacks, and then it is solved again.
//! 5. Add **strong cuts**, the star and parity cuts, and solve again, for as long as they help.
//! 6. On a hard board, try to finish the node by a **scan**, which is a dynamic program.
//! 7. **Branch**: choose how to split the node, and hand back its halves.

use super::branching::{self, StrongBranching};
use super::certificate::Certificate;
use super::cut::{Cut, Set};
use super::graph::{Edge, Graph, Support};
use super::node::{Disjunction, Node};
use super::relaxation::Relaxation;
use super::scan::{Progress, Scan};
use super::simplex::Status;
use super::{STEP_EFFORT, parity, reshape, stars, subtours};

/// How far the relaxation must pass the target for the rounded duals to prove it.
const CUTOFF_MARGIN: f64 = 0.01;
/// The margin once a certificate has fallen short.
const WIDE_CUTOFF_MARGIN: f64 = 0.5;
/// The most rounds of cuts between two certificates.
const CERTIFY_PERIOD: u32 = 12;
/// A simplex run that takes more steps than this for each vertex is taken to be cycling.
const MAX_STEPS_PER_VERTEX: usize = 50;
/// The most cuts of each kind that one round adds.
const MAX_SUBTOUR_CUTS: usize = 100;
const MAX_STAR_CUTS: usize = 4;
/// The limit on parity cuts is this number, and one more for every so many vertices.
const BASE_PARITY_CUTS: usize = 10;
const VERTICES_PER_PARITY_CUT: usize = 20;
/// Star and parity cuts go on while this many rounds close `MIN_PROGRESS` of the gap.
const PROGRESS_ROUNDS: usize = 3;
const MIN_PROGRESS: f64 = 0.15;
/// A gap of more moves than this counts as this many.
const MAX_COUNTED_GAP: f64 = 2.0;
/// The effort for each vertex that is charged for a round of subtour cuts, and of strong cuts.
const SUBTOUR_EFFORT: u64 = 100;
const STRONG_CUT_EFFORT: u64 = 200;

/// Nearly all random boards take less effort than this times the cube of their vertices. A board
/// with fewer vertices than `MIN_ORDINARY_SIZE` counts as one of that size.
const ORDINARY_EFFORT: u64 = 10;
const MIN_ORDINARY_SIZE: usize = 100;

/// A scan may take this many times the effort so far, not counting that of scans which gave up.
const SCAN_RATIO: u64 = 5;

/// What a step has led to.
pub(super) enum Outcome<'a> {
    Unfinished,
    /// A fractional tour, worth rounding.
    Solution(&'a Support),
    /// The node is finished. All its tours that beat the upper bound are in these nodes, the most
    /// promising last. There are none if it was ruled out.
    Replaced(Vec<Node>),
}

/// What the next step does.
enum Phase {
    Load,
    /// With the steps that it has taken.
    Solve(usize),
    Subtours,
    /// With how the simplex run ended, and the certificate once it is begun.
    Certify(Status, Option<Certificate>),
    StrongCuts,
    Scan(Box<Scan>),
    Branch(StrongBranching),
}

/// The work on one node.
pub(super) struct NodeSolver {
    node: Node,
    phase: Phase,
    /// The latest solution of the program.
    support: Vec<(Edge, f64)>,
    /// Sets whose borders `support` crosses exactly twice. `None` while it may violate a subtour
    /// cut.
    tight: Option<Vec<Set>>,
    /// The rounds of subtour cuts so far.
    rounds: u32,
    /// The optimum before each round of star or parity cuts.
    optima: Vec<f64>,
    /// How often the certificate has fallen short of the simplex method's claim.
    failures: u32,
}

impl NodeSolver {
    pub(super) fn new(node: Node) -> Self {
        let support = Vec::new();
        Self {
            node,
            phase: Phase::Load,
            support,
            tight: None,
            rounds: 0,
            optima: Vec::new(),
            failures: 0,
        }
    }

    pub(super) fn bound(&self) -> u64 {
        self.node.bound
    }

    /// Works for about [`STEP_EFFORT`] effort at most, given the search's two bounds.
    pub(super) fn step(
        &mut self,
        graph: &Graph,
        relaxation: &mut Relaxation,
        (lower, upper): (u64, u64),
    ) -> Outcome<'_> {
        if self.node.bound >= upper {
            return Outcome::Replaced(Vec::new());
        }
        let target = self.node.target(upper);
        let cutoff =
            target as f64 + if self.failures == 0 { CUTOFF_MARGIN } else { WIDE_CUTOFF_MARGIN };
        // Unless an arm sets another phase, the next step solves the program.
        match std::mem::replace(&mut self.phase, Phase::Solve(0)) {
            Phase::Load => {
                if !relaxation.load(graph, &self.node) {
                    self.phase = Phase::Load;
                }
            }
            Phase::Solve(steps) => match relaxation.simplex.solve(cutoff, STEP_EFFORT) {
                Status::Paused if steps > MAX_STEPS_PER_VERTEX * graph.vertices() => {
                    return self.recover(relaxation);
                }
                Status::Paused => self.phase = Phase::Solve(steps + 1),
                Status::CutOff => self.phase = Phase::Certify(Status::CutOff, None),
                Status::Optimal => self.phase = Phase::Subtours,
            },
            Phase::Subtours => return self.add_subtour_cuts(graph, relaxation),
            Phase::Certify(status, certificate) => {
                let gap = cutoff - relaxation.simplex.objective();
                let mut certificate = certificate
                    .unwrap_or_else(|| Certificate::new(graph, relaxation, &self.node, gap));
                let mut effort = 0;
                let done = certificate.advance(
                    graph,
                    relaxation.rows(),
                    &self.node,
                    &mut effort,
                    STEP_EFFORT,
                );
                relaxation.simplex.effort += effort;
                if done {
                    return self.apply_certificate(
                        graph,
                        relaxation,
                        &certificate,
                        status,
                        (lower, target),
                    );
                }
                self.phase = Phase::Certify(status, Some(certificate));
            }
            Phase::StrongCuts => {
                if !self.add_strong_cuts(graph, relaxation, cutoff) {
                    return self.begin_scan(graph, relaxation, target);
                }
            }
            Phase::Scan(scan) => return self.advance_scan(graph, relaxation, scan),
            Phase::Branch(mut trials) => match trials.advance(relaxation, cutoff) {
                Some(best) => {
                    return Outcome::Replaced(
                        best.split(self.node_with_warm_start(relaxation)).into(),
                    );
                }
                None => self.phase = Phase::Branch(trials),
            },
        }
        Outcome::Unfinished
    }

    fn add_subtour_cuts(&mut self, graph: &Graph, relaxation: &mut Relaxation) -> Outcome<'_> {
        let vertices = graph.vertices();
        relaxation.read_solution(&mut self.support);
        let borders = subtours::separate(vertices, &self.support);
        relaxation.simplex.effort += SUBTOUR_EFFORT * vertices as u64;
        self.rounds += 1;
        self.tight = None;
        // Now and then a certificate comes before the cuts are done, since it raises the bound and
        // rules out edges.
        if !self.rounds.is_multiple_of(CERTIFY_PERIOD) || borders.violated.is_empty() {
            let cuts = borders
                .violated
                .iter()
                .take(MAX_SUBTOUR_CUTS)
                .map(|set| Cut::subtour(vertices, set));
            if !borders.violated.is_empty() && relaxation.add_cuts(cuts) {
                return Outcome::Unfinished;
            }
            self.tight = Some(borders.tight);
        }
        self.phase = Phase::Certify(Status::Optimal, None);
        Outcome::Solution(&self.support)
    }

    /// Raises the node's bound and decides edges by a finished certificate, and chooses what comes
    /// next.
    fn apply_certificate(
        &mut self,
        graph: &Graph,
        relaxation: &mut Relaxation,
        certificate: &Certificate,
        status: Status,
        (lower, target): (u64, u64),
    ) -> Outcome<'_> {
        let before = self.node.bound;
        self.node.raise(certificate.bound());
        if self.node.bound > target {
            return Outcome::Replaced(Vec::new());
        }
        let missing = certificate.missing_edges(relaxation, &self.node, graph.vertices());
        missing.iter().for_each(|&edge| relaxation.add_edge(graph, edge));
        let taken = self.node.taken.len();
        certificate.decide_edges(&mut self.node, target);
        self.node.taken[taken..].iter().for_each(|&edge| relaxation.add_edge(graph, edge));
        relaxation.restrict(&self.node);
        if !missing.is_empty() {
            return Outcome::Unfinished;
        }
        // The simplex method claimed that the node can be dropped, and the certificate does not
        // bear it out.
        if status == Status::CutOff {
            return self.recover(relaxation);
        }
        if self.tight.is_none() {
            return Outcome::Unfinished;
        }
        // The first split is on the parity of the length, because all later bounds then round up to
        // it.
        if self.node.parity.is_none() {
            let node = self.node_with_warm_start(relaxation);
            let halves = [(node.clone(), 0), (node, 1)].into_iter();
            return Outcome::Replaced(
                halves.filter_map(|(node, parity)| node.with_parity(graph, parity)).collect(),
            );
        }
        if self.node.bound > before.max(lower) {
            // The bound has risen past the search's lower bound, so the node goes back to wait for
            // its turn.
            return Outcome::Replaced(vec![self.node_with_warm_start(relaxation)]);
        }
        self.phase = Phase::StrongCuts;
        Outcome::Unfinished
    }

    /// Responds to rounding errors that have misled the simplex method. The first time it corrects
    /// them, and the second time it starts the basis afresh. After that it splits on any free edge,
    /// which needs no program and so always makes progress.
    fn recover(&mut self, relaxation: &mut Relaxation) -> Outcome<'_> {
        self.failures += 1;
        match (self.failures, self.node.free.first()) {
            (1, _) => relaxation.simplex.refresh(),
            (2, _) => relaxation.simplex.restart(),
            (_, Some(&edge)) => {
                return Outcome::Replaced(self.node.clone().split(Disjunction::Edge(edge)).into());
            }
            // At most one tour is left, which rounding returns.
            (3, None) => {
                self.support = self.node.taken.iter().map(|&edge| (edge, 1.0)).collect();
                return Outcome::Solution(&self.support);
            }
            (_, None) => return Outcome::Replaced(Vec::new()),
        }
        Outcome::Unfinished
    }

    /// Adds star or parity cuts for as long as they close the gap quickly. False once they do not.
    fn add_strong_cuts(&mut self, graph: &Graph, relaxation: &mut Relaxation, cutoff: f64) -> bool {
        let vertices = graph.vertices();
        let optimum = relaxation.simplex.objective();
        let earlier = self.optima.iter().rev().nth(PROGRESS_ROUNDS - 1);
        let is_progressing = earlier.is_none_or(|earlier| {
            optimum - earlier > MIN_PROGRESS * (cutoff - optimum).min(MAX_COUNTED_GAP)
        });
        if is_progressing && relaxation.rows().len() < vertices + MAX_SUBTOUR_CUTS {
            self.optima.push(optimum);
            let cuts = self.find_strong_cuts(graph, relaxation);
            return relaxation.add_cuts(cuts.into_iter());
        }
        false
    }

    /// Begins a scan if the board is hard and scans have not wasted too much, and else branches.
    fn begin_scan(
        &mut self,
        graph: &Graph,
        relaxation: &mut Relaxation,
        target: u64,
    ) -> Outcome<'_> {
        let useful = relaxation.simplex.effort - relaxation.wasted_effort;
        if is_hard(graph, relaxation)
            && relaxation.wasted_effort <= useful
            && let Some(scan) =
                Scan::new(graph, relaxation, &self.node, target, SCAN_RATIO * useful)
        {
            relaxation.simplex.effort += scan.effort;
            self.phase = Phase::Scan(Box::new(scan));
            return Outcome::Unfinished;
        }
        self.branch(graph, relaxation)
    }

    fn advance_scan(
        &mut self,
        graph: &Graph,
        relaxation: &mut Relaxation,
        mut scan: Box<Scan>,
    ) -> Outcome<'_> {
        let before = scan.effort;
        let progress = scan.advance();
        relaxation.simplex.effort += scan.effort - before;
        match progress {
            Progress::Unfinished => {
                self.phase = Phase::Scan(scan);
                Outcome::Unfinished
            }
            Progress::GaveUp => {
                relaxation.wasted_effort += scan.effort;
                self.branch(graph, relaxation)
            }
            Progress::Finished(None) => Outcome::Replaced(Vec::new()),
            // Rounding returns this tour, and the next step then drops the node by its bound.
            Progress::Finished(Some(edges)) => {
                self.node.raise(edges.iter().map(|&edge| graph.length(edge) as u64).sum());
                self.support = edges.into_iter().map(|edge| (edge, 1.0)).collect();
                Outcome::Solution(&self.support)
            }
        }
    }

    /// Splits the node by its last capture if that is worth it, and else begins the trials.
    fn branch(&mut self, graph: &Graph, relaxation: &mut Relaxation) -> Outcome<'_> {
        if let Some(ends) = branching::distant_last_captures(graph, &self.support) {
            return Outcome::Replaced(
                self.node_with_warm_start(relaxation).split_by_last_capture(graph, ends).into(),
            );
        }
        match StrongBranching::new(graph, relaxation, &self.support) {
            Some(trials) => self.phase = Phase::Branch(trials),
            None => return self.recover(relaxation),
        }
        Outcome::Unfinished
    }

    /// Star and parity cuts that the latest solution violates.
    fn find_strong_cuts(&mut self, graph: &Graph, relaxation: &mut Relaxation) -> Vec<Cut> {
        let vertices = graph.vertices();
        let is_hard = is_hard(graph, relaxation);
        // Star cuts come first. One does the work of many parity cuts, which would slow the simplex
        // method.
        let mut cuts = stars::separate(graph, &self.support, MAX_STAR_CUTS, is_hard);
        if cuts.is_empty() || is_hard {
            let mut tight = self.tight.take().unwrap_or_default();
            tight.extend(relaxation.tight_sets());
            let limit = BASE_PARITY_CUTS + vertices / VERTICES_PER_PARITY_CUT;
            cuts.extend(parity::separate(vertices, &self.support, tight, limit));
        }
        relaxation.simplex.effort += STRONG_CUT_EFFORT * vertices as u64;
        if is_hard {
            let old = relaxation.strong_cuts().take(MAX_STAR_CUTS);
            let known = old.chain(cuts.iter().take(MAX_STAR_CUTS));
            let (reshaped, effort) =
                reshape::separate(vertices, &self.support, known, MAX_STAR_CUTS);
            relaxation.simplex.effort += effort;
            cuts.extend(reshaped);
        }
        cuts
    }

    /// A copy of the node with this solution's edges and cuts, from which any worker's program can
    /// start.
    fn node_with_warm_start(&self, relaxation: &Relaxation) -> Node {
        let likely = self.support.iter().map(|&(edge, _)| edge).collect();
        Node {
            taken: self.node.taken.clone(),
            free: self.node.free.clone(),
            crossings: self.node.crossings.clone(),
            likely,
            cuts: relaxation.binding_cuts(),
            ..self.node
        }
    }
}

/// Whether this thread has spent more on the board than most of its size take. Only then are the
/// costlier methods used, since an ordinary board is proven sooner without them.
fn is_hard(graph: &Graph, relaxation: &Relaxation) -> bool {
    let size = graph.vertices().max(MIN_ORDINARY_SIZE) as u64;
    relaxation.simplex.effort > ORDINARY_EFFORT * size.pow(3)
}

#[cfg(test)]
mod tests {
    use super::super::{graph, local_search};
    use super::*;
    use crate::{Board, DistanceMethod, Distances, Square};

    fn holds(graph: &Graph, node: &Node, cycle: &[u16]) -> bool {
        let edges: Vec<_> = graph::edges(cycle).collect();
        let sum = |cut: &Cut| -> u32 {
            let marks = cut.marks(graph.vertices());
            edges
                .iter()
                .map(|edge| cut.coefficient(marks[edge.ends().0], marks[edge.ends().1]))
                .sum()
        };
        assert!(node.cuts.iter().all(|cut| sum(cut) >= cut.least()));
        node.taken.iter().all(|edge| edges.contains(edge))
            && edges.iter().all(|edge| node.taken.contains(edge) || node.free.contains(edge))
            && node
                .crossings
                .iter()
                .all(|(cut, (least, most))| (*least..=*most).contains(&sum(cut)))
    }

    /// The decisions in the nodes at which [`follow_tours`] ended, and the scans on the way.
    #[derive(Debug, Default)]
    struct Counts {
        borders: usize,
        taken_edges: usize,
        scans: usize,
    }

    /// Local search would hide a wrong proof by finding the best tour first. So follow one tour down
    /// the tree, on lattices of three rows, which need the most branching. The board counts as
    /// ordinary until the node has `ordinary_splits` borders.
    fn follow_tours(ordinary_splits: usize) -> Counts {
        let mut counts = Counts::default();
        for seed in 0..40 {
            let (count, pitch) = (14 + seed % 7, 9 + seed % 5);
            let square = |at: u32| Square::new(at % 3 * pitch, at / 3 * 3 + at % 3 * seed % 3);
            let enemies: Vec<_> = (0..3 * count).map(square).collect();
            let board = Board::new(
                3 * pitch,
                3 * count,
                Square::new(pitch + 1, seed % (3 * count)),
                &enemies,
            )
            .unwrap();
            let graph = Graph::new(&Distances::new(&board, DistanceMethod::Auto).unwrap());
            let mut search = local_search::LocalSearch::new(
                &graph,
                local_search::round(&graph, &[]),
                seed.into(),
            );
            search.kick_and_descend(&graph, 0, STEP_EFFORT);
            search.descend(&graph, 0, u64::MAX);
            let (cycle, moves) = (search.cycle(), search.length());
            assert_eq!(graph.cycle_length(cycle), moves);

            let mut relaxation = Relaxation::new(&graph, std::iter::empty());
            let mut solver = NodeSolver::new(Node::root(&graph, 0));
            loop {
                assert!(solver.bound() <= moves && holds(&graph, &solver.node, cycle));
                let is_hard = solver.node.crossings.len() >= ordinary_splits;
                relaxation.simplex.effort = u64::from(is_hard) << 28;
                // These boards are small, so cuts would finish them before any scan.
                if is_hard
                    && matches!(solver.phase, Phase::StrongCuts)
                    && solver.optima.len() >= seed as usize % 3
                {
                    let target = solver.node.target(moves + 1);
                    solver.begin_scan(&graph, &mut relaxation, target);
                    counts.scans += usize::from(matches!(solver.phase, Phase::Scan(_)));
                }
                let is_scanning = matches!(solver.phase, Phase::Scan(_));
                match solver.step(&graph, &mut relaxation, (0, moves + 1)) {
                    Outcome::Solution(support) if support.len() == graph.vertices() => {
                        let found = local_search::round(&graph, support);
                        assert!(!is_scanning || graph.cycle_length(&found) <= moves);
                        break;
                    }
                    Outcome::Replaced(mut nodes) => {
                        nodes.retain(|node| holds(&graph, node, cycle));
                        assert_eq!(nodes.len(), 1);
                        solver = NodeSolver::new(nodes.remove(0));
                    }
                    _ => assert_eq!(solver.failures, 0),
                }
            }
            counts.borders += solver.node.crossings.len();
            counts.taken_edges += solver.node.taken.len() - 1;
        }
        counts
    }

    #[test]
    fn never_loses_a_tour_below_the_upper_bound() {
        let counts = follow_tours(usize::MAX);
        assert!(counts.borders > 10 && counts.taken_edges > 10, "{counts:?}");
    }

    #[test]
    fn never_loses_one_with_the_methods_for_hard_boards() {
        let (at_once, after_a_split) = (follow_tours(0), follow_tours(1));
        assert!(at_once.scans > 10 && after_a_split.scans > 0, "{at_once:?}, {after_a_split:?}");
    }
}
