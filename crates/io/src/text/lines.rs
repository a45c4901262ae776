//! Counting lines and columns. A line ends with LF, CRLF or a lone CR.
//!
//! Pieces of a text are measured apart, perhaps on different threads, and their [`Extent`]s are then
//! added up in order. `"ab\ncd"` has one line end and then two columns. Followed by `"e"` it has three
//! columns, and followed by `"\nf"` it has two line ends and one column.

use casemill_simd::{BLOCK, Kernel, LOOKBACK, Simd, dispatch};

use super::{
    BOM_CHAR,
    window::{block, window},
};

/// How far a piece of text moves the line and the column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    /// The number of line ends.
    pub(crate) lines: u64,
    /// The characters after the last line end.
    pub(crate) columns: u64,
    /// The first and the last byte, which show whether a cut between two pieces parts a CRLF.
    first: Option<u8>,
    last: Option<u8>,
}

impl Extent {
    pub(crate) fn of(kernel: Kernel, text: &[u8]) -> Self {
        let last_line = &text[memchr::memrchr2(b'\n', b'\r', text).map_or(0, |at| at + 1)..];
        // An editor shows no BOM, and shows one character for each byte that is not UTF-8.
        let characters = |chunk: std::str::Utf8Chunk| {
            chunk.valid().chars().filter(|&c| c != BOM_CHAR).count() + chunk.invalid().len()
        };
        Self {
            lines: dispatch!(kernel, |simd| line_ends(simd, text)),
            columns: last_line.utf8_chunks().map(characters).sum::<usize>() as u64,
            first: text.first().copied(),
            last: text.last().copied(),
        }
    }

    /// This piece followed by `next`. The cut between them must not split a character.
    pub(crate) fn then(self, next: Self) -> Self {
        let split_crlf = (self.last, next.first) == (Some(b'\r'), Some(b'\n'));
        Self {
            lines: self.lines + next.lines - u64::from(split_crlf),
            columns: next.columns + if next.lines == 0 { self.columns } else { 0 },
            first: self.first.or(next.first),
            last: next.last.or(self.last),
        }
    }
}

#[inline(always)]
fn line_ends<S: Simd>(simd: S, text: &[u8]) -> u64 {
    let mut ends = 0;
    // 1 if the block before ended with a CR.
    let mut carry = 0;
    let mut spare = [0; LOOKBACK + BLOCK];
    for at in (0..text.len()).step_by(BLOCK) {
        let block = block(window(text, at, &mut spare));
        let (feeds, returns) = (simd.find(block, b'\n'), simd.find(block, b'\r'));
        // Every CR ends a line, and so does every LF that does not follow a CR.
        ends += u64::from((returns | feeds & !(returns << 1 | carry)).count_ones());
        carry = returns >> 63;
    }
    ends
}
