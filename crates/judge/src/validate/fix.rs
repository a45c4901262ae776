//! Mending an input by writing its cases again with the judge's spacing.

use std::{fs::Metadata, ops::ControlFlow::Continue, path::Path};

use casemill_io::{Cases, Input, Output, with_format};

use super::{Finding, Severity, Validator, input::InputOutcome};
use crate::{Error, Test};

impl Validator<'_> {
    /// Rewrites the input of `test`, and updates its `outcome` to say how that went.
    ///
    /// `path` is `None` if the input is not a file on disk. `seen` is the metadata that the file had
    /// before it was validated.
    pub(super) fn fix(
        &self,
        test: &Test,
        path: Option<&Path>,
        seen: Option<&Metadata>,
        outcome: &mut InputOutcome,
    ) {
        let findings = &mut outcome.report.findings;
        let Some(path) = path else {
            let message = "only a file on disk can be fixed, not one in a zip or a pipe";
            findings.push(Finding::new(Severity::Warning, test.input.name(), "not-fixed", message));
            return;
        };
        let rewritten = match self.descriptions_of(test) {
            [] => self.rewrite(path, seen),
            descriptions => self.rewrite_described(descriptions, path, seen),
        };
        if let Err(error) = rewritten {
            findings.push(Finding::from_error(test.input.name(), &error));
            return;
        }
        let mut fixed = std::mem::take(findings);
        for finding in &mut fixed {
            finding.severity = Severity::Fixed;
        }
        // The input is validated again, so that the verdict is on the file as it now is. No number has
        // changed, so the answers need no second comparison.
        (*outcome, _) = self.read_test(&Test { answers: Vec::new(), ..test.clone() });
        outcome.report.findings.splice(..0, fixed);
    }

    /// Replaces the file at `path` in one step, unless it has changed since its metadata was `seen`.
    fn rewrite(&self, path: &Path, seen: Option<&Metadata>) -> Result<(), Error> {
        let line_end = if self.rules.crlf { "\r\n" } else { "\n" };
        // The input is opened first, so that the comparison with `seen` covers what was opened.
        let input = Input::open(path);
        let mut output = Output::replace(path, seen)?;
        self.mill.compress(&mut output);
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
            |_, text| {
                output.write(&text)?;
                Ok::<_, Error>(Continue(()))
            },
        ))?;
        // A coarse file system clock can hide a change from the comparison with `seen`. If the reader
        // now warns of text that it passed over, the rewrite would lose that text. Rows of the wrong
        // length are the one warning that loses nothing.
        let mut warnings = document.take_warnings().into_iter();
        if let Some(loss) = warnings.find(|warning| warning.rule != "row-length") {
            return Err(casemill_io::Error::Invalid(loss.into()).into());
        }
        if !problem.counts_cases() {
            output.write(format!("0 0{line_end}").as_bytes())?;
        }
        Ok(output.finish_synced()?)
    }
}
