//! The answers of consecutive cases.

use casemill_io::Answer;

/// The answers of consecutive cases of one input.
#[derive(Clone, Debug)]
pub struct Answers {
    pub(crate) first_case: u64,
    pub(crate) list: List,
}

#[derive(Clone, Debug)]
pub(crate) enum List {
    /// Lines that need no case number are written by the workers, which keeps the serial part small.
    Verdicts(Vec<u8>),
    Moves(Vec<Option<u64>>),
}

impl Answers {
    /// The number of the first case, from 1.
    pub fn first_case(&self) -> u64 {
        self.first_case
    }

    /// The answers, in order.
    pub fn iter(&self) -> impl Iterator<Item = Answer> {
        let (verdicts, moves) = match &self.list {
            List::Verdicts(text) => (text.as_slice(), [].as_slice()),
            List::Moves(moves) => ([].as_slice(), moves.as_slice()),
        };
        let verdicts = verdicts.iter().filter(|byte| b"YN".contains(byte));
        let verdicts = verdicts.map(|&initial| Answer::Solvable(initial == b'Y'));
        verdicts.chain(moves.iter().copied().map(Answer::Moves))
    }

    /// The judge's output for these cases. `buffer` is scratch memory.
    pub fn text<'a>(&'a self, buffer: &'a mut Vec<u8>) -> &'a [u8] {
        match &self.list {
            List::Verdicts(text) => text,
            List::Moves(moves) => {
                buffer.clear();
                Answer::write_moves(moves, self.first_case, buffer);
                buffer
            }
        }
    }
}
