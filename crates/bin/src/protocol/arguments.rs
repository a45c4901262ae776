//! The words that a judge adds to a command line. They are meant for any validator, so most mean nothing to ours.

use std::{
    ffi::{OsStr, OsString},
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use clap::{Arg, ArgMatches, Command};

use super::Protocol;
use crate::files::is_dash;

impl Protocol {
    /// Parses the `arguments` that a judge passes to `command`.
    pub(crate) fn parse(
        self,
        mut command: Command,
        arguments: Vec<OsString>,
    ) -> Result<ArgMatches, clap::Error> {
        let arguments = match self {
            Self::Testlib => normalize_testlib_arguments(arguments),
            Self::Kattis => {
                // The flags of a group of tests come after those in the script `run`, and so replace them.
                command = command.args_override_self(true);
                command.build();
                without_unknown_flags(&command, arguments)
            }
            Self::Cms => arguments,
        };
        command.try_get_matches_from(arguments)
    }
}

/// Drops the flags that say which test is being run, such as `--testset pretests` or `--group=2`, which
/// may come anywhere. Also respells `-appes`, which clap would take for five short flags.
fn normalize_testlib_arguments(arguments: Vec<OsString>) -> Vec<OsString> {
    let mut words = arguments.into_iter().peekable();
    let mut kept = Vec::new();
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        let flag = text.split('=').next().unwrap_or_default();
        if flag.starts_with("--test") || flag == "--group" {
            // Without a `=`, the flag's value is the next word, unless that is another flag.
            if !text.contains('=') {
                words.next_if(|value| !value.as_encoded_bytes().starts_with(b"--"));
            }
        } else if text.eq_ignore_ascii_case("-appes") {
            kept.push("--appes".into());
        } else {
            kept.push(word);
        }
    }
    kept
}

/// Drops the flags that the subcommand in `arguments` does not have, since a Kattis package gives the same flags
/// to all its validators. The value of such a flag stays, as one more word without a meaning.
fn without_unknown_flags(command: &Command, mut arguments: Vec<OsString>) -> Vec<OsString> {
    let subcommand = arguments.iter().skip(1).find_map(|word| command.find_subcommand(word));
    let known: Vec<_> = subcommand.into_iter().flat_map(Command::get_arguments).collect();
    let files = arguments.iter().position(|word| word == "--").map(|at| arguments.split_off(at));
    arguments.retain(|word| !is_flag(word) || known.iter().any(|flag| is_spelling_of(word, flag)));
    arguments.extend(files.into_iter().flatten());
    arguments
}

fn is_flag(word: &OsStr) -> bool {
    matches!(word.as_encoded_bytes(), [b'-', _, ..])
}

fn is_spelling_of(word: &OsStr, flag: &Arg) -> bool {
    let word = word.to_string_lossy();
    match word.strip_prefix("--") {
        Some(long) => {
            let name = long.split('=').next();
            let aliases = flag.get_all_aliases().unwrap_or_default();
            flag.get_long().into_iter().chain(aliases).any(|it| Some(it) == name)
        }
        None => flag.get_short() == word.chars().nth(1),
    }
}

/// The words after `validate`, sorted into the input and the rest.
pub(crate) struct ValidatorWords<'a> {
    pub(crate) input: &'a Path,
    /// A word that was taken for a flag. If no input comes, it was more likely the name of a missing file.
    pub(crate) doubtful_flag: Option<&'a Path>,
}

impl Protocol {
    /// A judge gives the input on standard input, and a person may name a file. Under Kattis, a word that names
    /// no file is one of the package's flags, such as `max_n=10` or `connected`.
    pub(crate) fn sort_validator_words(self, words: &[PathBuf]) -> Result<ValidatorWords<'_>> {
        let has_flags = self == Self::Kattis && !io::stdin().is_terminal();
        let is_flag =
            |word: &Path| has_flags && !is_dash(word) && (word.is_dir() || !word.exists());
        let (flags, files): (Vec<_>, Vec<_>) =
            words.iter().map(PathBuf::as_path).partition(|word| is_flag(word));
        let (input, doubtful_flag) = match (&files[..], &flags[..]) {
            ([], &[flag]) if !flag.to_string_lossy().contains('=') => (Path::new("-"), Some(flag)),
            ([], _) => (Path::new("-"), None),
            (&[file], _) => (file, None),
            _ => bail!("a judge's validator takes one input, as a rule on standard input"),
        };
        Ok(ValidatorWords { input, doubtful_flag })
    }
}
