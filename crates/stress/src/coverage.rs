//! What a program has got right.

use std::collections::HashSet;

use casemill_io::Size;

use crate::Usage;

/// What a program has got right.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Coverage {
    /// The number of cases.
    pub cases: u64,
    /// The bytes of their inputs.
    pub bytes: u64,
    /// The number of inputs, each one run of the program.
    pub runs: u64,
    /// The sizes of their boards.
    pub sizes: HashSet<Size>,
    /// The most time and memory that any of those runs took.
    pub usage: Usage,
    /// The kinds of board that the search ended too soon for, such as `999 × 999`, the largest first.
    /// It is empty once the program has been through the first round.
    pub not_reached: Vec<String>,
    /// Examples of sizes that those kinds would have brought, and that are not among `sizes`.
    pub missing_sizes: Vec<Size>,
}

impl Coverage {
    /// The sizes with the fewest and the most cells.
    pub fn extremes(&self) -> Option<[Size; 2]> {
        let key = |size: &&Size| (size.cells(), size.rows());
        Some([*self.sizes.iter().min_by_key(key)?, *self.sizes.iter().max_by_key(key)?])
    }
}
