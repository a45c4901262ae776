//! The two types in which distances are worked out.
//!
//! One board by itself uses `u32`, which holds any side. Boards in lanes use `u16`, because a vector holds twice as
//! many of those, and divides them by a constant in one step.

use std::ops::{Add, Div, Rem, Sub};

/// A row, a column, a side or a distance. Sides must be below a quarter of the type's range, so that no sum overflows.
pub(crate) trait Coordinate:
    Copy
    + Ord
    + From<u16>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
{
    /// Its low 16 bits.
    fn as_u16(self) -> u16;

    /// How far apart the two are.
    #[inline(always)]
    fn gap(self, other: Self) -> Self {
        self.max(other) - self.min(other)
    }
}

impl Coordinate for u16 {
    #[inline(always)]
    fn as_u16(self) -> u16 {
        self
    }
}

impl Coordinate for u32 {
    #[inline(always)]
    fn as_u16(self) -> u16 {
        self as u16
    }
}

/// A row and a column, or the numbers of rows and columns.
pub(crate) type Pair<N> = (N, N);
