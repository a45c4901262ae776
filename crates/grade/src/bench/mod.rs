//! Timing programs on generated inputs of growing size.
//!
//! Each input is a [`Test`] with computed answers, so it is run and checked as any other. Runs go one at a
//! time, and the programs take turns, so that a change in the machine's speed falls on all of them alike.

mod growth;

use std::{fs::File, io::Write, path::Path, slice, time::Duration};

use casemill_gen::{Amount, Generator, Recipe, Shard, Stream};
use casemill_io::Size;
use casemill_par::Mill;
use casemill_run::TemporaryFolder;

use crate::{
    Error, Failure, Grade, Grader, LikelyCause, NotRun, Submission, Test, TestResult, Verdict,
    grade::PASSED,
};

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

/// How one program did on the inputs of a benchmark.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Curve {
    /// The program's name.
    pub name: String,
    /// Its results, up to where it was dropped for breaking the time limit. The tiny board is among them
    /// only if it has failed there.
    pub points: Vec<Point>,
    /// Why it was not run at all, or not to the end.
    pub not_run: Option<NotRun>,
    /// Its processor time on one tiny board.
    pub start_time: Duration,
    /// What is probably behind its failure on that board.
    pub likely_cause: Option<LikelyCause>,
}

/// How one program did on one input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Point {
    /// The input.
    pub input: BenchInput,
    /// Its first run that failed, or else the run with the median time.
    pub result: TestResult,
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
        let grader = Grader { jobs: 1, ..grader.clone() };
        let temporary = TemporaryFolder::new()?;
        let folder = temporary.path();

        let mut tiny = Recipe::new(self.recipe.problem);
        tiny.bounds = tiny.bounds.usual();
        let (test, input) = self.write(&self.plan(&tiny, TINY_SIDE, None)?, &folder, mill)?;
        let everyone: Vec<_> = submissions.iter().collect();
        let measured = self.measure(&everyone, &test, &grader)?;
        let mut curves = Vec::new();
        for (submission, result) in submissions.iter().zip(measured) {
            curves.push(Curve::starting(submission, result, &test, input, &grader)?);
        }

        // For each program, the plans on which it has broken the time limit.
        let mut too_large: Vec<Vec<&Plan>> = vec![Vec::new(); submissions.len()];
        for plan in &plans {
            let is_running = |&program: &usize| {
                curves[program].not_run.is_none()
                    && !too_large[program].iter().any(|other| plan.is_at_least(other))
            };
            let running: Vec<_> = (0..submissions.len()).filter(is_running).collect();
            let (test, input) = self.write(plan, &folder, mill)?;
            let chosen: Vec<_> = running.iter().map(|&program| &submissions[program]).collect();
            for (program, result) in running.into_iter().zip(self.measure(&chosen, &test, &grader)?)
            {
                match result {
                    Ok(result) => {
                        if result.verdict() == Some(Verdict::TimeLimit) {
                            too_large[program].push(plan);
                        }
                        curves[program].points.push(Point { input, result });
                    }
                    Err(not_run) => curves[program].not_run = Some(not_run),
                }
            }
        }
        Ok(curves)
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

    /// Runs each of `submissions` on `test` several times, or until it fails.
    fn measure(
        &self,
        submissions: &[&Submission],
        test: &Test,
        grader: &Grader,
    ) -> Result<Vec<Result<TestResult, NotRun>>, Error> {
        let mut runs: Vec<Result<Vec<TestResult>, NotRun>> =
            vec![Ok(Vec::new()); submissions.len()];
        for _ in 0..self.runs.max(1) {
            for (&submission, runs) in submissions.iter().zip(&mut runs) {
                let Ok(results) = runs else { continue };
                if results.last().is_some_and(|result| result.failure.is_some()) {
                    continue;
                }
                let grade =
                    grader.grade(slice::from_ref(submission), slice::from_ref(test))?.remove(0);
                match grade.not_run {
                    Some(not_run) => *runs = Err(not_run),
                    None => results.extend(grade.results.into_iter().flatten()),
                }
            }
        }
        Ok(runs.into_iter().map(|results| results.map(failure_or_median)).collect())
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

/// Only the last of `results` can be a failure.
fn failure_or_median(mut results: Vec<TestResult>) -> TestResult {
    results.pop_if(|last| last.failure.is_some()).unwrap_or_else(|| {
        results.sort_by_key(|result| result.time);
        results.swap_remove((results.len() - 1) / 2)
    })
}

impl Plan {
    fn is_at_least(&self, other: &Self) -> bool {
        self.side >= other.side && self.bytes >= other.bytes
    }
}

impl Curve {
    /// The curve of a program that has come to `result` on the tiny board, which is `test` and `input`.
    fn starting(
        submission: &Submission,
        result: Result<TestResult, NotRun>,
        test: &Test,
        input: BenchInput,
        grader: &Grader,
    ) -> Result<Self, Error> {
        let name = submission.name.clone();
        let mut curve = Self {
            name: name.clone(),
            points: Vec::new(),
            not_run: None,
            start_time: Duration::ZERO,
            likely_cause: None,
        };
        match result {
            Ok(result) if result.failure.is_none() => curve.start_time = result.time,
            Ok(result) => {
                let grade = Grade { name, results: vec![Some(result.clone())], not_run: None };
                curve.likely_cause =
                    grader.likely_cause(submission, slice::from_ref(test), &grade)?;
                curve.points.push(Point { input, result });
            }
            Err(not_run) => curve.not_run = Some(not_run),
        }
        Ok(curve)
    }

    /// The first input on which it has failed in another way than by its time, if there is one.
    pub fn first_fault(&self) -> Option<(&BenchInput, &Failure)> {
        let mut failures = self
            .points
            .iter()
            .filter_map(|point| Some((&point.input, point.result.failure.as_ref()?)));
        failures.find(|(_, failure)| failure.verdict != Verdict::TimeLimit)
    }

    /// `passed`, or the name of what kept it from that. A time-out counts only if nothing else is wrong.
    pub fn verdict_name(&self) -> &'static str {
        let verdicts = self.points.iter().map(|point| point.result.verdict());
        match (&self.not_run, self.first_fault()) {
            (Some(not_run), _) => not_run.verdict_name(),
            (None, Some((_, failure))) => failure.verdict.name(),
            (None, None) => verdicts.flatten().next().map_or(PASSED, Verdict::name),
        }
    }
}

impl BenchInput {
    /// The cells of all its boards.
    pub fn cells(&self) -> u64 {
        self.cases * self.size.cells()
    }
}
