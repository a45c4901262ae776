//! Every way of deciding a board, against a search of the state space and pair-by-pair counting.

use std::collections::HashSet;

use casemill_puzzle::{Board, Error, Inversions, Summary, Tally, Tiny};
use casemill_simd::{Kernel, Simd, dispatch};
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

fn reachable(rows: usize, cols: usize) -> HashSet<Vec<u32>> {
    let goal: Vec<u32> = (1..(rows * cols) as u32).chain([0]).collect();
    let (mut seen, mut open) = (HashSet::from([goal.clone()]), vec![goal]);
    while let Some(tiles) = open.pop() {
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap();
        let apart = |place: usize| {
            (place / cols).abs_diff(blank / cols) + (place % cols).abs_diff(blank % cols)
        };
        for place in (0..tiles.len()).filter(|&place| apart(place) == 1) {
            let mut next = tiles.clone();
            next.swap(place, blank);
            if seen.insert(next.clone()) {
                open.push(next);
            }
        }
    }
    seen
}

fn each_arrangement(tiles: &mut [u32], fixed: usize, visit: &mut impl FnMut(&[u32])) {
    if fixed == tiles.len() {
        visit(tiles);
    }
    for place in fixed..tiles.len() {
        tiles.swap(fixed, place);
        each_arrangement(tiles, fixed + 1, visit);
        tiles.swap(fixed, place);
    }
}

fn run(kernel: Kernel, rows: u32, cols: u32, tiles: &[u32]) -> Tally {
    let mut tally = Tally::default();
    tally.start(rows, cols).unwrap();
    for chunk in tiles.chunks(tiles.len() / 3 + 1) {
        dispatch!(kernel, |simd| tally.feed(simd, chunk));
    }
    tally
}

/// Checks that the fast ways agree with the plain one, and returns what that says.
fn decide(rows: u32, cols: u32, tiles: &[u32]) -> Option<Summary> {
    let plain = Summary::of(rows, cols, tiles, &bumpalo::Bump::new()).ok();
    for kernel in Kernel::available() {
        assert_eq!(run(kernel, rows, cols, tiles).finish(), plain, "{kernel} {rows}x{cols}");
        if tiles.len() < 1024 {
            // What follows the board would make it illegal, or move its blank, if it were looked at.
            let padded = std::array::from_fn(|at| {
                tiles.get(at).map_or([0, 1, u16::MAX][at % 3], |&tile| tile as u16)
            });
            let small =
                dispatch!(kernel, |simd| Tally::default().small_board(simd, rows, cols, &padded));
            assert_eq!(small, plain, "{kernel} {rows}x{cols}");
        }
        if let Some(tiny) = Tiny::new(rows, cols) {
            let lanes = std::array::from_fn(|lane| *tiles.get(lane % 16).unwrap_or(&0) as u8);
            assert_eq!(dispatch!(kernel, |simd| tiny.summary(simd, simd.load(&lanes))), plain);
        }
    }
    plain
}

fn shuffled(cells: u32, random: &mut Random) -> Vec<u32> {
    let mut tiles: Vec<u32> = (0..cells).collect();
    tiles.shuffle(random);
    tiles
}

#[test]
fn the_rule_matches_a_search_of_the_state_space() {
    let halves =
        [(2, 2, 12), (2, 3, 360), (3, 2, 360), (2, 4, 20_160), (4, 2, 20_160), (3, 3, 181_440)];
    for (rows, cols, solvable) in halves.into_iter().chain([(1, 1, 1), (1, 6, 6), (5, 1, 5)]) {
        let reachable = reachable(rows as usize, cols as usize);
        assert_eq!(reachable.len(), solvable);
        each_arrangement(&mut Vec::from_iter(0..rows * cols), 0, &mut |tiles| {
            let answer = decide(rows, cols, tiles).unwrap().is_solvable();
            assert_eq!(answer, reachable.contains(tiles), "{rows}x{cols} {tiles:?}");
        });
    }
}

#[test]
fn the_tally_agrees_at_every_depth_and_notices_every_illegal_board() {
    let mut random = Random::seed_from_u64(1);
    let small = (0..400).map(|round| (1 + round % 20, 1 + round / 20));
    for (rows, cols) in small.chain([(257, 1), (128, 128), (5, 3277), (1024, 1024), (1025, 1024)]) {
        let mut tiles = shuffled(rows * cols, &mut random);
        assert!(decide(rows, cols, &tiles).is_some());
        let place = random.random_range(0..tiles.len());
        for wrong in [(tiles[place] + 1) % (rows * cols).max(2), rows * cols, 255 + rows * cols] {
            if Tiny::new(rows, cols).is_none() || wrong < 256 {
                tiles[place] = wrong;
                assert_eq!(decide(rows, cols, &tiles), None);
            }
        }
    }
}

#[test]
fn a_small_board_of_any_size_may_have_its_blank_or_a_wrong_tile_anywhere() {
    let mut random = Random::seed_from_u64(7);
    for (rows, cols) in
        [(2, 8), (4, 4), (3, 6), (8, 4), (8, 8), (5, 13), (15, 17), (16, 16), (2, 500), (500, 2)]
    {
        let cells = rows * cols;
        for place in 0..cells as usize {
            let mut tiles = shuffled(cells, &mut random);
            let blank = tiles.iter().position(|&tile| tile == 0).unwrap();
            tiles.swap(blank, place);
            assert!(decide(rows, cols, &tiles).is_some());
            // These are the right tile to any code that keeps only its low bits.
            let wrong = random.random_range(0..tiles.len());
            tiles[wrong] += cells.next_power_of_two() << (place % 4);
            assert_eq!(decide(rows, cols, &tiles), None);
        }
    }
}

#[test]
fn a_tile_that_stands_three_times_does_not_cancel_out() {
    assert_eq!(decide(2, 3, &[1, 1, 1, 2, 3, 0]), None);
}

#[test]
fn runs_join_into_the_whole() {
    let mut random = Random::seed_from_u64(2);
    for round in 0..300 {
        let (rows, cols) = (random.random_range(2..30), random.random_range(2..30 + round));
        let board = Board::new(rows, cols, shuffled(rows * cols, &mut random)).unwrap();
        let tiles = board.tiles();
        let mut cuts = [(); 2].map(|()| random.random_range(0..=tiles.len()));
        cuts.sort_unstable();
        let runs = [0..cuts[0], cuts[0]..cuts[1], cuts[1]..tiles.len()];

        let [a, b, c] = runs.clone().map(|places| run(Kernel::best(), rows, cols, &tiles[places]));
        assert_eq!(a.join(&b.join(&c).unwrap()).unwrap().finish(), Some(board.summary()));

        let [a, b, c] = runs.map(|places| Inversions::among(&board, places));
        assert_eq!(a.join(&b).join(&c).count(), board.inversions());
        if round < 40 {
            let larger_before = |at: usize| tiles[..at].iter().filter(|&&t| t > tiles[at]).count();
            let pairs: usize =
                (0..tiles.len()).filter(|&at| tiles[at] != 0).map(larger_before).sum();
            assert_eq!(board.inversions(), pairs as u64);
            assert_eq!(board.summary().has_odd_inversions(), pairs % 2 == 1);
        }
    }
}

#[test]
fn a_count_past_32_bits_is_exact() {
    let board = Board::new(301, 400, (0..301 * 400).rev().collect()).unwrap();
    assert_eq!(board.inversions(), 120_399 * 120_398 / 2);
}

#[test]
fn an_illegal_board_names_its_first_fault() {
    assert_eq!(Board::new(0, 3, vec![]), Err(Error::Size));
    assert_eq!(Board::new(u32::MAX, u32::MAX, vec![]), Err(Error::Size));
    assert_eq!(Board::new(2, 2, vec![0]), Err(Error::Count { cells: 4, tiles: 1 }));
    assert_eq!(Board::new(2, 2, vec![0, 4, 1, 1]), Err(Error::Range { tile: 4, place: 1 }));
    assert_eq!(Board::new(2, 2, vec![1, 1, 4, 0]), Err(Error::Repeated { tile: 1, place: 1 }));
}
