//! Moves and mending swaps, replayed by a plain checker.

#[path = "support/replay.rs"]
mod replay;

use casemill_puzzle::{Board, Move};
use rand::{
    SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

fn goal(cells: u32) -> Vec<u32> {
    (1..cells).chain([0]).collect()
}

/// The length of the board's solution, once that is replayed.
fn replayed(board: &Board) -> usize {
    let letters: String = board.moves().expect("a solvable board").map(Move::letter).collect();
    let size = (board.rows(), board.cols());
    assert!(replay::solves(board.cols(), board.tiles(), letters.chars()), "{size:?}");
    assert!(board.least_moves() <= letters.len() as u64);
    letters.len()
}

fn swapped(board: &Board, [a, b]: [u32; 2]) -> Board {
    let other = |&tile: &u32| if tile == a || tile == b { a + b - tile } else { tile };
    Board::new(board.rows(), board.cols(), board.tiles().iter().map(other).collect()).unwrap()
}

/// The goal after `steps` random moves, none of which undoes the one before.
fn walked(rows: u32, cols: u32, steps: usize, random: &mut Random) -> Board {
    let (mut tiles, width) = (goal(rows * cols), cols as usize);
    let (mut blank, mut previous) = (tiles.len() - 1, usize::MAX);
    for _ in 0..steps {
        let near = [blank.wrapping_sub(width), blank + width, blank.wrapping_sub(1), blank + 1];
        let in_line = |at: usize| at / width == blank / width || at % width == blank % width;
        let open = |&at: &usize| at < tiles.len() && at != previous && in_line(at);
        let next = *near.into_iter().filter(open).collect::<Vec<_>>().choose(random).unwrap();
        tiles.swap(blank, next);
        (previous, blank) = (blank, next);
    }
    Board::new(rows, cols, tiles).unwrap()
}

#[test]
fn the_checker_refuses_wrong_moves() {
    assert!(replay::solves(2, &[1, 2, 0, 3], "L".chars()));
    for letters in ["", "R", "LL", "U", "LD", "Lx"] {
        assert!(!replay::solves(2, &[1, 2, 0, 3], letters.chars()), "{letters}");
    }
}

#[test]
fn shuffled_boards_are_solved_or_mended() {
    let mut random = Random::seed_from_u64(1);
    let small = [(2, 2), (2, 3), (3, 2), (3, 3), (4, 4), (2, 9), (9, 2), (5, 6)];
    for (rows, cols) in small.into_iter().chain([(2, 300), (300, 2), (3, 200), (40, 41), (50, 50)])
    {
        for _ in 0..3 {
            let mut tiles = goal(rows * cols);
            tiles.shuffle(&mut random);
            let mut board = Board::new(rows, cols, tiles).unwrap();
            if let Some(swap) = board.mending_swap() {
                assert!(board.moves().is_none() && !swap.contains(&0));
                board = swapped(&board, swap);
            }
            assert!(replayed(&board) <= (3 * rows * cols * (rows + cols)) as usize);
        }
    }
}

#[test]
fn every_unsolvable_board_up_to_3_by_3_has_a_mending_swap() {
    for (rows, cols) in [(2, 2), (2, 3), (3, 2), (2, 4), (4, 2), (3, 3)] {
        let (cells, mut mended) = (rows * cols, 0);
        let arrangements: u32 = (1..=cells).product();
        for mut rank in 0..arrangements {
            let mut tiles = Vec::from_iter(0..cells);
            for place in 1..cells {
                tiles.swap(place as usize, (rank % (place + 1)) as usize);
                rank /= place + 1;
            }
            let board = Board::new(rows, cols, tiles).unwrap();
            let Some(swap) = board.mending_swap() else { continue };
            assert!(!swap.contains(&0) && !board.is_solvable(), "{board:?}");
            assert!(swapped(&board, swap).is_solvable(), "{board:?}");
            mended += 1;
        }
        assert_eq!(mended, arrangements / 2, "{rows} × {cols}");
    }
}

#[test]
fn a_board_near_its_goal_gets_few_moves_at_any_size() {
    let mut random = Random::seed_from_u64(2);
    for (rows, cols) in [(2, 2), (3, 3), (4, 5), (2, 999), (999, 2), (3, 50), (301, 300)] {
        for steps in [0, 1, 2, 5, 12, 24, 36, 48] {
            let moves = replayed(&walked(rows, cols, steps, &mut random));
            assert!(moves <= steps + steps / 2, "{rows} × {cols}: {moves} moves undo {steps}");
        }
    }
}

#[test]
fn two_tiles_swapped_in_the_goal_are_the_mending_swap() {
    let goal = Board::new(4, 4, goal(16)).unwrap();
    assert_eq!(swapped(&goal, [14, 15]).mending_swap(), Some([15, 14]));
    let cycled = swapped(&swapped(&goal, [1, 2]), [2, 3]);
    assert_eq!(swapped(&cycled, [6, 12]).mending_swap(), Some([12, 6]));
}

#[test]
fn a_line_has_a_mending_swap_only_if_one_exists() {
    let mut random = Random::seed_from_u64(3);
    for cells in (1..=6).cycle().take(600) {
        let mut tiles = goal(cells);
        tiles.shuffle(&mut random);
        for (rows, cols) in [(1, cells), (cells, 1)] {
            let board = Board::new(rows, cols, tiles.clone()).unwrap();
            let mut pairs = (1..cells).flat_map(|a| (1..a).map(move |b| [a, b]));
            match board.mending_swap() {
                Some(swap) => _ = replayed(&swapped(&board, swap)),
                None if board.is_solvable() => _ = replayed(&board),
                None => assert!(!pairs.any(|pair| swapped(&board, pair).is_solvable())),
            }
        }
    }
}
