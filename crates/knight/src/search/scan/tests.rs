//! The scan and its bound against brute force.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::remainder::Remainder;
use super::*;
use crate::search::cut::{Cut, Set};
use crate::search::graph::edges;
use crate::search::node::Disjunction;
use crate::search::{local_search, subtours};
use crate::{Board, DistanceMethod, Distances, Square};

const VERTICES: usize = 9;
const EXIT: u16 = VERTICES as u16 - 1;

fn random_set(random: &mut Random) -> Set {
    let bits = random.random_range(1..(1 << VERTICES) - 1);
    (0..=EXIT).filter(|vertex| bits >> vertex & 1 == 1).collect()
}

fn random_cut(random: &mut Random) -> Option<Cut> {
    let [a, b, c, d] = [(); 4].map(|()| random_set(random));
    match random.random_range(0..3) {
        0 => Some(Cut::subtour(VERTICES, &a)),
        1 => Cut::parity(VERTICES, &a, &[&b[..], &c, &d][..random.random_range(1..=3)]),
        _ => {
            let deepest = random.random_range(1..5);
            let mut depths = [0; VERTICES].map(|_| random.random_range(0..=deepest));
            depths[random.random_range(0..VERTICES)] = 0;
            let mut teeth = vec![Set::new(); random.random_range(2..5)];
            let count = teeth.len();
            (0..=EXIT).for_each(|vertex| teeth[random.random_range(0..count)].push(vertex));
            teeth.truncate(3);
            teeth.retain(|tooth| (2..VERTICES).contains(&tooth.len()));
            Some(Cut::star(&depths, &teeth))
        }
    }
}

fn sum(cut: &Cut, edges: impl Iterator<Item = Edge>) -> u32 {
    let marks = cut.marks(VERTICES);
    edges.map(|edge| cut.coefficient(marks[edge.ends().0], marks[edge.ends().1])).sum()
}

/// Every cycle that runs from the knight through the enemies to the exit.
fn all_cycles() -> Vec<Vec<u16>> {
    let mut cycles = vec![vec![0, EXIT]];
    for enemy in 1..EXIT {
        let with_enemy = |cycle: &Vec<u16>, at| [&cycle[..at], &[enemy], &cycle[at..]].concat();
        let longer =
            cycles.iter().flat_map(|old| (1..old.len()).map(move |at| with_enemy(old, at)));
        cycles = longer.collect();
    }
    cycles
}

#[test]
fn no_completion_adds_less_to_a_cut_than_its_bound() {
    let mut random = Random::seed_from_u64(1);
    let mut tight = 0;
    for _ in 0..100_000 {
        let Some(cut) = random_cut(&mut random) else { continue };
        let mut cycle: Vec<_> = (0..=EXIT).collect();
        cycle.shuffle(&mut random);
        let ahead: Vec<_> = random_set(&mut random).iter().map(|&vertex| vertex as u8).collect();
        let is_ahead = |vertex: &u16| ahead.contains(&(*vertex as u8));
        let first = cycle.iter().position(is_ahead).unwrap();
        cycle.rotate_left(first);
        let paths = cycle.split(is_ahead).filter(|path| !path.is_empty());
        let paths: Vec<_> = paths.map(|path| [path[0] as u8, path[path.len() - 1] as u8]).collect();
        let ends_ahead =
            |edge: &Edge| is_ahead(&(edge.ends().0 as u16)) || is_ahead(&(edge.ends().1 as u16));
        let to_come: Vec<_> = edges(&cycle).filter(ends_ahead).collect();

        let mut remainder = Remainder::new(&cut, VERTICES).unwrap();
        remainder.look_ahead(&ahead);
        let density = random.random_range(0.0..1.0);
        for &end in paths.as_flattened() {
            let mut neighbours = ahead.clone();
            neighbours.retain(|&other| {
                to_come.contains(&Edge::new(end.into(), other.into()))
                    || random.random_bool(density)
            });
            remainder.look_from(end, &neighbours);
        }
        let ends = paths.as_flattened().iter();
        if ends.clone().all(|&end| remainder.mark(end) == 0) {
            assert_eq!(remainder.least(&paths), remainder.least_if_unmarked(), "{cut:?}");
        }
        let bound = remainder.least(&paths) + ends.map(|&end| remainder.toll(end)).sum::<u32>();
        let added = sum(&cut, to_come.into_iter());
        assert!(bound <= added, "{cut:?} on {cycle:?} with {ahead:?} ahead");
        tight += u32::from(bound == added);
    }
    assert!(tight > 10_000, "{tight}");
}

fn random_graph(random: &mut Random) -> Graph {
    let side = random.random_range(5..20);
    let squares: Vec<_> = (0..side * side).map(|at| Square::new(at / side, at % side)).collect();
    let pieces: Vec<_> = squares.sample(random, EXIT.into()).copied().collect();
    let board = Board::new(side, side, pieces[0], &pieces[1..]).unwrap();
    Graph::new(&Distances::new(&board, DistanceMethod::Auto).unwrap())
}

/// A node after a few random splits on edges and borders.
fn random_node(random: &mut Random, graph: &Graph) -> Node {
    (0..random.random_range(0..4)).fold(Node::root(graph, 0), |node, _| {
        let disjunction = if random.random_bool(0.5) {
            Disjunction::Edge(*node.free.choose(random).unwrap())
        } else {
            Disjunction::Border(Cut::subtour(VERTICES, &random_set(random)).into(), 2)
        };
        let [no, yes] = node.split(disjunction);
        if random.random_bool(0.5) { no } else { yes }
    })
}

/// The program of `node` after a few rounds of cuts, so that its duals are sometimes far from best.
fn rough_relaxation(random: &mut Random, graph: &Graph, node: &Node) -> Relaxation {
    let mut relaxation = Relaxation::new(graph, node.free.iter().copied());
    while !relaxation.load(graph, node) {}
    let mut support = Vec::new();
    for _ in 0..random.random_range(0..5) {
        relaxation.simplex.solve(1e3, STEP_EFFORT);
        relaxation.read_solution(&mut support);
        let sets = subtours::separate(VERTICES, &support).violated;
        let mut cuts: Vec<_> = (0..100).filter_map(|_| random_cut(random)).collect();
        cuts.extend(sets.iter().take(1).map(|set| Cut::subtour(VERTICES, set)));
        cuts.retain(|cut| cut.sum(VERTICES, &support) < f64::from(cut.least()) - 0.1);
        relaxation.add_cuts(cuts.into_iter());
    }
    relaxation.simplex.solve(1e3, random.random_range(0..20_000));
    relaxation
}

#[test]
fn finds_a_tour_as_short_as_the_shortest_of_the_node() {
    let (mut random, cycles) = (Random::seed_from_u64(2), all_cycles());
    let (mut found, mut ruled_out) = (0, 0);
    for _ in 0..600 {
        let graph = random_graph(&mut random);
        let node = random_node(&mut random, &graph);
        let is_in_node = |cycle: &&Vec<u16>| {
            node.taken.iter().all(|&taken| edges(cycle).any(|edge| edge == taken))
                && edges(cycle).all(|edge| node.taken.contains(&edge) || node.free.contains(&edge))
                && (node.crossings.iter())
                    .all(|(cut, (least, most))| (*least..=*most).contains(&sum(cut, edges(cycle))))
        };
        let lengths = cycles.iter().filter(is_in_node).map(|cycle| graph.cycle_length(cycle));
        let Some(shortest) = lengths.min() else { continue };
        let relaxation = rough_relaxation(&mut random, &graph, &node);
        for target in [shortest - 1, shortest, shortest + 3] {
            let mut scan = Scan::new(&graph, &relaxation, &node, target, u64::MAX).unwrap();
            let tour = loop {
                match scan.advance() {
                    Progress::Unfinished => {}
                    Progress::GaveUp => panic!("a small scan has given up"),
                    Progress::Finished(tour) => break tour,
                }
            };
            let Some(tour) = tour else {
                assert!(target < shortest);
                ruled_out += 1;
                continue;
            };
            let support: Vec<_> = tour.iter().map(|&edge| (edge, 1.0)).collect();
            let cycle = local_search::round(&graph, &support);
            assert!(tour.len() == VERTICES && edges(&cycle).all(|edge| tour.contains(&edge)));
            assert!(graph.cycle_length(&cycle) <= shortest.min(target));
            found += 1;
        }
    }
    assert!(found > 800 && ruled_out > 300, "{found} found, {ruled_out} ruled out");
}

#[test]
fn never_returns_a_cycle_that_starts_elsewhere_than_at_the_knight() {
    let mut random = Random::seed_from_u64(3);
    let mut given_up = 0;
    for _ in 0..40 {
        // From the middle of a long row, a tour must go back over half of it.
        let spacing = random.random_range(500..2000);
        let mut pieces = Vec::from_iter((0..EXIT.into()).map(|nth| Square::new(2, nth * spacing)));
        let knight = pieces.remove(pieces.len() / 2);
        let board = Board::new(5, u32::from(EXIT) * spacing, knight, &pieces).unwrap();
        let distances = Distances::new(&board, DistanceMethod::Auto).unwrap();
        let graph = Graph::new(&distances);
        let node = Node::root(&graph, 0);
        let relaxation = rough_relaxation(&mut random, &graph, &node);
        let target = board.tour().unwrap().moves;
        let Some(mut scan) = Scan::new(&graph, &relaxation, &node, target, u64::MAX) else {
            continue;
        };
        loop {
            match scan.advance() {
                Progress::Unfinished => continue,
                Progress::GaveUp => given_up += 1,
                Progress::Finished(tour) => assert!(tour.unwrap().contains(&graph.start())),
            }
            break;
        }
    }
    assert!(given_up > 0);
}
