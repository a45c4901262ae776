//! The closed forms and the bit-set search against a plain breadth-first search.

use std::collections::VecDeque;

use casemill_knight::{Board, DistanceMethod, Distances, Solver, Square};

fn plain_steps(rows: i32, cols: i32, source: i32) -> Vec<Option<u32>> {
    let mut steps = vec![None; (rows * cols) as usize];
    let mut queue = VecDeque::from([(source / cols, source % cols, 0)]);
    while let Some((row, col, depth)) = queue.pop_front() {
        let inside = (0..rows).contains(&row) && (0..cols).contains(&col);
        if inside && steps[(row * cols + col) as usize].is_none() {
            steps[(row * cols + col) as usize] = Some(depth);
            for (down, right) in [(1, 2), (2, 1), (1, -2), (2, -1)] {
                queue.extend([
                    (row + down, col + right, depth + 1),
                    (row - down, col - right, depth + 1),
                ]);
            }
        }
    }
    steps
}

/// Each distance is also asked of a solver, as a board with one enemy, since its lanes have narrower numbers.
fn compare(rows: u32, cols: u32, sources: impl Iterator<Item = u32>) {
    let square = |place: u32| Square::new(place / cols, place % cols);
    let mut solver = Solver::default();
    for source in sources {
        let board = Board::new(rows, cols, square(source), &[]).unwrap();
        let expected = plain_steps(rows as i32, cols as i32, source as i32);
        for (target, &steps) in (0..).zip(&expected) {
            let found = board.distance(square(source), square(target));
            assert_eq!(found, steps, "{rows}x{cols}, from {source} to {target}");
            let with_enemy = Board::new(rows, cols, square(source), &[square(target)]);
            solver.push(if target == source { &board } else { with_enemy.as_ref().unwrap() });
        }
        let in_lanes = solver.finish().into_iter().map(|moves| moves.map(|moves| moves as u32));
        assert!(in_lanes.eq(expected), "{rows}x{cols}, from {source}");
    }
}

#[test]
fn sides_around_the_range_of_a_lane() {
    for (short, long) in [(2, 16_383), (3, 16_384), (5, 16_383), (4, 32_769), (5, 65_537)] {
        let ends = [0, short * long - 2];
        compare(short, long, ends.into_iter());
        compare(long, short, ends.into_iter());
    }
}

#[test]
fn every_pair_on_every_board_up_to_12_by_12() {
    for (rows, cols) in (1..=12).flat_map(|rows| (1..=12).map(move |cols| (rows, cols))) {
        compare(rows, cols, 0..rows * cols);
    }
}

#[test]
fn every_pair_on_long_narrow_boards() {
    for short in 1..=7 {
        for long in (13..=40).chain([105]) {
            compare(short, long, 0..short * long);
            compare(long, short, 0..short * long);
        }
        compare(short, 3001, (0..short * 3001).step_by(750));
    }
}

#[test]
fn far_pairs_on_a_large_board() {
    compare(300, 271, [0, 1, 272, 270, 40_000, 300 * 271 - 1].into_iter());
}

#[test]
fn both_methods_give_the_same_table() {
    for (rows, cols) in (1..=14).flat_map(|rows| (1..=14).map(move |cols| (rows, cols))) {
        for stride in [1, 3, 17] {
            let places = (1..rows * cols).step_by(stride);
            let enemies: Vec<_> = places.map(|at| Square::new(at / cols, at % cols)).collect();
            let board = Board::new(rows, cols, Square::new(0, 0), &enemies).unwrap();
            let searched = Distances::new(&board, DistanceMethod::Bfs);
            assert_eq!(searched, Distances::new(&board, DistanceMethod::Auto));
            assert_eq!(searched.is_none(), board.unreachable_enemy().is_some());
        }
    }
}
