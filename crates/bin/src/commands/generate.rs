//! `casemill gen`: write generated cases, and their answers if asked. `--suite` is in [`super::suite`].

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use casemill_gen::{Amount, Generator, Recipe, Stream};
use casemill_io::{Bounds, Output, Problem};
use casemill_knight::MAX_ENEMIES;
use indicatif::DecimalBytes;

use super::suite::SuiteArgs;
use crate::{
    Outcome,
    args::{BoundsArgs, OutputArgs, SearchArgs, SeriesArgs, ShapeArgs, SizeArgs, problem_parser},
    closed_pipe,
    files::{open_output, resolve_output_path},
    progress::Bar,
};

const DEFAULT_AMOUNT: Amount = Amount::Cases(10);

const EXAMPLES: &str = "\
Examples:
  casemill gen puzzle                                       ten small boards
  casemill gen knight --cases 50 --rows 5..99 --cols 5..99 -o 1.in --answers 1.ans
  casemill gen puzzle --shape overflow --cols 300 --blank odd-row
  casemill gen puzzle --bytes 10GB --rows 999 --cols 999 --shard 3/8 -o 3.in.zst
  casemill gen knight --suite tests                         a complete test set";

/// Write judge-ready cases, the same for the same arguments
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The problem
    #[arg(value_parser = problem_parser())]
    problem: Problem,

    #[command(flatten)]
    series: SeriesArgs,

    #[command(flatten)]
    output: OutputArgs,

    /// Write the answers to this file
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,

    #[command(flatten)]
    search: SearchArgs,

    #[command(flatten)]
    shape: ShapeArgs,

    #[command(flatten)]
    sizes: SizeArgs,

    #[command(flatten)]
    bounds: BoundsArgs,

    /// Allow any sides and up to 1,000 enemies
    #[arg(long, help_heading = "Bounds")]
    beyond_bounds: bool,

    #[command(flatten)]
    suite: SuiteArgs,
}

impl Args {
    pub(crate) fn run(self) -> Result<Outcome> {
        if self.suite.suite.is_some() {
            let bounds = self.bounds.apply(Bounds::of(self.problem).usual())?;
            let mill = self.search.mill()?;
            return self.suite.run(self.problem, bounds, self.series.seed(), &mill);
        }
        let generator = Generator::new(&self.recipe()?, self.series.seed())?;
        let amount = self.series.amount().unwrap_or(DEFAULT_AMOUNT);
        let stream = Stream::new(generator, amount, self.series.shard())?;
        let mill = self.search.mill()?;
        let mut output = self.output.open(None)?;
        let mut answers = self.open_answers()?;

        let progress = mill.progress().clone();
        let template = "{bar:24} {human_pos} of {human_len} cases, {msg}, {eta} left";
        let bar = Bar::with_template(Some(stream.cases()), template, move |bar| {
            bar.set_position(progress.cases());
            bar.set_message(DecimalBytes(progress.bytes()).to_string());
        });
        stream.write_in_time(&mill, answers.is_some(), |text, answer_text| -> Result<()> {
            let written = bar.write(&mut output, text);
            let Some(answers) = &mut answers else { return Ok(written?) };
            // At least one of the two outputs is a named file. It must be completed even if the other
            // is standard output and its reader has left.
            closed_pipe::ignore(written)?;
            Ok(closed_pipe::ignore(bar.write(answers, answer_text))?)
        })?;
        drop(bar);
        for output in [output].into_iter().chain(answers) {
            closed_pipe::ignore(output.finish())?;
        }
        Ok(Outcome::Success)
    }

    fn recipe(&self) -> Result<Recipe> {
        let mut bounds = Bounds::of(self.problem);
        if self.beyond_bounds {
            bounds.min_side = 1;
            bounds.max_side = u32::MAX;
            bounds.allow_even = true;
            bounds.max_enemies = MAX_ENEMIES;
        }
        let mut recipe = Recipe::new(self.problem);
        self.shape.apply(&mut recipe);
        recipe.bounds = self.bounds.apply(bounds)?;
        self.sizes.apply(&mut recipe);
        Ok(recipe)
    }

    fn open_answers(&self) -> Result<Option<Output>> {
        let Some(answers) = &self.answers else { return Ok(None) };
        let destination = resolve_output_path(answers);
        ensure!(
            destination != resolve_output_path(&self.output.output)
                || destination == Path::new("/dev/null"),
            "the cases and the answers would go to the same place; give each a file of its own"
        );
        open_output(answers, None).map(Some)
    }
}
