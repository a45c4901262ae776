//! The generous reader and the pipeline. They must agree with the reference on the answers and on
//! the case that fails, and with themselves on every message, however they are run.

mod reference;

use std::{
    io::{self, Read},
    num::NonZeroUsize,
};

use casemill_io::{Answer, Diagnostic, Input, Problem};
use casemill_par::{Config, Error, Mill};
use casemill_simd::Kernel;
use rand::{RngExt, seq::IndexedRandom};

use crate::{Random, files};

#[derive(Debug, Default, PartialEq)]
struct Outcome {
    answers: Vec<Answer>,
    warnings: Vec<Diagnostic>,
    fault: Option<Diagnostic>,
}

/// Gives at most `step` bytes a read.
struct Trickle<'a> {
    text: &'a [u8],
    step: usize,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.step.min(buffer.len());
        self.text.read(&mut buffer[..length])
    }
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
    let numbers = *[10, 10, 60, 60, 60, 500, 500, 25_000].choose(random).unwrap();
    let lines = files::legal(random, problem, numbers);
    let mut text =
        if random.random_ratio(1, 4) { files::tidy(&lines) } else { files::untidy(random, &lines) };
    if random.random_ratio(2, 3) {
        files::spoil(random, &mut text);
    }
    if text.starts_with(b"\xFF\xFE") || text.starts_with(b"\xFE\xFF") {
        return;
    }

    let mut config = Config::default();
    (config.kernel, config.threads) = (Kernel::SCALAR, NonZeroUsize::new(1));
    config.batch_bytes = Some(usize::MAX / 2);
    let whole = solve(config, Input::from_bytes("file", text.clone()), problem);
    let shown = text[..text.len().min(2000)].escape_ascii();
    let expected = reference::solve(problem, &text);
    assert_eq!(
        (&whole.answers, whole.fault.is_some()),
        (&expected.0, !expected.1),
        "{:?}\n{shown}",
        whole.fault
    );

    for kernel in Kernel::available() {
        (config.kernel, config.threads) = (kernel, NonZeroUsize::new(random.random_range(1..4)));
        config.batch_bytes =
            Some(1 + random.random_range(0..40_000) / *[1, 10, 100].choose(random).unwrap());
        let step = *[0, 0, 0, 1, 7, 4096].choose(random).unwrap();
        let input = match step {
            0 => Input::from_bytes("file", text.clone()),
            _ => Input::from_reader("file", Trickle { text: &text, step }).unwrap(),
        };
        let cut = solve(config, input, problem);
        assert_eq!(
            (&cut.fault, &cut.warnings),
            (&whole.fault, &whole.warnings),
            "{config:?}, reads of {step}\n{shown}"
        );
        assert_eq!(cut.answers, whole.answers, "{config:?}, reads of {step}\n{shown}");
    }
}
