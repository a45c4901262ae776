//! The values of expressions and tests.

use crate::support::check;

fn assert_holds(setup: &str, test: &str) {
    assert!(check(&format!("{setup} ASSERT({test})"), "").is_valid(), "{test}");
    assert!(!check(&format!("{setup} ASSERT(!({test}))"), "").is_valid(), "{test}");
}

/// Literals are computed by the parser and variables by other code, so each row is tried as both.
#[test]
fn each_operator() {
    let (max, min, past) = ("9223372036854775807", "-9223372036854775808", "9223372036854775808");
    for (left, operator, right, result) in [
        ("7", "+", "-9", "-2"),
        ("7", "-", "9", "-2"),
        ("-7", "*", "9", "-63"),
        ("-7", "/", "2", "-3"),
        ("7", "/", "-2", "-3"),
        ("-7", "%", "2", "-1"),
        ("7", "%", "-2", "1"),
        ("-2", "^", "3", "-8"),
        ("0", "^", "0", "1"),
        ("0", "^", past, "0"),
        ("-1", "^", max, "-1"),
        ("-1", "^", past, "1"),
        (max, "+", "1", past),
        (past, "-", "1", max),
        (min, "*", "-1", past),
        (min, "/", "-1", past),
        (min, "%", "-1", "0"),
        ("2", "^", "63", past),
        ("-100000000000000000001", "/", "10", "-10000000000000000000"),
        ("-100000000000000000001", "%", "10", "-1"),
        ("0.1", "+", "0.2", "0.3"),
        ("1", "-", "0.25", "0.75"),
        ("1.5", "*", "2", "3"),
        ("7", "/", "2.0", "3.5"),
        ("-0.5", "^", "3", "-0.125"),
        ("0.0", "^", "0", "1"),
    ] {
        assert_holds("", &format!("({left}) {operator} ({right}) == {result}"));
        assert_holds(
            &format!("SET(a = {left}, b = {right})"),
            &format!("a {operator} b == {result}"),
        );
    }
}

#[test]
fn each_comparison() {
    let numbers = ["-10^30", "-1.5", "-1", "0", "1e-30", "1", "2^63 - 1", "2^63", "1e30"];
    let strings = [r#""""#, r#""B""#, r#""a""#, r#""ab""#, r#""b""#, r#""\377""#];
    for rising in [&numbers[..], &strings] {
        for (i, a) in rising.iter().enumerate() {
            for (j, b) in rising.iter().enumerate() {
                let truths = [i < j, i <= j, i == j, i != j, i >= j, i > j];
                for (symbol, holds) in ["<", "<=", "==", "!=", ">=", ">"].into_iter().zip(truths) {
                    let test = format!("ASSERT({a} {symbol} {b})");
                    assert_eq!(check(&test, "").is_valid(), holds, "{test}");
                }
            }
        }
    }
}

#[test]
fn literals_and_precedence() {
    for test in [
        "010 == 10",
        "1e3 == 1000 && 1E+3 == 1000 && 25e-1 == 2.5 && .5 == 0.5 && 5. == 5",
        "1 + 2 * 3 == 7 && (1 + 2) * 3 == 9",
        "9 - 3 - 2 == 4 && 24 / 4 / 2 == 3 && 7 * 3 % 4 == 1",
        "-2^2 == -4 && 2 * 3^2 == 18 && --2 == 2 && 2 - -2 == 4",
        // Powers group from the left, as in both other implementations.
        "2^3^2 == 64 && 10^10^10 == 10^100",
        "1 == 1 || 1 == 0 && 1 == 0",
        "!(!1 == 0 && 1 == 0)",
        "((1 < 2)) && ((1) + 1) == 2",
        "1 == 1 || unset == 1",
        "!(1 == 0 && unset == 1)",
        r#"STRLEN("") == 0 && STRLEN("é\n") == 3"#,
        r#"ISEOF && !MATCH("\0")"#,
    ] {
        assert_holds("", test);
    }
}
