//! A stage of the search: a supply of cases that all cost the program about the same.

/// The length of a case is estimated from this many cases of each variant of an endless stage.
const SAMPLES_PER_VARIANT: u64 = 64;

/// A stage with more cases than this is sampled at intervals.
const MAX_SAMPLES: usize = 1024;

/// How many cases a stage has.
#[derive(Clone, Copy)]
pub(crate) enum Extent {
    /// Every case of some small kind. Each is fed once.
    Exhaustive { cases: u64 },
    /// Random cases without end, in which so many variants take turns.
    Endless { variants: u64 },
    /// Random cases without end, each of which takes a run of its own. Every round has equally many, and
    /// in a timed search they are passed over while they have had more than this share of the time.
    Steady { cases_per_round: u64, time_share: f64 },
}

pub(crate) struct Stage<Source> {
    /// What a report calls its cases, such as `5..8 × 2..4`. Several stages may share it.
    pub(crate) name: String,
    /// What the subject draws the cases from.
    pub(crate) source: Source,
    pub(crate) extent: Extent,
    /// The first round of the series that takes cases from this stage, from 0.
    pub(crate) first_round: u32,
    /// The mean length of a case, in a sample.
    pub(crate) mean_bytes: u64,
    /// The length of the longest case in that sample.
    pub(crate) largest_bytes: u64,
}

impl<Source> Stage<Source> {
    /// A stage whose case at an index has `case_bytes`, or `None` if it has no cases.
    pub(crate) fn new(
        name: String,
        source: Source,
        extent: Extent,
        first_round: u32,
        case_bytes: impl Fn(&Source, u64) -> u64,
    ) -> Option<Self> {
        let population = match extent {
            Extent::Exhaustive { cases } => cases,
            Extent::Endless { variants } => SAMPLES_PER_VARIANT * variants,
            Extent::Steady { .. } => 1,
        };
        // An even step would skip half of the variants, if their number is even.
        let odd_step = population as usize / MAX_SAMPLES * 2 + 1;
        let sample: Vec<_> =
            (0..population).step_by(odd_step).map(|index| case_bytes(&source, index)).collect();
        let largest_bytes = *sample.iter().max()?;
        let mean_bytes = sample.iter().sum::<u64>() / sample.len() as u64;
        Some(Self { name, source, extent, first_round, mean_bytes, largest_bytes })
    }
}
