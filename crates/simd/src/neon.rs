//! The NEON kernel, for 64-bit ARM. A block is four vectors of 16 bytes, and [`Lanes`] are two.
//!
//! It follows the AVX2 kernel, and uses the same tables. The chief difference is that no instruction collects a
//! bit from each lane, so a mask is made by giving each lane its bit's weight and adding neighbours.
//!
//! Every `unsafe` block here rests on one fact: this file is compiled only for targets that always have NEON.

use std::{
    arch::aarch64::*,
    array,
    mem::transmute,
    ops::{BitAnd, BitOr, BitXor},
};

use crate::{
    BLOCK, BLOCK_NUMBERS, Classes, GATHER_ROOM, LOOKBACK, Lanes, NumberEnd, Simd,
    private::Sealed,
    scalar::Scalar,
    tables::{DOUBLE_PLACES, GAP_BY_NIBBLE, KEEP_SHUFFLES, SHUFFLES_4, SHUFFLES_8},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neon;

#[derive(Clone, Copy)]
pub struct Pair([uint8x16_t; 2]);

impl Sealed for Neon {}
impl Sealed for Pair {}

/// The 16 bytes from `bytes[at]` on.
#[inline(always)]
fn load(bytes: &[u8], at: usize) -> uint8x16_t {
    // SAFETY: NEON is there, and the load covers exactly the slice.
    unsafe { vld1q_u8(bytes[at..at + 16].as_ptr()) }
}

/// Writes `vector` to `bytes[at]` and on.
#[inline(always)]
fn store(bytes: &mut [u8], at: usize, vector: uint8x16_t) {
    // SAFETY: NEON is there, and the store covers exactly the slice.
    unsafe { vst1q_u8(bytes[at..at + 16].as_mut_ptr(), vector) }
}

/// The value of each digit in `bytes`, or else 0, and where the digits are.
#[inline(always)]
fn digits(bytes: uint8x16_t) -> (uint8x16_t, uint8x16_t) {
    // SAFETY: NEON is there.
    unsafe {
        let values = vsubq_u8(bytes, vdupq_n_u8(b'0'));
        let is_digit = vcltq_u8(values, vdupq_n_u8(10));
        (vandq_u8(values, is_digit), is_digit)
    }
}

#[inline(always)]
fn gaps(bytes: uint8x16_t) -> uint8x16_t {
    // SAFETY: NEON is there.
    unsafe {
        vceqq_u8(vqtbl1q_u8(load(&GAP_BY_NIBBLE, 0), vandq_u8(bytes, vdupq_n_u8(0x0F))), bytes)
    }
}

/// One bit for each lane of four comparisons.
#[inline(always)]
fn mask(comparisons: [uint8x16_t; 4]) -> u64 {
    const WEIGHTS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
    // SAFETY: NEON is there.
    unsafe {
        let [a, b, c, d] = comparisons.map(|lanes| vandq_u8(lanes, load(&WEIGHTS, 0)));
        let fours = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
        vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)))
    }
}

/// One bit for each byte of `block` that passes `test`.
#[inline(always)]
fn mask_where(block: &[u8; BLOCK], test: impl Fn(uint8x16_t) -> uint8x16_t) -> u64 {
    mask(array::from_fn(|quarter| test(load(block, 16 * quarter))))
}

/// The value of every four bytes of `words`, after cutting each word at its first non-digit.
#[inline(always)]
fn four_digit_values<const WIDTH: usize>(words: uint8x16_t) -> uint32x4_t {
    let (values, is_digit) = digits(words);
    // SAFETY: NEON is there.
    unsafe {
        // Adding 1 clears the run of ones that a word's digits make, and nothing further up.
        let carried = match WIDTH {
            4 => vreinterpretq_u8_u32(vaddq_u32(vreinterpretq_u32_u8(is_digit), vdupq_n_u32(1))),
            _ => vreinterpretq_u8_u64(vaddq_u64(vreinterpretq_u64_u8(is_digit), vdupq_n_u64(1))),
        };
        let pairs = vpaddlq_u8(vmulq_u8(
            vbicq_u8(values, carried),
            vreinterpretq_u8_u16(vdupq_n_u16(10 << 8 | 1)),
        ));
        vpaddlq_u16(vmulq_u16(pairs, vreinterpretq_u16_u32(vdupq_n_u32(100 << 16 | 1))))
    }
}

impl Simd for Neon {
    type Lanes = Pair;

    const SHUFFLES: bool = true;

    #[inline(never)]
    fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; 32]) -> Pair {
        Pair([load(bytes, 0), load(bytes, 16)])
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Pair {
        // SAFETY: NEON is there.
        Pair([unsafe { vdupq_n_u8(byte) }; 2])
    }

    #[inline(always)]
    fn classify(self, block: &[u8; BLOCK]) -> Classes {
        Classes {
            digits: mask_where(block, |bytes| digits(bytes).1),
            gaps: mask_where(block, gaps),
        }
    }

    #[inline(always)]
    fn find(self, block: &[u8; BLOCK], byte: u8) -> u64 {
        // SAFETY: NEON is there.
        mask_where(block, |bytes| unsafe { vceqq_u8(bytes, vdupq_n_u8(byte)) })
    }

    #[inline(always)]
    fn short_numbers(
        self,
        window: &[u8; LOOKBACK + BLOCK],
        offset: u16,
        values: &mut [u16; BLOCK_NUMBERS],
        ends: &mut [NumberEnd; BLOCK_NUMBERS],
    ) -> Option<usize> {
        const PAIR_WEIGHTS: [u8; 16] = [1, 1, 2, 2, 4, 4, 8, 8, 16, 16, 32, 32, 64, 64, 128, 128];
        let mut count = 0;
        // SAFETY: NEON is there. At most 24 numbers precede a store of eight, so it stays within its array,
        // and any `u16` is a `NumberEnd`.
        unsafe {
            let mut is_fit = vdupq_n_u8(0xFF);
            for at in (0..BLOCK).step_by(16) {
                let bytes = load(window, LOOKBACK + at);
                let [(_, is_digit), (units, has_units), (tens, has_tens), (hundreds, has_hundreds)] =
                    array::from_fn(|back| digits(load(window, LOOKBACK + at - back)));
                let is_fourth =
                    vandq_u8(vandq_u8(is_digit, has_units), vandq_u8(has_tens, has_hundreds));
                is_fit = vandq_u8(is_fit, vbicq_u8(vorrq_u8(is_digit, gaps(bytes)), is_fourth));

                let is_end = vbicq_u8(has_units, is_digit);
                // Only one byte of a pair can be an end, so the sum of the pair is that byte.
                let of_pairs = |bytes| vpaddlq_u8(vandq_u8(bytes, is_end));
                let below_hundred = of_pairs(vmlaq_u8(units, tens, vdupq_n_u8(10)));
                let value_lanes =
                    vmlaq_n_u16(below_hundred, of_pairs(vandq_u8(hundreds, has_tens)), 100);
                let places = vsubq_u8(load(&DOUBLE_PLACES, at), vceqq_u8(bytes, vdupq_n_u8(b' ')));
                let end_lanes =
                    vaddq_u16(of_pairs(places), vdupq_n_u16(NumberEnd::new(offset, false).0));

                let kept = vaddvq_u8(vandq_u8(is_end, load(&PAIR_WEIGHTS, 0)));
                let shuffle = load(&KEEP_SHUFFLES.0[usize::from(kept)], 0);
                let keep =
                    |lanes| vreinterpretq_u16_u8(vqtbl1q_u8(vreinterpretq_u8_u16(lanes), shuffle));
                vst1q_u16(values.as_mut_ptr().add(count), keep(value_lanes));
                vst1q_u16(ends.as_mut_ptr().add(count).cast(), keep(end_lanes));
                count += kept.count_ones() as usize;
            }
            (vminvq_u8(is_fit) == 0xFF).then_some(count)
        }
    }

    #[inline(always)]
    fn narrow(self, halves: [&[u16; 16]; 2]) -> Pair {
        // SAFETY: NEON is there, and the load covers exactly `half`.
        Pair(halves.map(|half| unsafe {
            let int16x8x2_t(low, high) = vld1q_s16_x2(half.as_ptr().cast());
            vqmovun_high_s16(vqmovun_s16(low), high)
        }))
    }

    #[inline(always)]
    fn gather<const WIDTH: usize>(
        self,
        window: &[u8; LOOKBACK + BLOCK],
        ends: u64,
        words: &mut [u8; GATHER_ROOM],
    ) {
        const { assert!(WIDTH == 4 || WIDTH == 8) };
        let shuffles = if WIDTH == 4 { &SHUFFLES_4 } else { &SHUFFLES_8 };
        let mut out = 0;
        for (eighth, pattern) in ends.to_le_bytes().into_iter().enumerate() {
            let bytes = load(window, 8 * eighth);
            for at in (0..4 * WIDTH).step_by(16) {
                let picks = load(&shuffles.0[usize::from(pattern)], at);
                // SAFETY: NEON is there.
                store(words, out + at, unsafe { vqtbl1q_u8(bytes, picks) });
            }
            out += WIDTH * pattern.count_ones() as usize;
        }
    }

    #[inline(always)]
    fn decode<const WIDTH: usize>(self, words: &[u8; 8 * LOOKBACK]) -> [u32; 8] {
        let fours = |vector: usize| four_digit_values::<WIDTH>(load(words, 16 * vector));
        // SAFETY: NEON is there, and two vectors of four `u32`s are eight.
        unsafe {
            let halves: [uint32x4_t; 2] = array::from_fn(|half| {
                if WIDTH == 4 {
                    return fours(half);
                }
                let (first, second) = (fours(2 * half), fours(2 * half + 1));
                vmlaq_n_u32(vuzp1q_u32(first, second), vuzp2q_u32(first, second), 10_000)
            });
            transmute(halves)
        }
    }

    #[inline(always)]
    fn select(self, mask: u64, rank: u32) -> u32 {
        Scalar.select(mask, rank)
    }

    #[inline(always)]
    fn toggle(self, words: &mut [u64], bit: usize) -> u64 {
        Scalar.toggle(words, bit)
    }

    #[inline(always)]
    fn prefetch(self, bytes: &[u8], at: usize) {
        // SAFETY: a prefetch never faults, whatever the address.
        unsafe {
            std::arch::asm!("prfm pldl1keep, [{}]", in(reg) bytes.as_ptr().wrapping_add(at), options(nostack, readonly, preserves_flags));
        }
    }
}

macro_rules! lanewise {
    ($($method:ident = $operation:expr),*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            // SAFETY: NEON is there.
            Self(array::from_fn(|half| unsafe { $operation(self.0[half], other.0[half]) }))
        }
    )*};
}

impl BitAnd for Pair {
    type Output = Self;
    lanewise!(bitand = vandq_u8);
}

impl BitOr for Pair {
    type Output = Self;
    lanewise!(bitor = vorrq_u8);
}

impl BitXor for Pair {
    type Output = Self;
    lanewise!(bitxor = veorq_u8);
}

impl Lanes for Pair {
    lanewise!(
        saturating_add = vqaddq_u8,
        wrapping_add = vaddq_u8,
        wrapping_sub = vsubq_u8,
        min = vminq_u8,
        equals = vceqq_u8,
        exceeds = |a, b| vcgtq_s8(vreinterpretq_s8_u8(a), vreinterpretq_s8_u8(b)),
        // A pick past the table gives 0, so only its top bit and its low four are kept.
        shuffle = |bytes, picks| vqtbl1q_u8(bytes, vandq_u8(picks, vdupq_n_u8(0x8F)))
    );

    #[inline(always)]
    fn bytes(self) -> [u8; 32] {
        // SAFETY: both types are 32 plain bytes.
        unsafe { transmute(self.0) }
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        // SAFETY: NEON is there.
        let [low, high] = array::from_fn(|half| unsafe { vzipq_u8(self.0[half], other.0[half]) });
        [Self([low.0, high.0]), Self([low.1, high.1])]
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        Self([self.0[1], self.0[0]])
    }

    #[inline(always)]
    fn mask(self) -> u32 {
        // SAFETY: NEON is there.
        let [low, high] = self.0.map(|half| unsafe { vcltzq_s8(vreinterpretq_s8_u8(half)) });
        mask([low, high, low, high]) as u32
    }
}
