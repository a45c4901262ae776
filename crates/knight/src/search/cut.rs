//! Inequalities that every cycle obeys. They are valid by construction, whoever chose their sets.
//!
//! The simplest is the subtour cut: a cycle crosses the border of any set at least twice. The other
//! two kinds combine several sets, which the literature on comb inequalities calls *handles* and
//! *teeth*. Each constructor gives the proof for its kind.
//!
//! A cut stores no coefficients. It gives each vertex a *mark*, which says what sets the vertex is
//! in, and an edge's coefficient follows from the marks of its ends. So a cut also holds for edges
//! that join the program later.

use super::graph::{KNIGHT, Support, scramble};

/// The most sets in one cut.
const MAX_SETS: usize = 62;
/// The most teeth in a star cut.
pub(super) const MAX_TEETH: usize = 32;
/// A star's depths must be below this to be kept as the bits of one word.
pub(super) const MAX_DEPTHS: usize = 64;
/// The mark of a vertex in the handle. The low bits mark the sets.
pub(super) const HANDLE: u64 = 1 << 63;

/// Some vertices, without repeats.
pub(super) type Set = Vec<u16>;

/// The sum of [`Cut::coefficient`] over a cycle's edges is at least [`Cut::least`].
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Cut {
    /// A hash, which comes first to make comparing quick.
    fingerprint: u64,
    /// The vertices whose mark is not 0, each with its mark.
    members: Vec<(u16, u64)>,
    kind: Kind,
    least: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A mark is 1 inside the set.
    Subtour,
    /// A mark has a bit for each set, and [`HANDLE`].
    Parity,
    /// A mark is a depth in its high half, and a bit for its tooth in the low one.
    Star,
}

/// The fewest times that a cycle crosses a border, given that it crosses inside so many `teeth`,
/// and once more if the edge from the knight to the exit is `tied` across it. The number is always
/// even.
pub(super) fn least_crossings(teeth: u32, tied: bool) -> u32 {
    (teeth + u32::from(tied)).next_multiple_of(2).max(2)
}

/// The handles for which a tooth with vertices at these depths counts: all but the outermost.
pub(super) fn counts_for(depths: u64) -> u64 {
    depths & depths.wrapping_sub(1)
}

/// Whether an edge between vertices with these marks of a parity cut is odd.
pub(super) fn is_odd(a: u64, b: u64) -> bool {
    ((a ^ b) & HANDLE | a & b & !HANDLE).count_ones() % 2 == 1
}

/// The places of the ones in `word`.
pub(super) fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

impl Cut {
    /// A cycle enters and leaves `set`, which has some but not all of the vertices.
    pub(super) fn subtour(vertices: usize, set: &[u16]) -> Self {
        assert!((1..vertices).contains(&set.len()));
        Self::new(set.iter().map(|&vertex| (vertex, 1)).collect(), Kind::Subtour, 2)
    }

    /// A parity cut, which generalises blossoms and combs, if the sets make one.
    ///
    /// Call an edge *odd* if its ends in `handle` and the sets that hold both its ends are odd in
    /// number. A cycle crosses each set's border at least twice. If no more often, it has
    /// `len - 1` edges inside each set; if those add up to an odd number it has an odd edge, because
    /// it has two ends at each vertex. So crossings + 2 × odd edges ≥ 2 × sets + 2.
    pub(super) fn parity(vertices: usize, handle: &[u16], sets: &[&[u16]]) -> Option<Self> {
        if sets.len() > MAX_SETS {
            return None;
        }
        let mut marks = vec![0; vertices];
        handle.iter().for_each(|&vertex| marks[usize::from(vertex)] = HANDLE);
        let mut inner_edges = 0;
        for (index, &set) in sets.iter().enumerate() {
            assert!((1..vertices).contains(&set.len()));
            for &vertex in set {
                assert!(marks[usize::from(vertex)] >> index & 1 == 0);
                marks[usize::from(vertex)] |= 1 << index;
            }
            inner_edges += set.len() - 1;
        }
        let members = (0..).zip(marks).filter(|&(_, mark)| mark != 0);
        let least = 2 * sets.len() as u32 + 2;
        (inner_edges % 2 == 1).then(|| Self::new(members.collect(), Kind::Parity, least))
    }

    /// A star cut: the crossings of nested handles and of disjoint `teeth`, none of which has every
    /// vertex. Each vertex lies in as many handles as `depths` says.
    ///
    /// A tooth *counts* for a handle if it has a vertex just inside and any outside. A cycle that
    /// visits a tooth in one go crosses every such handle inside it. Each further visit costs two
    /// crossings of the tooth, and can save no more than two crossings, of one handle. The edge from
    /// the knight to the exit is one more crossing, unless it lies inside a tooth.
    pub(super) fn star(depths: &[usize], teeth: &[Set]) -> Self {
        let exit = depths.len() - 1;
        let mut marks: Vec<_> = depths.iter().map(|&depth| (depth as u64) << 32).collect();
        // For each handle, a bit for each tooth that counts.
        let mut counted = vec![0_u32; depths.iter().max().map_or(0, |deepest| deepest + 1)];
        assert!(teeth.len() <= MAX_TEETH && depths.contains(&0));
        for (index, tooth) in teeth.iter().enumerate() {
            assert!(tooth.len() < depths.len());
            let tooth = tooth.iter().map(|&vertex| usize::from(vertex));
            let outermost = tooth.clone().map(|vertex| depths[vertex]).min().expect("a vertex");
            for vertex in tooth {
                assert!(marks[vertex] as u32 == 0);
                marks[vertex] |= 1 << index;
                counted[depths[vertex]] |= u32::from(depths[vertex] > outermost) << index;
            }
        }
        let share_a_tooth = (marks[KNIGHT] & marks[exit]) as u32 != 0;
        let is_tied = |at| !share_a_tooth && (depths[KNIGHT] >= at) != (depths[exit] >= at);
        let by_handles: u32 = (1..counted.len())
            .map(|at| least_crossings(counted[at].count_ones(), is_tied(at)))
            .sum();
        let members = (0..).zip(marks).filter(|&(_, mark)| mark != 0);
        Self::new(members.collect(), Kind::Star, by_handles + 2 * teeth.len() as u32)
    }

    fn new(members: Vec<(u16, u64)>, kind: Kind, least: u32) -> Self {
        let hashes =
            members.iter().map(|&(vertex, mark)| scramble(scramble(mark) ^ u64::from(vertex)));
        let fingerprint = hashes.fold(0, u64::wrapping_add);
        Self { fingerprint, members, kind, least }
    }

    /// The coefficient of an edge between vertices with these marks. It is at most
    /// `coefficient(a, 0) + coefficient(0, b)`, and at most [`Cut::least`].
    pub(super) fn coefficient(&self, a: u64, b: u64) -> u32 {
        match self.kind {
            Kind::Subtour => (a ^ b) as u32,
            _ if a | b == 0 => 0,
            Kind::Parity => ((a ^ b) & !HANDLE).count_ones() + 2 * u32::from(is_odd(a, b)),
            Kind::Star => (a >> 32).abs_diff(b >> 32) as u32 + ((a ^ b) as u32).count_ones(),
        }
    }

    /// The sum over a fractional tour.
    pub(super) fn sum(&self, vertices: usize, support: &Support) -> f64 {
        let marks = self.marks(vertices);
        let terms = support.iter().map(|&(edge, share)| {
            share * f64::from(self.coefficient(marks[edge.ends().0], marks[edge.ends().1]))
        });
        terms.sum()
    }

    pub(super) fn least(&self) -> u32 {
        self.least
    }

    /// The vertices whose mark is not 0.
    pub(super) fn members(&self) -> &[(u16, u64)] {
        &self.members
    }

    /// The mark of every vertex.
    pub(super) fn marks(&self, vertices: usize) -> Vec<u64> {
        let mut marks = vec![0; vertices];
        self.members.iter().for_each(|&(vertex, mark)| marks[usize::from(vertex)] = mark);
        marks
    }

    pub(super) fn kind(&self) -> Kind {
        self.kind
    }

    pub(super) fn is_subtour(&self) -> bool {
        self.kind == Kind::Subtour
    }

    /// The depths and teeth of a star cut, or of one that is like this parity cut. Where the sets
    /// of a parity cut overlap, the later one is left out, as are any past [`MAX_TEETH`].
    pub(super) fn as_star(&self, vertices: usize) -> Option<(Vec<usize>, Vec<Set>)> {
        let (depth_shift, sets) = match self.kind {
            Kind::Subtour => return None,
            Kind::Parity => (HANDLE.ilog2(), !HANDLE),
            Kind::Star => (32, u32::MAX.into()),
        };
        let mut depths = vec![0; vertices];
        for &(vertex, mark) in &self.members {
            depths[usize::from(vertex)] = (mark >> depth_shift) as usize;
        }
        let all = self.members.iter().fold(0, |all, &(_, mark)| all | mark & sets);
        let (mut teeth, mut overlapping) = (Vec::new(), 0);
        for bit in (0..MAX_TEETH).map(|index| 1 << index).filter(|bit| all & bit != 0) {
            if overlapping & bit == 0 {
                let members = self.members.iter().filter(|&&(_, mark)| mark & bit != 0);
                overlapping = members.clone().fold(overlapping, |bits, &(_, mark)| bits | mark);
                teeth.push(members.map(|&(vertex, _)| vertex).collect());
            }
        }
        depths.contains(&0).then_some((depths, teeth))
    }

    /// The handle of a parity cut. Other cuts have none.
    pub(super) fn handle(&self) -> Set {
        self.members
            .iter()
            .filter(|(_, mark)| mark & HANDLE != 0)
            .map(|&(vertex, _)| vertex)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    const VERTICES: usize = 8;

    /// The least sum over the cycles that go on from `last` through those `left` to the exit.
    fn least_sum(cut: &Cut, marks: &[u64], last: usize, left: u32) -> u32 {
        let step = |to: usize| cut.coefficient(marks[last], marks[to]);
        let nexts = (0..VERTICES).filter(|next| left >> next & 1 == 1);
        let sums = nexts.map(|next| step(next) + least_sum(cut, marks, next, left ^ 1 << next));
        sums.min().unwrap_or(step(VERTICES - 1) + cut.coefficient(marks[VERTICES - 1], marks[0]))
    }

    #[test]
    fn any_sets_make_a_true_cut() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut tight = [0; 2];
        for _ in 0..1500 {
            let mut subset = || -> Set {
                let bits = random.random_range(1..(1 << VERTICES) - 1);
                (0..VERTICES as u16).filter(|vertex| bits >> vertex & 1 == 1).collect()
            };
            let parity = Cut::parity(VERTICES, &subset(), &[&subset(), &subset(), &subset()]);

            let deepest = random.random_range(1..4);
            let mut depths = [0; VERTICES].map(|_| random.random_range(0..=deepest));
            depths[random.random_range(0..VERTICES)] = 0;
            let mut teeth = vec![Set::new(); 3];
            let in_teeth = VERTICES as u16 - random.random_range(0..2);
            (0..in_teeth).for_each(|at| teeth[random.random_range(0..3)].push(at));
            teeth.retain(|tooth| (2..VERTICES).contains(&tooth.len()));

            for (kind, cut) in [parity, Some(Cut::star(&depths, &teeth))].iter().enumerate() {
                let Some(cut) = cut else { continue };
                let marks = cut.marks(VERTICES);
                let least = least_sum(cut, &marks, KNIGHT, (1 << (VERTICES - 1)) - 2);
                assert!(least >= cut.least(), "{cut:?}");
                tight[kind] += u32::from(least == cut.least());
                // What the certificate relies on.
                for (&a, &b) in marks.iter().flat_map(|a| marks.iter().map(move |b| (a, b))) {
                    let apart = cut.coefficient(a, 0) + cut.coefficient(0, b);
                    assert!(cut.coefficient(a, b) <= apart.min(cut.least()), "{cut:?}");
                }
            }
        }
        assert!(tight.iter().all(|&count| count > 20), "{tight:?}");
    }
}
