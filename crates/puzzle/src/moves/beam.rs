//! A short solution for a board near its goal, by beam search.
//!
//! This is a breadth-first search that keeps only the most promising positions after each move, the
//! *beam*. A position's cost is the sum of its tiles' distances from their homes, plus how far the
//! blank must go back up and left to reach a misplaced tile. The second term matters because the
//! blank ends at the bottom right, and should leave nothing behind on its way there.
//!
//! A position lists just its misplaced tiles, so the work follows their number and not the board's
//! size.

use std::{
    collections::HashSet,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use super::{Cell, Move, distance_home};
use crate::Board;

/// The most positions kept after a move. A narrow beam is tried first, as it is mostly enough.
const WIDTHS: [u64; 2] = [1 << 10, 1 << 13];

/// About the most misplaced tiles that one beam handles, over all its positions.
const MAX_TILES_HANDLED: u64 = 1 << 25;

/// A beam gives up after this many moves without a position nearer the goal.
const MAX_MOVES_WITHOUT_PROGRESS: usize = 48;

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

    /// The topmost row and the leftmost column that hold the blank or a misplaced tile.
    fn top_left(&self, cols: u32) -> Cell {
        let places = self.misplaced.iter().map(|entry| entry.0).chain([self.blank]);
        places.fold((u32::MAX, u32::MAX), |(top, left), place| {
            (top.min(place / cols), left.min(place % cols))
        })
    }

    /// The rank once the tile at `place` has slid into the blank.
    fn rank_after(&self, place: u32, cols: u32) -> Rank {
        let tile = self.tile_at(place);
        let way = |place| u64::from(distance_home(tile, place, cols));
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

/// A position that is one move from a position of the beam, and is not built unless it is kept.
struct Candidate {
    cost: u64,
    rank: Rank,
    /// The index in the beam of the position before the move.
    parent: usize,
    /// Where the tile that slides stands, and so where the blank ends up.
    place: u32,
    slide: Move,
}

/// A solution, if one is found with bounded effort.
pub(super) fn search(board: &Board) -> Option<Vec<Move>> {
    let least_moves = board.least_moves();
    let affordable = MAX_TILES_HANDLED / (least_moves + 1) / (board.misplaced().count() as u64 + 1);
    let mut widths = WIDTHS.map(|width| width.min(affordable)).to_vec();
    widths.dedup();
    let mut widths = widths.into_iter().filter(|&width| width > 0);
    widths.find_map(|width| search_with_width(board, least_moves, width as usize))
}

fn search_with_width(board: &Board, least_moves: u64, width: usize) -> Option<Vec<Move>> {
    let cols = board.cols();
    let rank = Rank { least_moves, hash: 0 };
    let blank = board.summary().blank();
    let mut beam = vec![Position { rank, blank, misplaced: board.misplaced().collect() }];
    let mut seen = HashSet::from([rank.hash]);
    // For each move made, where each kept position came from.
    let mut history: Vec<Vec<(usize, Move)>> = Vec::new();
    // The least distance from the goal so far, and the number of moves after which it was reached.
    let mut nearest = (least_moves, 0);
    while nearest.0 > 0 {
        if history.len() - nearest.1 == MAX_MOVES_WITHOUT_PROGRESS {
            return None;
        }
        let mut candidates = Vec::new();
        for (parent, position) in beam.iter().enumerate() {
            let blank = (position.blank / cols, position.blank % cols);
            let (top, left) = position.top_left(cols);
            for slide in Move::ALL {
                if let Some((row, col)) = slide.source(blank, (board.rows(), cols)) {
                    let place = row * cols + col;
                    let rank = position.rank_after(place, cols);
                    let way_back = u64::from(row.saturating_sub(top) + col.saturating_sub(left));
                    // The goal costs nothing, so that it comes first in the beam.
                    let cost = if rank.least_moves == 0 { 0 } else { rank.least_moves + way_back };
                    candidates.push(Candidate { cost, rank, parent, place, slide });
                }
            }
        }
        candidates.sort_unstable_by_key(|next| (next.cost, next.rank.hash, next.parent));
        let kept = candidates.into_iter().filter(|next| seen.insert(next.rank.hash)).take(width);
        let mut next_beam = Vec::new();
        let mut origins = Vec::new();
        for Candidate { rank, parent, place, slide, .. } in kept {
            next_beam.push(beam[parent].after(place, rank));
            origins.push((parent, slide));
        }
        beam = next_beam;
        history.push(origins);
        nearest = nearest.min((beam.first()?.rank.least_moves, history.len()));
    }
    // The goal is first in the last beam. Its moves are read backwards from there.
    let mut moves = Vec::new();
    let mut index = 0;
    for origins in history.iter().rev() {
        moves.push(origins[index].1);
        index = origins[index].0;
    }
    moves.reverse();
    Some(moves)
}
