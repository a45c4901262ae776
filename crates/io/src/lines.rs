//! Counting lines and columns. A line ends with LF, CRLF or a lone CR.

use casemill_simd::{BLOCK, Kernel, LOOKBACK, Simd, dispatch};

use crate::window::{block, window};

/// How far a piece of text moves the line and column. Pieces are measured apart and added up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    pub(crate) lines: u64,
    /// The characters after the last line end.
    pub(crate) columns: u64,
    first: Option<u8>,
    last: Option<u8>,
}

impl Extent {
    pub(crate) fn of(kernel: Kernel, text: &[u8]) -> Self {
        let last_line = &text[memchr::memrchr2(b'\n', b'\r', text).map_or(0, |at| at + 1)..];
        let characters = |chunk: std::str::Utf8Chunk| {
            chunk.valid().chars().filter(|&c| c != '\u{FEFF}').count() + chunk.invalid().len()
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
    let (mut ends, mut carry, mut spare) = (0, 0, [0; LOOKBACK + BLOCK]);
    for at in (0..text.len()).step_by(BLOCK) {
        let block = block(window(text, at, &mut spare));
        let (feeds, returns) = (simd.find(block, b'\n'), simd.find(block, b'\r'));
        ends += u64::from((returns | feeds & !(returns << 1 | carry)).count_ones());
        carry = returns >> 63;
    }
    ends
}
