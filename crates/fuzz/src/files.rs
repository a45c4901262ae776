//! Random input files, made in steps: [`legal_cases`] draws the boards, [`framed`] makes them a file's
//! lines, [`strict_text`] or [`loose_text`] writes those out, and [`corrupt`] damages the bytes.
//!
//! Here and in the targets, a value that stands several times in a list is drawn that much more often.

use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};

use crate::{
    Random,
    problems::{Framing, ProblemSpec},
};

/// The most bytes of a file that the message of a failure shows.
const SHOWN_BYTES: usize = 2000;

/// The numbers of a file, or of one case with its header, line by line.
pub(crate) type Lines = Vec<Vec<u64>>;

/// Legal cases with about `numbers` numbers in all. They come in runs of one size, because the reader
/// has fast paths for a board that is like the one before it.
pub(crate) fn legal_cases(random: &mut Random, spec: &ProblemSpec, numbers: usize) -> Vec<Lines> {
    let max_side = *[3, 3, 5, 20, 130].choose(random).unwrap();
    let side = |random: &mut Random| match random.random_range(0..12) {
        0 => 1,
        1 | 2 => 2,
        _ => random.random_range(2..=max_side.min(numbers.isqrt() + 2)),
    };
    let mut cases = Vec::new();
    let mut written = 0;
    while written < numbers {
        let (rows, cols) = (side(random), side(random));
        let run_length = *[1, 1, 3, 200].choose(random).unwrap();
        for _ in 0..run_length {
            if written < numbers {
                cases.push(legal_case(random, spec, rows, cols));
                written += 2 + rows * cols;
            }
        }
    }
    cases
}

fn legal_case(random: &mut Random, spec: &ProblemSpec, rows: usize, cols: usize) -> Lines {
    let enemies = random.random_range(0..5);
    let mut cells = (spec.legal_cells)((rows * cols) as u64, enemies);
    if random.random_ratio(9, 10) {
        cells.shuffle(random);
    }
    let mut lines = vec![vec![rows as u64, cols as u64]];
    lines.extend(cells.chunks(cols).map(<[u64]>::to_vec));
    lines
}

/// The lines of a whole file: `cases`, with their count before them or `0 0` after them.
pub(crate) fn framed<'a>(spec: &ProblemSpec, cases: impl IntoIterator<Item = &'a Lines>) -> Lines {
    let cases = Vec::from_iter(cases);
    let mut lines = Vec::from_iter(cases.iter().copied().flatten().cloned());
    match spec.framing {
        Framing::LeadingCount => lines.insert(0, vec![cases.len() as u64]),
        Framing::ClosingZeros => lines.push(vec![0, 0]),
    }
    lines
}

/// `lines` as a judge requires them: single spaces, and a line feed after each line.
pub(crate) fn strict_text(lines: &[Vec<u64>]) -> Vec<u8> {
    let line = |line: &Vec<u64>| Vec::from_iter(line.iter().map(u64::to_string)).join(" ") + "\n";
    lines.iter().map(line).collect::<String>().into()
}

/// `lines` as people and their tools may save them: with other separators and line ends, padded numbers,
/// a title or trailing text. The style may change up to twice within the file.
pub(crate) fn loose_text(random: &mut Random, lines: &[Vec<u64>]) -> Vec<u8> {
    const GAPS: [&str; 10] = [" ", " ", " ", "\t", ",", ", ", ";", "\u{A0}", "\u{3000}", "\n"];
    const LINE_ENDS: [&str; 10] =
        ["\n", "\n", "\r\n", "\r\n", "\r", " \n", "\n\n", ",,\r\n", " ", "  "];
    const STARTS: [&str; 7] = ["", "", "", "", "\u{FEFF}", "Test 1\n", "# 3 3\r\n\r\nÜ\n"];
    const TAILS: [&str; 9] = ["", "", "", "", "", "\x1A", "\x1A\n", "\nbye", "\n2 2\n1 2\n3 0\n"];
    let mut text = String::from(*STARTS.choose(random).unwrap());
    for part in lines.chunks(lines.len().div_ceil(random.random_range(1..4))) {
        let gap = GAPS.choose(random).unwrap();
        let line_end = LINE_ENDS.choose(random).unwrap();
        let padding = random.random_range(0..12);
        let width = random.random_range(1..11);
        for line in part {
            let mut word = |number: &u64| match padding {
                0 | 1 => format!("{number:width$}"),
                2 => format!("{number:0width$}"),
                3 => format!("{number:0$}", random.random_range(0..6)),
                _ => number.to_string(),
            };
            text += &Vec::from_iter(line.iter().map(&mut word)).join(gap);
            text += line_end;
        }
    }
    if random.random_ratio(1, 4) {
        text.truncate(text.trim_end().len());
    }
    text += TAILS.choose(random).unwrap();
    text.into()
}

/// Changes, adds or drops a few bytes, or cuts the text short.
pub(crate) fn corrupt(random: &mut Random, text: &mut Vec<u8>) {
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

/// The start of `text`, escaped for the message of a failure.
pub(crate) fn excerpt(text: &[u8]) -> String {
    text[..text.len().min(SHOWN_BYTES)].escape_ascii().to_string()
}
