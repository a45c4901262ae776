//! The limits that may differ from one run of a program to the next.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Program;

/// The limits of one run. The limit on memory is always [`Program::memory_limit`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limits {
    /// Processor time, over all of the program's processes. It may also be
    /// [idle](crate::Outcome::idle_time) for 1.5 times as long.
    pub time: Duration,
    /// How much longer it may work before it is stopped. It has broken its time limit even so, but its
    /// processor time then tells by how much.
    pub overtime: Duration,
    /// The bytes of its output. Standard error is not limited.
    pub output_bytes: u64,
}

impl Limits {
    /// The time limit of `program`, without overtime, and no limit on its output.
    pub fn of(program: &Program) -> Self {
        Self { time: program.time_limit, overtime: Duration::ZERO, output_bytes: u64::MAX }
    }
}
