//! What all threads of a search share, including the signs that they should stop.

use std::{
    sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard},
    time::{Duration, Instant},
};

use casemill_run::{Cancellation, Program};

use crate::{stage::Stage, subject::Subject};

/// Once the program has failed, other batches get this much longer to find their right answers.
/// Nearly all finish by then, so the earliest failure is still the one that is reported, and one hard
/// case cannot hold the report up.
const GRACE_AFTER_FAILURE: Duration = Duration::from_secs(1);

pub(super) struct Shared<'a, S: Subject + ?Sized> {
    pub(super) subject: &'a S,
    pub(super) stages: &'a [Stage<S::Source>],
    pub(super) program: &'a Program,
    /// How long the right answer of one case may take to find.
    pub(super) case_time_limit: Option<Duration>,
    /// Stops every thread's run of the program, once the search has its result.
    pub(super) cancellation: Cancellation,
    deadline: Option<Instant>,
    /// When any thread first saw the program fail.
    failed_at: Mutex<Option<Instant>>,
    /// Each job holds this for reading, so a writer has the machine to itself.
    machine: RwLock<()>,
}

impl<'a, S: Subject + ?Sized> Shared<'a, S> {
    pub(super) fn new(
        subject: &'a S,
        stages: &'a [Stage<S::Source>],
        program: &'a Program,
        deadline: Option<Instant>,
        case_time_limit: Option<Duration>,
    ) -> Self {
        Self {
            subject,
            stages,
            program,
            case_time_limit,
            cancellation: Cancellation::default(),
            deadline,
            failed_at: Mutex::new(None),
            machine: RwLock::new(()),
        }
    }

    pub(super) fn is_past_deadline(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Whether the time is spent or the search has its result.
    pub(super) fn is_over(&self) -> bool {
        self.is_past_deadline() || self.cancellation.is_cancelled()
    }

    pub(super) fn record_failure(&self) {
        self.failed_at().get_or_insert_with(Instant::now);
    }

    /// Takes back a failure that has turned out to be none.
    pub(super) fn forget_failure(&self) {
        *self.failed_at() = None;
    }

    fn failed_at(&self) -> MutexGuard<'_, Option<Instant>> {
        self.failed_at.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until nothing runs alone, and keeps it so while the guard lasts.
    pub(super) fn share_machine(&self) -> RwLockReadGuard<'_, ()> {
        self.machine.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until the jobs that are under way have ended, and lets none start while the guard lasts.
    pub(super) fn take_machine(&self) -> RwLockWriteGuard<'_, ()> {
        self.machine.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether a right answer that is still being looked for should be given up.
    pub(super) fn should_stop_answering(&self) -> bool {
        self.is_over() || self.failed_at().is_some_and(|at| at.elapsed() >= GRACE_AFTER_FAILURE)
    }
}
