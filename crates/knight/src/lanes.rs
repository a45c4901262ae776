//! The subset DP on 32 boards at once, one in each byte of a vector.
//!
//! Boards with equally many enemies take the same steps, so the steps are planned once. They go
//! layer by layer, a layer being the sets of one size: two layers fit in cache, and a set's own
//! values fit in registers while they are extended by each enemy outside it.

use std::sync::OnceLock;

use casemill_simd::{Lanes, Simd};

pub(crate) const LANES: usize = 32;
pub(crate) const MAX_ENEMIES: usize = 12;
/// A distance or a sum that reached this has saturated. A tour below it is exact.
pub(crate) const TOO_FAR: u8 = u8::MAX;
/// A power of two above `MAX_ENEMIES`, so that a mask stands in for a bounds check.
const SIDE: usize = 16;

/// One byte for each board.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Across(pub(crate) [u8; LANES]);

/// The distance between every two pieces.
pub(crate) type Steps = [[Across; SIDE]; SIDE];

/// The sets of one size k, in order. Set number s keeps the values of its members, lowest first, at
/// `s * k` of the layer's table.
#[derive(Default)]
struct Layer {
    /// For each set, its k pieces.
    members: Vec<u8>,
    /// For each set, each piece outside it and where the next layer keeps that extension.
    extensions: Vec<(u8, u16)>,
}

fn plan(enemies: usize) -> &'static [Layer] {
    static PLANS: [OnceLock<Vec<Layer>>; MAX_ENEMIES + 1] = [const { OnceLock::new() }; _];
    PLANS[enemies].get_or_init(|| {
        let mut layers: Vec<Layer> = (0..=enemies).map(|_| Layer::default()).collect();
        let mut first_value = vec![0; 1 << enemies];
        // Downwards, so that a set's supersets have their places already.
        for set in (0..1_usize << enemies).rev() {
            let layer = &mut layers[set.count_ones() as usize];
            first_value[set] = layer.members.len() as u16;
            for (bit, piece) in (0..enemies).map(|enemy| (1 << enemy, enemy as u8 + 1)) {
                if set & bit != 0 {
                    layer.members.push(piece);
                } else {
                    let rank = (set & (bit - 1)).count_ones() as u16;
                    layer.extensions.push((piece, first_value[set | bit] + rank));
                }
            }
        }
        layers
    })
}

/// The distances, and the two layers of values that are alive at a time.
#[derive(Debug, Default)]
pub(crate) struct Tables {
    steps: Box<Steps>,
    layers: [Vec<Across>; 2],
}

impl Tables {
    pub(crate) fn steps(&mut self) -> &mut Steps {
        &mut self.steps
    }

    /// The length of each board's shortest tour, or [`TOO_FAR`].
    #[inline(always)]
    pub(crate) fn solve<S: Simd>(&mut self, simd: S, enemies: usize) -> Across {
        let steps = &*self.steps;
        let plan = plan(enemies);
        let widest = plan[enemies.div_ceil(2)].members.len();
        let [mut values, mut next] = self.layers.each_mut().map(|table| {
            table.resize(widest.max(table.len()), Across::default());
            table.as_mut_slice()
        });
        for &(piece, place) in &plan[0].extensions {
            values[usize::from(place)] = steps[usize::from(piece)][0];
        }
        for (size, layer) in plan[..enemies].iter().enumerate().skip(1) {
            macro_rules! unrolled {
                ($($size:literal)*) => {
                    match size {
                        $($size => extend::<S, $size>(simd, steps, layer, enemies, values, next),)*
                        _ => unreachable!("a set to extend is smaller than MAX_ENEMIES"),
                    }
                };
            }
            unrolled!(1 2 3 4 5 6 7 8 9 10 11);
            (values, next) = (next, values);
        }
        let mut best = simd.splat(if enemies == 0 { 0 } else { TOO_FAR });
        for value in &values[..enemies] {
            best = best.min(simd.load(&value.0));
        }
        Across(best.bytes())
    }
}

#[inline(always)]
fn extend<S: Simd, const SIZE: usize>(
    simd: S,
    steps: &Steps,
    layer: &Layer,
    enemies: usize,
    values: &[Across],
    next: &mut [Across],
) {
    let sets = layer.members.as_chunks::<SIZE>().0.iter().zip(values.as_chunks::<SIZE>().0);
    for ((members, &values), extensions) in sets.zip(layer.extensions.chunks_exact(enemies - SIZE))
    {
        let members = members.map(|member| usize::from(member) % SIDE);
        for &(piece, place) in extensions {
            let steps = &steps[usize::from(piece) % SIDE];
            let mut best = simd.splat(TOO_FAR);
            for (value, member) in values.iter().zip(members) {
                best = best.min(simd.load(&value.0).saturating_add(simd.load(&steps[member].0)));
            }
            next[usize::from(place)] = Across(best.bytes());
        }
    }
}
