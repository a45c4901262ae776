//! What a scan remembers of a partial tour, packed so that it is quick to copy and to look up.

use std::hash::{Hash, Hasher};

use super::bound::Link;
use crate::search::graph::scramble;

/// Each vertex is kept in a byte, and this value stands for none.
pub(super) const NO_VERTEX: u8 = u8::MAX;
/// The most paths of a partial tour, and the most borders whose crossings it counts.
const MAX_PATHS: usize = 12;
pub(super) const MAX_BORDERS: usize = 7;

/// The two ends of a path, the lesser first. They are the same if it has no edge.
pub(super) type Path = [u8; 2];

/// An edge from the end of a path to the vertex that is being scanned.
#[derive(Clone, Copy)]
pub(super) struct Join {
    pub(super) path: usize,
    pub(super) end: u8,
    pub(super) other_end: u8,
    pub(super) link: Link,
}

/// All that the completion of a partial tour depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct State {
    /// In rising order, and filled up with `NO_VERTEX`.
    paths: [Path; MAX_PATHS],
    count: u8,
    /// How often it crosses each border that the node restricts and the bound makes use of.
    pub(super) crossings: [u8; MAX_BORDERS],
}

impl State {
    pub(super) const EMPTY: Self =
        Self { paths: [[NO_VERTEX; 2]; MAX_PATHS], count: 0, crossings: [0; MAX_BORDERS] };

    pub(super) fn paths(&self) -> &[Path] {
        &self.paths[..self.count.into()]
    }

    /// The state once `joins` have made the `new` path. `None` if it has too many paths.
    pub(super) fn extended(&self, joins: &[Join], new: Path) -> Option<Self> {
        let mut next = Self { crossings: self.crossings, ..Self::EMPTY };
        let mut count = 0;
        for (index, &path) in self.paths().iter().enumerate() {
            if joins.iter().all(|join| join.path != index) {
                next.paths[count] = path;
                count += 1;
            }
        }
        *next.paths.get_mut(count)? = new;
        let place = next.paths[..count].iter().filter(|&&path| path < new).count();
        next.paths[place..=count].rotate_right(1);
        next.count = count as u8 + 1;
        for join in joins {
            next.crossings = std::array::from_fn(|at| next.crossings[at] + join.link.crossings[at]);
        }
        Some(next)
    }
}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(self.paths.as_flattened());
        hasher.write(&self.crossings);
    }
}

/// A quicker hash than the standard one, which would take most of a scan's time.
#[derive(Default)]
pub(super) struct Scrambler(u64);

impl Hasher for Scrambler {
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.0 = scramble(self.0 ^ u64::from_le_bytes(word));
        }
    }

    fn finish(&self) -> u64 {
        self.0 ^ self.0 >> 32
    }
}
