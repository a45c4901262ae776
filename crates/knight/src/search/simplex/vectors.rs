//! The loops over dense and sparse vectors that the simplex method is built from.

use super::LANES;

/// Takes `factor` times `other` from `line`, and returns its squared norm.
pub(super) fn subtract_dense(line: &mut [f64], factor: f64, other: &[f64]) -> f64 {
    let mut squares = [0.0; LANES];
    for (line, other) in
        line.as_chunks_mut::<LANES>().0.iter_mut().zip(other.as_chunks::<LANES>().0)
    {
        *line = std::array::from_fn(|lane| line[lane] - factor * other[lane]);
        squares = std::array::from_fn(|lane| squares[lane] + line[lane] * line[lane]);
    }
    squares.iter().sum()
}

/// Takes `factor` times `other` from `line`, and returns the growth of its squared norm.
pub(super) fn subtract_sparse(line: &mut [f64], factor: f64, other: &[(u32, f64)]) -> f64 {
    let growths = other.iter().map(|&(at, entry)| {
        let old = line[at as usize];
        let new = old - factor * entry;
        line[at as usize] = new;
        (new - old) * (new + old)
    });
    growths.sum()
}

/// Lists the numbers of `dense` that are larger than `noise`, without a branch for each.
pub(super) fn to_sparse(dense: &[f64], noise: f64, sparse: &mut Vec<(u32, f64)>) {
    sparse.resize(dense.len(), (0, 0.0));
    let mut count = 0;
    for (index, &entry) in dense.iter().enumerate() {
        sparse[count] = (index as u32, entry);
        count += usize::from(entry.abs() > noise);
    }
    sparse.truncate(count);
}

/// Keeps the items whose place in `kept` is true.
pub(in crate::search) fn retain_marked<T>(items: &mut Vec<T>, kept: &[bool]) {
    let mut kept = kept.iter();
    items.retain(|_| kept.next() == Some(&true));
}
