//! An input on which a program fails, and saving it.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use casemill_gen::Board;
use casemill_io::Answer;
use casemill_judge::Mismatch;
use casemill_run::Program;

use crate::{Usage, Verdict, tester::Failure};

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

/// The files in which a [`Finding`] was saved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SavedFiles {
    /// The input.
    pub input: PathBuf,
    /// The right output.
    pub answer: PathBuf,
    /// What the program wrote.
    pub output: PathBuf,
    /// The end of its standard error.
    pub stderr: PathBuf,
}

impl Finding {
    pub(crate) fn new(
        failure: Failure<Board, Answer>,
        repeats: bool,
        stage: Option<usize>,
        is_many_cases_input: bool,
    ) -> Self {
        let Failure { cases, verdict, mismatch, output, stderr, usage } = failure;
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
        let stderr = String::from_utf8_lossy(&self.stderr);
        program.out_of_memory_message.as_ref().is_some_and(|message| stderr.contains(message))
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
        fs::create_dir_all(folder)?;
        let mut number = 0;
        loop {
            number += 1;
            let suffix = if number == 1 { String::new() } else { format!("-{number}") };
            let paths = ["in", "ans", "out", "err"]
                .map(|kind| folder.join(format!("counterexample{suffix}.{kind}")));
            if paths.iter().any(|path| path.symlink_metadata().is_ok()) {
                continue;
            }
            let [input, answer, output, stderr] = paths;
            // Shards may save in one folder at the same time. Only one of them can create this file,
            // and the others move on to the next number.
            match File::create_new(&input) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
                file => file?.write_all(&self.input())?,
            }
            fs::write(&answer, self.expected())?;
            fs::write(&output, &self.output)?;
            fs::write(&stderr, &self.stderr)?;
            return Ok(SavedFiles { input, answer, output, stderr });
        }
    }
}
