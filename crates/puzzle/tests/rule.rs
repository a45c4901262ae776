//! Every way of deciding a board, against a search of the state space and pair-by-pair counting.

use std::collections::HashSet;

use casemill_puzzle::{Board, Error, Inversions, LaneBoards, Summary, Tally, Tiny};
use casemill_simd::{Kernel, LANES, Simd, dispatch};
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
fn a_small_board_with_any_numbers_is_decided_plainly() {
    let mut random = Random::seed_from_u64(7);
    for (rows, cols) in [(3, 5), (4, 4), (7, 9), (8, 8), (5, 13), (8, 16), (3, 43), (15, 17)] {
        for _ in 0..300 {
            let mut tiles = shuffled(rows * cols, &mut random);
            for _ in 0..random.random_range(0..4) {
                // A number that is 64 or 256 too large has the bit of the right one.
                let [place, other] = [0; 2].map(|_| random.random_range(0..tiles.len()));
                tiles[place] = [tiles[other], tiles[place] + 64, tiles[place] + 256]
                    [random.random_range(0..3)];
            }
            decide(rows, cols, &tiles);
        }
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

/// Checks that 32 `boards`, each with its rows and columns, are decided in lanes as the plain way decides them.
/// Returns the number before the first illegal one.
fn decide_in_lanes(boards: &[(u16, u16, Vec<u32>); LANES]) -> usize {
    let plain = boards.iter().map_while(|(rows, cols, tiles)| {
        Summary::of((*rows).into(), (*cols).into(), tiles, &bumpalo::Bump::new()).ok()
    });
    let plain = Vec::from_iter(plain);
    let (rows, cols) = (boards.each_ref().map(|it| it.0), boards.each_ref().map(|it| it.1));
    let most_cells = boards.iter().map(|(.., tiles)| tiles.len()).max().unwrap();
    let tiles = boards.each_ref().map(|(.., tiles)| {
        std::array::from_fn(|at| tiles.get(at).map_or([0, 1, 999][at % 3], |&tile| tile as u16))
    });
    let mut decided = LaneBoards::default();
    for kernel in Kernel::available() {
        dispatch!(kernel, |simd| {
            decided.decide(simd, LANES, [&rows, &cols], most_cells, |lane| &tiles[lane]);
        });
        assert_eq!(Vec::from_iter((0..).map_while(|lane| decided.get(lane))), plain, "{kernel}");
        assert_eq!(decided.verdicts(), Vec::from_iter(plain.iter().map(|it| it.is_solvable())));
    }
    plain.len()
}

#[test]
fn boards_of_any_sizes_are_decided_in_lanes_up_to_the_first_illegal_one() {
    let mut random = Random::seed_from_u64(8);
    for round in 0..2000 {
        let most_cells = 1 + round % LaneBoards::MAX_CELLS as u16;
        let mut boards = std::array::from_fn(|_| {
            let short = random.random_range(1..=most_cells.isqrt());
            let mut sides = [short, random.random_range(1..=most_cells / short)];
            sides.shuffle(&mut random);
            let mut tiles = shuffled((sides[0] * sides[1]).into(), &mut random);
            // Only sorted tiles solve a single row, and only reversed ones have over 255 inversions early.
            match random.random_range(0..4) {
                0 => tiles.sort_by_key(|&tile| tile.wrapping_sub(1)),
                1 => tiles.sort_by_key(|&tile| std::cmp::Reverse(tile)),
                _ => {}
            }
            let blank = tiles.iter().position(|&tile| tile == 0).unwrap();
            tiles.remove(blank);
            tiles.insert(random.random_range(0..=tiles.len()), 0);
            (sides[0], sides[1], tiles)
        });
        assert_eq!(decide_in_lanes(&boards), LANES);

        let lane = random.random_range(0..LANES);
        let tiles = &mut boards[lane].2;
        let (cells, place) = (tiles.len() as u32, random.random_range(0..tiles.len()));
        let repeat = (tiles[place] + random.random_range(1..cells.max(2))) % cells.max(2);
        tiles[place] =
            [repeat, cells, 128 + tiles[place], 256 + tiles[place]][random.random_range(0..4)];
        assert_eq!(decide_in_lanes(&boards), lane);
    }
}

#[test]
fn of_all_tiles_on_four_cells_only_the_permutations_are_legal_in_lanes() {
    let legal = (0..6_u32.pow(4)).filter(|digits| {
        let tiles = Vec::from_iter((0..4).map(|place| digits / 6_u32.pow(place) % 6));
        decide_in_lanes(&std::array::from_fn(|_| (2, 2, tiles.clone()))) > 0
    });
    assert_eq!(legal.count(), 24);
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
