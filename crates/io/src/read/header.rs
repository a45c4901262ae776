//! Reading the `rows cols` that a case starts with: plainly, and by a shortcut for the usual ones.

use crate::{
    Fault, MAX_CELLS, Problem, Size,
    text::{
        is_plain_gap, skip_plain_gaps,
        words::{Halt, Words},
    },
};

/// The shortcut takes a side of fewer digits than this, which cannot overflow.
const QUICK_DIGITS: usize = 10;

/// The shortcut takes a gap shorter than this between the two sides. A very long one is a fault.
const QUICK_GAP: usize = 64;

/// The size of the case at `words`, or `None` for the `0 0` that ends the input.
pub(super) fn read(problem: Problem, words: &mut Words) -> Result<Option<Size>, Halt> {
    // The caller has seen a word here, so it can only be missing if a mapped file has changed since.
    let first = words.next()?.ok_or(Halt::Incomplete)?;
    let rows = words.number(&first)?;
    let cut_short =
        || Fault::new("cut-short", first.span.clone(), "the input ends inside a header");
    let second = words.next()?.ok_or_else(cut_short)?;
    let cols = words.number(&second)?;

    if let Some(size) = Size::new(rows, cols) {
        return Ok(Some(size));
    } else if (rows, cols) == (0, 0) && !problem.counts_cases() {
        return Ok(None);
    }
    let board = format!("a board of {} × {}", words.show(&first), words.show(&second));
    let (rule, message) = match rows.min(cols) {
        0 => ("empty-board", format!("{board} has no cells")),
        _ => ("too-large", format!("{board} is past the limit of {MAX_CELLS} cells")),
    };
    Err(Fault::new(rule, first.span.start..words.at, message).into())
}

/// The size in a legal, ordinary header at `text[at]`, and the offset of the gap after it.
#[inline(always)]
pub(super) fn read_quickly(text: &[u8], at: usize) -> Option<(Size, usize)> {
    let (rows, gap) = number(text, at)?;
    let second = skip_plain_gaps(text, gap + 1);
    let (cols, end) = number(text, second).filter(|_| second - gap < QUICK_GAP)?;
    Some((Size::new(rows, cols)?, end))
}

/// The number at `text[start]` and the offset after it, if it is short and a plain gap follows.
#[inline(always)]
fn number(text: &[u8], start: usize) -> Option<(u64, usize)> {
    let mut value = 0;
    for at in start..start + QUICK_DIGITS {
        match *text.get(at)? {
            digit @ b'0'..=b'9' => value = value * 10 + u64::from(digit - b'0'),
            byte => return is_plain_gap(byte).then_some((value, at)),
        }
    }
    None
}
