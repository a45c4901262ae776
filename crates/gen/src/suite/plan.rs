//! The seeded parts of each problem's suite. A line that the bounds leave no board for is dropped.

use std::ops::RangeInclusive;

use casemill_io::{Bounds, Problem};

use crate::{Blank, Only, Recipe, Shape};

pub(super) struct Line {
    pub(super) name: &'static str,
    pub(super) cases: u64,
    pub(super) recipe: Recipe,
}

impl Line {
    fn shape(mut self, shape: Shape) -> Self {
        self.recipe.shape = shape;
        self
    }

    fn size(self, rows: u32, cols: u32) -> Self {
        self.rows(rows..=rows).cols(cols..=cols)
    }

    /// Sides from `wanted`, or from as wide a range as near it as the bounds allow.
    fn sides(self, wanted: RangeInclusive<u32>) -> Self {
        let Bounds { min_side, max_side, .. } = self.recipe.bounds;
        let width = wanted.end() - wanted.start();
        let start = min_side.max(max_side.saturating_sub(width).min(*wanted.start()));
        let sides = start..=max_side.min(start.saturating_add(width));
        self.rows(sides.clone()).cols(sides)
    }

    fn rows(mut self, rows: RangeInclusive<u32>) -> Self {
        self.recipe.rows = Some(rows);
        self
    }

    fn cols(mut self, cols: RangeInclusive<u32>) -> Self {
        self.recipe.cols = Some(cols);
        self
    }

    /// From `least` to `most` enemies, or as many as the bounds allow.
    fn enemies(mut self, least: u32, most: u32) -> Self {
        let allowed = self.recipe.bounds.max_enemies as u32;
        self.recipe.enemies = Some(least.min(allowed)..=most.min(allowed));
        self
    }

    fn blank(mut self, blank: Blank) -> Self {
        self.recipe.blank = Some(blank);
        self
    }

    fn only(mut self, only: Only) -> Self {
        self.recipe.only = Some(only);
        self
    }
}

pub(super) fn lines(problem: Problem, bounds: &Bounds) -> Vec<Line> {
    let line = |name, cases| Line {
        name,
        cases,
        recipe: Recipe { bounds: *bounds, ..Recipe::new(problem) },
    };
    let (least, most) = (bounds.min_side, bounds.max_side);
    let (narrow, excess) = (least..=most.min(least.saturating_add(3)), excess(bounds, least));
    let edges = [
        line("smallest", 10).size(least, least + excess),
        line("tall", 10).rows(most..=most).cols(narrow.clone()),
        line("wide", 10).rows(narrow).cols(most..=most),
    ];
    let [small, large] =
        if problem == Problem::Puzzle { puzzle(line, bounds) } else { knight(line, bounds) };
    let edges =
        edges.map(|line| if problem == Problem::Puzzle { line } else { line.enemies(0, 5) });
    small.into_iter().chain(edges).chain(large).collect()
}

/// 1 if a square of `side` is ruled out for its parity.
fn excess(bounds: &Bounds, side: u32) -> u32 {
    u32::from(!bounds.allow_even && side.is_multiple_of(2))
}

fn puzzle(line: impl Fn(&'static str, u64) -> Line, bounds: &Bounds) -> [Vec<Line>; 2] {
    let (least, most) = (bounds.min_side, bounds.max_side);
    let largest = |name, cases| line(name, cases).size(most - excess(bounds, most), most);
    let (odd, even) = (most - 1 + most % 2, most - most % 2);
    // Only a width that is even and a blank on an odd row make a program compare a remainder with 1.
    let width = even.min(least.max(300).saturating_add(1) & !1);
    let overflow = |name| line(name, 1).shape(Shape::Overflow);
    // Far beyond the statement's bounds there is room only for the parts that nothing else stands in for.
    let extra = u64::from(most <= Bounds::of(Problem::Puzzle).max_side);
    let small = vec![
        line("random-small", 2000),
        line("solved", 100).shape(Shape::Solved).sides(2..=12),
        line("reversed", 100).shape(Shape::Reversed).sides(2..=12),
        line("few-moves", 100).shape(Shape::FewMoves).sides(2..=12),
        line("one-swap", 100).shape(Shape::OneSwap).sides(2..=12),
        line("one-cycle", 100).shape(Shape::OneCycle).sides(2..=12),
        line("blank-first", 100).blank(Blank::First),
        line("blank-last", 100).blank(Blank::Last),
        line("one-row", 100).rows(1..=1),
        line("one-column", 100).cols(1..=1),
        line("random-medium", 200).sides(20..=40),
    ];
    let large = vec![
        line("many-tiny", 50_000).sides(2..=3),
        overflow("overflow-yes").cols(width..=width).blank(Blank::OddRow).only(Only::Yes),
        overflow("overflow-no").blank(Blank::EvenRow).only(Only::No),
        line("random-large", 12).sides(200..=250),
        largest("largest-yes", 1).only(Only::Yes),
        largest("largest-no", 1).only(Only::No),
        largest("largest-reversed", extra).shape(Shape::Reversed),
        largest("largest-one-cycle", extra).shape(Shape::OneCycle),
        line("largest-even-width", extra).size(odd, even).blank(Blank::OddRow).only(Only::Yes),
        line("largest-even-height", extra).size(even, odd).shape(Shape::OneSwap),
    ];
    [small, large]
}

fn knight(line: impl Fn(&'static str, u64) -> Line, bounds: &Bounds) -> [Vec<Line>; 2] {
    let (side, allowed) = (bounds.max_side, bounds.max_enemies as u32);
    let (usual, stated) =
        (Bounds::USUAL_ENEMIES as u32, Bounds::of(Problem::Knight).max_enemies as u32);
    // Boards with the most enemies are few, so that a program which tries every order of ten passes.
    let many = |name, shape| {
        line(name, 5 * u64::from(allowed > usual)).shape(shape).enemies(stated, stated)
    };
    // Hundreds of scattered enemies can take minutes to prove, and as many in the corners a second.
    let (cases, shape) = if allowed > stated { (1, Shape::Corners) } else { (10, Shape::Random) };
    let fits = u64::from(side).pow(2) > u64::from(allowed) + 1;
    let small = vec![
        line("no-enemy", 5).enemies(0, 0),
        line("one-enemy", 300).enemies(1, 1),
        line("random-small", 500).sides(3..=9).enemies(2, 6),
        line("three-by-three", 50).size(3, 3).enemies(1, 7),
        line("corners", 300).shape(Shape::Corners).enemies(1, 4),
        line("narrow", 500).shape(Shape::Narrow).enemies(1, 5),
        line("clusters", 50).shape(Shape::Clusters).enemies(4, 8),
        line("one-colour", 50).shape(Shape::OneColour).enemies(4, 8),
        line("nearest-trap", 100).shape(Shape::NearestTrap).enemies(5, 8),
        line("unreachable", 200 * u64::from(bounds.allow_unreachable))
            .only(Only::Unreachable)
            .enemies(1, 4),
    ];
    let large = vec![
        line("full", 10).shape(Shape::Full).sides(3..=10).enemies(0, stated),
        line("random-large", 10).sides(50..=99).enemies(2, usual),
        many("many-clusters", Shape::Clusters),
        many("many-one-colour", Shape::OneColour),
        many("many-narrow", Shape::Narrow),
        line("largest-corners", 15).shape(Shape::Corners).size(side, side).enemies(5, 8),
        line("slowest", cases)
            .shape(shape)
            .size(side, side)
            .enemies(if fits { allowed } else { 0 }, allowed),
    ];
    [small, large]
}
