//! The places of the pieces on the largest board that the statement allows.

use std::fmt;

use casemill_knight::{Board, DistanceMethod, Distances, Square};

/// The statement's bounds.
pub(crate) const SIDE: i32 = 105;
pub(crate) const MAX_ENEMIES: usize = 104;

/// A row and a column. They are signed so that a step may go either way.
pub(crate) type Point = (i32, i32);

/// A legal board. Its `Display` is one case of an input file.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) knight: Point,
    /// In the order in which a file lists them, so that `casemill solve` makes the same search.
    pub(crate) enemies: Vec<Point>,
}

impl Layout {
    /// Leaves out the enemies that are off the board, on a taken square or too many.
    pub(crate) fn new(knight: Point, mut enemies: Vec<Point>) -> Self {
        let clamped = |(row, col): Point| (row.clamp(0, SIDE - 1), col.clamp(0, SIDE - 1));
        let knight = clamped(knight);
        enemies.retain(|&enemy| enemy == clamped(enemy) && enemy != knight);
        enemies.sort_unstable();
        enemies.dedup();
        enemies.truncate(MAX_ENEMIES);
        Self { knight, enemies }
    }

    pub(crate) fn transposed(&self) -> Self {
        let flip = |&(row, col): &Point| (col, row);
        Self::new(flip(&self.knight), self.enemies.iter().map(flip).collect())
    }

    pub(crate) fn distances(&self) -> Distances {
        let square = |&(row, col): &Point| Square::new(row as u32, col as u32);
        let enemies: Vec<_> = self.enemies.iter().map(square).collect();
        let board = Board::new(SIDE as u32, SIDE as u32, square(&self.knight), &enemies);
        Distances::new(&board.expect("a layout is legal"), DistanceMethod::Auto)
            .expect("a knight reaches every square of a wide board")
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{SIDE} {SIDE}")?;
        for row in 0..SIDE {
            let cells = (0..SIDE).map(|col| match (row, col) {
                square if square == self.knight => "3",
                square if self.enemies.contains(&square) => "1",
                _ => "0",
            });
            writeln!(formatter, "{}", cells.collect::<Vec<_>>().join(" "))?;
        }
        Ok(())
    }
}
