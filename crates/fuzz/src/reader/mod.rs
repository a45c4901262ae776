//! Fuzzes the lenient reader and the pipeline, as `casemill solve` uses them.
//!
//! The simplest way to run them must agree with the reference on the answers, and on whether the file has
//! a fault. Every other way must then agree with the simplest on the warnings and the error too.

mod reference;

use casemill_io::{Answer, Diagnostic, Input, Problem};
use casemill_par::{Config, Error, Mill};
use casemill_simd::Kernel;
use rand::{RngExt, seq::IndexedRandom};

use crate::{
    Random, files, problems,
    settings::{self, AS_FILE, AS_STREAM},
};

#[derive(Debug, Default, PartialEq)]
struct Outcome {
    answers: Vec<Answer>,
    warnings: Vec<Diagnostic>,
    error: Option<Diagnostic>,
}

fn solve(config: Config, input: Input, problem: Problem) -> Outcome {
    let mill = Mill::new(config);
    let mut outcome = Outcome::default();
    let solved = mill.open(input, Some(problem)).and_then(|mut document| {
        let solved = mill.solve(&mut document, |answers| {
            assert_eq!(answers.first_case(), outcome.answers.len() as u64 + 1);
            outcome.answers.extend(answers.iter());
            Ok(())
        });
        outcome.warnings = document.take_warnings();
        solved
    });
    outcome.error = solved.err().map(|error| match error {
        Error::Io(casemill_io::Error::Invalid(diagnostic)) => *diagnostic,
        other => panic!("{other}"),
    });
    outcome
}

pub(crate) fn round(random: &mut Random) {
    let spec = problems::any(random);
    let problem = spec.problem;
    // Only a long file is cut into batches.
    let numbers = *[10, 10, 60, 60, 60, 500, 3000, 25_000].choose(random).unwrap();
    let lines = files::framed(spec, &files::legal_cases(random, spec, numbers));
    let mut text = if random.random_ratio(1, 4) {
        files::strict_text(&lines)
    } else {
        files::loose_text(random, &lines)
    };
    if random.random_ratio(2, 3) {
        files::corrupt(random, &mut text);
    }
    // The reference does not know UTF-16, which these byte order marks announce.
    if text.starts_with(b"\xFF\xFE") || text.starts_with(b"\xFE\xFF") {
        return;
    }

    let baseline = solve(settings::simplest(None), settings::input(&text, AS_FILE), problem);
    let shown = files::excerpt(&text);
    let expected = reference::solve(spec, &text);
    assert_eq!(
        (&baseline.answers, baseline.error.is_some()),
        (&expected.answers, expected.has_fault),
        "{:?}\n{shown}",
        baseline.error
    );

    // A large board is read piece by piece, so its error may say less than a small board's. From a file
    // it must still have the same rule and place; from a stream there must only be one.
    let large_cells = settings::large_cells(random);
    let [file, stream] = [AS_FILE, AS_STREAM].map(|read_size| {
        solve(settings::simplest(large_cells), settings::input(&text, read_size), problem)
    });
    let place = |error: &Diagnostic| (error.rule, error.line, error.column);
    assert_eq!(file.error.as_ref().map(place), baseline.error.as_ref().map(place), "{shown}");
    assert_eq!(stream.error.is_some(), baseline.error.is_some(), "{shown}");
    assert!(large_cells.is_some() || stream.error == baseline.error, "{stream:?}\n{shown}");

    for kernel in Kernel::available() {
        let config = settings::any(random, kernel, large_cells);
        let read_size = settings::any_read_size(random);
        let varied = solve(config, settings::input(&text, read_size), problem);
        let error = if read_size == AS_FILE { &file.error } else { &stream.error };
        assert_eq!(
            (&varied.error, &varied.warnings),
            (error, &baseline.warnings),
            "{config:?}, reads of {read_size}\n{shown}"
        );
        assert_eq!(varied.answers, baseline.answers, "{config:?}, reads of {read_size}\n{shown}");
    }
}
