//! One test of the program: write an input, run the program on it, and judge what it did.

use std::{
    fs::{self, File},
    io::{self, Seek, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use casemill_grade::NamedFiles;
use casemill_judge::{Difference, Mismatch};
use casemill_run::{Cancellation, Limits, Program, Runner};

use crate::{
    Error, Usage, Verdict,
    subject::{AnswerLimit, Subject},
};

/// The input is written in pieces of about this size, while each is still in the cache.
const PIECE_BYTES: usize = 256 << 10;

/// What is wrong with an output.
#[derive(Clone, Debug)]
pub(crate) enum WrongOutput {
    /// The first place where it departs from the answers of a built-in problem.
    Mismatch(Mismatch),
    /// It is refused as `casemill test` would refuse it: by a checker, or for this first difference.
    Refused(casemill_grade::Failure, Option<Difference>),
}

impl WrongOutput {
    pub(crate) fn mismatch(&self) -> Option<&Mismatch> {
        if let Self::Mismatch(mismatch) = self { Some(mismatch) } else { None }
    }

    fn verdict(&self) -> Verdict {
        match self {
            Self::Mismatch(mismatch) => Verdict::of_mismatch(mismatch),
            Self::Refused(failure, _) => failure.verdict,
        }
    }
}

/// A run that has been judged.
pub(crate) struct JudgedRun {
    /// `None` if all is right.
    pub(crate) verdict: Option<Verdict>,
    pub(crate) input_bytes: u64,
    pub(crate) usage: Usage,
    wrong_output: Option<WrongOutput>,
    stderr: Vec<u8>,
}

/// An input that the program has failed on, and what the program did with it.
#[derive(Clone, Debug)]
pub(crate) struct Failure<Case, Answer> {
    /// The cases with their right answers.
    pub(crate) cases: Vec<(Case, Answer)>,
    pub(crate) verdict: Verdict,
    /// What is wrong with the output, unless the run failed in another way.
    pub(crate) wrong_output: Option<WrongOutput>,
    pub(crate) output: Vec<u8>,
    pub(crate) stderr: Vec<u8>,
    pub(crate) usage: Usage,
}

pub(crate) type FailureOf<S> = Failure<<S as Subject>::Case, <S as Subject>::Answer>;

/// Tests the program on one input after another.
pub(crate) struct Tester<'a, S: Subject + ?Sized> {
    pub(crate) subject: &'a S,
    pub(crate) program: &'a Program,
    runner: Runner,
    scratch: S::Scratch,
    text: Vec<u8>,
    answers: Vec<S::Answer>,
}

impl<'a, S: Subject + ?Sized> Tester<'a, S> {
    pub(crate) fn new(subject: &'a S, program: &'a Program) -> Result<Self, Error> {
        Self::cancelled_by(&Cancellation::default(), subject, program)
    }

    /// A tester whose runs `cancellation` can stop.
    pub(crate) fn cancelled_by(
        cancellation: &Cancellation,
        subject: &'a S,
        program: &'a Program,
    ) -> Result<Self, Error> {
        let runner = Runner::new().map_err(Error::from_run)?;
        cancellation.register(&runner);
        let scratch = subject.scratch(cancellation)?;
        Ok(Self { subject, program, runner, scratch, text: Vec::new(), answers: Vec::new() })
    }

    /// Tests the program on an input with one case for each of `items`. For each, `append` adds the
    /// case to the text and its right answer to the answers. If it fails, the program is not started.
    pub(crate) fn test<T, E: From<Error> + From<io::Error>>(
        &mut self,
        items: impl ExactSizeIterator<Item = T>,
        mut append: impl FnMut(T, &mut Vec<u8>, &mut Vec<S::Answer>, &mut S::Scratch) -> Result<(), E>,
        time_limit: Duration,
    ) -> Result<JudgedRun, E> {
        // Writing over the last input reuses its pages, which costs far less than new ones.
        let path = self.runner.input_path();
        let mut input = File::options().write(true).create(true).truncate(false).open(path)?;
        self.text.clear();
        self.answers.clear();
        self.subject.write_opening(items.len() as u64, &mut self.text);
        for item in items {
            append(item, &mut self.text, &mut self.answers, &mut self.scratch)?;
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
        let append = |(case, answer): &(S::Case, S::Answer),
                      text: &mut _,
                      answers: &mut Vec<_>,
                      _: &mut _| {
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
    pub(crate) fn has_right_output(&mut self) -> Result<bool, Error> {
        Ok(self.compare()?.is_none())
    }

    /// The right answer of `case`, as [`Subject::answer`] finds it.
    pub(crate) fn answer(
        &mut self,
        case: &S::Case,
        limit: AnswerLimit,
    ) -> Result<S::Answer, S::Unanswered> {
        self.subject.answer(case, &mut self.scratch, limit)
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
            let wrong = self.subject.compare(&input, output, &self.answers, &mut self.scratch);
            matches!(wrong, Ok(None))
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
            wrong_output: run.wrong_output,
            output: self.output()?,
            stderr: run.stderr,
            usage: run.usage,
        })
    }

    /// The limits of a run on the last input.
    fn limits(&self, time_limit: Duration) -> Limits {
        let mut limits = Limits::of(self.program);
        limits.time = time_limit;
        limits.output_bytes = self.subject.output_limit(&self.answers);
        limits
    }

    fn compare(&mut self) -> Result<Option<WrongOutput>, Error> {
        let (input, output) = (self.runner.input_path(), self.runner.output_path());
        self.subject.compare(&input, &output, &self.answers, &mut self.scratch)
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
        let mut wrong_output = None;
        if verdict.is_none() {
            wrong_output = self.compare()?;
            verdict = wrong_output.as_ref().map(WrongOutput::verdict);
        }
        let usage = Usage::of(&outcome);
        Ok(JudgedRun { verdict, input_bytes, usage, wrong_output, stderr: outcome.stderr })
    }
}
