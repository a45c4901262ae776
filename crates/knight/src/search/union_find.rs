//! Disjoint sets of vertices, with path halving.

use super::graph::Edge;

/// Each vertex's parent. A root is its own parent, and is the least vertex of its set.
#[derive(Clone)]
pub(super) struct UnionFind(Vec<u16>);

impl UnionFind {
    pub(super) fn new(vertices: usize) -> Self {
        Self((0..vertices as u16).collect())
    }

    /// The vertex that stands for the set of `vertex`.
    pub(super) fn root(&mut self, mut vertex: usize) -> usize {
        while usize::from(self.0[vertex]) != vertex {
            self.0[vertex] = self.0[usize::from(self.0[vertex])];
            vertex = self.0[vertex].into();
        }
        vertex
    }

    /// Unites the sets of an edge's ends. False if they were one already.
    pub(super) fn join(&mut self, edge: Edge) -> bool {
        let (a, b) = (self.root(edge.ends().0), self.root(edge.ends().1));
        self.0[a.max(b)] = a.min(b) as u16;
        a != b
    }
}
