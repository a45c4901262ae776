//! Routes, replayed by a plain checker.

#[path = "support/replay.rs"]
mod replay;

use casemill_knight::{Board, Square};
use rand::{RngExt, SeedableRng, seq::index};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::replay::captures_all;

#[test]
fn the_checker_refuses_wrong_routes() {
    let pieces = [[0, 0], [1, 2]];
    assert!(captures_all([2, 3], &pieces, &pieces));
    assert!(!captures_all([2, 2], &pieces, &pieces));
    for route in [&[[0, 0]][..], &[[1, 2], [0, 0]], &[[0, 0], [1, 1], [1, 2]]] {
        assert!(!captures_all([2, 3], &pieces, route), "{route:?}");
    }
}

#[test]
fn a_route_captures_every_enemy_in_the_tours_moves() {
    let (mut random, mut routes) = (Random::seed_from_u64(1), 0);
    let small = (1..=9).flat_map(|rows| (1..=9).map(move |cols| (rows, cols)));
    let large = [(105, 105), (999, 999), (2, 20_001), (20_000, 3), (4, 20_000), (20_000, 5)];
    for (rows, cols) in small.chain(large) {
        for most in [2, 2, 2, 3, 3, 5, 8, 11, 18] {
            let cells = (rows * cols) as usize;
            let count = random.random_range(1..=cells.min(most));
            let places = index::sample(&mut random, cells, count).into_iter();
            let pieces: Vec<_> = places.map(|at| [at as u32 / cols, at as u32 % cols]).collect();
            let squares: Vec<_> = pieces.iter().map(|&[row, col]| Square::new(row, col)).collect();
            let board = Board::new(rows, cols, squares[0], &squares[1..]).unwrap();
            let Some(tour) = board.tour() else { continue };
            let route: Vec<_> = board.route(&tour).map(|square| [square.row, square.col]).collect();
            assert!(captures_all([rows, cols], &pieces, &route), "{board:?}");
            assert_eq!(route.len() as u64, tour.moves + 1, "{board:?}");
            routes += 1;
        }
    }
    assert!(routes > 500);
}
