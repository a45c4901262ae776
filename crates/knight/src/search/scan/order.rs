//! Chooses the order in which a scan takes the vertices.
//!
//! The partial tours multiply with each scanned vertex that may still get an edge, so a good order
//! keeps those few: it runs along the board's longest way, and finishes one cluster before the next.
//! [`choose`] tries several. Each begins as a straight sweep between two distant enemies, and is
//! then smoothed, by moving each enemy to the mean place of those that it is likely joined to.
//! Others grow from one enemy, which suits clusters.

use crate::search::graph::{Edge, Graph, KNIGHT};

/// The sweeps run between each two of this many enemies.
const LANDMARKS: usize = 4;
/// An order is judged before each of these runs of smoothing rounds.
const SMOOTHING_ROUNDS: [usize; 4] = [3, 12, 45, 0];

/// At each vertex, the other end and the likelihood of each edge.
type Links = [Vec<(usize, f64)>];

/// All vertices, given how likely each edge is to be used, from 0 to 1. The knight and the exit come
/// first, since the exit is near every piece.
pub(super) fn choose(graph: &Graph, edges: &[(Edge, f64)], effort: &mut u64) -> Vec<u8> {
    let mut links = vec![Vec::new(); graph.exit()];
    for &(edge, likelihood) in edges {
        let (a, b) = edge.ends();
        if a != KNIGHT && b != graph.exit() {
            links[a].push((b, likelihood));
            links[b].push((a, likelihood));
        }
    }
    let size = (links.len() + links.iter().map(Vec::len).sum::<usize>()) as u64;
    let mut order: Vec<_> = (1..graph.exit()).collect();
    let landmarks = landmarks(graph);
    let mut best = (f64::INFINITY, order.clone());
    let mut judge = |order: &mut Vec<usize>| {
        for _ in 0..2 {
            order.reverse();
            let estimate = estimate_tours(&links, order);
            if estimate < best.0 {
                best = (estimate, order.clone());
            }
        }
    };
    for (index, &first) in landmarks.iter().enumerate() {
        judge(&mut grow_from(&links, first));
        *effort += links.len().pow(2) as u64;
        for &last in &landmarks[..index] {
            order.sort_by_key(|&at| {
                graph.distance(first, at).pow(2) - graph.distance(last, at).pow(2)
            });
            for rounds in SMOOTHING_ROUNDS {
                judge(&mut order);
                smooth(&links, &mut order, rounds);
                *effort += (rounds as u64 + 10) * size;
            }
        }
    }
    after_knight_and_exit(graph, best.1)
}

/// The sweep along the board's longest way, in both directions. It suits parallel lines, whose
/// likely edges mislead [`choose`] into following one line after another.
pub(super) fn lengthwise(graph: &Graph) -> [Vec<u8>; 2] {
    // The landmarks are like the corners of a rectangle, of which the first two are opposite. The
    // sweep goes from one short side to the other.
    let [first, opposite, mut beside_first, mut beside_opposite] = landmarks(graph);
    if graph.distance(first, beside_first) >= graph.distance(first, beside_opposite) {
        std::mem::swap(&mut beside_first, &mut beside_opposite);
    }
    let mut enemies: Vec<_> = (1..graph.exit()).collect();
    enemies.sort_by_key(|&enemy| {
        let square = |corner| graph.distance(corner, enemy).pow(2);
        square(first) + square(beside_first) - square(opposite) - square(beside_opposite)
    });
    let backwards = enemies.iter().rev().copied().collect();
    [enemies, backwards].map(|enemies| after_knight_and_exit(graph, enemies))
}

fn after_knight_and_exit(graph: &Graph, enemies: Vec<usize>) -> Vec<u8> {
    [KNIGHT, graph.exit()].into_iter().chain(enemies).map(|vertex| vertex as u8).collect()
}

/// Enemies that are far apart: each is the farthest from those before it.
fn landmarks(graph: &Graph) -> [usize; LANDMARKS] {
    let mut landmarks = vec![KNIGHT];
    for _ in 0..LANDMARKS {
        let nearest = |&enemy: &usize| landmarks.iter().map(|&at| graph.distance(at, enemy)).min();
        landmarks.extend((1..graph.exit()).max_by_key(nearest));
        landmarks.retain(|&landmark| landmark != KNIGHT);
    }
    landmarks.try_into().expect("a board that is scanned has an enemy")
}

/// The enemies from `first` on, where the next is always the one most likely joined to those before.
fn grow_from(links: &Links, first: usize) -> Vec<usize> {
    let mut order: Vec<_> = (1..links.len()).collect();
    let mut attachments = vec![0.0_f64; links.len()];
    attachments[first] = 1.0;
    for place in 0..order.len() {
        let by_attachment =
            |&a: &usize, &b: &usize| attachments[order[a]].total_cmp(&attachments[order[b]]);
        let next = (place..order.len()).max_by(by_attachment).expect("one is left");
        order.swap(place, next);
        links[order[place]]
            .iter()
            .for_each(|&(other, likelihood)| attachments[other] += likelihood);
    }
    order
}

fn smooth(links: &Links, order: &mut [usize], rounds: usize) {
    let mut places = vec![0.0; links.len()];
    order.iter().enumerate().for_each(|(place, &enemy)| places[enemy] = place as f64);
    for _ in 0..rounds {
        let mean = |(links, &own): (&Vec<(usize, f64)>, &f64)| {
            let add = |sums: (f64, f64), &(other, weight): &(usize, f64)| {
                (sums.0 + weight * places[other], sums.1 + weight)
            };
            let (sum, total) = links.iter().fold((own, 1.0), add);
            sum / total
        };
        places = links.iter().zip(&places).map(mean).collect();
    }
    order.sort_by(|&a, &b| places[a].total_cmp(&places[b]));
}

/// A rough count of the partial tours of a scan in `order`. Each scanned enemy multiplies them by up
/// to 2, according to how likely its edges to the enemies ahead are.
fn estimate_tours(links: &Links, order: &[usize]) -> f64 {
    // For each scanned enemy, the sum of those likelihoods.
    let mut open = vec![None; links.len()];
    let factor = |likelihood: f64| 1.0 + (2.0 * likelihood).min(1.0);
    let (mut tours, mut total) = (1.0, 0.0);
    for &enemy in order {
        let mut ahead = 0.0;
        for &(other, likelihood) in &links[enemy] {
            match &mut open[other] {
                Some(sum) => {
                    tours *= factor(*sum - likelihood) / factor(*sum);
                    *sum -= likelihood;
                }
                None => ahead += likelihood,
            }
        }
        open[enemy] = Some(ahead);
        tours *= factor(ahead);
        total += tours;
    }
    total
}
