//! `casemill stress FILE.ctd` finds each kind of mistake, under each idiom of real descriptions, and shrinks it.
//!
//! Each test has one C program, in which `BUG(right, wrong)` marks the mistake. It is built both ways, and the
//! right build is the reference. The searches are bounded by `--cases`, so no result depends on the clock.

use serde_json::Value;

use crate::support::Folder;

pub(crate) const ARRAY: &str = "INT(1, 20000, n) NEWLINE REP(n, SPACE) INT(0, 10^9) END NEWLINE";

const PRELUDE: &str = "#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define FOR(i, n) for (long long i = 0; i < (n); i++)
#define PRINT(x) printf(\"%lld\\n\", (long long)(x))
static long long a[400000], b[400000];
static char s[400000];
static long long in(void) { long long x; if (scanf(\"%lld\", &x) != 1) exit(0); return x; }
static long long array(void) { long long n = in(); FOR(i, n) a[i] = in(); return n; }
static long long word(void) { if (scanf(\"%s\", s) != 1) exit(0); return strlen(s); }
";

/// A folder with `p.ctd`, and with `right.c` and `wrong.c`, whose `main` has this `body`.
pub(crate) fn problem(description: &str, body: &str) -> Folder {
    let folder = Folder::new();
    folder.write("p.ctd", description);
    for name in ["right", "wrong"] {
        let source = format!(
            "#define BUG(right, wrong) {name}\n{PRELUDE}int main(void) {{ {body} return 0; }}\n"
        );
        folder.write(&format!("{name}.c"), source);
    }
    folder
}

/// The verdict and the shrunk input of `wrong.c`. That input must be valid.
fn finding(folder: &Folder, flags: &str) -> (String, String) {
    let line = format!(
        "casemill stress p.ctd --reference right.c wrong.c --cases 5000 --shrink-time 10m --format json {flags}"
    );
    let report: Value = folder.run(&line).exits(1).json();
    assert_eq!(report["failure"]["repeats"], true);
    let saved = report["failure"]["files"]["input"].as_str().unwrap();
    folder.run(&format!("casemill validate -p p.ctd {saved}")).exits(0);
    (report["verdict"].as_str().unwrap().into(), folder.read(saved))
}

/// The words of the shrunk input on which the program answers wrongly.
#[track_caller]
fn wrong_on(description: &str, body: &str) -> Vec<String> {
    let (verdict, input) = finding(&problem(description, body), "");
    assert_eq!(verdict, "wrong-answer");
    input.split_whitespace().map(Into::into).collect()
}

#[test]
fn a_sum_that_overflows_ends_as_three_numbers() {
    let body = "long long n = array(); BUG(long long, unsigned) sum = 0; FOR(i, n) sum += a[i]; PRINT(BUG(sum, (int)sum));";
    let words = wrong_on(ARRAY, body);
    assert_eq!(words[0], "3");
    assert_eq!(words[1..].iter().map(|word| word.parse::<u64>().unwrap()).sum::<u64>(), 1 << 31);
}

#[test]
fn equal_values() {
    let body = "long long n = array(), rises = 0; FOR(i, n - 1) rises += BUG(a[i] < a[i + 1], a[i] <= a[i + 1]); PRINT(rises);";
    assert_eq!(wrong_on(ARRAY, body), ["2", "0", "0"]);
}

#[test]
fn a_value_at_its_bound() {
    let body = "long long n = array(), at = -1, least = BUG(1000000001, 1000000000);
        FOR(i, n) if (a[i] < least) least = a[i], at = i; PRINT(at);";
    assert_eq!(wrong_on(ARRAY, body), ["1", "1000000000"]);
}

#[test]
fn a_crash_on_a_large_input() {
    let folder =
        problem(ARRAY, "long long n = array(); if (n > BUG(20000, 15000)) abort(); PRINT(n);");
    let (verdict, input) = finding(&folder, "");
    assert_eq!((&*verdict, input.lines().next()), ("crash", Some("15001")));
}

#[test]
fn too_slow_on_a_large_input() {
    let folder = problem(
        ARRAY,
        "long long n = array(); for (volatile int spin = BUG(0, n > 15000); spin;); PRINT(n);",
    );
    let run = folder
        .run("casemill stress p.ctd wrong.c --cases 5000 --time-limit 300ms --shrink-time 0s");
    run.exits(1).shows("time limit exceeded: more than 300ms (--time-limit) on an input of ");
}

#[test]
fn state_that_is_left_from_an_earlier_case() {
    let description = "INT(1, 100, t) NEWLINE REP(t) INT(1, 100, n) NEWLINE REP(n, SPACE) INT(0, 99) END NEWLINE END";
    let body = "long long t = in(), most = 0;
        while (t--) { long long n = array(); BUG(most = 0, ); FOR(i, n) if (a[i] > most) most = a[i]; PRINT(most); }";
    assert_eq!(wrong_on(description, body), ["2", "1", "1", "1", "0"]);
}

#[test]
fn floats_count_only_past_the_tolerance() {
    let body = r#"double x, y; if (scanf("%lf %lf", &x, &y) == 2) printf(BUG("%.9f\n", "%.3f\n"), x / 3 + y);"#;
    let folder = problem("FLOAT(0, 1000) SPACE FLOAT(0, 1000) NEWLINE", body);
    assert_eq!(finding(&folder, "--float-tolerance 1e-6").0, "wrong-answer");
    folder
        .run("casemill stress p.ctd --reference right.c wrong.c --cases 60 --float-tolerance 1e-3")
        .is_clean();
}

#[test]
fn a_checker_allows_any_right_answer() {
    // The task is to split n into two positive parts.
    let folder = problem(
        "INT(2, 1000) NEWLINE",
        "long long n = in(); PRINT(n / 2); PRINT(BUG(n - n / 2, n / 2));",
    );
    folder.script("other", "read n; echo 1 $((n - 1))");
    folder.script("checker", r#"set -- $(cat "$1" "$2"); [ $(($2 + $3)) = $1 ] || { echo "the sum is not $1" >&2; exit 1; }"#);
    assert_eq!(finding(&folder, "--checker checker"), ("wrong-answer".into(), "3\n".into()));
    folder
        .run("casemill stress p.ctd --reference right.c --checker checker other --cases 30")
        .is_clean();
    folder
        .run("casemill stress p.ctd --checker checker wrong.c --cases 500")
        .exits(1)
        .shows("wrong answer: the sum is not 3");
}

#[test]
fn a_string_whose_length_is_asserted() {
    let description =
        r#"INT(1, 1000, n) NEWLINE REGEX("[a-z]+", s) NEWLINE ASSERT(STRLEN(s) == n)"#;
    let body = "in(); long long n = word(), runs = 0; FOR(i, n - BUG(2, 3)) runs += s[i] == s[i + 1] && s[i] == s[i + 2]; PRINT(runs);";
    assert_eq!(wrong_on(description, body), ["3", "aaa"]);
}

#[test]
fn values_that_must_differ() {
    let description = "INT(1, 10^9, a) SPACE INT(1, 10^9, b) NEWLINE ASSERT(a != b)";
    let body = "long long x = in(), y = in(); PRINT(BUG(llabs(y - x), y - x));";
    assert_eq!(wrong_on(description, body), ["2", "1"]);
}

#[test]
fn values_that_must_rise() {
    let description = "INT(1, 1000, n) NEWLINE SET(last = 0)
        REP(n, SPACE) INT(1, 10^6, x) ASSERT(last < x) SET(last = x) END NEWLINE";
    let body = "long long n = array(), runs = 0; FOR(i, n - 2) runs += BUG(a[i + 2] - a[i] == 2, 0); PRINT(runs);";
    assert_eq!(wrong_on(description, body), ["3", "1", "2", "3"]);
}

#[test]
fn a_permutation() {
    let description =
        "INT(1, 20000, n) NEWLINE REPI(i, n, SPACE) INT(1, n, p[i]) END NEWLINE ASSERT(UNIQUE(p))";
    // The wrong program takes every permutation for its own inverse.
    let body =
        "long long n = array(); FOR(i, n) b[a[i] - 1] = i + 1; FOR(i, n) PRINT(BUG(b, a)[i]);";
    assert_eq!(wrong_on(description, body)[0], "3");
}

#[test]
fn distinct_edges() {
    let description = "INT(2, 100, n) SPACE INT(1, n * (n - 1) / 2, m) NEWLINE
        REPI(i, m) INT(1, n, u) SPACE INT(1, n, v) NEWLINE ASSERT(u != v)
          IF(u < v) SET(x[i] = u, y[i] = v) ELSE SET(x[i] = v, y[i] = u) END
        END ASSERT(UNIQUE(x, y))";
    // The wrong program counts no degree above 2.
    let body = "long long n = in(), m = in(); FOR(i, 2 * m) { long long v = in(); a[v] += BUG(1, a[v] < 2); } FOR(v, n) PRINT(a[v + 1]);";
    assert_eq!(wrong_on(description, body)[..2], ["4", "3"]);
}

#[test]
fn a_bound_on_a_product() {
    let description = "INT(1, 10000, h) SPACE INT(1, 10000, w) NEWLINE ASSERT(h * w <= 10000)";
    let words =
        wrong_on(description, "long long cells = in() * in(); PRINT(BUG(cells, cells % 10000));");
    assert_eq!(words.iter().map(|word| word.parse::<u64>().unwrap()).product::<u64>(), 10_000);
}

#[test]
fn a_bound_on_the_sum_over_all_cases() {
    let description = "INT(1, 1000, t) NEWLINE SET(sum = 0)
        REP(t) INT(1, 300, n) NEWLINE REP(n, SPACE) INT(0, 9) END NEWLINE SET(sum = sum + n) END ASSERT(sum <= 300)";
    let body = "long long t = in(), used = 0; while (t--) { used += array(); PRINT(used <= BUG(300, 280)); }";
    let words = wrong_on(description, body);
    assert_eq!(words.len() - 1 - words[0].parse::<usize>().unwrap(), 281);
}

#[test]
fn cases_up_to_the_end_or_to_a_terminator() {
    let body =
        "for (long long x, last = 0; (x = in()); last = x) PRINT(BUG(x, x == last ? 0 : x));";
    assert_eq!(wrong_on("WHILE(!ISEOF) INT(1, 10^9) NEWLINE END", body), ["1", "1"]);
    let description = r#"WHILE(!MATCH("0")) INT(1, 10^9) NEWLINE END STRING("0") NEWLINE"#;
    assert_eq!(wrong_on(description, body), ["1", "1", "0"]);
}

#[test]
fn a_size_that_is_not_linear() {
    let description = "INT(1, 20, m) NEWLINE REP(m^3, SPACE) INT(0, 9) END NEWLINE";
    let body =
        "long long m = in(), sum = 0; FOR(i, BUG(m * m * m, m * m)) sum += in(); PRINT(sum);";
    assert_eq!(wrong_on(description, body).len(), 1 + 8);
}

#[test]
fn a_number_too_long_for_a_machine_word() {
    let body = "long long n = word(); PRINT(BUG(s[n - 1] - '0', strtoull(s, 0, 10) % 10));";
    assert_eq!(wrong_on("INT(1, 10^1000) NEWLINE", body)[0].len(), 20);
}
