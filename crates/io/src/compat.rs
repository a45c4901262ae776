//! The names that earlier releases had, which programs written against them still use.

use casemill_knight::Board;

#[doc(hidden)]
pub use crate::{
    BatchIssues as Proofs, BoardPart as Run, BoundsViolation as Breach,
    SpacingChecker as Proofreader, SpacingIssue as Blemish, SpacingReport as Form,
};
use crate::{Bounds, BoundsViolation, Document, Error, Size};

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
