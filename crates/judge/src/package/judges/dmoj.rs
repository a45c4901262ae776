//! DMOJ's `init.yml`. Without a list there, its judge guesses the tests from the digits in their names, and misses
//! some. The time limit belongs to the site, which sends it with each submission.

use casemill_gen::Suite;
use serde_norway::{Mapping, Value};

use super::{Group, JudgeFiles, time_limit_note};
use crate::package::{
    layout::TestPaths,
    settings::{Settings, map},
};

pub(super) fn files(suite: &Suite, tests: &[TestPaths], groups: &[Group]) -> JudgeFiles {
    let cases: Value = if groups.is_empty() {
        tests
            .iter()
            .map(|test| map(names(test).into_iter().chain([("points", 1.into())])))
            .collect()
    } else {
        groups.iter().map(batch).collect()
    };
    let settings = Settings {
        path: "init.yml",
        suggested: Mapping::new(),
        required: map([("test_cases", cases)]),
        is_optional: false,
    };
    JudgeFiles {
        settings: Some(settings),
        notes: time_limit_note(suite).into_iter().collect(),
        ..JudgeFiles::default()
    }
}

/// A subtask is a *batch*, which earns its points only if all its tests pass.
fn batch(group: &Group) -> Mapping {
    map([
        ("points", group.points.into()),
        ("batched", group.tests.iter().map(names).map(map).collect()),
    ])
}

fn names(test: &TestPaths) -> [(&'static str, Value); 2] {
    [("in", test.input.as_str().into()), ("out", test.answer.as_str().into())]
}
