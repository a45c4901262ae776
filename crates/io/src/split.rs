//! Guessing where a case starts, without reading the text before it.
//!
//! A legal board has a least length that follows from its header, so a large one is hopped over.
//! Among small ones, the first line after the target that looks like a header is taken. A guess is
//! never trusted: it stands only once the batch before it has ended exactly there, so a wrong one
//! costs time and nothing else.

use std::ops::Range;

use crate::{Problem, Size, words::Words};

/// A case below this length is cheaper to jump past than to hop over.
const SMALL: usize = 32 << 10;

/// How far a header is looked for before the text is cut blindly, in bytes and in lines. Behind a
/// hop, the board's own length and rows are added.
pub(crate) const REACH: usize = 8 << 20;
const REACH_LINES: usize = 1024;

/// The text after a header that is looked at to believe it.
const EVIDENCE: usize = 16 << 10;

/// The guess needs at least this much text.
pub(crate) struct Wanted(pub(crate) usize);

/// A likely start of a case at or after `target`, given that `text` begins with one.
pub(crate) fn cut(problem: Problem, text: &[u8], target: usize) -> Result<usize, Wanted> {
    let (mut at, mut jumped) = (0, false);
    let search = |from: usize, bytes: usize, lines: usize| {
        let found = find_header(problem, text, from..from + REACH + bytes, REACH_LINES + lines)?;
        Ok(found.unwrap_or_else(|reached| reached))
    };
    while at < target {
        let mut words = Words::new(prefix(text, at + EVIDENCE)?, at, false);
        let is_lined = words.clone().lines(3).next().is_some_and(|(count, _)| count == 2);
        let Some(size) = words.size() else { return search(target, 0, 0) };
        let length = problem.board_bytes(size) as usize;
        let landing = words.at + length;
        if length < SMALL
            && !std::mem::replace(&mut jumped, true)
            && let Ok(start) =
                find_header(problem, text, target..target + 2 * SMALL, 2 * REACH_LINES)?
        {
            return Ok(start);
        }
        at = match is_lined {
            true => search(landing, length, size.rows() as usize)?,
            // Without lines only exact spacing can be followed, and the header may be no header.
            false if length <= REACH => landing + 1,
            false => return search(target, 0, 0),
        };
    }
    prefix(text, at).map(<[u8]>::len)
}

fn prefix(text: &[u8], length: usize) -> Result<&[u8], Wanted> {
    text.get(..length).ok_or(Wanted(length))
}

/// The first line that looks like a header, among `lines` that follow line ends in `range`; or else
/// how far the search got.
fn find_header(
    problem: Problem,
    text: &[u8],
    range: Range<usize>,
    mut lines: usize,
) -> Result<Result<usize, usize>, Wanted> {
    // Asking for twice what was searched keeps the repeated searches of a stream linear.
    let more = Wanted(range.start + 2 * (text.len().saturating_sub(range.start) + EVIDENCE));
    let known = range.end.min(text.len().saturating_sub(EVIDENCE));
    let mut at = range.start;
    while at < known
        && let Some(line_end) = memchr::memchr2(b'\n', b'\r', &text[at..known])
    {
        let mut words = Words::new(&text[..at + line_end + EVIDENCE], at + line_end, false);
        words.skip_gap();
        at = words.at;
        if is_header(problem, words) {
            return Ok(Ok(at));
        } else if lines == 0 {
            return Ok(Err(at));
        }
        lines -= 1;
    }
    if known == range.end { Ok(Err(known)) } else { Err(more) }
}

fn is_header(problem: Problem, mut words: Words) -> bool {
    let mut lines = words.clone().lines(3).map(|(count, _)| count);
    lines.next() == Some(2)
        && words.size().is_some_and(|size| {
            lines.next() == Some(size.cols().min(3) as usize)
                && (problem != Problem::Puzzle || size.cols() != 2 || could_be_tiles(size, words))
        })
}

/// One row of every two-column puzzle may read `M 2`. Its tiles tell a true header from that.
fn could_be_tiles(size: Size, words: Words) -> bool {
    let cells = size.cells();
    let mut tiles =
        words.iter().take(cells as usize).map(|word| word.value.filter(|&tile| tile < cells));
    let total = tiles.try_fold((0, 0), |(count, sum), tile| Some((count + 1, sum + tile?)));
    total.is_some_and(|(count, sum)| count < cells || sum == cells * (cells - 1) / 2)
}
