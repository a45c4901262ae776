//! Files as people save them, and files that are wrong.

use std::{fs, io::Write};

use crate::support::{Folder, data, project};

fn sample(problem: &str) -> (String, Vec<u8>) {
    let input = String::from_utf8(data(&format!("{problem}-sample.in"))).unwrap();
    (input, data(&format!("{problem}-sample.ans")))
}

const WAYS_IN: [&str; 2] = ["casemill solve in", "cat in | casemill solve"];

#[test]
fn every_saved_form_gives_the_samples_answers() {
    for entry in fs::read_dir(project("data/forms")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        for line in WAYS_IN {
            let run = Folder::new().write("in", fs::read(&path).unwrap()).run(line);
            run.prints(sample(&name[..6]).1);
            match name {
                "knight-pasted-from-web.in" => run.exits(0).says(":1:1: skipped this title line"),
                "puzzle-no-terminator.in" => run.warns_once(":9:5: the input ends without `0 0`"),
                _ => run.is_clean(),
            };
        }
    }
}

#[test]
fn silent_forms_are_silent() {
    for (text, answers) in ["puzzle", "knight"].map(sample) {
        let utf16 = |bytes: fn(u16) -> [u8; 2]| {
            format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect()
        };
        let gzip = |bytes: &[u8]| {
            let mut encoder =
                flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            encoder.write_all(bytes).unwrap();
            encoder.finish().unwrap()
        };
        let zstd = |bytes: &[u8]| zstd::encode_all(bytes, 1).unwrap();
        let (head, tail) = text.as_bytes().split_at(20);
        let skippable_frame = |kind: u8, length: u32| {
            let header = [[0x50 + kind, 0x2A, 0x4D, 0x18], length.to_le_bytes()].concat();
            [header, vec![b'x'; length as usize]].concat()
        };
        let forms: [Vec<u8>; 20] = [
            text.replace('\n', "\r").into(),
            text.replace('\n', " \n\n").into(),
            text.replace(' ', " 00").into(),
            text.replace(' ', ";").replace('\n', ";;\r\n").into(),
            text.replace(' ', "\u{3000}").into(),
            text.bytes().map(|byte| if byte == b' ' { 0xA0 } else { byte }).collect(),
            text.replace('\n', " ").into(),
            text.replace(' ', "\n").into(),
            format!("{}\x1A", text.trim_end()).into(),
            format!("\n\n{text}\x1A\r\n").into(),
            utf16(u16::to_be_bytes),
            gzip(&utf16(u16::to_le_bytes)),
            [gzip(head), gzip(tail)].concat(),
            [zstd(head), zstd(tail)].concat(),
            [gzip(text.as_bytes()), vec![0]].concat(),
            [gzip(text.as_bytes()), vec![0; 100_000]].concat(),
            [gzip(head), vec![0; 512], gzip(b""), gzip(tail), vec![0; 512]].concat(),
            [skippable_frame(0, 4), zstd(text.as_bytes())].concat(),
            [skippable_frame(0, 24), zstd(text.as_bytes())].concat(),
            [skippable_frame(15, 100_000), zstd(head), skippable_frame(1, 0), zstd(tail)].concat(),
        ];
        for (form, line) in forms.iter().flat_map(|form| WAYS_IN.map(|line| (form, line))) {
            Folder::new().write("in", form).run(line).is_clean().prints(&answers);
        }
    }
}

#[test]
fn only_zeros_may_follow_a_gzip_member() {
    for after in ["echo 'some more text'", "head -c 512 /dev/zero; echo 'some more text'"] {
        let line = format!("(head -n 4 data/puzzle-sample.in | gzip; {after}) | casemill solve");
        Folder::new().run(&line).exits(2).says("cannot read <stdin>: invalid gzip header");
    }
}

#[test]
fn odd_forms_get_one_warning() {
    let ((puzzle, verdicts), (knight, moves)) = (sample("puzzle"), sample("knight"));
    let swapped = puzzle.replace("3 3\n1 0 3\n4 2 5\n7 8 6", "2 3\n1 2\n3 4\n5 0");
    let forms = [
        (format!("Test 7\n\n# 2 cases\nĐề 1\n{puzzle}"), &verdicts, ":1:1: skipped 3 title lines"),
        (format!("{puzzle}\n2 2\n1 2\n3 0\n"), &verdicts, ":12:1: ignored the text after"),
        (format!("{knight}1 1\n3\n"), &moves, ":19:1: ignored the text after"),
        (format!("{knight}\nThe end"), &moves, ":20:1: ignored the text after"),
        (
            swapped,
            &verdicts,
            ":2:1: case 1: this line has 2 numbers, but the header says 3 columns",
        ),
    ];
    for (text, answers, warning) in forms {
        for line in WAYS_IN {
            Folder::new().write("in", &text).run(line).warns_once(warning).prints(answers);
        }
        Folder::new().write("in", &text).run("casemill solve in --quiet").is_clean();
    }
}

#[test]
fn every_bad_file_names_its_line_and_cause() {
    let causes = [
        (
            "puzzle-repeated-tile",
            "tile 4 stands twice and 5 is missing; the first 4 is at line 3, column 1",
            "",
        ),
        ("puzzle-tile-too-large", "tile 6 is outside 0..5", ""),
        ("puzzle-letter", "`I5` is not a number", ""),
        ("puzzle-negative", "tile -1 is outside 0..5; the blank is written 0", ""),
        ("puzzle-cut-short", "case 2: the input ends after 5 of 9 tiles", "YES\n"),
        (
            "puzzle-short-row",
            "this row has 2 numbers, but the header says 3; reading on goes wrong at line 5",
            "",
        ),
        (
            "puzzle-huge-header",
            "the header promises 900000000 tiles, but the input ends after 3",
            "",
        ),
        ("puzzle-long-number", "tile 100000005 is outside 0..5", ""),
        ("knight-no-knight", "the board has no knight (3)", ""),
        ("knight-two-knights", "a second knight (3); the first is at line 3, column 1", ""),
        ("knight-obstacle", "2 is not 0 (empty), 1 (an enemy) or 3 (the knight)", ""),
        ("knight-cells-run-together", "cells need a space between them", ""),
        ("knight-too-few-cases", "promises 2 cases, but the input ends after 1", "Case #1\n1\n"),
    ];
    let table = String::from_utf8(data("bad/expected.tsv")).unwrap();
    assert_eq!(table.lines().count() - 1, causes.len());
    for (row, (name, cause, answers)) in table.lines().skip(1).zip(causes) {
        let [file, line, _] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        assert_eq!(file, format!("{name}.in"));
        for way in WAYS_IN {
            let run = Folder::new().write("in", data(&format!("bad/{file}"))).run(way);
            run.exits(2)
                .prints(answers)
                .says(cause)
                .says(&format!(":{line}:"))
                .says(&format!("\n{line} | "));
        }
    }
}

#[test]
fn what_cannot_be_read_says_why() {
    let crowd = format!("1\n32 32\n3{}", " 1".repeat(1023));
    let faults = [
        ("", "the input is empty"),
        ("\u{FEFF} \n", "the input is empty"),
        ("Nothing here\n", "text but no numbers"),
        ("2 2 1 3 0 2", "`-p puzzle` or `-p knight`"),
        ("3\0 \x003\0\n\0", "UTF-16 without a BOM"),
        ("2 2\n1 2\n3 0\n0 5\n", "0 × 5 has no cells"),
        ("2 2\n1 2\n3 0\n7", "ends inside a header"),
        ("2 2\n1 2\n3 0.0\n", "`0.0` is not a number"),
        ("2 2\n1 2\n\x1A3 0\n", "is not a number"),
        ("40000 40000\n", "past the limit of 1000000000 cells"),
        ("4294967298 2\n1 2\n3 0\n", "past the limit"),
        ("2 2\n1 2\n18446744073709551619 0\n", "is outside 0..3"),
        (&crowd, "past the limit of 1000 on a board"),
    ];
    for (text, message) in faults {
        for line in WAYS_IN {
            Folder::new().write("in", text).run(line).exits(2).says(message);
        }
    }
}

/// The first bytes of each format that is not read, and what it is called.
const UNSUPPORTED: [(&[u8], &str); 6] = [
    (b"Rar!\x1A\x07\x01\0", "a RAR archive"),
    (b"7z\xBC\xAF\x27\x1C\0\x04", "a 7z archive"),
    (b"\xFD7zXZ\0\0\x04", "an xz file"),
    (b"BZh91AY&SY\x8B\x5C\x2E\x31\0\0", "a bzip2 file"),
    (b"\x04\x22\x4D\x18\x64\x40", "an LZ4 file"),
    (b"LZIP\x01\x0C", "an lzip file"),
];

#[test]
fn an_archive_or_another_compression_is_called_by_its_name() {
    let folder = Folder::new();
    folder.run("cp data/puzzle-sample.in ok.in; tar cf tar ok.in; tar czf tgz ok.in").is_clean();
    let tars = ["tar", "tgz"].map(|name| (fs::read(folder.path(name)).unwrap(), "a tar archive"));
    for (bytes, format) in UNSUPPORTED.map(|(head, is)| (head.to_vec(), is)).into_iter().chain(tars)
    {
        let message = format!("this is {format}, not text; unpack it first");
        for name in ["in", "set.zip", "1.in.gz", "ok.ans"] {
            folder.write(name, &bytes);
        }
        let errors =
            ["casemill validate set.zip", "casemill audit set.zip", "casemill check ok.in in"];
        for line in WAYS_IN.into_iter().chain(errors) {
            folder.run(line).exits(2).says(&message);
        }
        // As a file of a test, it is invalid.
        folder
            .run("casemill validate 1.in.gz")
            .exits(1)
            .shows(&message)
            .shows("unsupported-format");
        folder.run("casemill validate ok.in ok.ans").exits(1).shows(&message);
        folder.run("casemill validate --protocol kattis < in").exits(43);
        folder.run("casemill check --protocol testlib ok.in in data/puzzle-sample.ans").exits(2);
    }
    folder.write("in", b"PK\x03\x04\x14\0");
    for line in WAYS_IN {
        folder.run(line).exits(2).says("this is a zip archive").says("`validate` or `audit`");
    }
}

#[test]
fn a_title_with_the_letters_of_a_formats_mark_is_text() {
    let (text, answers) = sample("puzzle");
    for title in ["BZh".into(), "LZIP".into(), format!("{}mustard", "#".repeat(256))] {
        for line in WAYS_IN {
            let run = Folder::new().write("in", format!("{title}\n{text}")).run(line);
            run.warns_once("title").prints(&answers);
        }
    }
}

#[test]
fn a_line_too_long_to_count_is_not_given_a_length() {
    let tiles: String = (1..201 * 201).map(|tile| format!("{tile} ")).collect();
    let run =
        Folder::new().write("in", format!("201 201\n{tiles}0\n0 0\n")).run("casemill solve in");
    run.prints("YES\n").warns_once("has 16384 numbers or more");
}

#[test]
fn no_cases_are_no_error() {
    for text in ["0 0", "0\n"] {
        Folder::new().write("in", text).run("cat in | casemill solve").is_clean().prints("");
    }
}

#[test]
fn users_text_cannot_steer_the_terminal() {
    let run = Folder::new()
        .write("a\x1B[2J", "2 2\n1 2\n3 \x1B]0;x\x07\u{9B}\n")
        .run("CLICOLOR_FORCE=1 casemill solve a*");
    run.exits(2).says("is not a number");
    assert!(
        !["\x1B[2J", "\x1B]", "\x07", "\u{9B}"].iter().any(|code| run.stderr.contains(code)),
        "{run:?}"
    );
}

/// Controls of C0 and C1, all twelve of the direction of text, and the two separators.
const CONTROLS: &str = "\x07\r\x7F\u{85}\u{9B}\u{61C}\u{200E}\u{200F}\u{202A}\u{202B}\u{202C}\u{202D}\
                        \u{202E}\u{2066}\u{2067}\u{2068}\u{2069}\u{2028}\u{2029}";

/// Runs commands whose messages or reports quote `$NAME`, and returns all that each printed.
fn quoting(name: &str) -> Vec<String> {
    let folder = Folder::new();
    folder.write(&format!("t/{name}.in"), sample("puzzle").0).write(&format!("t/{name}.md"), "");
    folder.write(&format!("t/{name}.ans"), "YES YES\n");
    let lines = [
        "solve $NAME",
        "validate t",
        "validate t --format json",
        "audit t --max-side 4 --format json",
        "check t/*.in t/*.ans",
        "check --protocol testlib $NAME a b",
        "check --protocol testlib --$NAME",
        "$NAME",
        "$NAME.in",
        "solve --$NAME",
        "solve a $NAME",
        "solve -p $NAME",
        "solve --case-time-limit 1$NAME",
        "gen puzzle --rows $NAME",
    ];
    let printed = lines.map(|line| {
        let mut command = folder.command(&format!("IFS=; casemill {line} 2>&1"));
        // With colours on, nothing is stripped on the way out, as on a terminal.
        let output = command.env("NAME", name).env("CLICOLOR_FORCE", "1").output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    });
    printed.into()
}

#[test]
fn control_characters_in_names_and_arguments_are_spelled_out() {
    for text in quoting(&format!("start{CONTROLS}\x1B[2Jend")) {
        assert!(text.contains("start") && text.contains("end"), "{text:?}");
        assert!(!text.contains(|c| CONTROLS.contains(c)) && !text.contains("\x1B[2J"), "{text:?}");
    }
    let (folder, name) = (Folder::new(), format!("{CONTROLS}.in"));
    let run = folder.write(&name, sample("puzzle").0).run("casemill validate *.in --format json");
    assert_eq!(run.json()["files"][0]["file"], name);
}

#[test]
fn names_in_any_script_stay_readable() {
    let name = "Đề_e\u{301}_数据_اختبار\u{200C}ها_🐴❤\u{FE0F}";
    for text in quoting(name) {
        assert!(text.contains(name), "{text:?}");
    }
}
