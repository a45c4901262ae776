//! `casemill stress` for a problem that is not built in: its flags, its tools and its reports. What it finds is
//! tested in `stress_mistakes.rs`.

use serde_json::json;

use crate::{
    stress_mistakes::{ARRAY, problem},
    support::Folder,
};

/// A problem whose wrong program misses a maximum in the last place. Its smallest failure is `2\n0 1\n`.
fn maximum() -> Folder {
    let body = "long long n = array(), most = a[0]; FOR(i, BUG(n, n - 1)) if (a[i] > most) most = a[i]; PRINT(most);";
    problem(ARRAY, body)
}

const STRESS: &str = "casemill stress p.ctd --reference right.c";

/// A generator of rising arrays, which are the shorter the higher the seed, down to three numbers.
const GENERATOR: &str =
    r#"for seed; do :; done; n=$((seed < 7 ? 10 - seed : 3)); echo $n; seq -s ' ' $n"#;

#[test]
fn a_failure_is_shown_and_saved() {
    let folder = maximum();
    let run = folder.run(&format!("{STRESS} wrong.c --cases 500"));
    run.exits(1).shows("wrong answer: line 1: expected `1`, found `0`\nfound after ");
    run.shows("input:\n    2\n    0 1\n\nright answer:\n    1\n\nits output:\n    0\n");
    let saved = ["in", "ans", "out"]
        .map(|kind| folder.read(&format!("casemill-findings/counterexample.{kind}")));
    assert_eq!(saved, ["2\n0 1\n", "1\n", "0\n"]);

    let report = folder.run(&format!("{STRESS} wrong.c --cases 500 --format json")).exits(1).json();
    let failure = &report["failure"];
    assert_eq!(
        [&failure["expected"], &failure["found"], &failure["input"]],
        ["1", "0", "2\n0 1\n"]
    );
    assert_eq!((&failure["size"], &report["problem"]), (&json!({ "bytes": 6 }), &json!("p.ctd")));
    folder.run(failure["replay"].as_str().unwrap()).prints("0\n");

    let built_in = folder.run("casemill stress puzzle --cases 1 --format json -- true").json();
    for (theirs, ours) in [(&built_in, &report), (&built_in["failure"], failure)] {
        assert!(theirs.as_object().unwrap().keys().all(|key| ours.get(key).is_some()));
    }
}

#[test]
fn shards_together_test_what_one_search_does() {
    let folder = maximum();
    let totals = |flags: &str| {
        let report = folder
            .run(&format!("{STRESS} right.c --cases 90 --format json {flags}"))
            .is_clean()
            .json();
        ["cases", "bytes", "checked"].map(|field| report[field].as_u64().unwrap())
    };
    let (whole, first, second) = (totals("-j 1"), totals("--shard 1/2"), totals("--shard 2/2"));
    assert_eq!(whole, [0, 1, 2].map(|nth| first[nth] + second[nth]));
    assert_eq!(whole[0], 90);
    assert_ne!(whole[1], totals("--seed 2")[1]);
}

#[test]
fn a_small_budget_is_kept_and_called_incomplete() {
    let folder = maximum();
    let run = folder.run(&format!("{STRESS} right.c --bytes 100 --format json"));
    let report = run.warns_once("incomplete; raise --bytes").json();
    assert!((100..200).contains(&report["bytes"].as_u64().unwrap()));
    assert_eq!(report["not_reached"][0], "20,001 values of any size");
}

#[test]
fn without_a_reference_only_crashes_and_limits_count() {
    let folder = maximum();
    folder
        .run("casemill stress p.ctd wrong.c --cases 50")
        .is_clean()
        .shows("no output was checked");
    folder
        .run("casemill stress p.ctd --cases 50 -- sh -c 'exit 3'")
        .exits(1)
        .shows("crash (exit status 3)");
}

#[test]
fn set_narrows_the_inputs_and_a_cap_on_their_size_is_reported() {
    let folder = Folder::new();
    folder.write("p.ctd", "INT(1, 10^12, n) NEWLINE REP(n, SPACE) INT(0, 9) END NEWLINE");
    folder
        .run("casemill stress p.ctd --set n=5..9 --cases 60 -- sh -c 'head -n 1 >> log'")
        .is_clean();
    folder.run("sort -u log | tr -d '\\n'").prints("56789");
    folder
        .run("casemill stress p.ctd --cases 50 -- true")
        .exits(0)
        .shows("kept to 2,100,000 values");
    folder
        .run("casemill stress p.ctd --set n=1000000000000 -- true")
        .exits(2)
        .says("even the smallest input");
}

#[test]
fn a_slow_reference_is_not_blamed_and_the_program_is_tried_past_it() {
    let body = "long long n = array(); for (volatile int spin = BUG(n > 100, 0); spin;); if (BUG(0, n > 15000)) abort(); PRINT(n);";
    let folder = problem(ARRAY, body);
    folder.script("counts", "head -n 1");
    let report =
        folder.run(&format!("{STRESS} counts --cases 150 --format json")).is_clean().json();
    assert!(report["checked"].as_u64() < report["cases"].as_u64());
    assert!(report["largest_checked"]["bytes"].as_u64() < report["largest"]["bytes"].as_u64());
    assert_ne!(report["beyond_reference"], json!([]));

    let run = folder.run(&format!("{STRESS} wrong.c --cases 1000 --shrink-time 0s"));
    run.exits(1).shows("crash (SIGABRT)").shows("its right answer is not known");
}

#[test]
fn a_reference_that_is_refused_memory_is_not_blamed() {
    let folder = Folder::new();
    folder.write("p.ctd", "INT(1, 10^15) NEWLINE");
    folder.script(
        "sieve",
        "read n; [ $n -lt 100000 ] || { echo '  what():  std::bad_alloc' >&2; exit 134; }; echo $n",
    );
    let run = folder.run("casemill stress p.ctd --reference sieve --cases 100 -- cat");
    run.is_clean().shows("the reference needs too much time or memory");
}

#[test]
fn the_largest_case_under_a_bounded_sum_is_tried_and_no_cap_is_reported() {
    let folder = Folder::new();
    folder.write(
        "p.ctd",
        "INT(1, 10^4, t) NEWLINE SET(sum = 0) REP(t) INT(1, 3000, n) NEWLINE SET(sum = sum + n) \
         REP(n, SPACE) INT(1, 9) END NEWLINE END ASSERT(sum <= 3000)",
    );
    let line =
        "casemill stress p.ctd --cases 100 --format json -- sh -c 'head -n 2 | xargs >> log'";
    assert_eq!(folder.run(line).is_clean().json()["max_values"], json!(null));
    folder.run("grep -qx '1 3000' log && grep -qx '3000 1' log").is_clean();
}

#[test]
fn a_forgotten_separator_is_an_error_and_no_pass() {
    let folder = Folder::new();
    folder.write("p.ctd", "INT(1, 10, n) NEWLINE REP(n) INT(1, 10) END NEWLINE");
    folder.run("casemill stress p.ctd --cases 50 -- cat").exits(2).says("put SPACE or NEWLINE");
}

#[test]
fn a_missing_description_is_told_from_a_missing_program() {
    let folder = maximum();
    folder.run("casemill stress --reference right.c wrong.c").exits(2).says("ends in .ctd");
    folder.run(STRESS).exits(2).says("no program was named");
}

#[test]
fn empty_inputs_use_up_a_budget_in_bytes() {
    let folder = Folder::new();
    folder.write("p.ctd", "EOF");
    let report = folder.run("casemill stress p.ctd --bytes 20 --format json -- cat").json();
    assert_eq!(report["cases"], 20);
}

#[test]
fn shrinking_says_when_it_has_run_out_of_time() {
    let folder = maximum();
    let line = format!("{STRESS} wrong.c --cases 500");
    folder.run(&format!("{line} --shrink-time 1ns")).exits(1).shows("a longer --shrink-time");
    let report = folder.run(&format!("{line} --format json")).exits(1).json();
    assert_eq!(report["shrinking_cut_short"], false);
}

#[test]
fn a_time_out_that_does_not_repeat_alone_is_no_failure() {
    let folder = maximum();
    let program = "sh -c 'mkdir once 2> /dev/null && while :; do :; done; true'";
    let line =
        format!("casemill stress p.ctd --cases 50 --time-limit 200ms --format json -- {program}");
    assert_eq!(folder.run(&line).is_clean().json()["cases"], 50);
}

#[test]
fn a_tool_that_fails_is_an_error_and_its_input_is_saved() {
    let folder = maximum();
    folder.script("crashes", "printf 'no\\033[0m\\n' >&2; exit 3");
    let run = folder.run("casemill stress p.ctd --reference crashes right.c");
    run.exits(2)
        .prints("")
        .says("the reference failed: crash (exit status 3)")
        .says("no\\u{1b}[0m");
    run.says("input:\n").says("saved: casemill-findings/untested.in");
    folder.run("casemill validate -p p.ctd casemill-findings/untested.in").exits(0);

    folder
        .run("casemill stress p.ctd --checker crashes right.c")
        .exits(2)
        .says("the checker failed");
    folder
        .run("casemill stress --generator crashes right.c")
        .exits(2)
        .says("the generator failed with seed 1");
    folder.run("casemill stress --generator true right.c").exits(2).says("it wrote nothing");
    folder.run("casemill stress p.ctd --reference ./missing right.c").exits(2).says("cannot start");
    folder
        .run("casemill stress p.ctd --reference true --cases 9 -- true")
        .exits(2)
        .says("the reference wrote nothing");
}

#[test]
fn a_validator_holds_for_the_search_and_the_shrinking() {
    let folder = maximum();
    folder.script("long", r#"read n; [ "$n" -ge 4 ] && exit 42; echo too short >&2; exit 43"#);
    let run = folder.run(&format!("{STRESS} --validator long wrong.c --cases 2000"));
    run.exits(1).shows("input:\n    4\n    0 0 0 1\n");
    folder
        .run(&format!("{STRESS} --validator long right.c --cases 100"))
        .exits(0)
        .shows("the validator rejected ");
    folder
        .run(&format!("{STRESS} --validator false right.c --cases 30"))
        .exits(2)
        .says("rejected 30 of 30 inputs");

    folder.write("short.in", "2\n1 2\n");
    let run = folder.run(&format!("{STRESS} --validator long --from short.in wrong.c"));
    run.exits(2).says("the validator rejects the input (exit status 43: too short)");
}

#[test]
fn a_candidate_that_the_reference_crashes_on_is_passed_over() {
    let folder = maximum();
    folder.write("big.in", "6\n5 5 5 5 5 9\n");
    folder.script("fragile", r#"read n; [ "$n" -ge 3 ] && tr ' ' '\n' | sort -n | tail -n 1"#);
    let line = "casemill stress p.ctd --reference fragile --from big.in";
    folder.run(&format!("{line} wrong.c")).exits(1).shows("input:\n    3\n    0 0 1\n");
    folder.run(&format!("{line} -- false")).exits(1).shows("input:\n    3\n    0 0 0\n");
}

#[test]
fn a_generator_alone_gives_its_shortest_failure() {
    let folder = maximum();
    folder.script("gen", GENERATOR);
    let run = folder.run(
        "casemill stress --generator './gen --flag' --reference right.c wrong.c --shrink-time 10m",
    );
    run.exits(1).shows("input:\n    3\n    1 2 3\n");

    folder.script("logs", r#"echo "$@" | tee -a log"#);
    let line = "casemill stress --generator './logs a' --reference cat --cases 3 -j 1 --format json -- cat";
    assert_eq!(folder.run(line).is_clean().json()["problem"], json!(null));
    assert_eq!(folder.read("log"), "a 1\na 2\na 3\n");
}

#[test]
fn with_a_description_a_generator_is_validated_and_its_failure_shrunk() {
    let folder = maximum();
    folder
        .script("gen", GENERATOR)
        .script("untidy", "printf '3 \\n1 2 3 '")
        .script("invalid", "echo 0");
    for generator in ["gen", "untidy"] {
        folder
            .run(&format!("{STRESS} --generator {generator} wrong.c"))
            .exits(1)
            .shows("input:\n    2\n    0 1\n");
    }
    let run = folder.run(&format!("{STRESS} --generator invalid wrong.c"));
    run.exits(2).says("the generator wrote an invalid input with seed 1").says("n is 0");
}

#[test]
fn a_given_input_is_shrunk_however_it_was_saved() {
    let folder = maximum();
    folder.run("{ echo 5000; seq -s ' ' 5000; } > big.in; gzip -k big.in").exits(0);
    folder.write("windows.in", "\u{feff}3\r\n4 5 6");
    for from in ["big.in", "big.in.gz", "windows.in", "- < windows.in"] {
        let run = folder.run(&format!("{STRESS} wrong.c --from {from}"));
        run.exits(1).shows("\nshrunk from ").shows("input:\n    2\n    0 1\n");
    }
    folder
        .run(&format!("{STRESS} right.c --from big.in"))
        .is_clean()
        .shows("does not fail on big.in");
    folder.write("invalid.in", "2\n1 -1\n");
    folder.run(&format!("{STRESS} wrong.c --from invalid.in")).exits(2).says("invalid.in:2:3");
    folder
        .run(&format!("{STRESS} wrong.c --from missing.in"))
        .exits(2)
        .says("cannot read missing.in");
}

#[test]
fn letter_case_counts_as_it_does_in_test() {
    let folder = maximum();
    let line = "casemill stress p.ctd --reference 'echo YES' 'echo yes' --cases 50";
    folder.run(line).exits(1).shows("(letter case counts)");
    folder.run(&format!("{line} --ignore-case")).is_clean();
}

#[test]
fn named_files_are_diagnosed_and_served() {
    let open = r#"BUG(, freopen("A.INP", "r", stdin); freopen("A.OUT", "w", stdout));"#;
    let folder = problem(ARRAY, &format!("{open} PRINT(array());"));
    let flags = "--input-file A.INP --output-file A.OUT";
    folder.run(&format!("{STRESS} wrong.c")).exits(1).shows(&format!("run it with {flags}"));
    for reference in ["right.c", "wrong.c"] {
        folder
            .run(&format!(
                "casemill stress p.ctd --reference {reference} wrong.c --cases 50 {flags}"
            ))
            .is_clean();
    }
    folder.run(&format!("{STRESS} right.c {flags}")).exits(1).shows("run it without --output-file");
}

#[test]
fn a_flag_that_does_not_fit_is_refused() {
    let folder = maximum();
    for (arguments, message) in [
        ("puzzle --reference cat", "--reference is not for the built-in puzzle"),
        ("knight --generator cat", "--generator is not for the built-in knight"),
        ("knight --set n=1", "--set is not for"),
        ("p.ctd --rows 3", "--rows is only for the built-in problems"),
        ("p.ctd --max-cases 3", "--max-cases is only for"),
        ("p.ctd --case-time-limit 1s", "--case-time-limit is only for"),
        ("p.ctd --ignore-case", "--ignore-case needs --reference"),
        ("p.ctd --set n=1 --generator cat", "neither --generator nor --from"),
        ("p.ctd --from a --cases 3", "cannot be used with"),
        ("p.ctd --set m=1", "`m`"),
        ("missing.ctd", "cannot read missing.ctd"),
        ("chess", "`chess` is no problem"),
    ] {
        folder.run(&format!("casemill stress {arguments} -- true")).exits(2).says(message);
    }
    folder.run("casemill stress --generator cat").exits(2).says("no program was named");
}
