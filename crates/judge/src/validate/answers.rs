//! Comparing the answer files of a test with the right answers, and checking their form.

use std::{
    cell::Cell,
    io::{self, Read},
    rc::Rc,
};

use casemill_io::Problem;
use casemill_par::Answers;

use super::{
    Finding, Severity,
    answer_form::{self, Form},
};
use crate::{Comparison, Entry, Error, find::is_unsupported_format};

/// What is wrong with one answer file.
#[derive(Debug, Default)]
pub(super) struct AnswerOutcome {
    /// That it is wrong, or cannot be read.
    pub(super) errors: Vec<Finding>,
    /// The ways in which it lacks its `form`.
    pub(super) warnings: Vec<Finding>,
    /// The form that it should have, if that was checked.
    pub(super) form: Option<Form>,
}

impl AnswerOutcome {
    /// The outcome for the `answers` of a described input, of which nothing is known but that they are lines.
    pub(super) fn of_described(answers: &Entry, crlf: bool) -> Self {
        let mut outcome = Self::default();
        if answers.is_rereadable() && answer_form::is_text(answers) {
            outcome.check_form(answers, Form::Lines, false, crlf);
        }
        outcome
    }

    /// A text that `is_verbatim` the judge's need not be read again. Form is only warned of, so a file that cannot
    /// be read here is no failure.
    fn check_form(&mut self, answers: &Entry, form: Form, is_verbatim: bool, crlf: bool) {
        let faults = answer_form::faults(answers, (!is_verbatim).then_some(form), crlf);
        self.warnings = faults.unwrap_or_default();
        self.form = Some(form);
    }
}

/// The answer files of one test, which are read in step with its input.
pub(super) struct AnswerFiles<'a>(Vec<AnswerFile<'a>>);

struct AnswerFile<'a> {
    entry: Entry,
    /// An error is kept until the end, so that it stops neither the input nor the other answer files.
    comparison: Result<Comparison<Counted<'a>>, Error>,
    bytes_read: Rc<Cell<u64>>,
}

impl<'a> AnswerFiles<'a> {
    pub(super) fn open(entries: &'a mut [Entry]) -> Self {
        let files = entries.iter_mut().map(|entry| {
            let bytes_read = Rc::new(Cell::new(0));
            let compare = |text| Comparison::new(Counted { text, bytes_read: bytes_read.clone() });
            AnswerFile { entry: entry.clone(), comparison: entry.text().map(compare), bytes_read }
        });
        Self(files.collect())
    }

    /// Compares the next cases of each file with the `right` answers.
    pub(super) fn compare(&mut self, right: &Answers) {
        for file in &mut self.0 {
            if let Ok(comparison) = &mut file.comparison
                && let Err(reason) = comparison.expect_all(right)
            {
                file.comparison = Err(Error::reading(&file.entry.name())(reason));
            }
        }
    }

    /// The outcome for each file. `problem` is that of the input, or `None` if the input is not legal. Some right
    /// answers are then not known, so only a file that cannot be read is reported.
    pub(super) fn finish(self, problem: Option<Problem>, crlf: bool) -> Vec<AnswerOutcome> {
        self.0.into_iter().map(|file| file.finish(problem, crlf)).collect()
    }
}

impl AnswerFile<'_> {
    fn finish(self, problem: Option<Problem>, crlf: bool) -> AnswerOutcome {
        let name = self.entry.name();
        let verbatim_bytes = self.comparison.as_ref().map_or(0, Comparison::verbatim_bytes);
        let verdict = self.comparison.and_then(|open| open.finish().map_err(Error::reading(&name)));
        let mut outcome = AnswerOutcome::default();
        match (verdict, problem) {
            (Err(error), _) if is_unsupported_format(&error) => {
                let message = error.to_string();
                outcome.errors.push(Finding::new(
                    Severity::Error,
                    name,
                    "malformed-answer",
                    message,
                ));
            }
            (Err(error), _) => outcome.errors.push(Finding::from_error(name, &error)),
            (Ok(_), None) => {}
            (Ok(verdict), Some(problem)) => {
                if let Some(first) = verdict.first_wrong {
                    let finding =
                        Finding::from_mismatch(&name, "wrong-answer", first, verdict.wrong);
                    outcome.errors.push(finding);
                }
                if let Some(mismatch) = verdict.malformed {
                    outcome.errors.push(Finding::from_mismatch(
                        &name,
                        "malformed-answer",
                        mismatch,
                        1,
                    ));
                } else if self.entry.is_rereadable() {
                    let is_verbatim = verbatim_bytes == self.bytes_read.get();
                    outcome.check_form(&self.entry, Form::Output(problem), is_verbatim, crlf);
                }
            }
        }
        outcome
    }
}

/// A text that tells how much of it has been read.
struct Counted<'a> {
    text: Box<dyn Read + 'a>,
    bytes_read: Rc<Cell<u64>>,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        self.bytes_read.update(|before| before + length as u64);
        Ok(length)
    }
}
