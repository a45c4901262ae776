//! Chooses the question that divides a node, by trying the likeliest for a few pivots.
//!
//! An edge has many substitutes of the same length, so forbidding it often changes nothing. The
//! border of a region that is crossed three times has none.

use std::sync::Arc;

use super::STEP;
use super::cut::{Cut, Set};
use super::frontier::{Node, Question};
use super::graph::{Edge, Graph, KNIGHT, Partition, Support, TOLERANCE};
use super::relaxation::Relaxation;

/// The most questions of each sort that are tried, and the pivots that each answer gets.
const MAX_TRIALS: usize = 4;
const PIVOTS: u32 = 20;
/// The share of two ends times their distance, above which they are parted.
const MIN_END_SAVING: f64 = 2.0;

/// The questions yet to try, and the best so far.
pub(super) struct Trials {
    untried: Vec<Question>,
    /// The gain of the first answer to the last of `untried`, once it is known.
    first_gain: Option<f64>,
    best: Option<Trial>,
}

pub(super) struct Trial {
    question: Question,
    /// The rise of the relaxation under each answer.
    gains: [f64; 2],
}

impl Trial {
    fn score(&self) -> f64 {
        self.gains.iter().map(|gain| gain.max(0.0) + 0.02).product()
    }

    /// The halves of `node`, the more promising last.
    pub(super) fn split(self, node: Node) -> [Node; 2] {
        let [no, yes] = node.split(self.question);
        if self.gains[0] < self.gains[1] { [yes, no] } else { [no, yes] }
    }
}

impl Trials {
    /// The questions that `support` leaves most open, if there is any.
    pub(super) fn new(graph: &Graph, relaxation: &Relaxation, support: &Support) -> Option<Self> {
        let count = (graph.vertices() / 16).clamp(1, MAX_TRIALS);
        let doubt = |&(edge, share): &(Edge, f64)| {
            share.min(1.0 - share) * (graph.length(edge) as f64 + 1.0).sqrt()
        };
        let mut edges: Vec<_> = support
            .iter()
            .filter(|used| doubt(used) > TOLERANCE && relaxation.is_free(used.0))
            .collect();
        if edges.is_empty() {
            return None;
        }
        edges.sort_by(|a, b| doubt(b).total_cmp(&doubt(a)));
        let mut untried: Vec<_> =
            edges.iter().take(count).map(|used| Question::Edge(used.0)).collect();
        let with_exit = |sets: Vec<(f64, Set)>| {
            let add = |(weight, set): (f64, Set)| {
                [(weight, [&set[..], &[graph.exit() as u16]].concat()), (weight, set)]
            };
            sets.into_iter().flat_map(add).collect()
        };
        for sets in [
            with_exit(clusters(graph, support)),
            with_exit(flanks(graph)),
            relaxation.handles().collect(),
        ] {
            untried.extend(odd_borders(graph, support, sets).take(count));
        }
        Some(Self { untried, first_gain: None, best: None })
    }

    /// Tries one more answer. After the last, returns the best question.
    pub(super) fn advance(&mut self, relaxation: &mut Relaxation, cutoff: f64) -> Option<Trial> {
        let (variable, answers) = relaxation.pose(self.untried.last()?);
        let bounds = answers[usize::from(self.first_gain.is_some())];
        let reached = relaxation.simplex.probe(variable, bounds, cutoff, PIVOTS, 2 * STEP);
        let gain = reached - relaxation.simplex.objective();
        let Some(first_gain) = self.first_gain.take() else {
            self.first_gain = Some(gain);
            return None;
        };
        let trial = Trial { question: self.untried.pop()?, gains: [first_gain, gain] };
        if self.best.as_ref().is_none_or(|best| trial.score() >= best.score()) {
            self.best = Some(trial);
        }
        self.best.take_if(|_| self.untried.is_empty())
    }
}

/// Two distant pieces on which `support` ends in part. It gains much by ending in several places at
/// once, so these are parted before any question is tried.
pub(super) fn rival_ends(graph: &Graph, support: &Support) -> Option<(usize, usize)> {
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

/// Questions about the weighted `sets` whose borders are crossed nearly an odd number of times.
fn odd_borders(
    graph: &Graph,
    support: &Support,
    sets: Vec<(f64, Set)>,
) -> impl Iterator<Item = Question> {
    let vertices = graph.vertices();
    let mut open = Vec::new();
    for (weight, set) in sets.iter().filter(|(_, set)| (3..vertices - 2).contains(&set.len())) {
        let cut = Cut::subtour(vertices, set);
        let crossings = cut.sum(vertices, support);
        let oddness = 1.0 - (crossings % 2.0 - 1.0).abs();
        if oddness > 0.1 && crossings > 2.0 {
            open.push((weight * oddness / crossings.powi(2), cut, crossings as u32 / 2 * 2));
        }
    }
    open.sort_by(|a, b| b.0.total_cmp(&a.0));
    open.dedup_by(|a, b| a.1 == b.1);
    open.into_iter().map(|(_, cut, most)| Question::Border(Arc::new(cut), most))
}

/// The eighths of the pieces that are nearest to either of two far apart. Even parts weigh more.
fn flanks(graph: &Graph) -> Vec<(f64, Set)> {
    let mut order: Set = (0..graph.exit() as u16).collect();
    let mut flanks = Vec::new();
    order.sort_by_key(|&piece| graph.distance(KNIGHT, piece.into()));
    for _ in 0..2 {
        let pole = order[order.len() - 1].into();
        order.sort_by_key(|&piece| graph.distance(pole, piece.into()));
        flanks.extend((1..8_usize).map(|eighths| {
            ((eighths.min(8 - eighths) as f64).sqrt(), order[..order.len() * eighths / 8].to_vec())
        }));
    }
    flanks
}

/// The groups of pieces that edges of `support` below some length connect. A group weighs more if it
/// is large and far from the rest.
fn clusters(graph: &Graph, support: &Support) -> Vec<(f64, Set)> {
    let exit = graph.exit();
    let mut edges: Vec<_> =
        support.iter().map(|&(edge, _)| edge).filter(|edge| edge.ends().1 != exit).collect();
    edges.sort_by_key(|&edge| graph.length(edge));
    let mut groups = Partition::new(exit);
    let mut members: Vec<Set> = (0..exit as u16).map(|piece| vec![piece]).collect();
    let (mut widths, mut clusters) = (vec![0; exit], Vec::new());
    for edge in edges {
        let leaders = [edge.ends().0, edge.ends().1].map(|end| groups.leader(end));
        if !groups.join(edge) {
            continue;
        }
        let length = graph.length(edge);
        let mut union = Set::new();
        for leader in leaders {
            let set = std::mem::take(&mut members[leader]);
            union.extend(&set);
            if set.len() > 1 && length > widths[leader] {
                let weight = (length - widths[leader]) as f64
                    * (set.len().min(exit - set.len()) as f64).sqrt();
                clusters.push((weight, set));
            }
        }
        let leader = groups.leader(leaders[0]);
        (members[leader], widths[leader]) = (union, length);
    }
    clusters
}
