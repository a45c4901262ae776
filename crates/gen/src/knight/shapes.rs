//! The names, usual sides and descriptions of the shapes that only the knight has.

use crate::shape::{Shape, ShapeInfo};

pub(crate) static SHAPES: &[ShapeInfo] = &[
    ShapeInfo {
        shape: Shape::Corners,
        name: "corners",
        sides: 4..=12,
        about: "the knight in a corner, and the enemies in and around the corners",
    },
    ShapeInfo {
        shape: Shape::Clusters,
        name: "clusters",
        sides: 12..=20,
        about: "the pieces in two to four tight groups",
    },
    ShapeInfo {
        shape: Shape::Narrow,
        name: "narrow",
        sides: 1..=20,
        about: "a side of at most 4, where formulas for the distance fail",
    },
    ShapeInfo {
        shape: Shape::Full,
        name: "full",
        sides: 3..=5,
        about: "an enemy on every square but the knight's",
    },
    ShapeInfo {
        shape: Shape::OneColour,
        name: "one-colour",
        sides: 4..=12,
        about: "all pieces on one colour, so that every distance is even",
    },
    ShapeInfo {
        shape: Shape::NearestTrap,
        name: "nearest-trap",
        sides: 4..=12,
        about: "always taking the nearest enemy is too long, whether the first or the last wins a tie",
    },
];
