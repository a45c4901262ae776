//! What each release promised still holds: its flags, exit statuses and JSON fields, and the suite that
//! it wrote. The records are in `data/released`, whose README describes them. Anything may be added to
//! the command, but a failure here is a break for its users, and the record is not what needs mending.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::support::{Folder, project};

const DIGESTS: &str = ".casemill-suite.sum";

/// The folder of each release's record.
fn releases() -> Vec<PathBuf> {
    let entries = fs::read_dir(project("data/released")).unwrap();
    let folders: Vec<_> =
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    assert!(!folders.is_empty(), "no release is recorded");
    folders
}

fn record(release: &Path, name: &str) -> String {
    let text = fs::read_to_string(release.join(name)).unwrap();
    assert!(!text.is_empty(), "{name} of {} is empty", release.display());
    text
}

/// The parser checks each argument before it comes to `--help`, so a flag is tried without being run.
/// Unlike a search of the help, this also accepts a flag that lives on as a hidden alias.
#[test]
fn every_flag_and_value_is_still_taken() {
    let folder = Folder::new();
    for release in releases() {
        for line in record(&release, "flags.txt").lines() {
            folder.run(&format!("{line} --help")).exits(0);
        }
    }
}

/// The test above would pass whatever became of the flags if `--help` were heeded first.
#[test]
fn a_wrong_flag_or_value_before_help_is_refused() {
    for arguments in [
        "no-such-command",
        "solve --no-such-flag",
        "solve --jobs",
        "solve --jobs=many",
        "solve --quiet=1",
        "solve -p chess",
        "gen chess",
    ] {
        Folder::new().run(&format!("casemill {arguments} --help")).exits(2);
    }
}

#[test]
fn exit_statuses_and_json_fields_are_kept() {
    for release in releases() {
        for paragraph in record(&release, "runs.txt").split("\n\n") {
            let mut lines = paragraph.lines();
            let line = lines.next().unwrap().strip_prefix("$ ").unwrap();
            let status = lines.next().unwrap().strip_prefix("exit ").unwrap();
            let run = Folder::new().run(line);
            run.exits(status.parse().unwrap());
            for fact in lines {
                assert!(
                    holds(fact, &run.json()),
                    "expected that {fact}\n$ {line}\n{:.2000}",
                    run.stdout
                );
            }
        }
    }
}

/// Whether a line of the record, such as `.files[].cases is integer`, is true of `document`.
fn holds(fact: &str, document: &Value) -> bool {
    let (path, claim) = fact.split_once(' ').unwrap();
    let Some(values) = values_at(path, document) else { return false };
    match claim.split_once(' ').unwrap() {
        ("has", keyword) => values.contains(&&serde_json::from_str(keyword).unwrap()),
        ("is", types) => {
            let promised: BTreeSet<_> = types.split(" or ").collect();
            let found: BTreeSet<_> = values.into_iter().map(type_name).collect();
            // A field that was null only in places may now have a value in all of them.
            !found.is_empty()
                && found.is_subset(&promised)
                && promised.difference(&found).all(|&lost| lost == "null")
        }
        _ => panic!("the record has an unknown kind of line: {fact}"),
    }
}

/// All values at a path such as `.files[].cases`, or `None` if any object on the way lacks its field.
fn values_at<'a>(path: &str, document: &'a Value) -> Option<Vec<&'a Value>> {
    let mut values = vec![document];
    for step in path.replace("[]", ".[]").split('.').skip(1) {
        let mut inner = Vec::new();
        for value in values {
            match step {
                "[]" => inner.extend(value.as_array()?),
                field => inner.push(value.get(field)?),
            }
        }
        values = inner;
    }
    Some(values)
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

/// The text of each file of a folder, by its name.
type Files = BTreeMap<String, String>;

fn files(folder: &Path) -> Files {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let name = |path: &Path| path.file_name().unwrap().to_string_lossy().into_owned();
    paths.map(|path| (name(&path), fs::read_to_string(path).unwrap())).collect()
}

/// Compares two folders, and names the files that differ without printing them.
#[track_caller]
fn assert_same(found: &Files, expected: &Files) {
    let names = found.keys().chain(expected.keys());
    let differing: BTreeSet<_> =
        names.filter(|&name| found.get(name) != expected.get(name)).collect();
    assert!(differing.is_empty(), "these files differ: {differing:?}");
}

/// A released suite, copied to `suite` in a fresh folder.
struct Suite {
    folder: Folder,
    /// The command line that wrote it, without `--suite`.
    command: String,
    released: Files,
}

impl Suite {
    fn of_each_release() -> impl Iterator<Item = Self> {
        releases().into_iter().map(|release| {
            let (folder, released) = (Folder::new(), files(&release.join("suite")));
            assert!(released.contains_key(DIGESTS), "{} lacks {DIGESTS}", release.display());
            for (name, text) in &released {
                folder.write(&format!("suite/{name}"), text);
            }
            Self { folder, command: record(&release, "suite.txt").trim_end().into(), released }
        })
    }

    fn files(&self, name: &str) -> Files {
        files(&self.folder.path(name))
    }

    fn inputs(&self) -> Vec<&String> {
        self.released.keys().filter(|name| name.ends_with(".in")).collect()
    }
}

#[test]
fn the_same_arguments_give_the_released_suite() {
    for suite in Suite::of_each_release() {
        for name in ["fresh", "suite"] {
            suite.folder.run(&format!("{} --suite {name}", suite.command)).exits(0);
            // The list of digests may gain a new format, as long as the old one is still read.
            let [mut found, mut expected] = [suite.files(name), suite.released.clone()];
            assert!(found.remove(DIGESTS).is_some() && expected.remove(DIGESTS).is_some());
            assert_same(&found, &expected);
        }
    }
}

/// Another seed overwrites files of the same names, and another layout removes them all.
#[test]
fn a_later_suite_replaces_the_released_one() {
    for change in ["--seed 2", "--layout polygon"] {
        for suite in Suite::of_each_release() {
            for name in ["fresh", "suite"] {
                suite.folder.run(&format!("{} {change} --suite {name}", suite.command)).exits(0);
            }
            assert!(suite.files("suite") != suite.released, "{change} changed nothing");
            assert_same(&suite.files("suite"), &suite.files("fresh"));
        }
    }
}

#[test]
fn a_file_that_a_user_changed_in_the_released_suite_is_safe() {
    for suite in Suite::of_each_release() {
        let (name, folder) = (suite.inputs()[0], &suite.folder);
        // The length stays, so that only the digest can tell.
        let (path, edited) = (format!("suite/{name}"), suite.released[name].replacen('0', "1", 1));
        folder.write(&path, &edited);

        let before = suite.files("suite");
        folder.run(&format!("{} --seed 2 --suite suite", suite.command)).exits(2).says(name);
        assert_same(&suite.files("suite"), &before);

        // Under another layout the file is in nobody's way, and it is not cleared away either.
        folder.run(&format!("{} --layout polygon --suite suite", suite.command)).exits(0);
        assert_eq!(folder.read(&path), edited);
    }
}

#[test]
fn validate_and_audit_open_the_released_suite() {
    for suite in Suite::of_each_release() {
        let inputs: Vec<_> = suite.inputs().iter().map(|name| format!("suite/{name}")).collect();
        let count = |name: &String| suite.released[name].matches("Case #").count();
        let cases: usize =
            suite.released.keys().filter(|name| name.ends_with(".ans")).map(count).sum();

        let report = suite.folder.run("casemill validate suite --format json").exits(0).json();
        let validated = values_at(".files[].file", &report).unwrap();
        assert_eq!(Value::from_iter(validated.into_iter().cloned()), Value::from(inputs.clone()));
        assert_eq!(values_at(".files[].answers[]", &report).unwrap().len(), inputs.len());

        // So small a suite is weak within the statement's bounds.
        let audit = suite.folder.run("casemill audit suite --format json").exits(1).json();
        assert_eq!(audit["files"], Value::from(inputs));
        assert_eq!(audit["cases"], cases);
        assert_same(&suite.files("suite"), &suite.released);
    }
}
