//! The arguments that mean the same in every command.

use std::{
    fs,
    io::{self, IsTerminal},
    num::NonZeroUsize,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Result, ensure};
use casemill_io::{Document, Input, Output, Problem};
use casemill_knight::DistanceMethod;
use casemill_par::{Config, Mill};
use casemill_simd::Kernel;
use clap::{
    Args,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
    value_parser,
};
use rustix::fs::{FileType, Stat};

use crate::{interrupt, report};

/// Far above any machine's cores, and below what a system refuses.
const MAX_THREADS: i64 = 1024;

/// Whether `path` stands for a standard stream.
pub(crate) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A parser that takes one of `choices`, each with its line in the help.
pub(crate) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = T>,
    describe: fn(T) -> PossibleValue,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().copied().map(describe)).map(move |name| {
        let is_named = |&&choice: &&T| describe(choice).get_name() == name;
        *choices.iter().find(is_named).expect("clap has checked the name")
    })
}

pub(crate) fn problem_parser() -> impl TypedValueParser<Value = Problem> {
    one_of([Problem::Puzzle, Problem::Knight], |problem| problem.name().into())
}

/// The file at `path`, or standard input for `-`.
pub(crate) fn open_input(path: &Path) -> Result<Input<'static>> {
    if !is_dash(path) {
        return Ok(Input::open(path)?);
    }
    announce_terminal();
    Ok(Input::stdin()?)
}

/// To be called before standard input is read, so that nobody waits for a program that waits for them.
pub(crate) fn announce_terminal() {
    if io::stdin().is_terminal() {
        report::note("waiting for input on the terminal: type or paste it, and end it with Ctrl-D");
    }
}

/// The file at `path`, or standard output for `-`. It must not be `input` under any name.
pub(crate) fn open_output(path: &Path, input: Option<&Path>) -> Result<Output> {
    let identity = |stat: rustix::io::Result<Stat>| {
        let stat = stat.ok().filter(|stat| FileType::from_raw_mode(stat.st_mode).is_file())?;
        Some((stat.st_dev, stat.st_ino))
    };
    let read = input.and_then(|input| {
        identity(if is_dash(input) {
            rustix::fs::fstat(io::stdin())
        } else {
            rustix::fs::stat(input)
        })
    });
    let written = identity(if is_dash(path) {
        rustix::fs::fstat(io::stdout())
    } else {
        rustix::fs::stat(path)
    });
    let name = if is_dash(path) { Path::new("standard output") } else { path };
    ensure!(
        read.is_none() || read != written,
        "{} is the input itself; write to another file",
        name.display()
    );
    if is_dash(path) {
        return Ok(Output::stdout()?);
    }
    interrupt::watch();
    Ok(Output::create(path)?)
}

/// Where writing to `path` ends up, whether or not a file is there yet.
pub(crate) fn destination(path: &Path) -> PathBuf {
    let path = if is_dash(path) { Path::new("/dev/stdout") } else { path };
    let unborn = || {
        let target = path.with_file_name(fs::read_link(path).unwrap_or(path.file_name()?.into()));
        let folder = Path::new(".").join(target.parent()?).canonicalize().ok()?;
        Some(folder.join(target.file_name()?))
    };
    path.canonicalize().ok().or_else(unborn).unwrap_or_else(|| path.into())
}

#[derive(Debug, Args)]
pub(crate) struct ProblemArgs {
    /// The problem, where the content does not tell
    #[arg(short, long, value_parser = problem_parser())]
    pub(crate) problem: Option<Problem>,
}

#[derive(Debug, Args)]
pub(crate) struct InputArgs {
    /// The input: text, gzip or zstd; - is standard input
    #[arg(default_value = "-")]
    pub(crate) file: PathBuf,

    #[command(flatten)]
    pub(crate) kind: ProblemArgs,
}

impl InputArgs {
    pub(crate) fn open(&self, mill: &Mill) -> Result<Document<'static>> {
        Ok(mill.open(open_input(&self.file)?, self.kind.problem)?)
    }
}

#[derive(Debug, Args)]
pub(crate) struct OutputArgs {
    /// Write to this file, which is replaced only on success; .gz and .zst are compressed
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    pub(crate) output: PathBuf,
}

impl OutputArgs {
    pub(crate) fn open(&self, input: Option<&InputArgs>) -> Result<Output> {
        open_output(&self.output, input.map(|input| input.file.as_path()))
    }
}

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
        value_parser = one_of([("auto", DistanceMethod::Auto), ("bfs", DistanceMethod::Bfs)], |(name, _)| name.into())
            .map(|(_, method)| method),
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
