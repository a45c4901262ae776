//! `casemill solve`: answer every case of an input.

use std::time::Instant;

use anyhow::Result;
use casemill_par::Mill;
use indicatif::{DecimalBytes, HumanCount};

use crate::{
    Outcome,
    args::{InputArgs, OutputArgs, SolverArgs},
    messages,
    progress::Bar,
};

const EXAMPLES: &str = "\
Examples:
  casemill solve tests.in                  answers on standard output
  casemill solve tests.in.gz -o tests.ans  a compressed input; the file appears once it is whole
  ./generator | casemill solve --stats     from a pipe, with the throughput";

/// Answer every case of an input, in the judge's format
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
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
}

impl Args {
    pub(crate) fn run(self) -> Result<Outcome> {
        let started = Instant::now();
        let mill = self.solver.mill()?;
        let mut output = self.output.open(Some(&self.input))?;
        let mut document = self.input.open(&mill)?;

        let bar = Bar::start(mill.progress(), document.length());
        let solved = mill.solve_to_text(&mut document, |text| {
            bar.write(&mut output, text).map_err(casemill_par::Error::Io)
        });
        drop(bar);
        document.take_warnings().iter().for_each(messages::warning);
        solved?;
        output.finish()?;
        if self.stats {
            show_stats(&mill, started.elapsed().as_secs_f64());
        }
        Ok(Outcome::Success)
    }
}

fn show_stats(mill: &Mill, seconds: f64) {
    let (bytes, cases) = (mill.progress().bytes(), mill.progress().cases());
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
