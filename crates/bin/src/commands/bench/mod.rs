//! `casemill bench`.

mod built_in;
mod chart;
mod described;
mod report;

use std::{
    num::NonZeroUsize,
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, ensure};
use casemill_grade::{Grader, NotRun, Submission};
use casemill_par::Mill;
use casemill_run::Program;

use self::{
    described::SettingList,
    report::{Report, ShownInput},
};
use crate::{
    Outcome,
    args::{
        Choice, ChoiceParser, ProgramArgs, ReferenceArgs, SearchArgs, SeedArgs, ShapeArgs,
        SubmissionArgs, TableFormat, TableFormatArgs, parse_bytes, parse_range,
    },
    files, interrupt, messages,
    progress::Bar,
    stdout,
};

const EXAMPLES: &str = "\
Examples:
  casemill bench sum.ctd --set n=1000,10000,100000 fast.cpp slow.py
  casemill bench puzzle fast.cpp slow.py
  casemill bench puzzle solution.cpp --sides 4 --bytes 1MB,10MB,100MB     many small boards
  casemill bench knight solutions/ --sides 5..99 --bytes 1MB --enemies 8 --svg curves.svg

Exit status: 0 if no answer was wrong, 1 if a program failed other than by its time, 2 for an error.";

/// Time programs on inputs of growing size, and tell how their times grow
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The problem, or FILE.ctd, a description of any problem's input
    #[arg(value_parser = ChoiceParser)]
    problem: Choice,

    #[command(flatten)]
    submissions: SubmissionArgs,

    /// Pin a variable of FILE.ctd; one may have a list, such as n=1000,10000,100000
    #[arg(long, value_name = "NAME=VALUES")]
    set: Vec<SettingList>,

    /// The sides of the boards, such as 9,99,999; A..B doubles from A to B [default: puzzle 31..999, knight 13..99]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse_range::<u32>)]
    sides: Vec<RangeInclusive<u32>>,

    /// The lengths of the inputs, such as 1MB,10MB [default: one board; for the knight without --sides, 1MB]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse_bytes)]
    bytes: Vec<u64>,

    /// The runs of each program on each input, of which the median counts
    #[arg(long, value_name = "N", default_value = "3")]
    runs: NonZeroUsize,

    /// Draw the times in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    #[command(flatten)]
    format: TableFormatArgs,

    #[command(flatten)]
    seed: SeedArgs,

    #[command(flatten)]
    shape: ShapeArgs,

    /// The number of enemies, N or A..B
    #[arg(long, value_name = "RANGE", value_parser = parse_range::<u32>)]
    enemies: Option<RangeInclusive<u32>>,

    /// Keep a puzzle with an even side square; the statement forbids that, so it gets one more column
    #[arg(long)]
    allow_even: bool,

    #[command(flatten)]
    search: SearchArgs,

    #[command(flatten)]
    reference: ReferenceArgs,

    #[command(flatten)]
    program: ProgramArgs,
}

impl Args {
    pub(crate) fn run(self) -> Result<Outcome> {
        match &self.problem {
            Choice::BuiltIn(problem) => self.run_built_in(*problem),
            Choice::Description(path) => self.run_described(path),
        }
    }

    /// Compiles the programs, has `measure` time them, and prints its report. It also gets the template of
    /// their limits.
    fn measure_and_report<Input: ShownInput>(
        &self,
        measure: impl FnOnce(Vec<Submission>, &Program, &Grader, &Mill) -> Result<Report<Input>>,
    ) -> Result<Outcome> {
        if let Some(path) = &self.svg {
            self.check_picture_path(path)?;
        }
        let mill = self.search.mill()?;
        interrupt::watch();
        let picture = self.svg.as_ref().map(|path| files::open_output(path, None)).transpose()?;
        let template = self.program.apply(Program::new("", [""; 0]))?;
        let submissions = self.submissions.compile(&template, &self.program, mill.threads())?;

        let grader = Grader::new(1);
        let bar = Bar::of_runs(&grader.progress);
        let report = measure(submissions, &template, &grader, &mill)?;
        drop(bar);

        match self.format.format {
            TableFormat::Text => stdout::print(report.text())?,
            TableFormat::Json => stdout::print(format_args!("{:#}", report.json()))?,
            TableFormat::Csv => stdout::print(report.csv()?)?,
        }
        if let Some(mut picture) = picture {
            picture.write(chart::svg(&report)?.as_bytes())?;
            picture.finish()?;
        }
        let mut outcome = Outcome::Success;
        for curve in report.curves() {
            if let Some(NotRun::NotTested(reason)) = &curve.not_run {
                messages::error(&anyhow!("{} was not tested: {reason}", curve.name));
                outcome = Outcome::Failure;
            } else if outcome == Outcome::Success
                && (curve.not_run.is_some() || curve.first_fault().is_some())
            {
                outcome = Outcome::Negative;
            }
        }
        Ok(outcome)
    }

    /// Refuses a `path` at which the picture would replace a program, as it would if its name were forgotten.
    fn check_picture_path(&self, path: &Path) -> Result<()> {
        ensure!(!files::is_dash(path), "standard output is for the table; give --svg a file");
        let compiler = self.program.compiler()?;
        let target = files::resolve_output_path(path);
        let is_named = self.submissions.paths().any(|it| files::resolve_output_path(it) == target);
        ensure!(
            !is_named && !Submission::is_program(&target, &compiler),
            "{} is a program; give --svg a file for the picture, such as curves.svg",
            path.display()
        );
        Ok(())
    }
}

fn sorted<T: Ord>(mut values: Vec<T>) -> Vec<T> {
    values.sort();
    values.dedup();
    values
}
