//! The command as a user types it. One binary, so that it is linked once.

mod explain;
mod check;
mod input;
mod solve;
mod support;
mod validate;
