//! `casemill gen --suite` with budgets, subtasks and a time limit. `contestants/budgets.rs` runs the
//! mistaken programs on such suites, and `record.rs` has what the other commands make of them.

use std::fs;

use serde_json::Value;

use crate::support::{Folder, project};

/// Arguments, and the `cksum` of the list of the suite's files. These may never change.
const PINNED: &str = include_str!("../pinned-suites.txt");

pub(crate) const SUBTASKS: &str = "--subtask 20:max-enemies=3,max-side=8 \
    --subtask 30:max-enemies=6,max-side=30 --subtask 50:max-enemies=10";

/// The most that some inputs have of each thing that bounds limit, by a plain reading.
#[derive(Debug, Default, PartialEq)]
struct Extremes {
    rows: usize,
    cols: usize,
    cells: usize,
    enemies: usize,
    cases: usize,
}

impl Extremes {
    fn of(folder: &Folder, problem: &str, names: &Value) -> Self {
        let mut most = Self::default();
        for name in names.as_array().unwrap() {
            let text = folder.read(name.as_str().unwrap());
            let numbers = text.split_whitespace().map(|word| word.parse::<usize>().unwrap());
            let mut numbers = numbers.skip((problem == "knight").into());
            let mut cases = 0;
            while let (Some(rows @ 1..), Some(cols)) = (numbers.next(), numbers.next()) {
                let ones = numbers.by_ref().take(rows * cols).filter(|&cell| cell == 1).count();
                most.enemies = most.enemies.max(if problem == "knight" { ones } else { 0 });
                (most.rows, most.cols, cases) =
                    (most.rows.max(rows), most.cols.max(cols), cases + 1);
                most.cells = most.cells.max(rows * cols);
            }
            most.cases = most.cases.max(cases);
        }
        most
    }
}

/// The number of inputs in the suite `s`, and the bytes of them and their answers.
fn tests_and_bytes(folder: &Folder) -> (usize, u64) {
    let files = fs::read_dir(folder.path("s")).unwrap().map(|entry| entry.unwrap().path());
    let data: Vec<_> =
        files.filter(|it| it.extension().is_some_and(|end| end == "in" || end == "ans")).collect();
    (data.len() / 2, data.iter().map(|file| file.metadata().unwrap().len()).sum())
}

fn mistake<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["mistakes"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
}

#[test]
fn suites_are_the_same_in_every_release_and_on_any_threads() {
    for (digest, arguments) in PINNED.lines().map(|line| line.split_once('\t').unwrap()) {
        for threads in [1, 3] {
            let make = format!("casemill -q gen {arguments} -j {threads} --suite s");
            let run = Folder::new().run(&format!("{make} && cd s && LC_ALL=C && cksum * | cksum"));
            run.is_clean().prints(format!("{digest}\n"));
        }
    }
}

#[test]
fn each_subtask_reaches_its_bounds_within_the_budgets() {
    let puzzle = "--subtask 10:max-side=3 --subtask 30:max-side=50 --subtask 60:max-side=999";
    for (problem, subtasks, tests, bytes, sides, enemies) in [
        ("knight", SUBTASKS, 20, 2_000_000, [8, 30, 105], [3, 6, 10]),
        ("knight", SUBTASKS, 3, 6_000, [8, 30, 105], [3, 6, 10]),
        ("puzzle", puzzle, 12, 100_000, [3, 50, 999], [0; 3]),
    ] {
        let folder = Folder::new();
        let flags = format!("--tests {tests} --max-bytes {bytes} --max-cases 50 {subtasks}");
        let made = folder.run(&format!("casemill gen {problem} --suite s {flags}"));
        made.exits(0);
        let (found_tests, found_bytes) = tests_and_bytes(&folder);
        assert!(
            found_tests == tests && found_bytes <= bytes,
            "{flags}: {found_tests}, {found_bytes}"
        );
        folder.run("casemill validate s").is_clean();

        let audit = folder.run("casemill audit s --format json");
        let report = audit.exits(made.stderr.contains("the budget").into()).json();
        for (index, (side, enemies)) in sides.into_iter().zip(enemies).enumerate() {
            let found = Extremes::of(&folder, problem, &report["subtasks"][index]["files"]);
            let reached = Extremes { rows: side, cols: side, enemies, cases: 50, ..found };
            assert_eq!(found, reached, "{flags}");
            let easier_cells = sides[..index].last().map_or(0, |side| side * side);
            assert!(found.cells > easier_cells, "{flags}: {found:?} fits the subtask before");
        }
    }
}

/// The budget is so tight that nothing is there for the sake of a known mistake.
#[test]
fn a_subtask_has_whatever_the_one_before_forbids() {
    for (problem, first, second, rule) in [
        ("puzzle", "max-side=5", "max-side=5,allow-even", "even-sides"),
        ("puzzle", "min-side=4,max-side=5", "max-side=5", "side-range"),
        ("knight", "max-side=4", "max-side=4,allow-unreachable=true", "unreachable"),
        ("knight", "max-side=4,max-cases=3", "max-side=4", "case-count"),
        ("knight", "max-side=4,max-enemies=9", "max-side=4,max-enemies=50", "enemy-count"),
    ] {
        let folder = Folder::new();
        let make =
            format!("casemill gen {problem} --suite s --subtask 1:{first} --subtask 1:{second}");
        let refusal = folder.run(&format!("{make} --tests 2 --max-bytes 1"));
        let needed =
            refusal.exits(2).stderr.split(" takes ").nth(1).unwrap().split(' ').next().unwrap();
        folder.run(&format!("{make} --tests 2 --max-bytes {needed}")).exits(0);
        folder.run("casemill validate s").is_clean();
        let flags = format!("-p {problem} --{}", first.replace(',', " --"));
        folder.run(&format!("cat s/01*.in | casemill validate {flags}")).exits(0);
        let second = folder.run(&format!("cat s/02*.in | casemill validate {flags} --format json"));
        second.exits(1).shows(&format!("\"{rule}\""));
    }
}

#[test]
fn the_bounds_of_a_subtask_are_read_as_people_type_them() {
    let folder = Folder::new();
    for (index, bounds) in [
        "max-side=2,max-enemies=0",
        "max_side = 2  max_enemies = 0",
        " --max-side=2, --max-enemies=0,",
    ]
    .iter()
    .enumerate()
    {
        let make = format!("casemill -q gen knight --suite s{index} --subtask '9:{bounds}'");
        folder.run(&format!("{make} && diff -r s0 s{index}")).is_clean();
    }
}

#[test]
fn a_package_that_is_larger_than_its_budget_for_data_says_why() {
    let make = "casemill gen knight --suite s --max-side 2 --tests 2 --layout kattis --max-bytes";
    Folder::new().run(&format!("{make} 1KB")).exits(0).says("keep to 1.00 kB");
    assert!(!Folder::new().run(&format!("{make} 1MB")).exits(0).stderr.contains("keep to"));
}

#[test]
fn what_cannot_be_met_is_refused_with_the_reason() {
    let small = "--subtask 1:max-side=4 --subtask 1:max-side=5";
    for (flags, reason) in [
        (&*format!("knight --tests 1 {small}"), "takes 2 tests, but --tests allows 1"),
        ("knight --max-side 4 --max-bytes 10", "bytes, but --max-bytes allows 10"),
        ("knight --subtask 1:max-side=4,max-cases=999999999999", "more than 100000000 bytes"),
        ("knight --subtask 1:max-side=5 --subtask 1:max-side=4", "subtask 2 allows no test that"),
        ("knight --subtask 1:max-side=3 --subtask 1:max-side=3,max-enemies=20", "allows no test"),
        ("knight --max-side 9 --subtask 1:max-side=10", "max-side goes beyond --max-side"),
        ("knight --subtask 1:min-side=9,max-side=8", "subtask 1: no side is at least 9"),
        ("puzzle --subtask 1:max-side=2 --subtask 1:max-side=3", "subtask 1: no board"),
        ("puzzle --subtask 1:max-side=2", "2 × 2 has two even sides, which takes `allow-even`"),
        ("puzzle --min-side 4 --max-side 4", "4 × 4 has two even sides"),
        ("puzzle --subtask 1:max-enemies=3", "the puzzle has no enemies"),
        ("knight --subtask max-side=8", "expected whole points"),
        ("knight --subtask 0:max-side=8", "expected whole points"),
        ("knight --subtask 1:sides=8", "`sides` is no bound"),
        ("knight --subtask 1:crlf", "`crlf` is no bound"),
        ("knight --subtask 1:max-side", "`max-side` needs a number"),
        ("knight --subtask 1:max-side=0", "`max-side`: 0 is not in"),
        ("knight --subtask 1:max-side=3,max-side=4", "given twice"),
        ("knight --tests 0", "--tests"),
        ("knight --time-limit 0s", "no time at all"),
    ] {
        let folder = Folder::new();
        folder.run(&format!("casemill gen {flags} --suite s")).exits(2).says(reason);
        assert!(folder.names().is_empty(), "{flags}");
    }
    for flag in ["--tests 3", "--max-bytes 1MB", "--subtask 1", "--time-limit 1s"] {
        Folder::new().run(&format!("casemill gen knight {flag}")).exits(2).says("--suite");
    }
}

#[test]
fn a_program_that_tries_every_order_earns_only_the_subtasks_with_few_enemies() {
    let folder = Folder::new();
    let flags = format!("--tests 6 --max-cases 50 --time-limit 300ms {SUBTASKS}");
    folder
        .run(&format!("casemill gen knight --suite s {flags}"))
        .exits(0)
        .says("subtask 2: the bounds let these finish within 300ms: every-order");
    let every_order = project("crates/bin/tests/programs/knight.c");
    let line = format!("casemill test s {} --format json -- casemill solve", every_order.display());
    let report = folder.run(&line).exits(1).json();
    assert_eq!((&report["time_limit"], &report["max_points"]), (&0.3.into(), &100.into()));
    let [slow, right] = [0, 1].map(|index| &report["programs"][index]);
    assert_eq!((&slow["points"], &right["points"]), (&50.into(), &100.into()));
    assert_eq!(slow["subtasks"][2]["verdict"], "time-limit");
}

#[test]
fn a_time_limit_adds_to_the_complete_suite_what_audit_then_asks_for() {
    for (problem, bounds, method) in [
        ("knight", "--max-side 20", "every-order"),
        ("knight", "--max-side 20 --max-enemies 8", "every-order"),
        ("puzzle", "--max-side 150", "pair-by-pair"),
    ] {
        let folder = Folder::new();
        let make = format!("casemill -q gen {problem} {bounds}");
        folder.run(&format!("{make} --suite old && {make} --suite s --time-limit 2s")).exits(0);
        folder.run("for file in old/*; do cmp $file s/${file#old/} || exit; done").is_clean();
        let report = folder.run("casemill audit s --format json").exits(0).json();
        assert_eq!(mistake(&report, method)["status"], "caught");
        assert_eq!(report["time_limit"], 2.0);

        folder.run("casemill audit old").exits(0);
        let report = folder.run("casemill audit old --time-limit 2s --format json").exits(1).json();
        let remedy = mistake(&report, method)["command"].as_str().unwrap();
        folder.run(&format!("{remedy} -o old/99.in --answers old/99.ans")).exits(0);
        folder.run("casemill validate old && casemill audit old --time-limit 2s").exits(0);
    }
}

#[test]
fn a_time_limit_decides_the_case_at_which_a_method_is_too_slow() {
    let folder = Folder::new();
    folder.run("casemill gen knight --cases 50 --rows 4 --cols 4 --enemies 10 -o 1.in").exits(0);
    // A case takes 10! = 3,628,800 operations, and a second has room for 10⁸.
    for (limit, status, case) in
        [("100ms", "caught", Some(3)), ("1s", "caught", Some(28)), ("2s", "out-of-bounds", None)]
    {
        let flags = format!("--max-side 4 --max-cases 50 --time-limit {limit} --format json");
        let report = folder.run(&format!("casemill audit 1.in {flags}")).json();
        let found = mistake(&report, "every-order");
        assert_eq!((found["status"].as_str(), found["case"].as_u64()), (Some(status), case));
    }
    let line = "casemill audit 1.in --max-side 4 --time-limit 10000years --format json";
    assert_eq!(mistake(&folder.run(line).json(), "every-order")["status"], "out-of-bounds");
    // So many cases of 6 enemies would fail a right solution too.
    let line = "casemill audit data/knight-sample.in --max-enemies 6 --time-limit 1s";
    folder.run(line).shows("the bounds let finish within 1s\n  every-order, every-subset");
    folder.write("p.ctd", "INT(1, 9) NEWLINE");
    folder.run("casemill audit -p p.ctd 1.in --time-limit 1s").exits(2).says("--time-limit");
}
