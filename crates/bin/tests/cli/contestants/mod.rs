//! Compares every mistake in `casemill audit`'s catalogue with a program that really makes it.
//!
//! Audit mostly works out what a mistaken program would do without running one. The programs here
//! are written as a contestant would write them from each mistake's description, and share no code
//! with audit. Both are given the same files, and must agree on the first file and case at which
//! the program fails, and on what it prints there.
//!
//! A new mistake needs a program in [`puzzle`], [`knight`] or [`slow`], and [`sets`] must have one
//! test set that catches it and one that does not.

mod arrays;
mod budgets;
mod compare;
mod input;
mod knight;
mod puzzle;
mod sets;
mod slow;
