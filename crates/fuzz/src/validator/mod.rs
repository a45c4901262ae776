//! The validator. It must agree with the reference on what is valid, and with itself on every finding,
//! however it is run.

mod reference;

use std::num::NonZeroUsize;

use casemill_io::{Input, Problem};
use casemill_judge::{Report, Rules, Validator};
use casemill_par::{Config, Mill};
use casemill_simd::Kernel;
use rand::{RngExt, seq::IndexedRandom};

use crate::{Random, files, settings};

fn validate(mill: &Mill, input: Input, problem: Problem, crlf: bool) -> Report {
    let mut rules = Rules::default();
    (rules.problem, rules.crlf) = (Some(problem), crlf);
    let mut report = Validator::new(mill, rules).input(input);
    // An excerpt ends with its batch.
    report.findings.iter_mut().for_each(|finding| finding.excerpt = Default::default());
    report
}

/// A legal file without its cases that are out of bounds.
fn valid(random: &mut Random, problem: Problem, numbers: usize) -> files::Lines {
    let framed = |cases: usize, lines: &[Vec<u64>]| match problem {
        Problem::Puzzle => [lines, &[vec![0, 0]]].concat(),
        _ => [&[vec![cases as u64]], lines].concat(),
    };
    let legal = files::legal(random, problem, numbers);
    let (mut rest, mut kept, mut cases) =
        (&legal[usize::from(problem.counts_cases())..], Vec::new(), 0);
    while let Some(&[rows @ (1..), _]) = rest.first().map(Vec::as_slice) {
        let case = rest.split_off(..=rows as usize).unwrap();
        if reference::is_valid(problem, &files::tidy(&framed(1, case)), false) {
            kept.extend_from_slice(case);
            cases += 1;
        }
    }
    framed(cases, &kept)
}

/// Exchanges a space and a line feed, which keeps a case's length and its count of each.
fn swap_gaps(random: &mut Random, text: &mut [u8]) {
    let start = random.random_range(0..text.len());
    let next = |gap| (start..text.len()).find(|&at| text[at] == gap);
    if let (Some(space), Some(feed)) = (next(b' '), next(b'\n')) {
        text.swap(space, feed);
    }
}

pub(crate) fn round(random: &mut Random) {
    let (problem, crlf) = (files::any_problem(random), random.random_ratio(1, 3));
    let numbers = *[10, 60, 60, 60, 500, 3000, 25_000].choose(random).unwrap();
    let make = if random.random_ratio(1, 8) { files::legal } else { valid };
    let lines = make(random, problem, numbers);
    let mut text = files::tidy(&lines);
    match random.random_range(0..8) {
        0 => text = files::untidy(random, &lines),
        1 | 2 => text = String::from_utf8(text).unwrap().replace('\n', "\r\n").into(),
        _ => {}
    }
    match random.random_range(0..8) {
        0 | 1 => {}
        2 => swap_gaps(random, &mut text),
        _ => files::spoil(random, &mut text),
    }

    let run =
        |config, step| validate(&Mill::new(config), settings::input(&text, step), problem, crlf);
    let whole = run(settings::simplest(None), usize::MAX);
    let shown = text[..text.len().min(2000)].escape_ascii();
    assert_eq!(whole.is_valid(), reference::is_valid(problem, &text, crlf), "{whole:?}\n{shown}");
    if settings::input(&text, 1).packing() != Default::default() {
        return;
    }

    let large_cells = settings::large_cells(random);
    let [file, stream] = [0, usize::MAX].map(|step| run(settings::simplest(large_cells), step));
    assert_eq!(file.bytes, text.len() as u64);
    assert!(large_cells.is_some() || file.findings == whole.findings, "{file:?}\n{shown}");
    for report in [&file, &stream] {
        assert_eq!((report.is_valid(), report.cases), (whole.is_valid(), whole.cases), "{shown}");
        assert_eq!(report.bytes, file.bytes, "{shown}");
    }
    for kernel in Kernel::available() {
        let (config, step) =
            (settings::any(random, kernel, large_cells), settings::any_step(random));
        let expected = if step == 0 { &file } else { &stream };
        assert_eq!(&run(config, step), expected, "{config:?}, reads of {step}\n{shown}");
    }
}

#[test]
fn every_change_of_one_byte_is_judged_as_the_reference_judges_it() {
    let tiny = "2 3\n1 2 3\n4 5 0\n".repeat(6);
    let files = [
        (
            Problem::Puzzle,
            format!("{tiny}3 4\n1 2 3 4\n5 0 7 8\n9 10 11 6\n3 2\n1 2\n3 4\n5 0\n0 0\n"),
            false,
        ),
        (
            Problem::Knight,
            "3\n3 3\n3 0 0\n0 0 1\n0 0 0\n1 1\n3\n2 5\n0 0 1 0 0\n3 0 0 0 1\n".into(),
            false,
        ),
        (Problem::Knight, "2\r\n2 3\r\n3 0 0\r\n0 0 1\r\n2 1\r\n0\r\n3\r\n".into(), true),
    ];
    let mut config = Config::default();
    config.threads = NonZeroUsize::new(1);
    let mill = Mill::new(config);
    for (problem, text, crlf) in files {
        let mut valid = 0;
        for at in 0..=text.len() {
            let bytes = (0..=u8::MAX).flat_map(|byte| [(1, Some(byte)), (0, Some(byte))]);
            for (removed, added) in bytes.chain([(1, None)]) {
                let mut text = Vec::from(text.as_bytes());
                text.splice(at..text.len().min(at + removed), added);
                let expected = reference::is_valid(problem, &text, crlf);
                let report =
                    validate(&mill, Input::from_bytes("file", text.clone()), problem, crlf);
                assert_eq!(report.is_valid(), expected, "{report:?}\n{}", text.escape_ascii());
                valid += usize::from(expected);
            }
        }
        assert!(valid >= text.len(), "the file itself must be valid");
    }
}

#[test]
fn a_long_gap_has_the_same_findings_wherever_the_batches_are_cut() {
    let cases = "2 3\n1 2 3\n4 5 0\n".repeat(2000);
    for gap in ["\r", " ", "\u{3000}"].map(|filler| filler.repeat(5000) + "\t") {
        let text = format!("{cases}{gap}{cases}0 0\n");
        let [cut, whole] = [cases.len() - 1, usize::MAX / 2].map(|bytes| {
            let mut config = Config::default();
            config.batch_bytes = Some(bytes);
            let input = Input::from_bytes("file", text.clone().into());
            validate(&Mill::new(config), input, Problem::Puzzle, false)
        });
        assert!(!whole.is_valid());
        assert_eq!(cut, whole);
    }
}
