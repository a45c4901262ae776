//! One test of the program: write an input, run the program on it, and judge what it did.

use std::{
    fs::{self, File},
    io::{self, Seek, Write},
    time::Duration,
};

use casemill_judge::Mismatch;
use casemill_run::{Cancellation, Limits, Program, Runner};

use crate::{Error, Verdict, subject::Subject};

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
    /// Its processor time, or its idle time if that is more.
    pub(crate) time: Duration,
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
}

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
            output: fs::read(self.runner.output_path())?,
            stderr: run.stderr,
        })
    }

    fn run_and_judge(
        &mut self,
        input_bytes: u64,
        time_limit: Duration,
    ) -> Result<JudgedRun, Error> {
        let mut limits = Limits::of(self.program);
        limits.time = time_limit;
        limits.output_bytes = OUTPUT_BYTES + OUTPUT_BYTES_PER_CASE * self.answers.len() as u64;
        let input = self.runner.input_path();
        let outcome = self.runner.run(self.program, &input, limits).map_err(Error::from_run)?;

        let mut verdict = Verdict::of_ending(outcome.ending);
        let mut mismatch = None;
        if verdict.is_none() {
            mismatch =
                self.subject.compare(File::open(self.runner.output_path())?, &self.answers)?;
            verdict = mismatch.as_ref().map(Verdict::of_mismatch);
        }
        let time = outcome.processor_time.max(outcome.idle_time);
        Ok(JudgedRun { verdict, input_bytes, time, mismatch, stderr: outcome.stderr })
    }
}
