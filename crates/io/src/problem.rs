//! The two problems, and what their files have in common.

use std::fmt;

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
#[macro_export]
macro_rules! with_format {
    ($problem:expr, |$format:ident| $body:expr) => {
        match $problem {
            $crate::Problem::Puzzle => {
                type $format = $crate::Puzzle;
                $body
            }
            _ => {
                type $format = $crate::Knight;
                $body
            }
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
    pub(crate) fn digits(self, size: Size) -> u64 {
        let cells = size.cells();
        match self {
            Self::Knight => cells,
            Self::Puzzle => {
                // Each power of ten adds a digit to every tile from it on.
                let (mut digits, mut power) = (cells, 10);
                while power < cells {
                    digits += cells - power;
                    power *= 10;
                }
                digits
            }
        }
    }

    /// The bytes of a legal board in the judge's form, without its header: the least it can have.
    #[inline]
    pub fn board_bytes(self, size: Size) -> u64 {
        self.digits(size) + size.cells()
    }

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
    pub fn new(rows: u64, cols: u64) -> Option<Self> {
        let fits = (1..=MAX_CELLS).contains(&rows.saturating_mul(cols));
        fits.then_some(Self { rows: rows as u32, cols: cols as u32 })
    }

    /// The number of rows.
    #[inline]
    pub fn rows(self) -> u32 {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn cols(self) -> u32 {
        self.cols
    }

    /// Rows times columns.
    #[inline]
    pub fn cells(self) -> u64 {
        u64::from(self.rows) * u64::from(self.cols)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} × {}", self.rows, self.cols)
    }
}
