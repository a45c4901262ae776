//! The case at any index of a recipe and a seed.
//!
//! A case is made in three steps. The seed and the index start its own [`Random`] numbers. From
//! those, [`Sizes`] draws a size that the recipe allows. Then the problem's [`Sampler`] fills a
//! board of that size. Because the size comes first, the length of a file can be worked out without
//! making any board, which is how `stream.rs` meets a request for so many bytes.

use casemill_io::{Answer, Bounds, Problem, Size, write_knight, write_puzzle};
use casemill_knight::{SearchLimit, Solver, Unproven};
use casemill_par::Mill;

use crate::{
    Board, Error, Recipe, Shape,
    problem::{Definition, Sampler},
    random::Random,
    require,
    sizes::Sizes,
};

/// An endless series of cases, any of which is made without the others.
#[derive(Clone, Debug)]
pub struct Generator {
    pub(crate) problem: Problem,
    pub(crate) bounds: Bounds,
    pub(crate) sizes: Sizes,
    sampler: Sampler,
    seed: u64,
}

/// Memory that is kept from one call of [`Generator::append`] to the next.
#[derive(Debug, Default)]
pub struct Scratch {
    tiles: Vec<u32>,
    enemies: Vec<u32>,
    board: casemill_knight::Board,
    solver: Solver,
}

impl Scratch {
    /// Memory whose solver runs on the kernel of `mill`.
    pub(crate) fn for_mill(mill: &Mill) -> Self {
        Self { solver: Solver::new(mill.config().kernel), ..Self::default() }
    }
}

impl Generator {
    /// The series of `recipe` and `seed`, unless no board meets the recipe.
    pub fn new(recipe: &Recipe, seed: u64) -> Result<Self, Error> {
        let Recipe { problem, shape, bounds, .. } = *recipe;
        require!(
            Shape::of(problem).any(|own| own == shape),
            "the {problem} has no shape {}, only {}",
            shape.name(),
            Shape::of(problem).map(Shape::name).collect::<Vec<_>>().join(", ")
        );
        let sampler = (Definition::of(problem).sampler)(recipe)?;
        let sizes = Sizes::new(recipe, |size| sampler.fits(size), || sampler.why_none_fits())?;
        Ok(Self { problem, bounds, sizes, sampler, seed })
    }

    /// The size of case `index`, from 0, in O(1).
    pub fn size(&self, index: u64) -> Size {
        self.start(index).0
    }

    /// The board of case `index`, from 0.
    pub fn board(&self, index: u64) -> Board {
        let (size, mut random) = self.start(index);
        let mut scratch = Scratch::default();
        match &self.sampler {
            Sampler::Puzzle(sampler) => {
                sampler.draw(size, &mut random, &mut scratch.tiles);
                let board = casemill_puzzle::Board::new(size.rows(), size.cols(), scratch.tiles);
                Board::Puzzle(board.expect("tiles are only moved"))
            }
            Sampler::Knight(sampler) => {
                sampler.draw(size, &mut random, &mut scratch.enemies, &mut scratch.board);
                Board::Knight(scratch.board)
            }
        }
    }

    /// Appends the cases at `indices` to `text` and, if wanted, their answers to `answers`. This is
    /// the quick way to many cases.
    pub fn append(
        &self,
        indices: impl IntoIterator<Item = u64>,
        text: &mut Vec<u8>,
        answers: Option<&mut Vec<Answer>>,
        scratch: &mut Scratch,
    ) {
        let appended = self.append_within(indices, text, answers, scratch, SearchLimit::NONE);
        appended.expect("a search that is not stopped ends with a proof");
    }

    /// [`Generator::append`], but it ends before the first case whose search reaches `limit`.
    #[doc(hidden)]
    pub fn append_within(
        &self,
        indices: impl IntoIterator<Item = u64>,
        text: &mut Vec<u8>,
        mut answers: Option<&mut Vec<Answer>>,
        scratch: &mut Scratch,
        limit: SearchLimit,
    ) -> Result<(), Unproven> {
        let Scratch { tiles, enemies, board, solver } = scratch;
        let mut outcome = Ok(());
        for index in indices {
            let (size, mut random) = self.start(index);
            match &self.sampler {
                Sampler::Puzzle(sampler) => {
                    let solvable = sampler.draw(size, &mut random, tiles);
                    write_puzzle(size, tiles, text);
                    if let Some(answers) = &mut answers {
                        answers.push(Answer::Solvable(solvable));
                    }
                }
                Sampler::Knight(sampler) => {
                    sampler.draw(size, &mut random, enemies, board);
                    if answers.is_some()
                        && let Err(unproven) = solver.push_within(board, limit)
                    {
                        outcome = Err(unproven);
                        break;
                    }
                    write_knight(board, text);
                }
            }
        }
        if let Some(answers) = answers {
            answers.extend(solver.finish().into_iter().map(Answer::Moves));
        }
        outcome
    }

    /// The size of case `index`, and its random numbers as they stand after the size was drawn.
    #[inline]
    fn start(&self, index: u64) -> (Size, Random) {
        let mut random = Random::new(self.seed, index);
        let fits = |size| self.bounds.admits(size) && self.sampler.fits(size);
        (self.sizes.draw(&mut random, fits), random)
    }
}
