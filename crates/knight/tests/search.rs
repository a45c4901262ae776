//! The search against a plain subset DP, known answers and facts about knight's tours.

use std::sync::atomic::{AtomicU32, Ordering};

use casemill_knight::{Board, DistanceMethod, Distances, Search, Square};
use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

fn table(board: &Board) -> Distances {
    Distances::new(board, DistanceMethod::Auto).expect("every enemy can be reached")
}

/// The fewest moves by the subset DP.
fn reference(distances: &Distances) -> u64 {
    let enemies = distances.pieces() - 1;
    // By the set of enemies left: the moves that they take from each piece.
    let mut rest = vec![0_u64; (enemies + 1) << enemies];
    for left in 1..1_usize << enemies {
        let (smaller, moves) = rest.split_at_mut(left * (enemies + 1));
        let moves = &mut moves[..=enemies];
        moves.fill(u64::MAX);
        for next in (0..enemies).filter(|next| left >> next & 1 == 1) {
            let after = smaller[(left ^ 1 << next) * (enemies + 1) + next + 1];
            for (moves, &steps) in moves.iter_mut().zip(distances.row(next + 1)) {
                *moves = (*moves).min(u64::from(steps) + after);
            }
        }
    }
    rest[rest.len() - enemies - 1]
}

/// The moves of a finished search, whose order must capture each enemy once and take that many.
fn checked_moves(search: &Search, distances: &Distances) -> u64 {
    let tour = search.tour().expect("the proof is complete");
    assert_eq!(search.bounds(), (tour.moves, tour.moves));
    let stops = std::iter::once(&0).chain(&tour.order);
    let legs = stops.zip(&tour.order).map(|(&from, &to)| u64::from(distances.row(from)[to]));
    assert_eq!(legs.sum::<u64>(), tour.moves);
    let mut captured = tour.order.clone();
    captured.sort_unstable();
    assert!(captured.into_iter().eq(1..distances.pieces()));
    tour.moves
}

fn solve(distances: &Distances) -> u64 {
    let search = Search::new(distances.clone());
    search.work(&|| false);
    checked_moves(&search, distances)
}

/// The fewest moves, which must be proven within so many `steps`. On one thread their number is
/// always the same, and a thousand take about a quarter of a second.
fn solve_within(distances: &Distances, steps: u32) -> u64 {
    let (search, taken) = (Search::new(distances.clone()), AtomicU32::new(0));
    search.work(&|| taken.fetch_add(1, Ordering::Relaxed) >= steps);
    checked_moves(&search, distances)
}

/// A board of one of several kinds, or `None` if the draw is no good.
fn random_board(random: &mut Xoshiro256PlusPlus, enemies: usize) -> Option<Board> {
    let (rows, cols) = match random.random_range(0..6) {
        0 => (random.random_range(3..8), random.random_range(4..8)),
        1 => (random.random_range(3..5), random.random_range(5..106)),
        2 => (3, 333_333_333),
        _ => (random.random_range(5..106), random.random_range(5..106)),
    };
    let anywhere = |random: &mut Xoshiro256PlusPlus| {
        Square::new(random.random_range(0..rows), random.random_range(0..cols))
    };
    let centres: Vec<_> = (0..random.random_range(2..7)).map(|_| anywhere(random)).collect();
    let (kind, pitch) = (random.random_range(0..4), random.random_range(2..8));
    let mut pieces: Vec<_> = (0..2 * enemies + 1)
        .map(|piece| {
            let (Square { row, col }, centre) = (anywhere(random), centres[piece % centres.len()]);
            match kind {
                0 => Square::new((centre.row + row % 6) % rows, (centre.col + col % 6) % cols),
                1 => Square::new(row, col.max(1) - (row + col.max(1)) % 2),
                2 => Square::new(row - row % pitch, col - col % pitch),
                _ => Square::new(row, col),
            }
        })
        .collect();
    pieces.sort_unstable();
    pieces.dedup();
    pieces.shuffle(random);
    Board::new(rows, cols, pieces[0], pieces.get(1..=enemies)?).ok()
}

fn random_tables(seed: u64, enemies: usize) -> impl Iterator<Item = Distances> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    std::iter::repeat_with(move || random_board(&mut random, enemies)).flatten().map(|b| table(&b))
}

/// The boards of the input file `stem` in `data`, with their answers.
fn known_cases(stem: &str) -> Vec<(Distances, u64)> {
    let read = |name: &str| {
        std::fs::read_to_string(format!("{}/../../data/{name}", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
    };
    let (input, answers) = (read(&format!("{stem}.in")), read(&format!("{stem}.ans")));
    let mut numbers = input.split_whitespace().map(|number| number.parse::<u32>().unwrap());
    let count = numbers.next().unwrap();
    let cases: Vec<_> = (answers.lines().filter_map(|line| line.parse().ok()))
        .map(|answer| {
            let (rows, cols) = (numbers.next().unwrap(), numbers.next().unwrap());
            let cells: Vec<_> = (0..rows * cols).zip(numbers.by_ref()).collect();
            let squares = |piece| -> Vec<_> {
                let found = cells.iter().filter(|&&(_, cell)| cell == piece);
                found.map(|(at, _)| Square::new(at / cols, at % cols)).collect()
            };
            (table(&Board::new(rows, cols, squares(3)[0], &squares(1)).unwrap()), answer)
        })
        .collect();
    assert_eq!(cases.len(), count as usize);
    cases
}

#[test]
fn equals_the_subset_dp() {
    for enemies in 0..=16 {
        let boards = (1 << (20 - enemies)).min(300);
        for distances in random_tables(enemies as u64, enemies).take(boards) {
            assert_eq!(solve(&distances), reference(&distances), "{distances:?}");
        }
    }
}

#[test]
fn gives_the_known_answers() {
    for (distances, answer) in known_cases("knight-many") {
        assert_eq!(solve(&distances), answer);
    }
}

#[test]
fn clears_a_full_board_without_a_spare_move_only_along_a_knights_tour() {
    type Starts = fn(Square) -> bool;
    let facts: [(u32, u32, Starts); 9] = [
        (5, 6, |_| true),
        (6, 6, |_| true),
        (8, 8, |_| true),
        (5, 5, |square| (square.row + square.col) % 2 == 0),
        (4, 5, |square| square.row == 0 || square.row == 3),
        (3, 4, |square| square.col == 0 || square.col == 3),
        (3, 5, |_| false),
        (3, 6, |_| false),
        (4, 4, |_| false),
    ];
    for (rows, cols, starts_a_tour) in facts {
        let squares = (0..rows * cols).map(|at| Square::new(at / cols, at % cols));
        for knight in squares.clone() {
            let enemies: Vec<_> = squares.clone().filter(|&square| square != knight).collect();
            let moves = solve(&table(&Board::new(rows, cols, knight, &enemies).unwrap()));
            let is_tour = moves == enemies.len() as u64;
            assert_eq!(is_tour, starts_a_tour(knight), "{rows} x {cols} from {knight:?}");
        }
    }
}

#[test]
fn keeps_true_bounds_when_stopped_after_every_step() {
    for (distances, answer) in known_cases("knight-many") {
        let search = Search::new(distances.clone());
        let (polls, mut before) = (AtomicU32::new(0), (0, u64::MAX));
        while search.tour().is_none() {
            let (lower, upper) = search.bounds();
            assert!([before.0, lower, answer, upper, before.1].is_sorted() && lower < upper);
            before = (lower, upper);
            search.work(&|| polls.fetch_add(1, Ordering::Relaxed) % 2 == 1);
        }
        assert_eq!(checked_moves(&search, &distances), answer);
    }
}

#[test]
fn threads_that_come_and_go_reach_the_same_answer() {
    let fresh = random_tables(100, 70).take(30).map(|distances| {
        let answer = solve(&distances);
        (distances, answer)
    });
    for (distances, answer) in
        known_cases("knight-many").into_iter().chain(known_cases("knight-staggered")).chain(fresh)
    {
        let search = Search::new(distances.clone());
        std::thread::scope(|scope| {
            for patience in [5, 17, 60] {
                let (search, polls) = (&search, AtomicU32::new(1));
                scope.spawn(move || {
                    for _ in 0..10 {
                        search.work(&|| polls.fetch_add(1, Ordering::Relaxed) % patience == 0);
                    }
                });
            }
            // One thread must finish what the others leave half done.
            search.work(&|| false);
        });
        assert_eq!(checked_moves(&search, &distances), answer);
    }
}

#[test]
fn solves_the_most_enemies_at_the_longest_distances() {
    // Four columns along a row take two moves, and nothing is faster.
    let (gap, last) = (333_332, 1000);
    let enemies: Vec<_> =
        (0..=last).filter(|&at| at != 1).map(|at| Square::new(0, at * gap)).collect();
    let board = Board::new(3, 333_333_333, Square::new(0, gap), &enemies).unwrap();
    assert_eq!(solve(&table(&board)), u64::from((last + 1) * gap / 2));
}

/// These need star cuts to be quick. The answers were proven without them.
#[test]
fn solves_long_lines_far_apart() {
    // The lines, the rows between them, the enemies in each, the knight, and the answer.
    let cases = [
        (3, 14, 34, (18, 63), 329),
        (3, 13, 34, (14, 50), 329),
        (3, 12, 34, (12, 39), 322),
        (3, 10, 34, (5, 68), 321),
        (4, 19, 26, (44, 41), 350),
    ];
    for (lines, pitch, count, (row, col), answer) in cases {
        let knight = Square::new(row, col);
        let squares = (0..lines * count).map(|at| Square::new(at / count * pitch, at % count * 3));
        let enemies: Vec<_> = squares.filter(|&square| square != knight).collect();
        let board = Board::new((lines - 1) * pitch + 1, 3 * count, knight, &enemies);
        assert_eq!(solve(&table(&board.unwrap())), answer);
    }
}

/// Shifted rows, a slanted lattice, rings and lines that meet. The answers were proven without
/// slanted or reshaped stars and without scans, in 7,000 steps or far more.
#[test]
fn proves_regular_boards_in_few_steps() {
    for (distances, answer) in
        ["knight-staggered", "knight-regular"].into_iter().flat_map(known_cases)
    {
        assert_eq!(solve_within(&distances, 3000), answer);
    }
}

#[test]
fn proves_shifted_rows_in_few_steps_and_alike_when_transposed() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    for lines in [2, 3, 3, 3, 4, 5].repeat(8) {
        let (count, pitch) = (34.min(104 / lines), random.random_range(8..16));
        let mut pieces =
            vec![(random.random_range(1..pitch), random.random_range(count..2 * count))];
        for line in 0..lines {
            let shift = random.random_range(0..3);
            pieces.extend((0..count).map(|at| (line * pitch, 3 * at + shift)));
        }
        let [moves, transposed] = [Square::new, |row, col| Square::new(col, row)].map(|square| {
            let pieces: Vec<_> = pieces.iter().map(|&(row, col)| square(row, col)).collect();
            solve_within(&table(&Board::new(105, 105, pieces[0], &pieces[1..]).unwrap()), 3000)
        });
        assert_eq!(moves, transposed, "{pieces:?}");
    }
}
