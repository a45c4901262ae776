//! The kinds of board that a hunt starts from.
//!
//! Random boards are easy. Hard ones have a pattern that repeats, because every repeat gives the
//! fractional tour one more place to save a little. So most families here are regular.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::layout::{Layout, MAX_ENEMIES, Point, SIDE};

/// Draws one board of a family.
pub(crate) type Draw = fn(&mut Random) -> Layout;

/// Every family, with its name.
pub(crate) const FAMILIES: [(&str, Draw); 7] = [
    ("staggered", staggered),
    ("lines", lines),
    ("lattice", lattice),
    ("motifs", motifs),
    ("spokes", spokes),
    ("rings", rings),
    ("scattered", scattered),
];

/// Two to eight rows or columns with an enemy on every third square, each shifted on its own.
fn staggered(random: &mut Random) -> Layout {
    let count = *[2, 3, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8].choose(random).expect("there are counts");
    parallel_lines(random, count, (0, 3))
}

/// Parallel lines with any direction and any step.
fn lines(random: &mut Random) -> Layout {
    let step = (random.random_range(0..=3), random.random_range(1..=6));
    let count = random.random_range(2..=7);
    parallel_lines(random, count, step)
}

fn parallel_lines(random: &mut Random, count: i32, step: Point) -> Layout {
    let length = (MAX_ENEMIES as i32 / count).min((SIDE - 1) / step.0.max(step.1) + 1)
        - random.random_range(0..2);
    let room = SIDE - 1 - step.0 * (length - 1);
    let widest = (room / (count - 1)).clamp(4, 24);
    let pitch = random.random_range(3..=widest);
    let unevenness = *[0, 0, 1, 4].choose(random).expect("there are choices");
    let most_shift = *[2, 2, 2, 8].choose(random).expect("there are choices");
    let (mut enemies, mut row) = (Vec::new(), 0);
    for _ in 0..count {
        let shift = random.random_range(0..=most_shift);
        enemies.extend((0..length).map(|at| (row + at * step.0, shift + at * step.1)));
        row += pitch + random.random_range(0..=unevenness);
    }
    with_knight(random, enemies)
}

/// The sums of two steps, with a few of them missing.
fn lattice(random: &mut Random) -> Layout {
    let down = (random.random_range(1..=12), random.random_range(0..=4));
    let across = (random.random_range(0..=2), random.random_range(1..=9));
    let rows = random.random_range(3..=10);
    let missing = *[0.0, 0.0, 0.05, 0.3].choose(random).expect("there are choices");
    let cols = (MAX_ENEMIES as f64 / (1.0 - missing)) as i32 / rows;
    let places = (0..rows * cols).map(|at| (at / cols, at % cols));
    let enemies = places
        .filter(|_| !random.random_bool(missing))
        .map(|(a, b)| (a * down.0 + b * across.0, a * down.1 + b * across.1))
        .collect();
    with_knight(random, enemies)
}

/// One small group of enemies, repeated on a grid.
fn motifs(random: &mut Random) -> Layout {
    let (size, width) = (random.random_range(2..=8), random.random_range(3..=8));
    let motif: Vec<_> = (0..size).map(|_| anywhere(random, (width, width))).collect();
    let rows = random.random_range(1..=6);
    let cols = MAX_ENEMIES as i32 / size / rows;
    let mut pitch = |count: i32| random.random_range(3..=((SIDE - width) / count).max(3));
    let pitch = (pitch(rows), pitch(cols));
    let corners = (0..rows * cols).map(|at| (at / cols * pitch.0, at % cols * pitch.1));
    let enemies = corners
        .flat_map(|corner| motif.iter().map(move |at| (corner.0 + at.0, corner.1 + at.1)))
        .collect();
    with_knight(random, enemies)
}

/// Lines between a few hubs, such as the edges of a flattened tetrahedron.
fn spokes(random: &mut Random) -> Layout {
    let hubs: Vec<_> =
        (0..random.random_range(4..=6)).map(|_| anywhere(random, (SIDE, SIDE))).collect();
    let pairs = (0..hubs.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let kept = 8.0 / pairs.clone().count().max(8) as f64;
    let segments: Vec<_> =
        pairs.filter(|_| random.random_bool(kept)).map(|(a, b)| (hubs[a], hubs[b])).collect();
    with_knight(random, along(&segments))
}

/// Rectangles inside each other.
fn rings(random: &mut Random) -> Layout {
    let (count, pitch) = (random.random_range(2..=4), random.random_range(4..=12));
    let mut side = || random.random_range(2 * (count - 1) * pitch + 2..SIDE);
    let (height, width) = (side(), side());
    let segments = (0..count).flat_map(|ring| {
        let inset = ring * pitch;
        let (bottom, right) = (height - inset, width - inset);
        let corners = [(inset, inset), (inset, right), (bottom, right), (bottom, inset)];
        (0..4).map(move |at| (corners[at], corners[(at + 1) % 4]))
    });
    with_knight(random, along(&segments.collect::<Vec<_>>()))
}

/// Enemies anywhere in a rectangle, which may be narrow or nearly full.
fn scattered(random: &mut Random) -> Layout {
    let size = (random.random_range(3..=SIDE), random.random_range(11..=SIDE));
    let enemies = (0..MAX_ENEMIES).map(|_| anywhere(random, size)).collect();
    with_knight(random, enemies)
}

/// Nearly as many enemies as are allowed, evenly spaced along `segments`.
fn along(segments: &[(Point, Point)]) -> Vec<Point> {
    let length = |&(a, b): &(Point, Point)| (a.0 - b.0).abs().max((a.1 - b.1).abs());
    let total = segments.iter().map(length).sum::<i32>().max(1);
    let points = segments.iter().flat_map(|segment @ &(a, b)| {
        let count = length(segment) * MAX_ENEMIES as i32 / total;
        (0..count).map(move |at| (a.0 + (b.0 - a.0) * at / count, a.1 + (b.1 - a.1) * at / count))
    });
    points.collect()
}

/// Puts the knight among `enemies`, more often near their middle, and transposes half of all boards.
fn with_knight(random: &mut Random, mut enemies: Vec<Point>) -> Layout {
    enemies.retain(|&(row, col)| row < SIDE && col < SIDE);
    let extent =
        enemies.iter().fold((1, 1), |most, at| (most.0.max(at.0 + 1), most.1.max(at.1 + 1)));
    let (one, other) = (anywhere(random, extent), anywhere(random, extent));
    let knight = ((one.0 + other.0) / 2, (one.1 + other.1) / 2);
    let layout = Layout::new(knight, enemies);
    if random.random_bool(0.5) { layout.transposed() } else { layout }
}

fn anywhere(random: &mut Random, (rows, cols): Point) -> Point {
    (random.random_range(0..rows), random.random_range(0..cols))
}
