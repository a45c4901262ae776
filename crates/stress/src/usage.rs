//! The time and memory that the program has used.

use std::time::Duration;

use casemill_run::Outcome;

/// What one run has used, or the most that any of several runs has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// The time on the processor.
    pub processor_time: Duration,
    /// The time for which it slept or waited.
    pub idle_time: Duration,
    /// The most resident memory, in bytes.
    pub peak_memory: u64,
}

impl Usage {
    pub(crate) fn of(outcome: &Outcome) -> Self {
        let &Outcome { processor_time, idle_time, peak_memory, .. } = outcome;
        Self { processor_time, idle_time, peak_memory }
    }

    /// The processor time, or the idle time if that is more.
    pub(crate) fn time(self) -> Duration {
        self.processor_time.max(self.idle_time)
    }

    /// The larger of each measure.
    pub(crate) fn max(self, other: Self) -> Self {
        Self {
            processor_time: self.processor_time.max(other.processor_time),
            idle_time: self.idle_time.max(other.idle_time),
            peak_memory: self.peak_memory.max(other.peak_memory),
        }
    }
}
