//! A plain checker of moves.

/// Whether every one of `letters` slides a tile, and together they reach the goal.
pub(crate) fn solves(cols: u32, tiles: &[u32], letters: impl IntoIterator<Item = char>) -> bool {
    let (cols, mut tiles) = (cols as usize, tiles.to_vec());
    let mut blank = tiles.iter().position(|&tile| tile == 0).unwrap();
    for letter in letters {
        let from = match letter {
            'U' if blank + cols < tiles.len() => blank + cols,
            'D' if blank >= cols => blank - cols,
            'L' if blank % cols + 1 < cols => blank + 1,
            'R' if blank % cols > 0 => blank - 1,
            _ => return false,
        };
        tiles.swap(blank, from);
        blank = from;
    }
    tiles.iter().copied().eq((1..tiles.len() as u32).chain([0]))
}
