//! Telling whether a file is still the one that was read.

use std::{
    fs::{self, Metadata},
    io,
    os::unix::fs::MetadataExt,
    path::Path,
};

/// The metadata of the file at `path`, or `None` if there is no file.
pub(super) fn metadata(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// What tells a file from another of the same name, and from itself after a change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Version {
    device: u64,
    inode: u64,
    length: u64,
    modified: (i64, i64),
    /// A program can set the time of modification back, as `cp -p` does, but not this time.
    status_changed: (i64, i64),
}

impl Version {
    pub(super) fn of(file: &Metadata) -> Self {
        Self {
            device: file.dev(),
            inode: file.ino(),
            length: file.len(),
            modified: (file.mtime(), file.mtime_nsec()),
            status_changed: (file.ctime(), file.ctime_nsec()),
        }
    }
}

/// Fails unless `path` has the file `expected`, or no file for `None`.
pub(super) fn ensure_unchanged(path: &Path, expected: Option<Version>) -> io::Result<()> {
    if metadata(path)?.as_ref().map(Version::of) == expected {
        return Ok(());
    }
    Err(io::Error::other("it changed during the run, so it is left as it now is; run again"))
}
