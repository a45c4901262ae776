//! Branch and cut on one node, in steps short enough to stop between.

use super::certificate::Certificate;
use super::cut::{Cut, Set};
use super::frontier::Node;
use super::graph::{Edge, Graph, Support, TOLERANCE};
use super::relaxation::Relaxation;
use super::simplex::Status;
use super::{STEP, parity, subtours};

/// How far the relaxation must pass the target for the rounded duals to prove it.
const MARGIN: f64 = 0.01;
/// The most rounds of cuts between two certificates.
const CERTIFY_PERIOD: u32 = 12;
/// The most cuts in one round.
const MAX_CUTS: usize = 100;
/// Parity cuts go on while this many rounds close `MIN_PROGRESS` of the gap.
const PATIENCE: usize = 3;
const MIN_PROGRESS: f64 = 0.05;
/// The most edges that are tried before branching, and the pivots that each side of one gets.
const MAX_PROBES: usize = 16;
const PROBE_PIVOTS: u32 = 20;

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
    Solve,
    Subtours,
    Certify(Status, Option<Certificate>),
    ParityCuts,
    /// The edges yet to try, and the best so far.
    Probe(Vec<Edge>, Option<Choice>),
}

#[derive(Clone, Copy)]
struct Choice {
    edge: Edge,
    /// The rise of the relaxation without the edge, and with it.
    gains: [f64; 2],
}

impl Choice {
    fn score(&self) -> f64 {
        self.gains.iter().map(|gain| gain.max(0.0) + 1e-3).product()
    }
}

/// The work on one node.
pub(super) struct Prover {
    node: Node,
    phase: Phase,
    support: Vec<(Edge, f64)>,
    /// The tight sets of `support`, if it has no subtour.
    tight: Option<Vec<Set>>,
    rounds: u32,
    /// The optimum before each round of parity cuts.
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
        match std::mem::replace(&mut self.phase, Phase::Solve) {
            Phase::Load => relaxation.load(graph, &self.node),
            Phase::Solve => match relaxation.simplex.solve(cutoff, STEP) {
                Status::Paused => {}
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
            Phase::ParityCuts => return self.cut_parity(graph, relaxation, cutoff),
            Phase::Probe(edges, best) => return self.probe(relaxation, edges, best, cutoff),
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
        self.phase = Phase::ParityCuts;
        Outcome::Unfinished
    }

    /// Rounding errors have misled the simplex method. Corrects them, and in the end does without.
    fn recover(&mut self, relaxation: &mut Relaxation) -> Outcome<'_> {
        self.failures += 1;
        match (self.failures, self.node.free.first()) {
            (1, _) => relaxation.simplex.refresh(),
            (2, _) => relaxation.simplex.restart(),
            (_, Some(&edge)) => return Outcome::Replaced(self.node.clone().split(edge).into()),
            // At most one tour is left, which rounding returns.
            (3, None) => {
                self.support = self.node.taken.iter().map(|&edge| (edge, 1.0)).collect();
                return Outcome::Solution(&self.support);
            }
            (_, None) => return Outcome::Replaced(Vec::new()),
        }
        Outcome::Unfinished
    }

    /// Adds parity cuts for as long as they close the gap quickly, and then turns to branching.
    fn cut_parity(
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
            let mut tight = self.tight.take().unwrap_or_default();
            tight.extend(relaxation.tight_sets());
            let cuts = parity::separate(
                vertices,
                &self.support,
                tight,
                (10 + vertices / 10).min(MAX_CUTS),
            );
            relaxation.simplex.effort += 200 * vertices as u64;
            if relaxation.add_cuts(cuts.into_iter()) {
                return Outcome::Unfinished;
            }
        }
        let is_free = |edge| {
            relaxation.variable(edge).is_some_and(|at| relaxation.simplex.bounds(at) == (0.0, 1.0))
        };
        let mut edges: Vec<_> = self
            .support
            .iter()
            .filter(|&&(edge, share)| share < 1.0 - TOLERANCE && share > TOLERANCE && is_free(edge))
            .collect();
        if edges.is_empty() {
            return self.recover(relaxation);
        }
        let promise = |&(edge, share): &(Edge, f64)| {
            share.min(1.0 - share) * (graph.length(edge) as f64 + 1.0).sqrt()
        };
        edges.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
        let edges =
            edges.iter().take((vertices / 10).clamp(1, MAX_PROBES)).rev().map(|&&(edge, _)| edge);
        self.phase = Phase::Probe(edges.collect(), None);
        Outcome::Unfinished
    }

    /// Tries a few pivots on both sides of the next edge. After the last, branches on the best.
    fn probe(
        &mut self,
        relaxation: &mut Relaxation,
        mut edges: Vec<Edge>,
        best: Option<Choice>,
        cutoff: f64,
    ) -> Outcome<'_> {
        let edge = edges.pop().expect("an edge is left to try");
        let variable = relaxation.variable(edge).expect("the edge is in the support");
        let optimum = relaxation.simplex.objective();
        let gains = [0.0, 1.0].map(|share| {
            relaxation.simplex.probe(variable, (share, share), cutoff, PROBE_PIVOTS, STEP) - optimum
        });
        let choice = Choice { edge, gains };
        let best = best.filter(|best| best.score() >= choice.score()).unwrap_or(choice);
        if !edges.is_empty() {
            self.phase = Phase::Probe(edges, Some(best));
            return Outcome::Unfinished;
        }
        let mut children = self.bequeath(relaxation).split(best.edge);
        if best.gains[0] < best.gains[1] {
            children.reverse();
        }
        Outcome::Replaced(children.into())
    }

    /// The node, with what another relaxation needs to take it up.
    fn bequeath(&self, relaxation: &Relaxation) -> Node {
        let likely = self.support.iter().map(|&(edge, _)| edge).collect();
        let (taken, free) = (self.node.taken.clone(), self.node.free.clone());
        Node { taken, free, likely, cuts: relaxation.binding_cuts(), ..self.node }
    }
}
