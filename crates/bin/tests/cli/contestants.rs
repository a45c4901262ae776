//! Programs as contestants write them, right and wrong. They share nothing with audit's catalogue: each
//! reads the numbers of a file, keeps its own arrays, and gives `None` where it would crash.

use std::collections::VecDeque;

/// A program's answers, up to the case at which it crashes.
pub(crate) type Program = fn(&[usize]) -> Vec<String>;

/// Runs `solve` on the header and the cells of each case.
fn each_case(
    mut numbers: &[usize],
    mut solve: impl FnMut(usize, usize, &[usize]) -> Option<String>,
) -> Vec<String> {
    let cases = std::iter::from_fn(|| {
        let &[rows @ (1..), cols] = numbers.split_off(..2)? else { return None };
        solve(rows, cols, numbers.split_off(..rows * cols)?)
    });
    cases.collect()
}

fn merge_count(tiles: &mut Vec<i64>) -> i64 {
    if tiles.len() < 2 {
        return 0;
    }
    let mut right = tiles.split_off(tiles.len() / 2);
    let mut count = merge_count(tiles) + merge_count(&mut right);
    let (left, mut taken) = (std::mem::take(tiles), 0);
    for tile in right {
        while taken < left.len() && left[taken] <= tile {
            tiles.push(left[taken]);
            taken += 1;
        }
        count += (left.len() - taken) as i64;
        tiles.push(tile);
    }
    tiles.extend(&left[taken..]);
    count
}

/// Sorts the tiles as `stored`, and lets `decide` see M, N, the inversions and the blank's row.
fn puzzle(
    numbers: &[usize],
    stored: fn(usize) -> i64,
    mut decide: impl FnMut(i64, i64, i64, i64) -> Option<bool>,
) -> Vec<String> {
    each_case(numbers, |m, n, cells| {
        let row = cells.iter().rposition(|&tile| stored(tile) == 0)? / n;
        let mut tiles = cells.iter().map(|&tile| stored(tile)).filter(|&tile| tile != 0).collect();
        let yes = decide(m as i64, n as i64, merge_count(&mut tiles), row as i64)?;
        Some(if yes { "YES" } else { "NO" }.into())
    })
}

fn whole(tile: usize) -> i64 {
    tile as i64
}

fn rule(m: i64, n: i64, count: i64, row: i64) -> Option<bool> {
    Some(if n % 2 == 1 { count % 2 == 0 } else { count % 2 == (m - 1 - row) % 2 })
}

pub(crate) const RIGHT_PUZZLE: Program = |numbers| puzzle(numbers, whole, rule);

/// Each with the name that audit has for its mistake.
pub(crate) const WRONG_PUZZLE: &[(&str, Program)] = &[
    ("overflow-32", |t| {
        puzzle(t, whole, |m, n, count, row| rule(m, n, (count as i32).into(), row))
    }),
    ("overflow-16", |t| {
        puzzle(t, whole, |m, n, count, row| rule(m, n, (count as i16).into(), row))
    }),
    ("tiles-in-16-bits", |t| puzzle(t, |tile| (tile as i16).into(), rule)),
    ("blank-row-ignored", |t| puzzle(t, whole, |_, _, count, _| Some(count % 2 == 0))),
    ("parity-of-rows", |t| puzzle(t, whole, |m, _, count, row| rule(m, m, count, row))),
    ("one-row-short", |t| {
        puzzle(t, whole, |m, n, count, row| rule(m, n, count, row).filter(|_| m < 999))
    }),
    ("count-not-reset", |numbers| {
        let mut total = 0;
        puzzle(numbers, whole, |m, n, count, row| {
            total += count;
            rule(m, n, total, row)
        })
    }),
];

const MOVES: [(isize, isize); 8] =
    [(1, 2), (2, 1), (1, -2), (2, -1), (-1, 2), (-2, 1), (-1, -2), (-2, -1)];
const FAR: usize = 1_000_000;

/// The steps between all pieces, the knight first, by breadth-first search in an array of `room` columns.
fn table(
    n: usize,
    m: usize,
    cells: &[usize],
    moves: &[(isize, isize)],
    room: usize,
) -> Option<Vec<Vec<usize>>> {
    let pieces: Vec<_> =
        [3, 1].iter().flat_map(|kind| (0..n * m).filter(move |&at| cells[at] == *kind)).collect();
    let row = |&start: &usize| {
        let (mut steps, mut queue) = (vec![FAR; n * m], VecDeque::from([start]));
        steps[start] = 0;
        while let Some(at) = queue.pop_front() {
            for &(down, right) in moves {
                let (i, j) =
                    ((at / m).wrapping_add_signed(down), (at % m).wrapping_add_signed(right));
                if i < n && j < m && steps[i * m + j] == FAR {
                    steps[i * m + j] = steps[at] + 1;
                    queue.push_back(i * m + j);
                }
            }
        }
        (start % m < room).then(|| pieces.iter().map(|&piece| steps[piece]).collect())
    };
    pieces.iter().map(row).collect()
}

/// Tries every order, and gives up one that is no better than `best`.
fn backtrack(steps: &[Vec<usize>], at: usize, taken: usize, sum: usize, best: &mut usize) {
    if taken.count_ones() as usize == steps.len() {
        *best = sum.min(*best);
    }
    for next in 0..steps.len() {
        if taken >> next & 1 == 0 && sum + steps[at][next] < *best {
            backtrack(steps, next, taken | 1 << next, sum + steps[at][next], best);
        }
    }
}

fn search(steps: &[Vec<usize>], mut best: usize) -> usize {
    backtrack(steps, 0, 1, 0, &mut best);
    best
}

fn knight(
    numbers: &[usize],
    moves: &[(isize, isize)],
    room: usize,
    mut order: impl FnMut(&[Vec<usize>]) -> usize,
) -> Vec<String> {
    each_case(&numbers[1..], |n, m, cells| {
        Some(order(&table(n, m, cells, moves, room)?).to_string())
    })
}

fn greedy(steps: &[Vec<usize>]) -> usize {
    let (mut left, mut at, mut sum) = (Vec::from_iter(1..steps.len()), 0, 0);
    while let Some(&next) = left.iter().min_by_key(|&&next| steps[at][next]) {
        (sum, at) = (sum + steps[at][next], next);
        left.retain(|&enemy| enemy != next);
    }
    sum
}

pub(crate) const RIGHT_KNIGHT: Program =
    |numbers| knight(numbers, &MOVES, 105, |steps| search(steps, FAR));

pub(crate) const WRONG_KNIGHT: &[(&str, Program)] = &[
    ("nearest-first", |t| knight(t, &MOVES, 105, greedy)),
    ("forward-moves-only", |t| knight(t, &MOVES[..4], 105, |steps| search(steps, FAR))),
    ("one-move-missing", |t| knight(t, &MOVES[..7], 105, |steps| search(steps, FAR))),
    ("one-column-short", |t| knight(t, &MOVES, 104, |steps| search(steps, FAR))),
    ("infinity-of-100", |t| knight(t, &MOVES, 105, |steps| search(steps, 100))),
    ("best-not-reset", |numbers| {
        let mut best = FAR;
        knight(numbers, &MOVES, 105, |steps| {
            best = search(steps, best);
            best
        })
    }),
    ("sides-swapped", |numbers| {
        each_case(&numbers[1..], |n, m, cells| {
            Some(search(&table(m, n, cells, &MOVES, 105)?, FAR).to_string())
        })
    }),
];
