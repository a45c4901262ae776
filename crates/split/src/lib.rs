//! Cutting an input into its cases, and running a sequential solution on them on all cores.
//!
//! Most inputs are an opening, some cases and a closing. A few of the cases between the same opening and
//! closing, with their count put right, are an input too. A [`CaseFile`] knows where the cases of an input
//! are, and writes such smaller inputs. It learns that from the reader of a built-in problem, or from the
//! checktestdata description of any other. [`extract`] writes the cases that a user has chosen.
//!
//! [`CaseFile::solve`] cuts the input into *parts* of consecutive cases, runs a program on several parts at
//! a time, and *joins* their outputs in order. That is right only if the program treats each case on its
//! own. So before any output is given, the *check* runs the program on a few parts as one input, and
//! compares that output with the joined one.
//!
//! Programs are started by `casemill-run`, so `main` must begin with its `serve_if_helper`.
//!
//! # Where to read next
//!
//! | File | Its job |
//! |---|---|
//! | `built_in.rs`, `described.rs` | Find the cases of an input |
//! | `case_file.rs`, `frame.rs` | Remember where they are, and write some of them as an input |
//! | `extract.rs` | Make a valid input of chosen cases |
//! | `solve.rs` | The steps of [`CaseFile::solve`] |
//! | `sizes.rs`, `schedule.rs`, `workers.rs` | Choose the parts, keep every core busy, and run the program |
//! | `join.rs`, `labels.rs` | Join outputs, and number `Case #i` through |
//! | `check.rs` | Make sure that splitting does not change the output |
#![forbid(unsafe_code)]

mod built_in;
mod case_file;
mod check;
mod described;
mod error;
mod extract;
mod frame;
mod join;
mod labels;
mod lines;
mod schedule;
mod sizes;
mod solve;
mod workers;

pub use self::{
    case_file::CaseFile,
    error::{Difference, Error, Failure},
    extract::extract,
};

/// The bytes that are read or passed on at a time.
const PIECE_BYTES: usize = 64 << 10;
