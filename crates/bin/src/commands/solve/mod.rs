//! `casemill solve`: answer every case of an input.

mod with;

use std::{ffi::OsString, time::Instant};

use anyhow::{Result, bail};
use casemill_par::{Mill, Progress};
use indicatif::{DecimalBytes, HumanCount};

use crate::{
    Outcome,
    args::{InputArgs, OutputArgs, ProgramArgs, SolverArgs},
    files, messages,
    progress::Bar,
};

const EXAMPLES: &str = "\
Examples:
  casemill solve tests.in                  answers on standard output
  casemill solve tests.in.gz -o tests.ans  a compressed input; the file appears once it is whole
  ./generator | casemill solve --stats     from a pipe, with the throughput
  casemill solve --with sol.cpp tests.in   your own solution, on all cores
  casemill solve -p sum.ctd big.in --with -- pypy3 sol.py
                                           the same for any problem that has a description

Exit status: 0 if every case is answered, 1 if the program of --with fails, 2 for any error.";

/// Answer every case of an input, in the judge's format
#[derive(Debug, clap::Args)]
#[command(
    after_help = EXAMPLES,
    mut_group("ProgramArgs", |group| group.requires("with")),
    mut_arg("time_limit", |arg| arg.help("Its processor time [default: no limit]")),
)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    solver: SolverArgs,

    /// Show bytes, cases, time, throughput, threads and kernel on standard error
    #[arg(long)]
    stats: bool,

    /// Split the input, and run this solution on the parts: a source, an executable or a command
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["distances", "case_time_limit"])]
    with: Option<Option<OsString>>,

    /// After --with, the program as a command, or else the arguments of PROGRAM
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,

    #[command(flatten)]
    program: ProgramArgs,
}

impl Args {
    pub(crate) fn run(mut self) -> Result<Outcome> {
        let started = Instant::now();
        let mill = self.solver.mill()?;
        let (outcome, progress) = if let Some(named) = &self.with {
            let output = self.output.open(Some(&self.input), &mill)?;
            let program = with::build(&self.program, named.as_deref(), &self.command)?;
            for word in named.iter().chain(&self.command).chain(&program.words()) {
                files::refuse_to_overwrite(&self.output.output, word.as_ref())?;
            }
            let progress = Progress::default();
            (with::solve(&program, &self.input, &mill, &progress, output)?, progress)
        } else {
            self.take_file_after_dashes()?;
            self.solve_built_in(&mill)?;
            (Outcome::Success, mill.progress().clone())
        };
        if self.stats && outcome == Outcome::Success {
            show_stats(&mill, &progress, started.elapsed().as_secs_f64());
        }
        Ok(outcome)
    }

    /// Without `--with`, a `--` only ends the flags, as in `casemill solve -- -1.in`.
    fn take_file_after_dashes(&mut self) -> Result<()> {
        match self.command.as_slice() {
            [] => {}
            [file] if files::is_dash(&self.input.file) => self.input.file = file.into(),
            _ => bail!("a command after -- needs --with before it"),
        }
        Ok(())
    }

    fn solve_built_in(&self, mill: &Mill) -> Result<()> {
        if let Some(description) = self.input.problem.description()? {
            bail!(
                "{} describes only the input; name a solution with --with PROGRAM",
                description.name()
            );
        }
        let mut output = self.output.open(Some(&self.input), mill)?;
        let mut document = self.input.open(mill)?;

        let bar = Bar::start(mill.progress(), document.length());
        let solved = mill.solve_to_text(&mut document, |text| {
            bar.write(&mut output, text).map_err(casemill_par::Error::Io)
        });
        drop(bar);
        document.take_warnings().iter().for_each(messages::warning);
        solved?;
        Ok(output.finish()?)
    }
}

fn show_stats(mill: &Mill, progress: &Progress, seconds: f64) {
    let (bytes, cases) = (progress.bytes(), progress.cases());
    let per_second = |amount: u64| (amount as f64 / seconds) as u64;
    messages::print(&format!(
        "bytes       {bytes}\n\
         cases       {cases}\n\
         time        {seconds:.3} s\n\
         throughput  {}/s, {} cases/s\n\
         threads     {}\n\
         kernel      {}",
        DecimalBytes(per_second(bytes)),
        HumanCount(per_second(cases)),
        mill.threads(),
        mill.config().kernel,
    ));
}
