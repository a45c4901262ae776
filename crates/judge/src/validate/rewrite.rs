//! Writing a legal input again, in the judge's form.

use std::{fs::Metadata, ops::ControlFlow::Continue, path::Path};

use casemill_io::{Cases, Input, Output, with_format};

use super::Validator;
use crate::Error;

impl Validator<'_> {
    /// Replaces the file at `path`, in one step and only if the reader left nothing out. It must
    /// still be the file whose metadata was `seen` before it was validated.
    pub(super) fn rewrite(&self, path: &Path, seen: Option<&Metadata>) -> Result<(), Error> {
        let line_end = if self.rules.crlf { "\r\n" } else { "\n" };
        // The input is opened first, so that the comparison with `seen` covers what was opened.
        let input = Input::open(path);
        let mut output = Output::replace(path, seen)?;
        let mut document = self.mill.open(input?, self.rules.problem)?;
        let problem = document.problem();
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
        // A file system with a coarse clock can hide a change, and even then no text may be dropped.
        if let Some(loss) = document.take_warnings().into_iter().find(|w| w.rule != "row-length") {
            return Err(casemill_io::Error::Invalid(loss.into()).into());
        }
        if !problem.counts_cases() {
            output.write(format!("0 0{line_end}").as_bytes())?;
        }
        Ok(output.finish_synced()?)
    }
}
