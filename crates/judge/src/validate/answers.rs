//! Comparing the answer files of a test with the right answers.

use std::io::Read;

use casemill_par::Answers;

use super::{Finding, Severity};
use crate::{Comparison, Entry, Error, find::is_unsupported_format};

/// The answer files of one test, which are read in step with its input.
pub(super) struct AnswerFiles<'a>(Vec<AnswerFile<'a>>);

struct AnswerFile<'a> {
    name: String,
    /// An error is kept until the end, so that it stops neither the input nor the other answer files.
    comparison: Result<Comparison<Box<dyn Read + 'a>>, Error>,
}

impl<'a> AnswerFiles<'a> {
    pub(super) fn open(entries: &'a mut [Entry]) -> Self {
        let files = entries.iter_mut().map(|entry| AnswerFile {
            name: entry.name(),
            comparison: entry.text().map(Comparison::new),
        });
        Self(files.collect())
    }

    /// Compares the next cases of each file with the `right` answers.
    pub(super) fn compare(&mut self, right: &Answers) {
        for file in &mut self.0 {
            if let Ok(comparison) = &mut file.comparison
                && let Err(reason) = comparison.expect_all(right)
            {
                file.comparison = Err(Error::reading(&file.name)(reason));
            }
        }
    }

    /// What is wrong with the files. Unless the input is legal, some right answers are not known, so
    /// only a file that cannot be read is reported.
    pub(super) fn finish(self, is_input_legal: bool) -> Vec<Finding> {
        let mut findings = Vec::new();
        for AnswerFile { name, comparison } in self.0 {
            match comparison.and_then(|open| open.finish().map_err(Error::reading(&name))) {
                Err(error) if is_unsupported_format(&error) => {
                    let message = error.to_string();
                    findings.push(Finding::new(Severity::Error, name, "malformed-answer", message));
                }
                Err(error) => findings.push(Finding::from_error(name, &error)),
                Ok(_) if !is_input_legal => {}
                Ok(verdict) => {
                    if let Some(first) = verdict.first_wrong {
                        findings.push(Finding::from_mismatch(
                            &name,
                            "wrong-answer",
                            first,
                            verdict.wrong,
                        ));
                    }
                    if let Some(mismatch) = verdict.malformed {
                        findings.push(Finding::from_mismatch(
                            &name,
                            "malformed-answer",
                            mismatch,
                            1,
                        ));
                    }
                }
            }
        }
        findings
    }
}
