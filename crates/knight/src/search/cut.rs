//! Inequalities that every cycle obeys. They are valid by construction, whoever chose their sets.

use super::graph::scramble;

/// The most sets in one cut.
const MAX_SETS: usize = 62;
/// The mark of a vertex in the handle. The low bits mark the sets.
const HANDLE: u64 = 1 << 63;

/// Some vertices, without repeats.
pub(super) type Set = Vec<u16>;

/// The sum of [`Cut::coefficient`] over a cycle's edges is at least [`Cut::least`].
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Cut {
    /// A hash, which comes first to make comparing quick.
    fingerprint: u64,
    members: Vec<(u16, u64)>,
    /// What an odd edge counts: 2 in a parity cut, 0 in a subtour cut.
    odd_weight: u32,
    least: u32,
}

impl Cut {
    /// A cycle enters and leaves `set`, which has some but not all of the vertices.
    pub(super) fn subtour(vertices: usize, set: &[u16]) -> Self {
        assert!((1..vertices).contains(&set.len()));
        Self::new(set.iter().map(|&vertex| (vertex, 1)).collect(), 0, 2)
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
        (inner_edges % 2 == 1).then(|| Self::new(members.collect(), 2, 2 * sets.len() as u32 + 2))
    }

    fn new(members: Vec<(u16, u64)>, odd_weight: u32, least: u32) -> Self {
        let hashes =
            members.iter().map(|&(vertex, mark)| scramble(scramble(mark) ^ u64::from(vertex)));
        let fingerprint = hashes.fold(0, u64::wrapping_add);
        Self { fingerprint, members, odd_weight, least }
    }

    /// The coefficient of an edge between vertices with these marks. It is at most
    /// `coefficient(a, 0) + coefficient(0, b)`, and at most [`Cut::least`].
    pub(super) fn coefficient(&self, a: u64, b: u64) -> u32 {
        if self.odd_weight == 0 {
            return (a ^ b) as u32;
        }
        if a | b == 0 {
            return 0;
        }
        let odd = ((a ^ b) & HANDLE | a & b & !HANDLE).count_ones() % 2;
        ((a ^ b) & !HANDLE).count_ones() + self.odd_weight * odd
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

    pub(super) fn is_subtour(&self) -> bool {
        self.odd_weight == 0
    }

    /// The handle of a parity cut. A subtour cut has none.
    pub(super) fn handle(&self) -> Set {
        self.members
            .iter()
            .filter(|(_, mark)| mark & HANDLE != 0)
            .map(|&(vertex, _)| vertex)
            .collect()
    }
}
