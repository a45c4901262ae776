//! The flags that several commands share, so that each is spelled, explained and checked in one place.
//!
//! Each struct is a group of flags. A command includes it with `#[command(flatten)]`, and calls its
//! methods to get what the libraries take. The doc comment of a field is that flag's line in `--help`.

mod bounds;
mod comparison;
mod contest;
mod format;
mod generation;
mod input_output;
mod mill;
mod parsers;
mod problem;
mod program;
mod reference;
mod settings;
mod submissions;
mod test_set;

use anyhow::{Result, bail};
use casemill_io::Problem;

pub(crate) use self::{
    bounds::BoundsArgs,
    comparison::ComparisonArgs,
    contest::ContestArgs,
    format::{FormatArgs, ReportFormat, TableFormat, TableFormatArgs},
    generation::{SeedArgs, SeriesArgs, ShapeArgs, SizeArgs},
    input_output::{InputArgs, OutputArgs},
    mill::{SearchArgs, SolverArgs, ThreadArgs},
    parsers::{one_of, parse_bytes, parse_range, parse_time, problem_parser},
    problem::{Choice, ChoiceParser, ProblemArgs},
    program::{ProgramArgs, compile_tool},
    reference::ReferenceArgs,
    settings::{SettingArgs, generator},
    submissions::SubmissionArgs,
    test_set::TestSetArgs,
};

/// The first of `flags` that was given. Each comes with whether it was.
pub(crate) fn first_given<const N: usize>(
    flags: [(bool, &'static str); N],
) -> Option<&'static str> {
    flags.into_iter().find_map(|(is_given, flag)| is_given.then_some(flag))
}

/// Fails if there is a `flag`, which is one that only the built-in problems take.
pub(crate) fn refuse_unless_built_in(flag: Option<&str>) -> Result<()> {
    let Some(flag) = flag else { return Ok(()) };
    bail!(
        "{flag} is only for the built-in problems; the inputs of a description are narrowed with --set"
    )
}

/// Fails if there is a `flag`, which is one that the built-in `problem` does not take.
pub(crate) fn refuse_for_built_in(flag: Option<&str>, problem: Problem) -> Result<()> {
    let Some(flag) = flag else { return Ok(()) };
    bail!(
        "{flag} is not for the built-in {problem} problem, whose inputs and answers casemill makes itself; it goes with FILE.ctd"
    )
}
