//! Running a description on a text, in each way that a text can arrive.

use std::io::{self, Read};

use casemill_ctd::{Description, Error, Generator, Options, Pins, Report, Source};

/// A description, some inputs that it accepts, and some that it does not.
pub(crate) type Verdicts<'a> = (&'a str, &'a [&'a str], &'a [&'a str]);

/// An input that can be read once, and gives one byte at a time.
pub(crate) struct Pipe<'a>(pub(crate) &'a [u8]);

impl Read for Pipe<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
}

impl Source for Pipe<'_> {
    fn name(&self) -> String {
        "<pipe>".into()
    }

    fn open(&mut self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(self))
    }

    fn is_rereadable(&self) -> bool {
        false
    }
}

pub(crate) fn parse(description: &str) -> Description {
    Description::parse("p.ctd", description.as_bytes())
        .unwrap_or_else(|error| panic!("{description}: {error}"))
}

pub(crate) fn check(description: &str, input: &str) -> Report {
    parse(description)
        .check(&mut input.as_bytes(), &Options::default())
        .unwrap_or_else(|error| panic!("{description} on {input:?}: {error}"))
}

/// The mistake that parsing `description` or running it on `input` meets, as `line:column: message`.
pub(crate) fn mistake(description: &str, input: &str) -> String {
    let checked = Description::parse("p.ctd", description.as_bytes())
        .and_then(|parsed| parsed.check(&mut input.as_bytes(), &Options::default()));
    match checked {
        Err(Error::Mistake(it)) => format!("{}:{}: {}", it.line, it.column, it.message),
        other => panic!("{description:.200} gives {other:?}"),
    }
}

pub(crate) fn assert_verdicts(table: &[Verdicts]) {
    for &(description, valid, invalid) in table {
        for (inputs, is_valid) in [(valid, true), (invalid, false)] {
            for input in inputs {
                let piped =
                    parse(description).check(&mut Pipe(input.as_bytes()), &Options::default());
                for report in [check(description, input), piped.unwrap()] {
                    assert_eq!(
                        report.is_valid(),
                        is_valid,
                        "{description} on {input:.200?}: {report:?}"
                    );
                }
            }
        }
    }
}

/// The generator of `description`. `pins` are settings between spaces, where `cases=` is the number of cases.
pub(crate) fn try_generator(description: &str, pins: &str) -> Result<Generator, Error> {
    let mut parsed = Pins::default();
    for pin in pins.split_whitespace() {
        match pin.strip_prefix("cases=") {
            Some(cases) => parsed.cases = cases.parse().ok(),
            None => parsed.settings.push(pin.parse()?),
        }
    }
    Generator::new(parse(description), &parsed)
}

pub(crate) fn generator(description: &str, pins: &str) -> Generator {
    try_generator(description, pins).unwrap_or_else(|error| panic!("{description}: {error}"))
}

/// The integers among the words of `input`.
pub(crate) fn integers(input: &[u8]) -> Vec<i64> {
    String::from_utf8_lossy(input).split_whitespace().filter_map(|word| word.parse().ok()).collect()
}
