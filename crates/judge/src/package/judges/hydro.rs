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

const FULL_SCORE: u32 = 100;

// These three are the defaults of Hydro's judge.
const TIME_LIMIT: Duration = Duration::from_secs(1);
const MAX_TESTS: usize = 100;
const MAX_TOTAL_TIME: Duration = Duration::from_secs(60);

pub(super) fn files(suite: &Suite, tests: &[TestPaths], groups: &[Group]) -> JudgeFiles {
    let subtasks: Value = match groups {
        [] => vec![subtask(FULL_SCORE, "sum", tests)].into(),
        _ => groups.iter().map(|group| subtask(group.points, "min", group.tests)).collect(),
    };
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

/// `scoring` is `sum` if each test earns its share of the points, and `min` if all must pass.
fn subtask(points: u32, scoring: &str, tests: &[TestPaths]) -> Mapping {
    let case = |test: &TestPaths| {
        map([("input", test.input.as_str().into()), ("output", test.answer.as_str().into())])
    };
    let cases = tests.iter().map(case).collect();
    map([("score", points.into()), ("type", scoring.into()), ("cases", cases)])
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
