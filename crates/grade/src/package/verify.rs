//! Running a package's own submissions, to see that each gets what it is meant to get.
//!
//! Most packages state no time limit, since it follows from their submissions. Those that must be within
//! the limit are then run first, with plenty of time. Their slowest run sets the limit for the others.

use std::{path::Path, time::Duration};

use casemill_compile::Compiler;
use casemill_run::Program;

use super::{
    Package, SlowestRun, TimeLimitAdvice,
    expectations::{Bound, Expectations, Rule},
    has_extension,
};
use crate::{Error, Grade, Grader, NotRun, Submission, Test, Verdict, submission::children};

/// The time of a run while the limit is still being looked for. No contest allows more.
const OPEN_TIME_LIMIT: Duration = Duration::from_secs(30);

/// The extensions of notes, which are no submissions wherever they lie.
const NOTE_EXTENSIONS: [&str; 4] = ["md", "txt", "yaml", "pdf"];

/// What a package's submissions got.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verification {
    /// The submissions, in the order of their names.
    pub submissions: Vec<Judged>,
    /// The time limit that they were judged by.
    pub time_limit: Duration,
    /// `None` if no submission that must pass was run.
    pub advice: Option<TimeLimitAdvice>,
    /// The names of files that are no submissions, or of which nothing is expected.
    pub skipped: Vec<String>,
}

/// One submission's grade, and whether it is the expected one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judged {
    /// Its grade, under a name such as `accepted/ada.cpp`.
    pub grade: Grade,
    /// Its folder, such as `accepted`.
    pub folder: String,
    /// How the grade differs from what is expected, if it does.
    pub surprise: Option<String>,
}

/// A submission that has not been run yet.
struct Candidate {
    name: String,
    folder: String,
    program: Program,
    rules: Vec<Rule>,
}

impl Package {
    /// Judges the package's submissions on its `tests`. They get the limits and files of `template`, but the
    /// time limit is `time_limit`, or else follows from the submissions.
    pub fn verify(
        &self,
        tests: &[Test],
        template: &Program,
        time_limit: Option<Duration>,
        compiler: &Compiler,
        grader: &Grader,
    ) -> Result<Verification, Error> {
        let (candidates, skipped) = self.candidates(template, compiler)?;
        let grade_all = |candidates: Vec<Candidate>, time_limit, grader: &Grader| {
            let mut programs = Vec::new();
            for Candidate { name, program, .. } in &candidates {
                let mut program = program.clone();
                program.time_limit = time_limit;
                programs.push((name.clone(), program));
            }
            let submissions = Submission::compile_all(&programs, compiler, grader.jobs);
            let grades = grader.grade(&submissions, tests)?;
            Ok::<_, Error>(candidates.into_iter().zip(grades).collect::<Vec<_>>())
        };

        let (first, others): (Vec<_>, Vec<_>) = candidates
            .into_iter()
            .partition(|candidate| time_limit.is_none() && candidate.sets_time_limit());
        let patient = Grader { overtime: 0.0, stops_at_time_out: true, ..grader.clone() };
        let mut graded = grade_all(first, OPEN_TIME_LIMIT, &patient)?;
        let margins = self.settings.margins;
        let time_limit = time_limit.unwrap_or_else(|| {
            let ended = slowest_runs(&graded, Bound::Lower, tests).filter(|run| !run.was_stopped);
            margins.limit_above(ended.map(|run| run.time).max().unwrap_or_default())
        });
        // A too-slow program is given time to show whether it keeps its margin.
        let overtime = grader.overtime.max(margins.limit_to_too_slow - 1.0);
        graded.extend(grade_all(others, time_limit, &Grader { overtime, ..grader.clone() })?);
        graded.sort_by(|(a, _), (b, _)| alphanumeric_sort::compare_str(&a.name, &b.name));

        let length = |run: &SlowestRun| (run.was_stopped, run.time);
        let slowest_accepted = slowest_runs(&graded, Bound::Lower, tests).max_by_key(length);
        let fastest_too_slow = slowest_runs(&graded, Bound::Upper, tests).min_by_key(length);
        Ok(Verification {
            submissions: graded.into_iter().map(|(it, grade)| it.judged(grade, tests)).collect(),
            time_limit,
            advice: slowest_accepted.map(|run| margins.advise(run, fastest_too_slow)),
            skipped,
        })
    }

    /// The programs in the folders of `submissions`, and the names of what else is in them.
    fn candidates(
        &self,
        template: &Program,
        compiler: &Compiler,
    ) -> Result<(Vec<Candidate>, Vec<String>), Error> {
        let expectations = Expectations::of(self)?;
        let last_name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        let submissions = self.root.join("submissions");
        let (mut candidates, mut skipped) = (Vec::new(), Vec::new());
        for folder_path in children(&submissions)? {
            let folder = last_name(&folder_path);
            let copies = self.temporary.path().join("submissions").join(&folder);
            for path in children(&folder_path)? {
                let name = format!("{folder}/{}", last_name(&path));
                let rules = expectations.rules(&folder, &name);
                let is_note = !compiler.is_source(&path)
                    && NOTE_EXTENSIONS.iter().any(|extension| has_extension(&path, extension));
                if rules.is_empty() || is_note {
                    skipped.push(format!("submissions/{name}"));
                    continue;
                }
                let path = self.settings.constants.put_into_program(&path, &copies)?;
                let program = template.with_command(path, &[], &[]);
                candidates.push(Candidate { name, folder: folder.clone(), program, rules });
            }
        }
        if candidates.is_empty() {
            let reason =
                "there is no submission in a folder such as `accepted`; name a program to test";
            return Err(Error::unusable(&submissions, reason));
        }
        Ok((candidates, skipped))
    }
}

impl Candidate {
    /// Whether it must be within the time limit on every test.
    fn sets_time_limit(&self) -> bool {
        self.rules
            .iter()
            .any(|rule| rule.is_about_all_tests() && rule.bound() == Some(Bound::Lower))
    }

    fn judged(self, grade: Grade, tests: &[Test]) -> Judged {
        let surprise = match &grade.not_run {
            Some(NotRun::CompileError(_)) => Some("it must compile".into()),
            Some(NotRun::NotTested(_)) => Some("it could not be tested".into()),
            None => self.rules.iter().find_map(|rule| rule.breach(&grade, tests)),
        };
        Judged { grade, folder: self.folder, surprise }
    }
}

/// For each rule that gives this `bound`, the longest run that it is about.
fn slowest_runs(
    graded: &[(Candidate, Grade)],
    bound: Bound,
    tests: &[Test],
) -> impl Iterator<Item = SlowestRun> {
    graded.iter().flat_map(move |(candidate, grade)| {
        let rules = candidate.rules.iter().filter(move |rule| rule.bound() == Some(bound));
        rules.filter_map(|rule| {
            let (test, result) =
                rule.runs(grade, tests).max_by_key(|(_, run)| (run.was_stopped, run.time))?;
            // A too-slow program that only crashes early says nothing about time.
            let says_nothing = result.verdict().is_some_and(|it| it != Verdict::TimeLimit)
                && rule.bound() == Some(Bound::Upper);
            (!says_nothing).then(|| SlowestRun {
                program: grade.name.clone(),
                test: test.name.clone(),
                time: result.time,
                was_stopped: result.was_stopped,
            })
        })
    })
}
