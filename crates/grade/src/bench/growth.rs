//! Fitting a power law to a program's times.
//!
//! If the time is `c × cells^k`, then log time against log cells is a line of slope `k`. Two things bend
//! that line at its low end: the time that a program takes to start, and costs that grow more slowly than
//! the main one. So the starting time is subtracted, times that are then lost in noise are left out, and
//! only the largest sizes count.

use std::time::Duration;

use super::{BenchInput, Curve, DescribedInput, Point};

/// A time, less the starting time, is noise unless it is at least this long and at least
/// [`MIN_SHARE_OF_START`] of the starting time.
const MIN_TIME: Duration = Duration::from_millis(1);
const MIN_SHARE_OF_START: f64 = 0.25;

/// The line goes through at most this many of the largest sizes.
const FITTED_POINTS: usize = 3;

/// They must span at least this ratio of sizes. Over less, noise would decide the slope.
const MIN_SPAN: f64 = 1.9;

impl Curve {
    /// The `k` for which its time grows as `cells^k`, or `None` if too few runs were long enough to tell.
    ///
    /// If the boards differ in size, that is the time for each board against its cells. If they do not, it is
    /// the whole time against the cells of the whole input.
    pub fn growth(&self) -> Option<f64> {
        let first_size = self.passed().next()?.input.size;
        let sizes_differ = self.passed().any(|point| point.input.size != first_size);
        let measure = |(input, time): (&BenchInput, f64)| {
            let boards = if sizes_differ { input.cases as f64 } else { 1.0 };
            (input.cells() as f64 / boards, time / boards)
        };
        exponent(self.net_times().map(measure).collect())
    }
}

impl Curve<DescribedInput> {
    /// The `k` for which its time grows as [`size`](DescribedInput::size)`^k`, or `None` if too few runs
    /// were long enough to tell.
    pub fn growth(&self) -> Option<f64> {
        let points = self.net_times().map(|(input, time)| (input.size() as f64, time));
        exponent(points.filter(|&(size, _)| size > 0.0).collect())
    }
}

impl<Input> Curve<Input> {
    fn passed(&self) -> impl Iterator<Item = &Point<Input>> {
        self.points.iter().filter(|point| point.result.failure.is_none())
    }

    /// The inputs that it passed, each with its seconds less the starting time, unless those are noise.
    fn net_times(&self) -> impl Iterator<Item = (&Input, f64)> {
        let least_time = MIN_TIME.max(self.start_time.mul_f64(MIN_SHARE_OF_START));
        self.passed().filter_map(move |Point { input, result }| {
            let time = result.time.saturating_sub(self.start_time);
            (time >= least_time).then_some((input, time.as_secs_f64()))
        })
    }
}

/// The exponent of the power law that best fits the largest of `points`, each a size and a time.
fn exponent(mut points: Vec<(f64, f64)>) -> Option<f64> {
    // Of the points of one size, the last is kept. It is from the longest input, and so the most exact.
    points.reverse();
    points.sort_by(|a, b| b.0.total_cmp(&a.0));
    points.dedup_by_key(|point| point.0);
    let largest = points.first()?.0;
    let close = points.iter().position(|point| largest / point.0 >= MIN_SPAN)?;
    points.truncate(FITTED_POINTS.max(close + 1));

    let logs: Vec<_> = points.iter().map(|(size, time)| (size.ln(), time.ln())).collect();
    let mean_size = logs.iter().map(|(size, _)| size).sum::<f64>() / logs.len() as f64;
    let covariance: f64 = logs.iter().map(|(size, time)| (size - mean_size) * time).sum();
    let variance: f64 = logs.iter().map(|(size, _)| (size - mean_size).powi(2)).sum();
    Some(covariance / variance)
}

#[cfg(test)]
mod tests {
    use super::exponent;

    fn fitted(sizes: &[f64], time: impl Fn(f64) -> f64) -> Option<String> {
        let points = sizes.iter().map(|&size| (size, time(size))).collect();
        exponent(points).map(|exponent| format!("{exponent:.1}"))
    }

    #[test]
    fn the_exponent_is_that_of_the_largest_sizes() {
        let sizes = [1e1, 1e2, 1e3, 1e4, 1e5, 1e6];
        assert_eq!(fitted(&sizes, |n| 3e-9 * n).unwrap(), "1.0");
        assert_eq!(fitted(&sizes, |n| n * n.ln()).unwrap(), "1.1");
        assert_eq!(fitted(&sizes, |n| n * n + 500.0 * n).unwrap(), "2.0");
    }

    #[test]
    fn sizes_that_are_too_close_give_none() {
        assert_eq!(fitted(&[], |n| n), None);
        assert_eq!(fitted(&[100.0, 100.0], |n| n), None);
        assert_eq!(fitted(&[100.0, 110.0, 120.0], |n| n), None);
        assert_eq!(fitted(&[10.0, 100.0, 105.0, 110.0, 120.0], |n| n).unwrap(), "1.0");
    }
}
