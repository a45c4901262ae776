//! A file of a suite that `casemill gen` can make by itself.

use std::{convert::Infallible, ops::RangeInclusive};

use casemill_io::{Bounds, Problem};
use casemill_par::Mill;

use super::MAX_FILES;
use crate::{
    Amount, Generator, Recipe, Shape, Shard, Stream, plan::PlannedPart, problem::Definition,
    sizes::range_argument,
};

/// Where the bounds make its boards larger than usual, a part has fewer cases, to stay near this size.
const USUAL_BYTES: u64 = 4 << 20;

/// A seeded file of a suite, with one purpose.
#[derive(Clone, Debug)]
pub struct Part {
    name: &'static str,
    pub(super) recipe: Recipe,
    seed: u64,
    pub(super) generator: Generator,
    pub(super) cases: u64,
    /// Where a file may not have so many cases, they are spread over several parts of one name.
    shard: Shard,
}

impl Part {
    /// The parts that `bounds` leave room for, the small ones first. No board is made yet.
    pub fn all(problem: Problem, bounds: &Bounds, seed: u64) -> Vec<Self> {
        let mut parts = Vec::new();
        for whole in Self::whole((Definition::of(problem).planned_parts)(bounds), seed) {
            let cases = whole.cases.min(bounds.max_cases.saturating_mul(MAX_FILES));
            let files = cases.div_ceil(bounds.max_cases);
            for shard in (1..=files).filter_map(|part| Shard::new(part, files)) {
                parts.push(Self { cases, shard, ..whole.clone() });
            }
        }
        parts
    }

    /// The parts whose boards are meant to be repeated until a slow method runs out of time. Each has one
    /// case, until [`Part::with_cases`] gives it more.
    pub fn heavy(problem: Problem, bounds: &Bounds, seed: u64) -> Vec<Self> {
        Self::whole((Definition::of(problem).heavy_parts)(bounds), seed)
    }

    /// Those of the `planned` parts that have a board, each as one file of any number of cases.
    pub(super) fn whole(planned: Vec<PlannedPart>, seed: u64) -> Vec<Self> {
        let part = |PlannedPart { name, cases, recipe }| {
            let generator = Generator::new(&recipe, seed).ok().filter(|_| cases > 0)?;
            let affordable = USUAL_BYTES / recipe.problem.case_bytes(generator.sizes.largest());
            let cases = cases.min(affordable.max(1));
            Some(Self { name, recipe, seed, generator, cases, shard: Shard::WHOLE })
        };
        planned.into_iter().filter_map(part).collect()
    }

    /// The same part with so many `cases`, which the bounds must allow in one file.
    pub fn with_cases(&self, cases: u64) -> Self {
        Self { cases, shard: Shard::WHOLE, ..self.clone() }
    }

    /// What it is for, such as `overflow-yes`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The bytes of its cases.
    pub fn bytes(&self) -> u64 {
        let sizes = self.shard.share(self.cases).map(|index| self.generator.size(index));
        sizes.map(|size| self.recipe.problem.case_bytes(size)).sum()
    }

    /// The file.
    pub fn text(&self, mill: &Mill) -> Vec<u8> {
        let stream = Stream::new(self.generator.clone(), Amount::Cases(self.cases), self.shard);
        let mut text = Vec::new();
        let Ok(()) = stream.expect("a part keeps to the bounds").write(mill, false, |piece, _| {
            text.extend_from_slice(piece);
            Ok::<_, Infallible>(())
        });
        text
    }

    /// The arguments with which `casemill gen` writes the same file.
    pub fn arguments(&self) -> Vec<String> {
        let Recipe { problem, shape, rows, cols, enemies, blank, only, bounds } = &self.recipe;
        let (part, parts) = (self.shard.part(), self.shard.parts());
        let range = |range: &Option<RangeInclusive<u32>>| range.as_ref().map(range_argument);
        let flags = [
            ("--cases", Some(self.cases.to_string())),
            ("--shape", (*shape != Shape::Random).then(|| shape.name().into())),
            ("--rows", range(rows)),
            ("--cols", range(cols)),
            ("--enemies", range(enemies)),
            ("--blank", blank.map(|blank| blank.name().into())),
            ("--only", only.map(|only| only.name().into())),
            ("--seed", (self.seed != 1).then(|| self.seed.to_string())),
            ("--shard", (parts > 1).then(|| format!("{part}/{parts}"))),
        ];
        let flags =
            flags.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?])).flatten();
        // Without `--enemies`, `gen` puts at most the usual number on a board that is not full. So
        // that limit needs no flag.
        let mut bounds = *bounds;
        if bounds.max_enemies == Bounds::USUAL_ENEMIES && *shape != Shape::Full {
            bounds.max_enemies = Bounds::of(*problem).max_enemies;
        }
        [problem.name().into()].into_iter().chain(flags).chain(bounds.flags(*problem)).collect()
    }
}
