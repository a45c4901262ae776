//! Choosing the runs of cases that achieve the most within a budget. It knows nothing of boards.
//!
//! This is a covering problem with two knapsacks, bytes and tests, and so NP-hard. The search is greedy: it
//! keeps taking the run that adds the most for its cost. Whether bytes or room in the tests is the scarcer
//! shows only at the end, so it starts once for each of a few [prices](BYTE_SHARES). It then forces in each
//! run that would add something, and forces out each that it took, until neither helps.
//!
//! The work is limited by a count of steps and never by time, so the result is the same everywhere.

use std::{cell::Cell, cmp::Reverse};

use super::pool::TEST_BYTES;

/// The shares that bytes have in the cost of a run. The rest is for the room that it takes in a test.
const BYTE_SHARES: [f64; 3] = [1.0, 0.5, 1e-9];

/// A choice is improved no further once this many candidates were weighed, which takes about a second.
const MAX_STEPS: u64 = 100_000_000;

/// What all groups together may take.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    pub(super) tests: usize,
    pub(super) bytes: u64,
}

/// What some cases achieve, as sets of bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Worth {
    /// The edges of the bounds that they are at.
    pub(super) edges: u8,
    /// The mistakes that they catch.
    pub(super) mistakes: u64,
    /// The kinds of case that they have.
    pub(super) kinds: u64,
}

impl Worth {
    fn union(self, other: Self) -> Self {
        Self {
            edges: self.edges | other.edges,
            mistakes: self.mistakes | other.mistakes,
            kinds: self.kinds | other.kinds,
        }
    }

    pub(super) fn includes(self, other: Self) -> bool {
        self.union(other) == self
    }
}

/// A run that can be chosen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub(super) cases: u64,
    pub(super) bytes: u64,
    pub(super) worth: Worth,
}

/// A subtask, or a whole suite that has none. It must get a test.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub(super) candidates: Vec<Candidate>,
    /// The most cases in one of its tests.
    pub(super) max_cases: u64,
    pub(super) required_edges: u8,
    /// The bytes that it needs besides those of its runs.
    pub(super) reserved_bytes: u64,
}

/// A candidate, by its index and that of its group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pick {
    pub(super) group: usize,
    pub(super) candidate: usize,
}

/// Runs that fit the budget, and the tests that they go into.
#[derive(Clone, Debug)]
pub(super) struct Choice {
    /// Each run, with the index of its test among those of its group.
    pub(super) picks: Vec<(Pick, usize)>,
    /// For each group, the cases in each of its tests.
    tests: Vec<Vec<u64>>,
    test_count: usize,
    bytes: u64,
    /// What the runs of each group achieve.
    worth: Vec<Worth>,
    /// The mistakes that any group catches.
    caught: u64,
    /// The sum of the [gains](Search::gain) of the runs.
    value: u128,
}

impl Choice {
    /// The best choice that is found, unless none is that has all that the groups require.
    pub(super) fn best(groups: &[Group], budget: Budget) -> Option<Self> {
        let search = Search { groups, budget, steps: Cell::new(0) };
        // A start from the cheapest choice means that a budget is refused only if that one is.
        let required = Self::cheapest(groups, budget)?;
        search.best_from(&[search.empty()?, required])
    }

    /// The choice that has what the groups require, in the fewest bytes that are found.
    pub(super) fn cheapest(groups: &[Group], budget: Budget) -> Option<Self> {
        let mut groups = groups.to_vec();
        for Candidate { worth, .. } in groups.iter_mut().flat_map(|group| &mut group.candidates) {
            (worth.mistakes, worth.kinds) = (0, 0);
        }
        // The search then takes the same course under any budget of bytes, so the number that an error
        // names is enough when it is given.
        let unlimited = Budget { bytes: u64::MAX, ..budget };
        let search = Search { groups: &groups, budget: unlimited, steps: Cell::new(0) };
        search.best_from(&[search.empty()?]).filter(|choice| choice.bytes <= budget.bytes)
    }

    /// The bytes of the runs and their tests, and those that the groups reserve.
    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(super) fn test_count(&self) -> usize {
        self.test_count
    }

    fn rank(&self) -> (u128, Reverse<u64>) {
        (self.value, Reverse(self.bytes))
    }

    fn taken(&self) -> Vec<Pick> {
        self.picks.iter().map(|&(pick, _)| pick).collect()
    }
}

struct Search<'a> {
    groups: &'a [Group],
    budget: Budget,
    steps: Cell<u64>,
}

impl Search<'_> {
    /// The best choice that the search leads to from any of `starts`, if it has all that is required.
    fn best_from(&self, starts: &[Choice]) -> Option<Choice> {
        let all: Vec<_> = (self.groups.iter().enumerate())
            .flat_map(|(group, it)| {
                (0..it.candidates.len()).map(move |candidate| Pick { group, candidate })
            })
            .collect();
        let mut found = Vec::new();
        for start in starts.iter().filter_map(|start| self.with_only(start.taken())) {
            found.extend(
                BYTE_SHARES.map(|share| (self.completed(start.clone(), &all, share), share)),
            );
        }
        found.sort_by_key(|(choice, _)| Reverse(choice.rank()));
        let improved = found.into_iter().map(|(choice, share)| self.improved(choice, &all, share));
        let best = improved.max_by_key(Choice::rank)?;
        let is_met = |(group, it): (usize, &Group)| {
            !best.tests[group].is_empty() && it.required_edges & !best.worth[group].edges == 0
        };
        self.groups.iter().enumerate().all(is_met).then_some(best)
    }

    /// `best`, changed by one run at a time for as long as that makes it better.
    fn improved(&self, mut best: Choice, all: &[Pick], share: f64) -> Choice {
        loop {
            let before = best.rank();
            for &pick in all {
                if self.steps.get() > MAX_STEPS {
                    return best;
                }
                let mut taken = best.taken();
                let changed = if taken.contains(&pick) {
                    taken.retain(|&other| other != pick);
                    let others: Vec<_> =
                        all.iter().copied().filter(|&other| other != pick).collect();
                    self.with_only(taken).map(|rest| self.completed(rest, &others, share))
                } else if self.gain(&best, pick) > 0 {
                    let forced = self.with_only(vec![pick]);
                    // The runs that were taken may be the best company for it, or may be in its way.
                    let with_taken = forced.clone().map(|it| self.filled(it, &taken, share));
                    let starts = with_taken.into_iter().chain(forced);
                    starts.map(|it| self.completed(it, all, share)).max_by_key(Choice::rank)
                } else {
                    None
                };
                best = changed.filter(|changed| changed.rank() > best.rank()).unwrap_or(best);
            }
            if best.rank() == before {
                return best;
            }
        }
    }

    /// `choice`, filled from `offered`. Runs that later ones have made needless give their room to others.
    fn completed(&self, choice: Choice, offered: &[Pick], share: f64) -> Choice {
        let mut choice = self.filled(choice, offered, share);
        let mut by_size = choice.taken();
        by_size.sort_by_key(|&pick| Reverse(self.candidate(pick).bytes));
        for pick in by_size {
            let mut others = choice.taken();
            others.retain(|&other| other != pick);
            choice = self.with_only(others).filter(|it| it.value == choice.value).unwrap_or(choice);
        }
        self.filled(choice, offered, share)
    }

    /// `choice`, with one run of `offered` after another: always the one that gains the most for its cost.
    fn filled(&self, mut choice: Choice, offered: &[Pick], share: f64) -> Choice {
        let mut offered = offered.to_vec();
        loop {
            self.steps.set(self.steps.get() + offered.len() as u64);
            offered.retain(|&pick| {
                self.gain(&choice, pick) > 0 && self.test_for(&choice, pick).is_some()
            });
            let ratio = |pick| self.gain(&choice, pick) as f64 / self.cost(pick, share);
            let rated = offered.iter().map(|&pick| (ratio(pick), pick));
            let Some((_, pick)) = rated.max_by(|a, b| a.0.total_cmp(&b.0)) else { return choice };
            self.add(&mut choice, pick).expect("it was seen to fit");
        }
    }

    /// The choice of just these `picks`, if they fit.
    fn with_only(&self, mut picks: Vec<Pick>) -> Option<Choice> {
        self.steps.set(self.steps.get() + picks.len() as u64);
        // Short runs fill the gaps that long ones leave, but not the other way round.
        picks.sort_by_key(|&pick| Reverse(self.candidate(pick).cases));
        let mut choice = self.empty()?;
        picks.into_iter().try_for_each(|pick| self.add(&mut choice, pick))?;
        Some(choice)
    }

    fn empty(&self) -> Option<Choice> {
        let bytes = self.groups.iter().try_fold(0, |sum, it| it.reserved_bytes.checked_add(sum));
        Some(Choice {
            picks: Vec::new(),
            tests: vec![Vec::new(); self.groups.len()],
            test_count: 0,
            bytes: bytes.filter(|&bytes| bytes <= self.budget.bytes)?,
            worth: vec![Worth::default(); self.groups.len()],
            caught: 0,
            value: 0,
        })
    }

    fn add(&self, choice: &mut Choice, pick: Pick) -> Option<()> {
        let test = self.test_for(choice, pick)?;
        let Candidate { cases, bytes, worth } = *self.candidate(pick);
        choice.value += self.gain(choice, pick);
        let tests = &mut choice.tests[pick.group];
        if test == tests.len() {
            tests.push(0);
            choice.test_count += 1;
            choice.bytes += TEST_BYTES;
        }
        tests[test] += cases;
        choice.bytes += bytes;
        choice.worth[pick.group] = choice.worth[pick.group].union(worth);
        choice.caught |= worth.mistakes;
        choice.picks.push((pick, test));
        Some(())
    }

    /// The first test of its group that has room for a run, which may be a new one, if the budget has.
    fn test_for(&self, choice: &Choice, pick: Pick) -> Option<usize> {
        let (candidate, tests) = (self.candidate(pick), &choice.tests[pick.group]);
        let max_cases = self.groups[pick.group].max_cases;
        let with_room = tests.iter().position(|cases| candidate.cases <= max_cases - cases);
        let bytes = candidate.bytes + if with_room.is_some() { 0 } else { TEST_BYTES };
        let test = with_room.or((choice.test_count < self.budget.tests).then_some(tests.len()));
        test.filter(|_| bytes <= self.budget.bytes - choice.bytes)
    }

    /// What a run would add to `choice`. Each count outweighs any amount of those after it.
    fn gain(&self, choice: &Choice, pick: Pick) -> u128 {
        let (new, old) = (self.candidate(pick).worth, choice.worth[pick.group]);
        let edges = new.edges & !old.edges & self.groups[pick.group].required_edges;
        let counts = [
            edges.count_ones() + u32::from(choice.tests[pick.group].is_empty()),
            // A mistake that no group catches earns a program full marks.
            (new.mistakes & !choice.caught).count_ones(),
            (new.mistakes & !old.mistakes).count_ones(),
            (new.kinds & !old.kinds).count_ones(),
        ];
        counts.into_iter().fold(0, |gain, count| gain << u32::BITS | u128::from(count))
    }

    /// The part of the budget that a run takes, if bytes have this `share` in it.
    fn cost(&self, pick: Pick, share: f64) -> f64 {
        let candidate = self.candidate(pick);
        let room = self.groups[pick.group].max_cases as f64 * self.budget.tests as f64;
        share * candidate.bytes as f64 / self.budget.bytes as f64
            + (1.0 - share) * candidate.cases as f64 / room
    }

    fn candidate(&self, pick: Pick) -> &Candidate {
        &self.groups[pick.group].candidates[pick.candidate]
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    const CANDIDATES: usize = 12;
    const ROUNDS: u64 = 500;

    /// The mistakes that the single cases in `subset` catch, if they fit and have the required edges.
    fn caught_by(subset: u32, group: &Group, budget: Budget) -> Option<u32> {
        let taken = (0..CANDIDATES).filter(|bit| subset >> bit & 1 == 1);
        let taken: Vec<_> = taken.map(|bit| group.candidates[bit]).collect();
        let tests = (taken.len() as u64).div_ceil(group.max_cases);
        let bytes = taken.iter().map(|it| it.bytes).sum::<u64>() + tests * TEST_BYTES;
        let edges = taken.iter().fold(0, |edges, it| edges | it.worth.edges);
        let fits = (1..=budget.tests as u64).contains(&tests) && bytes <= budget.bytes;
        let caught = taken.iter().fold(0, |caught, it| caught | it.worth.mistakes);
        (fits && edges & group.required_edges == group.required_edges).then(|| caught.count_ones())
    }

    #[test]
    fn the_choice_fits_and_is_the_best_of_all_subsets_of_a_few_runs() {
        let mut possible = 0;
        for seed in 0..ROUNDS {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
            let mut candidate = |_| {
                let bits = random.random::<u64>() & random.random::<u64>();
                let worth = Worth { edges: bits as u8, mistakes: bits >> 48, kinds: 0 };
                Candidate { cases: 1, bytes: random.random_range(10..200), worth }
            };
            let groups = [Group {
                candidates: (0..CANDIDATES).map(&mut candidate).collect(),
                max_cases: random.random_range(1..4),
                required_edges: random.random_range(0..4),
                reserved_bytes: 0,
            }];
            let budget =
                Budget { tests: random.random_range(1..4), bytes: random.random_range(30..600) };

            let best =
                (0..1 << CANDIDATES).filter_map(|it| caught_by(it, &groups[0], budget)).max();
            let found = Choice::best(&groups, budget).map(|choice| {
                let subset = choice.taken().iter().fold(0, |set, pick| set | 1 << pick.candidate);
                caught_by(subset, &groups[0], budget).expect("the choice fits")
            });
            assert_eq!(found, best, "seed {seed}");
            possible += u64::from(best.is_some());
        }
        assert!(possible > ROUNDS / 2, "only {possible} rounds had a choice");
    }
}
