//! `casemill stress`.

mod diagnosis;
mod json;
mod summary;

use std::{
    ffi::OsString,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow};
use casemill_io::Problem;
use casemill_stress::{Diagnosis, Stress};
use indicatif::{DecimalBytes, HumanCount};

use self::summary::Summary;
use crate::{
    Outcome,
    args::{
        BoundsArgs, FormatArgs, ProgramArgs, ReportFormat, SearchArgs, SeriesArgs, SizeArgs,
        parse_time, problem_parser,
    },
    interrupt, messages,
    progress::Bar,
    stdout,
};

const EXAMPLES: &str = "\
Examples:
  casemill stress puzzle solution.cpp
  casemill stress knight --time 2m --rows 5..99 --cols 5..99 -- python3 solution.py
  casemill stress knight --input-file KNIGHT.INP --output-file KNIGHT.OUT -- ./solution

This is no sandbox: the program can do all that you can.

Exit status: 0 if the program never failed, 1 if it did, 2 if it could not be tested.";

/// Run a program on many cases, and find the smallest input that breaks it
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The problem
    #[arg(value_parser = problem_parser())]
    problem: Problem,

    /// The program: a source file, a folder of sources or an executable
    #[arg(value_name = "PROGRAM", required_unless_present = "command")]
    named: Option<OsString>,

    /// The program as a command, or else the arguments of PROGRAM
    #[arg(last = true, value_name = "COMMAND")]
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

impl Args {
    pub(crate) fn run(self) -> Result<Outcome> {
        let stress = self.stress()?;
        let started = Instant::now();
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
            finding.save_all(&self.save).map_err(|error| messages::error(&failed(error))).ok()
        });
        // So is one that cannot be diagnosed.
        let diagnosis = finding.as_ref().map_or_else(Diagnosis::default, |finding| {
            let _bar = Bar::with_template(None, "{spinner} looking for the cause", |_| {});
            let diagnosis = stress.diagnose(finding, &coverage, &mill);
            diagnosis.map_err(|error| messages::warn(&error.to_string())).unwrap_or_default()
        });
        let summary = Summary { stress, coverage, elapsed, finding, diagnosis, saved };
        match self.format.format {
            ReportFormat::Text => stdout::print(summary.text())?,
            ReportFormat::Json => stdout::print(summary.json())?,
        }
        if let Some(warning) = summary.warning() {
            messages::warn(&warning);
        }
        Ok(if summary.finding.is_some() { Outcome::Negative } else { Outcome::Success })
    }

    fn stress(&self) -> Result<Stress> {
        let program = self.program.build(self.named.as_deref(), &self.command)?;
        let mut stress = Stress::new(self.problem, program);
        stress.sources.extend(self.named.iter().chain(self.command.first()).map(PathBuf::from));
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
