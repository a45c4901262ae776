//! Timing programs on inputs that are made from a description.

use std::{
    fs::{self, File},
    io::Write,
    path::Path,
};

use casemill_ctd::Generator;
use casemill_run::{Limits, Program, Runner};

use super::{Curve, Inputs, measure_all};
use crate::{
    Check, Error, Grader, Submission, Test, Verdict,
    reference::ReferenceProgram,
    run_test::{length, output_limit},
};

/// So many seeds are tried for the tiny input, since an assertion may be hard to meet with few values.
const TINY_SEEDS: u64 = 20;

/// A benchmark for any problem.
#[derive(Debug)]
#[non_exhaustive]
pub struct DescribedBench {
    /// The description without any pins. Its smallest input tells how long a program takes to start.
    pub unpinned: Generator,
    /// The inputs, in rising order.
    pub steps: Vec<BenchStep>,
    /// Decides their values.
    pub seed: u64,
    /// How often each program is run on each input.
    pub runs: usize,
    /// The program that gives the right answers. From the first input on which it breaks a limit, outputs
    /// are not checked. Without it they are checked only if `check` has checkers.
    pub reference: Option<Program>,
    /// How an output is judged.
    pub check: Check,
}

/// What to generate for one input of a [`DescribedBench`].
#[derive(Debug)]
#[non_exhaustive]
pub struct BenchStep {
    /// What messages call it, such as `n=1000`.
    pub name: String,
    /// The description, with the pins of this input.
    pub generator: Generator,
    /// The value of the variable that grows from step to step, if one does.
    pub value: Option<u64>,
    /// About how long it is. By default the pins decide.
    pub bytes: Option<u64>,
}

/// One input of a [`DescribedBench`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DescribedInput {
    /// The name of its step.
    pub name: String,
    /// The value of its step.
    pub value: Option<u64>,
    /// Its length.
    pub bytes: u64,
    /// Whether the outputs for it were judged.
    pub is_checked: bool,
}

impl BenchStep {
    /// An input whose size is left to the pins of `generator`.
    pub fn new(name: String, generator: Generator) -> Self {
        Self { name, generator, value: None, bytes: None }
    }
}

impl DescribedBench {
    /// Three runs on each of `steps`, whose outputs are not checked.
    pub fn new(unpinned: Generator, steps: Vec<BenchStep>) -> Self {
        Self { unpinned, steps, seed: 1, runs: 3, reference: None, check: Check::default() }
    }

    /// The curve of each of `submissions`. Only one input at a time is on disk.
    pub fn run(
        &self,
        submissions: &[Submission],
        grader: &Grader,
    ) -> Result<Vec<Curve<DescribedInput>>, Error> {
        let reference =
            self.reference.as_ref().map(|it| (ReferenceProgram::new(it), Limits::of(it)));
        measure_all(&mut Writer { bench: self, reference }, submissions, grader, self.runs)
    }

    fn tiny_text(&self) -> Result<Vec<u8>, casemill_ctd::Error> {
        let [least, _] = self.unpinned.scales();
        let made = (0..TINY_SEEDS).find_map(|seed| self.unpinned.varied(seed, least).ok());
        if let Some(text) = made {
            return Ok(text);
        }
        let mut text = Vec::new();
        self.unpinned.write(self.seed, None, &mut |piece| {
            text.extend_from_slice(piece);
            Ok(())
        })?;
        Ok(text)
    }
}

struct Writer<'a> {
    bench: &'a DescribedBench,
    /// The reference with its limits, until it has broken one.
    reference: Option<(ReferenceProgram<'a>, Limits)>,
}

impl Inputs for Writer<'_> {
    type Input = DescribedInput;

    fn count(&self) -> usize {
        self.bench.steps.len()
    }

    fn is_at_least(&self, one: usize, other: usize) -> bool {
        one >= other
    }

    fn write_tiny(&mut self, folder: &Path) -> Result<(Test, DescribedInput), Error> {
        let path = folder.join("bench.in");
        fs::write(&path, self.bench.tiny_text()?).map_err(Error::writing(&path))?;
        self.answer("the smallest input", None, &path)
    }

    fn write(&mut self, nth: usize, folder: &Path) -> Result<(Test, DescribedInput), Error> {
        let BenchStep { name, generator, value, bytes } = &self.bench.steps[nth];
        let path = folder.join("bench.in");
        let mut file = File::create(&path).map_err(Error::writing(&path))?;
        generator.write(self.bench.seed, *bytes, &mut |text| {
            let failed =
                |source| casemill_io::Error::Write { name: path.display().to_string(), source };
            file.write_all(text).map_err(failed)
        })?;
        self.answer(name, *value, &path)
    }
}

impl Writer<'_> {
    /// Makes a test of the input at `path`, with the reference's answer if that can be had.
    fn answer(
        &mut self,
        name: &str,
        value: Option<u64>,
        path: &Path,
    ) -> Result<(Test, DescribedInput), Error> {
        let mut test = Test::new(name.into(), path.into(), path.with_extension("ans"), None);
        test.has_answer = self.run_reference(&test)?;
        if !test.has_answer {
            fs::write(&test.answer, "").map_err(Error::writing(&test.answer))?;
        }
        let is_left_to_checker =
            self.bench.reference.is_none() && matches!(self.bench.check, Check::Checkers(_));
        let is_checked = test.has_answer || is_left_to_checker;
        // With no checker to refuse it, every output passes.
        test.check =
            if is_checked { self.bench.check.clone() } else { Check::Checkers(Vec::new()) };
        Ok((test, DescribedInput { name: name.into(), value, bytes: length(path), is_checked }))
    }

    /// Has the reference write the answer file of `test`, and returns whether it did.
    fn run_reference(&mut self, test: &Test) -> Result<bool, Error> {
        let Some((reference, limits)) = &mut self.reference else { return Ok(false) };
        limits.output_bytes = output_limit(length(&test.input));
        let mut runner = Runner::new()?;
        let outcome =
            reference.run(&mut runner, &test.input, *limits).map_err(|error| match error {
                casemill_run::Error::Start { name, reason } => {
                    Error::Unusable(name, format!("cannot start the reference: {reason}"))
                }
                error => error.into(),
            })?;
        match Verdict::of_ending(outcome.ending) {
            None => {
                fs::copy(runner.output_path(), &test.answer)
                    .map_err(Error::writing(&test.answer))?;
                Ok(true)
            }
            Some(Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit) => {
                self.reference = None;
                Ok(false)
            }
            Some(verdict) => {
                let stderr = String::from_utf8_lossy(&outcome.stderr);
                let said = stderr
                    .trim()
                    .lines()
                    .last()
                    .map(|line| format!(": {line}"))
                    .unwrap_or_default();
                Err(Error::Unusable(
                    format!("the reference failed at {}", test.name),
                    format!("{verdict}{said}"),
                ))
            }
        }
    }
}

impl DescribedInput {
    /// What its time is plotted against: the value of its step, or else its length.
    pub fn size(&self) -> u64 {
        self.value.unwrap_or(self.bytes)
    }
}
