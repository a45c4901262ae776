//! Confirming a failure, and looking for the smallest input that fails in the same way.

use std::{
    collections::HashSet,
    hash::{BuildHasher, RandomState},
    iter,
    time::{Duration, Instant},
};

use casemill_gen::Board;
use casemill_io::Answer;
use casemill_knight::SearchLimit;

use crate::{
    Error, Finding, Stress, Suspect, Verdict, knight, puzzle,
    runner::{Run, Runner},
    stages::Scope,
};

/// A board and its right answer.
pub(crate) type Case = (Board, Answer);

impl Stress {
    /// Runs the program on `suspect` again and, if it fails as before, shrinks the input. What is
    /// returned as repeating has failed twice.
    pub fn shrink(&self, suspect: Suspect) -> Result<Finding, Error> {
        let verdict = suspect.verdict();
        let Suspect { cases, run, output, patience, case_time_limit, is_crowd } = suspect;
        let (mut runner, limit) =
            (Runner::new(&self.program, self.recipe.problem)?, self.program.time_limit);
        let repeats = feed(&mut runner, &cases, limit)?.verdict == Some(verdict);
        let original = Finding::new(cases.clone(), verdict, run, output, repeats);
        if !repeats || is_crowd {
            return Ok(original);
        }

        // Every trial that hangs takes all of its time, so trials get less, and the result is proven.
        let hangs = verdict == Verdict::TimeLimit;
        let mut shrinker = Shrinker {
            scope: Scope::new(&self.recipe),
            runner: &mut runner,
            verdict,
            limit: if hangs { patience } else { limit },
            started: Instant::now(),
            budget: if hangs { self.shrink_time / 3 } else { self.shrink_time },
            case_time_limit,
            tried: HashSet::new(),
            hasher: RandomState::new(),
            cases,
        };
        shrinker.shrink(original.mismatch.as_ref().and_then(|mismatch| mismatch.case))?;
        let cases = shrinker.cases;
        if !cases.iter().map(|(board, _)| board).eq(&original.boards) {
            let run = feed(&mut runner, &cases, limit)?;
            if run.verdict == Some(verdict) {
                return Ok(Finding::new(cases, verdict, run, runner.output()?, true));
            }
        }
        Ok(original)
    }
}

fn feed(runner: &mut Runner, cases: &[Case], limit: Duration) -> Result<Run, Error> {
    let write = |(board, answer): &Case, text: &mut _, answers: &mut Vec<_>| {
        board.write(text);
        answers.push(*answer);
        Ok(())
    };
    runner.run(cases.iter(), write, limit)
}

/// Halves of `most`, down to 1.
pub(crate) fn halves(most: usize) -> impl Iterator<Item = usize> + Clone {
    iter::successors(Some(most), |&step| (step > 1).then_some(step.div_ceil(2)))
        .filter(|&step| step > 0)
}

/// Sides from `least` up to just below `side`, the boldest first. Cuts come in both parities.
pub(crate) fn shorter_sides(side: u32, least: u32) -> Vec<u32> {
    let cuts = halves((side - least) as usize).flat_map(|cut| [cut as u32, cut as u32 - 1]);
    let mut sides: Vec<_> = cuts.filter(|&cut| cut > 0).map(|cut| side - cut).collect();
    sides.dedup();
    sides
}

struct Shrinker<'a> {
    scope: Scope,
    runner: &'a mut Runner,
    verdict: Verdict,
    limit: Duration,
    started: Instant,
    budget: Duration,
    case_time_limit: Option<Duration>,
    /// The digests of the inputs that were run.
    tried: HashSet<u64>,
    hasher: RandomState,
    /// The smallest input so far that fails.
    cases: Vec<Case>,
}

impl Shrinker<'_> {
    /// `wrong` is the number of the case at which the output went wrong, if that is known.
    fn shrink(&mut self, wrong: Option<u64>) -> Result<(), Error> {
        if let Some(end) = wrong.map(|case| case as usize) {
            for start in [end - 1, end.saturating_sub(2), 0] {
                if self.attempt(self.cases[start..end].to_vec())? {
                    break;
                }
            }
        }
        loop {
            self.drop_cases()?;
            let mut is_simpler = false;
            for nth in (0..self.cases.len()).rev() {
                while self.simplify(nth)? {
                    is_simpler = true;
                }
            }
            if !is_simpler {
                return Ok(());
            }
        }
    }

    /// Leaves out runs of cases, from half of them down to single ones.
    fn drop_cases(&mut self) -> Result<(), Error> {
        for length in halves(self.cases.len().div_ceil(2)) {
            let mut end = self.cases.len();
            while end > 0 && !self.is_late() {
                let start = end.saturating_sub(length);
                self.attempt([&self.cases[..start], &self.cases[end..]].concat())?;
                end = start;
            }
        }
        Ok(())
    }

    /// Replaces one board by the first simpler one with which the input still fails.
    fn simplify(&mut self, nth: usize) -> Result<bool, Error> {
        let (board, scope) = (self.cases[nth].0.clone(), self.scope.clone());
        let mut simpler: Box<dyn Iterator<Item = Board>> = match &board {
            Board::Puzzle(board) => Box::new(puzzle::simpler(board, &scope).map(Board::Puzzle)),
            Board::Knight(board) => Box::new(knight::simpler(board, &scope).map(Board::Knight)),
            _ => Box::new(iter::empty()),
        };
        while !self.is_late()
            && let Some(board) = simpler.next()
        {
            // A failure is already in hand, so a board that is too hard to prove is only passed over.
            let limit = SearchLimit { time: self.case_time_limit, stop: &|| self.is_late() };
            let Ok(answer) = board.answer_within(limit) else { continue };
            let mut cases = self.cases.clone();
            cases[nth] = (board, answer);
            if self.attempt(cases)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Keeps `cases` if the program fails on them in the same way.
    fn attempt(&mut self, cases: Vec<Case>) -> Result<bool, Error> {
        let fails = !cases.is_empty()
            && !self.is_late()
            && self.tried.insert(self.hasher.hash_one(&cases))
            && feed(self.runner, &cases, self.limit)?.verdict == Some(self.verdict);
        if fails {
            self.cases = cases;
        }
        Ok(fails)
    }

    fn is_late(&self) -> bool {
        self.started.elapsed() >= self.budget
    }
}
