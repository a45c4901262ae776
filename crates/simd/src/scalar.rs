//! The portable kernel. It works on eight bytes at a time in a `u64`, and leaves loops over lanes
//! to the compiler's vectoriser.

use std::{
    array,
    ops::{BitAnd, BitOr, BitXor},
};

use crate::{
    BLOCK, BLOCK_NUMBERS, Classes, GAPS, GATHER_ROOM, LOOKBACK, Lanes, NumberEnd, Simd,
    private::Sealed,
};

/// 1 in every byte.
const ONES: u64 = u64::MAX / 0xFF;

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
        // A value is worked out for every place, since that loop becomes vector code.
        let (mut value_at, mut end_at) = ([0; BLOCK + 1], [NumberEnd::default(); BLOCK + 1]);
        for at in 0..BLOCK {
            let digit = |back: usize| window[LOOKBACK + at - back].wrapping_sub(b'0');
            let hundreds = if digit(3) < 10 { u16::from(digit(3)) * 100 } else { 0 };
            let upper = if digit(2) < 10 { u16::from(digit(2)) * 10 + hundreds } else { 0 };
            value_at[at] = upper + u16::from(digit(1));
            end_at[at] = NumberEnd::new(offset + at as u16, window[LOOKBACK + at] == b' ');
        }
        let is_digit = |at: usize, back: usize| window[LOOKBACK + at - back].is_ascii_digit();
        let is_unfit = |at: usize| {
            let is_fourth = is_digit(at, 0) & is_digit(at, 1) & is_digit(at, 2) & is_digit(at, 3);
            is_fourth | !(is_digit(at, 0) | is_gap(window[LOOKBACK + at]))
        };
        let has_unfit = (0..BLOCK).fold(0, |any, at| any | u8::from(is_unfit(at))) != 0;
        let digits = self.classify(window.last_chunk().expect("the block")).digits;
        let mut places = !digits & (digits << 1 | u64::from(is_digit(0, 1)));
        let count = places.count_ones() as usize;
        // Numbers are copied eight at a time, since a few too many cost less than a mispredicted branch.
        for (values, ends) in
            values.as_chunks_mut::<8>().0.iter_mut().zip(ends.as_chunks_mut::<8>().0)
        {
            for (value, end) in values.iter_mut().zip(ends) {
                let at = places.trailing_zeros() as usize;
                (*value, *end) = (value_at[at], end_at[at]);
                places &= places.wrapping_sub(1);
            }
            if places == 0 {
                break;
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
        array::from_fn(|at| {
            let mut word = [0; 8];
            word[..WIDTH].copy_from_slice(&words[at * WIDTH..][..WIDTH]);
            let word = u64::from_le_bytes(word) ^ (ONES * u64::from(b'0'));
            // Digits are now the bytes below 10, and this sets the top bit of all others. The
            // addition can carry into the next byte only from a non-digit, and by then the number
            // has ended.
            let non_digits = (word.wrapping_add(ONES * (0x80 - 10)) | word) & (ONES * 0x80);
            // Keep the bytes before the first non-digit, and combine them in twos, fours and
            // eights.
            let digits = word & (non_digits >> 7).wrapping_sub(1) & !(non_digits >> 7);
            let pairs = (digits + (digits >> 8) * 10) & 0x00FF_00FF_00FF_00FF;
            let fours = (pairs + (pairs >> 16) * 100) & 0x0000_FFFF_0000_FFFF;
            (fours + (fours >> 32) * 10_000) as u32
        })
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
    fn swap_halves(self) -> Self {
        Self(array::from_fn(|lane| self.0[lane ^ 16]))
    }

    #[inline(always)]
    fn mask(self) -> u32 {
        mask_where(&self.0, |byte| byte >= 128) as u32
    }
}
