//! The case at any index of a recipe and a seed.
//!
//! A case is made in three steps. The seed and the index start its own [`Random`] numbers. From
//! those, [`Sizes`] draws a size that the recipe allows. Then the problem's [`Sampler`] fills a
//! board of that size. Because the size comes first, the length of a file can be worked out without
//! making any board, which is how `stream.rs` meets a request for so many bytes.

use casemill_io::{Answer, Bounds, CaseWriter, Problem, Size};
use casemill_knight::{SearchLimit, Solver, Unproven};
use casemill_par::Mill;
use casemill_simd::Kernel;

use crate::{
    Board, Error, Recipe, Shape, knight,
    problem::{Definition, Sampler},
    puzzle,
    random::{Random, Seed},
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
    seed: Seed,
}

/// Memory that is kept from one call of [`Generator::append`] to the next.
#[derive(Debug, Default)]
pub struct Scratch {
    kernel: Kernel,
    sizes: Vec<Size>,
    random: Vec<Random>,
    puzzle: puzzle::Scratch,
    enemies: Vec<u32>,
    board: casemill_knight::Board,
    solver: Solver,
}

impl Scratch {
    /// Memory for work on the kernel of `mill`.
    pub(crate) fn for_mill(mill: &Mill) -> Self {
        let kernel = mill.config().kernel;
        Self { kernel, solver: Solver::new(kernel), ..Self::default() }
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
        Ok(Self { problem, bounds, sizes, sampler, seed: Seed::new(seed) })
    }

    /// The size of case `index`, from 0, in O(1).
    pub fn size(&self, index: u64) -> Size {
        self.start(index).0
    }

    /// The board of case `index`, from 0.
    pub fn board(&self, index: u64) -> Board {
        let (size, mut random) = self.start(index);
        match &self.sampler {
            Sampler::Puzzle(sampler) => {
                let mut tiles = vec![0; size.cells() as usize];
                sampler.draw(size, random, &mut tiles, Kernel::default());
                let board = casemill_puzzle::Board::new(size.rows(), size.cols(), tiles);
                Board::Puzzle(board.expect("tiles are only moved"))
            }
            Sampler::Knight(sampler) => {
                let mut board = casemill_knight::Board::default();
                sampler.draw(size, &mut random, &mut Vec::new(), &mut board);
                Board::Knight(board)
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
        answers: Option<&mut Vec<Answer>>,
        scratch: &mut Scratch,
        limit: SearchLimit,
    ) -> Result<(), Unproven> {
        let (indices, text) = (indices.into_iter(), CaseWriter::new(text, scratch.kernel));
        match &self.sampler {
            Sampler::Puzzle(sampler) => {
                self.append_puzzles(sampler, indices, text, answers, scratch);
                Ok(())
            }
            Sampler::Knight(sampler) => {
                self.append_knights(sampler, indices, text, answers, scratch, limit)
            }
        }
    }

    fn append_puzzles(
        &self,
        sampler: &puzzle::Sampler,
        mut indices: impl Iterator<Item = u64>,
        mut text: CaseWriter,
        mut answers: Option<&mut Vec<Answer>>,
        scratch: &mut Scratch,
    ) {
        let Scratch { kernel, sizes, random, puzzle, .. } = scratch;
        loop {
            random.clear();
            let group = indices.by_ref().take(puzzle::GROUP);
            random.extend(group.map(|index| Random::new(self.seed, index)));
            self.sizes.draw_each(random, |size| self.fits(size), sizes);
            sampler.append(sizes, random, &mut text, answers.as_deref_mut(), puzzle, *kernel);
            if random.len() < puzzle::GROUP {
                return;
            }
        }
    }

    fn append_knights(
        &self,
        sampler: &knight::Sampler,
        mut indices: impl Iterator<Item = u64>,
        mut text: CaseWriter,
        answers: Option<&mut Vec<Answer>>,
        scratch: &mut Scratch,
        limit: SearchLimit,
    ) -> Result<(), Unproven> {
        let Scratch { enemies, board, solver, .. } = scratch;
        let outcome = indices.try_for_each(|index| {
            let (size, mut random) = self.start(index);
            sampler.draw(size, &mut random, enemies, board);
            if answers.is_some() {
                solver.push_within(board, limit)?;
            }
            text.knight(board);
            Ok(())
        });
        if let Some(answers) = answers {
            answers.extend(solver.finish().into_iter().map(Answer::Moves));
        }
        outcome
    }

    /// The size of case `index`, and its random numbers as they stand after the size was drawn.
    #[inline(always)]
    fn start(&self, index: u64) -> (Size, Random) {
        let mut random = Random::new(self.seed, index);
        (self.sizes.draw(&mut random, |size| self.fits(size)), random)
    }

    #[inline]
    fn fits(&self, size: Size) -> bool {
        self.bounds.admits(size) && self.sampler.fits(size)
    }
}
