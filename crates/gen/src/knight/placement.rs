//! Where each shape puts the knight and the enemies. Each draws squares from some region until
//! enough of them are distinct.

use casemill_io::Size;

use crate::random::Random;

/// The most clusters of the shape `clusters`.
const MAX_CLUSTERS: usize = 4;

#[inline]
pub(super) fn anywhere(size: Size, random: &mut Random) -> u32 {
    random.below(size.cells() as u32)
}

/// One attempt to place the pieces. A square is its place in reading order. Each method for a shape
/// fills `enemies` and returns the knight's square.
pub(super) struct Placement<'a> {
    pub(super) size: Size,
    /// The number of enemies wanted.
    pub(super) count: usize,
    pub(super) random: &'a mut Random,
    /// In reading order.
    pub(super) enemies: &'a mut Vec<u32>,
}

impl Placement<'_> {
    /// Takes the knight's square and then the enemies' from `draw`.
    #[inline]
    pub(super) fn place(&mut self, mut draw: impl FnMut(&mut Random) -> u32) -> u32 {
        let knight = draw(self.random);
        self.add_enemies(knight, self.count, draw);
        knight
    }

    /// Adds enemies until there are `count`.
    #[inline]
    fn add_enemies(&mut self, knight: u32, count: usize, mut draw: impl FnMut(&mut Random) -> u32) {
        while self.enemies.len() < count {
            let square = draw(self.random);
            if let Err(at) = self.enemies.binary_search(&square)
                && square != knight
            {
                self.enemies.insert(at, square);
            }
        }
    }

    /// Places all pieces in one component of a board that is not connected, every such placement
    /// being equally likely.
    pub(super) fn within_reach(&mut self) -> u32 {
        let size = self.size;
        match size.rows().min(size.cols()) {
            _ if self.count == 0 => anywhere(size, self.random),
            // Two rows fall apart into four zigzags, of which some may be a square shorter than the
            // longest. That missing square is drawn too, as a place off the board that fails the
            // attempt, so each zigzag is chosen in proportion to its placements.
            2 => {
                let [side, start] = self.random.below_each([2, 2]);
                self.place(|random| {
                    let step = random.below((size.cells() as u32).div_ceil(4));
                    let (across, along) = ((side + step) % 2, start + 2 * step);
                    let (row, col) =
                        if size.rows() == 2 { (across, along) } else { (along, across) };
                    if col < size.cols() { row * size.cols() + col } else { u32::MAX }
                })
            }
            // On 3 × 3, all squares but the centre, which is place 4, form one ring.
            _ => self.place(|random| (5 + random.below(8)) % 9),
        }
    }

    /// Puts the knight in a corner, and enemies in the other three if there are that many. The rest
    /// stand in the smallest blocks at the corners that have room for them.
    pub(super) fn in_corners(&mut self) -> u32 {
        let sides = [self.size.rows(), self.size.cols()];
        let count = self.count;
        // How many rows, and how many columns, lie within `depth` of an edge.
        let lines = move |depth: u32| sides.map(|side| side.min(2 * depth));
        let near_corner = |depth| {
            move |random: &mut Random| {
                let drawn = random.below_each(lines(depth));
                let [row, col] = [0, 1].map(|axis| match drawn[axis] {
                    line if line < depth => line,
                    line => sides[axis] - lines(depth)[axis] + line,
                });
                row * sides[1] + col
            }
        };
        let knight = near_corner(1)(self.random);
        self.add_enemies(knight, if count >= 3 { 3 } else { 0 }, near_corner(1));
        let has_room = |&depth: &u32| lines(depth).iter().product::<u32>() as usize > count;
        self.add_enemies(
            knight,
            count,
            near_corner((2..).find(has_room).expect("the board has room")),
        );
        knight
    }

    /// Deals the pieces in turn into two to four small windows. Each window could hold all pieces,
    /// so there is room even where they overlap.
    pub(super) fn in_clusters(&mut self) -> u32 {
        let (rows, cols) = (self.size.rows(), self.size.cols());
        let window = |side: u32| [rows.min(side), cols.min(side)];
        let has_room = |window: &[u32; 2]| (window[0] * window[1]) as usize > self.count;
        let [height, width] = (3..).map(window).find(has_room).expect("the board has room");
        let origins = [(); MAX_CLUSTERS]
            .map(|()| self.random.below_each([rows - height + 1, cols - width + 1]));
        let clusters = self.random.between(2, MAX_CLUSTERS as u32) as usize;
        let mut turn = 0;
        self.place(|random| {
            turn = (turn + 1) % clusters;
            let [row, col] = random.below_each([height, width]);
            (origins[turn][0] + row) * cols + origins[turn][1] + col
        })
    }

    pub(super) fn on_one_colour(&mut self) -> u32 {
        let size = self.size;
        // Colour 0, the top left corner's, may have one square more than the other. If the pieces
        // need that square, there is no choice.
        let colour = self.random.below(if (self.count as u64) < size.cells() / 2 { 2 } else { 1 });
        self.place(|random| {
            loop {
                let square = anywhere(size, random);
                if (square / size.cols() + square % size.cols()) % 2 == colour {
                    return square;
                }
            }
        })
    }
}
