//! The subcommands, each a thin layer over the libraries.

mod explain;
mod generate;
mod solve;

use anyhow::Result;
use clap::Subcommand;

use crate::Outcome;

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    Solve(solve::Args),
    Explain(explain::Args),
    Gen(generate::Args),
}

impl Command {
    pub(crate) fn run(self) -> Result<Outcome> {
        match self {
            Self::Solve(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::Gen(args) => args.run(),
        }
    }
}
