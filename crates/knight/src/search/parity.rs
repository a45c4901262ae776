//! Finds parity cuts that a fractional tour violates, by elimination modulo 2.
//!
//! The classic example is a triangle of edges with a share of ½, with a whole edge leaving each
//! corner. Its border is crossed three times, which no cycle does, yet no subtour cut is violated.
//! Parity cuts ([`Cut::parity`]) rule out such solutions.
//!
//! To find them, round every share to 0 or 1. Each vertex and each tight set then gives an equation
//! modulo 2 over the fractional edges, and each such edge gives one that holds but for its
//! rounding. A sum of equations that reads 0 = 1 is a violated cut if its roundings add up to less
//! than 1. Gaussian elimination finds those sums. The equations of edges come last, the least
//! rounding first, so that the sums use little of it.

use bitvec::prelude::*;

use super::cut::{Cut, Set};
use super::graph::{Edge, Support, TOLERANCE};
use super::union_find::UnionFind;

/// The most rounding that leaves a cut worth having.
const MAX_SLACK: f64 = 0.9;
const WORD_BITS: usize = usize::BITS as usize;

/// Where an equation comes from.
#[derive(Clone, Copy)]
enum Source<'a> {
    Vertex(u16),
    Tight(&'a [u16]),
    Rounding(f64),
}

/// At most `limit` violated cuts, from the sets in `tight`.
pub(super) fn separate(
    vertices: usize,
    support: &Support,
    mut tight: Vec<Set>,
    limit: usize,
) -> Vec<Cut> {
    let rounding = |share: f64| share.min(1.0 - share);
    let mut fractional: Vec<_> =
        support.iter().filter(|(_, share)| rounding(*share) > TOLERANCE).collect();
    fractional.sort_by(|a, b| rounding(a.1).total_cmp(&rounding(b.1)));
    tight.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    tight.dedup();

    let mut system = System::new(fractional.len(), vertices + tight.len() + fractional.len());
    // At each vertex, its fractional edges as their column and their other end.
    let mut incident = vec![Vec::new(); vertices];
    for (column, (edge, _)) in fractional.iter().enumerate() {
        let (a, b) = edge.ends();
        incident[a].push((column, b));
        incident[b].push((column, a));
    }
    let mut rounded_up = vec![Vec::new(); vertices];
    for (edge, _) in support.iter().filter(|(_, share)| *share > 0.5) {
        let (a, b) = edge.ends();
        rounded_up[a].push(b);
        rounded_up[b].push(a);
    }

    for (vertex, edges) in incident.iter().enumerate().filter(|(_, edges)| !edges.is_empty()) {
        let columns = edges.iter().map(|&(column, _)| column);
        system.add(Source::Vertex(vertex as u16), columns, rounded_up[vertex].len());
    }
    let mut inside = vec![false; vertices];
    for set in &tight {
        let members = set.iter().map(|&vertex| usize::from(vertex));
        members.clone().for_each(|vertex| inside[vertex] = true);
        let inner = |a: usize, b: usize| a < b && inside[b];
        let whole = members.clone().map(|a| rounded_up[a].iter().filter(|&&b| inner(a, b)).count());
        let columns = members.clone().flat_map(|a| {
            incident[a].iter().filter(move |&&(_, b)| inner(a, b)).map(|&(column, _)| column)
        });
        system.add(Source::Tight(set), columns, set.len() - 1 + whole.sum::<usize>());
        members.for_each(|vertex| inside[vertex] = false);
    }
    for (column, &&(_, share)) in fractional.iter().enumerate() {
        system.add(Source::Rounding(rounding(share)), [column].into_iter(), 0);
    }

    let mut found = system.contradictions;
    found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.len().cmp(&b.1.len())));
    let cuts = found
        .iter()
        .take(2 * limit)
        .filter_map(|(_, sources)| cut_from_contradiction(vertices, support, sources));
    cuts.take(limit).collect()
}

/// Equations modulo 2 in echelon form. A row has a bit for each column, one for the right side, and
/// one for each source that it is the sum of.
struct System<'a> {
    columns: usize,
    sources: Vec<Source<'a>>,
    /// For each column, the row that begins with it, or zeros.
    rows: Vec<usize>,
    /// The equation that is being reduced.
    row: Vec<usize>,
    /// The sums that read 0 = 1, each with its slack.
    contradictions: Vec<(f64, Vec<Source<'a>>)>,
}

impl<'a> System<'a> {
    fn new(columns: usize, sources: usize) -> Self {
        let words = (columns + 1 + sources).div_ceil(WORD_BITS);
        let rows = vec![0; columns * words];
        let row = vec![0; words];
        Self {
            columns,
            sources: Vec::with_capacity(sources),
            rows,
            row,
            contradictions: Vec::new(),
        }
    }

    /// Reduces an equation by the rows so far. It becomes a new row if a column is left, and is
    /// recorded as a contradiction if only the right side is.
    fn add(&mut self, source: Source<'a>, columns: impl Iterator<Item = usize>, right_side: usize) {
        let words = self.row.len();
        self.row.fill(0);
        let own = self.columns + 1 + self.sources.len();
        for bit in columns.chain([own]).chain((right_side % 2 == 1).then_some(self.columns)) {
            self.row[bit / WORD_BITS] |= 1 << (bit % WORD_BITS);
        }
        self.sources.push(source);
        let mut word = 0;
        let first = loop {
            while self.row[word] == 0 {
                word += 1;
            }
            let first = word * WORD_BITS + self.row[word].trailing_zeros() as usize;
            if first >= self.columns {
                break first;
            }
            let pivot = &mut self.rows[first * words..][..words];
            if pivot[word] == 0 {
                return pivot.copy_from_slice(&self.row);
            }
            self.row[word..].iter_mut().zip(&pivot[word..]).for_each(|(to, from)| *to ^= from);
        };
        if first == self.columns {
            let used =
                self.row.view_bits::<Lsb0>()[first + 1..].iter_ones().map(|at| self.sources[at]);
            let slack =
                used.map(|source| if let Source::Rounding(slack) = source { slack } else { 0.0 });
            let slack = slack.sum();
            if slack < MAX_SLACK {
                let used = self.row.view_bits::<Lsb0>()[first + 1..].iter_ones();
                self.contradictions.push((slack, used.map(|at| self.sources[at]).collect()));
            }
        }
    }
}

/// The cut of a contradiction: its vertices are the handle, and edges that were rounded up and
/// would be odd become further sets.
fn cut_from_contradiction(
    vertices: usize,
    support: &Support,
    sources: &[Source<'_>],
) -> Option<Cut> {
    let mut in_handle = vec![false; vertices];
    let mut sets = Vec::new();
    let mut marks = vec![0_u64; vertices];
    for &source in sources {
        match source {
            Source::Vertex(vertex) => in_handle[usize::from(vertex)] = true,
            Source::Tight(set) => {
                let mark = 1_u64.checked_shl(sets.len() as u32)?;
                set.iter().for_each(|&vertex| marks[usize::from(vertex)] |= mark);
                sets.push(set);
            }
            Source::Rounding(_) => {}
        }
    }

    // A path of whole edges with both ends in the handle is moved into it altogether, which saves
    // the teeth at its ends.
    let is_whole = |share: f64| share > 1.0 - TOLERANCE;
    let mut paths = UnionFind::new(vertices);
    for &(edge, _) in support.iter().filter(|(_, share)| is_whole(*share)) {
        paths.join(edge);
    }
    let mut ends_inside = vec![0_u8; vertices];
    (0..vertices)
        .filter(|&vertex| in_handle[vertex])
        .for_each(|end| ends_inside[paths.root(end)] += 1);
    (0..vertices).for_each(|vertex| in_handle[vertex] |= ends_inside[paths.root(vertex)] == 2);

    let is_odd = |edge: Edge| {
        let (a, b) = edge.ends();
        in_handle[a] ^ in_handle[b] ^ ((marks[a] & marks[b]).count_ones() % 2 == 1)
    };
    let mut teeth: Vec<Set> = Vec::new();
    // Odd edges that are whole and touch each other make one tooth together.
    let mut paths = UnionFind::new(vertices);
    let mut on_paths = Vec::new();
    for &(edge, share) in support.iter().filter(|&&(edge, share)| share > 0.5 && is_odd(edge)) {
        let ends = [edge.ends().0 as u16, edge.ends().1 as u16];
        if is_whole(share) {
            paths.join(edge);
            on_paths.extend(ends);
        } else {
            teeth.push(ends.to_vec());
        }
    }
    let mut on_paths: Vec<_> =
        on_paths.iter().map(|&vertex| (paths.root(vertex.into()), vertex)).collect();
    on_paths.sort_unstable();
    on_paths.dedup();
    let paths = on_paths.chunk_by(|a, b| a.0 == b.0).filter(|path| path.len() < vertices);
    teeth.extend(paths.map(|path| path.iter().map(|&(_, vertex)| vertex).collect()));
    sets.extend(teeth.iter().map(Vec::as_slice));

    // The handle's complement has the same odd edges, so the smaller of the two is taken.
    let side = 2 * in_handle.iter().filter(|&&inside| inside).count() <= vertices;
    let handle: Set =
        (0..vertices as u16).filter(|&vertex| in_handle[usize::from(vertex)] == side).collect();
    Cut::parity(vertices, &handle, &sets)
}
