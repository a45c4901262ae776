//! The kinds of place for a puzzle's blank.

use casemill_io::Size;

use crate::random::Random;

/// Where a puzzle's blank stands. [`Blank::about`] describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Blank {
    Any,
    First,
    Last,
    FirstRow,
    LastRow,
    FirstCol,
    LastCol,
    Corner,
    Inside,
    OddRow,
    EvenRow,
}

impl Blank {
    /// All of them.
    pub const ALL: &[Self] = &[
        Self::Any,
        Self::First,
        Self::Last,
        Self::FirstRow,
        Self::LastRow,
        Self::FirstCol,
        Self::LastCol,
        Self::Corner,
        Self::Inside,
        Self::OddRow,
        Self::EvenRow,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        self.name_and_description().0
    }

    /// Where it puts the blank.
    pub fn about(self) -> &'static str {
        self.name_and_description().1
    }

    fn name_and_description(self) -> (&'static str, &'static str) {
        match self {
            Self::Any => ("any", "anywhere"),
            Self::First => ("first", "at the top left"),
            Self::Last => ("last", "at the bottom right, as in the goal"),
            Self::FirstRow => ("first-row", "in the top row"),
            Self::LastRow => ("last-row", "in the bottom row"),
            Self::FirstCol => ("first-col", "in the left column"),
            Self::LastCol => ("last-col", "in the right column"),
            Self::Corner => ("corner", "in a corner"),
            Self::Inside => ("inside", "on no edge"),
            Self::OddRow => ("odd-row", "with an odd number of rows below it"),
            Self::EvenRow => ("even-row", "with an even number of rows below it"),
        }
    }

    /// A row and a column where it may stand.
    #[inline(always)]
    pub(super) fn draw(self, size: Size, random: &mut Random) -> (u32, u32) {
        let [rows, cols] = self.lines(size);
        let [row, col] = random.below_each([rows.count, cols.count]);
        (rows.nth(row), cols.nth(col))
    }

    /// The rows and the columns that the blank may be in. It may stand wherever they cross.
    #[inline]
    pub(super) fn lines(self, size: Size) -> [Lines; 2] {
        let (rows, cols) = (size.rows(), size.cols());
        let lines = |first, step, count| Lines { first, step, count };
        let all = |side| lines(0, 1, side);
        let one = |line| lines(line, 1, 1);
        match self {
            Self::Any => [all(rows), all(cols)],
            Self::First => [one(0), one(0)],
            Self::Last => [one(rows - 1), one(cols - 1)],
            Self::FirstRow => [one(0), all(cols)],
            Self::LastRow => [one(rows - 1), all(cols)],
            Self::FirstCol => [all(rows), one(0)],
            Self::LastCol => [all(rows), one(cols - 1)],
            Self::Corner => [rows, cols].map(|side| lines(0, side - 1, side.min(2))),
            Self::Inside => [rows, cols].map(|side| lines(1, 1, side.saturating_sub(2))),
            Self::OddRow => [lines(rows % 2, 2, rows / 2), all(cols)],
            Self::EvenRow => [lines((rows - 1) % 2, 2, rows.div_ceil(2)), all(cols)],
        }
    }
}

/// Evenly spaced rows or columns.
#[derive(Clone, Copy)]
pub(super) struct Lines {
    first: u32,
    step: u32,
    pub(super) count: u32,
}

impl Lines {
    #[inline]
    pub(super) fn nth(self, nth: u32) -> u32 {
        self.first + nth * self.step
    }
}
