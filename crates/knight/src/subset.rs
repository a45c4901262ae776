//! The subset DP (Bellman; Held and Karp): O(2ⁿ n²) time and O(2ⁿ n) memory for n enemies.
//!
//! How a tour best goes on depends only on which enemies are captured and where the knight stands,
//! and not on the order so far. So one value for each set and each enemy stands for all orders.
//! This plain form also finds the order. `lanes.rs` finds only the length, for many boards at once.

use bumpalo::Bump;

use crate::{Distances, Tour};

/// The enemies in `set`, which has a bit for each.
fn members(set: usize) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

impl Distances {
    /// The most enemies that [`Distances::subset_tour`] takes: its table is then 80 MB.
    pub const MAX_SUBSET_ENEMIES: usize = 20;

    /// A shortest tour by the subset DP, with its table in `arena`.
    ///
    /// # Panics
    /// With more than [`Distances::MAX_SUBSET_ENEMIES`] enemies.
    pub fn subset_tour(&self, arena: &Bump) -> Tour {
        let enemies = self.pieces() - 1;
        assert!(enemies <= Self::MAX_SUBSET_ENEMIES, "too many enemies for the subset DP");
        let all = (1 << enemies) - 1;
        // Row `set` has, for each next enemy, the fewest moves that capture `set` and then it.
        // Sums may saturate on a very long board, but those of a shortest tour never do.
        let best = arena.alloc_slice_fill_copy((all + 1) * enemies, u32::MAX);
        best[..enemies].copy_from_slice(&self.row(0)[1..]);
        for set in 1..all {
            let (smaller, row) = best.split_at_mut(set * enemies);
            for last in members(set) {
                let so_far = smaller[(set ^ 1 << last) * enemies + last];
                for (best, &step) in row.iter_mut().zip(&self.row(last + 1)[1..]) {
                    *best = (*best).min(so_far.saturating_add(step));
                }
            }
        }

        // The order is read backwards: each round finds the best last enemy of what is left. The first
        // round's cost is the whole tour's, and so the greatest.
        let mut order = Vec::with_capacity(enemies);
        let mut moves = 0;
        let mut set = all;
        while let Some((cost, last)) = members(set)
            .map(|last| {
                let onward = order.last().map_or(0, |&next| self.row(next)[last + 1]);
                (best[(set ^ 1 << last) * enemies + last].saturating_add(onward), last)
            })
            .min()
        {
            moves = moves.max(u64::from(cost));
            order.push(last + 1);
            set ^= 1 << last;
        }
        order.reverse();
        Tour { moves, order }
    }
}
