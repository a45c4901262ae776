//! Blocks of text for the vector code, which always loads 64 bytes and must never read outside the text.
//!
//! In the middle of a text a block is just a reference into it. At either end, the bytes are copied into
//! a spare buffer and padded with spaces, which every scan takes for a gap.

use casemill_simd::{BLOCK, LOOKBACK};

/// A block and the bytes before it, in which a number that ends in the block may start.
pub(crate) type Window = [u8; LOOKBACK + BLOCK];

/// How many bytes ahead of a scan memory is asked for. The processor's own prefetcher does not cross
/// the end of a page.
pub(crate) const PREFETCH: usize = 4096;

/// The window of the block at `text[at]`, or a longer one of several blocks. At either end of the text it is a padded
/// copy in `spare`.
#[inline(always)]
pub(crate) fn window<'a, const N: usize>(
    text: &'a [u8],
    at: usize,
    spare: &'a mut [u8; N],
) -> &'a [u8; N] {
    // One comparison serves both ends, because an offset before the start wraps around to a huge one.
    let start = at.wrapping_sub(LOOKBACK);
    if start < text.len().saturating_sub(N - 1) {
        text[start..].first_chunk().expect("it was compared")
    } else {
        pad(text, at, spare);
        spare
    }
}

#[cold]
fn pad(text: &[u8], at: usize, window: &mut [u8]) {
    window.fill(b' ');
    let text = text.get(at.saturating_sub(LOOKBACK)..).unwrap_or_default();
    let room = &mut window[LOOKBACK.saturating_sub(at)..];
    let length = text.len().min(room.len());
    room[..length].copy_from_slice(&text[..length]);
}

#[inline(always)]
pub(crate) fn block(window: &Window) -> &[u8; BLOCK] {
    window.last_chunk().expect("a window ends with its block")
}

/// The mask of the bits from 0 to `place`, both included.
#[inline(always)]
pub(crate) fn bits_through(place: u32) -> u64 {
    (2_u64 << place).wrapping_sub(1)
}
