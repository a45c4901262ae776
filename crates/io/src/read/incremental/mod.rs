//! Reading a large board a stretch at a time, so that a fault is found as soon as it is reached.
//!
//! An ordinary board is scanned whole, and read again by the plain reader if anything is amiss. For a board
//! of gigabytes that would mean waiting for all of it, and holding its text. Here the two readers take turns
//! instead. Vector code is offered each *stretch* of up to 16 KiB, and takes all of its cells or none. A
//! stretch that it refuses is taken word by word, which finds the exact fault if there is one.
//!
//! No text is needed twice, so the reading can stop at the end of a batch and go on in the next
//! (`segment.rs`). On the way it notes how the cells lie on lines (`lines.rs`).

mod counts;
mod lines;
mod segment;

use casemill_simd::{Kernel, Simd, dispatch};

pub use self::segment::{Segment, SegmentReader};
pub(crate) use self::{
    counts::StretchCounts,
    lines::{LineCheck, LinesSoFar},
};
use super::Cells;
use crate::{
    Fault,
    source::release_pages,
    text::{
        is_plain_gap,
        words::{Halt, Word},
    },
};

/// The most text that vector code takes at once. One odd word sends this much to the plain reader.
const STRETCH_BYTES: usize = 16 << 10;

/// The pages of a mapped board are given back in steps of this size.
const RELEASE_BYTES: usize = 4 << 20;

/// A reader that takes a board's cells in order, and keeps none of their text.
pub trait Incremental {
    /// Forgets the last board, and begins that of `cells`.
    fn begin(&mut self, cells: &Cells);

    /// Takes all words of `stretch`, which come next in `cells`, or else none and returns false.
    fn take_stretch<S: Simd>(
        &mut self,
        simd: S,
        cells: &Cells,
        stretch: &[u8],
        counts: &StretchCounts,
    ) -> bool;

    /// Takes `word`, which `cells` has just given.
    fn take_word(&mut self, cells: &Cells, word: &Word) -> Result<(), Fault>;

    /// Checks what only the whole board shows.
    fn finish(&mut self, cells: &Cells) -> Result<(), Halt>;
}

/// Gives `reader` the rest of the board, but no word that ends after the offset `limit`.
///
/// Whatever the outcome, `cells` stands right after the last word that it has counted, so that the
/// reading can go on from there.
pub(crate) fn read(
    reader: &mut impl Incremental,
    cells: &mut Cells,
    kernel: Kernel,
    limit: usize,
) -> Result<(), Halt> {
    let mut released = cells.words.at;
    while cells.left() > 0 {
        let start = cells.words.at;
        // A word and its gap take two bytes, so a stretch this short cannot reach the last cell.
        let most_bytes = (STRETCH_BYTES as u64).min(2 * (cells.left() - 1)) as usize;
        let end = limit.min(start + most_bytes);
        if !take_stretch(reader, cells, kernel, end) {
            take_word(reader, cells, limit)?;
            while cells.words.at < end && cells.read > 1 {
                take_word(reader, cells, limit)?;
            }
        }
        if start - released >= RELEASE_BYTES {
            release_pages(&cells.words.text[released..start]);
            released = start;
        }
    }
    reader.finish(cells)
}

/// Offers vector code the whole words before the offset `most`. If it takes them, `cells` moves past them.
fn take_stretch(
    reader: &mut impl Incremental,
    cells: &mut Cells,
    kernel: Kernel,
    most: usize,
) -> bool {
    // The first cell is always taken by itself: the line break before it is the header's, and must not be
    // counted as one among the cells.
    if cells.read == 0 {
        return false;
    }
    let text = cells.words.text.get(cells.words.at..most).unwrap_or_default();
    let ends_word = |&[last, next]: &[u8; 2]| last.is_ascii_digit() && is_plain_gap(next);
    let Some(last_digit) = text.array_windows().rposition(ends_word) else { return false };
    let stretch = &text[..=last_digit];
    let end = cells.words.at + stretch.len();
    let counts = dispatch!(kernel, |simd| {
        StretchCounts::of(simd, stretch, cells.size.cols(), cells.read).filter(|counts| {
            cells.lines.can_take(counts) && reader.take_stretch(simd, cells, stretch, counts)
        })
    });
    let Some(counts) = counts else { return false };
    cells.lines.note_stretch(&counts);
    let last_word = stretch.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    cells.read += counts.words;
    cells.latest = end - last_word..end;
    cells.words.at = end;
    true
}

fn take_word(reader: &mut impl Incremental, cells: &mut Cells, limit: usize) -> Result<(), Halt> {
    let mut ahead = cells.words.clone();
    let word = ahead.next()?.ok_or_else(|| cells.cut_short())?;
    if word.span.end > limit {
        return Err(Halt::Incomplete);
    }
    cells.lines.note_word(cells.read, cells.size.cols(), word.starts_line);
    cells.words = ahead;
    cells.read += 1;
    cells.latest = word.span.clone();
    Ok(reader.take_word(cells, &word)?)
}
