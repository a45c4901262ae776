//! Finishes a node by dynamic programming, where ties make branching useless.
//!
//! On a regular board the program's bound can be within a move of the answer and stay there, since
//! every edge that a split forbids has a substitute of the same length. Splits in distant parts of
//! the board then multiply each other. A dynamic program adds their work up instead.
//!
//! The *scan* takes the vertices one by one. A *partial tour* is the edges of a tour among the
//! vertices so far, which form paths. How it can be completed depends only on its *state*, the
//! ends of those paths, so only the cheapest with each state is kept. And it is dropped if a lower
//! bound from the program's duals shows that no completion is short enough. The nearer the program
//! is to the target, the fewer are left.
//!
//! No short tour is lost. If its partial tour gives way to another with the same state, the same
//! edges complete that one to a tour which is no longer, and which the bound therefore keeps.
//!
//! `table.rs` has the dynamic program, and `bound.rs` its bound. The work depends greatly on the
//! order of the vertices, which is hard to judge beforehand, so this file lets the tables of a few
//! orders race. A scan that grows too large gives up, and the node is split as usual.

mod bound;
mod likelihood;
mod order;
mod remainder;
mod state;
mod table;
#[cfg(test)]
mod tests;

use super::STEP_EFFORT;
use super::graph::{Edge, Graph};
use super::node::Node;
use super::relaxation::Relaxation;
use bound::Bound;
use state::NO_VERTEX;
use table::Table;

/// A scan gives up if its budget would not last for this many more vertices. The partial tours often
/// dwindle again, so it does not look to the end.
const FORECAST_VERTICES: usize = 20;

/// Why [`Scan::advance`] returned.
pub(super) enum Progress {
    Unfinished,
    GaveUp,
    /// The edges of a tour that is at least as short as every tour of the node, although it may lie
    /// outside the node. `None` if the node has no tour within the target.
    Finished(Option<Vec<Edge>>),
}

/// A scan that is under way.
pub(super) struct Scan {
    /// One for each order that is still in the race.
    tables: Vec<Table>,
    /// The edge between the knight and the exit, without which a cycle is no tour.
    start: Edge,
    /// The effort so far, and the most that it may spend.
    pub(super) effort: u64,
    budget: u64,
}

impl Scan {
    /// Begins a scan for the tours of `node` up to `target` moves, with the duals of `relaxation`.
    /// `None` if the board or its program is too large for that.
    pub(super) fn new(
        graph: &Graph,
        relaxation: &Relaxation,
        node: &Node,
        target: u64,
        budget: u64,
    ) -> Option<Self> {
        if graph.vertices() > NO_VERTEX.into() {
            return None;
        }
        let bound = Bound::new(graph, relaxation, node)?;
        let mut effort = (node.free.len() * relaxation.rows().len()) as u64;
        let room = (target as f64 - relaxation.simplex.objective()).max(0.0);
        let mut edges = likelihood::by_reduced_cost(node, &bound, room);
        let mut orders = vec![order::choose(graph, &edges, &mut effort)];
        likelihood::scale_to_borders(&mut edges, graph, relaxation, &mut effort);
        orders.push(order::choose(graph, &edges, &mut effort));
        orders.dedup();
        orders.extend(order::lengthwise(graph));
        let tables = orders.into_iter().map(|order| Table::new(bound.clone(), order, target));
        Some(Self { tables: tables.collect(), start: graph.start(), effort, budget })
    }

    /// Goes on for about [`STEP_EFFORT`] effort, always with the table whose forecast is least.
    pub(super) fn advance(&mut self) -> Progress {
        let deadline = self.effort + STEP_EFFORT;
        while self.effort < deadline {
            let forecasts = self.tables.iter().map(|table| table.forecast(FORECAST_VERTICES));
            let leader = forecasts.zip(0..).min();
            let Some((_, leader)) = leader.filter(|(more, _)| self.effort + more <= self.budget)
            else {
                return Progress::GaveUp;
            };
            let table = &mut self.tables[leader];
            let before = table.effort;
            let progress = table.advance(deadline - self.effort);
            self.effort += table.effort - before;
            match progress {
                Progress::Unfinished => {}
                Progress::GaveUp => drop(self.tables.remove(leader)),
                // The table only rewards that edge. On a very wide board, leaving it out can save more.
                Progress::Finished(Some(edges)) if !edges.contains(&self.start) => {
                    return Progress::GaveUp;
                }
                Progress::Finished(_) => return progress,
            }
        }
        Progress::Unfinished
    }
}
