//! The first word after `stress`, which is the problem unless `--generator` makes that needless.

use std::ffi::{OsStr, OsString};

use clap::{
    Arg, Command,
    builder::{PossibleValue, TypedValueParser},
};

use crate::args::{Choice, ChoiceParser};

#[derive(Clone, Debug)]
pub(super) enum FirstWord {
    Problem(Choice),
    /// The program, or a mistake. Only the other arguments can tell.
    Other(OsString),
}

/// Takes any word, and lists the built-in problems for the help and the completions.
#[derive(Clone)]
pub(super) struct FirstWordParser;

impl TypedValueParser for FirstWordParser {
    type Value = FirstWord;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<FirstWord, clap::Error> {
        let choice = ChoiceParser.parse_ref(command, arg, value);
        Ok(choice.map_or_else(|_| FirstWord::Other(value.into()), FirstWord::Problem))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        ChoiceParser.possible_values()
    }
}
