//! `casemill extract`: write chosen cases of an input as a file of their own.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

use crate::{
    Outcome,
    args::{InputArgs, OutputArgs, ThreadArgs, parse_range},
    messages,
    progress::Bar,
};

const EXAMPLES: &str = "\
Examples:
  casemill extract tests.in --cases 7,10..12             four cases on standard output
  casemill extract tests.in --cases 1..2,4..             all but the third, which may be illegal
  casemill extract huge.in.zst --cases 1..100 -o few.in  reading stops after the hundredth";

/// Write some cases of an input as a valid file of their own
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Numbers from 1 and ranges, such as 7,10..12,20.. (to the end); they come in the input's order
    #[arg(
        short,
        long,
        alias = "case",
        required = true,
        value_name = "LIST",
        value_delimiter = ',',
        value_parser = parse_case_range,
    )]
    cases: Vec<CaseRange>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    threads: ThreadArgs,
}

/// One item of `--cases`, such as `7`, `10..12` or `20..`.
#[derive(Clone, Debug)]
struct CaseRange {
    /// The cases that the input must have.
    needed: RangeInclusive<u64>,
    /// Whether all later cases are wanted too.
    to_the_end: bool,
}

impl CaseRange {
    /// The numbers of its cases, in an input whose last case is number `last`.
    fn numbers(&self, last: u64) -> RangeInclusive<u64> {
        if self.to_the_end { *self.needed.start()..=last } else { self.needed.clone() }
    }
}

fn parse_case_range(text: &str) -> Result<CaseRange> {
    let text = text.trim();
    let (needed, to_the_end) = match text.split_once("..") {
        Some((first, "")) => (parse_range(first)?, true),
        Some(("", last)) => (parse_range(&format!("1..{last}"))?, false),
        _ => (parse_range(text)?, false),
    };
    ensure!(*needed.start() > 0, "cases count from 1");
    Ok(CaseRange { needed, to_the_end })
}

impl Args {
    pub(crate) fn run(self) -> Result<Outcome> {
        let mill = self.threads.mill()?;
        let mut output = self.output.open(Some(&self.input))?;
        let mut document = self.input.open(&mill)?;
        let last_needed = self.cases.iter().map(|range| *range.needed.end()).max().unwrap_or(0);
        // If the file does not begin with its number of cases, this is `u64::MAX`, and an open range
        // ends where the input does.
        let last = document.cases_left().max(last_needed);
        let ranges =
            merge_overlapping(self.cases.iter().map(|range| range.numbers(last)).collect());
        let count = ranges.iter().map(|range| range.end() - range.start() + 1).sum();
        let wanted = ranges.into_iter().flatten();

        let bar = Bar::start(mill.progress(), document.length());
        let extracted = mill.extract_to_end(&mut document, wanted, count, last_needed, |text| {
            Ok::<_, casemill_par::Error>(bar.write(&mut output, text)?)
        });
        drop(bar);
        document.take_warnings().iter().for_each(messages::warning);
        extracted?;
        output.finish()?;
        Ok(Outcome::Success)
    }
}

/// Sorts `ranges` and merges those that overlap, so that their numbers ascend and none comes twice.
fn merge_overlapping(mut ranges: Vec<RangeInclusive<u64>>) -> Vec<RangeInclusive<u64>> {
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
