//! Finding the cases of an input.

use std::ops::Range;

use casemill_ctd::Error;

use crate::support::{check, parse};

/// Each row is an input with `[…]` around each case, and `<…>` around its count.
fn assert_cases(description: &str, table: &[&str]) {
    for &marked in table {
        let input = marked.replace(['[', ']', '<', '>'], "");
        let text = |range: &Range<u64>| &input[range.start as usize..range.end as usize];
        let mut cases = Vec::new();
        let frame = parse(description)
            .find_cases(&mut input.as_bytes(), |case| cases.push(format!("[{}]", text(&case))))
            .unwrap_or_else(|error| panic!("{description} on {input:?}: {error}"));
        let mut opening = text(&frame.opening).to_string();
        if let Some(count) = &frame.count {
            opening.insert(count.end as usize, '>');
            opening.insert(count.start as usize, '<');
        }
        let joined = opening + &cases.join(text(&frame.separator)) + text(&frame.closing);
        assert_eq!(joined, marked, "{description}");
        assert_eq!([frame.cases, check(description, &input).cases], [cases.len() as u64; 2]);
    }
}

#[test]
fn a_count() {
    assert_cases(
        "INT(0, 99, t) NEWLINE REP(t) INT(1, 9, n) NEWLINE REP(n, SPACE) INT(1, 9) END NEWLINE END",
        &["<0>\n", "<1>\n[1\n5\n]", "<2>\n[2\n1 2\n][9\n1 2 3 4 5 6 7 8 9\n]"],
    );
    assert_cases(
        r#"INT(0, 9) SPACE INT(0, 9, t) NEWLINE REP(t, NEWLINE) INT(1, 9) NEWLINE END STRING("end")"#,
        &["7 <0>\nend", "7 <1>\n[1\n]end", "7 <3>\n[1\n]\n[2\n]\n[3\n]end"],
    );
    assert_cases(
        "INT(0, 99, t) NEWLINE REP(t, SPACE) INT(0, 9) END NEWLINE",
        &["<10>\n[0] [1] [2] [3] [4] [5] [6] [7] [8] [9]\n"],
    );
    assert_cases(
        "INT(0, 9, t) NEWLINE WHILEI(i, i < t) INT(0, 9) NEWLINE END",
        &["<2>\n[1\n][2\n]"],
    );
    for the_loop in [
        "WHILEI(i, t > i && !ISEOF) INT(0, 9) NEWLINE END",
        "WHILEI(i, !ISEOF) INT(0, 9) NEWLINE END ASSERT(i == t)",
        "WHILE(t > 0) INT(0, 9) NEWLINE SET(t = t - 1) END",
        "SET(i = 0) WHILE(i < t) INT(0, 9) NEWLINE SET(i = i + 1) END",
    ] {
        assert_cases(&format!("INT(0, 9, t) NEWLINE {the_loop}"), &["<2>\n[1\n][2\n]"]);
    }
    let at_most = parse("INT(0, 9, t) NEWLINE WHILEI(i, i < t && !ISEOF) INT(0, 9) NEWLINE END");
    assert!(matches!(at_most.find_cases(&mut "3\n1\n".as_bytes(), drop), Err(Error::NoCases(..))));
    assert_cases(r#"INT(0, 9, t) NEWLINE REP(t) REGEX("a|ab") NEWLINE END"#, &["<2>\n[a\n][ab\n]"]);
}

#[test]
fn looking_ahead() {
    for description in [
        "SET(go = 1) WHILE(go == 1) INT(1, 9) NEWLINE IF(ISEOF) SET(go = 0) END END",
        "SET(c = 0) WHILE(!ISEOF && c < 9) INT(1, 9) NEWLINE SET(c = c + 1) END",
    ] {
        assert_cases(description, &["[1\n][2\n][3\n]"]);
    }
    assert_cases("WHILE(!ISEOF) INT(0, 9) NEWLINE END", &["", "[1\n]", "[1\n][2\n]"]);
    assert_cases("WHILE(!ISEOF, NEWLINE) INT(0, 9) NEWLINE END", &["[1\n]\n[2\n]\n[3\n]"]);
    assert_cases(
        r#"WHILE(!MATCH("0")) INT(1, 9) NEWLINE END STRING("0") NEWLINE"#,
        &["0\n", "[1\n][2\n]0\n"],
    );
}

#[test]
fn a_last_round() {
    for body in [
        "INT(0, 9, n) NEWLINE IF(n == 0) SET(go = 0) END REP(n) SPACE END",
        "INT(0, 9, n) NEWLINE SET(go = n) REP(n) SPACE END",
        r#"IF(MATCH("0")) STRING("0") NEWLINE SET(go = 0) ELSE INT(1, 9, n) NEWLINE REP(n) SPACE END END"#,
    ] {
        assert_cases(&format!("SET(go = 1) WHILE(go != 0) {body} END"), &["[1\n ][2\n  ]0\n"]);
    }
    let body = "INT(0, 9, n) NEWLINE IF(n != 0) INT(1, 9) NEWLINE END END";
    assert_cases(&format!("SET(n = 1) WHILE(n != 0) {body}"), &["0\n", "[1\n5\n][2\n6\n]0\n"]);
    assert_cases(
        &format!("SET(n = 1) WHILE(n != 0, NEWLINE) {body}"),
        &["[1\n5\n]\n0\n", "[1\n5\n]\n[2\n6\n]\n0\n"],
    );
}

#[test]
fn reading_ahead() {
    let head = "INT(0, 9, m) ASSERT(m != 7) SPACE INT(0, 9) NEWLINE INT(0, 9, n) NEWLINE";
    assert_cases(
        &format!("{head} WHILE(n != 0) INT(1, 9) NEWLINE {head} END"),
        &["[1 1\n1\n5\n]0 0\n0\n"],
    );
    let head = "INT(0, 9, m) SPACE INT(0, 9, n) NEWLINE";
    assert_cases(
        &format!("{head} WHILE(n != 0) REP(n) INT(1, 9) NEWLINE END {head} END"),
        &["0 0\n", "[3 1\n5\n]0 0\n", "[3 1\n5\n][4 2\n6\n7\n]0 0\n"],
    );
    assert_cases(&format!("{head} WHILE(n != 0) {head} END"), &["[3 1\n][4 2\n]0 0\n"]);
}

#[test]
fn a_description_without_cases_says_why() {
    for (description, reason) in [
        ("INT(1, 9) REP(2) SET(x = 1) END", "no loop at its top level reads anything"),
        ("INT(1, 9, n) REP(n) SPACE END REP(n) SPACE END", "several loops"),
        ("REP(3) SPACE END", "not a number that an `INT` reads"),
        ("INT(1, 9, n) REP(n - 1) SPACE END", "not a number that an `INT` reads"),
        ("INT(1, 9, n) SET(n = n + 1) REP(n) SPACE END", "not a number that an `INT` reads"),
        ("SET(n = 1) WHILE(n != 0) INT(0, 9, n) NEWLINE INT(0, 9) END", "not clear"),
        ("SET(n = 1) WHILE(n != 0) INT(0, 9, n) NEWLINE REP(2) INT(0, 9) END END", "not clear"),
        ("SET(more = 1) WHILE(more == 1) INT(0, 9) SPACE INT(0, 1, more) NEWLINE END", "not clear"),
        ("INT(0, 9) NEWLINE INT(0, 9, n) WHILE(n != 0) SPACE INT(0, 9, n) END", "not clear"),
    ] {
        let error = parse(description).require_cases().unwrap_err();
        assert!(matches!(error, Error::NoCases(_, it) if it.contains(reason)), "{error}");
    }
}

#[test]
fn an_invalid_input_has_no_cases() {
    let description = parse("WHILE(!ISEOF) INT(1, 9) NEWLINE END");
    for (input, rule) in [("1\n0\n", "range"), ("1\r\n", "crlf"), ("1", "final-newline")] {
        let found = description.find_cases(&mut input.as_bytes(), drop);
        assert!(matches!(&found, Err(Error::Invalid(it)) if it.data.rule == rule), "{found:?}");
    }
}
