//! Finding the tests in files, folders and zips, and pairing inputs with their answers.

mod archive;
mod entry;
pub(crate) mod naming;

use std::{
    collections::HashMap,
    io::{self, Read},
    path::Path,
};

use walkdir::WalkDir;

pub(crate) use self::entry::is_unsupported_format;
use self::naming::{Alone, Naming, Role};
pub use self::{
    archive::{MAX_ZIP_BYTES, MAX_ZIP_ENTRIES},
    entry::Entry,
};
use crate::Error;

/// How much of a file with a doubtful name is looked at.
const HEAD: u64 = 256;

/// An input and its answers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Test {
    /// The input.
    pub input: Entry,
    /// The files that pair with it: as a rule one.
    pub answers: Vec<Entry>,
    /// False for an input that was named by itself, whose answer was not looked for.
    pub(crate) wants_answer: bool,
}

/// What some paths hold. Every list is in natural order, with 2 before 10.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct TestSet {
    /// The tests.
    pub tests: Vec<Test>,
    /// Answers without an input.
    pub orphans: Vec<Entry>,
    /// Files that are plainly no part of a test.
    pub skipped: Vec<Entry>,
    /// The names of what could not be looked into, with the reasons.
    pub failures: Vec<(String, Error)>,
}

struct Candidate {
    entry: Entry,
    naming: Naming,
    /// Whether it was given by name rather than found.
    is_named: bool,
}

impl Candidate {
    fn new(entry: Entry, is_named: bool) -> Self {
        Self { naming: Naming::of(entry.path()), entry, is_named }
    }

    /// Whether it plays its role although nothing pairs with it.
    fn stands_alone(&self) -> bool {
        match self.naming.alone {
            Alone::Believed => true,
            Alone::Ignored => false,
            Alone::Doubted => {
                let (mut entry, mut head) = (self.entry.clone(), Vec::new());
                let read = entry.text().map(|text| text.take(HEAD).read_to_end(&mut head));
                read.is_ok() && naming::looks_like(self.naming.role, &head)
            }
        }
    }
}

/// The reason, if `entry` is an archive that cannot be looked into. Its tests may well be valid, so this is
/// no verdict. A file that is named like a test is not such an archive, but an invalid test.
fn unsupported_archive(entry: &Entry) -> Option<Error> {
    entry.file().filter(|&path| Naming::of(path).alone == Alone::Ignored)?;
    entry.clone().text().err().filter(is_unsupported_format)
}

impl TestSet {
    /// Looks into each of `paths`: a folder, a zip, another file, or `-` for standard input.
    ///
    /// A file that is named is an input, unless it is the answer of another.
    pub fn find(paths: &[impl AsRef<Path>]) -> Self {
        let (mut set, mut candidates) = (Self::default(), Vec::new());
        for path in paths.iter().map(AsRef::as_ref) {
            let entry = Entry::new(path);
            let file = if entry.is_stdin() { Path::new("/dev/stdin") } else { path };
            let mut found = if !entry.is_stdin() && path.is_dir() {
                set.walk(path)
            } else if file.is_file() && archive::is_zip(file) {
                archive::entries(file).unwrap_or_else(|error| {
                    set.failures.push((entry.name(), error));
                    Vec::new()
                })
            } else if let Some(error) = unsupported_archive(&entry) {
                set.failures.push((entry.name(), error));
                continue;
            } else {
                candidates.push(Candidate::new(entry, true));
                continue;
            };
            found.sort_by(|a, b| alphanumeric_sort::compare_os_str(a.path(), b.path()));
            for entry in found {
                let inside = entry.path().strip_prefix(path).unwrap_or(entry.path());
                let names = || inside.iter().map(|name| name.to_string_lossy());
                if names().any(|name| naming::is_hidden(&name)) {
                } else if names().rev().skip(1).any(|folder| naming::holds_invalid_data(&folder)) {
                    set.skipped.push(entry);
                } else {
                    candidates.push(Candidate::new(entry, false));
                }
            }
        }
        set.pair(candidates);
        set
    }

    fn walk(&mut self, folder: &Path) -> Vec<Entry> {
        let is_shown = |file: &walkdir::DirEntry| {
            file.depth() == 0 || !naming::is_hidden(&file.file_name().to_string_lossy())
        };
        let mut found = Vec::new();
        for file in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_shown) {
            match file {
                Ok(file) if file.file_type().is_file() => found.push(Entry::new(file.into_path())),
                Ok(file) if file.file_type().is_dir() => {}
                // Opening a FIFO or a device could wait for ever.
                Ok(file) => self.skipped.push(Entry::new(file.into_path())),
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => match Entry::new(error.path().unwrap_or(folder)) {
                    // A broken link is a failure only if it is named like a test.
                    link if !link.path().is_dir() => found.push(link),
                    folder => {
                        let reason = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
                        self.failures.push((folder.name(), Error::reading(&folder.name())(reason)));
                    }
                },
            }
        }
        found
    }

    fn pair(&mut self, candidates: Vec<Candidate>) {
        // Letter case counts only where it tells two inputs apart.
        let (mut exact, mut folded) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (index, Candidate { naming, .. }) in candidates.iter().enumerate() {
            if naming.role == Role::Input {
                exact.entry(&naming.key).or_default().push(index);
                folded.entry(naming.key.to_lowercase()).or_default().push(index);
            }
        }
        let inputs_of = |answer: &Naming| {
            let inputs = exact.get(&answer.key).or_else(|| folded.get(&answer.key.to_lowercase()));
            let mut inputs =
                inputs.filter(|_| answer.role == Role::Answer).cloned().unwrap_or_default();
            // Beside `a.in`, the notes in `a.txt` and the program `a` are no inputs.
            let is_sure = |&input: &usize| candidates[input].naming.alone == Alone::Believed;
            if inputs.iter().any(is_sure) {
                inputs.retain(is_sure);
            }
            inputs
        };
        let (mut answers, mut is_paired) = (vec![Vec::new(); candidates.len()], Vec::new());
        for Candidate { entry, naming, .. } in &candidates {
            let inputs = inputs_of(naming);
            is_paired.push(!inputs.is_empty());
            inputs.into_iter().for_each(|input| answers[input].push(entry.clone()));
        }
        let names_answers = candidates.iter().zip(&is_paired).any(|(one, &is)| one.is_named && is);

        for ((candidate, answers), is_paired) in candidates.iter().zip(answers).zip(is_paired) {
            let (entry, is_named) = (candidate.entry.clone(), candidate.is_named);
            let is_answer = candidate.naming.role == Role::Answer;
            if is_paired {
            } else if answers.is_empty() && !is_named && !candidate.stands_alone() {
                self.skipped.push(entry);
            } else if is_answer && (!is_named || names_answers) {
                self.orphans.push(entry);
            } else {
                let wants_answer = !is_named || names_answers;
                self.tests.push(Test { input: entry, answers, wants_answer });
            }
        }
    }
}
