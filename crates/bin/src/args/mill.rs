//! The flags that configure the [`Mill`], the pipeline of worker threads.
//!
//! The three groups are nested: [`SolverArgs`] includes [`SearchArgs`], which includes [`ThreadArgs`].
//! A command takes the smallest group that has all it needs, so that it offers no flag without an effect.

use std::{num::NonZeroUsize, time::Duration};

use anyhow::Result;
use casemill_knight::DistanceMethod;
use casemill_par::{Config, Mill};
use casemill_simd::Kernel;
use clap::{Args, builder::TypedValueParser, value_parser};

use super::parsers::one_of;

/// The limit of `--jobs`: more than a machine has cores, but few enough for a system to start.
const MAX_THREADS: i64 = 1024;

#[derive(Debug, Args)]
pub(crate) struct ThreadArgs {
    /// The number of working threads [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_THREADS))]
    jobs: Option<u16>,
}

impl ThreadArgs {
    pub(crate) fn mill(&self) -> Result<Mill> {
        self.config().map(Mill::new)
    }

    fn config(&self) -> Result<Config> {
        let mut config = Config::default();
        config.threads = self.jobs.and_then(|jobs| NonZeroUsize::new(jobs.into()));
        config.kernel = Kernel::from_env()?;
        Ok(config)
    }
}

/// For a command that may have to prove a knight's tour.
#[derive(Debug, Args)]
pub(crate) struct SearchArgs {
    #[command(flatten)]
    threads: ThreadArgs,

    /// Stop with an error if one knight case takes longer than this to prove, such as 30s
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    case_time_limit: Option<Duration>,
}

impl SearchArgs {
    /// The flag that is only for the knight, if it was given.
    pub(crate) fn given_flag(&self) -> Option<&'static str> {
        self.case_time_limit.map(|_| "--case-time-limit")
    }

    pub(crate) fn mill(&self) -> Result<Mill> {
        self.config().map(Mill::new)
    }

    fn config(&self) -> Result<Config> {
        let mut config = self.threads.config()?;
        config.case_time_limit = self.case_time_limit;
        Ok(config)
    }
}

/// For a command that solves the cases of an input, and so lets the user choose the method too.
#[derive(Debug, Args)]
pub(crate) struct SolverArgs {
    #[command(flatten)]
    search: SearchArgs,

    /// How the knight's distances are found: closed forms, or a breadth-first search from each piece
    #[arg(
        long,
        value_name = "METHOD",
        default_value = "auto",
        value_parser = distance_method_parser(),
    )]
    distances: DistanceMethod,
}

impl SolverArgs {
    pub(crate) fn mill(&self) -> Result<Mill> {
        let mut config = self.search.config()?;
        config.distances = self.distances;
        Ok(Mill::new(config))
    }
}

fn distance_method_parser() -> impl TypedValueParser<Value = DistanceMethod> {
    let methods = [("auto", DistanceMethod::Auto), ("bfs", DistanceMethod::Bfs)];
    one_of(methods, |(name, _)| name.into()).map(|(_, method)| method)
}
