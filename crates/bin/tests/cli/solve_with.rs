//! `casemill solve --with`. The output must be the program's own for the whole input, or else be refused.

use crate::support::{Folder, data, project};

/// A folder with `a.in`, a knight's input whose case number i has one row of i cells.
fn folder_with_cases(cases: usize) -> Folder {
    let case = |cells: usize| format!("1 {cells}\n3{}\n", " 0".repeat(cells - 1));
    let folder = Folder::new();
    folder.write("a.in", format!("{cases}\n{}", (1..=cases).map(case).collect::<String>()));
    folder
}

/// Writes the program `sol`. The awk code `each` sees a case's number in its run as `i`, and its cells as `n`.
fn program(folder: &Folder, each: &str, more: &str) {
    folder.script("sol", &format!("exec awk 'NR % 2 == 0 {{ i++; n = $2; {each} }} {more}'"));
}

const SOLVE: &str = "casemill solve -p knight -j 3 --with sol a.in";

#[test]
fn a_source_answers_as_the_built_in_solver_does() {
    let folder = Folder::new();
    let source = project("crates/bin/tests/programs/puzzle.c");
    folder
        .run("casemill gen puzzle --cases 3000 --rows 2..5 --cols 2..5 --seed 1 -o a.in")
        .exits(0);
    let answers = folder.run("casemill solve a.in").stdout;
    let solve = format!("casemill solve --with {}", source.display());
    folder.run(&format!("{solve} a.in")).is_clean().prints(&answers);
    folder.run(&format!("sed 's/$/ \\r/' a.in | gzip | {solve} -j 5")).exits(0).prints(&answers);
}

#[test]
fn the_output_is_the_programs_own() {
    for each in [
        r#"print "Case #" i ": " n"#,
        r#"print "CASE " i; print n"#,
        r#"if (i > 1) print ""; print "case " i ": " n"#,
        r#"if (i > 1) printf "\n"; printf "%d", n"#,
        r#"printf "%d ", n"#,
        r#"if (n % 50 == 0) print n"#,
        // These only look like the numbers of cases.
        r#"print "Case " (n % 3 + 1)"#,
        r#"print "Case #" i; print "Case #1"; print "in Case #1""#,
    ] {
        for cases in [0, 1, 2, 150] {
            let folder = folder_with_cases(cases);
            program(&folder, each, "");
            folder.run(SOLVE).is_clean().prints(folder.run("./sol < a.in").stdout);
        }
    }
}

#[test]
fn a_program_that_splitting_changes_is_refused() {
    let folder = folder_with_cases(40);
    for (each, more, shown) in [
        ("print n", r#"BEGIN { print "Results" }"#, r#"from the parts: "Results\n""#),
        ("print n", r#"END { print "Done" }"#, r#"from the parts: "Done\n""#),
        ("sum += n", "END { print sum }", "line 1 from one run"),
        ("sum += n; print sum", "", "line 2 from one run"),
        (r#"print "Test " i"#, "", r#"line 2 from one run:   "Test 2\n""#),
        (r#"print "\033[2J" i"#, "", r#""\u{1b}[2J2\n""#),
    ] {
        program(&folder, each, more);
        folder.run(SOLVE).exits(2).says("splitting changes").says(shown).prints("");
    }
}

#[test]
fn a_number_that_only_a_late_case_prints_is_not_passed_on_wrong() {
    let folder = folder_with_cases(400);
    program(&folder, r#"if (n == 390) print "Case " i ": impossible"; else print n"#, "");
    let run = folder.run(SOLVE);
    run.exits(2).says("splitting changes");
    assert!(!run.stdout.contains("impossible"));
}

#[test]
fn a_crash_names_its_case_and_keeps_the_old_file() {
    let folder = folder_with_cases(400);
    program(&folder, r#"if (n == 333 || n == 390) { print "oh", n > "/dev/stderr"; exit 3 }"#, "");
    folder.write("a.out", "old");
    let run = folder.run(&format!("{SOLVE} -o a.out"));
    run.exits(1).says("fails on case 333\n").says("exit status 3").says("oh 333");
    assert_eq!(folder.read("a.out"), "old");
    assert_eq!(folder.names(), ["a.in", "a.out", "sol"]);
    folder.run(&format!("{} | ./sol", run.stderr.lines().last().unwrap())).exits(3);

    program(&folder, "if (i == 2) exit 3", "");
    folder.run(SOLVE).exits(1).says("fails on cases").says("no single case repeats it");
}

#[test]
fn a_broken_limit_names_its_case() {
    let folder = folder_with_cases(20);
    program(&folder, "while (n == 7) {}", "");
    let run = folder.run(&format!("{SOLVE} --time-limit 300ms"));
    run.exits(1).says("fails on case 7\n").says("time limit exceeded");
}

#[test]
fn a_part_with_all_the_slow_cases_is_cut_up_without_a_trace() {
    let folder = folder_with_cases(900);
    program(&folder, r#"if (n > 700 && n <= 703) system("sleep 0.5"); print "Case #" i, n"#, "");
    let answers: String = (1..=900).map(|case| format!("Case #{case} {case}\n")).collect();
    folder.run(SOLVE).is_clean().prints(answers);
}

#[test]
fn parts_run_at_the_same_time() {
    let folder = folder_with_cases(2);
    // Neither case ends before the other has begun.
    let each =
        r#"system("cd $HERE; touch " n "; until [ -e 1 -a -e 2 ]; do sleep 0.01; done"); print n"#;
    program(&folder, each, "");
    folder.run(&format!("HERE=$PWD {SOLVE} --time-limit 20s")).is_clean().prints("1\n2\n");
}

#[test]
fn the_program_may_be_a_command_or_use_named_files() {
    let folder = Folder::new();
    folder.script("files", "casemill solve -p knight in.txt -o out.txt");
    for with in [
        "--with -- casemill solve -p knight",
        "--with 'casemill solve -p knight'",
        "--with casemill -- solve -p knight",
        "--with files --input-file in.txt --output-file out.txt",
    ] {
        let run = folder.run(&format!("casemill solve data/knight-sample.in {with}"));
        run.is_clean().prints(data("knight-sample.ans"));
    }
}

#[test]
fn mistakes_of_usage_are_errors() {
    let folder = folder_with_cases(3);
    folder.run("casemill solve a.in --time-limit 1s").exits(2).says("--with");
    folder.run("casemill solve a.in -- cat").exits(2).says("needs --with");
    folder.run("casemill solve a.in --with").exits(2).says("no program was named");
    folder.run("casemill solve a.in --with absent").exits(2).says("cannot start absent");
    folder.run("casemill solve a.in --with cat --distances bfs").exits(2).says("cannot be used");
    folder.run("head -n 5 a.in | casemill solve -p knight --with cat").exits(2).prints("");
    folder.run("cp a.in ./-a; casemill solve -- -a").is_clean().shows("Case #3");
}

#[test]
fn the_time_limit_is_for_each_case() {
    let folder = folder_with_cases(6);
    program(&folder, r#"system("sleep 0.6"); print n"#, "");
    folder.run(&format!("{SOLVE} --time-limit 0.7s")).is_clean().prints("1\n2\n3\n4\n5\n6\n");
}

#[test]
fn a_missing_answer_is_no_success() {
    let folder = folder_with_cases(900);
    program(&folder, r#"if (n == 850) exit; print "Case #" i, n"#, "");
    folder.run(SOLVE).exits(1).says("no line `Case 850`");
    folder.write("old", "answers");
    let run = folder.run("casemill solve a.in -o old --output-file out --with -- casemill solve");
    run.exits(1).says("wrote nothing to out");
    assert_eq!(folder.read("old"), "answers");
}

#[test]
fn neither_the_program_nor_the_description_is_overwritten() {
    let folder = folder_with_cases(2);
    folder.script("own", "casemill solve").write("d.ctd", data("knight.ctd"));
    for line in [
        "solve a.in -o own --with own",
        "solve a.in -o own --with 'sh own'",
        "extract -p d.ctd a.in -c 1 -o d.ctd",
    ] {
        folder.run(&format!("casemill {line}")).exits(2).says("would overwrite");
    }
}
