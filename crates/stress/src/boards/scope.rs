//! The sizes that every board keeps to, whether it is drawn or shrunk.

use std::ops::RangeInclusive;

use casemill_gen::Recipe;
use casemill_io::Size;

use crate::halving::halving_steps;

/// A range of rows, columns or enemies.
pub(crate) type Span = RangeInclusive<u32>;

pub(crate) struct Scope {
    /// The user's recipe, with `rows` and `cols` filled in.
    pub(crate) recipe: Recipe,
    pub(crate) rows: Span,
    pub(crate) cols: Span,
}

impl Scope {
    /// The sides that `recipe` asks for, or else all that its bounds allow.
    pub(crate) fn new(recipe: &Recipe) -> Self {
        let all_sides = recipe.bounds.min_side..=recipe.bounds.max_side;
        let mut recipe = recipe.clone();
        let rows = recipe.rows.get_or_insert(all_sides.clone()).clone();
        let cols = recipe.cols.get_or_insert(all_sides).clone();
        Self { recipe, rows, cols }
    }

    /// The size of `rows` by `cols`, if it is in the scope.
    pub(crate) fn size(&self, rows: u32, cols: u32) -> Option<Size> {
        let size = Size::new(rows.into(), cols.into())?;
        (self.rows.contains(&rows) && self.cols.contains(&cols) && self.recipe.bounds.admits(size))
            .then_some(size)
    }

    /// The sizes in the scope with sides of at most `side`, those with the fewest cells first.
    pub(crate) fn sizes_up_to(&self, side: u32) -> Vec<Size> {
        let sides = (1..=side).flat_map(|rows| (1..=side).map(move |cols| (rows, cols)));
        let mut sizes: Vec<_> = sides.filter_map(|(rows, cols)| self.size(rows, cols)).collect();
        sizes.sort_by_key(|size| size.cells());
        sizes
    }
}

/// `span` with each of its ends moved into `allowed`. The result is never empty.
pub(crate) fn clamped(span: Span, allowed: &Span) -> Span {
    let clamp = |value: &u32| *value.clamp(allowed.start(), allowed.end());
    clamp(span.start())..=clamp(span.end())
}

/// Lengths to try in place of `side`, from `least` upwards. Each comes with its neighbour, because a
/// mistake often needs an odd side or an even one. For 9 and 1 they are 1, 2, 5, 6, 7, 8.
pub(crate) fn shorter_sides(side: u32, least: u32) -> Vec<u32> {
    let cuts = halving_steps((side - least) as usize).flat_map(|cut| [cut as u32, cut as u32 - 1]);
    let mut sides: Vec<_> = cuts.filter(|&cut| cut > 0).map(|cut| side - cut).collect();
    sides.dedup();
    sides
}
