//! The table of shapes.

use std::ops::RangeInclusive;

use casemill_io::Problem;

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

struct Entry {
    shape: Shape,
    name: &'static str,
    /// `None` for a shape of both problems.
    problem: Option<Problem>,
    /// The sides, where the recipe gives none.
    sides: RangeInclusive<u32>,
    about: &'static str,
}

const PUZZLE: Option<Problem> = Some(Problem::Puzzle);
const KNIGHT: Option<Problem> = Some(Problem::Knight);

static TABLE: &[Entry] = &[
    Entry {
        shape: Shape::Random,
        name: "random",
        problem: None,
        sides: 2..=8,
        about: "every board of a size, and of a number of enemies, is equally likely",
    },
    Entry {
        shape: Shape::Solved,
        name: "solved",
        problem: PUZZLE,
        sides: 2..=8,
        about: "the tiles in order",
    },
    Entry {
        shape: Shape::Reversed,
        name: "reversed",
        problem: PUZZLE,
        sides: 2..=8,
        about: "the tiles in falling order, which has the most inversions",
    },
    Entry {
        shape: Shape::FewMoves,
        name: "few-moves",
        problem: PUZZLE,
        sides: 2..=8,
        about: "1 to 10 moves from solved",
    },
    Entry {
        shape: Shape::OneSwap,
        name: "one-swap",
        problem: PUZZLE,
        sides: 2..=8,
        about: "solved, but for two tiles that have changed places",
    },
    Entry {
        shape: Shape::OneCycle,
        name: "one-cycle",
        problem: PUZZLE,
        sides: 2..=8,
        about: "all tiles on one long cycle",
    },
    Entry {
        shape: Shape::Overflow,
        name: "overflow",
        problem: PUZZLE,
        sides: 257..=300,
        about: "just over 2^31 inversions, which takes more than 65,536 tiles",
    },
    Entry {
        shape: Shape::Corners,
        name: "corners",
        problem: KNIGHT,
        sides: 4..=12,
        about: "the knight in a corner, and the enemies in and around the corners",
    },
    Entry {
        shape: Shape::Clusters,
        name: "clusters",
        problem: KNIGHT,
        sides: 12..=20,
        about: "the pieces in two to four tight groups",
    },
    Entry {
        shape: Shape::Narrow,
        name: "narrow",
        problem: KNIGHT,
        sides: 1..=20,
        about: "a side of at most 4, where formulas for the distance fail",
    },
    Entry {
        shape: Shape::Full,
        name: "full",
        problem: KNIGHT,
        sides: 3..=5,
        about: "an enemy on every square but the knight's",
    },
    Entry {
        shape: Shape::OneColour,
        name: "one-colour",
        problem: KNIGHT,
        sides: 4..=12,
        about: "all pieces on one colour, so that every distance is even",
    },
    Entry {
        shape: Shape::NearestTrap,
        name: "nearest-trap",
        problem: KNIGHT,
        sides: 4..=12,
        about: "always taking the nearest enemy is too long, whether the first or the last wins a tie",
    },
];

impl Shape {
    /// The shapes of both problems.
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|entry| entry.shape)
    }

    /// The shapes of `problem`.
    pub fn of(problem: Problem) -> impl Iterator<Item = Self> {
        Self::all().filter(move |shape| shape.problem().is_none_or(|own| own == problem))
    }

    /// The one problem that it is for, unless it serves both.
    pub fn problem(self) -> Option<Problem> {
        self.entry().problem
    }

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        self.entry().name
    }

    /// What it promises.
    pub fn about(self) -> &'static str {
        self.entry().about
    }

    pub(crate) fn usual_sides(self) -> RangeInclusive<u32> {
        self.entry().sides.clone()
    }

    fn entry(self) -> &'static Entry {
        TABLE.iter().find(|entry| entry.shape == self).expect("every shape has an entry")
    }
}
