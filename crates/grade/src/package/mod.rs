//! A problem package in the Kattis format, which DOMjudge and BAPCtools use too.
//!
//! ```text
//! problem.yaml                      limits, and how outputs are judged     settings.rs
//! data/sample, data/secret          tests, with flags for groups of them   checks.rs
//! output_validator(s)/              a checker                              checks.rs
//! submissions/accepted/ada.cpp      what each folder's programs must get   expectations.rs
//! submissions/time_limit_exceeded/
//! ```
//!
//! The format has two generations: `legacy`, and the one that was drafted as `2023-07` and became `2025-09`.
//! `problem.yaml` says which, and [`Settings`] hides most of the difference. `candidates.rs` finds the
//! submissions and `verify.rs` runs them. `timing.rs` makes sure of their times, and `time_limit.rs` reasons
//! about those.

mod candidates;
mod checks;
mod constants;
mod expectations;
mod settings;
mod time_limit;
mod timing;
mod unpacked;
mod verify;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use casemill_io::has_extension;
use casemill_judge::{Entry, TestSet, unpack_if_zip_has};
use casemill_par::Mill;
use casemill_run::TemporaryFolder;

pub use self::{
    checks::OutputRules,
    time_limit::{SlowestRun, TimeLimitAdvice},
    verify::{Judged, Verification},
};
use self::{
    settings::{SETTINGS_FILE, Settings},
    unpacked::Unpacked,
};
use crate::{Answers, Error, Tests, submission::children};

/// The folders of `data` that hold tests for submissions. The others test the validators.
const TEST_FOLDERS: [&str; 2] = ["sample", "secret"];

/// The extensions of what usually lies beside a package's tests: settings, descriptions, pictures, and what
/// only the statement shows.
const COMPANION_EXTENSIONS: [&str; 12] = [
    "yaml",
    "desc",
    "hint",
    "md",
    "png",
    "jpg",
    "jpeg",
    "svg",
    "out",
    "statement",
    "download",
    "interaction",
];

/// A Kattis package, in a folder or a zip.
#[derive(Debug)]
pub struct Package {
    root: PathBuf,
    settings: Settings,
    unpacked: Unpacked,
    temporary: TemporaryFolder,
}

impl Package {
    /// The package at `path`, or `None` if that is something else. It is an error if its programs cannot
    /// be judged by running each once on a file, as with an interactive problem.
    pub fn open(path: &Path) -> Result<Option<Self>, Error> {
        if !is_package(path) && !path.is_file() {
            return Ok(None);
        }
        let temporary = TemporaryFolder::new()?;
        let unpacked = Unpacked { original: path.into(), folder: temporary.path().join("package") };
        let is_settings = |inner: &Path| inner.ends_with(SETTINGS_FILE);
        let settings = unpack_if_zip_has(path, is_settings, &unpacked.folder);
        let root = match settings.map_err(|error| unpacked.reword_unpacking_error(error))? {
            Some(settings) => unpacked.folder.join(settings.parent().unwrap_or(Path::new(""))),
            None => path.into(),
        };
        if !is_package(&root) {
            return Ok(None);
        }

        let settings = Settings::read(&root).map_err(|error| unpacked.reword_error(error))?;
        if let Some(kind) = settings.unsupported_kind {
            let reason = format!("this is {kind} problem, which casemill cannot judge");
            return Err(Error::unusable(path, reason));
        }
        if !children(&root.join("include"))?.is_empty() {
            let reason = "it has files to `include` in each submission, which casemill cannot do";
            return Err(Error::unusable(path, reason));
        }
        Ok(Some(Self { root, settings, unpacked, temporary }))
    }

    /// Its time limit, if it states one.
    pub fn time_limit(&self) -> Option<Duration> {
        self.settings.time_limit
    }

    /// Its limit on memory, in bytes.
    pub fn memory_limit(&self) -> u64 {
        self.settings.memory_limit
    }

    /// Its limit on output, in bytes.
    pub fn output_limit(&self) -> u64 {
        self.settings.output_limit
    }

    /// Its samples and its secret tests, ready to run. What is odd about its settings is among the warnings.
    pub fn tests(&self, answers: Answers, rules: OutputRules, mill: &Mill) -> Result<Tests, Error> {
        let load = || {
            let mut tests = Tests::from_set(self.find_tests(), &self.data(), answers, mill)?;
            if let Some(test) = tests.tests.iter().find(|test| !test.has_answer) {
                return Err(Error::unusable(&test.origin, "there is no answer file for it"));
            }
            self.configure(&mut tests.tests, rules)?;
            Ok(tests)
        };
        let mut tests = load().map_err(|error| self.unpacked.reword_error(error))?;
        tests.warnings.extend(self.settings.warnings.iter().cloned());
        let Tests { warnings, wrong_answer_files, skipped, .. } = &mut tests;
        for message in [warnings, wrong_answer_files, skipped].into_iter().flatten() {
            *message = self.unpacked.reword(message);
        }
        Ok(tests)
    }

    /// The format leaves no doubt about the names of tests, nor about their order.
    fn find_tests(&self) -> TestSet {
        let mut folders = TEST_FOLDERS.map(|name| self.data().join(name)).to_vec();
        folders.retain(|folder| folder.is_dir());
        let mut set = TestSet::find(&folders);
        let is_misnamed = |file: &Entry, extension| !has_extension(file.path(), &[extension]);
        for test in set.tests.extract_if(.., |test| is_misnamed(&test.input, "in")) {
            set.skipped.push(test.input);
            set.skipped.extend(test.answers);
        }
        for answers in set.tests.iter_mut().map(|test| &mut test.answers).chain([&mut set.orphans])
        {
            set.skipped.extend(answers.extract_if(.., |answer| is_misnamed(answer, "ans")));
        }
        set.skipped.retain(|file| !has_extension(file.path(), &COMPANION_EXTENSIONS));
        set.tests.sort_by_cached_key(|test| test.input.path().with_extension(""));
        set
    }

    fn data(&self) -> PathBuf {
        self.root.join("data")
    }
}

/// Other judges have a `problem.yaml` too, but not beside such a `data`.
fn is_package(folder: &Path) -> bool {
    let has_tests = TEST_FOLDERS.iter().any(|name| folder.join("data").join(name).is_dir());
    has_tests && (folder.join(SETTINGS_FILE).is_file() || folder.join("submissions").is_dir())
}
