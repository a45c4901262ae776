//! Branch and cut on one node, in steps short enough to stop between.

use super::branching::{self, Trials};
use super::certificate::Certificate;
use super::cut::{Cut, Set};
use super::frontier::{Node, Question};
use super::graph::{Edge, Graph, Support};
use super::relaxation::Relaxation;
use super::simplex::Status;
use super::{STEP, parity, stars, subtours};

/// How far the relaxation must pass the target for the rounded duals to prove it.
const MARGIN: f64 = 0.01;
/// The most rounds of cuts between two certificates.
const CERTIFY_PERIOD: u32 = 12;
/// A solution that takes more steps than this for each vertex is going in circles.
const MAX_STEPS: usize = 50;
/// The most subtour cuts in one round, and the most star cuts.
const MAX_CUTS: usize = 100;
const MAX_STARS: usize = 4;
/// Star and parity cuts go on while this many rounds close `MIN_PROGRESS` of the gap.
const PATIENCE: usize = 3;
const MIN_PROGRESS: f64 = 0.15;

/// What a step has led to.
pub(super) enum Outcome<'a> {
    Unfinished,
    /// A fractional tour, worth rounding.
    Solution(&'a Support),
    /// All tours of the node that beat the upper bound are in these nodes, the likeliest last.
    Replaced(Vec<Node>),
}

enum Phase {
    Load,
    /// With the steps that it has taken.
    Solve(usize),
    Subtours,
    Certify(Status, Option<Certificate>),
    StrongCuts,
    Branch(Trials),
}

/// The work on one node.
pub(super) struct Prover {
    node: Node,
    phase: Phase,
    support: Vec<(Edge, f64)>,
    /// The tight sets of `support`, if it has no subtour.
    tight: Option<Vec<Set>>,
    rounds: u32,
    /// The optimum before each round of star or parity cuts.
    history: Vec<f64>,
    /// How often the certificate has fallen short of the simplex method's claim.
    failures: u32,
}

impl Prover {
    pub(super) fn new(node: Node) -> Self {
        let support = Vec::new();
        Self {
            node,
            phase: Phase::Load,
            support,
            tight: None,
            rounds: 0,
            history: Vec::new(),
            failures: 0,
        }
    }

    pub(super) fn bound(&self) -> u64 {
        self.node.bound
    }

    /// Works for about [`STEP`] effort at most, given the search's two bounds.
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
        let cutoff = target as f64 + if self.failures == 0 { MARGIN } else { 0.5 };
        match std::mem::replace(&mut self.phase, Phase::Solve(0)) {
            Phase::Load => {
                if !relaxation.load(graph, &self.node) {
                    self.phase = Phase::Load;
                }
            }
            Phase::Solve(steps) => match relaxation.simplex.solve(cutoff, STEP) {
                Status::Paused if steps > MAX_STEPS * graph.vertices() => {
                    return self.recover(relaxation);
                }
                Status::Paused => self.phase = Phase::Solve(steps + 1),
                Status::CutOff => self.phase = Phase::Certify(Status::CutOff, None),
                Status::Optimal => self.phase = Phase::Subtours,
            },
            Phase::Subtours => return self.cut_subtours(graph, relaxation),
            Phase::Certify(status, certificate) => {
                let gap = cutoff - relaxation.simplex.objective();
                let mut certificate = certificate
                    .unwrap_or_else(|| Certificate::new(graph, relaxation, &self.node, gap));
                let mut effort = 0;
                let done =
                    certificate.advance(graph, relaxation.rows(), &self.node, &mut effort, STEP);
                relaxation.simplex.effort += effort;
                if done {
                    return self.conclude(graph, relaxation, &certificate, status, (lower, target));
                }
                self.phase = Phase::Certify(status, Some(certificate));
            }
            Phase::StrongCuts => return self.cut_strongly(graph, relaxation, cutoff),
            Phase::Branch(mut trials) => match trials.advance(relaxation, cutoff) {
                Some(best) => {
                    return Outcome::Replaced(best.split(self.bequeath(relaxation)).into());
                }
                None => self.phase = Phase::Branch(trials),
            },
        }
        Outcome::Unfinished
    }

    fn cut_subtours(&mut self, graph: &Graph, relaxation: &mut Relaxation) -> Outcome<'_> {
        let vertices = graph.vertices();
        relaxation.read(&mut self.support);
        let borders = subtours::examine(vertices, &self.support);
        relaxation.simplex.effort += 100 * vertices as u64;
        self.rounds += 1;
        self.tight = None;
        if !self.rounds.is_multiple_of(CERTIFY_PERIOD) || borders.violated.is_empty() {
            let cuts =
                borders.violated.iter().take(MAX_CUTS).map(|set| Cut::subtour(vertices, set));
            if !borders.violated.is_empty() && relaxation.add_cuts(cuts) {
                return Outcome::Unfinished;
            }
            self.tight = Some(borders.tight);
        }
        self.phase = Phase::Certify(Status::Optimal, None);
        Outcome::Solution(&self.support)
    }

    /// Draws the consequences of a finished certificate.
    fn conclude(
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
        if status == Status::CutOff {
            return self.recover(relaxation);
        }
        if self.tight.is_none() {
            return Outcome::Unfinished;
        }
        if self.node.parity.is_none() {
            let node = self.bequeath(relaxation);
            let halves = [(node.clone(), 0), (node, 1)].into_iter();
            return Outcome::Replaced(
                halves.filter_map(|(node, parity)| node.with_parity(graph, parity)).collect(),
            );
        }
        if self.node.bound > before.max(lower) {
            // Another node is more promising now.
            return Outcome::Replaced(vec![self.bequeath(relaxation)]);
        }
        self.phase = Phase::StrongCuts;
        Outcome::Unfinished
    }

    /// Rounding errors have misled the simplex method. Corrects them, and in the end does without.
    fn recover(&mut self, relaxation: &mut Relaxation) -> Outcome<'_> {
        self.failures += 1;
        match (self.failures, self.node.free.first()) {
            (1, _) => relaxation.simplex.refresh(),
            (2, _) => relaxation.simplex.restart(),
            (_, Some(&edge)) => {
                return Outcome::Replaced(self.node.clone().split(Question::Edge(edge)).into());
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

    /// Adds star or parity cuts for as long as they close the gap quickly, and then branches.
    fn cut_strongly(
        &mut self,
        graph: &Graph,
        relaxation: &mut Relaxation,
        cutoff: f64,
    ) -> Outcome<'_> {
        let (vertices, optimum) = (graph.vertices(), relaxation.simplex.objective());
        let earlier = self.history.iter().rev().nth(PATIENCE - 1);
        let pays = earlier
            .is_none_or(|earlier| optimum - earlier > MIN_PROGRESS * (cutoff - optimum).min(2.0));
        if pays && relaxation.rows().len() < vertices + MAX_CUTS {
            self.history.push(optimum);
            // Parity cuts would nibble at what a star cut takes whole, and slow the simplex method.
            let mut cuts = stars::separate(graph, &self.support, MAX_STARS);
            if cuts.is_empty() {
                let mut tight = self.tight.take().unwrap_or_default();
                tight.extend(relaxation.tight_sets());
                cuts = parity::separate(vertices, &self.support, tight, 10 + vertices / 20);
            }
            relaxation.simplex.effort += 200 * vertices as u64;
            if relaxation.add_cuts(cuts.into_iter()) {
                return Outcome::Unfinished;
            }
        }
        if let Some(ends) = branching::rival_ends(graph, &self.support) {
            return Outcome::Replaced(self.bequeath(relaxation).split_ends(graph, ends).into());
        }
        match Trials::new(graph, relaxation, &self.support) {
            Some(trials) => self.phase = Phase::Branch(trials),
            None => return self.recover(relaxation),
        }
        Outcome::Unfinished
    }

    /// The node, with what another relaxation needs to take it up.
    fn bequeath(&self, relaxation: &Relaxation) -> Node {
        let likely = self.support.iter().map(|&(edge, _)| edge).collect();
        let (taken, free) = (self.node.taken.clone(), self.node.free.clone());
        Node {
            taken,
            free,
            crossings: self.node.crossings.clone(),
            likely,
            cuts: relaxation.binding_cuts(),
            ..self.node
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{graph, local};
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

    /// Local search would hide a wrong proof by finding the best tour first. So follow one tour down
    /// the tree, on lattices of three rows, which need the most branching.
    #[test]
    fn never_loses_a_tour_below_the_upper_bound() {
        let (mut borders, mut decided) = (0, 0);
        for seed in 0..40 {
            let (count, pitch) = (14 + seed % 7, 9 + seed % 5);
            let enemies: Vec<_> =
                (0..3 * count).map(|at| Square::new(at % 3 * pitch, at / 3 * 3)).collect();
            let board =
                Board::new(3 * pitch, 3 * count, Square::new(pitch + 1, seed), &enemies).unwrap();
            let graph = Graph::new(&Distances::new(&board, DistanceMethod::Auto).unwrap());
            let mut search =
                local::LocalSearch::new(&graph, local::round(&graph, &[]), seed.into());
            search.wander(&graph, 0, STEP);
            search.descend(&graph, 0, u64::MAX);
            let (cycle, moves) = (search.cycle(), search.length());
            assert_eq!(graph.measure(cycle), moves);

            let mut relaxation = Relaxation::new(&graph, std::iter::empty());
            let mut prover = Prover::new(Node::root(&graph, 0));
            loop {
                assert!(prover.bound() <= moves && holds(&graph, &prover.node, cycle));
                match prover.step(&graph, &mut relaxation, (0, moves + 1)) {
                    Outcome::Solution(support) if support.len() == graph.vertices() => break,
                    Outcome::Replaced(mut nodes) => {
                        nodes.retain(|node| holds(&graph, node, cycle));
                        assert_eq!(nodes.len(), 1);
                        prover = Prover::new(nodes.remove(0));
                    }
                    _ => assert_eq!(prover.failures, 0),
                }
            }
            borders += prover.node.crossings.len();
            decided += prover.node.taken.len() - 1;
        }
        assert!(borders > 10 && decided > 10, "{borders} borders, {decided} edges");
    }
}
