//! `casemill explain`.

use std::{io, path::PathBuf};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Result, ensure};
use casemill_explain::{Explanation, Options};
use casemill_io::{Case, Document, Format, Knight, Problem, Puzzle};
use casemill_par::{Error, Mill};
use clap::value_parser;

use crate::{
    Outcome, closed_pipe,
    options::{InputArgs, OutputArgs, SolverArgs, destination, is_dash, open_output},
    page::{self, FormatArgs},
    progress::Bar,
    report,
};

const EXAMPLES: &str = "\
Examples:
  casemill explain tests.in --case 7                  the proof of the seventh answer
  casemill explain tests.in --case 7 --svg route.svg  and a picture of it
  casemill explain one.in --format json               for a program to replay";

/// Show why one case has its answer: moves that solve the puzzle, or the knight's route
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// The number of the case, from 1; not needed for a file of one case
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u64).range(1..=u64::MAX))]
    case: Option<u64>,

    #[command(flatten)]
    page: FormatArgs,

    /// Also draw the board in this file; - draws it on standard output instead of the text
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// List the moves even past 10,000 in text, or a puzzle's past 10,000,000 in JSON
    #[arg(long)]
    all_moves: bool,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    solver: SolverArgs,
}

impl Args {
    pub(crate) fn run(self) -> Result<Outcome> {
        let (mill, path) = (self.solver.mill()?, &self.output.output);
        let picture_only = is_dash(path) && self.svg.as_deref().is_some_and(is_dash);
        ensure!(
            picture_only
                || self.svg.as_deref().is_none_or(|svg| destination(svg) != destination(path)),
            "--svg and --output name the same file"
        );
        let mut output = self.output.open(Some(&self.input))?;
        let picture = self.svg.as_deref().map(|svg| open_output(svg, Some(&self.input.file)));
        let (picture, mut document) = (picture.transpose()?, self.input.open(&mill)?);

        let bar = Bar::start(mill.progress(), document.length());
        let explanation = self.explain(&mill, &mut document);
        drop(bar);
        document.take_warnings().iter().for_each(report::warning);
        let explanation = explanation?;

        // The picture comes first, as the reader of long text may close the pipe.
        if let Some(mut picture) = picture {
            let drawn = write!(picture, "{}", explanation.svg()).and_then(|()| picture.finish());
            closed_pipe::ignore(drawn)?;
        }
        let mut options = Options::default();
        options.all_moves = self.all_moves;
        options.colour = is_dash(path) && AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        match self.page.format {
            _ if picture_only => {}
            page::Format::Text => write!(output, "{}", explanation.text(options))?,
            page::Format::Json => write!(output, "{}", explanation.json(options))?,
        }
        output.finish()?;
        Ok(Outcome::Success)
    }

    fn explain(&self, mill: &Mill, document: &mut Document) -> Result<Explanation> {
        let (number, kernel) = (self.case.unwrap_or(1), mill.config().kernel);
        Ok(if document.problem() == Problem::Puzzle {
            let board =
                self.board::<Puzzle, _>(mill, document, |case| case.to_board(kernel, Vec::new()))?;
            let inversions = mill.inversions(&board);
            Explanation::puzzle(number, board, inversions)
        } else {
            let board = self.board::<Knight, _>(mill, document, |case| case.board.clone())?;
            let tour = mill.tour(number, &board)?;
            Explanation::knight(number, board, tour)
        })
    }

    /// What `keep` makes of the chosen case. Without a choice there must be no second one.
    fn board<F: Format, T>(
        &self,
        mill: &Mill,
        document: &mut Document,
        keep: impl Fn(Case<F::Board>) -> T,
    ) -> Result<T> {
        let (wanted, mut kept) = (self.case.map_or(1..=2, |case| case..=case), None);
        let picked = mill.pick::<F, _>(document, wanted, |case| {
            ensure!(kept.is_none(), "the input has several cases; choose one with --case N");
            kept = Some(keep(case));
            Ok(())
        });
        match picked {
            Err(error)
                if kept.is_none()
                    || !matches!(error.downcast_ref(), Some(Error::NoSuchCase { .. })) =>
            {
                Err(error)
            }
            _ => Ok(kept.expect("the case was picked")),
        }
    }
}
