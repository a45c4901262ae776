//! The manual's rules for reading, written as plainly as they can be.

use casemill_io::{Answer, Problem};
use casemill_knight::{Board, Square};

/// The answers, and whether the file reads to its end.
pub(super) fn solve(problem: Problem, text: &[u8]) -> (Vec<Answer>, bool) {
    let (words, mut answers) = (words(text), Vec::new());
    let mut words = words.into_iter().peekable();
    let mut read = || {
        words.peek()?;
        let cases = if problem == Problem::Knight { words.next()?? } else { u64::MAX };
        for _ in 0..cases {
            if problem == Problem::Puzzle && words.peek().is_none() {
                break;
            }
            let (rows, cols) = (words.next()??, words.next()??);
            if problem == Problem::Puzzle && (rows, cols) == (0, 0) {
                break;
            }
            let count =
                rows.checked_mul(cols).filter(|count| (1..=1_000_000_000).contains(count))?;
            let cells: Vec<u64> = (0..count).map(|_| words.next()?).collect::<Option<_>>()?;
            let answer = if problem == Problem::Puzzle { puzzle } else { knight };
            answers.push(answer(rows as usize, cols as usize, &cells)?);
        }
        Some(())
    };
    let whole = read().is_some();
    (answers, whole)
}

/// Each word's value, if it is a number.
fn words(bytes: &[u8]) -> Vec<Option<u64>> {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| match byte {
            0xA0 => ' ',
            0xC0.. => 'x',
            _ => '?',
        }));
    }
    // A closing Ctrl-Z is looked for in the last KiB.
    let blank = text.bytes().rev().take(1024).take_while(|byte| b"\x1A \t\n\x0C\r".contains(byte));
    text.truncate(text.len() - blank.count());

    let is_gap = |c: char| c.is_whitespace() || c == ',' || c == ';';
    let mut rest = text.strip_prefix('\u{FEFF}').unwrap_or(&text).trim_start_matches(is_gap);
    while rest.starts_with(|c: char| c.is_alphabetic() || c == '#') {
        rest = rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_start_matches(is_gap);
    }
    let value = |word: &str| {
        word.bytes().all(|byte| byte.is_ascii_digit()).then(|| word.parse().unwrap_or(u64::MAX))
    };
    rest.split(is_gap).filter(|word| !word.is_empty()).map(value).collect()
}

fn puzzle(rows: usize, cols: usize, cells: &[u64]) -> Option<Answer> {
    let mut sorted = cells.to_vec();
    sorted.sort_unstable();
    sorted.into_iter().eq(0..cells.len() as u64).then_some(())?;
    let mut tiles: Vec<u64> = cells.iter().copied().filter(|&tile| tile != 0).collect();
    // Sorting by swaps takes as many as there are inversions, modulo 2.
    let mut swaps = 0_usize;
    for place in 0..tiles.len() {
        while let home = tiles[place] as usize - 1
            && home != place
        {
            tiles.swap(place, home);
            swaps += 1;
        }
    }
    let rows_below = rows - 1 - cells.iter().position(|&tile| tile == 0)? / cols;
    Some(Answer::Solvable(match (rows.min(cols), cols % 2) {
        (1, _) => swaps == 0,
        (_, 1) => swaps.is_multiple_of(2),
        _ => (swaps + rows_below).is_multiple_of(2),
    }))
}

/// Only the reading is checked here; the knight's crate tests its tours.
fn knight(rows: usize, cols: usize, cells: &[u64]) -> Option<Answer> {
    let square = |place: usize| Square::new((place / cols) as u32, (place % cols) as u32);
    let all =
        |piece| Vec::from_iter((0..cells.len()).filter(|&place| cells[place] == piece).map(square));
    let (&[knight], true) = (&all(3)[..], cells.iter().all(|cell| [0, 1, 3].contains(cell))) else {
        return None;
    };
    let board = Board::new(rows as u32, cols as u32, knight, &all(1)).ok()?;
    Some(Answer::Moves(board.tour().map(|tour| tour.moves)))
}
