//! The two problems, and what their files have in common: cases with a [`Size`], [`Bounds`] and an
//! [`Answer`] each.
//!
//! The methods of [`Problem`] choose between the two for the rest of this crate, apart from the table of
//! bounds and the guess of a file's problem. Whatever takes more than a line is in the `puzzle` or the `knight` module.

mod answer;
mod bounds;
pub(crate) mod word;
pub(crate) mod write;

use std::fmt;

pub use self::{
    answer::Answer,
    bounds::{Bounds, BoundsViolation},
};
use crate::{LargeBoard, knight, puzzle, text::words::Words};

/// The most cells on a board of either problem.
pub const MAX_CELLS: u64 = casemill_puzzle::MAX_CELLS;

const _: () = assert!(MAX_CELLS == casemill_knight::MAX_CELLS);

/// Which problem a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Problem {
    /// The M × N sliding puzzle. `0 0` ends its input.
    Puzzle,
    /// The knight that captures every enemy. Its input begins with the number of cases.
    Knight,
}

/// Evaluates `body` with the type `F` standing for the [`Format`](crate::Format) of a [`Problem`].
///
/// ```
/// use casemill_io::{Format, Problem, with_format};
///
/// assert_eq!(with_format!(Problem::Knight, |F| F::PROBLEM), Problem::Knight);
/// ```
#[macro_export]
macro_rules! with_format {
    ($problem:expr, |$format:ident| $body:expr) => {
        match $problem {
            $crate::Problem::Puzzle => {
                type $format = $crate::Puzzle;
                $body
            }
            $crate::Problem::Knight => {
                type $format = $crate::Knight;
                $body
            }
            // `Problem` may grow, and this macro, being of the same crate, will grow with it.
            #[allow(unreachable_patterns)]
            other => ::core::unreachable!("{other} has no format"),
        }
    };
}

impl Problem {
    /// `puzzle` or `knight`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Puzzle => "puzzle",
            Self::Knight => "knight",
        }
    }

    /// Whether a file begins with its number of cases. If not, it ends with `0 0`.
    #[inline]
    pub const fn counts_cases(self) -> bool {
        matches!(self, Self::Knight)
    }

    /// The digits of a legal board, without leading zeros.
    #[inline]
    pub(crate) const fn digits(self, size: Size) -> u64 {
        match self {
            Self::Puzzle => puzzle::digits(size),
            Self::Knight => size.cells(),
        }
    }

    /// The bytes of a legal board that is spaced as a judge requires, without its header. No other spacing
    /// takes fewer.
    #[inline]
    pub const fn board_bytes(self, size: Size) -> u64 {
        self.digits(size) + size.cells()
    }

    /// Words for what stands at the end of the data, for a message about text after it.
    #[doc(hidden)]
    pub fn end_of_data(self) -> &'static str {
        match self {
            Self::Puzzle => "the closing `0 0`",
            Self::Knight => "the last case that the first line promises",
        }
    }

    /// Whether a legal file could start with `numbers`, of which there is at least one.
    pub(crate) fn could_start(self, numbers: &[u64]) -> bool {
        match self {
            Self::Puzzle => puzzle::could_start(numbers),
            Self::Knight => knight::could_start(numbers),
        }
    }

    /// Whether `cells` could follow a header of `size`. This is a cheap test, for guessing where to cut.
    pub(crate) fn could_follow(self, size: Size, cells: Words) -> bool {
        match self {
            Self::Puzzle => puzzle::could_follow(size, cells),
            Self::Knight => true,
        }
    }

    /// Whether one board of `size` is so large that several threads should read it.
    pub(crate) fn is_worth_sharing(self, size: Size) -> bool {
        match self {
            Self::Puzzle => LargeBoard::is_worth_sharing(size),
            Self::Knight => false,
        }
    }

    /// What messages call its cells.
    pub(crate) fn cell_noun(self) -> &'static str {
        match self {
            Self::Puzzle => "tiles",
            Self::Knight => "cells",
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A case's header: from 1 to [`MAX_CELLS`] cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    rows: u32,
    cols: u32,
}

impl Size {
    /// `rows` × `cols`, if a board may have that size.
    #[inline]
    pub const fn new(rows: u64, cols: u64) -> Option<Self> {
        match rows.saturating_mul(cols) {
            1..=MAX_CELLS => Some(Self { rows: rows as u32, cols: cols as u32 }),
            _ => None,
        }
    }

    /// [`Size::new`] for sides that are known to pass it.
    #[inline(always)]
    pub(crate) fn new_unchecked(rows: u32, cols: u32) -> Self {
        debug_assert!(Self::new(rows.into(), cols.into()).is_some());
        Self { rows, cols }
    }

    /// The size that the first two of `numbers` give, with as many of its cells as follow them.
    pub(crate) fn with_cells(numbers: &[u64]) -> Option<(Self, &[u64])> {
        let [rows, cols, cells @ ..] = numbers else { return None };
        let size = Self::new(*rows, *cols)?;
        Some((size, &cells[..cells.len().min(size.cells() as usize)]))
    }

    /// The number of rows.
    #[inline]
    pub const fn rows(self) -> u32 {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub const fn cols(self) -> u32 {
        self.cols
    }

    /// Rows times columns.
    #[inline]
    pub const fn cells(self) -> u64 {
        self.rows as u64 * self.cols as u64
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} × {}", self.rows, self.cols)
    }
}
