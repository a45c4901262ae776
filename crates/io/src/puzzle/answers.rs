//! Writing many of the puzzle's answers at once.
//!
//! `YES` and `NO` differ in length and come in no predictable order, so a branch for each would often be
//! mispredicted. Instead, eight answers make one byte, which picks their eight lines from a table.

use crate::Answer;

/// A product with this gathers the lowest bit of each byte of a word in its highest byte.
const GATHER_LOW_BITS: u64 = 0x0102_0408_1020_4080;

impl Answer {
    /// [`Answer::write`] for the puzzle's consecutive `verdicts`.
    #[doc(hidden)]
    pub fn write_verdicts(verdicts: &[bool], out: &mut Vec<u8>) {
        let (eights, rest) = verdicts.as_chunks::<8>();
        out.reserve("YES\n".len() * verdicts.len());
        for eight in eights {
            let pattern =
                u64::from_le_bytes(eight.map(u8::from)).wrapping_mul(GATHER_LOW_BITS) >> 56;
            // The entry has room for eight times YES, and each NO leaves one byte of it unused.
            out.extend_from_slice(&EIGHT_VERDICTS[pattern as usize]);
            out.truncate(out.len() - (pattern as u8).count_zeros() as usize);
        }
        rest.iter().for_each(|&solvable| Self::Solvable(solvable).write(0, out));
    }
}

/// The lines of eight verdicts, by the byte whose bits say which of them are YES.
static EIGHT_VERDICTS: [[u8; 32]; 256] = {
    let mut table = [[0; 32]; 256];
    let mut entry = 0;
    while entry < 8 * table.len() {
        let (pattern, verdict) = (entry / 8, entry % 8);
        let line: &[u8] = if pattern >> verdict & 1 == 1 { b"YES\n" } else { b"NO\n" };
        let start = 3 * verdict + (pattern % (1 << verdict)).count_ones() as usize;
        table[pattern].split_at_mut(start).1.split_at_mut(line.len()).0.copy_from_slice(line);
        entry += 1;
    }
    table
};
