//! Finds short tours, for the upper bound, by iterated Lin–Kernighan search.
//!
//! [`round`] turns a fractional tour into a real cycle. [`LocalSearch::descend`] then shortens it
//! by *chains*. A chain removes one edge, joins the end that came loose to a near vertex, and
//! removes an edge there so that a path is left again. Each such step reverses a stretch of the
//! cycle. The chain goes on while it has removed more length than it has added, and is kept as soon
//! as closing the path gives a shorter cycle.
//!
//! When no chain helps, the cycle is a local optimum. A *kick* then changes four edges at random,
//! and the descent starts again. The result is kept unless it is longer than before the kick.

use super::graph::{Edge, Graph, KNIGHT, Support, scramble};
use super::union_find::UnionFind;

/// How many continuations a chain tries at each of its first steps. Later steps try one.
const BREADTH: [usize; 2] = [3, 2];
/// The most steps in a chain.
const MAX_DEPTH: usize = 12;
/// A kick's four vertices are this many random steps between neighbours apart.
const KICK_WALK: usize = 3;
/// The effort that is charged for looking at a neighbour, for a kick, and for starting a reversal.
const NEIGHBOUR_EFFORT: u64 = 8;
const KICK_EFFORT: u64 = 100;
const REVERSAL_EFFORT: u64 = 20;
const NO_VERTEX: u16 = u16::MAX;

/// Rounds `support` to a cycle. It takes edges greedily, largest share first, which gives a set of
/// paths, and then goes from each path's end to the nearest unused one. If `support` is a cycle,
/// the result is that cycle.
pub(super) fn round(graph: &Graph, support: &Support) -> Vec<u16> {
    let vertices = graph.vertices();
    let mut edges = support.to_vec();
    edges.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
    // Each vertex's neighbours on its path. The second is missing at the end of a path.
    let mut links = vec![[NO_VERTEX; 2]; vertices];
    let mut paths = UnionFind::new(vertices);
    for edge in [graph.start()].into_iter().chain(edges.iter().map(|&(edge, _)| edge)) {
        let (a, b) = edge.ends();
        if links[a][1] == NO_VERTEX && links[b][1] == NO_VERTEX && paths.join(edge) {
            links[a] = [b as u16, links[a][0]];
            links[b] = [a as u16, links[b][0]];
        }
    }
    // The vertices from `first` to the end of its path, going away from `previous`.
    let walk = |previous: u16, first: u16| {
        let step = |&(previous, at): &(u16, u16)| {
            let [one, other] = links[usize::from(at)];
            Some((at, if one == previous { other } else { one })).filter(|&(_, to)| to != NO_VERTEX)
        };
        std::iter::successors(Some((previous, first)), step).map(|(_, at)| at)
    };

    let mut ends: Vec<_> =
        (0..vertices as u16).filter(|&at| links[usize::from(at)][1] == NO_VERTEX).collect();
    let mut cycle = Vec::with_capacity(vertices);
    let mut next = walk(KNIGHT as u16, graph.exit() as u16).last();
    while let Some(first) = next {
        cycle.extend(walk(NO_VERTEX, first));
        let last = cycle[cycle.len() - 1];
        ends.retain(|&end| end != first && end != last);
        next = ends.iter().copied().min_by_key(|&end| graph.distance(last.into(), end.into()));
    }
    cycle
}

/// A cycle that is being improved.
pub(super) struct LocalSearch {
    cycle: Vec<u16>,
    /// Where each vertex stands in `cycle`.
    places: Vec<u16>,
    length: i64,
    /// The vertices from which a chain may gain.
    queue: Vec<u16>,
    queued: Vec<bool>,
    /// The stretches reversed since the last kick, as first place and count, so that they can be
    /// undone.
    reversals: Vec<(usize, usize)>,
    length_before_kick: i64,
    /// The edges that the current chain has added.
    added: Vec<Edge>,
    random: u64,
    /// Operations so far, roughly.
    pub(super) effort: u64,
}

impl LocalSearch {
    pub(super) fn new(graph: &Graph, cycle: Vec<u16>, seed: u64) -> Self {
        let mut places = vec![0; cycle.len()];
        (0..).zip(&cycle).for_each(|(place, &vertex)| places[usize::from(vertex)] = place);
        Self {
            length: graph.cycle_length(&cycle) as i64,
            queue: cycle.clone(),
            queued: vec![true; cycle.len()],
            cycle,
            places,
            reversals: Vec::with_capacity(4 * MAX_DEPTH),
            length_before_kick: i64::MAX,
            added: Vec::with_capacity(MAX_DEPTH),
            random: scramble(seed),
            effort: 0,
        }
    }

    pub(super) fn cycle(&self) -> &[u16] {
        &self.cycle
    }

    pub(super) fn length(&self) -> u64 {
        self.length as u64
    }

    /// The length of the best cycle that this search has or can go back to.
    pub(super) fn best_length(&self) -> u64 {
        self.length.min(self.length_before_kick) as u64
    }

    /// Applies chains until none gains, the length is `goal` or the effort is `deadline`.
    pub(super) fn descend(&mut self, graph: &Graph, goal: u64, deadline: u64) {
        while self.length() > goal && self.effort < deadline {
            let Some(anchor) = self.queue.pop().map(usize::from) else { return };
            self.queued[anchor] = false;
            for forward in [true, false] {
                let loose = self.adjacent(anchor, forward);
                if Edge::new(anchor, loose) != graph.start()
                    && self.extend_chain(graph, anchor, loose, graph.distance(anchor, loose))
                {
                    self.enqueue([anchor, loose]);
                    break;
                }
            }
        }
    }

    /// Kicks and descends, keeping every cycle that is no longer, until it has one shorter than
    /// `upper` or has spent `budget` effort.
    pub(super) fn kick_and_descend(&mut self, graph: &Graph, upper: u64, budget: u64) {
        let deadline = self.effort + budget;
        while self.effort < deadline && self.length() >= upper {
            if self.queue.is_empty() {
                if self.length > self.length_before_kick {
                    while !self.reversals.is_empty() {
                        self.undo();
                    }
                    self.length = self.length_before_kick;
                }
                self.reversals.clear();
                self.length_before_kick = self.length;
                self.kick(graph);
            }
            self.descend(graph, 0, deadline);
        }
    }

    /// Continues a chain that began at `anchor`. The edge from there to `loose` counts as removed,
    /// and `gain` is the length removed so far less the length added. Returns false, with the cycle
    /// unchanged, if no continuation shortens it.
    fn extend_chain(&mut self, graph: &Graph, anchor: usize, loose: usize, gain: i64) -> bool {
        let forward = self.adjacent(anchor, true) == loose;
        // The best continuations, in falling order: the gain after one, the vertex `near` that
        // `loose` is joined to, and the neighbour of `near` that is `freed` and becomes the next
        // loose end.
        let mut options = [(i64::MIN, 0, 0); BREADTH[0]];
        for near in graph.neighbours(loose).iter().map(|&near| usize::from(near)) {
            self.effort += NEIGHBOUR_EFFORT;
            let left = gain - graph.distance(loose, near);
            if left <= 0 {
                break;
            }
            let freed = self.adjacent(near, !forward);
            let broken = Edge::new(near, freed);
            if near != anchor
                && freed != loose
                && broken != graph.start()
                && !self.added.contains(&broken)
            {
                let mut option = (left + graph.length(broken), near, freed);
                for better in &mut options {
                    if option.0 > better.0 {
                        std::mem::swap(better, &mut option);
                    }
                }
            }
        }
        let breadth = BREADTH.get(self.added.len()).copied().unwrap_or(1);
        for &(gain, near, freed) in options[..breadth].iter().take_while(|option| option.0 > 0) {
            let forward = self.adjacent(anchor, true) == loose;
            let (first, last) = if forward { (loose, freed) } else { (freed, loose) };
            self.reverse_shorter(self.places[first].into(), self.places[last].into());
            let saved = gain - graph.distance(freed, anchor);
            self.length -= saved.max(0);
            self.added.push(Edge::new(loose, near));
            let gained = saved > 0
                || (self.added.len() < MAX_DEPTH && self.extend_chain(graph, anchor, freed, gain));
            self.added.pop();
            if gained {
                self.enqueue([near, freed]);
                return true;
            }
            self.undo();
        }
        false
    }

    /// Makes a *double bridge*: cuts the cycle at four vertices near each other, and puts the three
    /// stretches between them in the opposite order. A chain cannot simply undo that. If the cuts
    /// are unsuitable, nothing changes.
    fn kick(&mut self, graph: &Graph) {
        self.effort += KICK_EFFORT;
        let mut vertex = self.random_below(graph.vertices());
        let mut cuts = [0; 4].map(|_| {
            for _ in 0..KICK_WALK {
                let neighbours = graph.neighbours(vertex);
                let near = neighbours[self.random_below(neighbours.len())].into();
                vertex = if near == graph.exit() { vertex } else { near };
            }
            usize::from(self.places[vertex])
        });
        cuts.sort_unstable();
        let edges_at = |search: &Self, cuts: [usize; 4]| {
            cuts.map(|place| search.cycle[place].into())
                .map(|at| Edge::new(at, search.adjacent(at, true)))
        };
        let old = edges_at(self, cuts);
        if !cuts.is_sorted_by(|a, b| a < b) || old.contains(&graph.start()) {
            return;
        }
        let [a, b, c, d] = cuts;
        for (first, count) in [(a + 1, b - a), (b + 1, c - b), (c + 1, d - c), (a + 1, d - a)] {
            self.reverse(first, count);
            self.reversals.push((first, count));
        }
        for (old, new) in old.into_iter().zip(edges_at(self, [a, a + d - c, a + d - b, d])) {
            self.length += graph.length(new) - graph.length(old);
            self.enqueue(old.ends().into());
        }
    }

    fn random_below(&mut self, below: usize) -> usize {
        self.random = self.random.wrapping_add(1);
        (((scramble(self.random) >> 32) * below as u64) >> 32) as usize
    }

    fn enqueue(&mut self, vertices: [usize; 2]) {
        for vertex in vertices {
            if !std::mem::replace(&mut self.queued[vertex], true) {
                self.queue.push(vertex as u16);
            }
        }
    }

    fn wrap(&self, place: usize) -> usize {
        if place >= self.cycle.len() { place - self.cycle.len() } else { place }
    }

    /// The vertex after `vertex` in the cycle, or the one before it.
    fn adjacent(&self, vertex: usize, forward: bool) -> usize {
        let step = if forward { 1 } else { self.cycle.len() - 1 };
        self.cycle[self.wrap(usize::from(self.places[vertex]) + step)].into()
    }

    /// Reverses the places from `first` to `last`, or all others: the cycle is the same.
    fn reverse_shorter(&mut self, first: usize, last: usize) {
        let size = self.cycle.len();
        let count = self.wrap(last + size - first) + 1;
        let stretch =
            if 2 * count <= size { (first, count) } else { (self.wrap(last + 1), size - count) };
        self.reverse(stretch.0, stretch.1);
        self.reversals.push(stretch);
    }

    fn undo(&mut self) {
        if let Some((first, count)) = self.reversals.pop() {
            self.reverse(first, count);
        }
    }

    fn reverse(&mut self, first: usize, count: usize) {
        for step in 0..count / 2 {
            let (left, right) = (self.wrap(first + step), self.wrap(first + count - 1 - step));
            let (a, b) = (self.cycle[left], self.cycle[right]);
            (self.cycle[left], self.cycle[right]) = (b, a);
            (self.places[usize::from(a)], self.places[usize::from(b)]) =
                (right as u16, left as u16);
        }
        self.effort += REVERSAL_EFFORT + count as u64;
    }
}
