//! Draws the puzzle's boards.
//!
//! A shape puts the tiles from 1 on in some order, and the blank is then inserted among them, which
//! changes no inversion. Every order is built with its parity known, so a board's answer costs
//! nothing, and a wanted answer needs no second attempt.
//!
//! For example, a shuffle gives `2 1 3` for a 2 × 2 board with the blank last. That order is odd,
//! so the answer is NO. If the recipe wants YES, the first two tiles are swapped. A shape with a
//! fixed parity, such as `reversed`, can meet a wanted answer only through the size and the blank's
//! row.
//!
//! [`Sampler::draw`] defines every board. `append.rs` writes many, and has a quicker way to small random ones.

mod append;
mod blank;
mod shapes;
mod shuffle;
mod small;
pub(crate) mod suite;

use casemill_io::Size;
use casemill_simd::Kernel;

pub use self::blank::Blank;
use self::shuffle::shuffle;
pub(crate) use self::{append::Scratch, shapes::SHAPES, small::GROUP};
use crate::{Error, Only, Recipe, Shape, random::Random, require};

/// The most moves that the shape `few-moves` makes from the goal.
const MAX_FEW_MOVES: u32 = 10;

/// So many tiles in falling order make 2³¹ + 32,768 inversions.
const OVERFLOW_TILES: u32 = 65_537;

/// All that an answer needs to know of the inversions.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Inversions {
    None,
    Even,
    Odd,
}

impl Inversions {
    fn from_count(count: u64) -> Self {
        if count == 0 { Self::None } else { [Self::Even, Self::Odd][count as usize % 2] }
    }

    #[inline]
    fn are_solvable(self, size: Size, blank_row: u32) -> bool {
        if is_line(size) {
            return self == Self::None;
        }
        // The inversions must be odd exactly if the width is even and an odd number of rows is
        // below the blank.
        (self == Self::Odd) == (!size.cols() & (size.rows() - 1 - blank_row) & 1 == 1)
    }
}

#[inline]
fn is_line(size: Size) -> bool {
    size.rows() == 1 || size.cols() == 1
}

/// Draws the boards of one recipe.
#[derive(Clone, Debug)]
pub(crate) struct Sampler {
    shape: Shape,
    blank: Blank,
    solvable: Option<bool>,
}

impl Sampler {
    pub(crate) fn new(recipe: &Recipe) -> Result<Self, Error> {
        let Recipe { shape, blank, only, .. } = *recipe;
        require!(recipe.enemies.is_none(), "a puzzle has no enemies (--enemies)");
        require!(only != Some(Only::Unreachable), "a puzzle takes --only yes or --only no");
        if shape == Shape::FewMoves {
            require!(only != Some(Only::No), "a board that is a few moves from solved is never NO");
            require!(blank.is_none(), "with few-moves, the moves place the blank (--blank)");
        }
        let blank_is_free = matches!(shape, Shape::Random | Shape::Overflow);
        let blank = blank.unwrap_or(if blank_is_free { Blank::Any } else { Blank::Last });
        Ok(Self { shape, blank, solvable: only.map(|only| only == Only::Yes) })
    }

    /// Whether a board of `size` can have the shape, the blank's place and the answer.
    #[inline]
    pub(crate) fn fits(&self, size: Size) -> bool {
        let [rows, cols] = self.blank.lines(size);
        let tiles = size.cells() as u32 - 1;
        let has_answer = |wanted| match self.fixed_inversions(size) {
            // Only the parity of the blank's row counts, so two of its rows stand for all.
            Some(inversions) => (0..rows.count.min(2))
                .any(|nth| inversions.are_solvable(size, rows.nth(nth)) == wanted),
            None => wanted || tiles >= 2,
        };
        tiles >= self.least_tiles()
            && rows.count.min(cols.count) > 0
            && self.solvable.is_none_or(has_answer)
    }

    pub(crate) fn why_none_fits(&self) -> String {
        let mut needs = format!("none has the shape {}", self.shape.name());
        if self.least_tiles() > 0 {
            needs += &format!(" (at least {} tiles)", self.least_tiles());
        }
        needs += &format!(" with the blank {} (--blank)", self.blank.about());
        if let Some(solvable) = self.solvable {
            needs += &format!(" and the answer {} (--only)", if solvable { "YES" } else { "NO" });
        }
        needs
    }

    fn least_tiles(&self) -> u32 {
        match self.shape {
            Shape::FewMoves => 1,
            Shape::OneSwap => 2,
            Shape::Overflow => OVERFLOW_TILES,
            _ => 0,
        }
    }

    /// The inversions that every board of this shape and size has, or `None` if the drawing can
    /// still choose their parity.
    #[inline]
    fn fixed_inversions(&self, size: Size) -> Option<Inversions> {
        let tiles = size.cells() - 1;
        Some(match self.shape {
            Shape::Solved | Shape::FewMoves => Inversions::None,
            Shape::Reversed => Inversions::from_count(tiles * tiles.saturating_sub(1) / 2),
            Shape::OneSwap => Inversions::Odd,
            Shape::OneCycle => Inversions::from_count(tiles.saturating_sub(1)),
            Shape::Overflow if is_line(size) => Inversions::Even,
            _ => return None,
        })
    }

    /// Fills `tiles`, one for each cell of a size that fits, and returns whether the board can be solved.
    pub(crate) fn draw(
        &self,
        size: Size,
        mut random: Random,
        tiles: &mut [u32],
        kernel: Kernel,
    ) -> bool {
        let random = &mut random;
        let fixed = self.fixed_inversions(size);
        let (row, col) = loop {
            let (row, col) = self.blank.draw(size, random);
            let gives_wanted_answer = match (fixed, self.solvable) {
                (Some(fixed), Some(wanted)) => fixed.are_solvable(size, row) == wanted,
                _ => true,
            };
            if gives_wanted_answer {
                break (row, col);
            }
        };
        let last = tiles.len() - 1;
        let order = &mut tiles[..last];
        let odd = self.arrange(order, random, kernel);
        let solvable = match fixed {
            Some(fixed) => fixed.are_solvable(size, row),
            None if is_line(size) => self.force_line_answer(order, random, kernel),
            None => {
                let inversions = if odd { Inversions::Odd } else { Inversions::Even };
                let solvable = inversions.are_solvable(size, row);
                let wanted = self.solvable.unwrap_or(solvable);
                // Swapping the first two tiles changes the answer. It maps the unwanted boards one
                // to one onto the wanted ones, so those stay equally likely.
                order.swap(0, usize::from(solvable != wanted));
                wanted
            }
        };
        let place = (row * size.cols() + col) as usize;
        tiles.copy_within(place..last, place + 1);
        tiles[place] = 0;
        if self.shape == Shape::FewMoves {
            make_random_moves(size, tiles, random);
        }
        solvable
    }

    /// Orders the tiles from 1 on. Where the shape does not fix it, returns whether the order is odd.
    #[inline]
    fn arrange(&self, order: &mut [u32], random: &mut Random, kernel: Kernel) -> bool {
        if self.shape == Shape::Random {
            return shuffle(order, random, kernel);
        }
        let count = order.len() as u32;
        order.iter_mut().zip(1..).for_each(|(slot, tile)| *slot = tile);
        match self.shape {
            Shape::Reversed => order.reverse(),
            Shape::OneSwap => {
                let [first, gap] = random.below_each([count, count - 1]);
                order.swap(first as usize, ((first + 1 + gap) % count) as usize);
            }
            // Sattolo's shuffle: no tile may stay, which leaves exactly the single cycles.
            Shape::OneCycle => (1..count).for_each(|last| {
                order.swap(last as usize, random.below(last) as usize);
            }),
            Shape::Overflow => return overflow(order, random),
            _ => {}
        }
        false
    }

    /// Gives a board of one row or column the wanted answer, if any, and returns its answer. Only
    /// the sorted order can be solved there.
    #[cold]
    fn force_line_answer(&self, order: &mut [u32], random: &mut Random, kernel: Kernel) -> bool {
        match self.solvable {
            Some(true) => order.sort_unstable(),
            Some(false) => {
                while order.is_sorted() {
                    shuffle(order, random, kernel);
                }
            }
            None => {}
        }
        order.is_sorted()
    }
}

/// Reverses a run of sorted tiles and puts some of its pairs back, each for one inversion less. One
/// pair is always left, and the caller may swap the first two tiles, so the count stays past 2³¹.
fn overflow(order: &mut [u32], random: &mut Random) -> bool {
    let start = random.between(0, order.len() as u32 - OVERFLOW_TILES);
    let run = &mut order[start as usize..][..OVERFLOW_TILES as usize];
    run.reverse();
    let restored = random.below(OVERFLOW_TILES / 2 - 1);
    run.rchunks_exact_mut(2).take(restored as usize).for_each(|pair| pair.swap(0, 1));
    restored % 2 == 1
}

/// Makes a few moves from the goal, none undoing the one before. At a line's end it stops.
fn make_random_moves(size: Size, tiles: &mut [u32], random: &mut Random) {
    let cols = size.cols() as usize;
    let cells = tiles.len();
    let (mut blank, mut before) = (cells - 1, cells);
    for _ in 0..random.between(1, MAX_FEW_MOVES) {
        let beside = [
            blank.checked_sub(cols),
            Some(blank + cols).filter(|&below| below < cells),
            (blank % cols > 0).then(|| blank - 1),
            (blank % cols < cols - 1).then(|| blank + 1),
        ];
        let mut ways = beside.into_iter().flatten().filter(|&place| place != before);
        let count @ 1.. = ways.clone().count() as u32 else { return };
        let next = ways.nth(random.below(count) as usize).expect("they were counted");
        tiles.swap(blank, next);
        (before, blank) = (blank, next);
    }
}
