//! Boards of more than 2²⁰ cells, which are checked as they arrive.

use crate::support::Folder;

/// Two large boards with a small one between them, as `in` and `ans`.
fn with_large_boards(problem: &str, sizes: &str) -> Folder {
    let folder = Folder::new();
    let generate = format!("casemill gen {problem} --beyond-bounds --cases 1");
    let (large, small) = (format!("{generate} {sizes}"), format!("{generate} --rows 5 --cols 5"));
    let (start, body, end) = if problem == "knight" {
        ("echo 3;", "tail -n +2", "")
    } else {
        ("", "head -n -1", "echo 0 0")
    };
    let cases = format!("{large} | {body}; {small} | {body}; {large} --seed 2 | {body};");
    folder.run(&format!("({start} {cases} {end}) > in && casemill solve in -o ans")).is_clean();
    folder
}

#[test]
fn a_pipe_gives_what_the_file_gives() {
    // Each board is too long for one batch of a stream.
    for (problem, sizes) in
        [("puzzle", "--rows 1501 --cols 1600"), ("knight", "--rows 3000 --cols 3001 --enemies 6")]
    {
        let folder = with_large_boards(problem, sizes);
        folder.run("cat in | casemill solve").is_clean().prints(folder.read("ans"));
        folder.run("cat in | casemill check - ans").is_clean();
        folder.run("cat in | casemill extract --cases 1.. | cmp - in").is_clean();
        for command in ["validate --format json", "extract --cases 2", "explain --case 2"] {
            let from_file = folder.run(&format!("casemill {command} < in")).stdout;
            folder.run(&format!("casemill {command} < <(cat in)")).prints(from_file);
        }
    }
}

#[test]
fn a_fault_ends_the_reading_of_a_stream() {
    let boards = [
        ("echo 31622 31621; yes 1", "<stdin>:3:1: case 1: tile 1 stands twice"),
        ("echo 31622 31621; yes 999000111", "<stdin>:3:1: case 1: tile 999000111 stands twice"),
        ("echo 31622 31621; seq 3000000; yes 7", "<stdin>:3000002:1: case 1: tile 7 stands twice"),
        ("echo 1; echo 31622 31621; yes 3", "<stdin>:4:1: case 1: a second knight (3)"),
    ];
    for (board, message) in boards {
        for command in ["solve", "extract --cases 1", "extract --cases 2", "explain", "audit"] {
            // The writer is still at work when casemill ends, and so it dies of the closed pipe.
            let line = format!(
                "({board}) | head -c 200M | casemill {command} > out; echo ${{PIPESTATUS[@]:1}}"
            );
            Folder::new().run(&line).prints("141 2\n").says(message);
        }
    }
}

#[test]
fn a_board_without_any_plain_gap_is_read_word_by_word() {
    let folder = Folder::new();
    let tiles = String::from_iter((1..1025 * 1025).chain([0]).map(|tile| format!("{tile}\u{A0}")));
    folder.write("in", format!("1025 1025\n{tiles}\n0 0\n"));
    folder.run("casemill solve in; cat in | casemill solve").exits(0).prints("YES\nYES\n");
}

#[test]
fn tiles_of_nine_digits_are_read_in_full() {
    // These differ from one another in their first digit only.
    let tiles = "for first in '' 1 2 3 4 5 6 7 8; do seq ${first}10000000 ${first}10009999; done";
    for kernel in ["scalar", ""] {
        let board = format!("echo 31622 31621; {tiles}; echo 510005000; seq 9999");
        let run =
            Folder::new().run(&format!("CASEMILL_KERNEL={kernel} casemill solve < <({board})"));
        run.exits(2).says("<stdin>:90002:1: case 1: tile 510005000 stands twice");
    }
}

#[test]
fn a_file_points_to_the_cause_of_a_fault_and_a_pipe_names_it() {
    let folder = Folder::new();
    let solved =
        "casemill gen puzzle --beyond-bounds --shape solved --cases 1 --rows 1501 --cols 1600";
    folder.run(&format!("{solved} -o in; sed '1400s/ [0-9]*$/ 5/' in > twice")).is_clean();
    folder.run("sed '1400s/ [0-9]*$//' in > short; head -n 1400 in > cut").is_clean();
    for (name, from_file, from_pipe) in [
        (
            "twice",
            "1400:12793: case 1: tile 5 stands twice; the first 5 is at line 2, column 9\n",
            "1400:12793: case 1: tile 5 stands twice\n",
        ),
        (
            "short",
            "1400:1: case 1: this row has 1599 numbers, but the header says 1600",
            "1503:1: case 1: tile 0 stands twice; row 1399 has fewer numbers than the header says",
        ),
        (
            "cut",
            "1400:12793: case 1: the input ends after 2238400 of 2401600 tiles",
            "1:1: case 1: the input ends after 2238400 of 2401600 tiles",
        ),
    ] {
        folder.run(&format!("casemill solve -p puzzle {name}")).exits(2).says(from_file);
        folder.run(&format!("casemill solve -p puzzle < <(cat {name})")).exits(2).says(from_pipe);
    }
}
