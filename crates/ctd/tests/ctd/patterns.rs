//! What regular expressions match.

use crate::support::{Verdicts, assert_verdicts, mistake};

/// In place of a description, each row has the text between the quotes of a `REGEX`.
fn assert_matches(table: &[Verdicts]) {
    for &(pattern, valid, invalid) in table {
        assert_verdicts(&[
            (&format!(r#"REGEX("{pattern}")"#), valid, invalid),
            (&format!(r#"SET(p = "{pattern}") REGEX(p, s) ASSERT(s == s)"#), valid, invalid),
        ]);
    }
}

#[test]
fn the_usual_forms() {
    assert_matches(&[
        ("", &[""], &["a"]),
        ("abc", &["abc"], &["ab", "abcd", "xabc"]),
        (".", &["a", "\n", "\0"], &["", "é"]),
        ("a*", &["", "aaa"], &["b"]),
        ("a+b?", &["a", "aab"], &["", "b", "abb"]),
        ("a{2}", &["aa"], &["a", "aaa"]),
        ("a{2,}", &["aa", "aaaa"], &["a"]),
        ("(ab){1,2}", &["ab", "abab"], &["", "aba", "ababab"]),
        ("a{0}", &[""], &["a"]),
        ("yes|no|", &["yes", "no", ""], &["yesno"]),
        ("[a-cx]+", &["abcx"], &["d", "`", "-"]),
        (r"[^a\n]*", &["bé\0"], &["a", "\n"]),
        ("[-a][a-][a^]", &["--^", "aaa"], &["baa"]),
        ("[.*]", &[".", "*"], &["a"]),
        (r"\.\*\(\[\\\\", &[".*([\\"], &["a*([\\"]),
        (r"[\200-\377]+", &["é"], &["e"]),
        ("[a-z]*z", &["az", "zzz"], &["za"]),
    ]);
}

#[test]
fn either_dialect_may_accept() {
    assert_matches(&[
        ("a|ab", &["a", "ab"], &["b"]),
        ("^a$", &["a", "^a$"], &["^a"]),
        (r"[\.]", &[".", "\\"], &["a"]),
        (r"\$", &["$", "\\$"], &[""]),
        (r"\d", &["\\d"], &["1"]),
        ("[[:alpha:]][[:digit:]]", &["a1"], &["1a"]),
        ("[]a]", &["]", "a"], &["b"]),
        ("a+?", &["", "aa"], &["b"]),
        ("a{,2}", &["", "aa"], &["aaa"]),
    ]);
    // One input is read in one dialect throughout.
    let twice = r#"REGEX("a|ab") STRING("b") SPACE REGEX("a|ab")"#;
    assert_verdicts(&[(twice, &["ab a", "abb ab"], &["ab ab"])]);
}

#[test]
fn a_match_is_greedy_and_gives_nothing_back() {
    assert_verdicts(&[
        (r#"REGEX("a*") STRING("a")"#, &[], &["a", "aa"]),
        (r#"REGEX("a{1,2}") STRING("a")"#, &["aaa"], &["aa"]),
        (r#"REGEX("a(bcd)?", s) STRING("bce") STRING(s)"#, &["abcea"], &["abce"]),
        (r#"REP(2) REGEX("[ab]", p) REGEX(p) END"#, &["aabb"], &["aaba"]),
    ]);
}

#[test]
fn a_match_may_be_longer_than_the_buffer() {
    let long = "ab".repeat(150_000);
    for pattern in ["[ab]+", "(ab)+", "(ab)+(abc)?"] {
        let description = format!(r#"REGEX("{pattern}", s) ASSERT(STRLEN(s) == 300000)"#);
        assert_verdicts(&[(&description, &[&long], &[&long[2..]])]);
    }
}

#[test]
fn what_is_no_regular_expression() {
    for (pattern, reason) in [
        ("(a", "a `(` has no `)`"),
        ("a)", "a `)` has no `(`"),
        ("[a", "a `[` has no `]`"),
        ("[]", "a class is empty"),
        ("[z-a]", "a range in a class ends before it starts"),
        ("*a", "a repetition has nothing to repeat"),
        ("a***", "a repetition follows another"),
        ("a{x}", "a `{` is not followed by `n}`, `n,}` or `n,m}`"),
        ("a{2,1}", "a repetition ends before it starts"),
        ("a{4294967296}", "a repetition is past 2^32"),
    ] {
        let expected = format!("1:7: this is no regular expression: {reason}");
        assert_eq!(mistake(&format!(r#"REGEX("{pattern}")"#), ""), expected);
    }
}
