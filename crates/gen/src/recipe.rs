//! What kind of cases are wanted.

use std::ops::RangeInclusive;

use casemill_io::{Bounds, Problem};

use crate::{Blank, Shape};

/// What kind of cases are wanted. Each field is the flag of `casemill gen` with its name, and `None`
/// leaves the choice to the shape.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recipe {
    /// The problem.
    pub problem: Problem,
    /// How tiles or pieces are laid out.
    pub shape: Shape,
    /// The numbers of rows.
    pub rows: Option<RangeInclusive<u32>>,
    /// The numbers of columns.
    pub cols: Option<RangeInclusive<u32>>,
    /// The numbers of enemies on a knight's board.
    pub enemies: Option<RangeInclusive<u32>>,
    /// Where a puzzle's blank stands.
    pub blank: Option<Blank>,
    /// The one kind of answer.
    pub only: Option<Only>,
    /// What every case keeps to.
    pub bounds: Bounds,
}

impl Recipe {
    /// Small random boards inside the statement's bounds.
    pub fn new(problem: Problem) -> Self {
        Self {
            problem,
            shape: Shape::Random,
            rows: None,
            cols: None,
            enemies: None,
            blank: None,
            only: None,
            bounds: Bounds::of(problem),
        }
    }
}

/// A kind of answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Only {
    /// Puzzles that can be solved.
    Yes,
    /// Puzzles that cannot.
    No,
    /// Knight's boards with an enemy out of reach, whatever the bounds say of those.
    Unreachable,
}

impl Only {
    /// All of them.
    pub const ALL: &[Self] = &[Self::Yes, Self::No, Self::Unreachable];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Yes => "yes",
            Self::No => "no",
            Self::Unreachable => "unreachable",
        }
    }
}
