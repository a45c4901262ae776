//! Writing a group of puzzles: the small ones all together, and the others one by one.

use casemill_io::{Answer, CaseWriter, Size};
use casemill_simd::Kernel;

use super::{Sampler, small::SmallBoards};
use crate::random::Random;

/// Memory that is kept from one call of [`Sampler::append`] to the next.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    small: Box<SmallBoards>,
    tiles: Vec<u32>,
}

impl Sampler {
    /// Writes a group of boards, and their `answers` if wanted. Each has its size, and its random numbers as
    /// they stand after the size was drawn.
    pub(crate) fn append(
        &self,
        sizes: &[Size],
        random: &[Random],
        text: &mut CaseWriter,
        mut answers: Option<&mut Vec<Answer>>,
        scratch: &mut Scratch,
        kernel: Kernel,
    ) {
        let Scratch { small, tiles } = scratch;
        small.draw(self, sizes, random, kernel);
        let mut next = 0;
        while let Some(&size) = sizes.get(next) {
            if let run @ [_, ..] = small.run(next, sizes.len()) {
                let boards = next..next + run.len();
                next = boards.end;
                text.small_puzzles(&sizes[boards.clone()], run);
                if let Some(answers) = &mut answers {
                    answers.extend(boards.map(|board| Answer::Solvable(small.is_solvable(board))));
                }
            } else {
                let cells = size.cells() as usize;
                tiles.resize(cells.max(tiles.len()), 0);
                let solvable = self.draw(size, random[next], &mut tiles[..cells], kernel);
                next += 1;
                text.puzzle(size, &tiles[..cells]);
                if let Some(answers) = &mut answers {
                    answers.push(Answer::Solvable(solvable));
                }
            }
        }
    }
}
