//! Moves that solve a board, and for an unsolvable board a swap of two tiles that makes it
//! solvable.
//!
//! A shortest solution is NP-hard to find, so there are two methods that promise less. `beam.rs`
//! looks for a short one with bounded effort, and succeeds near the goal. Where it gives up,
//! `row_by_row.rs` solves any board, with many more moves. A tile's *home* is its place in the
//! goal.

mod beam;
mod row_by_row;

use std::iter;

use crate::Board;

/// The way that a tile slides into the blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// The tile below the blank slides up.
    Up,
    /// The tile above the blank slides down.
    Down,
    /// The tile right of the blank slides left.
    Left,
    /// The tile left of the blank slides right.
    Right,
}

/// A row and a column.
type Cell = (u32, u32);

impl Move {
    const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Down, Self::Right];

    /// `U`, `D`, `L` or `R`.
    #[inline]
    pub fn letter(self) -> char {
        match self {
            Self::Up => 'U',
            Self::Down => 'D',
            Self::Left => 'L',
            Self::Right => 'R',
        }
    }

    /// The cell whose tile slides into `blank`, on a board of `rows` × `cols`.
    #[inline]
    fn source(self, (row, col): Cell, (rows, cols): (u32, u32)) -> Option<Cell> {
        let source = match self {
            Self::Up => (row + 1, col),
            Self::Down => (row.wrapping_sub(1), col),
            Self::Left => (row, col + 1),
            Self::Right => (row, col.wrapping_sub(1)),
        };
        (source.0 < rows && source.1 < cols).then_some(source)
    }
}

/// The Manhattan distance from `place` to the home of `tile`: the moves that it would need if no
/// other tile were in its way.
fn distance_home(tile: u32, place: u32, cols: u32) -> u32 {
    let home = tile - 1;
    (place / cols).abs_diff(home / cols) + (place % cols).abs_diff(home % cols)
}

impl Board {
    /// Moves that reach the goal, if any do. They need not be the fewest, but a board near its goal
    /// gets few.
    ///
    /// There are O(cells × (rows + cols)) of them. They are made as they are taken, in O(cells) memory.
    pub fn moves(&self) -> Option<impl Iterator<Item = Move>> {
        if !self.is_solvable() {
            return None;
        }
        let runs: Box<dyn Iterator<Item = Vec<Move>>> = if self.is_line() {
            let toward_start = if self.rows() == 1 { Move::Left } else { Move::Up };
            Box::new(iter::once(vec![toward_start; self.least_moves() as usize]))
        } else if let Some(moves) = beam::search(self) {
            Box::new(iter::once(moves))
        } else {
            Box::new(row_by_row::RowByRow::new(self))
        };
        Some(runs.flatten())
    }

    /// No solution is shorter than this: the rows and columns between all tiles and their homes.
    pub fn least_moves(&self) -> u64 {
        self.misplaced()
            .map(|(place, tile)| u64::from(distance_home(tile, place, self.cols())))
            .sum()
    }

    /// The tiles that are not at home, as `(place, tile)` in reading order. The blank is no tile.
    pub fn misplaced(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        self.placed_tiles().filter(|&(place, tile)| tile != place + 1)
    }

    /// Two tiles, in reading order, whose swap makes this unsolvable board solvable. `None` for a
    /// solvable board, and for a single row or column that one swap does not sort.
    pub fn mending_swap(&self) -> Option<[u32; 2]> {
        if self.is_solvable() {
            return None;
        }
        if self.is_line() {
            let ranked = self.placed_tiles().zip(1..);
            let unsorted = ranked.filter(|&((_, tile), rank)| tile != rank);
            return unsorted.map(|((_, tile), _)| tile).take(3).collect::<Vec<_>>().try_into().ok();
        }
        // Any swap changes the parity. The one that shows best what is wrong sends both tiles home,
        // or else one of them. So each misplaced tile is paired with the occupant of its home.
        let swaps = self.misplaced().filter_map(|(place, tile)| {
            let occupant = self.tiles()[tile as usize - 1];
            let pair = if place < tile { [tile, occupant] } else { [occupant, tile] };
            (occupant != 0).then_some((occupant != place + 1, pair))
        });
        let best = swaps.min_by_key(|&(sends_one_home, _)| sends_one_home).map(|(_, pair)| pair);
        // There is no such pair if the only misplaced tile has changed places with the blank. Then
        // the first two tiles will do.
        let mut tiles = self.placed_tiles().map(|(_, tile)| tile);
        best.or_else(|| Some([tiles.next()?, tiles.next()?]))
    }

    fn placed_tiles(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        (0..).zip(self.tiles().iter().copied()).filter(|&(_, tile)| tile != 0)
    }

    fn is_line(&self) -> bool {
        self.rows() == 1 || self.cols() == 1
    }
}
