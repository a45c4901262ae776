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
//! - This file goes through a test set, and adds what concerns the set as a whole: orphans, [`duplicates`],
//!   gaps in the [`numbering`], and boards that are [`repeats`].
//! - [`repair`] validates one test and decides what to mend, with what [`set_files`] knows of the others.
//! - [`answers`] compares a test's answer files while its input is read, and [`answer_form`] checks their form.
//! - [`input`] reads one input, and gathers what the workers found in each [`batch`].
//! - [`described`] takes the place of those two for a problem that is given by a description.
//! - [`rewrite`] makes the new text of a file. Its [`target`] is the file itself, or a [`copy`] of the set.

mod answer_form;
mod answers;
mod batch;
mod case_faults;
mod copy;
mod described;
mod duplicates;
mod finding;
mod input;
mod numbering;
mod recorded;
mod repair;
mod repeats;
mod rewrite;
mod set_files;
mod target;

use std::collections::HashMap;

use casemill_ctd::Description;
use casemill_io::Input;
use casemill_par::Mill;

use self::{
    answers::{AnswerFiles, AnswerOutcome},
    copy::RepairedFiles,
    duplicates::Duplicates,
    input::{AnswerSink, InputOutcome, Origin},
    repair::TestRepair,
    repeats::SeenBoards,
    set_files::SetFiles,
};
pub use self::{
    described::EntryText,
    finding::{Finding, Remedy, Report, Severity},
    repeats::{Repeat, Repeats},
};
use crate::{Descriptions, Entry, Rules, Test, TestSet};

/// Checks the spacing and the bounds of inputs, and that their answer files are right.
#[derive(Clone, Copy, Debug)]
pub struct Validator<'a> {
    mill: &'a Mill,
    rules: Rules,
    fixes: bool,
    fixes_answers: bool,
    descriptions: Option<&'a Descriptions>,
}

impl<'a> Validator<'a> {
    /// A validator that changes no file.
    pub fn new(mill: &'a Mill, rules: Rules) -> Self {
        Self { mill, rules, fixes: false, fixes_answers: false, descriptions: None }
    }

    /// Whether to rewrite each input on disk whose only errors are of spacing or encoding, and to mend the form of
    /// answer files. No number changes, and a file that someone else changes meanwhile is not replaced.
    pub fn fixing(self, fixes: bool) -> Self {
        Self { fixes, ..self }
    }

    /// Whether to write the right answers over wrong ones, and where they are missing. That is done for each
    /// input that is valid but for its spacing or encoding. The form of answer files is mended too.
    pub fn fixing_answers(self, fixes_answers: bool) -> Self {
        Self { fixes_answers, ..self }
    }

    /// Holds each test that has `descriptions` to those, and not to a built-in problem. Of its answer files only
    /// the form is then checked, since nothing tells what is right.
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
        self.read_input(input, origin, None, 0).report
    }

    /// Gives `emit` a report on each test of `set`, then on each orphan and each failure.
    pub fn set(&self, set: &TestSet, mut emit: impl FnMut(Report)) {
        self.go_through(set, None, &mut emit);
    }

    /// [`Validator::set`], with the repairs made in place unless there is a `copy` for them.
    fn go_through(
        &self,
        set: &TestSet,
        copy: Option<&RepairedFiles>,
        emit: &mut dyn FnMut(Report),
    ) {
        let files = SetFiles::new(set, copy, self.fixes_answers);
        let gaps = numbering::gaps(set);
        // Each subtask is scored by itself, so it may need a test that another has too.
        let mut duplicates_by_subtask = HashMap::<_, Duplicates>::new();
        let mut seen_boards = SeenBoards::default();
        for (index, test) in set.tests.iter().enumerate() {
            let validator = Self { rules: self.rules.for_test(test), ..*self };
            let TestRepair { test: Test { input, .. }, outcome, .. } =
                TestRepair::run(validator, &files, test.clone(), seen_boards.room());
            let InputOutcome { mut report, is_legal, boards, .. } = outcome;
            report.repeats = seen_boards.add(input.name(), boards);
            let mut warn = |rule, message: &str| {
                report.findings.push(Finding::new(Severity::Warning, input.name(), rule, message));
            };
            if is_legal && report.cases == 0 {
                warn("no-cases", "the input has no case");
            }
            let subtask = test.recorded.as_ref().and_then(|recorded| recorded.subtask);
            let duplicates = duplicates_by_subtask.entry(subtask).or_default();
            if is_legal
                && input.is_rereadable()
                && let Some(earlier) = duplicates.add(&input, report.bytes)
            {
                warn("duplicate", &format!("the input is a duplicate of {earlier}"));
            }
            if let Some(message) = gaps.get(&index) {
                warn("numbering-gap", message);
            }
            recorded::name_source_of_bounds(&mut report, test, &self.rules);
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

    /// Reads the files of `test`. Returns the outcome for its input, and one for each answer file.
    fn read_test(&self, test: &Test, hashed_boards: usize) -> (InputOutcome, Vec<AnswerOutcome>) {
        let crlf = self.rules.crlf;
        if let descriptions @ [_, ..] = self.descriptions_of(test) {
            let answers = test.answers.iter().map(|file| AnswerOutcome::of_described(file, crlf));
            let outcome = self.read_described(descriptions, &test.input, Origin::of(&test.input));
            return (outcome, answers.collect());
        }
        let (mut entry, mut answers) = (test.input.clone(), test.answers.clone());
        let input = match entry.input() {
            Ok(input) => input,
            Err(error) => {
                let report = Report::with_only(Finding::from_error(test.input.name(), &error));
                return (InputOutcome { report, ..InputOutcome::default() }, Vec::new());
            }
        };
        let mut answer_files = AnswerFiles::open(&mut answers);
        let mut compare = |right| {
            answer_files.compare(&right);
            Ok(())
        };
        let sink = (!test.answers.is_empty()).then_some::<AnswerSink>(&mut compare);
        let outcome = self.read_input(input, Origin::of(&test.input), sink, hashed_boards);
        let problem = outcome.report.problem.filter(|_| outcome.is_legal);
        (outcome, answer_files.finish(problem, crlf))
    }
}
