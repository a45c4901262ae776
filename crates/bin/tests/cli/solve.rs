//! `casemill solve`: its answers, flags and output.

use std::fmt::Write;

use crate::support::{Folder, data};

/// A case from rows separated by `/`.
fn case(rows: &str) -> String {
    let cols = rows.split('/').next().unwrap().split(' ').count();
    format!("{} {cols}\n{}\n", rows.split('/').count(), rows.replace('/', "\n"))
}

#[test]
fn the_samples_by_every_way_in() {
    for problem in ["puzzle", "knight"] {
        let file = format!("data/{problem}-sample.in");
        for line in [
            format!("casemill solve {file}"),
            format!("casemill solve < {file}"),
            format!("cat {file} | casemill solve - -p {problem} -j 3"),
            format!("casemill solve <(cat {file}) --distances bfs"),
            format!("CASEMILL_KERNEL=scalar casemill solve {file} -o out && cat out"),
            format!("(echo skipped; cat {file}) > in; (read; casemill solve) < in"),
        ] {
            Folder::new().run(&line).is_clean().prints(data(&format!("{problem}-sample.ans")));
        }
    }
}

#[test]
fn the_puzzles_that_people_get_wrong() {
    let boards = [
        ("1 2/3 4/5 0", "YES"),
        ("1 2 3/0 4 5", "YES"),
        ("1 2 3/4 5 0", "YES"),
        ("1 2/3 0/4 5", "NO"),
        ("1 2 0/3 4 5", "YES"),
        ("1 2 3/5 4 0", "NO"),
        ("1 6 2/4 0 3/7 5 9/10 8 11", "YES"),
        ("1 0 2 3", "YES"),
        ("2/3/1/0", "NO"),
        ("0", "YES"),
    ];
    let mut input: String = boards.iter().map(|(rows, _)| case(rows)).collect();
    let mut answers: String = boards.iter().map(|(_, answer)| format!("{answer}\n")).collect();
    // Reversed tiles make 120,399 × 120,398 / 2 inversions, an odd number past 2^32, and the blank
    // stands one row from the bottom.
    let mut tiles: Vec<u32> = (1..301 * 400).rev().collect();
    tiles.insert(299 * 400, 0);
    input += "301 400\n";
    tiles.iter().zip(1..).for_each(|(tile, nth)| {
        write!(input, "{tile}{}", if nth % 400 == 0 { '\n' } else { ' ' }).unwrap()
    });
    answers += "YES\n";
    Folder::new().write("in", input + "0 0\n").run("casemill solve in").is_clean().prints(answers);
}

#[test]
fn the_knight_boards_that_people_get_wrong() {
    let empty = format!("/{}", ["0"; 105].join(" ")).repeat(103);
    let corners = format!("3{gap} 1{empty}/1{gap} 1", gap = " 0".repeat(103));
    let boards = [
        ("3 0 0 0/0 0 0 0/1 1 0 1", 7),
        ("3 1 0/0 0 0/0 0 0", 3),
        ("3 0 0/0 0 0/0 0 1", 4),
        ("3 0 0 0/0 1 0 0/0 0 0 0/0 0 0 0", 4),
        ("1 0 0/0 0 3", 1),
        ("3 0 0/0 1 1/0 0 0", -1),
        ("3 0 0/0 0 1", 1),
        ("3", 0),
        (&corners, 156),
    ];
    let input: String = boards.iter().map(|(rows, _)| case(rows)).collect();
    let answers: String =
        boards.iter().zip(1..).map(|((_, moves), nth)| format!("Case #{nth}\n{moves}\n")).collect();
    let folder = Folder::new();
    folder.write("in", format!("{}\n{input}", boards.len()));
    for method in ["auto", "bfs"] {
        folder.run(&format!("casemill solve in --distances {method}")).is_clean().prints(&answers);
    }
}

#[test]
fn stats_go_to_standard_error() {
    let run = Folder::new()
        .run("CASEMILL_KERNEL=scalar casemill solve data/puzzle-sample.in --stats -j 3");
    run.exits(0).prints("YES\nNO\n").says("bytes       56\ncases       2\ntime").says("throughput");
    run.says("threads     3\nkernel      scalar");
}

#[test]
fn a_wrong_setting_is_an_error() {
    let folder = Folder::new();
    folder
        .run("CASEMILL_KERNEL=mmx casemill solve data/puzzle-sample.in")
        .exits(2)
        .says("scalar, avx2, avx512 and neon");
    folder.run("casemill solve data/puzzle-sample.in -j 0").exits(2).prints("");
    folder.run("casemill solve data/puzzle-sample.in -p knight").exits(2).prints("");
    folder.run("casemill solve missing.in").exits(2).says("cannot read missing.in");
}

#[test]
fn the_output_file_is_replaced_only_on_success() {
    let folder = Folder::new();
    folder
        .write("out", "old")
        .run("chmod 640 out; casemill solve data/bad/puzzle-cut-short.in -o out")
        .exits(2);
    assert_eq!((folder.read("out").as_str(), folder.names()), ("old", vec!["out".into()]));
    folder
        .run("casemill solve data/puzzle-sample.in -o out; ls -l out | cut -c-10; cat out")
        .prints("-rw-r-----\nYES\nNO\n");
    folder
        .run("casemill solve data/puzzle-sample.in -o out.gz; gzip -dc out.gz")
        .prints("YES\nNO\n");
}
