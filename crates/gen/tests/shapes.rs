//! Every shape has the property that it claims, and its answers are those of plain references.

use std::collections::{HashMap, HashSet, VecDeque};

use casemill_gen::{Blank, Board, Generator, Only, Recipe, Scratch, Shape};
use casemill_io::{Answer, Problem};

fn recipe(problem: Problem, shape: Shape, rows: u32, cols: u32) -> Recipe {
    let mut recipe = Recipe::new(problem);
    (recipe.shape, recipe.rows, recipe.cols) = (shape, Some(rows..=rows), Some(cols..=cols));
    (recipe.bounds.min_side, recipe.bounds.allow_even) = (1, true);
    recipe
}

/// The numbers of the first `count` boards as their text has them, with their answers.
fn cases(recipe: &Recipe, count: u64) -> Option<Vec<(Vec<u32>, Answer)>> {
    let generator = Generator::new(recipe, 5).ok()?;
    let (mut text, mut answers, mut again) = (Vec::new(), Vec::new(), Vec::new());
    generator.append(0..count, &mut text, Some(&mut answers), &mut Scratch::default());
    (0..count).for_each(|index| generator.board(index).write(&mut again));
    assert!(text == again);
    let text = String::from_utf8(text).unwrap();
    let mut numbers = text.split_whitespace().map(|word| word.parse::<u32>().unwrap());
    let mut board = || {
        let cells = numbers.next().unwrap() * numbers.next().unwrap();
        numbers.by_ref().take(cells as usize).collect()
    };
    Some(answers.into_iter().map(|answer| (board(), answer)).collect())
}

/// The moves from the goal to every board within `most` of it.
fn near_goal(rows: usize, cols: usize, most: u32) -> HashMap<Vec<u32>, u32> {
    let goal: Vec<u32> = (1..(rows * cols) as u32).chain([0]).collect();
    let (mut moves, mut queue) = (HashMap::from([(goal.clone(), 0)]), VecDeque::from([goal]));
    while let Some(board) = queue.pop_front() {
        let (blank, steps) = (board.iter().position(|&tile| tile == 0).unwrap(), moves[&board]);
        let gap =
            |at: usize| (at / cols).abs_diff(blank / cols) + (at % cols).abs_diff(blank % cols);
        for place in (0..board.len()).filter(|&place| gap(place) == 1 && steps < most) {
            let mut next = board.clone();
            next.swap(blank, place);
            moves.entry(next.clone()).or_insert_with(|| {
                queue.push_back(next);
                steps + 1
            });
        }
    }
    moves
}

fn blank_is(blank: Blank, (row, col): (usize, usize), (rows, cols): (usize, usize)) -> bool {
    let (top, bottom, left, right) = (row == 0, row == rows - 1, col == 0, col == cols - 1);
    match blank {
        Blank::Any => true,
        Blank::First => top && left,
        Blank::Last => bottom && right,
        Blank::FirstRow => top,
        Blank::LastRow => bottom,
        Blank::FirstCol => left,
        Blank::LastCol => right,
        Blank::Corner => (top || bottom) && (left || right),
        Blank::Inside => !(top || bottom || left || right),
        Blank::OddRow => (rows - 1 - row) % 2 == 1,
        Blank::EvenRow => (rows - 1 - row) % 2 == 0,
        _ => panic!("{blank:?} is not tested"),
    }
}

#[test]
fn small_puzzles_keep_every_promise() {
    for (rows, cols) in [(1, 1), (1, 2), (4, 1), (2, 2), (2, 3), (3, 2), (4, 2), (2, 4), (3, 3)] {
        let solvable = near_goal(rows, cols, u32::MAX);
        let blanks = || Blank::ALL.iter().copied().map(Some).chain([None]);
        for (shape, blank) in Shape::of(Problem::Puzzle).flat_map(|s| blanks().map(move |b| (s, b)))
        {
            let mut recipe = recipe(Problem::Puzzle, shape, rows as u32, cols as u32);
            recipe.blank = blank;
            let unforced = cases(&recipe, 40).unwrap_or_default();
            for only in [None, Some(Only::Yes), Some(Only::No)] {
                recipe.only = only;
                let is_wanted = |answer| only.is_none_or(|only| answer == (only == Only::Yes));
                let Some(cases) = cases(&recipe, 40) else {
                    let shown = |case: &(_, _)| is_wanted(solvable.contains_key(&case.0));
                    assert!(!unforced.iter().any(shown), "{recipe:?} is refused in vain");
                    continue;
                };
                for (tiles, answer) in cases {
                    assert_eq!(answer, Answer::Solvable(solvable.contains_key(&tiles)));
                    assert!(is_wanted(solvable.contains_key(&tiles)), "{recipe:?}");
                    let at = tiles.iter().position(|&tile| tile == 0).unwrap();
                    assert!(blank.is_none_or(|b| blank_is(
                        b,
                        (at / cols, at % cols),
                        (rows, cols)
                    )));
                    let order: Vec<_> = tiles.iter().copied().filter(|&tile| tile != 0).collect();
                    let follow = |tile: &u32| order.get(*tile as usize - 1).copied();
                    let holds = match shape {
                        Shape::Random => true,
                        Shape::Solved => order.is_sorted(),
                        Shape::Reversed => order.iter().rev().is_sorted(),
                        Shape::FewMoves => (1..=10).contains(&solvable[&tiles]),
                        Shape::OneSwap => {
                            order.iter().zip(1..).filter(|(tile, nth)| *tile != nth).count() == 2
                        }
                        Shape::OneCycle => {
                            let cycle = std::iter::successors(Some(1), follow).take(order.len());
                            cycle.collect::<HashSet<_>>().len() == order.len()
                        }
                        _ => false,
                    };
                    assert!(holds, "{shape:?}: {tiles:?}");
                }
            }
        }
    }
}

#[test]
fn overflow_is_just_past_31_bits() {
    assert!(cases(&recipe(Problem::Puzzle, Shape::Overflow, 256, 256), 1).is_none());
    for (rows, cols, only) in [(99, 662, Only::Yes), (99, 662, Only::No), (301, 257, Only::No)] {
        let mut recipe = recipe(Problem::Puzzle, Shape::Overflow, rows, cols);
        recipe.only = Some(only);
        for (tiles, answer) in cases(&recipe, 4).unwrap() {
            let (mut earlier, mut inversions) = (VecDeque::new(), 0);
            for tile in tiles.iter().filter(|&&tile| tile != 0) {
                let smaller = earlier.partition_point(|&other| other < tile);
                inversions += earlier.len() - smaller;
                earlier.insert(smaller, tile);
            }
            assert!((1..=32_769).contains(&(inversions - (1 << 31))));
            let below = rows - 1 - tiles.iter().position(|&tile| tile == 0).unwrap() as u32 / cols;
            let even = (inversions + if cols % 2 == 0 { below as usize } else { 0 }) % 2 == 0;
            assert_eq!((answer, even), (Answer::Solvable(even), only == Only::Yes));
        }
    }
}

#[test]
fn shuffles_of_every_length_know_their_parity() {
    for (rows, cols) in [(5, 4), (15, 15), (7, 2), (999, 998), (1025, 1026)] {
        let mut recipe = recipe(Problem::Puzzle, Shape::Random, rows, cols);
        recipe.bounds.max_side = 2000;
        let (generator, mut answers) = (Generator::new(&recipe, 1).unwrap(), Vec::new());
        generator.append(0..4, &mut Vec::new(), Some(&mut answers), &mut Scratch::default());
        assert!((0..4).map(|index| generator.board(index).answer()).eq(answers));
    }
}

/// The distances between the pieces, the knight first, by breadth-first search.
fn distances(pieces: &[usize], rows: usize, cols: usize) -> Vec<Vec<Option<u64>>> {
    let from = |&source: &usize| {
        let (mut steps, mut queue) = (vec![None; rows * cols], VecDeque::from([source]));
        steps[source] = Some(0);
        while let Some(at) = queue.pop_front() {
            for to in 0..rows * cols {
                let area = (at / cols).abs_diff(to / cols) * (at % cols).abs_diff(to % cols);
                if area == 2 && steps[to].is_none() {
                    steps[to] = steps[at].map(|steps| steps + 1);
                    queue.push_back(to);
                }
            }
        }
        pieces.iter().map(|&piece| steps[piece]).collect()
    };
    pieces.iter().map(from).collect()
}

fn every_order(steps: &[Vec<Option<u64>>], at: usize, left: &[usize]) -> Option<u64> {
    let via = |&next: &usize| {
        let rest: Vec<_> = left.iter().copied().filter(|&other| other != next).collect();
        Some(steps[at][next]? + every_order(steps, next, &rest)?)
    };
    if left.is_empty() { Some(0) } else { left.iter().filter_map(via).min() }
}

fn nearest_first(steps: &[Vec<Option<u64>>], mut left: Vec<usize>) -> u64 {
    let (mut at, mut moves) = (0, 0);
    while let Some(&next) = left.iter().min_by_key(|&&next| steps[at][next]) {
        (at, moves) = (next, moves + steps[at][next].unwrap());
        left.retain(|&other| other != next);
    }
    moves
}

#[test]
fn small_knight_boards_keep_every_promise() {
    let mut seen = HashSet::new();
    let sizes = (1..=7).flat_map(|rows| (1..=7).map(move |cols| (rows, cols)));
    for ((rows, cols), shape) in sizes.flat_map(|z| Shape::of(Problem::Knight).map(move |s| (z, s)))
    {
        for (count, only) in (0..=6).flat_map(|n| [(n, None), (n, Some(Only::Unreachable))]) {
            let mut recipe = recipe(Problem::Knight, shape, rows as u32, cols as u32);
            (recipe.enemies, recipe.only) = (Some(count..=count), only);
            for (cells, answer) in cases(&recipe, 3).into_iter().flatten() {
                seen.insert(shape);
                let find = |piece| (0..cells.len()).filter(|&at| cells[at] == piece).collect();
                let pieces = [3, 1].map::<_, Vec<_>>(find).concat();
                assert_eq!(pieces.len(), count as usize + 1);
                let steps = distances(&pieces, rows, cols);
                let enemies: Vec<_> = (1..pieces.len()).collect();
                let moves = every_order(&steps, 0, &enemies);
                assert_eq!((answer, moves.is_none()), (Answer::Moves(moves), only.is_some()));
                let depth = |at: &usize| {
                    let (row, col) = (at / cols, at % cols);
                    row.min(rows - 1 - row).max(col.min(cols - 1 - col))
                };
                let holds = match shape {
                    Shape::Random | Shape::Clusters => true,
                    Shape::Narrow => rows.min(cols) <= 4,
                    Shape::Full => !cells.contains(&0),
                    Shape::OneColour => steps[0].iter().all(|steps| steps.unwrap() % 2 == 0),
                    Shape::Corners => {
                        let corners = pieces.iter().filter(|at| depth(at) == 0).count();
                        depth(&pieces[0]) == 0
                            && pieces.iter().all(|at| depth(at) < 2)
                            && (count < 3 || corners == 4)
                    }
                    Shape::NearestTrap => [enemies.iter().copied().rev().collect(), enemies]
                        .into_iter()
                        .all(|order| Some(nearest_first(&steps, order)) > moves),
                    _ => false,
                };
                assert!(holds, "{shape:?}: {rows} × {cols} {cells:?}");
            }
        }
    }
    assert_eq!(seen.len(), Shape::of(Problem::Knight).count());
}

/// Drawing again until a board will do must end, however crowded or long the board is.
#[test]
fn every_number_of_enemies_that_is_accepted_is_placed() {
    let sizes = (1..=8).flat_map(|rows| (1..=14).chain([105]).map(move |cols| (rows, cols)));
    for ((rows, cols), shape) in sizes.flat_map(|z| Shape::of(Problem::Knight).map(move |s| (z, s)))
    {
        for count in (0..=56).chain([104]) {
            let mut recipe = recipe(Problem::Knight, shape, rows, cols);
            recipe.enemies = Some(count..=count);
            if let Ok(Board::Knight(board)) = Generator::new(&recipe, 1).map(|all| all.board(0)) {
                assert_eq!((board.enemies().len(), board.unreachable_enemy()), (count as _, None));
            }
        }
    }
}

#[test]
fn clusters_are_few_and_tight() {
    let mut recipe = recipe(Problem::Knight, Shape::Clusters, 100, 100);
    recipe.enemies = Some(15..=15);
    let generator = Generator::new(&recipe, 1).unwrap();
    for index in 0..50 {
        let Board::Knight(board) = generator.board(index) else { unreachable!() };
        let (mut pieces, mut groups) = (board.pieces().to_vec(), 0);
        while let Some(first) = pieces.pop() {
            pieces.retain(|p| p.row.abs_diff(first.row).max(p.col.abs_diff(first.col)) >= 4);
            groups += 1;
        }
        assert!(groups <= 4);
    }
}

#[test]
fn small_boards_come_out_uniformly() {
    let puzzle = |rows, cols, only| {
        let mut recipe = recipe(Problem::Puzzle, Shape::Random, rows, cols);
        recipe.only = only;
        recipe
    };
    let knight = |rows, cols, enemies| {
        let mut recipe = recipe(Problem::Knight, Shape::Random, rows, cols);
        recipe.enemies = Some(enemies..=enemies);
        recipe
    };
    for (recipe, boards) in [
        (puzzle(2, 3, None), 720),
        (puzzle(3, 2, Some(Only::Yes)), 360),
        (puzzle(2, 2, Some(Only::No)), 12),
        (puzzle(1, 4, Some(Only::No)), 20),
        (knight(3, 4, 2), 12 * 55),
        (knight(3, 3, 2), 8 * 21),
        // Two zigzags of four squares and two of three.
        (knight(7, 2, 2), 2 * 4 * 3 + 2 * 3),
    ] {
        let mut counts = HashMap::<_, f64>::new();
        for (board, _) in cases(&recipe, 100 * boards).unwrap() {
            *counts.entry(board).or_default() += 1.0;
        }
        assert_eq!(counts.len() as u64, boards, "{recipe:?}");
        // Pearson's statistic, within four standard deviations of its mean.
        let statistic: f64 = counts.values().map(|count| (count - 100.0).powi(2) / 100.0).sum();
        let freedom = (boards - 1) as f64;
        assert!((statistic - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(), "{recipe:?}");
    }
}
