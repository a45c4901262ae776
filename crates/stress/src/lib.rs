//! Running another program on many cases under limits, and shrinking what it fails on. This contains
//! mistakes, not malice: it is no sandbox.
//!
//! ```no_run
//! use casemill_io::Problem;
//! use casemill_par::{Config, Mill};
//! use casemill_stress::{Program, Stress, serve_if_helper};
//!
//! serve_if_helper();
//! let stress = Stress::new(Problem::Puzzle, Program::new("./solution", ["--fast"]));
//! match stress.search(&Mill::new(Config::default()))? {
//!     (_, Some(suspect)) => println!("{}", stress.shrink(suspect)?.verdict),
//!     (coverage, None) => println!("{} cases are right", coverage.cases),
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod coverage;
mod finding;
mod helper;
mod knight;
mod pace;
mod program;
mod puzzle;
mod runner;
mod search;
mod series;
mod shrink;
mod stages;
mod verdict;

use std::{io, time::Duration};

use casemill_gen::{Amount, Recipe, Shard};
use casemill_io::{Bounds, Problem};

pub use self::{
    coverage::Coverage, finding::Finding, helper::serve_if_helper, program::Program,
    runner::abandon_all, search::Suspect, verdict::Verdict,
};

/// A stress test: first [`Stress::search`], and then [`Stress::shrink`] what that finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stress {
    /// What is tested, and its limits.
    pub program: Program,
    /// The problem, and the sizes and bounds that all cases keep to. Every shape is used.
    pub recipe: Recipe,
    /// Decides the series of cases.
    pub seed: u64,
    /// The part of the series to take.
    pub shard: Shard,
    /// The search ends after this long…
    pub time: Option<Duration>,
    /// …or once all shards together have had this much.
    pub amount: Option<Amount>,
    /// How long shrinking may take.
    pub shrink_time: Duration,
}

impl Stress {
    /// Twenty seconds inside the statement's bounds, with the usual number of enemies.
    pub fn new(problem: Problem, program: Program) -> Self {
        let mut recipe = Recipe::new(problem);
        recipe.bounds.max_enemies = recipe.bounds.max_enemies.min(Bounds::USUAL_ENEMIES);
        Self {
            program,
            recipe,
            seed: 1,
            shard: Shard::WHOLE,
            time: Some(Duration::from_secs(20)),
            amount: None,
            shrink_time: Duration::from_secs(10),
        }
    }
}

/// Why a program could not be tested.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No board has the sizes that were asked for.
    #[error(transparent)]
    Recipe(#[from] casemill_gen::Error),
    /// The program cannot be started.
    #[error("cannot start {name}: {reason}")]
    Start {
        /// The program's name.
        name: String,
        /// The system's reason.
        reason: String,
    },
    /// A case's right answer was not proven within the mill's time limit for a case.
    #[error(transparent)]
    Solve(casemill_par::Error),
    /// The search ended before the program was given any case, for this reason.
    #[error("no case was tested: {0}")]
    NothingTested(String),
    /// The helper process or its temporary files fail.
    #[error("cannot run the test in {folder}: {0}", folder = std::env::temp_dir().display())]
    Helper(#[from] io::Error),
}
