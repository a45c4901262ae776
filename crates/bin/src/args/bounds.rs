//! The flags that change the statement's bounds, the same in every command.

use anyhow::{Result, ensure};
use casemill_ctd::Description;
use casemill_io::Bounds;
use casemill_judge::BoundFlags;
use casemill_knight::MAX_ENEMIES;
use clap::{Args, value_parser};

#[derive(Debug, Args)]
#[command(next_help_heading = "Bounds")]
pub(crate) struct BoundsArgs {
    /// The fewest rows or columns [default: puzzle 2, knight 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    min_side: Option<u32>,

    /// The most rows or columns [default: puzzle 999, knight 105]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_side: Option<u32>,

    /// The most cases in a file [default: any number]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    max_cases: Option<u64>,

    /// The most enemies on a board [default: 104; in stress, audit and suites, 10]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(..=MAX_ENEMIES as i64))]
    max_enemies: Option<u16>,

    /// Allow puzzles with two even sides
    #[arg(long)]
    allow_even: bool,

    /// Allow enemies that the knight cannot reach
    #[arg(long)]
    allow_unreachable: bool,

    /// Allow lines that end with CRLF as well as LF; generated cases keep to LF
    #[arg(long)]
    pub(crate) crlf: bool,
}

impl BoundsArgs {
    /// One of the flags that change a bound, if any was given.
    pub(crate) fn given_flag(&self) -> Option<&'static str> {
        super::first_given([
            (self.min_side.is_some(), "--min-side"),
            (self.max_side.is_some(), "--max-side"),
            (self.max_cases.is_some(), "--max-cases"),
            (self.max_enemies.is_some(), "--max-enemies"),
            (self.allow_even, "--allow-even"),
            (self.allow_unreachable, "--allow-unreachable"),
        ])
    }

    /// Fails if a bound was given, since `description` has its own and the flag would do nothing.
    pub(crate) fn refuse_beside(&self, description: &Description) -> Result<()> {
        ensure!(
            self.given_flag().is_none(),
            "the flags for bounds are for the built-in problems; change the bounds in {}",
            description.name()
        );
        Ok(())
    }

    pub(crate) fn flags(&self) -> BoundFlags {
        let mut flags = BoundFlags::default();
        flags.min_side = self.min_side;
        flags.max_side = self.max_side;
        flags.max_cases = self.max_cases;
        flags.max_enemies = self.max_enemies.map(usize::from);
        flags.allow_even = self.allow_even;
        flags.allow_unreachable = self.allow_unreachable;
        flags
    }

    /// `bounds` with each flag that was given in the place of its default.
    pub(crate) fn apply(&self, bounds: Bounds) -> Result<Bounds> {
        with_flags(bounds, &self.flags())
    }
}

/// `bounds` as `flags` change them, unless that leaves no side.
pub(crate) fn with_flags(bounds: Bounds, flags: &BoundFlags) -> Result<Bounds> {
    let bounds = flags.apply(bounds);
    let Bounds { min_side, max_side, .. } = bounds;
    ensure!(
        min_side <= max_side,
        "no side is at least {min_side} (--min-side) and at most {max_side} (--max-side)"
    );
    Ok(bounds)
}
