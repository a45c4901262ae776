//! The old names of renamed items, so that code written for an earlier release still compiles.

#[doc(hidden)]
pub use crate::ItemStatus as Standing;
