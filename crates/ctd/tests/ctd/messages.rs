//! The place, the rule, the words and the command of each fault in an input.

use casemill_ctd::Violation;

use crate::support::check;

fn violation(description: &str, input: &str) -> Violation {
    check(description, input).violation.unwrap_or_else(|| panic!("{description} on {input:?}"))
}

fn assert_messages(description: &str, table: &[(&str, &str)]) {
    for (input, expected) in table {
        let data = violation(description, input).data;
        let found = format!("{}:{} {}: {}", data.line, data.column, data.rule, data.message);
        assert_eq!(found, *expected, "{description} on {input:.200?}");
    }
}

#[test]
fn integers_and_what_stands_between_them() {
    let table = [
        ("", "1:1 unexpected-end: expected an integer for n, found an empty file"),
        ("x1", "1:1 unexpected-text: expected an integer for n, found `x1`"),
        (" 2", "1:1 leading-space: expected an integer for n, found a leading space"),
        ("10", "1:1 range: n is 10, expected 1 to 3^2"),
        ("02", "1:1 leading-zero: n is 02, but it has a leading zero"),
        ("-0", "1:1 negative-zero: n is -0, but zero has no sign"),
        ("2 1", "1:2 unexpected-text: expected the end of the line, found a space"),
        ("2\n", "2:1 unexpected-end: expected an integer for a[0], found the end of the file"),
        ("2\n\n1", "2:1 blank-line: expected an integer for a[0], found a blank line"),
        ("2\n1\n", "2:2 unexpected-text: expected a space, found the end of the line"),
        ("2\n1\t2", "2:2 tab: expected a space, found a tab"),
        ("2\n1  2", "2:3 double-space: expected an integer for a[1], found a second space"),
        ("2\n1 3\n", "2:3 range: a[1] is 3, expected 1 to n = 2"),
        ("1\n1\n\0", r"3:1 unexpected-text: expected the end of the file, found `\0`"),
        ("9\n1 2 3 4 5 0 7 8 9\n", "2:11 range: a[5] is 0, expected 1 to n = 9"),
    ];
    assert_messages("INT(1, 3^2, n) NEWLINE REPI(i, n, SPACE) INT(1, n, a[i]) END NEWLINE", &table);
    assert_messages("INT(5, 5)", &[("4", "1:1 range: the number is 4, expected 5")]);
}

#[test]
fn floats() {
    let table = [
        (".5", "1:1 unexpected-text: expected a number for x, found `.5`"),
        ("1.", "1:1 float: x is 1., but a digit must follow its point"),
        ("1.5", "1:1 float: x is 1.5, but it must have an exponent"),
        ("1.5e", "1:1 float: x is 1.5e, but its exponent has no digits"),
        ("1.5e01", "1:1 float: x is 1.5e01, but its exponent has a leading zero"),
        ("1e0", "1:1 decimals: x is 1e0, but its decimals are 0, expected 1 to 2"),
        (
            "0.5e0",
            "1:1 decimals: x is 0.5e0, but with an exponent, it must have one digit from 1 to 9 \
             before its point",
        ),
        ("2.6e0", "1:1 range: x is 2.6e0, expected 0 to 2.5"),
    ];
    assert_messages("FLOATP(0, 2.5, 1, 2, x, SCIENTIFIC)", &table);
}

#[test]
fn strings() {
    let table = [
        ("a\nbx", r#"2:2 unexpected-text: expected "c", found `x`"#),
        ("a\nbc1", r#"2:3 unexpected-text: expected a match of "[a-z]{3}" for s, found `1`"#),
        (
            "a\nbcxy1",
            r#"2:5 unexpected-text: expected more of a match of "[a-z]{3}" for s after 2 characters, found `1`"#,
        ),
    ];
    assert_messages(r#"STRING("a\nbc") REGEX("[a-z]{3}", s)"#, &table);
}

#[test]
fn assertions() {
    let table = [
        ("3 3", "1:3 assertion: the assertion fails with a = 3, b = 3"),
        ("3 4", "1:3 assertion: the assertion fails with a * b = 12, a = 3, b = 4"),
    ];
    assert_messages("INT(0, 9, a) SPACE INT(0, 9, b) ASSERT(a != b && a * b < 10)", &table);
    assert_messages("ASSERT(1 == 2)", &[("", "1:1 assertion: the assertion fails")]);
}

#[test]
fn a_repeat_names_both_places() {
    let repeat = "unique: a[6] is 3, and so is a[2]";
    assert_messages(
        "REPI(i, 9, SPACE) INT(1, 9, a[i]) END ASSERT(UNIQUE(a))",
        &[("1 2 3 4 5 6 3 8 9", &format!("1:13 {repeat} at line 1, column 5"))],
    );
    assert_messages(
        "SPACE REPI(i, 9) INT(1, 9, a[i]) NEWLINE END ASSERT(UNIQUE(a))",
        &[(" 1\n2\n3\n4\n5\n6\n3\n8\n9\n", &format!("7:1 {repeat} at line 3, column 1"))],
    );
    assert_messages(
        "REPI(i, 2) INT(1, 9, u[i]) SPACE INT(1, 9, v[i]) NEWLINE END ASSERT(UNIQUE(u, v))",
        &[(
            "1 2\n1 2\n",
            "2:1 unique: (u[1], v[1]) is (1, 2), and so is (u[0], v[0]) at line 1, column 1",
        )],
    );
    assert_messages(
        "INT(1, 9, u[0]) ASSERT(UNIQUE(u, v))",
        &[("1", "1:1 unique: u and v do not have the same indices")],
    );
}

#[test]
fn a_fault_names_its_command_and_its_case() {
    let description = "INT(1, 9, t) NEWLINE\nREP(t, NEWLINE)\n  INT(1,\n    5) NEWLINE\nEND\n";
    for (input, command, case) in [
        ("0\n", "p.ctd:1:1: INT(1, 9, t)", None),
        ("2\n6\n", "p.ctd:3:3: INT(1, 5)", Some(1)),
        ("2\n1\n2\n", "p.ctd:2:8: NEWLINE", Some(2)),
        ("2\n1\n\n2x", "p.ctd:4:8: NEWLINE", Some(2)),
        ("1\n1\n2\n", "p.ctd:5:4: EOF", None),
    ] {
        let found = violation(description, input);
        assert_eq!((&*found.command.to_string(), found.data.case), (command, case), "{input:?}");
        assert_eq!(check(description, input).bytes, input.len() as u64);
    }
}

#[test]
fn places_are_right_far_into_a_file() {
    let (line, lines) = ("12345 ".repeat(50_000), "12345\n".repeat(50_000));
    let range = "range: the number is 0, expected 1 to 99999";
    let list = |separator| format!("REP(50009, {separator}) INT(1, 99999) END");
    assert_messages(&list("SPACE"), &[(&format!("{line}0"), &format!("1:300001 {range}"))]);
    for description in [&list("NEWLINE"), r#"REGEX("[1-5\n]*") INT(1, 99999)"#] {
        assert_messages(description, &[(&format!("{lines}0"), &format!("50001:1 {range}"))]);
    }
}
