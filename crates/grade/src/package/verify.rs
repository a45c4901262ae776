//! Running a package's own submissions, to see that each gets what it is meant to get.
//!
//! Most packages state no time limit, since it follows from their submissions. Those that must be within
//! the limit are then run first, with plenty of time. Their slowest run sets the limit for the others.

use std::time::Duration;

use casemill_compile::Compiler;
use casemill_run::Program;

use super::{
    Package, TimeLimitAdvice,
    candidates::{Candidate, Found},
    expectations::{Bound, Rule},
    timing::Timer,
};
use crate::{Error, Grade, Grader, NotRun, Submission, Test};

/// The time of a run while the limit is still being looked for. No contest allows more.
const OPEN_TIME_LIMIT: Duration = Duration::from_secs(30);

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
    /// What is odd about `submissions.yaml`.
    pub warnings: Vec<String>,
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

/// A submission that has been run.
pub(super) struct Graded {
    candidate: Candidate,
    pub(super) submission: Submission,
    pub(super) grade: Grade,
}

impl Verification {
    /// Whether there is a submission in `accepted`. Without one, nothing shows that the tests can be passed.
    pub fn has_accepted(&self) -> bool {
        self.submissions.iter().any(|judged| judged.folder == "accepted")
    }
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
        let found = self.find_submissions(tests, compiler);
        let Found { candidates, skipped, warnings } =
            found.map_err(|error| self.unpacked.reword_error(error))?;
        let grade_all = |candidates: Vec<Candidate>, time_limit, grader: &Grader| {
            let mut template = template.clone();
            template.time_limit = time_limit;
            let submissions = self.compile(&candidates, &template, compiler, grader.jobs);
            let grades = grader.grade(&submissions, tests)?;
            let all = candidates.into_iter().zip(submissions).zip(grades);
            let graded = |((candidate, submission), grade)| Graded { candidate, submission, grade };
            Ok::<Vec<_>, Error>(all.map(graded).collect())
        };
        let margins = self.settings.margins;
        let timer = Timer { tests, grader, margins };

        let (first, others): (Vec<_>, Vec<_>) = candidates
            .into_iter()
            .partition(|candidate| time_limit.is_none() && candidate.sets_time_limit());
        let patient = Grader { overtime: 0.0, stops_at_time_out: true, ..grader.clone() };
        let mut graded = grade_all(first, OPEN_TIME_LIMIT, &patient)?;
        timer.retime_slowest_accepted(&mut graded)?;
        let time_limit = time_limit.unwrap_or_else(|| timer.limit_above_accepted(&graded));
        // A too-slow program is given time to show whether it keeps its margin.
        let overtime = grader.overtime.max(margins.limit_to_too_slow - 1.0);
        graded.extend(grade_all(others, time_limit, &Grader { overtime, ..grader.clone() })?);
        graded.sort_by(|a, b| alphanumeric_sort::compare_str(&a.grade.name, &b.grade.name));

        timer.retime_slowest_accepted(&mut graded)?;
        let advice = timer.advise(&graded, time_limit)?;
        let submissions = graded.into_iter().map(|graded| graded.judged(tests)).collect();
        Ok(Verification { submissions, time_limit, advice, skipped, warnings })
    }

    fn compile(
        &self,
        candidates: &[Candidate],
        template: &Program,
        compiler: &Compiler,
        jobs: usize,
    ) -> Vec<Submission> {
        let named = |it: &Candidate| (it.name.clone(), template.with_command(&it.path, &[], &[]));
        let programs: Vec<_> = candidates.iter().map(named).collect();
        let mut submissions = Submission::compile_all(&programs, compiler, jobs);
        for (submission, candidate) in submissions.iter_mut().zip(candidates) {
            if let Some(obstacle) = &candidate.obstacle {
                submission.program = Err(NotRun::NotTested(obstacle.clone()));
            }
            if let Err(NotRun::CompileError(why) | NotRun::NotTested(why)) = &mut submission.program
            {
                *why = self.unpacked.reword(why);
            }
        }
        submissions
    }
}

impl Graded {
    /// Its rules that make its times this `bound` of the time limit.
    pub(super) fn rules_that_give(&self, bound: Bound) -> impl Iterator<Item = &Rule> {
        self.candidate.rules.iter().filter(move |rule| rule.bound() == Some(bound))
    }

    fn judged(self, tests: &[Test]) -> Judged {
        let Self { candidate, grade, .. } = self;
        let surprise = match &grade.not_run {
            Some(NotRun::CompileError(_)) => Some("it must compile".into()),
            Some(NotRun::NotTested(_)) => Some("it could not be tested".into()),
            None => candidate.rules.iter().find_map(|rule| rule.breach(&grade, tests)),
        };
        Judged { grade, folder: candidate.folder, surprise }
    }
}
