//! Quick tests of whether some numbers could be a puzzle's. They only guide a guess, and prove nothing.

use std::collections::HashSet;

use crate::{Size, text::words::Words};

/// Whether a legal file could start with `numbers`.
pub(crate) fn could_start(numbers: &[u64]) -> bool {
    let mut seen = HashSet::new();
    numbers.starts_with(&[0, 0])
        || Size::with_cells(numbers).is_some_and(|(size, tiles)| {
            tiles.iter().all(|&tile| tile < size.cells() && seen.insert(tile))
        })
}

/// Whether `tiles` could follow a header of `size`.
///
/// The lengths of lines tell a header from a row, except on a board of two columns. There the row that ends
/// with tile 2 looks just like a header. The numbers after such a row rarely have the sum of a whole board.
pub(crate) fn could_follow(size: Size, tiles: Words) -> bool {
    if size.cols() != 2 {
        return true;
    }
    let cells = size.cells();
    let (mut count, mut sum) = (0, 0);
    for word in tiles.iter().take(cells as usize) {
        let Some(tile) = word.value.filter(|&tile| tile < cells) else { return false };
        count += 1;
        sum += tile;
    }
    // If the text ends before the board does, there is no sum to compare.
    count < cells || sum == cells * (cells - 1) / 2
}
