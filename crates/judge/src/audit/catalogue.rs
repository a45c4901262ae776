//! The vocabulary in which a problem's catalogue is written.
//!
//! A problem implements [`Audited`], which lists its [`Check`]s. The [`Criterion`] of a check is the
//! function that decides it. For most mistakes that is a function from a case to a [`Behaviour`], such
//! as "prints YES", and the audit compares this with the right answer.

use std::fmt::Display;

use casemill_io::{Answer, Bounds, Case, MAX_CELLS, Size};
use casemill_knight::{SearchLimit, Unproven};

use super::{
    ItemKind,
    case_view::{CaseView, max_cells},
    coverage::HistogramSpec,
    slow::SlowMethod,
};
use crate::problem::Bounded;

/// A tall or wide board counts as thin if its other side is at most this much above the least allowed.
const THIN_MARGIN: u32 = 3;

/// 21! and even its half exceed `u64::MAX`, so a saturating product need not go further.
pub(super) const FIRST_OVERFLOWING_FACTORIAL: u32 = 21;

/// What a mistaken program does on a case.
#[derive(Clone, Copy, Debug)]
pub(super) enum Behaviour {
    /// It prints this answer, which may be the right one.
    Prints(Answer),
    /// It prints this number, which is no answer at all.
    PrintsNonsense(i64),
    /// It is certain to go wrong. The text says how, in the words of the report.
    Fails(&'static str),
    /// The case does not catch it: the mistake makes no difference, or it would be too costly to tell.
    Passes,
    /// It cannot be told, because a search gave up.
    Unknown(Unsolved),
}

impl Behaviour {
    /// How the program fails, or `None` if it does not. The `right` answer can be costly, and is
    /// computed only if it is needed.
    pub(super) fn failure(
        self,
        right: impl FnOnce() -> Result<Answer, Unproven>,
    ) -> Result<Option<String>, Unsolved> {
        let right = || right().map_err(Unsolved::Case);
        Ok(match self {
            Self::Passes => None,
            Self::Fails(how) => Some(how.into()),
            Self::PrintsNonsense(number) => Some(wrong_answer(number, right()?)),
            Self::Prints(answer) => {
                let right = right()?;
                (answer != right).then(|| wrong_answer(answer, right))
            }
            Self::Unknown(unsolved) => return Err(unsolved),
        })
    }
}

/// A board whose answer a check needs, but whose search gave up.
#[derive(Clone, Copy, Debug)]
pub(super) enum Unsolved {
    /// The board of the case itself.
    Case(Unproven),
    /// The board before it, or one that the mistaken program takes it for.
    Other(Unproven),
}

/// What a program does on a case that its arrays are too small for.
pub(super) const OVERRUNS: Behaviour = Behaviour::Fails("runs past its arrays");

/// The report's words for a wrong answer.
pub(super) fn wrong_answer(printed: impl Display, right: Answer) -> String {
    format!("prints {printed}, not {right}")
}

/// The facts about a case that the time of a slow program depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Workload {
    pub(super) cells: u64,
    pub(super) enemies: u32,
    /// Whether the board is one row or column.
    pub(super) is_line: bool,
}

impl Workload {
    #[inline(always)]
    pub(super) fn new(size: Size, enemies: usize) -> Self {
        let is_line = size.rows() == 1 || size.cols() == 1;
        Self { cells: size.cells(), enemies: enemies as u32, is_line }
    }

    /// An upper bound: no case within `bounds` has more cells or more enemies.
    pub(super) fn heaviest(bounds: &Bounds) -> Self {
        let cells = max_cells(bounds).min(MAX_CELLS);
        let enemies = cells.saturating_sub(1).min(bounds.max_enemies as u64) as u32;
        // The smallest board that is not one row or column is 2 × 2.
        Self { cells, enemies, is_line: cells < 4 }
    }
}

/// Consecutive cases with the same workload.
#[derive(Clone, Copy)]
pub(super) struct WorkloadRun {
    pub(super) workload: Workload,
    pub(super) cases: u64,
}

/// How to decide whether a case satisfies a check.
pub(super) enum Criterion<F: Audited> {
    /// A mistake that depends on one case alone.
    Wrong(fn(&CaseView<F>) -> Behaviour),
    /// A mistake that keeps state from one case to the next. The function gets the previous board and
    /// then the current one. Up to the program's first failure, no earlier case can matter.
    Stale(fn(&F::Board, &F::Board, SearchLimit) -> Behaviour),
    /// A count that is never reset, and of which only the parity matters. A case can hand an odd count
    /// on without showing it, so the case before does not tell enough.
    KeptCount {
        /// Whether a board adds an odd number.
        adds_odd: fn(&F::Board) -> bool,
        /// How the program fails on a board if the count is odd before it.
        after_odd: fn(&F::Board) -> Option<String>,
    },
    /// A mistake in reading, whose program is started anew for each file.
    Misreads(fn(&Bounds) -> Box<dyn MisreadingProgram<F::Board>>),
    /// A method that gives right answers, but may take too long.
    Slow(SlowMethod),
    /// No mistake, but a kind of case that a strong set has.
    Covers(fn(&CaseView<F>) -> bool),
}

impl<F: Audited> Criterion<F> {
    pub(super) fn slow_method(&self) -> Option<SlowMethod> {
        if let Self::Slow(method) = self { Some(*method) } else { None }
    }

    pub(super) fn item_kind(&self) -> ItemKind {
        match self {
            Self::Wrong(_) | Self::Stale(_) | Self::KeptCount { .. } | Self::Misreads(_) => {
                ItemKind::Wrong
            }
            Self::Slow(_) => ItemKind::Slow,
            Self::Covers(_) => ItemKind::Coverage,
        }
    }
}

/// A program that can lose its place in a file, and so must be run on one case after another.
///
/// A failure is the number of the case that causes it, and how the program fails.
pub(super) trait MisreadingProgram<Board> {
    /// Whether it must see the next cases, which have these workloads. If so, they are read a second
    /// time, on one thread.
    fn needs(&self, workloads: &[WorkloadRun]) -> bool;
    /// Gives it a case, and returns its failure once that is sure.
    fn read(&mut self, number: u64, case: &Case<Board>) -> Option<(u64, String)>;
    /// Gives it the end of the file, and returns its failure if it has one.
    fn finish(&mut self) -> Option<(u64, String)>;
}

/// One entry of a catalogue.
pub(super) struct Check<F: Audited> {
    /// Its stable name in the report.
    pub(super) name: &'static str,
    /// What it is, in words.
    pub(super) about: &'static str,
    pub(super) criterion: Criterion<F>,
    /// The parts of the generated suite that are tried as its remedy. If none of them satisfies it
    /// either, it is not held against the test set. Their names are in each problem's `suite.rs` in
    /// `casemill-gen`.
    pub(super) parts: &'static [&'static str],
}

/// The other ways to make a mistake whose description leaves a choice, such as how to break a tie. An
/// audit needs only one way, but a real program is known by any of them.
pub(super) struct Variations<F: Audited> {
    /// The name of the mistake's check.
    pub(super) mistake: &'static str,
    /// What the programs that make it can do on a case.
    pub(super) behaviours: fn(&CaseView<F>) -> Vec<Behaviour>,
}

/// The entry for a kind of case.
pub(super) const fn kind<F: Audited>(
    name: &'static str,
    about: &'static str,
    holds: fn(&CaseView<F>) -> bool,
    parts: &'static [&'static str],
) -> Check<F> {
    Check { name, about, criterion: Criterion::Covers(holds), parts }
}

/// A problem that can be audited.
pub(super) trait Audited: Bounded<Board: Clone + PartialEq + Send> {
    /// Costly facts about a case that several checks need. Each is computed when first asked for.
    type Cache: Default;

    const MISTAKES: &'static [Check<Self>];
    const VARIATIONS: &'static [Variations<Self>] = &[];
    const KINDS: &'static [Check<Self>];
    const HISTOGRAMS: &'static [HistogramSpec<Self>];

    fn answer(board: &Self::Board, limit: SearchLimit) -> Result<Answer, Unproven>;
    /// The number of enemies, which is 0 in a problem that has none.
    fn enemies(board: &Self::Board) -> usize;
    /// A quick hash of what the board holds besides its size.
    fn digest(board: &Self::Board) -> u64;
    /// About how long the usual right solution takes on one case, with its reading.
    fn right_nanoseconds(workload: Workload) -> u64;

    /// The answer of `case`. A problem whose answers are costly keeps it in the cache.
    fn answer_of(case: &CaseView<Self>) -> Result<Answer, Unproven> {
        Self::answer(case.board, case.limit)
    }

    /// The mistakes and then the kinds. A check's position here is its number.
    fn checks() -> impl Iterator<Item = &'static Check<Self>> {
        Self::MISTAKES.iter().chain(Self::KINDS)
    }

    /// The check with this `number`.
    fn check(number: usize) -> &'static Check<Self> {
        Self::MISTAKES.get(number).unwrap_or_else(|| &Self::KINDS[number - Self::MISTAKES.len()])
    }
}

/// The checks that every problem has.
impl<F: Audited> Check<F> {
    pub(super) const ONE_CASE_ONLY: Self = Self {
        name: "one-case-only",
        about: "only the first case of a file is answered",
        criterion: Criterion::Stale(|_, _, _| Behaviour::Fails("prints nothing")),
        parts: &["random-small"],
    };

    pub(super) const SMALLEST: Self = Self {
        name: "smallest-board",
        about: "the smallest board that the bounds allow",
        criterion: Criterion::Covers(|case| case.is_smallest()),
        parts: &["smallest"],
    };

    pub(super) const TALL: Self = Self {
        name: "tall-board",
        about: "a board with the most rows, and few columns",
        criterion: Criterion::Covers(|case| {
            case.size().rows() >= case.bounds.max_side
                && case.size().cols() <= case.bounds.min_side + THIN_MARGIN
        }),
        parts: &["tall"],
    };

    pub(super) const WIDE: Self = Self {
        name: "wide-board",
        about: "a board with the most columns, and few rows",
        criterion: Criterion::Covers(|case| {
            case.size().cols() >= case.bounds.max_side
                && case.size().rows() <= case.bounds.min_side + THIN_MARGIN
        }),
        parts: &["wide"],
    };
}
