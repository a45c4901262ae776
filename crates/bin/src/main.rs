//! The `casemill` command: arguments, results back in input order, messages and progress.

mod bounds;
mod closed_pipe;
mod commands;
mod interrupt;
mod options;
mod out_of_memory;
mod page;
mod progress;
mod protocol;
mod recipe;
mod report;
mod shell;
mod test_set;

use std::{
    env,
    ffi::OsString,
    path::Path,
    process::{self, ExitCode},
};

use clap::{
    Parser,
    error::{ContextKind, ContextValue, ErrorKind},
};

use crate::{
    commands::Command,
    protocol::{Protocol, Ruling},
};

#[global_allocator]
static ALLOCATOR: out_of_memory::Allocator = out_of_memory::Allocator;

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
  casemill solve tests.in -o tests.ans    answer every case
  casemill gen puzzle --suite tests/      write a strong test set
  casemill validate tests/                check it to the byte
  casemill stress knight -- ./solution    find the smallest input that breaks a program
  casemill explain tests.in --case 7      see why an answer is right

Exit status: 0 if all went well, 1 for a negative verdict, 2 for any error.";

/// How a command that did its job came out. Errors are exit status 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Success,
    /// The verdict is no: invalid data, a wrong answer, a weak test set.
    Negative,
    /// A part of the job could not be done, and that has been said.
    Failure,
    /// What a judge's protocol calls for.
    Status(u8),
}

fn main() -> ExitCode {
    casemill_stress::serve_if_helper();
    let arguments: Vec<_> = env::args_os().collect();
    let protocol = Protocol::asked_by(&arguments);
    out_of_memory::report_under(protocol);
    let outcome = match protocol {
        Some(protocol) => run_for_a_judge(protocol, arguments),
        None => run(parse(&arguments)).unwrap_or_else(|error| {
            if report::io_error(&error).is_some_and(closed_pipe::is_cause_of) {
                return Outcome::Success;
            }
            report::error(&error);
            Outcome::Failure
        }),
    };
    ExitCode::from(match outcome {
        Outcome::Success => 0,
        Outcome::Negative => 1,
        Outcome::Failure => 2,
        Outcome::Status(status) => status,
    })
}

/// Exits on a usage error. A file in the place of the command gets a tip.
fn parse(arguments: &[OsString]) -> Cli {
    Cli::try_parse_from(arguments).unwrap_or_else(|mut error| {
        let looks_like_a_file = |word: &&OsString| {
            Path::new(word).is_file() || Path::new(word).extension().is_some() || *word == "-"
        };
        if error.kind() == ErrorKind::InvalidSubcommand
            && let Some(file) = arguments.iter().skip(1).find(looks_like_a_file)
        {
            let line = shell::line(["casemill".as_ref(), "solve".as_ref(), file.as_os_str()]);
            let tip = format!("to answer its cases, run: {line}");
            error.remove(ContextKind::SuggestedSubcommand);
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        let has_controls = |word: &OsString| word.to_string_lossy().contains(report::is_control);
        if error.use_stderr() && arguments.iter().any(has_controls) {
            let status = error.exit_code();
            report::usage_error(error);
            process::exit(status);
        }
        error.exit()
    })
}

fn run(cli: Cli) -> anyhow::Result<Outcome> {
    report::set_quiet(cli.quiet);
    cli.command.run()
}

/// A judge reads one line and a status, and must not take an error of ours for a verdict.
fn run_for_a_judge(protocol: Protocol, arguments: Vec<OsString>) -> Outcome {
    let message = match Cli::try_parse_from(protocol.translate(arguments)) {
        Ok(cli) => match run(Cli { quiet: true, ..cli }) {
            Ok(outcome) => return outcome,
            Err(error) => error.to_string(),
        },
        Err(help) if !help.use_stderr() => help.exit(),
        Err(usage) => {
            let usage = usage.to_string();
            let cause = usage.lines().take_while(|line| !line.is_empty()).map(str::trim);
            cause.collect::<Vec<_>>().join(" ").trim_start_matches("error: ").into()
        }
    };
    protocol.rule(Ruling::Failed, &message)
}
