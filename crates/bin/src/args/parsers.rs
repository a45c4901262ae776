//! Parsers for the values of flags.

use std::{num::ParseIntError, ops::RangeInclusive, str::FromStr, time::Duration};

use anyhow::{Result, anyhow, ensure};
use casemill_io::Problem;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

/// A parser that takes one of `choices`. `describe` gives each its name and its line in the help.
/// This serves for the enums of the libraries, which do not depend on clap.
pub(crate) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = T>,
    describe: fn(T) -> PossibleValue,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().copied().map(describe)).map(move |name| {
        let is_named = |&&choice: &&T| describe(choice).get_name() == name;
        *choices.iter().find(is_named).expect("clap has checked the name")
    })
}

pub(crate) fn problem_parser() -> impl TypedValueParser<Value = Problem> {
    one_of([Problem::Puzzle, Problem::Knight], |problem| problem.name().into())
}

/// Parses `N`, or `A..B`, which includes both ends.
pub(crate) fn parse_range<T>(text: &str) -> Result<RangeInclusive<T>>
where
    T: FromStr<Err = ParseIntError> + PartialOrd,
{
    let (start, end) = text.split_once("..").unwrap_or((text, text));
    let number =
        |text: &str| text.trim().parse().map_err(|error| anyhow!("{error}; expected N or A..B"));
    let (start, end): (T, T) = (number(start)?, number(end)?);
    ensure!(start <= end, "the range ends before it starts");
    Ok(start..=end)
}

pub(crate) fn parse_bytes(text: &str) -> Result<u64, parse_size::Error> {
    parse_size::parse_size(text)
}

pub(crate) fn parse_time(text: &str) -> Result<Duration> {
    let time = humantime::parse_duration(text)?;
    ensure!(!time.is_zero(), "that is no time at all");
    Ok(time)
}
