//! Strict validation of a judge's data.
//!
//! The reader in `casemill-io` is generous: it takes any white space, and boards of any size. A
//! contestant's program may rely on every word of the statement, so a judge's data must be held to
//! more. Validation uses that same reader to prove each case legal, and adds three checks: the
//! spacing, the bounds, and whether the answer files are right. All happen in one reading of the input.
//!
//! Whatever is wrong becomes a [`Finding`], and each test gets one [`Report`]. For example, a legal
//! board with a space at the end of each of its 3 rows gives one finding, with the rule
//! `trailing-space`, the place of the first such space, and a count of 3.
//!
//! From the outside in:
//!
//! - This file goes through a test set, and adds what concerns the set as a whole: missing answers,
//!   orphans and [`duplicates`].
//! - [`fix`] rewrites an input whose only errors are of spacing.
//! - [`answers`] compares a test's answer files while its input is read.
//! - [`input`] reads one input, and gathers what the workers found in each [`batch`].
//! - [`described`] takes the place of those two for a problem that is given by a description.

mod answers;
mod batch;
mod case_faults;
mod described;
mod duplicates;
mod finding;
mod fix;
mod input;

use casemill_ctd::Description;
use casemill_io::Input;
use casemill_par::Mill;

use self::{
    answers::AnswerFiles,
    duplicates::Duplicates,
    input::{InputOutcome, Origin},
};
pub use self::{
    described::EntryText,
    finding::{Finding, Report, Severity},
};
use crate::{Descriptions, Entry, Rules, Test, TestSet};

/// Checks the spacing and the bounds of inputs, and that their answer files are right.
#[derive(Clone, Copy, Debug)]
pub struct Validator<'a> {
    mill: &'a Mill,
    rules: Rules,
    fixes: bool,
    descriptions: Option<&'a Descriptions>,
}

impl<'a> Validator<'a> {
    /// A validator that changes no file.
    pub fn new(mill: &'a Mill, rules: Rules) -> Self {
        Self { mill, rules, fixes: false, descriptions: None }
    }

    /// Whether to rewrite each input on disk whose only errors are of spacing or encoding. No number
    /// changes, and a file that someone else changes meanwhile is not replaced.
    pub fn fixing(self, fixes: bool) -> Self {
        Self { fixes, ..self }
    }

    /// Holds each test that has `descriptions` to those, and not to a built-in problem. Its answer files are then
    /// only paired with it, since nothing tells what is right.
    pub fn described_by(self, descriptions: &'a Descriptions) -> Self {
        Self { descriptions: Some(descriptions), ..self }
    }

    /// [`Validator::input`] for an `entry` that must follow `descriptions`.
    pub fn described_input(&self, descriptions: &[Description], entry: &Entry) -> Report {
        let origin = Origin { may_be_compressed: false, may_be_endless: true };
        self.read_described(descriptions, entry, origin).report
    }

    fn descriptions_of(&self, test: &Test) -> &'a [Description] {
        self.descriptions.map_or(&[], |descriptions| descriptions.of(&test.input))
    }

    /// Validates `input` as a judged program would get it. A compressed input is therefore invalid.
    pub fn input(&self, input: Input) -> Report {
        let origin = Origin { may_be_compressed: false, may_be_endless: true };
        self.read_input(input, origin, None).report
    }

    /// Gives `emit` a report on each test of `set`, then on each orphan and each failure.
    pub fn set(&self, set: &TestSet, mut emit: impl FnMut(Report)) {
        // If a set has no answers at all, they have probably not been generated yet.
        let has_answers =
            !set.orphans.is_empty() || set.tests.iter().any(|test| !test.answers.is_empty());
        let if_missing = if has_answers { Severity::Error } else { Severity::Warning };
        let mut duplicates = Duplicates::default();
        for test in &set.tests {
            let validator = Self { rules: self.rules.for_test(test), ..*self };
            let InputOutcome { mut report, is_legal, .. } = validator.validate_test(test);
            let mut add = |severity, rule, message: &str| {
                report.findings.push(Finding::new(severity, test.input.name(), rule, message));
            };
            if is_legal && report.cases == 0 {
                add(Severity::Warning, "no-cases", "the input has no case");
            }
            if test.wants_answer && test.answers.is_empty() {
                add(if_missing, "missing-answer", "the input has no answer file");
            }
            if is_legal
                && test.input.is_rereadable()
                && let Some(earlier) = duplicates.add(&test.input, report.bytes)
            {
                let message = format!("the input is a duplicate of {earlier}");
                add(Severity::Warning, "duplicate", &message);
            }
            emit(report);
        }
        for orphan in &set.orphans {
            let message = "the answer file has no input";
            let finding = Finding::new(Severity::Error, orphan.name(), "orphan-answer", message);
            emit(Report::with_only(finding));
        }
        for (name, error) in &set.failures {
            emit(Report::with_only(Finding::from_error(name.clone(), error)));
        }
    }

    /// Validates one test, and fixes its input if that is wanted and possible.
    fn validate_test(&self, test: &Test) -> InputOutcome {
        // The metadata is taken before the validation, so that any later change stops the rewrite.
        let file_to_fix = test.input.file().filter(|_| self.fixes);
        let metadata = file_to_fix.and_then(|path| path.metadata().ok());
        let (mut outcome, answer_findings) = self.read_test(test);
        if self.fixes && outcome.is_fixable() {
            self.fix(test, file_to_fix, metadata.as_ref(), &mut outcome);
        }
        outcome.report.answers = test.answers.iter().map(|answer| answer.name()).collect();
        outcome.report.findings.extend(answer_findings);
        outcome
    }

    /// Reads the files of a test once. Returns the outcome for its input, and the findings in its answers.
    fn read_test(&self, test: &Test) -> (InputOutcome, Vec<Finding>) {
        let Test { input: mut entry, mut answers, .. } = test.clone();
        let name = entry.name();
        let origin = Origin::of(&entry);
        if let descriptions @ [_, ..] = self.descriptions_of(test) {
            return (self.read_described(descriptions, &entry, origin), Vec::new());
        }
        let input = match entry.input() {
            Ok(input) => input,
            Err(error) => {
                let report = Report::with_only(Finding::from_error(name, &error));
                return (InputOutcome { report, ..InputOutcome::default() }, Vec::new());
            }
        };
        let has_answers = !answers.is_empty();
        let mut answer_files = AnswerFiles::open(&mut answers);
        let mut compare = |right| {
            answer_files.compare(&right);
            Ok(())
        };
        let outcome = self.read_input(input, origin, has_answers.then_some(&mut compare));
        let answer_findings = answer_files.finish(outcome.is_legal);
        (outcome, answer_findings)
    }
}
