//! Reading the cases of one batch.
//!
//! A case is a header, `rows cols`, and then that many numbers. [`Cases`] reads the headers, and leaves
//! each board to the problem's [`Format`], which has up to three ways to read it:
//!
//! 1. The vector *scan* handles a legal board with ordinary spacing, which is nearly every board. It
//!    cannot say what is wrong with any other, and only answers that it is unsure. A run of small boards
//!    is scanned as one (`small.rs`).
//! 2. The *plain reader* then reads that board again, a word at a time, and either accepts it or names
//!    its first fault.
//! 3. A board of more than 2²⁰ cells gets the [incremental] reader in place of the plain one. That finds
//!    a fault without reading the rest of the board, and can go on from one batch to the next.
//!
//! For example, `2 2 / 1 2 / 3 0` is scanned. `2 2 / 1 2 / 0003 0` has too many digits for the scan, and
//! the plain reader accepts it. `2 2 / 1 2 / 2 0` goes the same way, and the plain reader reports the
//! second 2.
//!
//! Start at `cases.rs`. `format.rs` has what a problem must provide, and `visitor.rs` what takes the cases.

mod cases;
mod cells;
mod format;
mod group;
#[cfg(test)]
mod guarded_tests;
mod header;
pub(crate) mod incremental;
mod numbers;
pub(crate) mod rows;
mod skim;
mod small;
#[cfg(test)]
mod small_tests;
mod visitor;

pub use self::{
    cases::{Case, Cases, IllegalCase, Reading},
    format::{Format, ReadOptions},
    incremental::{Segment, SegmentReader},
    skim::Skim,
    visitor::{CaseGroup, Visitor},
};
pub(crate) use self::{
    cases::{FAULT_MARGIN, Stop},
    cells::Cells,
    format::{ReadBoard, Scanned},
    group::{Group, HEADER, SmallCells},
    numbers::{LIST_NUMBERS, Numbers, VIEW},
};
