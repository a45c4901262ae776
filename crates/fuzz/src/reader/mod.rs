//! The generous reader and the pipeline. They must agree with the reference on the answers and on
//! the case that fails, and with themselves on every message, however they are run.

mod reference;

use casemill_io::{Answer, Diagnostic, Input, Problem};
use casemill_par::{Config, Error, Mill};
use casemill_simd::Kernel;
use rand::{RngExt, seq::IndexedRandom};

use crate::{Random, files, settings};

#[derive(Debug, Default, PartialEq)]
struct Outcome {
    answers: Vec<Answer>,
    warnings: Vec<Diagnostic>,
    fault: Option<Diagnostic>,
}

fn solve(config: Config, input: Input, problem: Problem) -> Outcome {
    let (mill, mut outcome) = (Mill::new(config), Outcome::default());
    let solved = mill.open(input, Some(problem)).and_then(|mut document| {
        let solved = mill.solve(&mut document, |answers| {
            assert_eq!(answers.first_case(), outcome.answers.len() as u64 + 1);
            outcome.answers.extend(answers.iter());
            Ok(())
        });
        outcome.warnings = document.take_warnings();
        solved
    });
    outcome.fault = solved.err().map(|error| match error {
        Error::Io(casemill_io::Error::Invalid(diagnostic)) => *diagnostic,
        other => panic!("{other}"),
    });
    outcome
}

pub(crate) fn round(random: &mut Random) {
    let problem = files::any_problem(random);
    // Only a long file is cut into batches.
    let numbers = *[10, 10, 60, 60, 60, 500, 3000, 25_000].choose(random).unwrap();
    let lines = files::legal(random, problem, numbers);
    let mut text =
        if random.random_ratio(1, 4) { files::tidy(&lines) } else { files::untidy(random, &lines) };
    if random.random_ratio(2, 3) {
        files::spoil(random, &mut text);
    }
    if text.starts_with(b"\xFF\xFE") || text.starts_with(b"\xFE\xFF") {
        return;
    }

    let whole = solve(settings::simplest(None), settings::input(&text, 0), problem);
    let shown = text[..text.len().min(2000)].escape_ascii();
    let expected = reference::solve(problem, &text);
    assert_eq!(
        (&whole.answers, whole.fault.is_some()),
        (&expected.0, !expected.1),
        "{:?}\n{shown}",
        whole.fault
    );

    // The fault of a large board is named in fewer words, and in fewer still if it is streamed.
    let large_cells = settings::large_cells(random);
    let [file, stream] = [0, usize::MAX]
        .map(|step| solve(settings::simplest(large_cells), settings::input(&text, step), problem));
    let place = |fault: &Diagnostic| (fault.rule, fault.line, fault.column);
    assert_eq!(file.fault.as_ref().map(place), whole.fault.as_ref().map(place), "{shown}");
    assert_eq!(stream.fault.is_some(), whole.fault.is_some(), "{shown}");
    assert!(large_cells.is_some() || stream.fault == whole.fault, "{stream:?}\n{shown}");

    for kernel in Kernel::available() {
        let (config, step) =
            (settings::any(random, kernel, large_cells), settings::any_step(random));
        let cut = solve(config, settings::input(&text, step), problem);
        let fault = if step == 0 { &file.fault } else { &stream.fault };
        assert_eq!(
            (&cut.fault, &cut.warnings),
            (fault, &whole.warnings),
            "{config:?}, reads of {step}\n{shown}"
        );
        assert_eq!(cut.answers, whole.answers, "{config:?}, reads of {step}\n{shown}");
    }
}
