//! `gen --suite` in each judge's layout, as a folder and as a zip. CI's step `42-contest.sh` has real judges load them.

use std::{fs::File, io::Write};

use serde_json::{Value, json};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::support::Folder;

const SMALL: &str = "casemill gen knight --max-side 3 --max-enemies 2 --tests 4";

/// The sample's boards have sides of up to 10, so it is in the second subtask.
const CONTEST: &str = "casemill gen knight --max-cases 50 --tests 7 --time-limit 1500ms \
                       --subtask 30:max-side=4,max-enemies=2 --subtask 50:max-side=10,max-enemies=4";

/// The points and the bounds of the subtasks of [`CONTEST`].
const SUBTASKS: [(u64, &str); 2] =
    [(30, "--max-side 4 --max-enemies 2"), (50, "--max-side 10 --max-enemies 4")];

/// Each layout, and its first input without subtasks.
const LAYOUTS: [(&str, &str); 11] = [
    ("ans", "01-*.in"),
    ("out", "01-*.in"),
    ("numbered", "1.in"),
    ("polygon", "01"),
    ("library-checker", "in/01-*.in"),
    ("themis", "TEST01/KNIGHT.INP"),
    ("hydro", "input1.txt"),
    ("dmoj", "01-*.in"),
    ("cms", "input/input0.txt"),
    ("kattis", "data/secret/01-*.in"),
    ("kattis-2025", "data/secret/01-*.in"),
];

fn generated(line: &str, layout: &str) -> Folder {
    let folder = Folder::new();
    folder.run(&format!("{line} --layout {layout} --suite s")).exits(0);
    folder
}

fn yaml(folder: &Folder, name: &str) -> Value {
    serde_norway::from_str(&folder.read(&format!("s/{name}"))).unwrap()
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

/// The paths in `s` of all its inputs, in order.
fn inputs(folder: &Folder) -> Vec<String> {
    let report = folder.run("casemill validate s --format json").exits(0).json();
    each(&report["files"]).map(|file| file["file"].as_str().unwrap()[2..].into()).collect()
}

/// Points, with the paths of inputs and their answers.
type Group = (u64, Vec<[String; 2]>);

fn paths(tests: &Value, keys: [&str; 2]) -> Vec<[String; 2]> {
    each(tests).map(|test| keys.map(|key| test[key].as_str().unwrap().into())).collect()
}

/// Asserts that `groups` are the subtasks of [`CONTEST`], and have every test once, with its own answers.
fn assert_are_the_subtasks(folder: &Folder, groups: &[Group]) {
    assert_eq!(groups.len(), SUBTASKS.len());
    for ((points, tests), (expected, bounds)) in groups.iter().zip(SUBTASKS) {
        assert_eq!(*points, expected);
        for [input, answer] in tests {
            folder.run(&format!("casemill validate {bounds} < s/{input}")).exits(0);
            folder.run(&format!("casemill solve s/{input} | cmp - s/{answer}")).is_clean();
        }
    }
    let listed = groups.iter().flat_map(|(_, tests)| tests).map(|[input, _]| input.clone());
    assert_eq!(listed.collect::<Vec<_>>(), inputs(folder));
}

#[test]
fn every_command_finds_the_tests_of_every_layout() {
    for line in [SMALL, CONTEST] {
        let count = inputs(&generated(line, "ans")).len();
        for (layout, first) in LAYOUTS {
            let folder = generated(line, layout);
            folder.run(&format!("{line} --layout {layout} --suite s.zip")).exits(0);
            if line == SMALL {
                folder.run(&format!("ls s/{first}")).is_clean();
            }
            for suite in ["s", "s.zip"] {
                let json = |command: &str| folder.run(&format!("casemill {command}")).json();
                let valid = json(&format!("validate {suite} --format json"));
                let answers = each(&valid["files"]).flat_map(|file| each(&file["answers"]));
                assert_eq!((&valid["valid"], answers.count()), (&json!(true), count), "{layout}");
                let audit = json(&format!("audit {suite} --format json"));
                assert_eq!(each(&audit["files"]).count(), count, "{layout}");
                let test =
                    json(&format!("test {suite} --time-limit 1m --format json -- casemill solve"));
                let runs = each(&test["programs"][0]["tests"]);
                assert_eq!(
                    runs.filter(|run| run["verdict"] == "passed").count(),
                    count,
                    "{layout}"
                );
            }
        }
    }
}

#[test]
fn only_the_users_own_files_are_noted_as_passed_over() {
    for layout in ["dmoj", "hydro", "cms", "kattis", "kattis-2025"] {
        let folder = generated(CONTEST, layout);
        folder.run(&format!("{CONTEST} --layout {layout} --suite s.zip")).exits(0);
        for line in ["validate s", "validate s.zip", "audit s", "test s -- casemill solve"] {
            let run = folder.run(&format!("casemill {line}"));
            assert!(!run.stdout.is_empty() && !run.stderr.contains("passed over"), "{run:?}");
        }
        let run = folder.write("s/notes.md", "mine").run("casemill validate s");
        run.exits(0).says("passed over 1 file: s/notes.md");
    }
}

#[test]
fn dmoj_gets_a_list_of_tests_and_a_batch_for_each_subtask() {
    let folder = generated(SMALL, "dmoj");
    let listed = paths(&yaml(&folder, "init.yml")["test_cases"], ["in", "out"]);
    let expected = inputs(&folder).into_iter().map(|it| [it.clone(), it.replace(".in", ".out")]);
    assert_eq!(listed, expected.collect::<Vec<_>>());

    let run = folder.run(&format!("{CONTEST} --layout dmoj --suite s"));
    run.exits(0).says("no place for the time limit, so set it in the judge: 1.5 s");
    let batch = |it: &Value| (it["points"].as_u64().unwrap(), paths(&it["batched"], ["in", "out"]));
    let batches: Vec<_> = each(&yaml(&folder, "init.yml")["test_cases"]).map(batch).collect();
    assert_are_the_subtasks(&folder, &batches);
}

#[test]
fn hydro_gets_its_subtasks_and_its_time_limit() {
    let subtask =
        |it: &Value| (it["score"].as_u64().unwrap(), paths(&it["cases"], ["input", "output"]));
    let folder = generated(SMALL, "hydro");
    // A list would make Hydro leave out the tests that the user has added.
    assert_eq!(yaml(&folder, "config.yaml"), json!({ "type": "default" }));

    let folder = generated(CONTEST, "hydro");
    let config = yaml(&folder, "config.yaml");
    assert_eq!(config["time"], "1500ms");
    assert!(each(&config["subtasks"]).all(|subtask| subtask["type"] == "min"));
    assert_are_the_subtasks(&folder, &each(&config["subtasks"]).map(subtask).collect::<Vec<_>>());

    let run = folder.run(&format!("{SMALL} --time-limit 25s --layout hydro --suite t"));
    run.exits(0).says("60 s in all, which is 2 tests of 25 s");
}

#[test]
fn cms_counts_off_the_tests_of_each_subtask() {
    let folder = generated(CONTEST, "cms");
    let task = yaml(&folder, "task.yaml");
    assert_eq!((&task["score_type"], &task["time_limit"]), (&json!("GroupMin"), &json!(1.5)));
    assert_eq!((&task["infile"], &task["outfile"]), (&json!(""), &json!("")));
    let mut numbers = 0..task["n_input"].as_u64().unwrap();
    let names = |number| ["input", "output"].map(|it| format!("{it}/{it}{number}.txt"));
    let group = |it: &Value| {
        let tests = numbers.by_ref().take(it[1].as_u64().unwrap() as usize).map(names);
        (it[0].as_u64().unwrap(), tests.collect())
    };
    let groups: Vec<_> = each(&task["score_type_parameters"]).map(group).collect();
    assert_are_the_subtasks(&folder, &groups);
    assert!(numbers.is_empty());
}

#[test]
fn kattis_gets_a_folder_for_each_subtask_with_its_points_and_bounds() {
    for (layout, group_file, points_key, flags_key) in [
        ("kattis", "testdata.yaml", "accept_score", "input_validator_flags"),
        ("kattis-2025", "test_group.yaml", "max_score", "input_validator_args"),
    ] {
        let folder = generated(CONTEST, layout);
        assert_eq!(yaml(&folder, "problem.yaml")["type"], "scoring");
        let report = folder.run("casemill test s --format json -- casemill solve").json();
        assert_eq!(report["time_limit"], 1.5);

        folder.run("cd s/input_validators/casemill && ./build").is_clean();
        for (number, (points, _), side) in [(1, SUBTASKS[0], 4), (2, SUBTASKS[1], 10)] {
            let group = yaml(&folder, &format!("data/secret/subtask{number}/{group_file}"));
            assert_eq!(group[points_key], points);
            let flags = group[flags_key].to_string().replace(['"', '[', ']', ','], " ");
            let validate = format!("s/input_validators/casemill/run {flags}");
            let tests = format!("s/data/secret/subtask{number}/*.in");
            folder
                .run(&format!("for x in {tests}; do {validate} < $x; echo $?; done | uniq"))
                .prints("42\n");
            let too_large = format!("casemill gen knight --rows {} --cols 4 --enemies 1", side + 1);
            folder.run(&format!("{too_large} | {validate}")).exits(43).says("a side must be");
        }
    }
}

#[test]
fn a_kattis_subtask_may_forbid_what_another_allows() {
    let line = "casemill gen puzzle --max-side 3 --subtask 1 --subtask 2:allow-even,max-side=2";
    let folder = generated(line, "kattis");
    for (number, status) in [(1, 43), (2, 42)] {
        let group = yaml(&folder, &format!("data/secret/subtask{number}/testdata.yaml"));
        let flags = group["input_validator_flags"].as_str().unwrap();
        let line =
            format!(r"printf '2 2\n1 2\n3 0\n0 0\n' | s/input_validators/casemill/run {flags}");
        folder.run(&line).exits(status);
    }
}

#[test]
fn the_new_kattis_format_has_one_output_validator_and_no_validation_key() {
    let folder = generated(&format!("{SMALL} --time-limit 1500ms"), "kattis-2025");
    folder
        .run("ls s")
        .prints("casemill-suite.sum\ndata\ninput_validators\noutput_validator\nproblem.yaml\n");
    let mut settings = yaml(&folder, "problem.yaml");
    let uuid = settings["uuid"].take();
    let lengths: Vec<_> = uuid.as_str().unwrap().split('-').map(str::len).collect();
    assert_eq!(lengths, [8, 4, 4, 4, 12]);
    let expected = json!({
        "problem_format_version": "2025-09",
        "name": "The knight",
        "uuid": null,
        "limits": { "time_limit": 1.5, "time_resolution": 1.5 },
    });
    assert_eq!(settings, expected);
}

#[test]
fn a_layout_without_a_place_for_points_names_the_tests_of_each_subtask() {
    let folder = generated(CONTEST, "ans");
    let names = inputs(&folder);
    let first = names.iter().filter(|name| name.contains("-subtask1-")).count();
    let run = folder.run(&format!("{CONTEST} --layout numbered --suite t"));
    run.says(&format!("30 for tests 1 to {first}, 50 for tests {} to {}", first + 1, names.len()));
}

#[test]
fn edited_settings_are_kept_while_they_fit_the_tests() {
    for (layout, name, other_suite, complaint) in [
        ("dmoj", "init.yml", SMALL, "its `test_cases` does not fit the new tests"),
        ("hydro", "config.yaml", SMALL, "its `subtasks` must be removed"),
        ("cms", "task.yaml", &CONTEST.replace("1500ms", "3s"), "its `time_limit` must be `3.0`"),
        (
            "kattis-2025",
            "problem.yaml",
            &CONTEST.replace("1500ms", "3s"),
            "`limits.time_limit` must be",
        ),
    ] {
        let (folder, path) = (generated(CONTEST, layout), format!("s/{name}"));
        let edited = format!("\u{FEFF}# Mine\n{}", folder.read(&path)).replace('\n', "\r\n");
        folder.write(&path, &edited);
        for _ in 0..2 {
            folder.run(&format!("{CONTEST} --layout {layout} --suite s")).exits(0);
        }
        let run = folder.run(&format!("cp -r s old; {other_suite} --layout {layout} --suite s"));
        run.exits(2).says(&path).says(complaint);
        folder.run("diff -r old s").is_clean();
        assert_eq!(folder.read(&path), edited);

        let run =
            folder.write(&path, "a: [").run(&format!("{CONTEST} --layout {layout} --suite s"));
        run.exits(2).says("not valid YAML");
    }
}

#[test]
fn subtasks_that_are_left_in_an_edited_task_yaml_are_refused() {
    let folder = generated(SMALL, "cms");
    let line = format!("{SMALL} --layout cms --suite s");
    folder.run(&format!("echo 'version: mine' >> s/task.yaml && {line}")).exits(0);
    let run =
        folder.run(&format!("echo 'score_type_parameters: [[100, 2]]' >> s/task.yaml && {line}"));
    run.exits(2).says("its `score_type_parameters` must be removed");
}

#[test]
fn a_key_of_the_old_kattis_format_is_refused_in_the_new_one() {
    let folder = generated(SMALL, "kattis");
    folder.run("echo 'problem_format_version: 2025-09' >> s/problem.yaml").is_clean();
    let run = folder.run(&format!("{SMALL} --layout kattis-2025 --suite s"));
    run.exits(2).says("its `validation` must be removed");
}

#[test]
fn the_users_own_settings_are_taken_as_they_are_until_there_is_more_to_tell() {
    for (layout, path, complaint) in [
        ("kattis", "s/problem.yaml", "its `type` must be `scoring`"),
        ("hydro", "s/config.yaml", "its `time` must be `1500ms`"),
    ] {
        let folder = Folder::new();
        folder.write(path, "name: Mine\n");
        for _ in 0..2 {
            folder.run(&format!("{SMALL} --layout {layout} --suite s")).exits(0);
        }
        folder.run(&format!("{CONTEST} --layout {layout} --suite s")).exits(2).says(complaint);
        assert_eq!(folder.read(path), "name: Mine\n");
    }
}

#[test]
fn a_suite_replaces_one_in_any_layout_and_the_first_releases_settings() {
    let folder = Folder::new();
    folder.write("s/problem.yaml", "validation: custom\n");
    let later = [(CONTEST, "kattis-2025"), (CONTEST, "cms"), (SMALL, "kattis")];
    for (line, layout) in [(CONTEST, "kattis")].into_iter().chain(later) {
        let line = format!("{line} -q --layout {layout} --suite");
        folder.run(&format!("rm -rf t; {line} s && {line} t && diff -r s t")).is_clean();
    }
}

#[test]
fn a_zip_holds_the_folder_with_its_modes_and_is_the_same_every_time() {
    let folder = generated(SMALL, "kattis");
    let line = format!("{SMALL} -q --layout kattis --suite");
    folder
        .run(&format!("{line} a.zip -j 1 && umask 077 && TZ=Asia/Tokyo {line} new/B.ZIP -j 3"))
        .is_clean();
    folder.run("cmp a.zip new/B.ZIP").is_clean();

    let mut zip = ZipArchive::new(File::open(folder.path("a.zip")).unwrap()).unwrap();
    zip.extract(folder.path("unpacked")).unwrap();
    folder.run("diff -r s unpacked").is_clean();
    let programs = folder.run("cd unpacked; find . -type f -perm -u+x -printf '%f\n' | sort");
    programs.prints("build\nbuild\nrun\nrun\n");
}

/// Copies `s.zip` to `changed.zip`, but for the entries that are `left_out`, and adds some `extra` ones.
fn rezip(folder: &Folder, left_out: &[&str], extra: &[&str]) {
    let mut old = ZipArchive::new(File::open(folder.path("s.zip")).unwrap()).unwrap();
    let mut new = ZipWriter::new(File::create(folder.path("changed.zip")).unwrap());
    for index in 0..old.len() {
        let file = old.by_index(index).unwrap();
        if !left_out.contains(&&*file.name().unwrap()) {
            new.raw_copy_file(file).unwrap();
        }
    }
    for name in extra {
        new.start_file(name, SimpleFileOptions::default()).unwrap();
        new.write_all(b"mine").unwrap();
    }
    new.finish().unwrap();
}

#[test]
fn a_zip_is_replaced_only_while_it_is_as_casemill_wrote_it() {
    let folder = Folder::new();
    let line = format!("{SMALL} -q --suite");
    folder.run(&format!("{line} s.zip --layout kattis && {line} s.zip --layout hydro")).is_clean();
    folder.run(&format!("{line} t.zip --layout hydro && cmp s.zip t.zip")).is_clean();
    rezip(&folder, &[], &[]);
    folder.run(&format!("{line} changed.zip")).is_clean();

    let assert_is_kept = || {
        let run = folder.run(&format!("cp changed.zip before; {line} changed.zip"));
        run.exits(2).says("changed.zip is not as casemill wrote it");
        folder.run("cmp changed.zip before").is_clean();
    };
    let changes: [(&[&str], &[&str]); _] = [
        (&[], &["notes.md"]),
        (&[], &[".hidden"]),
        (&["input1.txt"], &[]),
        (&["input1.txt"], &["input1.txt"]),
        (&["config.yaml"], &["config.yaml"]),
        (&[".casemill-suite.sum"], &[]),
    ];
    for (left_out, extra) in changes {
        rezip(&folder, left_out, extra);
        assert_is_kept();
    }
    for damage in ["head -c 300 s.zip", "echo mine", "true"] {
        folder.run(&format!("{damage} > changed.zip")).is_clean();
        assert_is_kept();
    }
}

#[test]
fn a_folder_that_is_named_like_a_zip_stays_a_folder() {
    let folder = Folder::new();
    folder
        .run(&format!("{SMALL} -q --suite s.zip/ && {SMALL} -q --layout polygon --suite s.zip"))
        .is_clean();
    folder.run("ls s.zip/01.a").is_clean();
}
