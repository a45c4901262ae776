//! A worker's part of an audit: the checks and the coverage of one batch.
//!
//! A file can hold a hundred million tiny cases, and running dozens of checks on each would take far
//! longer than reading it. But tiny boards repeat. The scanner therefore keeps a hash table of recent
//! boards, with one board in each slot. A board that is in the table is only counted, because the checks
//! have seen it and would say the same again. Any other board is shown to the checks and takes over its
//! slot, and the count of the board that it evicts goes into the coverage.
//!
//! For example, a puzzle's board is a summary: its size, the blank's position and the parity of the
//! inversions. There are only 18 summaries of 3 × 3 boards, so unless two share a slot, a batch of a
//! million such cases makes 18 entries.
//!
//! Three kinds of check depend on more than the board:
//!
//! - One that reads the case's text is run again if an equal board comes with a different text.
//! - One of stale state depends on the previous board too, so each slot remembers which board it last
//!   came after.
//! - A kept count depends on all earlier cases, so it sees every one: see [`KeptCount`].
//!
//! Whatever needs the batches before this one is left to [`state`](super::state).

use std::ops::Range;

use casemill_io::{Bounds, Case, Size};
use casemill_knight::SearchLimit;
use casemill_simd::Kernel;

use super::{
    Coverage,
    case_view::CaseView,
    catalogue::{Audited, Criterion, Unsolved, Workload, WorkloadRun},
    check_set::CheckSet,
};

/// The table of recent boards has two to this power of slots. It is made anew for each batch.
const SLOT_BITS: u32 = 9;

/// 2⁶⁴ divided by the golden ratio. Multiplying by it mixes all bits of a key into the top ones.
const HASH_MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

/// A case that satisfies a check.
pub(super) struct Hit {
    pub(super) check: usize,
    /// The case, from 0 in its batch.
    pub(super) case: u64,
    /// What the mistaken program does there. It is empty for a kind of case.
    pub(super) how: String,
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
/// its batch, so it finds the first failure for both parities.
pub(super) struct KeptCount {
    pub(super) check: usize,
    /// Whether the batch's cases add an odd number.
    pub(super) adds_odd: bool,
    /// The first failure if the count is even at the start of the batch.
    pub(super) if_even: Option<Hit>,
    /// The first failure if it is odd.
    pub(super) if_odd: Option<Hit>,
}

/// What was found in one batch.
pub(super) struct BatchResult<F: Audited> {
    /// The first case of the batch that satisfies each check, where one does.
    pub(super) hits: Vec<Hit>,
    /// The first check that could not be decided. No check was run after it.
    pub(super) undecided: Option<Undecided>,
    pub(super) kept_counts: Vec<KeptCount>,
    /// The workloads of all its cases, in order.
    pub(super) workloads: Vec<WorkloadRun>,
    pub(super) coverage: Coverage,
    /// The boards at its ends, for the checks of stale state between one batch and the next.
    pub(super) first_board: Option<F::Board>,
    pub(super) last_board: Option<F::Board>,
}

/// A board in the table of recent boards.
struct Slot<Board> {
    board: Board,
    /// The cases that have had this board since it entered the table.
    count: u64,
    /// The case with which it entered the table. No other slot of the batch ever has the same.
    id: u64,
    /// The `id` of the board that it last came after.
    previous_id: Option<u64>,
    /// The checks that read the text of the case with which it entered.
    text_checks: CheckSet,
    /// Where that text is in the batch.
    text: Range<usize>,
}

/// Runs the checks on the cases of one batch, which it must be given in order.
pub(super) struct BatchScanner<'a, F: Audited> {
    text: &'a [u8],
    bounds: &'a Bounds,
    kernel: Kernel,
    limit: SearchLimit<'a>,
    /// The pending checks that look at one case.
    single_case_checks: CheckSet,
    /// The pending checks that look at a case and the one before it.
    stale_checks: CheckSet,
    slots: Box<[Option<Slot<F::Board>>; 1 << SLOT_BITS]>,
    /// The slot of the previous case.
    previous_slot: usize,
    /// The index in the batch of the current case.
    case_index: u64,
    result: BatchResult<F>,
}

impl<'a, F: Audited> BatchScanner<'a, F> {
    /// A scanner for a batch with this `text`, which runs only the `pending` checks.
    pub(super) fn new(
        text: &'a [u8],
        pending: CheckSet,
        bounds: &'a Bounds,
        kernel: Kernel,
        limit: SearchLimit<'a>,
    ) -> Self {
        let pending_with = |wanted: fn(&Criterion<F>) -> bool| {
            pending.filter::<F>(|check| wanted(&check.criterion))
        };
        let kept_counts =
            pending_with(|criterion| matches!(criterion, Criterion::KeptCount { .. }))
                .iter()
                .map(|check| KeptCount { check, adds_odd: false, if_even: None, if_odd: None })
                .collect();
        Self {
            text,
            bounds,
            kernel,
            limit,
            single_case_checks: pending_with(|criterion| {
                matches!(criterion, Criterion::Wrong(_) | Criterion::Covers(_))
            }),
            stale_checks: pending_with(|criterion| matches!(criterion, Criterion::Stale(_))),
            slots: Box::new([const { None }; _]),
            previous_slot: 0,
            case_index: 0,
            result: BatchResult {
                hits: Vec::new(),
                undecided: None,
                kept_counts,
                workloads: Vec::new(),
                coverage: Coverage::new::<F>(),
                first_board: None,
                last_board: None,
            },
        }
    }

    /// Takes the next case. This is the hot loop, so whatever a repeated board rarely needs is not inlined.
    #[inline(always)]
    pub(super) fn visit(&mut self, case: Case<F::Board>) {
        let board = case.board;
        let size = F::size(board);
        let workload = Workload::new(size, F::enemies(board));
        match self.result.workloads.last_mut() {
            Some(run) if run.workload == workload => run.cases += 1,
            _ => self.result.workloads.push(WorkloadRun { workload, cases: 1 }),
        }
        if !self.result.kept_counts.is_empty() {
            self.add_to_kept_counts(board);
        }

        let index = slot_index(F::digest(board), size);
        let previous_id =
            if self.stale_checks.is_empty() { None } else { self.run_stale_checks(index, board) };
        match &mut self.slots[index] {
            Some(slot) if slot.board == *board => {
                slot.count += 1;
                slot.previous_id = previous_id;
                let text_checks = slot.text_checks.intersection(self.single_case_checks);
                if !text_checks.is_empty() && self.text[slot.text.clone()] != *case.text {
                    self.run_checks(text_checks, &case);
                }
            }
            _ => self.add_new_board(index, &case, previous_id),
        }
        self.previous_slot = index;
        self.case_index += 1;
    }

    #[inline(never)]
    fn add_to_kept_counts(&mut self, board: &F::Board) {
        for count in &mut self.result.kept_counts {
            let check = count.check;
            let Criterion::KeptCount { adds_odd, after_odd } = F::check(check).criterion else {
                continue;
            };
            // The program can fail only where its count is odd. That is so here if the count started even
            // and the batch has added an odd number, or the other way round.
            let failure = if count.adds_odd { &mut count.if_even } else { &mut count.if_odd };
            if failure.is_none() {
                *failure = after_odd(board).map(|how| Hit { check, case: self.case_index, how });
            }
            count.adds_odd ^= adds_odd(board);
        }
    }

    /// Runs the checks of stale state on `board`, whose slot is `index`, unless they have just seen it
    /// after the same board. Returns the `id` of the previous board, if the batch has one.
    #[inline(never)]
    fn run_stale_checks(&mut self, index: usize, board: &F::Board) -> Option<u64> {
        let previous = self.slots[self.previous_slot].as_ref()?;
        let previous_id = Some(previous.id);
        let is_same_pair = |slot: &Slot<_>| slot.previous_id == previous_id && slot.board == *board;
        if self.slots[index].as_ref().is_some_and(is_same_pair) {
            return previous_id;
        }
        for check in self.stale_checks.iter() {
            match stale_failure::<F>(check, &previous.board, board, self.limit) {
                Ok(None) => {}
                Ok(Some(how)) => {
                    self.result.hits.push(Hit { check, case: self.case_index, how });
                    self.stale_checks.remove(check);
                }
                Err(unsolved) => {
                    self.give_up(check, unsolved);
                    break;
                }
            }
        }
        previous_id
    }

    /// Runs the checks on a board that is not in the table, and puts it into the slot `index`.
    #[inline(never)]
    fn add_new_board(&mut self, index: usize, case: &Case<F::Board>, previous_id: Option<u64>) {
        self.result.first_board.get_or_insert_with(|| case.board.clone());
        let text_checks = self.run_checks(self.single_case_checks, case);
        let slot = Slot {
            board: case.board.clone(),
            count: 1,
            id: self.case_index,
            previous_id,
            text_checks,
            text: case.offset..case.offset + case.text.len(),
        };
        if let Some(evicted) = self.slots[index].replace(slot) {
            self.result.coverage.add::<F>(&evicted.board, evicted.count, self.bounds);
        }
    }

    /// Runs `checks` on `case`, and returns those of them that read its text.
    #[inline(never)]
    fn run_checks(&mut self, checks: CheckSet, case: &Case<F::Board>) -> CheckSet {
        let view = CaseView::<F>::new(case, self.bounds, self.kernel, self.limit);
        let mut text_checks = CheckSet::EMPTY;
        for check in checks.iter() {
            let how = match F::check(check).criterion {
                Criterion::Wrong(program) => match program(&view).failure(|| F::answer_of(&view)) {
                    Ok(how) => how,
                    Err(unsolved) => {
                        self.give_up(check, unsolved);
                        break;
                    }
                },
                Criterion::Covers(holds) => holds(&view).then(String::new),
                Criterion::Stale(_)
                | Criterion::KeptCount { .. }
                | Criterion::Misreads(_)
                | Criterion::Slow(_) => None,
            };
            if view.text_was_read.take() {
                text_checks.insert(check);
            }
            if let Some(how) = how {
                self.result.hits.push(Hit { check, case: self.case_index, how });
                self.single_case_checks.remove(check);
            }
        }
        text_checks
    }

    /// Runs no more checks in this batch, because each could use up the time limit once more.
    #[cold]
    fn give_up(&mut self, check: usize, unsolved: Unsolved) {
        self.result.undecided = Some(Undecided { check, case: self.case_index, unsolved });
        self.single_case_checks = CheckSet::EMPTY;
        self.stale_checks = CheckSet::EMPTY;
    }

    /// Adds the boards that are still in the table to the coverage, and returns the result.
    pub(super) fn finish(mut self) -> BatchResult<F> {
        self.result.last_board =
            self.slots[self.previous_slot].as_ref().map(|slot| slot.board.clone());
        for slot in self.slots.iter().flatten() {
            self.result.coverage.add::<F>(&slot.board, slot.count, self.bounds);
        }
        self.result
    }
}

/// The slot for a board. The sides are shifted clear of the low bits, where small boards' digests differ.
#[inline(always)]
fn slot_index(digest: u64, size: Size) -> usize {
    let key = digest ^ (u64::from(size.rows()) << 20) ^ (u64::from(size.cols()) << 30);
    (key.wrapping_mul(HASH_MULTIPLIER) >> (u64::BITS - SLOT_BITS)) as usize
}

/// How the program of `check` fails on `board` because it comes after `previous`. It is `None` if the
/// program does not fail, or if the check is not one of stale state.
pub(super) fn stale_failure<F: Audited>(
    check: usize,
    previous: &F::Board,
    board: &F::Board,
    limit: SearchLimit,
) -> Result<Option<String>, Unsolved> {
    let Criterion::Stale(program) = F::check(check).criterion else { return Ok(None) };
    program(previous, board, limit).failure(|| F::answer(board, limit))
}
