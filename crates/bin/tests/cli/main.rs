//! The command as a user types it. One binary, so that it is linked once.

mod check;
mod explain;
mod input;
mod solve;
mod support;
mod validate;
