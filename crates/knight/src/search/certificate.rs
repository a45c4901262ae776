//! A lower bound in integer arithmetic. Apart from a finished scan, nothing else rules out a tour.
//!
//! Take any number, its *multiplier*, for each vertex and for each cut. Subtract them from the
//! edges' lengths, times their coefficients, to get *reduced* lengths. A tour is then at least as
//! long as the sum of each row's bound times its multiplier, plus the tour's reduced length. And no
//! tour of a node has a smaller reduced length than its taken edges and all its negative free ones
//! together.
//!
//! This is weak duality, and it holds for any multipliers. The simplex method only suggests them:
//! if it errs, the bound is weak but true.

use super::graph::{Edge, Graph};
use super::node::Node;
use super::relaxation::{Relaxation, Row};

/// Lengths are counted in these parts of a move.
pub(super) const UNIT: i64 = 1 << 20;
/// No sum over an edge overflows while the multipliers stay below this, by their coefficients.
const MAX_MAGNITUDE: f64 = (1_u64 << 40) as f64;

/// A reduced length must be this far below 0 to be more than a rounding error.
const MIN_GAIN: i64 = UNIT >> 14;

/// The duals of a program, rounded to units.
pub(super) struct Multipliers {
    /// The multiplier of each vertex.
    pub(super) potentials: Vec<i64>,
    /// The cuts whose multiplier is of use, by their row.
    pub(super) cuts: Vec<(usize, i64)>,
}

impl Multipliers {
    pub(super) fn new(vertices: usize, relaxation: &Relaxation) -> Self {
        let rows = relaxation.rows();
        let mut duals = relaxation.simplex.duals();
        let weights = rows.iter().map(|row| f64::from(row.cut.least()));
        let by_cuts: f64 =
            duals[vertices..].iter().zip(weights).map(|(dual, weight)| dual.abs() * weight).sum();
        if !duals[..vertices].iter().all(|dual| dual.abs() + by_cuts < MAX_MAGNITUDE) {
            duals.fill(0.0);
        }
        let mut multipliers =
            duals.iter().map(|dual| (dual * UNIT as f64 + 0.5_f64.copysign(*dual)) as i64);
        let potentials = multipliers.by_ref().take(vertices).collect();
        // A negative multiplier counts against a row's upper bound, and is of use only if that is low.
        let is_useful = |&(row, multiplier): &(usize, i64)| {
            multiplier > 0 || (multiplier < 0 && rows[row].range.1 < vertices as u32)
        };
        Self { potentials, cuts: multipliers.enumerate().filter(is_useful).collect() }
    }
}

/// A bound that is being added up, edge by edge.
pub(super) struct Certificate {
    /// For each vertex, its multiplier and what the cuts take from an edge to an unmarked vertex.
    potentials: Vec<i64>,
    /// The cuts with a multiplier, by their row. Negative ones come first.
    cuts: Vec<(usize, i64)>,
    /// For each vertex, `words` words with a bit for each of `cuts` that marks it.
    marked: Vec<u64>,
    words: usize,
    /// Reduced lengths above this need not be exact, and may be too low.
    exact_up_to: i64,
    /// The reduced length of each free edge so far.
    reduced: Vec<i64>,
    /// The bound so far, in units.
    total: i128,
}

impl Certificate {
    /// Begins a bound from the duals of `relaxation`, whose optimum is `gap` below the cutoff.
    pub(super) fn new(graph: &Graph, relaxation: &Relaxation, node: &Node, gap: f64) -> Self {
        let vertices = graph.vertices();
        let rows = relaxation.rows();
        let Multipliers { mut potentials, mut cuts } = Multipliers::new(vertices, relaxation);
        cuts.sort_unstable_by_key(|&(_, multiplier)| (multiplier > 0, -multiplier));

        let mut total = potentials.iter().map(|&potential| 2 * i128::from(potential)).sum();
        let words = cuts.len().div_ceil(64);
        let mut marked = vec![0; vertices * words];
        for (index, &(row, multiplier)) in cuts.iter().enumerate() {
            let Row { cut, range: (least, most), .. } = &rows[row];
            total +=
                i128::from(multiplier) * i128::from(*if multiplier > 0 { least } else { most });
            for &(vertex, mark) in cut.members() {
                potentials[usize::from(vertex)] += multiplier * i64::from(cut.coefficient(mark, 0));
                marked[usize::from(vertex) * words + index / 64] |= 1 << (index % 64);
            }
        }
        let reduced = Vec::with_capacity(node.free.len());
        let mut certificate =
            Self { potentials, cuts, marked, words, exact_up_to: i64::MAX, reduced, total };
        for &edge in &node.taken {
            certificate.total += i128::from(certificate.reduce(graph, rows, edge, &mut 0));
        }
        certificate.exact_up_to = (gap.max(0.0) * UNIT as f64) as i64;
        certificate
    }

    /// Goes on through the free edges until `effort` reaches `deadline`. True once all are done:
    /// only then may the other methods be called.
    pub(super) fn advance(
        &mut self,
        graph: &Graph,
        rows: &[Row],
        node: &Node,
        effort: &mut u64,
        deadline: u64,
    ) -> bool {
        for &edge in &node.free[self.reduced.len()..] {
            if *effort >= deadline {
                return false;
            }
            let reduced = self.reduce(graph, rows, edge, effort);
            self.total += i128::from(reduced.min(0));
            self.reduced.push(reduced);
        }
        true
    }

    /// The reduced length of `edge`. The potentials treat each end as if the other were in no cut,
    /// so each cut that marks both ends needs a correction. Those with a positive multiplier can
    /// only raise the result, and are skipped once it is past `exact_up_to`.
    #[inline]
    fn reduce(&self, graph: &Graph, rows: &[Row], edge: Edge, effort: &mut u64) -> i64 {
        let (a, b) = edge.ends();
        let mut reduced = graph.length(edge) * UNIT - self.potentials[a] - self.potentials[b];
        *effort += 3;
        for word in 0..self.words {
            let mut both = self.marked[a * self.words + word] & self.marked[b * self.words + word];
            while both != 0 {
                let (row, multiplier) = self.cuts[word * 64 + both.trailing_zeros() as usize];
                if multiplier > 0 && reduced > self.exact_up_to {
                    return reduced;
                }
                let Row { cut, marks, .. } = &rows[row];
                let apart = cut.coefficient(marks[a], 0) + cut.coefficient(0, marks[b]);
                reduced += multiplier * i64::from(apart - cut.coefficient(marks[a], marks[b]));
                both &= both - 1;
                *effort += 6;
            }
        }
        reduced
    }

    /// No tour of the node is shorter.
    pub(super) fn bound(&self) -> u64 {
        let moves = (self.total.max(0) as u128).div_ceil(UNIT as u128);
        moves.min(u128::from(u64::MAX / 2)) as u64
    }

    /// Up to `limit` edges that the relaxation lacks and would gain most from.
    pub(super) fn missing_edges(
        &self,
        relaxation: &Relaxation,
        node: &Node,
        limit: usize,
    ) -> Vec<Edge> {
        let edges = self.reduced.iter().zip(&node.free);
        let mut missing: Vec<_> = edges
            .filter(|&(&reduced, &edge)| reduced < -MIN_GAIN && relaxation.variable(edge).is_none())
            .map(|(&reduced, &edge)| (reduced, edge.tie_breaker(), edge))
            .collect();
        if missing.len() > limit {
            missing.select_nth_unstable(limit);
        }
        missing.iter().take(limit).map(|&(.., edge)| edge).collect()
    }

    /// Takes or forbids each free edge whose other choice would lift the bound past `target`. This
    /// is reduced-cost fixing.
    pub(super) fn decide_edges(&self, node: &mut Node, target: u64) {
        let room = i128::from(target) * i128::from(UNIT) - self.total;
        let mut reduced = self.reduced.iter().map(|&reduced| i128::from(reduced));
        node.free.retain(|&edge| {
            let reduced = reduced.next().expect("one for each free edge");
            if -reduced > room {
                node.taken.push(edge);
            }
            reduced.abs() <= room
        });
    }
}
