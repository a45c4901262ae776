//! Blocks of text for the vector code, which must never read outside the text.

use casemill_simd::{BLOCK, LOOKBACK};

/// A block and the bytes before it.
pub(crate) type Window = [u8; LOOKBACK + BLOCK];

/// How far ahead of a scan memory is asked for. The processor's own prefetcher stops at each page.
pub(crate) const PREFETCH: usize = 2048;

/// The window of the block at `text[at]`. At either end of the text it is a copy in `spare`, padded
/// with spaces.
#[inline(always)]
pub(crate) fn window<'a>(text: &'a [u8], at: usize, spare: &'a mut Window) -> &'a Window {
    // One comparison for both ends: an offset before the start wraps around.
    let start = at.wrapping_sub(LOOKBACK);
    if start < text.len().saturating_sub(size_of::<Window>() - 1) {
        text[start..].first_chunk().expect("it was compared")
    } else {
        padded(text, at, spare)
    }
}

#[cold]
fn padded<'a>(text: &[u8], at: usize, spare: &'a mut Window) -> &'a Window {
    for (offset, byte) in spare.iter_mut().enumerate() {
        *byte = *text.get((at + offset).wrapping_sub(LOOKBACK)).unwrap_or(&b' ');
    }
    spare
}

#[inline(always)]
pub(crate) fn block(window: &Window) -> &[u8; BLOCK] {
    window.last_chunk().expect("a window ends with its block")
}

/// The mask of the bits up to and with `place`.
#[inline(always)]
pub(crate) fn through(place: u32) -> u64 {
    (2_u64 << place).wrapping_sub(1)
}
