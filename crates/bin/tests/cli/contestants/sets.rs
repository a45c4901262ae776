//! The seeded test sets on which audit and the programs are compared.
//!
//! Only the first failure in a set is compared, so many small sets show more than a few large ones.

use std::{fmt::Write, ops::RangeInclusive};

use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::input::{Case, Input, Problem, Statement};

pub(super) struct TestSet {
    /// What a failed test calls the set.
    pub(super) name: String,
    pub(super) files: Vec<Input>,
    /// Whether the set is so long that only the operations of the slow programs are counted on it.
    pub(super) is_for_slow_programs: bool,
}

impl TestSet {
    fn new(name: impl Into<String>, statement: Statement, files: &[Vec<Case>]) -> Self {
        let file = |cases: &Vec<_>| Input::new(statement, text(statement.problem, cases));
        Self {
            name: name.into(),
            files: files.iter().map(file).collect(),
            is_for_slow_programs: false,
        }
    }

    /// A set whose files are made of runs, each of one case and the number of its copies.
    fn of_copies(name: &str, statement: Statement, files: &[&[(&Case, usize)]]) -> Self {
        let file = |runs: &&[(&Case, usize)]| {
            runs.iter().flat_map(|&(case, copies)| vec![case.clone(); copies]).collect()
        };
        let files: Vec<_> = files.iter().map(file).collect();
        Self { is_for_slow_programs: true, ..Self::new(name, statement, &files) }
    }
}

fn text(problem: Problem, cases: &[Case]) -> String {
    let mut text = String::new();
    for case in cases {
        writeln!(text, "{} {}", case.rows, case.cols).unwrap();
        for (cell, count) in case.cells.iter().zip(1..) {
            write!(text, "{cell}{}", if count % case.cols == 0 { '\n' } else { ' ' }).unwrap();
        }
    }
    match problem {
        Problem::Puzzle => text + "0 0\n",
        Problem::Knight => format!("{}\n{text}", cases.len()),
    }
}

/// Three files of one to four cases each.
fn random_files(random: &mut Random, case: impl Fn(&mut Random) -> Case) -> [Vec<Case>; 3] {
    [(); 3].map(|()| (0..random.random_range(1..=4)).map(|_| case(random)).collect())
}

fn random_puzzle(random: &mut Random, rows: usize, cols: usize) -> Case {
    let mut cells = Vec::from_iter(0..(rows * cols) as i64);
    cells.shuffle(random);
    Case { rows, cols, cells }
}

fn puzzle(cols: usize, cells: impl IntoIterator<Item = i64>) -> Case {
    let cells = Vec::from_iter(cells);
    Case { rows: cells.len() / cols, cols, cells }
}

/// A puzzle with the tiles in falling order, which has the most inversions, and the blank at a flat
/// index. Swapping the first two tiles takes one inversion away.
fn reversed_puzzle(rows: usize, cols: usize, blank: usize, is_swapped: bool) -> Case {
    let mut cells = Vec::from_iter((1..(rows * cols) as i64).rev());
    if is_swapped {
        cells.swap(0, 1);
    }
    cells.insert(blank, 0);
    Case { rows, cols, cells }
}

pub(super) fn puzzle_sets() -> Vec<TestSet> {
    let random = &mut Random::seed_from_u64(1);
    let up_to =
        |max_side, allows_any_board| Statement { max_side, allows_any_board, ..Statement::PUZZLE };
    let mut sets = Vec::new();

    for (sides, allows_any_board, count) in [
        (2..=3, false, 6),
        (2..=4, false, 10),
        (2..=7, false, 10),
        (1..=4, true, 12),
        (10..=13, false, 6),
        (17..=24, true, 6),
    ] {
        let case = |random: &mut Random| loop {
            let [rows, cols]: [usize; 2] = [(); 2].map(|()| random.random_range(sides.clone()));
            if rows * cols > 1 && (allows_any_board || rows % 2 == 1 || cols % 2 == 1) {
                break random_puzzle(random, rows, cols);
            }
        };
        for number in 1..=count {
            let name = format!("set {number} with sides of {sides:?}");
            let statement = up_to(*sides.end(), allows_any_board);
            sets.push(TestSet::new(name, statement, &random_files(random, case)));
        }
    }

    // Some mistakes pass only a set with a single case, or one whose answers are all alike.
    for is_swapped in [false, true] {
        let files = [vec![reversed_puzzle(3, 3, 8, is_swapped)]];
        sets.push(TestSet::new(
            format!("one case, swapped: {is_swapped}"),
            up_to(4, false),
            &files,
        ));
    }

    // The first size is the last whose tiles fit in 16 bits. The second has tiles that turn
    // negative, and the third also has over 2³¹ inversions and a tile that turns into a second
    // blank.
    for (rows, cols) in [(128, 256), (181, 182), (301, 330)] {
        let cases = (0..4).map(|_| random_puzzle(random, rows, cols)).collect();
        sets.push(TestSet::new(format!("{rows} × {cols}"), up_to(330, true), &[cases]));
    }

    // Each pair of sizes has counts on both sides of 2¹⁵ or 2³¹. The boards have both parities of
    // the count, and both parities of the blank's row.
    for (sizes, max_side) in [([(16, 16), (13, 20)], 20), ([(256, 256), (255, 258)], 258)] {
        let files = sizes.map(|(rows, cols)| {
            let variants = [(0, false), (0, true), (cols, false), (cols, true)];
            variants
                .map(|(blank, is_swapped)| reversed_puzzle(rows, cols, blank, is_swapped))
                .into()
        });
        sets.push(TestSet::new(format!("reversed {sizes:?}"), up_to(max_side, true), &files));
    }

    // On each of these, a program does not do what a quick look at its mistake suggests.
    let around = |line| vec![puzzle(2, [2, 1, 3, 0]), puzzle(3, line), puzzle(2, [1, 2, 3, 0])];
    for (name, max_side, cases) in [
        (
            "digits left over that read as the end",
            4,
            vec![puzzle(3, [1, 2, 3, 4, 5, 6, 7, 8, 11, 9, 10, 0])],
        ),
        ("a negative even count and an odd row", 258, vec![reversed_puzzle(255, 258, 258, false)]),
        ("a row whose last tile turns negative", 129, vec![puzzle(129, (1..=128).chain([0]))]),
        ("a row with few states", 14, vec![puzzle(14, (0..14).rev())]),
        ("a row that hands on an odd count", 3, around([1, 2, 0])),
        ("a row that makes the count even again", 3, around([2, 1, 0])),
    ] {
        sets.push(TestSet::new(name, up_to(max_side, true), &[cases]));
    }

    // Only on short files can a program that has lost its place still guess every answer.
    for number in 0..40 {
        let sizes = [(3, 4), (1, 11), (2, 6), (3, 5), (12, 1)];
        let mut file = |count| {
            (0..count)
                .map(|_| {
                    let (rows, cols) = sizes[random.random_range(0..sizes.len())];
                    random_puzzle(random, rows, cols)
                })
                .collect()
        };
        let files = [file(1 + number % 2), file(1), file(2)];
        sets.push(TestSet::new(format!("short set {number}"), up_to(12, true), &files));
    }

    // In each set the first file stays within one program's budget, and the second just passes it.
    let [tiny, small, medium, large] =
        [(2, 3), (3, 3), (2, 5), (200, 201)].map(|(rows, cols)| random_puzzle(random, rows, cols));
    sets.extend([
        TestSet::of_copies(
            "many tables",
            up_to(5, false),
            &[&[(&tiny, 10_000)], &[(&tiny, 10_002)]],
        ),
        TestSet::of_copies(
            "many searches",
            up_to(5, false),
            &[&[(&medium, 5511)], &[(&small, 3000), (&medium, 5300)]],
        ),
        TestSet::of_copies("many pairs", up_to(201, false), &[&[(&large, 12)], &[(&large, 14)]]),
    ]);
    sets
}

/// A board with the knight on the first of the `squares`, and an enemy on each of the others.
fn knight_board(rows: usize, cols: usize, squares: &[(usize, usize)]) -> Case {
    let mut cells = vec![0; rows * cols];
    for (piece, (row, col)) in squares.iter().enumerate() {
        cells[row * cols + col] = if piece == 0 { 3 } else { 1 };
    }
    Case { rows, cols, cells }
}

fn random_knight_board(random: &mut Random, rows: usize, cols: usize, enemies: usize) -> Case {
    let mut cells = vec![0; rows * cols];
    cells.iter_mut().take(enemies + 1).for_each(|cell| *cell = 1);
    cells[0] = 3;
    cells.shuffle(random);
    Case { rows, cols, cells }
}

pub(super) fn knight_sets() -> Vec<TestSet> {
    let random = &mut Random::seed_from_u64(1);
    let up_to = |max_side, max_enemies| Statement {
        max_side,
        max_enemies,
        allows_any_board: true,
        ..Statement::KNIGHT
    };
    let mut sets = Vec::new();

    let recipes: [([RangeInclusive<usize>; 3], _); _] = [
        ([1..=4, 1..=4, 0..=3], 10),
        ([3..=4, 3..=7, 1..=4], 10),
        ([5..=5, 5..=5, 1..=2], 10),
        ([5..=6, 5..=6, 0..=6], 10),
        ([5..=12, 5..=12, 5..=8], 12),
        ([5..=9, 100..=130, 2..=5], 2),
        ([70..=80, 70..=80, 3..=6], 2),
    ];
    for ([rows, cols, enemies], count) in recipes {
        let case = |random: &mut Random| {
            let [rows, cols, enemies] =
                [&rows, &cols, &enemies].map(|range| random.random_range(range.clone()));
            random_knight_board(random, rows, cols, enemies)
        };
        for number in 1..=count {
            let name = format!("set {number} of {rows:?} × {cols:?} with {enemies:?} enemies");
            let statement = up_to(*cols.end(), *enemies.end());
            sets.push(TestSet::new(name, statement, &random_files(random, case)));
        }
    }

    // Some mistakes pass only a set with a single case, or one without an enemy.
    sets.push(TestSet::new("a lone knight", up_to(6, 1), &[vec![knight_board(5, 5, &[(0, 0)])]]));

    // The first board fits every array. The others have a piece in the last row, column and cell.
    let near_the_edges = [(6, 6, (5, 5)), (7, 6, (6, 0)), (6, 7, (0, 6)), (7, 7, (6, 6))];
    let cases =
        near_the_edges.map(|(rows, cols, enemy)| knight_board(rows, cols, &[(2, 2), enemy]));
    sets.push(TestSet::new("pieces at the edges", up_to(7, 1), &[cases.into()]));

    // The answers are the last that fits under each limit, and the first that does not.
    let far_enemy =
        |moves: usize| knight_board(3, 2 * moves + 1, &[(0, 0), (moves % 2, 2 * moves)]);
    let cases = [100, 101, 127, 128, 255, 256].map(far_enemy);
    sets.push(TestSet::new("one far enemy", up_to(513, 1), &[cases.into()]));

    // Each of these tells the program that a description means from one that is much like it.
    let three_cases = [[(0, 0), (1, 2)], [(0, 0), (2, 4)], [(4, 3), (2, 4)]];
    let grid = [0, 52, 104].map(|row| [0, 52, 104].map(|col| (row, col)));
    for (name, max_side, cases) in [
        (
            "an enemy of two cases before",
            5,
            three_cases.map(|pieces| knight_board(5, 5, &pieces)).into(),
        ),
        ("a narrow board that no formula fits", 4, vec![knight_board(3, 4, &[(1, 0), (1, 2)])]),
        (
            "each exception on a narrow board",
            4,
            [(0, 1), (2, 2), (1, 1)].map(|enemy| knight_board(4, 4, &[(0, 0), enemy])).into(),
        ),
        (
            "a poor tour of over 127 moves",
            105,
            vec![knight_board(5, 105, &[(0, 0), (0, 4), (0, 100), (0, 104)])],
        ),
        ("a poor tour of over 255 moves", 105, vec![knight_board(105, 105, grid.as_flattened())]),
        ("an empty last row and column", 5, vec![knight_board(5, 5, &[(0, 0), (1, 2)])]),
    ] {
        sets.push(TestSet::new(name, up_to(max_side, 10), &[cases]));
    }

    // In each set the first file stays within one program's budget, and the second just passes it.
    let [nine, ten, twelve, fourteen] =
        [9, 10, 12, 14].map(|enemies| random_knight_board(random, 5, 5, enemies));
    sets.extend([
        TestSet::of_copies(
            "many orders",
            up_to(5, 10),
            &[&[(&ten, 2755)], &[(&nine, 100), (&ten, 2750)]],
        ),
        TestSet::of_copies(
            "many subsets",
            up_to(5, 14),
            &[&[(&fourteen, 3114)], &[(&twelve, 100), (&fourteen, 3100)]],
        ),
    ]);
    sets
}
