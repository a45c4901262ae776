//! Small random changes to a board, by which a hunt climbs to slower ones.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::layout::{Layout, Point};

/// The most rows or columns that a piece is moved by.
const REACH: i32 = 3;

/// `layout` with one change. Several kinds move many enemies together, which keeps their pattern.
pub(crate) fn mutated(layout: &Layout, random: &mut Random) -> Layout {
    let Layout { mut knight, mut enemies } = layout.clone();
    let Some(&chosen) = enemies.choose(random) else { return layout.clone() };
    let step = (random.random_range(-REACH..=REACH), random.random_range(-REACH..=REACH));
    let stepped = |(row, col): Point| (row + step.0, col + step.1);
    let mut shift = |is_moved: &dyn Fn(Point) -> bool| {
        enemies.iter_mut().filter(|at| is_moved(**at)).for_each(|at| *at = stepped(*at));
    };
    match random.random_range(0..10) {
        0 => knight = stepped(knight),
        1 => knight = stepped(chosen),
        2 => shift(&|at| at == chosen),
        3 => shift(&|at| at.0 == chosen.0),
        4 => shift(&|at| at.1 == chosen.1),
        5 => shift(&|at| at.0 >= chosen.0),
        6 => shift(&|at| at.1 >= chosen.1),
        7 => enemies.retain(|&at| at != chosen),
        _ => enemies.push(stepped(chosen)),
    }
    Layout::new(knight, enemies)
}
