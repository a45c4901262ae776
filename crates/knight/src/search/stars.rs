//! Finds star cuts that a fractional tour violates, where the enemies stand in long lines.
//!
//! Take three long rows of enemies, and a border that cuts across them. A tour that follows all
//! three rows over that border must cross it a fourth time, because crossings are even. A
//! fractional tour avoids most of that cost, at every such border along the rows, and a parity cut
//! mends only one border at a time. A star cut ([`Cut::star`]) mends them all at once: the lines
//! are its teeth, and its handles are nested borders that move along them.
//!
//! `lines.rs` guesses the lines and sorts the pieces along them. A dynamic program,
//! [`Sweep::best_borders`], then picks the borders.

use super::cut::{Cut, Set, least_crossings};
use super::graph::{Graph, KNIGHT, Support, TOLERANCE};
use super::lines::{MAX_LINES, find_lines, slanted_order, straight_order};

/// The sweep is divided into this many equal parts, and a cut is tried for each run of them.
const PARTS: usize = 8;
/// A cut that is violated by less is not worth a row.
const MIN_VIOLATION: f64 = 0.3;
/// Enemies that only happen to look like lines rarely give a cut that is violated by more than this.
const LARGE_VIOLATION: f64 = 2.5;

/// At most `limit` violated cuts. Slanted borders take longer to find, so they are tried only if the
/// board `is_hard`, or where straight ones show that the lines are real.
pub(super) fn separate(graph: &Graph, support: &Support, limit: usize, is_hard: bool) -> Vec<Cut> {
    let mut found = Vec::new();
    for lines in find_lines(graph, support) {
        let straight = straight_order(graph, &lines);
        let cuts = cuts_along(graph, support, &lines, &straight);
        if is_hard || cuts.iter().any(|&(violation, _)| violation > LARGE_VIOLATION) {
            let slanted = slanted_order(graph, &lines, &straight);
            found.extend(cuts_along(graph, support, &lines, &slanted));
        }
        found.extend(cuts);
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.dedup_by(|a, b| a.1 == b.1);
    found.into_iter().take(limit).map(|(_, cut)| cut).collect()
}

/// The violated cuts whose borders follow one order of the `pieces`, each with its violation.
fn cuts_along(graph: &Graph, support: &Support, lines: &[Set], pieces: &[u16]) -> Vec<(f64, Cut)> {
    // The edge from the knight to the exit can act as one more line. With an odd number of lines,
    // the exit goes next to the knight, so that the edge crosses almost no border. With an even
    // number it goes to either end, which makes the number odd on that side of the knight.
    let knight = pieces.iter().take_while(|&&piece| usize::from(piece) != KNIGHT).count();
    let places = if lines.len() % 2 == 1 { vec![knight] } else { vec![0, pieces.len()] };
    let cuts = places.into_iter().flat_map(|place| {
        let mut order = pieces.to_vec();
        order.insert(place, graph.exit() as u16);
        Sweep::new(support, order, lines).violated_cuts(support)
    });
    cuts.collect()
}

/// All vertices in order along the lines. Border number k has the first k of them on one side, and
/// those make a handle.
struct Sweep {
    order: Set,
    /// The place of each vertex.
    places: Vec<usize>,
    /// The line at each place, as a bit.
    lines: Vec<u32>,
    /// How often the fractional tour crosses each border.
    crossings: Vec<f64>,
}

impl Sweep {
    fn new(support: &Support, order: Set, lines: &[Set]) -> Self {
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &vertex)| places[usize::from(vertex)] = place);
        let mut bits = vec![0; order.len()];
        for (index, line) in lines.iter().enumerate() {
            line.iter().for_each(|&piece| bits[places[usize::from(piece)]] = 1 << index);
        }
        let mut crossings = vec![0.0; order.len() + 1];
        for &(edge, share) in support {
            let (a, b) = (places[edge.ends().0], places[edge.ends().1]);
            crossings[a.min(b) + 1] += share;
            crossings[a.max(b) + 1] -= share;
        }
        (1..crossings.len()).for_each(|border| crossings[border] += crossings[border - 1]);
        Self { order, places, lines: bits, crossings }
    }

    /// The violated cuts of some stretches, each with its violation.
    fn violated_cuts(&self, support: &Support) -> Vec<(f64, Cut)> {
        let vertices = self.order.len();
        let mut found = Vec::new();
        // Less than one crossing in all is left to the parity cuts.
        if self.best_borders(0, vertices).0 < 1.0 {
            return found;
        }
        for (first, last) in (0..PARTS).flat_map(|a| (a + 1..=PARTS).map(move |b| (a, b))) {
            let (first, last) = (vertices * first / PARTS, vertices * last / PARTS);
            let (shortfall, borders) = self.best_borders(first, last);
            if shortfall < MIN_VIOLATION {
                continue;
            }
            let mut teeth = vec![Set::new(); MAX_LINES];
            for place in (first..last).filter(|&place| self.lines[place] != 0) {
                teeth[self.lines[place].ilog2() as usize].push(self.order[place]);
            }
            teeth.retain(|tooth| tooth.len() > 1);
            let depth = |&place: &usize| borders.partition_point(|&border| place < border);
            let depths: Vec<_> = self.places.iter().map(depth).collect();
            let cut = Cut::star(&depths, &teeth);
            let violation = f64::from(cut.least()) - cut.sum(vertices, support);
            if violation > MIN_VIOLATION {
                found.push((violation, cut));
            }
        }
        found
    }

    /// Chooses borders between two places so that the fractional tour falls shortest of the
    /// crossings that a cycle needs. Returns that total shortfall, and the borders, the last one
    /// first.
    fn best_borders(&self, first: usize, last: usize) -> (f64, Vec<usize>) {
        let (knight, exit) = (self.places[KNIGHT], self.places[self.order.len() - 1]);
        // For each place, the lines that have a piece there or later.
        let mut beyond = vec![0; last + 1];
        (first..last).rev().for_each(|place| beyond[place] = beyond[place + 1] | self.lines[place]);
        // For each border, the greatest shortfall of a choice up to it, and that choice's last
        // step: a border, and the latest place for the border before it.
        let mut best = vec![(0.0, None); last];
        for border in first + 1..last {
            best[border] = best[border - 1];
            let tied = (knight < border) != (exit < border);
            // The lines that have a piece between `before` and the border, and one beyond it.
            let mut passed = 0;
            for before in (first..border).rev() {
                passed |= self.lines[before] & beyond[border];
                let least = least_crossings(passed.count_ones(), tied);
                let shortfall = best[before].0 + f64::from(least) - self.crossings[border];
                if shortfall > best[border].0 + TOLERANCE {
                    best[border] = (shortfall, Some((border, before)));
                }
                if passed == beyond[border] {
                    break;
                }
            }
        }
        let (shortfall, end) = best[last - 1];
        let steps = std::iter::successors(end, |&(_, before)| best[before].1);
        (shortfall, steps.map(|(border, _)| border).collect())
    }
}
