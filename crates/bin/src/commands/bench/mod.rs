//! `casemill bench`.

mod chart;
mod report;

use std::{
    env, iter,
    num::NonZeroUsize,
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};
use casemill_gen::{Recipe, Shape};
use casemill_grade::{Bench, Grader, NotRun, Submission};
use casemill_io::{Bounds, Problem};
use casemill_run::Program;

use self::report::Report;
use crate::{
    Outcome,
    args::{
        ProgramArgs, SearchArgs, SeedArgs, ShapeArgs, SubmissionArgs, TableFormat, TableFormatArgs,
        parse_bytes, parse_range, problem_parser,
    },
    files, interrupt, messages,
    progress::Bar,
    stdout,
};

const EXAMPLES: &str = "\
Examples:
  casemill bench puzzle fast.cpp slow.py
  casemill bench puzzle solution.cpp --sides 4 --bytes 1MB,10MB,100MB     many small boards
  casemill bench knight solutions/ --sides 5..99 --bytes 1MB --enemies 8 --svg curves.svg

Exit status: 0 if no answer was wrong, 1 if a program failed other than by its time, 2 for an error.";

/// The name of casemill's own solver among the programs.
const OWN_NAME: &str = "casemill";

/// A small knight's board takes less time than a program needs to start, so each default input has many.
const DEFAULT_KNIGHT_BYTES: u64 = 1_000_000;

/// No smaller square board has enough tiles for the shape `overflow`.
const LEAST_OVERFLOW_SIDE: u32 = 257;

/// Time programs on inputs of growing size, beside casemill's own solver
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The problem
    #[arg(value_parser = problem_parser())]
    problem: Problem,

    #[command(flatten)]
    submissions: SubmissionArgs,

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
    program: ProgramArgs,
}

impl Args {
    pub(crate) fn run(self) -> Result<Outcome> {
        if let Some(path) = &self.svg {
            self.check_picture_path(path)?;
        }
        let bench = self.bench();
        let mill = self.search.mill()?;
        interrupt::watch();
        let picture = self.svg.as_ref().map(|path| files::open_output(path, None)).transpose()?;
        let template = self.program.apply(Program::new("", [""; 0]))?;
        let mut submissions = self.submissions.compile(&template, &self.program, mill.threads())?;
        submissions.push(self.own_solver(&template)?);

        let grader = Grader::new(1);
        let bar = Bar::of_runs(&grader.progress);
        let mut programs = bench.run(&submissions, &grader, &mill)?;
        let own = programs.pop().context("casemill's own solver has no curve")?;
        drop(bar);

        let report = Report { bench, programs, own };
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

    fn bench(&self) -> Bench {
        let mut recipe = Recipe::new(self.problem);
        self.shape.apply(&mut recipe);
        let sides = self.sides(recipe.shape);
        recipe.enemies.clone_from(&self.enemies);
        recipe.bounds = self.bounds(&sides);

        let mut bench = Bench::new(recipe, sides);
        bench.seed = self.seed.get();
        bench.runs = self.runs.get();
        bench.bytes = sorted(self.bytes.clone());
        if self.problem == Problem::Knight && self.sides.is_empty() && self.bytes.is_empty() {
            bench.bytes = vec![DEFAULT_KNIGHT_BYTES];
        }
        bench
    }

    fn sides(&self, shape: Shape) -> Vec<u32> {
        if !self.sides.is_empty() {
            return sorted(self.sides.iter().flat_map(doubling).collect());
        }
        // Where the lengths of the inputs grow, the boards stay the same.
        match (self.problem, shape, self.bytes.len() > 1) {
            (Problem::Puzzle, Shape::Overflow, true) => vec![LEAST_OVERFLOW_SIDE],
            (Problem::Puzzle, Shape::Overflow, false) => vec![LEAST_OVERFLOW_SIDE, 499, 999],
            (_, _, true) => vec![25],
            (Problem::Knight, _, false) => vec![13, 25, 49, 99],
            (_, _, false) => vec![31, 63, 125, 249, 499, 999],
        }
    }

    /// The statement's bounds, widened to hold what was asked for by name.
    fn bounds(&self, sides: &[u32]) -> Bounds {
        let statement = Bounds::of(self.problem);
        let largest = sides.last().copied().unwrap_or_default();
        if largest > statement.max_side {
            let most = statement.max_side;
            messages::note(&format!(
                "the statement allows no side over {most}, so a right program may fail"
            ));
        }
        let mut bounds = statement.usual();
        bounds.max_side = u32::MAX;
        bounds.allow_even |= self.allow_even;
        if let Some(enemies) = &self.enemies {
            bounds.max_enemies = (*enemies.end() as usize).min(casemill_knight::MAX_ENEMIES);
        }
        bounds
    }

    /// `casemill solve` on one thread, as the other programs are likely to have.
    fn own_solver(&self, template: &Program) -> Result<Submission> {
        let arguments = ["solve", "--problem", self.problem.name(), "--jobs", "1"];
        let mut program = Program::new(env::current_exe()?, arguments);
        program.time_limit = template.time_limit;
        program.memory_limit = program.memory_limit.max(template.memory_limit);
        Ok(Submission::new(OWN_NAME.into(), program.name().into(), Ok(program)))
    }
}

/// The start of `range`, its doubles, and its end. A double that is close to the end is left out.
fn doubling(range: &RangeInclusive<u32>) -> Vec<u32> {
    let (start, end) = (*range.start(), *range.end());
    let doubles = iter::successors(Some(start.max(1)), |side| side.checked_mul(2));
    let inner = doubles.take_while(|&side| side < end - end / 4);
    [start].into_iter().chain(inner).chain([end]).collect()
}

fn sorted<T: Ord>(mut values: Vec<T>) -> Vec<T> {
    values.sort();
    values.dedup();
    values
}
