//! `extract` and `solve --with` on the cases of a description.

use crate::support::Folder;

const COUNTED: &str = "INT(0, 1000, t) NEWLINE REP(t) INT(1, 999) NEWLINE END";

fn folder_with(description: &str, input: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.ctd", description).write("a.in", input);
    folder
}

#[test]
fn extract_keeps_the_frame_of_every_kind_of_loop() {
    for (description, input, second_and_fourth) in [
        (COUNTED, "10\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n", "2\n2\n4\n"),
        ("WHILE(!ISEOF) INT(1, 9) NEWLINE END", "1\n2\n3\n4\n", "2\n4\n"),
        (
            r#"WHILE(!MATCH("0")) INT(1, 9) NEWLINE END INT(0, 0) NEWLINE"#,
            "1\n2\n3\n4\n5\n0\n",
            "2\n4\n0\n",
        ),
        (
            "INT(1, 9) SPACE INT(1, 9, t) SPACE INT(1, 9) NEWLINE REP(t, NEWLINE) INT(1, 9) NEWLINE END",
            "7 4 8\n1\n\n2\n\n3\n\n4\n",
            "7 2 8\n2\n\n4\n",
        ),
    ] {
        let folder = folder_with(description, input);
        folder.run("casemill extract -p a.ctd a.in -c 4,2").is_clean().prints(second_and_fourth);
        folder.run("casemill extract -p a.ctd a.in -c ..2,2..3,4..").is_clean().prints(input);
    }
}

#[test]
fn a_case_past_the_end_is_an_error() {
    let folder = folder_with(COUNTED, "3\n1\n2\n3\n");
    for (list, case) in [("2..9", 4), ("1,7", 7), ("5..", 5), ("2..,9", 4)] {
        let run = folder.run(&format!("casemill extract -p a.ctd a.in -c {list}"));
        run.exits(2).says(&format!("there is no case {case}: the input has 3 cases")).prints("");
    }
}

#[test]
fn extract_refuses_cases_that_are_not_valid_alone() {
    let description = "INT(2, 9, t) NEWLINE REPI(i, t) INT(i, i) NEWLINE END";
    let folder = folder_with(description, "3\n0\n1\n2\n");
    folder.run("casemill extract -p a.ctd a.in -c 1..2 -o b.in").is_clean();
    for (list, command) in [("1", "INT(2, 9, t)"), ("2..", "INT(i, i)")] {
        let run = folder.run(&format!("casemill extract -p a.ctd a.in -c {list} -o b.in"));
        run.exits(2).says("not a valid input of their own").says(command);
    }
    assert_eq!(folder.read("b.in"), "2\n0\n1\n");
    // A program that fails on such a part is not the only one to blame.
    folder.run("casemill solve -p a.ctd a.in --with false").exits(1).says("INT(2, 9, t)");
}

#[test]
fn faults_of_layout_change_nothing() {
    for input in ["3\r\n1\r\n2\r\n3\r\n", "\u{feff}3\n1\n2\n3\n", "3 \n1\n2  \n3\n", "3\n1\n2\n3"] {
        let folder = folder_with(COUNTED, input);
        folder.run("casemill extract -p a.ctd a.in -c 2..").is_clean().prints("2\n2\n3\n");
        let run = folder.run("gzip < a.in | casemill solve -p a.ctd --with -- sed 1d");
        run.is_clean().prints("1\n2\n3\n");
    }
}

#[test]
fn solve_gives_the_programs_own_output() {
    for cases in [0, 1, 500] {
        let numbers: String = (1..=cases).map(|number| format!("{number}\n")).collect();
        let folder = folder_with(COUNTED, &format!("{cases}\n{numbers}"));
        let check_count = "NR == 1 { t = $1 } END { exit NR != t + 1 }";
        folder.script(
            "sol",
            &format!(r#"awk 'NR > 1 {{ print "Case #" NR - 1, 2 * $1 }} {check_count}'"#),
        );
        let run = folder.run("casemill solve -p a.ctd --with sol a.in");
        run.is_clean().prints(folder.run("./sol < a.in").stdout);
    }
}

#[test]
fn a_crash_comes_with_a_command_that_extracts_its_case() {
    let folder = folder_with(COUNTED, "4\n11\n12\n13\n14\n");
    let run = folder.run("casemill solve -p a.ctd a.in --with -- awk '/13/ { exit 1 }'");
    run.exits(1).says("fails on case 3\n");
    folder.run(run.stderr.lines().last().unwrap()).is_clean().prints("1\n13\n");
}

#[test]
fn what_cannot_be_split_is_an_error() {
    let folder = folder_with(COUNTED, "2\r\n1\r\n0\r\n");
    folder.write("one.ctd", "INT(1, 9) NEWLINE");
    folder.run("casemill solve -p a.ctd a.in").exits(2).says("--with");
    for command in ["solve --with cat", "extract -c 1"] {
        folder
            .run(&format!("casemill {command} -p one.ctd a.in"))
            .exits(2)
            .says("no loop over cases");
        folder
            .run(&format!("casemill {command} -p a.ctd a.in"))
            .exits(2)
            .says("a.in:3:1")
            .prints("");
        folder.run(&format!("cat a.in | casemill {command} -p a.ctd")).exits(2).says("<stdin>:3:1");
    }
}
