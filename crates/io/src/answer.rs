//! Answers, as the judges print them.

use std::fmt;

/// The answer of one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Answer {
    /// Whether a puzzle can be solved.
    Solvable(bool),
    /// The knight's fewest moves; `None`, printed as -1, if an enemy cannot be reached.
    Moves(Option<u64>),
}

impl Answer {
    /// Appends the judge's lines for this as the answer of case number `case`, from 1.
    #[inline]
    pub fn write(self, case: u64, out: &mut Vec<u8>) {
        match self {
            Self::Solvable(solvable) => {
                out.extend_from_slice(if solvable { b"YES\n" } else { b"NO\n" })
            }
            Self::Moves(moves) => {
                let mut digits = itoa::Buffer::new();
                out.extend_from_slice(b"Case #");
                out.extend_from_slice(digits.format(case).as_bytes());
                out.push(b'\n');
                out.extend_from_slice(moves.map_or("-1", |moves| digits.format(moves)).as_bytes());
                out.push(b'\n');
            }
        }
    }

    /// [`Answer::write`] for the puzzle's consecutive `verdicts`, eight at a time from a table.
    pub fn write_verdicts(verdicts: &[bool], out: &mut Vec<u8>) {
        let (eights, rest) = verdicts.as_chunks::<8>();
        out.reserve(4 * verdicts.len());
        for eight in eights {
            // The product gathers the low bit of each byte in the top one.
            let pattern =
                u64::from_le_bytes(eight.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            out.extend_from_slice(&EIGHT_VERDICTS[pattern as usize]);
            out.truncate(out.len() - (pattern as u8).count_zeros() as usize);
        }
        rest.iter().for_each(|&solvable| Self::Solvable(solvable).write(0, out));
    }

    /// [`Answer::write`] for the knight's consecutive `moves`, the first of them case `first_case`.
    ///
    /// It copies pieces of fixed length: a hundred cases share
    /// all of their first line but two digits, and short numbers come from a table.
    pub fn write_moves(moves: &[Option<u64>], first_case: u64, out: &mut Vec<u8>) {
        const ROOM: usize = 48;
        let (mut case, mut rest) = (first_case, moves);
        out.reserve(moves.len() * "Case #1234567\n12\n".len() + ROOM);
        while !rest.is_empty() {
            let hundred;
            (hundred, rest) = rest.split_at(rest.len().min(100 - (case % 100) as usize));
            if case < 100 || hundred.iter().any(|moves| moves.is_none_or(|moves| moves >= 1000)) {
                hundred
                    .iter()
                    .zip(case..)
                    .for_each(|(&moves, case)| Self::Moves(moves).write(case, out));
            } else {
                let (mut line, mut end) = ([0; 32], out.len());
                Self::Moves(None).write(case, out);
                let shared = (out.len() - end - "00\n-1\n".len()) % line.len();
                line[..shared].copy_from_slice(&out[end..end + shared]);
                out.resize(end + hundred.len() * (shared + 7) + ROOM, 0);
                for (moves, number) in hundred.iter().zip(&LINES[100 + (case % 100) as usize..]) {
                    let room: &mut [u8; ROOM] =
                        out[end..].first_chunk_mut().expect("it was resized");
                    let answer = &LINES[moves.unwrap_or(0) as usize];
                    room[..line.len()].copy_from_slice(&line);
                    room[shared..][..4].copy_from_slice(&number[1..]);
                    room[shared + 3..][..4].copy_from_slice(&answer[..4]);
                    end += shared + 3 + usize::from(answer[4]);
                }
                out.truncate(end);
            }
            case += hundred.len() as u64;
        }
    }
}

/// The lines of eight verdicts, by the bits that are YES.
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

/// Each number below 1,000 with its line end, and in the last byte their length.
static LINES: [[u8; 5]; 1000] = {
    let mut lines = [[b'\n'; 5]; 1000];
    let mut number = 0;
    while number < lines.len() {
        let (mut digits, mut rest) =
            (1 + (number >= 10) as usize + (number >= 100) as usize, number);
        lines[number][4] = digits as u8 + 1;
        while digits > 0 {
            digits -= 1;
            lines[number][digits] = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        number += 1;
    }
    lines
};

/// The value alone: `YES`, `NO` or the number.
impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Solvable(solvable) => f.pad(if solvable { "YES" } else { "NO" }),
            Self::Moves(Some(moves)) => moves.fmt(f),
            Self::Moves(None) => f.pad("-1"),
        }
    }
}
