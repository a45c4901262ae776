//! A solution for any solvable board of at least 2 × 2, a tile at a time, as a person would find it.
//!
//! The rows are filled from the top until two are left. Those, turned on their side, are a board of
//! two columns, which is filled likewise. The last 2 × 2 only needs rotating.

use super::{
    Cell,
    Move::{self, Down, Left, Right, Up},
};
use crate::Board;

/// Brings a row's last tile home from the cell below, with the blank to the tile's left. These
/// moves stay within three rows of the last two columns, and put the finished tile that they
/// disturb back.
const FINISH_ROW: [Move; 13] =
    [Up, Left, Down, Down, Right, Up, Left, Up, Right, Down, Down, Left, Up];

/// A solution in progress. Each item is the moves that bring one more tile home.
pub(super) struct RowByRow {
    rows: u32,
    cols: u32,
    /// Whether this is the last two rows on their side.
    sideways: bool,
    tiles: Vec<u32>,
    /// The place of each tile, but not of the blank.
    places: Vec<u32>,
    blank: Cell,
    /// The cells before this one, in reading order, must not be touched.
    first_free: Cell,
    /// The place to fill next.
    next: u32,
    /// The moves for the current tile.
    pending: Vec<Move>,
}

impl Iterator for RowByRow {
    type Item = Vec<Move>;

    fn next(&mut self) -> Option<Vec<Move>> {
        let cells = self.rows * self.cols;
        if self.next == cells - 2 * self.cols && !self.sideways {
            *self = self.last_rows_sideways();
            return self.next();
        } else if self.next < cells - 2 * self.cols {
            self.fill(self.next);
            self.next += 1;
        } else if self.next < cells {
            self.rotate_last_square();
            self.next = cells;
        } else {
            return None;
        }
        let upright = |slide| match slide {
            _ if !self.sideways => slide,
            Up => Left,
            Left => Up,
            Down => Right,
            Right => Down,
        };
        Some(self.pending.drain(..).map(upright).collect())
    }
}

impl RowByRow {
    pub(super) fn new(board: &Board) -> Self {
        Self::of(board.rows(), board.cols(), board.tiles().to_vec(), false)
    }

    fn of(rows: u32, cols: u32, tiles: Vec<u32>, sideways: bool) -> Self {
        let mut places = vec![0; tiles.len()];
        (0..).zip(&tiles).for_each(|(place, &tile)| places[tile as usize] = place);
        let blank = (places[0] / cols, places[0] % cols);
        Self {
            rows,
            cols,
            sideways,
            tiles,
            places,
            blank,
            first_free: (0, 0),
            next: 0,
            pending: Vec::new(),
        }
    }

    /// The last two rows, transposed into a board of two columns. The tiles are numbered anew, so
    /// that the goal is again 1, 2, … in reading order.
    fn last_rows_sideways(&self) -> Self {
        let cols = self.cols;
        let start = (self.rows - 2) * cols;
        let tiles = (0..2 * cols).map(|place| {
            let tile = self.tiles[(start + place % 2 * cols + place / 2) as usize];
            tile.checked_sub(start + 1).map_or(0, |home| home % cols * 2 + home / cols + 1)
        });
        Self::of(cols, 2, tiles.collect(), true)
    }

    /// Brings home the tile that belongs at `place`.
    fn fill(&mut self, place: u32) {
        let tile = place + 1;
        let home @ (row, col) = self.cell(place);
        self.first_free = home;
        if col + 1 < self.cols {
            return self.move_tile(tile, home);
        }
        // The last cell of a row is a dead end, which the blank can leave in one way only.
        if self.blank == home {
            self.slide(Up);
        }
        if self.places[tile as usize] != place {
            self.first_free = (row + 1, 0);
            self.move_tile(tile, (row + 1, col));
            self.move_blank((row + 1, col - 1), (row + 1, col));
            FINISH_ROW.into_iter().for_each(|slide| self.slide(slide));
        }
    }

    /// Walks `tile` to `goal`, which is in the first free row. Of two ways it takes the one nearer the
    /// blank, and so zigzags, at three moves a step where a straight line takes five.
    fn move_tile(&mut self, tile: u32, goal: Cell) {
        let mut at = self.cell(self.places[tile as usize]);
        while at != goal {
            let (row, col) = at;
            let up = (row > goal.0).then(|| ((row - 1, col), Up));
            let left = (col > goal.1).then(|| ((row, col - 1), Left));
            let right = (col < goal.1).then_some(((row, col + 1), Right));
            let ways = [up, left, right].into_iter().flatten();
            let (next, slide) = ways
                .filter(|&(next, _)| next >= self.first_free)
                .min_by_key(|&(next, _)| squared_distance(next, self.blank))
                .expect("a tile can move sideways until it is below its goal");
            // With finished tiles to the left of the goal, the only way round is on the right.
            if (slide, next) == (Up, self.first_free)
                && col > 0
                && self.blank.0 >= row
                && self.blank.1 <= col
            {
                self.move_blank((row, col + 1), at);
            }
            self.move_blank(next, at);
            self.slide(slide);
            at = next;
        }
    }

    /// Walks the blank to `goal`, round the tile at `avoid`: always nearer if it can, and never back.
    fn move_blank(&mut self, goal: Cell, avoid: Cell) {
        let mut previous = self.blank;
        while self.blank != goal {
            let ways = Move::ALL.into_iter().filter_map(|slide| {
                let next = slide.source(self.blank, (self.rows, self.cols))?;
                let open = next >= self.first_free && next != avoid && next != previous;
                open.then(|| (squared_distance(next, goal), slide))
            });
            let (_, slide) = ways.min_by_key(|way| way.0).expect("two free rows have no dead end");
            previous = self.blank;
            self.slide(slide);
        }
    }

    /// Solves the last 2 × 2. Its three tiles have six orders, and on a solvable board they are in
    /// one of the three that rotation reaches.
    fn rotate_last_square(&mut self) {
        let top = self.rows - 2;
        let corner = (self.rows - 1, 1);
        self.first_free = (top, 0);
        self.move_blank(corner, self.blank);
        let rotation = match self.cell(self.places[top as usize * 2 + 1]) {
            (row, 0) if row == top => return,
            (_, 0) => [Down, Right, Up, Left],
            _ => [Right, Down, Left, Up],
        };
        rotation.into_iter().for_each(|slide| self.slide(slide));
    }

    /// Makes a move and records it. A move that undoes the last one removes that one instead.
    fn slide(&mut self, slide: Move) {
        let source = slide.source(self.blank, (self.rows, self.cols)).expect("a legal move");
        let [from, to] = [source, self.blank].map(|(row, col)| row * self.cols + col);
        let tile = std::mem::take(&mut self.tiles[from as usize]);
        (self.tiles[to as usize], self.places[tile as usize], self.blank) = (tile, to, source);
        match (self.pending.last(), slide) {
            (Some(Up), Down) | (Some(Down), Up) | (Some(Left), Right) | (Some(Right), Left) => {
                self.pending.pop();
            }
            _ => self.pending.push(slide),
        }
    }

    fn cell(&self, place: u32) -> Cell {
        (place / self.cols, place % self.cols)
    }
}

fn squared_distance(a: Cell, b: Cell) -> u64 {
    u64::from(a.0.abs_diff(b.0)).pow(2) + u64::from(a.1.abs_diff(b.1)).pow(2)
}

#[cfg(test)]
#[path = "../../tests/support/replay.rs"]
mod replay;

#[cfg(test)]
mod tests {
    use rand::{SeedableRng, seq::SliceRandom};
    use rand_xoshiro::Xoshiro256PlusPlus as Random;

    use super::{replay::solves, *};

    /// Small boards hold every corner case of this method, but the beam search would take them.
    #[test]
    fn small_boards_are_solved_without_the_search() {
        let mut random = Random::seed_from_u64(1);
        for (rows, cols) in (2..=7).flat_map(|rows| (2..=7).map(move |cols| (rows, cols))) {
            for _ in 0..2000 {
                let mut tiles: Vec<_> = (0..rows * cols).collect();
                tiles.shuffle(&mut random);
                let board = Board::new(rows, cols, tiles).unwrap();
                if board.is_solvable() {
                    let letters = RowByRow::new(&board).flatten().map(Move::letter);
                    assert!(solves(cols, board.tiles(), letters), "{board:?}");
                }
            }
        }
    }
}
