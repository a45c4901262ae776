//! A package in the Kattis format, which DOMjudge and BAPCtools use too. Its two versions say the same things in
//! different words.

use std::time::Duration;

use casemill_gen::Suite;
use casemill_io::Bounds;
use serde_norway::{Mapping, Value};
use twox_hash::XxHash3_128;

use super::{Group, JudgeFiles, title, total_points};
use crate::package::{
    File,
    layout::subtask_name,
    settings::{Settings, map, yaml_file},
    validators,
};

pub(super) fn legacy_files(suite: &Suite, groups: &[Group]) -> JudgeFiles {
    let mut files = both_validators(suite, "output_validators/casemill");
    let mut suggested = map([("validation", "custom".into())]);
    let mut required = Mapping::new();
    if !groups.is_empty() {
        suggested.extend(map([("grading", map([("show_test_data_groups", true.into())]).into())]));
        required.extend(map([("type", "scoring".into())]));
        files.extend(legacy_groups(suite, groups));
    }
    // The format has no key for the time limit. DOMjudge reads it from this file, which problemtools allows.
    if let Some(limit) = suite.time_limit {
        files.push(File::plain(".timelimit".into(), format!("{}\n", limit.as_secs_f64()).into()));
    }
    let settings = Settings { path: "problem.yaml", suggested, required, is_optional: false };
    JudgeFiles { files, settings: Some(settings), ..JudgeFiles::default() }
}

/// Each test of a subtask is worth all its points, and the subtask scores the least of its tests. The secret data
/// scores the sum of the subtasks, and the samples do not count.
fn legacy_groups(suite: &Suite, groups: &[Group]) -> Vec<File> {
    let grading = |on_reject: &str, points: u64, flags: &str| {
        map([
            ("on_reject", on_reject.into()),
            ("range", format!("0 {points}").into()),
            ("grader_flags", flags.into()),
        ])
    };
    let all_or_nothing = |points: u32| {
        let mut yaml = grading("break", points.into(), "min");
        yaml.extend(map([("accept_score", points.into())]));
        yaml
    };
    let total = total_points(groups);
    let mut files = vec![
        yaml_file("data/testdata.yaml", grading("continue", total, "ignore_sample")),
        yaml_file(
            "data/secret/testdata.yaml",
            grading("continue", total, "sum accept_if_any_accepted"),
        ),
    ];
    if suite.inputs.iter().any(|input| input.is_sample) {
        files.push(yaml_file("data/sample/testdata.yaml", all_or_nothing(0)));
    }
    for (index, group) in groups.iter().enumerate() {
        let mut yaml = all_or_nothing(group.points);
        yaml.extend(map([(
            "input_validator_flags",
            validator_flags(suite, group).join(" ").into(),
        )]));
        files.push(yaml_file(
            format!("data/secret/{}/testdata.yaml", subtask_name(suite, index)),
            yaml,
        ));
    }
    files
}

pub(super) fn files_of_2025(suite: &Suite, groups: &[Group]) -> JudgeFiles {
    let mut files = both_validators(suite, "output_validator");
    let mut warnings = Vec::new();
    let suggested = map([("name", title(suite.problem).into()), ("uuid", uuid(suite).into())]);
    // This version has no key `validation`, which may be left from the other.
    let mut required =
        map([("problem_format_version", "2025-09".into()), ("validation", Value::Null)]);
    if !groups.is_empty() {
        required.extend(map([("type", "scoring".into())]));
        files.extend(groups_of_2025(suite, groups));
        warnings.push(
            "BAPCtools refuses any problem with points, and DOMjudge reads them only from --layout kattis"
                .into(),
        );
    }
    required.extend(map(suite.time_limit.map(|limit| ("limits", limits(limit)))));
    let settings = Settings { path: "problem.yaml", suggested, required, is_optional: false };
    JudgeFiles { files, settings: Some(settings), warnings, ..JudgeFiles::default() }
}

fn groups_of_2025(suite: &Suite, groups: &[Group]) -> Vec<File> {
    let secret =
        map([("max_score", total_points(groups).into()), ("score_aggregation", "sum".into())]);
    let mut files = vec![yaml_file("data/secret/test_group.yaml", secret)];
    for (index, group) in groups.iter().enumerate() {
        let yaml = map([
            ("max_score", group.points.into()),
            ("score_aggregation", "pass-fail".into()),
            ("input_validator_args", validator_flags(suite, group).into()),
        ]);
        files.push(yaml_file(
            format!("data/secret/{}/test_group.yaml", subtask_name(suite, index)),
            yaml,
        ));
    }
    files
}

/// The time limit must be a multiple of the resolution, which is a second by default.
fn limits(time_limit: Duration) -> Value {
    let seconds = time_limit.as_secs_f64();
    let resolution = (time_limit.subsec_nanos() != 0).then(|| ("time_resolution", seconds.into()));
    map([("time_limit", seconds.into())].into_iter().chain(resolution)).into()
}

/// A UUID of version 8, which may be made in any way. It comes from the tests, so that it is the same for the same
/// arguments and differs between contests.
fn uuid(suite: &Suite) -> String {
    let mut hasher = XxHash3_128::new();
    suite.inputs.iter().for_each(|input| hasher.write(&input.text));
    let hex = format!("{:032x}", hasher.finish_128());
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}

fn both_validators(suite: &Suite, output_folder: &str) -> Vec<File> {
    let (problem, bounds) = (suite.problem, built_in_bounds(suite));
    let mut files = validators::for_inputs("input_validators/casemill", problem, &bounds);
    files.extend(validators::for_outputs(output_folder, problem, &bounds));
    files
}

/// The bounds of the input validator when it gets no flags. A flag can replace a number, but cannot forbid what is
/// allowed, so only what every subtask allows is built in.
fn built_in_bounds(suite: &Suite) -> Bounds {
    let mut bounds = suite.bounds;
    for subtask in &suite.subtasks {
        bounds.allow_even &= subtask.bounds.allow_even;
        bounds.allow_unreachable &= subtask.bounds.allow_unreachable;
    }
    bounds
}

fn validator_flags(suite: &Suite, group: &Group) -> Vec<String> {
    group.bounds.flags_from(&built_in_bounds(suite))
}
