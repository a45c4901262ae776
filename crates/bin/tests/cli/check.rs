//! `casemill check`, for a person and under the judges' protocols.

use std::{ffi::OsStr, fs, os::unix::ffi::OsStrExt};

use crate::support::{Folder, Run, data};

const FILES: &str = "data/knight-sample.in out data/knight-sample.ans";

/// A folder whose `out` is the knight sample's answers after a `sed` script.
fn with_output(script: &str) -> Folder {
    let folder = Folder::new();
    folder.run(&format!("sed '{script}' data/knight-sample.ans > out; mkdir feedback")).is_clean();
    folder
}

fn one_line(run: &Run, start: &str) {
    assert!(run.stderr.starts_with(start) && run.stderr.lines().count() == 1, "{run:?}");
    run.prints("");
}

#[test]
fn a_right_output_passes_however_it_is_saved() {
    let folder = with_output("s/Case/CASE /; s/$/ \\r/");
    folder.run(&format!("casemill check {FILES}")).is_clean().shows("ok: 2 cases");
    folder.run("xargs < out | casemill check data/knight-sample.in -").is_clean();
    folder.run("gzip out; casemill check data/knight-sample.in out.gz ''").is_clean();
    folder.write("wide", b"\xFF\xFEY\0E\0S\0\r\0\n\0N\0O\0");
    folder.run("casemill check data/puzzle-sample.in wide").is_clean();
}

#[test]
fn a_wrong_output_gets_its_first_case_a_count_and_commands() {
    let folder = Folder::new();
    folder.write("it's.in", "2 3\n1 2 3\n4 5 0\n".repeat(5) + "0 0\n");
    folder.write("out", "YES\nYES\nNO\nYES\nno\n");
    let run = folder.run(r#"casemill check "it's.in" out"#);
    run.exits(1).shows("wrong answer: out:3:1: case 3: expected YES, found NO");
    run.shows("2 of 5 cases are wrong").shows(r#"casemill extract "it's.in" --cases 3"#);
    run.shows(r#"casemill explain "it's.in" --case 3"#);

    let json = folder.run(r#"casemill check "it's.in" out --format json"#).exits(1).json();
    assert_eq!((&json["verdict"], &json["wrong"]), (&"wrong-answer".into(), &2.into()));
    assert_eq!(json["first_wrong"]["case"], 3);
}

#[test]
fn the_commands_that_it_prints_show_the_case() {
    let folder = Folder::new();
    folder.write("-a $b;'.in", data("puzzle-sample.in")).write("out", "YES YES");
    let json = folder.run("casemill check --format json -- -a* out").exits(1).json();
    folder
        .run(json["extract"].as_str().unwrap())
        .is_clean()
        .prints("4 3\n1 2 5\n4 6 9\n11 8 10\n3 7 0\n0 0\n");
    folder.run(json["explain"].as_str().unwrap()).is_clean().shows("NO");
}

#[test]
fn the_commands_that_it_prints_run_for_any_name() {
    let names: [&[u8]; _] = [
        b"\xFF1.in",
        b"-\xE9 'a' \"b\" $c `d` \\n %s !e (*).in",
        b"a\nb\tc\x1B[2J.in",
        b"x.in\n\n",
        "Đề\u{202E}\u{9B}\u{200F}.in".as_bytes(),
    ];
    for name in names.map(OsStr::from_bytes) {
        let folder = Folder::new();
        fs::write(folder.path("").join(name), data("puzzle-sample.in")).unwrap();
        folder.write("out", "YES YES");
        let printed = |line: &str| {
            let output = folder.command(&format!("{line} 2>&1")).env("NAME", name).output();
            String::from_utf8(output.unwrap().stdout).unwrap()
        };
        let suggested = |line: &str, start: &str| {
            let text = printed(line);
            text[text.find(start).expect(&text)..].lines().next().unwrap().to_owned()
        };
        let json = printed(r#"casemill check --format json -- "$NAME" out"#);
        let json: serde_json::Value = serde_json::from_str(&json).unwrap();
        let case = "4 3\n1 2 5\n4 6 9\n11 8 10\n3 7 0\n0 0\n";
        for (command, expected) in [
            (json["extract"].as_str().unwrap().into(), case),
            (suggested(r#"casemill check -- "$NAME" out"#, "casemill extract"), case),
            (suggested(r#"casemill "./$NAME""#, "casemill solve"), "YES\nNO\n"),
        ] {
            for shell in ["sh", "bash"] {
                folder.write("pasted", &command).run(&format!("{shell} pasted")).prints(expected);
            }
        }
    }
}

#[test]
fn a_late_mismatch_in_a_long_output_keeps_its_place() {
    let folder = Folder::new();
    folder.write("in", "200000\n".to_owned() + &"2 3\n3 0 0\n0 0 1\n".repeat(200_000));
    let run = folder.run("casemill solve in | sed '300000s/1/2/' | casemill check in -");
    run.exits(1).shows(":300000:1: case 150000: expected 1, found 2").shows("1 of 200,000 cases");
}

#[test]
fn errors_are_no_verdict() {
    let folder = with_output("");
    folder.run("casemill check data/knight-sample.in nowhere").exits(2).says("cannot read nowhere");
    folder.run("casemill check data/bad/knight-obstacle.in out").exits(2).says("obstacle.in:3:");
    folder.run("casemill check - - < out").exits(2).says("only one file");
    folder.run("casemill check out").exits(2).says("INPUT OUTPUT");
    let run = folder.run("sed 2s/.*/99/ out > ans; casemill check data/knight-sample.in out ans");
    run.exits(2).says("the jury's answer is wrong: ans:2:1: case 1");
}

#[test]
fn testlib_gets_its_statuses_lines_and_reports() {
    for (script, status, start, outcome) in [
        ("", 0, "ok ", "accepted"),
        ("4s/.*/99/", 1, "wrong answer ", "wrong-answer"),
        ("4s/.*/<\\&\\x01/", 2, "wrong output format ", "presentation-error"),
        ("4d", 2, "wrong output format ", "presentation-error"),
        ("$a 1", 2, "wrong output format ", "presentation-error"),
    ] {
        let folder = with_output(script);
        let line = format!("casemill check --testset tests --protocol testlib {FILES} --group 1");
        let run = folder.run(&format!("{line} report"));
        one_line(run.exits(status), start);
        assert_eq!(folder.read("report"), run.stderr[start.len()..]);
        folder.run(&format!("{line} report -appes")).exits(status);
        let xml = folder.read("report");
        assert!(xml.contains(&format!("<result outcome=\"{outcome}\">")), "{xml}");
        assert!(xml.matches('<').count() == 3 && !xml.contains('\x01'), "{xml}");
    }
}

#[test]
fn under_testlib_every_fault_but_the_contestants_is_a_fail() {
    let folder = with_output("2s/.*/99/");
    for arguments in [
        "testlib data/knight-sample.in out out",
        "testlib data/knight-sample.in data/knight-sample.ans out",
        "testlib data/bad/knight-obstacle.in out out",
        "testlib data/knight-sample.in out nowhere",
        "testlib data/knight-sample.in out",
        "testlib",
        &format!("testlib {FILES} nowhere/report"),
        &format!("testlib {FILES} --no-such-flag"),
        &format!("testlib {FILES} -j 0"),
        &format!("tastlib {FILES}"),
    ] {
        one_line(folder.run(&format!("casemill check --protocol {arguments}")).exits(3), "FAIL ");
    }
}

#[test]
fn kattis_gets_its_statuses_flags_and_message() {
    let line =
        "casemill check --protocol=kattis data/knight-sample.in data/knight-sample.ans feedback/";
    for (script, flags, status, message) in [
        ("s/Case/case /", "", 42, "2 cases"),
        ("", "case_sensitive space_change_sensitive", 42, "2 cases"),
        ("4s/.*/99/", "float_tolerance 1e-6", 43, "case 2: expected"),
        ("d", "", 43, "the end of the output"),
        ("s/Case/case/", "case_sensitive", 43, "found `case`"),
        ("s/Case/Case /", "space_change_sensitive", 43, "found ` `"),
    ] {
        let folder = with_output(script);
        folder.run(&format!("{line} {flags} < out")).exits(status);
        assert!(folder.read("feedback/judgemessage.txt").contains(message), "{script}");
    }
    let folder = with_output("4s/.*/99/");
    folder.run(&format!("gzip < data/knight-sample.ans | {line}")).exits(43);
    folder.run(&format!("{line}nowhere < out")).exits(2);
    folder
        .run("casemill check --protocol kattis data/knight-sample.in out feedback < out")
        .exits(2);
    folder.run("casemill check --protocol kattis out < out").exits(2);
}

#[test]
fn under_kattis_a_jurys_fault_is_written_to_judgeerror() {
    let folder = with_output("4s/.*/99/");
    let line = "casemill check --protocol kattis";
    folder.run(&format!("{line} data/knight-sample.{{in,ans}} feedback < out")).exits(43);
    folder.run("ls feedback").prints("judgemessage.txt\n");
    for (files, cause) in [
        ("data/knight-sample.in out", "the jury's answer is wrong"),
        ("data/knight-sample.in nowhere", "cannot read nowhere"),
        ("data/bad/knight-obstacle.in out", "obstacle.in:3:"),
    ] {
        folder.run(&format!("{line} {files} feedback < out")).exits(2);
        assert!(folder.read("feedback/judgeerror.txt").contains(cause), "{files}");
        folder.run("cmp feedback/judge{error,message}.txt").is_clean();
    }
}

#[test]
fn the_flags_of_a_kattis_package_do_not_end_the_run() {
    let folder = with_output("s/Case/case/");
    let check = "casemill check -p knight --protocol kattis data/knight-sample.{in,ans} feedback";
    let validate = "casemill validate -p knight --max-side 2 --protocol kattis";
    for flags in [
        "max_n=10",
        "connected",
        "feedback",
        "n 10 -1e9 -x",
        "--max_n 10 --constraints_file=c",
        "-p knight --max-cases 1 --max-cases=5 --crlf --crlf",
    ] {
        folder.run(&format!("{check} {flags} --max-side 9 < out")).exits(42);
        folder.run(&format!("{check} {flags} case_sensitive < out")).exits(43);
        folder
            .run(&format!("{validate} {flags} < data/knight-sample.in"))
            .exits(43)
            .says("at most 2");
        folder.run(&format!("{validate} {flags} --max-side 99 < data/knight-sample.in")).exits(42);
        folder.run(&format!("{validate} {flags} --max-side 99 data/knight-sample.in")).exits(42);
    }
    folder.run(&format!("{validate} max_n=10 < /dev/null")).exits(43);
    folder.run(&format!("true | {validate} nowhere")).exits(2).says("cannot read nowhere");
}

#[test]
fn a_missing_output_is_the_contestants_fault_unless_the_jury_is_at_fault() {
    let folder = with_output("4s/.*/99/");
    let run = |arguments: &str| folder.run(&format!("casemill check --protocol {arguments}"));
    let (input, answer) = ("data/knight-sample.in", "data/knight-sample.ans");
    let testlib = run(&format!("testlib {input} nowhere {answer}"));
    one_line(testlib.exits(2), "wrong output format there is no file nowhere");
    run(&format!("kattis {input} {answer} feedback <&-")).exits(43);
    run(&format!("cms {input} {answer} nowhere")).exits(0).prints("0.0\n");

    one_line(run(&format!("testlib {input} nowhere out")).exits(3), "FAIL the jury's answer");
    run(&format!("cms {input} out nowhere")).exits(2).prints("");
}

#[test]
fn cms_gets_a_score_and_a_first_line_that_gives_no_answer_away() {
    let line = "casemill check --protocol cms data/knight-sample.in";
    for (script, score, for_contestant, for_jury) in [
        ("s/Case/case /", "1.0\n", "translate:success", "2 cases"),
        ("4s/.*/99/", "0.0\n", "translate:wrong", "case 2: expected"),
        ("4d", "0.0\n", "translate:wrong", "case 2: expected"),
        (
            "s/ /\u{a0}/",
            "0.0\n",
            "translate:wrong",
            r"case 1: expected `Case`, found `Case\u{a0}#1`",
        ),
        ("s/C/±/", "0.0\n", "translate:wrong", r"case 1: expected `Case`, found `\u{b1}ase`"),
    ] {
        let run = with_output(script).run(&format!("{line} data/knight-sample.ans out"));
        run.exits(0).prints(score);
        let start = format!("{for_contestant}\nADMIN_MESSAGE: {for_jury}");
        assert!(run.stderr.starts_with(&start) && run.stderr.lines().count() == 2, "{run:?}");
    }
    let folder = with_output("4s/.*/99/");
    for arguments in ["out out", "out", "nowhere out", "out out --no-such-flag"] {
        one_line(folder.run(&format!("{line} {arguments}")).exits(2), "error: ");
    }
    folder
        .run("casemill validate --protocol cms < data/knight-sample.in")
        .exits(2)
        .says("invalid value");
}
