//! A folder that appears under its name only once it is complete.
//!
//! A process that dies of a signal or for lack of memory cannot search a folder, because that allocates. So
//! everything in the folder is put on the list of temporary files as it is made.

use std::{
    ffi::CString,
    fs::File,
    io,
    path::{Component, Path, PathBuf},
};

use rustix::fs::Mode;

use super::temporary::{c_path, create_unfinished, make_beside, make_listed, remove, unfinished};

/// A hidden folder beside its target. Dropping it without [`TemporaryFolder::publish`] removes it.
///
/// Its methods take a path within it, and make the folders that lead there. They refuse a path that has
/// `..` or passes through a symbolic link, so nothing is ever written outside.
#[derive(Debug)]
pub struct TemporaryFolder {
    path: PathBuf,
    /// `path`, as it is on the list of temporary files.
    listed: CString,
    target: PathBuf,
}

impl TemporaryFolder {
    /// A new, empty folder that may become `target`.
    pub fn beside(target: &Path) -> io::Result<Self> {
        let ((), path) = make_beside(target, create_folder)?;
        Ok(Self { listed: c_path(&path)?, path, target: target.into() })
    }

    /// Makes the folder `name`, unless it is there, and returns its full path.
    pub fn create_folder(&self, name: &Path) -> io::Result<PathBuf> {
        let mut path = self.path.clone();
        for part in name.components() {
            let Component::Normal(part) = part else { return Err(leads_outside()) };
            path.push(part);
            if !path.symlink_metadata().is_ok_and(|found| found.is_dir()) {
                create_folder(&path)?;
            }
        }
        Ok(path)
    }

    /// Makes the new file `name`.
    pub fn create_file(&self, name: &Path) -> io::Result<File> {
        create_unfinished(&self.prepare(name)?)
    }

    /// Makes `name` a symbolic link to `target`.
    pub fn create_link(&self, name: &Path, target: &Path) -> io::Result<()> {
        let target = c_path(target)?;
        make_listed(&self.prepare(name)?, |path| rustix::fs::symlink(target.as_c_str(), path))
    }

    /// The full path of `name`, for an [`Output`](crate::Output) to write. That file goes with the folder.
    pub fn reserve(&self, name: &Path) -> io::Result<PathBuf> {
        let path = self.prepare(name)?;
        make_listed(&path, |_| Ok(()))?;
        Ok(path)
    }

    /// Gives the folder its target's name. That fails if a file, or a folder with anything in it, has the name.
    pub fn publish(self) -> io::Result<()> {
        let target = c_path(&self.target)?;
        let mut paths = unfinished();
        rustix::fs::rename(self.listed.as_c_str(), target.as_c_str())?;
        paths.extract_if(|path| self.holds(path)).for_each(drop);
        Ok(())
    }

    /// Makes the folders above `name`, and returns its full path.
    fn prepare(&self, name: &Path) -> io::Result<PathBuf> {
        let (parent, file_name) = name.parent().zip(name.file_name()).ok_or_else(leads_outside)?;
        Ok(self.create_folder(parent)?.join(file_name))
    }

    /// Whether the listed `path` is this folder or is in it.
    fn holds(&self, path: &CString) -> bool {
        matches!(path.as_bytes().strip_prefix(self.listed.as_bytes()), Some([] | [b'/', ..]))
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        unfinished().extract_if(|path| self.holds(path)).for_each(|path| remove(&path));
    }
}

fn create_folder(path: &Path) -> io::Result<()> {
    make_listed(path, |path| rustix::fs::mkdir(path, Mode::from_raw_mode(0o777)))
}

fn leads_outside() -> io::Error {
    io::Error::other("the name leads out of the folder")
}
