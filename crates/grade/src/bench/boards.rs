//! Timing programs on the boards of a built-in problem, whose answers are computed.

use std::{fs::File, io::Write, path::Path};

use casemill_gen::{Amount, Generator, Recipe, Shard, Stream};
use casemill_io::Size;
use casemill_par::Mill;

use super::{Curve, Inputs, measure_all};
use crate::{Error, Grader, Submission, Test};

/// The side of the board that tells how long a program takes to start. It is odd, so it suits both problems.
const TINY_SIDE: u32 = 3;

/// A benchmark, with one input for each pair of a side and a length.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bench {
    /// The problem and the shape of the boards. Its rows and columns are replaced.
    pub recipe: Recipe,
    /// Decides the boards.
    pub seed: u64,
    /// The sides of the boards, in rising order. Boards are square, but get one more column where the
    /// recipe's bounds allow no two even sides.
    pub sides: Vec<u32>,
    /// The lengths of the inputs, in rising order. Without any, each input is one board.
    pub bytes: Vec<u64>,
    /// How often each program is run on each input.
    pub runs: usize,
}

/// One input of a benchmark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BenchInput {
    /// The size of each of its boards.
    pub size: Size,
    /// The number of its boards.
    pub cases: u64,
    /// Its length.
    pub bytes: u64,
}

/// What to generate for one input.
struct Plan {
    side: u32,
    /// `None` for one board.
    bytes: Option<u64>,
    size: Size,
    stream: Stream,
}

impl Bench {
    /// Three runs on one board of each of `sides`.
    pub fn new(recipe: Recipe, sides: Vec<u32>) -> Self {
        Self { recipe, seed: 1, sides, bytes: Vec::new(), runs: 3 }
    }

    /// The curve of each of `submissions`. Only one input at a time is on disk.
    pub fn run(
        &self,
        submissions: &[Submission],
        grader: &Grader,
        mill: &Mill,
    ) -> Result<Vec<Curve>, Error> {
        // All inputs are planned first, so that one that cannot exist is refused at once.
        let plans = self.plans()?;
        measure_all(&mut Writer { bench: self, plans, mill }, submissions, grader, self.runs)
    }

    fn plans(&self) -> Result<Vec<Plan>, Error> {
        let mut lengths: Vec<_> = self.bytes.iter().copied().map(Some).collect();
        if lengths.is_empty() {
            lengths.push(None);
        }
        let pairs =
            lengths.iter().flat_map(|&bytes| self.sides.iter().map(move |&side| (side, bytes)));
        let mut plans: Vec<Plan> = Vec::new();
        for (side, bytes) in pairs {
            let plan = self.plan(&self.recipe, side, bytes)?;
            // Lengths that come to the same number of boards give the same input.
            if !plans
                .iter()
                .any(|it| it.size == plan.size && it.stream.cases() == plan.stream.cases())
            {
                plans.push(plan);
            }
        }
        Ok(plans)
    }

    fn plan(&self, recipe: &Recipe, side: u32, bytes: Option<u64>) -> Result<Plan, Error> {
        let is_odd_wanted = side.is_multiple_of(2) && !recipe.bounds.allow_even;
        let cols = side + u32::from(is_odd_wanted);
        let mut recipe = recipe.clone();
        recipe.rows = Some(side..=side);
        recipe.cols = Some(cols..=cols);
        let generator =
            Generator::new(&recipe, self.seed).map_err(|error| refusal(side, &error))?;
        let size = Size::new(side.into(), cols.into()).expect("the generator has checked the size");

        // All boards have the same length. An input has one even if that is longer than was asked for.
        let board_bytes = recipe.problem.case_bytes(size);
        let cases = (bytes.unwrap_or(0).saturating_add(board_bytes / 2) / board_bytes).max(1);
        let stream = Stream::new(generator, Amount::Cases(cases), Shard::WHOLE)?;
        Ok(Plan { side, bytes, size, stream })
    }

    /// Writes the input of `plan` and its answers in `folder`, over those of the last plan.
    fn write(&self, plan: &Plan, folder: &Path, mill: &Mill) -> Result<(Test, BenchInput), Error> {
        let (input_path, answer_path) = (folder.join("bench.in"), folder.join("bench.ans"));
        let mut input = File::create(&input_path).map_err(Error::writing(&input_path))?;
        let mut answers = File::create(&answer_path).map_err(Error::writing(&answer_path))?;
        let mut bytes = 0;
        plan.stream.write_in_time(mill, true, |text, answer_text| {
            bytes += text.len() as u64;
            input.write_all(text).map_err(Error::writing(&input_path))?;
            answers.write_all(answer_text).map_err(Error::writing(&answer_path))
        })?;
        let test =
            Test::new(plan.size.to_string(), input_path, answer_path, Some(self.recipe.problem));
        Ok((test, BenchInput { size: plan.size, cases: plan.stream.cases(), bytes }))
    }
}

struct Writer<'a> {
    bench: &'a Bench,
    plans: Vec<Plan>,
    mill: &'a Mill,
}

impl Inputs for Writer<'_> {
    type Input = BenchInput;

    fn count(&self) -> usize {
        self.plans.len()
    }

    fn is_at_least(&self, one: usize, other: usize) -> bool {
        let (one, other) = (&self.plans[one], &self.plans[other]);
        one.side >= other.side && one.bytes >= other.bytes
    }

    fn write_tiny(&mut self, folder: &Path) -> Result<(Test, BenchInput), Error> {
        let mut tiny = Recipe::new(self.bench.recipe.problem);
        tiny.bounds = tiny.bounds.usual();
        self.bench.write(&self.bench.plan(&tiny, TINY_SIDE, None)?, folder, self.mill)
    }

    fn write(&mut self, nth: usize, folder: &Path) -> Result<(Test, BenchInput), Error> {
        self.bench.write(&self.plans[nth], folder, self.mill)
    }
}

/// Why there is no board of this `side`. The generator's `error` names flags of `gen` that `bench` lacks.
fn refusal(side: u32, error: &casemill_gen::Error) -> Error {
    let message = error.to_string();
    let reason = match message.split_once(" will do: ") {
        Some((_rows_and_cols, reason)) => format!("no board will do: {reason}"),
        None => message,
    };
    let without = |text: String, flag| text.replace(&format!(" ({flag})"), "");
    let reason = ["--min-side", "--max-side", "--max-enemies"].into_iter().fold(reason, without);
    Error::Unusable(format!("side {side} (--sides)"), reason)
}

impl BenchInput {
    /// The cells of all its boards.
    pub fn cells(&self) -> u64 {
        self.cases * self.size.cells()
    }
}
