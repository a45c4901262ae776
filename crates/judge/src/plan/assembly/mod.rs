//! Making tests of the chosen runs, and spending the rest of the budget.
//!
//! The choice packs its runs into as few tests as it can. What it leaves of the budget goes, in this order,
//! to the sample, to a test of its own for each large run, to a margin against slow methods, and to the
//! [`ordinary`] tests of a complete suite.

mod ordinary;

use std::{cmp::Reverse, time::Duration};

use casemill_gen::{Board, Series, SuiteInput};

use super::{
    choice::{Budget, Choice, Pick},
    pool::{Pool, Run, TEST_BYTES},
};
use crate::{ItemKind, audit::CheckSet};

/// A larger run gets a test of its own if it can, so that no test takes a right solution too long.
const LARGE_RUN_BYTES: u64 = 64 << 10;

/// So does a run of more cases, which is there to fail a slow method and may have to grow.
const LONG_RUN_CASES: u64 = 2;

/// The budget of bytes divided by this is not spent on ordinary tests, but left for the layout's own files.
const LEFT_FOR_LAYOUT: u64 = 10;

/// A right solution must pass a test of many cases within this time, if no limit is known.
const USUAL_TIME_LIMIT: Duration = Duration::from_secs(1);

/// The inputs for `choice`, each with the index of its group, in the order of the suite.
pub(super) fn inputs(pools: &[Pool], choice: &Choice, budget: Budget) -> Vec<(usize, SuiteInput)> {
    let spare =
        Budget { tests: budget.tests - choice.test_count(), bytes: budget.bytes - choice.bytes() };
    let mut assembly = Assembly { pools, tests: chosen_tests(pools, choice), spare };
    let sample = assembly.sample();
    assembly.separate_large_runs();
    for group in 0..pools.len() {
        assembly.add_margins(group);
        assembly.reach_required_cases(group);
    }

    let mut inputs = Vec::from_iter(sample);
    for test in &mut assembly.tests {
        test.runs.sort_by_key(|run| run.bytes);
        let text = pools[test.group].text(&test.runs);
        inputs.push((test.group, SuiteInput::new(test.name(pools), text)));
    }
    assembly.spare.bytes = assembly.spare.bytes.saturating_sub(budget.bytes / LEFT_FOR_LAYOUT);
    assembly.add_ordinary_tests(&mut inputs, budget.tests < usize::MAX);
    inputs.sort_by_key(|(group, input)| (*group, !input.is_sample, input.text.len()));
    inputs
}

/// A test whose text is not made yet.
struct Draft {
    group: usize,
    runs: Vec<Run>,
    /// Its name, if that does not follow from its runs.
    name: Option<&'static str>,
}

impl Draft {
    fn cases(&self) -> u64 {
        self.runs.iter().map(Run::len).sum()
    }

    fn name(&self, pools: &[Pool]) -> &'static str {
        let series = &pools[self.group].series[self.runs[0].series];
        // A few of "all 3 × 3 boards" must not go by that name.
        let is_one_series = self.runs.iter().all(|run| run.series == self.runs[0].series);
        self.name.unwrap_or(if is_one_series && series.is_endless() {
            series.name()
        } else {
            "mixed"
        })
    }
}

fn chosen_tests(pools: &[Pool], choice: &Choice) -> Vec<Draft> {
    let mut picks = choice.picks.clone();
    picks.sort_by_key(|&(pick, test)| (pick.group, test));
    let tests = picks.chunk_by(|(a, a_test), (b, b_test)| (a.group, a_test) == (b.group, b_test));
    let draft = |picks: &[(Pick, usize)]| {
        let group = picks[0].0.group;
        let runs = picks.iter().map(|(pick, _)| pools[group].runs[pick.candidate].clone());
        Draft { group, runs: runs.collect(), name: None }
    };
    tests.map(draft).collect()
}

struct Assembly<'a> {
    pools: &'a [Pool<'a>],
    tests: Vec<Draft>,
    /// What is left of the budget.
    spare: Budget,
}

impl Assembly<'_> {
    /// Takes one test, whose cases have so many `bytes`, from the budget. Returns whether it had that much.
    fn take_test(&mut self, bytes: u64) -> bool {
        let tests = self.spare.tests.checked_sub(1);
        let spare = tests.zip(self.spare.bytes.checked_sub(bytes + TEST_BYTES));
        spare.inspect(|&(tests, bytes)| self.spare = Budget { tests, bytes }).is_some()
    }

    /// The sample, in the first group that allows the most of its boards.
    fn sample(&mut self) -> Option<(usize, SuiteInput)> {
        let allowed = |pool: &Pool| {
            let mut boards = Board::sample(pool.trial.problem);
            boards.retain(|board| board.is_within(&pool.trial.bounds));
            boards.truncate(pool.trial.bounds.max_cases.try_into().unwrap_or(usize::MAX));
            boards
        };
        let samples = self.pools.iter().map(allowed).enumerate();
        let (group, boards) = samples.min_by_key(|(_, boards)| Reverse(boards.len()))?;
        let pool = &self.pools[group];
        let bytes = boards.iter().map(|board| pool.bytes_of(board.size())).sum();
        (!boards.is_empty() && self.take_test(bytes)).then(|| {
            let mut input = SuiteInput::new("sample", pool.text_of(boards.len() as u64, boards));
            input.is_sample = true;
            (group, input)
        })
    }

    /// Moves large and long runs into tests of their own, the largest first.
    fn separate_large_runs(&mut self) {
        loop {
            let shared = self.tests.iter().enumerate().filter(|(_, test)| test.runs.len() > 1);
            let runs = shared.flat_map(|(test, draft)| {
                draft.runs.iter().enumerate().map(move |(index, run)| (test, index, run))
            });
            let large =
                runs.filter(|(.., run)| run.bytes > LARGE_RUN_BYTES || run.len() > LONG_RUN_CASES);
            let Some((test, index, _)) = large.max_by_key(|(.., run)| run.bytes) else { return };
            if !self.take_test(0) {
                return;
            }
            let (group, run) = (self.tests[test].group, self.tests[test].runs.remove(index));
            self.tests.push(Draft { group, runs: vec![run], name: None });
        }
    }

    /// Lengthens the runs that only just fail a slow method, as far as their tests and the budget allow.
    fn add_margins(&mut self, group: usize) {
        let pool = &self.pools[group];
        for check in pool.trial.checks_of(ItemKind::Slow).iter() {
            let missing_cases = |run: &Run| {
                let failing =
                    pool.trial.failing_cases(check, &pool.series[run.series], run.cases.start);
                failing.map_or(0, |cases| cases.end().saturating_sub(run.len()))
            };
            let mut failing = Vec::new();
            for (test, draft) in self.tests.iter().enumerate().filter(|(_, it)| it.group == group) {
                let runs = draft.runs.iter().enumerate();
                let runs = runs.filter(|(_, run)| CheckSet(run.worth.mistakes).contains(check));
                failing.extend(runs.map(|(index, run)| (missing_cases(run), test, index)));
            }
            let Some((missing, test, index)) = failing.into_iter().min() else { continue };
            let room = pool.trial.bounds.max_cases - self.tests[test].cases();
            let run = &mut self.tests[test].runs[index];
            if pool.series[run.series].is_endless() {
                let cases = run.cases.end..run.cases.end + missing.min(room);
                let more = pool.run_within(run.series, cases, self.spare.bytes / 2);
                (run.cases.end, run.bytes) = (more.cases.end, run.bytes + more.bytes);
                self.spare.bytes -= more.bytes;
            }
        }
    }

    /// Gives the group a test with its required cases, of the heaviest boards that are fair and affordable.
    fn reach_required_cases(&mut self, group: usize) {
        let pool = &self.pools[group];
        let reserved = pool.reserved_bytes();
        let of_group = self.tests.iter().enumerate().filter(|(_, test)| test.group == group);
        let (mut test, cases) = (of_group.map(|(test, draft)| (test, draft.cases())))
            .max_by_key(|&(_, cases)| cases)
            .expect("every group has a test");
        let mut missing = pool.required_cases.saturating_sub(cases);
        // The reserve counts on one case that the test has already.
        let smallest = pool.smallest_series();
        if missing > 0 && self.take_test(pool.case_bytes(smallest, 0)) {
            self.spare.bytes += pool.case_bytes(smallest, 0);
            (test, missing) = (self.tests.len(), pool.required_cases);
            self.tests.push(Draft { group, runs: Vec::new(), name: Some("most-cases") });
        }
        let affordable = reserved + self.spare.bytes / (2 * self.pools.len() as u64);
        self.spare.bytes += reserved;
        if missing == 0 {
            return;
        }

        let time_limit = pool.trial.time_limit.unwrap_or(USUAL_TIME_LIMIT);
        let is_fair = |series: &Series| {
            series.is_endless() && pool.trial.fair_cases(series, time_limit) >= missing
        };
        let next_cases = |series, max_bytes| {
            let start = self.first_unused_case(group, series);
            pool.run_within(series, start..start + missing, max_bytes)
        };
        // The first usual series has small boards of many sizes.
        let heavier = pool.heavy.clone().chain([0]).filter(|&series| is_fair(&pool.series[series]));
        let run =
            heavier.map(|series| next_cases(series, affordable)).find(|run| run.len() == missing);
        let run = run.unwrap_or_else(|| next_cases(smallest, u64::MAX));
        self.spare.bytes -= run.bytes;
        self.tests[test].runs.push(run);
    }

    fn runs_of(&self, group: usize, series: usize) -> impl Iterator<Item = &Run> {
        let tests = self.tests.iter().filter(move |test| test.group == group);
        tests.flat_map(|test| &test.runs).filter(move |run| run.series == series)
    }

    fn first_unused_case(&self, group: usize, series: usize) -> u64 {
        self.runs_of(group, series).map(|run| run.cases.end).max().unwrap_or(0)
    }
}
