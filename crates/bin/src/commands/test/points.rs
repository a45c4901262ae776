//! The points that a program earns on a suite with subtasks: all of a subtask's, if it passes all its tests.

use casemill_gen::Subtask;
use casemill_grade::{Grade, Tests};
use casemill_io::Problem;
use casemill_judge::BoundFlags;
use serde_json::{Value, json};

use crate::text::{bounds_of, counted, table};

/// The subtasks that the tests at hand are in.
pub(super) struct Scoring {
    problem: Problem,
    subtasks: Vec<SubtaskTests>,
}

struct SubtaskTests {
    /// Its number in the suite, from 1.
    number: usize,
    subtask: Subtask,
    /// The indices of its tests.
    tests: Vec<usize>,
    /// How many of those that the suite's record lists are not among them.
    missing: usize,
}

impl Scoring {
    /// It is `None` unless some of `tests` are in a subtask.
    pub(super) fn of(tests: &Tests) -> Option<Self> {
        let record = tests.record.as_ref()?;
        let subtask = |(index, &subtask): (usize, &Subtask)| {
            let places = tests.tests.iter().map(|test| test.recorded.as_ref()).enumerate();
            let own = places.filter_map(|(test, place)| Some((test, place?)));
            let own = own.filter(|(_, place)| place.subtask == Some(index));
            let listed = own.clone().filter(|(_, place)| place.is_listed).count();
            let missing = record.inputs_of(Some(index)).len().saturating_sub(listed);
            let tests: Vec<_> = own.map(|(test, _)| test).collect();
            (!tests.is_empty()).then_some(SubtaskTests {
                number: index + 1,
                subtask,
                tests,
                missing,
            })
        };
        let subtasks: Vec<_> = record.subtasks.iter().enumerate().filter_map(subtask).collect();
        (!subtasks.is_empty()).then_some(Self { problem: record.problem, subtasks })
    }

    /// A warning for each subtask whose points are given on only some of its tests.
    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        self.subtasks.iter().filter(|it| it.missing > 0).map(|it| {
            format!(
                "subtask {} is judged without {} that the suite's record lists",
                it.number,
                counted(it.missing, "test")
            )
        })
    }

    pub(super) fn possible(&self) -> u64 {
        self.subtasks.iter().map(|it| u64::from(it.subtask.points)).sum()
    }

    pub(super) fn earned(&self, grade: &Grade) -> u64 {
        self.subtasks.iter().map(|it| u64::from(it.earned(grade))).sum()
    }

    /// The points of `grade` in each subtask and in all, such as `20 + 30 + 0 = 50`.
    pub(super) fn sum(&self, grade: &Grade) -> String {
        let terms: Vec<_> = self.subtasks.iter().map(|it| it.earned(grade).to_string()).collect();
        match &terms[..] {
            [only] => only.clone(),
            _ => format!("{} = {}", terms.join(" + "), self.earned(grade)),
        }
    }

    /// A row for each subtask.
    pub(super) fn table(&self) -> String {
        let mut rows = vec![["subtask", "points", "tests", "bounds"].map(String::from)];
        for SubtaskTests { number, subtask, tests, .. } in &self.subtasks {
            let (points, bounds) = (subtask.points.to_string(), bounds_of(subtask, self.problem));
            rows.push([number.to_string(), points, tests.len().to_string(), bounds]);
        }
        table(&rows, &[0, 1, 2])
    }

    /// How `grade` did on each subtask.
    pub(super) fn json(&self, grade: &Grade) -> impl Iterator<Item = Value> {
        self.subtasks.iter().map(move |it| {
            json!({
                "number": it.number,
                "bounds": BoundFlags::stating(&it.subtask.bounds, self.problem),
                "verdict": grade.verdict_name_on(it.tests.iter().copied()),
                "points": it.earned(grade),
                "max_points": it.subtask.points,
            })
        })
    }
}

impl SubtaskTests {
    fn earned(&self, grade: &Grade) -> u32 {
        let has_passed =
            |&test: &usize| grade.results[test].as_ref().is_some_and(|it| it.failure.is_none());
        if self.tests.iter().all(has_passed) { self.subtask.points } else { 0 }
    }
}
