//! The few vector operations that casemill's scanners and solvers are written over.
//!
//! One binary must run on any processor and still use the widest vectors that it finds. So an
//! algorithm is written once, generic over [`Simd`] and `#[inline(always)]`. [`dispatch!`] compiles
//! it for every instruction set, and runs the copy for a given [`Kernel`]. A `Simd` value exists
//! only after the processor has been checked, so all of this is safe to call.
//!
//! A user of the other casemill libraries needs only [`Kernel`], to choose an instruction set or to
//! ask which one is in use. The example finds the digits of a block of text, as a mask with a bit
//! for each byte.
//!
//! In the source, `scalar.rs` is the portable kernel, and the best place to see what an operation
//! means. `avx2.rs`, `avx512.rs` and `neon.rs` give the same results, and `kernel.rs` chooses. A new
//! operation needs a method in all four kernels and a case in `tests/operations.rs`.
//!
//! ```
//! use casemill_simd::{Kernel, Simd, dispatch};
//!
//! let mut block = [b' '; 64];
//! block[..4].copy_from_slice(b"12 3");
//! let digits = dispatch!(Kernel::best(), |simd| simd.classify(&block).digits);
//! assert_eq!(digits, 0b1011);
//! ```
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod kernel;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
mod scalar;
// Not every kernel needs every table.
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
mod tables;

use std::ops::{BitAnd, BitOr, BitXor};

#[doc(hidden)]
pub use kernel::Backend;
pub use kernel::{Error, Kernel};

/// The bytes that are classified at once.
pub const BLOCK: usize = 64;

/// The bytes of a vector of [`Lanes`].
#[doc(hidden)]
pub const LANES: usize = 32;

/// The most numbers that can end in a block, since a number and its gap take at least two bytes.
#[doc(hidden)]
pub const BLOCK_NUMBERS: usize = BLOCK / 2;

/// The bytes before a block in which a number that ends in it may start.
#[doc(hidden)]
pub const LOOKBACK: usize = 8;

/// The bytes that [`Simd::gather`] may write to. That is more than its words take, because it
/// stores whole vectors.
#[doc(hidden)]
pub const GATHER_ROOM: usize = (BLOCK + 8) * LOOKBACK;

/// The bytes that may separate numbers, which [`Classes::gaps`] reports. Their low four bits all
/// differ, which lets one shuffle recognise them.
pub const GAPS: [u8; 6] = *b" \t\n\r,;";

/// What each byte of a block is: bit `i` speaks of byte `i`. Masks that go unused cost nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Classes {
    /// `0` to `9`.
    pub digits: u64,
    /// One of [`GAPS`].
    pub gaps: u64,
}

/// The byte just after a number: its offset, and in the lowest bit whether it is a space.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct NumberEnd(u16);

impl NumberEnd {
    #[inline(always)]
    fn new(offset: u16, is_space: bool) -> Self {
        Self(offset << 1 | u16::from(is_space))
    }

    /// Its offset, which is below 2¹⁵.
    #[inline(always)]
    pub fn offset(self) -> usize {
        usize::from(self.0 >> 1)
    }

    /// Whether it is a space.
    #[inline(always)]
    pub fn is_space(self) -> bool {
        self.0 & 1 == 1
    }
}

mod private {
    pub trait Sealed {}
}

/// An instruction set that this processor has.
pub trait Simd: Copy + private::Sealed {
    /// Its vector of 32 bytes.
    type Lanes: Lanes;

    /// Whether [`Lanes::shuffle`] and [`Lanes::mask`] are single instructions.
    const SHUFFLES: bool;

    /// Runs `work` with this instruction set switched on. The closure must be `#[inline(always)]`,
    /// or it is compiled without those instructions. It becomes a function of its own, so a hot
    /// loop in it has all the registers to itself.
    fn vectorize<T>(self, work: impl FnOnce() -> T) -> T;

    /// A vector of `bytes`.
    fn load(self, bytes: &[u8; 32]) -> Self::Lanes;

    /// A block as two vectors.
    #[doc(hidden)]
    #[inline(always)]
    fn load_halves(self, block: &[u8; BLOCK]) -> [Self::Lanes; 2] {
        let halves = block.as_chunks().0;
        [self.load(&halves[0]), self.load(&halves[1])]
    }

    /// A vector with `byte` in every lane.
    fn splat(self, byte: u8) -> Self::Lanes;

    /// Finds the digits and gaps of a block.
    fn classify(self, block: &[u8; BLOCK]) -> Classes;

    /// The places where a block holds `byte`.
    fn find(self, block: &[u8; BLOCK], byte: u8) -> u64;

    /// Lists the numbers that end in a block, in order: the value of the last three digits of each, and
    /// its end. A number ends at a byte that is no digit and comes after one.
    ///
    /// `window` is the block with [`LOOKBACK`] bytes before it, and the block starts at `offset`. The
    /// rest of both lists is left with anything.
    ///
    /// Returns how many numbers there are. It is `None`, with the lists filled all the same, if the block
    /// has the fourth digit in a row, or a byte that is neither digit nor gap.
    #[doc(hidden)]
    fn short_numbers(
        self,
        window: &[u8; LOOKBACK + BLOCK],
        offset: u16,
        values: &mut [u16; BLOCK_NUMBERS],
        ends: &mut [NumberEnd; BLOCK_NUMBERS],
    ) -> Option<usize>;

    /// A vector of two halves of numbers, which are read as signed and clamped to 0 to 255.
    #[doc(hidden)]
    fn narrow(self, halves: [&[u16; 16]; 2]) -> Self::Lanes;

    /// Copies out the text of each number, as the first half of parsing a block.
    ///
    /// `window` is the block with [`LOOKBACK`] bytes before it, and `ends` has a bit at the place
    /// just after each number. For each bit, the `WIDTH` (4 or 8) bytes before that place go to
    /// `words` in reverse, so the units come first: with a width of 4, ` 123` gives `321` and a
    /// space. No two bits of `ends` may be neighbours. The rest of `words` is left with any bytes.
    #[doc(hidden)]
    fn gather<const WIDTH: usize>(
        self,
        window: &[u8; LOOKBACK + BLOCK],
        ends: u64,
        words: &mut [u8; GATHER_ROOM],
    );

    /// The values of the first eight gathered `words`. Each ends at its first byte that is no digit.
    #[doc(hidden)]
    fn decode<const WIDTH: usize>(self, words: &[u8; 8 * LOOKBACK]) -> [u32; 8];

    /// [`Simd::decode`] for the first sixteen `words`.
    #[doc(hidden)]
    #[inline(always)]
    fn decode_sixteen<const WIDTH: usize>(self, words: &[u8; 16 * LOOKBACK]) -> [[u32; 8]; 2] {
        let from = |word: usize| words[word * WIDTH..].first_chunk().expect("eight words");
        [self.decode::<WIDTH>(from(0)), self.decode::<WIDTH>(from(8))]
    }

    /// The place of the set bit of `mask` that has `rank` set bits below it. There must be one.
    fn select(self, mask: u64, rank: u32) -> u32;

    /// Flips bit number `bit` of `words`. Returns its word as it was, shifted down to that bit.
    ///
    /// # Panics
    /// If there is no such bit.
    #[doc(hidden)]
    fn toggle(self, words: &mut [u64], bit: usize) -> u64;

    /// [`Simd::toggle`] for bit number `bit` modulo the bits of `words`, which needs no check. Also returns the
    /// index of its word. `WORDS` is a power of two.
    #[doc(hidden)]
    #[inline(always)]
    fn toggle_wrapping<const WORDS: usize>(
        self,
        words: &mut [u64; WORDS],
        bit: usize,
    ) -> (u64, usize) {
        (self.toggle(words, bit % (64 * WORDS)), bit / 64 % WORDS)
    }

    /// Asks for the cache line at `bytes[at]`, which need not exist.
    fn prefetch(self, bytes: &[u8], at: usize);
}

/// 32 bytes. Comparisons give `0xFF` where they hold and 0 elsewhere.
pub trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + private::Sealed
{
    /// The bytes.
    fn bytes(self) -> [u8; 32];
    /// Sums that stop at 255.
    fn saturating_add(self, other: Self) -> Self;
    /// Sums modulo 256.
    #[doc(hidden)]
    fn wrapping_add(self, other: Self) -> Self;
    /// Differences modulo 256.
    #[doc(hidden)]
    fn wrapping_sub(self, other: Self) -> Self;
    /// The smaller of each pair.
    fn min(self, other: Self) -> Self;
    /// Where the lanes are equal.
    fn equals(self, other: Self) -> Self;
    /// Where this lane is the greater, both read as signed.
    fn exceeds(self, other: Self) -> Self;
    /// Lane `i` takes lane `picks[i] % 16` of its own half, or 0 if `picks[i] >= 128`.
    fn shuffle(self, picks: Self) -> Self;
    /// Within each half, a lane of this vector and one of `other` in turn: first from the low eight lanes of
    /// both, then from the high eight.
    #[doc(hidden)]
    fn interleave(self, other: Self) -> [Self; 2];
    /// The two halves exchanged.
    fn swap_halves(self) -> Self;
    /// The top bit of each lane.
    fn mask(self) -> u32;
}

/// Evaluates `body` with `simd` bound to the instruction set of a [`Kernel`].
#[macro_export]
macro_rules! dispatch {
    ($kernel:expr, |$simd:ident| $body:expr) => {
        match $kernel.backend() {
            $crate::Backend::Scalar($simd) => $body,
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            $crate::Backend::Neon($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::Backend::Avx2($simd) => $crate::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::Backend::Avx512($simd) => $crate::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
        }
    };
}
