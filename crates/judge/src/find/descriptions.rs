//! Which descriptions a test must follow: the one that the user named, or those of the test's Kattis package.
//!
//! A package is known by its shape. The test `P/data/secret/1.in` belongs to one if `P/input_validators` holds
//! files that end in `.ctd`. So this works for a whole contest's folder or zip, and for one test of a package.

use std::{
    collections::HashMap,
    path::{self, Component, Path, PathBuf},
};

use casemill_ctd::Description;
use casemill_io::{has_extension, sys};
use walkdir::WalkDir;

use super::{Constants, Entry, TestSet, naming};
use crate::Error;

/// The folders of a package's input validators: today's name, and the one before it.
const VALIDATOR_FOLDERS: [&str; 2] = ["input_validators", "input_format_validators"];

/// The descriptions of the tests of a set.
#[derive(Debug, Default)]
pub struct Descriptions {
    /// For every test.
    named: Vec<Description>,
    /// By the absolute path of the package.
    of_package: HashMap<PathBuf, Vec<Description>>,
    other_validators: Vec<String>,
}

impl From<Description> for Descriptions {
    /// One description for every test.
    fn from(description: Description) -> Self {
        Self { named: vec![description], ..Self::default() }
    }
}

impl Descriptions {
    /// Those of the packages that the tests of `set` lie in. What is in such a package but outside its `data`
    /// is no test, and is moved to the skipped files.
    pub fn of_packages(set: &mut TestSet) -> Result<Self, Error> {
        let mut roots: Vec<_> =
            set.tests.iter().flat_map(|test| possible_packages(&test.input)).collect();
        roots.sort();
        roots.dedup();
        let mut found = Self::default();
        let mut undescribed = Vec::new();
        for root in roots {
            let files =
                VALIDATOR_FOLDERS.iter().flat_map(|name| files_at(&root.join(name), &set.skipped));
            let (descriptions, others): (Vec<_>, Vec<_>) = files.partition(is_description);
            if !descriptions.is_empty() {
                found.other_validators.extend(others.iter().map(Entry::name));
                found
                    .of_package
                    .insert(root.clone(), read_descriptions(descriptions, &root, &set.skipped)?);
            } else if !others.is_empty() && !others.iter().any(is_casemill) {
                undescribed.push(root);
            }
        }

        // In a contest of other problems, one without a description is hardly a built-in one. It must not be called
        // invalid for being no puzzle, nor pass without having been looked at.
        for root in undescribed.iter().filter(|_| !found.of_package.is_empty()) {
            set.tests.retain(|test| !absolute(&test.input).starts_with(root));
            let name = root.display().to_string();
            set.failures.push((name.clone(), Error::NoDescription(name)));
        }
        let is_used =
            |file: &Entry| found.all().iter().any(|description| description.name() == file.name());
        set.skipped.retain(|file| !is_description(file) || !is_used(file));
        let is_stray = |entry: &Entry| {
            found.of(entry).is_empty()
                && absolute(entry).ancestors().any(|it| found.of_package.contains_key(it))
        };
        let strays = set.tests.extract_if(.., |test| is_stray(&test.input));
        set.skipped.extend(strays.flat_map(|test| [test.input].into_iter().chain(test.answers)));
        set.skipped.extend(set.orphans.extract_if(.., |orphan| is_stray(orphan)));
        Ok(found)
    }

    /// The descriptions that `input` must follow. If there is none, it is for a built-in problem.
    pub fn of(&self, input: &Entry) -> &[Description] {
        if self.of_package.is_empty() {
            return &self.named;
        }
        let found =
            possible_packages(input).into_iter().find_map(|root| self.of_package.get(&root));
        found.map_or(&[], Vec::as_slice)
    }

    /// The names of the files of those packages' other input validators, which check what a description cannot say.
    pub fn other_validators(&self) -> &[String] {
        &self.other_validators
    }

    /// All of them, in the order of their names.
    pub fn all(&self) -> Vec<&Description> {
        let mut all: Vec<_> = self.named.iter().chain(self.of_package.values().flatten()).collect();
        all.sort_by(|a, b| alphanumeric_sort::compare_str(a.name(), b.name()));
        all
    }
}

/// The absolute path of `entry`, without `..`.
pub(super) fn absolute(entry: &Entry) -> PathBuf {
    let path = path::absolute(entry.path()).unwrap_or_default();
    if path.components().any(|part| part == Component::ParentDir) {
        without_links(&path)
    } else {
        path
    }
}

/// `path` with the links among its folders followed. Its end may lie inside a zip.
pub(super) fn without_links(path: &Path) -> PathBuf {
    let resolved =
        |above: &Path| Some(sys::real_path(above).ok()?.join(path.strip_prefix(above).ok()?));
    path.ancestors().skip(1).find_map(resolved).unwrap_or_default()
}

/// The folders that have `input` somewhere in their `data`, from the innermost.
fn possible_packages(input: &Entry) -> Vec<PathBuf> {
    let above = |path: &Path| {
        let data_folders = path.ancestors().skip(1).filter(|folder| folder.ends_with("data"));
        Vec::from_iter(data_folders.filter_map(Path::parent).map(PathBuf::from))
    };
    let path = if input.is_stdin() { PathBuf::new() } else { absolute(input) };
    // A link may lead into a package, and one in a package may lead out of it. So the path as given comes first.
    let packages = above(&path);
    if packages.is_empty() { above(&without_links(&path)) } else { packages }
}

/// A package that `gen --suite` has written has casemill itself as its validator, and is of a built-in problem.
fn is_casemill(file: &Entry) -> bool {
    file.path().ends_with("casemill")
}

fn is_description(file: &Entry) -> bool {
    has_extension(file.path(), &["ctd"])
}

/// Reads the description `files` of the package in `root`, with its constants put in.
fn read_descriptions(
    files: Vec<Entry>,
    root: &Path,
    listed: &[Entry],
) -> Result<Vec<Description>, Error> {
    let settings = files_at(&root.join("problem.yaml"), listed).pop();
    let constants = match settings {
        Some(mut settings) => Constants::of_settings(&settings.settings_text()?),
        None => Constants::default(),
    };
    let read = |mut file: Entry| {
        let name = file.name();
        Ok(if constants.is_empty() {
            Description::parse(&name, file.bytes()?)?
        } else {
            Description::parse(&name, constants.put_into(&file.settings_text()?).as_bytes())?
        })
    };
    files.into_iter().map(read).collect()
}

/// The file at `path`, or those below it. They are taken from `listed` if they are there, since those have the
/// names that the user knows them by.
fn files_at(path: &Path, listed: &[Entry]) -> Vec<Entry> {
    let files: Vec<_> =
        listed.iter().filter(|file| absolute(file).starts_with(path)).cloned().collect();
    if !files.is_empty() {
        return files;
    }
    let on_disk = WalkDir::new(path).sort_by_file_name().into_iter().flatten();
    let visible = on_disk.filter(|file| !naming::is_hidden(&file.file_name().to_string_lossy()));
    visible
        .map(|file| Entry::new(file.into_path()))
        .filter(|entry| entry.file().is_some())
        .collect()
}
