//! `casemill extract`.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

use crate::{
    Outcome,
    options::{InputArgs, OutputArgs, ThreadArgs},
    progress::Bar,
    recipe::parse_range,
    report,
};

const EXAMPLES: &str = "\
Examples:
  casemill extract tests.in --cases 7,10..12             four cases on standard output
  casemill extract huge.in.zst --cases 1..100 -o few.in  reading stops after the hundredth";

/// Write some cases of an input as a valid file of their own
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Numbers from 1 and ranges with both ends, such as 7,10..12; they come in the input's order
    #[arg(
        short,
        long,
        alias = "case",
        required = true,
        value_name = "LIST",
        value_delimiter = ',',
        value_parser = parse_cases,
    )]
    cases: Vec<RangeInclusive<u64>>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    threads: ThreadArgs,
}

fn parse_cases(text: &str) -> Result<RangeInclusive<u64>> {
    let cases = parse_range(text)?;
    ensure!(*cases.start() > 0, "cases count from 1");
    Ok(cases)
}

impl Args {
    pub(crate) fn run(self) -> Result<Outcome> {
        let mill = self.threads.mill()?;
        let mut output = self.output.open(Some(&self.input))?;
        let mut document = self.input.open(&mill)?;
        let ranges = disjoint(self.cases);
        let count = ranges.iter().map(|range| range.end() - range.start() + 1).sum();

        let bar = Bar::start(mill.progress(), document.length());
        let extracted = mill.extract(&mut document, ranges.into_iter().flatten(), count, |text| {
            Ok::<_, casemill_par::Error>(bar.write(&mut output, text)?)
        });
        drop(bar);
        document.take_warnings().iter().for_each(report::warning);
        extracted?;
        output.finish()?;
        Ok(Outcome::Success)
    }
}

/// The numbers of `ranges` in order, each once.
fn disjoint(mut ranges: Vec<RangeInclusive<u64>>) -> Vec<RangeInclusive<u64>> {
    ranges.sort_by_key(|range| *range.start());
    ranges.dedup_by(|later, earlier| {
        let overlaps = later.start() <= earlier.end();
        if overlaps {
            *earlier = *earlier.start()..=*earlier.end().max(later.end());
        }
        overlaps
    });
    ranges
}
