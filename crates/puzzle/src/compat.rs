//! The names that items had in earlier releases.

#[doc(hidden)]
pub use crate::TinySize as Tiny;
