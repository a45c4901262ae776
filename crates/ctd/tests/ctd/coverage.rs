//! Which bounds and branches some inputs reach.

use casemill_ctd::{Bound, Coverage, Description, Options};

use crate::support::parse;

fn cover(description: &Description, inputs: &[&str]) -> Coverage {
    let mut coverage = Coverage::default();
    for input in inputs {
        description.cover(&mut input.as_bytes(), &Options::default(), &mut coverage).unwrap();
    }
    coverage
}

/// For each number, its extremes, with `!` after one that has been at its bound.
fn extremes(description: &str, inputs: &[&str]) -> Vec<String> {
    let description = parse(description);
    let show = |bound: &Bound| {
        let mark = if bound.reached_by.is_some() { "!" } else { "" };
        format!("{}{mark}", bound.extreme.as_deref().unwrap_or("none"))
    };
    let numbers = cover(&description, inputs).numbers(&description);
    numbers.iter().map(|it| format!("{} {}", show(&it.least), show(&it.greatest))).collect()
}

#[test]
fn bounds_are_reached_by_any_valid_input() {
    let list = "INT(1, 10, n) NEWLINE REP(n, SPACE) INT(-5, n) END NEWLINE";
    assert_eq!(extremes(list, &[]), ["none none"; 2]);
    assert_eq!(extremes(list, &["2\n0 1\n"]), ["2 2", "0 1"]);
    assert_eq!(extremes(list, &["1\n1\n", "3\n2 2 -4\n"]), ["1! 3", "-4 2!"]);
    assert_eq!(extremes(list, &["10\n0 0 -5 0 10 0 0 0 0 0\n"]), ["10 10!", "-5! 10!"]);
    assert_eq!(extremes(list, &["1\n9\n"]), ["none none"; 2]);
    assert_eq!(extremes(list, &["1\r\n-5\r\n"]), ["1! 1", "-5! -5"]);
}

#[test]
fn floats_and_long_integers_are_exact() {
    assert_eq!(extremes("FLOAT(0, 2.5)", &["0.0", "25e-1"]), ["0.0! 2.5!"]);
    assert_eq!(extremes("FLOAT(0, 1)", &["0.5", "0.99999999999999999999"]), ["0.5 1.0"]);
    assert_eq!(
        extremes("INT(0, 2^64)", &["1", "18446744073709551616"]),
        ["1 18446744073709551616!"]
    );
}

#[test]
fn a_name_for_a_constant_is_constant() {
    let description = parse(
        "SET(m = 10^5, s = 0) INT(-m, 2 * m, a[0]) SET(k = a[0], s = s + 1) INT(k, s) \
         REPI(i, 2) INT(0, i) END",
    );
    let numbers = Coverage::default().numbers(&description);
    let bounds = numbers.iter().flat_map(|it| [&it.least, &it.greatest]);
    let constants: Vec<_> = bounds.filter(|it| it.is_constant).map(|it| &it.text).collect();
    assert_eq!(constants, ["-m", "2 * m", "s", "0"]);
    assert_eq!(numbers[0].variable.as_deref(), Some("a[0]"));
}

#[test]
fn each_side_of_a_branch_counts() {
    let description = parse("INT(0, 9, x) IF(x > 0) IF(x > 5) SPACE END END");
    let taken = |inputs| {
        let branches = cover(&description, inputs).branches(&description);
        assert!(branches.iter().map(|it| it.holds).eq([true, false, true, false]));
        branches.iter().map(|it| it.taken_by.is_some()).collect::<Vec<_>>()
    };
    assert_eq!(taken(&["0"]), [false, true, false, false]);
    assert_eq!(taken(&["1", "7"]), [true, false, false, true]);
    assert_eq!(taken(&["0", "1", "7 "]), [true; 4]);
}
