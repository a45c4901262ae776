//! The subcommands, each a thin layer over the libraries.

mod audit;
mod audit_described;
mod bench;
mod check;
mod explain;
mod extract;
mod generate;
mod manual;
mod solve;
mod stress;
mod suite;
mod suite_gaps;
mod test;
mod validate;

use anyhow::Result;
use clap::Subcommand;

use crate::Outcome;

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    Solve(solve::Args),
    Explain(explain::Args),
    Gen(generate::Args),
    Extract(extract::Args),
    Stress(stress::Args),
    Test(test::Args),
    Bench(bench::Args),
    Validate(validate::Args),
    Check(check::Args),
    Audit(audit::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

impl Command {
    pub(crate) fn run(self) -> Result<Outcome> {
        match self {
            Self::Solve(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::Gen(args) => args.run(),
            Self::Extract(args) => args.run(),
            Self::Stress(args) => args.run(),
            Self::Test(args) => args.run(),
            Self::Bench(args) => args.run(),
            Self::Validate(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Audit(args) => args.run(),
            Self::Completions(args) => args.run(),
            Self::Man(args) => args.run(),
        }
    }
}
