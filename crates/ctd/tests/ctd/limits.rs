//! What is refused so that no description takes for ever, and what is still allowed.

use crate::support::{assert_verdicts, check, mistake};

const TOO_DEEP: &str = "nested over";
const TOO_LARGE: &str = "past the limit of 8388608 bits";
const TOO_MUCH_WORK: &str = "over 200 million steps without reading any input";

fn assert_refused(description: &str, input: &str, words: &str) {
    let found = mistake(description, input);
    assert!(found.contains(words), "{description:.200}: {found}");
}

#[test]
fn nesting() {
    // Each is the text before, the two that are repeated around the middle one, and the text after.
    for [before, open, middle, close, after] in [
        ["", "REP(1) ", "", "END ", ""],
        ["", "IF(ISEOF) ", "", "END ", ""],
        ["SET(y = ", "(", "x", ")", ")"],
        ["SET(y = ", "-", "x", "", ")"],
        ["SET(y = ", "x + ", "x", "", ")"],
        ["SET(y = ", "a[", "0", "]", ")"],
        ["ASSERT(", "!", "ISEOF", "", ")"],
        ["ASSERT(", "ISEOF && ", "ISEOF", "", ")"],
    ] {
        let nested = |depth| {
            let (open, close) = (open.repeat(depth), close.repeat(depth));
            format!("SET(x = 1.5, a[0] = 0) {before}{open}{middle}{close}{after}")
        };
        assert!(check(&nested(190), "").is_valid(), "{}", nested(2));
        assert_refused(&nested(201), "", TOO_DEEP);
        assert_refused(&nested(50_000), "", TOO_DEEP);
    }
    assert_refused(&format!("SET(y = {}", "STRLEN(".repeat(50_000)), "", TOO_DEEP);
    assert_refused(&format!("REGEX(\"{}\")", "(".repeat(50_000)), "", TOO_DEEP);
}

#[test]
fn chains_inside_chains_add_up() {
    let chain = format!("{})", " + x".repeat(90));
    let description = format!("SET(x = 1.5, y = {}x{})", "(".repeat(90), chain.repeat(90));
    assert_refused(&description, "", TOO_DEEP);
}

#[test]
fn long_descriptions_and_patterns() {
    assert!(check(&" ".repeat(1 << 20), "").is_valid());
    assert_refused(&" ".repeat((1 << 20) + 1), "", "at most 1 MiB");
    assert_refused(r#"REGEX("((ab){9999}){9999}")"#, "", "needs over 64 MiB");
    assert_verdicts(&[(r#"REGEX("[ab]{1,4000000000}")"#, &["ab"], &[""])]);
}

#[test]
fn large_numbers() {
    for value in ["10^(10^10)", "2^(2^23)", "0.5^(2^63)", "1e9999999", "1e-99999999999999999999"] {
        assert_refused(&format!("SET(x = {value})"), "", TOO_LARGE);
    }
    assert_refused("SET(x = 1^(2^64))", "", "expected 0 to 2^64 - 1");
    assert_refused("INT(0, 10^10, n) SET(x = 10^n)", "9999999999", TOO_LARGE);
    assert_refused("SET(x = 2) WHILE(1 == 1) SET(x = x * x) END", "", TOO_LARGE);
}

#[test]
fn large_numbers_in_an_input() {
    let (long, huge) = ("9".repeat(3_000_000), "1e99999999999999999999");
    assert_verdicts(&[
        ("INT(0, 10^1000)", &[&long[..1000]], &[&long[..1001], &long]),
        ("FLOAT(0, 1, x) ASSERT(x == x)", &["0e99999999999999999999"], &[huge, "-1e999999999"]),
        ("FLOAT(-1, 1)", &["1e-99999999999999999999"], &[huge]),
    ]);
    // Only its exact value could tell whether this is in range.
    assert_refused("FLOAT(0, 1)", "1e-999999999", TOO_LARGE);
    assert_refused("FLOAT(0, 1)", &format!("0.{long}"), TOO_LARGE);
    let [fitting, longer] = [100_000, 100_001].map(|digits| format!("0.0{}0", &long[..digits]));
    assert_verdicts(&[("FLOAT(0, 0.1)", &[&fitting], &[]), ("FLOAT(0, 1)", &[&longer], &[])]);
    assert_refused("FLOAT(0, 0.1)", &longer, "limit of 100000 significant digits");
}

#[test]
fn an_endless_loop() {
    assert_eq!(mistake("SPACE\nWHILE(1==1) END", " "), format!("2:1: this takes {TOO_MUCH_WORK}"));
}

#[test]
fn a_count_that_no_input_could_meet() {
    for count in ["10^12", "10^30"] {
        assert_refused(&format!("REP({count}) END"), "", TOO_MUCH_WORK);
        assert_verdicts(&[(&format!("REP({count}, SPACE) INT(0, 9) END"), &[], &["1 2 3"])]);
    }
    assert_refused("REP(10^6) REP(10^9) END END", "", TOO_MUCH_WORK);
}

#[test]
fn an_array_that_grows_without_reading() {
    for element in ["a[i] = i", "a[i] = long + i", "a[long + i] = i"] {
        let description = format!("SET(long = 2^100000) WHILEI(i, UNIQUE(b)) SET({element}) END");
        assert_refused(&format!("{description} ASSERT(UNIQUE(a))"), "", TOO_MUCH_WORK);
    }
}

#[test]
fn a_number_that_grows_without_reading() {
    for (start, next) in [("2^1000000", "x + x"), ("1.5", "x + 1 / x")] {
        let description = format!("SET(x = {start}) WHILE(1 == 1) SET(x = {next}) END");
        assert_refused(&description, "", TOO_MUCH_WORK);
    }
}

#[test]
fn long_values_and_long_tests_count_for_more() {
    let text = "a".repeat(1_000_000);
    let padded = format!("{}1 == 1", " ".repeat(100_000));
    for test in [r#"!MATCH(s)"#, "!INARRAY(s, a)", "s <= s", &padded] {
        let description = format!(r#"REGEX("a*", s) SET(a[0] = 1) WHILE({test}) END"#);
        assert_refused(&description, &format!("{text}b"), TOO_MUCH_WORK);
    }
}

#[test]
fn reading_starts_the_count_anew() {
    // Each round counts for a twentieth of the limit.
    let slow = format!("REP(1000) ASSERT({}1 == 1) END", " ".repeat(320_000));
    assert!(check(&format!("REP(30) SPACE {slow} END"), &" ".repeat(30)).is_valid());
    assert_refused(&format!("REP(30) {slow} END"), "", TOO_MUCH_WORK);
}
