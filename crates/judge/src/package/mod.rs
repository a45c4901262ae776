//! Writing a suite to a folder, without harm to anything else in it.
//!
//! A suite is often generated again, into a folder where the user has since added tests or edited
//! some. The old suite must go, and the user's work must stay. So the folder gets a [`manifest`]: a
//! list of the files that were written, each with a hash. A file is replaced or removed only while it
//! still matches its line there.
//!
//! For example, say the old suite wrote `01.in`, `02.in` and `03.in`, and the new one has only the
//! first two. If the user has edited `02.in`, nothing is written, and the error names that file. If the
//! user has edited `03.in`, the suite is written and that file is kept; unedited, it is removed.
//!
//! [`layout`] has the names that each judge gives its files, and [`Package::write`] has the steps.

mod file;
mod layout;
mod manifest;

use std::{
    fs::{self, Metadata},
    path::{Component, Path},
};

use casemill_gen::Suite;
use casemill_io::Output;
use casemill_par::Mill;

pub use self::layout::Layout;
use self::{
    file::File,
    manifest::{ExistingFile, Manifest},
};
use crate::Error;

/// A suite with its answers, as the files of some [`Layout`].
#[derive(Debug)]
pub struct Package {
    layout: Layout,
    files: Vec<File>,
    /// A file for the user to edit. It is written only if it is missing, and is not in the manifest.
    settings: Option<File>,
}

impl Package {
    /// Solves `suite` and lays it out. `program` is the `casemill` binary, for a layout with validators.
    pub fn new(suite: Suite, layout: Layout, mill: &Mill, program: &Path) -> Result<Self, Error> {
        let mut package = Self { layout, files: Vec::new(), settings: None };
        if layout == Layout::Kattis {
            let program =
                fs::read(program).map_err(Error::reading(&program.display().to_string()))?;
            package.files = layout::kattis_validators(&suite, &program);
            package.settings = Some(layout::kattis_settings());
        }
        package.files.extend(layout.tests(suite, mill)?);
        Ok(package)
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
        let manifest_name = self.layout.manifest_name();
        let manifest_path = folder.join(manifest_name);
        let seen = fs::metadata(&manifest_path).ok();
        let old = Manifest::read(&manifest_path);
        let new = Manifest::of(&self.files);
        let both = old.joined_with(&new);

        // All files are compared before the first is written, so that a refusal changes nothing.
        for file in &self.files {
            check_replaceable(folder, file, &both)?;
        }
        after_comparing();

        // While the files change, the manifest lists both suites, so that an interrupted run can be redone.
        both.to_file(manifest_name).write(folder, seen.as_ref())?;
        let seen = fs::metadata(&manifest_path).ok();
        for file in &self.files {
            // The file is compared again, because the user may have saved it since the first time.
            let existing = check_replaceable(folder, file, &both)?;
            file.write(folder, existing.as_ref())?;
        }
        if let Some(settings) = &self.settings
            && fs::symlink_metadata(folder.join(&settings.path)).is_err()
        {
            settings.write(folder, None)?;
        }
        self.remove_obsolete_files(folder, &old)?;
        new.to_file(manifest_name).write(folder, seen.as_ref())
    }

    /// Removes the files of the `old` manifest that this suite lacks, unless they were edited.
    fn remove_obsolete_files(&self, folder: &Path, old: &Manifest) -> Result<(), Error> {
        for path in old.paths() {
            // Anyone can write a manifest, so a path in it must not lead out of the folder.
            let is_inside =
                Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
            if is_inside
                && self.files.iter().all(|file| file.path != path)
                && let Some(existing) = ExistingFile::at(folder, path)
                && old.lists(&existing)
            {
                Output::remove(&folder.join(path), &existing.metadata)?;
                if let Some(subfolder) = Path::new(path).parent().filter(|parent| parent != &"") {
                    // This fails, as it should, unless the subfolder is now empty.
                    let _ = fs::remove_dir(folder.join(subfolder));
                }
            }
        }
        Ok(())
    }
}

/// Fails if writing `file` would replace something that `manifest` does not list. Returns the metadata
/// of the file that it would replace, if there is one.
fn check_replaceable(
    folder: &Path,
    file: &File,
    manifest: &Manifest,
) -> Result<Option<Metadata>, Error> {
    match ExistingFile::at(folder, &file.path) {
        None => Ok(None),
        Some(existing) if manifest.lists(&existing) => Ok(Some(existing.metadata)),
        Some(_) => Err(Error::Foreign(folder.join(&file.path).display().to_string())),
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
        // These are a file to be replaced, one to be made, the manifest, and a file to be removed.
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
