//! Short tours, for the upper bound: rounding, Lin–Kernighan chains, and kicks.

use super::graph::{Edge, Graph, KNIGHT, Partition, Support, scramble};

/// How many continuations a chain tries at each of its first steps. Later steps try one.
const BREADTH: [usize; 2] = [3, 2];
const MAX_DEPTH: usize = 12;
const NOWHERE: u16 = u16::MAX;

/// A cycle that takes edges of `support`, largest share first, and links the pieces of path that
/// they make by going to the nearest. If `support` is a cycle, it is that one.
pub(super) fn round(graph: &Graph, support: &Support) -> Vec<u16> {
    let vertices = graph.vertices();
    let mut edges = support.to_vec();
    edges.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
    let (mut links, mut paths) = (vec![[NOWHERE; 2]; vertices], Partition::new(vertices));
    for edge in [graph.start()].into_iter().chain(edges.iter().map(|&(edge, _)| edge)) {
        let (a, b) = edge.ends();
        if links[a][1] == NOWHERE && links[b][1] == NOWHERE && paths.join(edge) {
            links[a] = [b as u16, links[a][0]];
            links[b] = [a as u16, links[b][0]];
        }
    }
    let walk = |previous: u16, first: u16| {
        let step = |&(previous, at): &(u16, u16)| {
            let [one, other] = links[usize::from(at)];
            Some((at, if one == previous { other } else { one })).filter(|&(_, to)| to != NOWHERE)
        };
        std::iter::successors(Some((previous, first)), step).map(|(_, at)| at)
    };

    let mut ends: Vec<_> =
        (0..vertices as u16).filter(|&at| links[usize::from(at)][1] == NOWHERE).collect();
    let mut cycle = Vec::with_capacity(vertices);
    let mut next = walk(KNIGHT as u16, graph.exit() as u16).last();
    while let Some(first) = next {
        cycle.extend(walk(NOWHERE, first));
        let last = cycle[cycle.len() - 1];
        ends.retain(|&end| end != first && end != last);
        next = ends.iter().copied().min_by_key(|&end| graph.distance(last.into(), end.into()));
    }
    cycle
}

/// A cycle that is being improved.
pub(super) struct LocalSearch {
    cycle: Vec<u16>,
    places: Vec<u16>,
    length: i64,
    /// The vertices from which a chain may gain.
    queue: Vec<u16>,
    queued: Vec<bool>,
    /// The stretches reversed since the last kick, as first place and count.
    journal: Vec<(usize, usize)>,
    /// The length before the last kick.
    to_beat: i64,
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
            length: graph.measure(&cycle) as i64,
            queue: cycle.clone(),
            queued: vec![true; cycle.len()],
            cycle,
            places,
            journal: Vec::with_capacity(4 * MAX_DEPTH),
            to_beat: i64::MAX,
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
        self.length.min(self.to_beat) as u64
    }

    /// Applies chains until none gains, the length is `goal` or the effort is `deadline`.
    pub(super) fn descend(&mut self, graph: &Graph, goal: u64, deadline: u64) {
        while self.length() > goal && self.effort < deadline {
            let Some(anchor) = self.queue.pop().map(usize::from) else { return };
            self.queued[anchor] = false;
            for forward in [true, false] {
                let loose = self.beside(anchor, forward);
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
    pub(super) fn wander(&mut self, graph: &Graph, upper: u64, budget: u64) {
        let deadline = self.effort + budget;
        while self.effort < deadline && self.length() >= upper {
            if self.queue.is_empty() {
                if self.length > self.to_beat {
                    while !self.journal.is_empty() {
                        self.undo();
                    }
                    self.length = self.to_beat;
                }
                self.journal.clear();
                self.to_beat = self.length;
                self.kick(graph);
            }
            self.descend(graph, 0, deadline);
        }
    }

    /// Replaces the edge from `anchor` to `loose`, whose removal leaves `gain`, by a series of
    /// reversals. False, with the cycle unchanged, if none shortens it.
    fn extend_chain(&mut self, graph: &Graph, anchor: usize, loose: usize, gain: i64) -> bool {
        let forward = self.beside(anchor, true) == loose;
        let mut options = [(i64::MIN, 0, 0); BREADTH[0]];
        for near in graph.neighbours(loose).iter().map(|&near| usize::from(near)) {
            self.effort += 8;
            let left = gain - graph.distance(loose, near);
            if left <= 0 {
                break;
            }
            let freed = self.beside(near, !forward);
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
            let forward = self.beside(anchor, true) == loose;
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

    /// A double bridge among four vertices near each other: a change that no chain undoes.
    fn kick(&mut self, graph: &Graph) {
        self.effort += 100;
        let mut vertex = self.draw(graph.vertices());
        let mut cuts = [0; 4].map(|_| {
            for _ in 0..3 {
                let neighbours = graph.neighbours(vertex);
                let near = neighbours[self.draw(neighbours.len())].into();
                vertex = if near == graph.exit() { vertex } else { near };
            }
            usize::from(self.places[vertex])
        });
        cuts.sort_unstable();
        let edges_at = |search: &Self, cuts: [usize; 4]| {
            cuts.map(|place| search.cycle[place].into())
                .map(|at| Edge::new(at, search.beside(at, true)))
        };
        let old = edges_at(self, cuts);
        if !cuts.is_sorted_by(|a, b| a < b) || old.contains(&graph.start()) {
            return;
        }
        let [a, b, c, d] = cuts;
        for (first, count) in [(a + 1, b - a), (b + 1, c - b), (c + 1, d - c), (a + 1, d - a)] {
            self.reverse(first, count);
            self.journal.push((first, count));
        }
        for (old, new) in old.into_iter().zip(edges_at(self, [a, a + d - c, a + d - b, d])) {
            self.length += graph.length(new) - graph.length(old);
            self.enqueue(old.ends().into());
        }
    }

    fn draw(&mut self, below: usize) -> usize {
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

    fn beside(&self, vertex: usize, forward: bool) -> usize {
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
        self.journal.push(stretch);
    }

    fn undo(&mut self) {
        if let Some((first, count)) = self.journal.pop() {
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
        self.effort += 20 + count as u64;
    }
}
