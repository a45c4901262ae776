//! The answers of consecutive cases.

use casemill_io::Answer;

/// The answers of consecutive cases of one input.
#[derive(Clone, Debug)]
pub struct Answers {
    pub(crate) first_case: u64,
    pub(crate) list: List,
}

/// Each problem keeps its answers in their smallest form, since a batch may have a million.
#[derive(Clone, Debug)]
pub(crate) enum List {
    Verdicts(Vec<bool>),
    Moves(Vec<Option<u64>>),
}

impl Answers {
    /// The number of the first case, from 1.
    pub fn first_case(&self) -> u64 {
        self.first_case
    }

    /// Both kinds of list, of which one is empty. That lets one iterator serve either problem.
    fn lists(&self) -> (&[bool], &[Option<u64>]) {
        match &self.list {
            List::Verdicts(verdicts) => (verdicts, &[]),
            List::Moves(moves) => (&[], moves),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.lists().0.len() + self.lists().1.len()
    }

    /// The answers, in order.
    pub fn iter(&self) -> impl Iterator<Item = Answer> {
        let (verdicts, moves) = self.lists();
        verdicts
            .iter()
            .copied()
            .map(Answer::Solvable)
            .chain(moves.iter().copied().map(Answer::Moves))
    }

    /// The judge's output for these cases, written over `buffer`.
    pub fn text<'a>(&self, buffer: &'a mut Vec<u8>) -> &'a [u8] {
        buffer.clear();
        match &self.list {
            List::Verdicts(verdicts) => Answer::write_verdicts(verdicts, buffer),
            List::Moves(moves) => Answer::write_moves(moves, self.first_case, buffer),
        }
        buffer
    }
}
