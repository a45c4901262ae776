//! Fuzzes the picking of cases by number, as `casemill extract` does it.
//!
//! No reference is needed, since the fuzzer made the cases and knows what must come out. Some of them
//! are illegal. Such a case must be an error if it is wanted, and do no harm if it is only skipped. A board that
//! lacks numbers or has too many may be an error even then, but must never make another case come out.

use casemill_io::{Input, Problem};
use casemill_par::{Config, Error, Mill};
use casemill_simd::Kernel;
use rand::{RngExt, seq::IndexedRandom};

use crate::{
    Random,
    files::{self, Lines},
    problems::{self, ProblemSpec},
    settings::{self, AS_FILE, AS_STREAM},
};

/// A round with a miscounted board is quick and rarely hits a hard file, so this many go with each other one.
pub(crate) const MISCOUNTED_ROUNDS: usize = 30;

struct Case {
    lines: Lines,
    is_legal: bool,
}

/// Random cases, some of them with one cell changed so that the board is illegal.
fn mixed_cases(random: &mut Random, spec: &ProblemSpec, numbers: usize) -> Vec<Case> {
    let mut cases = Vec::new();
    let one_in = *[2, 50].choose(random).unwrap();
    for mut lines in files::legal_cases(random, spec, numbers) {
        let is_legal = !random.random_ratio(1, one_in);
        if !is_legal {
            let (rows, cols) = (lines[0][0] as usize, lines[0][1] as usize);
            let row = &mut lines[random.random_range(1..=rows)];
            row[random.random_range(0..cols)] +=
                spec.illegal_increment * *[1, 1, 1000].choose(random).unwrap();
        }
        cases.push(Case { lines, is_legal });
    }
    cases
}

/// Ascending numbers of cases, from 1: about half of the legal ones, and now and then any other.
fn wanted_numbers(random: &mut Random, cases: &[Case]) -> Vec<u64> {
    let mut wanted = Vec::from_iter((1..=cases.len()).filter(|&number| cases[number - 1].is_legal));
    wanted.retain(|_| random.random());
    if wanted.is_empty() || random.random_ratio(1, 4) {
        wanted.push(random.random_range(1..=cases.len()));
        wanted.sort_unstable();
        wanted.dedup();
    }
    wanted.into_iter().map(|number| number as u64).collect()
}

fn extract(
    config: Config,
    input: Input,
    problem: Problem,
    wanted: &[u64],
) -> Result<Vec<u8>, String> {
    let mill = Mill::new(config);
    let mut out = Vec::new();
    let extracted = mill.open(input, Some(problem)).and_then(|mut document| {
        mill.extract(&mut document, wanted.iter().copied(), wanted.len() as u64, |piece| {
            out.extend_from_slice(piece);
            Ok::<_, Error>(())
        })
    });
    extracted.map(|()| out).map_err(|error| error.to_string())
}

/// Whether two boards of two columns in a row are illegal, which hides where the second starts.
fn has_illegal_narrow_pair(cases: &[Case]) -> bool {
    cases
        .array_windows::<2>()
        .any(|pair| pair.iter().all(|case| !case.is_legal && case.lines[0][1] == 2))
}

/// Drops or repeats a row or a number of one board, and then asks for each later case.
pub(crate) fn miscounted_round(random: &mut Random) {
    let spec = problems::any(random);
    let numbers = *[40, 60, 300, 1000].choose(random).unwrap();
    let mut cases = files::legal_cases(random, spec, numbers);
    let damaged = random.random_range(0..cases.len());
    let board = &mut cases[damaged];
    // In a board of one or two columns, a row may look just like a header. Two changes can then make exactly
    // a file with an illegal board and one case more or less, and nothing can tell the two files apart.
    let most_changes = if board[0][1] <= 2 { 1 } else { 2 };
    for _ in 0..random.random_range(1..=most_changes).min(board.len() - 1) {
        let row = random.random_range(1..board.len());
        match random.random_range(0..4) {
            0 => drop(board.remove(row)),
            1 => board.insert(row, board[row].clone()),
            2 => drop(board[row].pop()),
            _ => board[row].push(random.random_range(0..4)),
        }
    }
    let text = files::strict_text(&files::framed(spec, cases.iter()));
    let config = settings::simplest(settings::large_cells(random));

    // The shifted numbers may happen to be legal cases, and then nothing shows that they are shifted.
    let mill = Mill::new(config);
    let mut legal_cases = 0;
    let _ =
        mill.open(settings::input(&text, AS_FILE), Some(spec.problem)).and_then(|mut document| {
            mill.solve(&mut document, |answers| {
                legal_cases += answers.iter().count();
                Ok::<_, Error>(())
            })
        });
    for (index, case) in cases.iter().enumerate().skip(legal_cases.max(damaged + 1)).take(4) {
        let input = settings::input(&text, AS_FILE);
        if let Ok(out) = extract(config, input, spec.problem, &[index as u64 + 1]) {
            let expected = files::strict_text(&files::framed(spec, [case]));
            let near = files::strict_text(&cases[damaged..=index].concat());
            assert!(out == expected, "case {}, the last of:\n{}", index + 1, files::excerpt(&near));
        }
    }
}

pub(crate) fn round(random: &mut Random) {
    let spec = problems::any(random);
    let numbers = *[60, 3000, 25_000].choose(random).unwrap();
    let cases = mixed_cases(random, spec, numbers);
    let wanted = wanted_numbers(random, &cases);
    let case = |number: u64| &cases[number as usize - 1];
    let expected =
        files::strict_text(&files::framed(spec, wanted.iter().map(|&number| &case(number).lines)));
    let first_illegal = wanted.iter().find(|&&number| !case(number).is_legal);

    let lines = files::framed(spec, cases.iter().map(|case| &case.lines));
    let has_row_per_line = random.random_ratio(2, 3);
    let is_corrupted = random.random_ratio(1, 4);
    let mut text = if has_row_per_line {
        files::strict_text(&lines)
    } else {
        files::loose_text(random, &lines)
    };
    if has_row_per_line && random.random() {
        text = String::from_utf8(text).unwrap().replace('\n', " \r\n").into();
    }
    if is_corrupted {
        files::corrupt(random, &mut text);
    }
    if settings::looks_packed(&text) {
        return;
    }

    let shown = files::excerpt(&text);
    let run = |config, read_size| {
        extract(config, settings::input(&text, read_size), spec.problem, &wanted)
    };
    let large_cells = settings::large_cells(random);
    let [file, stream] =
        [AS_FILE, AS_STREAM].map(|read_size| run(settings::simplest(large_cells), read_size));
    // Nobody knows what a corrupted file holds, so its results are only compared with each other.
    for outcome in [&file, &stream].into_iter().filter(|_| !is_corrupted) {
        match (outcome, first_illegal) {
            (Ok(out), _) => {
                assert!(first_illegal.is_none() && *out == expected, "{wanted:?}\n{shown}")
            }
            // Without rows on lines of their own, an illegal board may hide where the next one starts.
            (Err(_), _) if !has_row_per_line => assert!(cases.iter().any(|case| !case.is_legal)),
            (Err(_), _) if has_illegal_narrow_pair(&cases) => {}
            (Err(message), Some(case)) => assert!(message.contains(&format!(": case {case}: "))),
            (Err(message), None) => panic!("{message}\n{wanted:?}\n{shown}"),
        }
    }
    for kernel in Kernel::available() {
        let config = settings::any(random, kernel, large_cells);
        let read_size = settings::any_read_size(random);
        let varied = run(config, read_size);
        let baseline = if read_size == AS_FILE { &file } else { &stream };
        let errors = [&varied, baseline].map(|outcome| outcome.as_ref().err());
        assert!(varied == *baseline, "{errors:?}\n{config:?}, reads of {read_size}\n{shown}");
    }
}
