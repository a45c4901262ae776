//! All small puzzles, and the puzzles that are simpler than a given one.

use std::ops::Range;

use casemill_io::Size;
use casemill_puzzle::Board;

use crate::{
    shrink::{halves, shorter_sides},
    stages::{Scope, Source},
};

const MOST_RUNS: usize = 256;

/// Every board of up to 6 cells is in the first lap. Those of up to 9 wait until all shapes were seen.
pub(crate) fn exhaustive(scope: &Scope) -> Vec<(Source, u32)> {
    let every = |size: Size| {
        let nth = move |mut index: u64| {
            let mut tiles: Vec<_> = (1..size.cells() as u32).chain([0]).collect();
            for placed in 1..tiles.len() {
                tiles.swap(placed, placed - (index % (placed as u64 + 1)) as usize);
                index /= placed as u64 + 1;
            }
            let board = Board::new(size.rows(), size.cols(), tiles);
            casemill_gen::Board::Puzzle(board.expect("tiles are only moved"))
        };
        let first_lap = if size.cells() <= 6 { 0 } else { 2 };
        (Source::Every((1..=size.cells()).product(), Box::new(nth)), first_lap)
    };
    scope.sizes_up_to(9).into_iter().filter(|size| size.cells() <= 9).map(every).collect()
}

/// A board as the order of its tiles and the place of its blank.
#[derive(Clone)]
struct Draft {
    size: Size,
    order: Vec<u32>,
    blank: usize,
}

impl Draft {
    fn of(board: &Board) -> Self {
        Self {
            size: Size::new(board.rows().into(), board.cols().into()).expect("a board has cells"),
            order: board.tiles().iter().copied().filter(|&tile| tile != 0).collect(),
            blank: board.summary().blank() as usize,
        }
    }

    /// Every step of shrinking lowers this, so shrinking ends.
    fn untidiness(&self) -> (u64, usize, usize) {
        let misplaced = self.order.iter().zip(1..).filter(|&(&tile, home)| tile != home).count();
        (self.size.cells(), misplaced, self.order.len() - self.blank)
    }

    fn changed(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut draft = self.clone();
        change(&mut draft);
        draft
    }

    /// Sends the tile at each of `places` home, in exchange for the one that stands there.
    fn send_home(&mut self, places: Range<usize>) {
        for place in places.start..places.end.min(self.order.len()) {
            let home = self.order[place] as usize - 1;
            self.order.swap(place, home);
        }
    }

    /// Any change may flip the answer, and many mistakes show for one answer only.
    fn in_both_parities(self) -> [Self; 2] {
        let last_two = self.order.len().saturating_sub(2);
        let flipped = self.changed(|draft| draft.order[last_two..].reverse());
        [self, flipped]
    }

    /// Boards of a smaller `size` with its first tiles, with sorted and with reversed tiles. The blank
    /// keeps its distance from the top left or from the bottom right.
    fn resized(&self, size: Size) -> impl Iterator<Item = Self> + use<> {
        let tiles = size.cells() as u32 - 1;
        let mut places: Vec<_> = (0..tiles as usize).collect();
        places.sort_unstable_by_key(|&place| self.order[place]);
        let mut kept = vec![0; places.len()];
        places.into_iter().zip(1..).for_each(|(place, rank)| kept[place] = rank);

        let (rows, cols, width) = (size.rows(), size.cols(), self.size.cols());
        let fitted =
            |place: u32| (place / width).min(rows - 1) * cols + (place % width).min(cols - 1);
        let from_end = tiles - fitted((self.order.len() - self.blank) as u32);
        let blanks = [from_end, fitted(self.blank as u32)].map(|blank| blank as usize);
        let orders = [(1..=tiles).collect(), kept, (1..=tiles).rev().collect()];
        orders
            .into_iter()
            .flat_map(move |order| blanks.map(|blank| Self { size, order: order.clone(), blank }))
    }
}

/// Boards inside `scope` that are smaller or tidier than `board`, the boldest first.
pub(crate) fn simpler(board: &Board, scope: &Scope) -> impl Iterator<Item = Board> {
    let now = Draft::of(board);
    let (rows, cols, tiles) = (board.rows(), board.cols(), now.order.len());
    let fewer_rows = shorter_sides(rows, *scope.rows.start());
    let fewer_cols = shorter_sides(cols, *scope.cols.start());
    let both = fewer_rows.iter().copied().zip(fewer_cols.iter().copied());
    let sides = both
        .chain(fewer_rows.iter().map(|&rows| (rows, cols)))
        .chain(fewer_cols.iter().map(|&cols| (rows, cols)));
    let tiny = scope.sizes_up_to(5).into_iter().filter(|size| size.cells() < now.size.cells());
    let mut sizes: Vec<_> =
        sides.filter_map(|(rows, cols)| scope.size(rows, cols)).chain(tiny).collect();
    sizes.sort_by_key(|size| size.cells());

    let sorted = now.changed(|draft| draft.order.sort_unstable());
    let smaller = sizes.into_iter().flat_map({
        let now = now.clone();
        move |size| now.resized(size)
    });
    // A bounded number of runs, as each costs a copy of the board even if it is in order already.
    let runs =
        halves(tiles).flat_map(move |run| (0..tiles).step_by(run).map(move |at| at..at + run));
    let tidier = runs.take(MOST_RUNS).map({
        let now = now.clone();
        move |run| now.changed(|draft| draft.send_home(run))
    });
    let steps = halves(tiles - now.blank).chain([2 * cols as usize, cols as usize]);
    let later: Vec<_> =
        steps.map(|step| now.blank + step).filter(|&blank| blank <= tiles).collect();
    let to_beat = now.untidiness();
    let later = later.into_iter().map(move |blank| now.changed(|draft| draft.blank = blank));

    let drafts = [sorted].into_iter().chain(smaller).chain(later).chain(tidier);
    drafts.flat_map(Draft::in_both_parities).filter(move |draft| draft.untidiness() < to_beat).map(
        |Draft { size, mut order, blank }| {
            order.insert(blank, 0);
            Board::new(size.rows(), size.cols(), order).expect("tiles are only moved")
        },
    )
}
