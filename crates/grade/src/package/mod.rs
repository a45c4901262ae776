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
//! `problem.yaml` says which, and [`Settings`] hides most of the difference. `verify.rs` runs the
//! submissions, and `time_limit.rs` reasons about their times.

mod checks;
mod constants;
mod expectations;
mod settings;
mod time_limit;
mod verify;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use casemill_judge::{TestSet, unpack_if_zip_has};
use casemill_par::Mill;

use self::settings::{SETTINGS_FILE, Settings};
pub use self::{
    time_limit::{SlowestRun, TimeLimitAdvice},
    verify::{Judged, Verification},
};
use crate::{Answers, Error, Tests, submission::children, temporary::TemporaryFolder};

/// The folders of `data` that hold tests for submissions. The others test the validators.
const TEST_FOLDERS: [&str; 2] = ["sample", "secret"];

/// A Kattis package, in a folder or a zip.
#[derive(Debug)]
pub struct Package {
    root: PathBuf,
    settings: Settings,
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
        let unpacked = temporary.path().join("package");
        // In a zip, the package is at the top or in one folder.
        let is_settings =
            |inner: &Path| inner.ends_with(SETTINGS_FILE) && inner.iter().count() <= 2;
        let root = match unpack_if_zip_has(path, is_settings, &unpacked)? {
            Some(settings) => unpacked.join(settings.parent().unwrap_or(Path::new(""))),
            None => path.into(),
        };
        if !is_package(&root) {
            return Ok(None);
        }

        let settings = Settings::read(&root)?;
        if let Some(kind) = settings.unsupported_kind {
            let reason = format!("this is {kind} problem, which casemill cannot judge");
            return Err(Error::unusable(path, reason));
        }
        if !children(&root.join("include"))?.is_empty() {
            let reason = "it has files to `include` in each submission, which casemill cannot do";
            return Err(Error::unusable(path, reason));
        }
        Ok(Some(Self { root, settings, temporary }))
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

    /// Its samples and its secret tests. Follow this with [`Package::configure`].
    pub fn tests(&self, answers: Answers, mill: &Mill) -> Result<Tests, Error> {
        let data = self.data();
        let mut folders = TEST_FOLDERS.map(|name| data.join(name)).to_vec();
        folders.retain(|folder| folder.is_dir());
        let mut set = TestSet::find(&folders);
        // The format leaves no doubt about names. Beside the tests lie their descriptions and pictures, and
        // an `.out` or `.ans.statement` is only what the statement shows.
        set.tests.retain(|test| has_extension(test.input.path(), "in"));
        for test in &mut set.tests {
            test.answers.retain(|answer| has_extension(answer.path(), "ans"));
        }
        set.orphans.retain(|orphan| has_extension(orphan.path(), "ans"));
        Tests::from_set(set, &data, answers, mill)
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

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
