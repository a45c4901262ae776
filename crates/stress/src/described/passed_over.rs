//! The inputs that the program is not run on, and when there are too many of them for a pass.

use super::stages::grouped;
use crate::Error;

/// A search ends at once if so many inputs were passed over before any could be used.
const MAX_PASSED_OVER_AT_START: u64 = 500;

/// A pass means too little if fewer inputs than this were used, and for each of them
/// [`MAX_PASSED_OVER_PER_INPUT`] were not.
const ENOUGH_INPUTS: u64 = 100;
const MAX_PASSED_OVER_PER_INPUT: u64 = 20;

/// Why the program is not run on an input.
pub(crate) enum Unusable {
    /// The description's generator could not meet an assertion with this seed.
    NotGenerated(casemill_ctd::Error),
    /// The validator rejects it, for this reason.
    Rejected(String),
    /// There was no time to make it. Or it is a candidate of the shrinker, and too much for the reference.
    TooSlow,
    Error(Error),
}

impl<E: Into<Error>> From<E> for Unusable {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

/// The inputs of a search that were passed over, and the last reason of each kind.
#[derive(Default)]
pub(super) struct PassedOver {
    pub(super) rejected: u64,
    rejection: String,
    pub(super) not_generated: u64,
    unmet: Option<casemill_ctd::Error>,
}

impl PassedOver {
    /// Counts an input that is unusable for `reason`, after `used` others were not. Returns the error that ends
    /// the search, if it is to end.
    pub(super) fn record(&mut self, reason: Unusable, used: u64) -> Option<Error> {
        match reason {
            Unusable::Error(error) => return Some(error),
            Unusable::TooSlow => {}
            Unusable::Rejected(reason) => {
                self.rejected += 1;
                self.rejection = reason;
            }
            Unusable::NotGenerated(error) => {
                self.not_generated += 1;
                self.unmet = Some(error);
            }
        }
        (used == 0 && self.total() >= MAX_PASSED_OVER_AT_START).then(|| self.error(used))
    }

    /// Fails if they are too many for a search that has `used` only so many inputs.
    pub(super) fn require_few(&mut self, used: u64) -> Result<(), Error> {
        if used < ENOUGH_INPUTS && self.total() > MAX_PASSED_OVER_PER_INPUT * used {
            return Err(self.error(used));
        }
        Ok(())
    }

    fn total(&self) -> u64 {
        self.rejected + self.not_generated
    }

    /// The error for a search that could use only `used` inputs beside these.
    fn error(&mut self, used: u64) -> Error {
        if let Some(unmet) = self.unmet.take().filter(|_| self.not_generated > self.rejected) {
            return unmet.into();
        }
        Error::Inconclusive(match self.rejected + used {
            1 => format!("the validator rejects the input ({})", self.rejection),
            all => format!(
                "the validator rejected {} of {} inputs, the last with {}. It must accept with exit status 0 \
                 or 42; if legal inputs are rare, make them with --generator",
                grouped(self.rejected),
                grouped(all),
                self.rejection
            ),
        })
    }
}
