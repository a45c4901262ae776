//! Guesses how likely a short tour is to use each edge, which the order of a scan is chosen by.
//!
//! The program's own solution is a poor guide, since it is one of very many that tie. The first
//! guess here comes from the reduced costs alone, and tends to give a straight sweep. The second
//! also knows which borders are rarely crossed, and tends to take one cluster after another.

use super::bound::Bound;
use crate::search::graph::{Edge, Graph};
use crate::search::node::Node;
use crate::search::relaxation::Relaxation;

/// The likelihood of a free edge whose reduced cost is 0.
const NEUTRAL: f64 = 0.25;
/// A likelihood falls by a factor of e to this power as the reduced cost uses up the room, which
/// counts as `EXTRA_ROOM` moves more than it is.
const STEEPNESS: f64 = 3.0;
const EXTRA_ROOM: f64 = 0.5;
/// A subtour cut with a smaller multiplier hardly keeps tours from crossing its border more often.
const MIN_MULTIPLIER: f64 = 0.1;
const SCALING_ROUNDS: usize = 4;

/// The edges of `node`, each with a likelihood from 0 to 1. The target is `room` moves above the
/// program's optimum.
pub(super) fn by_reduced_cost(node: &Node, bound: &Bound, room: f64) -> Vec<(Edge, f64)> {
    let likelihood = |&edge: &Edge| {
        let used = (bound.reduced_moves(edge) / (room + EXTRA_ROOM)).min(1.0);
        (edge, (NEUTRAL * (-STEEPNESS * used).exp()).min(1.0))
    };
    node.free.iter().chain(&node.taken).map(likelihood).collect()
}

/// Scales the likelihoods of `edges` until they add up to about 2 at each vertex, and across each
/// border that the program wants crossed only twice.
pub(super) fn scale_to_borders(
    edges: &mut [(Edge, f64)],
    graph: &Graph,
    relaxation: &Relaxation,
    effort: &mut u64,
) {
    let rows = relaxation.simplex.duals().into_iter().skip(graph.vertices()).zip(relaxation.rows());
    let tight = rows.filter(|(dual, row)| *dual > MIN_MULTIPLIER && row.cut.is_subtour());
    // The edges across each border, by their index. The borders of single vertices come last.
    let mut borders: Vec<Vec<_>> = tight
        .map(|(_, row)| (0..edges.len()).filter(|&at| row.coefficient(edges[at].0) > 0).collect())
        .collect();
    let first = borders.len();
    borders.resize(first + graph.vertices(), Vec::new());
    for (at, (edge, _)) in edges.iter().enumerate() {
        borders[first + edge.ends().0].push(at);
        borders[first + edge.ends().1].push(at);
    }
    for border in (0..SCALING_ROUNDS).flat_map(|_| &borders) {
        let sum: f64 = border.iter().map(|&at| edges[at].1).sum();
        border.iter().for_each(|&at| edges[at].1 = (edges[at].1 * 2.0 / sum).min(1.0));
        *effort += 4 * border.len() as u64;
    }
}
