//! Finds the sets whose border a fractional tour crosses less than twice, or just twice.

use std::collections::BinaryHeap;

use super::cut::Set;
use super::graph::{Edge, Partition, Support, TOLERANCE};

/// A border this far below 2 is worth a cut.
const MIN_VIOLATION: f64 = 1e-3;

#[derive(Default)]
pub(super) struct Borders {
    /// Sets that are crossed less than twice. Empty only if there is none.
    pub(super) violated: Vec<Set>,
    /// Some sets that are crossed just twice.
    pub(super) tight: Vec<Set>,
}

/// Merges groups of vertices until one is left, in ways that keep some least border intact, and
/// looks at the border of each group on the way.
pub(super) fn examine(vertices: usize, support: &Support) -> Borders {
    let mut borders = Borders::default();
    let mut groups = Partition::new(vertices);
    if support.iter().filter(|&&(edge, _)| groups.join(edge)).count() + 1 < vertices {
        for leader in 0..vertices {
            if groups.leader(leader) == leader {
                borders
                    .violated
                    .push(smaller_side(vertices, |vertex| groups.leader(vertex) == leader));
            }
        }
        return borders;
    }

    groups = Partition::new(vertices);
    let mut links = support.to_vec();
    links.retain(|&(edge, share)| share < 1.0 - TOLERANCE || !groups.join(edge));
    let (mut border, mut merged) = (vec![0.0; vertices], vec![true; vertices]);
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
        for leader in (0..vertices).filter(|&leader| merged[leader] && border[leader] > 0.0) {
            let mut set = || smaller_side(vertices, |vertex| groups.leader(vertex) == leader);
            if border[leader] < 2.0 - MIN_VIOLATION {
                borders.violated.push(set());
            } else if round > 0 && border[leader] < 2.0 + TOLERANCE {
                borders.tight.push(set());
            }
        }

        // Padberg and Rinaldi: a group may follow a neighbour that takes half of its border.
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
            sweep(&links, &border, &mut groups, &mut merged, &mut borders);
        }
    }
    borders
}

/// Rewrites `links` as one link for each pair of neighbouring groups.
fn contract(links: &mut Vec<(Edge, f64)>, groups: &mut Partition) {
    links.retain_mut(|(edge, _)| {
        let (a, b) = (groups.leader(edge.ends().0), groups.leader(edge.ends().1));
        *edge = Edge::new(a, b);
        a != b
    });
    links.sort_unstable_by_key(|&(edge, _)| edge);
    links.dedup_by(|later, first| {
        first.1 += if later.0 == first.0 { later.1 } else { 0.0 };
        later.0 == first.0
    });
}

/// Nagamochi and Ibaraki: visit the groups, always the one most attached to those visited. No
/// border below a group's attachment parts it from the group that last added to it.
fn sweep(
    links: &Support,
    border: &[f64],
    groups: &mut Partition,
    merged: &mut [bool],
    borders: &mut Borders,
) {
    let vertices = border.len();
    let mut first = vec![usize::MAX; vertices];
    let mut arcs = Vec::with_capacity(2 * links.len());
    for &(edge, share) in links {
        let (a, b) = edge.ends();
        for (from, to) in [(a, b), (b, a)] {
            arcs.push((to, share, std::mem::replace(&mut first[from], arcs.len())));
        }
    }
    let (mut attachment, mut visited) = (vec![0.0_f64; vertices], vec![false; vertices]);
    let mut queue = BinaryHeap::from([(0, links[links.len() / 2].0.ends().0)]);
    let mut unvisited = border.iter().filter(|&&border| border > 0.0).count();
    let (mut crossing, mut least, mut violated) = (0.0, 2.0 - MIN_VIOLATION, None);
    let mut joins = Vec::new();
    while let Some((_, group)) = queue.pop() {
        if std::mem::replace(&mut visited[group], true) {
            continue;
        }
        unvisited -= 1;
        crossing += border[group] - 2.0 * attachment[group];
        if unvisited > 0 && crossing < least {
            least = crossing;
            violated = Some(smaller_side(vertices, |vertex| visited[groups.leader(vertex)]));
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
        merged[groups.leader(edge.ends().0)] = true;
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
