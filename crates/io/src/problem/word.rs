//! Short texts as 8-byte words, which are made and written without a branch. The lengths of shuffled tiles
//! cannot be predicted, so a branch on them would cost more than all the rest.

use std::hint::select_unpredictable;

/// The numbers below this have their [`Word`] in a table.
pub(crate) const SHORT: u32 = 1000;

/// The numbers below this fit in one [`Word`].
pub(crate) const ONE_WORD: u32 = SHORT * SHORT;

/// The number of words that [`put_words`] writes.
pub(crate) const WORDS_AT_ONCE: usize = 8;

/// The bytes that [`put_words`] may touch.
pub(crate) const WORDS_ROOM: usize = 8 * WORDS_AT_ONCE;

/// The bytes that [`put_number`] may touch.
pub(crate) const NUMBER_ROOM: usize = 16;

/// A word has its length in the bits from this one on.
const LENGTH_SHIFT: u32 = 61;

/// An `|` with this turns six digit values into their characters, and adds a space after them.
const TO_TEXT: u64 = u64::from_le_bytes(*b"000000 \0");

static SHORT_WORDS: [Word; SHORT as usize] = {
    let (mut words, mut value) = ([Word::EMPTY; _], 0);
    while value < SHORT {
        words[value as usize] = Word::new(value);
        value += 1;
    }
    words
};

/// Each number below 1,000 as three digits and a space, in the form that an `^` turns a space into.
static LAST_DIGITS: [u32; SHORT as usize] = {
    let (mut texts, mut value) = ([0; _], 0);
    while value < SHORT {
        texts[value as usize] = (six_digits(value) >> 24) as u32 ^ b' ' as u32;
        value += 1;
    }
    texts
};

/// Up to seven bytes of text, the first in the lowest byte, and their length.
#[derive(Clone, Copy)]
pub(crate) struct Word(u64);

impl Word {
    pub(crate) const EMPTY: Self = Self(0);

    /// A value below [`ONE_WORD`] and a space. It uses no table, so a loop of these becomes vector code.
    #[inline(always)]
    pub(crate) const fn new(value: u32) -> Self {
        let zeros = (value < 10) as u32
            + (value < 100) as u32
            + (value < 1000) as u32
            + (value < 10_000) as u32
            + (value < 100_000) as u32;
        Self(six_digits(value) >> (8 * zeros) | ((7 - zeros) as u64) << LENGTH_SHIFT)
    }

    /// [`Word::new`] for a value below [`SHORT`].
    #[inline(always)]
    pub(crate) fn short(value: u32) -> Self {
        SHORT_WORDS[value as usize]
    }

    /// [`Word::new`] from tables, which is quicker where there are no vectors.
    #[inline(always)]
    pub(crate) fn from_tables(value: u32) -> Self {
        let (thousands, rest) = (Self::short(value / SHORT), value % SHORT);
        let last_digits = u64::from(LAST_DIGITS[rest as usize]) << (8 * (thousands.length() - 1));
        let long = Self((thousands.0 ^ last_digits) + (3 << LENGTH_SHIFT));
        select_unpredictable(value < SHORT, Self::short(rest), long)
    }

    /// With a line feed in place of its last space.
    #[inline(always)]
    pub(crate) const fn ending_line(self) -> Self {
        Self(self.0 ^ ((b' ' ^ b'\n') as u64) << (8 * (self.length() - 1)))
    }

    /// Its text and then that of `next`, which must fit together.
    pub(crate) const fn followed_by(self, next: Self) -> Self {
        let next_length = next.0 >> LENGTH_SHIFT << LENGTH_SHIFT;
        Self(self.0 + next_length + ((next.0 - next_length) << (8 * self.length())))
    }

    #[inline(always)]
    const fn length(self) -> usize {
        (self.0 >> LENGTH_SHIFT) as usize
    }

    /// Writes it at `text[at]`, and returns the offset after it.
    #[inline(always)]
    pub(crate) fn put(self, text: &mut [u8], at: usize) -> usize {
        text[at..at + 8].copy_from_slice(&self.0.to_le_bytes());
        at + self.length()
    }
}

/// The text of `value` with leading zeros, and a space.
#[inline(always)]
const fn six_digits(value: u32) -> u64 {
    let thousands = value / 1000;
    three_digits(thousands) as u64 | (three_digits(value - 1000 * thousands) as u64) << 24 | TO_TEXT
}

/// The digits of a value below 1,000, one to a byte, the first in the lowest.
#[inline(always)]
const fn three_digits(value: u32) -> u32 {
    // The remainder changes nothing, but lets vector code use the quick multiplication of short numbers.
    let value = value % 1024;
    // These are divisions by 100 and by 10, which are exact for such values.
    let (hundreds, tens) = ((value * 41) >> 12, (value * 205) >> 11);
    hundreds | (tens - 10 * hundreds) << 8 | (value - 10 * tens) << 16
}

/// Writes `words` at `text[at]`, and returns the offset after them.
///
/// A processor may hold a load back until it knows where all earlier stores go, and the place of each word
/// depends on the word before. So they are all loaded before any is stored.
#[inline(always)]
pub(crate) fn put_words(words: [Word; WORDS_AT_ONCE], text: &mut [u8], at: usize) -> usize {
    let room = &mut text[at..][..WORDS_ROOM];
    at + words.into_iter().fold(0, |at, word| word.put(room, at))
}

/// Writes any `value` and a space at `text[at]`, and returns the offset after them.
#[inline(always)]
pub(crate) fn put_number(value: u32, text: &mut [u8], at: usize) -> usize {
    if value < SHORT {
        return Word::short(value).put(text, at);
    } else if value < ONE_WORD {
        return Word::from_tables(value).put(text, at);
    }
    // The last six digits go over the space after the first ones.
    let at = Word::from_tables(value / ONE_WORD).put(text, at) - 1;
    Word(six_digits(value % ONE_WORD) | 7 << LENGTH_SHIFT).put(text, at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_as_the_standard_library_does() {
        let mut text = [0; NUMBER_ROOM];
        for value in (0..ONE_WORD + 9).chain([12_000_345, 999_999_999, 1_000_000_000, u32::MAX]) {
            let end = put_number(value, &mut text, 0);
            assert_eq!(&text[..end], format!("{value} ").as_bytes());
            assert!(value >= ONE_WORD || Word::new(value).0 == Word::from_tables(value).0);
        }
    }
}
