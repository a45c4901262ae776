//! What goes wrong around a command: closed pipes, full disks, signals and strange files.

use std::{
    fs::File,
    io::{Read, Write},
    os::unix::process::ExitStatusExt,
    process::{Child, Stdio},
    thread,
    time::Duration,
};

use crate::support::{Folder, data};

/// Every command that reads cases, with `{}` for its input. Each reads the sample to its end.
const READERS: [&str; 6] = [
    "solve {}",
    "extract {} --cases 1..2",
    "explain {} --case 2",
    "validate {}",
    "check {} data/puzzle-sample.ans",
    "audit {} --max-side 4",
];

/// Every command that takes `-o`, on the input `in`.
const WRITERS: [&str; 4] =
    ["solve in", "extract in --cases 1", "explain in --case 1", "gen puzzle"];

fn with_sample() -> Folder {
    let folder = Folder::new();
    folder.write("in", data("puzzle-sample.in"));
    folder
}

fn reading(input: &str) -> impl Iterator<Item = String> {
    READERS.into_iter().map(move |command| format!("casemill {}", command.replace("{}", input)))
}

/// Every command line that prints something, and its exit status.
fn printers() -> impl Iterator<Item = (String, i32)> {
    let others = ["gen knight", "completions bash", "stress puzzle --cases 50 -- casemill solve"];
    let lines = reading("in").chain(others.map(|command| format!("casemill {command}")));
    lines.map(|line| (line.clone(), line.contains("audit").into()))
}

/// Waits for something that is sure to happen.
fn wait_until(mut holds: impl FnMut() -> bool) {
    for _ in 0..60_000 {
        if holds() {
            return;
        }
        thread::sleep(Duration::from_millis(1));
    }
    panic!("it never happened");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly_and_keeps_a_verdict() {
    for (line, status) in printers() {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let folder = with_sample();
        let output = folder.command(&line).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(status), &b""[..]), "{line}");
    }
    Folder::new()
        .run("casemill gen puzzle --bytes 1TB | casemill solve | head -n 1 | wc -l")
        .is_clean();
}

#[test]
fn a_closed_pipe_leaves_no_named_file_unfinished() {
    for (command, pipe_flag, file_flag) in [
        ("gen puzzle --cases 100000", "-o", "--answers"),
        ("gen knight --cases 100000", "--answers", "-o"),
        ("explain in --case 1", "-o", "--svg"),
        ("explain in --case 1", "--svg", "-o"),
    ] {
        let folder = with_sample();
        folder.run(&format!("casemill {command} {pipe_flag} other {file_flag} whole")).is_clean();
        for pipe in ["-", "/dev/stdout"] {
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            let line = format!("casemill {command} {pipe_flag} {pipe} {file_flag} out");
            let status = folder.write("out", "old").command(&line).stdout(writer).status().unwrap();
            assert!(status.success() && folder.read("out") == folder.read("whole"), "{line}");
        }
    }
    let line = "mkfifo fifo; head -c 1 fifo & casemill gen puzzle --bytes 1TB -o fifo";
    Folder::new().run(line).exits(2).says("cannot write fifo: Broken pipe");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    for (line, _) in printers() {
        with_sample().run(&format!("{line} > /dev/full")).exits(2).says("No space left");
    }
    for command in WRITERS {
        with_sample()
            .run(&format!("casemill {command} -o /dev/full"))
            .exits(2)
            .says("No space left");
    }
    with_sample().run("casemill gen puzzle --answers /dev/full").exits(2).says("No space left");
}

#[test]
fn a_write_that_fails_half_way_leaves_the_old_file() {
    let writers = WRITERS.map(|command| format!("{command} -o out"));
    for command in
        writers.iter().map(String::as_str).chain(["validate --fix out", "gen knight --suite ."])
    {
        let (folder, untidy) = (with_sample(), "2 3\n1  2 3\n4 5 0\n0 0\n");
        folder.write("out", untidy);
        // A limit on the size of files stands in for a full disk.
        folder.run(&format!("ulimit -f 0; casemill {command}")).exits(2).says("too large");
        assert_eq!(
            (folder.read("out").as_str(), folder.names()),
            (untidy, vec!["in".into(), "out".into()])
        );
    }
}

#[test]
fn an_input_that_is_truncated_under_its_map_is_an_error() {
    const CASES: usize = 3_000_000;
    let text = "2 3\n1 2 3\n4 5 0\n".repeat(CASES) + "0 0\n";
    // A SIGBUS that has nothing to do with the file must not take the guard of its map away.
    for (command, stray_signals) in
        [("solve in", 0), ("extract in --cases 1..", 0), ("solve in", 2)]
    {
        let folder = Folder::new();
        folder.write("in", &text);
        let mut run = folder.command(&format!("exec casemill {command} -j 1"));
        let mut child = run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // It has begun, and cannot go far while nobody reads its output.
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        for _ in 0..stray_signals {
            folder.run(&format!("kill -BUS {}; sleep 0.2", child.id())).is_clean();
        }
        File::options().write(true).open(folder.path("in")).unwrap().set_len(1001).unwrap();
        let output = child.wait_with_output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && message.contains("truncated"),
            "{command}: {message}"
        );
    }
    // The jury's answer comes from a FIFO, which holds these up until the input is cut.
    for command in ["check in fifo", "validate in.in in.ans"] {
        let folder = Folder::new();
        folder.write("in", &text).run("ln in in.in; mkfifo fifo; ln fifo in.ans").is_clean();
        let feed = "(yes YES | head -n 100000; : > in; yes YES) > fifo 2> /dev/null &";
        folder.run(&format!("{feed} casemill {command} -j 1")).exits(2).says("truncated");
    }
}

/// Starts `command`, which writes `out` and never finishes, and waits for its temporary file.
fn start_writing(folder: &Folder, command: &str) -> Child {
    folder.write("out", "old");
    let line = format!("exec casemill {command} -o out");
    let mut child = folder.command(&line).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(b"2 3\n").unwrap();
    wait_until(|| folder.names().len() == 2);
    child
}

#[test]
fn a_signal_leaves_the_old_file_whole() {
    for command in ["solve", "extract --cases 1", "explain", "gen puzzle --bytes 1TB -j 1"] {
        for (name, number) in [("INT", 2), ("TERM", 15), ("KILL", 9)] {
            let folder = Folder::new();
            let mut child = start_writing(&folder, command);
            let _keep_open = child.stdin.take();
            folder.run(&format!("kill -{name} {}", child.id())).is_clean();
            assert_eq!(child.wait().unwrap().signal(), Some(number), "{command}");
            assert_eq!(folder.read("out"), "old");
            assert!(name == "KILL" || folder.names() == ["out"], "{command}: {:?}", folder.names());
        }
    }
}

#[test]
fn devices_fifos_and_links_are_written_through() {
    for command in WRITERS.map(|command| format!("casemill {command}")) {
        let folder = with_sample();
        let expected = folder.run(&command).stdout;
        for line in [
            format!("{command} -o /dev/null && test -c /dev/null && {command} -o /dev/stdout"),
            format!("mkfifo fifo; {command} -o fifo & cat fifo; wait $! && test -p fifo"),
            format!(
                "echo old > real; ln -s real link; {command} -o link && test -L link && cat real"
            ),
            format!(
                "mkdir sub; ln -s ../new sub/link; {command} -o sub/link && test -L sub/link && cat new"
            ),
        ] {
            folder.run(&line).is_clean().prints(&expected);
        }
        folder.run(&format!("{command} -o sub")).exits(2).says("cannot write sub: Is a directory");
        folder
            .run(&format!("{command} -o none/out"))
            .exits(2)
            .says("cannot write none/out: No such file");
    }
}

#[test]
fn the_output_may_not_be_the_input_under_any_name() {
    let folder = with_sample();
    folder.run("ln in hard; ln -s in soft").is_clean();
    for command in ["solve", "extract --cases 1", "explain --case 1"] {
        for arguments in ["in -o in", "in -o ./hard", "in -o soft", "-o in < in", "in >> in"] {
            folder
                .run(&format!("casemill {command} {arguments}"))
                .exits(2)
                .says("is the input itself");
            assert_eq!(folder.read("in").as_bytes(), data("puzzle-sample.in"));
        }
    }
    folder.run("casemill explain in --case 1 --svg soft").exits(2).says("is the input itself");
}

#[test]
fn pipes_and_odd_names_are_read_like_any_file() {
    let ways = [
        ("mkfifo fifo; cat in > fifo &", "fifo"),
        ("", "<(cat in)"),
        ("exec < in;", "-"),
        ("cp in $'\\xff\\n.in';", "$'\\xff\\n.in'"),
    ];
    for (before, input) in ways {
        for line in reading(input) {
            let run = with_sample().run(&format!("{before} {line}"));
            run.exits(line.contains("audit").into());
            assert!(!run.stdout.is_empty() && run.stderr.is_empty(), "{run:?}");
        }
    }
}

#[test]
fn what_is_no_readable_file_is_named() {
    let faults = [
        ("", "missing.in", "No such file"),
        ("ln -s loop loop;", "loop", "Too many levels"),
        ("gzip < in | head -c 40 > cut.in.gz;", "cut.in.gz", "cannot read cut.in.gz"),
    ];
    for (before, input, message) in faults {
        for line in reading(input) {
            with_sample().run(&format!("{before} {line}")).exits(2).says("error: ").says(message);
        }
    }
    for line in reading("empty") {
        let takes_folders = line.contains("validate") || line.contains("audit");
        with_sample().run(&format!("mkdir empty; {line}")).exits(2).says(if takes_folders {
            "error: no test was found: there are no files"
        } else {
            "error: cannot read empty: Is a directory"
        });
    }
    // The superuser can read any file, but gives that up in a user namespace.
    let folder = with_sample();
    let drop_rights = if folder.run("id -u").stdout == "0\n" { "unshare --user" } else { "" };
    if folder
        .run(&format!("chmod 0 in; {drop_rights} cat in"))
        .stderr
        .contains("in: Permission denied")
    {
        for line in reading("in") {
            folder.run(&format!("{drop_rights} {line}")).exits(2).says("Permission denied");
        }
    } else {
        writeln!(std::io::stderr(), "NOT TESTED: no file is unreadable for this user").unwrap();
    }
}

#[test]
fn an_endless_line_is_refused() {
    for endless in ["echo 2 3; yes 1 | tr -d '\\n'", "echo 2 3; yes ' '", "yes Title"] {
        for line in reading("-") {
            let run = Folder::new().run(&format!("{line} < <({endless})"));
            assert!(format!("{}{}", run.stdout, run.stderr).contains("limit of 16 MiB"), "{run:?}");
            run.exits(if line.contains("validate") { 1 } else { 2 });
        }
    }
}

/// The start of a legal board that needs 125 MB even at a bit a cell. Its tiles lie all over their
/// range, and they go on until nobody reads them.
#[cfg(target_os = "linux")]
const HUGE_BOARD: &str =
    "<(echo 31622 31621; for i in $(seq 100); do seq $i 100 999000000 || exit; done)";

/// Runs `line` with 100 MB of address space, and holds that it says `message` and nothing else.
#[cfg(target_os = "linux")]
#[track_caller]
fn assert_runs_out_of_memory(folder: &Folder, line: &str, status: i32, message: &str) {
    let run = folder.run(&format!("ulimit -v 100000; {line}"));
    run.exits(status).prints("");
    assert!(run.stderr.starts_with(message) && run.stderr.lines().count() == 1, "{run:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn running_out_of_memory_is_an_error_that_leaves_nothing_behind() {
    let generate = "gen puzzle --cases 4 --rows 9999 --cols 9999 --max-side 9999";
    // A path this long is copied to the heap on its way to the system, unless it is prepared.
    let deep = ["d".repeat(200), "e".repeat(200)].join("/");
    for line in reading("-").map(|line| format!("{line} -j 2 < {HUGE_BOARD}")).chain([
        format!("casemill solve -j 1 -o out < {HUGE_BOARD}"),
        format!("casemill explain -j 2 -o out --svg picture < {HUGE_BOARD}"),
        format!("casemill {generate} -j 2 -o out --answers answers.gz"),
        format!("casemill {generate} -j 2 -o {deep}/out"),
    ]) {
        let folder = Folder::new();
        folder.write("out", "old").write(&format!("{deep}/out"), "old");
        assert_runs_out_of_memory(&folder, &line, 2, "error: out of memory");
        folder.run("find . -type f -exec cat {} ';' -exec echo ';'").prints("old\nold\n");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn running_out_of_memory_under_stress_leaves_no_files() {
    let folder = Folder::new();
    let stress = "casemill stress puzzle -j 2 --rows 9999 --cols 9999 --max-side 9999 -- true";
    // Standard error is a file, because a pipe would make the test wait for the helper processes.
    let line = format!(
        "mkdir tmp; TMPDIR=$PWD/tmp {stress} 2> log; s=$?; ls -A tmp; cat log >&2; exit $s"
    );
    assert_runs_out_of_memory(&folder, &line, 2, "error: out of memory");
}

#[test]
#[cfg(target_os = "linux")]
fn an_abort_counts_as_running_out_of_memory_only_after_a_refused_request() {
    // The C library aborts like this in a thread that is starting, at limits that no test can foresee.
    let source =
        "#include <errno.h>\n#include <stdlib.h>\nint fsync(int file) { errno = LAST; abort(); }";
    let run = |folder: &Folder, last_error: &str| {
        folder.write("abort.c", source).write("in", "0  0\n");
        folder.run(&format!("cc -shared -fPIC -DLAST={last_error} -o abort.so abort.c")).is_clean();
        folder.run("ulimit -c 0; LD_PRELOAD=$PWD/abort.so casemill validate --fix in; exit $?")
    };
    let folder = Folder::new();
    run(&folder, "ENOMEM").exits(2).says("error: out of memory");
    assert_eq!(folder.names(), ["abort.c", "abort.so", "in"]);
    run(&folder, "EIO").exits(128 + 6);
}

#[test]
#[cfg(target_os = "linux")]
fn running_out_of_memory_is_no_verdict_to_a_judge() {
    let answer = "data/puzzle-sample.ans";
    for (arguments, status, start) in [
        ("validate --protocol testlib".into(), 3, "FAIL"),
        ("validate --protocol kattis".into(), 2, "error:"),
        (format!("check --protocol testlib - {answer} {answer}"), 3, "FAIL"),
        (format!("check --protocol kattis {HUGE_BOARD} {answer} ."), 2, "error:"),
    ] {
        let line = format!("casemill {arguments} -j 2 < {HUGE_BOARD}");
        assert_runs_out_of_memory(&Folder::new(), &line, status, &format!("{start} out of memory"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_zstd_window_that_memory_cannot_hold_is_an_error() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.window_log(27).unwrap();
    encoder.write_all(&data("puzzle-sample.in")).unwrap();
    let folder = Folder::new();
    folder.write("in", encoder.finish().unwrap()).run("casemill solve in").is_clean();
    let message = "error: cannot read in: out of memory";
    assert_runs_out_of_memory(&folder, "casemill solve in -o out", 2, message);
    assert_eq!(folder.names(), ["in"]);
}
