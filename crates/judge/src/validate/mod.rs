//! Strict validation of a judge's data.

mod breaches;
mod duplicates;
mod finding;
mod input;
mod inspector;
mod rewrite;

use casemill_io::Input;
use casemill_par::Mill;

pub use self::finding::{Finding, Report, Severity};
use self::{
    duplicates::Duplicates,
    input::{Origin, Pass},
};
use crate::{
    Comparison, Error, Rules, Test, TestSet,
    find::{is_unsupported_format, naming},
};

/// Holds inputs to the judge's form and bounds, and their answers to the right ones.
#[derive(Clone, Copy, Debug)]
pub struct Validator<'a> {
    mill: &'a Mill,
    rules: Rules,
    fixes: bool,
}

impl<'a> Validator<'a> {
    /// A validator that changes no file.
    pub fn new(mill: &'a Mill, rules: Rules) -> Self {
        Self { mill, rules, fixes: false }
    }

    /// Whether to rewrite each input on disk whose only faults are of form. No number changes, and
    /// a file that someone else changes meanwhile is not replaced.
    pub fn fixing(self, fixes: bool) -> Self {
        Self { fixes, ..self }
    }

    /// Validates `input` as a judged program would get it: compressed, it is invalid.
    pub fn input(&self, input: Input) -> Report {
        self.pass(input, Origin { may_be_compressed: false, may_be_endless: true }, None).report
    }

    /// Gives `emit` a report on each test of `set`, then on each orphan and each failure.
    pub fn set(&self, set: &TestSet, mut emit: impl FnMut(Report)) {
        // A set without any answers is yet to get them.
        let has_answers =
            !set.orphans.is_empty() || set.tests.iter().any(|test| !test.answers.is_empty());
        let (missing, mut duplicates) =
            (if has_answers { Severity::Error } else { Severity::Warning }, Duplicates::default());
        for test in &set.tests {
            let Pass { mut report, is_whole, .. } = self.test(test);
            let (length, is_empty) = (report.bytes, is_whole && report.cases == 0);
            let mut add = |severity, rule, message: &str| {
                report.findings.push(Finding::new(
                    severity,
                    test.input.name(),
                    rule,
                    message.into(),
                ));
            };
            if is_empty {
                add(Severity::Warning, "no-cases", "the input has no case");
            }
            if test.wants_answer && test.answers.is_empty() {
                add(missing, "missing-answer", "the input has no answer file");
            }
            if is_whole
                && test.input.is_lasting()
                && let Some(earlier) = duplicates.add(&test.input, length)
            {
                add(
                    Severity::Warning,
                    "duplicate",
                    &format!("the input is a duplicate of {earlier}"),
                );
            }
            emit(report);
        }
        for orphan in &set.orphans {
            let message = "the answer file has no input".into();
            emit(Report::only(Finding::new(
                Severity::Error,
                orphan.name(),
                "orphan-answer",
                message,
            )));
        }
        for (name, error) in &set.failures {
            emit(Report::only(Finding::stopped(name.clone(), error)));
        }
    }

    fn test(&self, test: &Test) -> Pass {
        // This comes before the validation, so that a change at any later time stops the rewrite.
        let file = test.input.file().filter(|_| self.fixes);
        let seen = file.and_then(|path| path.metadata().ok());
        let (mut pass, of_answers) = self.read_test(test);
        let findings = &mut pass.report.findings;
        if self.fixes && pass.harmless > 0 && pass.harmless == findings.len() {
            match file.map(|path| self.rewrite(path, seen.as_ref())) {
                Some(Ok(())) => {
                    // Read again, so that the verdict is on the file as it now is.
                    let mut fixed = std::mem::take(findings);
                    fixed.iter_mut().for_each(|finding| finding.severity = Severity::Fixed);
                    (pass, _) = self.read_test(&Test { answers: Vec::new(), ..test.clone() });
                    pass.report.findings.splice(..0, fixed);
                }
                Some(Err(error)) => findings.push(Finding::stopped(test.input.name(), &error)),
                None => {
                    let message =
                        "only a file on disk can be fixed, not one in a zip or a pipe".into();
                    findings.push(Finding::new(
                        Severity::Warning,
                        test.input.name(),
                        "not-fixed",
                        message,
                    ));
                }
            }
        }
        pass.report.answers = test.answers.iter().map(|answer| answer.name()).collect();
        pass.report.findings.extend(of_answers);
        pass
    }

    /// The pass over the input, and the findings in its answers.
    fn read_test(&self, test: &Test) -> (Pass, Vec<Finding>) {
        let (Test { mut input, mut answers, .. }, mut findings) = (test.clone(), Vec::new());
        let name = input.name();
        let is_pipe = !input.is_lasting();
        let origin = Origin {
            may_be_compressed: is_pipe || naming::uncompressed(&name).is_some(),
            may_be_endless: is_pipe,
        };
        let input = match input.input() {
            Ok(input) => input,
            Err(error) => {
                let report = Report::only(Finding::stopped(name, &error));
                return (Pass { report, ..Pass::default() }, findings);
            }
        };
        let mut comparisons = Vec::new();
        for answer in &mut answers {
            comparisons.push((answer.name(), answer.text().map(Comparison::new)));
        }
        let has_answers = !comparisons.is_empty();
        let mut compare = |right| {
            for (name, slot) in &mut comparisons {
                if let Ok(comparison) = slot
                    && let Err(reason) = comparison.expect_all(&right)
                {
                    *slot = Err(Error::reading(name)(reason));
                }
            }
            Ok(())
        };
        let pass = self.pass(input, origin, has_answers.then_some(&mut compare));
        for (name, comparison) in comparisons {
            match comparison.and_then(|open| open.finish().map_err(Error::reading(&name))) {
                Err(error) if is_unsupported_format(&error) => {
                    let message = error.to_string();
                    findings.push(Finding::new(Severity::Error, name, "malformed-answer", message));
                }
                Err(error) => findings.push(Finding::stopped(name, &error)),
                // After a fault in the input, the right answers are not known.
                Ok(_) if !pass.is_whole => {}
                Ok(verdict) => {
                    let found = |rule, count| {
                        let name = &name;
                        move |mismatch| Finding::mismatch(name, rule, mismatch, count)
                    };
                    findings.extend(verdict.first_wrong.map(found("wrong-answer", verdict.wrong)));
                    findings.extend(verdict.malformed.map(found("malformed-answer", 1)));
                }
            }
        }
        (pass, findings)
    }
}
