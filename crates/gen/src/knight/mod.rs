//! Draws the knight's boards.
//!
//! [`Sampler`] checks a recipe and knows which sizes can meet it. To draw a board, it picks the
//! number of enemies and lets `placement.rs` put the pieces where the shape wants them. What cannot
//! be built directly, such as an enemy out of reach or a trap for the nearest-first rule
//! (`trap.rs`), is drawn again until it holds. That loop ends only because [`Sampler::fits`]
//! accepts no size on which it cannot succeed.

mod placement;
mod shapes;
pub(crate) mod suite;
mod trap;

use std::ops::RangeInclusive;

use casemill_io::{Bounds, Size};
use casemill_knight::{Board, MAX_ENEMIES};

use self::placement::{Placement, anywhere};
pub(crate) use self::shapes::SHAPES;
use crate::{Error, Only, Recipe, Shape, random::Random, require, sizes::range_argument};

/// The squares of a 3 × 3 board that a knight can move among: all but the centre.
const RING_SQUARES: u32 = 8;

/// The longest short side of a narrow board.
const MAX_NARROW_SIDE: u32 = 4;

/// The fewest enemies of a nearest-first trap. With three, many sizes have no trap at all.
const MIN_TRAP_ENEMIES: u32 = 4;

/// Which enemies the knight can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reach {
    All,
    Any,
    NotAll,
}

/// Draws the boards of one recipe.
#[derive(Clone, Debug)]
pub(crate) struct Sampler {
    shape: Shape,
    enemies: RangeInclusive<u32>,
    reach: Reach,
}

/// Whether the knight gets from every square to every other.
#[inline]
fn is_connected(size: Size) -> bool {
    (size.rows().min(size.cols()) >= 3 && size.cells() > 9) || size.cells() == 1
}

impl Sampler {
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
            (_, Shape::NearestTrap) => (Reach::All, MIN_TRAP_ENEMIES),
            _ => (if bounds.allow_unreachable { Reach::Any } else { Reach::All }, 0),
        };
        require!(end >= least, "such a board needs {least} or more enemies (--enemies)");
        Ok(Self { shape, enemies: start.max(least)..=end, reach })
    }

    /// Whether a board of `size` can have the shape and the enemies.
    #[inline]
    pub(crate) fn fits(&self, size: Size) -> bool {
        let short = size.rows().min(size.cols());
        let connected = is_connected(size);
        let suits = match self.shape {
            Shape::Random => true,
            Shape::Narrow => short <= MAX_NARROW_SIDE,
            Shape::Full => {
                (connected || self.reach != Reach::All)
                    && size.cells() - 1 <= (*self.enemies.end()).into()
            }
            _ => connected && short > 1,
        };
        suits
            && !(connected && self.reach == Reach::NotAll)
            && self.max_enemies(size) >= *self.enemies.start()
    }

    pub(crate) fn why_none_fits(&self) -> String {
        let reach = match self.reach {
            Reach::All => ", all within reach",
            Reach::Any => "",
            Reach::NotAll => ", one out of reach, which takes 3 × 3 or a side below 3",
        };
        let shape = self.shape.name();
        let enemies = range_argument(&self.enemies);
        format!("none has the shape {shape} with {enemies} enemies (--enemies){reach}")
    }

    /// The most enemies that the shape can put on a board of `size`.
    #[inline]
    fn max_enemies(&self, size: Size) -> u32 {
        let cells = size.cells() as u32;
        let pieces = match (self.shape, size.rows().min(size.cols())) {
            (Shape::OneColour, _) => cells.div_ceil(2),
            (Shape::NearestTrap, _) => cells / 2,
            _ if self.reach != Reach::All || is_connected(size) => cells,
            // Otherwise all pieces stand in one component: a single square, the longest of the four
            // zigzags of two rows, or the ring of 3 × 3.
            (_, 1) => 1,
            (_, 2) => cells.div_ceil(4),
            _ => RING_SQUARES,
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
            Shape::Full => self.max_enemies(size),
            _ => random
                .between(*self.enemies.start(), self.max_enemies(size).min(*self.enemies.end())),
        };
        loop {
            enemies.clear();
            let mut pieces = Placement { size, count: count as usize, random, enemies };
            let knight = match self.shape {
                Shape::Corners => pieces.in_corners(),
                Shape::Clusters => pieces.in_clusters(),
                Shape::OneColour => pieces.on_one_colour(),
                _ if self.reach == Reach::All && !is_connected(size) => pieces.within_reach(),
                _ => pieces.place(|random| anywhere(size, random)),
            };
            // `assign` fails only where `within_reach` has drawn a square past the board's end.
            if board.assign(size.rows(), size.cols(), knight, enemies).is_ok()
                && (self.reach != Reach::NotAll || board.unreachable_enemy().is_some())
                && (self.shape != Shape::NearestTrap || trap::is_trap(board))
            {
                return;
            }
        }
    }
}
