//! The board as a travelling salesman's problem.
//!
//! A knight's tour starts on a given square and ends anywhere, but the methods here need a cycle.
//! So one more vertex, the *exit*, is put at distance 0 from every piece, and every cycle must use
//! the edge between it and the knight. The captures A, B, C become the cycle knight, A, B, C, exit,
//! which is just as long. The vertices are numbered as the board's pieces, with the exit last.

use std::sync::OnceLock;

use crate::{Distances, Tour};

pub(super) const KNIGHT: usize = 0;

/// How many of its nearest vertices are listed for each vertex.
const NEIGHBOURS: usize = 10;

/// Two vertices, the lesser first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge(u16, u16);

impl Edge {
    pub(super) fn new(a: usize, b: usize) -> Self {
        Self(a.min(b) as u16, a.max(b) as u16)
    }

    pub(super) fn ends(self) -> (usize, usize) {
        (self.0.into(), self.1.into())
    }

    /// A fixed arbitrary number, to break ties with.
    pub(super) fn tie_breaker(self) -> u32 {
        (scramble(u64::from(self.0) << 16 | u64::from(self.1)) >> 32) as u32
    }
}

/// The edges that a fractional tour uses, each with its share of at most 1.
pub(super) type Support = [(Edge, f64)];

/// Shares that differ by less than this count as equal.
pub(super) const TOLERANCE: f64 = 1e-5;

/// A hash: a bijection whose values look random.
pub(super) fn scramble(seed: u64) -> u64 {
    let mixed = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

#[derive(Debug)]
pub(super) struct Graph {
    vertices: usize,
    lengths: Vec<u32>,
    neighbours: OnceLock<Vec<u16>>,
}

impl Graph {
    pub(super) fn new(distances: &Distances) -> Self {
        let vertices = distances.pieces() + 1;
        let mut lengths = vec![0; vertices * vertices];
        for (piece, row) in lengths.chunks_mut(vertices).take(vertices - 1).enumerate() {
            row[..vertices - 1].copy_from_slice(distances.row(piece));
        }
        Self { vertices, lengths, neighbours: OnceLock::new() }
    }

    pub(super) fn vertices(&self) -> usize {
        self.vertices
    }

    pub(super) fn exit(&self) -> usize {
        self.vertices - 1
    }

    /// The edge that every cycle must use.
    pub(super) fn start(&self) -> Edge {
        Edge::new(KNIGHT, self.exit())
    }

    /// If `edge` joins an enemy to the exit, that enemy: a tour with the edge ends on it.
    pub(super) fn last_capture(&self, edge: Edge) -> Option<usize> {
        let (piece, other) = edge.ends();
        (other == self.exit() && piece != KNIGHT).then_some(piece)
    }

    pub(super) fn distance(&self, a: usize, b: usize) -> i64 {
        self.lengths[a * self.vertices + b].into()
    }

    pub(super) fn length(&self, edge: Edge) -> i64 {
        self.distance(edge.0.into(), edge.1.into())
    }

    /// The distances from `piece` to the pieces.
    pub(super) fn row(&self, piece: usize) -> &[u32] {
        &self.lengths[piece * self.vertices..][..self.exit()]
    }

    /// The parity of every tour that ends on `piece`: each move changes colour.
    pub(super) fn parity(&self, piece: usize) -> u64 {
        u64::from(self.row(KNIGHT)[piece] % 2)
    }

    /// The vertices nearest to `vertex`, nearest first.
    pub(super) fn neighbours(&self, vertex: usize) -> &[u16] {
        let count = NEIGHBOURS.min(self.vertices - 1);
        let all = self.neighbours.get_or_init(|| {
            let mut all = Vec::with_capacity(self.vertices * count);
            let mut keys = Vec::new();
            for from in 0..self.vertices {
                keys.clear();
                // One key sorts by distance and then by the tie-breaker, and carries the vertex in
                // its low bits.
                keys.extend((0..self.vertices).filter(|&to| to != from).map(|to| {
                    let tie_breaker = u64::from(Edge::new(from, to).tie_breaker() >> 16);
                    (self.distance(from, to) as u64) << 32 | tie_breaker << 16 | to as u64
                }));
                keys.select_nth_unstable(count - 1);
                keys[..count].sort_unstable();
                all.extend(keys[..count].iter().map(|&key| key as u16));
            }
            all
        });
        &all[vertex * count..][..count]
    }

    /// The length of a cycle through all vertices.
    pub(super) fn cycle_length(&self, cycle: &[u16]) -> u64 {
        edges(cycle).map(|edge| self.length(edge) as u64).sum()
    }

    /// The order of captures that `cycle` stands for.
    pub(super) fn tour(&self, cycle: &[u16]) -> Tour {
        let mut order: Vec<_> = cycle.iter().map(|&vertex| usize::from(vertex)).collect();
        let exit = order.iter().position(|&vertex| vertex == self.exit());
        order.rotate_left(exit.expect("a cycle has every vertex"));
        if order[1] != KNIGHT {
            order[1..].reverse();
        }
        assert_eq!(order[1], KNIGHT, "a cycle starts with the knight");
        order.drain(..2);
        Tour { moves: self.cycle_length(cycle), order }
    }
}

/// The edges of a cycle.
pub(super) fn edges(cycle: &[u16]) -> impl Iterator<Item = Edge> {
    let next = cycle[1..].iter().chain(&cycle[..1]);
    cycle.iter().zip(next).map(|(&a, &b)| Edge::new(a.into(), b.into()))
}
