//! What `validate`, `audit` and `test` read from a suite's record.

use serde_json::{Value, json};

use crate::support::Folder;

const MAKE: &str = "casemill -q gen knight --tests 5 --max-cases 20 --time-limit 3s \
    --subtask 40:max-enemies=2,max-side=6 --subtask '60: max-enemies = 4, max-side = 9'";

/// A right program, but for boards with more than 6 rows or columns.
const SMALL_ARRAYS: &str = r#"input=$(cat)
echo "$input" | awk 'NF == 2 && ($1 > 6 || $2 > 6) { exit 1 }' && echo "$input" | casemill solve"#;

fn with_suite() -> Folder {
    let folder = Folder::new();
    folder.run(&format!("{MAKE} --suite s --layout numbered")).is_clean();
    folder
}

fn field(list: &Value, name: &str) -> Value {
    list.as_array().unwrap().iter().map(|it| it[name].clone()).collect()
}

#[test]
fn subtasks_are_found_in_every_layout_and_in_zips() {
    let folder = Folder::new();
    folder.script("small", SMALL_ARRAYS);
    for (name, layout) in [
        ("a", "polygon"),
        ("b", "themis"),
        ("c", "kattis"),
        ("d", "library-checker"),
        ("e.zip", "numbered"),
        ("f.zip", "dmoj"),
        ("g.zip", "kattis-2025"),
        ("h.zip", "hydro"),
        ("i", "cms"),
    ] {
        folder.run(&format!("{MAKE} --suite {name} --layout {layout}")).exits(0);
        folder.run(&format!("casemill validate {name}")).exits(0);
        let audit = folder.run(&format!("casemill audit {name} --format json")).exits(0).json();
        let bounds = |side, enemies| json!({ "min-side": 1, "max-side": side, "max-cases": 20, "max-enemies": enemies });
        assert_eq!(field(&audit["subtasks"], "bounds"), json!([bounds(6, 2), bounds(9, 4)]));
        assert_eq!(field(&audit["subtasks"], "cases_out_of_bounds"), json!([0, 0]), "{layout}");

        let report =
            folder.run(&format!("casemill test {name} ./small --format json")).exits(1).json();
        assert_eq!(field(&report["programs"][0]["subtasks"], "points"), json!([40, 0]), "{layout}");
        assert_eq!(report["time_limit"], 3.0, "{layout}");
    }
}

#[test]
fn the_recorded_command_makes_the_same_suite() {
    let folder = Folder::new();
    folder.run(&format!("{MAKE} --seed random --max-bytes 9KB --suite s --layout out")).exits(0);
    let again = "$(sed -n 's/^# command: //p' s/.casemill-suite.sum) --suite again";
    folder.run(&format!("{again} && diff -r s again")).exits(0);
}

#[test]
fn a_test_is_held_to_its_subtask_however_it_is_named_and_a_flag_comes_first() {
    let folder = with_suite();
    let make = "casemill gen knight --cases 1 --rows 6 --cols 6 --enemies 3";
    folder.run(&format!("{make} -o s/1.in --answers s/1.out && mkdir other")).exits(0);
    for (start, path) in
        [("", "s"), ("", "."), ("", "s/1.in"), ("cd s;", "1.in"), ("cd other;", "../s/1.in")]
    {
        let line = format!("rm -f data; {start} casemill validate {path}");
        folder.run(&format!("{line} 2>&1")).exits(1).shows("at most 2").shows("subtask 1");
        folder.run(&format!("{line} --max-enemies 4")).exits(0);
    }
    folder.run("casemill validate s --max-enemies 3 --max-side 8").exits(1);
    folder.run("casemill validate < s/1.in").exits(0);
    folder.run("gzip s/1.in && casemill validate s 2>&1").exits(1).shows("subtask 1");
}

#[test]
fn an_added_test_is_held_to_the_whole_suite_and_earns_nothing() {
    let folder = with_suite();
    let add = "casemill gen knight --rows 9 --cols 9 -o s/6.in --answers s/6.out --enemies";
    folder.run(&format!("{add} 5 && casemill validate s")).exits(1);
    folder.run(&format!("{add} 4 && casemill validate s")).exits(0);
    folder.run("casemill audit s").exits(0).says("1 test in no subtask");
    folder.run("casemill test s -- casemill solve").exits(0).shows("40 + 60 = 100");

    // A suite does not claim the tests that merely lie somewhere below it.
    let elsewhere = "mkdir s/mine && casemill gen knight --enemies 9 -o s/mine/1.in";
    folder.run(&format!("{elsewhere} && casemill validate s/mine")).exits(0);
}

#[test]
fn a_subtask_that_is_weak_by_itself_makes_the_suite_weak() {
    let folder = with_suite();
    let report = folder.run("casemill audit s --format json").exits(0).json();
    let first = report["subtasks"][0]["files"].as_array().unwrap();
    for name in first.iter().map(|name| name.as_str().unwrap()) {
        folder.write(name, "1\n1 1\n3\n");
    }
    let report = folder.run("casemill audit s --format json").exits(1).json();
    assert_eq!(field(&report["subtasks"], "strong"), json!([false, true]));
    let text = folder.run("casemill audit s");
    text.shows("Mistakes that survive in subtask 1").shows("--max-side 6 --max-cases 20");
}

#[test]
fn test_shows_points_and_says_when_a_subtask_is_not_whole() {
    let folder = with_suite();
    folder.script("small", SMALL_ARRAYS);
    let run = folder.run("casemill test s ./small");
    run.exits(1).shows("group subtask2").shows("40 + 0 = 40").shows("40 of 100 points");
    run.shows("max-side=6,max-cases=20,max-enemies=2").shows("limits of 3 s");
    folder.run("casemill test s ./small --time-limit 4s").shows("limits of 4 s");
    let table = folder.run("casemill test s ./small --format csv | cut -d, -f2,7 | uniq");
    table.prints("group,program_points\nsubtask1,40\nsubtask2,40\n");
    folder.run("rm s/5.*; casemill test s ./small").says("subtask 2 is judged without 1 test");
}

#[test]
fn a_record_is_read_as_an_editor_saves_it_and_a_damaged_one_is_an_error() {
    let folder = with_suite();
    let record = folder.read("s/.casemill-suite.sum");
    folder.write("s/.casemill-suite.sum", format!("\u{feff}{}", record.replace('\n', "\r\n")));
    folder.run("casemill audit s").exits(0).shows("60 points");
    folder.write("s/.casemill-suite.sum", record.replace("max-side: 6", "max-side: six"));
    for line in ["validate s", "audit s", "test s -- true"] {
        let run = folder.run(&format!("casemill {line} 2>&1"));
        run.exits(2).shows(".casemill-suite.sum is damaged").shows("six");
    }
}

#[test]
fn several_suites_are_validated_each_by_its_record_and_audited_by_none() {
    let folder = with_suite();
    folder.run("casemill -q gen knight --suite t --max-side 5 --allow-unreachable").exits(0);
    folder.run("casemill validate s t").exits(0);
    folder.run("casemill audit s t").exits(1).says("several suites");
}
