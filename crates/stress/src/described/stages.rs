//! The scales at which inputs are made from a description.
//!
//! An input grows in two ways: in the number of its values, and in their magnitude. A brute force may be
//! too slow for either, and a mistake may need either. So the small stages are a grid of both, such as
//! "7 values within ±10". Most mistakes show there, and they get most of the time. The large stages grow
//! tenfold up to the largest input, and look for slow algorithms, short arrays and overflow.

use casemill_ctd::{Scale, Shape};

use crate::{
    Error,
    stage::{Extent, Stage},
};

/// No input is given more values than this, unless the smallest has more. It admits a million pairs.
const MAX_VALUES: u64 = 2_100_000;

/// A description whose smallest input has more values than this is refused, since inputs are kept in memory.
const MAX_LEAST_VALUES: u64 = 50_000_000;

/// The values that each size of stage has beyond those of the smallest input.
const SMALL_EXTRA_VALUES: [u64; 5] = [2, 5, 10, 20, 50];
const LARGE_EXTRA_VALUES: [u64; 4] = [200, 1000, 10_000, 100_000];

/// The magnitudes of the small stages, besides the largest. Squares overflow 32 bits from 46,341 on.
const MAGNITUDES: [u64; 5] = [3, 10, 100, 1000, 100_000];

/// Where the number of values hardly varies, the magnitude is all there is, and it takes finer steps.
const FINE_MAGNITUDES: [u64; 10] =
    [3, 10, 30, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 1_000_000_000];

/// The share of the time for the largest stages together, and as much again for the other large ones.
const LARGE_TIME_SHARE: f64 = 0.15;

/// A small stage is held back only if it takes this many times as long as the average of them.
const SMALL_TIME_SLACK: f64 = 2.0;

/// What the inputs of one stage are made from.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    /// The stage's place among all stages.
    pub(super) number: usize,
    /// It is `None` for inputs that the user supplies.
    pub(super) scale: Option<Scale>,
    pub(super) is_largest: bool,
}

impl Source {
    /// The shape of its input at `index`. The largest stage has time for only a few inputs, so it does not leave the
    /// bounds themselves to chance.
    pub(super) fn shape(self, index: u64) -> Shape {
        match (self.is_largest, index) {
            (true, 0) => Shape::MostCases,
            (true, 1) => Shape::FewestCases,
            _ => Shape::Any,
        }
    }

    /// Whether its inputs are at least as large as those of `other`, in both ways.
    pub(super) fn is_at_least(self, other: Self) -> bool {
        let pair = self.scale.zip(other.scale);
        pair.is_none_or(|(one, other)| {
            one.values >= other.values && one.magnitude >= other.magnitude
        })
    }

    /// What a report calls its inputs.
    pub(super) fn name(self) -> String {
        let Some(Scale { values, magnitude }) = self.scale else {
            return "the inputs supplied".into();
        };
        let values = format!("{} value{}", grouped(values), if values == 1 { "" } else { "s" });
        match magnitude {
            u64::MAX => format!("{values} of any size"),
            _ => format!("{values} within ±{}", grouped(magnitude)),
        }
    }

    fn stage(self, cases_per_round: u64, time_share: f64) -> Option<Stage<Self>> {
        // The search compares these lengths only with each other, to find the largest stage.
        let bytes = self.scale.map_or(1, |scale| {
            scale.values.max(1) * u64::from(scale.magnitude.max(1).ilog10() + 2)
        });
        Stage::new(self.name(), self, Extent::Steady { cases_per_round, time_share }, 0, |_, _| {
            bytes
        })
    }
}

/// The one stage of inputs that the user supplies.
pub(super) fn supplied() -> Vec<Stage<Source>> {
    Source { number: 0, scale: None, is_largest: true }.stage(1, 1.0).into_iter().collect()
}

/// The most values of an input, if that is less than a description with these `scales` allows.
pub(super) fn cap_on_values([least, most]: [Scale; 2]) -> Option<u64> {
    Some(MAX_VALUES.max(least.values)).filter(|&cap| cap < most.values)
}

/// The stages for a description whose inputs lie between two `scales`, the smallest first.
pub(super) fn described(scales: [Scale; 2]) -> Result<Vec<Stage<Source>>, Error> {
    let [least, most] = scales;
    if least.values > MAX_LEAST_VALUES {
        return Err(Error::NothingTested(format!(
            "even the smallest input has over {} values",
            grouped(MAX_LEAST_VALUES)
        )));
    }
    let top = cap_on_values(scales).unwrap_or(most.values);
    let sizes = |extras: &[u64]| -> Vec<u64> {
        extras.iter().map(|extra| least.values + extra).filter(|&values| values < top).collect()
    };
    let (mut small_sizes, mut large_sizes) =
        (sizes(&SMALL_EXTRA_VALUES), sizes(&LARGE_EXTRA_VALUES));
    large_sizes.retain(|&values| values - least.values < (top - least.values) / 2);
    let is_top_small = small_sizes.len() < SMALL_EXTRA_VALUES.len();
    if is_top_small {
        small_sizes.push(top);
    }

    let grid = |sizes: &[u64], magnitudes: &dyn Fn(u64) -> Vec<u64>| -> Vec<Scale> {
        let row = |&values: &u64| {
            let mut row: Vec<_> =
                magnitudes(values).iter().map(|&it| it.max(least.magnitude)).collect();
            row.retain(|&magnitude| magnitude < most.magnitude);
            row.push(u64::MAX);
            row.dedup();
            row.into_iter().map(move |magnitude| Scale { values, magnitude })
        };
        sizes.iter().flat_map(row).collect()
    };
    let steps = if small_sizes.len() > 2 { &MAGNITUDES[..] } else { &FINE_MAGNITUDES };
    let small = grid(&small_sizes, &|_| steps.to_vec());
    // A reference that is slow on large numbers may still manage many small ones.
    let large =
        grid(&large_sizes, &|values| vec![10_u64.pow((values - least.values).ilog10()).max(1000)]);
    let largest =
        grid(if is_top_small { &[] } else { std::slice::from_ref(&top) }, &|_| Vec::new());

    let groups = [
        (small, 2, SMALL_TIME_SLACK),
        (large, 1, LARGE_TIME_SHARE),
        (largest, 2, LARGE_TIME_SHARE),
    ];
    let mut stages = Vec::new();
    for (scales, cases_per_round, time_share) in groups {
        for &scale in &scales {
            let is_largest = scale == Scale { values: top, magnitude: u64::MAX };
            let source = Source { number: stages.len(), scale: Some(scale), is_largest };
            stages.extend(source.stage(cases_per_round, time_share / scales.len() as f64));
        }
    }
    Ok(stages)
}

/// `number` with commas between its thousands.
pub(super) fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(values: [u64; 2], magnitudes: [u64; 2]) -> Vec<String> {
        let scales = [0, 1].map(|end| Scale { values: values[end], magnitude: magnitudes[end] });
        described(scales).unwrap().into_iter().map(|stage| stage.name).collect()
    }

    #[test]
    fn stages_go_from_tiny_to_the_largest_allowed() {
        let names = names([2, 200_001], [1, 1_000_000_000]);
        assert_eq!(names[..2], ["4 values within ±3", "4 values within ±10"]);
        assert_eq!(names.last().unwrap(), "200,001 values of any size");
    }

    #[test]
    fn an_input_of_fixed_length_grows_only_in_magnitude() {
        let expected = ["2 values within ±20", "2 values within ±30", "2 values of any size"];
        assert_eq!(names([2, 2], [20, 100]), expected);
    }

    #[test]
    fn a_description_that_allows_terabytes_is_capped() {
        assert_eq!(
            names([1, u64::MAX], [0, u64::MAX]).last().unwrap(),
            "2,100,000 values of any size"
        );
        assert!(described([Scale { values: u64::MAX, magnitude: 1 }; 2]).is_err());
    }
}
