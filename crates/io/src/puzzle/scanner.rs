//! Turning text into numbers with vector code.
//!
//! Text is taken a *chunk* of 2 KiB at a time, in two passes. The first finds where each number ends, which
//! is at a gap after a digit, and copies the bytes before that place into a word of 4 or 8 bytes. The second
//! decodes sixteen such words at once, each from its last digit back to the first byte that is no digit.
//!
//! ```text
//! text      "7 1204 35 "
//! words     "???7"  "1204"  "4 35"
//! numbers      7     1204      35
//! ```
//!
//! A word keeps only a number's last digits, and nothing here looks for a longer number. The caller compares
//! the count of all digits with that of a legal board, which a dropped digit would exceed.

use casemill_simd::{BLOCK, GATHER_ROOM, LOOKBACK, Simd};

use crate::{
    Size,
    read::Scanned,
    text::window::{PREFETCH, bits_through, block, window},
};

/// The blocks of a chunk: few enough that its words and numbers stay in the nearest cache.
const CHUNK_BLOCKS: usize = 32;
/// A number and its gap take at least two bytes.
const CHUNK_NUMBERS: usize = CHUNK_BLOCKS * BLOCK / 2;

/// On a board of up to this many cells, every tile fits in a word of four bytes.
const FOUR_DIGIT_CELLS: u64 = 10_000;

/// The least number that does not fit in a word of eight bytes.
const NINE_DIGITS: u32 = 100_000_000;

/// The memory of one chunk.
#[derive(Debug)]
#[repr(align(64))]
pub(super) struct Scanner {
    words: [u8; CHUNK_NUMBERS * LOOKBACK + GATHER_ROOM],
    numbers: [[u32; 8]; CHUNK_NUMBERS / 8],
    /// A padded copy of a chunk that lies at either end of a batch.
    spare: [u8; LOOKBACK + CHUNK_BLOCKS * BLOCK],
}

impl Default for Scanner {
    fn default() -> Self {
        Self { words: [0; _], numbers: [[0; 8]; _], spare: [0; _] }
    }
}

impl Scanner {
    /// Gives `take` the next `wanted` tiles after the gap at `text[at]`, and adds their digits to `digits`.
    /// The result is `Legal` once it has had them all, and `Unsure` as soon as it returns false.
    #[inline(always)]
    #[expect(clippy::too_many_arguments)]
    pub(super) fn scan<S: Simd>(
        &mut self,
        simd: S,
        size: Size,
        text: &[u8],
        at: usize,
        wanted: usize,
        digits: &mut u64,
        mut take: impl FnMut(&[u32]) -> bool,
    ) -> Scanned {
        let mut cursor = Cursor { at, wanted, digits: *digits, carry: 0, strays: 0 };
        loop {
            let before = cursor;
            let count = match size.cells() {
                ..=FOUR_DIGIT_CELLS => simd.vectorize(
                    #[inline(always)]
                    || self.chunk::<S, 4>(simd, text, &mut cursor),
                ),
                _ => simd.vectorize(
                    #[inline(always)]
                    || self.chunk::<S, 8>(simd, text, &mut cursor),
                ),
            };
            if size.cells() > NINE_DIGITS.into() {
                self.add_ninth_digits(simd, text, before, count);
            }
            *digits = cursor.digits;
            let ran_out = cursor.wanted > 0 && cursor.at > text.len();
            // A chunk without any number is in a long gap or word. The plain reader knows their limit.
            if cursor.strays != 0
                || count == 0 && !ran_out
                || !take(&self.numbers.as_flattened()[..count])
            {
                return Scanned::Unsure;
            } else if ran_out {
                return Scanned::RanOut;
            } else if cursor.wanted == 0 {
                return Scanned::Legal(cursor.at);
            }
        }
    }

    /// Reads the chunk at `resume` into `self.numbers`, with words of `WIDTH` bytes, and returns how many
    /// numbers it has.
    #[inline(always)]
    fn chunk<S: Simd, const WIDTH: usize>(
        &mut self,
        simd: S,
        text: &[u8],
        resume: &mut Cursor,
    ) -> usize {
        // A copy can live in registers.
        let mut cursor = *resume;
        let mut count = 0;
        let chunk = window(text, cursor.at, &mut self.spare);
        // The blocks reach one byte past the text, which is padding and ends the last number.
        let blocks = (text.len() + 1).saturating_sub(cursor.at).div_ceil(BLOCK).min(CHUNK_BLOCKS);
        for start in (0..blocks).map(|nth| nth * BLOCK) {
            simd.prefetch(chunk, start + PREFETCH);
            let window = chunk[start..].first_chunk().expect("in the chunk");
            let classes = simd.classify(block(window));
            let ends = !classes.digits & (classes.digits << 1 | cursor.carry);
            let strays = !(classes.digits | classes.gaps);
            // The remainder changes nothing, but shows the compiler that there is room.
            let room = self.words[count % CHUNK_NUMBERS * WIDTH..].first_chunk_mut().expect("room");
            simd.gather::<WIDTH>(window, ends, room);
            if count + ends.count_ones() as usize >= cursor.wanted {
                let end = simd.select(ends, (cursor.wanted - count - 1) as u32);
                cursor.strays |= strays & bits_through(end);
                cursor.digits += u64::from((classes.digits & bits_through(end)).count_ones());
                count = cursor.wanted;
                cursor.at += end as usize;
                break;
            }
            cursor.strays |= strays;
            cursor.digits += u64::from(classes.digits.count_ones());
            cursor.carry = classes.digits >> 63;
            cursor.at += BLOCK;
            count += ends.count_ones() as usize;
        }
        cursor.wanted -= count;
        *resume = cursor;
        let mut words = &self.words[..];
        for numbers in &mut self.numbers.as_chunks_mut::<2>().0[..count.div_ceil(16)] {
            *numbers = simd.decode_sixteen::<WIDTH>(words.first_chunk().expect("room"));
            words = &words[16 * WIDTH..];
        }
        count
    }

    /// Completes the `count` numbers of the chunk that began at `cursor`. One at a time is quick enough:
    /// on a board this large, each tile waits longer for its bit of the tally.
    #[inline(never)]
    fn add_ninth_digits<S: Simd>(&mut self, simd: S, text: &[u8], cursor: Cursor, count: usize) {
        let Cursor { mut at, mut carry, .. } = cursor;
        let mut numbers = self.numbers.as_flattened_mut()[..count].iter_mut();
        let mut spare = [0; LOOKBACK + BLOCK];
        simd.vectorize(
            #[inline(always)]
            || {
                while numbers.len() > 0 && at <= text.len() {
                    let digits = simd.classify(block(window(text, at, &mut spare))).digits;
                    let mut ends = !digits & (digits << 1 | carry);
                    while ends != 0
                        && let Some(number) = numbers.next()
                    {
                        let end = at + ends.trailing_zeros() as usize;
                        if let Some(nine) = text[..end].last_chunk::<9>()
                            && nine.iter().fold(true, |all, byte| all & byte.is_ascii_digit())
                        {
                            *number += u32::from(nine[0] & 0x0F) * NINE_DIGITS;
                        }
                        ends &= ends - 1;
                    }
                    at += BLOCK;
                    carry = digits >> 63;
                }
            },
        );
    }
}

/// How far a scan has come.
#[derive(Clone, Copy)]
struct Cursor {
    at: usize,
    /// The numbers that are still to be read.
    wanted: usize,
    /// The digits so far.
    digits: u64,
    /// 1 if the block before `at` ends with a digit.
    carry: u64,
    /// Not 0 once a byte was neither digit nor gap.
    strays: u64,
}
