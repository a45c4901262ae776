//! Making a graph smaller without taking it apart.
//!
//! Most bugs in graph programs need a connected graph. Removing an edge may disconnect it, and a vertex can go only
//! once no edge uses it, so neither step alone gets far. Merging the two ends of an edge removes a vertex and an edge
//! together, and keeps every path.

use std::{
    collections::{BTreeMap, HashSet},
    ops::Range,
};

use super::{
    Token,
    lists::{List, Member},
    plan::Plan,
};
use crate::{generate::Role, syntax::CommandId, value::Value};

/// A list in which each round has two integers with the same upper bound, which are taken for the ends of an edge.
pub(super) struct Graph<'a> {
    /// The command that reads the number of vertices.
    bound: CommandId,
    /// The token of the number of edges. In a tree, that is the number of vertices too.
    edge_count: usize,
    /// The tokens at which each edge starts, and last the end of their loop.
    starts: &'a [usize],
    /// For each edge, the tokens of its ends.
    ends: Vec<[usize; 2]>,
}

impl<'a> Graph<'a> {
    /// `list` as a graph, if it looks like one.
    pub(super) fn of(list: &'a List, plan: &Plan) -> Option<Self> {
        list.members.iter().find_map(|member| {
            let Member::Loop(starts) = member else { return None };
            let first_round = &plan.tokens[starts[0]..*starts.get(1)?];
            let bounds_some =
                |role: &Role| first_round.iter().any(|it| role.bounds.contains(&it.command));
            let bound =
                plan.generator.roles[..first_round[0].command].iter().rposition(bounds_some)?;
            let bounded = &plan.generator.roles[bound].bounds;
            let ends = starts.array_windows().map(|&[start, end]| {
                let is_end = |&at: &usize| bounded.contains(&plan.tokens[at].command);
                Vec::from_iter((start..end).filter(is_end)).try_into().ok()
            });
            Some(Self {
                bound,
                edge_count: list.count?,
                starts,
                ends: ends.collect::<Option<_>>()?,
            })
        })
    }

    /// The tokens of `plan` once the ends of each of `edges` are one vertex. Any other edge that becomes a loop or a
    /// repeat goes too.
    pub(super) fn merge_ends(&self, edges: &Range<usize>, plan: &Plan) -> Option<Vec<Token>> {
        let vertices_of = |ends: &[usize; 2]| {
            Some([plan.tokens[ends[0]].small()?, plan.tokens[ends[1]].small()?])
        };
        let old_edges: Vec<_> = self.ends.iter().map(vertices_of).collect::<Option<_>>()?;
        let merges = Merges::of(old_edges.get(edges.clone())?);
        let gone: Vec<_> = merges.0.keys().copied().collect();
        let renamed = |vertex: i64| {
            let kept = merges.kept_for(vertex);
            kept.saturating_sub(gone.partition_point(|&it| it < kept) as i64)
        };

        let mut tokens = plan.tokens.clone();
        let bound = self.bound;
        let vertex_count = tokens[..self.starts[0]].iter().rposition(|it| it.command == bound)?;
        let in_scope = tokens[vertex_count + 1..].iter_mut().take_while(|it| it.command != bound);
        for token in in_scope.filter(|it| plan.generator.roles[bound].bounds.contains(&it.command))
        {
            *token.value_mut()? = Value::Small(renamed(token.small()?));
        }

        let mut is_kept = vec![true; tokens.len()];
        let (mut seen, mut edges_gone) = (HashSet::new(), 0);
        // A description may ask that the smaller end comes first, which renaming can undo.
        let is_ordered = old_edges.iter().all(|[from, to]| from < to);
        for (nth, old) in old_edges.iter().enumerate() {
            let [from, to] = old.map(renamed);
            let ordered = [from.min(to), from.max(to)];
            if from == to || !seen.insert(ordered) {
                is_kept[self.starts[nth]..self.starts[nth + 1]].fill(false);
                edges_gone += 1;
            } else if is_ordered {
                for (at, vertex) in self.ends[nth].into_iter().zip(ordered) {
                    *tokens[at].value_mut()? = Value::Small(vertex);
                }
            }
        }

        // What is given for each vertex, such as its weight, goes with it.
        let first_vertex = plan.tokens[self.ends[0][0]].nearest(i128::MIN).clamp(0, 1);
        let per_vertex = plan.lists.iter().filter(|list| list.count == Some(vertex_count));
        for member in per_vertex.flat_map(|list| &list.members) {
            let Member::Loop(starts) = member else { continue };
            // The edges of a tree are counted by the same number.
            if starts[0] == self.starts[0] {
                continue;
            }
            for &vertex in &gone {
                let nth = usize::try_from(vertex.checked_sub(first_vertex)?).ok()?;
                is_kept[Member::tokens_of(starts, &(nth..nth + 1))].fill(false);
            }
        }

        for (at, fewer) in [(self.edge_count, edges_gone), (vertex_count, gone.len() as i64)] {
            *tokens[at].value_mut()? = Value::Small(plan.tokens[at].small()?.checked_sub(fewer)?);
        }
        Some(
            tokens
                .into_iter()
                .zip(is_kept)
                .filter_map(|(token, is_kept)| is_kept.then_some(token))
                .collect(),
        )
    }
}

/// For each vertex that goes, a smaller one that it is merged with.
struct Merges(BTreeMap<i64, i64>);

impl Merges {
    fn of(edges: &[[i64; 2]]) -> Self {
        let mut merges = Self(BTreeMap::new());
        for edge in edges {
            let [from, to] = edge.map(|vertex| merges.shorten_way_from(vertex));
            if from != to {
                merges.0.insert(from.max(to), from.min(to));
            }
        }
        for vertex in Vec::from_iter(merges.0.keys().copied()) {
            merges.shorten_way_from(vertex);
        }
        merges
    }

    /// The vertex that stays in the place of `vertex`.
    fn kept_for(&self, mut vertex: i64) -> i64 {
        while let Some(&smaller) = self.0.get(&vertex) {
            vertex = smaller;
        }
        vertex
    }

    /// The same, and all vertices on the way there now point at it. A long path would otherwise take quadratic time.
    fn shorten_way_from(&mut self, mut vertex: i64) -> i64 {
        let kept = self.kept_for(vertex);
        while let Some(next) = self.0.get_mut(&vertex) {
            vertex = std::mem::replace(next, kept);
        }
        kept
    }
}
