//! The stages of a problem on boards, from the smallest boards to the largest.
//!
//! In order, they are:
//!
//! 1. Every very small board.
//! 2. For each level of difficulty, a stage for each step of size: sides of 3 to 4, 5 to 8, 9 to 16 and
//!    so on, each as flat, tall and square boards. All of `gen`'s shapes take turns within a stage.
//! 3. All those steps that are not large, mixed in one stage.
//! 4. The problem's special stage, if it has one.
//! 5. The user's recipe as it is, over all its sizes.
//!
//! Each generator's seed follows from how many were asked for before it. So adding, removing or moving
//! one changes the cases that a user's seed gives in all later stages.

use casemill_gen::{Blank, Generator, Recipe, Shape};
use casemill_io::{Problem, Size};

use super::{BoardProblem, BoardSource, Scope, Span, clamped};
use crate::{Error, stage::Stage};

/// A case of more bytes than this is large: it costs a slow program real time.
const LARGE_BYTES: u64 = 64 << 10;

/// The short side of a flat or a tall board.
const SHORT_SIDES: Span = 1..=4;

/// A set of boards that is tried in full, in one round of the series.
pub(crate) struct Exhaustive {
    pub(crate) boards: BoardSource,
    pub(crate) round: u32,
}

/// One way to fill a board of a given size.
#[derive(Clone, Copy)]
pub(crate) struct Variant {
    pub(crate) shape: Shape,
    pub(crate) blank: Option<Blank>,
}

impl Variant {
    const RANDOM: Self = Self { shape: Shape::Random, blank: None };

    /// Every shape of `problem`, and random boards with the blank in each kind of place. `gen` refuses
    /// the latter for a problem without a blank, but they still count towards the seeds.
    fn all(problem: Problem) -> Vec<Self> {
        let shapes = Shape::of(problem).map(|shape| Self { shape, blank: None });
        let blanks = Blank::ALL.iter().map(|&blank| Self { blank: Some(blank), ..Self::RANDOM });
        shapes.chain(blanks).collect()
    }
}

/// The stages of `problem`, in the order of a round.
pub(super) fn stages(
    problem: &impl BoardProblem,
    seed: u64,
) -> Result<Vec<Stage<BoardSource>>, Error> {
    let scope = problem.scope();
    // This comes first, because it is what reports a recipe that no board meets.
    let whole_recipe = Generator::new(&scope.recipe, seed)?;
    let mut builder =
        Builder { problem: scope.recipe.problem, seed, generators_asked: 0, stages: Vec::new() };

    for Exhaustive { boards, round } in problem.exhaustive() {
        builder.add("every tiny board", boards, round);
    }

    let variants = Variant::all(scope.recipe.problem);
    let mut not_large = Vec::new();
    for mut recipe in problem.difficulty_levels() {
        for step in size_steps(scope) {
            recipe.rows = Some(step.rows.clone());
            recipe.cols = Some(step.cols.clone());
            let generators = builder.generators(&recipe, &variants);
            let name = name_of(&recipe, &step);
            if step.is_large(recipe.problem) {
                // The first round has only a random board of each large step, so that even a slow
                // program gets to the largest size.
                let random = builder.generators(&recipe, &[Variant::RANDOM]);
                builder.add(&name, BoardSource::Generated(random), 0);
                builder.add(&name, BoardSource::Generated(generators), 1);
            } else {
                not_large.extend(generators.iter().cloned());
                builder.add(&name, BoardSource::Generated(generators), 0);
            }
        }
    }

    // A small board right after a larger one shows what a program forgets to clear.
    builder.add("mixed sizes in one file", BoardSource::Generated(interleaved(not_large)), 0);
    if let Some((name, recipe, variants)) = problem.special_stage() {
        let generators = builder.generators(&recipe, &variants);
        builder.add(name, BoardSource::Generated(generators), 0);
    }
    builder.add("random sizes", BoardSource::Generated(vec![whole_recipe]), 0);
    Ok(builder.stages)
}

struct Builder {
    problem: Problem,
    seed: u64,
    generators_asked: u64,
    stages: Vec<Stage<BoardSource>>,
}

impl Builder {
    /// Adds a stage, unless `source` has no boards.
    fn add(&mut self, name: &str, source: BoardSource, first_round: u32) {
        let extent = source.extent();
        let case_bytes = |source: &BoardSource, index| self.problem.case_bytes(source.size(index));
        self.stages.extend(Stage::new(name.into(), source, extent, first_round, case_bytes));
    }

    /// A generator with a seed of its own for each of `variants` that some board of `recipe` can have.
    fn generators(&mut self, recipe: &Recipe, variants: &[Variant]) -> Vec<Generator> {
        let mut recipe = recipe.clone();
        let mut generators = Vec::new();
        for variant in variants {
            recipe.shape = variant.shape;
            recipe.blank = variant.blank;
            self.generators_asked += 1;
            // The count goes into the high bits, so that the user's seeds 1, 2, 3 share no generator.
            let seed = self.seed.wrapping_add(self.generators_asked.reverse_bits());
            generators.extend(Generator::new(&recipe, seed).ok());
        }
        generators
    }
}

/// What a report calls the boards of `recipe` at this `step`, with ranges written as the flags take them.
fn name_of(recipe: &Recipe, step: &SizeStep) -> String {
    let shown = |span: &Span| match (span.start(), span.end()) {
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least}..{most}"),
    };
    let enemies = recipe.enemies.as_ref().map(|span| format!(" with {} enemies", shown(span)));
    format!("{} × {}{}", shown(&step.rows), shown(&step.cols), enemies.unwrap_or_default())
}

/// Reorders `items` so that neighbours come from far apart. Eight come out as 0, 4, 2, 6, 1, 5, 3, 7.
fn interleaved<T>(items: Vec<T>) -> Vec<T> {
    let mut numbered: Vec<_> = items.into_iter().zip(0_u32..).collect();
    numbered.sort_by_key(|(_, nth)| nth.reverse_bits());
    numbered.into_iter().map(|(item, _)| item).collect()
}

/// The sizes of the boards of one stage.
#[derive(PartialEq)]
struct SizeStep {
    rows: Span,
    cols: Span,
}

impl SizeStep {
    fn is_large(&self, problem: Problem) -> bool {
        let largest = Size::new((*self.rows.end()).into(), (*self.cols.end()).into());
        largest.is_none_or(|size| problem.case_bytes(size) > LARGE_BYTES)
    }
}

/// Sides that double from step to step, each time as flat, tall and square boards.
fn size_steps(scope: &Scope) -> Vec<SizeStep> {
    let longest = *scope.rows.end().max(scope.cols.end());
    let doubling = (2..31).map(|power| (1 << (power - 1)) + 1..=1 << power);
    let mut squares: Vec<_> = doubling
        .take_while(|sides| *sides.start() < longest)
        .map(|sides| SizeStep { rows: sides.clone(), cols: sides })
        .collect();
    // An array that is slightly too short fails only at the very top. So the last steps have the two
    // longest sides, and then the longest alone.
    for slack in [1, 0] {
        let top = |allowed: &Span| allowed.end().saturating_sub(slack)..=*allowed.end();
        squares.push(SizeStep { rows: top(&scope.rows), cols: top(&scope.cols) });
    }

    let mut steps = Vec::new();
    for square in squares {
        let flat = SizeStep { rows: SHORT_SIDES, cols: square.cols.clone() };
        let tall = SizeStep { rows: square.rows.clone(), cols: SHORT_SIDES };
        for SizeStep { rows, cols } in [flat, tall, square] {
            let step =
                SizeStep { rows: clamped(rows, &scope.rows), cols: clamped(cols, &scope.cols) };
            if !steps.contains(&step) {
                steps.push(step);
            }
        }
    }
    steps
}
