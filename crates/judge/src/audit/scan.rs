//! A worker's share of an audit: the checks and the coverage of one batch.
//!
//! Large files are full of boards that no check can tell apart. A small table of the latest ones
//! counts them, and only a board that is new to it is shown to the checks.

use std::ops::Range;

use casemill_io::{Answer, Bounds, Case};
use casemill_knight::{SearchLimit, Unproven};
use casemill_simd::Kernel;

use super::{
    Coverage,
    catalogue::{Audited, Behaviour, Load, Probe, Unsolved, View, wrong_answer},
};

const SLOT_BITS: u32 = 9;

/// Some of a problem's checks: bit `i` stands for number `i`.
pub(super) type Checks = u64;

pub(super) fn each(mut checks: Checks) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (checks != 0).then(|| checks.trailing_zeros() as usize);
        checks &= checks.wrapping_sub(1);
        first
    })
}

pub(super) fn probe<F: Audited>(check: usize) -> &'static Probe<F> {
    &F::MISTAKES.get(check).unwrap_or_else(|| &F::KINDS[check - F::MISTAKES.len()]).probe
}

fn those<F: Audited>(wanted: fn(&Probe<F>) -> bool) -> Checks {
    F::checks().zip(0..).map(|(check, bit)| Checks::from(wanted(&check.probe)) << bit).sum()
}

/// What the program does, unless that is right.
fn fault(
    behaviour: Behaviour,
    right: impl FnOnce() -> Result<Answer, Unproven>,
) -> Result<Option<String>, Unsolved> {
    let right = || right().map_err(Unsolved::Case);
    Ok(match behaviour {
        Behaviour::Passes => None,
        Behaviour::Fails(how) => Some(how.into()),
        Behaviour::PrintsNonsense(number) => Some(wrong_answer(number, right()?)),
        Behaviour::Prints(answer) => {
            let right = right()?;
            (answer != right).then(|| wrong_answer(answer, right))
        }
        Behaviour::Unknown(unsolved) => return Err(unsolved),
    })
}

/// The checks among `open` that `board` satisfies by coming after `previous`, or that it leaves
/// undecided because a search gave up.
pub(super) fn stale<F: Audited>(
    open: Checks,
    previous: &F::Board,
    board: &F::Board,
    limit: SearchLimit,
) -> impl Iterator<Item = (usize, Result<String, Unsolved>)> {
    each(open).filter_map(move |check| {
        let Probe::Stale(run) = probe::<F>(check) else { return None };
        Some((check, fault(run(previous, board, limit), || F::answer(board, limit)).transpose()?))
    })
}

/// A check that could not be decided on a case, because a search gave up.
#[derive(Clone, Copy)]
pub(super) struct Undecided {
    pub(super) check: usize,
    /// The case, from 0 in its batch.
    pub(super) case: u64,
    pub(super) unsolved: Unsolved,
}

/// What a batch does to a count that is never reset. A worker does not know the count at the start of
/// its batch, so it finds the failure for both parities.
pub(super) struct KeptCount {
    pub(super) check: usize,
    /// Whether the batch's cases add an odd number.
    pub(super) adds_odd: bool,
    /// The first failing case, from 0, and how, if the count starts even and if it starts odd.
    pub(super) failures: [Option<(u64, String)>; 2],
}

/// What a batch shows.
pub(super) struct Scanned<F: Audited> {
    /// Checks, each with the first case of the batch that satisfies it, from 0, and how.
    pub(super) hits: Vec<(usize, u64, String)>,
    /// The first check that could not be decided. No check was run after it.
    pub(super) undecided: Option<Undecided>,
    pub(super) counts: Vec<KeptCount>,
    /// Runs of cases with one load.
    pub(super) loads: Vec<(Load, u64)>,
    pub(super) coverage: Coverage,
    pub(super) first: Option<F::Board>,
    pub(super) last: Option<F::Board>,
}

struct Slot<Board> {
    board: Board,
    count: u64,
    /// The case with which it entered the table, which names it.
    entered: u64,
    /// The name of the board that it last came after.
    follows: Option<u64>,
    /// The checks that looked at its text, and must see an equal board too if that has another.
    unsettled: Checks,
    /// Where that text is in the batch.
    text: Range<usize>,
}

pub(super) struct Scan<'a, F: Audited> {
    text: &'a [u8],
    bounds: &'a Bounds,
    kernel: Kernel,
    limit: SearchLimit<'a>,
    open: Checks,
    stale: Checks,
    slots: Box<[Option<Slot<F::Board>>; 1 << SLOT_BITS]>,
    /// The slot of the latest case.
    latest: usize,
    cases: u64,
    scanned: Scanned<F>,
}

impl<'a, F: Audited> Scan<'a, F> {
    /// A scan of a batch's `text` for the checks that are still `open`.
    pub(super) fn new(
        text: &'a [u8],
        open: Checks,
        bounds: &'a Bounds,
        kernel: Kernel,
        limit: SearchLimit<'a>,
    ) -> Self {
        const { assert!(F::MISTAKES.len() + F::KINDS.len() <= Checks::BITS as usize) };
        let (hits, undecided, loads, first, last) = Default::default();
        let counts = each(open & those::<F>(|probe| matches!(probe, Probe::KeptCount { .. })))
            .map(|check| KeptCount { check, adds_odd: false, failures: [None, None] });
        Self {
            text,
            bounds,
            kernel,
            limit,
            open: open & those::<F>(|probe| matches!(probe, Probe::Wrong(_) | Probe::Covers(_))),
            stale: open & those::<F>(|probe| matches!(probe, Probe::Stale(_))),
            slots: Box::new([const { None }; _]),
            latest: 0,
            cases: 0,
            scanned: Scanned {
                hits,
                undecided,
                counts: counts.collect(),
                loads,
                coverage: Coverage::new::<F>(),
                first,
                last,
            },
        }
    }

    #[inline(always)]
    pub(super) fn visit(&mut self, case: Case<F::Board>) {
        let (board, size) = (case.board, F::size(case.board));
        let is_line = size.rows() == 1 || size.cols() == 1;
        let load = Load { cells: size.cells(), enemies: F::enemies(board) as u32, is_line };
        match self.scanned.loads.last_mut() {
            Some((last, count)) if *last == load => *count += 1,
            _ => self.scanned.loads.push((load, 1)),
        }
        if !self.scanned.counts.is_empty() {
            self.add_to_counts(board);
        }
        let key = F::digest(board) ^ u64::from(size.rows()) << 20 ^ u64::from(size.cols()) << 30;
        let index = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - SLOT_BITS)) as usize;
        let follows = if self.stale == 0 { None } else { self.follow(index, &case) };
        match &mut self.slots[index] {
            Some(slot) if slot.board == *board => {
                (slot.count, slot.follows) = (slot.count + 1, follows);
                let unsettled = slot.unsettled & self.open;
                if unsettled != 0 && self.text[slot.text.clone()] != *case.text {
                    self.run(unsettled, &case);
                }
            }
            _ => self.enter(index, &case, follows),
        }
        (self.latest, self.cases) = (index, self.cases + 1);
    }

    #[inline(never)]
    fn add_to_counts(&mut self, board: &F::Board) {
        for count in &mut self.scanned.counts {
            let Probe::KeptCount { adds_odd, after_odd } = probe::<F>(count.check) else {
                continue;
            };
            // The count is odd here if it started with the other parity than the batch has added.
            let failure = &mut count.failures[usize::from(!count.adds_odd)];
            if failure.is_none() {
                *failure = after_odd(board).map(|how| (self.cases, how));
            }
            count.adds_odd ^= adds_odd(board);
        }
    }

    /// Runs the checks of stale state, and returns the name of the board before.
    #[inline(never)]
    fn follow(&mut self, index: usize, case: &Case<F::Board>) -> Option<u64> {
        let (previous, board) = (self.slots[self.latest].as_ref()?, case.board);
        let is_known =
            |slot: &Slot<_>| slot.follows == Some(previous.entered) && slot.board == *board;
        let (entered, mut undecided) = (previous.entered, None);
        if !self.slots[index].as_ref().is_some_and(is_known) {
            for (check, outcome) in stale::<F>(self.stale, &previous.board, board, self.limit) {
                match outcome {
                    Ok(how) => self.scanned.hits.push((check, self.cases, how)),
                    Err(unsolved) => {
                        undecided = Some((check, unsolved));
                        break;
                    }
                }
                self.stale ^= 1 << check;
            }
        }
        if let Some((check, unsolved)) = undecided {
            self.give_up(check, unsolved);
        }
        Some(entered)
    }

    #[inline(never)]
    fn enter(&mut self, index: usize, case: &Case<F::Board>, follows: Option<u64>) {
        self.scanned.first.get_or_insert_with(|| case.board.clone());
        let unsettled = self.run(self.open, case);
        let (board, text) = (case.board.clone(), case.offset..case.offset + case.text.len());
        let slot = Slot { board, count: 1, entered: self.cases, follows, unsettled, text };
        if let Some(old) = self.slots[index].replace(slot) {
            self.scanned.coverage.add::<F>(&old.board, old.count, self.bounds);
        }
    }

    /// Shows `case` to `checks`, and returns those that looked at its text.
    #[inline(never)]
    fn run(&mut self, checks: Checks, case: &Case<F::Board>) -> Checks {
        let (view, mut unsettled) = (View::<F>::new(case, self.bounds, self.kernel, self.limit), 0);
        for check in each(checks) {
            let how = match probe::<F>(check) {
                Probe::Wrong(run) => match fault(run(&view), || F::answer_of(&view)) {
                    Ok(how) => how,
                    Err(unsolved) => {
                        self.give_up(check, unsolved);
                        break;
                    }
                },
                Probe::Covers(holds) => holds(&view).then(String::new),
                Probe::Stale(_) | Probe::KeptCount { .. } | Probe::Misreads(_) | Probe::Slow(_) => {
                    None
                }
            };
            unsettled |= Checks::from(view.has_shown_text.take()) << check;
            if let Some(how) = how {
                self.scanned.hits.push((check, self.cases, how));
                self.open ^= 1 << check;
            }
        }
        unsettled
    }

    /// Runs no more checks in this batch, because each could use up the time limit once more.
    #[cold]
    fn give_up(&mut self, check: usize, unsolved: Unsolved) {
        self.scanned.undecided = Some(Undecided { check, case: self.cases, unsolved });
        (self.open, self.stale) = (0, 0);
    }

    pub(super) fn finish(mut self) -> Scanned<F> {
        self.scanned.last = self.slots[self.latest].as_ref().map(|slot| slot.board.clone());
        for slot in self.slots.iter().flatten() {
            self.scanned.coverage.add::<F>(&slot.board, slot.count, self.bounds);
        }
        self.scanned
    }
}
