//! Where the boards of a stage come from.

use casemill_gen::{Board, Generator, Scratch};
use casemill_io::{Answer, Size};
use casemill_knight::{SearchLimit, Unproven};

use crate::stage::Extent;

pub(crate) enum BoardSource {
    /// A fixed list of `count` boards, each of which `board_at` makes from its index.
    Listed { count: u64, board_at: Box<dyn Fn(u64) -> Board + Send + Sync> },
    /// Generators that take turns, so that neighbours in an input differ.
    Generated(Vec<Generator>),
}

impl BoardSource {
    pub(super) fn extent(&self) -> Extent {
        match self {
            Self::Listed { count, .. } => Extent::Exhaustive { cases: *count },
            Self::Generated(generators) => Extent::Endless { variants: generators.len() as u64 },
        }
    }

    pub(super) fn size(&self, index: u64) -> Size {
        match self {
            Self::Listed { board_at, .. } => board_at(index).size(),
            Self::Generated(generators) => generator_for(generators, index).size(index),
        }
    }

    pub(crate) fn board(&self, index: u64) -> Board {
        match self {
            Self::Listed { board_at, .. } => board_at(index),
            Self::Generated(generators) => generator_for(generators, index).board(index),
        }
    }

    /// Appends a board and, if it is wanted, its answer. Returns the board's size.
    pub(super) fn append(
        &self,
        index: u64,
        text: &mut Vec<u8>,
        answers: Option<&mut Vec<Answer>>,
        scratch: &mut Scratch,
        limit: SearchLimit,
    ) -> Result<Size, Unproven> {
        match self {
            Self::Listed { board_at, .. } => {
                let board = board_at(index);
                if let Some(answers) = answers {
                    answers.push(board.answer_within(limit)?);
                }
                board.write(text);
                Ok(board.size())
            }
            Self::Generated(generators) => {
                let generator = generator_for(generators, index);
                generator.append_within([index], text, answers, scratch, limit)?;
                Ok(generator.size(index))
            }
        }
    }
}

fn generator_for(generators: &[Generator], index: u64) -> &Generator {
    &generators[index as usize % generators.len()]
}
