//! `casemill stress`.

mod summary;

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow, ensure};
use casemill_io::Problem;
use casemill_stress::{Program, Stress};
use clap::builder::{OsStringValueParser, TypedValueParser};
use indicatif::{DecimalBytes, HumanCount};

use self::summary::Summary;
use crate::{
    Outcome,
    args::{
        BoundsArgs, FormatArgs, ReportFormat, SearchArgs, SeriesArgs, SizeArgs, parse_bytes,
        problem_parser,
    },
    interrupt, messages,
    progress::Bar,
    stdout,
};

const EXAMPLES: &str = "\
Examples:
  casemill stress puzzle -- ./solution
  casemill stress knight --time 2m --rows 5..99 --cols 5..99 -- python3 solution.py
  casemill stress knight --input-file KNIGHT.INP --output-file KNIGHT.OUT -- ./solution

This is no sandbox: the program can do all that you can.

Exit status: 0 if the program never failed, 1 if it did, 2 if it could not be tested.";

/// A lower memory limit is most likely a number without its unit.
const MIN_MEMORY_MB: u64 = 8;

/// Run a program on many cases, and find the smallest input that breaks it
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The problem
    #[arg(value_parser = problem_parser())]
    problem: Problem,

    /// The program and its arguments
    #[arg(last = true, required = true, value_name = "PROGRAM")]
    command: Vec<OsString>,

    /// Search for so long [default: 20s, unless --cases or --bytes is given]
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,

    #[command(flatten)]
    series: SeriesArgs,

    /// Shrink a failure for at most so long [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    shrink_time: Option<Duration>,

    /// Where a failure is saved
    #[arg(long, value_name = "DIR", default_value = "casemill-findings")]
    save: PathBuf,

    #[command(flatten)]
    format: FormatArgs,

    #[command(flatten)]
    search: SearchArgs,

    #[command(flatten)]
    program: ProgramArgs,

    #[command(flatten)]
    sizes: SizeArgs,

    #[command(flatten)]
    bounds: BoundsArgs,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Each run of the program")]
struct ProgramArgs {
    /// Its processor time [default: 5s]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,

    /// Its resident memory [default: 1GB]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory_limit: Option<u64>,

    /// The file that it reads, in a fresh working folder
    #[arg(long, value_name = "NAME", value_parser = OsStringValueParser::new().try_map(bare_name))]
    input_file: Option<OsString>,

    /// The file that it writes, in a fresh working folder
    #[arg(long, value_name = "NAME", value_parser = OsStringValueParser::new().try_map(bare_name))]
    output_file: Option<OsString>,
}

fn parse_time(text: &str) -> Result<Duration> {
    let time = humantime::parse_duration(text)?;
    ensure!(!time.is_zero(), "that is no time at all");
    Ok(time)
}

fn parse_memory(text: &str) -> Result<u64> {
    let bytes = parse_bytes(text)?;
    ensure!(
        bytes >= MIN_MEMORY_MB * 1_000_000,
        "the least is {MIN_MEMORY_MB}MB; give a unit, as in 256MB"
    );
    Ok(bytes)
}

fn bare_name(name: OsString) -> Result<OsString> {
    ensure!(Path::new(&name).file_name() == Some(&name), "expected a name without a folder");
    Ok(name)
}

impl Args {
    pub(crate) fn run(self) -> Result<Outcome> {
        let started = Instant::now();
        let stress = self.stress()?;
        let mill = self.search.mill()?;

        interrupt::watch();
        let progress = mill.progress().clone();
        let bar = Bar::with_template(None, "{spinner} {wide_msg}", move |bar| {
            let rate = progress.cases() as f64 / started.elapsed().as_secs_f64();
            let cases = HumanCount(progress.cases());
            let bytes = DecimalBytes(progress.bytes());
            bar.set_message(format!("{cases} cases, {bytes}, {} cases/s", HumanCount(rate as u64)));
        });
        let (coverage, suspect) = stress.search(&mill)?;
        drop(bar);
        let elapsed = started.elapsed();

        let shrink = |suspect: casemill_stress::Suspect| {
            let message = format!("{}: confirming and shrinking", suspect.verdict());
            let _bar = Bar::with_template(None, "{spinner} {msg}", move |bar| {
                bar.set_message(message.clone())
            });
            stress.shrink(suspect)
        };
        let finding = suspect.map(shrink).transpose()?;
        // A finding that cannot be saved is still shown.
        let saved = finding.as_ref().and_then(|finding| {
            let failed = |error| anyhow!("cannot save in {}: {error}", self.save.display());
            finding.save(&self.save).map_err(|error| messages::error(&failed(error))).ok()
        });
        let summary = Summary { stress, coverage, elapsed, finding, saved };
        match self.format.format {
            ReportFormat::Text => stdout::print(summary.text())?,
            ReportFormat::Json => stdout::print(summary.json())?,
        }
        Ok(if summary.finding.is_some() { Outcome::Negative } else { Outcome::Success })
    }

    fn stress(&self) -> Result<Stress> {
        let ProgramArgs { time_limit, memory_limit, input_file, output_file } = &self.program;
        ensure!(
            input_file.is_none() || input_file != output_file,
            "--input-file and --output-file name the same file"
        );
        let mut program = Program::new(&self.command[0], &self.command[1..]);
        program.time_limit = time_limit.unwrap_or(program.time_limit);
        program.memory_limit = memory_limit.unwrap_or(program.memory_limit);
        program.input_file = input_file.clone();
        program.output_file = output_file.clone();

        let mut stress = Stress::new(self.problem, program);
        stress.recipe.bounds = self.bounds.apply(stress.recipe.bounds)?;
        self.sizes.apply(&mut stress.recipe);
        stress.seed = self.series.seed();
        stress.shard = self.series.shard();
        stress.amount = self.series.amount();
        // The default time holds only if no budget at all was given.
        if self.time.is_some() || stress.amount.is_some() {
            stress.time = self.time;
        }
        stress.shrink_time = self.shrink_time.unwrap_or(stress.shrink_time);
        Ok(stress)
    }
}
