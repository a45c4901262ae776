//! `validate`, `audit` and `test` with a description. The language itself is tested in the crate `ctd`.

use std::{
    collections::BTreeSet,
    io::{Cursor, Write},
};

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use serde_json::json;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{
    support::{Folder, data},
    test::each,
};

const VALID: &str = "2\n3\n1 2 3\n1\n7\n";

fn lists() -> Folder {
    let folder = Folder::new();
    folder.write("d.ctd", data("lists.ctd"));
    folder
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn an_error_has_its_place_in_the_data_and_in_the_description() {
    let folder = lists();
    folder.write("1.in", "2\n1\n5\n2\n4 0\n");
    let report = folder.run("casemill validate -p d.ctd 1.in --format json").exits(1).json();
    assert_eq!(
        report["findings"],
        json!([{
            "severity": "error", "file": "1.in", "line": 5, "column": 3, "case": 2, "rule": "range",
            "message": "a[1] is 0, expected 1 to 10^9", "count": 1, "remedy": null,
            "command": {"file": "d.ctd", "line": 5, "column": 21, "text": "INT(1, 10^9, a[i])"},
        }])
    );
    assert_eq!(
        (&report["files"][0]["description"], &report["files"][0]["bytes"]),
        (&json!("d.ctd"), &json!(12))
    );
}

#[test]
fn sets_are_paired_and_searched_for_duplicates() {
    let folder = lists();
    let files = [("1.in", VALID), ("1.ans", "any\n"), ("2.in", VALID), ("3.ans", "")];
    folder.write("t.zip", zipped(&files));
    files.iter().for_each(|(name, text)| _ = folder.write(&format!("t/{name}"), text));
    for tests in ["t", "t.zip"] {
        let report = folder
            .run(&format!("casemill validate -p d.ctd {tests} --format json"))
            .exits(1)
            .json();
        assert_eq!(
            each(&report["findings"], "rule"),
            json!(["missing-answer", "duplicate", "orphan-answer"])
        );
        assert_eq!(each(&report["files"], "cases"), json!([2, 2, 0]));
    }
    folder.run("gzip < t/1.in | casemill validate -p d.ctd").is_clean();
    folder.run("gzip < t/1.in > a.in.gz; casemill validate -p d.ctd a.in.gz").is_clean();
    folder.run("cp a.in.gz a.in; casemill validate -p d.ctd a.in").exits(1).shows("[compressed]");
    folder
        .run("head -c 20 a.in.gz > b.in.gz; casemill validate -p d.ctd b.in.gz")
        .exits(2)
        .says("cannot read b.in.gz");
    folder
        .run("cp t.zip z.in; cat z.in | casemill validate -p d.ctd")
        .exits(1)
        .shows("[unsupported-format]");
}

#[test]
fn layout_is_named_and_mended() {
    let folder = lists();
    let utf16 = format!("\u{FEFF}{VALID}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (text, rules) in [
        (VALID.replace('\n', "\r\n").into_bytes(), json!(["crlf"])),
        (format!("\u{FEFF}{VALID}").into(), json!(["bom"])),
        (VALID.replace("3\n", "3 \n").into(), json!(["trailing-space"])),
        (VALID.trim_end().into(), json!(["final-newline"])),
        (format!("{VALID}\n\n").into(), json!(["blank-line"])),
        (utf16, json!(["encoding"])),
        (
            "\u{FEFF}2\r\n3\r\n1 2 3 \r\n1\r\n7".into(),
            json!(["bom", "crlf", "trailing-space", "final-newline"]),
        ),
    ] {
        folder.write("1.in", text);
        let report = folder.run("casemill validate -p d.ctd 1.in --format json").exits(1).json();
        assert_eq!(each(&report["findings"], "rule"), rules);
        let piped =
            folder.run("cat 1.in | casemill validate -p d.ctd --format json").exits(1).json();
        assert_eq!(piped["findings"][0]["rule"], rules[0]);
        folder.run("casemill validate -p d.ctd 1.in --fix").exits(0).shows("1 fixed");
        assert_eq!(folder.read("1.in"), VALID);
    }

    // What is wrong in another way too is left as it is.
    let wrong = "1\r\n1\r\n0\r\n";
    folder
        .write("1.in", wrong)
        .run("casemill validate -p d.ctd 1.in --fix")
        .exits(1)
        .shows("crlf, range");
    assert_eq!(folder.read("1.in"), wrong);

    folder
        .write("1.in", "1\r\n1\r\n5")
        .run("casemill validate -p d.ctd 1.in --crlf --fix")
        .exits(0);
    assert_eq!(folder.read("1.in"), "1\r\n1\r\n5\r\n");
}

#[test]
fn it_stands_in_as_a_judges_validator() {
    let folder = lists();
    folder.write("good", VALID).write("bad", "1\n1\n0\n").write("wrong.ctd", "INT(1, 2");
    for (protocol, [valid, invalid, failed]) in [("testlib", [0, 3, 3]), ("kattis", [42, 43, 2])] {
        let run = |description: &str, input: &str| {
            folder
                .run(&format!("{input} | casemill validate -p {description} --protocol {protocol}"))
        };
        run("d.ctd", "cat good").exits(valid);
        run("d.ctd", "cat bad")
            .exits(invalid)
            .says("a[0] is 0")
            .says("d.ctd:5:21: INT(1, 10^9, a[i])");
        run("d.ctd", "gzip < good").exits(invalid);
        run("wrong.ctd", "true").exits(failed).says("wrong.ctd:1:9: expected `)`");
    }
}

#[test]
fn a_mistake_in_the_description_is_shown_where_it_is() {
    let folder = lists();
    folder.write("1.in", "0\n").write("typo.ctd", "INT(0, 9, n)\r\n  NEWLIEN\r\n");
    folder.write("zero.ctd", "INT(0, 9, n) NEWLINE\nASSERT(6 % n == 0)");
    for command in ["validate", "audit"] {
        let run =
            |description: &str| folder.run(&format!("casemill {command} -p {description} 1.in"));
        run("typo.ctd").exits(2).says("typo.ctd:2:3: `NEWLIEN` is no command").says("^^^^^^^");
        run("zero.ctd").exits(2).says("zero.ctd:2:8: this divides by zero");
        run("missing.ctd").exits(2).says("cannot read missing.ctd");
        run("d.txt").exits(2).says("must end in .ctd");
        run("d.ctd --max-side 9").exits(2).says("change the bounds in d.ctd");
    }
    folder.run("casemill explain -p d.ctd 1.in").exits(2).says("must know the answers");
}

#[test]
fn a_packages_descriptions_are_found() {
    let files = [
        ("c/a/problem.yaml", "constants: {most: 5}"),
        ("c/a/input_validators/range.ctd", "INT(1, {{most}}) NEWLINE"),
        ("c/a/input_validators/odd/odd.ctd", "REGEX(\"[13579]\") NEWLINE"),
        ("c/a/input_validators/more.py", ""),
        ("c/a/attachments/other.in", "no test"),
        ("c/a/data/invalid_input/1.in", "99\n"),
        ("c/a/data/sample/1.in", "3\n"),
        ("c/a/data/secret/2.in", "4\n"),
        ("c/a/data/secret/3.in", "7\n"),
        ("c/b/input_format_validators/word.ctd", "REGEX(\"[a-z]+\") NEWLINE"),
        ("c/b/data/secret/1.in", "word\n"),
    ];
    let folder = Folder::new();
    folder.write("c.zip", zipped(&files));
    files.iter().for_each(|(name, text)| _ = folder.write(name, text));
    for contest in ["c", "c.zip"] {
        let run = folder.run(&format!("casemill validate {contest} --format json"));
        let report =
            run.exits(1).says("only the .ctd input validators are run").says("more.py").json();
        assert_eq!(
            each(&report["files"], "status"),
            json!(["valid", "invalid", "invalid", "valid"])
        );
    }
    folder
        .run("cd c/a/data/secret; casemill validate 3.in")
        .exits(1)
        .shows("the number is 7, expected 1 to 5");
    folder.run("casemill validate --protocol kattis c/a/data/sample/1.in").exits(42);
    folder.run("ln -s c/b/data/secret link; casemill validate link").exits(0).shows("word.ctd");
    folder.run("cp data/puzzle-sample.in c; cd c/b/data; casemill validate ../../puzzle-sample.in; rm ../../*.in").shows("1 valid");
    // One description forgives the trailing space, and the other does not.
    folder.write("c/b/input_format_validators/any.ctd", "REGEX(\"[^\\r\\n]*\") NEWLINE");
    folder.write("c/b/data/secret/2.in", "A\r\n").run("casemill validate c/b --fix").exits(1);
    assert_eq!(folder.read("c/b/data/secret/2.in"), "A\r\n");
    folder.write("c/b/data/secret/2.in", "a \r\n").run("casemill validate c/b --fix").exits(0);
    assert_eq!(folder.read("c/b/data/secret/2.in"), "a\n");
    folder.run("casemill audit c/b").exits(0).shows("word.ctd: 2 tests");

    folder.write("c/c/input_validators/v.cpp", "").write("c/c/data/secret/1.in", "1 2\n");
    folder.run("casemill validate c").exits(2).says("none of its input validators is a .ctd file");
}

#[test]
fn the_audit_tells_which_bounds_and_branches_are_reached() {
    let folder = Folder::new();
    let description = "SET(most = 3) INT(1, most, n) NEWLINE  REP(n) INT(0, n + 9) NEWLINE END
        IF(n == 2) FLOAT(0, 0.5, x) NEWLINE END";
    folder
        .write("d.ctd", description)
        .write("t/1.in", "1\r\n0\r\n")
        .write("t/2.in", "2\n5\n6\n0.25\n");
    let report = folder.run("casemill audit -p d.ctd t --format json").exits(1).says("CRLF").json();
    let numbers = &report["numbers"];
    assert_eq!(each(numbers, "variable"), json!(["n", null, "x"]));
    assert_eq!(each(&each(numbers, "least"), "file"), json!(["t/1.in", "t/1.in", null]));
    assert_eq!(each(&each(numbers, "greatest"), "extreme"), json!(["2", "6", "0.25"]));
    assert_eq!(each(&each(numbers, "greatest"), "constant"), json!([true, false, true]));
    assert_eq!(each(&report["branches"], "file"), json!(["t/2.in", "t/1.in"]));
    folder
        .run("casemill audit -p d.ctd t/1.in | tr -s ' '")
        .shows("IF(n == 2) true")
        .shows("NEVER 0.5; none is read");

    folder
        .write("twice.ctd", "SET(m = 5) INT(1, m) SET(m = m + 2) SPACE INT(1, m)")
        .write("ones", "1 1");
    folder.run("casemill audit -p twice.ctd ones").exits(1).shows("2 constant bounds");

    // A bound that depends on the input does not make a set weak.
    folder
        .write("t/3.in", "3\n1\n1\n1\n")
        .write("t/4.in", "2\n1\n1\n0.0\n")
        .write("t/5.in", "2\n1\n1\n5e-1\n");
    folder
        .run("casemill audit -p d.ctd t")
        .exits(0)
        .shows("never n + 9; the greatest is 6")
        .shows("strong");
    folder
        .write("t/6.in", "4\n")
        .run("casemill audit -p d.ctd t")
        .exits(2)
        .says("n is 4, expected 1 to most = 3");
}

#[test]
fn test_refuses_an_invalid_input() {
    let folder = lists();
    folder
        .write("t/1.in", VALID)
        .write("t/1.ans", VALID)
        .run("casemill test -p d.ctd t -- cat")
        .is_clean();
    folder.write("t/2.in", "0\n").write("t/2.ans", "0\n");
    folder.run("casemill test -p d.ctd t -- cat").exits(2).says("2.in:1:1: t is 0");
}

#[test]
fn the_examples_agree_with_the_built_in_validators() {
    const PIECES: [&str; 12] = ["", "0", "1", "2", "3", "4", " ", "\n", "\r", "0 0\n", " 1", "10"];
    let random = &mut Random::seed_from_u64(1);
    for (problem, sizes, flags) in [
        ("puzzle", "--rows 2..4 --cols 2..12", ""),
        ("knight", "--rows 1..4 --cols 2..12", "--allow-unreachable"),
    ] {
        let folder = Folder::new();
        for seed in 0..10 {
            let valid = folder
                .run(&format!("casemill gen {problem} --cases 2 {sizes} --seed {seed}"))
                .stdout;
            folder.write(&format!("t/{seed}.in"), &valid);
            for number in 0..60 {
                let mut text = valid.clone();
                let start = random.random_range(0..text.len());
                text.replace_range(
                    start..start + random.random_range(0..=1),
                    PIECES.choose(random).unwrap(),
                );
                folder.write(&format!("t/{seed}-{number}.in"), text);
            }
        }
        folder.run(&format!("casemill gen {problem} --suite t/suite --max-side 40")).exits(0);

        let invalid_files = |arguments: &str| {
            let is_about_input = |it: &&serde_json::Value| {
                it["severity"] == "error" && it["rule"] != "missing-answer"
            };
            let report =
                folder.run(&format!("casemill validate t --format json -p {arguments}")).json();
            report["findings"]
                .as_array()
                .unwrap()
                .iter()
                .filter(is_about_input)
                .map(|it| it["file"].to_string())
                .collect::<BTreeSet<_>>()
        };
        let invalid = invalid_files(&format!("{problem} {flags}"));
        assert_eq!(invalid_files(&format!("data/{problem}.ctd")), invalid);
        assert!((300..600).contains(&invalid.len()), "{} are invalid", invalid.len());
    }
}
