//! The C validators of a generated Kattis package, held to the verdicts of `validate` and `check`.

use std::{
    fs::{self, File},
    process::{Command, Stdio},
};

use crate::support::{BINARY, Folder, data};

const PUZZLE: &str = "2 3\n1 2 3\n4 0 5\n3 2\n2 1\n3 4\n5 0\n0 0\n";
const KNIGHT: &str = "2\n3 3\n3 0 0\n0 0 1\n0 0 0\n2 3\n1 0 0\n0 0 3\n";

/// The validators of one problem, built in the folders `input` and `output`.
struct Validators {
    folder: Folder,
    problem: &'static str,
}

impl Validators {
    /// As DOMjudge's import does, this takes only the files, and makes only `build` and `run` executable.
    fn build(problem: &'static str) -> Self {
        let folder = Folder::new();
        let suite = format!("casemill -q gen {problem} --max-side 3 --layout kattis --suite p");
        folder.run(&format!("{suite} && mkdir feedback")).is_clean();
        for role in ["input", "output"] {
            let line = format!(
                "install -D -m 644 -t {role} p/{role}_validators/casemill/* && cd {role} && chmod 755 build run"
            );
            folder.run(&format!("{line} && ./build")).is_clean();
        }
        Self { folder, problem }
    }

    /// The exit status of `words` with `stdin`. This is run so often that it does without a shell.
    fn status(&self, words: &str, stdin: &[u8]) -> i32 {
        self.folder.write("stdin", stdin);
        let mut words = words.split_whitespace();
        let program = words.next().unwrap();
        let mut command = Command::new(if program == "casemill" {
            BINARY.into()
        } else {
            self.folder.path(program)
        });
        command.args(words).current_dir(self.folder.path(""));
        command.stdin(File::open(self.folder.path("stdin")).unwrap()).stderr(Stdio::null());
        command.status().unwrap().code().unwrap()
    }

    /// The status that both input validators give `input`.
    #[track_caller]
    fn validate(&self, input: &[u8], flags: &str) -> i32 {
        let built_in = "--max-side 3 --max-enemies 10";
        let reference =
            format!("casemill validate -p {} {built_in} --protocol kattis {flags}", self.problem);
        let status = self.status(&reference, input);
        let shown = input.escape_ascii();
        assert_eq!(
            self.status(&format!("input/validator {flags}"), input),
            status,
            "{shown} {flags}"
        );
        status
    }

    /// The status that both output validators give `output`, with the files `in` and `ans`.
    #[track_caller]
    fn check(&self, output: &[u8], flags: &str) -> i32 {
        let arguments = format!("in ans feedback/ {flags}");
        let reference = format!("casemill check -p {} --protocol kattis {arguments}", self.problem);
        let status = self.status(&reference, output);
        let shown = output.escape_ascii();
        assert_eq!(
            self.status(&format!("output/validator {arguments}"), output),
            status,
            "{shown:.300} {flags}"
        );
        status
    }

    /// Makes `in` with the shell's `line`, and returns its answers, which are also in `ans`.
    fn use_input(&self, line: &str) -> Vec<u8> {
        self.folder.run(&format!("{line} > in && casemill -q solve in > ans")).exits(0);
        self.folder.read("ans").into()
    }
}

/// `text` cut short at each place, and with each byte dropped, replaced, or given another before it.
fn spoiled(text: &[u8], bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut texts = Vec::new();
    for at in 0..=text.len() {
        let (start, rest) = text.split_at(at);
        let after = rest.get(1..).unwrap_or_default();
        texts.extend([start.to_vec(), [start, after].concat()]);
        for &byte in bytes {
            texts.extend([[start, &[byte], rest].concat(), [start, &[byte], after].concat()]);
        }
    }
    texts.sort();
    texts.dedup();
    texts
}

#[test]
fn run_needs_no_compiler_once_it_is_built() {
    let folder = Validators::build("knight").folder;
    let check = "CC=false output/run data/knight-sample.{in,ans} feedback/";
    folder.run(&format!("{check} < data/knight-sample.ans")).exits(42);
    folder.run(&format!("{check} < data/puzzle-sample.ans")).exits(43);
    folder.run("CC=false input/run --max-side 10 < data/knight-sample.in").exits(42);
    folder.run("CC=false input/run < data/knight-sample.in").exits(43);
}

#[test]
fn the_input_validator_agrees_on_spoiled_inputs() {
    for (problem, input) in [("puzzle", PUZZLE), ("knight", KNIGHT)] {
        let validators = Validators::build(problem);
        assert_eq!(validators.validate(input.as_bytes(), ""), 42);
        let texts = spoiled(input.as_bytes(), b"013 \n\r\xFF");
        let refused = texts.iter().filter(|text| validators.validate(text, "") == 43).count();
        assert!(refused > texts.len() / 2, "{refused} of {}", texts.len());

        let crlf = input.replace('\n', "\r\n");
        assert_eq!(validators.validate(crlf.as_bytes(), "--crlf"), 42);
        for text in spoiled(crlf.as_bytes(), b"") {
            validators.validate(&text, "--crlf");
        }
        let bad = fs::read_dir(validators.folder.path("data/bad")).unwrap();
        let files = bad.chain(fs::read_dir(validators.folder.path("data/forms")).unwrap());
        for text in files.map(|file| fs::read(file.unwrap().path()).unwrap()) {
            assert_eq!(validators.validate(&text, "--max-side 99"), 43);
        }
        // Each of these would be a small number if it wrapped around.
        for huge in ["4294967298", "18446744073709551618"] {
            for (at, _) in input.match_indices('2') {
                let text = format!("{}{huge}{}", &input[..at], &input[at + 1..]);
                assert_eq!(validators.validate(text.as_bytes(), ""), 43);
            }
        }
    }
}

#[test]
fn the_input_validator_takes_bounds_and_ignores_other_flags() {
    let [puzzle, knight] = ["puzzle", "knight"].map(Validators::build);
    let (even, unreachable) = ("2 2\n1 2\n3 0\n0 0\n", "1\n3 3\n3 0 0\n0 1 0\n0 0 0\n");
    for (validators, input, flags, status) in [
        (&puzzle, PUZZLE, "max_n=10 connected --max_n 1 --max-sides 1", 42),
        (&puzzle, PUZZLE, "--max-side 2", 43),
        (&puzzle, PUZZLE, "--max-side 2 --max-side=3", 42),
        (&puzzle, PUZZLE, "--min-side 3", 43),
        (&puzzle, PUZZLE, "--max-cases 2", 42),
        (&puzzle, PUZZLE, "--max-cases=1", 43),
        (&puzzle, PUZZLE, "--max-side x", 2),
        (&puzzle, PUZZLE, "--max-side", 2),
        (&puzzle, "0 0\n", "", 42),
        (&puzzle, "1 3\n1 2 0\n0 0\n", "", 43),
        (&puzzle, "1 3\n1 2 0\n0 0\n", "--min-side 1", 42),
        (&puzzle, even, "", 43),
        (&puzzle, even, "--allow-even", 42),
        (&knight, "0\n", "", 42),
        (&knight, "1\n1 4\n3 0 0 0\n", "", 43),
        (&knight, KNIGHT, "--max-enemies 1", 42),
        (&knight, KNIGHT, "--max-enemies 0", 43),
        (&knight, unreachable, "", 43),
        (&knight, unreachable, "--allow-unreachable", 42),
    ] {
        assert_eq!(validators.validate(input.as_bytes(), flags), status, "{input:?} {flags}");
    }
}

#[test]
fn the_output_validator_agrees_on_spoiled_outputs() {
    for problem in ["puzzle", "knight"] {
        let validators = Validators::build(problem);
        let answers = validators.use_input(&format!("cat data/{problem}-sample.in"));
        let with_bom = [b"\xEF\xBB\xBF", &answers[..]].concat();
        assert_eq!(validators.check(&with_bom, "max_n=10 --max-side 2"), 42);
        assert_eq!(validators.check(&answers.to_ascii_lowercase(), ""), 42);
        assert_eq!(validators.check(&answers.to_ascii_lowercase(), "case_sensitive"), 43);
        assert_eq!(validators.check(&[&answers[..], &[b'1'; 99]].concat(), ""), 43);
        for text in spoiled(&with_bom, b"0 \n\0") {
            validators.check(&text, "");
        }
        for text in spoiled(&answers, b" \r") {
            validators.check(&text, "space_change_sensitive");
        }
    }
}

#[test]
fn the_output_validator_reads_the_jurys_files_as_people_save_them() {
    for problem in ["puzzle", "knight"] {
        let validators = Validators::build(problem);
        let answers = validators.use_input(&format!("cat data/{problem}-sample.in"));
        for name in ["in", "ans"] {
            let text = validators.folder.read(name);
            for saved in [
                format!("\u{FEFF}{text}"),
                text.replace('\n', "\r\n"),
                text.replace('\n', " \n\n"),
                text.trim_end().into(),
                text.strip_suffix("\n0 0\n").unwrap_or(&text).into(),
            ] {
                validators.folder.write(name, &saved);
                assert_eq!(validators.check(&answers, ""), 42, "{saved:?}");
                assert_eq!(validators.check(b"YES", ""), 43, "{saved:?}");
            }
            validators.folder.write(name, "");
            assert_eq!(validators.check(&answers, ""), 2);
            validators.folder.write(name, &text);
        }
    }
}

#[test]
fn the_output_validator_solves_as_casemill_does() {
    let [puzzle, knight] = ["puzzle", "knight"].map(Validators::build);
    for (validators, recipe) in [
        (&puzzle, "--cases 3000 --min-side 1 --allow-even --rows 1..5 --cols 1..5"),
        (&puzzle, "--cases 20 --rows 90..99 --cols 90..99"),
        (&knight, "--cases 2000 --allow-unreachable --rows 1..6 --cols 1..6 --enemies 0..5"),
        (&knight, "--cases 100 --rows 5..30 --cols 5..30 --enemies 9..14"),
    ] {
        let answers =
            validators.use_input(&format!("casemill gen {} {recipe}", validators.problem));
        assert_eq!(validators.check(&answers, ""), 42, "{recipe}");
    }
}

#[test]
fn the_output_validator_blames_the_jury_for_its_own_faults() {
    let validators = Validators::build("knight");
    let (folder, right) = (&validators.folder, data("knight-sample.ans"));
    for (damage, cause) in [
        ("sed -i '4s/.*/99/' ans", "the jury's answer is wrong: case 2: expected"),
        ("echo 1 >> ans", "the jury's answer is wrong: something follows"),
        ("rm ans", "the jury's answer cannot be opened"),
        ("sed -i 4s/3/2/ in", "line 4 of the input: in case 1, 2 is not"),
    ] {
        validators.use_input("cat data/knight-sample.in");
        folder.run(damage).is_clean();
        for output in [&right[..], b""] {
            assert_eq!(validators.check(output, ""), 2);
            assert!(folder.read("feedback/judgeerror.txt").contains(cause), "{damage}");
        }
    }
}

#[test]
fn the_output_validator_believes_the_jury_about_many_enemies() {
    let validators = Validators::build("knight");
    validators.use_input("casemill gen knight --cases 1 --rows 9 --cols 9 --enemies 13");
    for (answer, output, status) in
        [("99", "99", 42), ("99", "98", 43), ("099", "099", 2), ("", "", 2)]
    {
        validators.folder.write("ans", format!("Case #1\n{answer}\n"));
        let output = format!("Case #1\n{output}\n");
        assert_eq!(validators.status("output/run in ans feedback", output.as_bytes()), status);
    }
}

#[test]
fn a_built_validator_that_cannot_run_or_has_other_bounds_is_not_used() {
    let folder = Folder::new();
    let suite = "casemill -q gen knight --max-enemies 3 --layout kattis --suite p --max-side";
    let run = "p/input_validators/casemill/run < in";
    folder
        .write("in", KNIGHT)
        .run(&format!("{suite} 3 && p/input_validators/casemill/build"))
        .is_clean();
    folder.run(&format!("CC=false {run}")).exits(42);
    folder.run(&format!("chmod -x p/input_validators/casemill/validator && {run}")).exits(42);
    folder.run("p/input_validators/casemill/build").is_clean();
    folder.run(&format!("{suite} 2 && {run}")).exits(43);
}

#[test]
fn a_validator_that_was_not_built_runs_and_leaves_nothing_behind() {
    let folder = Folder::new();
    folder.run("casemill -q gen puzzle --max-side 4 --layout kattis-2025 --suite 'a b'").is_clean();
    folder.run("cp -r 'a b' before && mkdir tmp feedback").is_clean();
    let run = "TMPDIR=$PWD/tmp 'a b'/output_validator/run data/puzzle-sample.{in,ans} feedback/";
    folder.run(&format!("{run} < data/puzzle-sample.ans")).exits(42);
    folder.run(&format!("CC=false {run} < data/puzzle-sample.ans")).exits(2);
    folder.run("diff -r before 'a b' && rmdir tmp").is_clean();
}
