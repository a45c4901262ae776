//! Giving the program the largest cases ahead of their turn.
//!
//! The series needs a run for each of dozens of stages before it comes to the largest. A program that
//! takes a second to start would spend a short search on tiny cases, and pass. So once a part of the
//! time is gone, the first cases of the largest stage are run out of turn.
//!
//! The result is held back, and counts only if the series itself never gets that far. So a preview
//! changes nothing for a search that has enough time, and a small failure is still preferred.

use std::time::{Duration, Instant};

use super::job::{Found, JobStats};
use crate::{series::Batch, subject::Subject};

/// The preview is due when the search's time divided by this has passed.
const TIME_DIVISOR: u32 = 10;

/// A preview that has not been run.
#[derive(Clone, Copy)]
pub(super) struct PlannedPreview {
    pub(super) batch: Batch,
    due: Instant,
}

impl PlannedPreview {
    /// A preview of `batch`, in a search that starts now and has this much `time`.
    pub(super) fn new(batch: Batch, time: Duration) -> Option<Self> {
        Some(Self { batch, due: Instant::now().checked_add(time / TIME_DIVISOR)? })
    }

    pub(super) fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }
}

/// What a preview has shown.
pub(super) struct Preview<S: Subject + ?Sized> {
    pub(super) batch: Batch,
    pub(super) stats: JobStats<S::Class>,
    pub(super) found: Option<Box<Found<S::Case, S::Answer>>>,
}
