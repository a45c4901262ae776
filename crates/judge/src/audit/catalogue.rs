//! What a problem's catalogue is made of: mistakes, kinds of case, and the facets of its histograms.

use std::{cell::Cell, fmt::Display};

use casemill_io::{Answer, Bounds, Case, MAX_CELLS, Size};
use casemill_knight::{SearchLimit, Unproven};
use casemill_simd::Kernel;

use crate::problem::Bounded;

/// What a mistaken program does on a case.
#[derive(Clone, Copy, Debug)]
pub(super) enum Behaviour {
    Prints(Answer),
    /// It prints this number, which is no answer at all.
    PrintsNonsense(i64),
    /// It goes wrong in this way, for certain.
    Fails(&'static str),
    /// Its mistake does not touch the case, or nothing short of a search could tell.
    Passes,
    /// It cannot be told, because a search gave up.
    Unknown(Unsolved),
}

/// A board that a check needs the answer of, and whose search gave up.
#[derive(Clone, Copy, Debug)]
pub(super) enum Unsolved {
    /// The board of the case itself.
    Case(Unproven),
    /// The board before it, or one that the mistaken program takes it for.
    Other(Unproven),
}

pub(super) const OVERRUNS: Behaviour = Behaviour::Fails("runs past its arrays");

/// The report's words for a wrong answer.
pub(super) fn wrong_answer(printed: impl Display, right: Answer) -> String {
    format!("prints {printed}, not {right}")
}

/// All that the time of a slow program depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Load {
    pub(super) cells: u64,
    pub(super) enemies: u32,
    /// Whether the board is one row or column.
    pub(super) is_line: bool,
}

impl Load {
    /// No case within `bounds` has more cells or more enemies.
    pub(super) fn heaviest(bounds: &Bounds) -> Self {
        let side = u64::from(bounds.max_side);
        let cells = (side * (side - even_excess(bounds, side))).min(MAX_CELLS);
        let enemies = cells.saturating_sub(1).min(bounds.max_enemies as u64) as u32;
        Self { cells, enemies, is_line: cells < 4 }
    }
}

pub(super) enum Probe<F: Audited> {
    /// A mistake within one case.
    Wrong(fn(&View<F>) -> Behaviour),
    /// State that is kept from the case before. Until a case shows it, no earlier one matters.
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
    Misreads(fn(&Bounds) -> Box<dyn Reader<F::Board>>),
    /// The operations of a slow program on one case.
    Slow(fn(Load) -> u64),
    /// No mistake, but a kind of case that a strong set has.
    Covers(fn(&View<F>) -> bool),
}

/// A program that can lose its place in a file, and so must be run on one case after another.
///
/// A failure is the number of the case that causes it, and how the program fails.
pub(super) trait Reader<Board> {
    /// Whether it must see the next cases, which have these loads. They are then read a second time,
    /// on one thread.
    fn needs(&self, loads: &[(Load, u64)]) -> bool;
    /// Gives it a case, and returns its failure once that is sure.
    fn read(&mut self, number: u64, case: &Case<Board>) -> Option<(u64, String)>;
    /// Gives it the end of the file, and returns its failure if it has one.
    fn finish(&mut self) -> Option<(u64, String)>;
}

/// One entry of a catalogue.
pub(super) struct Check<F: Audited> {
    pub(super) name: &'static str,
    pub(super) about: &'static str,
    pub(super) probe: Probe<F>,
    /// The parts of the suite that are tried as its remedy. If none works, the set is not weak for it.
    pub(super) parts: &'static [&'static str],
}

/// The entry for a kind of case.
pub(super) const fn kind<F: Audited>(
    name: &'static str,
    about: &'static str,
    holds: fn(&View<F>) -> bool,
    parts: &'static [&'static str],
) -> Check<F> {
    Check { name, about, probe: Probe::Covers(holds), parts }
}

/// A histogram, and the bar of a board in it.
pub(super) struct Facet<F: Audited> {
    pub(super) name: &'static str,
    pub(super) bars: &'static [&'static str],
    pub(super) of: fn(&F::Board) -> usize,
}

/// A problem that can be audited.
pub(super) trait Audited: Bounded<Board: Clone + PartialEq + Send> {
    /// What several checks need, and is found only if one asks.
    type Memo: Default;

    const MISTAKES: &'static [Check<Self>];
    const KINDS: &'static [Check<Self>];
    const FACETS: &'static [Facet<Self>];

    fn answer(board: &Self::Board, limit: SearchLimit) -> Result<Answer, Unproven>;
    fn enemies(board: &Self::Board) -> usize;
    /// A quick hash of what the board holds besides its size.
    fn digest(board: &Self::Board) -> u64;

    /// The answer of `case`. A problem whose answers are costly keeps it in the memo.
    fn answer_of(case: &View<Self>) -> Result<Answer, Unproven> {
        Self::answer(case.board, case.limit)
    }

    /// The mistakes and then the kinds, as sets of checks number them.
    fn checks() -> impl Iterator<Item = &'static Check<Self>> {
        Self::MISTAKES.iter().chain(Self::KINDS)
    }
}

/// A case as a check sees it.
pub(super) struct View<'a, F: Audited> {
    pub(super) board: &'a F::Board,
    pub(super) bounds: &'a Bounds,
    pub(super) kernel: Kernel,
    pub(super) limit: SearchLimit<'a>,
    pub(super) memo: F::Memo,
    case: &'a Case<'a, F::Board>,
    /// Whether a check has looked past the board. If not, its result holds for every equal board.
    pub(super) has_shown_text: Cell<bool>,
}

impl<'a, F: Audited> View<'a, F> {
    pub(super) fn new(
        case: &'a Case<'a, F::Board>,
        bounds: &'a Bounds,
        kernel: Kernel,
        limit: SearchLimit<'a>,
    ) -> Self {
        let (memo, has_shown_text) = Default::default();
        Self { board: case.board, bounds, kernel, limit, memo, case, has_shown_text }
    }

    pub(super) fn case(&self) -> &Case<'a, F::Board> {
        self.has_shown_text.set(true);
        self.case
    }

    pub(super) fn size(&self) -> Size {
        F::size(self.board)
    }

    /// The shorter side and the longer.
    pub(super) fn sides(&self) -> (u32, u32) {
        sides(self.size())
    }

    /// Whether no board within the bounds has fewer cells.
    pub(super) fn is_smallest(&self) -> bool {
        let side = u64::from(self.bounds.min_side);
        self.size().cells() <= side * (side + even_excess(self.bounds, side))
    }

    /// Whether no board within the bounds has more cells.
    pub(super) fn is_largest(&self) -> bool {
        let side = u64::from(self.bounds.max_side);
        self.size().cells() >= side * (side - even_excess(self.bounds, side))
    }
}

/// 1 if a square board of `side` is ruled out for its parity.
fn even_excess(bounds: &Bounds, side: u64) -> u64 {
    u64::from(!bounds.allow_even && side.is_multiple_of(2))
}

pub(super) fn sides(size: Size) -> (u32, u32) {
    (size.rows().min(size.cols()), size.rows().max(size.cols()))
}

/// The bar of `value`, where each bar after the first starts at one of `starts`.
pub(super) fn bar(value: u32, starts: &[u32]) -> usize {
    starts.iter().filter(|&&start| value >= start).count()
}

impl<F: Audited> Facet<F> {
    pub(super) const LONGER_SIDE: Self = Self {
        name: "longer side",
        bars: &["1–4", "5–9", "10–29", "30–99", "100–299", "300 or more"],
        of: |board| bar(sides(F::size(board)).1, &[5, 10, 30, 100, 300]),
    };

    pub(super) const SHORTER_SIDE: Self = Self {
        name: "shorter side",
        bars: &["1", "2", "3", "4", "5–29", "30 or more"],
        of: |board| bar(sides(F::size(board)).0, &[2, 3, 4, 5, 30]),
    };

    pub(super) const PARITIES: Self = Self {
        name: "rows × columns",
        bars: &["odd × odd", "odd × even", "even × odd", "even × even"],
        of: |board| (!F::size(board).rows() % 2 * 2 + !F::size(board).cols() % 2) as usize,
    };
}

impl<F: Audited> Check<F> {
    pub(super) const ONE_CASE_ONLY: Self = Self {
        name: "one-case-only",
        about: "only the first case of a file is answered",
        probe: Probe::Stale(|_, _, _| Behaviour::Fails("prints nothing")),
        parts: &["random-small"],
    };

    pub(super) const SMALLEST: Self = Self {
        name: "smallest-board",
        about: "the smallest board that the bounds allow",
        probe: Probe::Covers(|case| case.is_smallest()),
        parts: &["smallest"],
    };

    pub(super) const TALL: Self = Self {
        name: "tall-board",
        about: "a board with the most rows, and few columns",
        probe: Probe::Covers(|case| {
            case.size().rows() >= case.bounds.max_side
                && case.size().cols() <= case.bounds.min_side + 3
        }),
        parts: &["tall"],
    };

    pub(super) const WIDE: Self = Self {
        name: "wide-board",
        about: "a board with the most columns, and few rows",
        probe: Probe::Covers(|case| {
            case.size().cols() >= case.bounds.max_side
                && case.size().rows() <= case.bounds.min_side + 3
        }),
        parts: &["wide"],
    };
}
