//! Fuzzes the validator.
//!
//! The simplest way to run it must agree with the reference on whether a file is valid. Every other way
//! must then give the same report, finding for finding.

mod reference;
#[cfg(test)]
mod tests;

use casemill_io::{Input, Problem};
use casemill_judge::{Report, Rules, Validator};
use casemill_par::Mill;
use casemill_simd::Kernel;
use rand::{RngExt, seq::IndexedRandom};

use crate::{
    Random,
    files::{self, Lines},
    problems::{self, ProblemSpec},
    settings::{self, AS_FILE, AS_STREAM},
};

fn validate(mill: &Mill, input: Input, problem: Problem, crlf: bool) -> Report {
    let mut rules = Rules::default();
    rules.problem = Some(problem);
    rules.crlf = crlf;
    let mut report = Validator::new(mill, rules).input(input);
    // An excerpt may be cut short by the end of its batch, so excerpts are not compared.
    report.findings.iter_mut().for_each(|finding| finding.excerpt = Default::default());
    report
}

fn is_within_bounds(spec: &ProblemSpec, case: &Lines) -> bool {
    reference::is_valid(spec, &files::strict_text(&files::framed(spec, [case])), false)
}

/// Exchanges a space and a line feed. That keeps a case's length and its count of each, so only a check
/// of where they stand can notice it.
fn swap_gaps(random: &mut Random, text: &mut [u8]) {
    let start = random.random_range(0..text.len());
    let next = |gap| (start..text.len()).find(|&at| text[at] == gap);
    if let (Some(space), Some(feed)) = (next(b' '), next(b'\n')) {
        text.swap(space, feed);
    }
}

/// A file that is valid or, more often, nearly so.
fn nearly_valid_text(random: &mut Random, spec: &ProblemSpec) -> Vec<u8> {
    let numbers = *[10, 60, 60, 60, 500, 3000, 25_000].choose(random).unwrap();
    let may_exceed_bounds = random.random_ratio(1, 8);
    let mut cases = files::legal_cases(random, spec, numbers);
    cases.retain(|case| may_exceed_bounds || is_within_bounds(spec, case));
    let lines = files::framed(spec, &cases);
    let mut text = files::strict_text(&lines);
    match random.random_range(0..8) {
        0 => text = files::loose_text(random, &lines),
        1 | 2 => text = String::from_utf8(text).unwrap().replace('\n', "\r\n").into(),
        _ => {}
    }
    match random.random_range(0..8) {
        0 | 1 => {}
        2 => swap_gaps(random, &mut text),
        _ => files::corrupt(random, &mut text),
    }
    text
}

pub(crate) fn round(random: &mut Random) {
    let spec = problems::any(random);
    let crlf = random.random_ratio(1, 3);
    let text = nearly_valid_text(random, spec);

    let run = |config, read_size| {
        validate(&Mill::new(config), settings::input(&text, read_size), spec.problem, crlf)
    };
    let baseline = run(settings::simplest(None), AS_STREAM);
    let shown = files::excerpt(&text);
    assert_eq!(
        baseline.is_valid(),
        reference::is_valid(spec, &text, crlf),
        "{baseline:?}\n{shown}"
    );
    if settings::looks_packed(&text) {
        return;
    }

    let large_cells = settings::large_cells(random);
    let [file, stream] =
        [AS_FILE, AS_STREAM].map(|read_size| run(settings::simplest(large_cells), read_size));
    assert_eq!(file.bytes, text.len() as u64);
    assert!(large_cells.is_some() || file.findings == baseline.findings, "{file:?}\n{shown}");
    for report in [&file, &stream] {
        assert_eq!(
            (report.is_valid(), report.cases),
            (baseline.is_valid(), baseline.cases),
            "{shown}"
        );
        assert_eq!(report.bytes, file.bytes, "{shown}");
    }
    for kernel in Kernel::available() {
        let config = settings::any(random, kernel, large_cells);
        let read_size = settings::any_read_size(random);
        let expected = if read_size == AS_FILE { &file } else { &stream };
        assert_eq!(&run(config, read_size), expected, "{config:?}, reads of {read_size}\n{shown}");
    }
}
