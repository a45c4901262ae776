//! `casemill bench`. No test here depends on how long a right program takes.

use serde_json::json;

use crate::{
    support::Folder,
    test::{GO_HOME, SPIN, each},
};

#[test]
fn each_program_is_timed_on_each_size_beside_casemill() {
    let folder = Folder::new();
    folder
        .script("logs", &format!("{GO_HOME}; tee input | casemill solve; head -n 1 input >> log"));
    let run = folder.run("casemill bench puzzle logs --sides 4..15,101 --runs 2 --format json");
    let programs = &run.is_clean().json()["programs"];
    assert_eq!(each(programs, "name"), json!(["logs", "casemill"]));
    assert_eq!(each(&programs[0]["tests"], "cells"), json!([20, 72, 225, 10201]));
    assert_eq!(each(&programs[1]["tests"], "times_casemill"), json!([1.0, 1.0, 1.0, 1.0]));
    // The first board tells how long the program takes to start.
    assert_eq!(
        folder.read("log"),
        ["3 3\n", "4 5\n", "8 9\n", "15 15\n", "101 101\n"].map(|line| line.repeat(2)).concat()
    );

    let last = &programs[0]["tests"][3];
    assert_eq!(last["bytes"], folder.read("input").len());
    let speed = last["bytes"].as_f64().unwrap() / 1e6 / last["seconds"].as_f64().unwrap();
    assert!((last["mb_per_second"].as_f64().unwrap() / speed - 1.0).abs() < 1e-9);
}

#[test]
fn inputs_have_the_lengths_and_shapes_that_are_asked_for() {
    let folder = Folder::new();
    folder.script("keeps", &format!("{GO_HOME}; tee input | casemill solve"));
    let run = folder.run("casemill bench knight keeps --sides 10 --bytes 50kB,2kB --enemies 12 --runs 1 --format json");
    assert_eq!(each(&run.is_clean().json()["programs"][0]["tests"], "cases"), json!([10, 243]));
    assert_eq!(folder.run("tail -n 10 input | grep -o 1 | wc -l").stdout, "12\n");

    folder.run("casemill bench puzzle keeps --sides 2 --allow-even --shape reversed").is_clean();
    assert_eq!(folder.read("input"), "2 2\n3 2\n1 0\n0 0\n");
    folder.run("casemill bench puzzle keeps --sides 5,0").exits(2).prints("");
    folder.run("casemill bench puzzle keeps --sides 4294967295").exits(2).prints("");
    folder.run("casemill bench puzzle keeps --sides 4294967294").exits(2).prints("");
}

#[test]
fn a_slow_program_is_dropped_and_a_wrong_one_fails() {
    let folder = Folder::new();
    folder.script(
        "slow",
        &format!("cat > input; [ $(wc -l < input) -gt 8 ] && {SPIN}; casemill solve input"),
    );
    let line = "casemill bench puzzle --sides 5,9,19 --runs 1 --time-limit 500ms";
    let programs = &folder.run(&format!("{line} slow --format json")).exits(0).json()["programs"];
    assert_eq!(each(&programs[0]["tests"], "verdict"), json!(["passed", "time-limit"]));
    assert_eq!(each(&programs[1]["tests"], "verdict"), json!(["passed", "passed", "passed"]));

    let run = folder.run(&format!("{line} --only no -- echo YES"));
    run.exits(1).shows("case 1: expected NO, found YES");
    folder
        .write("bad.c", "oops")
        .run(&format!("{line} bad.c"))
        .exits(1)
        .shows("bad.c does not compile");
    folder.run(&format!("{line} ./missing")).exits(2).says("./missing was not tested");
}

#[test]
fn names_stay_text_in_the_picture_and_the_spreadsheet() {
    let folder = Folder::new();
    folder.script("=<b>&\u{1}", "casemill solve");
    let run =
        folder.run("casemill bench puzzle =* --sides 3,9 --runs 1 --svg out.svg --format csv");
    run.is_clean().shows("program,verdict,rows,cols,").shows("\n'=<b>&\\u{1},passed,9,9,1,");
    let svg = folder.read("out.svg");
    let picture = roxmltree::Document::parse(&svg).unwrap();
    assert!(
        picture
            .descendants()
            .any(|node| node.text().is_some_and(|text| text.contains("=<b>&\\u{1}")))
    );
    assert_eq!(picture.descendants().filter(|node| node.has_tag_name("circle")).count(), 4);
}

#[test]
fn the_picture_replaces_no_program() {
    let folder = Folder::new();
    folder
        .write("keep.c", "kept")
        .write("solver", "casemill solve")
        .script("own", "casemill solve");
    for arguments in ["keep.c own", "own keep.c", "./solver -- sh solver"] {
        folder
            .run(&format!("casemill bench puzzle --svg {arguments}"))
            .exits(2)
            .says("is a program");
    }
    assert_eq!(folder.read("keep.c"), "kept");
}

#[test]
fn a_failure_is_explained_even_on_the_tiny_board() {
    let folder = Folder::new();
    folder.script(
        "tiny",
        "cat > in; grep -qx '3 3' in && echo oops >&2 && exit 1; casemill solve in",
    );
    let line = "casemill bench puzzle --sides 5 --runs 1";
    let run = folder.run(&format!("{line} tiny"));
    run.exits(1).shows("tiny at 3 × 3, end of its standard error:\n    oops");
    let report = folder.run(&format!("{line} tiny --format json")).exits(1).json();
    assert_eq!(each(&report["programs"][0]["tests"], "stderr"), json!(["oops\n", null]));

    folder.script("files", "casemill solve < P.INP > P.OUT");
    folder.run(&format!("{line} files")).exits(1).shows("--input-file P.INP --output-file P.OUT");
}

#[test]
fn inputs_are_possible_and_differ() {
    let folder = Folder::new();
    let cases = |flags: &str| {
        let run = folder.run(&format!("casemill bench puzzle {flags} --runs 1 --format json"));
        each(&run.is_clean().json()["programs"][0]["tests"], "cases")
    };
    assert_eq!(cases("--sides 99 --bytes 1kB,10kB"), json!([1]));
    assert_eq!(cases("--shape overflow"), json!([1, 1, 1]));

    for arguments in ["puzzle --sides 1", "knight --sides 2,3", "knight --sides 5 --enemies 500"] {
        let run = folder.run(&format!("casemill bench {arguments}"));
        run.exits(2).says("(--sides)");
        let lacked = ["--rows", "--cols", "--min-", "--max-"];
        assert!(!lacked.iter().any(|flag| run.stderr.contains(flag)), "{run:?}");
    }
}
