//! Budgets bind casemill's own solver, and a system without threads gets the same results.
//!
//! No test here measures time: each shows by its result that a proof was given up.

use serde_json::{Value, json};

use crate::support::Folder;

/// Boards that take many seconds each to prove.
const HARD: &str = "--enemies 1000 --max-enemies 1000 --rows 105 --cols 105";

/// A limit that every search exceeds, and that boards of up to 12 enemies never meet.
const NO_TIME: &str = "--case-time-limit 1ns";

/// No system has room for a stack of this size, so no thread can be started.
pub(crate) const NO_THREADS: &str = "RUST_MIN_STACK=1000000000000000000";

/// The two bounds in the message of a case that is not proven.
fn bounds(message: &str) -> [u64; 2] {
    ["at least ", "at most "].map(|lead| {
        let rest = message.split_once(lead).unwrap().1;
        rest.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap()
    })
}

fn mistake<'a>(audit: &'a Value, name: &str) -> &'a Value {
    audit["mistakes"].as_array().unwrap().iter().find(|item| item["name"] == name).unwrap()
}

#[test]
fn gen_stops_at_the_case_where_solve_does_and_writes_no_file() {
    let folder = Folder::new();
    let generate =
        "casemill gen knight --cases 400 --shard 2/2 --rows 40 --cols 40 --enemies 1..13";
    folder.run(&format!("{generate} -o in --answers ans")).is_clean();
    let solved = folder.run(&format!("casemill solve in {NO_TIME}"));
    solved.exits(2).says("is not proven after 1ns").shows("Case #1\n");
    for threads in [1, 3] {
        let run = folder.run(&format!("{generate} -o new --answers - -j {threads} {NO_TIME}"));
        run.exits(2).says(&solved.stderr).prints(&solved.stdout);
    }
    let before = folder.read("ans");
    folder.run(&format!("{generate} -o new --answers ans {NO_TIME}")).exits(2);
    assert_eq!((folder.names(), folder.read("ans")), (vec!["ans".into(), "in".into()], before));
    folder.run(&format!("{generate} {NO_TIME} | cmp - in")).is_clean();
    let line = format!("{generate} -o new --answers - --case-time-limit 1h | cmp - ans");
    folder.run(&line).is_clean();
}

#[test]
fn a_suite_names_the_test_that_is_not_proven_and_writes_nothing() {
    let folder = Folder::new();
    let run = folder.run(&format!("casemill gen knight --suite s --max-enemies 104 {NO_TIME}"));
    run.exits(2).says(".in: case ").says("is not proven after 1ns: its answer is at least");
    assert!(!run.stderr.contains("write"), "{}", run.stderr);
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn audit_names_the_file_the_case_and_its_bounds() {
    let folder = Folder::new();
    let line = "casemill gen knight --cases 1 --rows 40 --cols 40 --enemies 30 -o hard --answers ans \
                && { echo 2; echo 1 1; echo 3; sed 1d hard; } > x.in";
    folder.run(line).is_clean();
    let run = folder.run(&format!("casemill audit data/knight-sample.in x.in {NO_TIME}"));
    run.exits(2).says("error: x.in: case 2 is not proven after 1ns").prints("");
    let [lower, upper] = bounds(&run.stderr);
    let answer = folder.read("ans").lines().last().unwrap().parse().unwrap();
    assert!(lower < upper && (lower..=upper).contains(&answer), "{lower}, {answer}, {upper}");

    let unlimited = folder.run("casemill audit x.in");
    folder.run("casemill audit x.in --case-time-limit 1h").exits(1).prints(unlimited.stdout);
}

#[test]
fn audit_keeps_to_the_limit_on_boards_of_its_own_making() {
    let folder = Folder::new();
    // Each board is easy, but a program that keeps the old enemies has 24.
    folder.run("casemill gen knight --cases 2 --rows 40 --cols 40 --enemies 12 -o x").is_clean();
    let run = folder.run(&format!("casemill audit x {NO_TIME}"));
    run.exits(2).says("x: a board that `enemies-not-reset` needs for case 2 is not proven");
    let line =
        format!("casemill audit data/knight-sample.in --max-enemies 16 --max-side 999 {NO_TIME}");
    folder.run(&line).exits(2).says("<casemill gen knight ").says("is not proven");
}

#[test]
fn audit_needs_no_proof_for_a_mistake_that_an_earlier_batch_catches() {
    let folder = Folder::new();
    // The suite leaves two mistakes open. Case 1 catches one, which would need a proof of case 2 while
    // both are read at once, and case 3 catches the other.
    let large = "casemill gen knight --cases 1 --rows 999 --cols 999 --max-side 999 --enemies";
    let line = format!(
        "casemill -q gen knight --suite s && {{ echo 3; {large} 12 | sed 1d; {large} 14 | sed 1d; \
         printf '3 3\\n3 0 0\\n0 1 1\\n0 0 0\\n'; }} > s/99.in"
    );
    folder.run(&line).is_clean();
    for threads in [1, 3] {
        let line = format!("casemill audit s -j {threads} --format json {NO_TIME}");
        let audit = folder.run(&line).exits(0).json();
        let cases =
            ["total-in-a-byte", "unreachable-added"].map(|name| &mistake(&audit, name)["case"]);
        assert_eq!(cases, [1, 3]);
    }
}

#[test]
fn a_slow_method_that_no_remedy_catches_depends_on_the_time_limit() {
    let folder = Folder::new();
    for (problem, bounds, name, case, file) in [
        ("knight", "--max-cases 50", "every-order", 3_628_800, Some(181_440_000)),
        ("knight", "--max-cases 50", "every-subset", 102_400, Some(5_120_000)),
        ("knight", "--max-side 20", "every-order", 3_628_800, None),
        ("puzzle", "--max-side 10 --max-cases 50", "pair-by-pair", 4050, Some(202_500)),
        ("puzzle", "--max-side 10 --max-cases 50", "table-cleared", 1_000_000, Some(50_000_000)),
    ] {
        let line = format!("casemill audit data/{problem}-sample.in {bounds} --format json");
        let audit = folder.run(&line).exits(1).json();
        let entry = mistake(&audit, name);
        assert_eq!(entry["status"], "depends-on-time-limit", "{name}");
        assert_eq!(entry["operations"], json!({ "case": case, "file": file }), "{name}");
    }
    let line = "casemill -q gen knight --suite s --max-cases 50 && casemill audit s --max-cases 50";
    let run = folder.run(line);
    run.is_clean().shows("bounds shows\n  unreachable-added, total-in-a-byte\n");
    run.shows("every-order   about 1.8e8 operations on the heaviest file");
}

#[test]
fn stress_without_a_tested_case_does_not_pass() {
    let folder = Folder::new();
    for (flags, reason) in [
        (format!("--time 100ms {HARD}"), "no case was tested: --time ran out"),
        (format!("--case-time-limit 100ms {HARD}"), "case 1 is not proven after 100ms"),
    ] {
        let run = folder.run(&format!("casemill stress knight {flags} -- casemill solve"));
        run.exits(2).says(reason).prints("");
    }
    // A script that runs all shards of a small amount must not see an error in one that has no case.
    let empty_shard = "casemill stress knight --cases 2 --shard 3/3 -- casemill solve";
    folder.run(empty_shard).exits(0).shows("0 cases");
}

#[test]
fn stress_runs_every_case_before_the_one_that_is_not_proven() {
    let folder = Folder::new();
    folder.write("count", "read n; echo $n >> counts; { echo $n; cat; } | casemill solve");
    let stress =
        format!("casemill stress knight --max-side 12 --max-enemies 13 --cases 999 {NO_TIME}");
    // Case 427 of the series is the first that needs a search, and is not the first of its batch.
    let alone = folder.run(&format!("{NO_THREADS} {stress} -- bash count"));
    alone.exits(2).says("case 427 is not proven after 1ns");
    let tested: u64 = folder.read("counts").lines().map(|line| line.parse::<u64>().unwrap()).sum();
    assert!(tested >= 426, "only {tested} cases were run");
    folder.run(&format!("{stress} -j 3 -- casemill solve")).exits(2).says(&alone.stderr);
}

#[test]
fn a_failure_does_not_wait_for_the_proof_of_an_earlier_case() {
    // This shard has three cases: one of a few enemies, one of 1,000, and one of about 200. The program
    // is right only on the first, so a run that waited for the second would report that one.
    let flags = "--max-enemies 1000 --rows 105 --cols 105 --cases 19 --shard 1/9 --shrink-time 0s";
    let folder = Folder::new();
    let line =
        format!("casemill stress knight {flags} -j 2 -- sh -c 'mkdir once && casemill solve'");
    folder.run(&line).exits(1).shows("found after 1 right case");
    let input = folder.read("casemill-findings/counterexample.in");
    let enemies = input.split_whitespace().skip(3).filter(|&cell| cell == "1").count();
    assert!((161..=320).contains(&enemies), "{enemies} enemies");
}

#[test]
fn every_command_works_where_no_thread_can_be_started() {
    let folder = Folder::new();
    // Together these boards take far longer than a batch may search by itself.
    let generate = "casemill gen knight --cases 30 --rows 60 --cols 60 --enemies 100";
    folder.run(&format!("{generate} -o in --answers ans")).is_clean();
    for line in [
        "casemill solve in | cmp - ans",
        "casemill validate in ans",
        "casemill explain in --case 1",
        &format!("{generate} -o new --answers - | cmp - ans"),
        "casemill stress knight --cases 99 -- casemill solve",
    ] {
        folder.run(&format!("export {NO_THREADS}; {line}")).is_clean();
    }
    let run = folder.run(&format!("{NO_THREADS} casemill solve in {NO_TIME}"));
    run.exits(2).says("case 1 is not proven after 1ns");
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_goes_without_a_bar_where_no_thread_can_be_started() {
    let folder = Folder::new();
    if folder.run("script -qec true /dev/null").stderr.contains("not found") {
        use std::io::Write;
        return writeln!(std::io::stderr(), "NOT TESTED: `script` is not installed").unwrap();
    }
    let line = format!("{NO_THREADS} script -qec 'casemill solve data/puzzle-sample.in' /dev/null");
    folder.run(&line).exits(0).shows("YES\r\nNO\r\n");
}
