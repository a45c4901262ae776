//! The flags that several commands share, so that each is spelled, explained and checked in one place.
//!
//! Each struct is a group of flags. A command includes it with `#[command(flatten)]`, and calls its
//! methods to get what the libraries take. The doc comment of a field is that flag's line in `--help`.

mod bounds;
mod format;
mod generation;
mod input_output;
mod mill;
mod parsers;
mod problem;
mod program;
mod submissions;
mod test_set;

pub(crate) use self::{
    bounds::BoundsArgs,
    format::{FormatArgs, ReportFormat, TableFormat, TableFormatArgs},
    generation::{SeedArgs, SeriesArgs, ShapeArgs, SizeArgs},
    input_output::{InputArgs, OutputArgs},
    mill::{SearchArgs, SolverArgs, ThreadArgs},
    parsers::{one_of, parse_bytes, parse_range, parse_time, problem_parser},
    problem::{Choice, ChoiceParser, ProblemArgs},
    program::ProgramArgs,
    submissions::SubmissionArgs,
    test_set::TestSetArgs,
};
