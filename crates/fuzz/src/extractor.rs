//! Picking cases by number. The cases that come out must be those of the file, whatever is wrong with
//! the others, and however it is run.

use casemill_io::Problem;
use casemill_par::{Config, Error, Mill};
use casemill_simd::Kernel;
use rand::{RngExt, seq::IndexedRandom};

use crate::{Random, files, settings};

/// A case's lines, and whether its board is legal.
type Case = (files::Lines, bool);

fn framed<'a>(problem: Problem, cases: impl IntoIterator<Item = &'a Case>) -> files::Lines {
    let cases = Vec::from_iter(cases);
    let mut lines = Vec::from_iter(cases.iter().flat_map(|(lines, _)| lines.clone()));
    match problem {
        Problem::Puzzle => lines.push(vec![0, 0]),
        _ => lines.insert(0, vec![cases.len() as u64]),
    }
    lines
}

/// The cases of a legal file, some with a cell changed so that the board is illegal.
fn cases(random: &mut Random, problem: Problem, numbers: usize) -> Vec<Case> {
    let legal = files::legal(random, problem, numbers);
    let (mut rest, mut cases) = (&legal[usize::from(problem.counts_cases())..], Vec::new());
    while let Some(&[rows @ (1..), cols]) = rest.first().map(Vec::as_slice) {
        let (mut lines, is_legal) =
            (rest.split_off(..=rows as usize).unwrap().to_vec(), random.random::<bool>());
        if !is_legal {
            let row = &mut lines[random.random_range(1..=rows as usize)];
            // A tile that grows is repeated or out of range, and a knight's cell is at most 3.
            let step = if problem == Problem::Puzzle { 1 } else { 4 };
            row[random.random_range(0..cols as usize)] +=
                step * *[1, 1, 1000].choose(random).unwrap();
        }
        cases.push((lines, is_legal));
    }
    cases
}

fn extract(
    config: Config,
    (text, step): (&[u8], usize),
    problem: Problem,
    wanted: &[u64],
) -> Result<Vec<u8>, String> {
    let (mill, mut out) = (Mill::new(config), Vec::new());
    let extracted =
        mill.open(settings::input(text, step), Some(problem)).and_then(|mut document| {
            mill.extract(&mut document, wanted.iter().copied(), wanted.len() as u64, |piece| {
                out.extend_from_slice(piece);
                Ok::<_, Error>(())
            })
        });
    extracted.map(|()| out).map_err(|error| error.to_string())
}

pub(crate) fn round(random: &mut Random) {
    let (problem, numbers) =
        (files::any_problem(random), *[60, 3000, 25_000].choose(random).unwrap());
    let cases = cases(random, problem, numbers);
    let mut wanted = Vec::from_iter((1..=cases.len()).filter(|&case| cases[case - 1].1));
    wanted.retain(|_| random.random());
    if wanted.is_empty() || random.random_ratio(1, 4) {
        wanted.push(random.random_range(1..=cases.len()));
        wanted.sort_unstable();
        wanted.dedup();
    }
    let expected = files::tidy(&framed(problem, wanted.iter().map(|case| &cases[case - 1])));
    let illegal = wanted.iter().find(|&case| !cases[case - 1].1).copied();
    let wanted = Vec::from_iter(wanted.into_iter().map(|case| case as u64));

    let lines = framed(problem, &cases);
    let (has_rows, is_spoiled) = (random.random_ratio(2, 3), random.random_ratio(1, 4));
    let mut text = if has_rows { files::tidy(&lines) } else { files::untidy(random, &lines) };
    if has_rows && random.random() {
        text = String::from_utf8(text).unwrap().replace('\n', " \r\n").into();
    }
    if is_spoiled {
        files::spoil(random, &mut text);
    }
    if settings::input(&text, 1).packing() != Default::default() {
        return;
    }

    let (large_cells, shown) =
        (settings::large_cells(random), text[..text.len().min(2000)].escape_ascii());
    let [file, stream] = [0, usize::MAX]
        .map(|step| extract(settings::simplest(large_cells), (&text, step), problem, &wanted));
    for outcome in [&file, &stream].into_iter().filter(|_| !is_spoiled) {
        match (outcome, illegal) {
            (Ok(out), _) => assert!(illegal.is_none() && *out == expected, "{wanted:?}\n{shown}"),
            // Without rows on lines of their own, an illegal board may hide where the next one starts.
            (Err(_), _) if !has_rows => assert!(cases.iter().any(|(_, is_legal)| !is_legal)),
            (Err(message), Some(case)) => assert!(message.contains(&format!(": case {case}: "))),
            (Err(message), None) => panic!("{message}\n{wanted:?}\n{shown}"),
        }
    }
    for kernel in Kernel::available() {
        let (config, step) =
            (settings::any(random, kernel, large_cells), settings::any_step(random));
        let cut = extract(config, (&text, step), problem, &wanted);
        let whole = if step == 0 { &file } else { &stream };
        let errors = [&cut, whole].map(|outcome| outcome.as_ref().err());
        assert!(cut == *whole, "{errors:?}\n{config:?}, reads of {step}\n{shown}");
    }
}
