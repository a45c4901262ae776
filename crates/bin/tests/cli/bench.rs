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
    run.exits(1).shows("wrong answer at 5 × 5: case 1: expected NO, found YES");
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
