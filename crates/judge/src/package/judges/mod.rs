//! What each judge needs besides the tests: a list of them, subtasks and points, the time limit, and validators.
//!
//! Each module makes the [`JudgeFiles`] of one judge, and says what it does with them. To add a judge, give it a
//! [`Layout`], its file names in `layout.rs`, and a module here if it reads more than the tests.

mod cms;
mod dmoj;
mod hydro;
mod kattis;

use casemill_gen::Suite;
use casemill_io::{Bounds, Problem};

use super::{File, Layout, layout::TestPaths, settings::Settings};

/// The files that tell a judge about the tests, and what the user must know of them.
#[derive(Debug, Default)]
pub(super) struct JudgeFiles {
    pub(super) files: Vec<File>,
    pub(super) settings: Option<Settings>,
    /// What is left to do by hand, because the layout has no place for it.
    pub(super) notes: Vec<String>,
    /// Why the judge may refuse the package.
    pub(super) warnings: Vec<String>,
}

/// A subtask with its tests.
struct Group<'a> {
    points: u32,
    bounds: Bounds,
    tests: &'a [TestPaths],
}

impl JudgeFiles {
    /// `tests` has the paths of each input of `suite`.
    pub(super) fn new(suite: &Suite, tests: &[TestPaths], layout: Layout) -> Self {
        let groups = groups(suite, tests);
        match layout {
            Layout::Kattis => kattis::legacy_files(suite, &groups),
            Layout::Kattis2025 => kattis::files_of_2025(suite, &groups),
            Layout::Dmoj => dmoj::files(suite, tests, &groups),
            Layout::Hydro => hydro::files(suite, tests, &groups),
            Layout::Cms => cms::files(suite, &groups),
            _ => {
                let notes = points_note(&groups).into_iter().chain(time_limit_note(suite));
                Self { notes: notes.collect(), ..Self::default() }
            }
        }
    }
}

/// A suite without subtasks has no groups. In any other, each test is in one.
fn groups<'a>(suite: &Suite, tests: &'a [TestPaths]) -> Vec<Group<'a>> {
    let group = |tests: &'a [TestPaths]| {
        let subtask = suite.subtasks.get(tests[0].subtask?)?;
        Some(Group { points: subtask.points, bounds: subtask.bounds, tests })
    };
    tests.chunk_by(|a, b| a.subtask == b.subtask).filter_map(group).collect()
}

fn total_points(groups: &[Group]) -> u64 {
    groups.iter().map(|group| u64::from(group.points)).sum()
}

/// A title to start with, where a judge demands one.
fn title(problem: Problem) -> String {
    format!("The {problem}")
}

fn points_note(groups: &[Group]) -> Option<String> {
    let describe = |group: &Group| match group.tests {
        [first, .., last] => {
            format!("{} for tests {} to {}", group.points, first.number, last.number)
        }
        tests => format!("{} for test {}", group.points, tests[0].number),
    };
    let groups: Vec<_> = groups.iter().map(describe).collect();
    (!groups.is_empty()).then(|| {
        format!(
            "this layout has no place for points, so set them in the judge: {}",
            groups.join(", ")
        )
    })
}

fn time_limit_note(suite: &Suite) -> Option<String> {
    let seconds = suite.time_limit?.as_secs_f64();
    Some(format!(
        "this layout has no place for the time limit, so set it in the judge: {seconds} s"
    ))
}
