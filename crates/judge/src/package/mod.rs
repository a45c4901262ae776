//! Writing a suite to a folder, without harm to anything else in it.
//!
//! A ledger in the folder has a digest of each file that was written. A file is replaced or removed
//! only while it still matches its entry. All files are compared before the first is written, so that a
//! refusal changes nothing, and each is compared again in its turn, in case it was saved meanwhile.

mod layout;

use std::{
    fs::{self, Metadata},
    io,
    os::unix::fs::PermissionsExt,
    path::{Component, Path},
};

use casemill_gen::Suite;
use casemill_io::Output;
use casemill_par::Mill;
use twox_hash::XxHash3_128;

pub use self::layout::Layout;
use crate::Error;

/// No file of a suite is larger, so a larger one is someone else's and need not be read.
const LARGEST_FILE: u64 = 1 << 30;

#[derive(Debug)]
struct File {
    path: String,
    bytes: Vec<u8>,
    is_program: bool,
}

impl File {
    fn plain(path: String, bytes: Vec<u8>) -> Self {
        Self { path, bytes, is_program: false }
    }

    /// Writes it in place of the file whose metadata was `seen`, or where no file was.
    fn write(&self, folder: &Path, seen: Option<&Metadata>) -> Result<(), Error> {
        let path = folder.join(&self.path);
        fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(writing(&path))?;
        let mut output = Output::replace(&path, seen)?;
        output.write(&self.bytes)?;
        output.finish()?;
        if self.is_program {
            let mode = fs::metadata(&path).map_err(writing(&path))?.permissions().mode();
            // Whoever may read it may run it.
            let runnable = PermissionsExt::from_mode(mode | (mode & 0o444) >> 2);
            fs::set_permissions(&path, runnable).map_err(writing(&path))?;
        }
        Ok(())
    }
}

fn writing(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |source| casemill_io::Error::Write { name: path.display().to_string(), source }.into()
}

fn ledger_line(path: &str, bytes: &[u8]) -> String {
    format!("{:032x}  {path}\n", XxHash3_128::oneshot(bytes))
}

/// Something that is in the folder already.
struct Existing {
    /// This is taken before the content is read.
    metadata: Metadata,
    /// The line that the ledger would have for it, or `None` if it cannot be a file of a suite.
    line: Option<String>,
}

impl Existing {
    fn at(folder: &Path, path: &str) -> Option<Self> {
        let metadata = fs::symlink_metadata(folder.join(path)).ok()?;
        let may_be_ours = metadata.is_file() && metadata.len() <= LARGEST_FILE;
        let bytes = may_be_ours.then(|| fs::read(folder.join(path))).and_then(Result::ok);
        Some(Self { metadata, line: bytes.map(|bytes| ledger_line(path, &bytes)) })
    }

    fn is_listed_in(&self, ledger: &str) -> bool {
        ledger.split_inclusive('\n').any(|known| Some(known) == self.line.as_deref())
    }
}

/// A suite with its answers, as the files of some [`Layout`].
#[derive(Debug)]
pub struct Package {
    layout: Layout,
    files: Vec<File>,
    /// Written only if it is missing, and the user's own from then on.
    settings: Option<File>,
}

impl Package {
    /// Solves `suite` and lays it out. `program` is the `casemill` binary, for a layout with validators.
    pub fn new(suite: Suite, layout: Layout, mill: &Mill, program: &Path) -> Result<Self, Error> {
        let (mut files, mut settings) = (Vec::new(), None);
        if layout == Layout::Kattis {
            let program =
                fs::read(program).map_err(Error::reading(&program.display().to_string()))?;
            files = layout::kattis_validators(&suite, &program);
            settings = Some(layout::kattis_settings());
        }
        files.extend(layout.tests(suite, mill)?);
        Ok(Self { layout, files, settings })
    }

    /// The bytes of all its files.
    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes.len() as u64).sum()
    }

    /// Writes it in place of the suite that `folder` had, if any. If that would replace another file,
    /// or one that was edited since, nothing is written.
    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        self.write_with(folder, || {})
    }

    /// `after_comparing` runs before the first write, which is where a test changes the folder.
    fn write_with(&self, folder: &Path, after_comparing: impl FnOnce()) -> Result<(), Error> {
        let ledger = self.layout.ledger();
        let ledger_metadata = || fs::metadata(folder.join(ledger)).ok();
        let record = |text: String, seen: Option<Metadata>| {
            File::plain(ledger.display().to_string(), text.into()).write(folder, seen.as_ref())
        };
        let seen = ledger_metadata();
        let old = fs::read_to_string(folder.join(ledger)).unwrap_or_default();
        let new: String =
            self.files.iter().map(|file| ledger_line(&file.path, &file.bytes)).collect();
        // While the files change, the ledger knows both suites, so that an interrupted run can be redone.
        let both = old.clone() + &new;
        let replaceable = |file: &File| match Existing::at(folder, &file.path) {
            Some(found) if !found.is_listed_in(&both) => {
                Err(Error::Foreign(folder.join(&file.path).display().to_string()))
            }
            found => Ok(found.map(|found| found.metadata)),
        };
        self.files.iter().try_for_each(|file| replaceable(file).map(drop))?;
        after_comparing();

        record(both.clone(), seen)?;
        let seen = ledger_metadata();
        for file in &self.files {
            file.write(folder, replaceable(file)?.as_ref())?;
        }
        if let Some(settings) = &self.settings
            && fs::symlink_metadata(folder.join(&settings.path)).is_err()
        {
            settings.write(folder, None)?;
        }
        self.remove_left_overs(folder, &old)?;
        record(new, seen)
    }

    /// Removes the files of the `old` ledger that this suite lacks, unless they were edited.
    fn remove_left_overs(&self, folder: &Path, old: &str) -> Result<(), Error> {
        for (_, path) in old.lines().filter_map(|line| line.split_once("  ")) {
            let is_inside =
                Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
            if is_inside
                && self.files.iter().all(|file| file.path != path)
                && let Some(found) = Existing::at(folder, path)
                && found.is_listed_in(old)
            {
                Output::remove(&folder.join(path), &found.metadata)?;
                // Its folder goes too, if that is now empty.
                Path::new(path)
                    .parent()
                    .filter(|inner| inner != &"")
                    .map(|inner| fs::remove_dir(folder.join(inner)));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    fn package(names: [&str; 2], text: &str) -> Package {
        let files = names.map(|name| File::plain(name.into(), text.into())).into();
        Package { layout: Layout::Ans, files, settings: None }
    }

    #[test]
    fn a_file_that_is_saved_during_the_run_is_kept() {
        // These are a file to be replaced, one to be made, the ledger, and a file to be removed.
        for (name, is_refused) in
            [("both", true), ("new", true), (".casemill-suite.sum", true), ("old", false)]
        {
            let folder = TempDir::new().unwrap();
            let path = folder.path().join(name);
            package(["both", "old"], "1").write(folder.path()).unwrap();
            let save = || fs::write(&path, "mine").unwrap();
            let outcome = package(["both", "new"], "2").write_with(folder.path(), save);
            assert_eq!(outcome.is_err(), is_refused, "{name}: {outcome:?}");
            assert_eq!(fs::read_to_string(&path).unwrap(), "mine", "{name}");
        }
    }

    #[test]
    fn files_that_are_hard_links_of_each_other_are_replaced() {
        let folder = TempDir::new().unwrap();
        let [first, second] = ["a", "b"].map(|name| folder.path().join(name));
        package(["a", "b"], "1").write(folder.path()).unwrap();
        fs::remove_file(&second).and_then(|()| fs::hard_link(&first, &second)).unwrap();
        package(["a", "b"], "2").write(folder.path()).unwrap();
        assert_eq!([first, second].map(|path| fs::read_to_string(path).unwrap()), ["2", "2"]);
    }
}
