//! Reading a board a stretch at a time, so that a fault is found as soon as it is reached and no
//! text is needed twice.
//!
//! An ordinary board is scanned whole, and read again by the plain reader if anything is amiss. A
//! [large](crate::ReadOptions::large_cells) one is read here instead. The division of work is the
//! same: vector code may only vouch for a stretch, and any other is taken word by word.

mod layout;
mod outline;
mod segment;

use casemill_simd::{Kernel, Simd, dispatch};

pub use self::segment::{Segment, SegmentReader};
pub(crate) use self::{
    layout::{Layout, LayoutCheck},
    outline::Outline,
};
use crate::{
    Fault,
    cases::{is_plain_gap, private::Cells},
    source::release,
    words::{Halt, Word},
};

/// The most text that vector code vouches for at once. One odd word sends this much to the plain reader.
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
        outline: &Outline,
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
        let (text, start) = (cells.words.text, cells.words.at);
        let end = stretch_end(cells, limit);
        if !take_stretch(reader, cells, kernel, end) {
            take_word(reader, cells, limit)?;
            while cells.words.at < end {
                take_word(reader, cells, limit)?;
            }
        }
        if start - released >= RELEASE_BYTES {
            release(&text[released..start]);
            released = start;
        }
    }
    reader.finish(cells)
}

/// Where the next stretch ends: just after a digit, and before a gap. It is empty if there is no such
/// place nearby.
fn stretch_end(cells: &Cells, limit: usize) -> usize {
    let (text, start) = (cells.words.text, cells.words.at);
    // A word and its gap take two bytes, so a stretch this short cannot reach the last cell.
    let most = (STRETCH_BYTES as u64).min(2 * (cells.left() - 1)) as usize;
    let near = text.get(start..limit.min(start + most)).unwrap_or_default();
    let ends_word = |&[last, next]: &[u8; 2]| last.is_ascii_digit() && is_plain_gap(next);
    near.array_windows().rposition(ends_word).map_or(start, |last| start + last + 1)
}

/// Whether vector code vouches for the text up to `end`. If so, `cells` moves there.
fn take_stretch(
    reader: &mut impl Incremental,
    cells: &mut Cells,
    kernel: Kernel,
    end: usize,
) -> bool {
    let stretch = &cells.words.text[cells.words.at..end];
    // The line break before the first cell is the header's, which an outline cannot tell.
    if stretch.is_empty() || cells.read == 0 {
        return false;
    }
    let outline = dispatch!(kernel, |simd| {
        Outline::of(simd, stretch, cells.size.cols(), cells.read).filter(|outline| {
            cells.layout.can_take(outline) && reader.take_stretch(simd, cells, stretch, outline)
        })
    });
    let Some(outline) = outline else { return false };
    cells.layout.note_stretch(&outline);
    let last_word = stretch.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    (cells.read, cells.latest) = (cells.read + outline.words, end - last_word..end);
    cells.words.at = end;
    true
}

fn take_word(reader: &mut impl Incremental, cells: &mut Cells, limit: usize) -> Result<(), Halt> {
    let mut ahead = cells.words.clone();
    let word = ahead.next()?.ok_or_else(|| cells.cut_short())?;
    if word.span.end > limit {
        return Err(Halt::Incomplete);
    }
    cells.layout.note_word(cells.read, cells.size.cols(), word.starts_line);
    (cells.words, cells.read, cells.latest) = (ahead, cells.read + 1, word.span.clone());
    Ok(reader.take_word(cells, &word)?)
}
