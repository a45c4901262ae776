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

/// The most numbers of a list, since a number and its gap take at least two bytes.
pub(crate) const LIST_NUMBERS: usize = LIST_BYTES / 2;

/// The most text that is listed beyond what is asked for. The two stages then take turns often enough for the
/// prefetched text to arrive during the second.
const MOST_AHEAD: usize = PREFETCH / 4;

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
    pub(crate) fn ends(&self, index: usize) -> &[NumberEnd; VIEW] {
        self.ends[index % LIST_NUMBERS..].first_chunk().expect("room for a view")
    }

    /// The offset in the text just after number `index`.
    #[inline(always)]
    pub(super) fn end(&self, index: usize) -> usize {
        self.start + self.ends(index)[0].offset()
    }

    /// The offset in the text up to which blocks have been listed.
    #[inline(always)]
    fn listed_end(&self) -> usize {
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
        while self.listed < stop && !self.has_ended {
            self.list_ordinary_blocks(simd, text, stop);
            if self.listed < stop {
                self.list_any_block(simd, text);
            }
        }
    }

    /// Lists blocks until `stop`, or until one is at an edge of the text or has something that the list cannot
    /// hold. The loop calls nothing, so its constants stay in registers.
    #[inline(always)]
    fn list_ordinary_blocks<S: Simd>(&mut self, simd: S, text: &[u8], stop: usize) {
        let Self { mut count, mut listed, .. } = *self;
        let Some(first) = self.listed_end().checked_sub(LOOKBACK) else { return };
        // The block with the last byte is left out, since it ends the list.
        let end = (self.start + stop.next_multiple_of(BLOCK)).min(text.len().saturating_sub(1));
        let mut rest = text.get(first..end).unwrap_or_default();
        while let Some(window) = rest.first_chunk() {
            simd.prefetch(rest, PREFETCH);
            let Some(numbers) = self.list_window(simd, window, listed, count) else { break };
            (count, listed, rest) = (count + numbers, listed + BLOCK, &rest[BLOCK..]);
        }
        (self.count, self.listed) = (count, listed);
    }

    /// Lists the next block, as far as the list can hold it.
    #[inline(always)]
    fn list_any_block<S: Simd>(&mut self, simd: S, text: &[u8]) {
        let at = self.listed_end();
        // The count must be of the very bytes that are listed, and a mapped file may change.
        let window = *window(text, at, &mut [0; _]);
        match self.list_window(simd, &window, self.listed, self.count) {
            Some(numbers) if at + BLOCK < text.len() => self.count += numbers,
            _ => {
                self.count += numbers_before_the_end(&window, text.len() - at);
                self.has_ended = true;
            }
        }
        self.listed += BLOCK;
    }

    /// [`Simd::short_numbers`] for the block that comes after `listed` bytes and `count` numbers.
    #[inline(always)]
    fn list_window<S: Simd>(
        &mut self,
        simd: S,
        window: &Window,
        listed: usize,
        count: usize,
    ) -> Option<usize> {
        let values = self.values[count % LIST_NUMBERS..].first_chunk_mut().expect("room");
        let ends = self.ends[count % LIST_NUMBERS..].first_chunk_mut().expect("room");
        simd.short_numbers(window, listed as u16, values, ends)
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
