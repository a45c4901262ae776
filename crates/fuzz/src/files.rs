//! Random files: legal ones in many layouts, and ways to spoil them.

use casemill_io::Problem;
use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};

use crate::Random;

/// The numbers of a file, line by line.
pub(crate) type Lines = Vec<Vec<u64>>;

pub(crate) fn any_problem(random: &mut Random) -> Problem {
    *[Problem::Puzzle, Problem::Knight].choose(random).unwrap()
}

/// A legal file of about `numbers` numbers, with runs of boards of one size.
pub(crate) fn legal(random: &mut Random, problem: Problem, numbers: usize) -> Lines {
    let (mut lines, mut cases, mut written) = (Lines::new(), 0, 0);
    let most_side = *[3, 3, 5, 20, 130].choose(random).unwrap();
    while written < numbers {
        let side = |random: &mut Random| match random.random_range(0..12) {
            0 => 1,
            1 | 2 => 2,
            _ => random.random_range(2..=most_side.min(numbers.isqrt() + 2)),
        };
        let (rows, cols) = (side(random), side(random));
        for _ in 0..*[1, 1, 3, 200].choose(random).unwrap() {
            if written < numbers {
                lines.push(vec![rows as u64, cols as u64]);
                lines.extend(board(random, problem, rows * cols).chunks(cols).map(<[u64]>::to_vec));
                (cases, written) = (cases + 1, written + 2 + rows * cols);
            }
        }
    }
    match problem {
        Problem::Puzzle => lines.push(vec![0, 0]),
        _ => lines.insert(0, vec![cases]),
    }
    lines
}

fn board(random: &mut Random, problem: Problem, cells: usize) -> Vec<u64> {
    let enemies = random.random_range(0..5);
    let piece = |place| if place == 0 { 3 } else { u64::from(place <= enemies) };
    let places = 0..cells as u64;
    let mut board: Vec<_> =
        if problem == Problem::Puzzle { places.collect() } else { places.map(piece).collect() };
    if random.random_ratio(9, 10) {
        board.shuffle(random);
    }
    board
}

/// The judge's form.
pub(crate) fn tidy(lines: &[Vec<u64>]) -> Vec<u8> {
    let line = |line: &Vec<u64>| Vec::from_iter(line.iter().map(u64::to_string)).join(" ") + "\n";
    lines.iter().map(line).collect::<String>().into()
}

/// Some layout that people save, which may change half-way.
pub(crate) fn untidy(random: &mut Random, lines: &[Vec<u64>]) -> Vec<u8> {
    const GAPS: [&str; 10] = [" ", " ", " ", "\t", ",", ", ", ";", "\u{A0}", "\u{3000}", "\n"];
    const ENDS: [&str; 10] = ["\n", "\n", "\r\n", "\r\n", "\r", " \n", "\n\n", ",,\r\n", " ", "  "];
    let mut text = String::from(
        *["", "", "", "", "\u{FEFF}", "Test 1\n", "# 3 3\r\n\r\nÜ\n"].choose(random).unwrap(),
    );
    for part in lines.chunks(lines.len().div_ceil(random.random_range(1..4))) {
        let (gap, end) = (GAPS.choose(random).unwrap(), ENDS.choose(random).unwrap());
        let (style, width) = (random.random_range(0..12), random.random_range(1..11));
        for line in part {
            let mut word = |number: &u64| match style {
                0 | 1 => format!("{number:width$}"),
                2 => format!("{number:0width$}"),
                3 => format!("{number:0$}", random.random_range(0..6)),
                _ => number.to_string(),
            };
            text += &Vec::from_iter(line.iter().map(&mut word)).join(gap);
            text += end;
        }
    }
    text.truncate(if random.random_ratio(1, 4) { text.trim_end().len() } else { text.len() });
    text += ["", "", "", "", "", "\x1A", "\x1A\n", "\nbye", "\n2 2\n1 2\n3 0\n"]
        .choose(random)
        .unwrap();
    text.into()
}

/// Changes, adds or drops a few bytes, or cuts the text short.
pub(crate) fn spoil(random: &mut Random, text: &mut Vec<u8>) {
    for _ in 0..random.random_range(1..=2) {
        let at = random.random_range(0..=text.len());
        let byte = match random.random_range(0..4) {
            0 => random.random(),
            1 => *b" \n\r\t,;-+./:\0\x1A".choose(random).unwrap(),
            _ => *b"0000111233456789".choose(random).unwrap(),
        };
        let (removed, added) = match random.random_range(0..16) {
            0..6 => (1, 1),
            6..9 => (0, 1),
            9..12 => (1, 0),
            12 => (random.random_range(0..40), 0),
            13 => (0, random.random_range(0..12)),
            14 => (0, random.random_range(0..5000)),
            _ => (text.len(), 0),
        };
        text.splice(at..text.len().min(at + removed), vec![byte; added]);
    }
}
