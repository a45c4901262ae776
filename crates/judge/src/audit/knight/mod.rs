//! The knight's catalogue.
//!
//! [`mistakes`] and [`kinds`] are its two lists. A solution has two steps: it measures the distances
//! between the pieces, and finds the best order of captures. Most mistakes get one step wrong and the
//! other right, and [`programs`] has a function for each such pattern. They work on a [`table`] of
//! distances, and [`geometry`] has the facts about squares that they share.

mod geometry;
mod kinds;
mod mistakes;
mod programs;
mod table;

use std::cell::OnceCell;

use casemill_io::{Answer, Knight};
use casemill_knight::{Board, SearchLimit, Square, Tour, Unproven};

use self::table::DistanceTable;
use super::{
    case_view::CaseView,
    catalogue::{Audited, Check, Variations, Workload},
    coverage::HistogramSpec,
};

/// The right solution of a case, step by step.
#[derive(Default)]
pub(super) struct Cache {
    /// The true distances.
    distances: OnceCell<DistanceTable>,
    tour: OnceCell<Result<Option<Tour>, Unproven>>,
}

impl Audited for Knight {
    type Cache = Cache;

    const MISTAKES: &'static [Check<Self>] = mistakes::MISTAKES;
    const VARIATIONS: &'static [Variations<Self>] = mistakes::VARIATIONS;
    const KINDS: &'static [Check<Self>] = kinds::KINDS;
    const HISTOGRAMS: &'static [HistogramSpec<Self>] = kinds::HISTOGRAMS;

    fn answer(board: &Board, limit: SearchLimit) -> Result<Answer, Unproven> {
        Ok(Answer::Moves(board.tour_within(limit)?.map(|tour| tour.moves)))
    }

    fn answer_of(case: &CaseView<Self>) -> Result<Answer, Unproven> {
        Ok(Answer::Moves(case.tour()?.map(|tour| tour.moves)))
    }

    #[inline(always)]
    fn enemies(board: &Board) -> usize {
        board.enemies().len()
    }

    #[inline(always)]
    fn digest(board: &Board) -> u64 {
        let mix = |sum: u64, at: &Square| sum.rotate_left(11) ^ u64::from((at.row << 5) ^ at.col);
        board.pieces().iter().fold(0, mix)
    }

    /// The solution reads the cells with `scanf`, searches from each piece, and runs the subset DP.
    fn right_nanoseconds(workload: Workload) -> u64 {
        let per_cell = 50 + 8 * u64::from(workload.enemies + 1);
        mistakes::subset_operations(workload).saturating_add(workload.cells * per_cell)
    }
}

impl CaseView<'_, Knight> {
    fn enemies(&self) -> usize {
        self.board.enemies().len()
    }

    /// The true distances between the pieces.
    fn distances(&self) -> &DistanceTable {
        let distance = |a, b| self.board.distance(a, b).map(i64::from);
        self.cache.distances.get_or_init(|| DistanceTable::new(self.board, distance))
    }

    /// A shortest tour. It is searched on one thread, because with several it could vary which one is
    /// found, and with it the result of a check.
    fn tour(&self) -> Result<Option<&Tour>, Unproven> {
        let tour = self.cache.tour.get_or_init(|| self.board.tour_within(self.limit));
        tour.as_ref().map(Option::as_ref).map_err(|unproven| *unproven)
    }
}
