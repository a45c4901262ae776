//! One test of the program: write an input, run the program on it, and judge what it did.

use std::{
    fs::{self, File},
    io::{self, Seek, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use casemill_grade::NamedFiles;
use casemill_judge::Mismatch;
use casemill_run::{Cancellation, Limits, Program, Runner};

use crate::{Error, Usage, Verdict, subject::Subject};

/// A run may write this much output, and [`OUTPUT_BYTES_PER_CASE`] more for each case.
const OUTPUT_BYTES: u64 = 1 << 20;
const OUTPUT_BYTES_PER_CASE: u64 = 64;

/// The input is written in pieces of about this size, while each is still in the cache.
const PIECE_BYTES: usize = 256 << 10;

/// A run that has been judged.
pub(crate) struct JudgedRun {
    /// `None` if all is right.
    pub(crate) verdict: Option<Verdict>,
    pub(crate) input_bytes: u64,
    pub(crate) usage: Usage,
    mismatch: Option<Mismatch>,
    stderr: Vec<u8>,
}

/// An input that the program has failed on, and what the program did with it.
#[derive(Debug)]
pub(crate) struct Failure<Case, Answer> {
    /// The cases with their right answers.
    pub(crate) cases: Vec<(Case, Answer)>,
    pub(crate) verdict: Verdict,
    /// The first place where the output is wrong, unless the run failed in another way.
    pub(crate) mismatch: Option<Mismatch>,
    pub(crate) output: Vec<u8>,
    pub(crate) stderr: Vec<u8>,
    pub(crate) usage: Usage,
}

pub(crate) type FailureOf<S> = Failure<<S as Subject>::Case, <S as Subject>::Answer>;

/// Tests the program on one input after another.
pub(crate) struct Tester<'a, S: Subject + ?Sized> {
    subject: &'a S,
    program: &'a Program,
    runner: Runner,
    text: Vec<u8>,
    answers: Vec<S::Answer>,
}

impl<'a, S: Subject + ?Sized> Tester<'a, S> {
    pub(crate) fn new(subject: &'a S, program: &'a Program) -> Result<Self, Error> {
        let runner = Runner::new().map_err(Error::from_run)?;
        Ok(Self { subject, program, runner, text: Vec::new(), answers: Vec::new() })
    }

    /// Lets `cancellation` stop this tester's runs.
    pub(crate) fn cancel_with(&self, cancellation: &Cancellation) {
        cancellation.register(&self.runner);
    }

    /// Tests the program on an input with one case for each of `items`. For each, `append` adds the
    /// case to the text and its right answer to the answers. If it fails, the program is not started.
    pub(crate) fn test<T, E: From<Error> + From<io::Error>>(
        &mut self,
        items: impl ExactSizeIterator<Item = T>,
        mut append: impl FnMut(T, &mut Vec<u8>, &mut Vec<S::Answer>) -> Result<(), E>,
        time_limit: Duration,
    ) -> Result<JudgedRun, E> {
        // Writing over the last input reuses its pages, which costs far less than new ones.
        let path = self.runner.input_path();
        let mut input = File::options().write(true).create(true).truncate(false).open(path)?;
        self.text.clear();
        self.answers.clear();
        self.subject.write_opening(items.len() as u64, &mut self.text);
        for item in items {
            append(item, &mut self.text, &mut self.answers)?;
            if self.text.len() >= PIECE_BYTES {
                input.write_all(&self.text)?;
                self.text.clear();
            }
        }
        self.subject.write_closing(&mut self.text);
        input.write_all(&self.text)?;
        let input_bytes = input.stream_position()?;
        input.set_len(input_bytes)?;

        Ok(self.run_and_judge(input_bytes, time_limit)?)
    }

    /// Tests the program on `cases`, whose right answers are known.
    pub(crate) fn test_cases(
        &mut self,
        cases: &[(S::Case, S::Answer)],
        time_limit: Duration,
    ) -> Result<JudgedRun, Error> {
        let subject = self.subject;
        let append = |(case, answer): &(S::Case, S::Answer), text: &mut _, answers: &mut Vec<_>| {
            subject.write_case(case, text);
            answers.push(answer.clone());
            Ok(())
        };
        self.test(cases.iter(), append, time_limit)
    }

    /// The right answers of the last input, as far as it was written.
    pub(crate) fn answers(&self) -> &[S::Answer] {
        &self.answers
    }

    /// The text of the last input.
    pub(crate) fn input(&self) -> io::Result<Vec<u8>> {
        fs::read(self.runner.input_path())
    }

    /// What the program wrote in the last run.
    pub(crate) fn output(&self) -> io::Result<Vec<u8>> {
        fs::read(self.runner.output_path())
    }

    /// Whether the last run wrote the right output, however it ended.
    pub(crate) fn has_right_output(&self) -> io::Result<bool> {
        Ok(self.subject.compare(File::open(self.runner.output_path())?, &self.answers)?.is_none())
    }

    /// Tests the program on `cases` under its own time limit, and returns its failure if it has one.
    pub(crate) fn failure_on(
        &mut self,
        cases: Vec<(S::Case, S::Answer)>,
    ) -> Result<Option<FailureOf<S>>, Error> {
        let run = self.test_cases(&cases, self.program.time_limit)?;
        Ok(run.verdict.is_some().then(|| self.failure(run, cases)).transpose()?)
    }

    /// The files that the program needs by name, if that is why it has failed on the last input. Each
    /// run that this takes may last up to `time_limit`.
    pub(crate) fn discover_named_files(
        &mut self,
        sources: &[PathBuf],
        time_limit: Duration,
    ) -> Result<Option<NamedFiles>, Error> {
        let limits = self.limits(time_limit.min(self.program.time_limit));
        let input = self.runner.input_path();
        let is_right = |output: &Path| {
            let mismatch =
                File::open(output).and_then(|file| self.subject.compare(file, &self.answers));
            matches!(mismatch, Ok(None))
        };
        NamedFiles::discover(&mut self.runner, self.program, &input, limits, sources, is_right)
            .map_err(Error::from_run)
    }

    /// The record of `run`, which must be this tester's last, and have failed on `cases`.
    pub(crate) fn failure(
        &self,
        run: JudgedRun,
        cases: Vec<(S::Case, S::Answer)>,
    ) -> io::Result<Failure<S::Case, S::Answer>> {
        Ok(Failure {
            cases,
            verdict: run.verdict.expect("the run has failed"),
            mismatch: run.mismatch,
            output: self.output()?,
            stderr: run.stderr,
            usage: run.usage,
        })
    }

    /// The limits of a run on the last input.
    fn limits(&self, time_limit: Duration) -> Limits {
        let mut limits = Limits::of(self.program);
        limits.time = time_limit;
        limits.output_bytes = OUTPUT_BYTES + OUTPUT_BYTES_PER_CASE * self.answers.len() as u64;
        limits
    }

    fn run_and_judge(
        &mut self,
        input_bytes: u64,
        time_limit: Duration,
    ) -> Result<JudgedRun, Error> {
        let limits = self.limits(time_limit);
        let input = self.runner.input_path();
        let outcome = self.runner.run(self.program, &input, limits).map_err(Error::from_run)?;

        let mut verdict = Verdict::of_ending(outcome.ending);
        let mut mismatch = None;
        if verdict.is_none() {
            mismatch =
                self.subject.compare(File::open(self.runner.output_path())?, &self.answers)?;
            verdict = mismatch.as_ref().map(Verdict::of_mismatch);
        }
        let usage = Usage::of(&outcome);
        Ok(JudgedRun { verdict, input_bytes, usage, mismatch, stderr: outcome.stderr })
    }
}
