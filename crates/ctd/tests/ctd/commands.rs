//! What each command accepts.

use crate::support::assert_verdicts;

#[test]
fn white_space_and_the_end() {
    assert_verdicts(&[
        ("", &[""], &["\n", " ", "\0"]),
        ("SPACE", &[" "], &["", "  ", "\t", "\n"]),
        ("NEWLINE", &["\n"], &["", "\r\n", "\r", "\n\n", " \n"]),
        ("EOF EOF", &[""], &["x"]),
        ("EOF SPACE", &[], &["", " "]),
        ("# SPACE\nNEWLINE # SPACE", &["\n"], &[" \n"]),
        ("\u{FEFF}SPACE\r\n# x\rSPACE", &["  "], &[" "]),
    ]);
}

#[test]
fn integers() {
    assert_verdicts(&[
        ("INT(-5, 10)", &["-5", "0", "10"], &["-6", "11", "", "-", "-0", "+1", "01", "00", "-01"]),
        ("INT(0, 100)", &["99"], &["1.0", "1e1", " 1", "0x1", "--1", "1/", "1:", "1\0", "٣"]),
        ("INT(2, 1)", &[], &["1", "2"]),
        (r#"INT(0, 9) STRING(".5")"#, &["1.5"], &["10.5"]),
        ("INT(-9, 9) INT(-9, 9)", &["1-2"], &["12"]),
        (
            "INT(-2^63, 2^63 - 1)",
            &["-9223372036854775808", "9223372036854775807"],
            &["-9223372036854775809", "9223372036854775808", "18446744073709551617"],
        ),
        (
            "INT(2^63, 10^30)",
            &["9223372036854775808", "1000000000000000000000000000000"],
            &["9223372036854775807", "1000000000000000000000000000001", "-9223372036854775809"],
        ),
    ]);
}

#[test]
fn integers_of_every_length_meet_their_bounds() {
    for digits in 1..=70 {
        let (nines, power) = ("9".repeat(digits), format!("1{}", "0".repeat(digits)));
        let description = format!("INT(1 - 10^{digits}, 10^{digits} - 1)");
        let [low, too_low] = [&nines, &power].map(|it| format!("-{it}"));
        assert_verdicts(&[(&description, &[&nines, &low], &[&power, &too_low])]);
    }
}

#[test]
fn floats() {
    assert_verdicts(&[
        (
            "FLOAT(-10, 10)",
            &["0", "-0", "-0.0", "10", "10.000", "-1e1", "1E+1", "100e-1", "0.5e0", "0e0"],
            &[
                "", ".5", "5.", "-.5", "+1", "01", "00.5", "1e", "1e+", "1e01", "1.5.5", "inf",
                "1,5",
            ],
        ),
        (
            "FLOAT(0.1, 0.3)",
            &["0.1", "0.3", "3e-1", "0.29999999999999999999999999"],
            &["0.09999999999999999999999999", "0.30000000000000000000000001"],
        ),
        ("FLOAT(0, 1)", &["1e-400", "-0e5"], &["-1e-400", "1e400"]),
        ("FLOAT(10^400, 10^401)", &["1e400", "1e401"], &["9.9e399", "1.1e401", "1e308"]),
        ("FLOAT(0, 99, x, FIXED)", &["1", "1.5"], &["1e1", "1.5e0"]),
        (r#"FLOAT(0, 9, x, FIXED) STRING("e1")"#, &["1.5e1"], &["1.5"]),
        ("FLOAT(0, 99, x, SCIENTIFIC)", &["1e1", "12.5E0"], &["1", "1.5"]),
        ("FLOAT(0, 9, x) ASSERT(x / 2 == 0.5)", &["1", "1.0", "10e-1"], &["1.1"]),
        (
            "FLOATP(0, 99, 1, 2)",
            &["1.0", "10.25", "1.5e1"],
            &["1", "1.000", "1e1", "10.5e0", "0.5e1", "99.01"],
        ),
        ("FLOATP(0, 10^5, 0, 0)", &["7", "1e5"], &["7.0", "10e1"]),
        ("FLOATP(0, 9, 1, 1, x, FIXED)", &["1.5"], &["1.5e0"]),
        ("FLOATP(-9, 9, 1, 1, x, SCIENTIFIC)", &["-1.5e0"], &["1.5", "-0.5e0"]),
    ]);
}

#[test]
fn the_digits_of_a_float_may_make_up_for_a_long_exponent() {
    let one = format!("0.{}1e700000", "0".repeat(699_999));
    assert_verdicts(&[("FLOAT(0.5, 2)", &[&one], &[]), ("FLOAT(-0.5, 0.5)", &[], &[&one])]);
}

#[test]
fn strings_and_their_escapes() {
    assert_verdicts(&[
        (r#"STRING("ab")"#, &["ab"], &["a", "abc", "aB", ""]),
        (r#"STRING("")"#, &[""], &["a"]),
        (r#"STRING("\n\t\r\b\"\\")"#, &["\n\t\r\x08\"\\"], &["ntrb"]),
        (r#"STRING("\0\12\101\1011\18")"#, &["\0\nAA1\x018"], &[""]),
        (r#"STRING("\303\251é")"#, &["éé"], &["ee"]),
        (r#"STRING("\q\8#")"#, &["\\q\\8#"], &["q8#"]),
        ("STRING(\"a\\\nb\nc\")", &["ab\nc"], &["a\nb\nc"]),
        (r#"REGEX("[a-z]+", s) SPACE STRING(s)"#, &["ab ab"], &["ab a", "ab abc"]),
    ]);
}

#[test]
fn loops() {
    assert_verdicts(&[
        ("REP(3, SPACE) INT(0, 9) END", &["1 2 3"], &["1 2", "1 2 3 ", "1 2 3 4"]),
        ("REP(0, SPACE) INT(0, 9) END REP(-1) SPACE END", &[""], &["1", " "]),
        ("REP(3, SPACE) END", &["  "], &["   "]),
        ("REPI(i, 3, SPACE) INT(i, i) END ASSERT(i == 3)", &["0 1 2"], &["1 2 3"]),
        ("REPI(i, 0) END ASSERT(i == 0)", &[""], &[]),
        ("REPI(i, 3, INT(i, i)) SPACE END", &[" 1 2 "], &[" 0 1 "]),
        ("REPI(i, 2) SPACE SET(i = 9) END ASSERT(i == 2)", &["  "], &[" "]),
        ("REPI(c[1], 2) INT(c[1], c[1]) SPACE END", &["0 1 "], &["0 0 "]),
        ("SET(n = 2) REP(n) SPACE SET(n = 9) END", &["  "], &["   "]),
        ("WHILE(!ISEOF, SPACE) INT(0, 9) END", &["", "1", "1 2"], &["1 ", " 1"]),
        (r#"WHILEI(i, MATCH("ab")) REGEX(".") END INT(i, i)"#, &["0", "aba3"], &["ab3", "c1"]),
        ("REP(2, NEWLINE) REP(2, SPACE) INT(0, 9) END END", &["1 2\n3 4"], &["1 2 3 4"]),
    ]);
}

#[test]
fn long_lists_of_integers() {
    let (valid, short) = ("0 1 2 3 4 5 6 7 8 9", "0 1 2 3 4 5 6 7 8");
    let spoiled = ["0 1 2 03 4 5 6 7 8 9", "0 1 2 -0 4 5 6 7 8 9", "0 1 2  4 5 6 7 8 9", short];
    assert_verdicts(&[
        ("REP(10, SPACE) INT(0, 9, x) END ASSERT(x == 9)", &[valid], &spoiled),
        ("REP(9) INT(0, 8) SPACE END INT(9, 9)", &[valid], &spoiled),
        ("REPI(i, 10, SPACE) INT(i, i) END", &[valid], &["0 0 0 0 0 0 0 0 0 9"]),
        ("SET(x = 0) REP(10, SPACE) INT(x, 9, x) END", &[valid], &["0 1 2 1 4 5 6 7 8 9"]),
        ("REPI(i, 10, SPACE) INT(0, 9, a[i]) END ASSERT(a[4] == 4 && i == 10)", &[valid], &spoiled),
    ]);
}

#[test]
fn branches_and_variables() {
    assert_verdicts(&[
        ("INT(0, 1, x) IF(x == 1) SPACE END", &["0", "1 "], &["0 ", "1"]),
        ("INT(0, 1, x) IF(x == 1) SPACE ELSE NEWLINE END", &["0\n", "1 "], &["0 ", "1\n"]),
        ("IF(1 == 1) IF(1 == 0) SPACE END ELSE NEWLINE END", &[""], &["\n", " "]),
        ("SET(a = 1, a[0] = 2, a[0, 0] = 3) INT(a + a[0], a[0, 0])", &["3"], &["2", "4"]),
        ("SET(a[-1] = 1, a[10^30] = 2, a[0] = 3) INT(a[10^30], a[0])", &["2", "3"], &["1"]),
        (r#"REGEX("a", s) SET(t = s) REGEX("b", s) STRING(t) STRING(s)"#, &["abab"], &["abbb"]),
    ]);
}

#[test]
fn a_set_stores_each_value_before_it_computes_the_next() {
    assert_verdicts(&[
        ("SET(a = 1, b = 2) SET(a = b, b = a) INT(b, b)", &["2"], &["1"]),
        ("SET(a = 1, b = a + 1) INT(b, b)", &["2"], &["1", "3"]),
        ("SET(i = 0) SET(i = 1, a[i] = 5) INT(a[1], a[1])", &["5"], &["4"]),
    ]);
}

#[test]
fn unique_and_inarray() {
    let pairs = "REPI(i, 2, SPACE) INT(0, 9, a[i]) SPACE INT(0, 9, b[i]) END ASSERT(UNIQUE(a, b))";
    let fresh = "SET(a[0] = 0) REP(3, SPACE) INT(0, 9, x) ASSERT(!INARRAY(x, a)) SET(a[0] = x) END";
    assert_verdicts(&[
        ("REPI(i, 3, SPACE) INT(0, 9, a[i]) END ASSERT(UNIQUE(a))", &["1 2 3"], &["1 2 1"]),
        (pairs, &["1 2 2 1", "1 2 1 3"], &["1 2 1 2"]),
        ("SET(a[0] = 1) FLOAT(0, 9, a[1]) ASSERT(UNIQUE(a))", &["1.5"], &["1.0"]),
        ("SET(a[0] = 1) INT(0, 9, a) ASSERT(UNIQUE(a))", &["2"], &["1"]),
        ("SET(a[0] = 1) INT(0, 1, i) SET(b[i] = 1) ASSERT(UNIQUE(a, b))", &["0"], &["1"]),
        ("SET(a[0] = 1) REP(2, SPACE) INT(0, 9, a[1]) ASSERT(UNIQUE(a)) END", &["2 2"], &["2 1"]),
        ("REPI(i, 2, SPACE) INT(0, 9, a[i]) ASSERT(UNIQUE(a)) UNSET(a) END", &["1 1"], &[]),
        ("SET(a[0] = 1) INT(0, 9, a[5]) ASSERT(!UNIQUE(a))", &["1"], &["2"]),
        (fresh, &["1 2 1", "1 0 1"], &["0 1 2", "1 2 2"]),
        ("SET(a[0] = 1, a[1] = 1, a[0] = 2) INT(0, 9, x) ASSERT(INARRAY(x, a))", &["1"], &["3"]),
        ("SET(a[0] = 1) UNSET(a, b) ASSERT(!INARRAY(1, a) && UNIQUE(b))", &[""], &[]),
    ]);
}
