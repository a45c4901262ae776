//! A board that is legal by construction.

/// The most squares on a board.
pub const MAX_CELLS: u64 = 1_000_000_000;

/// The most enemies on a board.
pub const MAX_ENEMIES: usize = 1000;

const JUMPS: [(i32, i32); 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

/// A square, counted from 0 at the top left. Squares sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    /// The row.
    pub row: u32,
    /// The column.
    pub col: u32,
}

impl Square {
    /// The square in `row` and `col`.
    #[inline]
    pub const fn new(row: u32, col: u32) -> Self {
        Self { row, col }
    }

    /// The squares one knight's move away on a board of `rows` × `cols`.
    #[inline]
    pub fn jumps(self, rows: u32, cols: u32) -> impl Iterator<Item = Square> {
        JUMPS
            .iter()
            .map(move |&(down, right)| {
                Self::new(self.row.wrapping_add_signed(down), self.col.wrapping_add_signed(right))
            })
            .filter(move |square| square.row < rows && square.col < cols)
    }

    pub(crate) fn transposed(self) -> Self {
        Self::new(self.col, self.row)
    }
}

/// Why some pieces do not make a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board has more than [`MAX_CELLS`] squares.
    #[error("a board may have at most {MAX_CELLS} cells")]
    TooLarge,
    /// The board has more than [`MAX_ENEMIES`] enemies.
    #[error("a board may have at most {MAX_ENEMIES} enemies")]
    TooManyEnemies,
    /// A piece stands outside the board.
    #[error("row {}, column {} is off the board", .0.row, .0.col)]
    OffBoard(Square),
    /// Two pieces stand on one square.
    #[error("two pieces stand in row {}, column {}", .0.row, .0.col)]
    SharedSquare(Square),
}

/// One knight and its enemies, on distinct squares of a rectangle.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    rows: u32,
    cols: u32,
    pieces: Vec<Square>,
}

impl Default for Board {
    /// The knight alone on a single square.
    fn default() -> Self {
        Self { rows: 1, cols: 1, pieces: vec![Square::default()] }
    }
}

impl Board {
    /// A board of `rows` × `cols`. The enemies may come in any order.
    pub fn new(rows: u32, cols: u32, knight: Square, enemies: &[Square]) -> Result<Self, Error> {
        let mut board = Self::default();
        board.assign(rows, cols, knight, enemies)?;
        Ok(board)
    }

    /// [`Board::new`] in this board's memory. An error leaves the default board.
    #[inline]
    pub fn assign(
        &mut self,
        rows: u32,
        cols: u32,
        knight: Square,
        enemies: &[Square],
    ) -> Result<(), Error> {
        (self.rows, self.cols) = (rows, cols);
        self.pieces.clear();
        self.pieces.push(knight);
        self.pieces.extend_from_slice(enemies);
        self.sort_and_check().inspect_err(|_| *self = Self::default())
    }

    #[inline]
    fn sort_and_check(&mut self) -> Result<(), Error> {
        if self.cells() > MAX_CELLS {
            return Err(Error::TooLarge);
        }
        if self.enemies().len() > MAX_ENEMIES {
            return Err(Error::TooManyEnemies);
        }
        let outside = |piece: &&Square| piece.row >= self.rows || piece.col >= self.cols;
        if let Some(&piece) = self.pieces.iter().find(outside) {
            return Err(Error::OffBoard(piece));
        }
        let rank = |square: &Square| u64::from(square.row) << 32 | u64::from(square.col);
        if !self.enemies().is_sorted_by(|a, b| rank(a) < rank(b)) {
            self.pieces[1..].sort_unstable();
            if let Some(pair) = self.enemies().windows(2).find(|pair| pair[0] == pair[1]) {
                return Err(Error::SharedSquare(pair[0]));
            }
        }
        if self.enemies().iter().any(|enemy| rank(enemy) == rank(&self.knight())) {
            return Err(Error::SharedSquare(self.knight()));
        }
        Ok(())
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn cols(&self) -> u32 {
        self.cols
    }

    /// The number of squares.
    #[inline]
    pub fn cells(&self) -> u64 {
        u64::from(self.rows) * u64::from(self.cols)
    }

    /// Where the knight starts.
    #[inline]
    pub fn knight(&self) -> Square {
        self.pieces[0]
    }

    /// The enemies, in reading order.
    #[inline]
    pub fn enemies(&self) -> &[Square] {
        &self.pieces[1..]
    }

    /// The knight as piece 0, then the enemies.
    #[inline]
    pub fn pieces(&self) -> &[Square] {
        &self.pieces
    }
}
