//! The builder with which each problem's `suite.rs` lists the seeded parts of its suite. A planned
//! part that the bounds leave no board for is dropped later, so a plan may ask for anything.

use std::ops::RangeInclusive;

use casemill_io::{Bounds, Problem, Size};

use crate::{Blank, Only, Recipe, Shape};

/// So many cases of one recipe. A part with no cases is left out.
pub(crate) struct PlannedPart {
    pub(crate) name: &'static str,
    pub(crate) cases: u64,
    pub(crate) recipe: Recipe,
}

impl PlannedPart {
    pub(crate) fn new(problem: Problem, bounds: &Bounds, name: &'static str, cases: u64) -> Self {
        Self { name, cases, recipe: Recipe { bounds: *bounds, ..Recipe::new(problem) } }
    }

    pub(crate) fn shape(mut self, shape: Shape) -> Self {
        self.recipe.shape = shape;
        self
    }

    pub(crate) fn size(self, rows: u32, cols: u32) -> Self {
        self.rows(rows..=rows).cols(cols..=cols)
    }

    /// Sides from `wanted`, or from as wide a range as near it as the bounds allow.
    pub(crate) fn sides(self, wanted: RangeInclusive<u32>) -> Self {
        let Bounds { min_side, max_side, .. } = self.recipe.bounds;
        let width = wanted.end() - wanted.start();
        let start = min_side.max(max_side.saturating_sub(width).min(*wanted.start()));
        let sides = start..=max_side.min(start.saturating_add(width));
        self.rows(sides.clone()).cols(sides)
    }

    pub(crate) fn rows(mut self, rows: RangeInclusive<u32>) -> Self {
        self.recipe.rows = Some(rows);
        self
    }

    pub(crate) fn cols(mut self, cols: RangeInclusive<u32>) -> Self {
        self.recipe.cols = Some(cols);
        self
    }

    /// From `least` to `most` enemies, or as many as the bounds allow.
    pub(crate) fn enemies(mut self, least: u32, most: u32) -> Self {
        let allowed = self.recipe.bounds.max_enemies as u32;
        self.recipe.enemies = Some(least.min(allowed)..=most.min(allowed));
        self
    }

    pub(crate) fn blank(mut self, blank: Blank) -> Self {
        self.recipe.blank = Some(blank);
        self
    }

    pub(crate) fn only(mut self, only: Only) -> Self {
        self.recipe.only = Some(only);
        self
    }
}

/// The extreme sizes, which every problem's suite has: the smallest, the tallest and the widest.
pub(crate) fn extreme_sizes(problem: Problem, bounds: &Bounds) -> [PlannedPart; 3] {
    let part = |name| PlannedPart::new(problem, bounds, name, 10);
    let (least, most) = (bounds.min_side, bounds.max_side);
    let narrow = least..=most.min(least.saturating_add(3));
    [
        part("smallest").size(least, least + parity_adjustment(bounds, least)),
        part("tall").rows(most..=most).cols(narrow.clone()),
        part("wide").rows(narrow).cols(most..=most),
    ]
}

/// What one side of a square of `side` must change by: 1 if the bounds forbid two even sides and
/// `side` is even, and otherwise 0.
pub(crate) fn parity_adjustment(bounds: &Bounds, side: u32) -> u32 {
    u32::from(!bounds.allow_even && side.is_multiple_of(2))
}

/// The sizes within `bounds` whose sides are at most `max_side`.
pub(crate) fn sizes_up_to(max_side: u64, bounds: &Bounds) -> impl Iterator<Item = Size> {
    let with_rows = move |rows| (1..=max_side).filter_map(move |cols| Size::new(rows, cols));
    (1..=max_side).flat_map(with_rows).filter(|&size| bounds.admits(size))
}
