//! Writing many integers quickly, four digits at a time from a table.

/// Enough bytes for an integer and its separator, and for the store of 16 that writes a short one.
const ROOM: usize = 32;

/// The integers that are drawn before any is written. Two short loops keep the processor busier than one long one.
const BATCH: usize = 256;

const TEN_DIGITS: u64 = 10_000_000_000;

/// The text of each number below 10,000, with leading zeros.
static FOUR_DIGITS: [[u8; 4]; 10_000] = {
    let (mut table, mut number) = ([[b'0'; 4]; 10_000], 0);
    while number < 10_000 {
        table[number][0] += (number / 1000) as u8;
        table[number][1] += (number / 100 % 10) as u8;
        table[number][2] += (number / 10 % 10) as u8;
        table[number][3] += (number % 10) as u8;
        number += 1;
    }
    table
};

/// Appends `count` integers from `next`. Each has a `separator` after it, or before it if that `comes_first`.
#[inline(never)]
pub(super) fn write_list(
    text: &mut Vec<u8>,
    count: usize,
    separator: u8,
    comes_first: bool,
    mut next: impl FnMut() -> i64,
) {
    text.extend(comes_first.then_some(separator));
    let (mut numbers, mut bytes) = ([0; BATCH], [0; BATCH * ROOM]);
    for start in (0..count).step_by(BATCH) {
        let numbers = &mut numbers[..BATCH.min(count - start)];
        numbers.fill_with(&mut next);
        let mut end = 0;
        for &number in &*numbers {
            let room = bytes[end..].first_chunk_mut().expect("each has its room");
            let length = write_integer(room, number);
            room[length] = separator;
            end += length + 1;
        }
        text.extend_from_slice(&bytes[..end]);
    }
    text.truncate(text.len() - usize::from(comes_first));
}

/// Writes `value` at the start of `room`, and returns its length. Signs and lengths are often random, so up to ten
/// digits they take no branch.
#[inline(always)]
fn write_integer(room: &mut [u8; ROOM], value: i64) -> usize {
    let magnitude = value.unsigned_abs();
    if magnitude >= TEN_DIGITS {
        let mut buffer = itoa::Buffer::new();
        let text = buffer.format(value).as_bytes();
        room[..text.len()].copy_from_slice(text);
        return text.len();
    }
    let four = |number: u64| u64::from(u32::from_le_bytes(FOUR_DIGITS[(number % 10_000) as usize]));
    let first_two = four(magnitude / 100_000_000) >> 16;
    let last_eight = four(magnitude / 10_000) | four(magnitude) << 32;
    let digits = u128::from(first_two) | u128::from(last_eight) << 16;
    let count = magnitude.checked_ilog10().unwrap_or(0) as usize + 1;
    let sign = usize::from(value < 0);
    room[0] = b'-';
    room[sign..sign + 16].copy_from_slice(&(digits >> (8 * (10 - count))).to_le_bytes());
    sign + count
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
