//! Text below the level of cases: its words, its lines, and the blocks of bytes that vector code loads.

pub(crate) mod lines;
pub(crate) mod window;
pub(crate) mod words;

use casemill_simd::GAPS;

/// The byte order mark, which some editors on Windows put at the start of a file.
pub const BOM: &[u8] = "\u{FEFF}".as_bytes();

/// The character that [`BOM`] encodes.
pub(crate) const BOM_CHAR: char = '\u{FEFF}';

/// Whether `byte` is a gap that the vector code knows: a space, a tab, a line end, a comma or a
/// semicolon. The plain reader knows more; see [`words`].
#[inline(always)]
pub(crate) fn is_plain_gap(byte: u8) -> bool {
    // All these bytes are below 64, so one word can serve as their set.
    const SET: u64 = {
        let mut set = 0;
        let mut index = 0;
        while index < GAPS.len() {
            set |= 1 << GAPS[index];
            index += 1;
        }
        set
    };
    byte < 64 && SET >> byte & 1 == 1
}

/// The offset of the first byte from `at` on that is not a [plain gap](is_plain_gap).
#[inline(always)]
pub(crate) fn skip_plain_gaps(text: &[u8], mut at: usize) -> usize {
    while text.get(at).is_some_and(|&byte| is_plain_gap(byte)) {
        at += 1;
    }
    at
}

/// The length of the first line of `text`, without its line end.
pub(crate) fn first_line_length(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}
