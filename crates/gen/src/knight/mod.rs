//! The knight's shapes. Each draws squares from some region until enough of them are distinct.

mod trap;

use std::ops::RangeInclusive;

use casemill_io::{Bounds, Size};
use casemill_knight::{Board, MAX_ENEMIES};

use crate::{Error, Only, Recipe, Shape, random::Random, require, sizes::show};

/// The longest short side of a narrow board.
const NARROW: u32 = 4;

/// With three enemies, many sizes have no trap at all.
const LEAST_TRAP: u32 = 4;

/// Which enemies the knight can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reach {
    All,
    Any,
    NotAll,
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    shape: Shape,
    enemies: RangeInclusive<u32>,
    reach: Reach,
}

/// Whether the knight gets from every square to every other.
#[inline]
fn is_connected(size: Size) -> bool {
    (size.rows().min(size.cols()) >= 3 && size.cells() > 9) || size.cells() == 1
}

impl Layout {
    pub(crate) fn new(recipe: &Recipe) -> Result<Self, Error> {
        let Recipe { shape, only, bounds, .. } = *recipe;
        require!(recipe.blank.is_none(), "a knight's board has no blank (--blank)");
        require!(
            only.is_none_or(|only| only == Only::Unreachable),
            "the knight's answers are numbers; it takes only --only unreachable"
        );
        let most = bounds.max_enemies.min(MAX_ENEMIES) as u32;
        let enemies = recipe.enemies.clone().unwrap_or_else(|| match shape {
            Shape::Full => 0..=most,
            _ => most.min(1)..=most.min(Bounds::USUAL_ENEMIES as u32),
        });
        let (start, end) = enemies.into_inner();
        require!(start <= end, "the range of enemies {start}..{end} is empty");
        require!(
            end as usize <= MAX_ENEMIES,
            "{end} enemies are past the limit of {MAX_ENEMIES} on a board"
        );
        require!(
            end <= most,
            "a board may have at most {most} enemies (--max-enemies), and {end} is more"
        );
        let (reach, least) = match (only, shape) {
            (Some(_), _) => (Reach::NotAll, 1),
            (_, Shape::NearestTrap) => (Reach::All, LEAST_TRAP),
            _ => (if bounds.allow_unreachable { Reach::Any } else { Reach::All }, 0),
        };
        require!(end >= least, "such a board needs {least} or more enemies (--enemies)");
        Ok(Self { shape, enemies: start.max(least)..=end, reach })
    }

    /// Whether a board of `size` can have the shape and the enemies.
    #[inline]
    pub(crate) fn fits(&self, size: Size) -> bool {
        let (short, connected) = (size.rows().min(size.cols()), is_connected(size));
        let suits = match self.shape {
            Shape::Random => true,
            Shape::Narrow => short <= NARROW,
            Shape::Full => {
                (connected || self.reach != Reach::All)
                    && size.cells() - 1 <= (*self.enemies.end()).into()
            }
            _ => connected && short > 1,
        };
        suits
            && !(connected && self.reach == Reach::NotAll)
            && self.room(size) >= *self.enemies.start()
    }

    pub(crate) fn needs(&self) -> String {
        let reach = match self.reach {
            Reach::All => ", all within reach",
            Reach::Any => "",
            Reach::NotAll => ", one out of reach, which takes 3 × 3 or a side below 3",
        };
        let (shape, enemies) = (self.shape.name(), show(&self.enemies));
        format!("none has the shape {shape} with {enemies} enemies (--enemies){reach}")
    }

    /// The most enemies that the shape can put on a board of `size`.
    #[inline]
    fn room(&self, size: Size) -> u32 {
        let cells = size.cells() as u32;
        let pieces = match (self.shape, size.rows().min(size.cols())) {
            (Shape::OneColour, _) => cells.div_ceil(2),
            (Shape::NearestTrap, _) => cells / 2,
            _ if self.reach != Reach::All || is_connected(size) => cells,
            (_, 1) => 1,
            (_, 2) => cells.div_ceil(4),
            _ => 8,
        };
        pieces - 1
    }

    /// Fills `board` for a size that fits. `enemies` is scratch memory.
    #[inline]
    pub(crate) fn draw(
        &self,
        size: Size,
        random: &mut Random,
        enemies: &mut Vec<u32>,
        board: &mut Board,
    ) {
        let count = match self.shape {
            Shape::Full => self.room(size),
            _ => random.between(*self.enemies.start(), self.room(size).min(*self.enemies.end())),
        };
        loop {
            enemies.clear();
            let mut pieces = Pieces { size, count: count as usize, random, enemies };
            let knight = match self.shape {
                Shape::Corners => pieces.in_corners(),
                Shape::Clusters => pieces.in_clusters(),
                Shape::OneColour => pieces.on_one_colour(),
                _ if self.reach == Reach::All && !is_connected(size) => pieces.within_reach(),
                _ => pieces.place(|random| anywhere(size, random)),
            };
            // Only an attempt of `within_reach` can be off the board.
            if board.assign(size.rows(), size.cols(), knight, enemies).is_ok()
                && (self.reach != Reach::NotAll || board.unreachable_enemy().is_some())
                && (self.shape != Shape::NearestTrap || trap::is_trap(board))
            {
                return;
            }
        }
    }
}

#[inline]
fn anywhere(size: Size, random: &mut Random) -> u32 {
    random.below(size.cells() as u32)
}

/// A board in the making. Squares are places in reading order, and each way to fill it returns the
/// knight's.
struct Pieces<'a> {
    size: Size,
    count: usize,
    random: &'a mut Random,
    /// In reading order.
    enemies: &'a mut Vec<u32>,
}

impl Pieces<'_> {
    #[inline]
    fn place(&mut self, mut draw: impl FnMut(&mut Random) -> u32) -> u32 {
        let knight = draw(self.random);
        self.surround(knight, self.count, draw);
        knight
    }

    /// Adds enemies until there are `count`.
    #[inline]
    fn surround(&mut self, knight: u32, count: usize, mut draw: impl FnMut(&mut Random) -> u32) {
        while self.enemies.len() < count {
            let square = draw(self.random);
            if let Err(at) = self.enemies.binary_search(&square)
                && square != knight
            {
                self.enemies.insert(at, square);
            }
        }
    }

    /// Uniform on a board that falls apart into regions.
    fn within_reach(&mut self) -> u32 {
        let size = self.size;
        match size.rows().min(size.cols()) {
            _ if self.count == 0 => anywhere(size, self.random),
            // Four zigzags. Two may be a square short: drawing that square too, and failing, gives each
            // zigzag its right weight.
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
            // The ring of 3 × 3.
            _ => self.place(|random| (5 + random.below(8)) % 9),
        }
    }

    /// Three enemies or more take all corners. Others stand in the smallest blocks that have room.
    fn in_corners(&mut self) -> u32 {
        let (sides, count) = ([self.size.rows(), self.size.cols()], self.count);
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
        self.surround(knight, if count >= 3 { 3 } else { 0 }, near_corner(1));
        let has_room = |&depth: &u32| lines(depth).iter().product::<u32>() as usize > count;
        self.surround(
            knight,
            count,
            near_corner((2..).find(has_room).expect("the board has room")),
        );
        knight
    }

    /// Each cluster is a window that could hold all pieces, so overlaps leave room enough.
    fn in_clusters(&mut self) -> u32 {
        let (rows, cols) = (self.size.rows(), self.size.cols());
        let window = |side: u32| [rows.min(side), cols.min(side)];
        let has_room = |window: &[u32; 2]| (window[0] * window[1]) as usize > self.count;
        let [height, width] = (3..).map(window).find(has_room).expect("the board has room");
        let origins =
            [(); 4].map(|()| self.random.below_each([rows - height + 1, cols - width + 1]));
        let (clusters, mut turn) = (self.random.between(2, 4) as usize, 0);
        self.place(|random| {
            turn = (turn + 1) % clusters;
            let [row, col] = random.below_each([height, width]);
            (origins[turn][0] + row) * cols + origins[turn][1] + col
        })
    }

    fn on_one_colour(&mut self) -> u32 {
        let size = self.size;
        // The corner's colour may have one square more.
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
