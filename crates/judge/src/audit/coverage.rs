//! How the cases of a test set are spread.

use casemill_io::{Bounds, Size};

use super::catalogue::Audited;

/// The number of cases of each kind, by one facet of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Histogram {
    /// The facet, such as `answer`.
    pub name: &'static str,
    /// Each kind, such as `YES`, with its number of cases.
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
    /// A histogram for each facet of the problem's boards.
    pub histograms: Vec<Histogram>,
}

impl Coverage {
    pub(super) fn new<F: Audited>() -> Self {
        let histograms = F::FACETS.iter().map(|facet| Histogram {
            name: facet.name,
            bars: facet.bars.iter().map(|&bar| (bar, 0)).collect(),
        });
        let histograms = histograms.collect();
        Self { cases: 0, out_of_bounds: 0, smallest: None, largest: None, histograms }
    }

    pub(super) fn add<F: Audited>(&mut self, board: &F::Board, times: u64, bounds: &Bounds) {
        let size = F::size(board);
        let is_inside = bounds.admits(size) && F::content_violation(board, bounds).is_none();
        self.cases += times;
        self.out_of_bounds += if is_inside { 0 } else { times };
        self.reach(size);
        for (histogram, facet) in self.histograms.iter_mut().zip(F::FACETS) {
            histogram.bars[(facet.of)(board)].1 += times;
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.cases += other.cases;
        self.out_of_bounds += other.out_of_bounds;
        other.smallest.into_iter().chain(other.largest).for_each(|size| self.reach(size));
        let bars = self.histograms.iter_mut().flat_map(|histogram| &mut histogram.bars);
        let others = other.histograms.into_iter().flat_map(|histogram| histogram.bars);
        bars.zip(others).for_each(|(bar, (_, count))| bar.1 += count);
    }

    fn reach(&mut self, size: Size) {
        // The rows break a tie, so that the order of the cases does not.
        let rank = |size: &Size| (size.cells(), size.rows());
        self.smallest = Some(std::cmp::min_by_key(self.smallest.unwrap_or(size), size, rank));
        self.largest = Some(std::cmp::max_by_key(self.largest.unwrap_or(size), size, rank));
    }
}
