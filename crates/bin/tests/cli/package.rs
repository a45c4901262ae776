//! `casemill test` on Kattis packages.

use std::{
    fs::{self, File},
    io::Write,
};

use serde_json::{Value, json};
use zip::{CompressionMethod::Stored, ZipWriter, write::SimpleFileOptions};

use crate::{
    support::{Folder, data},
    test::{ADD, ADD_DIGITS, GO_HOME, SPIN, each},
};

const NEW: &str = "problem_format_version: 2025-09\n";

/// A package `p` for adding two numbers, with these `settings` and one right submission.
fn package(settings: &str) -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.yaml", settings).script("p/submissions/accepted/add", ADD);
    for (name, a, b) in [("sample/1", 1, 2), ("secret/a/1", 30, 4), ("secret/b/1", 500, 600)] {
        folder.write(&format!("p/data/{name}.in"), format!("{a} {b}\n"));
        folder.write(&format!("p/data/{name}.ans"), format!("{}\n", a + b));
    }
    folder
}

fn report(folder: &Folder, status: i32) -> Value {
    folder.run("casemill test p --format json").exits(status).json()
}

/// Zips the package as `p.zip`, with `prefix` before each name.
fn zip_package(folder: &Folder, prefix: &str) {
    let mut zip = ZipWriter::new(File::create(folder.path("p.zip")).unwrap());
    let options = SimpleFileOptions::default().compression_method(Stored).unix_permissions(0o755);
    for name in folder.run("find p -type f").stdout.lines() {
        zip.start_file(format!("{prefix}{name}"), options).unwrap();
        zip.write_all(&fs::read(folder.path(name)).unwrap()).unwrap();
    }
    zip.finish().unwrap();
}

/// A script that does `misdeed` on the last test, and adds on the others.
fn on_last_test(misdeed: &str) -> String {
    format!("read a b; if [ $a = 500 ]; then {misdeed}; fi; echo $((a + b))")
}

#[test]
fn each_submission_must_get_the_verdict_of_its_folder() {
    for settings in ["", NEW] {
        let folder = package(settings);
        folder.script("p/submissions/wrong_answer/digits", ADD_DIGITS);
        folder.script("p/submissions/run_time_error/exits", &on_last_test("exit 1"));
        folder.script("p/submissions/time_limit_exceeded/spins", &on_last_test(SPIN));
        folder.write("p/submissions/accepted/README.md", "").write("p/.timelimit", "0.3\n");
        // These test the validators, and no submission could pass them.
        folder.write("p/data/valid_output/1.in", "x").write("p/data/valid_output/1.ans", "y");

        let report = report(&folder, 0);
        let verdicts = each(&report["programs"], "verdict");
        assert_eq!(verdicts, json!(["passed", "crash", "time-limit", "wrong-answer"]));
        assert_eq!(report["time_limit"], 0.3);
        let advice = &report["suggested_time_limit"];
        assert_eq!(advice["seconds"], 1.0);
        assert_eq!(advice["fastest_too_slow"]["test"], "secret/b/1.in");

        folder.run("cd p/submissions; rm -r time_limit_exceeded; mv wrong_answer/* accepted; cp accepted/add wrong_answer").is_clean();
        let run = folder.run("casemill test p");
        run.exits(1).shows("no: it must not get wrong-answer on secret/b/1.in");
        run.shows("no: it must get wrong-answer on some test").shows("expected `1100`, found `0`");
        run.shows("2 of 4 submissions as expected").shows("suggested time limit: 1 s");
    }
}

#[test]
fn only_the_legacy_format_stops_at_the_first_failure() {
    for (settings, status) in [("", 0), (NEW, 1)] {
        let folder = package(settings);
        folder
            .script("p/submissions/wrong_answer/both", "read a b; [ $a = 500 ] && exit 1; echo 0");
        assert_eq!(report(&folder, status)["programs"][1]["as_expected"], status == 0);
    }
}

#[test]
fn the_limits_are_the_packages_unless_flags_give_others() {
    let limits = |folder: &Folder, arguments: &str| {
        let report =
            folder.run(&format!("casemill test p {arguments} --format json")).exits(0).json();
        (report["time_limit"].as_f64().unwrap(), report["memory_limit"].as_u64().unwrap())
    };
    let stated = package(&format!(
        "\u{FEFF}{NEW}limits:\r\n  time_limit: 2.5\r\n  memory: 100\r\n  output: 1\r\n"
    ));
    assert_eq!(limits(&stated, ""), (2.5, 100 << 20));
    assert_eq!(limits(&stated, "p/submissions/accepted/add"), (2.5, 100 << 20));
    assert_eq!(limits(&stated, "--time-limit 7s --memory-limit 1GB"), (7.0, 1_000_000_000));
    stated.run("casemill test p -- head -c 2000000 /dev/zero").exits(1).shows("output-limit");

    let derived = package(&format!("{NEW}limits: {{time_resolution: 40}}"));
    assert_eq!(limits(&derived, ""), (40.0, 2 << 30));
    derived.write("p/domjudge-problem.ini", "name = 'x'\ntimelimit='3'\n");
    assert_eq!(limits(&derived, "").0, 3.0);

    for settings in [
        "limits: {time_limit: -1}",
        "limits: {memory: .nan}",
        "limits: {time_resolution: 1.0e-320}",
        "limits: [",
        "limits: {memory: a lot}",
    ] {
        package(settings).run("casemill test p").exits(2).says("p/problem.yaml: ");
    }
}

#[test]
fn flags_reach_the_default_validator_from_every_level() {
    let nearly = "read a b; echo $((a + b)).01";
    let verdicts = |folder: &Folder| {
        let run = folder.script("nearly", nearly).run("casemill test p nearly --format json");
        let verdicts = each(&run.json()["programs"][0]["tests"], "verdict");
        verdicts.as_array().unwrap().iter().map(|it| it == "passed").collect::<Vec<_>>()
    };
    assert_eq!(verdicts(&package("")), [false; 3]);
    assert_eq!(verdicts(&package("validator_flags: float_tolerance 1e-3")), [false, true, true]);

    let legacy = package("");
    legacy.write("p/data/testdata.yaml", "output_validator_flags: float_absolute_tolerance 0.1");
    legacy.write("p/data/secret/a/testdata.yaml", "output_validator_flags: ''");
    assert_eq!(verdicts(&legacy), [true, false, true]);

    let new = package(&format!("{NEW}constants: {{error: 0.1}}"));
    new.write(
        "p/data/secret/test_group.yaml",
        "output_validator_args: [float_tolerance, {{error}}]",
    );
    new.write("p/data/secret/b/1.yaml", "output_validator_args: []");
    assert_eq!(verdicts(&new), [false, true, false]);

    package("validator_flags: space_change_sensitive")
        .run("casemill test p/ -- sh -c 'read a b; printf $((a + b))'")
        .exits(1);
    package("validator_flags: float_tolerance")
        .run("casemill test p")
        .exits(2)
        .says("needs a number");
    package("validator_flags: fuzzy").run("casemill test p").exits(2).says("`fuzzy` means nothing");
}

#[test]
fn an_output_validator_is_compiled_and_given_its_flags() {
    // It takes any output that is the answer modulo its flag.
    let validator = r#"
        #include <stdio.h>
        #include <stdlib.h>
        #include "status.h"
        int main(int count, char **words) {
            int answer, output;
            if (fscanf(fopen(words[2], "r"), "%d", &answer) + scanf("%d", &output) < 2) return 43;
            return (answer - output) % atoi(words[4]) ? 43 : RIGHT;
        }"#;
    let new = format!("{NEW}constants: {{right: {{value: 42}}}}");
    for (settings, place, right) in [
        ("validation: custom", "output_validators/modulo", "42"),
        (&new, "output_validator", "{{right}}"),
    ] {
        let folder = package(settings);
        folder.write(&format!("p/{place}/main.c"), validator);
        folder.write(&format!("p/{place}/status.h"), format!("#define RIGHT {right}\n"));
        folder.write("p/data/testdata.yaml", "output_validator_flags: '100'");
        folder.script("p/submissions/accepted/digits", ADD_DIGITS);
        folder.script("p/submissions/wrong_answer/one", "echo 1");
        report(&folder, 0);
        folder.run("casemill test p --float-tolerance 1").exits(2).says("has an output validator");
    }
    package("validation: custom").run("casemill test p").exits(2).says("there is no validator");
}

#[test]
fn submissions_yaml_adds_and_changes_rules() {
    let folder = package(NEW);
    folder.script("p/submissions/wrong_answer/digits", ADD_DIGITS);
    folder.script("p/submissions/other/exits", &on_last_test("exit 1"));
    folder.run("casemill test p").exits(0).says("passed over 1 file: submissions/other/exits");
    for (rules, surprise) in [
        ("other: {required: [RTE], authors: Ada}", None),
        ("other/*: {permitted: [AC, WA]}", Some("it must not get crash on secret/b/1.in")),
        ("'*/{digits,exits}': {secret/a: {permitted: [AC]}}", None),
        (
            "'*/digits': {secret/a: {required: [WA]}}",
            Some("it must get wrong-answer on some test of secret/a"),
        ),
        ("'*/digits': {message: found}", None),
        ("'*/digits': {message: lost}", Some("the validator must say `lost` on some test")),
        ("wrong_answer: {required: [AC]}", None),
    ] {
        folder.write("p/submissions/submissions.yaml", rules);
        let surprises = each(&report(&folder, surprise.is_some().into())["programs"], "surprise");
        assert_eq!(
            surprises.as_array().unwrap().iter().find_map(Value::as_str),
            surprise,
            "{rules}"
        );
    }
    folder.write("p/submissions/submissions.yaml", "other: {required: [OK]}");
    folder.run("casemill test p").exits(2).says("submissions.yaml: ");
}

#[test]
fn what_cannot_be_judged_is_refused_by_name() {
    for (settings, name) in [
        ("validation: custom interactive", "an interactive problem"),
        ("type: [scoring, interactive]", "an interactive problem"),
        ("type: multi-pass", "a multi-pass problem"),
    ] {
        for arguments in ["p", "p -- cat"] {
            package(settings).run(&format!("casemill test {arguments}")).exits(2).says(name);
        }
    }
    let with_file = |name: &str| package(NEW).write(name, "").run("casemill test p");
    with_file("p/include/default/a.h").exits(2).says("`include`");
    with_file("p/data/sample/1.files/x").exits(2).says("files besides its input");
    with_file("p/submissions/accepted/add.hs").exits(2).says("not that of a known language");
    with_file("p/submissions/accepted/prolog/a.pl").exits(2).says("no source in a known language");
    with_file("p/data/secret/9.in").exits(2).says("9.in: there is no answer file");
}

#[test]
fn a_generated_package_is_judged_by_its_own_validator_also_from_a_zip() {
    let folder = Folder::new();
    folder.run("casemill -q gen puzzle --suite p --layout kattis --max-side 9").exits(0);
    folder.script("p/submissions/accepted/own", "casemill solve");
    folder.write("p/submissions/wrong_answer/rule.c", data("wrong-puzzle.c"));
    assert_eq!(each(&report(&folder, 0)["programs"], "verdict"), json!(["passed", "wrong-answer"]));

    zip_package(&folder, "");
    folder.run("casemill test p.zip").exits(0).shows("2 of 2 submissions as expected");

    folder
        .run("echo NO NO > $(ls p/data/sample/*.ans); casemill test p")
        .exits(1)
        .says("wrong answer file");
}

#[test]
fn a_legacy_submission_may_meet_the_specifications_rule_instead() {
    let folder = package("limits: {time_limit: 0.3}");
    let wrong_and_then = |misdeed| format!("read a b; [ $a = 500 ] && {misdeed}; echo 0");
    folder.script("p/submissions/run_time_error/late", &wrong_and_then("exit 1"));
    folder.script("p/submissions/time_limit_exceeded/late", &wrong_and_then(SPIN));
    report(&folder, 0);
    folder.script("p/submissions/wrong_answer/early", "read a b; [ $a = 1 ] && exit 1; echo 0");
    assert_eq!(
        each(&report(&folder, 1)["programs"], "as_expected"),
        json!([true, true, true, false])
    );
}

#[test]
fn tests_go_in_lexicographic_order() {
    let folder = package("");
    for name in ["2", "10", "1-b"] {
        folder.write(&format!("p/data/sample/{name}.in"), "1 1\n");
        folder.write(&format!("p/data/sample/{name}.ans"), "2\n");
    }
    let names = each(&report(&folder, 0)["programs"][0]["tests"], "name");
    let samples = ["sample/1.in", "sample/1-b.in", "sample/10.in", "sample/2.in"];
    assert_eq!(names.as_array().unwrap()[..4], samples);
}

#[test]
fn the_suggestion_is_tried_on_a_too_slow_submission() {
    // It hangs on the run that is judged and on its repetition, and then turns out to end after all.
    let folder = package(&format!("{NEW}limits: {{time_limit: 0.2, time_resolution: 20}}"));
    let hangs_twice = format!("{GO_HOME}; mkdir .1 || mkdir .2 && {SPIN}");
    folder.script("p/submissions/time_limit_exceeded/ends", &on_last_test(&hangs_twice));
    let report = report(&folder, 0);
    let advice = &report["suggested_time_limit"];
    assert_eq!(advice["fastest_too_slow"]["stopped"], false);
    assert_ne!(advice["seconds"], 20.0);
    assert!(
        each(&report["programs"][0]["tests"], "repeated")
            .as_array()
            .unwrap()
            .contains(&json!(true))
    );
}

#[test]
fn a_message_may_be_said_of_an_accepted_run() {
    let folder = package(NEW);
    folder.script("p/output_validator/run", r#"echo optimal > "$3judgemessage.txt"; exit 42"#);
    report(folder.write("p/submissions/submissions.yaml", "accepted: {message: optimal}"), 0);
    report(folder.write("p/submissions/submissions.yaml", "accepted: {message: poor}"), 1);
}

#[test]
fn what_has_no_effect_is_named() {
    let warns = |settings: &str, name: &str, text: &str, warning: &str| {
        package(settings).write(name, text).run("casemill test p").warns_once(warning);
    };
    let rules = "p/submissions/submissions.yaml";
    warns("", "p/output_validators/v.py", "", "lacks `validation: custom`");
    warns(NEW, rules, "accepted/adda: {permitted: [WA]}", "`accepted/adda` matches no submission");
    warns(NEW, rules, "accepted: {secret/c: {permitted: [WA]}}", "`secret/c` matches no test");
    warns("problem_format_version: 2031-01", rules, "", "`2031-01` is unknown");
    warns("limits: {memmory: 8, code: 128}", rules, "", "`memmory` under `limits`");

    let folder = package(NEW);
    folder.write("p/data/sample/1.desc", "").write("p/data/sample/1.png", "");
    folder.run("casemill test p").is_clean().shows("and 2048 MiB");
    for stray in ["Thumbs.db", "README", "ada.c~", "__pycache__/a.pyc"] {
        folder.write(&format!("p/submissions/accepted/{stray}"), "x");
    }
    let run = folder.write("p/data/secret/2.inn", "").run("casemill test p --format csv");
    run.exits(0).says("passed over 5 files: p/data/secret/2.inn, ");
    run.shows("memory_bytes,as_expected\n").shows(",true\n");
}

#[test]
fn a_package_needs_an_accepted_submission() {
    let folder = package("");
    folder.script("p/submissions/wrong_answer/digits", ADD_DIGITS);
    let run = folder.run("rm -r p/submissions/accepted; casemill test p");
    run.exits(1).says("must have a submission in submissions/accepted");
}

#[test]
fn a_submission_is_not_blamed_for_its_entrypoint() {
    let folder = package(NEW);
    folder
        .write("p/submissions/accepted/m/gen.py", "")
        .write("p/submissions/accepted/m/sol.py", "");
    folder.write("p/submissions/submissions.yaml", "accepted/m: {entrypoint: sol.py}");
    assert_eq!(each(&report(&folder, 2)["programs"], "verdict"), json!(["passed", "not-tested"]));
}

#[test]
fn a_package_is_found_deep_in_a_zip_and_named_by_it() {
    let folder = package(NEW);
    zip_package(&folder, "a/b/");
    folder.run("casemill test p.zip").is_clean();
    folder.write("p/problem.yaml", "limits: {time_multipliers: {ac_to_time_limit: 0}}");
    zip_package(&folder, "a/b/");
    folder.run("casemill test p.zip").exits(2).says("p.zip/a/b/p/problem.yaml: `ac_to_time_limit`");
}

#[test]
fn an_argument_is_not_taken_for_a_file_of_the_current_folder() {
    let folder = package(NEW);
    folder.script("p/submissions/accepted/picky", &format!(r#"[ "$1" = p ] || exit 1; {ADD}"#));
    report(folder.write("p/data/test_group.yaml", "args: [p]"), 0);
}
