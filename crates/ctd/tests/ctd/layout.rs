//! Faults of layout, and mending them.

use casemill_ctd::{Error, Options};

use crate::support::{Pipe, check, parse};

const LIST: &str = "INT(1, 9, n) NEWLINE REP(n, SPACE) INT(1, 9) END NEWLINE";

/// Each row is an input, its faults, and what it is mended to.
fn assert_mends(description: &str, table: &[(&str, &str, &str)]) {
    for &(input, faults, expected) in table {
        let report = check(description, input);
        let found = report.layout.iter().map(|it| &it.data);
        let found: Vec<_> =
            found.map(|it| format!("{}:{} {}", it.line, it.column, it.rule)).collect();
        assert_eq!((&*found.join(", "), &report.violation), (faults, &None), "{input:.99?}");
        let mut mended = Vec::new();
        parse(description).mend(&mut input.as_bytes(), &report, &mut mended).unwrap();
        assert_eq!(String::from_utf8(mended).unwrap(), expected, "{description} on {input:.99?}");
        assert!(check(description, expected).is_valid(), "{description} on {expected:.99?}");
    }
}

#[test]
fn each_fault_is_named_and_mended() {
    let table = [
        ("2\n1 2\n", ""),
        ("\u{FEFF}2\n1 2\n", "1:1 bom"),
        ("2\r\n1 2\r\n", "1:2 crlf"),
        ("2\r1 2\r", "1:2 line-end"),
        ("2 \t\n1 2 \n", "1:2 trailing-space"),
        ("2\n1 2", "2:4 final-newline"),
        ("2\n1 2\n\n \n", "3:1 blank-line"),
        ("2\n1 2\n\x1A", "3:1 blank-line"),
        ("\u{FEFF}2\r\n1 2 ", "1:1 bom, 1:2 crlf, 2:4 trailing-space, 2:5 final-newline"),
        ("2 \r\n1 2\r\n\r\n", "1:2 trailing-space, 1:3 crlf, 3:1 blank-line"),
    ];
    assert_mends(LIST, &table.map(|(input, faults)| (input, faults, "2\n1 2\n")));
}

#[test]
fn faults_are_found_where_a_description_looks_ahead() {
    assert_mends(
        r#"WHILE(!ISEOF) WHILE(!MATCH("\n"), SPACE) INT(1, 9) END NEWLINE END"#,
        &[("1 2 \n3 \n", "1:5 trailing-space", "1 2\n3\n")],
    );
    assert_mends(
        r#"WHILE(!ISEOF) REGEX("[a-z ]+") NEWLINE END"#,
        &[("a \n\n", "2:1 blank-line", "a \n")],
    );
    assert_mends(
        r#"REGEX("[^\n]*", s) NEWLINE ASSERT(STRLEN(s) == 2)"#,
        &[("ab\r\n", "1:1 crlf", "ab\n")],
    );
}

#[test]
fn white_space_that_is_data_stays() {
    for line in [
        r#"REGEX("[a-z ]*")"#,
        r#"STRING("ab  ")"#,
        r#"WHILE(!MATCH("\n")) REGEX(".") END"#,
        r#"WHILEI(i, !ISEOF && i < 4) REGEX(".") END"#,
    ] {
        assert_mends(
            &format!("INT(1, 9) NEWLINE {line} NEWLINE"),
            &[("1 \nab  \n", "1:2 trailing-space", "1\nab  \n")],
        );
    }
    assert_mends(
        r#"WHILE(!ISEOF) REGEX("[a-z ]+") NEWLINE END"#,
        &[("a\n  \n\n", "3:1 blank-line", "a\n  \n")],
    );
    assert_mends(r#"STRING("a\rb") NEWLINE"#, &[("a\rb\r\n", "1:4 crlf", "a\rb\n")]);
    assert_mends(
        r#"REGEX("[^\n]*") NEWLINE"#,
        &[("\u{FEFF}a", "1:5 final-newline", "\u{FEFF}a\n")],
    );
}

#[test]
fn a_long_file_is_mended_across_its_buffers() {
    // Lines of an odd length put a CR at the end of some buffer.
    let (input, expected) = ("12 \r\n".repeat(70_000), "12\n".repeat(70_000));
    let faults = "1:3 trailing-space, 1:4 crlf";
    assert_mends("REP(70000) INT(1, 99) NEWLINE END", &[(&input, faults, &expected)]);
}

#[test]
fn another_fault_is_told_too_and_cannot_be_mended() {
    let input = "2\r\n1 0\r\n";
    let report = check(LIST, input);
    let rules = report.layout.iter().chain(&report.violation).map(|it| it.data.rule);
    assert_eq!(rules.collect::<Vec<_>>(), ["crlf", "range"]);
    let mended = parse(LIST).mend(&mut input.as_bytes(), &report, &mut Vec::new());
    assert!(matches!(mended, Err(Error::Invalid(_))), "{mended:?}");
}

#[test]
fn a_short_line_is_no_fault_of_layout() {
    for input in ["2\n1 \n", "2\n1", "2\n\n"] {
        let report = check(LIST, input);
        assert!(report.layout.is_empty() && report.violation.is_some(), "{input:?}: {report:?}");
    }
}

#[test]
fn a_pipe_tells_its_first_fault() {
    let report = parse(LIST).check(&mut Pipe(b"2\r\n1 0"), &Options::default()).unwrap();
    assert_eq!((report.layout[0].data.rule, report.violation, report.bytes), ("crlf", None, 6));
}

#[test]
fn crlf_may_be_allowed() {
    let mut options = Options::default();
    options.crlf = true;
    for (input, is_valid) in [("1\r\n1\n", true), ("1\r1\n", false), ("1\r\r\n1\n", false)] {
        let report = parse(LIST).check(&mut input.as_bytes(), &options).unwrap();
        assert_eq!(report.is_valid(), is_valid, "{input:?}");
    }
}
