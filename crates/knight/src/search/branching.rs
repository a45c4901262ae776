//! Chooses how to split a node, by strong branching.
//!
//! A good split raises the bound of both halves. Strong branching finds one by trial: for each of a
//! few candidates, it runs a few simplex pivots on either half and sees how far the bound rises.
//!
//! The usual candidate is an edge that is used in part. But a knight's distances tie so often that
//! an edge has many substitutes, and forbidding it may change nothing. So borders are tried too. A
//! tour crosses a border an even number of times, so one that is crossed three times splits into
//! "twice" and "at least four times", and no substitute edge avoids that.

use std::sync::Arc;

use super::STEP_EFFORT;
use super::cut::{Cut, Set};
use super::graph::{Edge, Graph, KNIGHT, Support, TOLERANCE};
use super::node::{Disjunction, Node};
use super::relaxation::Relaxation;
use super::union_find::UnionFind;

/// The most candidates of each kind. A small board gets one for every `VERTICES_PER_CANDIDATE`.
const MAX_CANDIDATES: usize = 4;
const VERTICES_PER_CANDIDATE: usize = 16;
/// The pivots that each half of a candidate gets.
const TRIAL_PIVOTS: u32 = 20;
/// Is added to both gains of a score, so that one of 0 does not hide the other.
const GAIN_OFFSET: f64 = 0.02;
/// A border is a candidate only if its crossings are further than this from an even number.
const MIN_ODDNESS: f64 = 0.1;
/// Two last captures are split apart if their smaller share times their distance is above this.
const MIN_END_SAVING: f64 = 2.0;

/// The candidates yet to try, and the best so far.
pub(super) struct StrongBranching {
    untried: Vec<Disjunction>,
    /// The gain in the first half of the last of `untried`, once it is known.
    first_gain: Option<f64>,
    best: Option<Trial>,
}

/// A candidate that has been tried.
pub(super) struct Trial {
    disjunction: Disjunction,
    /// How far the program's optimum rose in each half.
    gains: [f64; 2],
}

impl Trial {
    fn score(&self) -> f64 {
        self.gains.iter().map(|gain| gain.max(0.0) + GAIN_OFFSET).product()
    }

    /// The halves of `node`, the more promising last.
    pub(super) fn split(self, node: Node) -> [Node; 2] {
        let [no, yes] = node.split(self.disjunction);
        if self.gains[0] < self.gains[1] { [yes, no] } else { [no, yes] }
    }
}

impl StrongBranching {
    /// Picks the candidates for `support`. `None` if it uses no free edge in part.
    pub(super) fn new(graph: &Graph, relaxation: &Relaxation, support: &Support) -> Option<Self> {
        let count = (graph.vertices() / VERTICES_PER_CANDIDATE).clamp(1, MAX_CANDIDATES);
        // An edge comes first if its share is near a half, and if it is long.
        let priority = |&(edge, share): &(Edge, f64)| {
            share.min(1.0 - share) * (graph.length(edge) as f64 + 1.0).sqrt()
        };
        let mut edges: Vec<_> = support
            .iter()
            .filter(|used| priority(used) > TOLERANCE && relaxation.is_free(used.0))
            .collect();
        if edges.is_empty() {
            return None;
        }
        edges.sort_by(|a, b| priority(b).total_cmp(&priority(a)));
        let mut untried: Vec<_> =
            edges.iter().take(count).map(|used| Disjunction::Edge(used.0)).collect();
        // The exit has no place on the board, so each region is tried with it and without.
        let with_exit = |sets: Vec<(f64, Set)>| {
            let add = |(weight, set): (f64, Set)| {
                [(weight, [&set[..], &[graph.exit() as u16]].concat()), (weight, set)]
            };
            sets.into_iter().flat_map(add).collect()
        };
        for sets in [
            with_exit(clusters(graph, support)),
            with_exit(end_regions(graph)),
            relaxation.handles().collect(),
        ] {
            untried.extend(odd_borders(graph, support, sets).take(count));
        }
        Some(Self { untried, first_gain: None, best: None })
    }

    /// Tries one more half of a candidate. After the last, returns the best candidate.
    pub(super) fn advance(&mut self, relaxation: &mut Relaxation, cutoff: f64) -> Option<Trial> {
        let (variable, halves) = relaxation.branching_variable(self.untried.last()?);
        let bounds = halves[usize::from(self.first_gain.is_some())];
        let reached =
            relaxation.simplex.probe(variable, bounds, cutoff, TRIAL_PIVOTS, 2 * STEP_EFFORT);
        let gain = reached - relaxation.simplex.objective();
        let Some(first_gain) = self.first_gain.take() else {
            self.first_gain = Some(gain);
            return None;
        };
        let trial = Trial { disjunction: self.untried.pop()?, gains: [first_gain, gain] };
        if self.best.as_ref().is_none_or(|best| trial.score() >= best.score()) {
            self.best = Some(trial);
        }
        self.best.take_if(|_| self.untried.is_empty())
    }
}

/// Two distant pieces on which `support` ends in part. A fractional tour saves much by ending in
/// several places at once, so such a node is split between them without any trial.
pub(super) fn distant_last_captures(graph: &Graph, support: &Support) -> Option<(usize, usize)> {
    let ends: Vec<_> = support
        .iter()
        .filter_map(|&(edge, share)| Some((graph.last_capture(edge)?, share)))
        .collect();
    let pairs = ends.iter().flat_map(|&(a, share)| {
        ends.iter().map(move |&(b, other)| (share.min(other) * graph.distance(a, b) as f64, (a, b)))
    });
    pairs
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|&(saving, _)| saving > MIN_END_SAVING)
        .map(|(_, ends)| ends)
}

/// Candidates from those weighted `sets` whose borders are crossed nearly an odd number of times,
/// the best first.
fn odd_borders(
    graph: &Graph,
    support: &Support,
    sets: Vec<(f64, Set)>,
) -> impl Iterator<Item = Disjunction> {
    let vertices = graph.vertices();
    let mut open = Vec::new();
    for (weight, set) in sets.iter().filter(|(_, set)| (3..vertices - 2).contains(&set.len())) {
        let cut = Cut::subtour(vertices, set);
        let crossings = cut.sum(vertices, support);
        let oddness = 1.0 - (crossings % 2.0 - 1.0).abs();
        if oddness > MIN_ODDNESS && crossings > 2.0 {
            open.push((weight * oddness / crossings.powi(2), cut, crossings as u32 / 2 * 2));
        }
    }
    open.sort_by(|a, b| b.0.total_cmp(&a.0));
    open.dedup_by(|a, b| a.1 == b.1);
    open.into_iter().map(|(_, cut, most)| Disjunction::Border(Arc::new(cut), most))
}

/// For each of two pieces far apart, the eighth of all pieces that is nearest to it, the two
/// eighths, and so on. A region weighs more the nearer it is to a half.
fn end_regions(graph: &Graph) -> Vec<(f64, Set)> {
    let mut order: Set = (0..graph.exit() as u16).collect();
    let mut end_regions = Vec::new();
    order.sort_by_key(|&piece| graph.distance(KNIGHT, piece.into()));
    for _ in 0..2 {
        let far_piece = order[order.len() - 1].into();
        order.sort_by_key(|&piece| graph.distance(far_piece, piece.into()));
        end_regions.extend((1..8_usize).map(|eighths| {
            ((eighths.min(8 - eighths) as f64).sqrt(), order[..order.len() * eighths / 8].to_vec())
        }));
    }
    end_regions
}

/// The groups of pieces that edges of `support` below some length connect. A group weighs more if it
/// is large and far from the rest.
fn clusters(graph: &Graph, support: &Support) -> Vec<(f64, Set)> {
    let exit = graph.exit();
    let mut edges: Vec<_> =
        support.iter().map(|&(edge, _)| edge).filter(|edge| edge.ends().1 != exit).collect();
    edges.sort_by_key(|&edge| graph.length(edge));
    let mut groups = UnionFind::new(exit);
    let mut members: Vec<Set> = (0..exit as u16).map(|piece| vec![piece]).collect();
    // For each group, the longest edge that was needed to connect it.
    let mut widths = vec![0; exit];
    let mut clusters = Vec::new();
    for edge in edges {
        let roots = [edge.ends().0, edge.ends().1].map(|end| groups.root(end));
        if !groups.join(edge) {
            continue;
        }
        let length = graph.length(edge);
        let mut union = Set::new();
        for root in roots {
            let set = std::mem::take(&mut members[root]);
            union.extend(&set);
            if set.len() > 1 && length > widths[root] {
                let weight = (length - widths[root]) as f64
                    * (set.len().min(exit - set.len()) as f64).sqrt();
                clusters.push((weight, set));
            }
        }
        let root = groups.root(roots[0]);
        (members[root], widths[root]) = (union, length);
    }
    clusters
}
