//! `casemill extract`: write chosen cases of an input as a file of their own.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use casemill_ctd::Description;
use casemill_io::Output;
use casemill_par::Mill;

use crate::{
    Outcome,
    args::{InputArgs, OutputArgs, ThreadArgs, parse_range},
    files, messages,
    progress::Bar,
};

const EXAMPLES: &str = "\
Examples:
  casemill extract tests.in --cases 7,10..12             four cases on standard output
  casemill extract tests.in --cases 1..2,4..             all but the third, which may be illegal
  casemill extract huge.in.zst --cases 1..100 -o few.in  reading stops after the hundredth
  casemill extract -p sum.ctd big.in --cases 7           a case of any problem with a description";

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
        Some(("", "")) => (1..=1, true),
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
        let mut output = self.output.open(Some(&self.input), &mill)?;
        match self.input.problem.description()? {
            Some(description) => self.extract_described(&description, &mut output)?,
            None => self.extract_built_in(&mill, &mut output)?,
        }
        output.finish()?;
        Ok(Outcome::Success)
    }

    fn extract_built_in(&self, mill: &Mill, output: &mut Output) -> Result<()> {
        let mut document = self.input.open(mill)?;
        let last_needed = self.last_needed();
        // If the file does not begin with its number of cases, this is `u64::MAX`, and an open range
        // ends where the input does.
        let ranges = self.ranges(document.cases_left().max(last_needed));
        let count = ranges.iter().map(|range| range.end() - range.start() + 1).sum();
        let wanted = ranges.into_iter().flatten();

        let bar = Bar::start(mill.progress(), document.length());
        let extracted = mill.extract_to_end(&mut document, wanted, count, last_needed, |text| {
            Ok::<_, casemill_par::Error>(bar.write(output, text)?)
        });
        drop(bar);
        document.take_warnings().iter().for_each(messages::warning);
        Ok(extracted?)
    }

    fn extract_described(&self, description: &Description, output: &mut Output) -> Result<()> {
        let mut input = files::open_entry(&self.input.file);
        let (wanted, last_needed) = (self.ranges(u64::MAX), self.last_needed());
        let bar = Bar::with_template(None, "{spinner} finding the cases", |_| {});
        let write = |text: &[u8]| bar.write(output, text);
        Ok(casemill_split::extract(description, &mut input, &wanted, last_needed, write)?)
    }

    /// The number of the last case that the input must have.
    fn last_needed(&self) -> u64 {
        self.cases.iter().map(|range| *range.needed.end()).max().unwrap_or(0)
    }

    /// The wanted cases of an input whose last case is number `last`.
    fn ranges(&self, last: u64) -> Vec<RangeInclusive<u64>> {
        merge_overlapping(self.cases.iter().map(|range| range.numbers(last)).collect())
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
