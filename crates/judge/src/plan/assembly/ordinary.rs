//! Filling the budget with the ordinary tests of a complete suite, shortened to fit. The chosen runs catch
//! the known mistakes, and these tests are there for the mistakes that no catalogue knows.

use std::{
    cmp::Reverse,
    collections::{HashSet, VecDeque},
    ops::Range,
};

use casemill_gen::SuiteInput;
use twox_hash::XxHash3_128;

use super::{Assembly, Run};

impl Assembly<'_> {
    /// Adds tests of the usual series to `inputs`, each to the group that has the fewest so far.
    ///
    /// Each series gets one test. If the number of tests `is_limited`, it then gets more in turn, until it
    /// has as many cases as in a complete suite.
    pub(super) fn add_ordinary_tests(
        &mut self,
        inputs: &mut Vec<(usize, SuiteInput)>,
        is_limited: bool,
    ) {
        let mut seen: HashSet<_> =
            inputs.iter().map(|(_, it)| XxHash3_128::oneshot(&it.text)).collect();
        let mut queues: Vec<_> = (0..self.pools.len()).map(|it| self.unused_cases(it)).collect();
        let mut counts = vec![0; self.pools.len()];
        inputs.iter().for_each(|(group, _)| counts[*group] += 1);
        while self.spare.tests > 0 {
            let open = (0..queues.len()).filter(|&group| !queues[group].is_empty());
            let Some(group) = open.min_by_key(|&group| (counts[group], Reverse(group))) else {
                return;
            };
            let tests_to_come =
                queues.iter().map(VecDeque::len).sum::<usize>().min(self.spare.tests);
            let (series, cases) = queues[group].pop_front().expect("the queue is not empty");
            let Some(run) = self.ordinary_run(group, series, cases.clone(), tests_to_come) else {
                continue;
            };
            let pool = &self.pools[group];
            let text = pool.text(std::slice::from_ref(&run));
            // Narrow bounds can make two tests the same.
            if seen.insert(XxHash3_128::oneshot(&text)) && self.take_test(run.bytes) {
                inputs.push((group, SuiteInput::new(pool.series[series].name(), text)));
                counts[group] += 1;
                if is_limited && run.cases.end < cases.end {
                    queues[group].push_back((series, run.cases.end..cases.end));
                }
            }
        }
    }

    /// Each usual series of `group` with the cases that it still lacks of those in a complete suite.
    fn unused_cases(&self, group: usize) -> VecDeque<(usize, Range<u64>)> {
        let pool = &self.pools[group];
        let unused = |index: usize| {
            let series = &pool.series[index];
            if !series.is_endless() {
                return (index, 0..series.usual_cases());
            }
            let used: u64 = self.runs_of(group, index).map(Run::len).sum();
            let start = self.first_unused_case(group, index);
            (index, start..start + series.usual_cases().saturating_sub(used))
        };
        pool.usual.clone().map(unused).filter(|(_, cases)| !cases.is_empty()).collect()
    }

    /// As many of these `cases` as one test may have, if it shares the spare bytes with the `tests_to_come`.
    fn ordinary_run(
        &self,
        group: usize,
        series: usize,
        cases: Range<u64>,
        tests_to_come: usize,
    ) -> Option<Run> {
        let pool = &self.pools[group];
        let allowed =
            cases.start..cases.end.min(cases.start.saturating_add(pool.trial.bounds.max_cases));
        let share = self.spare.bytes / tests_to_come as u64;
        let is_endless = pool.series[series].is_endless();
        // What cannot be cut, one large board or a list of all boards, may take up to half of what is left.
        let uncut = if is_endless { pool.case_bytes(series, cases.start) } else { u64::MAX };
        let run = pool.run_within(series, allowed, share.max(uncut.min(self.spare.bytes / 2)));
        (if is_endless { run.len() > 0 } else { run.cases == cases }).then_some(run)
    }
}
