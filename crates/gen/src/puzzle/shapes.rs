//! The names, usual sides and descriptions of the shapes that only the puzzle has.

use crate::shape::{Shape, ShapeInfo};

pub(crate) static SHAPES: &[ShapeInfo] = &[
    ShapeInfo { shape: Shape::Solved, name: "solved", sides: 2..=8, about: "the tiles in order" },
    ShapeInfo {
        shape: Shape::Reversed,
        name: "reversed",
        sides: 2..=8,
        about: "the tiles in falling order, which has the most inversions",
    },
    ShapeInfo {
        shape: Shape::FewMoves,
        name: "few-moves",
        sides: 2..=8,
        about: "1 to 10 moves from solved",
    },
    ShapeInfo {
        shape: Shape::OneSwap,
        name: "one-swap",
        sides: 2..=8,
        about: "solved, but for two tiles that have changed places",
    },
    ShapeInfo {
        shape: Shape::OneCycle,
        name: "one-cycle",
        sides: 2..=8,
        about: "all tiles on one long cycle",
    },
    ShapeInfo {
        shape: Shape::Overflow,
        name: "overflow",
        sides: 257..=300,
        about: "just over 2^31 inversions, which takes more than 65,536 tiles",
    },
];
