//! The programs that are too slow, reduced to the loops that take their time.
//!
//! Running ten billion operations is out of reach for a test, so there are two savings. The work on
//! a case depends only on its size, so each size is run once and its count is used again. A size
//! that is too large to run even once is counted by adding up smaller counts, never by audit's
//! formula, and a test here checks each such count against the real loops on small sizes.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Mutex,
};

use super::input::{Case, Failure, Input, Outcome::TooSlow, Program};

/// The operations that a program may spend on one file.
pub(super) const BUDGET: u64 = 10_000_000_000;

/// The counts that one program has made so far, by the size of the case.
struct Counts<Size>(Mutex<BTreeMap<Size, u64>>);

impl<Size: Copy + Ord> Counts<Size> {
    const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    /// Adds up the operations of the cases, and finds the one at which they pass the budget.
    fn judge(
        &self,
        input: &Input,
        size: fn(&Case) -> Size,
        count: fn(Size) -> u64,
    ) -> Option<Failure> {
        let (mut counts, mut total) = (self.0.lock().unwrap(), 0_u64);
        input.cases.iter().map(size).zip(1..).find_map(|(size, case)| {
            total = total.saturating_add(*counts.entry(size).or_insert_with(|| count(size)));
            (total > BUDGET).then_some(Failure { case, outcome: TooSlow(total) })
        })
    }
}

/// Visits every pair of cells.
fn run_pairs(cells: usize) -> u64 {
    let mut operations = 0;
    for first in 0..cells {
        for _second in first + 1..cells {
            operations += 1;
        }
    }
    operations
}

/// Counts what [`run_pairs`] does by running only its outer loop.
fn count_pairs(cells: usize) -> u64 {
    (0..cells).map(|first| (first + 1..cells).len() as u64).sum()
}

/// Clears a table of 4 MB, one `int` at a time.
fn run_clearing((): ()) -> u64 {
    let (mut table, mut operations) = (vec![1_i32; 4_000_000 / size_of::<i32>()], 0);
    for entry in &mut table {
        *entry = 0;
        operations += 1;
    }
    operations
}

/// Visits every arrangement that the moves can reach, on a board of at most 16 cells. That is the
/// work on a case whose answer is NO, and the most that any case takes.
fn run_search((rows, cols): (usize, usize)) -> u64 {
    // An arrangement has four bits for each cell.
    let start: u64 = (0..rows * cols).map(|cell| (cell as u64) << (4 * cell)).sum();
    let (mut seen, mut waiting) = (HashSet::from([start]), vec![(start, 0)]);
    let mut operations = 0;
    while let Some((arrangement, blank)) = waiting.pop() {
        operations += 1;
        let (row, col): (usize, usize) = (blank / cols, blank % cols);
        let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
        for (row, col) in [(up, col), (row + 1, col), (row, left), (row, col + 1)] {
            if row < rows && col < cols {
                let from = row * cols + col;
                let tile = arrangement >> (4 * from) & 15;
                let next = arrangement - (tile << (4 * from)) + (tile << (4 * blank));
                if seen.insert(next) {
                    waiting.push((next, from));
                }
            }
        }
    }
    operations
}

/// Counts what [`run_search`] does. For each place of the blank the search reaches the orders of
/// the tiles that have one parity, and these are counted by inserting one tile after another.
fn count_search((rows, cols): (usize, usize)) -> u64 {
    if rows == 1 || cols == 1 {
        // Tiles cannot pass each other, so only the blank's place changes.
        return (rows * cols) as u64;
    }
    let mut orders = [1_u64, 0];
    // The count is past 64 bits long before 30 tiles, so further ones cannot change it.
    for placed in 0..(rows * cols - 1).min(30) {
        let mut longer = [0_u64; 2];
        for (parity, count) in orders.into_iter().enumerate() {
            for passed in 0..=placed {
                let entry = &mut longer[(parity + passed) % 2];
                *entry = entry.saturating_add(count);
            }
        }
        orders = longer;
    }
    orders[0].saturating_mul((rows * cols) as u64)
}

/// Tries every order of the enemies in the set `left`, at one operation for each complete order.
fn run_orders(left: usize) -> u64 {
    if left == 0 {
        return 1;
    }
    members(left).map(|enemy| run_orders(left - enemy)).sum()
}

/// Counts what [`run_orders`] does by remembering its result for each set of enemies.
fn count_orders(enemies: usize) -> u64 {
    let mut orders = vec![1];
    for left in 1..1 << enemies {
        orders.push(members(left).map(|enemy| orders[left - enemy]).sum());
    }
    orders[orders.len() - 1]
}

/// Each bit of a set on its own.
fn members(set: usize) -> impl Iterator<Item = usize> {
    (0..usize::BITS - set.leading_zeros()).map(|bit| 1 << bit).filter(move |bit| set & bit != 0)
}

/// Runs the three loops of the subset DP in full. A program that leaves them early does less.
fn run_subsets(enemies: usize) -> u64 {
    let mut operations = 0;
    for _taken in 0..1_usize << enemies {
        for _last in 0..enemies {
            for _next in 0..enemies {
                operations += 1;
            }
        }
    }
    operations
}

fn enemies(case: &Case) -> usize {
    case.cells.iter().filter(|&&cell| cell == 1).count()
}

pub(super) const PUZZLE_PROGRAMS: &[(&str, Program)] = &[
    ("pair-by-pair", |input| {
        static COUNTS: Counts<usize> = Counts::new();
        let count = |cells| if cells <= 1000 { run_pairs(cells) } else { count_pairs(cells) };
        COUNTS.judge(input, |case| case.cells.len(), count)
    }),
    ("table-cleared", |input| {
        static COUNTS: Counts<()> = Counts::new();
        COUNTS.judge(input, |_| (), run_clearing)
    }),
    ("states-searched", |input| {
        static COUNTS: Counts<(usize, usize)> = Counts::new();
        let count = |size @ (rows, cols)| match rows * cols {
            ..=9 => run_search(size),
            _ => count_search(size),
        };
        COUNTS.judge(input, |case| (case.rows, case.cols), count)
    }),
];

pub(super) const KNIGHT_PROGRAMS: &[(&str, Program)] = &[
    ("every-order", |input| {
        static COUNTS: Counts<usize> = Counts::new();
        COUNTS.judge(input, enemies, |enemies| match enemies {
            ..=10 => run_orders((1 << enemies) - 1),
            _ => count_orders(enemies),
        })
    }),
    ("every-subset", |input| {
        static COUNTS: Counts<usize> = Counts::new();
        COUNTS.judge(input, enemies, run_subsets)
    }),
];

#[test]
fn the_counts_that_audit_is_compared_with_match_the_real_loops() {
    for cells in [1, 2, 7, 100] {
        assert_eq!(count_pairs(cells), run_pairs(cells), "{cells} cells");
    }
    for size in [(1, 2), (1, 14), (5, 1), (2, 2), (2, 3), (3, 2), (2, 4)] {
        assert_eq!(count_search(size), run_search(size), "{size:?}");
    }
    for enemies in 0..=8 {
        assert_eq!(count_orders(enemies), run_orders((1 << enemies) - 1), "{enemies} enemies");
    }
}
