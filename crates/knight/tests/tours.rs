//! The subset DPs against a search over (square, captured set), and against each other.

use std::collections::{HashSet, VecDeque};

use bumpalo::Bump;
use casemill_knight::{Board, DistanceMethod, Distances, Error, SmallBoard, Solver, Square};
use casemill_simd::Kernel;
use rand::{RngExt, SeedableRng, seq::index::sample};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

fn search_states(board: &Board) -> Option<u64> {
    let all = (1_u32 << board.enemies().len()) - 1;
    let start = (i64::from(board.knight().row), i64::from(board.knight().col), 0);
    let (mut seen, mut queue) = (HashSet::from([start]), VecDeque::from([(start, 0)]));
    while let Some(((row, col, captured), moves)) = queue.pop_front() {
        if captured == all {
            return Some(moves);
        }
        let offsets = (-2..=2_i64).flat_map(|down| (-2..=2_i64).map(move |right| (down, right)));
        for (down, right) in offsets.filter(|(down, right)| (down * right).abs() == 2) {
            let (row, col) = (row + down, col + right);
            if (0..board.rows().into()).contains(&row) && (0..board.cols().into()).contains(&col) {
                let here = Square::new(row as u32, col as u32);
                let enemy = board.enemies().iter().position(|&enemy| enemy == here);
                let state = (row, col, captured | enemy.map_or(0, |enemy| 1 << enemy));
                if seen.insert(state) {
                    queue.push_back((state, moves + 1));
                }
            }
        }
    }
    None
}

fn random_board(random: &mut Random, max_side: u32, max_enemies: usize) -> Board {
    let (rows, cols) = (random.random_range(1..=max_side), random.random_range(1..=max_side));
    let cells = (rows * cols) as usize;
    let count = random.random_range(1..=cells.min(max_enemies + 1));
    let square = |place| Square::new(place as u32 / cols, place as u32 % cols);
    let pieces: Vec<_> = sample(random, cells, count).into_iter().map(square).collect();
    Board::new(rows, cols, pieces[0], &pieces[1..]).unwrap()
}

fn small_form(board: &Board) -> Option<SmallBoard> {
    let place = |square: &Square| square.row * board.cols() + square.col;
    (board.cells() <= 128).then(|| {
        let set =
            |squares: &[Square]| squares.iter().map(|square| 1_u128 << place(square)).sum::<u128>();
        // Whatever follows the board must be ignored.
        let beyond = u128::MAX.unbounded_shl(board.cells() as u32);
        let (pieces, enemies) = (set(board.pieces()) | beyond, set(board.enemies()) | beyond << 1);
        SmallBoard::new(board.rows() as u8, board.cols() as u8, pieces, enemies).unwrap()
    })
}

/// Each solver is used three times: with the small form of no board, of every board that has one, and of a half.
fn assert_solver_gives(boards: &[Board], expected: &[Option<u64>]) {
    for kernel in Kernel::available() {
        let mut solver = Solver::new(kernel);
        for is_small in [[false; 2], [true; 2], [true, false]] {
            for (nth, board) in boards.iter().enumerate() {
                let small = small_form(board).filter(|_| is_small[nth % 2]);
                if solver.push_small(small.as_slice(), usize::MAX) == 0 {
                    solver.push(board);
                }
            }
            assert_eq!(solver.finish(), expected, "{kernel}");
        }
    }
}

fn subset_moves(board: &Board) -> Option<u64> {
    let distances = Distances::new(board, DistanceMethod::Auto)?;
    let tour = distances.subset_tour(&Bump::new());
    let legs = [&0].into_iter().chain(&tour.order).zip(&tour.order);
    assert_eq!(tour.moves, legs.map(|(&from, &to)| u64::from(distances.row(from)[to])).sum());
    let mut captured = tour.order;
    captured.sort_unstable();
    assert_eq!(captured, Vec::from_iter(1..distances.pieces()));
    Some(tour.moves)
}

#[test]
fn small_boards_match_a_search_of_the_states() {
    let mut random = Random::seed_from_u64(1);
    let boards: Vec<_> = (0..1200).map(|_| random_board(&mut random, 8, 7)).collect();
    let expected: Vec<_> = boards.iter().map(search_states).collect();
    assert_eq!(Vec::from_iter(boards.iter().map(subset_moves)), expected);
    assert_solver_gives(&boards, &expected);
}

#[test]
fn lanes_match_the_single_dp_also_where_bytes_saturate() {
    let mut random = Random::seed_from_u64(2);
    let boards: Vec<_> =
        (0..900).map(|n| random_board(&mut random, [20, 200, 700][n % 3], 13)).collect();
    let expected: Vec<_> = boards.iter().map(subset_moves).collect();
    assert!(expected.iter().filter(|&&moves| moves > Some(255)).count() > 50);
    assert_solver_gives(&boards, &expected);
}

#[test]
fn boards_past_the_crossover_have_their_answers_alone_and_in_lanes() {
    let mut random = Random::seed_from_u64(3);
    for enemies in Distances::CROSSOVER + 1..=Solver::most_enemies_within(None) + 1 {
        let boards = std::iter::repeat_with(|| random_board(&mut random, 24, enemies));
        let boards =
            Vec::from_iter(boards.filter(|board| board.enemies().len() == enemies).take(10));
        let expected: Vec<_> = boards.iter().map(subset_moves).collect();
        assert_solver_gives(&boards[..1], &expected[..1]);
        assert_solver_gives(&boards, &expected);
    }
}

#[test]
fn a_small_board_of_every_size_has_its_pieces_in_their_squares() {
    let mut reused = Board::default();
    for (rows, cols) in (1..=128).flat_map(|rows| (1..=128 / rows).map(move |cols| (rows, cols))) {
        let squares = (0..rows).flat_map(|row| (0..cols).map(move |col| Square::new(row, col)));
        let mut enemies = Vec::from_iter(squares);
        let knight = enemies.remove(enemies.len() / 3);
        let board = Board::new(rows, cols, knight, &enemies).unwrap();
        let small = small_form(&board).unwrap();
        reused.assign_small(small);
        assert_eq!((&reused, &Board::from(small)), (&board, &board));
        assert_eq!(small.enemy_count(), enemies.len());
    }
}

#[test]
fn small_boards_of_over_64_squares_match_the_single_dp() {
    let mut random = Random::seed_from_u64(4);
    let boards = (0..).map(|n| random_board(&mut random, [12, 40][n % 2], [9, 9, 17][n % 3]));
    let boards = boards.filter(|board| (65..=128).contains(&board.cells()));
    let boards = Vec::from_iter(boards.take(150));
    let expected: Vec<_> = boards.iter().map(subset_moves).collect();
    assert_solver_gives(&boards, &expected);
}

#[test]
fn a_run_of_small_boards_stops_before_one_with_too_many_enemies() {
    let mut random = Random::seed_from_u64(5);
    let boards = Vec::from_iter((0..300).map(|_| random_board(&mut random, 6, 5)));
    let small = Vec::from_iter(boards.iter().filter_map(small_form));
    let mut solver = Solver::default();
    for start in 0..boards.len() {
        let taken = boards[start..].iter().take_while(|board| board.enemies().len() <= 4);
        let expected = Vec::from_iter(taken.map(search_states));
        assert_eq!(solver.push_small(&small[start..], 4), expected.len());
        assert_eq!(solver.finish(), expected);
    }
}

#[test]
fn the_longest_board_does_not_overflow() {
    let enemies = Vec::from_iter((0..12).map(|n| Square::new(0, n % 2 * 333_333_000 + n / 2 * 4)));
    let board = Board::new(3, 333_333_333, Square::new(0, 100), &enemies).unwrap();
    assert_eq!(subset_moves(&board), Some(50 + 333_333_020 / 2));
}

#[test]
fn an_illegal_board_is_refused() {
    let (a, b) = (Square::new(0, 0), Square::new(1, 2));
    assert_eq!(Board::new(2, 2, a, &[b]), Err(Error::OffBoard(b)));
    assert_eq!(Board::new(2, 3, a, &[b, b]), Err(Error::SharedSquare(b)));
    assert_eq!(Board::new(2, 3, a, &[b, a]), Err(Error::SharedSquare(a)));
    assert_eq!(Board::new(40_000, 40_000, a, &[]), Err(Error::TooLarge));
    assert_eq!(Board::new(2, 3, a, &[b; 1001]), Err(Error::TooManyEnemies));

    for (rows, cols, pieces, enemies) in [
        (2, 3, 1 << 6 | 1, 1),
        (2, 3, 0b11, 0),
        (2, 3, 0b11, 0b11),
        (0, 0, 1, 0),
        (3, 43, 1, 0),
        (9, 9, 1 << 70 | 1, 0),
        (9, 9, 1 << 81, 0),
    ] {
        assert_eq!(SmallBoard::new(rows, cols, pieces, enemies), None);
    }
}
