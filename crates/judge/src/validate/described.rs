//! Validating one input against its descriptions, and mending its layout. The work is `casemill-ctd`'s; this
//! turns its reports into findings.

use std::io::{self, Read};

use casemill_ctd::{Description, Options, Source, Violation};
use casemill_io::{Input, Packing};

use super::{
    Finding, Severity, Validator,
    input::{InputOutcome, Origin},
    target::NewText,
};
use crate::{Entry, Error};

/// An entry as a source of text for a description: decompressed and in UTF-8.
#[derive(Debug)]
pub struct EntryText {
    entry: Entry,
    /// What had to be undone when it was last opened.
    packing: Packing,
}

impl From<Entry> for EntryText {
    fn from(entry: Entry) -> Self {
        Self { entry, packing: Packing::default() }
    }
}

impl Source for EntryText {
    fn name(&self) -> String {
        self.entry.name()
    }

    fn open(&mut self) -> io::Result<Box<dyn Read + '_>> {
        let (text, packing) = Input::decode_with_packing(self.entry.open()?)?;
        self.packing = packing;
        Ok(text)
    }

    fn is_rereadable(&self) -> bool {
        self.entry.is_rereadable()
    }
}

impl Validator<'_> {
    fn options(&self) -> Options {
        let mut options = Options::default();
        options.crlf = self.rules.crlf;
        options.kernel = self.mill.config().kernel;
        options
    }

    /// Validates `entry` against each of `descriptions`, up to the first that refuses it for more than its layout.
    pub(super) fn read_described(
        &self,
        descriptions: &[Description],
        entry: &Entry,
        origin: Origin,
    ) -> InputOutcome {
        let name = entry.name();
        let mut outcome = InputOutcome::default();
        outcome.report.file = name.clone();
        let mut text = EntryText::from(entry.clone());
        for description in descriptions {
            outcome.report.description = Some(description.name().into());
            let findings = &mut outcome.report.findings;
            let report = match description.check(&mut text, &self.options()) {
                Ok(report) => report,
                Err(error) => {
                    outcome.is_legal = false;
                    findings.push(finding_of_error(&name, error));
                    break;
                }
            };
            (outcome.report.cases, outcome.report.bytes) = (report.cases, report.bytes);
            for fault in report.layout {
                if findings.iter().all(|known| known.rule != fault.data.rule) {
                    findings.push(fault.into());
                    outcome.fixable_findings += 1;
                }
            }
            outcome.is_legal = report.violation.is_none();
            findings.extend(report.violation.map(Finding::from));
            if !outcome.is_legal {
                break;
            }
        }
        self.mill.progress().advance(outcome.report.bytes, outcome.report.cases);

        if let Some(finding) = origin.fault_of_packing(&name, text.packing) {
            outcome.fixable_findings += usize::from(finding.rule == "encoding");
            outcome.report.findings.insert(0, finding);
        }
        outcome
    }

    /// Writes the text of `input` again, with the layout that `descriptions` want.
    pub(super) fn write_tidy_described(
        &self,
        descriptions: &[Description],
        input: &Entry,
        new: &mut NewText,
    ) -> Result<(), Error> {
        let mut text = EntryText::from(input.clone());
        let mut reports = Vec::new();
        for description in descriptions {
            reports.push((description, description.check(&mut text, &self.options())?));
        }
        // The strictest has found every fault. If that is none, only the encoding is wrong, and mending just copies.
        if let Some((description, report)) =
            reports.iter().max_by_key(|(_, report)| report.layout.len())
        {
            description.mend(&mut text, report, new)?;
        }
        Ok(())
    }
}

impl From<Violation> for Finding {
    fn from(violation: Violation) -> Self {
        Self { command: Some(violation.command), ..Self::located(violation.data, 1) }
    }
}

/// The finding for the `error` that stopped the validation of the input `name`.
fn finding_of_error(name: &str, error: casemill_ctd::Error) -> Finding {
    match error {
        casemill_ctd::Error::Mistake(mistake) => {
            let finding = Finding::located(*mistake, 1);
            let message = format!("{}, while reading {name}", finding.message);
            Finding { severity: Severity::Failure, message, ..finding }
        }
        // The file was read, and is not what it should be. That is invalid, not unreadable.
        casemill_ctd::Error::Io(casemill_io::Error::Read { source, .. })
            if source.kind() == io::ErrorKind::Unsupported =>
        {
            Finding::at_start(name, "unsupported-format", &source.to_string())
        }
        other => Finding::from_error(name.into(), &other.into()),
    }
}
