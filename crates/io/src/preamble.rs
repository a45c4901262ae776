//! What comes before the first case: title lines, the number of cases, and the signs of which
//! problem a file is for.

use std::collections::HashSet;

use crate::{
    Fault, Problem, Size,
    cases::FAULT_MARGIN,
    words::{Halt, MAX_STRETCH, Words, first_char, too_long},
};

/// The numbers that are looked at to recognise a problem.
const SAMPLE: usize = 256;

#[derive(Debug)]
pub(crate) struct Preamble {
    pub(crate) problem: Problem,
    /// The number of cases, if the file states it.
    pub(crate) promised: Option<u64>,
    /// The warning for title lines.
    pub(crate) titles: Option<Fault>,
    pub(crate) length: usize,
}

/// Reads the start of an input. `last` says that `text` is all of it.
pub(crate) fn read(text: &[u8], last: bool, problem: Option<Problem>) -> Result<Preamble, Halt> {
    let bom = if text.starts_with("\u{FEFF}".as_bytes()) { 3 } else { 0 };
    let mut words = Words::new(text, bom, last);
    let titles = skip_titles(&mut words)?;
    let start = words.at;
    if start == text.len() {
        let message = if titles.is_some() {
            "the input has text but no numbers"
        } else {
            "the input is empty"
        };
        return Err(Fault::new("empty", titles.map_or(0..0, |titles| titles.span), message).into());
    }

    let (mut ahead, mut sample) = (words.clone(), Vec::new());
    while sample.len() < SAMPLE {
        match ahead.next() {
            Ok(Some(word)) => sample.push(word),
            Err(halt) if sample.is_empty() || halt == Halt::Incomplete => return Err(halt),
            // A later fault is reported in its turn, after the cases before it.
            _ => break,
        }
    }
    if !last && ahead.at + FAULT_MARGIN > text.len() {
        return Err(Halt::Incomplete);
    }
    let first = words.number(&sample[0])?;
    let numbers: Vec<u64> = sample.iter().map_while(|word| word.value).collect();
    let lines: Vec<usize> = sample.chunk_by(|_, next| !next.starts_line).map(<[_]>::len).collect();
    let problem = problem.or_else(|| recognise(&numbers, &lines)).ok_or_else(|| {
        let message =
            "cannot tell which problem this is for; say so with `-p puzzle` or `-p knight`";
        Fault::new("unknown-problem", sample[0].span.clone(), message)
    })?;
    let promised = problem.counts_cases().then_some(first);
    let length = if promised.is_some() { sample[0].span.end } else { start };
    Ok(Preamble { problem, promised, titles, length })
}

/// Moves `words` to the first line that starts with neither a letter nor `#`.
fn skip_titles(words: &mut Words) -> Result<Option<Fault>, Halt> {
    let (mut first, mut count) = (None, 0);
    loop {
        words.skip_gap();
        if words.at > MAX_STRETCH {
            return Err(too_long("text above the data", 0));
        } else if !words.last && words.at + FAULT_MARGIN > words.text.len() {
            return Err(Halt::Incomplete);
        }
        let rest = &words.text[words.at..];
        // A byte that is no UTF-8 is taken for a letter of an older encoding.
        let is_title =
            first_char(rest).map_or(rest.first() >= Some(&0xC0), |c| c.is_alphabetic() || c == '#');
        if !is_title {
            let lines =
                if count == 1 { "this title line".into() } else { format!("{count} title lines") };
            return Ok(first
                .map(|span| Fault::new("title", span, format!("skipped {lines} above the data"))));
        }
        let line = words.at..words.at + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        (words.at, count) = (line.end, count + 1);
        first.get_or_insert(line);
    }
}

/// `lines` has the number of words on each of the first lines.
fn recognise(numbers: &[u64], lines: &[usize]) -> Option<Problem> {
    // Lines in the judge's layout outrank the numbers: a faulty file of one problem can happen to
    // be a legal start for the other.
    match (lines, could_be_puzzle(numbers), could_be_knight(numbers)) {
        ([1, 2, ..], ..) => Some(Problem::Knight),
        ([2, ..], ..) | (_, true, false) => Some(Problem::Puzzle),
        (_, false, true) | ([1, ..], false, false) => Some(Problem::Knight),
        _ => None,
    }
}

/// The first board's size and as many of its cells as `numbers` has.
fn first_board(numbers: &[u64]) -> Option<(u64, &[u64])> {
    let [rows, cols, cells @ ..] = numbers else { return None };
    let count = Size::new(*rows, *cols)?.cells();
    Some((count, &cells[..cells.len().min(count as usize)]))
}

fn could_be_puzzle(numbers: &[u64]) -> bool {
    let mut seen = HashSet::new();
    numbers.starts_with(&[0, 0])
        || first_board(numbers).is_some_and(|(count, tiles)| {
            tiles.iter().all(|&tile| tile < count && seen.insert(tile))
        })
}

fn could_be_knight(numbers: &[u64]) -> bool {
    first_board(&numbers[1..]).is_some_and(|(count, cells)| {
        let knights = cells.iter().filter(|&&cell| cell == 3).count();
        let knight_may_follow = knights == 0 && (cells.len() as u64) < count;
        cells.iter().all(|cell| [0, 1, 3].contains(cell)) && (knights == 1 || knight_may_follow)
    })
}
