//! The least that the edges which are still to be chosen add to a cut's sum.
//!
//! Replace each path of a partial tour by a *shortcut*, one edge between its ends. The edges to come
//! and the shortcuts then make a cycle through the *live* vertices: the ends, and those that the
//! scan has not reached. The proof of each kind of cut holds for that smaller cycle too, and the
//! shortcuts are known to be in it.
//!
//! An end can only be joined to its neighbours ahead. If a border parts it from all of them, it pays
//! for that crossing as a *toll*, and counts as being on their side. Any marks make a true cut, so
//! the proofs hold for these changed marks as well.

use super::state::Path;
use crate::search::cut::{Cut, HANDLE, Kind, MAX_DEPTHS, MAX_TEETH, bits, counts_for, is_odd};

/// A cut, with what its bound needs to know about the vertices that the scan has not reached.
#[derive(Clone)]
pub(super) struct Remainder {
    kind: Kind,
    marks: Vec<u64>,
    /// For each scanned vertex, its changed mark and its toll.
    ends: Vec<(u64, u32)>,
    ahead: Marks,
    /// Of a star cut, a bit for each depth that has such a vertex: in each tooth, and in none.
    tooth_depths: Vec<u64>,
    other_depths: u64,
}

/// The bits that are in any of some marks, in all, and in an odd number.
#[derive(Clone, Copy)]
struct Marks {
    any: u64,
    all: u64,
    odd: u64,
}

impl Marks {
    const NONE: Self = Self { any: 0, all: u64::MAX, odd: 0 };

    fn add(&mut self, mark: u64) {
        *self = Self { any: self.any | mark, all: self.all & mark, odd: self.odd ^ mark };
    }
}

/// Edges that are sure to cross some borders, where each border is a bit.
struct Crossings {
    borders: Marks,
    count: u32,
}

impl Crossings {
    const NONE: Self = Self { borders: Marks::NONE, count: 0 };

    fn add(&mut self, borders: u64) {
        self.borders.add(borders);
        self.count += borders.count_ones();
    }

    /// The fewest crossings of a cycle with these edges. It crosses every border an even number of
    /// times, and at least twice if that is one of those `dividing` its vertices.
    fn least(&self, dividing: u64) -> u32 {
        self.count + self.borders.odd.count_ones() + 2 * (dividing & !self.borders.any).count_ones()
    }
}

impl Remainder {
    /// `None` for a star with too many handles. [`Remainder::look_ahead`] must be called next.
    pub(super) fn new(cut: &Cut, vertices: usize) -> Option<Self> {
        let (kind, marks) = (cut.kind(), cut.marks(vertices));
        let mut teeth = 0;
        if kind == Kind::Star {
            marks.iter().all(|mark| mark >> 32 < MAX_DEPTHS as u64).then_some(())?;
            teeth = marks
                .iter()
                .filter_map(|&mark| bits(mark & 0xffff_ffff).next())
                .map(|bit| bit + 1)
                .max()
                .unwrap_or(0);
        }
        Some(Self {
            kind,
            ends: vec![(0, 0); vertices],
            marks,
            ahead: Marks::NONE,
            tooth_depths: vec![0; teeth],
            other_depths: 0,
        })
    }

    /// Takes note of the vertices that the scan has not reached. There must be one.
    pub(super) fn look_ahead(&mut self, ahead: &[u8]) {
        (self.ahead, self.other_depths) = (Marks::NONE, 0);
        self.tooth_depths.fill(0);
        for mark in ahead.iter().map(|&vertex| self.marks[usize::from(vertex)]) {
            self.ahead.add(mark);
            if self.kind == Kind::Star {
                add_depth(mark, &mut self.tooth_depths, &mut self.other_depths);
            }
        }
    }

    /// Takes note of the `neighbours` ahead of a scanned vertex. There must be one.
    pub(super) fn look_from(&mut self, vertex: u8, neighbours: &[u8]) {
        let own = self.marks[usize::from(vertex)];
        let marks = neighbours.iter().map(|&neighbour| self.marks[usize::from(neighbour)]);
        let mut theirs = Marks::NONE;
        marks.clone().for_each(|mark| theirs.add(mark));
        let sets = if self.kind == Kind::Star { u32::MAX.into() } else { !HANDLE };
        let mut mark = (own & theirs.any | theirs.all) & sets;
        let mut toll = (mark ^ own & sets).count_ones();
        match self.kind {
            Kind::Subtour => {}
            Kind::Parity => {
                // Joining a set would change which of its edges are odd. Changing sides of the
                // handle changes them back, and can also turn edges that are all odd into even ones.
                let are_all_odd = marks.clone().all(|other| is_odd(own, other));
                let changes_sides = ((mark & !own).count_ones() % 2 == 1) != are_all_odd;
                mark |= HANDLE & if changes_sides { !own } else { own };
                toll += 2 * u32::from(are_all_odd);
            }
            Kind::Star => {
                let depths = marks.map(|mark| mark >> 32);
                let (least, most) = depths.fold((u64::MAX, 0), |(a, b), at| (a.min(at), b.max(at)));
                let depth = (own >> 32).clamp(least, most);
                mark |= depth << 32;
                toll += depth.abs_diff(own >> 32) as u32;
            }
        }
        self.ends[usize::from(vertex)] = (mark, toll);
    }

    /// The changed mark of an end.
    pub(super) fn mark(&self, end: u8) -> u64 {
        self.ends[usize::from(end)].0
    }

    /// What each edge to come at `end` adds to the sum, besides what [`Remainder::least`] counts.
    pub(super) fn toll(&self, end: u8) -> u32 {
        self.ends[usize::from(end)].1
    }

    /// The least sum of the edges that complete `paths` to a cycle, without their tolls.
    pub(super) fn least(&self, paths: &[Path]) -> u32 {
        self.least_by_marks(
            paths.iter().map(|&[a, b]| (self.mark(a), (a != b).then(|| self.mark(b)))),
        )
    }

    /// What [`Remainder::least`] gives for all paths whose ends are unmarked.
    pub(super) fn least_if_unmarked(&self) -> u32 {
        self.least_by_marks([(0, None)].into_iter())
    }

    /// Each path is the marks of its ends. A path of one vertex has no second end.
    fn least_by_marks(&self, paths: impl Iterator<Item = (u64, Option<u64>)>) -> u32 {
        match self.kind {
            Kind::Star => self.least_of_star(paths),
            Kind::Subtour | Kind::Parity => self.least_of_sets(paths),
        }
    }

    /// The crossings that the sets still need. If a cycle has no more, that fixes the number of its
    /// edges inside each set, and so whether it has an odd number of odd edges. A parity cut gets 2
    /// more if the shortcuts alone do not make that come out right.
    fn least_of_sets(&self, paths: impl Iterator<Item = (u64, Option<u64>)>) -> u32 {
        let (mut live, mut shortcuts, mut odd_edges) = (self.ahead, Crossings::NONE, 0);
        for (a, b) in paths {
            live.add(a);
            let Some(b) = b else { continue };
            live.add(b);
            shortcuts.add((a ^ b) & !HANDLE);
            odd_edges += u32::from(is_odd(a, b));
        }
        let crossings = shortcuts.least(live.any & !live.all & !HANDLE);
        // A set has as many inner edges as vertices, less half its crossings.
        let parity = (live.odd & !HANDLE).count_ones() + odd_edges + crossings / 2;
        crossings - shortcuts.count + if self.kind == Kind::Parity { parity % 2 * 2 } else { 0 }
    }

    /// The right side of [`Cut::star`] on the live vertices, less the sum of the shortcuts. Each
    /// shortcut is an edge that the cycle must use, so it counts as the knight's edge to the exit does.
    fn least_of_star(&self, paths: impl Iterator<Item = (u64, Option<u64>)>) -> u32 {
        let (mut teeth, mut others) = ([0; MAX_TEETH], self.other_depths);
        let teeth = &mut teeth[..self.tooth_depths.len()];
        teeth.copy_from_slice(&self.tooth_depths);
        let handles_around = |depth: u64| u64::MAX >> (63 - depth);
        let (mut handles, mut by_shortcuts) = (Crossings::NONE, 0);
        for (a, b) in paths {
            add_depth(a, teeth, &mut others);
            let Some(b) = b else { continue };
            add_depth(b, teeth, &mut others);
            let between = handles_around(a >> 32) ^ handles_around(b >> 32);
            by_shortcuts += between.count_ones() + ((a ^ b) as u32).count_ones();
            if (a & b) as u32 == 0 {
                handles.add(between);
            }
        }
        let (mut depths, mut live_teeth) = (others, 0);
        for &tooth in teeth.iter().filter(|&&tooth| tooth != 0) {
            handles.add(counts_for(tooth));
            depths |= tooth;
            live_teeth += 1;
        }
        let dividing =
            handles_around(depths.ilog2().into()) ^ handles_around(depths.trailing_zeros().into());
        // A tooth that has all live vertices is never crossed.
        let by_teeth = if others == 0 && live_teeth == 1 { 0 } else { 2 * live_teeth };
        (handles.least(dividing) + by_teeth).saturating_sub(by_shortcuts)
    }
}

/// Notes the depth of a star's `mark` for its tooth, or among the `others`.
fn add_depth(mark: u64, teeth: &mut [u64], others: &mut u64) {
    *teeth.get_mut((mark as u32).trailing_zeros() as usize).unwrap_or(others) |= 1 << (mark >> 32);
}
