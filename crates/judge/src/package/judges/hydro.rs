//! Hydro's `config.yaml`. It names no checker: Hydro takes a testlib checker's `FAIL` for a wrong answer, and its
//! own comparison suits problems with one right output.

use std::time::Duration;

use casemill_gen::Suite;
use serde_norway::{Mapping, Value};

use super::{Group, JudgeFiles};
use crate::package::{
    layout::TestPaths,
    settings::{Settings, map},
};

// These three are the defaults of Hydro's judge.
const TIME_LIMIT: Duration = Duration::from_secs(1);
const MAX_TESTS: usize = 100;
const MAX_TOTAL_TIME: Duration = Duration::from_secs(60);

pub(super) fn files(suite: &Suite, tests: &[TestPaths], groups: &[Group]) -> JudgeFiles {
    // Hydro runs only the tests that are listed. Without a list it finds them by their names, those that the user
    // has added too, and shares 100 points among them.
    let subtasks =
        if groups.is_empty() { Value::Null } else { groups.iter().map(subtask).collect() };
    let time = suite.time_limit.map(|limit| format!("{}ms", limit.as_millis().max(1)));
    let time = time.map(|time| ("time", time.into()));
    let settings = Settings {
        path: "config.yaml",
        suggested: map([("type", "default".into())]),
        required: map(time.into_iter().chain([("subtasks", subtasks)])),
        is_optional: groups.is_empty() && suite.time_limit.is_none(),
    };
    let warning = limits_warning(tests.len(), suite.time_limit.unwrap_or(TIME_LIMIT));
    JudgeFiles {
        settings: Some(settings),
        warnings: warning.into_iter().collect(),
        ..JudgeFiles::default()
    }
}

/// A subtask of the type `min` scores the least of its tests, so all must pass.
fn subtask(group: &Group) -> Mapping {
    let case = |test: &TestPaths| {
        map([("input", test.input.as_str().into()), ("output", test.answer.as_str().into())])
    };
    let cases = group.tests.iter().map(case).collect();
    map([("score", group.points.into()), ("type", "min".into()), ("cases", cases)])
}

fn limits_warning(tests: usize, time_limit: Duration) -> Option<String> {
    let most = MAX_TESTS.min(MAX_TOTAL_TIME.div_duration_f64(time_limit) as usize);
    (tests > most).then(|| {
        format!(
            "by default Hydro refuses more than {MAX_TESTS} tests or {} s in all, which is {most} tests of {} s; this suite has {tests} (see --tests)",
            MAX_TOTAL_TIME.as_secs(),
            time_limit.as_secs_f64()
        )
    })
}
