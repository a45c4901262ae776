//! Telling that the nearest-first rule fails on a board, without solving it.

use casemill_knight::{Board, DistanceMethod, Distances};

/// Whether reversing a stretch of the rule's tour, or moving one enemy in it, beats the rule with
/// either way of breaking ties. O(enemies²).
pub(super) fn is_trap(board: &Board) -> bool {
    let Some(distances) = Distances::new(board, DistanceMethod::Auto) else { return false };
    let step = |from: usize, to: usize| i64::from(distances.row(from)[to]);
    let length = |tour: &[usize]| tour.array_windows().map(|&[a, b]| step(a, b)).sum::<i64>();
    let tours = [1, -1].map(|tie: i64| {
        let mut tour: Vec<usize> = (0..distances.pieces()).collect();
        for done in 1..tour.len() {
            let key = |&at: &usize| (step(tour[done - 1], tour[at]), tie * tour[at] as i64);
            let nearest = (done..tour.len()).min_by_key(key).expect("an enemy is left");
            tour.swap(done, nearest);
        }
        tour
    });
    let to_beat = length(&tours[0]).min(length(&tours[1]));
    tours.iter().any(|tour| {
        let excess = length(tour) - to_beat;
        // The step from `piece` to whatever follows place `at`: none after the last.
        let onward = |piece, at: usize| tour.get(at + 1).map_or(0, |&next| step(piece, next));
        let reversal_saves = |first: usize, last: usize| {
            step(tour[first - 1], tour[first]) + onward(tour[last], last)
                - step(tour[first - 1], tour[last])
                - onward(tour[first], last)
        };
        let move_saves = |from: usize, after: usize| {
            let (enemy, before) = (tour[from], tour[from - 1]);
            let out = step(before, enemy) + onward(enemy, from) - onward(before, from);
            out - (step(tour[after], enemy) + onward(enemy, after) - onward(tour[after], after))
        };
        (1..tour.len()).any(|at| {
            let mut elsewhere = (0..at - 1).chain(at + 1..tour.len());
            (1..at).any(|first| reversal_saves(first, at) > excess)
                || elsewhere.any(|after| move_saves(at, after) > excess)
        })
    })
}
