//! The flags that fit a suite to a contest: its subtasks, its budgets and its time limit.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use casemill_gen::Subtask;
use casemill_io::{Bounds, Problem};
use casemill_judge::{BoundFlags, SuitePlan};
use clap::{
    Args, Command, FromArgMatches,
    error::{ContextKind, ErrorKind},
    value_parser,
};

use super::{BoundsArgs, bounds::with_flags, parse_bytes, parse_time};

const BOUND_NAMES: &str =
    "min-side=N, max-side=N, max-cases=N, max-enemies=N, allow-even and allow-unreachable";

#[derive(Debug, Args)]
pub(crate) struct ContestArgs {
    /// At most so many tests; they catch as many known mistakes as fit
    #[arg(long, value_name = "N", requires = "suite", value_parser = value_parser!(u32).range(1..))]
    tests: Option<u32>,

    /// At most so much data in all inputs and answers, such as 2MB
    #[arg(long, value_name = "SIZE", requires = "suite", value_parser = parse_bytes)]
    max_bytes: Option<u64>,

    /// A group of tests under its own bounds, such as 20:max-enemies=3,max-side=8; give one for each, the easiest first
    #[arg(long = "subtask", value_name = "POINTS:BOUND=VALUE,…", requires = "suite")]
    #[arg(value_parser = parse_subtask)]
    subtasks: Vec<SubtaskArg>,

    /// The judge's time limit, which slow methods must exceed wherever the bounds allow it
    #[arg(long, value_name = "TIME", requires = "suite", value_parser = parse_time)]
    time_limit: Option<Duration>,
}

/// The value of one `--subtask`.
#[derive(Clone, Copy, Debug)]
struct SubtaskArg {
    points: u32,
    flags: BoundFlags,
}

fn parse_subtask(text: &str) -> Result<SubtaskArg> {
    let (points, bounds) = text.split_once(':').unwrap_or((text, ""));
    // To DMOJ and Hydro, 0 points mean something else than a group that earns nothing.
    let points = points.trim().parse().ok().filter(|&points| points > 0);
    let points = points.context("expected whole points from 1 first, as in 20:max-side=8")?;

    // A bound is read as its flag is, so that both take the same values.
    let flag = |bound: &str| {
        let bound = bound.trim_start_matches('-').replace('_', "-");
        match bound.split_once('=') {
            Some((name, "true" | "yes" | "1")) if name.starts_with("allow-") => format!("--{name}"),
            _ => format!("--{bound}"),
        }
    };
    let bounds: String = bounds.split('=').map(str::trim).collect::<Vec<_>>().join("=");
    let words = bounds.split(',').flat_map(str::split_whitespace).map(flag);
    let parser = BoundsArgs::augment_args(Command::new("subtask"));
    let matches = parser.no_binary_name(true).disable_help_flag(true).try_get_matches_from(words);
    let args = matches.and_then(|it| BoundsArgs::from_arg_matches(&it)).map_err(bad_bound)?;
    ensure!(!args.crlf, "`crlf` is no bound; the bounds are {BOUND_NAMES}");
    Ok(SubtaskArg { points, flags: args.flags() })
}

/// Words clap's `error` about a flag as one about a bound of a subtask.
fn bad_bound(error: clap::Error) -> anyhow::Error {
    let flag = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let name = flag.trim_start_matches('-').trim_end_matches(" <N>");
    match (error.kind(), std::error::Error::source(&error)) {
        (ErrorKind::UnknownArgument, _) => {
            anyhow!("`{name}` is no bound; the bounds are {BOUND_NAMES}")
        }
        (ErrorKind::ArgumentConflict, _) => anyhow!("`{name}` is given twice"),
        (ErrorKind::TooManyValues, _) => anyhow!("`{name}` can only be given or left out"),
        (_, Some(cause)) => anyhow!("`{name}`: {cause}"),
        (_, None) => anyhow!("`{name}` needs a number, as in {name}=8"),
    }
}

impl ContestArgs {
    /// The plan of the suite that these flags ask for.
    pub(crate) fn plan(
        &self,
        problem: Problem,
        bounds: &BoundsArgs,
        seed: u64,
    ) -> Result<SuitePlan> {
        let subtasks = self.subtasks(problem, bounds)?;
        let bounds = match subtasks.last() {
            Some(last) => last.bounds,
            None => bounds.apply(Bounds::of(problem).usual())?,
        };
        let mut plan = SuitePlan::new(problem, bounds);
        plan.seed = seed;
        plan.subtasks = subtasks;
        plan.max_tests = self.tests.map(|tests| tests as usize);
        plan.max_bytes = self.max_bytes;
        plan.time_limit = self.time_limit;
        Ok(plan)
    }

    /// The subtasks. Each has the suite's `bounds` where it names none of its own.
    fn subtasks(&self, problem: Problem, bounds: &BoundsArgs) -> Result<Vec<Subtask>> {
        let of_suite = bounds.flags();
        let inherited = of_suite.apply(Bounds::of(problem).usual());
        let subtask = |SubtaskArg { points, flags }: &SubtaskArg| {
            ensure!(
                flags.max_enemies.is_none() && !flags.allow_unreachable
                    || Bounds::of(problem).max_enemies > 0,
                "the {problem} has no enemies"
            );
            if let Some(bound) = first_wider(flags, &of_suite) {
                bail!("its {bound} goes beyond --{bound}, which holds for the whole suite");
            }
            Ok(Subtask::new(*points, with_flags(inherited, flags)?))
        };
        let numbered = self.subtasks.iter().zip(1..);
        let subtasks = numbered.map(|(arg, number)| {
            subtask(arg).map_err(|error: anyhow::Error| anyhow!("subtask {number}: {error}"))
        });
        subtasks.collect()
    }

    /// The words of a command that asks for the same tests. None of them needs quotes.
    pub(crate) fn command(&self, problem: Problem, bounds: &BoundsArgs, seed: u64) -> Vec<String> {
        let mut flags = bounds.flags().words();
        flags.push(format!("seed={seed}"));
        flags.extend(self.tests.map(|tests| format!("tests={tests}")));
        flags.extend(self.max_bytes.map(|bytes| format!("max-bytes={bytes}")));
        let time = self.time_limit.map(|time| humantime::format_duration(time).to_string());
        flags.extend(time.map(|time| format!("time-limit={}", time.replace(' ', ""))));
        for SubtaskArg { points, flags: own } in &self.subtasks {
            flags.push(format!("subtask={points}:{}", own.words().join(",")));
        }
        let start = ["casemill", "gen", problem.name()].map(String::from);
        start.into_iter().chain(flags.iter().map(|flag| format!("--{flag}"))).collect()
    }
}

/// The name of the first bound that both give, and in which `own` allows more than `outer`.
fn first_wider(own: &BoundFlags, outer: &BoundFlags) -> Option<&'static str> {
    fn exceeds<T: Ord>(first: Option<T>, second: Option<T>) -> bool {
        first.zip(second).is_some_and(|(first, second)| first > second)
    }
    super::first_given([
        (exceeds(outer.min_side, own.min_side), "min-side"),
        (exceeds(own.max_side, outer.max_side), "max-side"),
        (exceeds(own.max_cases, outer.max_cases), "max-cases"),
        (exceeds(own.max_enemies, outer.max_enemies), "max-enemies"),
    ])
}
