//! The first stage of reading small boards: turning text into a list of numbers, whatever its cases are.
//!
//! ```text
//! text      "2 2\n1 2\n3 0\n1 12\n3 11 "
//! values     2 2  1 2  3 0  1 12  3 11
//! ```
//!
//! The work is the same for every block, so no branch depends on where a case ends. The list only ever has
//! numbers of up to three digits with plain gaps between them, and ends before anything else.

use casemill_simd::{BLOCK, LOOKBACK, NumberEnd, Simd};

use crate::text::{
    is_plain_gap,
    window::{PREFETCH, Window, window},
};

/// The most text that one list covers: little enough for the nearest cache, and enough for several of the
/// largest small boards.
const LIST_BYTES: usize = 16 << 10;

const LIST_NUMBERS: usize = LIST_BYTES / 2;

/// The most text that is listed beyond what is asked for. The two stages then take turns often enough for the
/// prefetched text to arrive during the second.
const MOST_AHEAD: usize = PREFETCH;

/// The numbers that can be looked at from any index of the list. Those past its end mean nothing.
pub(crate) const VIEW: usize = 1024;

/// The numbers of a text from some offset on, listed as they are asked for.
#[derive(Debug)]
pub struct Numbers {
    values: [u16; LIST_NUMBERS + VIEW],
    /// Their offsets count from `start`.
    ends: [NumberEnd; LIST_NUMBERS + VIEW],
    count: usize,
    /// The offset in the text at which the list starts.
    start: usize,
    /// The bytes from there that are listed, which are whole blocks.
    listed: usize,
    /// Whether something has come that the list cannot hold, or the text has ended.
    has_ended: bool,
}

impl Default for Numbers {
    fn default() -> Self {
        let (values, ends) = ([0; _], [NumberEnd::default(); _]);
        Self { values, ends, count: 0, start: 0, listed: 0, has_ended: false }
    }
}

impl Numbers {
    /// Begins an empty list at the offset `start`, which must not be inside a number.
    #[inline(always)]
    pub(super) fn restart(&mut self, start: usize) {
        (self.count, self.start, self.listed, self.has_ended) = (0, start, 0, false);
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.count
    }

    /// Whether only a lack of room keeps the list from growing.
    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.listed == LIST_BYTES && !self.has_ended
    }

    /// The values from `index` on.
    #[inline(always)]
    pub(super) fn values(&self, index: usize) -> &[u16; VIEW] {
        // The remainder shows the compiler that the view is in bounds.
        self.values[index % LIST_NUMBERS..].first_chunk().expect("room for a view")
    }

    /// The ends from `index` on.
    #[inline(always)]
    pub(super) fn ends(&self, index: usize) -> &[NumberEnd; VIEW] {
        self.ends[index % LIST_NUMBERS..].first_chunk().expect("room for a view")
    }

    /// The offset in the text just after number `index`.
    #[inline(always)]
    pub(super) fn end(&self, index: usize) -> usize {
        self.start + self.ends(index)[0].offset()
    }

    /// The offset in the text up to which blocks have been listed.
    #[inline(always)]
    pub(super) fn listed_end(&self) -> usize {
        self.start + self.listed
    }

    /// Lists more of `text`, about enough for `wanted` numbers in all. Returns false if it cannot.
    #[inline(always)]
    pub(super) fn grow<S: Simd>(&mut self, simd: S, text: &[u8], wanted: usize) -> bool {
        if self.has_ended || self.is_full() {
            return false;
        }
        // A list that is young reads little ahead, since a large board may come next and make that useless.
        let ahead = self.listed.min(MOST_AHEAD);
        let stop = LIST_BYTES.min(self.listed + 2 * (wanted - self.count) + ahead);
        simd.vectorize(
            #[inline(always)]
            || self.list_blocks(simd, text, stop),
        );
        true
    }

    #[inline(always)]
    fn list_blocks<S: Simd>(&mut self, simd: S, text: &[u8], stop: usize) {
        // Copies can live in registers.
        let Self { start, mut count, mut listed, .. } = *self;
        let mut spare = [0; LOOKBACK + BLOCK];
        while listed < stop {
            let at = start + listed;
            simd.prefetch(text, at + PREFETCH);
            let window = window(text, at, &mut spare);
            let values = self.values[count % LIST_NUMBERS..].first_chunk_mut().expect("room");
            let ends = self.ends[count % LIST_NUMBERS..].first_chunk_mut().expect("room");
            let numbers = simd.short_numbers(window, listed as u16, values, ends);
            listed += BLOCK;
            match numbers {
                Some(numbers) if at + BLOCK < text.len() => count += numbers,
                _ => {
                    // The count must be of the very bytes that were listed, and a mapped file may change.
                    let window = *window;
                    simd.short_numbers(&window, (at - start) as u16, values, ends);
                    count += numbers_before_the_end(&window, text.len() - at);
                    self.has_ended = true;
                    break;
                }
            }
        }
        (self.count, self.listed) = (count, listed);
    }
}

/// The numbers that end in the block of `window` before the first byte that the list cannot hold, and within
/// the `bytes_left` of the text. One at the very end of the text is left out, as it may go on in the next batch.
#[cold]
fn numbers_before_the_end(window: &Window, bytes_left: usize) -> usize {
    // Each byte of the block, with the three before it.
    let fours = window[LOOKBACK - 3..].array_windows::<4>().take(bytes_left);
    let fits = |four: &&[u8; 4]| {
        is_plain_gap(four[3]) || four[3].is_ascii_digit() && !four.iter().all(u8::is_ascii_digit)
    };
    fours
        .take_while(fits)
        .filter(|[.., before, byte]| before.is_ascii_digit() && !byte.is_ascii_digit())
        .count()
}
