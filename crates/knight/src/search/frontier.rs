//! The nodes that are still open, and the order in which they are taken.
//!
//! The least bound of any node is the search's lower bound, so that node goes first: nothing else
//! raises it. That order can leave very many nodes open. Past [`MAX_BYTES`], new nodes therefore go
//! on a stack and are taken depth first, which adds no more than the tree's depth for each worker.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::node::Node;

/// The bytes of open nodes beyond which the search goes depth first.
const MAX_BYTES: usize = 128 << 20;

/// The open nodes, and the bounds of those that are being worked on.
#[derive(Default)]
pub(super) struct Frontier {
    /// By bound, and among equal bounds the newest first.
    by_bound: BTreeMap<(u64, Reverse<u64>), Node>,
    bytes: usize,
    serial: u64,
    /// The nodes that came while memory was short. They are taken before all others.
    stack: Vec<Node>,
    /// The bounds of the nodes that workers hold.
    held: Vec<u64>,
}

impl Frontier {
    pub(super) fn push(&mut self, node: Node) {
        if self.bytes > MAX_BYTES || !self.stack.is_empty() {
            self.stack.push(node);
        } else {
            self.bytes += node.bytes();
            self.serial += 1;
            self.by_bound.insert((node.bound, Reverse(self.serial)), node);
        }
    }

    /// A node that may hold a tour below `upper`. Its bound counts until it is released.
    pub(super) fn pop(&mut self, upper: u64) -> Option<Node> {
        loop {
            let node = self.stack.pop().or_else(|| self.pop_least())?;
            if node.bound < upper {
                self.hold(node.bound);
                return Some(node);
            }
        }
    }

    fn pop_least(&mut self) -> Option<Node> {
        let (_, node) = self.by_bound.pop_first()?;
        self.bytes -= node.bytes();
        Some(node)
    }

    /// Counts `bound` toward the lower bound while a worker has its node.
    pub(super) fn hold(&mut self, bound: u64) {
        self.held.push(bound);
    }

    pub(super) fn release(&mut self, bound: u64) {
        let at = self.held.iter().position(|&held| held == bound);
        self.held.swap_remove(at.expect("the bound is held"));
    }

    /// The least bound of any node, open or held.
    pub(super) fn bound(&self) -> Option<u64> {
        let first = self.by_bound.keys().next().map(|&(bound, _)| bound);
        self.stack.iter().map(|node| node.bound).chain(self.held.iter().copied()).chain(first).min()
    }
}

#[cfg(test)]
mod tests {
    use super::super::graph::{Edge, Graph};
    use super::*;
    use crate::{Board, DistanceMethod, Distances};

    #[test]
    fn goes_depth_first_only_while_memory_is_short() {
        let graph = Graph::new(&Distances::new(&Board::default(), DistanceMethod::Auto).unwrap());
        let mut frontier = Frontier::default();
        for bound in [2, 1, 3, 4, 9, 5] {
            let free = Vec::with_capacity(MAX_BYTES / 3 / size_of::<Edge>());
            frontier.push(Node { free, ..Node::root(&graph, bound) });
        }
        for (bound, least) in [(5, 1), (4, 1), (1, 1), (2, 2), (3, 3)] {
            assert_eq!(frontier.pop(9).map(|node| node.bound), Some(bound));
            assert_eq!(frontier.bound(), Some(least));
            frontier.release(bound);
        }
        assert_eq!((frontier.bound(), frontier.bytes), (None, 0));
    }
}
