//! Guessing where a case starts, without reading the text before it.
//!
//! There are two ways to get from the start of a batch to a place near its wanted end.
//!
//! - **Hopping.** A legal board has a least length that follows from its header: a 999 × 999 puzzle takes
//!   6,874,897 bytes if it is spaced as a judge would. So the next header is at that distance, or shortly
//!   after it if the spacing is wider.
//! - **Jumping.** Among small boards that would take too many hops. Instead, the first line past the
//!   wanted end that looks like a header is taken: it has two numbers, and the line after it has as many as
//!   the second one says.
//!
//! Either can be wrong, and neither is trusted. A guess counts only once the batch before it has ended
//! exactly there, so a wrong one costs time and nothing else.

use std::ops::Range;

use crate::{Problem, text::words::Words};

/// A board of fewer bytes than this is small: jumping past such boards is cheaper than hopping.
const SMALL_BOARD_BYTES: usize = 32 << 10;

/// A header is looked for in this many bytes and lines. If there is none, the text is cut where the
/// search ended. After a hop, the board's own length and rows are added, to allow for wide spacing.
pub(super) const SEARCH_BYTES: usize = 8 << 20;
const SEARCH_LINES: usize = 1024;

/// The text from the start of a line that is looked at to decide whether the line is a header.
const EVIDENCE_BYTES: usize = 16 << 10;

/// No guess can be made until the text is at least this long.
pub(super) struct NeedsBytes(pub(super) usize);

/// The outcome of looking for a header.
enum Search {
    Found(usize),
    GaveUpAt(usize),
}

/// A likely start of a case near `target`, given that `text` begins with one.
pub(super) fn cut(problem: Problem, text: &[u8], target: usize) -> Result<usize, NeedsBytes> {
    let search = |from: usize, extra_bytes: usize, extra_lines: usize| {
        let range = from..from + SEARCH_BYTES + extra_bytes;
        let (Search::Found(at) | Search::GaveUpAt(at)) =
            find_header(problem, text, range, SEARCH_LINES + extra_lines)?;
        Ok(at)
    };
    let mut at = 0;
    let mut has_tried_jumping = false;
    while at < target {
        let mut words = Words::new(prefix(text, at + EVIDENCE_BYTES)?, at, false);
        let has_lines = words.clone().lines(3).next().is_some_and(|(count, _)| count == 2);
        let Some(size) = words.size() else { return search(target, 0, 0) };
        // Threads share a board only if it is the first of its batch.
        if at > 0 && problem.is_worth_sharing(size) {
            break;
        }
        let length = problem.board_bytes(size) as usize;
        if length < SMALL_BOARD_BYTES && !has_tried_jumping {
            // If this fails, a large board lies across the target, and hopping will reach it.
            has_tried_jumping = true;
            let near = target..target + 2 * SMALL_BOARD_BYTES;
            if let Search::Found(start) = find_header(problem, text, near, 2 * SEARCH_LINES)? {
                return Ok(start);
            }
        }
        let least_end = words.at + length;
        at = if has_lines {
            search(least_end, length, size.rows() as usize)?
        } else if length <= SEARCH_BYTES {
            // Without lines no header can be recognised, so the spacing is taken to be exact.
            least_end + 1
        } else {
            // These two numbers may be no header at all, and are not trusted with so long a hop.
            return search(target, 0, 0);
        };
    }
    prefix(text, at).map(<[u8]>::len)
}

fn prefix(text: &[u8], length: usize) -> Result<&[u8], NeedsBytes> {
    text.get(..length).ok_or(NeedsBytes(length))
}

/// Looks for a header at the start of each line that begins in `range`, for at most `most_lines` lines.
fn find_header(
    problem: Problem,
    text: &[u8],
    range: Range<usize>,
    most_lines: usize,
) -> Result<Search, NeedsBytes> {
    let end = range.end.min(text.len().saturating_sub(EVIDENCE_BYTES));
    let mut at = range.start;
    let mut lines = 0;
    while at < end
        && let Some(line_length) = memchr::memchr2(b'\n', b'\r', &text[at..end])
    {
        let line_end = at + line_length;
        let mut words = Words::new(&text[..line_end + EVIDENCE_BYTES], line_end, false);
        words.skip_gap();
        at = words.at;
        if looks_like_a_header(problem, words) {
            return Ok(Search::Found(at));
        } else if lines == most_lines {
            return Ok(Search::GaveUpAt(at));
        }
        lines += 1;
    }
    if end == range.end {
        return Ok(Search::GaveUpAt(end));
    }
    // The search will start over with more text. Asking for twice as much keeps all attempts linear.
    let searched = text.len().saturating_sub(range.start);
    Err(NeedsBytes(range.start + 2 * (searched + EVIDENCE_BYTES)))
}

fn looks_like_a_header(problem: Problem, mut words: Words) -> bool {
    // Lines are counted up to three words only, which is enough to tell a row from a header.
    let mut lines = words.clone().lines(3).map(|(count, _)| count);
    lines.next() == Some(2)
        && words.size().is_some_and(|size| {
            lines.next() == Some(size.cols().min(3) as usize) && problem.could_follow(size, words)
        })
}
