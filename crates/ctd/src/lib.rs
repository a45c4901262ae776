//! The checktestdata language, in which setters describe the inputs of their problems.
//!
//! A [`Description`] is a small program that reads an input from start to end, and says what each piece
//! must be. This crate runs it on a stream, so memory follows what the description stores and not the
//! length of the input.
//!
//! ```
//! use casemill_ctd::{Description, Options};
//!
//! let text = "INT(1, 100, n) NEWLINE  REPI(i, n, SPACE) INT(1, n, a[i]) END NEWLINE";
//! let description = Description::parse("sum.ctd", text.as_bytes())?;
//! let report = description.check(&mut "5\n1 2 3 0 5\n".as_bytes(), &Options::default())?;
//! let violation = report.violation.expect("0 is out of range");
//! assert_eq!((violation.data.line, violation.data.column), (2, 7));
//! assert_eq!(violation.data.message, "a[3] is 0, expected 1 to n = 5");
//! # Ok::<(), casemill_ctd::Error>(())
//! ```
//!
//! | To | Call |
//! |---|---|
//! | Validate an input, and mend its line ends and trailing spaces | [`Description::check`], [`Description::mend`] |
//! | Learn which bounds and branches some inputs reach | [`Description::cover`] |
//! | Find where each case of an input lies | [`Description::find_cases`] |
//! | Make valid inputs, plain or meant to break programs | [`Generator::write`], [`Generator::varied`] |
//! | Make an input simpler | [`Generator::sample`], [`Generator::simpler`] |
//!
//! # The source
//!
//! Start with the tree in `syntax/mod.rs`, and then `matcher/mod.rs`, which walks it.
//!
//! | Modules | Their job |
//! |---|---|
//! | `syntax` | From a description's text to a tree, with each name resolved to a number |
//! | `value`, `state` | Numbers of any size and strings; variables, expressions and `UNIQUE` |
//! | `pattern` | Regular expressions |
//! | `text`, `source` | The input, as a window that moves over a stream |
//! | `matcher` | One reading of an input, and the words for what is wrong with it |
//! | `check`, `layout` | As many readings as it takes to tell faults of layout from others |
//! | `cases`, `coverage` | The two observers of a reading |
//! | `generate` | Walking the tree to write an input |
//! | `shrink` | Editing the values of an input, and writing it again from those |
//! | `limits` | What is refused, so that no description takes for ever |
#![forbid(unsafe_code)]

mod cases;
mod check;
mod coverage;
mod description;
mod error;
mod generate;
mod layout;
mod limits;
mod matcher;
mod pattern;
mod shrink;
mod source;
mod state;
mod syntax;
mod text;
mod value;

pub use self::{
    cases::Frame,
    check::{Options, Report},
    coverage::{Bound, Branch, Coverage, NumberCoverage},
    description::Description,
    error::{CommandPlace, Error, Violation},
    generate::{Generator, Pins, Scale, Setting, Shape},
    shrink::Sample,
    source::Source,
};
