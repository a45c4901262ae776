//! What `casemill stress` says of why a program fails.

use std::io::Write;

use serde_json::{Value, json};

use crate::{
    stress::with_program,
    support::{Folder, project},
};

/// The report of a search that has found a failure.
#[track_caller]
fn report(folder: &Folder, arguments: &str) -> Value {
    folder.run(&format!("casemill stress --format json {arguments}")).exits(1).json()
}

/// The likely cause in the report of a search for the puzzle that is not shrunk.
#[track_caller]
fn cause_of(folder: &Folder, arguments: &str) -> Value {
    report(folder, &format!("puzzle --shrink-time 0s {arguments}"))["likely_cause"].clone()
}

/// The input and the output file that the report of this search names.
#[track_caller]
fn named_files(folder: &Folder, arguments: &str) -> Value {
    let cause = &report(folder, arguments)["likely_cause"];
    assert_eq!(cause["kind"], "named-files", "{arguments}: {cause}");
    json!([cause["input_file"], cause["output_file"]])
}

/// Whether `tool` is installed. If not, that is said where the test harness does not hide it.
fn has(tool: &str) -> bool {
    let is_there = !Folder::new().run(&format!("command -v {tool}")).stdout.is_empty();
    if !is_there {
        let message = format!("NOT TESTED: `{tool}` is not installed\n");
        std::io::stderr().write_all(message.as_bytes()).unwrap();
    }
    is_there
}

/// A folder with the program `a.out`, which runs the C `statements` and then the puzzle's solution.
fn with_opening(statements: &str) -> Folder {
    let (folder, solution) = (Folder::new(), project("crates/bin/tests/programs/puzzle.c"));
    let source = format!(
        "#define main solve\n#include {solution:?}\n#undef main\n\
         int main(int argc, char **argv) {{ {statements}; return solve(argc, argv); }}"
    );
    folder.write("opening.c", source).run("cc -O2 -w opening.c && rm opening.c").exits(0);
    folder
}

#[test]
fn a_program_that_opens_files_is_told_the_flags_that_serve_it() {
    let folder = with_opening(r#"freopen("P.INP", "r", stdin); freopen("P.OUT", "w", stdout)"#);
    let run = folder.run("casemill stress puzzle -- ./a.out");
    run.exits(1).shows("it fails on the statement's sample").shows("reads P.INP and writes P.OUT");
    assert!(!run.stdout.contains("counterexample") && !run.stdout.contains("input:"), "{run:?}");
    let flags = run.stdout.lines().find_map(|line| line.split_once("run it with ")).unwrap().1;
    folder.run(&format!("casemill stress puzzle --cases 60 {flags} -- ./a.out")).is_clean();

    let found = report(&folder, "puzzle -- ./a.out");
    assert_eq!(
        (&found["verdict"], &found["fails_sample"]),
        (&json!("malformed-output"), &json!(true))
    );
    assert_eq!(found["failure"]["cases"], 1);
    // The sample is not needed, and the flags may be there but wrong.
    for flags in ["--rows 5..9", "--input-file p.inp --output-file p.out", "--input-file P.INP"] {
        let files = named_files(&folder, &format!("puzzle {flags} -- ./a.out"));
        assert_eq!(files, json!(["P.INP", "P.OUT"]));
    }
    let wrong = "casemill stress puzzle -- ./a.out always-yes";
    folder.run(wrong).exits(1).shows("--output-file P.OUT (it still fails then");
    // With the right flags, only the mistake is left.
    let found = report(&folder, &format!("puzzle {flags} -- ./a.out always-yes"));
    assert_eq!(
        (&found["likely_cause"], &found["likely_mistake"]),
        (&json!(null), &json!("always-yes"))
    );
}

#[test]
fn names_are_found_however_the_program_comes_by_them() {
    let joined = r#"char name[99]; const char *volatile task = "horse";
                    sprintf(name, "%s.in", task); freopen(name, "r", stdin)"#;
    for (statements, files) in [
        (r#"freopen("input.txt", "r", stdin)"#, json!(["input.txt", null])),
        (r#"freopen("result", "w", stdout)"#, json!([null, "result"])),
        (joined, json!(["horse.in", null])),
        (
            r#"if (!freopen("my board", "r", stdin)) perror("my board"), exit(1)"#,
            json!(["my board", null]),
        ),
        (r#"if (!freopen("A.INP", "r", stdin)) for (;;) pause()"#, json!(["A.INP", null])),
    ] {
        let arguments = "puzzle --time-limit 200ms --shrink-time 0s -- ./a.out";
        assert_eq!(named_files(&with_opening(statements), arguments), files, "{statements}");
    }
}

#[test]
fn a_program_that_reads_an_old_copy_of_the_sample_is_told_too() {
    let folder = with_opening(r#"if (!access("P.INP", R_OK)) freopen("P.INP", "r", stdin)"#);
    folder.run("cp data/puzzle-sample.in P.INP").is_clean();
    assert_eq!(named_files(&folder, "puzzle -- ./a.out"), json!(["P.INP", null]));
    // Without that file it reads standard input, so the name is not why it fails.
    folder.run("rm P.INP").is_clean();
    assert_eq!(report(&folder, "puzzle -- ./a.out always-yes")["likely_cause"], json!(null));
}

#[test]
fn a_file_that_makes_no_difference_is_not_blamed() {
    let folder = Folder::new();
    folder.write("logs", "echo input.txt > debug.out; echo maybe");
    folder.write("varies", "echo input.txt $$");
    for script in ["logs", "varies"] {
        let found = report(&folder, &format!("puzzle -- sh {script}"));
        assert_eq!((&found["fails_sample"], &found["likely_cause"]), (&json!(true), &json!(null)));
    }
    folder.run("casemill stress puzzle -- true").exits(1).shows("no output at all").shows("input:");
}

#[test]
fn a_file_that_may_be_a_log_hides_no_input() {
    let folder = Folder::new();
    for (script, kind) in [
        ("echo 1 2 > debug.out; exit 3", json!(null)),
        (": > err.txt", json!("no-output")),
        ("echo 1 2 > debug.out", json!("named-files")),
    ] {
        assert_eq!(cause_of(folder.write("logs", script), "-- sh logs")["kind"], kind, "{script}");
        folder.run("casemill stress puzzle -- sh logs").exits(1).shows("\ninput:\n");
    }
    folder.run("casemill stress puzzle -- sh logs").shows("if that is its output and no log");
}

#[test]
fn a_path_with_a_folder_is_named() {
    for (statements, path) in [
        (
            r#"if (!freopen("D:\\my code\\input.txt", "r", stdin)) return 0"#,
            r"D:\my code\input.txt",
        ),
        (r#"if (!freopen("absent/a.out", "w", stdout)) return 0"#, "absent/a.out"),
        (r#"if (!fopen("absent/board", "r")) perror("absent/board"), exit(1)"#, "absent/board"),
    ] {
        let cause = cause_of(&with_opening(statements), "./a.out");
        assert_eq!(cause["kind"], "path-with-folder", "{statements}");
        assert!(cause["message"].as_str().unwrap().contains(&format!("open {path},")), "{cause}");
    }
}

#[test]
fn a_hint_fits_what_the_program_has_done() {
    let folder = with_program("puzzle");
    for (arguments, kind) in [
        ("-- sh -c 'echo exception in a thread >&2'", json!(null)),
        ("--output-file OUT.TXT ./puzzle", json!("ignores-output-file")),
        ("--output-file OUT.TXT -- ./puzzle always-yes", json!("ignores-output-file")),
        ("--output-file OUT.TXT -- true", json!("no-output")),
        ("-- sh -c './puzzle; exit 2'", json!("exit-status")),
        ("-- sh -c 'exit 2'", json!(null)),
    ] {
        assert_eq!(cause_of(&folder, arguments)["kind"], kind, "{arguments}");
    }
    let folder = with_opening("volatile char frame[99] = {0}; return main(argc, argv) + frame[0]");
    assert_eq!(cause_of(&folder, "--memory-limit 50MB ./a.out")["kind"], "runaway-memory");
}

#[test]
fn a_missing_script_is_no_counterexample() {
    for command in ["sh missing.sh", "bash missing.sh", "sh -c ./missing"] {
        let run = Folder::new().run(&format!("casemill stress knight -- {command}"));
        run.exits(1).shows("did not start").shows("standard error:\n").shows("missing");
        assert!(!run.stdout.contains("counterexample"), "{run:?}");
    }
}

#[test]
fn pythons_files_and_modules_are_recognised() {
    if !has("python3") {
        return;
    }
    let folder = Folder::new();
    folder
        .write("opens.py", "task = 'mã'\nopen(task + '.data')")
        .write("imports.py", "import missing");
    assert_eq!(named_files(&folder, "knight -- python3 opens.py"), json!(["mã.data", null]));
    folder.write("evals.py", "eval(input())").write("old.py", "print 1");
    assert_eq!(cause_of(&folder, "-- python3 evals.py"), json!(null));
    for script in ["imports.py", "missing.py", "old.py"] {
        let found = report(&folder, &format!("knight -- python3 {script}"));
        assert_eq!(found["likely_cause"]["kind"], "not-started", "{found}");
    }
}

#[test]
fn javas_files_and_class_path_are_recognised() {
    if !has("javac") {
        return;
    }
    // It hides the exception, so the name is only in the class file.
    let source = r#"class Main {
        static String task = "horse";
        public static void main(String[] arguments) {
            try { System.out.println(new java.io.FileReader(task + ".inp").read()); }
            catch (Exception error) {}
        }
    }"#;
    let folder = Folder::new();
    folder.write("Main.java", source).run("javac -d classes Main.java").exits(0);
    assert_eq!(named_files(&folder, "knight -- java -cp classes Main"), json!(["horse.inp", null]));
    let run = folder.run("casemill stress knight -- java Main");
    run.exits(1).shows("did not start").shows("Could not find or load main class");
}

#[test]
fn a_program_that_is_wrong_on_the_sample_still_gets_its_counterexample() {
    let folder = with_program("puzzle");
    let run = folder.run("casemill stress puzzle -- ./puzzle always-yes");
    run.exits(1).shows("it fails on the statement's sample").shows("input:\n    2 3\n");
    assert_eq!(report(&folder, "puzzle -- ./puzzle ignores-row")["fails_sample"], false);
    let found = report(&folder, "puzzle --cases 60 -- ./puzzle fails-sample");
    assert_eq!((&found["fails_sample"], &found["cases"]), (&json!(true), &json!(60)));
}

#[test]
fn the_sample_is_not_fed_outside_the_bounds() {
    let folder = with_program("puzzle");
    for bounds in ["--max-side 3", "--rows 5..9", "--max-side 9 --max-cases 1"] {
        let stress = format!("puzzle --cases 60 {bounds} -- ./puzzle");
        folder.run(&format!("casemill stress {stress} fails-sample")).is_clean();
        assert_eq!(report(&folder, &format!("{stress} always-yes"))["fails_sample"], json!(null));
    }
    let found = report(&with_program("knight"), "knight --enemies 1..3 -- ./knight returns");
    assert_eq!(found["fails_sample"], json!(null));
}

#[test]
fn a_time_out_on_many_cases_names_its_cause() {
    let folder = with_program("puzzle");
    let flags = "puzzle --bytes 1GB --time-limit 500ms --shrink-time 0s -- ./puzzle";
    for (mistake, kind) in [("clears-table", "cost-per-case"), ("hangs-second", "earlier-case")] {
        let cause = &report(&folder, &format!("{flags} {mistake}"))["likely_cause"];
        assert_eq!(cause["kind"], kind);
        assert!(cause["message"].as_str().unwrap().contains("--max-cases"), "{cause}");
    }
}

#[test]
fn a_known_mistake_of_the_puzzle_is_named() {
    let folder = with_program("puzzle");
    let run = folder.run("casemill stress puzzle -- ./puzzle parity-of-rows");
    run.exits(1).shows("it behaves like `parity-of-rows`: the parity of M is tested");
    // With one side odd, these two give the same answer on every board.
    let run = folder.run("casemill stress puzzle -- ./puzzle below-from-cols");
    run.exits(1).shows("like `even-rule-inverted`").shows("or like `distance-from-columns`");
    for (arguments, name) in [
        ("-- ./puzzle counts-blank", "blank-counted"),
        ("--max-cases 1 --max-side 9 -- ./puzzle ignores-row", "blank-row-ignored"),
        ("--allow-even -- ./puzzle below-from-cols", "distance-from-columns"),
        ("-- ./puzzle keeps-count", "count-not-reset"),
        ("--shrink-time 0s -- ./puzzle overflow-16", "overflow-16"),
    ] {
        assert_eq!(report(&folder, &format!("puzzle {arguments}"))["likely_mistake"], name);
    }
}

#[test]
fn a_known_mistake_of_the_knight_is_named() {
    let folder = with_program("knight");
    for (arguments, name) in [
        ("-- ./knight nearest", "nearest-first"),
        ("-- ./knight nearest-last", "nearest-last-tie"),
        ("-- ./knight forward", "forward-moves-only"),
        ("-- ./knight returns", "returns-to-start"),
        ("--allow-unreachable -- ./knight adds-minus-one", "unreachable-added"),
    ] {
        assert_eq!(report(&folder, &format!("knight {arguments}"))["likely_mistake"], name);
    }
    // This one breaks ties in the order of its search, as no program of the audit does.
    if has("c++") {
        folder.run(&format!("c++ {:?}", project(".ci/programs/knight_wrong.cpp"))).exits(0);
        assert_eq!(report(&folder, "knight -- ./a.out")["likely_mistake"], "nearest-first");
    }
}

#[test]
fn no_mistake_is_named_without_the_evidence() {
    let folder = with_program("puzzle");
    for arguments in [
        "-- ./puzzle errs-at-random",
        "-- ./puzzle stale-tree",
        // Its counterexample is that of a known mistake, but boards of 12 cells are not.
        "-- ./puzzle parity-of-rows-and-more",
        // There are only 24 such boards, and it is right on half of them.
        "--allow-even --max-side 2 -- ./puzzle always-yes",
    ] {
        let found = report(&folder, &format!("puzzle {arguments}"));
        assert_eq!(
            (&found["verdict"], &found["likely_mistake"]),
            (&json!("wrong-answer"), &json!(null))
        );
    }
}
