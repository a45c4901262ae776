//! All that `test` has found. `text.rs` shows it to a person, and `data.rs` to a program.

use std::{collections::HashMap, time::Duration};

use casemill_grade::{Grade, NotRun, Test, Tests, TimeLimitAdvice, Verification};
use casemill_judge::skipped_files_note;
use casemill_run::Program;

use super::points::Scoring;
use crate::Outcome;

pub(super) struct Report {
    pub(super) tests: Tests,
    /// The subtasks, if the tests are of a suite that has some.
    pub(super) scoring: Option<Scoring>,
    pub(super) programs: Vec<ProgramReport>,
    pub(super) time_limit: Duration,
    pub(super) memory_limit: u64,
    /// Whether the programs are a package's own submissions.
    pub(super) is_package: bool,
    /// Whether they are, and none of them is in `accepted`.
    lacks_accepted: bool,
    pub(super) advice: Option<TimeLimitAdvice>,
    pub(super) notes: Vec<String>,
}

pub(super) struct ProgramReport {
    pub(super) grade: Grade,
    /// For a package's submission, the folder that says what it must get.
    pub(super) folder: Option<String>,
    /// For a package's submission, how it has failed to get that.
    pub(super) surprise: Option<String>,
    /// What is probably behind its failure.
    pub(super) likely_cause: Option<String>,
}

/// A sub-folder of tests.
pub(super) struct Group<'a> {
    pub(super) name: &'a str,
    /// The indices of its tests.
    pub(super) tests: Vec<usize>,
}

impl Report {
    /// The report on programs that the user has named, which had the limits of `template`.
    pub(super) fn of_programs(tests: Tests, template: &Program, grades: Vec<Grade>) -> Self {
        let program =
            |grade| ProgramReport { grade, folder: None, surprise: None, likely_cause: None };
        let programs: Vec<_> = grades.into_iter().map(program).collect();
        Self {
            notes: skipped_files_note(tests.skipped.clone()).into_iter().collect(),
            scoring: Scoring::of(&tests),
            tests,
            programs,
            time_limit: template.time_limit,
            memory_limit: template.memory_limit,
            is_package: false,
            lacks_accepted: false,
            advice: None,
        }
    }

    pub(super) fn of_package(mut tests: Tests, template: &Program, verified: Verification) -> Self {
        let lacks_accepted = !verified.has_accepted();
        if lacks_accepted {
            tests
                .warnings
                .push("the package must have a submission in submissions/accepted".into());
        }
        tests.warnings.extend(verified.warnings);
        let skipped = [tests.skipped.clone(), verified.skipped].concat();
        let programs = verified.submissions.into_iter().map(|judged| ProgramReport {
            grade: judged.grade,
            folder: Some(judged.folder),
            surprise: judged.surprise,
            likely_cause: None,
        });
        Self {
            scoring: Scoring::of(&tests),
            tests,
            programs: programs.collect(),
            time_limit: verified.time_limit,
            memory_limit: template.memory_limit,
            is_package: true,
            lacks_accepted,
            advice: verified.advice,
            notes: skipped_files_note(skipped).into_iter().collect(),
        }
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        let wrong = self.tests.wrong_answer_files.iter().map(|fault| {
            format!("wrong answer file: {fault}; programs are judged by the right answers")
        });
        let incomplete = self.scoring.iter().flat_map(Scoring::warnings);
        wrong.chain(incomplete).chain(self.tests.warnings.iter().cloned())
    }

    /// The groups, in the order of their first tests.
    pub(super) fn groups(&self) -> Vec<Group<'_>> {
        let mut groups: Vec<Group> = Vec::new();
        let mut places = HashMap::new();
        for (index, test) in self.tests.tests.iter().enumerate() {
            let Some(name) = test.group.as_deref() else { continue };
            let place = *places.entry(name).or_insert_with(|| {
                groups.push(Group { name, tests: Vec::new() });
                groups.len() - 1
            });
            groups[place].tests.push(index);
        }
        groups
    }

    /// Whether there is neither a run nor a compile error to show.
    pub(super) fn is_blank(&self) -> bool {
        self.programs.iter().all(|it| it.is_untested() && it.grade.runs().next().is_none())
    }

    /// Why the first output that could not be saved was not.
    pub(super) fn save_error(&self) -> Option<&str> {
        let mut runs = self.programs.iter().flat_map(|program| program.grade.runs());
        runs.find_map(|(_, result)| result.failure.as_ref()?.save_error.as_deref())
    }

    pub(super) fn outcome(&self) -> Outcome {
        // A real judge would use a package's wrong answer file, and fail its right submissions.
        let is_negative = if self.is_package {
            self.lacks_accepted
                || !self.tests.wrong_answer_files.is_empty()
                || self.programs.iter().any(|program| program.surprise.is_some())
        } else {
            self.programs.iter().any(|program| !program.grade.has_passed())
        };
        if self.programs.iter().any(ProgramReport::is_untested) || self.save_error().is_some() {
            Outcome::Failure
        } else if is_negative {
            Outcome::Negative
        } else {
            Outcome::Success
        }
    }
}

impl ProgramReport {
    fn is_untested(&self) -> bool {
        matches!(self.grade.not_run, Some(NotRun::NotTested(_)))
    }

    /// The number of tests that it has passed.
    pub(super) fn passed(&self) -> usize {
        self.grade.runs().filter(|(_, result)| result.failure.is_none()).count()
    }
}

/// The note for a `program` that has failed `test` only because of its line ends.
pub(super) fn crlf_note(program: &str, test: &Test) -> String {
    format!(
        "{} has CRLF line ends, and {program} passes it with LF; \
         a program that reads whole lines finds a CR at the end of each",
        test.name
    )
}
