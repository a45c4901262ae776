//! The subproblems that are still open.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::cut::Cut;
use super::graph::{Edge, Graph, KNIGHT};

/// The bytes of open nodes beyond which the search goes depth first.
const MEMORY: usize = 128 << 20;

/// What divides the tours of a node in two.
pub(super) enum Question {
    /// Whether they use a free edge.
    Edge(Edge),
    /// Whether they cross the border of a subtour cut more than an even number of times.
    Border(Arc<Cut>, u32),
}

/// The tours that use every `taken` edge, otherwise only `free` ones, and keep within `crossings`.
#[derive(Clone)]
pub(super) struct Node {
    pub(super) taken: Vec<Edge>,
    pub(super) free: Vec<Edge>,
    /// Subtour cuts, with the least and the most that their borders are crossed.
    pub(super) crossings: Vec<(Arc<Cut>, (u32, u32))>,
    /// The parity of all these tours, once the colour of their last capture is chosen.
    pub(super) parity: Option<u64>,
    /// None of these tours is shorter.
    pub(super) bound: u64,
    /// The edges and cuts that its parent's solution rested on.
    pub(super) likely: Vec<Edge>,
    pub(super) cuts: Vec<Arc<Cut>>,
}

impl Node {
    /// All tours, given that none is shorter than `bound`.
    pub(super) fn root(graph: &Graph, bound: u64) -> Self {
        let vertices = graph.vertices();
        let mut free = Vec::with_capacity(vertices * vertices / 2);
        for a in 0..vertices {
            let end = if a == KNIGHT { graph.exit() } else { vertices };
            free.extend((a + 1..end).map(|b| Edge::new(a, b)));
        }
        let taken = vec![graph.start()];
        Self {
            taken,
            free,
            crossings: Vec::new(),
            parity: None,
            bound,
            likely: Vec::new(),
            cuts: Vec::new(),
        }
    }

    /// Notes that no tour is shorter than `bound`.
    pub(super) fn raise(&mut self, bound: u64) {
        self.bound = self.bound.max(bound + self.parity.map_or(0, |parity| (bound + parity) % 2));
    }

    /// The longest tour here that would beat one of `upper` moves, which is more than the bound.
    pub(super) fn target(&self, upper: u64) -> u64 {
        upper - 1 - self.parity.map_or(0, |parity| (upper - 1 + parity) % 2)
    }

    /// The tours that end on a square of one colour.
    pub(super) fn with_parity(mut self, graph: &Graph, parity: u64) -> Option<Self> {
        let fits =
            |&edge: &Edge| graph.last_capture(edge).is_none_or(|last| graph.parity(last) == parity);
        self.free.retain(fits);
        self.likely.retain(fits);
        self.parity = Some(parity);
        self.raise(self.bound);
        let can_end = |&edge: &Edge| graph.last_capture(edge).is_some();
        (self.taken.iter().all(fits) && self.free.iter().chain(&self.taken).any(can_end))
            .then_some(self)
    }

    /// The tours for which the answer is no, and those for which it is yes.
    pub(super) fn split(mut self, question: Question) -> [Self; 2] {
        match question {
            Question::Edge(edge) => {
                self.free.retain(|&other| other != edge);
                let without = self.clone();
                self.taken.push(edge);
                [without, self]
            }
            // A cycle crosses any border an even number of times.
            Question::Border(cut, most) => [(2, most), (most + 2, u32::MAX)].map(|range| {
                let mut half = self.clone();
                half.crossings.push((Arc::clone(&cut), range));
                half
            }),
        }
    }

    /// The tours that end nearer to one piece, and those that end nearer to the other.
    pub(super) fn split_ends(self, graph: &Graph, (one, other): (usize, usize)) -> [Self; 2] {
        let is_nearer = |piece| graph.distance(piece, one) < graph.distance(piece, other);
        [(self.clone(), true), (self, false)].map(|(mut half, side)| {
            half.free.retain(|&edge| {
                graph.last_capture(edge).is_none_or(|last| is_nearer(last) == side)
            });
            half
        })
    }

    /// Counts the cuts in full, although nodes share them.
    fn bytes(&self) -> usize {
        let edges = self.taken.capacity() + self.free.capacity() + self.likely.capacity();
        let cuts: usize =
            self.cuts.iter().map(|cut| size_of::<Cut>() + size_of_val(cut.members())).sum();
        size_of::<Self>() + edges * size_of::<Edge>() + cuts
    }
}

/// Serves the node of least bound, and of those the newest. When memory is short it serves the
/// newest of all, so that it grows by no more than the depth of the tree for each worker.
#[derive(Default)]
pub(super) struct Frontier {
    by_bound: BTreeMap<(u64, Reverse<u64>), Node>,
    bytes: usize,
    serial: u64,
    overflow: Vec<Node>,
    /// The bounds of the nodes that workers hold.
    held: Vec<u64>,
}

impl Frontier {
    pub(super) fn push(&mut self, node: Node) {
        if self.bytes > MEMORY || !self.overflow.is_empty() {
            self.overflow.push(node);
        } else {
            self.bytes += node.bytes();
            self.serial += 1;
            self.by_bound.insert((node.bound, Reverse(self.serial)), node);
        }
    }

    /// A node that may hold a tour below `upper`. Its bound counts until it is released.
    pub(super) fn pop(&mut self, upper: u64) -> Option<Node> {
        loop {
            let node = self.overflow.pop().or_else(|| {
                self.by_bound
                    .pop_first()
                    .map(|(_, node)| node)
                    .inspect(|node| self.bytes -= node.bytes())
            })?;
            if node.bound < upper {
                self.hold(node.bound);
                return Some(node);
            }
        }
    }

    pub(super) fn hold(&mut self, bound: u64) {
        self.held.push(bound);
    }

    pub(super) fn release(&mut self, bound: u64) {
        let at = self.held.iter().position(|&held| held == bound);
        self.held.swap_remove(at.expect("the bound is held"));
    }

    /// The least bound of any node, open or held.
    pub(super) fn bound(&self) -> Option<u64> {
        let first = self.by_bound.keys().next().map(|&(bound, _)| bound);
        self.overflow
            .iter()
            .map(|node| node.bound)
            .chain(self.held.iter().copied())
            .chain(first)
            .min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Board, DistanceMethod, Distances};

    #[test]
    fn goes_depth_first_only_while_memory_is_short() {
        let graph = Graph::new(&Distances::new(&Board::default(), DistanceMethod::Auto).unwrap());
        let mut frontier = Frontier::default();
        for bound in [2, 1, 3, 4, 9, 5] {
            let free = Vec::with_capacity(MEMORY / 3 / size_of::<Edge>());
            frontier.push(Node { free, ..Node::root(&graph, bound) });
        }
        for (bound, least) in [(5, 1), (4, 1), (1, 1), (2, 2), (3, 3)] {
            assert_eq!(frontier.pop(9).map(|node| node.bound), Some(bound));
            assert_eq!(frontier.bound(), Some(least));
            frontier.release(bound);
        }
        assert_eq!((frontier.bound(), frontier.bytes), (None, 0));
    }
}
