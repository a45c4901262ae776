//! An input of a built-in problem on which a program fails.

use std::{
    io,
    path::{Path, PathBuf},
};

use casemill_gen::Board;
use casemill_io::Answer;
use casemill_judge::Mismatch;
use casemill_run::Program;

use crate::{SavedFiles, Usage, Verdict, diagnosis::has_filled_heap, tester::Failure};

/// A valid input on which the program has failed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// How it failed.
    pub verdict: Verdict,
    /// Whether it failed in this way twice. If not, the input is as it was found.
    pub repeats: bool,
    /// The cases, at least one.
    pub boards: Vec<Board>,
    /// Their right answers.
    pub answers: Vec<Answer>,
    /// Where the output first goes wrong, if that is how it failed.
    pub mismatch: Option<Mismatch>,
    /// What the program wrote, up to about the limit.
    pub output: Vec<u8>,
    /// The end of its standard error.
    pub stderr: Vec<u8>,
    /// The time and memory of the failing run.
    pub usage: Usage,
    /// The stage in which the search met the failure, or `None` for the sample.
    pub(crate) stage: Option<usize>,
    /// Whether the input is the one of very many small cases, which breaks the time limit by its length.
    pub(crate) is_many_cases_input: bool,
}

impl Finding {
    pub(crate) fn new(
        failure: Failure<Board, Answer>,
        repeats: bool,
        stage: Option<usize>,
        is_many_cases_input: bool,
    ) -> Self {
        let Failure { cases, verdict, wrong_output, output, stderr, usage } = failure;
        let mismatch = wrong_output.and_then(|wrong| wrong.mismatch().cloned());
        let (boards, answers) = cases.into_iter().unzip();
        Self {
            verdict,
            repeats,
            boards,
            answers,
            mismatch,
            output,
            stderr,
            usage,
            stage,
            is_many_cases_input,
        }
    }

    /// The number of the case to look at, from 1: where the output goes wrong, or else the last.
    pub fn case(&self) -> u64 {
        let wrong = self.mismatch.as_ref().and_then(|mismatch| mismatch.case);
        wrong.unwrap_or(self.boards.len() as u64)
    }

    /// Whether `program` has said that its heap is full. Its resident memory may then be far below its limit.
    pub fn has_filled_heap(&self, program: &Program) -> bool {
        has_filled_heap(program, &self.stderr)
    }

    /// The cases with their right answers.
    pub(crate) fn cases(&self) -> Vec<(Board, Answer)> {
        self.boards.iter().cloned().zip(self.answers.iter().copied()).collect()
    }

    /// The input, spaced as a judge requires.
    pub fn input(&self) -> Vec<u8> {
        let problem = self.boards[0].problem();
        let mut text = Vec::new();
        problem.write_start(self.boards.len() as u64, &mut text);
        self.boards.iter().for_each(|board| board.write(&mut text));
        problem.write_end(&mut text);
        text
    }

    /// The right output.
    pub fn expected(&self) -> Vec<u8> {
        let mut text = Vec::new();
        self.answers.iter().zip(1..).for_each(|(answer, case)| answer.write(case, &mut text));
        text
    }

    /// [`Finding::save_all`], without the path of standard error in the result.
    pub fn save(&self, folder: &Path) -> io::Result<[PathBuf; 3]> {
        let SavedFiles { input, answer, output, .. } = self.save_all(folder)?;
        Ok([input, answer, output])
    }

    /// Writes `counterexample.in`, `.ans`, `.out` and `.err` in `folder`, and returns their paths. Where
    /// any of them is there already, the names are `counterexample-2.in` and so on.
    pub fn save_all(&self, folder: &Path) -> io::Result<SavedFiles> {
        SavedFiles::write(folder, [&self.input(), &self.expected(), &self.output, &self.stderr])
    }
}
