//! The linear program of a node, in terms of edges and cuts.
//!
//! It has a variable from 0 to 1 for each edge, a row for each vertex whose edges must add up to 2,
//! and a row for each cut. A thousand enemies have half a million edges, so it holds only the
//! likely ones, at first those between near neighbours. The certificate looks at all edges, and
//! names any that should be added. Cuts that have not been needed for a while are dropped again.
//!
//! This file translates between edges and cuts on one side, and the numbered variables and rows of
//! [`Simplex`] on the other.

use std::sync::Arc;

use super::STEP_EFFORT;
use super::cut::{Cut, Set};
use super::graph::{Edge, Graph, TOLERANCE};
use super::node::{Disjunction, Node};
use super::simplex::{Simplex, retain_marked};

/// Distances tie so often that the program has many optima. Tiny discounts on the edges pick one,
/// and this is the most that they add up to on a tour.
const PERTURBATION: f64 = 0.01;
/// The edges that each vertex starts with.
const FIRST_NEIGHBOURS: usize = 5;
/// A cut that has been idle for this many solutions may go.
const MAX_IDLE: u32 = 3;
/// Idle cuts are dropped once there are this many, and an eighth of all cuts besides.
const MIN_DROPPED: usize = 8;
const ABSENT: u32 = u32::MAX;

/// A cut in the program.
pub(super) struct Row {
    pub(super) cut: Arc<Cut>,
    pub(super) marks: Vec<u64>,
    /// The least and the most that the row adds up to on a tour of the node.
    pub(super) range: (u32, u32),
    /// The solutions in a row that did not need it.
    idle: u32,
}

impl Row {
    /// The range that holds for every tour. A tour has as many edges as there are vertices, and no
    /// edge's coefficient is above the cut's least sum.
    fn full_range(&self) -> (u32, u32) {
        (self.cut.least(), self.cut.least() * self.marks.len() as u32)
    }

    /// Whether the node has narrowed the range, by a split on this border.
    pub(super) fn is_restricted(&self) -> bool {
        self.range != self.full_range()
    }

    pub(super) fn coefficient(&self, edge: Edge) -> u32 {
        self.cut.coefficient(self.marks[edge.ends().0], self.marks[edge.ends().1])
    }
}

pub(super) struct Relaxation {
    pub(super) simplex: Simplex,
    /// The part of the effort that went into scans which gave up.
    pub(super) wasted_effort: u64,
    vertices: usize,
    /// The rows that follow those of the vertices.
    rows: Vec<Row>,
    /// The edge of each variable, or `None` for a row's logical variable.
    edges: Vec<Option<Edge>>,
    /// The variable of each pair of vertices, or `ABSENT`.
    variables: Vec<u32>,
}

impl Relaxation {
    /// The program over `edges` and the edges between near neighbours.
    pub(super) fn new(graph: &Graph, edges: impl Iterator<Item = Edge>) -> Self {
        let vertices = graph.vertices();
        let mut relaxation = Self {
            simplex: Simplex::with_capacity(vertices + vertices / 4 + 8, 8 * vertices),
            wasted_effort: 0,
            vertices,
            rows: Vec::new(),
            edges: Vec::with_capacity(8 * vertices),
            variables: vec![ABSENT; vertices * vertices],
        };
        for _ in 0..vertices {
            relaxation.simplex.add_row((2.0, 2.0), std::iter::empty());
            relaxation.edges.push(None);
        }
        for vertex in 0..graph.exit() {
            for &neighbour in graph.neighbours(vertex).iter().take(FIRST_NEIGHBOURS) {
                relaxation.add_edge(graph, Edge::new(vertex, neighbour.into()));
            }
        }
        edges.for_each(|edge| relaxation.add_edge(graph, edge));
        relaxation
    }

    pub(super) fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub(super) fn variable(&self, edge: Edge) -> Option<usize> {
        let variable = self.variables[self.slot(edge)];
        (variable != ABSENT).then_some(variable as usize)
    }

    /// Whether `edge` is in the program and not decided.
    pub(super) fn is_free(&self, edge: Edge) -> bool {
        self.variable(edge).is_some_and(|variable| self.simplex.bounds(variable) == (0.0, 1.0))
    }

    fn slot(&self, edge: Edge) -> usize {
        edge.ends().0 * self.vertices + edge.ends().1
    }

    /// Turns this into the program of `node`. Returns false if a step's effort ran out first, and
    /// must then be called again.
    pub(super) fn load(&mut self, graph: &Graph, node: &Node) -> bool {
        let deadline = self.simplex.effort + STEP_EFFORT;
        node.taken.iter().chain(&node.likely).for_each(|&edge| self.add_edge(graph, edge));
        self.restrict(node);
        for cut in &node.cuts {
            self.row_of(cut);
            if self.simplex.effort > deadline {
                return false;
            }
        }
        self.rows.iter_mut().for_each(|row| row.range = row.full_range());
        for (cut, (least, most)) in &node.crossings {
            let row = self.row_of(cut);
            let range = &mut self.rows[row].range;
            *range = (range.0.max(*least), range.1.min(*most));
        }
        for (at, row) in (self.vertices..).zip(&self.rows) {
            self.simplex
                .set_bounds(self.simplex.logical(at), (row.range.0.into(), row.range.1.into()));
        }
        true
    }

    /// The variable that `disjunction` is about, and its bounds in each half.
    pub(super) fn branching_variable(
        &mut self,
        disjunction: &Disjunction,
    ) -> (usize, [(f64, f64); 2]) {
        match disjunction {
            Disjunction::Edge(edge) => {
                (self.variable(*edge).expect("the edge is in use"), [(0.0, 0.0), (1.0, 1.0)])
            }
            Disjunction::Border(cut, most) => {
                let row = self.row_of(cut);
                let variable = self.simplex.logical(self.vertices + row);
                let (lower, upper) = self.simplex.bounds(variable);
                let most = f64::from(*most);
                (variable, [(lower, most), (most + 2.0, upper)])
            }
        }
    }

    /// The row of `cut`, which is added if need be.
    fn row_of(&mut self, cut: &Arc<Cut>) -> usize {
        self.rows.iter().position(|row| row.cut == *cut).unwrap_or_else(|| {
            self.add_row(Arc::clone(cut));
            self.rows.len() - 1
        })
    }

    /// Sets the bounds of the edges to those of `node`.
    pub(super) fn restrict(&mut self, node: &Node) {
        let mut bounds = vec![(0.0, 0.0); self.edges.len()];
        for (edges, range) in [(&node.free, (0.0, 1.0)), (&node.taken, (1.0, 1.0))] {
            edges.iter().filter_map(|&edge| self.variable(edge)).for_each(|at| bounds[at] = range);
        }
        for (variable, &range) in bounds.iter().enumerate() {
            if self.edges[variable].is_some() {
                self.simplex.set_bounds(variable, range);
            }
        }
    }

    pub(super) fn add_edge(&mut self, graph: &Graph, edge: Edge) {
        let slot = self.slot(edge);
        if self.variables[slot] != ABSENT {
            return;
        }
        self.variables[slot] = self.edges.len() as u32;
        self.edges.push(Some(edge));
        let discount = f64::from(edge.tie_breaker()) / f64::from(u32::MAX) * PERTURBATION
            / self.vertices as f64;
        let ends = [(edge.ends().0, 1.0), (edge.ends().1, 1.0)];
        let cuts =
            (self.vertices..).zip(&self.rows).map(|(at, row)| (at, row.coefficient(edge) as f32));
        let coefficients =
            ends.into_iter().chain(cuts.filter(|&(_, coefficient)| coefficient != 0.0));
        self.simplex.add_column(graph.length(edge) as f64 - discount, coefficients);
    }

    /// Drops idle cuts, and adds those of `cuts` that are new. Returns false if none is.
    pub(super) fn add_cuts(&mut self, cuts: impl Iterator<Item = Cut>) -> bool {
        self.drop_idle();
        let before = self.rows.len();
        for cut in cuts {
            self.row_of(&Arc::new(cut));
        }
        self.rows.len() > before
    }

    fn add_row(&mut self, cut: Arc<Cut>) {
        let mut row = Row { marks: cut.marks(self.vertices), cut, range: (0, 0), idle: 0 };
        row.range = row.full_range();
        let coefficients = self.edges.iter().enumerate().filter_map(|(variable, edge)| {
            Some((variable, row.coefficient((*edge)?) as f32)).filter(|&(_, entry)| entry != 0.0)
        });
        self.simplex.add_row((row.range.0.into(), row.range.1.into()), coefficients);
        self.simplex.effort += 2 * self.edges.len() as u64;
        self.edges.push(None);
        self.rows.push(row);
    }

    /// Drops idle cuts and forbidden edges, once there are enough to pay for it.
    fn drop_idle(&mut self) {
        let simplex = &self.simplex;
        let logical = |row: usize| simplex.logical(self.vertices + row);
        let is_idle = |row: usize| {
            self.rows[row].idle >= MAX_IDLE
                && !self.rows[row].is_restricted()
                && simplex.is_basic(logical(row))
        };
        let idle = (0..self.rows.len()).filter(|&row| is_idle(row));
        if idle.clone().count() < MIN_DROPPED + self.rows.len() / 8 {
            return;
        }
        let is_needed = |variable| simplex.is_basic(variable) || simplex.bounds(variable).1 > 0.0;
        let mut kept: Vec<_> = (0..self.edges.len()).map(is_needed).collect();
        idle.for_each(|row| kept[logical(row)] = false);
        let kept_rows: Vec<_> = (0..self.rows.len()).map(|row| kept[logical(row)]).collect();

        self.simplex.retain(&kept);
        retain_marked(&mut self.rows, &kept_rows);
        let mut count = 0;
        for (&edge, &kept) in self.edges.iter().zip(&kept) {
            if let Some(slot) = edge.map(|edge| self.slot(edge)) {
                self.variables[slot] = if kept { count } else { ABSENT };
            }
            count += u32::from(kept);
        }
        retain_marked(&mut self.edges, &kept);
    }

    /// Reads an optimal solution into `support`, and notes which cuts it does not need.
    pub(super) fn read_solution(&mut self, support: &mut Vec<(Edge, f64)>) {
        for (at, row) in (self.vertices..).zip(&mut self.rows) {
            row.idle =
                if self.simplex.is_basic(self.simplex.logical(at)) { row.idle + 1 } else { 0 };
        }
        support.clear();
        support.extend(self.edges.iter().enumerate().filter_map(|(variable, &edge)| {
            Some((edge?, self.simplex.value(variable)))
                .filter(|&(_, share)| share > TOLERANCE / 10.0)
        }));
    }

    /// The cuts that the last solution needed.
    pub(super) fn binding_cuts(&self) -> Vec<Arc<Cut>> {
        self.rows.iter().filter(|row| row.idle == 0).map(|row| Arc::clone(&row.cut)).collect()
    }

    /// The star and parity cuts that the solution needs, the one that it leans on most first.
    pub(super) fn strong_cuts(&self) -> impl Iterator<Item = &Cut> {
        let rows = self.simplex.duals().into_iter().skip(self.vertices).zip(&self.rows);
        let mut rows: Vec<_> =
            rows.filter(|(_, row)| row.idle == 0 && !row.cut.is_subtour()).collect();
        rows.sort_by(|a, b| b.0.total_cmp(&a.0));
        rows.into_iter().map(|(_, row)| &*row.cut)
    }

    /// The handles of the parity cuts that the solution needs, with their multipliers.
    pub(super) fn handles(&self) -> impl Iterator<Item = (f64, Set)> {
        let rows = self.simplex.duals().into_iter().skip(self.vertices).zip(&self.rows);
        rows.filter(|(_, row)| row.idle == 0).map(|(dual, row)| (dual, row.cut.handle()))
    }

    /// The sets of the subtour cuts that the solution just meets.
    pub(super) fn tight_sets(&self) -> impl Iterator<Item = Set> {
        let is_tight = |at: usize| self.simplex.value(self.simplex.logical(at)) < 2.0 + TOLERANCE;
        let rows = (self.vertices..)
            .zip(&self.rows)
            .filter(move |(at, row)| row.cut.is_subtour() && is_tight(*at));
        rows.map(|(_, row)| row.cut.members().iter().map(|&(vertex, _)| vertex).collect())
    }
}
