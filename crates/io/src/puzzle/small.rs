//! A group of small puzzles, decided in the lanes of a vector or one by one, whichever is quicker.

use casemill_puzzle::{LaneBoards, Summary};
use casemill_simd::Simd;

use super::Puzzle;
use crate::read::{Group, Numbers};

/// Whether `group` is decided sooner in lanes. There it takes about the square of its largest board's cells, however
/// few its boards are. One by one, it takes a time for each number and more for each board. The figures are rough
/// counts of AVX2 instructions.
#[inline(always)]
fn suits_lanes(group: &Group) -> bool {
    let in_lanes = (group.most_cells() + 16).pow(2);
    let one_by_one = 6 * group.number_count() + 160 * group.len();
    group.most_cells() <= LaneBoards::MAX_CELLS && in_lanes <= one_by_one
}

impl Puzzle {
    /// Shows `visit` the boards of `group`, up to the first that is not legal. Returns their number.
    #[inline(always)]
    pub(super) fn read_group<S: Simd>(
        &mut self,
        simd: S,
        group: &Group,
        numbers: &Numbers,
        mut visit: impl FnMut(usize, &Summary),
    ) -> usize {
        if suits_lanes(group) {
            let tiles_of = |lane| group.cells(numbers, lane).first_chunk().expect("a longer view");
            let boards = simd.vectorize(
                #[inline(always)]
                || {
                    let (sides, most_cells) = (group.sides(), group.most_cells());
                    LaneBoards::decide(
                        simd,
                        group.len(),
                        sides,
                        most_cells,
                        tiles_of,
                        &mut self.lanes,
                    )
                },
            );
            for (lane, board) in boards.iter().enumerate() {
                visit(lane, &board);
            }
            return boards.iter().len();
        }
        for lane in 0..group.len() {
            let (size, tiles) = (group.size(lane), group.cells(numbers, lane));
            match self.tally.small_board(simd, size.rows(), size.cols(), tiles) {
                Some(board) => visit(lane, &board),
                None => return lane,
            }
        }
        group.len()
    }
}
