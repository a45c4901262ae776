//! Reading a short integer eight digits at a time, with arithmetic on one 64-bit word.

/// The bytes that [`short_integer`] looks at: a sign, and three words.
pub(super) const WINDOW: usize = 25;

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const POWERS_OF_TEN: [u64; 9] =
    [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// No number of 19 digits overflows a `u64`.
const MAX_DIGITS: usize = 19;

/// The value and the length of the integer that `window` starts with, if it is well written and fits in an
/// `i64`. Anything else is left to the plain reader, which also knows what to say of it.
#[inline(always)]
pub(super) fn short_integer(window: &[u8; WINDOW]) -> Option<(i64, usize)> {
    let sign_length = usize::from(window[0] == b'-');
    let word = |nth: usize| {
        let bytes =
            window[sign_length + 8 * nth..].first_chunk().expect("the window has three words");
        u64::from_le_bytes(*bytes)
    };
    let (mut magnitude, mut digits) = leading_digits(word(0));
    for nth in 1..3 {
        if digits < 8 * nth {
            break;
        }
        let (more, count) = leading_digits(word(nth));
        magnitude = magnitude.wrapping_mul(POWERS_OF_TEN[count]).wrapping_add(more);
        digits += count;
    }

    let length = sign_length + digits;
    // A zero may come first only if it is all there is, which also rules out `-0`.
    let has_stray_zero = (window[sign_length] == b'0') & (length > 1);
    if has_stray_zero | !(1..=MAX_DIGITS).contains(&digits) {
        return None;
    }
    let magnitude = i64::try_from(magnitude).ok()?;
    // Signs are often random, so this must not become a branch.
    Some((std::hint::select_unpredictable(sign_length == 1, -magnitude, magnitude), length))
}

/// The value and the number of the digits that `word` starts with, where its first byte is the lowest.
#[inline(always)]
fn leading_digits(word: u64) -> (u64, usize) {
    let values = word ^ (EACH_BYTE * u64::from(b'0'));
    // A byte is over 9 if it or its sum with 118 has the top bit. A carry out of it can only spoil later bytes.
    let others = (values | values.wrapping_add(EACH_BYTE * 118)) & (EACH_BYTE * 0x80);
    let count = others.trailing_zeros() / 8;
    // The digits move to the end of the word, so that zeros come before them. Neighbours are then joined three
    // times: into numbers of two, four and eight digits.
    let ones = values.unbounded_shl(64 - 8 * count);
    let twos = (ones.wrapping_mul(10) + (ones >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(100) + (twos >> 16)) & 0x0000_FFFF_0000_FFFF;
    ((fours.wrapping_mul(10_000) + (fours >> 32)) & 0xFFFF_FFFF, count as usize)
}
