//! Giving up on a search that takes too long, or that nobody waits for any more.

use std::time::{Duration, Instant};

use crate::{Search, Tour};

/// When the search for one board's tour gives up. A board with so few enemies that it needs no
/// search is always solved.
#[derive(Clone, Copy)]
pub struct SearchLimit<'a> {
    /// How long one board may be searched.
    pub time: Option<Duration>,
    /// Is asked every few milliseconds, and ends the search by returning true.
    pub stop: &'a (dyn Fn() -> bool + Sync),
}

/// What is known of a board whose search gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unproven {
    /// No tour is shorter than this.
    pub lower: u64,
    /// The length of the best tour found.
    pub upper: u64,
    /// [`SearchLimit::time`], if the search used it up.
    pub exceeded: Option<Duration>,
}

impl SearchLimit<'_> {
    /// No limit: every search ends with a proof.
    pub const NONE: Self = Self { time: None, stop: &|| false };

    /// Works on `search`, which began at `started`, until its tour is proven or this limit is reached.
    pub fn run(self, search: &Search, started: Instant) -> Result<Tour, Unproven> {
        let exceeded = || self.time.filter(|&time| started.elapsed() >= time);
        search.work(&|| (self.stop)() || exceeded().is_some());
        let (lower, upper) = search.bounds();
        search.tour().ok_or_else(|| Unproven { lower, upper, exceeded: exceeded() })
    }
}
