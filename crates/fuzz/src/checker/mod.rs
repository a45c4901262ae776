//! The comparison of outputs. It must agree with the reference, and with itself whether it is given
//! the answers one by one or a batch at a time.

mod reference;

use casemill_io::{Answer, Input};
use casemill_judge::{Comparison, Strictness};
use casemill_par::{Config, Error, Mill};
use casemill_simd::Kernel;
use rand::{
    RngExt,
    seq::{IndexedRandom, IteratorRandom},
};

use crate::{Random, files};

/// What a program with few or many mistakes prints for `answers`, in some style.
fn output(random: &mut Random, answers: &[Answer]) -> Vec<u8> {
    let (mut text, rarity) = (Vec::new(), *[2, 50, 5000, u32::MAX].choose(random).unwrap());
    for (&answer, case) in answers.iter().zip(1..) {
        let other = if random.random_ratio(1, rarity) { answers.choose(random) } else { None };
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
    let (mill, problem) = (Mill::new(config), files::any_problem(random));
    // Only a long output is read in more than one piece.
    let numbers = if random.random_ratio(1, 100) { 300_000 } else { random.random_range(1..2000) };
    let input = Input::from_bytes("file", files::tidy(&files::legal(random, problem, numbers)));
    let (mut batches, mut right) = (Vec::new(), Vec::new());
    let solved = mill.solve(&mut mill.open(input, Some(problem)).unwrap(), |batch| {
        right.extend_from_slice(batch.text(&mut Vec::new()));
        batches.push(batch);
        Ok::<_, Error>(())
    });
    solved.unwrap();
    let answers: Vec<_> = batches.iter().flat_map(|batch| batch.iter()).collect();

    let mut text = output(random, &answers);
    if random.random() {
        files::spoil(random, &mut text);
    }
    let shown = text[..text.len().min(2000)].escape_ascii();
    let compare = |strictness| {
        let [mut singly, mut at_once] =
            [(); 2].map(|()| Comparison::with_strictness(&text[..], strictness));
        answers.iter().for_each(|&answer| singly.expect(answer).unwrap());
        batches.iter().for_each(|batch| at_once.expect_all(batch).unwrap());
        let verdict = at_once.finish().unwrap();
        assert_eq!(singly.finish().unwrap(), verdict, "{shown}");
        verdict
    };
    let (verdict, mut exact) = (compare(Strictness::default()), Strictness::default());
    let first_wrong = verdict.first_wrong.and_then(|mismatch| mismatch.case);
    let malformed = verdict.malformed.map(|mismatch| mismatch.case.unwrap_or(verdict.cases + 1));
    assert_eq!(
        (first_wrong, verdict.wrong, malformed),
        reference::compare(&right, &text),
        "{shown}"
    );

    (exact.letter_case, exact.spacing) = (true, true);
    let is_same = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&text) == right;
    assert_eq!(compare(exact).first().is_none(), is_same, "{shown}");
}
