//! The puzzle's right program, and one program for each mistake that gives a wrong answer or a
//! crash.

use super::{
    arrays,
    input::{
        Case, Failure, Input,
        Outcome::{self, LosesItsPlace, OverrunsArray, Solvable},
        Program,
    },
};

/// For each tile, the number of larger tiles before it, from a Fenwick tree.
fn larger_before(tiles: &[i64]) -> impl Iterator<Item = i64> {
    let largest = tiles.iter().copied().max().unwrap_or(0);
    let smallest = tiles.iter().copied().min().unwrap_or(0);
    let mut tree = vec![0_u32; (largest - smallest + 2) as usize];
    tiles.iter().map(move |&tile| {
        // The largest tile has rank 1, so that a prefix of the tree counts the larger tiles.
        let rank = (largest - tile + 1) as usize;
        let (mut larger, mut node) = (0, rank - 1);
        while node > 0 {
            larger += tree[node];
            node &= node - 1;
        }
        node = rank;
        while node < tree.len() {
            tree[node] += 1;
            node += node & node.wrapping_neg();
        }
        larger.into()
    })
}

fn inversions(tiles: &[i64]) -> i64 {
    larger_before(tiles).sum()
}

fn inversions_in_16_bits(tiles: &[i64]) -> i16 {
    larger_before(tiles).fold(0, |count, larger| count.wrapping_add(larger as i16))
}

fn inversions_in_32_bits(tiles: &[i64]) -> i32 {
    larger_before(tiles).fold(0, |count, larger| count.wrapping_add(larger as i32))
}

fn without_blank(cells: &[i64]) -> Vec<i64> {
    cells.iter().copied().filter(|&cell| cell != 0).collect()
}

/// A board as a program holds it after reading it. M and N are the statement's rows and columns.
struct Board {
    m: i64,
    n: i64,
    tiles: Vec<i64>,
    /// The blank's flat index, from 0.
    blank: i64,
}

impl Board {
    fn read(case: &Case) -> Self {
        // A program that misreads tiles may see several zeros or none, and keeps the last it sees.
        let blank = case.cells.iter().rposition(|&cell| cell == 0).unwrap_or(0) as i64;
        Self { m: case.rows as i64, n: case.cols as i64, tiles: without_blank(&case.cells), blank }
    }

    fn inversions(&self) -> i64 {
        inversions(&self.tiles)
    }

    fn blank_row(&self) -> i64 {
        self.blank / self.n
    }

    fn rows_below(&self) -> i64 {
        self.m - 1 - self.blank_row()
    }
}

fn is_even(number: i64) -> bool {
    number % 2 == 0
}

/// The parity rule, which is right when it is given the right numbers.
fn rule(width: i64, inversions: i64, rows_below: i64) -> bool {
    if is_even(width) { is_even(inversions + rows_below) } else { is_even(inversions) }
}

fn right_rule(board: &Board) -> bool {
    rule(board.n, board.inversions(), board.rows_below())
}

/// The rule as it is often written. `%` keeps the sign of a negative count in Rust, as it does in
/// C.
fn compare_remainders(board: &Board, count: i64) -> bool {
    if is_even(board.n) { count % 2 == board.rows_below() % 2 } else { count % 2 == 0 }
}

/// Answers a board of one row or column by its order, and any other board by `is_solvable`.
fn solve(case: &Case, is_solvable: impl FnOnce(&Board) -> bool) -> Outcome {
    let board = Board::read(case);
    let is_line = board.m == 1 || board.n == 1;
    Solvable(if is_line { board.tiles.is_sorted() } else { is_solvable(&board) })
}

pub(super) fn right(case: &Case) -> Outcome {
    solve(case, right_rule)
}

fn with_rule(input: &Input, is_solvable: fn(&Board) -> bool) -> Option<Failure> {
    input.each_case(|case| solve(case, is_solvable))
}

fn with_narrow_tiles(input: &Input, narrow: fn(i64) -> i64) -> Option<Failure> {
    input.each_case(|case| {
        right(&Case { cells: case.cells.iter().copied().map(narrow).collect(), ..*case })
    })
}

/// Reads the header with `cin >> m >> n`, and each tile with `cin >> c` for a `char c`, into an array
/// for the largest board. It ends at a side of 0 or at the end of the file.
fn with_one_digit_tiles(input: &Input) -> Option<Failure> {
    fn read_digits(text: &mut &str, most: usize) -> Option<usize> {
        let rest = text.trim_start();
        let digits = rest.bytes().take(most).take_while(u8::is_ascii_digit).count();
        *text = &rest[digits..];
        rest[..digits].parse().ok()
    }
    let mut text = input.text.as_str();
    let mut array = vec![0; input.statement.max_cells()];
    let failure = input.judge(std::iter::from_fn(|| {
        let rows = read_digits(&mut text, usize::MAX).filter(|&rows| rows > 0)?;
        let cols = read_digits(&mut text, usize::MAX).filter(|&cols| cols > 0)?;
        for place in 0..rows * cols {
            let digit = read_digits(&mut text, 1)?;
            let Some(cell) = array.get_mut(place) else { return Some(OverrunsArray) };
            *cell = digit as i64;
        }
        Some(right(&Case { rows, cols, cells: array[..rows * cols].to_vec() }))
    }))?;
    // A failure after the first tile of two digits is laid to the case that has it.
    match input.cases[..failure.case - 1].iter().position(|case| case.cells.contains(&10)) {
        Some(index) => Some(Failure { case: index + 1, outcome: LosesItsPlace }),
        None => Some(failure),
    }
}

pub(super) const PROGRAMS: &[(&str, Program)] = &[
    ("always-yes", |input| input.each_case(|_| Solvable(true))),
    ("always-no", |input| input.each_case(|_| Solvable(false))),
    ("blank-counted", |input| {
        input.each_case(|case| {
            solve(case, |board| rule(board.n, inversions(&case.cells), board.rows_below()))
        })
    }),
    ("blank-row-ignored", |input| with_rule(input, |board| is_even(board.inversions()))),
    ("blank-row-always-added", |input| {
        with_rule(input, |board| is_even(board.inversions() + board.rows_below()))
    }),
    ("even-rule-inverted", |input| {
        with_rule(input, |board| match is_even(board.n) {
            true => !is_even(board.inversions() + board.rows_below()),
            false => is_even(board.inversions()),
        })
    }),
    ("parity-of-rows", |input| {
        with_rule(input, |board| rule(board.m, board.inversions(), board.rows_below()))
    }),
    ("distance-from-columns", |input| {
        with_rule(input, |board| rule(board.n, board.inversions(), board.n - 1 - board.blank_row()))
    }),
    ("distance-from-top", |input| {
        with_rule(input, |board| rule(board.n, board.inversions(), board.blank_row()))
    }),
    ("blank-column-used", |input| {
        with_rule(input, |board| {
            rule(board.n, board.inversions(), board.m - 1 - board.blank % board.n)
        })
    }),
    // This program uses the form of the rule that needs both a row and a column: the blank is the
    // largest tile, and the permutation must have the parity of the blank's distance from its goal.
    ("index-split-by-rows", |input| {
        with_rule(input, |board| {
            let mut cells = board.tiles.clone();
            cells.insert(board.blank as usize, board.m * board.n);
            let (row, col) = (board.blank / board.m, board.blank % board.m);
            is_even(inversions(&cells) + (board.m - 1 - row).abs() + (board.n - 1 - col).abs())
        })
    }),
    ("sides-swapped", |input| {
        input.each_case(|case| right(&Case { rows: case.cols, cols: case.rows, ..case.clone() }))
    }),
    ("last-cell-skipped", |input| {
        input.each_case(|case| {
            let count = inversions(&without_blank(&case.cells[..case.cells.len() - 1]));
            solve(case, |board| rule(board.n, count, board.rows_below()))
        })
    }),
    ("parity-on-a-line", |input| input.each_case(|case| Solvable(right_rule(&Board::read(case))))),
    ("count-not-reset", |input| {
        let mut count = 0;
        input.each_case(|case| {
            count += inversions(&without_blank(&case.cells));
            solve(case, |board| rule(board.n, count, board.rows_below()))
        })
    }),
    ("one-case-only", |input| input.judge(input.cases.first().map(right).into_iter())),
    ("one-digit-tiles", with_one_digit_tiles),
    ("tiles-in-8-bits", |input| with_narrow_tiles(input, |tile| (tile as i8).into())),
    ("tiles-in-16-bits", |input| with_narrow_tiles(input, |tile| (tile as i16).into())),
    ("overflow-16", |input| {
        with_rule(input, |board| {
            compare_remainders(board, inversions_in_16_bits(&board.tiles).into())
        })
    }),
    ("overflow-32", |input| {
        with_rule(input, |board| {
            compare_remainders(board, inversions_in_32_bits(&board.tiles).into())
        })
    }),
    ("overflow-32-odd", |input| {
        with_rule(input, |board| {
            let mut count = inversions_in_32_bits(&board.tiles);
            if is_even(board.n) {
                count = count.wrapping_add(board.rows_below() as i32);
            }
            count % 2 != 1
        })
    }),
    ("one-row-short", arrays::one_row_short),
    ("one-column-short", arrays::one_column_short),
    ("one-cell-short", arrays::one_cell_short),
];
