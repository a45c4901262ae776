//! What a check can see of a case.

use std::cell::Cell;

use casemill_io::{Bounds, Case, Size};
use casemill_knight::SearchLimit;
use casemill_simd::Kernel;

use super::catalogue::Audited;

/// A case as a check sees it. Each problem adds methods of its own.
pub(super) struct CaseView<'a, F: Audited> {
    pub(super) board: &'a F::Board,
    pub(super) bounds: &'a Bounds,
    pub(super) kernel: Kernel,
    pub(super) limit: SearchLimit<'a>,
    /// Costly facts about the case, shared by the checks.
    pub(super) cache: F::Cache,
    case: &'a Case<'a, F::Board>,
    /// Whether a check has called [`CaseView::case`]. If not, its result holds for every equal board.
    pub(super) text_was_read: Cell<bool>,
}

impl<'a, F: Audited> CaseView<'a, F> {
    pub(super) fn new(
        case: &'a Case<'a, F::Board>,
        bounds: &'a Bounds,
        kernel: Kernel,
        limit: SearchLimit<'a>,
    ) -> Self {
        Self {
            board: case.board,
            bounds,
            kernel,
            limit,
            cache: F::Cache::default(),
            case,
            text_was_read: Cell::new(false),
        }
    }

    /// The case with its text. A puzzle's `board` is only a summary, so its tiles must come from here.
    pub(super) fn case(&self) -> &Case<'a, F::Board> {
        self.text_was_read.set(true);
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
        self.size().cells() <= min_cells(self.bounds)
    }

    /// Whether no board within the bounds has more cells.
    pub(super) fn is_largest(&self) -> bool {
        self.size().cells() >= max_cells(self.bounds)
    }
}

/// The cells of the smallest board that `bounds` allow.
fn min_cells(bounds: &Bounds) -> u64 {
    let side = u64::from(bounds.min_side);
    if allows_square(bounds, side) { side * side } else { side * (side + 1) }
}

/// The cells of the largest board that `bounds` allow.
pub(super) fn max_cells(bounds: &Bounds) -> u64 {
    let side = u64::from(bounds.max_side);
    if allows_square(bounds, side) { side * side } else { side * side.saturating_sub(1) }
}

/// Whether both sides may be `side`. The bounds can rule out boards whose sides are both even.
fn allows_square(bounds: &Bounds, side: u64) -> bool {
    bounds.allow_even || !side.is_multiple_of(2)
}

/// The shorter side and the longer.
pub(super) fn sides(size: Size) -> (u32, u32) {
    (size.rows().min(size.cols()), size.rows().max(size.cols()))
}
