//! `casemill bench FILE.ctd`. No test here depends on how long a right program takes.

use serde_json::json;

use crate::{
    stress_mistakes::{ARRAY, problem},
    support::Folder,
    test::each,
};

/// A problem whose wrong program miscounts from 100 numbers on.
fn count() -> Folder {
    problem(ARRAY, "long long n = array(); PRINT(BUG(n, n % 100));")
}

#[test]
fn each_value_of_the_list_gives_an_input() {
    let folder = count();
    let line = "casemill bench p.ctd --set n=10^3,10 --runs 2 --format json --svg n.svg -- sh -c 'head -n 1 >> log'";
    let report = folder.run(line).is_clean().json();
    let tests = &report["programs"][0]["tests"];
    assert_eq!(
        (each(tests, "value"), each(tests, "checked")),
        (json!([10, 1000]), json!([false, false]))
    );
    // The first input tells how long the program takes to start.
    assert_eq!(folder.read("log"), "1\n1\n10\n10\n1000\n1000\n");
    assert!(folder.read("n.svg").contains("head -n 1"));

    let run = folder.run("casemill bench p.ctd --bytes 1kB,20kB right.c --format csv");
    run.is_clean().shows("program,verdict,value,checked,bytes,seconds,");
    assert_eq!(run.stdout.lines().count(), 3);
}

#[test]
fn answers_are_checked_as_far_as_the_reference_gets() {
    let folder = count();
    let line = "casemill bench p.ctd --set n=10,100,1000 --runs 1 wrong.c";
    folder.run(line).is_clean().shows("the answers are not checked");
    folder
        .run(&format!("{line} --reference right.c"))
        .exits(1)
        .shows("wrong answer at n=100: line 1");

    folder.script("floods", r#"read n; [ "$n" -lt 100 ] && echo "$n" || yes"#);
    folder
        .run(&format!("{line} --reference floods"))
        .is_clean()
        .shows("from n=100 on the answers are not checked");
    folder
        .run(&format!("{line} --reference false"))
        .exits(2)
        .says("the reference failed at the smallest input");
}

#[test]
fn what_does_not_fit_is_refused() {
    let folder = count();
    for (arguments, message) in [
        ("p.ctd", "say what grows"),
        ("p.ctd --set n=1,2 --bytes 1kB,2kB", "only one thing may grow"),
        ("p.ctd --set n=1,x", "expected a list of whole numbers"),
        ("p.ctd --set n=1,2 --set n=3", "names n twice"),
        ("p.ctd --set n=1,2 --sides 3", "--sides is only for the built-in problems"),
        ("puzzle --set n=1,2", "--set is not for the built-in puzzle"),
        ("puzzle --reference cat", "--reference is not for"),
    ] {
        folder.run(&format!("casemill bench {arguments} -- true")).exits(2).says(message);
    }
    folder.run("casemill bench p.ctd --set n=1,2").exits(2).says("name a program");
}
