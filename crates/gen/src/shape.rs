//! The shapes, which are the ways to lay out a board, and how they are looked up. Each problem
//! lists its own in its `shapes.rs`.

use std::ops::RangeInclusive;

use casemill_io::Problem;

use crate::problem::Definition;

/// How tiles or pieces are laid out. [`Shape::about`] says what each promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Shape {
    Random,
    Solved,
    Reversed,
    FewMoves,
    OneSwap,
    OneCycle,
    Overflow,
    Corners,
    Clusters,
    Narrow,
    Full,
    OneColour,
    NearestTrap,
}

/// What the command line and the choice of sizes need to know of a shape.
pub(crate) struct ShapeInfo {
    pub(crate) shape: Shape,
    pub(crate) name: &'static str,
    /// The range of the sides, where the recipe gives none.
    pub(crate) sides: RangeInclusive<u32>,
    pub(crate) about: &'static str,
}

/// The one shape that both problems have.
static RANDOM: ShapeInfo = ShapeInfo {
    shape: Shape::Random,
    name: "random",
    sides: 2..=8,
    about: "every board of a size, and of a number of enemies, is equally likely",
};

fn all_shapes() -> impl Iterator<Item = &'static ShapeInfo> {
    let own_shapes = Definition::all().into_iter().flat_map(|definition| definition.shapes);
    [&RANDOM].into_iter().chain(own_shapes)
}

impl Shape {
    /// The shapes of both problems.
    pub fn all() -> impl Iterator<Item = Self> {
        all_shapes().map(|info| info.shape)
    }

    /// The shapes of `problem`.
    pub fn of(problem: Problem) -> impl Iterator<Item = Self> {
        Self::all().filter(move |shape| shape.problem().is_none_or(|own| own == problem))
    }

    /// The one problem that it is for, unless it serves both.
    pub fn problem(self) -> Option<Problem> {
        let has_it = |owner: &&Definition| owner.shapes.iter().any(|info| info.shape == self);
        Definition::all().into_iter().find(has_it).map(|owner| owner.problem)
    }

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        self.info().name
    }

    /// What it promises.
    pub fn about(self) -> &'static str {
        self.info().about
    }

    pub(crate) fn usual_sides(self) -> RangeInclusive<u32> {
        self.info().sides.clone()
    }

    fn info(self) -> &'static ShapeInfo {
        all_shapes().find(|info| info.shape == self).expect("every shape has an entry")
    }
}
