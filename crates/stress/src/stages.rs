//! The kinds of case that a run goes through, from the smallest boards to the largest.

use std::ops::RangeInclusive;

use casemill_gen::{Blank, Board, Generator, Recipe, Scratch, Shape};
use casemill_io::{Answer, Problem, Size};
use casemill_knight::{SearchLimit, Unproven};

use crate::{Error, knight, puzzle};

type Span = RangeInclusive<u32>;

/// A case of more bytes than this is large: it costs a slow program real time.
const LARGE_BYTES: u64 = 64 << 10;

/// The sides at which a puzzle's inversions first pass 2³¹.
const OVERFLOW_SIDES: Span = 257..=280;

/// The sizes and enemies that every case keeps to, whether it is generated or shrunk.
#[derive(Clone, Debug)]
pub(crate) struct Scope {
    pub(crate) recipe: Recipe,
    pub(crate) rows: Span,
    pub(crate) cols: Span,
    pub(crate) enemies: Span,
}

impl Scope {
    pub(crate) fn new(recipe: &Recipe) -> Self {
        let bounds = recipe.bounds;
        let [rows, cols] = [&recipe.rows, &recipe.cols]
            .map(|asked| asked.clone().unwrap_or(bounds.min_side..=bounds.max_side));
        let enemies = recipe.enemies.clone().unwrap_or(0..=bounds.max_enemies as u32);
        Self { recipe: recipe.clone(), rows, cols, enemies }
    }

    pub(crate) fn size(&self, rows: u32, cols: u32) -> Option<Size> {
        let size = Size::new(rows.into(), cols.into())?;
        (self.rows.contains(&rows) && self.cols.contains(&cols) && self.recipe.bounds.admits(size))
            .then_some(size)
    }

    /// The sizes with sides of at most `side`, by their cells.
    pub(crate) fn sizes_up_to(&self, side: u32) -> Vec<Size> {
        let sides = (1..=side).flat_map(|rows| (1..=side).map(move |cols| (rows, cols)));
        let mut sizes: Vec<_> = sides.filter_map(|(rows, cols)| self.size(rows, cols)).collect();
        sizes.sort_by_key(|size| size.cells());
        sizes
    }
}

/// Where the cases of a stage come from.
pub(crate) enum Source {
    /// So many boards, each of which is fed once.
    Every(u64, Box<dyn Fn(u64) -> Board + Send + Sync>),
    /// Endless series that take turns, so that neighbours in a file differ.
    Drawn(Vec<Generator>),
}

/// Cases of about one cost.
pub(crate) struct Stage {
    pub(crate) source: Source,
    /// The first lap that has it.
    pub(crate) first_lap: u32,
    /// The mean bytes of a case.
    pub(crate) case_bytes: u64,
    /// The bytes of the largest case in a sample.
    pub(crate) largest_bytes: u64,
}

impl Stage {
    fn new(problem: Problem, source: Source, first_lap: u32) -> Option<Self> {
        let mut stage = Self { source, first_lap, case_bytes: 0, largest_bytes: 0 };
        let count = match &stage.source {
            Source::Every(count, _) => *count,
            Source::Drawn(all) => 64 * all.len() as u64,
        };
        let sample = (0..count).step_by(count as usize / 1024 * 2 + 1);
        let sample: Vec<_> = sample.map(|index| problem.case_bytes(stage.size(index))).collect();
        stage.largest_bytes = *sample.iter().max()?;
        stage.case_bytes = sample.iter().sum::<u64>() / sample.len() as u64;
        Some(stage)
    }

    pub(crate) fn size(&self, index: u64) -> Size {
        match &self.source {
            Source::Every(_, nth) => nth(index).size(),
            Source::Drawn(all) => all[index as usize % all.len()].size(index),
        }
    }

    pub(crate) fn board(&self, index: u64) -> Board {
        match &self.source {
            Source::Every(_, nth) => nth(index),
            Source::Drawn(all) => all[index as usize % all.len()].board(index),
        }
    }

    /// Appends a case and, if it is wanted, its answer. Returns the case's size.
    pub(crate) fn append(
        &self,
        index: u64,
        text: &mut Vec<u8>,
        answers: Option<&mut Vec<Answer>>,
        scratch: &mut Scratch,
        limit: SearchLimit,
    ) -> Result<Size, Unproven> {
        let Source::Drawn(all) = &self.source else {
            let board = self.board(index);
            if let Some(answers) = answers {
                answers.push(board.answer_within(limit)?);
            }
            board.write(text);
            return Ok(board.size());
        };
        all[index as usize % all.len()].append_within([index], text, answers, scratch, limit)?;
        Ok(self.size(index))
    }
}

/// The stages of `scope`, in the order of a lap.
pub(crate) fn stages(scope: &Scope, seed: u64) -> Result<Vec<Stage>, Error> {
    let (problem, mut whole) = (scope.recipe.problem, scope.recipe.clone());
    (whole.rows, whole.cols) = (Some(scope.rows.clone()), Some(scope.cols.clone()));
    let anything = Generator::new(&whole, seed)?;

    let (exhaustive, enemy_steps) = match problem {
        Problem::Puzzle => (puzzle::exhaustive(scope), vec![None]),
        _ => (knight::exhaustive(scope), knight::enemy_steps(scope)),
    };
    let mut stages = Vec::new();
    let mut add = |source, first_lap| stages.extend(Stage::new(problem, source, first_lap));
    exhaustive.into_iter().for_each(|(source, first_lap)| add(source, first_lap));

    // Recipes that no board meets, such as a blank for the knight, are simply left out.
    let mut series = 0;
    let mut drawn = |[rows, cols]: &[Span; 2], enemies: &Option<Span>, kinds: &[(Shape, _)]| {
        let generators = kinds.iter().filter_map(|&(shape, blank)| {
            let mut recipe = whole.clone();
            (recipe.rows, recipe.cols) = (Some(rows.clone()), Some(cols.clone()));
            (recipe.shape, recipe.blank, recipe.enemies) = (shape, blank, enemies.clone());
            series += 1_u64;
            Generator::new(&recipe, seed.wrapping_add(series.reverse_bits())).ok()
        });
        generators.collect::<Vec<_>>()
    };
    let random = [(Shape::Random, None)];
    let shapes = Shape::of(problem).map(|shape| (shape, None));
    let blanks = Blank::ALL.iter().map(|&blank| (Shape::Random, Some(blank)));
    let every_kind: Vec<_> = shapes.chain(blanks).collect();

    let mut small = Vec::new();
    for enemies in &enemy_steps {
        for sides in size_steps(scope) {
            let all = drawn(&sides, enemies, &every_kind);
            let corner = Size::new((*sides[0].end()).into(), (*sides[1].end()).into());
            if corner.is_some_and(|size| problem.case_bytes(size) <= LARGE_BYTES) {
                small.extend(all.iter().cloned());
                add(Source::Drawn(all), 0);
            } else {
                // The first lap climbs with one board a step, so that a slow program gets to the top.
                add(Source::Drawn(drawn(&sides, enemies, &random)), 0);
                add(Source::Drawn(all), 1);
            }
        }
    }
    // Large boards next to small ones show what a program forgets to clear.
    let mut mixed: Vec<_> = small.into_iter().zip(0_u32..).collect();
    mixed.sort_by_key(|(_, nth)| nth.reverse_bits());
    add(Source::Drawn(mixed.into_iter().map(|(generator, _)| generator).collect()), 0);
    let sides = [&scope.rows, &scope.cols].map(|allowed| clamped(OVERFLOW_SIDES, allowed));
    let rows = [Blank::OddRow, Blank::EvenRow].map(|blank| (Shape::Overflow, Some(blank)));
    add(Source::Drawn(drawn(&sides, &None, &rows.repeat(8))), 0);
    add(Source::Drawn(vec![anything]), 0);
    Ok(stages)
}

pub(crate) fn clamped(span: Span, allowed: &Span) -> Span {
    let clamp = |value: &u32| *value.clamp(allowed.start(), allowed.end());
    clamp(span.start())..=clamp(span.end())
}

/// Rows and columns that double from step to step, each time square, flat and tall. The last steps
/// hold the very largest sides.
fn size_steps(scope: &Scope) -> Vec<[Span; 2]> {
    let longest = *scope.rows.end().max(scope.cols.end());
    let doubling = (2..31).map(|power| (1 << power) / 2 + 1..=1 << power);
    let doubling = doubling.take_while(|step| *step.start() < longest);
    let ends = |allowed: &Span, slack: u32| allowed.end().saturating_sub(slack)..=*allowed.end();
    let top = [1, 0].map(|slack| [ends(&scope.rows, slack), ends(&scope.cols, slack)]);
    let mut steps = Vec::new();
    for [rows, cols] in doubling.map(|step| [step.clone(), step]).chain(top) {
        for [rows, cols] in [[1..=4, cols.clone()], [rows.clone(), 1..=4], [rows, cols]] {
            let step = [clamped(rows, &scope.rows), clamped(cols, &scope.cols)];
            if !steps.contains(&step) {
                steps.push(step);
            }
        }
    }
    steps
}
