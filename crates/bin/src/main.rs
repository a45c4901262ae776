//! The `casemill` command: arguments, results back in input order, messages and progress.

mod bounds;
mod commands;
mod interrupt;
mod options;
mod progress;
mod recipe;
mod report;

use std::{io, process::ExitCode};

use clap::Parser;

use crate::commands::Command;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Solve, generate, validate and stress-test two judge problems: the M × N sliding puzzle, and the
/// knight that captures every enemy
#[derive(Debug, Parser)]
#[command(version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Show no warnings, notes or progress
    #[arg(short, long, global = true)]
    quiet: bool,
}

const EXAMPLES: &str = "\
Examples:
  casemill solve tests.in -o tests.ans
  casemill solve --help

Exit status: 0 if all went well, 1 for a negative verdict, 2 for any error.";

/// How a command that did its job came out. Errors are exit status 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Success,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    report::set_quiet(cli.quiet);
    interrupt::watch();
    match cli.command.run() {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        // Whoever closed the pipe has all they wanted.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            report::error(&error);
            ExitCode::from(2)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
