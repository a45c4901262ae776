//! The public entry to a stress test, which chooses the subject and hands it to the search and the
//! shrinker.

use std::{path::PathBuf, time::Duration};

use casemill_gen::{Amount, Board, Recipe, Shard};
use casemill_io::{Answer, Problem};
use casemill_par::Mill;
use casemill_run::Program;

use crate::{
    Coverage, Diagnosis, Error, Finding, Verdict,
    boards::BoardSubject,
    diagnosis,
    knight::Knight,
    puzzle::Puzzle,
    search::{self, Found, Passed},
    shrink,
};

/// A stress test: first [`Stress::search`], and then [`Stress::shrink`] and [`Stress::diagnose`] what
/// that finds.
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
    /// The search ends after this long, unless `amount` ends it first.
    pub time: Option<Duration>,
    /// The search ends once all shards together have had this much, unless `time` ends it first.
    pub amount: Option<Amount>,
    /// How long shrinking may take.
    pub shrink_time: Duration,
    /// The program's source files, if its command does not name them. A diagnosis looks in them for the
    /// names of the files that it opens.
    pub sources: Vec<PathBuf>,
}

impl Stress {
    /// Twenty seconds inside the statement's bounds, with the usual number of enemies.
    pub fn new(problem: Problem, program: Program) -> Self {
        let mut recipe = Recipe::new(problem);
        recipe.bounds = recipe.bounds.usual();
        Self {
            program,
            recipe,
            seed: 1,
            shard: Shard::WHOLE,
            time: Some(Duration::from_secs(20)),
            amount: None,
            shrink_time: Duration::from_secs(10),
            sources: Vec::new(),
        }
    }

    /// Feeds the program until it fails or the budget is spent, and moves the mill's progress. The
    /// failure is the earliest in the series, whatever the number of threads, unless the right answer
    /// of an earlier case is still being proven a second after the failure was seen.
    ///
    /// It is an error if a case is not proven within the mill's `case_time_limit`, or if the time ends
    /// during the proof of the first.
    pub fn search(&self, mill: &Mill) -> Result<(Coverage, Option<Suspect>), Error> {
        let Self { ref program, seed, shard, time, amount, .. } = *self;
        let plan = search::Plan { program, seed, shard, time, amount };
        let (passed, found) = search::search(&*self.subject(), &plan, mill)?;
        let Passed { cases, bytes, runs, classes, usage, not_reached, missing_classes, .. } =
            passed;
        Ok((
            Coverage {
                cases,
                bytes,
                runs,
                sizes: classes,
                usage,
                not_reached,
                missing_sizes: missing_classes,
            },
            found.map(Suspect),
        ))
    }

    /// Runs the program on `suspect` again and, if it fails as before, shrinks the input. What is
    /// returned as repeating has failed twice.
    pub fn shrink(&self, suspect: Suspect) -> Result<Finding, Error> {
        let Found { stage, is_many_cases_input, .. } = suspect.0;
        let shrunk = shrink::shrink(&*self.subject(), &self.program, suspect.0, self.shrink_time)?;
        Ok(Finding::new(shrunk.failure, shrunk.repeats, stage, is_many_cases_input))
    }

    /// Runs the program a few more times, to learn why it has failed with `finding` after getting
    /// `coverage` right. Nothing is learnt of a failure that does not repeat.
    pub fn diagnose(
        &self,
        finding: &Finding,
        coverage: &Coverage,
        mill: &Mill,
    ) -> Result<Diagnosis, Error> {
        diagnosis::diagnose(self, &*self.subject(), finding, coverage, mill)
    }

    /// This is the one place in the crate that chooses between the problems.
    fn subject(&self) -> Box<BoardSubject> {
        match self.recipe.problem {
            Problem::Puzzle => Box::new(Puzzle::new(&self.recipe)),
            Problem::Knight => Box::new(Knight::new(&self.recipe)),
            other => unreachable!("the {other} has no subject"),
        }
    }
}

/// An input on which the program has failed once.
#[derive(Debug)]
pub struct Suspect(Found<Board, Answer>);

impl Suspect {
    /// How the program failed.
    pub fn verdict(&self) -> Verdict {
        self.0.failure.verdict
    }
}
