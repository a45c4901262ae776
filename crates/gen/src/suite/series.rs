//! The boards of one purpose, for a suite that can take only some of them.

use std::sync::Arc;

use casemill_io::{Bounds, Problem, Size};

use super::Part;
use crate::{Board, Generator, problem::Definition};

/// Boards with one purpose, all within some bounds. Any of them is made without the others.
#[derive(Clone, Debug)]
pub struct Series {
    name: &'static str,
    usual_cases: u64,
    source: Source,
}

#[derive(Clone, Debug)]
enum Source {
    Listed(Arc<[Board]>),
    Drawn { generator: Box<Generator>, max_enemies: u32 },
}

impl Series {
    /// What a complete suite holds besides the sample, the most telling series first.
    pub fn usual(problem: Problem, bounds: &Bounds, seed: u64) -> Vec<Self> {
        let definition = Definition::of(problem);
        let parts = Part::whole((definition.planned_parts)(bounds), seed);
        let listed = (definition.listed_boards)(bounds).into_iter();
        let listed = listed.filter_map(|(name, boards)| Self::listed(name, boards, bounds));
        let mut all: Vec<_> = parts.iter().map(Self::from).chain(listed).collect();
        let preferred = definition.preferred_parts;
        all.sort_by_key(|it| preferred.iter().take_while(|&&name| name != it.name).count());
        all
    }

    /// Series that show what the large ones of a complete suite show, in fewer bytes. One has just more
    /// cells than a square of `easier_side`, which is the longest side of an easier subtask.
    pub fn lean(
        problem: Problem,
        bounds: &Bounds,
        easier_side: Option<u32>,
        seed: u64,
    ) -> Vec<Self> {
        let planned = (Definition::of(problem).lean_parts)(bounds, easier_side);
        Part::whole(planned, seed).iter().map(Self::from).collect()
    }

    fn listed(name: &'static str, mut boards: Vec<Board>, bounds: &Bounds) -> Option<Self> {
        boards.retain(|board| board.is_within(bounds));
        let usual_cases = boards.len() as u64;
        (usual_cases > 0).then(|| Self { name, usual_cases, source: Source::Listed(boards.into()) })
    }

    /// What it is for, such as `overflow-yes`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// How many of its boards a complete suite has.
    pub fn usual_cases(&self) -> u64 {
        self.usual_cases
    }

    /// Whether it goes on past its usual cases. One that is listed, such as all 3 × 3 boards, ends there.
    pub fn is_endless(&self) -> bool {
        matches!(self.source, Source::Drawn { .. })
    }

    /// The size of board `index`, from 0, which is not made for this.
    pub fn size(&self, index: u64) -> Size {
        match &self.source {
            Source::Listed(boards) => boards[index as usize].size(),
            Source::Drawn { generator, .. } => generator.size(index),
        }
    }

    /// A number that the enemies of board `index` do not exceed. The board is not made for this.
    pub fn max_enemies(&self, index: u64) -> usize {
        match &self.source {
            Source::Listed(boards) => boards[index as usize].enemies(),
            Source::Drawn { max_enemies, .. } => *max_enemies as usize,
        }
    }

    /// Board `index`, from 0.
    pub fn board(&self, index: u64) -> Board {
        match &self.source {
            Source::Listed(boards) => boards[index as usize].clone(),
            Source::Drawn { generator, .. } => generator.board(index),
        }
    }
}

impl From<&Part> for Series {
    fn from(part: &Part) -> Self {
        // Every part of the knight's suite gives a range of enemies.
        let max_enemies = part.recipe.enemies.as_ref().map_or(0, |enemies| *enemies.end());
        let source = Source::Drawn { generator: part.generator.clone().into(), max_enemies };
        Self { name: part.name(), usual_cases: part.cases, source }
    }
}
