//! `gen FILE.ctd`. What its inputs hold is tested in `casemill-ctd`.

use crate::support::Folder;

#[test]
fn an_input_has_the_cases_and_the_size_that_were_asked_for() {
    let folder = Folder::new();
    for (flags, cases, bytes) in [
        ("--cases 3 --set n=1 --set a=7", 3, 14..15),
        ("--cases 40 --bytes 1MB", 40, 980_000..1_020_000),
    ] {
        folder.run(&format!("casemill gen data/lists.ctd {flags} -o 1.in")).is_clean();
        let report =
            folder.run("casemill validate -p data/lists.ctd 1.in --format json").exits(0).json();
        assert_eq!(report["files"][0]["cases"], cases);
        assert!(bytes.contains(&folder.read("1.in").len()), "{flags}");
    }
}

#[test]
fn the_seed_alone_decides_the_bytes() {
    let folder = Folder::new();
    let input = |prefix, seed| {
        folder
            .run(&format!("{prefix} casemill gen data/lists.ctd --bytes 9kB --seed {seed}"))
            .is_clean()
            .stdout
            .clone()
    };
    assert_eq!(input("", 5), input("CASEMILL_KERNEL=scalar", 5));
    assert_ne!(input("", 5), input("", 6));
}

#[test]
fn a_size_that_the_bounds_do_not_allow_is_a_warning() {
    let run =
        Folder::new().write("p.ctd", "INT(7, 7) NEWLINE").run("casemill gen p.ctd --bytes 1GB");
    run.prints("7\n").warns_once("the input has 2 B, not 1.00 GB");
}

#[test]
fn an_assertion_that_cannot_be_met_is_shown_and_nothing_is_written() {
    let folder = Folder::new();
    folder
        .write("p.ctd", "INT(1, 9, a) SPACE INT(1, 9, b) NEWLINE\r\nASSERT(a + b > 18)\r\n")
        .write("old.in", "old");
    for output in ["", "-o old.in"] {
        let run = folder.run(&format!("casemill gen p.ctd {output}"));
        run.exits(2)
            .prints("")
            .says("p.ctd:2:1: cannot generate an input that meets ASSERT(a + b > 18)");
    }
    assert_eq!((folder.read("old.in"), folder.names().len()), ("old".into(), 2));
}

#[test]
fn a_reader_that_leaves_early_ends_it_quietly() {
    let folder = Folder::new();
    folder.write("p.ctd", "WHILE(!ISEOF) REP(9999) INT(7, 7) NEWLINE END END");
    folder.run("casemill gen p.ctd --bytes 100GB | head -n 1").is_clean().prints("7\n");
}

#[test]
fn flags_that_would_do_nothing_are_refused() {
    let folder = Folder::new();
    folder.write("p.ctd", "INT(1, 9, n) NEWLINE");
    for (arguments, message) in [
        ("p.ctd --rows 3", "--rows is only for the built-in problems"),
        ("p.ctd --suite tests", "--suite is only for the built-in problems"),
        ("p.ctd --answers 1.ans", "does not say what the answers are"),
        ("p.ctd --shard 1/2", "its own --seed"),
        ("p.ctd --cases 2", "has no loop over cases"),
        ("p.ctd --set m=2", "p.ctd reads no `m`; it reads n"),
        ("p.ctd --set n", "expected NAME=NUMBER"),
        ("p.ctd -o ./p.ctd", "would replace its own description"),
        ("missing.ctd", "missing.ctd"),
        ("puzzle --set n=3", "--set is not for the built-in puzzle problem"),
        ("puzzle --cases 3 --bytes 1MB", "cannot be used with"),
    ] {
        folder.run(&format!("casemill gen {arguments}")).exits(2).prints("").says(message);
    }
    assert_eq!(folder.names(), ["p.ctd"]);
}
