//! The portable kernel. It is written as plain loops over arrays, of which the compiler makes vector code
//! with whatever instructions every processor of the target has.

use std::{
    array,
    ops::{BitAnd, BitOr, BitXor},
};

use crate::{
    BLOCK, BLOCK_NUMBERS, Classes, GAPS, GATHER_ROOM, LOOKBACK, Lanes, NumberEnd, Simd,
    private::Sealed, tables::DOUBLE_PLACES,
};

/// Marks a byte that ends a number. Twice a place in a block is less.
const IS_END: u8 = 0x80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar;

#[derive(Clone, Copy)]
pub struct Bytes([u8; 32]);

impl Sealed for Scalar {}
impl Sealed for Bytes {}

/// Bit `i` says whether `test` holds for byte `i`.
#[inline(always)]
fn mask_where<const N: usize>(bytes: &[u8; N], test: impl Fn(u8) -> bool) -> u64 {
    // The product moves the low bit of byte `i` to bit `56 + i`, and no two terms collide.
    const COLLECT: u64 = 0x0102_0408_1020_4080;
    let flags: [u8; N] = array::from_fn(|at| test(bytes[at]).into());
    let words = flags.as_chunks::<8>().0.iter().rev();
    words.fold(0, |mask, word| mask << 8 | u64::from_le_bytes(*word).wrapping_mul(COLLECT) >> 56)
}

/// It has no early exit, so that a loop over bytes becomes vector code.
#[inline(always)]
fn is_gap(byte: u8) -> bool {
    GAPS.iter().fold(false, |gap, &one| gap | (byte == one))
}

/// The values of the first `COUNT` words. Each step is a loop over numbers of one width, since that is what the
/// compiler makes vector code of.
#[inline(always)]
fn decode_words<const WIDTH: usize, const COUNT: usize, const BYTES: usize>(
    words: &[u8; BYTES],
) -> [u32; COUNT] {
    let mut bytes = [0; BYTES];
    let bytes = &mut bytes[..WIDTH * COUNT];
    for (is_digit, byte) in bytes.iter_mut().zip(words) {
        *is_digit = if byte.is_ascii_digit() { 0xFF } else { 0 };
    }
    // Adding 1 clears the run of ones that a word's digits make, and nothing further up.
    macro_rules! cut_at_first_non_digit {
        ($word:ty) => {
            for (ones, word) in bytes.as_chunks_mut().0.iter_mut().zip(words.as_chunks().0) {
                let digits = <$word>::from_le_bytes(*ones);
                let digits = digits & !digits.wrapping_add(1) & <$word>::MAX / 0xFF * 0x0F;
                *ones = (<$word>::from_le_bytes(*word) & digits).to_le_bytes();
            }
        };
    }
    match WIDTH {
        4 => cut_at_first_non_digit!(u32),
        _ => cut_at_first_non_digit!(u64),
    }
    for two in bytes.as_chunks_mut().0 {
        *two = (u16::from_le_bytes(*two).wrapping_mul(256 + 10) >> 8).to_le_bytes();
    }
    for four in bytes.as_chunks_mut().0 {
        let pairs = u32::from_le_bytes(*four);
        // The masks change nothing, but let the compiler use a multiplication of signed halves.
        *four = ((pairs & 0x7FFF) + (pairs >> 16 & 0x7FFF) * 100).to_le_bytes();
    }
    let mut values = [0; COUNT];
    for (nth, value) in values.iter_mut().enumerate() {
        *value = if WIDTH == 4 {
            u32::from_le_bytes(bytes.as_chunks().0[nth])
        } else {
            let fours = u64::from_le_bytes(bytes.as_chunks().0[nth]);
            (fours + (fours >> 32) * 10_000) as u32
        };
    }
    values
}

impl Simd for Scalar {
    type Lanes = Bytes;

    const SHUFFLES: bool = false;

    #[inline(never)]
    fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; 32]) -> Bytes {
        Bytes(*bytes)
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Bytes {
        Bytes([byte; 32])
    }

    #[inline(always)]
    fn classify(self, block: &[u8; BLOCK]) -> Classes {
        Classes {
            digits: mask_where(block, |byte| byte.is_ascii_digit()),
            gaps: mask_where(block, is_gap),
        }
    }

    #[inline(always)]
    fn find(self, block: &[u8; BLOCK], byte: u8) -> u64 {
        mask_where(block, |other| other == byte)
    }

    #[inline(always)]
    fn short_numbers(
        self,
        window: &[u8; LOOKBACK + BLOCK],
        offset: u16,
        values: &mut [u16; BLOCK_NUMBERS],
        ends: &mut [NumberEnd; BLOCK_NUMBERS],
    ) -> Option<usize> {
        // As in the vector kernels, each pair of bytes gives one number or none.
        let (mut below_hundred, mut hundreds, mut end_at) = ([0; BLOCK], [0; BLOCK], [0; BLOCK]);
        let byte = |at: usize, back: usize| window[LOOKBACK + at - back];
        let digit = |at: usize, back: usize| byte(at, back).wrapping_sub(b'0');
        let is_digit = |at: usize, back: usize| digit(at, back) < 10;
        for at in 0..BLOCK {
            let is_end = is_digit(at, 1) & !is_digit(at, 0);
            let has_tens = is_end & is_digit(at, 2);
            let tens = if has_tens { digit(at, 2) * 10 } else { 0 };
            below_hundred[at] = if is_end { digit(at, 1) + tens } else { 0 };
            hundreds[at] = if has_tens & is_digit(at, 3) { digit(at, 3) } else { 0 };
            let end = IS_END | DOUBLE_PLACES[at] | u8::from(byte(at, 0) == b' ');
            end_at[at] = if is_end { end } else { 0 };
        }
        let is_unfit = |at: usize| {
            let is_fourth = is_digit(at, 0) & is_digit(at, 1) & is_digit(at, 2) & is_digit(at, 3);
            is_fourth | !(is_digit(at, 0) | is_gap(byte(at, 0)))
        };
        let has_unfit = (0..BLOCK).fold(0, |any, at| any | u8::from(is_unfit(at))) != 0;

        let mut counts = [0; BLOCK_NUMBERS];
        for pair in 0..BLOCK_NUMBERS {
            // Only one byte of a pair can be an end, and the other is 0.
            let either = |bytes: &[u8; BLOCK]| {
                let both = u16::from_le_bytes(bytes.as_chunks().0[pair]);
                (both | both >> 8) & 0xFF
            };
            values[pair] = either(&below_hundred) + 100 * either(&hundreds);
            let end = either(&end_at);
            ends[pair] = NumberEnd(NumberEnd::new(offset, false).0 + end % u16::from(IS_END));
            counts[pair] = end / u16::from(IS_END);
        }
        // Among numbers of one digit, every pair has one, and the lists are done.
        let mut count = BLOCK_NUMBERS;
        if counts.iter().fold(1, |all, count| all & count) == 0 {
            let (of_pairs, ends_of_pairs) = (*values, *ends);
            count = 0;
            for pair in 0..BLOCK_NUMBERS {
                values[count % BLOCK_NUMBERS] = of_pairs[pair];
                ends[count % BLOCK_NUMBERS] = ends_of_pairs[pair];
                count += usize::from(counts[pair] % 2);
            }
        }
        (!has_unfit).then_some(count)
    }

    #[inline(always)]
    fn narrow(self, halves: [&[u16; 16]; 2]) -> Bytes {
        let mut bytes = [0; 32];
        for (bytes, half) in bytes.as_chunks_mut::<16>().0.iter_mut().zip(halves) {
            *bytes = array::from_fn(|lane| half[lane].cast_signed().clamp(0, 255) as u8);
        }
        Bytes(bytes)
    }

    #[inline(always)]
    fn gather<const WIDTH: usize>(
        self,
        window: &[u8; LOOKBACK + BLOCK],
        mut ends: u64,
        words: &mut [u8; GATHER_ROOM],
    ) {
        // Words are copied four at a time, since a few too many cost less than a mispredicted
        // branch.
        for four in words.chunks_exact_mut(4 * WIDTH) {
            for word in four.as_chunks_mut::<WIDTH>().0 {
                let before = &window[ends.trailing_zeros() as usize..][..LOOKBACK];
                let before = u64::from_be_bytes(before.try_into().expect("eight bytes"));
                word.copy_from_slice(&before.to_le_bytes()[..WIDTH]);
                ends &= ends.wrapping_sub(1);
            }
            if ends == 0 {
                break;
            }
        }
    }

    #[inline(always)]
    fn decode<const WIDTH: usize>(self, words: &[u8; 8 * LOOKBACK]) -> [u32; 8] {
        decode_words::<WIDTH, 8, _>(words)
    }

    #[inline(always)]
    fn decode_sixteen<const WIDTH: usize>(self, words: &[u8; 16 * LOOKBACK]) -> [[u32; 8]; 2] {
        let values = decode_words::<WIDTH, 16, _>(words);
        *values.as_chunks().0.as_array().expect("twice eight")
    }

    #[inline(always)]
    fn select(self, mask: u64, rank: u32) -> u32 {
        (0..rank).fold(mask, |mask, _| mask & mask.wrapping_sub(1)).trailing_zeros()
    }

    #[inline(always)]
    fn toggle(self, words: &mut [u64], bit: usize) -> u64 {
        let word = words[bit / 64];
        words[bit / 64] = word ^ 1 << (bit % 64);
        word >> (bit % 64)
    }

    #[inline(always)]
    fn prefetch(self, _bytes: &[u8], _at: usize) {}
}

impl Bytes {
    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u8, u8) -> u8) -> Self {
        Self(array::from_fn(|lane| combine(self.0[lane], other.0[lane])))
    }
}

macro_rules! bitwise {
    ($($name:ident::$method:ident),*) => {$(
        impl $name for Bytes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u8::$method)
            }
        }
    )*};
}

bitwise!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl Lanes for Bytes {
    #[inline(always)]
    fn bytes(self) -> [u8; 32] {
        self.0
    }

    #[inline(always)]
    fn saturating_add(self, other: Self) -> Self {
        self.zip(other, u8::saturating_add)
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        self.zip(other, u8::wrapping_add)
    }

    #[inline(always)]
    fn wrapping_sub(self, other: Self) -> Self {
        self.zip(other, u8::wrapping_sub)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.zip(other, u8::min)
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        self.zip(other, |a, b| if a == b { 0xFF } else { 0 })
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> Self {
        self.zip(other, |a, b| if a.cast_signed() > b.cast_signed() { 0xFF } else { 0 })
    }

    #[inline(always)]
    fn shuffle(self, picks: Self) -> Self {
        Self(array::from_fn(|lane| match picks.0[lane] {
            128.. => 0,
            pick => self.0[lane / 16 * 16 + usize::from(pick % 16)],
        }))
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        let mut vectors = [[0; 32]; 2];
        for half in [0, 16] {
            for (vector, first) in vectors.iter_mut().zip([half, half + 8]) {
                for pair in 0..8 {
                    vector[half + 2 * pair] = self.0[first + pair];
                    vector[half + 2 * pair + 1] = other.0[first + pair];
                }
            }
        }
        [Self(vectors[0]), Self(vectors[1])]
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        Self(array::from_fn(|lane| self.0[lane ^ 16]))
    }

    #[inline(always)]
    fn mask(self) -> u32 {
        mask_where(&self.0, |byte| byte >= 128) as u32
    }
}
