//! The flag `-p`, which names a built-in problem or the description of any other.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use casemill_ctd::Description;
use casemill_io::{Problem, has_extension};
use clap::{
    Arg, Args, Command,
    builder::{PossibleValue, TypedValueParser},
    error::{ContextKind, ContextValue},
};

use super::problem_parser;
use crate::shell;

/// A problem, as the user has named it.
#[derive(Clone, Debug)]
pub(crate) enum Choice {
    BuiltIn(Problem),
    Description(PathBuf),
}

#[derive(Debug, Args)]
pub(crate) struct ProblemArgs {
    /// The problem, where the content does not tell; or FILE.ctd, a description of any problem's input
    #[arg(short, long, value_parser = ChoiceParser)]
    problem: Option<Choice>,
}

impl ProblemArgs {
    /// The flag as a command shows it that takes [only a built-in problem](Self::built_in_only).
    pub(crate) fn without_descriptions(flag: Arg) -> Arg {
        flag.help("The problem, where the content does not tell")
    }

    /// The built-in problem, if one was named.
    pub(crate) fn built_in(&self) -> Option<Problem> {
        if let Some(Choice::BuiltIn(problem)) = self.problem { Some(problem) } else { None }
    }

    /// The same, for a command that must know the right answers.
    pub(crate) fn built_in_only(&self) -> Result<Option<Problem>> {
        if let Some(Choice::Description(path)) = &self.problem {
            bail!(
                "{} describes only an input, and this command must know the answers, as it does for \
                 `puzzle` and `knight`",
                path.display()
            );
        }
        Ok(self.built_in())
    }

    pub(crate) fn description_path(&self) -> Option<&Path> {
        if let Some(Choice::Description(path)) = &self.problem { Some(path) } else { None }
    }

    /// The value of `-p`, for a command that is suggested to the user.
    pub(crate) fn as_argument(&self) -> Option<PathBuf> {
        self.problem.as_ref().map(|choice| match choice {
            Choice::BuiltIn(problem) => problem.name().into(),
            Choice::Description(path) => shell::path_argument(path),
        })
    }

    /// Reads the description, if one was named.
    pub(crate) fn description(&self) -> Result<Option<Description>> {
        let Some(Choice::Description(path)) = &self.problem else { return Ok(None) };
        Ok(Some(Description::read(path)?))
    }
}

/// Takes a path that ends in `.ctd`, and leaves all else to the parser of the built-in problems. The help and the
/// completions then list those.
#[derive(Clone)]
pub(crate) struct ChoiceParser;

impl TypedValueParser for ChoiceParser {
    type Value = Choice;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Choice, clap::Error> {
        if has_extension(Path::new(value), &["ctd"]) {
            return Ok(Choice::Description(value.into()));
        }
        problem_parser().parse_ref(command, arg, value).map(Choice::BuiltIn).map_err(|mut error| {
            let tip = "the name of a description must end in .ctd";
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            error
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let values: Vec<_> = problem_parser().possible_values()?.collect();
        Some(Box::new(values.into_iter()))
    }
}
