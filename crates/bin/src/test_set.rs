//! The arguments of the commands that take a whole test set.

use std::path::PathBuf;

use anyhow::{Result, bail};
use casemill_io::Bounds;
use casemill_judge::{Entry, Rules, TestSet};
use clap::Args;

use crate::{
    bounds::BoundsArgs,
    options::{ProblemArgs, announce_terminal, is_dash},
    page::counted,
};

/// The most skipped files that a message names.
const NAMED: usize = 5;

#[derive(Debug, Args)]
pub(crate) struct TestSetArgs {
    /// Files, folders or zips; - is standard input
    #[arg(value_name = "PATH", default_value = "-")]
    pub(crate) paths: Vec<PathBuf>,

    #[command(flatten)]
    kind: ProblemArgs,

    #[command(flatten)]
    bounds: BoundsArgs,
}

impl TestSetArgs {
    /// The statements' rules as `preset` and then the flags change them. Flags that leave only one
    /// problem possible choose it.
    pub(crate) fn rules(&self, preset: fn(Bounds) -> Bounds) -> Result<Rules> {
        let (mut rules, mut possible, mut refusal) = (Rules::default(), Vec::new(), None);
        let is_wanted = |problem| self.kind.problem.is_none_or(|wanted| wanted == problem);
        for (problem, bounds) in rules.bounds_mut().filter(|(problem, _)| is_wanted(*problem)) {
            match self.bounds.apply(preset(*bounds)) {
                Ok(changed) => {
                    *bounds = changed;
                    possible.push(problem);
                }
                Err(error) => refusal = Some(error),
            }
        }
        rules.crlf = self.bounds.crlf;
        rules.problem = match (possible.as_slice(), refusal) {
            ([], Some(refusal)) => return Err(refusal),
            (&[only], _) => Some(only),
            _ => None,
        };
        Ok(rules)
    }

    /// The test set, if it holds a test or something that could not be looked into.
    pub(crate) fn find(&self) -> Result<TestSet> {
        match self.paths.iter().filter(|path| is_dash(path)).count() {
            0 => {}
            1 => announce_terminal(),
            _ => bail!("standard input can be read only once"),
        }
        let set = TestSet::find(&self.paths);
        if set.tests.is_empty() && set.failures.is_empty() {
            let others: Vec<_> = set.orphans.iter().chain(&set.skipped).cloned().collect();
            let hint = "an input is named like x.in, 01, in/x.txt, input1.txt or TASK.INP";
            match passed_over(&others) {
                Some(others) => bail!("no test was found ({hint}); {others}"),
                None => bail!("no test was found: there are no files"),
            }
        }
        Ok(set)
    }
}

/// Names the first few of `files`, if there are any.
pub(crate) fn passed_over(files: &[Entry]) -> Option<String> {
    let names: Vec<_> = files.iter().take(NAMED).map(Entry::name).collect();
    let (count, more) =
        (counted(files.len(), "file"), if files.len() > NAMED { ", …" } else { "" });
    (!names.is_empty()).then(|| format!("passed over {count}: {}{more}", names.join(", ")))
}
