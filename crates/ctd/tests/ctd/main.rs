//! Tables of examples for the checktestdata language, through the crate's public API.
//!
//! Random descriptions are left to the target `description` of the fuzzer.

mod cases;
mod commands;
mod coverage;
mod expressions;
mod generate;
mod idioms;
mod layout;
mod limits;
mod messages;
mod mistakes;
mod patterns;
mod shrink;
mod support;
