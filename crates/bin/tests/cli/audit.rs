//! `casemill audit` and `casemill gen --suite`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::Folder;

fn audit(folder: &Folder, arguments: &str) -> Value {
    folder.run(&format!("casemill audit {arguments} --format json")).json()
}

fn items(audit: &Value) -> impl Iterator<Item = &Value> {
    [&audit["mistakes"], &audit["coverage"]["kinds"]]
        .into_iter()
        .flat_map(|list| list.as_array().unwrap())
}

fn item<'a>(audit: &'a Value, name: &str) -> &'a Value {
    items(audit).find(|item| item["name"] == name).unwrap()
}

/// The names with this status, but for the mistakes that are judged by an estimate.
fn named(audit: &Value, status: &str) -> Vec<String> {
    let wanted = items(audit).filter(|item| item["status"] == status && item["estimate"] != true);
    wanted.map(|item| item["name"].as_str().unwrap().into()).collect()
}

#[test]
fn a_suite_is_valid_and_strong() {
    for (problem, beyond) in [
        ("puzzle", "distance-from-top parity-on-a-line even-even-yes even-even-no"),
        ("knight", "unreachable-added total-in-a-byte"),
    ] {
        let folder = Folder::new();
        folder.run(&format!("casemill gen {problem} --suite s")).exits(0);
        folder.run(&format!("cmp s/01-sample.in data/{problem}-sample.in")).is_clean();
        folder.run("test $(cat s/* | wc -c) -lt 100000000").is_clean();
        assert_eq!(
            folder.run("casemill validate s --max-enemies 10 --format json").is_clean().json()["findings"],
            json!([])
        );
        folder.run("casemill audit s").is_clean().shows("strong: ");
        assert_eq!(named(&audit(&folder, "s"), "out-of-bounds").join(" "), beyond);
    }
}

#[test]
fn the_known_boards_catch_their_mistakes() {
    for (name, board, right) in [
        ("distance-from-columns", "1 2/3 4/5 0", "YES"),
        ("index-split-by-rows", "1 2 3/0 4 5", "YES"),
        ("blank-counted", "1 2 3/4 5 0", "YES"),
        ("even-rule-inverted", "1 2/3 4/5 0", "YES"),
        ("blank-row-ignored", "1 2/3 0/4 5", "NO"),
        ("parity-of-rows", "1 2 0/3 4 5", "YES"),
        ("always-yes", "1 2 3/5 4 0", "NO"),
        ("nearest-first", "3 0 0 0/0 0 0 0/1 1 0 1", "7"),
        ("formula-next-square", "3 1 0 0 0/0 0 0 0 0/0 0 0 0 0/0 0 0 0 0/0 0 0 0 0", "3"),
        ("formula-diagonal", "3 0 0 0 0/0 0 0 0 0/0 0 1 0 0/0 0 0 0 0/0 0 0 0 0", "4"),
        ("formula-in-a-corner", "3 0 0 0 0/0 1 0 0 0/0 0 0 0 0/0 0 0 0 0/0 0 0 0 0", "4"),
        ("forward-moves-only", "1 0 0/0 0 3", "1"),
        ("unreachable-added", "3 0 0/0 1 1/0 0 0", "-1"),
        ("returns-to-start", "3 0 0/0 0 1", "1"),
    ] {
        let rows: Vec<_> = board.split('/').collect();
        let case = format!("{} {}\n{}\n", rows.len(), rows[0].split(' ').count(), rows.join("\n"));
        let text = if right.parse::<i32>().is_ok() {
            format!("1\n{case}")
        } else {
            format!("{case}0 0\n")
        };
        let audit = audit(Folder::new().write("x", text), "x --max-side 9");
        let how = item(&audit, name)["how"].as_str().unwrap_or("survives");
        assert!(how.ends_with(&format!(", not {right}")), "{name}: {how}");
    }
}

#[test]
fn the_commands_close_all_that_is_open() {
    for (problem, bounds) in [
        ("puzzle", ""),
        ("puzzle", "--min-side 1 --max-side 40 --allow-even --max-cases 9"),
        ("knight", ""),
        ("knight", "--max-side 30 --max-enemies 30 --allow-unreachable"),
    ] {
        let folder = Folder::new();
        folder
            .run(&format!("mkdir s; cp data/{problem}-sample.in s; casemill audit s {bounds}"))
            .exits(1)
            .shows("weak: ");
        let weak = audit(&folder, &format!("s {bounds}"));
        let commands: BTreeSet<_> =
            items(&weak).filter_map(|item| item["command"].as_str()).collect();
        for (number, command) in commands.iter().enumerate() {
            folder.run(&format!("{command} > s/{number}.in")).is_clean();
        }
        folder
            .run(&format!("casemill validate s {bounds} && casemill audit s {bounds}"))
            .is_clean();
    }
}

#[test]
fn slowness_is_an_estimate_from_a_count_over_one_file() {
    let (folder, line) = (Folder::new(), "casemill gen puzzle --rows 2 --cols 3 --cases");
    folder
        .run(&format!("{line} 10000 -o 1.in; {line} 10000 -o 2.in; {line} 30000 -o 3.in"))
        .is_clean();
    assert_eq!(item(&audit(&folder, "1.in 2.in"), "table-cleared")["status"], "survives");
    folder
        .run("casemill audit 1.in 3.in")
        .shows("3.in, case 10001: needs about 1.0e10")
        .shows("an estimate");
}

#[test]
fn the_result_does_not_depend_on_how_a_file_is_read() {
    let (folder, solved) = (Folder::new(), "3 2\n1 2\n3 4\n5 0\n");
    // The only odd board, and so the only stale count, lies at many places in a batch.
    for before in (1000..1030).chain([100_000]) {
        folder.write(
            "x",
            [&solved.repeat(before), "3 2\n2 1\n3 4\n5 0\n", &solved.repeat(9), "0 0\n"].concat(),
        );
        let audit = audit(&folder, "x --max-side 9");
        let cases =
            ["always-yes", "count-not-reset"].map(|name| item(&audit, name)["case"].clone());
        assert_eq!(cases, [before + 1, before + 2]);
        assert_eq!(
            audit["coverage"]["histograms"][0]["bars"][0],
            json!({ "label": "YES", "cases": before + 9 })
        );
    }
    for problem in ["puzzle", "knight"] {
        folder.run(&format!("casemill gen {problem} --cases 30000 -o x")).is_clean();
        let piped = folder.run("cat x | CASEMILL_KERNEL=scalar casemill audit -j 3");
        folder.run("casemill audit -j 1 < x").exits(1).prints(piped.stdout);
    }
}

#[test]
fn a_kept_count_and_a_lost_place_are_followed_across_batches() {
    let (folder, solved, line) = (Folder::new(), "3 2\n1 2\n3 4\n5 0\n", "1 3\n1 2 0\n");
    let odd_line = "1 3\n2 1 0\n";
    // A single row shows no count, so only the last case tells whether the odd ones add up to even.
    for (odd_lines, case) in [(2, Value::Null), (3, json!(300_004))] {
        let lines = [odd_line, &line.repeat(100_000)].concat().repeat(odd_lines);
        folder.write("x", [&lines, solved, "0 0\n"].concat());
        for source in ["x -j 1", "-j 3 < x"] {
            let audit = audit(&folder, &format!("--min-side 1 --max-side 9 {source}"));
            assert_eq!(item(&audit, "count-not-reset")["case"], case);
        }
    }
    // The program guesses this board right, and takes the digits that are left for the end.
    let (before, misread) = (solved.repeat(100_000), "4 3\n1 2 5\n4 6 9\n11 8 10\n3 7 0\n");
    for (after, case) in [("", Value::Null), (solved, json!(100_001))] {
        folder.write("x", [&before, misread, &" ".repeat(3 << 20), after, "0 0\n"].concat());
        for source in ["x -j 1", "-j 3 < x"] {
            let audit = audit(&folder, &format!("--max-side 9 {source}"));
            assert_eq!(item(&audit, "one-digit-tiles")["case"], case);
        }
    }
}

#[test]
fn errors_are_not_weakness() {
    let folder = Folder::new();
    folder.run("casemill audit data/bad/puzzle-letter.in").exits(2).says("not a number");
    folder.run("casemill audit data/*-sample.in").exits(2).says("different problems");
    folder.run("mkdir empty; casemill audit empty").exits(2).says("no test was found");
    folder.run("casemill audit data/knight-sample.in --max-side 9").exits(1).says("1 case outside");
}

#[test]
fn suites_keep_to_other_bounds() {
    for (problem, bounds) in [
        ("puzzle", "--max-side 3 --crlf"),
        ("puzzle", "--min-side 1 --max-side 20 --allow-even --seed 5"),
        ("puzzle", "--min-side 10 --max-side 30 --max-cases 1"),
        ("knight", "--max-side 3 --max-enemies 10"),
        ("knight", "--max-side 8 --max-enemies 0"),
        ("knight", "--min-side 5 --max-side 20 --max-enemies 3 --max-cases 50"),
        ("knight", "--max-enemies 104 --allow-unreachable"),
        ("knight", "--max-enemies 400"),
    ] {
        let (folder, flags) = (Folder::new(), bounds.replace("--seed 5", ""));
        folder.run(&format!("casemill gen {problem} --suite s {bounds}")).exits(0);
        folder.run(&format!("casemill validate s {flags} && casemill audit s {flags}")).is_clean();
    }
    let folder = Folder::new();
    folder.run("casemill gen puzzle --suite s --max-side 5000").exits(2).says("100 MB");
    folder.run("casemill gen puzzle --suite s --max-side 2").exits(2).says("no board");
    folder.run("casemill gen puzzle --suite s --rows 3").exits(2).says("--rows");
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn every_layout_holds_the_same_tests() {
    let folder = Folder::new();
    let layouts = [
        ("ans", "01-sample.ans"),
        ("out", "01-sample.out"),
        ("polygon", "01.a"),
        ("library-checker", "out/01-sample.out"),
        ("hydro", "output1.txt"),
        ("themis", "TEST01/KNIGHT.OUT"),
        ("kattis", "data/sample/01-sample.ans"),
    ];
    let summaries = layouts.map(|(layout, answer)| {
        folder
            .run(&format!("casemill gen knight --suite {layout} --layout {layout} --max-side 10"))
            .exits(0);
        folder.run(&format!("cmp {layout}/{answer} data/knight-sample.ans")).is_clean();
        folder.run(&format!("casemill validate {layout} --format json")).exits(0).json()["summary"]
            .take()
    });
    assert!(summaries.iter().all(|summary| *summary == summaries[0]), "{summaries:?}");

    let (validators, sample) = ("kattis/*put_validators/casemill", "data/knight-sample");
    folder.run(&format!("set -- {validators}/run; $1 < {sample}.in")).exits(42);
    folder.run(&format!("set -- {validators}/run; casemill gen knight --rows 11 | $1")).exits(43);
    folder
        .run(&format!("set -- {validators}/run; $2 {sample}.in {sample}.ans . < {sample}.ans"))
        .exits(42);
}

#[test]
fn a_suite_is_repeatable_and_replaces_only_its_own_files() {
    let (folder, line) = (Folder::new(), "casemill -q gen knight --max-side 12 --suite");
    folder.run(&format!("{line} a -j 1 && {line} b -j 3 && {line} b && diff -r a b")).is_clean();

    folder
        .write("b/notes.md", "mine")
        .run(&format!("{line} b --max-enemies 2 --layout themis"))
        .is_clean();
    folder
        .run(&format!("! diff -r a b > /dev/null && {line} b && diff -r a b"))
        .prints("Only in b: notes.md\n");

    for (theirs, name) in [("b", "b/02-all-up-to-9-cells.ans"), ("c", "c/01-sample.in")] {
        let run = folder
            .write(name, "mine")
            .run(&format!("cp -r {theirs} old; {line} {theirs} --seed 2"));
        run.exits(2).says(name).says("will not be overwritten");
        folder.run(&format!("diff -r old {theirs} && rm -r old")).is_clean();
    }
}
