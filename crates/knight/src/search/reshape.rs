//! Turns cuts that are known into star cuts that a fractional tour violates by more.
//!
//! Where distances tie, the program answers a cut by moving a little of its solution to edges that
//! cost the same. The cut that it then violates differs from the old one in a few vertices. And
//! where three lines meet, it answers a comb by moving one step along them, so that only a star
//! with a handle for every step helps.
//!
//! So a [`Star`] is improved by local search. [`Star::tighten`] moves single vertices between
//! handles and teeth, and [`Star::grown`] adds a handle. The violation that is tracked here only
//! guides that search: the result is whatever [`Cut::star`] makes of the sets.

use super::cut::{Cut, MAX_DEPTHS, Set, bits, counts_for, least_crossings};
use super::graph::{KNIGHT, Support, TOLERANCE};

/// A pass of moves ends after this many that have not led to a better star.
const PATIENCE: usize = 8;
/// A new handle that gains less than this is tightened before it is judged.
const CLEAR_GAIN: f64 = 0.3;
/// A cut that is violated by less is not worth a row.
const MIN_VIOLATION: f64 = 0.05;
/// The tooth of the vertices that are in none.
const NO_TOOTH: usize = 0;

/// At each vertex, the other end and the share of each edge in use.
type Links = [Vec<(usize, f64)>];

/// At most `limit` violated cuts that are made from `known` ones, and the effort that it took.
pub(super) fn separate<'a>(
    vertices: usize,
    support: &Support,
    known: impl Iterator<Item = &'a Cut>,
    limit: usize,
) -> (Vec<Cut>, u64) {
    let mut links = vec![Vec::new(); vertices];
    for &(edge, share) in support {
        let (a, b) = edge.ends();
        links[a].push((b, share));
        links[b].push((a, share));
    }
    let (mut found, mut effort) = (Vec::new(), 0);
    for mut star in known.filter_map(|cut| Star::from_cut(&links, cut)) {
        star.tighten(&mut effort);
        for _ in 0..2 {
            while let Some(mut larger) = star.grown() {
                if larger.violation < star.violation + CLEAR_GAIN {
                    larger.tighten(&mut effort);
                }
                if larger.violation < star.violation + TOLERANCE {
                    break;
                }
                star = larger;
            }
            star = star.inside_out();
        }
        star.tighten(&mut effort);
        let Some(cut) = star.cut() else { continue };
        let violation = f64::from(cut.least()) - cut.sum(vertices, support);
        if violation > MIN_VIOLATION {
            found.push((violation, cut));
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.dedup_by(|a, b| a.1 == b.1);
    (found.into_iter().take(limit).map(|(_, cut)| cut).collect(), effort)
}

/// Where a vertex is in a star.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Place {
    /// The number of handles that it is in.
    depth: usize,
    tooth: usize,
}

impl Place {
    /// The borders that an edge from here to `other` crosses.
    fn crossings(self, other: Self) -> f64 {
        let teeth = usize::from(self.tooth != NO_TOOTH) + usize::from(other.tooth != NO_TOOTH);
        let teeth = if self.tooth == other.tooth { 0 } else { teeth };
        (self.depth.abs_diff(other.depth) + teeth) as u32 as f64
    }
}

/// The sets of a star cut, with the counts that make it quick to judge a move.
struct Star<'a> {
    links: &'a Links,
    places: Vec<Place>,
    deepest: usize,
    /// The vertices at each depth: of each tooth, and in all.
    tooth_sizes: Vec<[u16; MAX_DEPTHS]>,
    sizes: [u16; MAX_DEPTHS],
    /// For each tooth, a bit for each depth at which it has a vertex.
    tooth_depths: Vec<u64>,
    /// For each handle, the teeth that count for it.
    counted: [u32; MAX_DEPTHS],
    violation: f64,
}

/// The handles that lie between the knight and the exit, unless one tooth has both.
fn tied_handles(knight: Place, exit: Place) -> u64 {
    let around = |place: Place| u64::MAX >> (MAX_DEPTHS - 1 - place.depth);
    let share_a_tooth = knight.tooth == exit.tooth && knight.tooth != NO_TOOTH;
    if share_a_tooth { 0 } else { around(knight) ^ around(exit) }
}

impl<'a> Star<'a> {
    fn from_cut(links: &'a Links, cut: &Cut) -> Option<Self> {
        let (depths, teeth) = cut.as_star(links.len())?;
        let mut places: Vec<_> =
            depths.iter().map(|&depth| Place { depth, tooth: NO_TOOTH }).collect();
        for (tooth, set) in (1..).zip(&teeth) {
            set.iter().for_each(|&vertex| places[usize::from(vertex)].tooth = tooth);
        }
        Self::new(links, places)
    }

    /// `None` if there is no handle or no tooth, or if there are too many handles.
    fn new(links: &'a Links, places: Vec<Place>) -> Option<Self> {
        let deepest = places.iter().map(|place| place.depth).max()?;
        let teeth = places.iter().map(|place| place.tooth).max()?;
        if !(1..MAX_DEPTHS).contains(&deepest) || teeth == 0 {
            return None;
        }
        let mut star = Self {
            links,
            places,
            deepest,
            tooth_sizes: vec![[0; MAX_DEPTHS]; teeth + 1],
            sizes: [0; MAX_DEPTHS],
            tooth_depths: vec![0; teeth + 1],
            counted: [0; MAX_DEPTHS],
            violation: 2.0 * teeth as f64,
        };
        for vertex in 0..links.len() {
            star.count(star.places[vertex], 1);
            star.violation -= star.crossings(vertex, star.places[vertex]) / 2.0;
        }
        star.violation += (1..=deepest).map(|handle| star.least(handle)).sum::<f64>();
        Some(star)
    }

    fn exit(&self) -> usize {
        self.places.len() - 1
    }

    fn tied(&self) -> u64 {
        tied_handles(self.places[KNIGHT], self.places[self.exit()])
    }

    /// The crossings that the cut asks of `handle`.
    fn least(&self, handle: usize) -> f64 {
        least_crossings(self.counted[handle], self.tied() >> handle & 1 == 1).into()
    }

    /// What the edges of `vertex` would add to the cut's sum if it were at `place`.
    fn crossings(&self, vertex: usize, place: Place) -> f64 {
        let links = self.links[vertex].iter();
        links.map(|&(other, share)| share * place.crossings(self.places[other])).sum()
    }

    /// Counts one vertex more or less at `place`.
    fn count(&mut self, Place { depth, tooth }: Place, change: i16) {
        self.sizes[depth] = self.sizes[depth].wrapping_add_signed(change);
        if tooth != NO_TOOTH {
            let size = &mut self.tooth_sizes[tooth][depth];
            *size = size.wrapping_add_signed(change);
            let old = self.tooth_depths[tooth];
            let new = old & !(1 << depth) | u64::from(*size > 0) << depth;
            bits(counts_for(old) & !counts_for(new)).for_each(|handle| self.counted[handle] -= 1);
            bits(counts_for(new) & !counts_for(old)).for_each(|handle| self.counted[handle] += 1);
            self.tooth_depths[tooth] = new;
        }
    }

    fn put(&mut self, vertex: usize, place: Place) {
        self.count(self.places[vertex], -1);
        self.count(place, 1);
        self.places[vertex] = place;
    }

    /// How far the right side would rise if `vertex` went `to` another place.
    fn rise(&self, vertex: usize, to: Place) -> f64 {
        let from = self.places[vertex];
        let is_last = self.tooth_sizes[from.tooth][from.depth] == 1;
        let left = self.tooth_depths[from.tooth] & !(u64::from(is_last) << from.depth);
        let arrival = u64::from(to.tooth != NO_TOOTH) << to.depth;
        // The depths of the teeth that change, before and after.
        let changes = if from.tooth == to.tooth {
            [(self.tooth_depths[from.tooth], left | arrival), (0, 0)]
        } else {
            let joined = self.tooth_depths[to.tooth];
            [(self.tooth_depths[from.tooth], left), (joined, joined | arrival)]
        };
        let [a, b] = changes.map(|(old, new)| (counts_for(old), counts_for(new)));
        let place = |other: usize| if other == vertex { to } else { self.places[other] };
        let tied = (self.tied(), tied_handles(place(KNIGHT), place(self.exit())));
        let rises = bits(a.0 ^ a.1 | b.0 ^ b.1 | tied.0 ^ tied.1).map(|handle| {
            let bit = |word: u64| (word >> handle & 1) as u32;
            let old = self.counted[handle];
            let new = old + bit(a.1) + bit(b.1) - bit(a.0) - bit(b.0);
            f64::from(least_crossings(new, bit(tied.1) == 1))
                - f64::from(least_crossings(old, bit(tied.0) == 1))
        });
        rises.sum()
    }

    /// The best other place for `vertex`, with the violation that it gains there. The places tried
    /// are those that take a depth, a tooth or both from a neighbour.
    fn best_move(&self, vertex: usize) -> Option<(f64, Place)> {
        let from = self.places[vertex];
        let is_last_of_tooth = self.tooth_sizes[from.tooth][from.depth] == 1
            && self.tooth_depths[from.tooth].is_power_of_two();
        if is_last_of_tooth || self.sizes[from.depth] == 1 {
            return None;
        }
        let now = self.crossings(vertex, from);
        let mut best: Option<(f64, Place)> = None;
        for &(other, _) in &self.links[vertex] {
            let near = self.places[other];
            let mixed = [Place { depth: near.depth, ..from }, Place { tooth: near.tooth, ..from }];
            let mixed = mixed.into_iter().filter(|&place| place != near);
            for to in mixed.chain([near]).filter(|&place| place != from) {
                let gain = now - self.crossings(vertex, to) + self.rise(vertex, to);
                if best.is_none_or(|(most, _)| gain > most + TOLERANCE) {
                    best = Some((gain, to));
                }
            }
        }
        best
    }

    /// Makes passes of moves for as long as they raise the violation.
    fn tighten(&mut self, effort: &mut u64) {
        loop {
            let before = self.violation;
            self.pass(effort);
            if self.violation < before + TOLERANCE {
                return;
            }
        }
    }

    /// One pass in the manner of Kernighan and Lin. It makes the best move even if that loses, since
    /// a border often has to cross several vertices before it gains. No vertex moves twice, and the
    /// moves after the best star are undone.
    fn pass(&mut self, effort: &mut u64) {
        let vertices = self.places.len();
        let mut moves: Vec<_> = (0..vertices).map(|vertex| self.best_move(vertex)).collect();
        let mut moved = vec![false; vertices];
        let (mut undo, mut gained) = (Vec::new(), 0.0);
        let mut latest = 0;
        *effort += 50 * vertices as u64;
        while undo.len() < PATIENCE {
            // Among equal moves, one beside the latest goes on with what that began.
            let beside = self.links[latest].iter().map(|&(other, _)| other);
            let mut best: Option<(usize, (f64, Place))> = None;
            for vertex in beside.chain(0..vertices) {
                let Some(option) = moves[vertex] else { continue };
                if best.is_none_or(|(_, (most, _))| option.0 > most + TOLERANCE) {
                    best = Some((vertex, option));
                }
            }
            let Some((vertex, option @ (gain, to))) = best else { break };
            // Only the moves of neighbours are kept up to date, so this one may be stale.
            moves[vertex] = self.best_move(vertex);
            if moves[vertex] != Some(option) {
                continue;
            }
            undo.push((vertex, self.places[vertex]));
            self.put(vertex, to);
            (moves[vertex], moved[vertex], latest) = (None, true, vertex);
            for &(other, _) in self.links[vertex].iter().filter(|&&(other, _)| !moved[other]) {
                moves[other] = self.best_move(other);
            }
            *effort += 2 * vertices as u64 + 300;
            gained += gain;
            if gained > TOLERANCE {
                self.violation += std::mem::take(&mut gained);
                undo.clear();
            }
        }
        undo.into_iter().rev().for_each(|(vertex, place)| self.put(vertex, place));
    }

    /// This star with one more handle around the others. The handle takes in the tips of the teeth,
    /// and each tooth gets a new tip: the vertex outside that is most tied to it.
    fn grown(&self) -> Option<Self> {
        let outside = Place { depth: 0, tooth: NO_TOOTH };
        let deeper = |&place: &Place| {
            if place == outside { place } else { Place { depth: place.depth + 1, ..place } }
        };
        let mut places: Vec<_> = self.places.iter().map(deeper).collect();
        for tooth in (1..self.tooth_depths.len()).filter(|&at| self.tooth_depths[at] & 1 == 1) {
            let attachment = |vertex: usize| -> f64 {
                let links = self.links[vertex].iter();
                links.filter(|link| self.places[link.0].tooth == tooth).map(|link| link.1).sum()
            };
            let free = (0..places.len()).filter(|&vertex| places[vertex] == outside);
            let tip = free.map(|at| (attachment(at), at)).max_by(|a, b| a.0.total_cmp(&b.0))?;
            if tip.0 > 0.0 {
                places[tip.1].tooth = tooth;
            }
        }
        places.iter().any(|place| place.depth == 0).then(|| Self::new(self.links, places))?
    }

    /// The same borders, with each handle replaced by the vertices outside it.
    fn inside_out(self) -> Self {
        let flipped = |&place: &Place| Place { depth: self.deepest - place.depth, ..place };
        Self::new(self.links, self.places.iter().map(flipped).collect()).unwrap_or(self)
    }

    /// The cut, without the handles and teeth that only weaken it. `None` if no handle is left.
    fn cut(&self) -> Option<Cut> {
        let mut crossings = [0.0; MAX_DEPTHS];
        for (links, place) in self.links.iter().zip(&self.places) {
            for &(other, share) in links {
                (place.depth..self.places[other].depth).for_each(|at| crossings[at + 1] += share);
            }
        }
        let mut new_depths = [0; MAX_DEPTHS];
        for handle in 1..=self.deepest {
            let least = self.least(handle);
            let helps = least > 2.0 && crossings[handle] < least + TOLERANCE;
            new_depths[handle] = new_depths[handle - 1] + usize::from(helps);
        }
        let depths: Vec<_> = self.places.iter().map(|place| new_depths[place.depth]).collect();
        let mut teeth = vec![Set::new(); self.tooth_depths.len()];
        (0..).zip(&self.places).for_each(|(vertex, place)| teeth[place.tooth].push(vertex));
        teeth.remove(NO_TOOTH);
        let depth = |&vertex: &u16| depths[usize::from(vertex)];
        teeth.retain(|tooth| tooth.iter().map(depth).min() < tooth.iter().map(depth).max());
        let is_proper = |tooth: &Set| tooth.len() < depths.len();
        (!teeth.is_empty() && teeth.iter().all(is_proper)).then(|| Cut::star(&depths, &teeth))
    }
}
