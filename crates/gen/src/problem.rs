//! The one place that chooses between the problems. The rest of the crate asks a [`Definition`]
//! for what differs between them.

use casemill_io::{Bounds, Problem, Size};

use crate::{Board, Error, Recipe, knight, plan::PlannedPart, puzzle, shape::ShapeInfo};

/// What a problem's module supplies.
pub(crate) struct Definition {
    pub(crate) problem: Problem,
    /// The shapes that only this problem has.
    pub(crate) shapes: &'static [ShapeInfo],
    /// Checks a recipe, and returns what draws its boards.
    pub(crate) sampler: fn(&Recipe) -> Result<Sampler, Error>,
    /// The boards of the statement's sample.
    pub(crate) sample: fn() -> Vec<Board>,
    /// A suite's exhaustive and fixed cases. Some boards may be outside the bounds.
    pub(crate) listed_boards: fn(&Bounds) -> Vec<NamedBoards>,
    /// A suite's seeded parts, the small ones first.
    pub(crate) planned_parts: fn(&Bounds) -> Vec<PlannedPart>,
    /// The names of the parts that a suite with few tests takes first, the most telling first.
    pub(crate) preferred_parts: &'static [&'static str],
    /// Parts that no complete suite has. They show what its large parts show, in fewer bytes.
    pub(crate) lean_parts: fn(&Bounds, Option<u32>) -> Vec<PlannedPart>,
    /// Parts whose boards all cost a slow method about the same, so that enough of them exceed a time limit.
    pub(crate) heavy_parts: fn(&Bounds) -> Vec<PlannedPart>,
    /// The most enemies that a board within the bounds can have.
    pub(crate) most_enemies: fn(&Bounds) -> usize,
}

/// Boards with one purpose, and the name of the input that they make.
pub(crate) type NamedBoards = (&'static str, Vec<Board>);

static PUZZLE: Definition = Definition {
    problem: Problem::Puzzle,
    shapes: puzzle::SHAPES,
    sampler: |recipe| puzzle::Sampler::new(recipe).map(Sampler::Puzzle),
    sample: puzzle::suite::sample,
    listed_boards: puzzle::suite::listed_boards,
    planned_parts: puzzle::suite::planned_parts,
    preferred_parts: puzzle::suite::PREFERRED_PARTS,
    lean_parts: puzzle::suite::lean_parts,
    heavy_parts: puzzle::suite::heavy_parts,
    most_enemies: |_| 0,
};

static KNIGHT: Definition = Definition {
    problem: Problem::Knight,
    shapes: knight::SHAPES,
    sampler: |recipe| knight::Sampler::new(recipe).map(Sampler::Knight),
    sample: knight::suite::sample,
    listed_boards: knight::suite::listed_boards,
    planned_parts: knight::suite::planned_parts,
    preferred_parts: knight::suite::PREFERRED_PARTS,
    lean_parts: knight::suite::lean_parts,
    heavy_parts: knight::suite::heavy_parts,
    most_enemies: knight::suite::most_enemies,
};

impl Definition {
    pub(crate) fn all() -> [&'static Self; 2] {
        [&PUZZLE, &KNIGHT]
    }

    pub(crate) fn of(problem: Problem) -> &'static Self {
        match problem {
            Problem::Puzzle => &PUZZLE,
            Problem::Knight => &KNIGHT,
            _ => unreachable!("there is no generator for the {problem}"),
        }
    }
}

/// Draws the boards of one recipe. It is an enum so that the loop over cases can inline the drawing.
#[derive(Clone, Debug)]
pub(crate) enum Sampler {
    Puzzle(puzzle::Sampler),
    Knight(knight::Sampler),
}

impl Sampler {
    /// Whether a board of `size` can meet the recipe.
    #[inline]
    pub(crate) fn fits(&self, size: Size) -> bool {
        match self {
            Self::Puzzle(sampler) => sampler.fits(size),
            Self::Knight(sampler) => sampler.fits(size),
        }
    }

    /// The end of the message for a recipe that no size fits.
    pub(crate) fn why_none_fits(&self) -> String {
        match self {
            Self::Puzzle(sampler) => sampler.why_none_fits(),
            Self::Knight(sampler) => sampler.why_none_fits(),
        }
    }
}
