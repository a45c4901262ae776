//! The flags that several commands share, so that each is spelled, explained and checked in one place.
//!
//! Each struct is a group of flags. A command includes it with `#[command(flatten)]`, and calls its
//! methods to get what the libraries take. The doc comment of a field is that flag's line in `--help`.

mod input_output;
mod mill;
mod parsers;

pub(crate) use self::{
    input_output::{InputArgs, OutputArgs, ProblemArgs},
    mill::{SearchArgs, SolverArgs, ThreadArgs},
    parsers::{one_of, parse_range, problem_parser},
};
