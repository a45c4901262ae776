//! Finding the tests in files, folders and zips.
//!
//! Every judge names its files differently, and a problem's folder also holds statements, programs
//! and settings. A user should be able to point at any of them without saying which layout it has.
//!
//! [`TestSet::find`] therefore works in two steps. It first lists every file under the given paths,
//! as an [`Entry`]; [`archive`] does that for a zip. Then [`pairing`] matches inputs with answers by
//! what [`naming`] reads from their names. For example:
//!
//! | Files | Become |
//! |---|---|
//! | `1.in`, `1.ans` | a test |
//! | `in/2.txt`, `out/2.txt` | a test |
//! | `3.ans` | an orphan: an answer without an input |
//! | `solution.cpp` | a skipped file |
//!
//! To support another judge's names, start at [`naming`].

mod archive;
mod entry;
mod naming;
mod pairing;

use std::{io, path::Path};

use walkdir::WalkDir;

pub use self::{
    archive::{MAX_ZIP_BYTES, MAX_ZIP_ENTRIES},
    entry::Entry,
};
pub(crate) use self::{entry::is_unsupported_format, naming::has_compression_suffix};
use self::{
    naming::{Confidence, ParsedName},
    pairing::Candidate,
};
use crate::Error;

/// An input and its answers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Test {
    /// The input.
    pub input: Entry,
    /// The answer files that pair with it. There is usually one.
    pub answers: Vec<Entry>,
    /// Whether to report a missing answer. It is false if the user named the input and no answers.
    pub(crate) wants_answer: bool,
}

/// The tests that some paths hold, and the files that are left over.
///
/// The files of each path are in natural order, with 2 before 10.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct TestSet {
    /// The tests.
    pub tests: Vec<Test>,
    /// Answers without an input.
    pub orphans: Vec<Entry>,
    /// Files that are plainly no part of a test.
    pub skipped: Vec<Entry>,
    /// The names of the folders and archives that could not be listed, with the reasons.
    pub failures: Vec<(String, Error)>,
}

impl TestSet {
    /// Looks into each of `paths`: a folder, a zip, another file, or `-` for standard input.
    ///
    /// A file that is itself among `paths` is an input, unless it is the answer of another.
    pub fn find(paths: &[impl AsRef<Path>]) -> Self {
        let mut set = Self::default();
        let mut candidates = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            let entry = Entry::new(path);
            match set.list_contents(path, &entry) {
                Ok(Some(files)) => candidates.extend(set.candidates_among(files, path)),
                Ok(None) => candidates.push(Candidate::explicit(entry)),
                Err(error) => set.failures.push((entry.name(), error)),
            }
        }
        pairing::pair(&candidates, &mut set);
        set
    }

    /// The files in `path` if it is a folder or a zip, and `None` if it is any other file.
    fn list_contents(&mut self, path: &Path, entry: &Entry) -> Result<Option<Vec<Entry>>, Error> {
        // Standard input can be a zip too, if it is redirected from a regular file.
        let file = if entry.is_stdin() { Path::new("/dev/stdin") } else { path };
        if !entry.is_stdin() && path.is_dir() {
            Ok(Some(self.list_folder(path)))
        } else if file.is_file() && archive::is_zip(file) {
            archive::entries(file).map(Some)
        } else if let Some(error) = unsupported_archive(entry) {
            Err(error)
        } else {
            Ok(None)
        }
    }

    /// The files in `folder` and below it. Symbolic links are followed.
    fn list_folder(&mut self, folder: &Path) -> Vec<Entry> {
        let is_visible = |file: &walkdir::DirEntry| {
            file.depth() == 0 || !naming::is_hidden(&file.file_name().to_string_lossy())
        };
        let mut files = Vec::new();
        for file in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_visible) {
            match file {
                Ok(file) if file.file_type().is_file() => files.push(Entry::new(file.into_path())),
                Ok(file) if file.file_type().is_dir() => {}
                // Opening a FIFO or a device could wait for ever.
                Ok(file) => self.skipped.push(Entry::new(file.into_path())),
                // A link to a folder above leads to no file that is not listed anyway.
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => {
                    let entry = Entry::new(error.path().unwrap_or(folder));
                    if entry.path().is_dir() {
                        let reason = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
                        self.failures.push((entry.name(), Error::reading(&entry.name())(reason)));
                    } else {
                        // This is a broken link. If it is named like a test, reading it will fail
                        // and be reported; if not, it is skipped like any other file.
                        files.push(entry);
                    }
                }
            }
        }
        files
    }

    /// Sorts the `files` that were found in `root`, and keeps those that may belong to a test.
    fn candidates_among(&mut self, mut files: Vec<Entry>, root: &Path) -> Vec<Candidate> {
        files.sort_by(|a, b| alphanumeric_sort::compare_os_str(a.path(), b.path()));
        let mut candidates = Vec::new();
        for entry in files {
            // Only the names below `root` count, because the user asked for `root` whatever its name.
            let below_root = entry.path().strip_prefix(root).unwrap_or(entry.path());
            let names = || below_root.iter().map(|name| name.to_string_lossy());
            if names().any(|name| naming::is_hidden(&name)) {
                continue;
            }
            let mut folders = names().rev().skip(1);
            if folders.any(|folder| naming::holds_invalid_data(&folder)) {
                self.skipped.push(entry);
            } else {
                candidates.push(Candidate::discovered(entry));
            }
        }
        candidates
    }
}

/// The error to report if `entry` is an archive of a kind that is not supported, such as a tar.
///
/// The tests in it may well be valid, so it must not be judged as an invalid input. A file that is
/// named like a test gets no such allowance, whatever it holds.
fn unsupported_archive(entry: &Entry) -> Option<Error> {
    let path = entry.file()?;
    if ParsedName::of(path).confidence != Confidence::Unrelated {
        return None;
    }
    entry.clone().text().err().filter(is_unsupported_format)
}
