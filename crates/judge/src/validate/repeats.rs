//! Counting the boards that repeat an earlier one, in the same test or in another.
//!
//! A board is known by a hash of its tidy text. Looking that up takes longer than solving a small board, and a
//! table for a gigabyte would be as large as the file. So only the first boards of each input are compared: a
//! worker hashes the start of its batch, until the calling thread says that it has enough. The limits count
//! boards and their tidy bytes, so the result depends neither on the threads nor on the spacing.

use std::collections::hash_map::Entry::{Occupied, Vacant};

use casemill_io::{Case, Size};
use foldhash::HashMap;
use twox_hash::XxHash3_128;

/// The most boards of one input that are compared.
const MAX_BOARDS: usize = 10_000;

/// No further board of an input is compared once those before it have this many bytes.
const MAX_BYTES: usize = 32_000_000;

/// The most boards of a whole set that are compared.
const MAX_BOARDS_OF_SET: usize = 200_000;

/// A larger board of a stream is never held whole. None is compared, so that a zip gives what a folder gives.
const MAX_CELLS: u64 = 1 << 20;

/// How many boards of a test are the same as an earlier board of its set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repeats {
    /// The number of its boards that were compared. In a long input, those are only the first.
    pub compared: u64,
    /// How many of those are repeats.
    pub count: u64,
    /// The first of them.
    pub first: Option<Repeat>,
}

/// A board that is the same as an earlier one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repeat {
    /// Its case, from 1.
    pub case: u64,
    /// The name of the input that has the board first.
    pub earlier_file: String,
    /// Its case there.
    pub earlier_case: u64,
}

/// What is known of the text of a case. The more that is, the sooner its tidy text is had.
#[derive(Clone, Copy, Debug)]
pub(super) enum Spacing {
    Tidy,
    TidyButForCrlf,
    Any,
}

#[derive(Clone, Copy, Debug)]
struct HashedBoard {
    /// Its case: from 0 in a batch, and from 1 in an input.
    case: u64,
    /// With 128 bits, equal hashes are taken for equal boards.
    hash: u128,
    bytes: usize,
}

/// The first boards of a batch, or of an input.
#[derive(Debug, Default)]
pub(super) struct BoardHashes {
    boards: Vec<HashedBoard>,
    /// The number of further boards that it takes.
    room: usize,
    bytes: usize,
    /// The tidy text of a board that is not written so. It is a field so that its memory is reused.
    tidy_text: Vec<u8>,
}

impl BoardHashes {
    /// One that takes up to `room` boards.
    pub(super) fn with_room(room: usize) -> Self {
        Self { room, ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn room(&self) -> usize {
        self.room
    }

    /// Adds `case`, which has this `index` in its batch.
    #[cold]
    #[inline(never)]
    pub(super) fn add(&mut self, case: Case<()>, size: Size, index: u64, spacing: Spacing) {
        if size.cells() > MAX_CELLS {
            return;
        }
        self.tidy_text.clear();
        let text = match spacing {
            Spacing::Tidy => case.text,
            Spacing::TidyButForCrlf => {
                let mut start = 0;
                for end in memchr::memchr_iter(b'\r', case.text).chain([case.text.len()]) {
                    self.tidy_text.extend_from_slice(&case.text[start..end]);
                    start = end + 1;
                }
                &self.tidy_text
            }
            Spacing::Any => {
                case.write_tidy(b"\n", &mut self.tidy_text);
                self.tidy_text.trim_ascii_end()
            }
        };
        let board =
            HashedBoard { case: index, hash: XxHash3_128::oneshot(text), bytes: text.len() };
        self.push(board);
    }

    /// Adds the boards of a `batch` that starts at case number `first_case`, for as long as there is room.
    pub(super) fn append(&mut self, batch: Self, first_case: u64) {
        for board in batch.boards {
            if self.room == 0 {
                break;
            }
            self.push(HashedBoard { case: first_case + board.case, ..board });
        }
    }

    fn push(&mut self, board: HashedBoard) {
        self.boards.push(board);
        self.bytes += board.bytes;
        self.room = if self.bytes < MAX_BYTES { self.room - 1 } else { 0 };
    }
}

/// The boards of the inputs so far.
#[derive(Debug, Default)]
pub(super) struct SeenBoards {
    inputs: Vec<String>,
    /// For each board, the index of the input that has it first, and its case there.
    first_places: HashMap<u128, (usize, u64)>,
    compared: usize,
}

impl SeenBoards {
    /// How many boards of the next input can be compared.
    pub(super) fn room(&self) -> usize {
        MAX_BOARDS.min(MAX_BOARDS_OF_SET - self.compared)
    }

    /// Adds the `hashes` of the input with this `name`, and counts those that were there already.
    pub(super) fn add(&mut self, name: String, hashes: BoardHashes) -> Repeats {
        let input = self.inputs.len();
        self.inputs.push(name);
        self.compared += hashes.boards.len();
        self.first_places.reserve(hashes.boards.len());
        let mut repeats = Repeats { compared: hashes.boards.len() as u64, ..Repeats::default() };
        for HashedBoard { case, hash, .. } in hashes.boards {
            match self.first_places.entry(hash) {
                Vacant(place) => _ = place.insert((input, case)),
                Occupied(place) => {
                    let &(earlier_input, earlier_case) = place.get();
                    repeats.count += 1;
                    repeats.first.get_or_insert_with(|| Repeat {
                        case,
                        earlier_file: self.inputs[earlier_input].clone(),
                        earlier_case,
                    });
                }
            }
        }
        repeats
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is kept of an input whose boards all differ, and have `bytes` each.
    fn input(room: usize, bytes: usize) -> BoardHashes {
        let board = |case: u64| HashedBoard { case, hash: case.into(), bytes };
        let batch = BoardHashes { boards: (0..15_000).map(board).collect(), ..Default::default() };
        let mut input = BoardHashes::with_room(room);
        input.append(batch, 1);
        input
    }

    #[test]
    fn each_limit_ends_the_comparison() {
        assert_eq!(input(MAX_BOARDS, 7_000_000).boards.len(), 5);
        let mut seen = SeenBoards::default();
        let counts = (0..21).map(|_| seen.add(String::new(), input(seen.room(), 20)).count);
        assert_eq!(Vec::from_iter(counts), [&[0][..], &[10_000; 19], &[0]].concat());
    }
}
