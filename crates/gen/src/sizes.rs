//! Drawing a size among those that the recipe allows.
//!
//! Where many sizes fit, one is drawn until it does, and all are equally likely. Otherwise it is drawn
//! from a list, which leaves out the middle of a range of more than twice [`END`] values. Generated
//! bytes are frozen, so that gap stays.

use std::ops::RangeInclusive;

use casemill_io::{Bounds, MAX_CELLS, Size};

use crate::{Error, Recipe, random::Random, require};

/// Up to this many sizes are listed without a second thought.
const FEW: u64 = 4096;

/// Among more, this many are tried, and if one in eight fits the rest is left to rejection.
const PROBES: usize = 256;

/// A list looks at this many values at each end of a range. Rare fits lie there: among the narrow,
/// the smallest or the largest boards.
const END: u32 = 1024;

#[derive(Clone, Debug)]
pub(crate) struct Sizes {
    rows: RangeInclusive<u32>,
    cols: RangeInclusive<u32>,
    /// Those that fit, unless they are many.
    listed: Option<Vec<Size>>,
}

impl Sizes {
    /// The sizes of `recipe` that keep to its bounds and that `fits` accepts. If there is none,
    /// `needs` says what `fits` asks for.
    pub(crate) fn new(
        recipe: &Recipe,
        fits: impl Fn(Size) -> bool,
        needs: impl Fn() -> String,
    ) -> Result<Self, Error> {
        let with_default = |default: RangeInclusive<u32>| {
            let [rows, cols] = [&recipe.rows, &recipe.cols]
                .map(|asked| checked(asked.as_ref().unwrap_or(&default).clone(), &recipe.bounds));
            Self::among(recipe, rows?, cols?, &fits, &needs)
        };
        let usual = recipe.shape.usual_sides();
        let roomy = recipe.enemies.as_ref().map_or(0, |enemies| 2 * enemies.end().isqrt());
        // A side that was not given makes way for the rest of the request.
        with_default(moved_into(*usual.start()..=roomy.max(*usual.end()), &recipe.bounds))
            .or_else(|_| with_default(moved_into(1..=END, &recipe.bounds)))
    }

    fn among(
        recipe: &Recipe,
        rows: RangeInclusive<u32>,
        cols: RangeInclusive<u32>,
        fits: impl Fn(Size) -> bool,
        needs: impl Fn() -> String,
    ) -> Result<Self, Error> {
        let (most_rows, most_cols) = (*rows.end(), *cols.end());
        require!(
            Size::new(most_rows.into(), most_cols.into()).is_some(),
            "a board of {most_rows} × {most_cols} is past the limit of {MAX_CELLS} cells"
        );
        let mut sizes = Self { rows, cols, listed: None };
        let fits = |size: &Size| recipe.bounds.admits(*size) && fits(*size);

        let mut random = Random::new(0, 0);
        if u64::from(width(&sizes.rows)) * u64::from(width(&sizes.cols)) > FEW
            && (0..PROBES).map(|_| sizes.any(&mut random)).filter(fits).count() >= PROBES / 8
        {
            return Ok(sizes);
        }
        let listed: Vec<_> = sizes.near_ends().filter(fits).collect();
        if listed.is_empty() {
            let breach = recipe.bounds.size_breach(sizes.largest());
            let admitted = sizes.near_ends().any(|size| recipe.bounds.admits(size));
            return Err(Error(match breach.filter(|_| !admitted) {
                Some(breach) => breach.message,
                None => {
                    let (rows, cols) = (show(&sizes.rows), show(&sizes.cols));
                    format!("no board with --rows {rows} and --cols {cols} will do: {}", needs())
                }
            }));
        }
        sizes.listed = Some(listed);
        Ok(sizes)
    }

    /// `fits` must include the bounds.
    #[inline]
    pub(crate) fn draw(&self, random: &mut Random, fits: impl Fn(Size) -> bool) -> Size {
        match self.listed.as_deref() {
            Some(&[only]) => only,
            Some(listed) => listed[random.below(listed.len() as u32) as usize],
            None => loop {
                let size = self.any(random);
                if fits(size) {
                    return size;
                }
            },
        }
    }

    /// No size that is drawn has more cells.
    pub(crate) fn largest(&self) -> Size {
        let listed = self.listed.iter().flatten().copied().max_by_key(|size| size.cells());
        listed.unwrap_or_else(|| size(*self.rows.end(), *self.cols.end()))
    }

    fn any(&self, random: &mut Random) -> Size {
        let [row, col] = random.below_each([width(&self.rows), width(&self.cols)]);
        size(self.rows.start() + row, self.cols.start() + col)
    }

    fn near_ends(&self) -> impl Iterator<Item = Size> {
        let ends = |range: &RangeInclusive<u32>| {
            let (start, end) = (*range.start(), *range.end() + 1);
            let middle = end.min(start + END);
            (start..middle).chain(middle.max(end.saturating_sub(END))..end)
        };
        ends(&self.rows).flat_map(move |rows| ends(&self.cols).map(move |cols| size(rows, cols)))
    }
}

fn size(rows: u32, cols: u32) -> Size {
    Size::new(rows.into(), cols.into()).expect("the largest was checked")
}

fn width(range: &RangeInclusive<u32>) -> u32 {
    range.end() - range.start() + 1
}

/// `range` as it is typed.
pub(crate) fn show(range: &RangeInclusive<u32>) -> String {
    let (start, end) = (range.start(), range.end());
    if start == end { start.to_string() } else { format!("{start}..{end}") }
}

fn moved_into(range: RangeInclusive<u32>, bounds: &Bounds) -> RangeInclusive<u32> {
    let start = bounds.min_side.max(bounds.max_side.min(*range.start()));
    start..=bounds.max_side.min(start.saturating_add(width(&range) - 1))
}

fn checked(range: RangeInclusive<u32>, bounds: &Bounds) -> Result<RangeInclusive<u32>, Error> {
    let (least, most) = (bounds.min_side, bounds.max_side);
    let (start, end) = (*range.start(), *range.end());
    require!(start <= end, "the range of sides {start}..{end} is empty");
    require!(start > 0, "a board with a side of 0 has no cells");
    require!(start >= least, "a side must be at least {least} (--min-side), and {start} is not");
    require!(end <= most, "a side may be at most {most} (--max-side), and {end} is more");
    Ok(range)
}
