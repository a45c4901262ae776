//! All that depends on the operating system, and all `unsafe` code.
//!
//! The rest of the crate decides what the limits mean and where files go, and uses only the items that
//! this file exports. A port adds a folder beside `unix` that supplies three of them:
//!
//! | Item | Its job | On Unix |
//! |---|---|---|
//! | [`Channel`] | Carries bytes between a caller and its helper, and shows when either has gone | a socket pair |
//! | [`Supervisor`] | In the helper: starts the program, waits for it, reads its pipes, and measures and kills all its processes | a process group, `poll`, `wait4` and `/proc` |
//! | [`signal_name`] | Names the cause of a crash | `SIGSEGV` and so on |
//!
//! No process id, descriptor or signal handler appears in their methods. On Windows, a supervisor
//! could put the program in a job object, which can be measured and terminated as a whole.

#[cfg(unix)]
mod unix;

use std::time::Duration;

#[cfg(unix)]
pub use self::unix::signal_name;
#[cfg(unix)]
pub(crate) use self::unix::{Channel, Supervisor};

/// One of the two streams that a program writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stream {
    Stdout,
    Stderr,
}

/// What some processes have used.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub(crate) processor_time: Duration,
    /// Resident bytes.
    pub(crate) memory: u64,
}

/// The state of some processes at one moment.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sample {
    /// Their processor time so far, and their memory now, in which a shared page counts once.
    pub(crate) usage: Usage,
    /// Whether any of them is running, ready to run, or waiting for a disk.
    pub(crate) is_busy: bool,
}
