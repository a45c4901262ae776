//! The program that reads each tile as a single character.
//!
//! On a board with a tile of two digits it stops too early, and takes what is left for the next
//! header. It can still print every answer right and end in time, as it does on the statement's sample,
//! so only running it tells whether a file catches it. Once it has lost its place, each of its
//! answers is as good as a guess, so it seldom has to be run for long.

use std::collections::VecDeque;

use casemill_io::{Answer::Solvable, Bounds, Case};
use casemill_puzzle::Summary;

use crate::audit::catalogue::{MisreadingProgram, Workload, WorkloadRun, wrong_answer};

/// A board of up to this many cells has only tiles of one digit.
const MAX_ONE_DIGIT_CELLS: u64 = 10;

/// The program as it is at the start of a file.
pub(super) fn start(bounds: &Bounds) -> Box<dyn MisreadingProgram<Summary>> {
    Box::new(Program {
        capacity: Workload::heaviest(bounds).cells,
        first_misread: None,
        state: State::START,
        printed: VecDeque::new(),
        expected: VecDeque::new(),
    })
}

struct Program {
    /// The cells that its array has room for.
    capacity: u64,
    /// The first case with a tile of two digits. The program is right before it, and is run from it.
    first_misread: Option<u64>,
    state: State,
    /// Its answers and the right ones, as far as they have not been compared yet.
    printed: VecDeque<bool>,
    expected: VecDeque<bool>,
}

/// What the program is reading.
enum State {
    /// A header. `rows` is set once that number is complete, and `number` has the digits so far of
    /// the one being read.
    Header {
        rows: Option<u64>,
        number: Option<u64>,
    },
    Tiles(DigitBoard),
    /// Nothing more, because it has read a side of 0.
    Ended,
    /// Nothing more, because it has run past its array.
    Overrun,
}

impl State {
    const START: Self = Self::Header { rows: None, number: None };
}

/// What the rule needs to know of a board as the program reads it, one digit to a cell.
#[derive(Default)]
struct DigitBoard {
    rows: u64,
    cols: u64,
    cells_read: u64,
    /// The index of the last 0.
    blank: u64,
    /// Bit `d` tells whether tile `d` has been read an odd number of times.
    odd_tiles: u16,
    /// The XOR, over all tiles, of the bits of `odd_tiles` above that tile. The number of bits that are
    /// set has the parity of the inversions.
    inversions: u16,
    last_tile: u8,
    /// Whether some tile is smaller than the one before it.
    has_descent: bool,
}

impl DigitBoard {
    fn push(&mut self, digit: u8) {
        if digit == 0 {
            self.blank = self.cells_read;
        } else {
            self.inversions ^= self.odd_tiles >> (digit + 1);
            self.odd_tiles ^= 1 << digit;
            self.has_descent |= digit < self.last_tile;
            self.last_tile = digit;
        }
        self.cells_read += 1;
    }

    fn is_solvable(&self) -> bool {
        if self.rows == 1 || self.cols == 1 {
            return !self.has_descent;
        }
        let below = self.rows - 1 - self.blank / self.cols;
        let added = if self.cols.is_multiple_of(2) { below } else { 0 };
        (u64::from(self.inversions.count_ones()) + added).is_multiple_of(2)
    }
}

impl Program {
    /// Runs the program on `text`, which ends with a whole number.
    fn feed(&mut self, text: &[u8]) {
        for byte in text.iter().chain(b"\n") {
            let digit = byte.is_ascii_digit().then(|| byte - b'0');
            match (&mut self.state, digit) {
                (State::Ended | State::Overrun, _) => return,
                (State::Header { number, .. }, Some(digit)) => {
                    *number =
                        Some(number.unwrap_or(0).saturating_mul(10).saturating_add(digit.into()));
                }
                (&mut State::Header { rows, number: Some(number) }, None) => {
                    self.state = match rows {
                        _ if number == 0 => State::Ended,
                        None => State::Header { rows: Some(number), number: None },
                        Some(rows) => {
                            State::Tiles(DigitBoard { rows, cols: number, ..DigitBoard::default() })
                        }
                    };
                }
                (State::Tiles(board), Some(_)) if board.cells_read == self.capacity => {
                    self.state = State::Overrun;
                }
                (State::Tiles(board), Some(digit)) => {
                    board.push(digit);
                    if board.cells_read == board.rows.saturating_mul(board.cols) {
                        self.printed.push_back(board.is_solvable());
                        self.state = State::START;
                    }
                }
                (_, None) => {}
            }
        }
    }

    fn loses_its_place(&self) -> Option<(u64, String)> {
        Some((self.first_misread?, "loses its place".into()))
    }
}

impl MisreadingProgram<Summary> for Program {
    fn needs(&self, workloads: &[WorkloadRun]) -> bool {
        self.first_misread.is_some()
            || workloads.iter().any(|run| run.workload.cells > MAX_ONE_DIGIT_CELLS)
    }

    fn read(&mut self, number: u64, case: &Case<Summary>) -> Option<(u64, String)> {
        let cells = u64::from(case.board.rows()) * u64::from(case.board.cols());
        if self.first_misread.is_none() && cells <= MAX_ONE_DIGIT_CELLS {
            return None;
        }
        let first_misread = *self.first_misread.get_or_insert(number);
        // A board outside the bounds would overrun any program, which is not this mistake.
        self.capacity = self.capacity.max(cells);
        self.expected.push_back(case.board.is_solvable());
        self.feed(case.text);
        while let (Some(&printed), Some(&right)) = (self.printed.front(), self.expected.front()) {
            if printed != right && number == first_misread {
                return Some((number, wrong_answer(Solvable(printed), Solvable(right))));
            } else if printed != right {
                return self.loses_its_place();
            }
            self.printed.pop_front();
            self.expected.pop_front();
        }
        match self.state {
            State::Overrun => self.loses_its_place(),
            State::Ended if !self.expected.is_empty() => self.loses_its_place(),
            _ => None,
        }
    }

    fn finish(&mut self) -> Option<(u64, String)> {
        self.feed(b"0 0");
        let passes = self.printed == self.expected && !matches!(self.state, State::Overrun);
        if passes { None } else { self.loses_its_place() }
    }
}
