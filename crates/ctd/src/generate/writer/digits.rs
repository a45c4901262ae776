//! Writing many integers quickly, eight digits at a time with arithmetic on one 64-bit word.

/// The most bytes that an integer and its separator touch: 20 and 1, and the rest of the last word.
const ROOM: usize = 32;

const EIGHT_DIGITS: u64 = 100_000_000;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// Appends `count` integers from `next`. Each has a `separator` after it, or before it if that `comes_first`.
#[inline(always)]
pub(super) fn write_list(
    text: &mut Vec<u8>,
    count: usize,
    separator: u8,
    comes_first: bool,
    mut next: impl FnMut() -> i64,
) {
    text.extend(comes_first.then_some(separator));
    let mut end = text.len();
    text.resize(end + count * ROOM, 0);
    for _ in 0..count {
        let room = text[end..].first_chunk_mut().expect("the text was grown");
        let length = write_integer(room, next());
        room[length] = separator;
        end += length + 1;
    }
    text.truncate(end - usize::from(comes_first));
}

/// Writes `value` at the start of `room`, and returns its length. Signs and lengths are often random, so within
/// a word they take no branch.
#[inline(always)]
fn write_integer(room: &mut [u8; ROOM], value: i64) -> usize {
    room[0] = b'-';
    let mut length = usize::from(value < 0);
    let mut put = |group: u64, is_first: bool| {
        let digits = digits_of(group);
        // The last digit stays, even if it is a zero.
        let skipped = if is_first { (digits | 1 << 56).trailing_zeros() as usize / 8 } else { 0 };
        room[length..length + 8]
            .copy_from_slice(&((digits | ZEROS) >> (8 * skipped)).to_le_bytes());
        length += 8 - skipped;
    };
    let magnitude = value.unsigned_abs();
    let (high, low) = (magnitude / EIGHT_DIGITS, magnitude % EIGHT_DIGITS);
    if high >= EIGHT_DIGITS {
        put(high / EIGHT_DIGITS, true);
        put(high % EIGHT_DIGITS, false);
    } else if high > 0 {
        put(high, true);
    }
    put(low, high == 0);
    length
}

/// The eight digits of `group`, each in a byte, with the first in the lowest. The number is split three times, into
/// halves of four, two and one digit. Each multiplication and shift divides all parts at once, by 100 and by 10.
#[inline(always)]
fn digits_of(group: u64) -> u64 {
    let fours = (group / 10_000) | ((group % 10_000) << 32);
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007F_0000_007F;
    let twos = hundreds | ((fours - 100 * hundreds) << 16);
    let tens = ((twos * 103) >> 10) & 0x000F_000F_000F_000F;
    tens | ((twos - 10 * tens) << 8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_are_written_as_the_standard_library_does() {
        let near_powers =
            (0..19).flat_map(|power| [-1, 0, 1].map(|offset| 10_i64.pow(power) + offset));
        let all_groups = (0..10_000).map(|four| four * 10_001);
        let numbers: Vec<_> = near_powers
            .chain(all_groups)
            .flat_map(|it| [it, -it])
            .chain([i64::MIN, i64::MAX])
            .collect();
        let (mut text, mut rest) = (Vec::new(), numbers.iter());
        write_list(&mut text, numbers.len(), b' ', true, || *rest.next().unwrap());
        assert_eq!(
            String::from_utf8(text).unwrap(),
            numbers.iter().map(|it| format!(" {it}")).collect::<String>()
        );
    }
}
