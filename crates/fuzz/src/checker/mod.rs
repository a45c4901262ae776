//! Fuzzes the comparison of a program's output with the right answers.
//!
//! It must agree with the reference, and give one verdict whether it gets the answers one by one or a
//! batch at a time. At its strictest, it must accept only the very bytes of the right output.

mod reference;

use casemill_io::{Answer, Input};
use casemill_judge::{Comparison, Strictness};
use casemill_par::{Config, Error, Mill};
use casemill_simd::Kernel;
use rand::{
    RngExt,
    seq::{IndexedRandom, IteratorRandom},
};

use crate::{Random, files, problems};

/// What a program with few or many mistakes prints for `answers`, in some style.
fn program_output(random: &mut Random, answers: &[Answer]) -> Vec<u8> {
    let cases_per_mistake = *[2, 50, 5000, u32::MAX].choose(random).unwrap();
    let mut text = Vec::new();
    for (&answer, case) in answers.iter().zip(1..) {
        let other =
            if random.random_ratio(1, cases_per_mistake) { answers.choose(random) } else { None };
        other.unwrap_or(&answer).write(case, &mut text);
    }
    let text = String::from_utf8(text).unwrap();
    let text = match random.random_range(0..12) {
        0 => text.to_lowercase(),
        1 => text.replace('\n', "\r\n"),
        2 => text.replace('\n', " \x0B\t"),
        3 => format!("\u{FEFF}{text}"),
        4 => format!("\n {}", text.trim_end()),
        _ => text,
    };
    text.into()
}

pub(crate) fn round(random: &mut Random) {
    let mut config = Config::default();
    config.kernel = Kernel::available().choose(random).unwrap();
    config.batch_bytes = Some(random.random_range(1..20_000));
    let mill = Mill::new(config);
    let spec = problems::any(random);
    // Only a long output is read in more than one piece.
    let numbers = if random.random_ratio(1, 100) { 300_000 } else { random.random_range(1..2000) };
    let lines = files::framed(spec, &files::legal_cases(random, spec, numbers));
    let input = Input::from_bytes("file", files::strict_text(&lines));
    let mut batches = Vec::new();
    let mut right = Vec::new();
    let solved = mill.solve(&mut mill.open(input, Some(spec.problem)).unwrap(), |batch| {
        right.extend_from_slice(batch.text(&mut Vec::new()));
        batches.push(batch);
        Ok::<_, Error>(())
    });
    solved.unwrap();
    let answers: Vec<_> = batches.iter().flat_map(|batch| batch.iter()).collect();

    let mut text = program_output(random, &answers);
    if random.random() {
        files::corrupt(random, &mut text);
    }
    let shown = files::excerpt(&text);
    let compare = |strictness| {
        let mut singly = Comparison::with_strictness(&text[..], strictness);
        let mut at_once = Comparison::with_strictness(&text[..], strictness);
        answers.iter().for_each(|&answer| singly.expect(answer).unwrap());
        batches.iter().for_each(|batch| at_once.expect_all(batch).unwrap());
        let verdict = at_once.finish().unwrap();
        assert_eq!(singly.finish().unwrap(), verdict, "{shown}");
        verdict
    };
    let verdict = compare(Strictness::default());
    let outcome = reference::Outcome {
        first_wrong_case: verdict.first_wrong.and_then(|mismatch| mismatch.case),
        wrong_cases: verdict.wrong,
        malformed_case: verdict
            .malformed
            .map(|mismatch| mismatch.case.unwrap_or(verdict.cases + 1)),
    };
    assert_eq!(outcome, reference::compare(spec, &right, &text), "{shown}");

    let mut exact = Strictness::default();
    exact.letter_case = true;
    exact.spacing = true;
    let is_same = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&text) == right;
    assert_eq!(compare(exact).first().is_none(), is_same, "{shown}");
}
