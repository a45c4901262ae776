//! The dynamic program itself, for one order of the vertices.

use std::collections::HashMap;
use std::hash::BuildHasherDefault;

use super::Progress;
use super::bound::Bound;
use super::state::{Join, NO_VERTEX, Path, Scrambler, State};
use crate::search::graph::Edge;

/// The most states on the same vertices, and the most partial tours in all. These bound the memory.
const MAX_WIDTH: usize = 200_000;
const MAX_PARTIALS: usize = 2_000_000;
/// The effort that is charged for trying an extension, and for looking up its state.
const EXTENSION_EFFORT: u64 = 8;
const LOOKUP_EFFORT: u64 = 80;

/// What is known of a state that an extension has reached.
struct Known {
    /// What [`Bound::priced`] gives for it, which is too slow to ask twice.
    priced: i64,
    /// Where its partial tour is, if one has been kept.
    place: Option<u32>,
}

/// The cheapest partial tour with a state.
#[derive(Clone, Copy)]
struct Partial {
    state: State,
    cost: i64,
    /// What [`Bound::priced`] gives for the state.
    priced: i64,
}

/// How a partial tour was made: the one before it, and the vertices that the new one was joined to.
#[derive(Clone, Copy)]
struct Origin {
    before: u32,
    joined: [u8; 2],
}

/// The partial tours on the first vertices of an order.
pub(super) struct Table {
    bound: Bound,
    order: Vec<u8>,
    /// The most that a tour may cost.
    limit: i64,
    /// The partial tours so far, and how many of them have been extended by the next vertex.
    partials: Vec<Partial>,
    extended: usize,
    /// Their extensions, and all states that were reached on the way.
    next: Vec<Partial>,
    known: HashMap<State, Known, BuildHasherDefault<Scrambler>>,
    /// For each vertex up to the next one, the origin of each partial tour that ends with it.
    origins: Vec<Vec<Origin>>,
    pub(super) effort: u64,
    /// The effort for each partial tour that the latest whole vertex took.
    effort_per_partial: u64,
    effort_before_vertex: u64,
}

impl Table {
    /// A table for the tours of at most `target` moves.
    pub(super) fn new(bound: Bound, order: Vec<u8>, target: u64) -> Self {
        let mut table = Self {
            limit: bound.cost_of_tour(target),
            bound,
            order,
            partials: Vec::new(),
            extended: 0,
            // No bound is known before the first vertex.
            next: vec![Partial { state: State::EMPTY, cost: 0, priced: i64::MIN / 4 }],
            known: HashMap::default(),
            origins: Vec::new(),
            effort: 0,
            effort_per_partial: 0,
            effort_before_vertex: 0,
        };
        table.begin_vertex();
        table
    }

    /// The effort of the next `count` vertices, if the partial tours stay as many as they are.
    pub(super) fn forecast(&self, count: usize) -> u64 {
        let count = count.min(self.order.len() - self.origins.len());
        (count * self.partials.len()) as u64 * self.effort_per_partial
    }

    /// Goes on to the end of the current vertex, or until it has spent `budget` more effort.
    pub(super) fn advance(&mut self, budget: u64) -> Progress {
        let deadline = self.effort + budget;
        let mut joins = Vec::new();
        while self.extended < self.partials.len() {
            if self.extend(&mut joins).is_none() || self.known.len() > MAX_WIDTH {
                return Progress::GaveUp;
            }
            self.extended += 1;
            if self.effort > deadline {
                return Progress::Unfinished;
            }
        }
        if self.next.is_empty() || self.origins.len() + 1 == self.order.len() {
            return Progress::Finished(self.cheapest_tour());
        }
        if self.origins.iter().map(Vec::len).sum::<usize>() > MAX_PARTIALS {
            return Progress::GaveUp;
        }
        self.effort_per_partial = (self.effort - self.effort_before_vertex) / self.extended as u64;
        self.begin_vertex();
        Progress::Unfinished
    }

    fn begin_vertex(&mut self) {
        std::mem::swap(&mut self.partials, &mut self.next);
        self.next.clear();
        self.known.clear();
        self.extended = 0;
        self.origins.push(Vec::new());
        let (scanned, ahead) = self.order.split_at(self.origins.len());
        self.effort += self.bound.look_ahead(scanned, ahead);
        self.effort_before_vertex = self.effort;
    }

    /// Extends one partial tour by the next vertex with no edge, with one and with two. `None` if
    /// an extension is worth keeping and has too many paths. `joins` is scratch memory.
    fn extend(&mut self, joins: &mut Vec<Join>) -> Option<()> {
        let vertex = self.order[self.origins.len() - 1];
        let partial = self.partials[self.extended];
        let mut floor = partial.cost + partial.priced + self.bound.reduced_ahead();
        joins.clear();
        for (path, &[a, b]) in partial.state.paths().iter().enumerate() {
            floor += self.bound.reduced_at([a, b]);
            for (end, other_end) in [(a, b), (b, a)].into_iter().take(1 + usize::from(a != b)) {
                let link = self.bound.link(end, vertex);
                joins.extend(link.map(|&link| Join { path, end, other_end, link }));
            }
        }
        self.offer(&partial, floor, &[], [vertex; 2])?;
        for (index, &one) in joins.iter().enumerate() {
            self.offer(&partial, floor, &[one], [one.other_end, vertex])?;
            // Joining both ends of one path would close a cycle too early.
            for &other in joins[..index].iter().filter(|other| other.path != one.path) {
                self.offer(&partial, floor, &[one, other], [one.other_end, other.other_end])?;
            }
        }
        Some(())
    }

    /// Keeps the extension of `partial` by `joins`, which make a path from `a` to `b`, unless it is
    /// too costly. `floor` is the bound on `partial` if all its paths waited for later vertices.
    fn offer(&mut self, partial: &Partial, floor: i64, joins: &[Join], [a, b]: Path) -> Option<()> {
        self.effort += EXTENSION_EFFORT;
        let new = [a.min(b), a.max(b)];
        let (mut cost, mut joined) = (partial.cost, [NO_VERTEX; 2]);
        let mut floor = floor + self.bound.reduced_at(new);
        let mut reduced = 0;
        for (join, joined) in joins.iter().zip(&mut joined) {
            floor -= self.bound.reduced_at(partial.state.paths()[join.path]);
            reduced += join.link.reduced;
            cost += join.link.cost;
            *joined = join.end;
        }
        // What the multipliers charged before still holds, and rules out most extensions cheaply.
        if floor + reduced > self.limit {
            return Some(());
        }
        let reduced_to_come = floor - partial.cost - partial.priced;
        // The same bound, less what the new edges are charged, holds for the new state too.
        let inherited = partial.priced - (cost - partial.cost - reduced);
        let state = partial.state.extended(joins, new)?;
        let origin = Origin { before: self.extended as u32, joined };
        let origins = self.origins.last_mut().expect("a vertex is being scanned");
        self.effort += LOOKUP_EFFORT;
        let known = self.known.entry(state).or_insert_with(|| Known {
            priced: self.bound.priced(&state, &mut self.effort),
            place: None,
        });
        known.priced = known.priced.max(inherited);
        let extension = Partial { state, cost, priced: known.priced };
        match known.place.map(|place| place as usize) {
            Some(place) if cost < self.next[place].cost => {
                (self.next[place], origins[place]) = (extension, origin);
            }
            None if cost + known.priced + reduced_to_come <= self.limit => {
                known.place = Some(self.next.len() as u32);
                self.next.push(extension);
                origins.push(origin);
            }
            _ => {}
        }
        Some(())
    }

    /// Closes the partial tours that are one path with the last vertex, and returns the edges of the
    /// cheapest, if that is within the limit.
    fn cheapest_tour(&self) -> Option<Vec<Edge>> {
        let last = self.order[self.order.len() - 1];
        let tours = self.next.iter().enumerate().filter_map(|(place, partial)| {
            let &[[a, b]] = partial.state.paths() else { return None };
            let cost =
                partial.cost + self.bound.link(a, last)?.cost + self.bound.link(b, last)?.cost;
            Some((cost, place, [a, b]))
        });
        let (_, mut place, ends) = tours.min().filter(|&(cost, ..)| cost <= self.limit)?;
        let edges_at = |vertex: u8, others: [u8; 2]| {
            let others = others.into_iter().filter(|&other| other != NO_VERTEX);
            others.map(move |other| Edge::new(vertex.into(), other.into()))
        };
        let mut edges: Vec<_> = edges_at(last, ends).collect();
        for (origins, &vertex) in self.origins.iter().zip(&self.order).rev() {
            edges.extend(edges_at(vertex, origins[place].joined));
            place = origins[place].before as usize;
        }
        Some(edges)
    }
}
