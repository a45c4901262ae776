//! The names that earlier releases had, which programs written against them still use.

use casemill_knight::Board;

#[doc(hidden)]
pub use crate::{
    BatchIssues as Proofs, BoardPart as Run, BoundsViolation as Breach,
    SpacingChecker as Proofreader, SpacingIssue as Blemish, SpacingReport as Form,
};
use crate::{Bounds, BoundsViolation, Case, Document, Error, Size, SpacingChecker};

impl SpacingChecker<'_> {
    /// The former [`SpacingChecker::check`]. Its result said whether the case was known to have the header
    /// of the one before, which it now never is.
    #[doc(hidden)]
    #[inline(always)]
    pub fn read<Board>(&mut self, case: &Case<Board>, size: impl FnOnce() -> Size) -> bool {
        self.check(case, size());
        false
    }
}

impl Document<'_> {
    /// The former name of [`Document::check_unchanged`].
    #[doc(hidden)]
    pub fn confirm(&mut self) -> Result<(), Error> {
        self.check_unchanged()
    }
}

impl Bounds {
    /// The former name of [`Bounds::size_violation`].
    #[doc(hidden)]
    #[inline]
    pub fn size_breach(&self, size: Size) -> Option<BoundsViolation> {
        self.size_violation(size)
    }

    /// The former name of [`Bounds::enemy_violation`].
    #[doc(hidden)]
    #[inline]
    pub fn enemy_breach(&self, board: &Board) -> Option<BoundsViolation> {
        self.enemy_violation(board)
    }
}
