//! The `task.yaml` of CMS's "Italian" format. Without a `check/checker`, CMS compares outputs by their words.

use casemill_gen::Suite;
use serde_norway::Value;

use super::{Group, JudgeFiles, title};
use crate::package::settings::{Settings, map};

// CMS takes a missing limit for no limit at all, so there are these to start with.
const SECONDS: f64 = 10.0;
const MEBIBYTES: u32 = 256;

/// CMS names a test by its number with three digits, and counts off the tests of a subtask in the order of those
/// names. Beyond so many tests, that is no longer the order of their numbers.
const MAX_COUNTED_TESTS: usize = 1000;

pub(super) fn files(suite: &Suite, groups: &[Group]) -> JudgeFiles {
    let mut suggested = map([
        ("name", suite.problem.name().into()),
        ("title", title(suite.problem).into()),
        // Empty names stand for standard input and output.
        ("infile", "".into()),
        ("outfile", "".into()),
        ("token_mode", "disabled".into()),
        ("public_testcases", "all".into()),
        ("memory_limit", MEBIBYTES.into()),
    ]);
    let mut required = map([("n_input", suite.inputs.len().into())]);
    match suite.time_limit {
        Some(limit) => required.insert("time_limit".into(), limit.as_secs_f64().into()),
        None => suggested.insert("time_limit".into(), SECONDS.into()),
    };
    if groups.is_empty() {
        // Subtasks that are left from an earlier suite would silently group the wrong tests.
        required.extend(map([("score_type_parameters", Value::Null)]));
    } else {
        let is_counted = suite.inputs.len() <= MAX_COUNTED_TESTS;
        let parameters = groups.iter().map(|group| {
            let tests = if is_counted { group.tests.len().into() } else { pattern(group).into() };
            vec![Value::from(group.points), tests]
        });
        suggested.extend(map([("score_mode", "max_subtask".into())]));
        required.extend(map([
            ("score_type", "GroupMin".into()),
            ("score_type_parameters", parameters.collect()),
        ]));
    }
    let settings = Settings { path: "task.yaml", suggested, required, is_optional: false };
    JudgeFiles { settings: Some(settings), ..JudgeFiles::default() }
}

/// A regular expression for the names of the tests of `group`.
fn pattern(group: &Group) -> String {
    let names: Vec<_> = group.tests.iter().map(|test| format!("{:03}", test.number - 1)).collect();
    format!("({})$", names.join("|"))
}
