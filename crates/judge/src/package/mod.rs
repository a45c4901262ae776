//! Writing a suite to a folder, without harm to anything else in it.
//!
//! A ledger in the folder has a digest of each file that was written. A file is replaced or removed
//! only while it still matches its entry.

mod layout;

use std::{
    fs, io,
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

    fn write(&self, folder: &Path) -> Result<(), Error> {
        let path = folder.join(&self.path);
        fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(writing(&path))?;
        let mut output = Output::create(&path)?;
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

/// The ledger's line for what is now at `path`: `None` if nothing is, and empty if it is no plain file.
fn present(folder: &Path, path: &str) -> Option<String> {
    let metadata = fs::symlink_metadata(folder.join(path)).ok()?;
    let bytes =
        (metadata.is_file() && metadata.len() <= LARGEST_FILE).then(|| fs::read(folder.join(path)));
    Some(bytes.and_then(Result::ok).map_or(String::new(), |bytes| ledger_line(path, &bytes)))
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
        let ledger = self.layout.ledger();
        let old = fs::read_to_string(folder.join(ledger)).unwrap_or_default();
        let is_ours = |line: &str| old.split_inclusive('\n').any(|known| known == line);
        let lines: Vec<_> =
            self.files.iter().map(|file| ledger_line(&file.path, &file.bytes)).collect();
        for (file, line) in self.files.iter().zip(&lines) {
            if present(folder, &file.path).is_some_and(|found| found != *line && !is_ours(&found)) {
                return Err(Error::Foreign(folder.join(&file.path).display().to_string()));
            }
        }
        // While the files change, the ledger knows both suites, so that an interrupted run can be redone.
        let record =
            |text: String| File::plain(ledger.display().to_string(), text.into()).write(folder);
        record(old.clone() + &lines.concat())?;
        let settings = self.settings.iter().filter(|file| present(folder, &file.path).is_none());
        self.files.iter().chain(settings).try_for_each(|file| file.write(folder))?;

        for (_, path) in old.lines().filter_map(|line| line.split_once("  ")) {
            let is_inside =
                Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
            let is_left_over = is_inside && self.files.iter().all(|file| file.path != path);
            if is_left_over && present(folder, path).is_some_and(|found| is_ours(&found)) {
                fs::remove_file(folder.join(path)).map_err(writing(&folder.join(path)))?;
                // Its folder goes too, if that is now empty.
                Path::new(path)
                    .parent()
                    .filter(|inner| inner != &"")
                    .map(|inner| fs::remove_dir(folder.join(inner)));
            }
        }
        record(lines.concat())
    }
}
