//! Runs of small boards on every kernel, against what the test itself knows of the text that it wrote.

use std::{fmt::Debug, ops::Range};

use casemill_knight::Square;
use casemill_simd::{Kernel, dispatch};
use rand::{
    RngExt, SeedableRng,
    seq::{IndexedRandom, SliceRandom},
};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::{
    guarded_tests::{Guarded, SPAN},
    small::SmallReader,
};
use crate::{Bounds, Case, CaseGroup, Format, Knight, Problem, Puzzle, SpacingChecker, Visitor};

/// What a case may have in place of one of its gaps.
const OTHER_GAPS: [&str; 12] =
    [" ", "  ", "\n", "\n\n", "\r", "\r\n", "\n\r", " \n", "\n ", "\t", ",", ";"];

/// A problem whose boards the test can draw.
trait Drawn: Format<Board: Clone + Debug + PartialEq> {
    fn draw(random: &mut Random, rows: u32, cols: u32) -> (Vec<u32>, Self::Board);

    fn sides(board: &Self::Board) -> [u32; 2];

    /// Checks the problem's own methods of a group that has `boards`.
    fn check_group(cases: &mut CaseGroup<Self>, boards: &[Self::Board]);
}

impl Drawn for Puzzle {
    fn draw(random: &mut Random, rows: u32, cols: u32) -> (Vec<u32>, Self::Board) {
        let mut tiles = Vec::from_iter(0..rows * cols);
        tiles.shuffle(random);
        let board = casemill_puzzle::Summary::of(rows, cols, &tiles, &bumpalo::Bump::new());
        (tiles, board.unwrap())
    }

    fn sides(board: &Self::Board) -> [u32; 2] {
        [board.rows(), board.cols()]
    }

    fn check_group(cases: &mut CaseGroup<Self>, boards: &[Self::Board]) {
        assert_eq!(cases.verdicts(), Vec::from_iter(boards.iter().map(|it| it.is_solvable())));
    }
}

impl Drawn for Knight {
    fn draw(random: &mut Random, rows: u32, cols: u32) -> (Vec<u32>, Self::Board) {
        let mut cells =
            Vec::from_iter((0..rows * cols).map(|_| u32::from(random.random_ratio(1, 5))));
        let knight = random.random_range(0..rows * cols);
        cells[knight as usize] = 3;
        let square = |place: u32| Square::new(place / cols, place % cols);
        let enemies =
            Vec::from_iter((0..rows * cols).filter(|&at| cells[at as usize] == 1).map(square));
        (cells, casemill_knight::Board::new(rows, cols, square(knight), &enemies).unwrap())
    }

    fn sides(board: &Self::Board) -> [u32; 2] {
        [board.rows(), board.cols()]
    }

    fn check_group(cases: &mut CaseGroup<Self>, boards: &[Self::Board]) {
        let listed = cases.boards().iter().map(|&small| Self::Board::from(small));
        assert_eq!(Vec::from_iter(listed), boards);

        let most = boards.iter().map(|board| board.enemies().len()).max().unwrap();
        let are_reached = boards.iter().all(|board| {
            board.enemies().iter().all(|&enemy| board.distance(board.knight(), enemy).is_some())
        });
        let mut are_within = |max_enemies, allow_unreachable| {
            let stated = Bounds::of(Problem::Knight);
            cases.are_enemies_within(&Bounds { max_enemies, allow_unreachable, ..stated })
        };
        assert!(are_within(most, true) && (most == 0 || !are_within(most - 1, true)));
        assert_eq!(are_within(most, false), are_reached);
    }
}

/// Some cases, with what a reader should make of each.
struct Run<Board> {
    text: String,
    cases: Vec<(Board, Range<usize>)>,
    /// The text of each case if it were tidy, with LF.
    tidy_texts: Vec<String>,
}

/// A run in which one case in `spoil_one_in` has a gap replaced, or a leading zero.
fn draw_run<F: Drawn>(random: &mut Random, line_end: &str, spoil_one_in: u32) -> Run<F::Board> {
    let mut run = Run { text: String::new(), cases: Vec::new(), tidy_texts: Vec::new() };
    let longest = *[2, 4, 7, 10, 40, F::SMALL_CELLS as u32].choose(random).unwrap();
    let bytes = *[100, 3000, 40_000].choose(random).unwrap();
    let change_one_in = *[1, 1, 50].choose(random).unwrap();
    let mut sides = [0; 2];
    while run.text.len() < bytes {
        if run.cases.is_empty() || random.random_ratio(1, change_one_in) {
            sides[0] = random.random_range(1..=longest);
            sides[1] = random.random_range(1..=longest.min(F::SMALL_CELLS as u32 / sides[0]));
            sides.shuffle(random);
        }
        let (cells, board) = F::draw(random, sides[0], sides[1]);
        // Each number, with the gap before it.
        let mut words = vec![(line_end, sides[0].to_string()), (" ", sides[1].to_string())];
        for row in cells.chunks(sides[1] as usize) {
            words.extend(
                row.iter()
                    .enumerate()
                    .map(|(col, cell)| (if col == 0 { line_end } else { " " }, cell.to_string())),
            );
        }
        let tidy = words.clone();
        if random.random_ratio(1, spoil_one_in) {
            let (at, other) =
                (random.random_range(0..words.len()), random.random_range(0..words.len()));
            match random.random_range(0..3) {
                0 => words[at].0 = OTHER_GAPS.choose(random).unwrap(),
                1 => (words[at].0, words[other].0) = (tidy[other].0, tidy[at].0),
                _ => words[at].1 = format!("{:0>3}", words[at].1),
            }
        }
        let tidy_text = String::from_iter(tidy.iter().flat_map(|(gap, number)| [*gap, number]));
        run.tidy_texts.push(tidy_text.trim_start().replace('\r', ""));
        if run.cases.is_empty() {
            words[0].0 = "";
        }
        let start = run.text.len() + words[0].0.len();
        run.text.extend(words.iter().flat_map(|(gap, number)| [*gap, number]));
        run.cases.push((board, start..run.text.len()));
    }
    run.text += line_end;
    run
}

/// Notes the cases of a run, and checks that each group as a whole agrees with its cases.
struct Seen<'a, Board> {
    run: &'a Run<Board>,
    cases: Vec<(Board, Range<usize>)>,
    kernel: Kernel,
}

impl<F: Drawn> Visitor<F> for Seen<'_, F::Board> {
    fn visit(&mut self, case: Case<F::Board>) {
        self.cases.push((case.board.clone(), case.span()));
    }

    fn visit_group(&mut self, cases: &mut CaseGroup<F>) {
        let first = self.cases.len();
        cases.visit_each(self);
        let (boards, spans): (Vec<_>, Vec<_>) =
            self.run.cases[first..self.cases.len()].iter().cloned().unzip();
        F::check_group(cases, &boards);

        let span = spans[0].start..spans[boards.len() - 1].end;
        assert_eq!(cases.span(), span);
        let tidy_text = self.run.tidy_texts[first..self.cases.len()].join("\n");
        check_spacing(cases, &self.run.text, &tidy_text, self.kernel);

        let sides = Vec::from_iter(boards.iter().map(F::sides));
        let all_sides = || sides.iter().flatten().copied();
        let (least, most) = (all_sides().min().unwrap(), all_sides().max().unwrap());
        let are_within = |min_side, max_side, allow_even| {
            let stated = Bounds::of(F::PROBLEM);
            cases.are_sizes_within(&Bounds { min_side, max_side, allow_even, ..stated })
        };
        assert!(are_within(least, most, true) && are_within(0, 1 << 16, true));
        assert!(!are_within(least + 1, most, true) && !are_within(least, most - 1, true));
        let are_odd = sides.iter().all(|[rows, cols]| rows % 2 == 1 || cols % 2 == 1);
        assert_eq!(are_within(least, most, false), are_odd);
    }
}

/// Checks that `cases`, which were read from `text`, pass as tidy just if they are written as `tidy_text`.
fn check_spacing<F: Format>(cases: &CaseGroup<F>, text: &str, tidy_text: &str, kernel: Kernel) {
    let (written, rest) = (&text[cases.span()], &text[cases.span().end..]);
    for crlf in [false, true] {
        let is_tidy = written == tidy_text || crlf && written == tidy_text.replace('\n', "\r\n");
        let mut checker = SpacingChecker::of_text(text.as_bytes(), F::PROBLEM, kernel, crlf);
        let passes = checker.pass_if_tidy(cases);
        assert_eq!(passes, is_tidy && !rest.starts_with(' '), "{kernel} {crlf} {written:?}");
    }
}

/// Checks that every kernel reads just the first `count` cases of `run` from `text`.
fn expect<F: Drawn>(run: &Run<F::Board>, text: &[u8], most: u64, count: usize) {
    for kernel in Kernel::available() {
        let mut reader = SmallReader::default();
        let (mut format, mut seen) = (F::default(), Seen { run, cases: Vec::new(), kernel });
        let read =
            dispatch!(kernel, |simd| reader.read(simd, &mut format, text, 0, most, &mut seen));
        assert_eq!(seen.cases, run.cases[..count], "{kernel}");
        let end = seen.cases.last().map_or(0, |(_, span)| span.end);
        assert_eq!(read, (count as u64, end), "{kernel}");
    }
}

fn check_runs<F: Drawn>() {
    let (mut memory, mut random) = (Guarded::new(), Random::seed_from_u64(1));
    for round in 0..240 {
        let spoil_one_in = [u32::MAX, 100, 3][round % 3];
        let run = draw_run::<F>(&mut random, ["\n", "\r\n"][round % 2], spoil_one_in);
        let (text, count) = (run.text.as_bytes(), run.cases.len());
        expect::<F>(&run, memory.place(text, 0), u64::MAX, count);

        let last = random.random_range(0..count);
        expect::<F>(&run, text, last as u64, last);
        // A case that reaches the end of the text may go on in the next batch.
        let span = run.cases[last].1.clone();
        let cut = &text[..random.random_range(span.start..=span.end)];
        expect::<F>(&run, memory.place(cut, SPAN - cut.len()), u64::MAX, last);
        // The case's last number becomes a word, a number with the same last digits, or a wrong one.
        let number = text[..span.end].iter().rposition(|byte| !byte.is_ascii_digit()).unwrap() + 1;
        for (at, extra) in [
            (span.end, "x"),
            (number, "-"),
            (number, "1000"),
            (span.end, "000"),
            (number, "\u{A0}"),
        ] {
            let spoiled = [&text[..at], extra.as_bytes(), &text[at..]].concat();
            expect::<F>(&run, &spoiled, u64::MAX, last);
        }
        if span.len() < 1000 {
            let wrong = ["257", "259", "512"].choose(&mut random).unwrap().as_bytes();
            let spoiled = [&text[..number], wrong, &text[span.end..]].concat();
            let is_still_legal = spoiled == text;
            expect::<F>(&run, &spoiled, u64::MAX, if is_still_legal { count } else { last });
        }
    }
}

#[test]
fn a_run_of_puzzles_is_read_up_to_the_first_that_is_in_doubt() {
    check_runs::<Puzzle>();
}

#[test]
fn a_run_of_knights_is_read_up_to_the_first_that_is_in_doubt() {
    check_runs::<Knight>();
}

/// The spacing of a group is proven by sums, in which one fault might make up for another.
#[test]
fn no_two_faults_of_spacing_cancel_out() {
    const TIDY: &str = "1 2\n1 0\n2 1\n0\n1";
    let board = |rows, cols, tiles: &[u32]| {
        casemill_puzzle::Summary::of(rows, cols, tiles, &bumpalo::Bump::new()).unwrap()
    };
    let boards = [board(1, 2, &[1, 0]), board(2, 1, &[0, 1])];
    let numbers = Vec::from_iter(TIDY.split_whitespace());
    // A gap that ends with `0` gives the next number a leading zero.
    let others = OTHER_GAPS.iter().chain(&[" 0", "\n0", "\r\n0"]);
    let changes = Vec::from_iter(others.flat_map(|&gap| (0..7).map(move |at| (at, gap))));
    for end in ["\n", "\r\n"] {
        for (nth, first) in changes.iter().enumerate() {
            for second in &changes[nth..] {
                let mut gaps = [" ", end, " ", end, " ", end, end, end];
                (gaps[first.0], gaps[second.0]) = (first.1, second.1);
                let words =
                    Vec::from_iter(numbers.iter().zip(gaps).flat_map(|(it, gap)| [it, gap]));
                let (text, first_end) = (words.concat(), words[..7].concat().len());
                let second_start = first_end + gaps[3].trim_end_matches('0').len();
                let spans = [0..first_end, second_start..text.len() - end.len()];
                let cases = Vec::from_iter(boards.into_iter().zip(spans));
                let run = Run { text, cases, tidy_texts: vec![TIDY[..7].into(), TIDY[8..].into()] };
                expect::<Puzzle>(&run, run.text.as_bytes(), u64::MAX, 2);
            }
        }
    }
}
