//! Files with an illegal board among legal ones, and files that are taken for the wrong problem.

use serde_json::{Value, json};

use crate::support::Folder;

const GOOD: &str = "2 3\n1 2 3\n4 5 0\n";

/// Boards that are illegal in each way, but have the rows that their headers promise.
const BAD_PUZZLES: [&str; 5] = [
    "2 3\n1 2 3\n4 4 0\n",
    "2 3\n1 2 3\n4 5 6\n",
    "2 3\n1 2 3\n4 5 -1\n",
    "2 3\n1 2 3\n4 5 _\n",
    "3 4\n1 2 3 4\n5 6 7 8\n9 10 1 0\n",
];

fn rules(report: &Value) -> Vec<(&str, u64)> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings.map(|it| (it["rule"].as_str().unwrap(), it["case"].as_u64().unwrap_or(0))).collect()
}

#[test]
fn extract_drops_an_illegal_case() {
    let folder = Folder::new();
    for bad in BAD_PUZZLES {
        let line_per_case: fn(&str) -> String = |case| case.trim_end().replace('\n', " ") + "\n";
        let line_per_board = |case: &str| {
            let (header, rows) = case.split_once('\n').unwrap();
            format!("{header}\r\n{}\r\n", rows.trim_end().replace('\n', " "))
        };
        for style in [|case: &str| case.into(), line_per_board, line_per_case] {
            folder.write("in", [GOOD, GOOD, bad, GOOD, GOOD].map(style).concat() + "0 0\n");
            // Rows that share a line draw a warning, which is not what this tests.
            for cases in ["1,2,4,5", "..2,4.."] {
                let run = folder.run(&format!("casemill -q extract in --cases {cases}"));
                run.is_clean().prints(GOOD.repeat(4) + "0 0\n");
            }
            folder.run("casemill -q explain in --case 4").is_clean().shows("YES");
            folder.run("casemill extract in --cases 2..").exits(2).prints("").says("case 3: ");
        }
    }
    for bad in ["1 3\n3 3 1\n", "1 3\n0 0 1\n", "1 3\n3 2 1\n"] {
        folder.write("in", format!("2\n{bad}1 2\n3 0\n"));
        folder.run("casemill extract in --cases 2").is_clean().prints("1\n1 2\n3 0\n");
    }
}

#[test]
fn extract_does_not_guess_where_an_illegal_case_ends() {
    let folder = Folder::new();
    for bad in ["2 3\n1 2 3\n4 0\n", "2 3\n1 2 3\n0\n", "2 3\n1 2 3\n", "2 3\n1 2 2 3\n4 5 0\n"] {
        folder.write("in", format!("{GOOD}{bad}{GOOD}{GOOD}0 0\n"));
        folder.run("casemill extract in --cases 4").exits(2).prints("").says("case 2: ");
    }
}

#[test]
fn a_miscounted_board_never_makes_another_case_come_out() {
    let rows = "0 0 0 0 0 0 0 0\n".repeat(6);
    let lacks_a_cell =
        format!("2\n8 8\n3 0 0 0 0 0 0\n{rows}0 0 0 0 0 0 0 0\n8 8\n1 3 0 0 0 0 0 0\n{rows}");
    for (text, case) in [
        // The next header stands in for a missing row.
        ("2 2\n2 0\n3 2\n2 3\n5 1\n0 4\n2 3\n4 1 3\n0 5 2\n0 0\n", 2),
        // The same, where the shifted lines happen to make one legal board.
        ("3 2\n5 0\n2 1\n3 2\n3 2\n1 4\n5 0\n3 2\n1 3\n2 4\n5 0\n0 0\n", 2),
        // A doubled row reads as a whole case on one line.
        ("3\n3 3\n0 0 3\n0 0 1\n1 1 0\n1 1 0\n1 2\n3 0\n2 1\n3\n0\n", 3),
        // A doubled row reads as the header of a board of one column.
        ("2 2\n0 3\n2 1\n2 1\n2 2\n1 2\n3 0\n2 2\n0 1\n2 3\n3 2\n3 1\n0 2\n4 5\n0 0\n", 4),
        // A board that is only counted takes the first number of the next header.
        (&lacks_a_cell, 2),
    ] {
        let folder = Folder::new();
        folder.write("in", text);
        for command in ["extract", "explain"] {
            folder.run(&format!("casemill {command} in --case {case}")).exits(2).prints("");
        }
    }
}

#[test]
fn validate_counts_and_checks_the_whole_of_a_file_with_an_illegal_board() {
    for place in 1..=5 {
        let case = |case| if case == place { BAD_PUZZLES[0] } else { GOOD };
        let text = (String::from_iter((1..=5).map(case)) + "0 0\n").replace('\n', "\r\n");
        let folder = Folder::new();
        folder.write("1.in", &text).write("1.ans", "YES\n".repeat(5));
        folder.run("casemill validate 1.in").exits(1).shows("5  100 B  invalid");
        for input in ["1.in", "1.in 1.ans", "--fix 1.in", "< <(cat 1.in)"] {
            let report =
                folder.run(&format!("casemill validate --format json {input}")).exits(1).json();
            let file = &report["files"][0];
            assert_eq!((&file["cases"], &file["bytes"]), (&json!(5), &json!(text.len())));
            assert_eq!(rules(&report), [("crlf", 1), ("repeated-tile", place)]);
            assert_eq!(report["findings"][0]["count"], 16);
        }
        assert_eq!(folder.read("1.in"), text);
    }
}

#[test]
fn validate_lists_every_illegal_board_that_it_can_pass() {
    let folder = Folder::new();
    folder.write("in", BAD_PUZZLES.concat() + &BAD_PUZZLES[0].repeat(20) + "0 0\n");
    let report = folder.run("casemill validate in --format json").exits(1).json();
    let first = [("repeated-tile", 1), ("tile-range", 2), ("tile-range", 3), ("not-a-number", 4)];
    let later = (5..=13).map(|case| ("repeated-tile", case));
    assert_eq!(rules(&report), Vec::from_iter(first.into_iter().chain(later)));
    assert_eq!(report["findings"][12]["count"], 13);
}

#[test]
fn validate_gives_the_size_and_line_ends_of_a_file_that_it_cannot_read_to_its_end() {
    let folder = Folder::new();
    let text = format!("2 3\n1 2 3\n4 0\n{}0 0\n", GOOD.repeat(9000)).replace('\n', "\r\n");
    folder.write("in", &text).write("words", "?".repeat(100_000));
    for input in ["in", "< <(cat in)", "< <(gzip < in)"] {
        let report =
            folder.run(&format!("casemill validate --format json {input}")).exits(1).json();
        assert_eq!(report["files"][0]["bytes"], text.len());
        assert_eq!(rules(&report), [("crlf", 0), ("row-length", 1)]);
    }
    let report = folder.run("casemill validate --format json < <(cat words)").exits(1).json();
    assert_eq!(report["files"][0]["bytes"], 100_000);
}

#[test]
fn an_error_in_the_first_case_names_the_problem_that_was_guessed() {
    let folder = Folder::new();
    folder.write("1.in", "2 3\n3 0 0\n0 0 1\n").write("2.in", format!("1\n{GOOD}"));
    folder.write("3.in", "7\n").write("late.in", format!("{GOOD}{}", BAD_PUZZLES[0]));
    for (file, guess) in [("1.in", "puzzle"), ("2.in", "knight"), ("3.in", "knight")] {
        let hint = format!("the input was taken for the {guess} (see -p)");
        for command in
            ["solve {}", "extract {} -c 1", "explain {}", "audit {}", "check {} /dev/null"]
        {
            let line = format!("casemill {}", command.replace("{}", file));
            folder.run(&line).exits(2).says(&hint);
            assert!(
                !folder.run(&format!("{line} -p {guess}")).exits(2).stderr.contains("taken for")
            );
        }
        folder.run(&format!("casemill validate {file}")).exits(1).shows(&hint);
    }
    assert!(!folder.run("casemill solve late.in").exits(2).stderr.contains("taken for"));
}
