//! Confirming a failure, and looking for the smallest input that fails in the same way.
//!
//! The shrinker is greedy. It makes a smaller candidate from the current input, runs the program on
//! it, and keeps it if the verdict is the same. It alternates between dropping cases and replacing one
//! case by a simpler one that the subject offers, until neither helps or its time is spent.
//!
//! For example, a program may answer case 700 of 1,024 wrongly because it forgot to clear an array
//! after case 699. Case 700 alone passes, so that candidate is not kept. Cases 699 and 700 together
//! fail, and those two are then simplified in turn.

use std::{
    collections::HashSet,
    hash::{BuildHasher, Hash, Hasher, RandomState},
    time::{Duration, Instant},
};

use casemill_run::Program;

use crate::{
    Error, Verdict,
    halving::halving_steps,
    search::Found,
    subject::{AnswerLimit, Subject},
    tester::{Failure, Tester},
};

/// Shrinking a time-out gets the budget divided by this, because the runs that confirm it, before and
/// after, each take the whole time limit as well.
const TIME_OUT_BUDGET_DIVISOR: u32 = 3;

/// Where a program may be slow on a simple case, a candidate gets this many times as long as the failing
/// run took. One slow candidate would otherwise use up much of the budget.
const MAX_SLOWDOWN: u32 = 4;

/// The smallest failure that was found.
pub(crate) struct Shrunk<Case, Answer> {
    pub(crate) failure: Failure<Case, Answer>,
    /// Whether the program has failed on it twice. If not, it is the input as it was found.
    pub(crate) repeats: bool,
    /// Whether the time for shrinking ended while there was more to try.
    pub(crate) is_cut_short: bool,
}

/// Runs the program on `found` again and, if it fails as before, shrinks the input for up to `budget`.
pub(crate) fn shrink<S: Subject + ?Sized>(
    subject: &S,
    program: &Program,
    found: Found<S::Case, S::Answer>,
    budget: Duration,
) -> Result<Shrunk<S::Case, S::Answer>, Error> {
    let original = found.failure;
    let verdict = original.verdict;
    let mut tester = Tester::new(subject, program)?;
    let repeats = found.has_repeated
        || tester.test_cases(&original.cases, program.time_limit)?.verdict == Some(verdict);
    if !repeats || found.is_many_cases_input {
        return Ok(Shrunk { failure: original, repeats, is_cut_short: false });
    }

    // A candidate that hangs uses all the time that it is given, so candidates get the shorter limit
    // for batches. The result is confirmed below against the real one.
    let is_time_out = verdict == Verdict::TimeLimit;
    let run_time_limit = if is_time_out {
        found.batch_time_limit
    } else if subject.may_be_near_time_limit() {
        let enough = original.usage.time().saturating_mul(MAX_SLOWDOWN);
        enough.max(found.batch_time_limit).min(program.time_limit)
    } else {
        program.time_limit
    };
    let mut shrinker = Shrinker {
        subject,
        tester: &mut tester,
        verdict,
        run_time_limit,
        case_time_limit: found.case_time_limit,
        budget: Budget {
            started: Instant::now(),
            time: if is_time_out { budget / TIME_OUT_BUDGET_DIVISOR } else { budget },
        },
        tried: HashSet::new(),
        hasher: RandomState::new(),
        cases: original.cases.clone(),
    };
    if let Some(wrong_case) =
        original.wrong_output.as_ref().and_then(|wrong| wrong.mismatch()?.case)
    {
        shrinker.isolate(wrong_case as usize)?;
    }
    shrinker.minimise()?;

    let (is_cut_short, smallest) = (shrinker.budget.is_spent(), shrinker.cases);
    if !without_answers(&smallest).eq(without_answers(&original.cases)) {
        let run = tester.test_cases(&smallest, program.time_limit)?;
        if run.verdict == Some(verdict) {
            return Ok(Shrunk { failure: tester.failure(run, smallest)?, repeats, is_cut_short });
        }
    }
    Ok(Shrunk { failure: original, repeats, is_cut_short })
}

fn without_answers<Case, Answer>(cases: &[(Case, Answer)]) -> impl Iterator<Item = &Case> {
    cases.iter().map(|(case, _)| case)
}

#[derive(Clone, Copy)]
struct Budget {
    started: Instant,
    time: Duration,
}

impl Budget {
    fn is_spent(self) -> bool {
        self.started.elapsed() >= self.time
    }
}

struct Shrinker<'a, 't, S: Subject + ?Sized> {
    subject: &'a S,
    tester: &'t mut Tester<'a, S>,
    /// The verdict that a candidate must get.
    verdict: Verdict,
    /// The program's time limit on a candidate.
    run_time_limit: Duration,
    /// How long the right answer of one case may take to find.
    case_time_limit: Option<Duration>,
    budget: Budget,
    /// The digests of the candidates so far, so that none is run twice.
    tried: HashSet<u64>,
    hasher: RandomState,
    /// The smallest input so far that fails, with its right answers.
    cases: Vec<(S::Case, S::Answer)>,
}

impl<S: Subject + ?Sized> Shrinker<'_, '_, S> {
    /// Tries the likeliest causes of a wrong output at case `number`, from 1: that case alone, that
    /// case with the one before it, and all cases up to it.
    fn isolate(&mut self, number: usize) -> Result<(), Error> {
        for start in [number - 1, number.saturating_sub(2), 0] {
            if self.keep_if_failing(self.cases[start..number].to_vec())? {
                break;
            }
        }
        Ok(())
    }

    /// Drops and simplifies cases until no case can be made simpler.
    fn minimise(&mut self) -> Result<(), Error> {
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

    /// Leaves out blocks of consecutive cases, from half of all down to single ones.
    fn drop_cases(&mut self) -> Result<(), Error> {
        for length in halving_steps(self.cases.len().div_ceil(2)) {
            // Going backwards, a block that is dropped does not move those that are still to try.
            let mut end = self.cases.len();
            while end > 0 && !self.budget.is_spent() {
                let start = end.saturating_sub(length);
                self.keep_if_failing([&self.cases[..start], &self.cases[end..]].concat())?;
                end = start;
            }
        }
        Ok(())
    }

    /// Replaces case `nth` by the first simpler one with which the input still fails, and returns
    /// whether there is one.
    fn simplify(&mut self, nth: usize) -> Result<bool, Error> {
        let budget = self.budget;
        let limit = AnswerLimit { time: self.case_time_limit, stop: &|| budget.is_spent() };
        let current = self.cases[nth].0.clone();
        let mut simpler = self.subject.simpler(&current, limit.stop);
        while !budget.is_spent()
            && let Some(case) = simpler.next()
        {
            let mut candidate = self.cases.clone();
            candidate[nth].0 = case;
            if !self.is_new(&candidate) {
                continue;
            }
            // A failure is already in hand, so a case that is too hard to answer is only passed over.
            let Ok(answer) = self.tester.answer(&candidate[nth].0, limit) else { continue };
            candidate[nth].1 = answer;
            if !budget.is_spent() && self.test(candidate)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// As [`Shrinker::test`], for a `candidate` that may not be worth a run.
    fn keep_if_failing(&mut self, candidate: Vec<(S::Case, S::Answer)>) -> Result<bool, Error> {
        if candidate.is_empty() || self.budget.is_spent() || !self.is_new(&candidate) {
            return Ok(false);
        }
        self.test(candidate)
    }

    /// Makes `candidate` the current input if the program fails on it in the same way, and returns
    /// whether it did.
    fn test(&mut self, candidate: Vec<(S::Case, S::Answer)>) -> Result<bool, Error> {
        let run = match self.tester.test_cases(&candidate, self.run_time_limit) {
            // A checker that fails on one candidate must not cost the failure that is in hand.
            Err(Error::Tool(_)) => return Ok(false),
            run => run?,
        };
        let fails = run.verdict == Some(self.verdict);
        if fails {
            self.cases = candidate;
        }
        Ok(fails)
    }

    /// Whether this is the first time that `cases` are offered. Their answers are not looked at.
    fn is_new(&mut self, cases: &[(S::Case, S::Answer)]) -> bool {
        let mut hasher = self.hasher.build_hasher();
        without_answers(cases).for_each(|case| case.hash(&mut hasher));
        self.tried.insert(hasher.finish())
    }
}
