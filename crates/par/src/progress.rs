//! How far a run has come, for a progress bar on another thread.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use crate::lock;

/// Counters that a run moves and any thread may read. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    bytes: AtomicU64,
    cases: AtomicU64,
    proving: Mutex<Option<Proving>>,
}

/// A knight case whose answer is not proven yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proving {
    /// Its number, from 1.
    pub case: u64,
    /// No tour is shorter than this.
    pub lower: u64,
    /// The length of the best tour found.
    pub upper: u64,
}

impl Progress {
    /// The bytes that are done.
    pub fn bytes(&self) -> u64 {
        self.0.bytes.load(Relaxed)
    }

    /// The cases that are done.
    pub fn cases(&self) -> u64 {
        self.0.cases.load(Relaxed)
    }

    /// Counts more as done.
    #[doc(hidden)]
    pub fn advance(&self, bytes: u64, cases: u64) {
        self.0.bytes.fetch_add(bytes, Relaxed);
        self.0.cases.fetch_add(cases, Relaxed);
    }

    /// The case that the run is waiting for, if it is a hard one.
    pub fn proving(&self) -> Option<Proving> {
        *lock(&self.0.proving)
    }

    pub(crate) fn set_proving(&self, proving: Option<Proving>) {
        *lock(&self.0.proving) = proving;
    }
}
