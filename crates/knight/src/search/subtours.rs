//! Finds the sets whose border a fractional tour crosses less than twice, or exactly twice.
//!
//! This is a search for a minimum cut. Vertices are merged into groups, in ways that keep at least
//! one violated border intact if there is any, and the border of each new group is looked at. Edges
//! with a share of 1 are merged first, which leaves a small graph. A cheap rule of Padberg and
//! Rinaldi merges most of the rest, and a pass of Nagamochi and Ibaraki's method helps when that is
//! stuck.

use std::collections::BinaryHeap;

use super::cut::Set;
use super::graph::{Edge, Support, TOLERANCE};
use super::union_find::UnionFind;

/// A border this far below 2 is worth a cut.
const MIN_VIOLATION: f64 = 1e-3;

#[derive(Default)]
pub(super) struct Borders {
    /// Sets that are crossed less than twice. Empty only if there is none.
    pub(super) violated: Vec<Set>,
    /// Some sets that are crossed just twice.
    pub(super) tight: Vec<Set>,
}

/// The violated and the tight sets of `support`.
pub(super) fn separate(vertices: usize, support: &Support) -> Borders {
    let mut borders = Borders::default();
    let mut groups = UnionFind::new(vertices);
    // If the support is not connected, each component is a violated set.
    if support.iter().filter(|&&(edge, _)| groups.join(edge)).count() + 1 < vertices {
        for root in 0..vertices {
            if groups.root(root) == root {
                borders.violated.push(smaller_side(vertices, |vertex| groups.root(vertex) == root));
            }
        }
        return borders;
    }

    groups = UnionFind::new(vertices);
    let mut links = support.to_vec();
    links.retain(|&(edge, share)| share < 1.0 - TOLERANCE || !groups.join(edge));
    // By each group's root: the crossings of its border, and whether it is new since the last round.
    let mut border = vec![0.0; vertices];
    let mut merged = vec![true; vertices];
    for round in 0.. {
        contract(&mut links, &mut groups);
        if links.is_empty() {
            break;
        }
        border.fill(0.0);
        for &(edge, share) in &links {
            border[edge.ends().0] += share;
            border[edge.ends().1] += share;
        }
        for root in (0..vertices).filter(|&root| merged[root] && border[root] > 0.0) {
            let mut set = || smaller_side(vertices, |vertex| groups.root(vertex) == root);
            if border[root] < 2.0 - MIN_VIOLATION {
                borders.violated.push(set());
            } else if round > 0 && border[root] < 2.0 + TOLERANCE {
                borders.tight.push(set());
            }
        }

        // Padberg and Rinaldi: if a link carries half of a group's border, moving the group to that
        // neighbour's side makes no other border heavier. So the two can be merged.
        merged.fill(false);
        for &(edge, share) in &links {
            let (a, b) = edge.ends();
            if !merged[a] && !merged[b] && 2.0 * share > f64::min(border[a], border[b]) - TOLERANCE
            {
                (merged[a], merged[b]) = (true, true);
                groups.join(edge);
            }
        }
        if !merged.contains(&true) {
            merge_by_maximum_adjacency(&links, &border, &mut groups, &mut merged, &mut borders);
        }
    }
    borders
}

/// Rewrites `links` as one link for each pair of neighbouring groups.
fn contract(links: &mut Vec<(Edge, f64)>, groups: &mut UnionFind) {
    links.retain_mut(|(edge, _)| {
        let (a, b) = (groups.root(edge.ends().0), groups.root(edge.ends().1));
        *edge = Edge::new(a, b);
        a != b
    });
    links.sort_unstable_by_key(|&(edge, _)| edge);
    links.dedup_by(|later, first| {
        first.1 += if later.0 == first.0 { later.1 } else { 0.0 };
        later.0 == first.0
    });
}

/// One pass of Nagamochi and Ibaraki's method. It visits the groups, always the one with the
/// greatest *attachment*, the sum of its links to those visited. Any border between a group and the
/// one that last added to its attachment is crossed at least that much. So once an attachment is
/// near 2, no violated border parts the two, and they are merged.
fn merge_by_maximum_adjacency(
    links: &Support,
    border: &[f64],
    groups: &mut UnionFind,
    merged: &mut [bool],
    borders: &mut Borders,
) {
    let vertices = border.len();
    // The arcs from each group, as linked lists: an arc is its head, its share and the next arc.
    let mut first = vec![usize::MAX; vertices];
    let mut arcs = Vec::with_capacity(2 * links.len());
    for &(edge, share) in links {
        let (a, b) = edge.ends();
        for (from, to) in [(a, b), (b, a)] {
            arcs.push((to, share, std::mem::replace(&mut first[from], arcs.len())));
        }
    }
    let mut attachment = vec![0.0_f64; vertices];
    let mut visited = vec![false; vertices];
    let mut queue = BinaryHeap::from([(0, links[links.len() / 2].0.ends().0)]);
    let mut unvisited = border.iter().filter(|&&border| border > 0.0).count();
    // The crossings of the border of all visited groups together.
    let mut crossing = 0.0;
    let (mut least, mut violated) = (2.0 - MIN_VIOLATION, None);
    let mut joins = Vec::new();
    while let Some((_, group)) = queue.pop() {
        if std::mem::replace(&mut visited[group], true) {
            continue;
        }
        unvisited -= 1;
        crossing += border[group] - 2.0 * attachment[group];
        if unvisited > 0 && crossing < least {
            least = crossing;
            violated = Some(smaller_side(vertices, |vertex| visited[groups.root(vertex)]));
        }
        let mut arc = first[group];
        while let Some(&(to, share, next)) = arcs.get(arc) {
            if !visited[to] {
                attachment[to] += share;
                // Positive numbers are ordered as their bits are.
                queue.push((attachment[to].to_bits(), to));
                if attachment[to] > 2.0 - MIN_VIOLATION || unvisited == 1 {
                    joins.push(Edge::new(group, to));
                }
            }
            arc = next;
        }
    }
    borders.violated.extend(violated);
    // The last group's attachment is its whole border, which has been looked at.
    if joins.is_empty() {
        joins.push(links[0].0);
    }
    for edge in joins {
        groups.join(edge);
        merged[groups.root(edge.ends().0)] = true;
    }
}

/// The vertices `inside`, or the others if they are fewer: the border is the same.
fn smaller_side(vertices: usize, mut inside: impl FnMut(usize) -> bool) -> Set {
    let count = (0..vertices).filter(|&vertex| inside(vertex)).count();
    let side = 2 * count < vertices || (2 * count == vertices && inside(0));
    let mut set = Vec::with_capacity(count.min(vertices - count));
    set.extend((0..vertices as u16).filter(|&vertex| inside(vertex.into()) == side));
    set
}
