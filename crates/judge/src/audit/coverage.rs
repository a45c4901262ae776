//! How the cases of a test set are spread.

use casemill_io::{Bounds, Size};

use super::{case_view::sides, catalogue::Audited};

/// The cases counted by one property of their boards.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Histogram {
    /// The property, such as `answer`.
    pub name: &'static str,
    /// Each value of the property, such as `YES`, with its number of cases.
    pub bars: Vec<(&'static str, u64)>,
}

/// How the cases of a test set are spread.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The number of cases.
    pub cases: u64,
    /// Those of them whose boards are outside the bounds.
    pub out_of_bounds: u64,
    /// The board with the fewest cells.
    pub smallest: Option<Size>,
    /// The board with the most cells.
    pub largest: Option<Size>,
    /// A histogram for each property of the problem's boards.
    pub histograms: Vec<Histogram>,
}

impl Coverage {
    pub(super) fn new<F: Audited>() -> Self {
        let histograms = F::HISTOGRAMS.iter().map(|spec| Histogram {
            name: spec.name,
            bars: spec.bars.iter().map(|&bar| (bar, 0)).collect(),
        });
        let histograms = histograms.collect();
        Self { cases: 0, out_of_bounds: 0, smallest: None, largest: None, histograms }
    }

    /// Counts `board` this many `times`.
    pub(super) fn add<F: Audited>(&mut self, board: &F::Board, times: u64, bounds: &Bounds) {
        let size = F::size(board);
        let is_inside = bounds.admits(size) && F::content_violation(board, bounds).is_none();
        self.cases += times;
        self.out_of_bounds += if is_inside { 0 } else { times };
        self.include_size(size);
        for (histogram, spec) in self.histograms.iter_mut().zip(F::HISTOGRAMS) {
            histogram.bars[(spec.bar_of)(board)].1 += times;
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.cases += other.cases;
        self.out_of_bounds += other.out_of_bounds;
        other.smallest.into_iter().chain(other.largest).for_each(|size| self.include_size(size));
        let bars = self.histograms.iter_mut().flat_map(|histogram| &mut histogram.bars);
        let others = other.histograms.into_iter().flat_map(|histogram| histogram.bars);
        for ((_, count), (_, other_count)) in bars.zip(others) {
            *count += other_count;
        }
    }

    fn include_size(&mut self, size: Size) {
        // Ties are broken by the rows, so that the result does not depend on the order of the cases.
        let rank = |size: &Size| (size.cells(), size.rows());
        self.smallest = Some(std::cmp::min_by_key(self.smallest.unwrap_or(size), size, rank));
        self.largest = Some(std::cmp::max_by_key(self.largest.unwrap_or(size), size, rank));
    }
}

/// The definition of a [`Histogram`].
pub(super) struct HistogramSpec<F: Audited> {
    pub(super) name: &'static str,
    pub(super) bars: &'static [&'static str],
    /// The index of the bar that a board is counted in.
    pub(super) bar_of: fn(&F::Board) -> usize,
}

/// The bar of `value`, where each bar after the first starts at one of `starts`.
pub(super) fn bar(value: u32, starts: &[u32]) -> usize {
    starts.iter().filter(|&&start| value >= start).count()
}

/// The histograms that every problem has.
impl<F: Audited> HistogramSpec<F> {
    pub(super) const LONGER_SIDE: Self = Self {
        name: "longer side",
        bars: &["1–4", "5–9", "10–29", "30–99", "100–299", "300 or more"],
        bar_of: |board| bar(sides(F::size(board)).1, &[5, 10, 30, 100, 300]),
    };

    pub(super) const SHORTER_SIDE: Self = Self {
        name: "shorter side",
        bars: &["1", "2", "3", "4", "5–29", "30 or more"],
        bar_of: |board| bar(sides(F::size(board)).0, &[2, 3, 4, 5, 30]),
    };

    pub(super) const PARITIES: Self = Self {
        name: "rows × columns",
        bars: &["odd × odd", "odd × even", "even × odd", "even × even"],
        bar_of: |board| {
            let size = F::size(board);
            2 * usize::from(size.rows().is_multiple_of(2))
                + usize::from(size.cols().is_multiple_of(2))
        },
    };
}
