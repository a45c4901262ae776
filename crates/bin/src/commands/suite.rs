//! `casemill gen --suite`: write a complete test set into a folder.

use std::{env, path::PathBuf};

use anyhow::{Context, Result};
use casemill_io::Problem;
use casemill_judge::{Layout, Package};
use casemill_par::Mill;
use clap::builder::PossibleValue;
use indicatif::DecimalBytes;

use crate::{
    Outcome,
    args::{BoundsArgs, ContestArgs, one_of},
    interrupt, messages,
    progress::Bar,
    text::counted,
};

/// The flags of `gen` that cannot go with `--suite`, which chooses its cases and files by itself.
const CONFLICTING_FLAGS: [&str; 12] = [
    "cases",
    "bytes",
    "shard",
    "output",
    "answers",
    "shape",
    "blank",
    "only",
    "rows",
    "cols",
    "enemies",
    "beyond_bounds",
];

/// Each layout, with its name for `--layout` and its line in the help.
const LAYOUTS: [(Layout, &str, &str); 7] = [
    (Layout::Ans, "ans", "x.in and x.ans: DOMjudge"),
    (Layout::Out, "out", "x.in and x.out: online-judge-tools, DMOJ, Luogu"),
    (Layout::Kattis, "kattis", "a Kattis package's data, with both validators"),
    (Layout::Polygon, "polygon", "01 and 01.a"),
    (Layout::LibraryChecker, "library-checker", "in/x.in and out/x.out"),
    (Layout::Hydro, "hydro", "input1.txt and output1.txt: Hydro, HackerRank"),
    (Layout::Themis, "themis", "TEST01/KNIGHT.INP and TEST01/KNIGHT.OUT"),
];

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "A whole test set")]
pub(super) struct SuiteArgs {
    /// Write a complete test set with its answers into this folder; no other file there is overwritten
    #[arg(long, value_name = "DIR", conflicts_with_all = CONFLICTING_FLAGS)]
    pub(super) suite: Option<PathBuf>,

    /// How its files are named [default: ans]
    #[arg(long, requires = "suite", value_parser = one_of(LAYOUTS.iter(), |(_, name, about)| {
        PossibleValue::new(name).help(about)
    }))]
    layout: Option<&'static (Layout, &'static str, &'static str)>,

    #[command(flatten)]
    contest: ContestArgs,
}

impl SuiteArgs {
    pub(super) fn run(
        &self,
        problem: Problem,
        bounds: &BoundsArgs,
        seed: u64,
        mill: &Mill,
    ) -> Result<Outcome> {
        let folder = self.suite.as_ref().expect("a suite was asked for");
        let layout = self.layout.map_or(Layout::default(), |(layout, ..)| *layout);
        let program = env::current_exe().context("cannot find casemill's own binary")?;

        interrupt::watch();
        let bar = Bar::start(mill.progress(), None);
        let mut suite = self.contest.suite(problem, bounds, seed, mill)?;
        suite.command = self.contest.command(problem, bounds, seed);
        suite.command.extend(self.layout.map(|(_, name, _)| format!("--layout={name}")));
        let tests = counted(suite.inputs.len(), "test");
        let package = Package::new(suite, layout, mill, &program)?;
        package.write(folder)?;
        drop(bar);
        messages::note(&format!(
            "wrote {tests}, {}, to {}",
            DecimalBytes(package.bytes()),
            folder.display()
        ));
        Ok(Outcome::Success)
    }
}
