//! The new text of a built-in problem's files: an input with the judge's spacing, and its right answers.

use std::ops::ControlFlow::Continue;

use casemill_io::{Cases, with_format};

use super::{Validator, target::NewText};
use crate::{Entry, Error};

impl Validator<'_> {
    /// Writes the cases of `input` again, with the same numbers and the judge's spacing.
    pub(super) fn write_tidy_input(&self, input: &Entry, new: &mut NewText) -> Result<(), Error> {
        let mut input = input.clone();
        let mut document = self.mill.open(input.input()?, self.rules.problem)?;
        let problem = document.problem();
        if problem.counts_cases() {
            new.append(format!("{}\n", document.cases_left()).as_bytes())?;
        }
        with_format!(problem, |F| self.mill.read(
            &mut document,
            |cases: &mut Cases<F>, (): &mut ()| {
                let mut text = Vec::with_capacity(cases.text().len());
                cases.for_each(|case| case.write_tidy(b"\n", &mut text));
                text
            },
            |_, text| new.append(&text).map(Continue),
        ))?;
        // A coarse file system clock can hide that the file has changed since it was validated. If the reader
        // now warns of text that it passed over, the rewrite would lose that text. Rows of the wrong
        // length are the one warning that loses nothing.
        let mut warnings = document.take_warnings().into_iter();
        if let Some(loss) = warnings.find(|warning| warning.rule != "row-length") {
            return Err(casemill_io::Error::Invalid(loss.into()).into());
        }
        if !problem.counts_cases() {
            new.append(b"0 0\n")?;
        }
        Ok(())
    }

    /// Solves `input`, and writes its answers as the judge prints them.
    pub(super) fn write_answers(&self, input: &Entry, new: &mut NewText) -> Result<(), Error> {
        let name = input.name();
        let mut input = input.clone();
        let mut document = self.mill.open(input.input()?, self.rules.problem)?;
        let solved = self.mill.solve_to_text(&mut document, |text| new.append(text));
        solved.map_err(|error| error.in_file(&name))
    }
}
