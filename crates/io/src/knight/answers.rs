//! Writing many of the knight's answers at once.
//!
//! Each answer is two lines, such as `Case #1207` and `14`. Formatting both numbers would take longer than
//! solving a small board. But the cases 1200 to 1299 share `Case #12`, so that is formatted once and copied,
//! and the rest comes from a table. Every copy has a fixed length and may run past its place, since the
//! next one writes over it.

use crate::Answer;

/// The answers below this are in [`LINES`].
const TABLE_SIZE: usize = 1000;

/// Room for the start of a first line, with a case number of up to 20 digits.
const PREFIX_BYTES: usize = 32;

/// The bytes from the start of an answer that its copies may touch.
const ROOM: usize = 48;

impl Answer {
    /// [`Answer::write`] for the knight's consecutive `moves`, the first of them case `first_case`.
    #[doc(hidden)]
    pub fn write_moves(moves: &[Option<u64>], first_case: u64, out: &mut Vec<u8>) {
        out.reserve(moves.len() * "Case #1234567\n12\n".len() + ROOM);
        let mut case = first_case;
        let mut rest = moves;
        while !rest.is_empty() {
            let hundred;
            (hundred, rest) = rest.split_at(rest.len().min(100 - (case % 100) as usize));
            let is_in_table = |moves: &Option<u64>| moves.unwrap_or(0) < TABLE_SIZE as u64;
            if case >= 100 && hundred.iter().fold(true, |all, moves| all & is_in_table(moves)) {
                write_hundred(hundred, case, out);
            } else {
                for (&moves, case) in hundred.iter().zip(case..) {
                    Self::Moves(moves).write(case, out);
                }
            }
            case += hundred.len() as u64;
        }
    }
}

/// Appends answers that are all in the table, for cases whose numbers differ in the last two digits only.
#[inline(always)]
fn write_hundred(moves: &[Option<u64>], first_case: u64, out: &mut Vec<u8>) {
    let mut end = out.len();
    Answer::Moves(None).write(first_case, out);
    // The remainder changes nothing, but shows the compiler that the copies below stay in bounds.
    let shared = (out.len() - end - "00\n-1\n".len()) % PREFIX_BYTES;
    let mut prefix = [0; PREFIX_BYTES];
    prefix[..shared].copy_from_slice(&out[end..end + shared]);

    out.resize(end + moves.len() * (shared + "00\n999\n".len()) + ROOM, 0);
    // The lines of 100 to 199, without their first digit, are the endings `00` to `99`.
    for (moves, ending) in moves.iter().zip(&LINES[100 + (first_case % 100) as usize..]) {
        let room: &mut [u8; ROOM] = out[end..].first_chunk_mut().expect("it was resized");
        let answer = &LINES[moves.unwrap_or(TABLE_SIZE as u64) as usize];
        room[..PREFIX_BYTES].copy_from_slice(&prefix);
        room[shared..][..4].copy_from_slice(&ending[1..]);
        room[shared + 3..][..4].copy_from_slice(&answer[..4]);
        end += shared + 3 + usize::from(answer[4]);
    }
    out.truncate(end);
}

/// Each number below [`TABLE_SIZE`] and then -1, with its line feed, and in the last byte the length of the two.
static LINES: [[u8; 5]; TABLE_SIZE + 1] = {
    let mut lines = [[b'\n'; 5]; _];
    lines[TABLE_SIZE] = *b"-1\n\n\x03";
    let mut number = 0;
    while number < TABLE_SIZE {
        let mut digits = 1 + (number >= 10) as usize + (number >= 100) as usize;
        lines[number][4] = digits as u8 + 1;
        let mut rest = number;
        while digits > 0 {
            digits -= 1;
            lines[number][digits] = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        number += 1;
    }
    lines
};
