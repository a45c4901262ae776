//! A plain checker of routes.

/// A row and a column.
pub(crate) type Place = [u32; 2];

/// Whether `route` starts on the first of `pieces`, stays on the board, moves like a knight and
/// steps on all the others.
pub(crate) fn captures_all([rows, cols]: Place, pieces: &[Place], route: &[Place]) -> bool {
    route.first() == pieces.first()
        && route.iter().all(|&[row, col]| row < rows && col < cols)
        && route.array_windows().all(|[a, b]| a[0].abs_diff(b[0]) * a[1].abs_diff(b[1]) == 2)
        && pieces.iter().all(|piece| route.contains(piece))
}
