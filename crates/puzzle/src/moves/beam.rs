//! A short solution for a board near its goal, by beam search.
//!
//! After each move only the most promising positions are kept: those whose tiles are nearest their
//! homes, and whose blank has left none behind on its way to the corner. A position lists just its
//! misplaced tiles, so the cost follows the disorder and not the size of the board.

use std::{
    collections::HashSet,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use super::{Cell, Move, way_home};
use crate::Board;

/// The most positions kept after a move. A narrow beam is tried first, as it is mostly enough.
const WIDTHS: [u64; 2] = [1 << 10, 1 << 13];

/// About the most misplaced tiles that one beam handles, over all its positions.
const EFFORT: u64 = 1 << 25;

/// A beam gives up after this many moves without a position nearer the goal.
const PATIENCE: usize = 48;

/// What a position is ranked and recognised by.
#[derive(Clone, Copy)]
struct Rank {
    least_moves: u64,
    /// A collision hides a position from the search; it cannot make a solution wrong.
    hash: u64,
}

struct Position {
    rank: Rank,
    blank: u32,
    /// `(place, tile)`, in any order.
    misplaced: Vec<(u32, u32)>,
}

impl Position {
    fn tile_at(&self, place: u32) -> u32 {
        self.misplaced.iter().find(|entry| entry.0 == place).map_or(place + 1, |entry| entry.1)
    }

    /// The first row and the first column that the blank has yet to visit.
    fn top_left(&self, cols: u32) -> Cell {
        let places = self.misplaced.iter().map(|entry| entry.0).chain([self.blank]);
        places.fold((u32::MAX, u32::MAX), |(top, left), place| {
            (top.min(place / cols), left.min(place % cols))
        })
    }

    /// The rank once the tile at `place` has slid into the blank.
    fn rank_after(&self, place: u32, cols: u32) -> Rank {
        let tile = self.tile_at(place);
        let way = |place| u64::from(way_home(tile, place, cols));
        let hash = |place| BuildHasherDefault::<DefaultHasher>::new().hash_one((place, tile));
        Rank {
            least_moves: self.rank.least_moves + way(self.blank) - way(place),
            hash: self.rank.hash ^ hash(place) ^ hash(self.blank),
        }
    }

    fn after(&self, place: u32, rank: Rank) -> Self {
        let tile = self.tile_at(place);
        let mut misplaced = Vec::with_capacity(self.misplaced.len() + 1);
        misplaced.extend(self.misplaced.iter().filter(|entry| entry.0 != place));
        misplaced.extend((tile != self.blank + 1).then_some((self.blank, tile)));
        Self { rank, blank: place, misplaced }
    }
}

/// A solution, if one is found with bounded effort.
pub(super) fn search(board: &Board) -> Option<Vec<Move>> {
    let least_moves = board.least_moves();
    let affordable = EFFORT / (least_moves + 1) / (board.misplaced().count() as u64 + 1);
    let mut widths = WIDTHS.map(|width| width.min(affordable)).to_vec();
    widths.dedup();
    let mut widths = widths.into_iter().filter(|&width| width > 0);
    widths.find_map(|width| sweep(board, least_moves, width as usize))
}

fn sweep(board: &Board, least_moves: u64, width: usize) -> Option<Vec<Move>> {
    let (cols, rank) = (board.cols(), Rank { least_moves, hash: 0 });
    let blank = board.summary().blank();
    let mut beam = vec![Position { rank, blank, misplaced: board.misplaced().collect() }];
    let mut seen = HashSet::from([rank.hash]);
    // For each move made, where each kept position came from.
    let mut history: Vec<Vec<(usize, Move)>> = Vec::new();
    let mut nearest = (least_moves, 0);
    while nearest.0 > 0 {
        if history.len() - nearest.1 == PATIENCE {
            return None;
        }
        let mut steps = Vec::new();
        for (parent, position) in beam.iter().enumerate() {
            let blank = (position.blank / cols, position.blank % cols);
            let (top, left) = position.top_left(cols);
            for slide in Move::ALL {
                if let Some((row, col)) = slide.source(blank, (board.rows(), cols)) {
                    let place = row * cols + col;
                    let rank = position.rank_after(place, cols);
                    // The goal costs nothing, so that it comes first.
                    let way_back = u64::from(row.saturating_sub(top) + col.saturating_sub(left));
                    let cost = if rank.least_moves == 0 { 0 } else { rank.least_moves + way_back };
                    steps.push((cost, rank, parent, place, slide));
                }
            }
        }
        steps.sort_unstable_by_key(|&(cost, rank, parent, ..)| (cost, rank.hash, parent));
        let kept = steps.into_iter().filter(|(_, rank, ..)| seen.insert(rank.hash)).take(width);
        let (next, origins) = kept
            .map(|(_, rank, parent, place, slide)| {
                (beam[parent].after(place, rank), (parent, slide))
            })
            .unzip();
        beam = next;
        history.push(origins);
        nearest = nearest.min((beam.first()?.rank.least_moves, history.len()));
    }
    let (mut moves, mut index) = (Vec::new(), 0);
    for origins in history.iter().rev() {
        moves.push(origins[index].1);
        index = origins[index].0;
    }
    moves.reverse();
    Some(moves)
}
