//! Writing a legal input again, in the judge's form.

use std::{ops::ControlFlow::Continue, path::Path};

use casemill_io::{Cases, Input, Output, with_format};

use super::Validator;
use crate::Error;

impl Validator<'_> {
    /// Replaces the file at `path`, in one step and only if the reader left nothing out.
    pub(super) fn rewrite(&self, path: &Path) -> Result<(), Error> {
        let line_end = if self.rules.crlf { "\r\n" } else { "\n" };
        let mut document = self.mill.open(Input::open(path)?, self.rules.problem)?;
        let (mut output, problem) = (Output::create(path)?, document.problem());
        if problem.counts_cases() {
            output.write(format!("{}{line_end}", document.cases_left()).as_bytes())?;
        }
        with_format!(problem, |F| self.mill.read(
            &mut document,
            |cases: &mut Cases<F>, (): &mut ()| {
                let mut text = Vec::with_capacity(cases.text().len());
                cases.for_each(|case| case.write_tidy(line_end.as_bytes(), &mut text));
                text
            },
            |_, text| Ok::<_, Error>(Continue(output.write(&text)?)),
        ))?;
        // The file may have changed since it was validated.
        if let Some(loss) = document.take_warnings().into_iter().find(|w| w.rule != "row-length") {
            return Err(casemill_io::Error::Invalid(loss.into()).into());
        }
        if !problem.counts_cases() {
            output.write(format!("0 0{line_end}").as_bytes())?;
        }
        Ok(output.finish()?)
    }
}
