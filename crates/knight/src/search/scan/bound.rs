//! A lower bound on the cost of completing a partial tour, in integers.
//!
//! This is the argument of `certificate.rs`, applied to the edges that are still to be chosen. Their
//! cost is their reduced cost, plus each vertex's multiplier for each of their ends, plus each cut's
//! multiplier times their sum in it. The ends are known, and the other two parts are bounded
//! separately. As there, any multipliers give a true bound.

use super::remainder::Remainder;
use super::state::{MAX_BORDERS, Path, State};
use crate::search::certificate::{Multipliers, UNIT};
use crate::search::graph::{Edge, Graph};
use crate::search::node::Node;
use crate::search::relaxation::Relaxation;

/// What a taken edge costs less than its length. The limit on a tour's cost falls by as much, so a
/// partial tour that has passed over such an edge is dropped, unless it saves even more that way.
const TAKEN_REWARD: i64 = 1024 * UNIT;
/// With multipliers below this, no sum here overflows.
const MAX_MULTIPLIER: i64 = 1024 * UNIT;
/// More than any tour costs, yet small enough to be added up for all ends.
const IMPOSSIBLE: i64 = 1 << 56;

/// An edge that the node allows.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) cost: i64,
    pub(super) reduced: i64,
    /// For each of the borders that the scan counts, 1 if the edge crosses it.
    pub(super) crossings: [u8; MAX_BORDERS],
}

/// A cut with a multiplier.
#[derive(Clone)]
struct PricedCut {
    remainder: Remainder,
    multiplier: i64,
    /// Its part of the bound where it marks no end.
    if_unmarked: i64,
}

/// A border whose crossings the node restricts, and which has a multiplier.
#[derive(Clone)]
struct Border {
    cut: PricedCut,
    range: (i64, i64),
}

/// What is known of the edges from a scanned vertex to those ahead.
#[derive(Clone, Copy)]
struct End {
    /// Their two least reduced costs.
    cheapest: [i64; 2],
    /// What each pays for the vertex's multiplier and in tolls.
    price: i64,
    /// A bit for each cut that marks the vertex.
    marked: u128,
}

impl End {
    /// A vertex with no such edge.
    const CLOSED: Self = Self { cheapest: [IMPOSSIBLE; 2], price: 0, marked: 0 };
}

/// The node's edges and multipliers, and what follows from them for the current vertex of a scan.
#[derive(Clone)]
pub(super) struct Bound {
    vertices: usize,
    links: Vec<Option<Link>>,
    potentials: Vec<i64>,
    cuts: Vec<PricedCut>,
    borders: Vec<Border>,
    /// The sum of all rewards.
    rewards: i64,
    /// The multipliers' part of the bound for the vertices ahead and for cuts that mark no end.
    priced_ahead: i64,
    /// The negative reduced costs of the edges between vertices ahead.
    reduced_ahead: i64,
    ends: Vec<End>,
}

impl Bound {
    /// `None` if the program's multipliers are too many or too large.
    pub(super) fn new(graph: &Graph, relaxation: &Relaxation, node: &Node) -> Option<Self> {
        let vertices = graph.vertices();
        let Multipliers { potentials, cuts: rows } = Multipliers::new(vertices, relaxation);
        let mut all = potentials.iter().chain(rows.iter().map(|(_, multiplier)| multiplier));
        all.all(|multiplier| multiplier.abs() < MAX_MULTIPLIER).then_some(())?;
        let (mut cuts, mut borders, mut used) = (Vec::new(), Vec::new(), Vec::new());
        for (row, multiplier) in rows {
            let row = &relaxation.rows()[row];
            let remainder = Remainder::new(&row.cut, vertices)?;
            let cut = PricedCut { remainder, multiplier, if_unmarked: 0 };
            if row.is_restricted() {
                borders.push(Border { cut, range: (row.range.0.into(), row.range.1.into()) });
            } else if multiplier > 0 {
                cuts.push(cut);
            } else {
                continue;
            }
            used.push((row, multiplier));
        }
        if cuts.len() > u128::BITS as usize || borders.len() > MAX_BORDERS {
            return None;
        }

        let mut links = vec![None; vertices * vertices];
        for (edges, reward) in [(&node.free, 0), (&node.taken, TAKEN_REWARD)] {
            for &edge in edges {
                let (a, b) = edge.ends();
                let cost = graph.length(edge) * UNIT - reward;
                let by_cuts = used.iter().map(|(row, by)| by * i64::from(row.coefficient(edge)));
                let reduced = cost - potentials[a] - potentials[b] - by_cuts.sum::<i64>();
                let mut crossings = [0; MAX_BORDERS];
                let restricted = used.iter().filter(|(row, _)| row.is_restricted());
                for (crossing, (row, _)) in crossings.iter_mut().zip(restricted) {
                    *crossing = row.coefficient(edge) as u8;
                }
                links[a * vertices + b] = Some(Link { cost, reduced, crossings });
                links[b * vertices + a] = links[a * vertices + b];
            }
        }
        Some(Self {
            vertices,
            links,
            potentials,
            cuts,
            borders,
            rewards: node.taken.len() as i64 * TAKEN_REWARD,
            priced_ahead: 0,
            reduced_ahead: 0,
            ends: vec![End::CLOSED; vertices],
        })
    }

    /// What a tour of the node costs if it has so many `moves`.
    pub(super) fn cost_of_tour(&self, moves: u64) -> i64 {
        moves as i64 * UNIT - self.rewards
    }

    pub(super) fn link(&self, a: u8, b: u8) -> Option<&Link> {
        self.links[usize::from(a) * self.vertices + usize::from(b)].as_ref()
    }

    /// The reduced cost of an edge of the node, in moves.
    pub(super) fn reduced_moves(&self, edge: Edge) -> f64 {
        let link = self.link(edge.ends().0 as u8, edge.ends().1 as u8);
        link.expect("the node allows the edge").reduced as f64 / UNIT as f64
    }

    /// Prepares for the partial tours on the `scanned` vertices, and returns the effort.
    pub(super) fn look_ahead(&mut self, scanned: &[u8], ahead: &[u8]) -> u64 {
        self.priced_ahead = ahead.iter().map(|&at| 2 * self.potentials[usize::from(at)]).sum();
        for cut in &mut self.cuts {
            cut.remainder.look_ahead(ahead);
            cut.if_unmarked = cut.multiplier * i64::from(cut.remainder.least_if_unmarked());
            self.priced_ahead += cut.if_unmarked;
        }
        self.borders.iter_mut().for_each(|border| border.cut.remainder.look_ahead(ahead));
        let pairs =
            (0..ahead.len()).flat_map(|at| ahead[..at].iter().map(move |&b| (ahead[at], b)));
        self.reduced_ahead = pairs.filter_map(|(a, b)| Some(self.link(a, b)?.reduced.min(0))).sum();
        let mut effort = ahead.len() * (self.vertices + self.cuts.len());
        let mut neighbours = Vec::new();
        for &vertex in scanned {
            neighbours.clear();
            neighbours.extend(ahead.iter().filter(|&&other| self.link(vertex, other).is_some()));
            self.ends[usize::from(vertex)] = self.look_from(vertex, &neighbours);
            effort += 4 * neighbours.len() * self.cuts.len();
        }
        effort as u64
    }

    fn look_from(&mut self, vertex: u8, neighbours: &[u8]) -> End {
        let mut end = End::CLOSED;
        if neighbours.is_empty() {
            return end;
        }
        for link in neighbours.iter().filter_map(|&other| self.link(vertex, other)) {
            let [first, second] = end.cheapest;
            end.cheapest = [first.min(link.reduced), second.min(first.max(link.reduced))];
        }
        end.price = self.potentials[usize::from(vertex)];
        for (index, cut) in self.cuts.iter_mut().enumerate() {
            cut.remainder.look_from(vertex, neighbours);
            end.price += cut.multiplier * i64::from(cut.remainder.toll(vertex));
            end.marked |= u128::from(cut.remainder.mark(vertex) != 0) << index;
        }
        for border in &mut self.borders {
            border.cut.remainder.look_from(vertex, neighbours);
        }
        end
    }

    /// The least reduced cost of the edges to come that do not end on a path.
    pub(super) fn reduced_ahead(&self) -> i64 {
        self.reduced_ahead
    }

    /// The least reduced cost of the edges to come at the ends of `path`.
    pub(super) fn reduced_at(&self, [a, b]: Path) -> i64 {
        self.ends[usize::from(a)].cheapest[0]
            + self.ends[usize::from(b)].cheapest[usize::from(a == b)]
    }

    /// The least that the multipliers charge for the edges to come.
    pub(super) fn priced(&self, state: &State, effort: &mut u64) -> i64 {
        let paths = state.paths();
        let (mut total, mut marked) = (self.priced_ahead, 0);
        for &end in paths.as_flattened() {
            total += self.ends[usize::from(end)].price;
            marked |= self.ends[usize::from(end)].marked;
        }
        *effort += u64::from(marked.count_ones()) * (4 * paths.len() as u64 + 8);
        while marked != 0 {
            let cut = &self.cuts[marked.trailing_zeros() as usize];
            total += cut.multiplier * i64::from(cut.remainder.least(paths)) - cut.if_unmarked;
            marked &= marked - 1;
        }
        for (Border { cut, range }, &so_far) in self.borders.iter().zip(&state.crossings) {
            let so_far = i64::from(so_far);
            let tolls: u32 = paths.as_flattened().iter().map(|&end| cut.remainder.toll(end)).sum();
            let least = i64::from(cut.remainder.least(paths) + tolls).max(range.0 - so_far);
            let most = range.1 - so_far;
            if least > most {
                return IMPOSSIBLE;
            }
            total += cut.multiplier * if cut.multiplier > 0 { least } else { most };
        }
        total
    }
}
