//! A subproblem of the search, which is a set of tours, and the ways to split it in two.
//!
//! The root holds all tours. Every split puts each tour of a node into exactly one half, so no tour
//! is lost. A node records only decisions about tours and no linear program, so any thread can take
//! it up.

use std::sync::Arc;

use super::cut::Cut;
use super::graph::{Edge, Graph, KNIGHT};

/// A property that some tours of a node have and the others lack.
pub(super) enum Disjunction {
    /// Whether they use a free edge.
    Edge(Edge),
    /// Whether they cross the border of a subtour cut more often than this number, which is even.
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
    /// The edges that its parent's solution used. They are only a hint, for a warm start.
    pub(super) likely: Vec<Edge>,
    /// The cuts that its parent's solution needed, likewise.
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

    /// Notes that no tour is shorter than `bound`, which is rounded up to the node's parity.
    pub(super) fn raise(&mut self, bound: u64) {
        self.bound = self.bound.max(bound + self.parity.map_or(0, |parity| (bound + parity) % 2));
    }

    /// The greatest length below `upper` that has the node's parity. Only tours up to that length
    /// are of interest. `upper` must be above the node's bound.
    pub(super) fn target(&self, upper: u64) -> u64 {
        upper - 1 - self.parity.map_or(0, |parity| (upper - 1 + parity) % 2)
    }

    /// The tours whose length has `parity`, which are those that end on squares of one colour.
    /// `None` if no tour can end there.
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

    /// The tours that lack the property, and those that have it.
    pub(super) fn split(mut self, disjunction: Disjunction) -> [Self; 2] {
        match disjunction {
            Disjunction::Edge(edge) => {
                self.free.retain(|&other| other != edge);
                let without = self.clone();
                self.taken.push(edge);
                [without, self]
            }
            // A cycle crosses any border an even number of times.
            Disjunction::Border(cut, most) => [(2, most), (most + 2, u32::MAX)].map(|range| {
                let mut half = self.clone();
                half.crossings.push((Arc::clone(&cut), range));
                half
            }),
        }
    }

    /// The tours that end nearer to one piece, and those that end nearer to the other.
    pub(super) fn split_by_last_capture(
        self,
        graph: &Graph,
        (one, other): (usize, usize),
    ) -> [Self; 2] {
        let is_nearer = |piece| graph.distance(piece, one) < graph.distance(piece, other);
        [(self.clone(), true), (self, false)].map(|(mut half, side)| {
            half.free.retain(|&edge| {
                graph.last_capture(edge).is_none_or(|last| is_nearer(last) == side)
            });
            half
        })
    }

    /// Its memory. The cuts are counted in full, although nodes share them.
    pub(super) fn bytes(&self) -> usize {
        let edges = self.taken.capacity() + self.free.capacity() + self.likely.capacity();
        let cuts: usize =
            self.cuts.iter().map(|cut| size_of::<Cut>() + size_of_val(cut.members())).sum();
        size_of::<Self>() + edges * size_of::<Edge>() + cuts
    }
}
