//! Choosing a time limit between the programs that must pass and those that must not.
//!
//! A package states two margins. With 2 and 1.5, a slowest right program of 0.7 s asks for at least 1.4 s,
//! and a fastest too-slow one of 6 s for at most 4 s. The suggestion is the least round number in that
//! range, here 2 s.

use std::time::Duration;

/// How far the time limit must stay from the programs on either side of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Margins {
    /// The limit is at least this many times the slowest run that must pass.
    pub(super) accepted_to_limit: f64,
    /// A too-slow program takes at least this many times the limit.
    pub(super) limit_to_too_slow: f64,
    /// A limit is a whole number of these, in seconds.
    pub(super) resolution: f64,
}

/// The longest run of one program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SlowestRun {
    /// The program's name.
    pub program: String,
    /// The test's name.
    pub test: String,
    /// Its processor time.
    pub time: Duration,
    /// Whether it was stopped, so that it needs longer than `time`.
    pub was_stopped: bool,
    /// Whether it was stopped for sleeping or waiting.
    pub was_idle: bool,
}

/// A time limit for a package, and the runs that it follows from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TimeLimitAdvice {
    /// The longest run that must be within the limit.
    pub slowest_accepted: SlowestRun,
    /// The longest run of the too-slow program that comes closest to passing.
    pub fastest_too_slow: Option<SlowestRun>,
    /// `None` if no limit tells the two apart, or if the slowest accepted run did not end.
    pub suggested: Option<Duration>,
    /// Whether the suggestion keeps both of the package's margins. If not, it lies midway between the two runs.
    pub keeps_margins: bool,
}

impl Margins {
    /// The least round limit that keeps its margin above a run of this `time`.
    pub(super) fn limit_above(self, time: Duration) -> Duration {
        let steps = (time.as_secs_f64() * self.accepted_to_limit / self.resolution).ceil();
        Duration::from_secs_f64(steps.max(1.0) * self.resolution)
    }

    /// The advice for submissions that were judged by the limit `in_force`.
    pub(super) fn advise(
        self,
        slowest_accepted: SlowestRun,
        fastest_too_slow: Option<SlowestRun>,
        in_force: Duration,
    ) -> TimeLimitAdvice {
        let accepted = slowest_accepted.time.as_secs_f64();
        // A stopped run sets no bound. `timing.rs` sees to it that such a run has outlasted the suggestion.
        let ended = fastest_too_slow.as_ref().filter(|run| !run.was_stopped);
        let too_slow = ended.map_or(f64::INFINITY, |run| run.time.as_secs_f64());
        let least = accepted * self.accepted_to_limit;
        let most = too_slow / self.limit_to_too_slow;

        let round = self.limit_above(slowest_accepted.time);
        let suggested = if slowest_accepted.was_stopped || too_slow <= accepted {
            None
        } else if round.as_secs_f64() <= most {
            Some(round)
        } else if (least..=most).contains(&in_force.as_secs_f64()) {
            Some(in_force)
        } else if least <= most {
            Some(midway(least, most))
        } else {
            Some(midway(accepted, too_slow))
        };
        let keeps_margins = suggested.is_some() && least <= most;
        TimeLimitAdvice { slowest_accepted, fastest_too_slow, suggested, keeps_margins }
    }
}

/// The time with equal ratios to `low` and `high` seconds, in whole milliseconds.
fn midway(low: f64, high: f64) -> Duration {
    Duration::from_millis(((low * high).sqrt() * 1000.0).ceil().max(1.0) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The suggestion in milliseconds, and whether it keeps the margins.
    fn advice(accepted: u64, too_slow: Option<(u64, bool)>) -> (Option<u128>, bool) {
        let run = |(milliseconds, was_stopped)| SlowestRun {
            program: String::new(),
            test: String::new(),
            time: Duration::from_millis(milliseconds),
            was_stopped,
            was_idle: false,
        };
        let margins = Margins { accepted_to_limit: 2.0, limit_to_too_slow: 1.5, resolution: 1.0 };
        let advice =
            margins.advise(run((accepted, false)), too_slow.map(run), Duration::from_millis(400));
        (advice.suggested.map(|time| time.as_millis()), advice.keeps_margins)
    }

    #[test]
    fn the_limit_is_round_where_the_margins_allow_it() {
        assert_eq!(advice(0, None), (Some(1000), true));
        assert_eq!(advice(700, Some((6000, false))), (Some(2000), true));
        assert_eq!(advice(700, Some((1500, true))), (Some(2000), true));
        // The margins allow 0.02 to 0.2 s, which holds no whole second.
        assert_eq!(advice(10, Some((300, false))), (Some(64), true));
        // They allow 0.02 to 0.6 s, which holds the limit in force.
        assert_eq!(advice(10, Some((900, false))), (Some(400), true));
        assert_eq!(advice(1000, Some((2250, false))), (Some(1500), false));
        assert_eq!(advice(1000, Some((900, false))), (None, false));
    }
}
