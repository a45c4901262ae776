//! The arguments of the commands that take a whole test set.

use std::{ffi::OsString, path::PathBuf};

use anyhow::{Result, bail};
use casemill_io::Bounds;
use casemill_judge::{Descriptions, Rules, TestSet};
use clap::Args;

use super::{BoundsArgs, ProblemArgs};
use crate::files::{is_dash, note_if_stdin_is_terminal};

#[derive(Debug, Args)]
pub(crate) struct TestSetArgs {
    /// Files, folders or zips; - is standard input
    #[arg(value_name = "PATH", default_value = "-")]
    pub(crate) paths: Vec<PathBuf>,

    #[command(flatten)]
    problem: ProblemArgs,

    #[command(flatten)]
    bounds: BoundsArgs,
}

impl TestSetArgs {
    /// The rules for each problem: its statement's bounds, changed by `preset` and then by the flags.
    ///
    /// The flags may suit only one problem: `--min-side 200` is beyond the knight's largest side. Then the
    /// tests are taken to be for that problem. It is an error only if they suit none.
    pub(crate) fn rules(&self, preset: fn(Bounds) -> Bounds) -> Result<Rules> {
        let mut rules = Rules::default();
        let mut possible = Vec::new();
        let mut last_error = None;
        let is_wanted = |problem| self.problem.built_in().is_none_or(|wanted| wanted == problem);
        for (problem, bounds) in rules.bounds_mut().filter(|(problem, _)| is_wanted(*problem)) {
            match self.bounds.apply(preset(*bounds)) {
                Ok(changed) => {
                    *bounds = changed;
                    possible.push(problem);
                }
                Err(error) => last_error = Some(error),
            }
        }
        rules.crlf = self.bounds.crlf;
        rules.over_records = Some(self.bounds.flags());
        rules.problem = match (possible.as_slice(), last_error) {
            ([], Some(error)) => return Err(error),
            (&[only], _) => Some(only),
            _ => None,
        };
        Ok(rules)
    }

    /// The description that `-p` names, or else those of the packages that the tests of `set` lie in. The bounds of
    /// the built-in problems do not go with any.
    pub(crate) fn descriptions(&self, set: &mut TestSet) -> Result<Descriptions> {
        let descriptions = match self.problem.description()? {
            Some(description) => description.into(),
            None if self.problem.built_in().is_some() => Descriptions::default(),
            None => Descriptions::of_packages(set)?,
        };
        descriptions.all().into_iter().try_for_each(|it| self.bounds.refuse_beside(it))?;
        Ok(descriptions)
    }

    /// All that was given but the paths, for a command that is suggested to the user.
    pub(crate) fn as_flags(&self) -> Vec<OsString> {
        let problem = self.problem.as_argument().map(|problem| ["-p".into(), problem.into()]);
        let bounds =
            self.bounds.flags().words().into_iter().chain(self.bounds.crlf.then(|| "crlf".into()));
        let bounds = bounds
            .flat_map(|word| Vec::from_iter(format!("--{word}").split('=').map(OsString::from)));
        problem.into_iter().flatten().chain(bounds).collect()
    }

    /// Finds the tests under the paths. Finding none is an error, unless a path could not be read: that
    /// is among the set's `failures`, which the caller reports.
    pub(crate) fn find(&self) -> Result<TestSet> {
        match self.paths.iter().filter(|path| is_dash(path)).count() {
            0 => {}
            1 => note_if_stdin_is_terminal(),
            _ => bail!("standard input can be read only once"),
        }
        let set = TestSet::find(&self.paths);
        if set.tests.is_empty() && set.failures.is_empty() {
            bail!(set.why_empty());
        }
        Ok(set)
    }
}
